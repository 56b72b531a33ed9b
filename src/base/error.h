// Fills in the public error value.
#pragma once

#include "base/common.h"
#include <pewter/error.h>
#include <stdarg.h>

// All return false, so that a caller can `return error_set(...)`. `error` may be NULL.
// `rule` must be a string literal.
bool error_set(pw_error *error, pw_status status, const char *rule, const char *format, ...)
    PRINTF_LIKE(4, 5);
bool error_set_list(pw_error *error, pw_status status, const char *rule, const char *format,
                    va_list arguments) PRINTF_LIKE(4, 0);
bool error_out_of_memory(pw_error *error);
