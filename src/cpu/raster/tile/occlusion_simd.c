// Hierarchical depth: leaves out the blocks of a tile where a triangle is sure to fail the test.
//
// Keeping each block's farthest depth exact would cost as much as the tests that it saves. But
// while depths only come nearer, an old value is still a bound. So the blocks are measured again
// only after much has been drawn, and a tile with little overdraw never measures them.
#include "cpu/raster/tile/spans.h"
#include <math.h>

enum {
    BLOCK_SIZE = SPAN_WIDTH,
    BLOCKS_ACROSS = RASTER_TILE_SIZE / BLOCK_SIZE,
    SPANS_BETWEEN_MEASURES = 3 * TILE_SPANS / 2,
};

_Static_assert(BLOCKS_ACROSS == 8 && TILE_DEPTH_BLOCKS == 64, "a row of blocks is a byte of bits");

// Measures a block's farthest depth. `flip` changes the sign if need be, so that the greatest is
// the farthest. NaN is the farthest of all.
SIMD_INLINE quad_int measure_block(const int32_t *depths, size_t block, int32_t flip,
                                   size_t sample_count) {
    const int32_t *first = &depths[raster_word_of_pixel(block % BLOCKS_ACROSS * BLOCK_SIZE,
                                                        block / BLOCKS_ACROSS * BLOCK_SIZE)];
    simd_float farthest = simd_splat_float(-INFINITY);
    for (size_t sample = 0; sample < sample_count; sample++) {
        SIMD_UNROLL
        for (size_t i = 0; i < (size_t)BLOCK_SIZE * BLOCK_SIZE; i += SIMD_WIDTH) {
            size_t word = sample * PLANE_WORDS + i / SPAN_LANES * 4 * QUADS_ACROSS + i % SPAN_LANES;
            simd_float depth = (simd_float)(simd_load(&first[word]) ^ flip);
            farthest =
                simd_maximum_float(simd_minimum_float(depth, simd_splat_float(INFINITY)), farthest);
        }
    }
    quad_float negated = -(quad_float)simd_quad((simd_int)farthest, 0);
    SIMD_UNROLL
    for (int i = 1; i < SIMD_QUADS; i++) {
        negated = quad_minimum_float(negated, -(quad_float)simd_quad((simd_int)farthest, i));
    }
    return (quad_int)-negated;
}

static void measure(struct raster_tile *tile, int32_t flip) {
    const int32_t *depths = raster_plane(tile, RASTER_DEPTH_TARGET, 0, 0);
    size_t sample_count = tile->worker->pass->sample_count;
    for (size_t first = 0; first < TILE_DEPTH_BLOCKS; first += SIMD_WIDTH) {
        simd_int words[4];
        for (size_t i = 0; i < 4; i++) {
            quad_int quads[SIMD_QUADS];
            SIMD_UNROLL
            for (size_t q = 0; q < SIMD_QUADS; q++) {
                quads[q] = measure_block(depths, first + 4 * q + i, flip, sample_count);
            }
            words[i] = simd_join_quads(quads);
        }
        simd_transpose(words);
        simd_float farthest = (simd_float)words[0];
        SIMD_UNROLL
        for (size_t i = 1; i < 4; i++) {
            farthest = simd_maximum_float(farthest, (simd_float)words[i]);
        }
        simd_store_float(&tile->occlusion.farthest[first], farthest);
    }
}

// Each triangle's nearest depth as the tile would hold it, with its sign flipped by `flip`. A plane
// that overflows has no bound.
SIMD_INLINE simd_float nearest_depths(const struct raster_tile *tile,
                                      const struct raster_group *group, int32_t flip) {
    const struct raster_depth_test test = raster_early_depth_test(tile);
    simd_float extremes[2];
    raster_find_extreme_depths(group, extremes);
    simd_int nearest = (simd_int)raster_depth_to_store(&test, flip ? extremes[1] : extremes[0]);
    return simd_select_float(simd_absolute(extremes[0]) + simd_absolute(extremes[1]) < INFINITY,
                             (simd_float)(nearest ^ flip), simd_splat_float(-INFINITY));
}

// A bit for each block within a triangle's bounds where something at `nearest` may pass.
SIMD_INLINE uint64_t open_blocks(const struct raster_occlusion *occlusion,
                                 const struct raster_group *group, uint32_t lane, float nearest) {
    uint64_t open = 0;
    SIMD_UNROLL
    for (size_t i = 0; i < TILE_DEPTH_BLOCKS; i += SIMD_WIDTH) {
        simd_float farthest = simd_load_float(&occlusion->farthest[i]);
        open |= (uint64_t)simd_at_most_bits(simd_splat_float(nearest), farthest) << i;
    }
    uint64_t columns = (2U << (uint32_t)group->last[0][lane] / BLOCK_SIZE) -
                       (1U << (uint32_t)group->first[0][lane] / BLOCK_SIZE);
    // The first pixel of a row of blocks has the number of its first block.
    uint64_t rows = UINT64_MAX << (group->first[1][lane] & -BLOCK_SIZE) &
                    UINT64_MAX >> (63 - (group->last[1][lane] | (BLOCK_SIZE - 1)));
    return open & rows & columns * UINT64_C(0x0101010101010101);
}

// The first column and row of the pixels of some blocks, and then the last, in a byte each.
SIMD_INLINE int32_t bounds_of(uint64_t blocks) {
    uint32_t columns = (uint32_t)(blocks | blocks >> 32);
    columns |= columns >> 16;
    columns = (columns | columns >> 8) & 0xff;
    return __builtin_ctz(columns) * BLOCK_SIZE | (__builtin_ctzll(blocks) & -BLOCK_SIZE) << 8 |
           ((32 - __builtin_clz(columns)) * BLOCK_SIZE - 1) << 16 |
           ((63 - __builtin_clzll(blocks)) | (BLOCK_SIZE - 1)) << 24;
}

uint32_t CPU_SIMD_NAME(raster_leave_out_hidden)(struct raster_tile *tile,
                                                struct raster_group *group, uint32_t lanes) {
    struct raster_occlusion *occlusion = &tile->occlusion;
    uint32_t direction = raster_depth_direction(&tile->draw);
    if (tile->draw.early_test != EARLY_DEPTH || direction == 0) {
        return lanes;
    }
    int32_t flip = direction == OUTCOME_GREATER ? INT32_MIN : 0;
    if (occlusion->span_count >= SPANS_BETWEEN_MEASURES) {
        measure(tile, flip);
        occlusion->span_count = 0;
        occlusion->direction = direction;
    }
    if (occlusion->direction != direction) {
        return lanes;
    }
    simd_float nearest = nearest_depths(tile, group, flip);
    int32_t bounds[SIMD_WIDTH] = {0};
    uint32_t kept = 0;
    CPU_FOR_EACH_LANE(lane, lanes) {
        uint64_t blocks = open_blocks(occlusion, group, lane, nearest[lane]);
        kept |= (uint32_t)(blocks != 0) << lane;
        bounds[lane] = bounds_of(blocks | (blocks == 0));
    }
    simd_int bytes = simd_load(bounds);
    SIMD_UNROLL
    for (int axis = 0; axis < 2; axis++) {
        group->first[axis] = simd_maximum(group->first[axis], bytes >> 8 * axis & 0xff);
        group->last[axis] = simd_minimum(group->last[axis], bytes >> (16 + 8 * axis) & 0xff);
    }
    return kept;
}
