// Operators and conversions, component by component.
#include "msl/lower/values/memory.h"
#include <string.h>

static const struct operation_row {
    enum ir_opcode on_signed;
    enum ir_opcode on_unsigned;
    enum ir_opcode on_float;
    bool swaps_operands;
} operations[] = {
    [MSL_OPERATION_ADD] = {IR_ADD, IR_ADD, IR_FLOAT_ADD},
    [MSL_OPERATION_SUBTRACT] = {IR_SUBTRACT, IR_SUBTRACT, IR_FLOAT_SUBTRACT},
    [MSL_OPERATION_MULTIPLY] = {IR_MULTIPLY, IR_MULTIPLY, IR_FLOAT_MULTIPLY},
    [MSL_OPERATION_DIVIDE] = {IR_DIVIDE_SIGNED, IR_DIVIDE_UNSIGNED, IR_FLOAT_DIVIDE},
    [MSL_OPERATION_REMAINDER] = {IR_REMAINDER_SIGNED, IR_REMAINDER_UNSIGNED},
    [MSL_OPERATION_SHIFT_LEFT] = {IR_SHIFT_LEFT, IR_SHIFT_LEFT},
    [MSL_OPERATION_SHIFT_RIGHT] = {IR_SHIFT_RIGHT_SIGNED, IR_SHIFT_RIGHT_UNSIGNED},
    [MSL_OPERATION_AND] = {IR_AND, IR_AND},
    [MSL_OPERATION_OR] = {IR_OR, IR_OR},
    [MSL_OPERATION_XOR] = {IR_XOR, IR_XOR},
    [MSL_OPERATION_LOGICAL_AND] = {IR_AND, IR_AND},
    [MSL_OPERATION_LOGICAL_OR] = {IR_OR, IR_OR},
    [MSL_OPERATION_EQUAL] = {IR_EQUAL, IR_EQUAL, IR_FLOAT_EQUAL},
    [MSL_OPERATION_NOT_EQUAL] = {IR_NOT_EQUAL, IR_NOT_EQUAL, IR_FLOAT_NOT_EQUAL},
    [MSL_OPERATION_LESS] = {IR_LESS_SIGNED, IR_LESS_UNSIGNED, IR_FLOAT_LESS},
    [MSL_OPERATION_LESS_EQUAL] = {IR_LESS_EQUAL_SIGNED, IR_LESS_EQUAL_UNSIGNED,
                                  IR_FLOAT_LESS_EQUAL},
    [MSL_OPERATION_GREATER] = {IR_LESS_SIGNED, IR_LESS_UNSIGNED, IR_FLOAT_LESS, true},
    [MSL_OPERATION_GREATER_EQUAL] = {IR_LESS_EQUAL_SIGNED, IR_LESS_EQUAL_UNSIGNED,
                                     IR_FLOAT_LESS_EQUAL, true},
};

static bool allows_fusing(const struct msl_walker *walker) {
    const struct msl_function *function = walker->frame->function;
    return walker->shader && !(function && function->is_contraction_off);
}

// Whether a pass fuses a product depends on what else uses it, which differs between shaders.
static bool may_fuse(const struct msl_walker *walker) {
    return allows_fusing(walker) && !walker->shader->has_invariant_position;
}

static bool is_fast_math(const struct msl_walker *walker) {
    const struct msl_function *function = walker->frame->function;
    return walker->shader && walker->shader->is_fast_math && !(function && function->is_math_safe);
}

// Whether a comparison is the user's own, or all that a test such as `isnan` does, under fast
// maths.
static bool may_assume_finite(const struct msl_walker *walker) {
    static const char *const tests[] = {"isnan", "isinf", "isfinite", "isordered", "isunordered"};
    const struct msl_frame *frame = walker->frame;
    for (size_t i = 0; i < COUNT_OF(tests) && frame == walker->frame && frame->function; i++) {
        if (frame->function->is_from_library && strcmp(frame->function->name, tests[i]) == 0) {
            frame = frame->caller;
        }
    }
    return walker->shader->is_fast_math && frame->function && !frame->function->is_from_library &&
           !frame->function->is_math_safe;
}

// The standard library wraps and rounds on purpose, so only the user's arithmetic is marked.
static union ir_immediate flags_of(const struct msl_walker *walker, enum ir_opcode opcode,
                                   const struct msl_type *type) {
    union ir_immediate flags = {0};
    const struct msl_function *function = walker->frame->function;
    if (ir_opcodes[opcode].signature == IR_SIGNATURE_COMPARE_FLOAT && msl_is_validated(walker)) {
        flags.arithmetic.may_fuse = may_assume_finite(walker);
    }
    if (function && function->is_from_library) {
        return flags;
    }
    if (opcode == IR_ADD || opcode == IR_SUBTRACT || opcode == IR_MULTIPLY) {
        flags.arithmetic.is_signed = msl_is_signed(type);
    } else if (opcode == IR_FLOAT_ADD || opcode == IR_FLOAT_SUBTRACT ||
               opcode == IR_FLOAT_MULTIPLY) {
        flags.arithmetic.may_fuse = may_fuse(walker) && is_fast_math(walker);
    }
    return flags;
}

