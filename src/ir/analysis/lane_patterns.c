// Makes lane patterns, each in a canonical form and interned, so that equal ones are one object.
#include "ir/analysis/lane_analysis.h"
#include "ir/fold.h"
#include <string.h>

bool pattern_offsets_follow_classes(pattern_ref pattern) {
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

pattern_ref pattern_intern(struct lane_analysis *analysis, struct ir_lane_pattern *pattern,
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
    pattern->is_uniform = pattern->class_count == 1 && pattern_offsets_follow_classes(pattern) &&
                          pattern->wrapping != IR_LANES_MAY_WRAP_UNEQUALLY;
    return map_insert(analysis->arena, &analysis->interned, pattern, sizeof *pattern)->key;
}

pattern_ref pattern_staircase(struct lane_analysis *analysis, int divisor, int modulus,
                              int zero_bits) {
    struct ir_lane_pattern pattern = {.class_count = 1, .zero_bits = zero_bits};
    for (int lane = 0; lane < IR_LANE_COUNT; lane++) {
        pattern.offset[lane] = lane / divisor % modulus;
    }
    return pattern_intern(analysis, &pattern, IR_I32);
}

pattern_ref pattern_constant(struct lane_analysis *analysis, int64_t value, enum ir_type type) {
    struct ir_lane_pattern pattern = {.class_count = 1, .zero_bits = IR_ALL_ZERO_BITS};
    for (int lane = 0; lane < IR_LANE_COUNT; lane++) {
        pattern.offset[lane] = value;
    }
    return pattern_intern(analysis, &pattern, type);
}

pattern_ref pattern_of(struct lane_analysis *analysis, const struct ir_value *value) {
    pattern_ref *known = &analysis->lanes.patterns[value->id];
    if (ir_is_constant(value) && !*known) {
        *known = pattern_constant(analysis, (int64_t)value->bits, value->type);
    }
    return *known;
}

pattern_ref pattern_loosen(struct lane_analysis *analysis, pattern_ref pattern, enum ir_type type) {
    if (!pattern || pattern->is_uniform) {
        return pattern ? analysis->uniform : NULL;
    }
    struct ir_lane_pattern loose = *pattern;
    loose.zero_bits = 0;
    return pattern_intern(analysis, &loose, type);
}

bool pattern_refine(struct ir_lane_pattern *result, const pattern_ref *operands, uint32_t count,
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

int pattern_alignment(pattern_ref pattern) {
    uint64_t offsets = 0;
    for (int lane = 0; lane < IR_LANE_COUNT; lane++) {
        offsets |= pattern->offset[lane];
    }
    return MINIMUM(pattern->zero_bits, zero_bits_of(offsets));
}

bool pattern_is_carry_free(pattern_ref pattern) {
    bool fits = pattern->wrapping == IR_LANES_EXACT;
    for (int lane = 0; lane < IR_LANE_COUNT; lane++) {
        fits &= (uint64_t)pattern->offset[lane] >> MINIMUM(pattern->zero_bits, 63) == 0;
    }
    return fits;
}

// Whether two lanes of a slice are in one class and as far apart, whichever slice that is.
static bool move_together(pattern_ref whole, uint32_t lane, uint32_t other, uint32_t lane_count) {
    uint64_t distance = (uint64_t)whole->offset[lane] - whole->offset[other];
    bool are_together = true;
    for (uint32_t first = 0; first < IR_LANE_COUNT; first += lane_count) {
        are_together &=
            whole->class_of[first + lane] == whole->class_of[first + other] &&
            (uint64_t)whole->offset[first + lane] - whole->offset[first + other] == distance;
    }
    return are_together;
}

pattern_ref pattern_slice(struct lane_analysis *analysis, pattern_ref whole, enum ir_type type) {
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
    return slice.class_count <= IR_MAX_LANE_CLASSES ? pattern_intern(analysis, &slice, type) : NULL;
}
