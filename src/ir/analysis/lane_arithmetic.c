// Finds the lane pattern of an arithmetic result from the patterns of its operands.
#include "ir/analysis/lane_analysis.h"
#include "ir/fold.h"

// x + y * factor
static pattern_ref add_multiple(struct lane_analysis *analysis, pattern_ref x, pattern_ref y,
                                uint64_t factor, enum ir_type type) {
    struct ir_lane_pattern sum = {0};
    if (!x || !y || !pattern_refine(&sum, (pattern_ref[]){x, y}, 2, false)) {
        return NULL;
    }
    for (int lane = 0; lane < IR_LANE_COUNT; lane++) {
        sum.offset[lane] = (int64_t)(x->offset[lane] + y->offset[lane] * factor);
    }
    sum.zero_bits = MINIMUM(x->zero_bits, y->zero_bits + zero_bits_of(factor));
    sum.wrapping = MAXIMUM(x->wrapping, y->wrapping);
    if (sum.wrapping != IR_LANES_EXACT && !pattern_offsets_follow_classes(x) &&
        !pattern_offsets_follow_classes(y)) {
        sum.wrapping = IR_LANES_MAY_WRAP_UNEQUALLY;
    }
    return pattern_intern(analysis, &sum, type);
}

static pattern_ref scale(struct lane_analysis *analysis, pattern_ref x, uint64_t factor,
                         enum ir_type type) {
    return add_multiple(analysis, pattern_constant(analysis, 0, type), x, factor, type);
}

// Lanes that are all close together cannot lie on both sides of a wrap.
static bool is_far_from_wrapping(struct lane_analysis *analysis, const struct ir_value *value,
                                 bool is_signed) {
    struct ir_range range = ir_range_of(&analysis->lanes, value);
    int64_t quarter = (int64_t)(ir_type_mask(value->type) >> 2);
    bool is_far = range.low >= (is_signed ? -quarter : 0) && range.high <= quarter;
    for (int lane = 0; lane < IR_LANE_COUNT; lane++) {
        int64_t offset = pattern_of(analysis, value)->offset[lane];
        is_far &= offset >= -quarter && offset <= quarter;
    }
    return is_far;
}

static pattern_ref extend(struct lane_analysis *analysis, const struct ir_value *value,
                          enum ir_type to, bool is_signed) {
    pattern_ref x = pattern_of(analysis, value);
    enum ir_type from = value->type;
    if (!x || from == to) {
        return x;
    }
    if (x->is_uniform && !ir_pattern_is_constant(x)) {
        return pattern_staircase(analysis, 1, 1, MINIMUM(pattern_alignment(x), 31));
    }
    struct ir_lane_pattern wide = *x;
    if (ir_pattern_is_constant(x)) {
        for (int lane = 0; lane < IR_LANE_COUNT && !is_signed; lane++) {
            wide.offset[lane] &= (int64_t)ir_type_mask(from);
        }
    } else if (!pattern_is_carry_free(x) && !pattern_offsets_follow_classes(x) &&
               !is_far_from_wrapping(analysis, value, is_signed)) {
        wide.wrapping =
            wide.wrapping == IR_LANES_EXACT ? IR_LANES_MAY_WRAP : IR_LANES_MAY_WRAP_UNEQUALLY;
    }
    // Small types wrap in ordinary use, where a check of the end lanes could miss it.
    bool may_wrap = wide.wrapping != IR_LANES_EXACT && ir_types[from].bits < 16;
    return may_wrap ? NULL : pattern_intern(analysis, &wide, to);
}

// x >> shift & mask, where the base and the offsets can be treated apart.
static pattern_ref extract_bits(struct lane_analysis *analysis, pattern_ref x, int shift,
                                uint64_t mask, enum ir_type type) {
    bool drops_base = shift == 0 && mask >> MINIMUM(x->zero_bits, 63) == 0 && x->wrapping == 0;
    if (!drops_base && !pattern_is_carry_free(x)) {
        return NULL;
    }
    struct ir_lane_pattern part = *x;
    for (int lane = 0; lane < IR_LANE_COUNT; lane++) {
        part.offset[lane] = (int64_t)((uint64_t)x->offset[lane] >> shift & mask);
    }
    int zero_bits = MAXIMUM(x->zero_bits - shift, zero_bits_of(mask));
    part.zero_bits = drops_base ? IR_ALL_ZERO_BITS : zero_bits;
    return pattern_intern(analysis, &part, type);
}

