// The internals of the lane analysis. Code outside it needs only lanes.h.
#pragma once

#include "ir/analysis/lanes.h"

typedef const struct ir_lane_pattern *pattern_ref;

struct lane_analysis {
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

static inline int zero_bits_of(uint64_t bits) {
    return bits ? __builtin_ctzll(bits) : IR_ALL_ZERO_BITS;
}

// lane_patterns.c

bool pattern_offsets_follow_classes(pattern_ref pattern);
pattern_ref pattern_intern(struct lane_analysis *analysis, struct ir_lane_pattern *pattern,
                           enum ir_type type);
// Lane l is an unknown base plus l / divisor % modulus.
pattern_ref pattern_staircase(struct lane_analysis *analysis, int divisor, int modulus,
                              int zero_bits);
pattern_ref pattern_constant(struct lane_analysis *analysis, int64_t value, enum ir_type type);
pattern_ref pattern_of(struct lane_analysis *analysis, const struct ir_value *value);
// Keeps only the differences within each class, which is what survives adding a uniform value.
pattern_ref pattern_loosen(struct lane_analysis *analysis, pattern_ref pattern, enum ir_type type);
// Puts lanes in one class if they share a class in all operands, and an offset too if asked.
// Returns false if that makes too many classes.
bool pattern_refine(struct ir_lane_pattern *result, const pattern_ref *operands, uint32_t count,
                    bool by_offset);
// How many low bits are zero in every lane's whole value.
int pattern_alignment(pattern_ref pattern);
// True if the base and the offsets have no bit in common, so that their sum carries nowhere.
bool pattern_is_carry_free(pattern_ref pattern);
// What holds in every slice of a pattern.
pattern_ref pattern_slice(struct lane_analysis *analysis, pattern_ref whole, enum ir_type type);

// lane_arithmetic.c

bool pattern_has_uniform_operands(struct lane_analysis *analysis, const struct ir_instruction *at);
pattern_ref pattern_of_arithmetic(struct lane_analysis *analysis, const struct ir_instruction *at);
