// Evaluates constant expressions of the typed tree: calls, loops and aggregates included.
//
// Nothing here reports a diagnostic, so the checker may ask speculatively. It may be re-entered,
// since evaluating a call checks the function's body.
#pragma once

#include "msl/types/tree.h"

struct msl_checker;

enum {
    MSL_EVALUATION_STEP_LIMIT = 4 << 20, // Expressions evaluated for one constant.
    MSL_CALL_DEPTH_LIMIT = 512,
};

// Why an expression is not constant.
struct msl_evaluation_failure {
    source_location location;
    char reason[160]; // Such as "'count' is not a constant".
};

// `expression` is a value of a scalar or enumeration type. `failure` may be NULL.
bool msl_evaluate_scalar(struct msl_checker *checker, const struct msl_expression *expression,
                         union msl_constant *result, struct msl_evaluation_failure *failure);

// For a value of any type. With `at_program_scope`, it may use function constants and functions
// that are not constexpr, as the initializer of a `constant` variable may.
bool msl_is_constant(struct msl_checker *checker, const struct msl_expression *expression,
                     bool at_program_scope, struct msl_evaluation_failure *failure);
