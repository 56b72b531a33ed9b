// Works out lane patterns in program order. A loop's parameter is first assumed to keep the pattern
// that it starts with, and a construct to be left by all lanes together. Whenever either proves
// wrong the walk is repeated; assumptions are only ever dropped, so it ends.
#include "ir/analysis/lanes.h"

#include "ir/fold.h"
#include <string.h>

typedef const struct ir_lane_pattern *pattern_ref;

struct analysis {
    struct arena *arena;
    const struct ir_shader *shader;
    struct ir_lane_layout layout;
    struct ir_lanes lanes;
    struct map interned;
    pattern_ref uniform;
    bool *is_varying;        // By value id: a loop's parameter or a slot that has no pattern.
    uint8_t *lost_zero_bits; // By value id: how many fewer than 64 a parameter can count on.
    bool *is_reached;        // By instruction id: this walk has seen a BREAK to it, or a SAVE.
    bool spans_threadgroup;
    uint32_t lane_count; // Of the code being visited.
    bool changed;
};

// ---- Making patterns

static bool offsets_follow_classes(pattern_ref pattern) {
    int64_t offset_of_class[IR_MAX_LANE_CLASSES];
    for (int lane = 0; lane < IR_LANE_COUNT; lane++) {
        offset_of_class[pattern->class_of[lane]] = pattern->offset[lane];
    }
    for (int lane = 0; lane < IR_LANE_COUNT; lane++) {
        if (pattern->offset[lane] != offset_of_class[pattern->class_of[lane]]) {
            return false;
        }
    }
    return true;
}

// Moves into each base as much of its offsets as its alignment allows, which keeps them small.
static void lower_offsets(struct ir_lane_pattern *pattern) {
    int64_t least[IR_MAX_LANE_CLASSES];
    for (int i = 0; i < pattern->class_count; i++) {
        least[i] = INT64_MAX;
    }
    for (int lane = 0; lane < IR_LANE_COUNT; lane++) {
        least[pattern->class_of[lane]] =
            MINIMUM(least[pattern->class_of[lane]], pattern->offset[lane]);
    }
    for (int lane = 0; lane < IR_LANE_COUNT; lane++) {
        uint64_t moved = least[pattern->class_of[lane]] & UINT64_MAX << pattern->zero_bits;
        pattern->offset[lane] = (int64_t)(pattern->offset[lane] - moved);
    }
}

static pattern_ref intern(struct analysis *analysis, struct ir_lane_pattern *pattern,
                          enum ir_type type) {
    for (int lane = 0; lane < IR_LANE_COUNT; lane++) {
        pattern->offset[lane] = ir_bits_to_signed(type, pattern->offset[lane] & ir_type_mask(type));
    }
    if (pattern->zero_bits >= ir_types[type].bits && pattern->wrapping == IR_LANES_EXACT) {
        pattern->zero_bits = IR_ALL_ZERO_BITS;
        pattern->class_count = 1;
        memset(pattern->class_of, 0, sizeof pattern->class_of);
    } else {
        pattern->zero_bits = MINIMUM(pattern->zero_bits, IR_ALL_ZERO_BITS - 1);
        lower_offsets(pattern);
    }
    pattern->is_uniform = pattern->class_count == 1 && offsets_follow_classes(pattern) &&
                          pattern->wrapping != IR_LANES_MAY_WRAP_UNEQUALLY;
    return map_insert(analysis->arena, &analysis->interned, pattern, sizeof *pattern)->key;
}

// Lane l is an unknown base plus l / divisor % modulus.
static pattern_ref staircase(struct analysis *analysis, int divisor, int modulus, int zero_bits) {
    struct ir_lane_pattern pattern = {.class_count = 1, .zero_bits = zero_bits};
    for (int lane = 0; lane < IR_LANE_COUNT; lane++) {
        pattern.offset[lane] = lane / divisor % modulus;
    }
    return intern(analysis, &pattern, IR_I32);
}

