// Reports a call that breaks one of API_RULES (base/rules.h).
//
// The message is what the caller says went wrong, followed by the rule's advice on what to change.
#pragma once

#include "base/error.h"
#include <pewter/names.h>
#include <pewter/types.h>

// Fills the error, which may be NULL, and returns false.
bool api_fail(pw_error *error, enum rule rule, const char *format, ...) PRINTF_LIKE(3, 4);

// For a broken rule of the debug layer. If the device relaxes those, it warns once and returns
// true, and the caller goes on as a Mac would. Otherwise it is `api_fail`.
bool api_relax(pw_device *device, pw_error *error, enum rule rule, const char *format, ...)
    PRINTF_LIKE(4, 5);

// Whether `api_relax` would return true and say nothing, so that no message need be prepared.
bool api_has_warned(pw_device *device, enum rule rule);

// Fails if the pointer is NULL. `what` is a phrase such as "the descriptor".
static inline bool api_require(const void *pointer, const char *what, pw_error *error) {
    if (!pointer) {
        api_fail(error, RULE_MISSING_ARGUMENT, "%s is NULL", what);
    }
    return pointer != NULL;
}

// Zero passes, as the default. `what` names the member.
bool api_check_enum(pw_enum type, uint32_t value, const char *what, pw_error *error);

bool api_check_alignment(uint64_t offset, uint64_t alignment, const char *what, pw_error *error);
