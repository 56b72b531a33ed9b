// Builds a string piece by piece: `struct text text = {.arena = arena};`
#pragma once

#include "base/containers/arena.h"

struct text {
    struct arena *arena;
    char *characters;
    size_t length;
    size_t capacity;
};

void text_append_bytes(struct text *text, const char *bytes, size_t length);
void text_append(struct text *text, const char *string);
void text_format(struct text *text, const char *format, ...) PRINTF_LIKE(2, 3);

// What has been appended so far, ending in a zero byte. Never NULL.
const char *text_string(const struct text *text);
