// A vector of triangles, set up for finding the samples that they cover in a tile.
#pragma once

#include "cpu/raster/tile/depth_stencil.h"

// Edge e runs from corner e to the next. Its function is not negative on the inside:
//     steps[0] * (x - start[0]) + steps[1] * (y - start[1]) + bias
struct raster_edges {
    simd_int start[2];
    simd_int steps[2];
    simd_int bias; // -1 unless it is a top or a left edge, which owns the samples that lie on it.
};

// Coordinates are from the tile's corner.
struct raster_group {
    struct raster_edges edges[3];
    simd_int first[2], last[2]; // The pixels that each triangle may cover.
    simd_int triangles;
    simd_float inverse_area;
    struct raster_depth_plane depth;
    uint32_t small; // A bit for each lane whose triangle is small.
    bool counts;
    bool is_as_stored; // As in `struct raster_depth_test`.
};

SIMD_INLINE struct raster_depth_plane raster_plane_of_lane(const struct raster_group *group,
                                                           uint32_t lane) {
    return (struct raster_depth_plane){
        simd_splat_float(group->depth.at_origin[lane]),
        {simd_splat_float(group->depth.slopes[0][lane]),
         simd_splat_float(group->depth.slopes[1][lane])},
    };
}

// Rounding keeps the order of depths along an axis, so the extremes are at corners of the bounds.
SIMD_INLINE void raster_find_extreme_depths(const struct raster_group *group,
                                            simd_float extremes[2]) {
    simd_float places[2][2]; // Of the least depth and of the greatest.
    SIMD_UNROLL
    for (int axis = 0; axis < 2; axis++) {
        simd_int start = group->edges[0].start[axis];
        simd_float first = simd_to_float(group->first[axis] * RASTER_PIXEL - start);
        simd_float end = simd_to_float((group->last[axis] + 1) * RASTER_PIXEL - start);
        simd_lanes falls = simd_negative_lanes((simd_int)group->depth.slopes[axis]);
        places[0][axis] = simd_select_lanes(falls, end, first);
        places[1][axis] = simd_select_lanes(falls, first, end);
    }
    extremes[0] = raster_depth_at(&group->depth, places[0][0], places[0][1]);
    extremes[1] = raster_depth_at(&group->depth, places[1][0], places[1][1]);
}

// occlusion_simd.c: narrows the triangles' bounds, and returns those of `lanes` that are left.
CPU_SIMD_DECLARE(uint32_t, raster_leave_out_hidden,
                 (struct raster_tile * tile, struct raster_group *group, uint32_t lanes));

SIMD_INLINE struct raster_depth_test raster_early_depth_test(const struct raster_tile *tile) {
    return raster_depth_test(&tile->draw, tile->draw.depth_outcomes, tile->draw.writes_depth);
}

// Counts of a triangle's samples, for counters and visibility results.
struct raster_tally {
    uint64_t rejected_lanes, passed_samples;
};

SIMD_INLINE void raster_tally(struct raster_tally *tally, uint64_t covered, uint64_t passed) {
    tally->rejected_lanes += raster_count_lanes(covered) - raster_count_lanes(passed);
    tally->passed_samples += (uint64_t)__builtin_popcountll(passed);
}

// early_tests_simd.c: tests the group's fragments that lie between the end of the tile's list and
// `end`, and adds those that pass. It handles every test except a depth test alone.
CPU_SIMD_DECLARE(void, raster_test_early,
                 (struct raster_tile * tile, const struct raster_group *group,
                  const struct raster_fragments *end));

// Takes the fragments up to `end` into the tile's list. Without a fragment function, the tests were
// all that there was to do.
SIMD_INLINE void raster_keep_fragments(struct raster_tile *tile, const struct raster_group *group,
                                       const struct raster_fragments *end,
                                       struct raster_tally tally) {
    const struct raster_pipeline *pipeline = tile->draw.pipeline;
    if (pipeline->shaders[IR_STAGE_FRAGMENT].source) {
        tile->fragment_count = (uint32_t)(end - tile->fragments);
    }
    if (group->counts) {
        tile->worker->counters[PW_COUNTER_EARLY_DEPTH_REJECTED] += tally.rejected_lanes;
        raster_add_visible_samples(tile->worker->pass, &tile->draw,
                                   pipeline->tests_late ? 0 : tally.passed_samples);
    }
}

SIMD_INLINE void raster_add_untested(struct raster_tile *tile, const struct raster_group *group,
                                     const struct raster_fragments *end) {
    if (tile->draw.early_test == EARLY_NONE && !group->counts) {
        raster_keep_fragments(tile, group, end, (struct raster_tally){0});
    } else {
        CPU_SIMD_NAME(raster_test_early)(tile, group, end);
    }
}
