// Weak references and associated objects, which few objects have and so are kept beside them.
#include "sdk/objc/internal.h"

#include <stdlib.h>

SDK_EXPORT id objc_initWeak(id *location, id object);
SDK_EXPORT id objc_loadWeakRetained(id *location);
SDK_EXPORT void objc_destroyWeak(id *location);
SDK_EXPORT void objc_copyWeak(id *to, id *from);
SDK_EXPORT void objc_moveWeak(id *to, id *from);

struct side_record {
    struct table weak_locations;
    struct table associations;
};

struct association {
    id value;
    bool owned;
};

// It also guards every weak location. It is recursive, since -retain may be overridden.
static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static struct table records;

// An address is stored complemented, so that it is never NULL and does not hide a leak from a
// sanitizer.
static const void *disguise(const void *address) {
    return (const void *)~(uintptr_t)address;
}

static struct side_record *add_record(const void *object) {
    struct table_entry *entry = table_insert(&records, disguise(object));
    if (!entry->value) {
        entry->value = sdk_allocate(1, sizeof(struct side_record));
        _Atomic intptr_t *references = references_of(object);
        if (references) {
            *references |= HAS_SIDE_RECORD;
        }
    }
    return entry->value;
}

id objc_storeWeak(id *location, id object) {
    HOLD_LOCK(&lock);
    struct side_record *previous = table_get(&records, disguise(*location));
    struct table_entry *entry =
        previous ? table_find(&previous->weak_locations, disguise(location)) : NULL;
    if (entry) {
        table_remove(&previous->weak_locations, entry);
    }
    _Atomic intptr_t *references = references_of(object);
    if (references && *references < 0) {
        object = nil;
    } else if (object && !class_has(class_of(object), CLASS_UNCOUNTED)) {
        table_insert(&add_record(object)->weak_locations, disguise(location));
    }
    return *location = object;
}

id objc_loadWeakRetained(id *location) {
    HOLD_LOCK(&lock);
    _Atomic intptr_t *references = references_of(*location);
    if (!references) {
        return native_retain(*location);
    }
    intptr_t seen = *references;
    while (seen >= 0 && !atomic_compare_exchange_weak(references, &seen, seen + ONE_REFERENCE)) {
    }
    return seen >= 0 ? *location : nil;
}

id objc_loadWeak(id *location) {
    return native_autorelease(objc_loadWeakRetained(location));
}

id objc_initWeak(id *location, id object) {
    *location = nil;
    return objc_storeWeak(location, object);
}

void objc_destroyWeak(id *location) {
    objc_storeWeak(location, nil);
}

void objc_copyWeak(id *to, id *from) {
    id object = objc_loadWeakRetained(from);
    objc_initWeak(to, object);
    native_release(object);
}

void objc_moveWeak(id *to, id *from) {
    objc_copyWeak(to, from);
    objc_destroyWeak(from);
}

void native_assign_weak(void *field, const void *object) {
    objc_storeWeak(field, (id)object);
}

void *native_load_weak(void *field) {
    return objc_loadWeak(field);
}

// Called without the lock, because releasing runs a program's code.
static void free_association(struct association *association) {
    if (association && association->owned) {
        native_release(association->value);
    }
    free(association);
}

static struct association *exchange_association(id object, const void *key,
                                                struct association *association) {
    HOLD_LOCK(&lock);
    struct table *associations = &add_record(object)->associations;
    struct table_entry *entry = table_insert(associations, disguise(key));
    struct association *previous = entry->value;
    entry->value = association;
    if (!association) {
        table_remove(associations, entry);
    }
    return previous;
}

void objc_setAssociatedObject(id object, const void *key, id value, objc_AssociationPolicy policy) {
    if (!object) {
        return;
    }
    struct association *association = NULL;
    if (value) {
        bool copied = policy == OBJC_ASSOCIATION_COPY || policy == OBJC_ASSOCIATION_COPY_NONATOMIC;
        bool owned = policy != OBJC_ASSOCIATION_ASSIGN;
        association = sdk_allocate(1, sizeof *association);
        association->owned = owned;
        association->value = copied ? native_copy(value) : owned ? native_retain(value) : value;
    }
    free_association(exchange_association(object, key, association));
}

id objc_getAssociatedObject(id object, const void *key) {
    HOLD_LOCK(&lock);
    struct side_record *record = table_get(&records, disguise(object));
    struct association *association =
        record ? table_get(&record->associations, disguise(key)) : NULL;
    return association ? association->value : nil;
}

static struct table take_associations(const void *object) {
    HOLD_LOCK(&lock);
    struct side_record *record = table_get(&records, disguise(object));
    struct table associations = {0};
    if (record) {
        associations = record->associations;
        record->associations = (struct table){0};
    }
    return associations;
}

void objc_removeAssociatedObjects(id object) {
    struct table associations = take_associations(object);
    TABLE_FOR_EACH(entry, &associations) {
        free_association(entry->value);
    }
    table_clear(&associations);
}

void side_record_destroy(const void *object) {
    _Atomic intptr_t *references = references_of(object);
    if (references && !(*references & HAS_SIDE_RECORD)) {
        return;
    }
    objc_removeAssociatedObjects((id)object);
    HOLD_LOCK(&lock);
    struct table_entry *found = table_find(&records, disguise(object));
    if (!found) {
        return;
    }
    struct side_record *record = found->value;
    table_remove(&records, found);
    TABLE_FOR_EACH(entry, &record->weak_locations) {
        *(id *)disguise(entry->key) = nil;
    }
    table_clear(&record->weak_locations);
    table_clear(&record->associations);
    free(record);
}
