// Builds the LLVM values of a function that runs over lanes.
//
// A value is either a scalar, which all lanes share, or a vector of them. The operations here take
// any mixture, and give a scalar only if all operands are scalars. Masks are `i1` values.
#pragma once

#include "cpu/jit/builder.h"

// ---- Types and constants

LLVMTypeRef cpu_lanes_of(const struct cpu_builder *b, LLVMTypeRef element);
bool cpu_is_vector(LLVMValueRef value);
LLVMTypeRef cpu_element_type(LLVMValueRef value);
// `element` if `value` is a scalar, else a vector of as many `element`s as `value` has.
LLVMTypeRef cpu_shaped_like(LLVMValueRef value, LLVMTypeRef element);

LLVMValueRef cpu_bool(struct cpu_builder *b, bool value);
LLVMValueRef cpu_i32(struct cpu_builder *b, int64_t value);
LLVMValueRef cpu_i64(struct cpu_builder *b, int64_t value);
LLVMValueRef cpu_f32(struct cpu_builder *b, float value);
// A scalar integer as wide as the elements of `model`.
LLVMValueRef cpu_integer_like(LLVMValueRef model, int64_t value);
LLVMValueRef cpu_constant_lanes(struct cpu_builder *b, LLVMTypeRef integer_type,
                                const int32_t *values);
LLVMValueRef cpu_lane_indices(struct cpu_builder *b); // From 0 up, as i32.

// ---- Across lanes

LLVMValueRef cpu_widen(struct cpu_builder *b, LLVMValueRef value); // Leaves a vector as it is.
LLVMValueRef cpu_lane(struct cpu_builder *b, LLVMValueRef value, LLVMValueRef index);
// Picks `count` elements of two vectors of one type, laid end to end. `second` may be NULL.
// An index of -1 leaves its element undefined.
LLVMValueRef cpu_shuffle(struct cpu_builder *b, LLVMValueRef first, LLVMValueRef second,
                         const int32_t *indices, unsigned count);
LLVMValueRef cpu_slice(struct cpu_builder *b, LLVMValueRef vector, unsigned first, unsigned count);
// Joins vectors of one type. `count` is a power of two.
LLVMValueRef cpu_concatenate(struct cpu_builder *b, const LLVMValueRef *parts, unsigned count);
LLVMValueRef cpu_mask_to_bits(struct cpu_builder *b, LLVMValueRef mask); // Lane 0 is bit 0.
LLVMValueRef cpu_bits_to_mask(struct cpu_builder *b, LLVMValueRef bits);
LLVMValueRef cpu_any(struct cpu_builder *b, LLVMValueRef mask);
LLVMValueRef cpu_all(struct cpu_builder *b, LLVMValueRef mask);

// ---- Lane by lane. The first three and the comparisons take integers or floats.

LLVMValueRef cpu_add(struct cpu_builder *b, LLVMValueRef x, LLVMValueRef y);
LLVMValueRef cpu_subtract(struct cpu_builder *b, LLVMValueRef x, LLVMValueRef y);
LLVMValueRef cpu_multiply(struct cpu_builder *b, LLVMValueRef x, LLVMValueRef y);
LLVMValueRef cpu_and(struct cpu_builder *b, LLVMValueRef x, LLVMValueRef y);
LLVMValueRef cpu_or(struct cpu_builder *b, LLVMValueRef x, LLVMValueRef y);
LLVMValueRef cpu_not(struct cpu_builder *b, LLVMValueRef x);
LLVMValueRef cpu_binary(struct cpu_builder *b, LLVMOpcode opcode, LLVMValueRef x, LLVMValueRef y);
LLVMValueRef cpu_compare(struct cpu_builder *b, LLVMIntPredicate predicate, LLVMValueRef x,
                         LLVMValueRef y);
LLVMValueRef cpu_compare_floats(struct cpu_builder *b, LLVMRealPredicate predicate, LLVMValueRef x,
                                LLVMValueRef y);
LLVMValueRef cpu_select(struct cpu_builder *b, LLVMValueRef condition, LLVMValueRef if_true,
                        LLVMValueRef if_false);
// Calls an intrinsic whose operands and result have one type, such as llvm.fma, llvm.sqrt,
// llvm.floor or llvm.umin.
LLVMValueRef cpu_math(struct cpu_builder *b, const char *name, const LLVMValueRef *operands,
                      unsigned count);
LLVMValueRef cpu_fma(struct cpu_builder *b, LLVMValueRef x, LLVMValueRef y, LLVMValueRef addend);
// `element` is the type of one lane of the result.
LLVMValueRef cpu_cast(struct cpu_builder *b, LLVMOpcode opcode, LLVMValueRef value,
                      LLVMTypeRef element);
// Truncates or extends an integer, or leaves it.
LLVMValueRef cpu_resize(struct cpu_builder *b, LLVMValueRef value, LLVMTypeRef element,
                        bool is_signed);

// ---- 16-bit floats (small_floats.c)

// Halves and bfloats are held as their bits, in i16. Narrowing rounds to nearest even.
LLVMValueRef cpu_half_to_float(struct cpu_builder *b, LLVMValueRef bits);
LLVMValueRef cpu_float_to_half(struct cpu_builder *b, LLVMValueRef value);
LLVMValueRef cpu_bfloat_to_float(struct cpu_builder *b, LLVMValueRef bits);
LLVMValueRef cpu_float_to_bfloat(struct cpu_builder *b, LLVMValueRef value);
