#include "base/arena.h"

#include "base/memory.h"
#include <stdio.h>
#include <string.h>

enum {
    SMALLEST_BLOCK = 8 << 10,
    LARGEST_BLOCK = 1 << 20,
};

struct arena_block {
    struct arena_block *older;
    _Alignas(16) char bytes[];
};

static char *add_block(struct arena *arena, size_t size) {
    struct arena_block *block = memory_allocate(1, sizeof *block + size);
    if (!block) {
        memory_exhausted();
    }
    block->older = arena->newest;
    arena->newest = block;
    arena->bytes_reserved += size;
    return block->bytes;
}

void *arena_allocate(struct arena *arena, size_t count, size_t size) {
    size_t total;
    if (__builtin_mul_overflow(count, size, &total) || total > SIZE_MAX / 2) {
        memory_exhausted();
    }
    total = align_up(MAXIMUM(total, 1), 8);
    size_t padding = size % 16 == 0 ? (uintptr_t)arena->next % 16 : 0;
    if (padding + total > (uintptr_t)arena->end - (uintptr_t)arena->next) {
        size_t block_size = CLAMP(arena->bytes_reserved, SMALLEST_BLOCK, LARGEST_BLOCK);
        if (total > block_size / 4) {
            return add_block(arena, total); // Keeps the rest of the current block in use.
        }
        arena->next = add_block(arena, block_size);
        arena->end = arena->next + block_size;
        padding = 0;
    }
    char *result = arena->next + padding;
    arena->next = result + total;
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
        memory_free(arena->newest);
        arena->newest = older;
    }
    *arena = (struct arena){0};
}
