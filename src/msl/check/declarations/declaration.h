// Checking declarations, and the types and statements in them.
#pragma once

#include "msl/check/names/scope.h"

enum progress {
    PROGRESS_NOT_BEGUN,
    PROGRESS_UNDER_WAY,
    PROGRESS_DONE,
    PROGRESS_FAILED,
};

// Of a variable whose initializer is checked on first use, or a parameter with a default.
struct msl_variable_source {
    const struct syntax_declaration *syntax;
    const struct syntax_expression *default_syntax;
    expression_ref default_value;
    struct declaration_point point;
    enum progress progress;
    const struct msl_argument *arguments; // Of a variable template.
    uint32_t argument_count;
    bool awaits_specialization; // One is declared, so its class template's value does not apply.
};

struct msl_function_source {
    const struct syntax_declaration *syntax; // NULL for an implicit constructor.
    struct declaration_point point;          // Its scope holds the parameters.
    type_ref type;                           // Without `this`; the result is as written.
    struct msl_record *record;               // Of a member.
    struct msl_qualifiers this_qualifiers;
    uint8_t this_reference; // enum syntax_reference_qualifier
    uint8_t progress;       // enum progress, of the body.
    bool has_this;
    bool is_constructor;
    bool is_explicit;
    bool is_variadic;
    bool deduces_result;
    bool has_faulty_signature;
    bool is_templated;   // A specialization, or written within one.
    bool is_specialized; // Explicitly, so that its template's body does not apply.
    bool is_used;
    bool takes_any_space;             // A library method, copied for each space of `this`.
    struct msl_function *other_space; // The next such copy.
    struct msl_template *template_of;
    const struct msl_argument *arguments;
    const struct instantiation *instantiation;
};

struct msl_field_source {
    const struct syntax_declaration *syntax; // If it has a default initializer.
    type_ref captured_type;                  // In a closure: the variable's own type.
    bool is_dependent_base;
    uint8_t base_access; // enum syntax_access
};

struct msl_record_source {
    struct msl_scope *scope;
    struct msl_template *template_of;
    const struct syntax_declaration *pending; // A definition that waits for the first use.
    struct declaration_point point;
    enum progress progress;
    source_location defined_at; // The name in its definition; 0 until it is defined.
    bool is_templated;
    bool is_specialized; // Explicitly.
    bool is_faulty;      // Code that names it counts as faulty too, and is never lowered.
    bool is_closure;
    // Of the closure that a statement expression becomes: the function that it is written in.
    const struct msl_function *enclosing_function;
    ARRAY(const char *) friends; // By name alone.
    bool has_unnamed_friend;
    bool has_constructors;
    bool hides_default_constructor; // It declares constructors, and does not only inherit them.
    bool is_aggregate;
    bool has_references;
    bool has_fixed_members; // Const ones or references, which leave it no implicit assignment.
    bool holds_atomics;     // Which cannot be copied.
    bool has_default_initializers; // Or members that need construction.
    bool knows_copying;            // The next two fields are valid.
    bool has_custom_copy;          // It, or something in it, has a copy constructor.
    bool has_custom_assignment;
    uint32_t last_search;      // The last argument-dependent lookup that visited it.
    uint32_t last_association; // The last one that it was an associated class of.
    uint32_t instantiated_at;  // The number of the declaration that did so; 0 if a template did.
    uint32_t base_count;       // Direct and indirect.
    uint32_t outside_member_count; // Its template's out-of-line members that it has been given.
    struct msl_function *implicit_constructor;
};

// A list of statements being built.
struct block {
    const struct msl_statement *first;
    struct msl_statement *last;
};

// builtin_names.c

void msl_declare_builtin_names(struct msl_checker *checker);

// attribute.c

const struct msl_attribute *msl_check_attributes(struct msl_checker *checker,
                                                 const syntax_attributes *syntax);
const struct msl_attribute *msl_join_attributes(struct msl_checker *checker,
                                                const struct msl_attribute *first,
                                                const struct msl_attribute *second);
// What `alignas` and `aligned` ask for, or 0.
uint32_t msl_requested_alignment(struct msl_checker *checker, const struct msl_attribute *list);
// What [[__pewter_unsupported]] names, or NULL.
const char *msl_missing_feature(const struct msl_attribute *list);

