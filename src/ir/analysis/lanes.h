// How values differ between the 32 threads of a SIMD-group, and which constructs those threads
// leave at different times.
//
// "Uniform, consecutive or varying" is too coarse for kernels. In a 16x16 threadgroup the index
// y * width + x is neither: it is two runs of 16 whose distance is known only at run time. So the
// lanes are divided into classes, and a value is its class's unknown base plus a known offset:
//
//     value[lane] = base[class_of[lane]] + offset[lane]
//
// This holds in lanes that are switched off too, so long as a back end computes them as well.
// Inside an EACH_SLICE a pattern speaks of one slice, and repeats itself to fill the 32 lanes.
#pragma once

#include "ir/ir.h"

enum {
    IR_MAX_LANE_CLASSES = 8,
    IR_ALL_ZERO_BITS = 64,
};

// Widening an integer spoils the equation if the narrow sum wrapped around in some lanes.
enum ir_lane_wrapping {
    IR_LANES_EXACT,
    IR_LANES_MAY_WRAP,           // In one sum, which shows in the lanes with the extreme offsets.
    IR_LANES_MAY_WRAP_UNEQUALLY, // In any way, so that even lanes with one offset may differ.
};

// Patterns are interned by their bytes, so this has no padding, and equal ones are one object.
struct ir_lane_pattern {
    int64_t offset[IR_LANE_COUNT];
    uint8_t class_of[IR_LANE_COUNT]; // Numbered in order of their first lanes.
    uint16_t class_count;
    uint16_t zero_bits; // How many low bits of every base are zero.
    uint16_t wrapping;  // enum ir_lane_wrapping
    uint16_t is_uniform;
};

// Which threads of a threadgroup share a SIMD-group. It has no padding.
struct ir_lane_layout {
    // The lanes form rows of this many neighbours in x, one above another. 0 if they are not so
    // regular.
    uint8_t row_length;
    bool is_aligned;        // In the grid, that block starts at a multiple of its own size.
    bool has_exact_size;    // Every threadgroup reaches the limit below.
    bool is_full;           // Every SIMD-group starts with all its lanes on.
    uint16_t size_limit[3]; // No threadgroup is larger along any axis. Zeros if that is not known.
};

// The `row_length` of threadgroups of this size.
static inline uint8_t ir_row_length_of(const uint32_t size[3]) {
    if (size[0] % IR_LANE_COUNT == 0 || size[1] * size[2] == 1) {
        return IR_LANE_COUNT;
    }
    bool is_regular =
        IR_LANE_COUNT % size[0] == 0 && (size[2] == 1 || size[0] * size[1] % IR_LANE_COUNT == 0);
    return is_regular ? size[0] : 0;
}

// The layout of a grid of many whole threadgroups of this size.
static inline struct ir_lane_layout ir_layout_of_threadgroups(const uint32_t size[3]) {
    uint8_t length = ir_row_length_of(size);
    return (struct ir_lane_layout){
        .row_length = length,
        .is_aligned = length && size[0] % length == 0 && size[1] % (IR_LANE_COUNT / length) == 0,
        .has_exact_size = true,
        .is_full = size[0] * size[1] * size[2] % IR_LANE_COUNT == 0,
        .size_limit = {size[0], size[1], size[2]},
    };
}

// The bounds of an integer, read as signed, in any lane that is on or off.
struct ir_range {
    int64_t low;
    int64_t high;
    bool is_known; // Meaningful only in `ir_lanes.ranges`.
};

struct ir_construct_lanes {
    // Lanes reach its end at different times, so they have to be collected under masks.
    bool is_divergent;
    bool is_escaped; // Some lanes may leave for an outer construct, or return.
};

struct ir_lanes {
    // By value id. NULL if nothing is known.
    const struct ir_lane_pattern **patterns;
    struct ir_construct_lanes *constructs; // By instruction id.
    struct ir_range *ranges;               // By value id; see `ir_range_of`.
};

// The result lives in `arena`. `layout` matters only to kernels.
struct ir_lanes ir_analyze_lanes(struct arena *arena, const struct ir_shader *shader,
                                 struct ir_lane_layout layout);

// The same for a whole threadgroup: uniform then means the same in all of its threads.
struct ir_lanes ir_analyze_threadgroup(struct arena *arena, const struct ir_shader *shader,
                                       struct ir_lane_layout layout);

// The part of the analysis that sets `ranges`.
void ir_find_ranges(struct arena *arena, const struct ir_shader *shader,
                    struct ir_lane_layout layout, struct ir_lanes *lanes);

struct ir_range ir_range_of(const struct ir_lanes *lanes, const struct ir_value *value);

// Whether an ADD, SUBTRACT or MULTIPLY may leave the range of its type as a signed one.
bool ir_can_overflow(const struct ir_lanes *lanes, const struct ir_instruction *at);

// The unsigned form of a signed division or remainder whose operands are never negative, which is
// cheaper and keeps patterns. Otherwise the instruction's own opcode.
static inline enum ir_opcode ir_simplest_opcode(const struct ir_lanes *lanes,
                                                const struct ir_instruction *at) {
    if ((at->opcode != IR_DIVIDE_SIGNED && at->opcode != IR_REMAINDER_SIGNED) ||
        ir_range_of(lanes, at->operands[0]).low < 0 ||
        ir_range_of(lanes, at->operands[1]).low < 0) {
        return at->opcode;
    }
    return at->opcode == IR_DIVIDE_SIGNED ? IR_DIVIDE_UNSIGNED : IR_REMAINDER_UNSIGNED;
}

static inline bool ir_is_uniform(const struct ir_lanes *lanes, const struct ir_value *value) {
    const struct ir_lane_pattern *pattern = lanes->patterns[value->id];
    return ir_is_constant(value) || (pattern && pattern->is_uniform);
}

// True if the offsets are the values themselves.
static inline bool ir_pattern_is_constant(const struct ir_lane_pattern *pattern) {
    return pattern && pattern->zero_bits == IR_ALL_ZERO_BITS;
}
