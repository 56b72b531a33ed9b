// The spans that a vector of triangles cover in a tile, on their way to the early tests.
#pragma once

#include "cpu/raster/tile/coverage.h"

enum {
    SPANS_ACROSS = QUADS_ACROSS / SPAN_QUADS,
    TILE_SPAN_BITS = 8,
    MOST_STRIPS = SIMD_WIDTH * QUADS_ACROSS,
    MOST_SPANS = SIMD_WIDTH * TILE_SPANS,
    NO_MORE_SPANS = UINT8_MAX, // The `lane` after the last span.
    SAMPLE_MASKS_APART = 2 * SIMD_WIDTH,
};

_Static_assert(TILE_SPANS == 1 << TILE_SPAN_BITS, "a span's number is a byte");

struct raster_span {
    uint16_t mask;  // The index of its first sample's coverage.
    uint8_t number; // In the tile.
    uint8_t lane;   // Of its triangle.
};

// In the order of their triangles. A span may turn out to cover nothing.
struct raster_spans {
    _Alignas(64) uint16_t masks[RASTER_MAX_SAMPLES * MOST_SPANS + 2];
    struct raster_span items[MOST_SPANS + SPANS_ACROSS];
    // Unless this is NO_MORE_SPANS, one triangle covers all of a tile of one sample, the others
    // cover nothing, and the arrays above are not filled in.
    uint32_t whole_lane;
    // About how many spans are wholly covered: all but one in each row of a triangle.
    uint32_t inner_count;
};

SIMD_INLINE uint64_t raster_span_coverage(const struct raster_spans *spans, struct raster_span span,
                                          uint32_t sample_count) {
    uint64_t coverage = 0;
    SIMD_UNROLL
    for (uint32_t sample = 0; sample < sample_count; sample++) {
        coverage |= (uint64_t)spans->masks[span.mask + sample * SAMPLE_MASKS_APART]
                    << SPAN_LANES * sample;
    }
    return coverage;
}

// spans_simd.c: finds the spans of the triangles in `lanes`.
CPU_SIMD_DECLARE(void, raster_find_spans,
                 (struct raster_spans * spans, const struct raster_group *group, uint32_t lanes,
                  uint32_t sample_count));

// early_tests_simd.c: adds what passes the early tests to the tile's fragments.
CPU_SIMD_DECLARE(void, raster_add_spans,
                 (struct raster_tile * tile, const struct raster_group *group,
                  const struct raster_spans *spans));
