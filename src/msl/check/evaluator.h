// All that the checker asks of constant evaluation.
//
// Each needs the other: an array's length may call a function, whose body is checked only then. The
// evaluator is the walk that also lowers code, so the checker is handed these two functions and
// includes nothing of it. They report no diagnostic, so the checker may ask speculatively.
#pragma once

#include "msl/types/tree.h"

struct msl_checker;

// Why an expression is not constant.
struct msl_evaluation_failure {
    source_location location;
    char reason[160]; // Such as "'count' is not a constant".
};

// `failure` may be NULL in both.
struct msl_evaluator {
    // `expression` is a value of a scalar or enumeration type.
    bool (*evaluate_scalar)(struct msl_checker *checker, const struct msl_expression *expression,
                            union msl_constant *result, struct msl_evaluation_failure *failure);
    // For a value of any type. With `at_program_scope`, it may use function constants and functions
    // that are not constexpr, as the initializer of a `constant` variable may.
    bool (*is_constant)(struct msl_checker *checker, const struct msl_expression *expression,
                        bool at_program_scope, struct msl_evaluation_failure *failure);
};
