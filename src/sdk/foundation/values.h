// Foundation's values from C. What these functions make is autoreleased, and reading nil gives
// zero or NULL. For anything else, send a message.
#pragma once

#include "sdk/objc/native.h"

// Text is UTF-8. `ns_string` gives nil for NULL, and replaces bytes that are not valid.
void *ns_string(const char *text);
void *ns_string_format(const char *format, ...) PRINTF_LIKE(1, 2);
// Valid until the string is changed or freed.
const char *ns_string_text(const void *string);
// The text of -description, or "(null)". Valid until the autorelease pool is emptied.
const char *ns_describe(const void *object);

void *ns_integer(long long value);
void *ns_unsigned(unsigned long long value);
void *ns_double(double value);
void *ns_bool(bool value);
long long ns_integer_value(const void *number);
double ns_double_value(const void *number);

// `objects` points at `count` pointers.
void *ns_array(const void *objects, size_t count);
void *ns_mutable_array(void);
void ns_array_add(void *mutable_array, const void *object);
size_t ns_array_count(const void *array);
void *ns_array_at(const void *array, size_t index);

void *ns_mutable_dictionary(void);
// A nil object removes the key.
void ns_dictionary_set(void *mutable_dictionary, const void *key, const void *object);
void *ns_dictionary_get(const void *dictionary, const void *key);
// An array.
void *ns_dictionary_keys(const void *dictionary);

// Copies the bytes.
void *ns_data(const void *bytes, size_t length);
// Reads an NSData or a dispatch_data_t.
const void *ns_data_bytes(const void *data, size_t *length);

void *ns_file_url(const char *path);
const char *ns_url_path(const void *url);

// `domain` is an NSString, and the formatted text is the localizedDescription.
void *ns_error(const void *domain, NSInteger code, const char *format, ...) PRINTF_LIKE(3, 4);

// Throws an NSException with that name, such as "NSInvalidArgumentException".
_Noreturn void ns_raise(const char *name, const char *format, ...) PRINTF_LIKE(2, 3);
