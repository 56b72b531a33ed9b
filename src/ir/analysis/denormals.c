#include "ir/analysis/denormals.h"

#include "ir/fold.h"
#include <math.h>

enum {
    DEPTH_LIMIT = 4
};

// A denormal compares as zero, so it cannot win against this constant second operand.
static bool hides_denormals(const struct ir_instruction *extreme) {
    const struct ir_value *bound = extreme->operands[1];
    if (!ir_is_constant(bound)) {
        return false;
    }
    float number = ir_bits_to_float(bound->type, bound->bits);
    return extreme->opcode == IR_FLOAT_MAXIMUM ? number >= 0 : number <= 0;
}

static bool may_be_denormal(const struct ir_value *value, int depth) {
    if (value->type != IR_F32 && value->type != IR_BF16) {
        return false;
    }
    if (ir_is_constant(value)) {
        return fpclassify(ir_bits_to_float(value->type, value->bits)) == FP_SUBNORMAL;
    }
    if (value->kind != IR_VALUE_RESULT || depth == DEPTH_LIMIT) {
        return true;
    }
    const struct ir_instruction *at = value->definition;
    struct ir_value *const *operands = at->operands;
    switch (at->opcode) {
    case IR_NEGATE:
    case IR_ABSOLUTE:
    case IR_FLOAT_CONVERT:
    case IR_SLICE:
        return may_be_denormal(operands[0], depth + 1);
    case IR_FLOAT_MINIMUM:
    case IR_FLOAT_MAXIMUM:
        return may_be_denormal(operands[1], depth + 1) ||
               (!hides_denormals(at) && may_be_denormal(operands[0], depth + 1));
    case IR_SELECT:
        return may_be_denormal(operands[1], depth + 1) || may_be_denormal(operands[2], depth + 1);
    case IR_SIGNED_TO_FLOAT:
    case IR_UNSIGNED_TO_FLOAT:
        return false;
    default:
        return ir_opcodes[at->opcode].signature != IR_SIGNATURE_FLOAT;
    }
}

bool ir_may_be_denormal(const struct ir_value *value) {
    return may_be_denormal(value, 0);
}