static pattern_ref constant_pattern(struct analysis *analysis, int64_t value, enum ir_type type) {
    struct ir_lane_pattern pattern = {.class_count = 1, .zero_bits = IR_ALL_ZERO_BITS};
    for (int lane = 0; lane < IR_LANE_COUNT; lane++) {
        pattern.offset[lane] = value;
    }
    return intern(analysis, &pattern, type);
}

static pattern_ref pattern_of(struct analysis *analysis, const struct ir_value *value) {
    pattern_ref *known = &analysis->lanes.patterns[value->id];
    if (ir_is_constant(value) && !*known) {
        *known = constant_pattern(analysis, (int64_t)value->bits, value->type);
    }
    return *known;
}

// Keeps only the differences within each class, which is what survives adding a uniform value.
static pattern_ref loosen(struct analysis *analysis, pattern_ref pattern, enum ir_type type) {
    if (!pattern || pattern->is_uniform) {
        return pattern ? analysis->uniform : NULL;
    }
    struct ir_lane_pattern loose = *pattern;
    loose.zero_bits = 0;
    return intern(analysis, &loose, type);
}

// Puts lanes in one class if they share a class in all operands, and an offset too if asked.
// Returns false if that makes too many classes.
static bool refine(struct ir_lane_pattern *result, const pattern_ref *operands, uint32_t count,
                   bool by_offset) {
    int first_lanes[IR_MAX_LANE_CLASSES];
    result->class_count = 0;
    for (int lane = 0; lane < IR_LANE_COUNT; lane++) {
        int found = 0;
        for (bool same = false; found < result->class_count; found++) {
            int other = first_lanes[found];
            same = true;
            for (uint32_t i = 0; i < count; i++) {
                same &= operands[i]->class_of[lane] == operands[i]->class_of[other] &&
                        (!by_offset || operands[i]->offset[lane] == operands[i]->offset[other]);
            }
            if (same) {
                break;
            }
        }
        if (found == IR_MAX_LANE_CLASSES) {
            return false;
        }
        if (found == result->class_count) {
            first_lanes[result->class_count++] = lane;
        }
        result->class_of[lane] = found;
    }
    return true;
}

static int zero_bits_of(uint64_t bits) {
    return bits ? __builtin_ctzll(bits) : IR_ALL_ZERO_BITS;
}

// How many low bits are zero in every lane's whole value.
static int alignment_of(pattern_ref pattern) {
    uint64_t offsets = 0;
    for (int lane = 0; lane < IR_LANE_COUNT; lane++) {
        offsets |= pattern->offset[lane];
    }
    return MINIMUM(pattern->zero_bits, zero_bits_of(offsets));
}

// True if the base and the offsets have no bit in common, so that their sum carries nowhere.
static bool is_carry_free(pattern_ref pattern) {
    bool fits = pattern->wrapping == IR_LANES_EXACT;
    for (int lane = 0; lane < IR_LANE_COUNT; lane++) {
        fits &= (uint64_t)pattern->offset[lane] >> MINIMUM(pattern->zero_bits, 63) == 0;
    }
    return fits;
}

// Whether two lanes of a slice are in one class and as far apart, whichever slice that is.
static bool move_together(pattern_ref whole, uint32_t lane, uint32_t other, uint32_t lane_count) {
    uint64_t distance = (uint64_t)whole->offset[lane] - whole->offset[other];
    bool holds = true;
    for (uint32_t first = 0; first < IR_LANE_COUNT; first += lane_count) {
        holds &= whole->class_of[first + lane] == whole->class_of[first + other] &&
                 (uint64_t)whole->offset[first + lane] - whole->offset[first + other] == distance;
    }
    return holds;
}

