// Correctly rounded quotients and square roots, where Vulkan allows a few units of error.
//
// A step of Newton's method brings the driver's estimate within a unit. Residuals from a fused
// multiply-add then choose between it and its neighbours. They are exact only if they do not
// underflow, so the operands are scaled first.
#include "vulkan/spirv/expressions.h"
#include "vulkan/spirv/values/values.h"

static const uint32_t exponent_mask = 0x7f800000;
static const uint32_t sign_mask = 0x80000000;
static const uint32_t bits_of_one = 0x3f800000;

static spirv_id apply(struct spirv_writer *writer, enum GLSLstd450 function, spirv_id x) {
    return spirv_glsl(writer, function, spirv_type(writer, IR_F32), OPERANDS(x));
}

static spirv_id is_less(struct spirv_writer *writer, spirv_id a, spirv_id b) {
    return spirv_binary(writer, SpvOpFOrdLessThan, IR_BOOL, a, b);
}

// Whether these are the bits of a positive normal number.
static spirv_id is_normal(struct spirv_writer *writer, spirv_id bits) {
    const uint32_t least_normal = 0x00800000;
    return spirv_with_uint(writer, SpvOpULessThan,
                           spirv_with_uint(writer, SpvOpISub, bits, least_normal),
                           exponent_mask - least_normal);
}

static spirv_id exponent_bits(struct spirv_writer *writer, spirv_id number) {
    return spirv_with_uint(writer, SpvOpBitwiseAnd, as_word(writer, number), exponent_mask);
}

// A number's magnitude, scaled to lie from 1 to 2.
static spirv_id scaled_magnitude(struct spirv_writer *writer, spirv_id number) {
    spirv_id fraction = spirv_with_uint(writer, SpvOpBitwiseAnd, as_word(writer, number),
                                        ~(sign_mask | exponent_mask));
    return as_float(writer, spirv_with_uint(writer, SpvOpBitwiseOr, fraction, bits_of_one));
}

// The float that is `step` places above a positive one.
static spirv_id neighbour(struct spirv_writer *writer, spirv_id number, int step) {
    return as_float(writer,
                    spirv_with_uint(writer, SpvOpIAdd, as_word(writer, number), (uint32_t)step));
}

// target - a * b, rounded once.
static spirv_id residual(struct spirv_emitter *emitter, spirv_id target, spirv_id a, spirv_id b) {
    return spirv_multiply_add(emitter, spirv_unary(&emitter->writer, SpvOpFNegate, IR_F32, a), b,
                              target);
}

static spirv_id newton_step(struct spirv_emitter *emitter, spirv_id estimate, spirv_id error,
                            spirv_id slope) {
    struct spirv_writer *writer = &emitter->writer;
    spirv_id inverse = spirv_binary(writer, SpvOpFDiv, IR_F32, spirv_float(writer, 1), slope);
    return spirv_multiply_add(emitter, error, inverse, estimate);
}

spirv_id spirv_refined_quotient(struct spirv_emitter *emitter, spirv_id x, spirv_id y) {
    struct spirv_writer *writer = &emitter->writer;
    spirv_id estimate = spirv_binary(writer, SpvOpFDiv, IR_F32, x, y);
    spirv_id refined = newton_step(emitter, estimate, residual(emitter, x, estimate, y), y);
    // Zeros, infinities and NaN stay as they were.
    return spirv_select(writer, IR_F32, is_normal(writer, exponent_bits(writer, refined)), refined,
                        estimate);
}

// For operands from 1 to 2. No quotient lies halfway between two floats.
static spirv_id divide_significands(struct spirv_emitter *emitter, spirv_id x, spirv_id y) {
    struct spirv_writer *writer = &emitter->writer;
    spirv_id near = spirv_refined_quotient(emitter, x, y);
    spirv_id error = residual(emitter, x, near, y);
    spirv_id other = spirv_select(writer, IR_F32, is_less(writer, error, spirv_float(writer, 0)),
                                  neighbour(writer, near, -1), neighbour(writer, near, 1));
    spirv_id other_error = apply(writer, GLSLstd450FAbs, residual(emitter, x, other, y));
    spirv_id is_better = is_less(writer, other_error, apply(writer, GLSLstd450FAbs, error));
    return spirv_select(writer, IR_F32, is_better, other, near);
}

spirv_id spirv_exact_quotient(struct spirv_emitter *emitter, spirv_id x, spirv_id y) {
    struct spirv_writer *writer = &emitter->writer;
    spirv_id x_exponent = exponent_bits(writer, x);
    spirv_id y_exponent = exponent_bits(writer, y);
    spirv_id scale = spirv_binary(writer, SpvOpISub, IR_I32, x_exponent, y_exponent);
    spirv_id ratio =
        divide_significands(emitter, scaled_magnitude(writer, x), scaled_magnitude(writer, y));
    spirv_id size = spirv_binary(writer, SpvOpIAdd, IR_I32, as_word(writer, ratio), scale);

    // The driver's own quotient serves for the rest, and has the sign.
    spirv_id rough = as_word(writer, spirv_binary(writer, SpvOpFDiv, IR_F32, x, y));
    spirv_id sign = spirv_with_uint(writer, SpvOpBitwiseAnd, rough, sign_mask);
    spirv_id exact = spirv_binary(writer, SpvOpBitwiseOr, IR_I32, size, sign);
    spirv_id are_normal =
        both(writer, is_normal(writer, x_exponent), is_normal(writer, y_exponent));
    spirv_id is_usable = both(writer, are_normal, is_normal(writer, size));
    return as_float(writer, spirv_select(writer, IR_I32, is_usable, exact, rough));
}

static spirv_id multiply_if(struct spirv_writer *writer, spirv_id condition, spirv_id x,
                            float factor) {
    return spirv_select(writer, IR_F32, condition,
                        spirv_binary(writer, SpvOpFMul, IR_F32, x, spirv_float(writer, factor)), x);
}

// Tuckerman's test: g is the rounded root of x if g * (the float below) < x <= g * (the one above).
spirv_id spirv_exact_root(struct spirv_emitter *emitter, spirv_id x) {
    struct spirv_writer *writer = &emitter->writer;
    spirv_id is_tiny = is_less(writer, x, spirv_float(writer, 0x1p-64F));
    spirv_id scaled = multiply_if(writer, is_tiny, x, 0x1p64F);
    spirv_id rough = apply(writer, GLSLstd450Sqrt, scaled);
    spirv_id near = newton_step(emitter, rough, residual(emitter, scaled, rough, rough),
                                spirv_binary(writer, SpvOpFAdd, IR_F32, rough, rough));

    spirv_id zero = spirv_float(writer, 0);
    spirv_id below = neighbour(writer, near, -1);
    spirv_id above = neighbour(writer, near, 1);
    spirv_id is_over_below = is_less(writer, zero, residual(emitter, scaled, near, below));
    spirv_id is_over_above = is_less(writer, zero, residual(emitter, scaled, near, above));
    spirv_id root = spirv_select(writer, IR_F32, is_over_below, near, below);
    root = spirv_select(writer, IR_F32, is_over_above, above, root);
    root = spirv_select(writer, IR_F32, is_normal(writer, as_word(writer, scaled)), root, rough);
    return multiply_if(writer, is_tiny, root, 0x1p-32F);
}
