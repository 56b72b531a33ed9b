// Fuses products into sums. No back end does, so that every instruction set rounds alike.
//
// A product that anything but a sum also uses is left alone. Otherwise `t - floor(t)` could see an
// unrounded `t` on one side only, and come out negative.
#include "ir/passes/passes.h"

#include "ir/passes/rewrite.h"

struct fusion {
    struct ir_rewriter rewriter;
    bool *is_needed_rounded; // By value.
};

static bool is_fusing_sum(const struct ir_instruction *instruction) {
    return (instruction->opcode == IR_FLOAT_ADD || instruction->opcode == IR_FLOAT_SUBTRACT) &&
           instruction->immediate.arithmetic.may_fuse &&
           instruction->operands[0] != instruction->operands[1];
}

static const struct ir_instruction *fusing_product(const struct fusion *fusion,
                                                   const struct ir_value *value) {
    const struct ir_instruction *product = ir_defined_by(value, IR_FLOAT_MULTIPLY);
    bool fuses =
        product && product->immediate.arithmetic.may_fuse && !fusion->is_needed_rounded[value->id];
    return fuses ? product : NULL;
}

static void visit(struct ir_rewriter *rewriter, const struct ir_instruction *old) {
    const struct fusion *fusion = (struct fusion *)rewriter;
    // The right first: in a running sum, that is the new term.
    for (int side = 1; is_fusing_sum(old) && side >= 0; side--) {
        const struct ir_instruction *product = fusing_product(fusion, old->operands[side]);
        if (!product) {
            continue;
        }
        struct ir_value *operands[] = {
            ir_rewritten(rewriter, product->operands[0]),
            ir_rewritten(rewriter, product->operands[1]),
            ir_rewritten(rewriter, old->operands[1 - side]),
        };
        if (old->opcode == IR_FLOAT_SUBTRACT) {
            int negated = side == 1 ? 1 : 2;
            operands[negated] = ir_unary(&rewriter->builder, IR_NEGATE, operands[negated]);
        }
        rewriter->values[old->results->id] =
            ir_compute(&rewriter->builder, IR_MULTIPLY_ADD, old->results->type,
                       (union ir_immediate){0}, operands, 3);
        rewriter->has_changed = true;
        return;
    }
    ir_rewrite_copy(rewriter, old);
}

bool ir_fuse_multiply_add(struct ir_shader *shader) {
    struct fusion fusion = {
        .rewriter = {.shader = shader, .visit = visit},
        .is_needed_rounded = IR_TABLE_BY_VALUE(shader, bool),
    };
    for (const struct ir_instruction *at = shader->code->body->first; at;
         at = ir_next_in_program(at)) {
        bool rounds = !is_fusing_sum(at) && !ir_only_watches(at->opcode);
        for (uint32_t i = 0; i < at->operand_count && rounds; i++) {
            if (at->operands[i]) {
                fusion.is_needed_rounded[at->operands[i]->id] = true;
            }
        }
    }
    return ir_rewrite_if_any(&fusion.rewriter, is_fusing_sum);
}
