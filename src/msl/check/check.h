// Semantic analysis: turns the syntax tree of one translation unit into typed trees.
//
// Declarations are checked at once and function bodies on demand, so that a library with thousands
// of entry points costs little until a pipeline asks for one. A checker is for one thread at a
// time, and keeps all of its memory in the arena of the unit.
#pragma once

#include "base/source/diagnostics.h"
#include "msl/check/evaluator.h"
#include "msl/dialect/dialect.h"
#include "msl/parse/parse.h"
#include "msl/types/tree.h"

struct msl_entry_point {
    const char *name; // The host's name for it: its [[host_name]], or else its qualified name.
    source_location location;
    struct msl_function *function;
};

// What a translation unit declares, in source order.
struct msl_unit {
    struct msl_types types;
    struct msl_checker *checker;
    ARRAY(struct msl_entry_point) entry_points;
    ARRAY(struct msl_variable *) globals;   // Function constants among them.
    ARRAY(struct msl_function *) functions; // The user's definitions, and explicit instantiations.
    ARRAY(struct msl_record *) records;     // The user's, other than specializations.
    bool is_imported;                       // As in `struct msl_source`.
    syntax_declarations syntax;
};

// Checks the declarations. Never NULL; faults go to the diagnostics of `dialect`. Both must outlive
// the unit.
struct msl_unit *msl_check_unit(struct arena *arena, struct msl_dialect *dialect,
                                struct msl_identifiers *identifiers,
                                const struct msl_evaluator *evaluator, struct parser *parser,
                                syntax_declarations syntax);

struct arena *msl_checker_arena(struct msl_checker *checker);
struct msl_dialect *msl_checker_dialect(struct msl_checker *checker);

// Checks the body of a function that `has_definition`, once. Returns whether it now has a `body`
// that is free of faults. The functions that it calls may not have been checked yet.
bool msl_check_function(struct msl_checker *checker, struct msl_function *function);

// Checks the body of each of the unit's `functions`, and of everything that they use.
void msl_check_all_functions(struct msl_checker *checker);

// After `msl_check_all_functions`: whether the unit uses a function, or declares a variable, that
// it does not define.
bool msl_needs_other_units(const struct msl_checker *checker);

// A record that is only pointed at may not have been instantiated. Returns whether it is complete.
bool msl_complete_type(struct msl_checker *checker, const struct msl_type *type);

// Such as "noise::value(float2, thread uint &)": equal in two units for the same function.
const char *msl_function_signature(struct msl_checker *checker,
                                   const struct msl_function *function);

// The function's [[host_name]], or else its qualified name.
const char *msl_host_name(struct msl_checker *checker, struct arena *arena,
                          const struct msl_function *function);

// Whether the function is the body of a lambda that captures nothing. A call through a pointer to
// it passes no `this`.
bool msl_has_unused_this(const struct msl_function *function);

// The type that a name such as "scene::Light" or "float4" means at program scope, or NULL.
const struct msl_type *msl_find_type(struct msl_checker *checker, const char *qualified_name);

// Whether a parameter is written as a `sample_t` or a `sample_h`. Those are plain vectors, but Core
// Image gives such a parameter an image's colour.
bool msl_is_core_image_sample(const struct msl_function *function, uint32_t position);
