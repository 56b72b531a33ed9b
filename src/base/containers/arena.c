#include "base/containers/arena.h"

#include "base/memory.h"
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

enum {
    SMALLEST_BLOCK = 8 << 10,
    HUGE_PAGE = 2 << 20,
};

// The leak checker sees neither a mapping that is lost nor the pointers in one that is kept.
#if defined(__SANITIZE_ADDRESS__) || defined(PEWTER_FUZZING)
#define SMALLEST_MAPPED SIZE_MAX
#else
#define SMALLEST_MAPPED HUGE_PAGE
#endif

// AddressSanitizer sees only whole blocks. For fuzzing it is told where each allocation ends.
#ifdef PEWTER_FUZZING
#include <sanitizer/asan_interface.h>
#define RED_ZONE 16
#else
#define ASAN_POISON_MEMORY_REGION(address, size)
#define ASAN_UNPOISON_MEMORY_REGION(address, size)
#define RED_ZONE 0
#endif

struct arena_block {
    struct arena_block *older;
    size_t mapped_size; // 0 if it came from the heap.
    _Alignas(16) char bytes[];
};

// Compiling a large shader fills a hundred megabytes. With small pages, page faults take a third of
// the compile time.
static struct arena_block *map_huge_pages(size_t size) {
    size = align_up(size, HUGE_PAGE);
    char *mapped = memory_should_fail() ? MAP_FAILED
                                        : mmap(NULL, size + HUGE_PAGE, PROT_READ | PROT_WRITE,
                                               MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED) {
        return NULL;
    }
    size_t skipped = -(uintptr_t)mapped % HUGE_PAGE;
    munmap(mapped, skipped);
    munmap(mapped + skipped + size, HUGE_PAGE - skipped);
    struct arena_block *block = (struct arena_block *)(mapped + skipped);
    madvise(block, size, MADV_HUGEPAGE);
    block->mapped_size = size;
    return block;
}

static char *add_block(struct arena *arena, size_t size) {
    size_t whole = sizeof(struct arena_block) + size;
    struct arena_block *block =
        whole >= SMALLEST_MAPPED ? map_huge_pages(whole) : memory_allocate(1, whole);
    if (!block) {
        memory_exhausted();
    }
    block->older = arena->newest;
    arena->newest = block;
    arena->bytes_reserved += size;
    ASAN_POISON_MEMORY_REGION(block->bytes, size);
    return block->bytes;
}

void *arena_allocate(struct arena *arena, size_t count, size_t size) {
    size_t total;
    if (__builtin_mul_overflow(count, size, &total) || total > SIZE_MAX / 2) {
        memory_exhausted();
    }
    total = align_up(MAXIMUM(total, 1), 8) + RED_ZONE;
    size_t padding = size % 16 == 0 ? (uintptr_t)arena->next % 16 : 0;
    if (padding + total > (uintptr_t)arena->end - (uintptr_t)arena->next) {
        size_t block_size =
            CLAMP(arena->bytes_reserved, SMALLEST_BLOCK, HUGE_PAGE - sizeof(struct arena_block));
        if (total > block_size / 4) {
            char *own = add_block(arena, total); // Keeps the rest of the current block in use.
            ASAN_UNPOISON_MEMORY_REGION(own, count * size);
            return own;
        }
        arena->next = add_block(arena, block_size);
        arena->end = arena->next + block_size;
        padding = 0;
    }
    char *result = arena->next + padding;
    arena->next = result + total;
    ASAN_UNPOISON_MEMORY_REGION(result, count * size);
    return result;
}

void *arena_copy(struct arena *arena, const void *bytes, size_t size) {
    void *copy = arena_allocate(arena, 1, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *arena_copy_string(struct arena *arena, const char *characters, size_t length) {
    char *copy = arena_allocate(arena, length + 1, 1);
    return length ? memcpy(copy, characters, length) : copy;
}

char *arena_format_list(struct arena *arena, const char *format, va_list arguments) {
    va_list measured;
    va_copy(measured, arguments);
    int length = vsnprintf(NULL, 0, format, measured);
    va_end(measured);
    size_t size = (size_t)MAXIMUM(length, 0) + 1;
    char *result = arena_allocate(arena, size, 1);
    vsnprintf(result, size, format, arguments);
    return result;
}

char *arena_format(struct arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *result = arena_format_list(arena, format, arguments);
    va_end(arguments);
    return result;
}

void arena_release(struct arena *arena) {
    while (arena->newest) {
        struct arena_block *older = arena->newest->older;
        if (arena->newest->mapped_size) {
            munmap(arena->newest, arena->newest->mapped_size);
        } else {
            memory_free(arena->newest);
        }
        arena->newest = older;
    }
    *arena = (struct arena){0};
}
