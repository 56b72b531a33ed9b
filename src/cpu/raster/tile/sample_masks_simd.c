// Coverage as a fragment function sees it: its [[sample_mask]] input, and the centroid.
//
// The queue has only the samples that are still visible, and what a shader sees must not depend on
// later draws. So coverage is worked out again, for the few shaders that ask.
#include "cpu/raster/tile/tile.h"
#include "cpu/raster/vectors.h"

enum {
    QUAD_SAMPLES = 4 * RASTER_MAX_SAMPLES,
    QUAD_PARTS = QUAD_SAMPLES / SIMD_WIDTH,
    // Samples lie on a grid of 2^n subpixels. In its steps, an edge function changes by less than
    // 2^29 across a quad.
    GRID_BITS = 5,
};

// Where each sample of a quad is, in steps of the grid: the four pixels of each sample in turn.
struct grid {
    simd_int places[2][QUAD_PARTS];
    uint64_t every_sample; // The coverage of a whole quad.
};

SIMD_INLINE struct grid grid_of(uint32_t sample_count) {
    int32_t places[2][QUAD_SAMPLES];
    for (uint32_t i = 0; i < QUAD_SAMPLES; i++) {
        const int32_t *place = raster_sample_places(sample_count)[i / 4 & (sample_count - 1)];
        places[0][i] = (place[0] + (int32_t)(i & 1) * RASTER_PIXEL) >> GRID_BITS;
        places[1][i] = (place[1] + (int32_t)(i >> 1 & 1) * RASTER_PIXEL) >> GRID_BITS;
    }
    struct grid grid = {.every_sample = FIRST_QUAD_COVERAGE >>
                                        SPAN_LANES * (RASTER_MAX_SAMPLES - sample_count)};
    memcpy(grid.places, places, sizeof places);
    return grid;
}

// Only a pass of one sample has squares.
static uint64_t cover_with_square(const union raster_cell *centre, int32_t radius,
                                  const int32_t corner[2]) {
    uint64_t covered = 0xf;
    for (int lane = 0; lane < 4; lane++) {
        for (int axis = 0; axis < 2; axis++) {
            int32_t distance = corner[axis] + (lane >> axis & 1) * RASTER_PIXEL + RASTER_PIXEL / 2 -
                               centre->integers[axis];
            covered &= ~((uint64_t)(distance < -radius || distance >= radius) << lane);
        }
    }
    return covered;
}

SIMD_INLINE uint64_t cover_quad(const struct grid *grid, const union raster_cell *cells,
                                const struct raster_triangle *triangle, const int32_t corner[2]) {
    if (triangle->corners[0] == triangle->corners[1]) {
        return cover_with_square(raster_cell_at(cells, triangle->corners[0]),
                                 (int32_t)triangle->radius, corner);
    }
    int64_t sign = triangle->inverse_area > 0 ? 1 : -1;
    simd_int signs[QUAD_PARTS] = {0};
    SIMD_UNROLL
    for (int e = 0; e < 3; e++) {
        const union raster_cell *from = raster_cell_at(cells, triangle->corners[e]);
        const union raster_cell *to = raster_cell_at(cells, triangle->corners[(e + 1) % 3]);
        int64_t across = sign * (from->y - to->y);
        int64_t down = sign * (to->x - from->x);
        bool is_top_left = 2 * across + (down > 0) > 0;
        int64_t at_corner =
            (across * (corner[0] - from->x) + down * (corner[1] - from->y) - !is_top_left) >>
            GRID_BITS;
        int32_t near = (int32_t)CLAMP(at_corner, -(1 << 30), 1 << 30);
        SIMD_UNROLL
        for (int part = 0; part < QUAD_PARTS; part++) {
            signs[part] |= grid->places[0][part] * (int32_t)across +
                           grid->places[1][part] * (int32_t)down + near;
        }
    }
    uint64_t outside = 0;
    SIMD_UNROLL
    for (int part = 0; part < QUAD_PARTS; part++) {
        outside |= (uint64_t)simd_mask_to_bits(signs[part]) << SIMD_WIDTH * part;
    }
    // Each sample's four bits move to its own sixteen.
    outside = (outside | outside << 24) & UINT64_C(0x000000ff000000ff);
    return ~(outside | outside << 12) & grid->every_sample;
}

