// Depth across a triangle, and the depth and stencil tests.
//
// Every path that needs a depth gets it from the same plane by the same arithmetic, from exact
// distances to the first corner. So it does not depend on the tile, the path or the vector width.
#pragma once

#include "backend/rasterization.h"
#include "cpu/raster/tile/tile.h"
#include "cpu/raster/vectors.h"

// The pixel of each lane within a span, for the vector that starts at lane `first`.
#define LANE_COLUMNS(first) (((SIMD_LANE_NUMBERS + (first)) >> 2 << 1) + (SIMD_LANE_NUMBERS & 1))
#define LANE_ROWS (SIMD_LANE_NUMBERS >> 1 & 1)

// Where each row or column of quads starts in a tile, in subpixels.
#define QUAD_PLACES(i) 512.0F * (i), 512.0F * ((i) + 1), 512.0F * ((i) + 2), 512.0F * ((i) + 3)
static const float raster_quad_places[QUADS_ACROSS] = {
    QUAD_PLACES(0),  QUAD_PLACES(4),  QUAD_PLACES(8),  QUAD_PLACES(12),
    QUAD_PLACES(16), QUAD_PLACES(20), QUAD_PLACES(24), QUAD_PLACES(28)};

// A triangle in each lane.
struct raster_shape {
    simd_int origin[2];     // The first corner.
    simd_float sides[2][2]; // From the first corner to the second and to the third, as x and y.
    simd_float inverse_area;
    simd_float z[3];
};

// A triangle for each quad, from the cells of position at its corners.
SIMD_INLINE struct raster_shape raster_shape_of_cells(const simd_int corners[3],
                                                      simd_float inverse_area) {
    struct raster_shape shape = {
        .origin = {simd_spread(corners[0], 0), simd_spread(corners[0], 1)},
        .inverse_area = inverse_area,
    };
    SIMD_UNROLL
    for (int corner = 0; corner < 3; corner++) {
        shape.z[corner] = (simd_float)simd_spread(corners[corner], 2);
        simd_int side =
            (simd_int)simd_to_float((simd_int)((simd_uint)corners[corner] - (simd_uint)corners[0]));
        if (corner > 0) {
            shape.sides[corner - 1][0] = (simd_float)simd_spread(side, 0);
            shape.sides[corner - 1][1] = (simd_float)simd_spread(side, 1);
        }
    }
    return shape;
}

SIMD_INLINE void raster_repeat_corners(const union raster_cell *cells,
                                       const struct raster_triangle *triangle,
                                       simd_int corners[3]) {
    SIMD_UNROLL
    for (int corner = 0; corner < 3; corner++) {
        corners[corner] = simd_repeat_quad(raster_cell_at(cells, triangle->corners[corner]));
    }
}

// One triangle, in every lane.
SIMD_INLINE struct raster_shape raster_shape_of(const union raster_cell *cells,
                                                const struct raster_triangle *triangle) {
    simd_int corners[3];
    raster_repeat_corners(cells, triangle, corners);
    return raster_shape_of_cells(corners, simd_splat_float(triangle->inverse_area));
}

struct raster_depth_plane {
    simd_float at_origin;
    simd_float slopes[2]; // The change of depth for each subpixel, along x and y.
};

SIMD_INLINE simd_float raster_clamp_bias(const struct backend_render_state *state,
                                         simd_float bias) {
    simd_float limit = simd_splat_float(state->depth_bias_clamp);
    return state->depth_bias_clamp > 0   ? simd_minimum_float(bias, limit)
           : state->depth_bias_clamp < 0 ? simd_maximum_float(bias, limit)
                                         : bias;
}

// The constant part of a bias counts steps of the depth format, at the triangle's largest depth.
// Apple's GPUs round the biased depth toward zero, so the least negative bias brings a triangle
// nearer. Rounding the bias down to whole steps does that without a cost for each pixel.
SIMD_INLINE simd_float raster_depth_bias(const struct raster_draw *draw,
                                         const struct raster_shape *shape,
                                         const simd_float slopes[2]) {
    const struct backend_render_state *state = draw->state;
    simd_float slope = simd_maximum_float(simd_absolute(slopes[0]), simd_absolute(slopes[1]));
    simd_float from_slope = slope * (RASTER_PIXEL * state->depth_slope_scale);
    simd_float largest = simd_maximum_float(simd_absolute(shape->z[0]), simd_absolute(shape->z[1]));
    largest = simd_maximum_float(largest, simd_absolute(shape->z[2]));
    simd_float step = (simd_float)((simd_int)largest & 0x7f800000) * 0x1p-23F;
    simd_float constant =
        draw->has_unorm_depth
            ? simd_splat_float(backend_unorm_depth_bias(state->depth_bias) / 65535)
            : step * state->depth_bias;
    simd_float bias = raster_clamp_bias(state, constant + from_slope);
    simd_float steps = bias / step;
    return simd_select_float(simd_absolute(steps) < 0x1p23F, simd_floor(steps) * step, bias);
}

