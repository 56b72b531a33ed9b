// Open addressing with linear probing, at most half full.
#include "sdk/objc/table.h"

#include "sdk/objc/native.h"

#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

size_t hash_bytes(const void *bytes, size_t size) {
    return XXH64(bytes, size, 0);
}

static size_t hash_text(const void *text) {
    return hash_bytes(text, strlen(text));
}

static bool equal_texts(const void *first, const void *second) {
    return strcmp(first, second) == 0;
}

const struct table_keys text_keys = {hash_text, equal_texts};

// Addresses and programs' own hashes are poor in their low bits, so they are hashed again.
static size_t hash_of(const struct table *table, const void *key) {
    size_t hash = table->keys ? table->keys->hash(key) : (size_t)key;
    return hash_bytes(&hash, sizeof hash);
}

// The key's entry, or the unused one where it belongs.
static struct table_entry *probe(const struct table *table, const void *key, size_t hash) {
    for (size_t i = hash;; i++) {
        struct table_entry *entry = &table->entries[i & (table->capacity - 1)];
        if (!entry->key || entry->key == key ||
            (table->keys && entry->hash == hash && table->keys->equal(key, entry->key))) {
            return entry;
        }
    }
}

struct table_entry *table_find(const struct table *table, const void *key) {
    if (!table->count || !key) {
        return NULL;
    }
    struct table_entry *entry = probe(table, key, hash_of(table, key));
    return entry->key ? entry : NULL;
}

void *table_get(const struct table *table, const void *key) {
    struct table_entry *entry = table_find(table, key);
    return entry ? entry->value : NULL;
}

static void grow(struct table *table) {
    struct table larger = {.capacity = MAXIMUM(table->capacity * 2, 4)};
    larger.entries = sdk_allocate(larger.capacity, sizeof *larger.entries);
    TABLE_FOR_EACH(entry, table) {
        *probe(&larger, entry->key, entry->hash) = *entry;
    }
    free(table->entries);
    table->entries = larger.entries;
    table->capacity = larger.capacity;
}

struct table_entry *table_insert(struct table *table, const void *key) {
    if (table->count >= table->capacity / 2) {
        grow(table);
    }
    size_t hash = hash_of(table, key);
    struct table_entry *entry = probe(table, key, hash);
    if (!entry->key) {
        *entry = (struct table_entry){.key = key, .hash = hash};
        table->count++;
    }
    return entry;
}

// Later entries of the same run move into the gap, unless that is before their own position.
void table_remove(struct table *table, struct table_entry *entry) {
    size_t mask = table->capacity - 1;
    size_t gap = (size_t)(entry - table->entries);
    for (size_t i = (gap + 1) & mask; table->entries[i].key; i = (i + 1) & mask) {
        if (((i - table->entries[i].hash) & mask) >= ((i - gap) & mask)) {
            table->entries[gap] = table->entries[i];
            gap = i;
        }
    }
    table->entries[gap] = (struct table_entry){0};
    table->count--;
}

void table_clear(struct table *table) {
    free(table->entries);
    *table = (struct table){.keys = table->keys};
}

struct table_entry *table_next(const struct table *table, const struct table_entry *entry) {
    for (size_t i = entry ? (size_t)(entry - table->entries) + 1 : 0; i < table->capacity; i++) {
        if (table->entries[i].key) {
            return &table->entries[i];
        }
    }
    return NULL;
}