static struct ir_value *apply_to_scalars(struct msl_walker *walker, enum ir_opcode opcode,
                                         union ir_immediate flags, struct ir_value *a,
                                         struct ir_value *b) {
    if (ir_is_pointer(a->type)) {
        a = msl_reinterpret(walker, IR_I64, a);
        b = msl_reinterpret(walker, IR_I64, b);
    }
    if (a->type == IR_BOOL && ir_opcodes[opcode].signature == IR_SIGNATURE_INTEGER) {
        struct ir_value *wide =
            msl_binary(walker, opcode, msl_convert(walker, a, false, IR_I32, false),
                       msl_convert(walker, b, false, IR_I32, false));
        return msl_convert(walker, wide, false, IR_BOOL, false);
    }
    return msl_compute(walker, opcode, flags, (struct ir_value *[]){a, b});
}

static struct msl_value apply_binary(struct msl_walker *walker, enum msl_operation operation,
                                     const struct msl_type *type, struct msl_value left,
                                     struct msl_value right) {
    const struct operation_row *row = &operations[operation];
    enum ir_opcode opcode = msl_is_signed(type) ? row->on_signed : row->on_unsigned;
    if (msl_is_floating(msl_scalar_of(type))) {
        opcode = row->on_float;
    }
    union ir_immediate flags = flags_of(walker, opcode, type);
    struct ir_value **first = row->swaps_operands ? right.scalars : left.scalars;
    struct ir_value **second = row->swaps_operands ? left.scalars : right.scalars;
    struct msl_value result = msl_new_value(walker, left.count);
    for (uint32_t i = 0; i < result.count; i++) {
        result.scalars[i] = apply_to_scalars(walker, opcode, flags, first[i], second[i]);
    }
    return result;
}

static bool is_float_product(const struct msl_expression *expression) {
    return (expression->kind == MSL_EXPRESSION_BINARY ||
            expression->kind == MSL_EXPRESSION_UPDATE_RIGHT) &&
           expression->operation == MSL_OPERATION_MULTIPLY &&
           msl_is_floating(msl_scalar_of(expression->type));
}

// Without fast maths, Apple's compiler still fuses a product that is written as an operand of a
// sum. Of two, it takes the left.
struct msl_value msl_apply_operator(struct msl_walker *walker,
                                    const struct msl_expression *expression, struct msl_value left,
                                    struct msl_value right) {
    const struct msl_function *function = walker->frame->function;
    bool subtracts = expression->operation == MSL_OPERATION_SUBTRACT;
    int side = is_float_product(expression->operands[0]) ? 0 : 1;
    struct msl_value result =
        apply_binary(walker, expression->operation, expression->operands[0]->type, left, right);
    if (!(subtracts || expression->operation == MSL_OPERATION_ADD) ||
        !is_float_product(expression->operands[side]) || !allows_fusing(walker) ||
        is_fast_math(walker) || (function && function->is_from_library)) {
        return result;
    }
    for (uint32_t i = 0; i < result.count; i++) {
        struct ir_value *terms[] = {left.scalars[i], right.scalars[i]};
        const struct ir_instruction *product = ir_defined_by(terms[side], IR_FLOAT_MULTIPLY);
        if (!product) {
            continue;
        }
        struct ir_value *operands[] = {product->operands[0], product->operands[1], terms[1 - side]};
        if (subtracts) {
            operands[2 - side] = msl_unary(walker, IR_NEGATE, operands[2 - side]);
        }
        result.scalars[i] = msl_compute(walker, IR_MULTIPLY_ADD, (union ir_immediate){0}, operands);
    }
    return result;
}

struct msl_value msl_apply_unary(struct msl_walker *walker, enum msl_operation operation,
                                 const struct msl_type *type, struct msl_value operand) {
    bool negates = operation == MSL_OPERATION_NEGATE;
    if (negates && !msl_is_floating(msl_scalar_of(type))) {
        return apply_binary(walker, MSL_OPERATION_SUBTRACT, type, msl_zero_value(walker, type),
                            operand);
    }
    struct msl_value result = msl_new_value(walker, operand.count);
    for (uint32_t i = 0; i < result.count; i++) {
        result.scalars[i] = msl_unary(walker, negates ? IR_NEGATE : IR_NOT, operand.scalars[i]);
    }
    return result;
}

struct msl_value msl_apply_swizzle(struct msl_walker *walker, const struct msl_expression *swizzle,
                                   struct ir_value *const *vector) {
    struct msl_value value = msl_new_value(walker, msl_component_count(swizzle->type));
    for (uint32_t i = 0; i < value.count; i++) {
        value.scalars[i] = vector[swizzle->components[i]];
    }
    return value;
}

