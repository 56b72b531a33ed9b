// The checks of integer arithmetic, and of assertions.
#include "cpu/lower/instrument/instrumenter.h"

// A product that has wrapped is far from the product in floating point.
static struct ir_value *product_overflows(struct ir_builder *builder, struct ir_value *x,
                                          struct ir_value *y, struct ir_value *product) {
    struct ir_value *exact =
        ir_binary(builder, IR_FLOAT_MULTIPLY, ir_convert(builder, x, true, IR_F32, true),
                  ir_convert(builder, y, true, IR_F32, true));
    struct ir_value *error = ir_binary(builder, IR_FLOAT_SUBTRACT, exact,
                                       ir_convert(builder, product, true, IR_F32, true));
    float half_range = (float)(ir_type_mask(x->type) >> 1);
    return ir_binary(builder, IR_FLOAT_LESS, ir_float(builder, IR_F32, half_range),
                     ir_unary(builder, IR_ABSOLUTE, error));
}

// Adding a negative number must give less, and adding any other must not.
static struct ir_value *sum_overflows(struct ir_builder *builder, struct ir_value *x,
                                      struct ir_value *y, struct ir_value *sum) {
    return ir_binary(builder, IR_XOR, ir_binary(builder, IR_LESS_SIGNED, sum, x),
                     ir_with_constant(builder, IR_LESS_SIGNED, y, 0));
}

static void check_overflow(struct instrumenter *in, const struct ir_instruction *old) {
    struct ir_builder *builder = &in->rewriter.builder;
    if (!old->immediate.arithmetic.is_signed || (old->position && old->position->is_library) ||
        !ir_can_overflow(&in->lanes, old)) {
        return;
    }
    struct ir_value *x = operand(in, old, 0);
    struct ir_value *y = operand(in, old, 1);
    struct ir_value *result =
        ir_compute(builder, old->opcode, x->type, old->immediate, (struct ir_value *[]){x, y}, 2);
    struct ir_value *overflows = old->opcode == IR_ADD ? sum_overflows(builder, x, y, result)
                                 : old->opcode == IR_SUBTRACT
                                     ? sum_overflows(builder, result, y, x)
                                     : product_overflows(builder, x, y, result);
    instrument_report_if(builder, CPU_RULE_SIGNED_OVERFLOW, overflows, x, y);
}

static void check_division(struct instrumenter *in, const struct ir_instruction *old) {
    struct ir_builder *builder = &in->rewriter.builder;
    struct ir_value *x = operand(in, old, 0);
    struct ir_value *y = operand(in, old, 1);
    instrument_report_if(builder, CPU_RULE_DIVISION_BY_ZERO,
                         ir_with_constant(builder, IR_EQUAL, y, 0), x, y);
    if (old->opcode == IR_DIVIDE_SIGNED &&
        !(ir_is_constant(y) && y->bits != ir_type_mask(y->type))) {
        uint64_t lowest = ~(ir_type_mask(x->type) >> 1);
        instrument_report_if(builder, CPU_RULE_SIGNED_OVERFLOW,
                             ir_binary(builder, IR_AND,
                                       ir_with_constant(builder, IR_EQUAL, x, lowest),
                                       ir_with_constant(builder, IR_EQUAL, y, UINT64_MAX)),
                             x, y);
    }
}

void instrument_arithmetic(struct instrumenter *in, const struct ir_instruction *old) {
    enum ir_opcode opcode = old->opcode;
    if (opcode == IR_ADD || opcode == IR_SUBTRACT || opcode == IR_MULTIPLY) {
        check_overflow(in, old);
    } else if (opcode >= IR_DIVIDE_SIGNED && opcode <= IR_REMAINDER_UNSIGNED) {
        check_division(in, old);
    } else if (opcode == IR_CHECK_ASSERTION) {
        struct ir_builder *builder = &in->rewriter.builder;
        instrument_report_if(builder, CPU_RULE_ASSERTION,
                             ir_unary(builder, IR_NOT, operand(in, old, 0)), NULL, NULL);
    }
}
