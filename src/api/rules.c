// Turns a broken rule into an error.
#include "api/rules.h"

#include <inttypes.h>
#include <stdio.h>

#define RULE_ROW(identifier, name, status, advice) {name, PW_STATUS_##status, advice},
static const struct {
    const char *name;
    pw_status status;
    const char *advice;
} rules[API_RULE_COUNT] = {API_RULES(RULE_ROW)};

const char *api_rule_name(enum api_rule rule) {
    return rules[rule].name;
}

bool api_fail(pw_error *error, enum api_rule rule, const char *format, ...) {
    char fault[sizeof error->message * 3 / 4];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fault, sizeof fault, format, arguments);
    va_end(arguments);
    return error_set(error, rules[rule].status, rules[rule].name, "%s. %s.", fault,
                     rules[rule].advice);
}

bool api_check_enum(pw_enum type, uint32_t value, const char *what, pw_error *error) {
    return value == 0 || pw_enum_name(type, value) ||
           api_fail(error, API_RULE_UNKNOWN_ENUMERATOR, "%s is %u, which means nothing", what,
                    value);
}

bool api_check_alignment(uint64_t offset, uint64_t alignment, const char *what, pw_error *error) {
    return offset % alignment == 0 ||
           api_fail(error, API_RULE_OFFSET_ALIGNMENT,
                    "%s is at offset %" PRIu64 ", which is not a multiple of %" PRIu64, what,
                    offset, alignment);
}
