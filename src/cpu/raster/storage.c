// Grows the rasteriser's lists and blocks.
#include "cpu/raster/storage.h"
#include "base/memory.h"
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    HUGE_PAGE_SIZE = 2 << 20,
    SMALLEST_LIST = 256,
};

// A tile's triangles lie all over the stores, which with small pages would soon empty the TLB.
// The advice covers whole pages, so that the allocator can still move them as one mapping.
static void prefer_huge_pages(void *memory, size_t size) {
    if (size >= HUGE_PAGE_SIZE) {
        size_t before = (uintptr_t)memory % (size_t)getpagesize();
        madvise((char *)memory - before, before + size, MADV_HUGEPAGE);
    }
}

bool raster_list_grow(void *items, uint32_t *capacity, size_t item_size, uint64_t needed) {
    uint64_t wanted = 2 * needed + SMALLEST_LIST;
    void *memory;
    memcpy(&memory, items, sizeof memory);
    memory = wanted * item_size <= INT32_MAX ? memory_resize(memory, wanted, item_size) : NULL;
    if (!memory) {
        return false;
    }
    prefer_huge_pages(memory, wanted * item_size);
    memcpy(items, &memory, sizeof memory);
    *capacity = (uint32_t)wanted;
    return true;
}

void raster_block_release(struct raster_block *block) {
    memory_free(block->memory);
    *block = (struct raster_block){0};
}

bool raster_block_reserve(struct raster_block *block, size_t size) {
    if (!block->memory || block->size < size) {
        raster_block_release(block);
        block->memory = memory_allocate_aligned(64, size);
        block->size = block->memory ? size : 0;
    }
    return block->memory != NULL;
}
