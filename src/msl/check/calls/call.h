// Resolves overloads, and checks calls.
#pragma once

#include "msl/check/conversions/conversion.h"
#include "msl/check/expressions/expression.h"

struct call {
    source_location location;
    const expression_ref *operands; // The object, which may be NULL, and then the arguments.
    uint32_t operand_count;
    bool is_operator;    // A function that is no member takes the object as an argument.
    bool is_assignment;  // An operator whose right operand is evaluated first.
    bool skips_explicit; // Copy-initialization.
    bool forbids_user_conversions;
    uint8_t constructed_space; // For constructors: only those of this address space count.
};

enum outcome {
    OUTCOME_FOUND,
    OUTCOME_NONE_VIABLE,
    OUTCOME_AMBIGUOUS,
};

struct resolution {
    enum outcome outcome;
    struct msl_function *function;
    struct conversion conversions[2]; // Of the first two operands.
};

// overload.c

struct resolution msl_resolve_overloads(struct msl_checker *checker,
                                        const struct msl_overloads *overloads,
                                        const struct call *call);
// The function that a symbol names, or the pattern of its function template.
const struct msl_function *msl_signature_of(struct msl_checker *checker,
                                            const struct symbol *symbol);
// Adds a note on each candidate, after the error for an outcome that is not FOUND.
void msl_explain_overloads(struct msl_checker *checker, const struct msl_overloads *overloads,
                           const struct call *call, enum outcome outcome);
// The one function in the set that has this type, or with NULL the only one; else NULL.
struct msl_function *msl_select_function(struct msl_checker *checker,
                                         const struct msl_overloads *overloads, type_ref type,
                                         source_location location);

// Adds a note on each candidate, after the error for a selection that failed.
void msl_explain_selection(struct msl_checker *checker, const struct msl_overloads *overloads,
                           source_location location);

// call.c

expression_ref msl_check_call(struct msl_checker *checker, const struct syntax_expression *syntax);
expression_ref msl_call_overloads(struct msl_checker *checker,
                                  const struct msl_overloads *overloads, const struct call *call);
bool msl_check_callable(struct msl_checker *checker, const struct msl_function *function,
                        const struct call *call);
// Converts the arguments. For a constructor, the result is the new object.
expression_ref msl_call_function(struct msl_checker *checker, struct msl_function *function,
                                 const struct call *call);
expression_ref msl_default_argument(struct msl_checker *checker,
                                    const struct msl_variable *parameter);
expression_ref msl_call_method(struct msl_checker *checker, expression_ref object, name_ref name,
                               source_location location);

const char *msl_spell_operand(struct msl_checker *checker, expression_ref operand);
const char *msl_spell_arguments(struct msl_checker *checker, const struct call *call);

// function_pointer.c. `from` is a set of overloads, or a lambda that captures nothing.

bool msl_is_plain_lambda(type_ref type);
// The type of the function in `from` that matches `wanted`, or if that is NULL, of its only
// function. NULL if there is none.
type_ref msl_function_type_of(struct msl_checker *checker, expression_ref from, type_ref wanted);
expression_ref msl_function_address(struct msl_checker *checker, expression_ref from,
                                    type_ref wanted);
// The name of a function becomes a pointer; anything else stays as it is. `other` is the type that
// it is about to meet, or NULL.
expression_ref msl_decay_function(struct msl_checker *checker, expression_ref from, type_ref other);
// The call's object is a function pointer, or what one points at.
expression_ref msl_call_pointer(struct msl_checker *checker, const struct call *call);
const struct msl_attribute *msl_check_function_groups(struct msl_checker *checker,
                                                      const struct syntax_attribute *syntax);

// builtin_call.c

struct builtin {
    const char *name;
    expression_ref (*check)(struct msl_checker *checker, const struct msl_overloads *callee,
                            const struct call *call);
};
extern const struct builtin msl_builtins[]; // Ends with one that has no name.
// NULL if there is no intrinsic of this name.
expression_ref msl_call_intrinsic(struct msl_checker *checker, const struct msl_overloads *callee,
                                  const struct call *call);
expression_ref msl_check_trait(struct msl_checker *checker, const struct syntax_expression *syntax);
