#include "base/containers/array.h"

#include "base/memory.h"
#include <string.h>

void *array_grow(struct arena *arena, const void *items, uint32_t *capacity, size_t item_size) {
    if (*capacity > UINT32_MAX / 2) {
        memory_exhausted();
    }
    uint32_t doubled = MAXIMUM(*capacity * 2, 4);
    void *grown = arena_allocate(arena, doubled, item_size);
    if (items) {
        memcpy(grown, items, *capacity * item_size);
    }
    *capacity = doubled;
    return grown;
}