// What holds in every slice of a pattern.
static pattern_ref slice_of(struct analysis *analysis, pattern_ref whole, enum ir_type type) {
    uint32_t lane_count = analysis->lane_count;
    if (!whole || whole->is_uniform || lane_count == IR_LANE_COUNT) {
        return whole;
    }
    struct ir_lane_pattern slice = {.wrapping = whole->wrapping};
    for (uint32_t lane = 0; lane < lane_count; lane++) {
        uint32_t other = 0;
        while (!move_together(whole, lane, other, lane_count)) {
            other++;
        }
        slice.class_of[lane] = other < lane ? slice.class_of[other] : slice.class_count++;
    }
    uint64_t steps = 0;
    for (uint32_t lane = 0; lane < IR_LANE_COUNT; lane++) {
        slice.class_of[lane] = slice.class_of[lane % lane_count];
        slice.offset[lane] = whole->offset[lane % lane_count];
        steps |= (uint64_t)whole->offset[lane] - slice.offset[lane];
    }
    slice.zero_bits = MINIMUM(whole->zero_bits, zero_bits_of(steps));
    return slice.class_count <= IR_MAX_LANE_CLASSES ? intern(analysis, &slice, type) : NULL;
}

// ---- Arithmetic

// x + y * factor
static pattern_ref add_multiple(struct analysis *analysis, pattern_ref x, pattern_ref y,
                                uint64_t factor, enum ir_type type) {
    struct ir_lane_pattern sum = {0};
    if (!x || !y || !refine(&sum, (pattern_ref[]){x, y}, 2, false)) {
        return NULL;
    }
    for (int lane = 0; lane < IR_LANE_COUNT; lane++) {
        sum.offset[lane] = (int64_t)(x->offset[lane] + y->offset[lane] * factor);
    }
    sum.zero_bits = MINIMUM(x->zero_bits, y->zero_bits + zero_bits_of(factor));
    sum.wrapping = MAXIMUM(x->wrapping, y->wrapping);
    if (sum.wrapping != IR_LANES_EXACT && !offsets_follow_classes(x) &&
        !offsets_follow_classes(y)) {
        sum.wrapping = IR_LANES_MAY_WRAP_UNEQUALLY;
    }
    return intern(analysis, &sum, type);
}

static pattern_ref scale(struct analysis *analysis, pattern_ref x, uint64_t factor,
                         enum ir_type type) {
    return add_multiple(analysis, constant_pattern(analysis, 0, type), x, factor, type);
}

