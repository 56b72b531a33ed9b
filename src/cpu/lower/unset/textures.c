// The shadows of textures. Each is a texture of the same shape, so the shader's own instruction,
// given that one instead, says whether an undefined texel had any weight in its result.
#include "cpu/lower/unset/tracker.h"

#include "cpu/validation/shadows/shadows.h"
#include "ir/interface/sampler.h"

// Less weight than this is rounding, as in a linear sample at a texel's centre.
static const float least_weight = 1.0F / 256;

static struct ir_value *texture_id(struct unset_tracker *tracker,
                                   const struct ir_instruction *old) {
    return ir_reinterpret(&tracker->rewriter.builder, IR_I64,
                          ir_rewritten(&tracker->rewriter, old->operands[IR_OPERAND_TEXTURE]));
}

// Repeats the instruction on the texture whose ID differs by the bits of `flipped`. With a
// `written` value, the copy is a write.
static struct ir_value *repeat_on(struct unset_tracker *tracker, const struct ir_instruction *old,
                                  uint64_t flipped, struct ir_value *written) {
    struct ir_builder *builder = &tracker->rewriter.builder;
    struct ir_value **operands = ir_rewritten_operands(&tracker->rewriter, old);
    operands[IR_OPERAND_TEXTURE] =
        ir_reinterpret(builder, IR_TEXTURE,
                       ir_binary(builder, IR_XOR, texture_id(tracker, old),
                                 ir_constant(builder, IR_I64, flipped)));
    if (operands[IR_OPERAND_SAMPLER]) {
        struct ir_value *state = ir_reinterpret(builder, IR_I64, operands[IR_OPERAND_SAMPLER]);
        uint64_t black_border = ~(union ir_sampler){.border_color = 3}.bits;
        operands[IR_OPERAND_SAMPLER] = ir_reinterpret(
            builder, IR_SAMPLER,
            ir_binary(builder, IR_AND, state, ir_constant(builder, IR_I64, black_border)));
    }
    operands[IR_OPERAND_REFERENCE] = NULL;
    for (uint32_t i = IR_OPERAND_VALUE; i < IR_TEXTURE_OPERAND_COUNT; i++) {
        operands[i] = written;
    }
    union ir_immediate immediate = {.texture.type = {old->immediate.texture.type.shape,
                                                     IR_TEXEL_FLOAT,
                                                     old->immediate.texture.type.access}};
    enum ir_opcode opcode = written                            ? IR_TEXTURE_WRITE
                            : old->opcode == IR_TEXTURE_ATOMIC ? IR_TEXTURE_READ
                                                               : old->opcode;
    return ir_emit(builder, opcode, immediate, operands, IR_TEXTURE_OPERAND_COUNT,
                   written ? IR_VOID : IR_F32, written ? 0 : 4)
        ->results;
}

static struct ir_value *has_weight(struct ir_builder *builder, struct ir_value *weight) {
    return ir_binary(builder, IR_FLOAT_LESS, ir_float(builder, IR_F32, least_weight), weight);
}

// A texel that the running pass draws to is reported at once, whatever it holds.
static void follow_read(struct unset_tracker *tracker, const struct ir_instruction *old,
                        struct unset_shadow of_place) {
    struct ir_builder *builder = &tracker->rewriter.builder;
    bool gathers = old->opcode == IR_TEXTURE_GATHER;
    struct ir_value *is_attached = ir_constant(builder, IR_BOOL, false);
    if (!ir_has_threadgroups(tracker->program->shader)) {
        is_attached = has_weight(builder, repeat_on(tracker, old, CPU_MARKER_ID_BIT, NULL));
        ir_emit(builder, IR_REPORT, (union ir_immediate){CPU_RULE_FEEDBACK_LOOP}, &is_attached, 1,
                IR_VOID, 0);
    }
    struct ir_value *weights = repeat_on(tracker, old, CPU_SHADOW_ID_BIT, NULL);
    for (uint32_t i = 0; i < old->result_count; i++) {
        struct unset_shadow own = {
            ir_binary(builder, IR_AND, has_weight(builder, &weights[gathers ? i : 0]),
                      ir_unary(builder, IR_NOT, is_attached)),
            ir_constant(builder, IR_I32,
                        unset_origin_at(tracker, CPU_RULE_UNDEFINED_CONTENTS, old)),
        };
        unset_give_shadow(tracker, &old->results[i], unset_either(builder, of_place, own));
    }
}

// Which channels the texture has is known only at run time.
static void check_value(struct unset_tracker *tracker, const struct ir_instruction *old) {
    struct ir_builder *builder = &tracker->rewriter.builder;
    struct unset_use use = unset_use_of(tracker, old, IR_OPERAND_VALUE, IR_TEXTURE_OPERAND_COUNT);
    use.flags = CPU_REPORT_IS_FOR_CHANNELS;
    use.detail = ir_binary(builder, IR_SHIFT_LEFT,
                           ir_convert(builder, texture_id(tracker, old), false, IR_I32, false),
                           ir_constant(builder, IR_I32, 4));
    for (uint32_t i = 0; i < 4; i++) {
        struct ir_value *is_unset =
            unset_any(builder, unset_shadow_of(tracker, old->operands[IR_OPERAND_VALUE + i]).bits);
        use.detail = ir_binary(builder, IR_OR, use.detail,
                               ir_select(builder, is_unset, ir_constant(builder, IR_I32, 1U << i),
                                         ir_constant(builder, IR_I32, 0)));
    }
    unset_report(tracker, use);
}

void unset_follow_texture(struct unset_tracker *tracker, const struct ir_instruction *old) {
    struct ir_builder *builder = &tracker->rewriter.builder;
    struct unset_use place = unset_use_of(tracker, old, 0, IR_OPERAND_VALUE);
    bool has_shadow = unset_reaches_resource(tracker, old);
    if (has_shadow && old->result_count) {
        follow_read(tracker, old, place.shadow);
    } else if (old->result_count && unset_is_possible(tracker, old->results)) {
        unset_follow_arithmetic(tracker, old);
    }
    if (!ir_opcode_is(old->opcode, IR_HAS_EFFECT)) {
        return;
    }
    place.detail = ir_constant(builder, IR_I32, CPU_UNSET_IN_ADDRESS);
    unset_report(tracker, place);
    check_value(tracker, old);
    uint32_t operation = old->immediate.texture.atomic;
    if (has_shadow && (old->opcode == IR_TEXTURE_WRITE || operation == IR_OPERATION_STORE ||
                       operation == IR_OPERATION_EXCHANGE)) {
        repeat_on(tracker, old, CPU_SHADOW_ID_BIT, ir_float(builder, IR_F32, 0));
    }
}
