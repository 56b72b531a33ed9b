// The state that all parts of the checker share, and how they report.
//
// A template is not checked where it is written. Each instantiation checks its syntax afresh, in a
// scope where the parameters name the arguments, so nothing outside templates/ meets a dependent
// type. What is faulty becomes the error type or the error expression, which pass through all
// later checks in silence.
#pragma once

#include "msl/check/check.h"
#include <string.h>

typedef const struct msl_type *type_ref;
typedef const struct msl_expression *expression_ref;
typedef const struct msl_identifier *name_ref;

typedef ARRAY(type_ref) type_list;
typedef ARRAY(expression_ref) expression_list;
typedef ARRAY(struct msl_argument) argument_list;

// Declares an empty list whose first items are on the stack.
// NOLINTBEGIN(bugprone-macro-parentheses): a type and a name.
#define SMALL_LIST(list_type, name, size)                    \
    __typeof__(*((list_type *)0)->items) name##_start[size]; \
    list_type name = {name##_start, 0, size}
// NOLINTEND(bugprone-macro-parentheses)

enum {
    MSL_INSTANTIATION_DEPTH_LIMIT = 1024,
    MSL_INSTANTIATION_LIMIT = 1 << 17, // In one file.
    MSL_TEMPLATE_PARAMETER_LIMIT = 64,
    MSL_PACK_LIMIT = 4096,
    MSL_BASE_LIMIT = 4096,            // Direct and indirect, counting repeats.
    MSL_LIST_ATTEMPT_LIMIT = 1 << 14, // Attempts to fit the lists within one list to constructors.
    MSL_TYPE_DEPTH_LIMIT = 2048,
    MSL_TREE_DEPTH_LIMIT = 16384, // Of a typed expression.
    MSL_CHECK_DEPTH_LIMIT = 8192, // Of the checker's own recursion.
    MSL_OBJECT_SIZE_LIMIT = INT32_MAX,
    MSL_CONSTRUCTED_ELEMENT_LIMIT = 1
                                    << 16, // Array elements that need constructors or designators.
};

// A link in the chain of notes that says how a template came to be instantiated.
struct instantiation {
    const struct instantiation *outer;
    source_location location;
    uint32_t depth;
    const char *name;
    const struct msl_argument *arguments; // NULL for a member of a specialization.
    uint32_t argument_count;
};

// Where something was written, so that it can be checked later as if there.
struct declaration_point {
    struct msl_scope *scope;
    uint32_t declaration_number; // Counts program-scope declarations. Later ones are not visible.
    bool is_system;
};

struct context {
    struct declaration_point point;
    struct msl_function *function; // Whose body or signature this is, if any.
    const struct instantiation *instantiation;
    const struct control *control;    // The innermost loop or switch.
    struct live_object *live_objects; // The last local in scope that has to be destroyed.
    type_ref auto_type;               // What `auto` stands for.
    // Set while a default member value is checked for a list that leaves the member out.
    const struct msl_record *listed_record;
    const struct msl_attribute *function_groups; // Of the statement being checked, or NULL.
    uint32_t pack_position; // One more than the element that packs stand for, or 0.
    bool is_unevaluated;    // As in sizeof and decltype.
    bool is_in_pattern;     // Template parameters stand for themselves.
    bool is_in_template;
};

// Names that the checker itself looks up.
struct known_names {
    name_ref constructor;
    name_ref conversion;
    name_ref this_capture;
    name_ref begin;
    name_ref end;
    name_ref operators[TOKEN_KIND_COUNT];
};

struct msl_checker {
    struct arena *arena;
    struct diagnostics *diagnostics;
    struct msl_dialect *dialect;
    struct msl_identifiers *identifiers;
    struct parser *parser; // For the bodies that it has deferred.
    const struct msl_evaluator *evaluator;
    struct msl_unit *unit;
    struct msl_types *types;
    struct known_names names;
    struct msl_scope *global_scope;
    struct msl_scope *metal_scope;

    struct context context;

    ARRAY(struct msl_function *) used_functions; // Whose bodies `msl_check_all_functions` checks.
    ARRAY(struct msl_template *) templates;      // Those that the user defines at program scope.
    ARRAY(struct msl_use) uses;                  // For an editor: see names/uses.h.
    // The scope, name and parameter types of each declared function: see declarations/function.c.
    struct map declared_signatures;
    const struct syntax_declaration *last_declaration; // At program scope, of those seen so far.
    expression_ref error_expression;
    uint32_t fault_count; // How often the error type or expression has been handed out.
    uint32_t recursion_depth;
    uint32_t instantiation_count;
    uint32_t symbol_count;
    uint32_t search_count;         // Of argument-dependent lookups.
    uintptr_t numbered_scope_list; // The list that `msl_scope.list_position` refers to, by address.
    uint32_t list_attempt_depth;
    uint32_t list_attempt_count;
    // A template is being checked without its arguments. Whatever depends on one is a silent
    // fault, so nothing is reported after the first fault of one of its statements.
    bool lacks_arguments;
    uint32_t faults_before_statement;
    bool has_destructors; // Some class has a non-trivial destructor.
    bool is_past_limit;   // Work stops, since going on could take very long.
};

static inline type_ref msl_basic(const struct msl_checker *checker, enum msl_type_kind kind) {
    return checker->types->basic[kind];
}

// NULL unless the function has SYNTAX_BODY_PRESENT.
static inline const struct syntax_statement *
msl_function_body(struct msl_checker *checker, const struct syntax_declaration *function) {
    return msl_function_definition(checker->parser, &function->function)->body;
}

static inline bool msl_is_error_type(type_ref type) {
    return type->kind == MSL_TYPE_ERROR;
}

static inline bool msl_is_error(expression_ref expression) {
    return expression->kind == MSL_EXPRESSION_ERROR;
}

// For passing on a fault that has been reported.
type_ref msl_error_type(struct msl_checker *checker);
expression_ref msl_error_expression(struct msl_checker *checker);

// These report, and return the error expression or type.
expression_ref msl_error(struct msl_checker *checker, source_location location, const char *format,
                         ...) PRINTF_LIKE(3, 4);
type_ref msl_type_error(struct msl_checker *checker, source_location location, const char *format,
                        ...) PRINTF_LIKE(3, 4);
expression_ref msl_unsupported(struct msl_checker *checker, source_location location,
                               const char *what);
// Returns whether it was shown, as a warning or as an error. An error counts as a fault.
bool msl_warning(struct msl_checker *checker, enum msl_warning warning, source_location location,
                 const char *format, ...) PRINTF_LIKE(4, 5);
// Reports what the language version lacks, unless the standard library uses it. Returns whether it
// may be used.
bool msl_check_feature(struct msl_checker *checker, enum msl_feature_kind kind, const char *name,
                       source_location location);
// Reports even during substitution, and stops the checker.
void msl_limit_error(struct msl_checker *checker, source_location location, const char *what,
                     int limit);
void msl_note(struct msl_checker *checker, source_location location, const char *format, ...)
    PRINTF_LIKE(3, 4);

// Whether an error would be shown, and so is worth explaining.
bool msl_is_reporting(const struct msl_checker *checker);
// The spelling of a type for a message; empty if no message would be shown.
const char *msl_spell(struct msl_checker *checker, type_ref type);

// These two enclose a recursive step of the checker. If the first returns false, the depth limit is
// reached and the step must be skipped.
bool msl_go_deeper(struct msl_checker *checker, source_location location);
static inline void msl_come_back(struct msl_checker *checker) {
    checker->recursion_depth--;
}

// A substitution or other attempt whose errors only mean that it failed, as in SFINAE.
struct sfinae_context {
    struct diagnostic_trap trap;
    struct diagnostic_trap *outer;
    uint32_t fault_count;
    bool was_unevaluated; // The end restores this, so the attempt may set `context.is_unevaluated`.
};
void msl_begin_sfinae(struct msl_checker *checker, struct sfinae_context *sfinae);
// Returns whether the attempt had no errors.
bool msl_end_sfinae(struct msl_checker *checker, struct sfinae_context *sfinae);

// Moves to a point of declaration, to substitute into something written there. Returns the context
// to go back to.
struct context msl_enter_point(struct msl_checker *checker, struct declaration_point point);

// The state to restore after a definition has been checked in the middle of something else. The
// definition's errors are reported, even within a SFINAE context.
struct saved_context {
    struct context context;
    struct diagnostic_trap *trap;
    uint32_t fault_count;
};
struct saved_context msl_begin_definition(struct msl_checker *checker,
                                          struct declaration_point point,
                                          const struct instantiation *instantiation);
// Returns whether the definition was free of faults.
bool msl_end_definition(struct msl_checker *checker, const struct saved_context *saved);

// Extends the current chain of instantiations. Past a limit it reports, and sets `is_past_limit`.
const struct instantiation *msl_instantiation(struct msl_checker *checker,
                                              struct instantiation link);
