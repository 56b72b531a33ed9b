// How SIMD-group functions carry shadows from lane to lane.
#include "cpu/lower/unset/tracker.h"

#include "ir/interface/matrix_layout.h"

static struct ir_value *combine(struct ir_builder *builder, enum ir_opcode opcode,
                                enum ir_operation operation, uint32_t width,
                                struct ir_value *value) {
    return ir_compute(builder, opcode, IR_I32, (union ir_immediate){.group = {operation, width}},
                      &value, 1);
}

// A shadow that is unset if it is unset in any of the lanes that the opcode combines. It relies on
// no origin being zero.
static struct unset_shadow of_any_lane(struct ir_builder *builder, enum ir_opcode opcode,
                                       uint32_t width, struct unset_shadow shadow) {
    struct ir_value *own = ir_select(builder, unset_any(builder, shadow.bits), shadow.origin,
                                     ir_constant(builder, IR_I32, 0));
    struct ir_value *origin = combine(builder, opcode, IR_OPERATION_MAXIMUM_UNSIGNED, width, own);
    return (struct unset_shadow){ir_convert(builder, origin, false, IR_BOOL, false), origin};
}

// A shuffle from an inactive lane gives zero, which has to mean unset. So the bits are shuffled
// inverted, and the origins as their difference from the shuffle's own origin.
static struct unset_shadow shadow_of_shuffle(struct unset_tracker *tracker,
                                             const struct ir_instruction *old) {
    struct ir_builder *builder = &tracker->rewriter.builder;
    struct ir_value *lane = ir_rewritten(&tracker->rewriter, old->operands[1]);
    struct unset_shadow given = unset_shadow_of(tracker, old->operands[0]);
    bool is_source = unset_may_meet_inactive_lane(tracker, old);
    enum ir_type type = given.bits->type == IR_BOOL ? IR_I32 : given.bits->type;
    struct ir_value *sent[] = {unset_as_type(builder, given.bits, type), given.origin};
    struct ir_value *if_inactive[] = {
        ir_constant(builder, type, is_source ? UINT64_MAX : 0),
        ir_constant(builder, IR_I32,
                    is_source ? unset_origin_at(tracker, CPU_RULE_INACTIVE_LANE, old) : 0),
    };
    for (size_t i = 0; i < COUNT_OF(sent); i++) {
        struct ir_value *moved = ir_binary(
            builder, old->opcode, ir_binary(builder, IR_XOR, sent[i], if_inactive[i]), lane);
        sent[i] = ir_binary(builder, IR_XOR, moved, if_inactive[i]);
    }
    struct unset_shadow of_lane = unset_shadow_of(tracker, old->operands[1]);
    return (struct unset_shadow){
        ir_binary(builder, IR_OR, sent[0],
                  unset_as_type(builder, unset_any(builder, of_lane.bits), type)),
        ir_select(builder, unset_any(builder, of_lane.bits), of_lane.origin, sent[1]),
    };
}

// Whether `is_unset` holds in a lane with the same row as this one, or else the same columns.
static struct ir_value *in_line_with_lane(struct ir_builder *builder, struct ir_value *is_unset,
                                          struct ir_value *lane, bool is_row) {
    if (ir_is_constant(is_unset)) {
        return is_unset;
    }
    uint32_t first_line = 0; // Lane 0's.
    uint32_t bits_within_line = 0;
    for (uint32_t other = 0; other < IR_LANE_COUNT; other++) {
        if ((is_row ? IR_MATRIX_ROW(other) : IR_MATRIX_FIRST_COLUMN(other)) == 0) {
            first_line |= 1U << other;
            bits_within_line |= other;
        }
    }
    struct ir_value *line = ir_binary(
        builder, IR_SHIFT_LEFT, ir_constant(builder, IR_I32, first_line),
        ir_binary(builder, IR_AND, lane, ir_constant(builder, IR_I32, ~bits_within_line)));
    return unset_any(builder,
                     ir_binary(builder, IR_AND, ir_unary(builder, IR_SIMD_BALLOT, is_unset), line));
}

// An element of the product depends on one row of the left matrix and one column of the right.
static void follow_product(struct unset_tracker *tracker, const struct ir_instruction *old) {
    struct ir_builder *builder = &tracker->rewriter.builder;
    // A function cannot read built-in values. All lanes are running, so a scan gives each its
    // number.
    struct ir_value *lane =
        builder->function
            ? combine(builder, IR_SIMD_SCAN_EXCLUSIVE, IR_OPERATION_ADD, IR_LANE_COUNT,
                      ir_constant(builder, IR_I32, 1))
            : ir_slot(builder, IR_BUILTIN, IR_I32, IR_BUILTIN_THREAD_INDEX_IN_SIMDGROUP, 0);
    struct ir_value *in_row = in_line_with_lane(
        builder, unset_of_operands(tracker, old, CPU_LEFT, CPU_RIGHT).bits, lane, true);
    struct unset_shadow factors = unset_of_operands(tracker, old, CPU_LEFT, CPU_ADDEND);
    if (!ir_is_constant(factors.origin)) {
        factors.origin = of_any_lane(builder, IR_SIMD_REDUCE, IR_LANE_COUNT, factors).origin;
    }
    for (uint32_t i = 0; i < old->result_count; i++) {
        struct ir_value *right = unset_shadow_of(tracker, old->operands[CPU_RIGHT + i]).bits;
        factors.bits =
            ir_binary(builder, IR_OR, in_row, in_line_with_lane(builder, right, lane, false));
        unset_give_shadow(tracker, &old->results[i],
                          unset_either(builder,
                                       unset_shadow_of(tracker, old->operands[CPU_ADDEND + i]),
                                       factors));
    }
}

void unset_follow_cross_lane(struct unset_tracker *tracker, const struct ir_instruction *old) {
    struct ir_builder *builder = &tracker->rewriter.builder;
    struct unset_shadow shadow = unset_shadow_of(tracker, old->operands[0]);
    if (old->opcode == IR_MATRIX_MULTIPLY_ADD) {
        follow_product(tracker, old);
        return;
    }
    if (old->opcode == IR_SIMD_SHUFFLE || old->opcode == IR_QUAD_SHUFFLE) {
        shadow = shadow_of_shuffle(tracker, old);
    } else if (old->opcode == IR_SIMD_BALLOT) {
        shadow = (struct unset_shadow){
            ir_unary(builder, IR_SIMD_BALLOT, shadow.bits),
            of_any_lane(builder, IR_SIMD_REDUCE, IR_LANE_COUNT, shadow).origin};
    } else {
        shadow = of_any_lane(builder, old->opcode, old->immediate.group.width, shadow);
    }
    unset_give_shadow(tracker, old->results, shadow);
}
