// The rasteriser's working memory. It is reused from flush to flush, so it is not in an arena.
#pragma once

#include "base/common.h"
#include "base/system/prefetch.h"

// An array that one worker fills, of less than 2 GiB. It may move as it grows, so others refer to
// its items by index or offset.
#define RASTER_LIST(type)        \
    struct {                     \
        __typeof__(type) *items; \
        uint32_t count;          \
        uint32_t capacity;       \
    }

// Makes room for `extra` more items, or returns false.
#define RASTER_RESERVE(list, extra)                                             \
    ((uint64_t)(list)->count + (extra) <= (list)->capacity ||                   \
     raster_list_grow(&(list)->items, &(list)->capacity, sizeof *(list)->items, \
                      (uint64_t)(list)->count + (extra)))

bool raster_list_grow(void *items, uint32_t *capacity, size_t item_size, uint64_t needed);

// Prefetches the `size` bytes that will be written `distance` bytes after `next`, which need not be
// valid. A list's memory was last read by other cores, or has left the cache.
static inline void raster_prefetch_for_writing(const void *next, size_t distance, size_t size) {
    for (size_t offset = 0; offset < size; offset += 64) {
        prefetch_for_writing((uintptr_t)next + distance + offset);
    }
}

// Memory that is not cleared, and not kept when it grows. Aligned to 64 bytes.
struct raster_block {
    void *memory;
    size_t size;
};

bool raster_block_reserve(struct raster_block *block, size_t size);
void raster_block_release(struct raster_block *block);
