// Tests of passes, written as IR (see ir/text/text.h). A file holds any number of cases:
//
//     ; case: what it shows
//     ; run: PASS [OPTIONS]
//     kernel k {
//       ...
//     }
//     ; check: = multiply_add * 2.0
//     ; check-count 2: load
//     ; check-not: float_multiply
//
// A pattern matches any part of a line of the output, and `*` in it stands for any text. Each
// `check` must match below the one before it; the other two count over the whole output. After
// `; expect` comes a whole shader that the output must equal, apart from names of values, labels
// and comments. If the pass refuses the shader, the output is `error: RULE: MESSAGE`.
#pragma once

#include "ir/text/text.h"

// Runs what follows `; run:`, and returns the output in `arena`, or NULL with an error.
typedef const char *text_case_runner(struct arena *arena, struct ir_shader *shader,
                                     const char *command, pw_error *error);

// Runs every case of the files that match a glob pattern, and fails the test if any fails.
void run_text_cases(const char *pattern, text_case_runner *run);
