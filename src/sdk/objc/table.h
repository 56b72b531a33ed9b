// A hash table from which entries can be removed. Zeroed, it is empty and compares addresses.
#pragma once

#include "base/common.h"

struct table_keys {
    size_t (*hash)(const void *key);
    bool (*equal)(const void *first, const void *second);
};

extern const struct table_keys text_keys;

struct table_entry {
    const void *key; // NULL in an unused entry.
    void *value;
    size_t hash;
};

struct table {
    const struct table_keys *keys;
    struct table_entry *entries;
    size_t count;
    size_t capacity;
};

// An entry is valid until the next insertion or removal.
struct table_entry *table_find(const struct table *table, const void *key);
void *table_get(const struct table *table, const void *key);
// Finds the key's entry, or adds one with a NULL value.
struct table_entry *table_insert(struct table *table, const void *key);
void table_remove(struct table *table, struct table_entry *entry);
// Frees the table's own memory, and leaves it empty.
void table_clear(struct table *table);

// The entry in use after `entry`, or the first if that is NULL.
struct table_entry *table_next(const struct table *table, const struct table_entry *entry);

// NOLINTBEGIN(bugprone-macro-parentheses): `entry` is a name being declared.
#define TABLE_FOR_EACH(entry, table)                                 \
    for (struct table_entry *entry = table_next(table, NULL); entry; \
         entry = table_next(table, entry))
// NOLINTEND(bugprone-macro-parentheses)

size_t hash_bytes(const void *bytes, size_t size);
