// The checks of textures, and of the quads that give derivatives.
#include "cpu/lower/instrument/instrumenter.h"

static struct ir_value *is_null_texture(struct ir_builder *builder, struct ir_value *texture,
                                        struct ir_texture_type type) {
    struct ir_value *operands[IR_TEXTURE_OPERAND_COUNT] = {[IR_OPERAND_TEXTURE] = texture};
    union ir_immediate immediate = {.texture = {.type = type, .query = IR_QUERY_IS_NULL}};
    struct ir_value *answer =
        ir_compute(builder, IR_TEXTURE_QUERY, IR_I32, immediate, operands, COUNT_OF(operands));
    return with_constant(builder, IR_NOT_EQUAL, answer, 0);
}

// The API has checked the types of textures that are bound, but cannot see into argument buffers.
static void check_texture(struct instrumenter *in, const struct ir_instruction *old) {
    struct ir_builder *builder = &in->rewriter.builder;
    bool is_query = old->opcode == IR_TEXTURE_QUERY;
    if (is_query && old->immediate.texture.query == IR_QUERY_IS_NULL) {
        return;
    }
    struct ir_texture_type declared = old->immediate.texture.type;
    struct ir_value *texture = operand(in, old, IR_OPERAND_TEXTURE);
    struct ir_value *is_null = is_null_texture(builder, texture, declared);
    instrument_report_if(builder, CPU_RULE_NULL_TEXTURE, is_null,
                         ir_reinterpret(builder, IR_I64, texture), NULL);
    if (is_query || ir_defined_by(texture, IR_BINDING)) {
        return;
    }
    struct ir_value *actual =
        ir_emit(builder, IR_TEXTURE_TYPE, (union ir_immediate){0}, &texture, 1, IR_I32, 2)->results;
    struct ir_value *differs =
        ir_binary(builder, IR_OR, with_constant(builder, IR_NOT_EQUAL, &actual[0], declared.shape),
                  with_constant(builder, IR_NOT_EQUAL, &actual[1], declared.texel));
    instrument_report_if(builder, CPU_RULE_TEXTURE_MISMATCH,
                         ir_binary(builder, IR_AND, differs, ir_unary(builder, IR_NOT, is_null)),
                         &actual[0], &actual[1]);
}

static bool needs_quad(const struct ir_instruction *at) {
    bool is_implicit = at->opcode == IR_TEXTURE_SAMPLE && !at->operands[IR_OPERAND_LEVEL] &&
                       !at->operands[IR_OPERAND_GRADIENT_X];
    return is_implicit || at->opcode == IR_DERIVATIVE_X || at->opcode == IR_DERIVATIVE_Y ||
           at->opcode == IR_TEXTURE_LEVEL_OF_DETAIL;
}

static void check_quad(struct instrumenter *in) {
    struct ir_builder *builder = &in->rewriter.builder;
    struct ir_value *absent =
        ir_binary(builder, IR_XOR, in->first_ballot, instrument_running_lanes(builder));
    struct ir_value *lane =
        ir_slot(builder, IR_BUILTIN, IR_I32, IR_BUILTIN_THREAD_INDEX_IN_SIMDGROUP, 0);
    struct ir_value *quad = ir_binary(builder, IR_SHIFT_LEFT, ir_constant(builder, IR_I32, 0xf),
                                      with_constant(builder, IR_AND, lane, -4));
    instrument_report_if(
        builder, CPU_RULE_DIVERGENT_QUAD,
        with_constant(builder, IR_NOT_EQUAL, ir_binary(builder, IR_AND, absent, quad), 0), NULL,
        NULL);
}

void instrument_textures(struct instrumenter *in, const struct ir_instruction *old) {
    if (in->first_ballot && old->region->owner && needs_quad(old)) {
        check_quad(in);
    }
    if (ir_opcodes[old->opcode].operand_count == IR_TEXTURE_OPERAND_COUNT) {
        check_texture(in, old);
    }
}
