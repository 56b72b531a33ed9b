// A hash map from byte strings to pointers, in an arena. Empty when zeroed.
#pragma once

#include "base/containers/arena.h"

struct map_entry {
    const void *key; // NULL in an unused entry. The map's own copy, followed by a zero byte.
    uint32_t key_size;
    uint32_t hash;
    void *value;
};

struct map {
    struct map_entry *entries;
    uint32_t count;
    uint32_t capacity;
};

// Returns NULL if the key is absent. A struct used as a key must have no padding.
void *map_get(const struct map *map, const void *key, size_t key_size);

// Finds the key's entry, or adds one with a NULL value. Valid until the next insertion.
struct map_entry *map_insert(struct arena *arena, struct map *map, const void *key,
                             size_t key_size);

static inline void *map_get_pointer(const struct map *map, const void *pointer) {
    return map_get(map, &pointer, sizeof pointer);
}

static inline void map_set_pointer(struct arena *arena, struct map *map, const void *pointer,
                                   void *value) {
    map_insert(arena, map, &pointer, sizeof pointer)->value = value;
}

// Uses the map as a set of pointers. Returns false if `pointer`, which is not NULL, was there.
static inline bool map_add_pointer(struct arena *arena, struct map *map, const void *pointer) {
    struct map_entry *entry = map_insert(arena, map, &pointer, sizeof pointer);
    bool is_new = entry->value == NULL;
    entry->value = (void *)pointer;
    return is_new;
}
