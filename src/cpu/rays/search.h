// The search for the next hit of each ray of a SIMD-group.
//
// Which hit is nearest does not depend on the tree or on the way through it: a primitive's distance
// is kept inside its own padded box, every node's box holds that one, and ties go to the lowest
// numbers. So rays may go alone or in packets, and the result has the same bits. A search for any
// hit visits children in a fixed order, which is the same both ways.
#pragma once

#include "cpu/isa.h"
#include "cpu/rays/layout.h"
#include "cpu/runtime/routines.h"

enum {
    RAY_STACK_SIZE = RAY_TREE_HEIGHT_LIMIT * RAY_NODE_WIDTH
};

// A search for rays that have the same structure and options.
struct ray_search {
    const struct cpu_allocation *allocations;
    const atomic_uint *stop;
    uint32_t options;
    uint32_t running; // The lanes that may still find a better hit.
    const union cpu_ray_row *operands;
    // By `enum ir_hit_word`. If there is none, its distance is -1.
    const union cpu_ray_row *previous;
    union cpu_ray_row *best; // If there is none, its distance is the ray's maximum.
    uint32_t instances[IR_RAY_MOST_LEVELS];
};

// The rays inside one structure, in its space.
struct ray_level {
    union cpu_ray_row origin[3];
    union cpu_ray_row direction[3];
    union cpu_ray_row start, end; // What is left of each ray within the instances' boxes.
    union cpu_ray_row axes;       // See `struct ray_axes`.
    struct ray_search *search;
    struct ray_structure structure;
    uint32_t depth;   // How many instances it is in.
    uint32_t options; // The search's, as those instances have changed them.
};

struct ray_hit {
    enum ir_hit_type type;
    uint32_t geometry_word; // From RAY_ROW_GEOMETRY.
    uint32_t primitive;
    float distance, u, v;
    bool is_front_facing;
};

static inline uint64_t ray_structure_address(const union cpu_ray_row *operands, uint32_t lane) {
    return (uint64_t)operands[IR_RAY_STRUCTURE + 1].words[lane] << 32 |
           operands[IR_RAY_STRUCTURE].words[lane];
}

static inline bool ray_is_opaque(uint32_t options, uint32_t geometry_word) {
    return options & IR_RAY_FORCES_OPAQUE ||
           (geometry_word & RAY_IS_OPAQUE && !(options & IR_RAY_FORCES_NON_OPAQUE));
}

static inline bool ray_culls_opacity(uint32_t options, bool is_opaque) {
    return options & (is_opaque ? IR_RAY_CULLS_OPAQUE : IR_RAY_CULLS_NON_OPAQUE);
}

// The distances between which a lane's next hit can be.
static inline float ray_nearest(const struct ray_level *level, uint32_t lane) {
    return MAXIMUM(level->search->previous[IR_HIT_DISTANCE].floats[lane],
                   level->start.floats[lane]);
}

static inline float ray_farthest(const struct ray_level *level, uint32_t lane) {
    return MINIMUM(level->search->best[IR_HIT_DISTANCE].floats[lane], level->end.floats[lane]);
}

// Makes a hit the lane's best, if it comes after the previous one and before the best so far. The
// hit must lie between the two distances above, and have passed face culling.
void ray_consider_hit(const struct ray_level *level, uint32_t lane, const struct ray_hit *hit);

// `floats` has four Bézier points with their radii. Sets the distance and `u` of a hit.
bool ray_intersect_curve(const float origin[3], const float direction[3], const float floats[16],
                         struct ray_hit *hit);

// Searches below a link for one ray.
CPU_SIMD_DECLARE(void, ray_trace_single,
                 (const struct ray_level *level, const struct ray_tree_view *tree, uint32_t lane,
                  uint32_t link));
// The same for rays that have the same axes.
CPU_SIMD_DECLARE(void, ray_trace_packet,
                 (const struct ray_level *level, const struct ray_tree_view *tree, uint32_t lanes));
CPU_SIMD_DECLARE(void, ray_enter_instance,
                 (const struct ray_level *outer, uint32_t index, uint32_t lanes));
// IR_RAY_TRACE.
CPU_SIMD_DECLARE(void, ray_trace,
                 (const struct cpu_allocation *allocations, const atomic_uint *stop,
                  struct cpu_ray_frame *frame, uint32_t lanes));
