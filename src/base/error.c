#include "base/error.h"

#include "base/system/host.h"
#include <stdio.h>

bool error_set_list(pw_error *error, pw_status status, const char *rule, const char *format,
                    va_list arguments) {
    if (error) {
        HOST_CALL();
        // Formatted apart, so that a new message may quote the old one.
        pw_error filled = {.status = status, .rule = rule};
        vsnprintf(filled.message, sizeof filled.message, format, arguments);
        *error = filled;
    }
    return false;
}

bool error_set(pw_error *error, pw_status status, const char *rule, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    error_set_list(error, status, rule, format, arguments);
    va_end(arguments);
    return false;
}

bool error_out_of_memory(pw_error *error) {
    return error_set(error, PW_STATUS_OUT_OF_MEMORY, "out-of-memory", "out of memory");
}
