// Fills the buffers of a user's shader from MEMBER=VALUE words, by the shader's own layout.
#pragma once

#include "cli/cli.h"

// Members named `time` and `resolution` get these unless a word sets them.
struct member_values {
    const struct cli_list *assignments;
    float time;
    float resolution[2];
};

// Refuses a word that names no member or has the wrong values, and warns of members left at zero.
bool members_check(const pw_function_reflection *function, const struct cli_list *assignments,
                   pw_error *error);

// `bytes` is zeroed, and as large as the binding's type. The assignments have been checked.
void members_fill(const pw_binding *binding, const struct member_values *values, uint8_t *bytes);