// resolve_name.c

enum name_status {
    NAME_FOUND,
    NAME_UNKNOWN, // Not reported.
    NAME_DEPENDENT,
    NAME_FAULTY,
};

// What a template parameter stands for here. NULL after an error.
const struct msl_argument *msl_symbol_argument(struct msl_checker *checker,
                                               const struct symbol *symbol,
                                               source_location location);
// NULL if the symbol is not a type or a template of one.
type_ref msl_symbol_type(struct msl_checker *checker, const struct symbol *symbol,
                         const struct syntax_name_part *part);
// Finds the scope that the qualifiers name; NULL if there are none.
enum name_status msl_resolve_qualifiers(struct msl_checker *checker, const struct syntax_name *name,
                                        struct msl_scope **scope);
enum name_status msl_resolve_name(struct msl_checker *checker, const struct syntax_name *name,
                                  enum lookup_filter filter, struct lookup *result,
                                  struct msl_scope **scope);
// NULL if the expression is not the name of a type.
type_ref msl_expression_as_type(struct msl_checker *checker,
                                const struct syntax_expression *expression);

// resolve_type.c

type_ref msl_resolve_type(struct msl_checker *checker, const struct syntax_type *syntax);
type_ref msl_dependent_type(struct msl_checker *checker);
struct msl_qualifiers msl_qualifiers_from_syntax(struct syntax_qualifiers syntax);
type_ref msl_add_const(struct msl_checker *checker, type_ref type);
// Reports an incomplete type.
bool msl_require_complete(struct msl_checker *checker, type_ref type, source_location location);
bool msl_mentions_auto(const struct syntax_type *syntax);

// declaration.c

// The members of a namespace, or of the file.
void msl_declare_all(struct msl_checker *checker, const syntax_declarations *declarations);
// Locals put their statements in `block`, which is NULL elsewhere.
void msl_check_declaration(struct msl_checker *checker, const struct syntax_declaration *syntax,
                           struct block *block);
// For a declaration whose name's qualifiers have been applied to the current scope.
void msl_declare_here(struct msl_checker *checker, const struct syntax_declaration *syntax,
                      struct block *block);
void msl_declare_deferred(struct msl_checker *checker, struct msl_scope *scope,
                          const struct symbol *symbol);
// The declaration after any `template <...>` headers.
const struct syntax_declaration *
msl_strip_template_headers(const struct syntax_declaration *syntax);
// The name that a declaration goes under in its scope. All constructors share one special name.
name_ref msl_declared_name(struct msl_checker *checker, const struct syntax_declaration *syntax);
// A symbol for the declaration, which still needs its entity.
struct symbol msl_symbol_for(struct msl_checker *checker, const struct syntax_declaration *syntax,
                             enum symbol_kind kind);

// core_image.c

// Where Core Image's header is included, makes an `extern "C"` function a stitchable one.
void msl_export_core_image_kernel(struct msl_checker *checker, struct msl_function *function);

// draft.c. Only for an editor.

bool msl_is_left_out_of_draft(struct msl_checker *checker, const struct syntax_declaration *syntax);

// enumeration.c

void msl_declare_enumeration(struct msl_checker *checker, const struct syntax_declaration *syntax);

// record.c

struct msl_record *msl_new_record(struct msl_checker *checker, const char *name,
                                  source_location location, struct msl_scope *parent);
void msl_set_record_arguments(struct msl_record *record, struct msl_template *template_of,
                              const struct msl_argument *arguments);
struct msl_field *msl_add_field(struct msl_checker *checker, struct msl_record *record,
                                const char *name, type_ref type, source_location location);
void msl_declare_record(struct msl_checker *checker, const struct syntax_declaration *syntax,
                        struct block *block);
void msl_define_record(struct msl_checker *checker, struct msl_record *record,
                       const struct syntax_declaration *syntax);
bool msl_complete_record(struct msl_checker *checker, struct msl_record *record,
                         source_location location);

// access.c

bool msl_has_access(const struct msl_checker *checker, const struct msl_record *owner,
                    enum syntax_access access);
bool msl_check_access(struct msl_checker *checker, const struct symbol *symbol,
                      source_location location);