uint64_t CPU_SIMD_NAME(raster_cover_quad)(const struct raster_store *store,
                                          const struct raster_triangle *triangle,
                                          const int32_t corner[2], uint32_t sample_count) {
    struct grid grid = grid_of(sample_count);
    return cover_quad(&grid, store->cells.items, triangle, corner);
}

// What the triangles cover of the lanes of one span of the queue, whether or not it is visible.
SIMD_INLINE uint64_t cover_span(const struct raster_tile *tile, const struct grid *grid,
                                uint32_t span) {
    const struct raster_queue *queue = &tile->queue;
    uint64_t covered = queue->coverage[span];
    if (covered == grid->every_sample * 0x1111) {
        return covered;
    }
    for (uint32_t i = 0; i < SPAN_QUADS; i++) {
        struct raster_fragments quad = raster_queued_quad(queue, SPAN_QUADS * span + i);
        const int32_t corner[2] = {
            (int32_t)(tile->origin[0] + quad.quad % QUADS_ACROSS * 2) * RASTER_PIXEL,
            (int32_t)(tile->origin[1] + quad.quad / QUADS_ACROSS * 2) * RASTER_PIXEL,
        };
        covered |= cover_quad(grid, queue->store->cells.items,
                              raster_triangle_at(queue->store, quad.triangle), corner)
                   << 4 * i;
    }
    return covered;
}

// The centroid is the centre of a pixel that is wholly covered, and else its first covered sample.
SIMD_INLINE void fill_centroids(union raster_row *rows, uint32_t lane, uint64_t covered,
                                uint32_t sample_count) {
    uint32_t whole = UINT32_MAX;
    for (uint32_t sample = 0; sample < sample_count; sample++) {
        whole &= (uint32_t)(covered >> SPAN_LANES * sample);
    }
    simd_float centroid[2] = {simd_splat_float(0.5F), simd_splat_float(0.5F)};
    for (uint32_t sample = sample_count; sample-- > 0;) {
        simd_lanes lanes = simd_lanes_from_bits((uint32_t)(covered >> SPAN_LANES * sample) & ~whole,
                                                lane % SPAN_LANES);
        SIMD_UNROLL
        for (int axis = 0; axis < 2; axis++) {
            float place = (float)raster_sample_places(sample_count)[sample][axis] / RASTER_PIXEL;
            centroid[axis] = simd_select_lanes(lanes, simd_splat_float(place), centroid[axis]);
        }
    }
    simd_store_float(&rows[FRAGMENT_ROW_CENTROID].floats[lane], centroid[0]);
    simd_store_float(&rows[FRAGMENT_ROW_CENTROID + 1].floats[lane], centroid[1]);
}

SIMD_INLINE void fill_sample_masks(union raster_row *rows, uint32_t lane, uint64_t covered,
                                   uint32_t sample_count) {
    simd_int masks = {0};
    for (uint32_t sample = 0; sample < sample_count; sample++) {
        uint32_t bits = (uint32_t)(covered >> (SPAN_LANES * sample + lane % SPAN_LANES));
        masks |= simd_mask_from_bits(bits) & 1 << sample;
    }
    simd_store(&rows[FRAGMENT_ROW_COVERAGE].integers[lane], masks);
}

void CPU_SIMD_NAME(raster_fill_coverage_rows)(struct raster_tile *tile) {
    const struct raster_queue *queue = &tile->queue;
    const struct raster_pipeline *pipeline = queue->draw.pipeline;
    uint32_t sample_count = tile->worker->pass->sample_count;
    struct grid grid = grid_of(sample_count);
    for (uint32_t span = 0; span * SPAN_LANES < raster_queued_lanes(queue); span++) {
        uint64_t covered = cover_span(tile, &grid, span);
        uint64_t shown = pipeline->has_post_depth_coverage ? queue->coverage[span] : covered;
        for (uint32_t part = 0; part < SPAN_LANES; part += SIMD_WIDTH) {
            uint32_t lane = span * SPAN_LANES + part;
            if (pipeline->needs & NEED_CENTROID) {
                fill_centroids(tile->worker->rows, lane, covered, sample_count);
            }
            if (pipeline->needs & NEED_COVERAGE) {
                fill_sample_masks(tile->worker->rows, lane, shown, sample_count);
            }
        }
    }
}