SIMD_INLINE struct raster_depth_plane raster_depth_plane(const struct raster_draw *draw,
                                                         const struct raster_shape *shape) {
    simd_float first = shape->z[1] - shape->z[0];
    simd_float second = shape->z[2] - shape->z[0];
    struct raster_depth_plane plane = {
        shape->z[0],
        {(first * shape->sides[1][1] - second * shape->sides[0][1]) * shape->inverse_area,
         (second * shape->sides[0][0] - first * shape->sides[1][0]) * shape->inverse_area},
    };
    if (draw->has_depth_bias) {
        plane.at_origin += raster_depth_bias(draw, shape, plane.slopes);
    }
    return plane;
}

// `x` and `y` are measured from the first corner.
SIMD_INLINE simd_float raster_depth_at(const struct raster_depth_plane *plane, simd_float x,
                                       simd_float y) {
    return simd_multiply_add(plane->slopes[0], x,
                             simd_multiply_add(plane->slopes[1], y, plane->at_origin));
}

// What the tests need of the draw. Inner loops keep it in a local variable, and so in registers.
struct raster_depth_test {
    uint32_t outcomes;
    int32_t write_mask;
    float low, high;
    bool is_unorm;
    bool is_as_stored; // Every depth is a float that needs no clamping.
};

SIMD_INLINE struct raster_depth_test raster_depth_test(const struct raster_draw *draw,
                                                       uint32_t outcomes, bool writes) {
    const struct raster_viewport *viewport = &draw->viewport;
    return (struct raster_depth_test){
        .outcomes = outcomes,
        .write_mask = writes ? -1 : 0,
        .low = draw->has_unorm_depth ? CLAMP(viewport->depth_low, 0, 1) : viewport->depth_low,
        .high = draw->has_unorm_depth ? CLAMP(viewport->depth_high, 0, 1) : viewport->depth_high,
        .is_unorm = draw->has_unorm_depth,
    };
}

// A depth as a tile holds it. Adding 2^23 leaves no bits for a fraction, so it rounds.
SIMD_INLINE simd_float raster_depth_to_store(const struct raster_depth_test *test,
                                             simd_float depth) {
    if (test->is_as_stored) {
        return depth;
    }
    depth = simd_clamp_float(depth, test->low, test->high);
    return __builtin_expect(test->is_unorm, false) ? (depth * 65535 + 0x1p23F) - 0x1p23F : depth;
}

// `less` and `at_most` are the two comparisons, as masks or as bits.
#define RASTER_PASSING(outcomes, less, at_most)                \
    (((less) & -(int32_t)((outcomes)&1)) |                     \
     ((at_most) & ~(less) & -(int32_t)((outcomes) >> 1 & 1)) | \
     (~(at_most) & -(int32_t)((outcomes) >> 2)))

// Returns the lanes that pass, and writes their depth. A lane whose depth is all ones is not
// covered.
SIMD_INLINE quad_int raster_test_depth(const struct raster_depth_test *test, int32_t *stored_at,
                                       quad_float depth) {
    quad_float stored = (quad_float)quad_load(stored_at);
    quad_int passed = depth < stored;
    if (test->outcomes != OUTCOME_LESS) {
        passed = RASTER_PASSING(test->outcomes, passed, depth <= stored) & ((quad_int)depth != -1);
    }
    // The next triangle often has to wait for this store, and a minimum is ready sooner than a
    // comparison and a choice.
    quad_store(stored_at,
               test->outcomes == OUTCOME_LESS && test->write_mask
                   ? (quad_int)quad_minimum_float(depth, stored)
                   : quad_select(passed & test->write_mask, (quad_int)depth, (quad_int)stored));
    return passed;
}

// One comparison is enough for the four tests that keep the nearest.
SIMD_INLINE simd_lanes raster_compare_depths(uint32_t outcomes, simd_lanes covered,
                                             simd_float depth, simd_float stored) {
    switch (outcomes) {
    case OUTCOME_LESS:
        return SIMD_LESS_AMONG(covered, depth, stored);
    case OUTCOME_LESS | OUTCOME_EQUAL:
        return SIMD_AT_MOST_AMONG(covered, depth, stored);
    case OUTCOME_GREATER:
        return SIMD_ABOVE_AMONG(covered, depth, stored);
    case OUTCOME_GREATER | OUTCOME_EQUAL:
        return SIMD_NOT_LESS_AMONG(covered, depth, stored);
    default:
        return covered & RASTER_PASSING(outcomes, SIMD_LESS_AMONG(covered, depth, stored),
                                        SIMD_AT_MOST_AMONG(covered, depth, stored));
    }
}

