// Shadows, and how arithmetic carries them: bit by bit where it only moves and masks bits.
#include "cpu/lower/unset/tracker.h"

struct unset_shadow unset_shadow_of(struct unset_tracker *tracker, const struct ir_value *old) {
    struct ir_builder *builder = &tracker->rewriter.builder;
    if (!unset_is_possible(tracker, old)) {
        return (struct unset_shadow){
            ir_constant(builder, old ? unset_bits_type(old->type) : IR_BOOL, 0),
            ir_constant(builder, IR_I32, 0)};
    }
    uint32_t origin = tracker->sources[old->id].origin;
    struct ir_value **variables = &tracker->rewriter.variables[2 * (size_t)old->id];
    return (struct unset_shadow){variables[0], origin == UNSET_SEVERAL_ORIGINS
                                                   ? variables[1]
                                                   : ir_constant(builder, IR_I32, origin)};
}

void unset_give_shadow(struct unset_tracker *tracker, const struct ir_value *old,
                       struct unset_shadow shadow) {
    struct ir_value **variables = &tracker->rewriter.variables[2 * (size_t)old->id];
    variables[0] =
        unset_as_type(&tracker->rewriter.builder, shadow.bits, unset_bits_type(old->type));
    variables[1] = shadow.origin;
}

static bool is_zero(const struct ir_value *value) {
    return ir_is_constant(value) && value->bits == 0;
}

struct ir_value *unset_any(struct ir_builder *builder, struct ir_value *bits) {
    const struct ir_instruction *choice = ir_defined_by(bits, IR_SELECT);
    bool is_all_or_none = choice && ir_is_constant(choice->operands[1]) &&
                          choice->operands[1]->bits && is_zero(choice->operands[2]);
    return is_all_or_none ? choice->operands[0] : ir_convert(builder, bits, false, IR_BOOL, false);
}

static struct ir_value *all_if_any(struct ir_builder *builder, struct ir_value *bits,
                                   enum ir_type type) {
    return ir_select(builder, unset_any(builder, bits), ir_constant(builder, type, UINT64_MAX),
                     ir_constant(builder, type, 0));
}

struct ir_value *unset_as_type(struct ir_builder *builder, struct ir_value *bits,
                               enum ir_type type) {
    if (bits->type == type) {
        return bits;
    }
    return type == IR_BOOL ? unset_any(builder, bits) : all_if_any(builder, bits, type);
}

static struct ir_value *either_bits(struct ir_builder *builder, struct ir_value *a,
                                    struct ir_value *b) {
    return ir_binary(builder, IR_OR, a, b);
}

struct unset_shadow unset_either(struct ir_builder *builder, struct unset_shadow a,
                                 struct unset_shadow b) {
    a.bits = unset_any(builder, a.bits);
    b.bits = unset_any(builder, b.bits);
    return is_zero(b.bits) ? a
                           : (struct unset_shadow){either_bits(builder, a.bits, b.bits),
                                                   ir_select(builder, a.bits, a.origin, b.origin)};
}

struct unset_shadow unset_of_operands(struct unset_tracker *tracker,
                                      const struct ir_instruction *old, uint32_t first,
                                      uint32_t end) {
    struct unset_shadow all = unset_shadow_of(tracker, NULL);
    for (uint32_t i = first; i < end; i++) {
        if (unset_is_possible(tracker, old->operands[i])) {
            all = unset_either(&tracker->rewriter.builder, all,
                               unset_shadow_of(tracker, old->operands[i]));
        }
    }
    return all;
}

// A bit that is known to be 0 decides an AND, and a bit that is known to be 1 decides an OR,
// whatever the other operand is.
static struct ir_value *bits_of_mask(struct unset_tracker *tracker,
                                     const struct ir_instruction *old,
                                     struct ir_value *const bits[2]) {
    struct ir_builder *builder = &tracker->rewriter.builder;
    struct ir_value *all = ir_binary(builder, IR_AND, bits[0], bits[1]);
    for (int i = 0; i < 2; i++) {
        struct ir_value *other = ir_rewritten(&tracker->rewriter, old->operands[1 - i]);
        other = old->opcode == IR_OR ? ir_unary(builder, IR_NOT, other) : other;
        all = either_bits(builder, all, ir_binary(builder, IR_AND, bits[i], other));
    }
    return all;
}

// Returns NULL if any unset bit makes the whole result unset.
static struct ir_value *bits_of_result(struct unset_tracker *tracker,
                                       const struct ir_instruction *old) {
    struct ir_builder *builder = &tracker->rewriter.builder;
    enum ir_type type = old->results->type;
    struct ir_value *bits[] = {
        unset_shadow_of(tracker, old->operands[0]).bits,
        unset_shadow_of(tracker, old->operands[old->operand_count > 1]).bits};
    switch (old->opcode) {
    case IR_AND:
    case IR_OR:
        return bits_of_mask(tracker, old, bits);
    case IR_XOR:
    case IR_NOT:
        return either_bits(builder, bits[0], bits[1]);
    case IR_ADD:
    case IR_SUBTRACT:
    case IR_MULTIPLY: { // Carries go up from the lowest unset bit.
        struct ir_value *both = either_bits(builder, bits[0], bits[1]);
        return either_bits(builder, both,
                           ir_binary(builder, IR_SUBTRACT, ir_constant(builder, type, 0), both));
    }
    case IR_SHIFT_LEFT:
    case IR_SHIFT_RIGHT_SIGNED:
    case IR_SHIFT_RIGHT_UNSIGNED:
        return either_bits(builder,
                           ir_binary(builder, old->opcode, bits[0],
                                     ir_rewritten(&tracker->rewriter, old->operands[1])),
                           all_if_any(builder, bits[1], type));
    case IR_TRUNCATE:
    case IR_EXTEND_SIGNED:
    case IR_EXTEND_UNSIGNED:
        return ir_compute(builder, old->opcode, type, old->immediate, bits, 1);
    default:
        return NULL;
    }
}

static struct unset_shadow shadow_of_select(struct unset_tracker *tracker,
                                            const struct ir_instruction *old) {
    struct ir_builder *builder = &tracker->rewriter.builder;
    struct ir_value *condition = ir_rewritten(&tracker->rewriter, old->operands[0]);
    struct unset_shadow own = unset_shadow_of(tracker, old->operands[0]);
    struct unset_shadow a = unset_shadow_of(tracker, old->operands[1]);
    struct unset_shadow b = unset_shadow_of(tracker, old->operands[2]);
    struct ir_value *bits = ir_select(builder, condition, a.bits, b.bits);
    struct ir_value *origin = is_zero(a.bits)   ? b.origin
                              : is_zero(b.bits) ? a.origin
                                                : ir_select(builder, condition, a.origin, b.origin);
    return (struct unset_shadow){
        either_bits(builder, bits, unset_as_type(builder, own.bits, bits->type)),
        is_zero(bits) ? own.origin : ir_select(builder, own.bits, own.origin, origin)};
}

void unset_follow_arithmetic(struct unset_tracker *tracker, const struct ir_instruction *old) {
    if (old->opcode == IR_SELECT) {
        unset_give_shadow(tracker, old->results, shadow_of_select(tracker, old));
        return;
    }
    struct unset_shadow shadow = unset_of_operands(tracker, old, 0, old->operand_count);
    struct ir_value *bits = cpu_is_arithmetic(old->opcode) ? bits_of_result(tracker, old) : NULL;
    shadow.bits = bits ? bits : shadow.bits;
    for (uint32_t i = 0; i < old->result_count; i++) {
        unset_give_shadow(tracker, &old->results[i], shadow);
    }
}
