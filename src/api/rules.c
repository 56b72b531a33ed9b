// Turns a broken rule of the API into an error, or into a warning where the device relaxes it.
#include "api/rules.h"

#include "api/device.h"
#include <inttypes.h>
#include <stdio.h>

enum enforcement {
    ALWAYS,
    DEBUG_LAYER,
};

#define ROW(identifier, name, status, enforcement, advice) {enforcement, advice},
static const struct {
    enum enforcement enforcement;
    const char *advice;
} rules[API_RULE_COUNT] = {API_RULES(ROW)};

static PRINTF_LIKE(3, 0) void describe(pw_error *error, enum rule rule, const char *format,
                                       va_list arguments) {
    HOST_CALL();
    char fault[sizeof error->message * 3 / 4];
    vsnprintf(fault, sizeof fault, format, arguments);
    error_set(error, rule, "%s. %s.", fault, rules[rule].advice);
}

bool api_fail(pw_error *error, enum rule rule, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    describe(error, rule, format, arguments);
    va_end(arguments);
    return false;
}

bool api_has_warned(pw_device *device, enum rule rule) {
    return api_device(device)->has_warned[rule];
}

bool api_relax(pw_device *device, pw_error *error, enum rule rule, const char *format, ...) {
    const pw_device_descriptor *options = &device->options;
    bool is_relaxed = options->relaxes_debug_rules && rules[rule].enforcement == DEBUG_LAYER;
    if (is_relaxed && atomic_exchange(&api_device(device)->has_warned[rule], true)) {
        return true;
    }
    pw_error warning;
    va_list arguments;
    va_start(arguments, format);
    describe(is_relaxed ? &warning : error, rule, format, arguments);
    va_end(arguments);
    if (is_relaxed && options->warning_handler) {
        HOST_HANDLER(host_mode(), options->warning_handler(&warning, options->warning_context));
    }
    return is_relaxed;
}

bool api_check_enum(pw_enum type, uint32_t value, const char *what, pw_error *error) {
    return value == 0 || pw_enum_name(type, value) ||
           api_fail(error, RULE_UNKNOWN_ENUMERATOR, "%s is %u, which means nothing", what, value);
}

bool api_check_alignment(uint64_t offset, uint64_t alignment, const char *what, pw_error *error) {
    return offset % alignment == 0 ||
           api_fail(error, RULE_OFFSET_ALIGNMENT,
                    "%s is at offset %" PRIu64 ", which is not a multiple of %" PRIu64, what,
                    offset, alignment);
}
