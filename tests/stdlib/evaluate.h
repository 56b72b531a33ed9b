// Evaluates expressions of the standard library over arrays, in one kernel.
#pragma once

#include "base/common.h"
#include "kit/kit.h"

struct evaluation {
    const char *type; // Of x, y and z, which the expressions use, and of the results.
    size_t type_size;
    const char *const *expressions;
    size_t expression_count;
    const void *arguments; // For each expression: `count` of x, then of y, then of z.
    size_t count;
};

// The buffer has `count` results for each expression.
pw_buffer *evaluate(const struct evaluation *evaluation);