// Reports a base that occurs twice in `record`, or that this place may not reach. `member` is the
// name that is wanted from it, which a using-declaration may make public again; or NULL.
bool msl_check_base_path(struct msl_checker *checker, const struct msl_record *record,
                         const struct msl_record *base, name_ref member, source_location location);

// variable.c

void msl_declare_variable(struct msl_checker *checker, const struct syntax_declaration *syntax,
                          struct block *block);
void msl_declare_bindings(struct msl_checker *checker, const struct syntax_declaration *syntax,
                          struct block *block);
// As `msl_declare_variable`, for a local whose initializer is already checked.
void msl_declare_local_from(struct msl_checker *checker, const struct syntax_declaration *syntax,
                            expression_ref value, struct block *block);
void msl_declare_bindings_from(struct msl_checker *checker, const struct syntax_declaration *syntax,
                               expression_ref value, struct block *block);
// A local that the checker introduces, which has no name. `initializer` is already of its type, or
// NULL.
struct msl_variable *msl_new_hidden_local(struct msl_checker *checker, type_ref type,
                                          expression_ref initializer, source_location location,
                                          struct block *block);
// The same for one that is destroyed, as a named one is, where its scope ends.
struct msl_variable *msl_new_scoped_local(struct msl_checker *checker, type_ref type,
                                          expression_ref initializer, source_location location,
                                          struct block *block);
// A global that `msl_prepare_variable` will check, at the current point.
struct msl_variable *msl_new_pending_variable(struct msl_checker *checker,
                                              const struct syntax_declaration *syntax);
bool msl_prepare_variable(struct msl_checker *checker, struct msl_variable *variable,
                          source_location location);

// signature.c

type_ref msl_adjust_parameter_type(struct msl_checker *checker, type_ref type);
type_ref msl_resolve_function_type(struct msl_checker *checker, const struct syntax_type *syntax);
struct msl_variable *msl_new_this_parameter(struct msl_checker *checker,
                                            struct msl_function *function);
enum msl_stage msl_declared_stage(const struct syntax_declaration *syntax,
                                  const struct msl_attribute *attributes);
// A function with this signature, which is in no scope yet. `is_static` is for the definition of a
// static member, which does not say so itself.
struct msl_function *msl_new_function(struct msl_checker *checker,
                                      const struct syntax_declaration *syntax, bool is_static);
struct msl_function *msl_function_in_space(struct msl_checker *checker,
                                           struct msl_function *function,
                                           enum msl_address_space space);
bool msl_have_same_this(const struct msl_function *a, const struct msl_function *b);
bool msl_have_same_parameters(const struct msl_function *a, const struct msl_function *b);

// function.c

void msl_declare_function(struct msl_checker *checker, const struct syntax_declaration *syntax);
// For what looks like a variable, as `binary_t add;` does. Returns whether it was a function.
bool msl_declare_function_by_type(struct msl_checker *checker,
                                  const struct syntax_declaration *syntax);
// Gives `function` the body and the parameters of a later declaration of it.
void msl_adopt_definition(struct msl_checker *checker, struct msl_function *function,
                          const struct msl_function *definition);
// Lists a definition in the unit, and among its entry points if it is one.
void msl_list_function(struct msl_checker *checker, struct msl_function *function,
                       const struct msl_attribute *attributes, source_location location);
// Whether a declaration of a destructor shows that it has no statements.
bool msl_is_empty_destructor(struct msl_checker *checker, const struct syntax_declaration *syntax);
bool msl_is_defaulted(const struct msl_function *function);
bool msl_is_deleted(const struct msl_function *function);

// rules.c

// Checks the rules of C++ for a declaration that are not about its types.
void msl_check_function_rules(struct msl_checker *checker, const struct msl_function *function);
// Checks default arguments and default member values, whether or not anything uses them.
void msl_check_unused_defaults(struct msl_checker *checker);

// unused.c

void msl_warn_of_unused_variable(struct msl_checker *checker, const struct msl_variable *variable,
                                 const struct syntax_declaration *syntax);
void msl_warn_of_unused_parameters(struct msl_checker *checker,
                                   const struct msl_function *function);
// Call it after every function has been checked.
void msl_warn_of_unused_functions(struct msl_checker *checker);
