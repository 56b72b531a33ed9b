// The translation units of a library, and the links between them.
#pragma once

#include "msl/check/check.h"

// A function or a variable, with the unit that defines it.
struct msl_definition {
    struct msl_checker *checker;
    struct msl_function *function;
    struct msl_variable *variable;
};

struct msl_program_entry {
    const char *name;
    source_location location;
    struct msl_checker *checker;
    struct msl_function *function;
};

typedef ARRAY(struct diagnostic) msl_messages;

struct msl_program {
    struct arena *arena;
    struct diagnostics *diagnostics;
    ARRAY(struct msl_unit *) units;
    ARRAY(struct msl_program_entry) entries;
    struct map entry_numbers; // By name: the position in `entries`.
    struct map symbols;       // By signature or link name: `struct msl_definition`.
    struct map symbol_names;  // By function.
    // Program-scope variables that the pipeline supplies.
    ARRAY(struct msl_definition) pipeline_globals;

    // The checker reports a fault once, but each request that meets it has to fail with a reason.
    struct map function_faults;
    msl_messages deferred_faults;
};

// Fills in the entries and symbols from the units, and reports what is defined twice.
void msl_link(struct msl_program *program);

// These replace a declaration with its definition, and return false if no unit has one. A function
// that is defined in its own unit stays as it is.
bool msl_resolve_function(struct msl_program *program, struct msl_definition *definition);
bool msl_resolve_variable(const struct msl_program *program, struct msl_definition *definition);

// The n of a function constant's [[function_constant(n)]].
uint32_t msl_function_constant_index(const struct msl_variable *variable);

// Checks a function's body. If it returns false, the diagnostics say why, even a second time.
bool msl_require_body(struct msl_program *program, struct msl_checker *checker,
                      struct msl_function *function);

// The same, but it leaves the diagnostics for whoever requires the body later.
bool msl_check_body_quietly(struct msl_program *program, struct msl_checker *checker,
                            struct msl_function *function);

// Copies the diagnostics from position `first` on, and reports such a copy again.
msl_messages msl_save_messages(struct msl_program *program, uint32_t first);
void msl_repeat_messages(struct msl_program *program, const msl_messages *messages);
