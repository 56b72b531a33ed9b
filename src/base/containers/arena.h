// Memory that is released all at once. Use it under `memory_guard`: it never returns NULL.
#pragma once

#include "base/common.h"
#include <stdarg.h>

// Ready for use when zeroed. One thread at a time.
struct arena {
    struct arena_block *newest;
    char *next;
    char *end;
    size_t bytes_reserved;
};

// Zeroed, and aligned to 16 bytes if `size` is a multiple of 16, else to 8.
void *arena_allocate(struct arena *arena, size_t count, size_t size);
void *arena_copy(struct arena *arena, const void *bytes, size_t size);
char *arena_copy_string(struct arena *arena, const char *characters, size_t length);
char *arena_format(struct arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
char *arena_format_list(struct arena *arena, const char *format, va_list arguments)
    PRINTF_LIKE(2, 0);

// Leaves the arena empty and usable.
void arena_release(struct arena *arena);

#define ARENA_NEW(arena, type) ((type *)arena_allocate(arena, 1, sizeof(type)))
#define ARENA_ARRAY(arena, type, count) ((type *)arena_allocate(arena, count, sizeof(type)))
