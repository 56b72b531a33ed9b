// Makes the nodes of typed expressions, from operands that are known to fit.
#pragma once

#include "msl/check/checker.h"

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
// Makes `value` in a place that holds no object yet.
expression_ref msl_make_initialization(struct msl_checker *checker, expression_ref place,
                                       expression_ref value);
expression_ref msl_make_string(struct msl_checker *checker, type_ref character, const char *bytes,
                               size_t size, source_location location);
// Evaluates `value` once, and then `result`, in which the BOUND nodes with this key stand for it.
expression_ref msl_make_bind(struct msl_checker *checker, const void *key, expression_ref value,
                             expression_ref result, source_location location);
expression_ref msl_make_bound(struct msl_checker *checker, const void *key, type_ref type,
                              source_location location);
// For a value or a place that a result uses several times but must evaluate once. `msl_stand_in`
// gives the node to use in its place, and `msl_bind` then evaluates the original ahead of that
// result.
expression_ref msl_stand_in(struct msl_checker *checker, expression_ref original);
expression_ref msl_bind(struct msl_checker *checker, expression_ref original,
                        expression_ref result);
// As `msl_bind`, but binds even an `original` that has no effects, so that it is evaluated first.
expression_ref msl_bind_always(struct msl_checker *checker, expression_ref original,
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
// Whether the place is a swizzle or a bit-field.
bool msl_lacks_address(expression_ref place);
