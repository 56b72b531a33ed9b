// A draw's pipeline and encoder state, turned into the numbers that the inner loops use.
#pragma once

#include "cpu/raster/pipeline.h"

enum {
    RASTER_SUBPIXEL_BITS = 8,
    RASTER_PIXEL = 1 << RASTER_SUBPIXEL_BITS,
    // Only triangles that leave these bounds, in pixels, are clipped at the sides. The span is
    // under 2^15, so that differences of snapped coordinates are under 2^23: they are exact as
    // floats, and an edge function changes by less than 2^30 across a tile.
    RASTER_GUARD_LOW = -6144,
    RASTER_GUARD_HIGH = PW_MAX_TEXTURE_SIZE + 6144,
};

// The pixels that have a sample between two coordinates, where `reach` is the distance from a
// pixel's centre to its outermost samples. A sample on the right or lower bound is never covered.
#define RASTER_FIRST_PIXEL(lowest, reach) \
    (((lowest) + (RASTER_PIXEL / 2 - 1 - (reach))) >> RASTER_SUBPIXEL_BITS)
#define RASTER_LAST_PIXEL(highest, reach) \
    (((highest) - (RASTER_PIXEL / 2 + 1 - (reach))) >> RASTER_SUBPIXEL_BITS)

// Pixels, with both ends included. Empty if a minimum is above its maximum.
struct raster_box {
    int32_t minimum[2];
    int32_t maximum[2];
};

struct raster_viewport {
    float scale[3], offset[3];         // To subpixels, and to depth.
    float guard_low[2], guard_high[2]; // The guard band, as x / w and y / w.
    float depth_low, depth_high;
    struct raster_box box; // What the viewport, the scissor and the target have in common.
};

// A comparison is the set of outcomes that pass.
enum raster_outcome {
    OUTCOME_LESS = 1,
    OUTCOME_EQUAL = 2,
    OUTCOME_GREATER = 4,
    OUTCOME_ANY = 7,
};

struct raster_stencil {
    uint32_t outcomes;
    int32_t reference, read_mask, write_mask;
    pw_stencil_operation on_failure, on_depth_failure, on_pass;
};

// What happens between coverage and shading.
enum raster_early_test {
    EARLY_NONE,
    EARLY_DEPTH,
    EARLY_DEPTH_STENCIL,
};

// For a draw whose depth and stencil tests come after shading: which fragments can be rejected
// before.
enum raster_rejection {
    REJECT_NOTHING,
    REJECT_SURE_FAILURES, // The rest are tested in full after shading.
    REJECT_ALL_FAILURES,  // After shading, the rest only have their depth written.
};

struct raster_draw {
    const struct backend_draw *source;
    const struct raster_pipeline *pipeline;
    const struct backend_render_state *state;
    uint32_t viewport_index;
    struct raster_viewport viewport;

    bool clips_depth;
    bool draws_squares; // Each point stays whole: see `struct raster_triangle`.
    bool front_is_clockwise;
    bool has_depth_bias;
    bool has_unorm_depth; // Tiles then hold depth times 65535, as whole floats.
    bool uses_depth, writes_depth, uses_stencil;
    uint32_t depth_outcomes;
    uint32_t promised_outcomes;       // Those that may still pass once the shader has moved depth.
    struct raster_stencil stencil[2]; // Front, back.
    enum raster_early_test early_test;
    enum raster_rejection rejection;
    bool keeps_nearest;    // Each sample keeps its nearest fragment, and the others have no effect.
    uint32_t corner_count; // Of each primitive.
};

// Cheap when `source` shares its state with the draw that `draw` last described. Zero `draw` at
// the start of each pass.
void raster_draw_select(struct raster_draw *draw, const pw_render_pass_descriptor *pass,
                        const struct backend_draw *source, uint32_t viewport_index);

// `viewport_index` may be anything: one that is out of range selects the first.
struct raster_viewport raster_viewport_of(const struct raster_draw *draw, uint32_t viewport_index);

static inline uint32_t raster_corner_count(pw_primitive_type type) {
    bool is_line = type == PW_PRIMITIVE_TYPE_LINE || type == PW_PRIMITIVE_TYPE_LINE_STRIP;
    return type == PW_PRIMITIVE_TYPE_POINT ? 1 : is_line ? 2 : 3;
}

static inline bool raster_is_strip(pw_primitive_type type) {
    return type == PW_PRIMITIVE_TYPE_TRIANGLE_STRIP || type == PW_PRIMITIVE_TYPE_LINE_STRIP;
}

static inline bool raster_tests_in_full_late(const struct raster_draw *draw) {
    return draw->pipeline->tests_late && (draw->uses_depth || draw->uses_stencil) &&
           draw->rejection != REJECT_ALL_FAILURES;
}

// OUTCOME_LESS or OUTCOME_GREATER if the depth test passes that outcome and not the other.
// Otherwise 0.
static inline uint32_t raster_depth_direction(const struct raster_draw *draw) {
    uint32_t outcomes = draw->depth_outcomes & ~OUTCOME_EQUAL;
    return outcomes == (OUTCOME_LESS | OUTCOME_GREATER) ? 0 : outcomes;
}

// A positive area is clockwise on the screen.
static inline bool raster_is_front_facing(const struct raster_draw *draw, float area) {
    return (area > 0) == draw->front_is_clockwise;
}

static inline bool raster_is_culled(const struct raster_draw *draw, bool is_front_facing) {
    return draw->state->cull_mode == (is_front_facing ? PW_CULL_MODE_FRONT : PW_CULL_MODE_BACK);
}
