// Checking expressions: operators, calls, conversions and initialization.
#pragma once

#include "msl/check/declaration.h"

// The functions that a name may mean, before a call or a type picks one.
struct msl_overloads {
    name_ref name;
    struct lookup lookup;
    expression_ref object;                // Of `object.name`, or the implied `*this`; or NULL.
    const struct msl_argument *arguments; // As in `name<arguments>`.
    uint32_t argument_count;
    bool has_arguments;
    bool is_qualified; // Or parenthesized: the arguments of a call add no functions.
};

// How good an implicit conversion is, best first.
enum rank {
    RANK_EXACT,
    RANK_PROMOTION,
    RANK_CONVERSION,
    RANK_SPLAT,
    RANK_CONVERTING_SPLAT,
    RANK_USER,
    RANK_ELLIPSIS,
    RANK_NONE,
};

enum indirection {
    INDIRECTION_NONE,
    INDIRECTION_POINTER,
    INDIRECTION_LVALUE_REFERENCE,
    INDIRECTION_RVALUE_REFERENCE,
};

struct conversion {
    uint8_t rank;        // enum rank
    uint8_t final_rank;  // Of what follows `function`.
    uint8_t indirection; // enum indirection
    uint8_t added_qualifiers;
    uint16_t base_distance;
    bool is_ambiguous;
    bool is_ignored;               // The object of a static method.
    struct msl_function *function; // The constructor or conversion function of RANK_USER.
};