// The same for the `covered` lanes of a whole vector. It returns a bit for each lane.
SIMD_INLINE uint32_t raster_test_depths_where(const struct raster_depth_test *test,
                                              int32_t *stored_at, simd_float depth,
                                              simd_lanes covered) {
    simd_float stored = simd_load_float(stored_at);
    simd_lanes passed = raster_compare_depths(test->outcomes, covered, depth, stored);
    if (test->write_mask) {
        simd_store_float(stored_at, simd_select_lanes(passed, depth, stored));
    }
    return simd_lanes_to_bits(passed);
}

SIMD_INLINE uint32_t raster_test_depths(const struct raster_depth_test *test, int32_t *stored_at,
                                        simd_float depth, uint32_t covered) {
    return raster_test_depths_where(test, stored_at, depth, simd_lanes_from_bits(covered, 0));
}

SIMD_INLINE simd_int raster_apply_stencil(pw_stencil_operation operation, simd_int stored,
                                          simd_int reference) {
    switch (operation) {
    case PW_STENCIL_OPERATION_ZERO:
        return simd_splat(0);
    case PW_STENCIL_OPERATION_REPLACE:
        return reference;
    case PW_STENCIL_OPERATION_INCREMENT_CLAMP:
        return simd_minimum(stored + 1, simd_splat(255));
    case PW_STENCIL_OPERATION_DECREMENT_CLAMP:
        return simd_maximum(stored - 1, simd_splat(0));
    case PW_STENCIL_OPERATION_INVERT:
        return ~stored;
    case PW_STENCIL_OPERATION_INCREMENT_WRAP:
        return stored + 1;
    case PW_STENCIL_OPERATION_DECREMENT_WRAP:
        return stored - 1;
    default:
        return stored;
    }
}

// One sample of a vector of pixels, on its way through both tests.
struct raster_candidates {
    simd_float depth; // From `raster_depth_to_store`.
    simd_int reference;
    const struct raster_stencil *stencil;
    uint32_t covered; // A bit for each lane.
    uint32_t quad;    // The vector's first quad.
    uint32_t sample;
};

SIMD_INLINE void raster_update_stencil(const struct raster_candidates *candidates,
                                       int32_t *stored_at, pw_stencil_operation operation,
                                       uint32_t lanes) {
    if (operation != PW_STENCIL_OPERATION_KEEP) {
        simd_int stored = simd_load(stored_at);
        simd_int changed = raster_apply_stencil(operation, stored, candidates->reference);
        simd_store_where(stored_at,
                         simd_select(simd_splat(candidates->stencil->write_mask), changed, stored),
                         lanes);
    }
}

// Runs whichever tests `draw` has, and returns the lanes that pass.
static inline uint32_t raster_test_candidates(const struct raster_tile *tile,
                                              const struct raster_draw *draw,
                                              const struct raster_depth_test *depth_test,
                                              const struct raster_candidates *candidates) {
    size_t word = (size_t)4 * candidates->quad;
    const struct raster_stencil *stencil = candidates->stencil;
    int32_t *stencil_at = NULL;
    uint32_t stencil_passed = candidates->covered;
    if (draw->uses_stencil) {
        stencil_at = raster_plane(tile, RASTER_STENCIL_TARGET, candidates->sample, 0) + word;
        simd_int difference = (candidates->reference & stencil->read_mask) -
                              (simd_load(stencil_at) & stencil->read_mask);
        stencil_passed &= RASTER_PASSING(stencil->outcomes, simd_mask_to_bits(difference),
                                         simd_mask_to_bits(difference - 1));
    }
    uint32_t passed = stencil_passed;
    if (draw->uses_depth) {
        int32_t *depth_at = raster_plane(tile, RASTER_DEPTH_TARGET, candidates->sample, 0) + word;
        passed = raster_test_depths(depth_test, depth_at, candidates->depth, stencil_passed);
    }
    if (stencil_at) {
        raster_update_stencil(candidates, stencil_at, stencil->on_failure,
                              candidates->covered & ~stencil_passed);
        raster_update_stencil(candidates, stencil_at, stencil->on_depth_failure,
                              stencil_passed & ~passed);
        raster_update_stencil(candidates, stencil_at, stencil->on_pass, passed);
    }
    return passed;
}
