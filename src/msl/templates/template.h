// Templates: their arguments, deduction, specialization and instantiation.
//
// To deduce, a signature is resolved once with each parameter standing for itself, which gives
// patterns (see the last kinds of `enum msl_type_kind`). Whatever depends on a parameter in a way
// that cannot be deduced is only DEPENDENT there, and is settled by substituting into the syntax.
#pragma once

#include "msl/check/expressions/expression.h"

enum template_kind {
    TEMPLATE_RECORD,
    TEMPLATE_ALIAS,
    TEMPLATE_VARIABLE,
    TEMPLATE_FUNCTION,
    TEMPLATE_VECTOR,
    TEMPLATE_PACKED_VECTOR,
    TEMPLATE_MATRIX,
};

// One declaration of a template.
struct template_text {
    const syntax_template_parameters *parameters;
    const struct syntax_declaration *syntax; // What follows the parameters.
    struct declaration_point point;
    const struct template_text *more_defaults; // A chain of the template's other declarations.
};

// A partial specialization, or a member that is defined outside its class template.
struct partial {
    struct template_text text;
    const struct syntax_name_part *id; // `Name<...>`
    bool is_for_partial;               // A member of a partial specialization.
    // One for each parameter of the primary template; or as they are written, if a pack among them
    // spreads over single parameters.
    const struct msl_argument *patterns;
    uint32_t pattern_count;
    bool spreads_pack;
    const struct enclosing_arguments *enclosing; // Of a member of a template's inner template.
};

// What the parameters in the earlier `template <...>` headers of a declaration stand for.
struct enclosing_arguments {
    const struct enclosing_arguments *outer;
    const syntax_template_parameters *parameters;
    const struct msl_argument *arguments;
};

struct msl_template_source {
    enum template_kind kind;
    uint32_t parameter_count;
    struct template_text declaration; // The one with the default arguments.
    struct template_text definition;  // Its syntax is NULL until there is one.
    const char *unsupported;          // What using it needs, if Pewter lacks that.
    struct msl_function *pattern;     // A function template's signature, once it is needed.
    struct map completions;           // From arguments as given, to the full list.
    struct map instances;             // From the full list, to a type, variable or function.
    struct map failures; // From arguments as given, to the `last_declaration` when they failed.
    ARRAY(struct partial) partials;
    ARRAY(struct partial) outside_members;
    struct symbol *implicit_guides; // A chain, made when a class's arguments are first deduced.
};

// One argument for each parameter of a template; those not known yet are NONE.
struct bindings {
    const syntax_template_parameters *parameters;
    uint64_t given; // A bit for each that was written out, and so is not deduced.
    struct msl_argument arguments[MSL_TEMPLATE_PARAMETER_LIMIT];
    // Of each value that is deduced from an argument of the user's class template: the type that it
    // has there, which a function's template parameter must have too. NULL for the others.
    type_ref value_types[MSL_TEMPLATE_PARAMETER_LIMIT];
};

static inline struct msl_argument msl_type_argument(type_ref type) {
    return (struct msl_argument){.kind = MSL_ARGUMENT_TYPE, .type = type};
}

// pack.c

// The length of the packs that a `...` expands; -1 after an error. In a pattern it is 1, and
// `is_pattern` is set. Either piece of syntax may be NULL.
struct expansion {
    int64_t length;
    bool is_pattern;
};
struct expansion msl_measure_expansion(struct msl_checker *checker, const struct syntax_type *type,
                                       const struct syntax_expression *expression,
                                       source_location location);
// Whether the syntax needs the arguments of the template whose pattern is being made.
bool msl_is_dependent(struct msl_checker *checker, const struct syntax_expression *expression);
bool msl_mentions_template_parameter(struct msl_checker *checker, const struct syntax_type *type);
// False only if it is certain that the expression's type depends on no template parameter.
bool msl_may_be_type_dependent(struct msl_checker *checker,
                               const struct syntax_expression *expression);
bool msl_has_expansion(const struct msl_argument *arguments, size_t count);
type_ref msl_expansion_type(struct msl_checker *checker, type_ref pattern);
expression_ref msl_check_fold(struct msl_checker *checker, const struct syntax_expression *syntax);
expression_ref msl_check_pack_size(struct msl_checker *checker,
                                   const struct syntax_expression *syntax);

// arguments.c

// Evaluates arguments as they are written, without regard to any template.
bool msl_resolve_arguments(struct msl_checker *checker, const syntax_template_arguments *syntax,
                           argument_list *results);
// For a value that `msl_is_dependent`.
struct msl_argument msl_value_pattern(struct msl_checker *checker,
                                      const struct syntax_expression *syntax);
bool msl_is_pattern_argument(const struct msl_argument *argument);
struct msl_argument msl_pack_argument(struct msl_checker *checker,
                                      const struct msl_argument *elements, size_t count);
// Appends the arguments, with the elements of each pack in its place.
void msl_flatten_arguments(struct msl_checker *checker, const struct msl_argument *arguments,
                           size_t count, argument_list *flat);
void msl_clear_bindings(struct bindings *bindings, const syntax_template_parameters *parameters);
// Pairs arguments with parameters. Returns false, with no diagnostic, if they are too many or of
// the wrong kind.
bool msl_give_arguments(struct msl_checker *checker, struct bindings *bindings,
                        const struct msl_argument *arguments, uint32_t count);
