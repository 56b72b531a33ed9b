// Does arithmetic on half and bfloat in float. A float has more than twice their precision, so
// rounding its result again gives the correctly rounded sum, product, quotient or root.
#include "ir/passes.h"

#include "ir/rewrite.h"

static bool computes_on_small_floats(const struct ir_instruction *instruction) {
    enum ir_signature signature = ir_opcodes[instruction->opcode].signature;
    bool computes = signature == IR_SIGNATURE_FLOAT || signature == IR_SIGNATURE_COMPARE_FLOAT ||
                    instruction->opcode == IR_SIMD_REDUCE ||
                    instruction->opcode == IR_SIMD_SCAN_INCLUSIVE ||
                    instruction->opcode == IR_SIMD_SCAN_EXCLUSIVE;
    return computes &&
           (instruction->operands[0]->type == IR_F16 || instruction->operands[0]->type == IR_BF16);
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
    rewriter->values[old->results->id] = ir_convert(builder, wide, true, type, true);
    rewriter->has_changed = true;
}

bool ir_widen_small_floats(struct ir_shader *shader) {
    return ir_rewrite(&(struct ir_rewriter){.shader = shader, .visit = visit});
}
