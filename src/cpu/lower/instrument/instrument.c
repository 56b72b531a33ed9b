// Adds the checks of validation, as ordinary instructions that end in a REPORT, or as one of the
// CHECK and NOTE instructions. They only watch: the values that the shader computes stay the same,
// apart from the payloads of NaNs. What to say is worked out at run time, in cpu/validation.
//
// As the first pass, this also makes the program's own copy of the code.
#include "cpu/lower/instrument/instrumenter.h"

#include "cpu/lower/analysis/sharing.h"
#include "cpu/validation/nans.h"
#include "ir/analysis/zero_bits.h"

void instrument_emit_effect(struct ir_builder *builder, enum ir_opcode opcode,
                            union ir_immediate immediate, struct ir_value *first,
                            struct ir_value *second) {
    ir_emit(builder, opcode, immediate, (struct ir_value *[]){first, second}, !!first + !!second,
            IR_VOID, 0);
}

void instrument_report_if(struct ir_builder *builder, enum cpu_rule rule,
                          struct ir_value *condition, struct ir_value *first,
                          struct ir_value *second) {
    if (ir_is_constant(condition) && !condition->bits) {
        return;
    }
    struct ir_value *operands[] = {condition, first, second};
    uint32_t count = 1;
    for (; count < COUNT_OF(operands) && operands[count]; count++) {
        enum ir_type type = MAXIMUM(operands[count]->type, IR_I32);
        operands[count] = ir_convert(builder, operands[count], true, type, true);
    }
    ir_emit(builder, IR_REPORT, (union ir_immediate){rule}, operands, count, IR_VOID, 0);
}

struct ir_value *instrument_running_lanes(struct ir_builder *builder) {
    return ir_unary(builder, IR_SIMD_BALLOT, ir_constant(builder, IR_BOOL, true));
}

static void copy(struct ir_rewriter *rewriter, const struct ir_instruction *old) {
    if (old->opcode == IR_LOG && old->operand_count > CPU_MAX_PRINTED_VALUES) {
        cpu_refuse(((struct instrumenter *)rewriter)->program, RULE_LOG_TOO_LONG,
                   "'%s' logs more than %d numbers in one call; split the call",
                   rewriter->shader->name, CPU_MAX_PRINTED_VALUES);
    }
    // UNSET is left for "track-unset" to remove.
    if (old->opcode == IR_FAULT) {
        instrument_report_if(&rewriter->builder, CPU_RULE_FAULT,
                             ir_constant(&rewriter->builder, IR_BOOL, true),
                             ir_rewritten(rewriter, old->operands[1]), NULL);
    } else if (!ir_is_for_validation(old->opcode) || old->opcode == IR_UNSET) {
        ir_rewrite_copy(rewriter, old);
    }
}

static void copy_with_yields(struct ir_rewriter *rewriter, const struct ir_instruction *old) {
    instrument_yields((struct instrumenter *)rewriter, old);
    copy(rewriter, old);
}

static void copy_with_checks(struct ir_rewriter *rewriter, const struct ir_instruction *old) {
    struct instrumenter *in = (struct instrumenter *)rewriter;
    const struct ir_shader *shader = rewriter->shader;
    if (shader->stage == IR_STAGE_FRAGMENT && shader->summary.uses_quads && !in->first_ballot) {
        in->first_ballot = instrument_running_lanes(&rewriter->builder);
    }
    if (instrument_reuse_load(in, old)) {
        return;
    }
    instrument_mark_products(in, old);
    instrument_yields(in, old);
    instrument_outputs(in, old);
    instrument_arithmetic(in, old);
    instrument_fast_math(in, old);
    instrument_matrices(in, old);
    instrument_alignment(in, old);
    instrument_memory(in, old);
    instrument_textures(in, old);
    instrument_synchronization(in, old);
    copy(rewriter, old);
    instrument_mark_results(in, old);
}

void cpu_instrument(struct cpu_program *program) {
    struct ir_shader *shader = program->shader;
    struct instrumenter in = {{.shader = shader, .visit = copy_with_yields}, program};
    if (program->options.shader.kernel.takes_turns) {
        in.waits = cpu_find_waiting_loops(&shader->scratch, shader);
    }
    if (program->options.shader.validates) {
        in.rewriter.visit = copy_with_checks;
        instrument_analyze_lanes(&in);
        in.zero_bits = ir_find_zero_bits(&shader->scratch, shader, NULL);
        in.origins = ir_find_origins(&shader->scratch, shader);
        in.nan_lines = cpu_find_nan_lines(&shader->scratch, shader).number_of;
    }
    ir_rewrite(&in.rewriter);
}