// Converts values and fills in defaults. Returns the interned list, or NULL after an error.
const struct msl_argument *msl_complete_arguments(struct msl_checker *checker,
                                                  const struct template_text *text,
                                                  struct bindings *bindings,
                                                  source_location location);
// The point of declaration of `text`, within a scope where its parameters name these arguments, or
// with NULL, stand for themselves.
struct declaration_point msl_bind_arguments(struct msl_checker *checker,
                                            const struct template_text *text,
                                            const struct msl_argument *arguments);

// deduce.c

bool msl_deduce_type(struct msl_checker *checker, struct bindings *bindings, type_ref pattern,
                     type_ref actual);
bool msl_deduce_arguments(struct msl_checker *checker, struct bindings *bindings,
                          const struct msl_argument *patterns, size_t pattern_count,
                          const struct msl_argument *actuals, size_t actual_count);
// Whether the completed arguments have the types that `bindings->value_types` asks for.
bool msl_has_value_types(const struct bindings *bindings, const struct msl_argument *completed);
// From the parameter types of a function, and the arguments of a call of it. Returns how many
// arguments come before the first that does not match.
uint32_t msl_deduce_from_call(struct msl_checker *checker, struct bindings *bindings,
                              type_ref function_pattern, const expression_ref *arguments,
                              uint32_t count);
// The type that `syntax`, which mentions `auto`, stands for with this initializer.
type_ref msl_deduce_auto(struct msl_checker *checker, const struct syntax_type *syntax,
                         expression_ref initializer, bool is_name);
type_ref msl_parameter_pattern(struct msl_checker *checker, uint32_t position);

// specialize.c

// The full argument list of `name<...>`, or NULL after an error. With a pack expansion that cannot
// be paired with the parameters, it sets `is_opaque` and returns NULL.
const struct msl_argument *msl_template_id_arguments(struct msl_checker *checker,
                                                     struct msl_template *template_of,
                                                     const struct syntax_name_part *part,
                                                     bool *is_opaque);
type_ref msl_specialize_type(struct msl_checker *checker, struct msl_template *template_of,
                             const struct syntax_name_part *part);
// The pattern for `Parameter<...>`, where the parameter stands for a template. A SPECIALIZATION
// with no arguments stands for its own template.
type_ref msl_specialize_parameter(struct msl_checker *checker, type_ref parameter,
                                  const struct syntax_name_part *part);
// NULL after an error.
struct msl_variable *msl_specialize_variable(struct msl_checker *checker,
                                             struct msl_template *template_of,
                                             const struct syntax_name_part *part);
bool msl_have_same_patterns(const struct partial *a, const struct partial *b);
// Picks the definition of a specialization, and makes it the record's pending one.
void msl_choose_record_definition(struct msl_checker *checker, struct msl_record *record,
                                  source_location location);
// The record for a full list of arguments, which is made if it is new.
struct msl_record *msl_record_instance(struct msl_checker *checker,
                                       struct msl_template *template_of,
                                       const struct msl_argument *arguments);
// Declares the members of a specialization that are defined outside its template.
void msl_apply_outside_members(struct msl_checker *checker, struct msl_record *record);

// function_template.c

// The signature in terms of patterns.
const struct msl_function *msl_function_pattern(struct msl_checker *checker,
                                                struct msl_template *template_of);
// These return NULL if deduction or substitution fails. With `reason`, they then say why.
struct msl_function *msl_specialize_for_call(struct msl_checker *checker,
                                             struct msl_template *template_of,
                                             const struct msl_overloads *overloads,
                                             const expression_ref *arguments, uint32_t count,
                                             source_location location, const char **reason);
// `type` is the function's type, or NULL if all arguments are written out.
struct msl_function *msl_specialize_for_type(struct msl_checker *checker,
                                             struct msl_template *template_of,
                                             const struct msl_overloads *overloads, type_ref type,
                                             source_location location);
struct msl_function *msl_specialize_conversion(struct msl_checker *checker,
                                               struct msl_template *template_of, type_ref result);
// Negative if `a` is more specialized in its first `count` parameters, positive if `b` is.
int msl_order_templates(struct msl_checker *checker, struct msl_template *a, struct msl_template *b,
                        uint32_t count);
// Gives a specialization the definition that its template has gained since it was made.
void msl_find_definition(struct msl_checker *checker, struct msl_function *function);

// unused.c

// Reports what is wrong, for any arguments, in templates that were never instantiated.
void msl_check_unused_templates(struct msl_checker *checker);

// declare.c

void msl_declare_template(struct msl_checker *checker, const struct syntax_declaration *syntax);
void msl_declare_family(struct msl_checker *checker, const struct syntax_declaration *syntax);
// Returns false, and does nothing, unless this is `template <...> ... Name<...>::member`.
bool msl_declare_outside_member(struct msl_checker *checker,
                                const struct syntax_declaration *syntax);
// Adds such a member from the current scope, for the template that `id`, a qualifier of its name,
// specializes.
void msl_add_outside_member(struct msl_checker *checker, const struct syntax_declaration *syntax,
                            const struct syntax_name_part *id, struct msl_scope *scope,
                            const struct enclosing_arguments *enclosing);
struct msl_template *msl_new_template(struct msl_checker *checker, enum template_kind kind,
                                      const char *name, struct template_text text);

// explicit.c

// `syntax` begins with its `template <>` headers.
void msl_declare_function_specialization(struct msl_checker *checker,
                                         const struct syntax_declaration *syntax);
void msl_declare_instantiation(struct msl_checker *checker,
                               const struct syntax_declaration *syntax);
