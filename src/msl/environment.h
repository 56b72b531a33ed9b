// Evaluation as lowering and the interface need it: of any type, and with function constants.
#pragma once

#include "msl/msl.h"
#include "msl/program.h"

// What is known when one entry point is lowered, beyond what the source says.
struct msl_environment {
    struct arena *arena; // Lasts until the entry point has been lowered.
    struct msl_program *program;
    const struct msl_specialization *specialization;
    struct map specialized; // A `msl_evaluated` for each variable that needs function constants.
};

enum msl_fault {
    MSL_FAULT_INVALID,
    MSL_FAULT_UNSUPPORTED,
    MSL_FAULT_UNKNOWN_CONSTANT, // Evaluation met a function constant that has no value yet.
};

// What came of evaluating a variable's initializer.
struct msl_evaluated {
    const uint8_t *bytes; // NULL if it failed.
    enum msl_fault fault;
    const struct msl_evaluation_failure *failure;
};

struct msl_evaluation {
    struct arena *arena;
    struct msl_checker *checker;
    struct msl_environment *environment; // NULL while the source is being checked.
    bool calls_any_function;
    uint32_t depth; // Of the walk that asks.

    // If it succeeds: the value as it would lie in memory, in `arena`.
    const uint8_t *bytes;
    bool has_read_function_constants;

    // If it fails.
    enum msl_fault fault;
    struct msl_evaluation_failure failure;
};

bool msl_evaluate(struct msl_evaluation *evaluation, const struct msl_expression *expression);

// The value of a scalar or enumeration that lies at `bytes`.
union msl_constant msl_constant_from_bytes(const struct msl_type *type, const uint8_t *bytes);
