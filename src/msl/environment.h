// What is known of the pipeline while an entry point is lowered, and constant evaluation that can
// use it: of any type, and with function constants.
#pragma once

#include "msl/msl.h"
#include "msl/program.h"

// A function whose address has been taken.
struct msl_addressed {
    uint64_t address;
    struct msl_definition definition;
    const char *name;
};

struct msl_addresses {
    ARRAY(const struct msl_addressed *) list;
    struct map by_address, by_function;
};

// What the entry point and the linked functions of one shader share.
struct msl_linkage {
    struct arena *arena;
    // Functions whose calls go through a stack, since expanding them did not come to an end.
    struct map recursive;
    bool has_found_recursion; // If set, the whole shader has to be lowered again.
    bool has_indirect_calls;
    struct map linked_by_name; // Filled when it is first needed.
};

bool msl_is_entry_of(const struct msl_linked_function *linked, const struct msl_function *function);

// What is known when one entry point is lowered, beyond what the source says.
struct msl_environment {
    struct arena *arena; // Lasts until the entry point has been lowered.
    struct msl_program *program;
    const struct msl_specialization *specialization;
    struct msl_linkage *linkage;
    const char *name; // Of the entry point or the linked function.
    struct msl_addresses addresses;
    struct map given_constants; // By index. Filled when it is first needed.
    struct map specialized; // A `msl_evaluated` for each variable that needs function constants.
};

// Whether it is settled which function constants have values. `environment` may be NULL.
static inline bool msl_has_constant_values(const struct msl_environment *environment) {
    return environment && !environment->specialization->constants_at_run_time;
}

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
    uint32_t depth;                  // The nesting depth that the calling walk has reached.
    struct msl_addresses *addresses; // Without an environment: the calling walk's, or NULL.

    // If it succeeds: the value as it would lie in memory, in `arena`.
    const uint8_t *bytes;
    bool has_read_function_constants; // Also set by taking a function's address.

    // If it fails.
    enum msl_fault fault;
    struct msl_evaluation_failure failure;
};

bool msl_evaluate(struct msl_evaluation *evaluation, const struct msl_expression *expression);

// The value of a scalar or enumeration that lies at `bytes`.
union msl_constant msl_constant_from_bytes(const struct msl_type *type, const uint8_t *bytes);
