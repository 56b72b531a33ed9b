// Does arithmetic on half and bfloat in float. A float has more than twice their precision, so
// rounding its result again gives the correctly rounded sum, product, quotient or root. That
// does not hold for a multiply-add, whose float can land on a tie that the exact result is beside.
#include "ir/passes/passes.h"

#include "ir/passes/rewrite.h"

enum {
    HALF_FRACTION_BITS = 10
};

static bool computes_on_small_floats(const struct ir_instruction *instruction) {
    enum ir_signature signature = ir_opcodes[instruction->opcode].signature;
    bool computes = signature == IR_SIGNATURE_FLOAT || signature == IR_SIGNATURE_COMPARE_FLOAT ||
                    instruction->opcode == IR_SIMD_REDUCE ||
                    instruction->opcode == IR_SIMD_SCAN_INCLUSIVE ||
                    instruction->opcode == IR_SIMD_SCAN_EXCLUSIVE;
    return computes &&
           (instruction->operands[0]->type == IR_F16 || instruction->operands[0]->type == IR_BF16);
}

static struct ir_value *multiply_add(struct ir_builder *builder, struct ir_value *a,
                                     struct ir_value *b, struct ir_value *c) {
    return ir_compute(builder, IR_MULTIPLY_ADD, IR_F32, (union ir_immediate){0},
                      (struct ir_value *[]){a, b, c}, 3);
}

// What a * b + c lost in being rounded to `sum`, by Knuth's TwoSum. The product has at most 22
// bits, so it counts as one float. NaN if the sum is not finite.
static struct ir_value *rounding_error(struct ir_builder *builder, struct ir_value *const *operands,
                                       struct ir_value *sum) {
    struct ir_value *minus_product = ir_binary(builder, IR_FLOAT_SUBTRACT, operands[2], sum);
    struct ir_value *addend = ir_binary(builder, IR_FLOAT_ADD, sum, minus_product);
    return ir_binary(builder, IR_FLOAT_ADD,
                     multiply_add(builder, operands[0], operands[1], minus_product),
                     ir_binary(builder, IR_FLOAT_SUBTRACT, operands[2], addend));
}

// Of the two floats around an inexact result, the one whose last bit is set. It is never a tie.
static struct ir_value *round_to_odd(struct ir_builder *builder, struct ir_value *nearest,
                                     struct ir_value *error) {
    struct ir_value *bits = ir_reinterpret(builder, IR_I32, nearest);
    struct ir_value *signs =
        ir_binary(builder, IR_XOR, bits, ir_reinterpret(builder, IR_I32, error));
    struct ir_value *overshoot =
        ir_binary(builder, IR_SHIFT_RIGHT_UNSIGNED, signs, ir_constant(builder, IR_I32, 31));
    struct ir_value *odd =
        ir_binary(builder, IR_OR, ir_binary(builder, IR_SUBTRACT, bits, overshoot),
                  ir_constant(builder, IR_I32, 1));
    struct ir_value *is_inexact = ir_binary(builder, IR_FLOAT_LESS, ir_float(builder, IR_F32, 0),
                                            ir_unary(builder, IR_ABSOLUTE, error));
    return ir_select(builder, is_inexact, ir_reinterpret(builder, IR_F32, odd), nearest);
}

// A half times a power of two has no more bits than a half, so adding it is like any other sum.
static bool only_scales_half(const struct ir_instruction *multiply_add) {
    const struct ir_value *factor = multiply_add->operands[1];
    return factor->type == IR_F16 && ir_is_constant(factor) &&
           factor->bits % (1U << HALF_FRACTION_BITS) == 0;
}

static void visit(struct ir_rewriter *rewriter, const struct ir_instruction *old) {
    if (!computes_on_small_floats(old)) {
        ir_rewrite_copy(rewriter, old);
        return;
    }
    struct ir_builder *builder = &rewriter->builder;
    struct ir_value **operands = ir_rewritten_operands(rewriter, old);
    for (uint32_t i = 0; i < old->operand_count; i++) {
        operands[i] = ir_convert(builder, operands[i], true, IR_F32, true);
    }
    enum ir_type type = old->results->type;
    struct ir_value *wide = ir_compute(builder, old->opcode, type == IR_BOOL ? IR_BOOL : IR_F32,
                                       old->immediate, operands, old->operand_count);
    if (old->opcode == IR_MULTIPLY_ADD && !only_scales_half(old)) {
        wide = round_to_odd(builder, wide, rounding_error(builder, operands, wide));
    }
    rewriter->values[old->results->id] = ir_convert(builder, wide, true, type, true);
    rewriter->has_changed = true;
}

bool ir_widen_small_floats(struct ir_shader *shader) {
    return ir_rewrite_if_any(&(struct ir_rewriter){.shader = shader, .visit = visit},
                             computes_on_small_floats);
}
