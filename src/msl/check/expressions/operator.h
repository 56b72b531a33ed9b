// Checks operators, swizzles, and the constructors of vectors and matrices.
#pragma once

#include "msl/check/checker.h"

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
// Whether the place is a bit-field that is promoted to int, whatever its declared type.
bool msl_is_narrow_bit_field(expression_ref place);
// An arithmetic type or an unscoped enumeration.
bool msl_is_number(type_ref type);

// subscript_list.c

// NULL unless the subscript is a list of indices for this base.
expression_ref msl_check_subscript_list(struct msl_checker *checker, expression_ref base,
                                        const struct syntax_expression *syntax);

// conditional.c

expression_ref msl_conditional(struct msl_checker *checker, expression_ref condition,
                               expression_ref first, expression_ref second,
                               source_location location);