// Operations on a pattern and a constant that keep the pattern's classes.
static pattern_ref with_constant(struct lane_analysis *analysis, enum ir_opcode opcode,
                                 pattern_ref x, uint64_t constant, enum ir_type type) {
    int shift = (int)(constant & (ir_types[type].bits - 1));
    bool is_power_of_two = __builtin_popcountll(constant) == 1;
    switch (opcode) {
    case IR_MULTIPLY:
        return scale(analysis, x, constant, type);
    case IR_SHIFT_LEFT:
        return scale(analysis, x, UINT64_C(1) << shift, type);
    case IR_SHIFT_RIGHT_SIGNED:
    case IR_SHIFT_RIGHT_UNSIGNED:
        return extract_bits(analysis, x, shift, UINT64_MAX, type);
    case IR_AND:
        return extract_bits(analysis, x, 0, constant, type);
    case IR_DIVIDE_UNSIGNED:
        return is_power_of_two ? extract_bits(analysis, x, zero_bits_of(constant), UINT64_MAX, type)
                               : NULL;
    case IR_REMAINDER_UNSIGNED:
        return is_power_of_two ? extract_bits(analysis, x, 0, constant - 1, type) : NULL;
    default:
        return NULL;
    }
}

// The operations that carry offsets along. NULL for the others.
static pattern_ref linear_result(struct lane_analysis *analysis, const struct ir_instruction *at,
                                 const pattern_ref *operands) {
    enum ir_type type = at->results->type;
    enum ir_type last_type = at->operands[at->operand_count - 1]->type;
    switch (at->opcode) {
    case IR_ADD:
    case IR_SUBTRACT:
        return add_multiple(analysis, operands[0], operands[1], at->opcode == IR_ADD ? 1 : -1,
                            type);
    case IR_OFFSET:
    case IR_REINTERPRET:
        return ir_is_float(last_type) ? NULL : pattern_loosen(analysis, operands[0], type);
    case IR_INDEX:
        return add_multiple(
            analysis, operands[0],
            extend(analysis, at->operands[1], IR_I64, at->immediate.index.is_signed),
            at->immediate.index.stride, type);
    case IR_EXTEND_SIGNED:
    case IR_EXTEND_UNSIGNED:
        return extend(analysis, at->operands[0], type, at->opcode == IR_EXTEND_SIGNED);
    case IR_TRUNCATE:
        return scale(analysis, operands[0], 1, type);
    case IR_SELECT: {
        pattern_ref chosen = pattern_loosen(analysis, operands[1], type);
        bool is_kept =
            operands[0]->is_uniform && chosen == pattern_loosen(analysis, operands[2], type);
        return is_kept ? chosen : NULL;
    }
    default:
        break;
    }
    if (at->operand_count != 2 || ir_opcodes[at->opcode].signature > IR_SIGNATURE_BITS) {
        return NULL;
    }
    int constant =
        ir_is_constant(at->operands[0]) && ir_opcode_is(at->opcode, IR_COMMUTATIVE) ? 0 : 1;
    return ir_is_constant(at->operands[constant])
               ? with_constant(analysis, ir_simplest_opcode(&analysis->lanes, at),
                               operands[1 - constant], at->operands[constant]->bits, type)
               : NULL;
}

