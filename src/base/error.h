// Fills in the public error value.
#pragma once

#include "base/common.h"
#include "base/rules.h"
#include <stdarg.h>

// These return false, so that a caller can `return error_set(...)`. `error` may be NULL.
bool error_set(pw_error *error, enum rule rule, const char *format, ...) PRINTF_LIKE(3, 4);
bool error_set_list(pw_error *error, enum rule rule, const char *format, va_list arguments)
    PRINTF_LIKE(3, 0);
bool error_out_of_memory(pw_error *error);

// Passes on the status and the rule of another error or of a report, with a new message.
bool error_forward(pw_error *error, pw_status status, const char *rule, const char *format, ...)
    PRINTF_LIKE(4, 5);

bool error_is(const pw_error *error, enum rule rule);
