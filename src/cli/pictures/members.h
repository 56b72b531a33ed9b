// Fills a shader's buffers and function constants from MEMBER=VALUE words, by the shader's own
// layout.
#pragma once

#include "cli/cli.h"

// Members named `time` and `resolution` get these unless a word sets them.
struct member_values {
    const struct cli_list *assignments;
    float time;
    float resolution[2];
};

// Whether the word is NAME=VALUE for exactly that name.
bool members_word_sets(const char *word, const char *name);

// Refuses a word that names no member or has the wrong values, and warns of members left at zero.
bool members_check(const pw_function_reflection *function, const struct cli_list *assignments,
                   pw_error *error);

// The rest take assignments that have been checked.

// The function, with those of its constants that are set.
pw_function_descriptor members_specialize(const pw_function_reflection *function,
                                          const struct cli_list *assignments);

uint64_t members_size(const pw_binding *binding, const struct cli_list *assignments);

// `bytes` is zeroed, and of `members_size`.
void members_fill(const pw_binding *binding, const struct member_values *values, uint8_t *bytes);
