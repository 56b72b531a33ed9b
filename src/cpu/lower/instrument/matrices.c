// The checks that the whole SIMD-group runs a matrix function, with one address.
#include "cpu/lower/instrument/instrumenter.h"

static bool needs_all_lanes(const struct ir_instruction *at) {
    return at->opcode == IR_MATRIX_MULTIPLY_ADD || at->opcode == IR_CHECK_MATRIX_ACCESS;
}

void instrument_analyze_lanes(struct instrumenter *in) {
    struct ir_shader *shader = in->rewriter.shader;
    struct ir_lane_layout layout = in->program->options.layout;
    CPU_FOR_EACH_INSTRUCTION(at, in->program) {
        if (needs_all_lanes(at) && ir_has_threadgroups(shader)) {
            in->lanes = ir_analyze_lanes(&shader->scratch, shader, layout);
            in->has_all_lanes = cpu_find_converged(in->program, &in->lanes);
            return;
        }
    }
    ir_find_ranges(&shader->scratch, shader, layout, &in->lanes);
}

// Reports the lanes whose address or stride is not that of the first.
static void check_address(struct instrumenter *in, const struct ir_instruction *old, uint32_t index,
                          struct ir_value *running) {
    struct ir_builder *builder = &in->rewriter.builder;
    if (ir_is_uniform(&in->lanes, old->operands[index])) {
        return;
    }
    struct ir_value *own = index == 0
                               ? instrument_low_address(in, old->operands[0], UINT32_MAX)
                               : ir_convert(builder, operand(in, old, 1), false, IR_I32, false);
    struct ir_value *first =
        ir_binary(builder, IR_SIMD_SHUFFLE, own, ir_unary(builder, IR_TRAILING_ZEROS, running));
    instrument_report_if(
        builder, CPU_RULE_VARYING_MATRIX_ADDRESS, ir_binary(builder, IR_NOT_EQUAL, own, first),
        ir_binary(builder, IR_SUBTRACT, own, first), ir_constant(builder, IR_I32, index));
}

void instrument_matrices(struct instrumenter *in, const struct ir_instruction *old) {
    if (!in->has_all_lanes || !needs_all_lanes(old)) {
        return;
    }
    struct ir_builder *builder = &in->rewriter.builder;
    struct ir_value *running = in->has_all_lanes[old->id] ? ir_constant(builder, IR_I32, UINT32_MAX)
                                                          : instrument_running_lanes(builder);
    instrument_report_if(builder, CPU_RULE_DIVERGENT_MATRIX,
                         ir_with_constant(builder, IR_NOT_EQUAL, running, UINT32_MAX), running,
                         NULL);
    for (uint32_t i = 0; old->opcode == IR_CHECK_MATRIX_ACCESS && i < old->operand_count; i++) {
        check_address(in, old, i, running);
    }
}