// A vector on the left is a matrix of one row, and one on the right a matrix of one column.
struct msl_value msl_multiply_matrices(struct msl_walker *walker, const struct msl_type *left_type,
                                       struct msl_value left, struct msl_value right) {
    uint32_t inner = (uint32_t)left_type->count;
    uint32_t rows = left.count / inner;
    union ir_immediate flags = {.arithmetic.may_fuse = may_fuse(walker)};
    struct msl_value result = msl_new_value(walker, (uint64_t)rows * (right.count / inner));
    for (uint32_t i = 0; i < result.count; i++) {
        struct ir_value *sum = NULL;
        for (uint32_t k = 0; k < inner; k++) {
            struct ir_value *factors[] = {left.scalars[k * rows + i % rows],
                                          right.scalars[i / rows * inner + k]};
            struct ir_value *term = msl_compute(walker, IR_FLOAT_MULTIPLY, flags, factors);
            sum = sum ? msl_compute(walker, IR_FLOAT_ADD, flags, (struct ir_value *[]){term, sum})
                      : term;
        }
        result.scalars[i] = sum;
    }
    return result;
}

static struct ir_value *convert_scalar(struct msl_walker *walker, struct ir_value *scalar,
                                       bool from_signed, enum ir_type type, bool to_signed) {
    // No conversion changes the address space.
    if (scalar->type == type || (ir_is_pointer(scalar->type) && ir_is_pointer(type))) {
        return scalar;
    }
    if (ir_is_pointer(scalar->type)) {
        if (type != IR_BOOL && msl_is_evaluating(walker) && scalar->bits >> 32 != 0) {
            msl_require_lowering(walker, "the address of an object");
        }
        scalar = msl_reinterpret(walker, IR_I64, scalar);
    }
    if (ir_is_pointer(type)) {
        return msl_reinterpret(walker, type,
                               msl_convert(walker, scalar, from_signed, IR_I64, false));
    }
    return msl_convert(walker, scalar, from_signed, type, to_signed);
}

struct msl_value msl_convert_value(struct msl_walker *walker, struct msl_value value,
                                   const struct msl_type *from, const struct msl_type *to) {
    enum ir_type type = msl_ir_type(walker, to);
    struct msl_value result = msl_new_value(walker, value.count);
    for (uint32_t i = 0; i < result.count; i++) {
        result.scalars[i] =
            convert_scalar(walker, value.scalars[i], msl_is_signed(from), type, msl_is_signed(to));
    }
    return result;
}

// The `size` bytes at `offset` in a scalar or a vector. Its padding reads as zero.
static struct ir_value *extract_bytes(struct msl_walker *walker, struct msl_value value,
                                      uint32_t offset, uint32_t size) {
    enum ir_type type = ir_integer_of_size(size);
    uint32_t step = ir_type_size(value.scalars[0]->type);
    struct ir_value *result = NULL;
    for (uint32_t at = offset; at < offset + size && at / step < value.count; at += step) {
        struct ir_value *piece = msl_as_integer(walker, value.scalars[at / step]);
        if (at % step != 0) {
            piece = msl_binary(walker, IR_SHIFT_RIGHT_UNSIGNED, piece,
                               msl_constant(walker, piece->type, at % step * UINT64_C(8)));
        }
        piece = msl_convert(walker, piece, false, type, false);
        if (result) {
            piece = msl_binary(walker, IR_SHIFT_LEFT, piece,
                               msl_constant(walker, type, (at - offset) * UINT64_C(8)));
            piece = msl_binary(walker, IR_OR, result, piece);
        }
        result = piece;
    }
    return result ? result : msl_constant(walker, type, 0);
}

static bool is_one_run(const struct msl_type *type) {
    return type->kind != MSL_TYPE_RECORD && type->kind != MSL_TYPE_ARRAY &&
           type->kind != MSL_TYPE_MATRIX;
}

struct msl_value msl_bitcast_value(struct msl_walker *walker, struct msl_value value,
                                   const struct msl_type *from, const struct msl_type *to) {
    if (!is_one_run(from) || !is_one_run(to)) {
        struct msl_place place = msl_spill(walker, "temporary", msl_held_place(from, value), true);
        return msl_load(walker, msl_part_of(walker, place, to, 0));
    }
    enum ir_type type = msl_ir_type(walker, to);
    uint32_t size = ir_type_size(type);
    struct msl_value result = msl_new_value(walker, msl_component_count(to));
    for (uint32_t i = 0; i < result.count; i++) {
        struct ir_value *bits = extract_bytes(walker, value, i * size, size);
        result.scalars[i] = type == IR_BOOL ? msl_convert(walker, bits, false, IR_BOOL, false)
                                            : msl_reinterpret(walker, type, bits);
    }
    return result;
}