// Lanes that are all close together cannot lie on both sides of a wrap.
static bool is_far_from_wrapping(struct analysis *analysis, const struct ir_value *value,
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

static pattern_ref extend(struct analysis *analysis, const struct ir_value *value, enum ir_type to,
                          bool is_signed) {
    pattern_ref x = pattern_of(analysis, value);
    enum ir_type from = value->type;
    if (!x || from == to) {
        return x;
    }
    if (x->is_uniform && !ir_pattern_is_constant(x)) {
        return staircase(analysis, 1, 1, MINIMUM(alignment_of(x), 31));
    }
    struct ir_lane_pattern wide = *x;
    if (ir_pattern_is_constant(x)) {
        for (int lane = 0; lane < IR_LANE_COUNT && !is_signed; lane++) {
            wide.offset[lane] &= (int64_t)ir_type_mask(from);
        }
    } else if (!is_carry_free(x) && !offsets_follow_classes(x) &&
               !is_far_from_wrapping(analysis, value, is_signed)) {
        wide.wrapping =
            wide.wrapping == IR_LANES_EXACT ? IR_LANES_MAY_WRAP : IR_LANES_MAY_WRAP_UNEQUALLY;
    }
    // Small types wrap in ordinary use, where a check of the end lanes could miss it.
    bool may_wrap = wide.wrapping != IR_LANES_EXACT && ir_types[from].bits < 16;
    return may_wrap ? NULL : intern(analysis, &wide, to);
}

// x >> shift & mask, where the base and the offsets can be treated apart.
static pattern_ref extract_bits(struct analysis *analysis, pattern_ref x, int shift, uint64_t mask,
                                enum ir_type type) {
    bool drops_base = shift == 0 && mask >> MINIMUM(x->zero_bits, 63) == 0 && x->wrapping == 0;
    if (!drops_base && !is_carry_free(x)) {
        return NULL;
    }
    struct ir_lane_pattern part = *x;
    for (int lane = 0; lane < IR_LANE_COUNT; lane++) {
        part.offset[lane] = (int64_t)((uint64_t)x->offset[lane] >> shift & mask);
    }
    int zero_bits = MAXIMUM(x->zero_bits - shift, zero_bits_of(mask));
    part.zero_bits = drops_base ? IR_ALL_ZERO_BITS : zero_bits;
    return intern(analysis, &part, type);
}

// Operations on a pattern and a constant that keep the pattern's classes.
static pattern_ref with_constant(struct analysis *analysis, enum ir_opcode opcode, pattern_ref x,
                                 uint64_t constant, enum ir_type type) {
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
static pattern_ref linear_result(struct analysis *analysis, const struct ir_instruction *at,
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
        return ir_is_float(last_type) ? NULL : loosen(analysis, operands[0], type);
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
        pattern_ref chosen = loosen(analysis, operands[1], type);
        bool is_kept = operands[0]->is_uniform && chosen == loosen(analysis, operands[2], type);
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

static pattern_ref fold_lanes(struct analysis *analysis, const struct ir_instruction *at,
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
    return intern(analysis, &folded, at->results->type);
}

// Any function gives equal results in lanes that have equal operands.
static pattern_ref general_result(struct analysis *analysis, const struct ir_instruction *at,
                                  const pattern_ref *operands) {
    struct ir_lane_pattern result = {0};
    for (uint32_t i = 0; i < at->operand_count; i++) {
        if (operands[i]->wrapping == IR_LANES_MAY_WRAP_UNEQUALLY) {
            return NULL;
        }
        result.zero_bits += at->opcode == IR_MULTIPLY ? alignment_of(operands[i]) : 0;
    }
    return refine(&result, operands, at->operand_count, true)
               ? intern(analysis, &result, at->results->type)
               : NULL;
}

// `x / 4` or `x >> 2`, where every lane's x is a multiple of 4, as when a count of floats becomes
// one of vectors. The distances between lanes are divided too, unless x wraps between them.
static pattern_ref exact_quotient(struct analysis *analysis, const struct ir_instruction *at,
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
    if (__builtin_popcountll(divisor) != 1 || divisor > INT32_MAX || shift > alignment_of(x)) {
        return NULL;
    }
    struct ir_lane_pattern quotient = *x;
    for (int lane = 0; lane < IR_LANE_COUNT; lane++) {
        quotient.offset[lane] /= (int64_t)divisor;
    }
    quotient.zero_bits -= shift;
    quotient.wrapping = IR_LANES_MAY_WRAP;
    return intern(analysis, &quotient, IR_I32);
}

static bool has_uniform_operands(struct analysis *analysis, const struct ir_instruction *at) {
    for (uint32_t i = 0; i < at->operand_count; i++) {
        if (at->operands[i] && !ir_is_uniform(&analysis->lanes, at->operands[i])) {
            return false;
        }
    }
    return true;
}

static pattern_ref arithmetic_result(struct analysis *analysis, const struct ir_instruction *at) {
    bool is_uniform = has_uniform_operands(analysis, at);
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

// ---- Other instructions

static pattern_ref position_pattern(struct analysis *analysis, int axis, bool is_in_grid) {
    int length = analysis->layout.row_length;
    if (length == 0) {
        return NULL;
    }
    int extent = (int[]){length, IR_LANE_COUNT / length, 1}[axis];
    int zero_bits = !is_in_grid || analysis->layout.is_aligned ? zero_bits_of(extent) : 0;
    if (axis == 0 && !is_in_grid && length < IR_LANE_COUNT) {
        zero_bits = IR_ALL_ZERO_BITS; // The rows span the threadgroup.
    }
    return staircase(analysis, axis == 0 ? 1 : length, extent, zero_bits);
}

static pattern_ref builtin_pattern(struct analysis *analysis, const struct ir_instruction *at) {
    uint32_t builtin = at->immediate.slot.index;
    if (analysis->spans_threadgroup && (builtin >= IR_BUILTIN_THREAD_INDEX_IN_THREADGROUP ||
                                        builtin == IR_BUILTIN_THREAD_POSITION_IN_THREADGROUP ||
                                        builtin == IR_BUILTIN_THREAD_POSITION_IN_GRID)) {
        return NULL;
    }
    switch (at->immediate.slot.index) {
    case IR_BUILTIN_THREAD_INDEX_IN_SIMDGROUP:
        return staircase(analysis, 1, IR_LANE_COUNT, IR_ALL_ZERO_BITS);
    case IR_BUILTIN_THREAD_INDEX_IN_QUADGROUP:
        return staircase(analysis, 1, 4, IR_ALL_ZERO_BITS);
    case IR_BUILTIN_THREAD_INDEX_IN_THREADGROUP:
        return staircase(analysis, 1, IR_LANE_COUNT, zero_bits_of(IR_LANE_COUNT));
    case IR_BUILTIN_THREAD_POSITION_IN_THREADGROUP:
        return position_pattern(analysis, at->immediate.slot.component, false);
    case IR_BUILTIN_THREAD_POSITION_IN_GRID:
        return position_pattern(analysis, at->immediate.slot.component, true);
    case IR_BUILTIN_TILE_SIZE:
    case IR_BUILTIN_TILE_INDEX:
    case IR_BUILTIN_IMAGEBLOCK_STRIDE:
    case IR_BUILTIN_MATCHES_TILE_SIZE:
        return analysis->uniform;
    default:
        return ir_has_threadgroups(analysis->shader) ? analysis->uniform : NULL;
    }
}

static bool gives_uniform_results(struct analysis *analysis, const struct ir_instruction *at) {
    if (analysis->spans_threadgroup && ir_opcode_is(at->opcode, IR_CROSS_LANE)) {
        return false;
    }
    switch (at->opcode) {
    case IR_LOCAL:
    case IR_GLOBAL:
    case IR_ALL_LANES:
    case IR_ALL_INSIDE:
    case IR_SIMD_BALLOT:
    case IR_FUNCTION_CONSTANT:
    case IR_FUNCTION_CONSTANT_DEFINED:
        return true;
    case IR_BINDING:
    case IR_TEXTURE_QUERY:
        return has_uniform_operands(analysis, at);
    case IR_LOAD:
    case IR_LOAD_SPAN:
        return at->operands[0]->type != IR_THREAD_POINTER && has_uniform_operands(analysis, at);
    case IR_SIMD_SHUFFLE:
        return ir_is_uniform(&analysis->lanes, at->operands[1]);
    case IR_SIMD_REDUCE:
        return at->immediate.group.width == IR_LANE_COUNT;
    default:
        return false;
    }
}

static pattern_ref without_wrapping(struct analysis *analysis, pattern_ref pattern) {
    if (!pattern) {
        return NULL;
    }
    struct ir_lane_pattern exact = *pattern;
    exact.wrapping = IR_LANES_EXACT;
    return intern(analysis, &exact, IR_I64);
}

static pattern_ref result_pattern(struct analysis *analysis, const struct ir_instruction *at) {
    if (at->opcode == IR_BUILTIN) {
        struct ir_range range = ir_range_of(&analysis->lanes, at->results);
        return ir_is_integer(at->results->type) && range.low == range.high
                   ? constant_pattern(analysis, range.low, IR_I32)
                   : builtin_pattern(analysis, at);
    }
    if (at->opcode == IR_SLICE || at->opcode == IR_RESTORE) {
        return slice_of(analysis, pattern_of(analysis, at->operands[0]), at->results->type);
    }
    if (at->opcode == IR_ASSUME_INSIDE) {
        return without_wrapping(analysis, pattern_of(analysis, at->operands[0]));
    }
    bool is_arithmetic = ir_opcodes[at->opcode].signature != IR_SIGNATURE_SPECIAL ||
                         at->opcode == IR_SELECT || at->opcode == IR_OFFSET ||
                         at->opcode == IR_INDEX;
    if (is_arithmetic && ir_opcode_is(at->opcode, IR_PURE)) {
        return arithmetic_result(analysis, at);
    }
    return gives_uniform_results(analysis, at) ? analysis->uniform : NULL;
}

// ---- Control flow

static void set_flag(struct analysis *analysis, bool *flag) {
    analysis->changed |= !*flag;
    *flag = true;
}

// A carrier is a loop's parameter or a slot: it is given several values in turn.
static void give_first(struct analysis *analysis, const struct ir_value *carrier,
                       const struct ir_value *value) {
    pattern_ref first = pattern_of(analysis, value);
    if (!first || analysis->is_varying[carrier->id]) {
        analysis->lanes.patterns[carrier->id] = NULL;
        return;
    }
    struct ir_lane_pattern pattern = *first;
    int limit = MINIMUM(IR_ALL_ZERO_BITS - analysis->lost_zero_bits[carrier->id],
                        ir_types[carrier->type].bits - 1);
    pattern.zero_bits = MINIMUM(pattern.zero_bits, limit);
    analysis->lanes.patterns[carrier->id] = ir_is_integer(carrier->type)
                                                ? intern(analysis, &pattern, carrier->type)
                                                : loosen(analysis, first, carrier->type);
}

// A carrier keeps its pattern if each value only moves its bases, and as much of their alignment
// as those steps have.
static void give_next(struct analysis *analysis, const struct ir_value *carrier,
                      const struct ir_value *value) {
    pattern_ref known = analysis->lanes.patterns[carrier->id];
    pattern_ref next = pattern_of(analysis, value);
    if (!known) {
        return;
    }
    if (loosen(analysis, known, carrier->type) != loosen(analysis, next, carrier->type)) {
        set_flag(analysis, &analysis->is_varying[carrier->id]);
        return;
    }
    uint64_t steps = 0;
    for (int lane = 0; lane < IR_LANE_COUNT; lane++) {
        steps |= (uint64_t)next->offset[lane] - known->offset[lane];
    }
    int zero_bits = MINIMUM(next->zero_bits, zero_bits_of(steps));
    if (zero_bits < known->zero_bits) {
        analysis->lost_zero_bits[carrier->id] = IR_ALL_ZERO_BITS - zero_bits;
        analysis->changed = true;
    }
}

static void save(struct analysis *analysis, const struct ir_instruction *at) {
    const struct ir_value *slot = at->operands[0];
    if (analysis->lane_count < IR_LANE_COUNT) {
        set_flag(analysis, &analysis->is_varying[slot->id]);
    }
    bool *is_filled = &analysis->is_reached[slot->definition->id];
    (*is_filled ? give_next : give_first)(analysis, slot, at->operands[1]);
    *is_filled = true;
}

static void join_slices(struct analysis *analysis, const struct ir_instruction *slices) {
    for (uint32_t i = 0; i < slices->immediate.slices.uniform_count; i++) {
        analysis->lanes.patterns[slices->results[i].id] = analysis->uniform;
    }
    analysis->lane_count = IR_LANE_COUNT;
}

static void merge_results(struct analysis *analysis, const struct ir_instruction *at) {
    const struct ir_instruction *target = at->target;
    for (uint32_t i = 0; i < at->operand_count; i++) {
        pattern_ref *known = &analysis->lanes.patterns[target->results[i].id];
        pattern_ref given =
            loosen(analysis, pattern_of(analysis, at->operands[i]), target->results[i].type);
        bool agrees =
            target->opcode != IR_FUNCTION && (!analysis->is_reached[target->id] || given == *known);
        *known = agrees && !analysis->lanes.constructs[target->id].is_divergent ? given : NULL;
    }
    analysis->is_reached[target->id] = true;
}

// `at` is a BREAK or a RETURN.
static void leave(struct analysis *analysis, const struct ir_instruction *at) {
    const struct ir_instruction *target = at->opcode == IR_BREAK ? at->target : NULL;
    bool others_wait = false;
    for (const struct ir_instruction *around = at->region->owner; around != target;
         around = around->region->owner) {
        struct ir_construct_lanes *crossed = &analysis->lanes.constructs[around->id];
        crossed->is_escaped = true;
        if (around->opcode == IR_EACH_SIMDGROUP) {
            return; // The threadgroup goes on without the lanes that returned.
        }
        others_wait |= crossed->is_divergent;
    }
    if (!target) {
        return;
    }
    if (target->opcode == IR_EACH_SLICE) {
        join_slices(analysis, target);
        return;
    }
    struct ir_construct_lanes *construct = &analysis->lanes.constructs[target->id];
    if (others_wait) {
        set_flag(analysis, &construct->is_divergent);
    }
    merge_results(analysis, at);
}

static void visit(struct analysis *analysis, const struct ir_instruction *at) {
    analysis->is_reached[at->id] = false;
    switch (at->opcode) {
    case IR_IF:
        analysis->lanes.constructs[at->id].is_divergent |= !has_uniform_operands(analysis, at);
        break;
    case IR_BLOCK:
    case IR_EACH_SIMDGROUP:
    case IR_SLOT:
        break;
    case IR_EACH_SLICE:
        analysis->lane_count = at->immediate.slices.lane_count;
        break;
    case IR_LOOP:
        for (uint32_t i = 0; i < at->operand_count; i++) {
            give_first(analysis, &at->parameters[i], at->operands[i]);
        }
        break;
    case IR_CONTINUE:
        for (uint32_t i = 0; i < at->operand_count; i++) {
            give_next(analysis, &at->target->parameters[i], at->operands[i]);
        }
        break;
    case IR_SAVE:
        save(analysis, at);
        break;
    case IR_BREAK:
    case IR_RETURN:
        leave(analysis, at);
        break;
    default: {
        pattern_ref pattern = at->result_count ? result_pattern(analysis, at) : NULL;
        if (analysis->lane_count == 1 && !(pattern && pattern->is_uniform)) {
            pattern = analysis->uniform;
        }
        for (uint32_t i = 0; i < at->result_count; i++) {
            analysis->lanes.patterns[at->results[i].id] = pattern;
        }
    }
    }
}

static struct ir_lanes analyze(struct arena *arena, const struct ir_shader *shader,
                               struct ir_lane_layout layout, bool spans_threadgroup) {
    const struct ir_code *code = shader->code;
    struct analysis analysis = {
        .arena = arena,
        .shader = shader,
        .layout = layout,
        .lanes.patterns = ARENA_ARRAY(arena, pattern_ref, code->value_count),
        .lanes.constructs = ARENA_ARRAY(arena, struct ir_construct_lanes, code->instruction_count),
        .is_varying = ARENA_ARRAY(arena, bool, code->value_count),
        .lost_zero_bits = ARENA_ARRAY(arena, uint8_t, code->value_count),
        .is_reached = ARENA_ARRAY(arena, bool, code->instruction_count),
        .spans_threadgroup = spans_threadgroup,
        .lane_count = IR_LANE_COUNT,
        .changed = true,
    };
    ir_find_ranges(arena, shader, layout, &analysis.lanes);
    analysis.uniform = staircase(&analysis, 1, 1, 0);
    while (analysis.changed) {
        analysis.changed = false;
        for (const struct ir_instruction *at = code->body->first; at; at = ir_next_in_program(at)) {
            visit(&analysis, at);
        }
    }
    return analysis.lanes;
}

struct ir_lanes ir_analyze_lanes(struct arena *arena, const struct ir_shader *shader,
                                 struct ir_lane_layout layout) {
    return analyze(arena, shader, layout, false);
}

struct ir_lanes ir_analyze_threadgroup(struct arena *arena, const struct ir_shader *shader,
                                       struct ir_lane_layout layout) {
    return analyze(arena, shader, layout, true);
}
