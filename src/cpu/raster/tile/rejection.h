// Depth tests before shading, for draws that may write depth only after it.
//
// The early tests cannot serve those draws, since what one triangle leaves for the next is not
// known until it has been shaded. So a fragment is tested as it joins the queue, where no other may
// claim its samples: the depth that it meets is then the one that a late test would meet.
//
// A range that is sorted from front to back needs one thing more. Between equal depths the order of
// drawing decides, so each sample also keeps the rank of the triangle that wrote it.
#pragma once

#include "cpu/raster/tile/depth_stencil.h"

struct raster_rejector {
    struct raster_depth_test test;
    struct raster_depth_plane plane;
    simd_float x, y;   // From the first corner to the centres of the tile's first pixels.
    uint32_t triangle; // The triangle that the members above describe.
    const int32_t *depths;
};

SIMD_INLINE int32_t raster_rank_of(const struct raster_queue *queue, uint32_t triangle) {
    return queue->first_rank + (int32_t)(triangle / sizeof(struct raster_triangle));
}

SIMD_INLINE struct raster_rejector raster_begin_rejecting(const struct raster_tile *tile) {
    const struct raster_draw *draw = &tile->queue.draw;
    return (struct raster_rejector){
        .test = raster_depth_test(draw, draw->promised_outcomes, false),
        .triangle = UINT32_MAX,
        .depths = raster_plane(tile, RASTER_DEPTH_TARGET, 0, 0),
    };
}

SIMD_INLINE void raster_reject_for(struct raster_rejector *rejector, const struct raster_tile *tile,
                                   uint32_t triangle) {
    const struct raster_store *store = tile->queue.store;
    struct raster_shape shape =
        raster_shape_of(store->cells.items, raster_triangle_at(store, triangle));
    rejector->plane = raster_depth_plane(&tile->queue.draw, &shape);
    rejector->x = simd_to_float((LANE_COLUMNS(0) + (int32_t)tile->origin[0]) * RASTER_PIXEL +
                                RASTER_PIXEL / 2 - shape.origin[0]);
    rejector->y = simd_to_float((LANE_ROWS + (int32_t)tile->origin[1]) * RASTER_PIXEL +
                                RASTER_PIXEL / 2 - shape.origin[1]);
    rejector->triangle = triangle;
}

// Among the lanes whose depth equals the stored one: those where the test goes the other way,
// because a triangle that is later in the order of drawing wrote that depth.
SIMD_INLINE uint32_t raster_overtaken_lanes(const struct raster_tile *tile, uint32_t triangle,
                                            size_t sample, size_t word) {
    simd_int ranks = simd_load(&tile->late.ranks[sample][word]);
    return simd_mask_to_bits(raster_rank_of(&tile->queue, triangle) - ranks);
}

// Returns what may pass of `coverage`, which lies in the span of `fragments`.
SIMD_INLINE uint64_t raster_reject(struct raster_rejector *rejector, struct raster_tile *tile,
                                   const struct raster_fragments *fragments, uint64_t coverage,
                                   uint32_t sample_count) {
    if (fragments->triangle != rejector->triangle) {
        raster_reject_for(rejector, tile, fragments->triangle);
    }
    // A shader's depth qualifier refers to the depth that the shader sees, which is at the pixel's
    // centre.
    bool is_at_centre = sample_count == 1 || tile->queue.draw.pipeline->writes_depth;
    size_t first_quad = fragments->quad / SPAN_QUADS * (size_t)SPAN_QUADS;
    uint64_t passed = 0;
#pragma GCC unroll 4
    for (size_t sample = 0; sample < sample_count; sample++) {
        const int32_t *place = raster_sample_places(sample_count)[sample];
        SIMD_UNROLL
        for (size_t part = 0; part < SPAN_QUADS; part += SIMD_QUADS) {
            size_t word = 4 * (first_quad + part);
            size_t shift = SPAN_LANES * sample + 4 * part;
            simd_float x = rejector->x + raster_quad_places[first_quad % QUADS_ACROSS + part];
            simd_float y = rejector->y + raster_quad_places[first_quad / QUADS_ACROSS];
            if (!is_at_centre) {
                x += (float)place[0] - 0.5F * RASTER_PIXEL;
                y += (float)place[1] - 0.5F * RASTER_PIXEL;
            }
            simd_float depth =
                raster_depth_to_store(&rejector->test, raster_depth_at(&rejector->plane, x, y));
            simd_float stored = simd_load_float(&rejector->depths[sample * PLANE_WORDS + word]);
            uint32_t covered = (uint32_t)(coverage >> shift) & SIMD_ALL_LANES;
            uint32_t less = simd_less_bits(depth, stored);
            uint32_t at_most = simd_at_most_bits(depth, stored);
            uint32_t bits = RASTER_PASSING(rejector->test.outcomes, less, at_most) & covered;
            uint32_t ties = at_most & ~less & covered;
            if (__builtin_expect(ties != 0, false) && tile->queue.is_sorted) {
                bits ^= ties & raster_overtaken_lanes(tile, fragments->triangle, sample, word);
            }
            simd_store_where(&tile->late.pending[sample][word], (simd_int)depth, bits);
            passed |= (uint64_t)bits << shift;
        }
    }
    return passed;
}

// Writes the depths of the fragments of a closed queue that the shader has kept.
static inline void raster_write_pending_depths(struct raster_tile *tile) {
    const struct raster_queue *queue = &tile->queue;
    size_t span_count = queue->span_count;
    size_t quad_count = queue->quad_count;
    bool is_sorted = queue->is_sorted;
    for (uint32_t sample = 0; sample < tile->worker->pass->sample_count; sample++) {
        int32_t *depths = raster_plane(tile, RASTER_DEPTH_TARGET, sample, 0);
        const int32_t *pending = tile->late.pending[sample];
        int32_t *ranks = tile->late.ranks[sample];
        for (size_t lane = 0; lane < span_count * SPAN_LANES; lane += SIMD_WIDTH) {
            const struct raster_fragments *span = &queue->spans[lane / SPAN_LANES];
            size_t word = (size_t)4 * span->quad + lane % SPAN_LANES;
            uint32_t bits = (uint32_t)(queue->coverage[lane / SPAN_LANES] >>
                                       ((size_t)SPAN_LANES * sample + lane % SPAN_LANES));
            simd_store_where(&depths[word], simd_load(&pending[word]), bits);
            if (is_sorted) {
                simd_store_where(&ranks[word], simd_splat(raster_rank_of(queue, span->triangle)),
                                 bits);
            }
        }
        for (size_t i = 0; i < quad_count; i++) {
            const struct raster_fragments *quad = &queue->quads[i];
            size_t word = (size_t)4 * quad->quad;
            uint32_t bits = (uint32_t)(queue->coverage[span_count + i / SPAN_QUADS] >>
                                       ((size_t)SPAN_LANES * sample + 4 * (i % SPAN_QUADS)));
            quad_store_where(&depths[word], quad_load(&pending[word]), bits);
            if (is_sorted) {
                quad_store_where(&ranks[word], quad_splat(raster_rank_of(queue, quad->triangle)),
                                 bits);
            }
        }
    }
}
