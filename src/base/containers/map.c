#include "base/containers/map.h"

#include <string.h>
#include <xxhash.h>

// Open addressing with linear probing: the key's entry, or the unused one where it belongs.
static struct map_entry *probe(const struct map *map, const void *key, size_t key_size,
                               uint32_t hash) {
    for (uint32_t at = hash;; at++) {
        struct map_entry *entry = &map->entries[at & (map->capacity - 1)];
        if (!entry->key) {
            return entry;
        }
        if (entry->hash == hash && entry->key_size == key_size &&
            memcmp(entry->key, key, key_size) == 0) {
            return entry;
        }
    }
}

static void grow(struct arena *arena, struct map *map) {
    struct map grown = {.count = map->count, .capacity = MAXIMUM(map->capacity * 2, 8)};
    grown.entries = ARENA_ARRAY(arena, struct map_entry, grown.capacity);
    for (uint32_t i = 0; i < map->capacity; i++) {
        const struct map_entry *entry = &map->entries[i];
        if (entry->key) {
            *probe(&grown, entry->key, entry->key_size, entry->hash) = *entry;
        }
    }
    *map = grown;
}

void *map_get(const struct map *map, const void *key, size_t key_size) {
    if (map->count == 0) {
        return NULL;
    }
    return probe(map, key, key_size, (uint32_t)XXH3_64bits(key, key_size))->value;
}

struct map_entry *map_insert(struct arena *arena, struct map *map, const void *key,
                             size_t key_size) {
    if (map->count >= map->capacity - map->capacity / 4) {
        grow(arena, map);
    }
    uint32_t hash = (uint32_t)XXH3_64bits(key, key_size);
    struct map_entry *entry = probe(map, key, key_size, hash);
    if (!entry->key) {
        entry->key = arena_copy_string(arena, key, key_size);
        entry->key_size = (uint32_t)key_size;
        entry->hash = hash;
        map->count++;
    }
    return entry;
}
