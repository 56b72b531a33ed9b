// Scalars, and the values that are made of them.
#pragma once

#include "msl/lower/walker.h"

// scalar.c: the builder's operations, which fold without a builder when evaluating.

struct ir_value *msl_constant(struct msl_walker *walker, enum ir_type type, uint64_t bits);
struct ir_value *msl_compute(struct msl_walker *walker, enum ir_opcode opcode,
                             union ir_immediate immediate, struct ir_value *const *operands);
struct ir_value *msl_unary(struct msl_walker *walker, enum ir_opcode opcode, struct ir_value *a);
struct ir_value *msl_binary(struct msl_walker *walker, enum ir_opcode opcode, struct ir_value *a,
                            struct ir_value *b);
struct ir_value *msl_select(struct msl_walker *walker, struct ir_value *condition,
                            struct ir_value *if_true, struct ir_value *if_false);
struct ir_value *msl_reinterpret(struct msl_walker *walker, enum ir_type type,
                                 struct ir_value *value);
struct ir_value *msl_convert(struct msl_walker *walker, struct ir_value *value, bool from_signed,
                             enum ir_type type, bool to_signed);
// The bits of a scalar as they lie in memory, as an integer of its size.
struct ir_value *msl_as_integer(struct msl_walker *walker, struct ir_value *scalar);
struct ir_value *msl_offset(struct msl_walker *walker, struct ir_value *pointer, int64_t bytes);
struct ir_value *msl_index(struct msl_walker *walker, struct ir_value *pointer,
                           struct ir_value *index, bool is_signed, uint64_t stride);

// layout.c: how a type is taken apart.

typedef ARRAY(struct msl_run) msl_runs;

// Of a scalar or a pointer, or of the components of a vector or a matrix.
enum ir_type msl_ir_type(struct msl_walker *walker, const struct msl_type *type);
msl_runs msl_runs_of(struct msl_walker *walker, const struct msl_type *type);
const enum ir_type *msl_scalar_types(struct msl_walker *walker, const struct msl_type *type);

struct msl_value msl_new_value(struct msl_walker *walker, uint64_t count);
struct msl_value msl_single_value(struct msl_walker *walker, struct ir_value *scalar);
struct msl_value msl_zero_value(struct msl_walker *walker, const struct msl_type *type);
struct msl_value msl_results_of(struct msl_walker *walker, struct ir_instruction *instruction);
bool msl_is_constant_value(struct msl_value value);
struct msl_value msl_value_from_bytes(struct msl_walker *walker, const struct msl_type *type,
                                      const uint8_t *bytes);
void msl_value_to_bytes(struct msl_walker *walker, const struct msl_type *type,
                        struct msl_value value, uint8_t *bytes);

// arithmetic.c

// The value of a BINARY expression whose operands have these values.
struct msl_value msl_apply_operator(struct msl_walker *walker,
                                    const struct msl_expression *expression, struct msl_value left,
                                    struct msl_value right);
struct msl_value msl_apply_unary(struct msl_walker *walker, enum msl_operation operation,
                                 const struct msl_type *type, struct msl_value operand);
struct msl_value msl_apply_swizzle(struct msl_walker *walker, const struct msl_expression *swizzle,
                                   struct ir_value *const *vector);
struct msl_value msl_multiply_matrices(struct msl_walker *walker, const struct msl_type *left_type,
                                       struct msl_value left, struct msl_value right);
struct msl_value msl_convert_value(struct msl_walker *walker, struct msl_value value,
                                   const struct msl_type *from, const struct msl_type *to);
struct msl_value msl_bitcast_value(struct msl_walker *walker, struct msl_value value,
                                   const struct msl_type *from, const struct msl_type *to);
