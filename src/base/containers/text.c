#include "base/containers/text.h"

#include <string.h>

void text_append_bytes(struct text *text, const char *bytes, size_t length) {
    if (text->length + length >= text->capacity) {
        size_t capacity = MAXIMUM(2 * (text->length + length), 64);
        char *grown = arena_allocate(text->arena, capacity, 1);
        text->characters = memcpy(grown, text_string(text), text->length);
        text->capacity = capacity;
    }
    if (length > 0) {
        memcpy(text->characters + text->length, bytes, length);
    }
    text->length += length;
    text->characters[text->length] = '\0';
}

void text_append(struct text *text, const char *string) {
    text_append_bytes(text, string, strlen(string));
}

void text_format(struct text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_append(text, arena_format_list(text->arena, format, arguments));
    va_end(arguments);
}

const char *text_string(const struct text *text) {
    return text->characters ? text->characters : "";
}