struct call {
    source_location location;
    const expression_ref *operands; // The object, which may be NULL, and then the arguments.
    uint32_t operand_count;
    bool is_operator;    // A function that is no member takes the object as an argument.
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

// build.c: nodes of the typed tree, from operands that are known to fit.

struct msl_expression *msl_node(struct msl_checker *checker, enum msl_expression_kind kind,
                                type_ref type, source_location location,
                                const expression_ref *operands, size_t count);
struct msl_expression *msl_node1(struct msl_checker *checker, enum msl_expression_kind kind,
                                 type_ref type, expression_ref operand);
struct msl_expression *msl_node2(struct msl_checker *checker, enum msl_expression_kind kind,
                                 type_ref type, source_location location, expression_ref first,
                                 expression_ref second);
expression_ref msl_make_constant(struct msl_checker *checker, type_ref type,
                                 union msl_constant constant, source_location location);
expression_ref msl_make_integer(struct msl_checker *checker, enum msl_type_kind kind,
                                uint64_t value, source_location location);
expression_ref msl_make_zero(struct msl_checker *checker, type_ref type, source_location location);
expression_ref msl_make_variable(struct msl_checker *checker, struct msl_variable *variable,
                                 source_location location);
expression_ref msl_make_load(struct msl_checker *checker, expression_ref place);
// A place stays as it is; a value is put in a temporary.
expression_ref msl_make_place(struct msl_checker *checker, expression_ref expression);
expression_ref msl_make_address(struct msl_checker *checker, expression_ref place);
expression_ref msl_make_dereference(struct msl_checker *checker, expression_ref pointer);
// What an expression of a declared type means: if that is a reference, the place it refers to.
expression_ref msl_follow_reference(struct msl_checker *checker, expression_ref expression,
                                    type_ref declared);
// The field itself, even if it is a reference.
expression_ref msl_make_member(struct msl_checker *checker, expression_ref object,
                               const struct msl_field *field, source_location location);
// The base or the anonymous member of this type, or the object itself; else NULL.
expression_ref msl_make_subobject(struct msl_checker *checker, expression_ref object,
                                  const struct msl_record *record);
expression_ref msl_make_index(struct msl_checker *checker, expression_ref place,
                              expression_ref index, source_location location);
expression_ref msl_make_convert(struct msl_checker *checker, expression_ref value, type_ref type);
expression_ref msl_make_comma(struct msl_checker *checker, expression_ref discarded,
                              expression_ref result);
expression_ref msl_make_assign(struct msl_checker *checker, expression_ref place,
                               expression_ref value, source_location location);
expression_ref msl_make_bound(struct msl_checker *checker, const void *key, type_ref type,
                              source_location location);
// For a value or a place that is named several times in a result but evaluated once: the first
// gives what to name instead, and the second joins the original to that result.
expression_ref msl_stand_in(struct msl_checker *checker, expression_ref original);
expression_ref msl_bind(struct msl_checker *checker, expression_ref original,
                        expression_ref result);
// A record from a value for each field, or a union from one for `field`.
expression_ref msl_compose_record(struct msl_checker *checker, const struct msl_record *record,
                                  const struct msl_field *field, expression_list parts,
                                  source_location location);
// An expression that could be the result of a function that returns `type`. It is never evaluated.
expression_ref msl_make_placeholder(struct msl_checker *checker, type_ref type,
                                    source_location location);
// How an expression of a declared type is represented: unqualified, and a reference as a pointer.
type_ref msl_representation(struct msl_checker *checker, type_ref declared);
uint64_t msl_wrap_integer(type_ref type, uint64_t value);
bool msl_fits_integer(type_ref from, uint64_t value, type_ref to);
bool msl_has_effects(expression_ref expression);
// A swizzle or a bit-field.
bool msl_lacks_address(expression_ref place);

// expression.c

// The result may be a set of overloads or a braced list.
expression_ref msl_check_expression(struct msl_checker *checker,
                                    const struct syntax_expression *syntax);
// Expands packs. Returns false if any has a fault.
bool msl_check_expressions(struct msl_checker *checker, const syntax_expressions *syntax,
                           expression_list *results);
// As the operand of sizeof or decltype.
expression_ref msl_check_unevaluated(struct msl_checker *checker,
                                     const struct syntax_expression *syntax);
// Reports a set of overloads or a braced list.
expression_ref msl_require_operand(struct msl_checker *checker, expression_ref expression);
// Loads a place, and turns an array into a pointer.
expression_ref msl_value(struct msl_checker *checker, expression_ref expression);
expression_ref msl_condition(struct msl_checker *checker, expression_ref expression);
// An integer or an enumeration, through a conversion function if need be.
expression_ref msl_integer_value(struct msl_checker *checker, expression_ref expression);
// A CONSTANT of an integer or enumeration type, or an error that begins with `what`.
expression_ref msl_integer_constant(struct msl_checker *checker, expression_ref expression,
                                    const char *what);

// decltype.c

type_ref msl_decltype_of(struct msl_checker *checker, expression_ref expression, bool is_name);
type_ref msl_decltype(struct msl_checker *checker, const struct syntax_expression *syntax);
// A name or a member, of which decltype gives the declared type.
bool msl_is_plain_name(const struct syntax_expression *syntax);

// name.c. Where these return NULL, they have filled in `overloads` or `type` instead.

expression_ref msl_check_name(struct msl_checker *checker, const struct syntax_name *name,
                              struct msl_overloads *overloads, type_ref *type);
expression_ref msl_check_member(struct msl_checker *checker, const struct syntax_expression *syntax,
                                struct msl_overloads *overloads);
expression_ref msl_symbol_expression(struct msl_checker *checker, const struct symbol *symbol,
                                     source_location location);
// An element of a parameter pack, or the field in which a lambda has captured it.
expression_ref msl_pack_element(struct msl_checker *checker, const struct symbol *pack,
                                uint32_t index, source_location location);
name_ref msl_pack_capture_name(struct msl_checker *checker, const struct symbol *pack,
                               uint32_t index);
// As `msl_symbol_expression`, but the symbol may be a variable template.
expression_ref msl_value_of_name(struct msl_checker *checker, const struct symbol *symbol,
                                 const struct syntax_name_part *part);
expression_ref msl_field_expression(struct msl_checker *checker, expression_ref object,
                                    const struct msl_field *field, source_location location);
// `*this`, also from within a lambda; NULL if there is none.
expression_ref msl_current_object(struct msl_checker *checker, source_location location);
// Whether a local can be used in a lambda without being captured.
bool msl_needs_no_capture(const struct msl_variable *variable);
// Looks up a member, or with `scope` NULL, a function that is no member.
void msl_find_overloads(struct msl_checker *checker, struct msl_scope *scope, name_ref name,
                        struct msl_overloads *overloads);

// vector.c

expression_ref msl_make_swizzle(struct msl_checker *checker, expression_ref vector,
                                const uint8_t *components, uint32_t count,
                                source_location location);
expression_ref msl_check_swizzle(struct msl_checker *checker, expression_ref vector, name_ref name,
                                 source_location location);
expression_ref msl_index_vector(struct msl_checker *checker, expression_ref vector,
                                expression_ref index, source_location location);
// From the arguments of `float4(...)` or `float4x4(...)`, or from those in braces.
expression_ref msl_construct_vector(struct msl_checker *checker, type_ref type,
                                    const expression_ref *arguments, uint32_t count,
                                    bool has_braces, source_location location);
expression_ref msl_construct_matrix(struct msl_checker *checker, type_ref type,
                                    const expression_ref *arguments, uint32_t count,
                                    source_location location);

// operator.c and arithmetic.c

expression_ref msl_unary_operator(struct msl_checker *checker, enum msl_token_kind token,
                                  expression_ref operand, bool is_postfix,
                                  source_location location);
expression_ref msl_binary_operator(struct msl_checker *checker, enum msl_token_kind token,
                                   expression_ref left, expression_ref right,
                                   source_location location);
expression_ref msl_subscript(struct msl_checker *checker, expression_ref base, expression_ref index,
                             source_location location);
expression_ref msl_assign(struct msl_checker *checker, expression_ref left, expression_ref right,
                          source_location location);
bool msl_can_overload(type_ref type);
// These take values, and return NULL if the operator does not apply to them.
expression_ref msl_builtin_unary(struct msl_checker *checker, enum msl_token_kind token,
                                 expression_ref operand, source_location location);
expression_ref msl_builtin_binary(struct msl_checker *checker, enum msl_token_kind token,
                                  expression_ref left, expression_ref right,
                                  source_location location);
// The type that the usual arithmetic conversions bring two values to, or NULL.
type_ref msl_common_type(struct msl_checker *checker, expression_ref left, expression_ref right);
type_ref msl_common_pointer_type(struct msl_checker *checker, expression_ref left,
                                 expression_ref right);
type_ref msl_promoted_type(struct msl_checker *checker, type_ref type);
// An arithmetic type or an unscoped enumeration.
bool msl_is_number(type_ref type);

// rank.c

// 0 for the same type, more if `to` is a base of `from`, else -1.
int msl_type_distance(struct msl_checker *checker, type_ref from, type_ref to);
bool msl_has_own_address(expression_ref from);
bool msl_is_function_address(type_ref type);
// A function becomes its token where one is wanted; anything else stays as it is.
expression_ref msl_as_function_token(struct msl_checker *checker, expression_ref from, type_ref to);
struct conversion msl_rank_conversion(struct msl_checker *checker, expression_ref from, type_ref to,
                                      bool allows_user);
struct conversion msl_rank_object(expression_ref object, const struct msl_function *method);
// Negative if `a` is the better, positive if `b` is.
int msl_compare_conversions(const struct conversion *a, const struct conversion *b);

// conditional.c

expression_ref msl_conditional(struct msl_checker *checker, expression_ref condition,
                               expression_ref first, expression_ref second,
                               source_location location);

// conversion.c

// Copy-initialization: a value of the type, or for a reference the address that it binds to.
expression_ref msl_coerce(struct msl_checker *checker, expression_ref from, type_ref to);
// Between scalars, vectors, matrices and pointers, whether or not that could be implicit.
expression_ref msl_change_type(struct msl_checker *checker, expression_ref value, type_ref to);

// To a pointer to the same object, or to a base of it. The address is not null.
expression_ref msl_convert_address(struct msl_checker *checker, expression_ref address,
                                   type_ref to);
// `converted`, which is made from the `msl_stand_in` of `pointer`; or null if that is null and the
// conversion would have moved it.
expression_ref msl_keep_null(struct msl_checker *checker, expression_ref pointer,
                             expression_ref stand_in, expression_ref converted);

// user_conversion.c

struct conversion msl_find_user_conversion(struct msl_checker *checker, expression_ref from,
                                           type_ref to, bool allows_explicit);
expression_ref msl_apply_user_conversion(struct msl_checker *checker, expression_ref from,
                                         struct msl_function *function, type_ref to);
// Converts an object for a built-in operator; NULL if it cannot. `other` is the other operand's
// type, or NULL. What is not an object is returned as it is.
expression_ref msl_convert_to_builtin(struct msl_checker *checker, expression_ref object,
                                      type_ref other);

// cast.c

// `token` is the keyword, or TOKEN_LEFT_PAREN.
expression_ref msl_cast(struct msl_checker *checker, enum msl_token_kind token, expression_ref from,
                        type_ref to, source_location location);
expression_ref msl_bit_cast(struct msl_checker *checker, expression_ref from, type_ref to,
                            source_location location);

// overload.c

struct resolution msl_resolve_overloads(struct msl_checker *checker,
                                        const struct msl_overloads *overloads,
                                        const struct call *call);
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
// Converts the arguments. For a constructor, the result is the new object.
expression_ref msl_call_function(struct msl_checker *checker, struct msl_function *function,
                                 const struct call *call);
expression_ref msl_default_argument(struct msl_checker *checker,
                                    const struct msl_variable *parameter);
expression_ref msl_call_method(struct msl_checker *checker, expression_ref object, name_ref name,
                               source_location location);

const char *msl_spell_operand(struct msl_checker *checker, expression_ref operand);
const char *msl_spell_arguments(struct msl_checker *checker, const struct call *call);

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

// initialize.c. The results are as those of `msl_coerce`.

// NULL if that does nothing.
expression_ref msl_default_initialize(struct msl_checker *checker, type_ref type,
                                      source_location location);
expression_ref msl_value_initialize(struct msl_checker *checker, type_ref type,
                                    source_location location);
expression_ref msl_direct_initialize(struct msl_checker *checker, type_ref type,
                                     const expression_ref *arguments, uint32_t count,
                                     source_location location);
// An array of unknown length takes the length of the result.
expression_ref msl_check_initializer(struct msl_checker *checker, type_ref type,
                                     const struct syntax_initializer *syntax);
expression_ref msl_construct(struct msl_checker *checker, type_ref type,
                             const expression_ref *arguments, uint32_t count, bool is_direct,
                             source_location location);
void msl_find_constructors(struct msl_checker *checker, struct msl_record *record,
                           struct msl_overloads *overloads);
// The constructors for the address space of `type` are tried before those for `thread`.
struct resolution msl_resolve_constructor(struct msl_checker *checker, type_ref type,
                                          struct msl_overloads *overloads, struct call *call);
// The constructor may be one that the record inherits.
expression_ref msl_call_constructor(struct msl_checker *checker, struct msl_record *record,
                                    struct msl_function *constructor, const struct call *call);

// copy.c

// The implicit copy constructor.
expression_ref msl_copy_members(struct msl_checker *checker, expression_ref from);
// From an object of the type, or of one derived from it.
expression_ref msl_copy_object(struct msl_checker *checker, expression_ref from, type_ref type);
// The implicit `operator=`.
expression_ref msl_assign_object(struct msl_checker *checker, expression_ref place,
                                 expression_ref from, source_location location);

// list.c

expression_ref msl_list_initialize(struct msl_checker *checker, type_ref type, expression_ref list,
                                   bool is_direct);
// Also a reference to one.
bool msl_is_initializer_list(struct msl_checker *checker, type_ref type);
expression_ref msl_initialize_from_string(struct msl_checker *checker, type_ref type,
                                          expression_ref string);
// The value of a field that an aggregate's list, or an inherited constructor, says nothing of.
expression_ref msl_omitted_field(struct msl_checker *checker, const struct msl_record *record,
                                 const struct msl_field *field, source_location location);

// lambda.c

// There are no function pointers at run time, so a function that is passed to a template travels as
// an empty object of a type of its own. NULL unless `function` names exactly one.
type_ref msl_function_token_type(struct msl_checker *checker, expression_ref function);
static inline bool msl_is_function_token(type_ref type) {
    return type->kind == MSL_TYPE_RECORD && type->record->source->callee;
}
expression_ref msl_check_lambda(struct msl_checker *checker,
                                const struct syntax_expression *syntax);
