// Dictionaries and sets. The order of their entries means nothing.
#include "sdk/foundation/collections.h"

static size_t hash_object(const void *object) {
    return SEND(NSUInteger, object, "hash");
}

static const struct table_keys object_keys = {hash_object, objects_equal};

static const struct table *table_of(const void *collection) {
    static const struct table empty;
    return collection ? &((const struct keyed *)collection)->table : &empty;
}

// An equal key that is there already stays.
static void keyed_set(struct keyed *self, const void *key, const void *value) {
    self->table.keys = &object_keys;
    size_t count = self->table.count;
    struct table_entry *entry = table_insert(&self->table, required(key));
    if (self->table.count > count) {
        native_retain(key);
    }
    self->changes++;
    native_assign(&entry->value, value);
}

void *keyed_add_all(void *collection, const void *other) {
    if (collection != other) {
        TABLE_FOR_EACH(entry, table_of(other)) {
            keyed_set(collection, entry->key, entry->value);
        }
    }
    return collection;
}

static void release_entry(struct table_entry entry) {
    native_release(entry.key);
    native_release(entry.value);
}

void keyed_remove(void *collection, const void *key) {
    struct keyed *self = collection;
    struct table_entry *entry = table_find(&self->table, key);
    if (entry) {
        struct table_entry removed = *entry;
        table_remove(&self->table, entry);
        self->changes++;
        release_entry(removed);
    }
}

void keyed_remove_each(void *collection, struct NSArray *keys) {
    for (size_t i = 0; i < ns_array_count(keys); i++) {
        keyed_remove(collection, keys->objects[i]);
    }
}

void keyed_replace_all(void *collection, const void *other) {
    struct keyed *self = collection;
    if (collection == other) {
        return;
    }
    struct table removed = self->table;
    self->table = (struct table){0};
    self->changes++;
    keyed_add_all(self, other);
    TABLE_FOR_EACH(entry, &removed) {
        release_entry(*entry);
    }
    table_clear(&removed);
}

void keyed_clear(void *collection) {
    keyed_replace_all(collection, nil);
}

size_t keyed_count_shared(const void *collection, const void *other) {
    size_t count = 0;
    TABLE_FOR_EACH(entry, table_of(collection)) {
        struct table_entry *match = table_find(table_of(other), entry->key);
        count += match && (!entry->value || objects_equal(entry->value, match->value));
    }
    return count;
}

bool keyed_equal(const void *collection, const void *other) {
    size_t count = table_of(collection)->count;
    return count == table_of(other)->count && count == keyed_count_shared(collection, other);
}

NSUInteger keyed_enumerate(void *collection, NSFastEnumerationState *state, void **buffer,
                           NSUInteger capacity) {
    struct keyed *self = collection;
    state->itemsPtr = (id *)buffer;
    state->mutationsPtr = &self->changes;
    size_t count = 0;
    for (; state->state < self->table.capacity && count < capacity; state->state++) {
        buffer[count] = (void *)self->table.entries[state->state].key;
        count += buffer[count] != NULL;
    }
    return count;
}

void *ns_mutable_dictionary(void) {
    return native_autorelease(NATIVE_NEW(NSMutableDictionary));
}

void ns_dictionary_set(void *mutable_dictionary, const void *key, const void *object) {
    if (!object) {
        keyed_remove(mutable_dictionary, required(key));
        return;
    }
    void *copy = SEND(id, key, "copyWithZone:", NULL);
    keyed_set(mutable_dictionary, copy, object);
    native_release(copy);
}

void *ns_dictionary_get(const void *dictionary, const void *key) {
    return table_get(table_of(dictionary), key);
}

void *ns_dictionary_keys(const void *dictionary) {
    void *keys = ns_array(NULL, 0);
    TABLE_FOR_EACH(entry, table_of(dictionary)) {
        ns_array_add(keys, entry->key);
    }
    return keys;
}

void *NSDictionary_initWithObjects_forKeys_count(struct NSDictionary *self, void *const *objects,
                                                 void *const *keys, NSUInteger count) {
    for (size_t i = 0; i < count; i++) {
        ns_dictionary_set(self, keys[i], required(objects[i]));
    }
    return self;
}

void *NSDictionary_initWithObjects_forKeys(struct NSDictionary *self, struct NSArray *objects,
                                           struct NSArray *keys) {
    size_t count = ns_array_count(keys);
    if (ns_array_count(objects) != count) {
        ns_raise("NSInvalidArgumentException", "%zu objects were given for %zu keys",
                 ns_array_count(objects), count);
    }
    return count ? NSDictionary_initWithObjects_forKeys_count(self, objects->objects, keys->objects,
                                                              count)
                 : self;
}

void *NSDictionary_initWithObjectsAndKeys(struct NSDictionary *self, void *first,
                                          va_list arguments) {
    for (void *object = first; object; object = va_arg(arguments, void *)) {
        ns_dictionary_set(self, va_arg(arguments, void *), object);
    }
    return self;
}

void *NSDictionary_allValues(struct NSDictionary *self) {
    void *values = ns_array(NULL, 0);
    TABLE_FOR_EACH(entry, table_of(self)) {
        ns_array_add(values, entry->value);
    }
    return values;
}

void *NSDictionary_allKeysForObject(struct NSDictionary *self, void *object) {
    void *keys = ns_array(NULL, 0);
    TABLE_FOR_EACH(entry, table_of(self)) {
        if (objects_equal(entry->value, object)) {
            ns_array_add(keys, entry->key);
        }
    }
    return keys;
}

// These two go through a copy, which the block cannot change.
void NSDictionary_enumerateKeysAndObjectsUsingBlock(struct NSDictionary *self, void *block) {
    struct NSArray *keys = ns_dictionary_keys(self), *values = NSDictionary_allValues(self);
    BOOL stop = NO;
    for (size_t i = 0; i < keys->count && !stop; i++) {
        BLOCK_CALL(void, block, keys->objects[i], values->objects[i], &stop);
    }
}

void NSSet_enumerateObjectsUsingBlock(struct NSSet *self, void *block) {
    struct NSArray *objects = NSSet_allObjects(self);
    BOOL stop = NO;
    for (size_t i = 0; i < objects->count && !stop; i++) {
        BLOCK_CALL(void, block, objects->objects[i], &stop);
    }
}

void *NSSet_initWithObjects_count(struct NSSet *self, void *const *objects, NSUInteger count) {
    for (size_t i = 0; i < count; i++) {
        keyed_set(&self->keyed, objects[i], nil);
    }
    return self;
}

void *set_duplicate(struct NSSet *set) {
    return NSSet_class_setWithSet(NATIVE_CLASS_OF(NSSet), set);
}

static void *key_of(const struct table_entry *entry) {
    return entry ? (void *)entry->key : nil;
}

void *NSSet_anyObject(struct NSSet *self) {
    return key_of(table_next(table_of(self), NULL));
}

void *NSSet_member(struct NSSet *self, void *object) {
    return key_of(table_find(table_of(self), object));
}

void NSMutableSet_intersectSet(struct NSMutableSet *self, struct NSSet *other) {
    struct NSMutableSet *unshared = set_duplicate(&self->base);
    NSMutableSet_minusSet(unshared, other);
    NSMutableSet_minusSet(self, &unshared->base);
}