static pattern_ref fold_lanes(struct lane_analysis *analysis, const struct ir_instruction *at,
                              const pattern_ref *operands) {
    struct ir_lane_pattern folded = {.class_count = 1, .zero_bits = IR_ALL_ZERO_BITS};
    for (int lane = 0; lane < IR_LANE_COUNT; lane++) {
        uint64_t bits[3] = {0};
        for (uint32_t i = 0; i < at->operand_count; i++) {
            if (!ir_pattern_is_constant(operands[i])) {
                return NULL;
            }
            bits[i] = operands[i]->offset[lane] & ir_type_mask(at->operands[i]->type);
        }
        uint64_t result = bits[0] ? bits[1] : bits[2];
        if (at->opcode != IR_SELECT &&
            !ir_fold(at->opcode, at->results->type, at->operands[0]->type, bits, &result)) {
            return NULL;
        }
        folded.offset[lane] = (int64_t)result;
    }
    return pattern_intern(analysis, &folded, at->results->type);
}

// Any function gives equal results in lanes that have equal operands.
static pattern_ref general_result(struct lane_analysis *analysis, const struct ir_instruction *at,
                                  const pattern_ref *operands) {
    struct ir_lane_pattern result = {0};
    for (uint32_t i = 0; i < at->operand_count; i++) {
        if (operands[i]->wrapping == IR_LANES_MAY_WRAP_UNEQUALLY) {
            return NULL;
        }
        result.zero_bits += at->opcode == IR_MULTIPLY ? pattern_alignment(operands[i]) : 0;
    }
    return pattern_refine(&result, operands, at->operand_count, true)
               ? pattern_intern(analysis, &result, at->results->type)
               : NULL;
}

// `x / 4` or `x >> 2`, where every lane's x is a multiple of 4, as when a count of floats becomes
// one of vectors. The distances between lanes are divided too, unless x wraps between them.
static pattern_ref exact_quotient(struct lane_analysis *analysis, const struct ir_instruction *at,
                                  pattern_ref x) {
    bool divides = at->opcode == IR_DIVIDE_SIGNED || at->opcode == IR_DIVIDE_UNSIGNED;
    bool shifts = at->opcode == IR_SHIFT_RIGHT_SIGNED || at->opcode == IR_SHIFT_RIGHT_UNSIGNED;
    if (!(divides || shifts) || at->results->type != IR_I32 || !ir_is_constant(at->operands[1]) ||
        x->wrapping != IR_LANES_EXACT) {
        return NULL;
    }
    uint64_t constant = at->operands[1]->bits;
    uint64_t divisor = divides ? constant : UINT64_C(1) << constant % 32;
    int shift = zero_bits_of(divisor);
    if (__builtin_popcountll(divisor) != 1 || divisor > INT32_MAX || shift > pattern_alignment(x)) {
        return NULL;
    }
    struct ir_lane_pattern quotient = *x;
    for (int lane = 0; lane < IR_LANE_COUNT; lane++) {
        quotient.offset[lane] /= (int64_t)divisor;
    }
    quotient.zero_bits -= shift;
    quotient.wrapping = IR_LANES_MAY_WRAP;
    return pattern_intern(analysis, &quotient, IR_I32);
}

bool pattern_has_uniform_operands(struct lane_analysis *analysis, const struct ir_instruction *at) {
    for (uint32_t i = 0; i < at->operand_count; i++) {
        if (at->operands[i] && !ir_is_uniform(&analysis->lanes, at->operands[i])) {
            return false;
        }
    }
    return true;
}

pattern_ref pattern_of_arithmetic(struct lane_analysis *analysis, const struct ir_instruction *at) {
    bool is_uniform = pattern_has_uniform_operands(analysis, at);
    pattern_ref fallback = is_uniform ? analysis->uniform : NULL;
    if (ir_is_float(at->results->type)) {
        return fallback;
    }
    pattern_ref operands[3] = {0};
    for (uint32_t i = 0; i < at->operand_count; i++) {
        operands[i] = pattern_of(analysis, at->operands[i]);
        if (!operands[i]) {
            return NULL;
        }
    }
    pattern_ref result = fold_lanes(analysis, at, operands);
    result = result ? result : linear_result(analysis, at, operands);
    result = result ? result : general_result(analysis, at, operands);
    result = result ? result : exact_quotient(analysis, at, operands[0]);
    return is_uniform && !(result && result->is_uniform) ? fallback : result;
}
