// Fills in the public error value.
#include "base/error.h"

#include "base/system/host.h"
#include <stdio.h>
#include <string.h>

static PRINTF_LIKE(4, 0) void fill(pw_error *error, pw_status status, const char *rule,
                                   const char *format, va_list arguments) {
    if (error) {
        HOST_CALL();
        // Formatted in a copy, so that the new message may quote the old one.
        pw_error filled = {.status = status, .rule = rule};
        vsnprintf(filled.message, sizeof filled.message, format, arguments);
        *error = filled;
    }
}

bool error_set_list(pw_error *error, enum rule rule, const char *format, va_list arguments) {
    fill(error, rule_status(rule), rule_name(rule), format, arguments);
    return false;
}

bool error_set(pw_error *error, enum rule rule, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    error_set_list(error, rule, format, arguments);
    va_end(arguments);
    return false;
}

bool error_out_of_memory(pw_error *error) {
    return error_set(error, RULE_OUT_OF_MEMORY, "out of memory");
}

bool error_forward(pw_error *error, pw_status status, const char *rule, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fill(error, status, rule, format, arguments);
    va_end(arguments);
    return false;
}

bool error_is(const pw_error *error, enum rule rule) {
    return error->rule && strcmp(error->rule, rule_name(rule)) == 0;
}
