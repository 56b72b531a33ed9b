// The UTF-16 units of a string, whichever of its forms it has.
#pragma once

#include "sdk/foundation/foundation.h"

#include <locale.h>

struct span {
    const unichar *units;
    size_t length;
};

// The string itself, or for a literal an ordinary string with its text. These throw if they are
// given nil or another kind of object, or a range that is out of bounds.
struct NSString *string_storage(const void *string);
struct span span_of(const void *string);
struct span span_in(const void *string, NSRange range);
// From the index to the end.
NSRange range_from(const void *string, NSUInteger index);

// These make autoreleased strings, which may be changed until they are handed out.
struct NSString *string_from_span(struct span span);
struct NSString *string_duplicate(const void *string);
void *string_format(const char *format, va_list arguments);

// These change a string, and return it.
void *string_replace(struct NSString *self, NSRange range, struct span span);
void *string_append(struct NSString *self, struct span span);
void *string_append_format(struct NSString *self, const char *format, va_list arguments);
// Appends U+FFFD for each byte that is not valid, and returns whether all were.
bool string_append_utf8(struct NSString *self, const char *bytes, size_t size);

// Knows Unicode, and writes numbers as C does, whatever locale the program has chosen.
locale_t neutral_locale(void);

void *character_set(struct NSString *members, const char *kind);
// How many units at the start of the span are in the set, or are not.
size_t count_leading(struct span span, struct NSCharacterSet *set, bool are_members);
void *newlines(void);
void *unbroken_spaces(void);

#define SLASH NATIVE_STRING("/")
#define path_in NSString_stringByAppendingPathComponent
