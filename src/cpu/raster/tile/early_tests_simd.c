// The depth and stencil tests that come before shading.
#include "cpu/raster/tile/spans.h"

// Where each lane of a row of quads is in a tile, and each lane of the first quad of a row.
#define QUAD_COLUMNS(quad) \
    512.0F * (quad), 512.0F * (quad) + 256, 512.0F * (quad), 512.0F * (quad) + 256
#define QUAD_ROWS(quad) \
    512.0F * (quad), 512.0F * (quad), 512.0F * (quad) + 256, 512.0F * (quad) + 256
#define FOUR(places, i) places(i), places((i) + 1), places((i) + 2), places((i) + 3)
#define EVERY(places)                                                                      \
    FOUR(places, 0), FOUR(places, 4), FOUR(places, 8), FOUR(places, 12), FOUR(places, 16), \
        FOUR(places, 20), FOUR(places, 24), FOUR(places, 28)
static const _Alignas(64) float column_places[4 * QUADS_ACROSS] = {EVERY(QUAD_COLUMNS)};
static const _Alignas(64) float row_places[4 * QUADS_ACROSS] = {EVERY(QUAD_ROWS)};

// One triangle's depth, in every lane.
struct depth_source {
    struct raster_depth_plane plane;
    simd_float corner[2]; // The triangle's first corner, measured from the tile's corner.
};

SIMD_INLINE struct depth_source depth_source_of(const struct raster_group *group, uint32_t lane) {
    const simd_int *start = group->edges[0].start;
    return (struct depth_source){
        raster_plane_of_lane(group, lane),
        {simd_to_float(simd_splat(start[0][lane])), simd_to_float(simd_splat(start[1][lane]))},
    };
}

// The depths of the vector that starts at lane `part` of a span, at `place` in each pixel.
SIMD_INLINE simd_float depths_at(const struct depth_source *source,
                                 const struct raster_depth_test *test, size_t span, size_t part,
                                 const int32_t place[2]) {
    simd_float x = simd_load_float(&column_places[span % SPANS_ACROSS * SPAN_LANES + part]);
    simd_float y = (simd_float)simd_repeat_quad(&row_places[span / SPANS_ACROSS * 4]);
    return raster_depth_to_store(test, raster_depth_at(&source->plane,
                                                       x + ((float)place[0] - source->corner[0]),
                                                       y + ((float)place[1] - source->corner[1])));
}

// ---- Depth alone

// Returns the coverage that passes.
SIMD_INLINE uint64_t test_span(const struct raster_depth_test *test,
                               const struct depth_source *source, int32_t *depths,
                               const uint16_t *masks, size_t span, uint32_t sample_count) {
    uint64_t passed = 0;
    SIMD_UNROLL
    for (size_t sample = 0; sample < sample_count; sample++) {
        SIMD_UNROLL
        for (size_t part = 0; part < SPAN_LANES; part += SIMD_WIDTH) {
            uint64_t bits = raster_test_depths_where(
                test, &depths[sample * PLANE_WORDS + span * SPAN_LANES + part],
                depths_at(source, test, span, part, raster_sample_places(sample_count)[sample]),
                simd_load_lanes(&masks[sample * SAMPLE_MASKS_APART], part));
            passed |= bits << (SPAN_LANES * sample + part);
        }
    }
    return passed;
}

// Stores two whole words, since the compiler would clear the struct and then store each member.
SIMD_INLINE struct raster_fragments *append_span(struct raster_fragments *next, uint32_t triangle,
                                                 uint64_t span, uint64_t coverage) {
    uint64_t rest = span * SPAN_QUADS << 32 | triangle;
    next->coverage = coverage;
    memcpy(&next->triangle, &rest, sizeof rest);
    return next + (coverage != 0);
}

SIMD_INLINE void test_whole_tile(struct raster_tile *tile, const struct raster_group *group,
                                 uint32_t lane, struct raster_depth_test test, bool counts) {
    static const uint16_t all[2] = {UINT16_MAX};
    int32_t *depths = raster_plane(tile, RASTER_DEPTH_TARGET, 0, 0);
    struct raster_fragments *next = &tile->fragments[tile->fragment_count];
    struct raster_tally tally = {0};
    uint32_t triangle = (uint32_t)group->triangles[lane];
    struct depth_source source = depth_source_of(group, lane);
    for (size_t row = 0; row < QUADS_ACROSS; row++) {
        SIMD_UNROLL
        for (size_t column = 0; column < SPANS_ACROSS; column++) {
            size_t span = row * SPANS_ACROSS + column;
            uint64_t passed = test_span(&test, &source, depths, all, span, 1);
            next = append_span(next, triangle, span, passed);
            if (counts) {
                raster_tally(&tally, all[0], passed);
            }
        }
    }
    raster_keep_fragments(tile, group, next, tally);
}

// Whether a fragment passes is hard to predict, so there is no branch on it.
SIMD_INLINE void test_depths(struct raster_tile *tile, const struct raster_group *group,
                             const struct raster_spans *spans, struct raster_depth_test test,
                             bool counts, uint32_t sample_count) {
    if (sample_count == 1 && spans->whole_lane != NO_MORE_SPANS) {
        test_whole_tile(tile, group, spans->whole_lane, test, counts);
        return;
    }
    bool has_fragments = tile->draw.pipeline->shaders[IR_STAGE_FRAGMENT].source != NULL;
    int32_t *depths = raster_plane(tile, RASTER_DEPTH_TARGET, 0, 0);
    struct raster_fragments *next = &tile->fragments[tile->fragment_count];
    struct raster_tally tally = {0};
    for (const struct raster_span *span = spans->items; span->lane != NO_MORE_SPANS;) {
        uint32_t lane = span->lane;
        uint32_t triangle = (uint32_t)group->triangles[lane];
        struct depth_source source = depth_source_of(group, lane);
        do {
            size_t number = span->number;
            uint64_t passed =
                test_span(&test, &source, depths, &spans->masks[span->mask], number, sample_count);
            if (has_fragments) {
                next = append_span(next, triangle, number, passed);
            }
            if (counts) {
                raster_tally(&tally, raster_span_coverage(spans, *span, sample_count), passed);
            }
        } while ((++span)->lane == lane);
    }
    raster_keep_fragments(tile, group, next, tally);
}

// ---- Stencil, with or without depth

// Returns the coverage that passes.
static uint64_t test_vectors(struct raster_tile *tile, const struct raster_depth_test *test,
                             const struct depth_source *source,
                             const struct raster_stencil *stencil,
                             const struct raster_fragments *fragments) {
    const int32_t(*places)[2] = raster_sample_places(tile->worker->pass->sample_count);
    uint32_t span = fragments->quad / SPAN_QUADS;
    uint64_t passed = 0;
    for (uint64_t left = fragments->coverage; left;) {
        uint32_t shift = (uint32_t)__builtin_ctzll(left) / SIMD_WIDTH * SIMD_WIDTH;
        struct raster_candidates candidates = {
            .depth = depths_at(source, test, span, shift % SPAN_LANES, places[shift / SPAN_LANES]),
            .reference = simd_splat(stencil->reference),
            .stencil = stencil,
            .covered = (uint32_t)(left >> shift) & SIMD_ALL_LANES,
            .quad = span * SPAN_QUADS + shift % SPAN_LANES / 4,
            .sample = shift / SPAN_LANES,
        };
        passed |= (uint64_t)raster_test_candidates(tile, &tile->draw, test, &candidates) << shift;
        left &= ~((uint64_t)SIMD_ALL_LANES << shift);
    }
    return passed;
}

void CPU_SIMD_NAME(raster_test_early)(struct raster_tile *tile, const struct raster_group *group,
                                      const struct raster_fragments *end) {
    const struct raster_draw *draw = &tile->draw;
    const struct raster_depth_test test = raster_early_depth_test(tile);
    struct raster_fragments *next = &tile->fragments[tile->fragment_count];
    struct raster_tally tally = {0};
    for (const struct raster_fragments *at = next; at < end;) {
        uint32_t triangle = at->triangle;
        uint32_t lane = __builtin_ctz(simd_mask_to_bits(group->triangles == (int32_t)triangle));
        struct depth_source source = depth_source_of(group, lane);
        const struct raster_stencil *stencil =
            &draw->stencil[!raster_is_front_facing(draw, group->inverse_area[lane])];
        for (; at < end && at->triangle == triangle; at++) {
            uint64_t passed = draw->early_test == EARLY_NONE
                                  ? at->coverage
                                  : test_vectors(tile, &test, &source, stencil, at);
            raster_tally(&tally, at->coverage, passed);
            quad_store(next, quad_load(at));
            next->coverage = passed;
            next += passed != 0;
        }
    }
    raster_keep_fragments(tile, group, next, tally);
}

// ---- Choosing

// Each of these functions is a copy of the loop in which some arguments are constants.

SIMD_INLINE void test_for(struct raster_tile *tile, const struct raster_group *group,
                          const struct raster_spans *spans, uint32_t outcomes,
                          uint32_t sample_count) {
    struct raster_depth_test test = raster_early_depth_test(tile);
    test.outcomes = outcomes;
    if (group->is_as_stored) {
        test.is_as_stored = true;
        test_depths(tile, group, spans, test, false, sample_count);
    } else {
        test_depths(tile, group, spans, test, false, sample_count);
    }
}

SIMD_INLINE void choose_test(struct raster_tile *tile, const struct raster_group *group,
                             const struct raster_spans *spans, uint32_t sample_count) {
    uint32_t outcomes = group->counts ? OUTCOME_ANY : tile->draw.depth_outcomes;
    if (outcomes == OUTCOME_LESS) {
        test_for(tile, group, spans, OUTCOME_LESS, sample_count);
    } else if (outcomes == (OUTCOME_LESS | OUTCOME_EQUAL)) {
        test_for(tile, group, spans, OUTCOME_LESS | OUTCOME_EQUAL, sample_count);
    } else if (outcomes == OUTCOME_GREATER) {
        test_for(tile, group, spans, OUTCOME_GREATER, sample_count);
    } else if (outcomes == (OUTCOME_GREATER | OUTCOME_EQUAL)) {
        test_for(tile, group, spans, OUTCOME_GREATER | OUTCOME_EQUAL, sample_count);
    } else {
        test_depths(tile, group, spans, raster_early_depth_test(tile), group->counts, sample_count);
    }
}

SIMD_INLINE struct raster_fragments *append_whole_tile(struct raster_fragments *to,
                                                       uint32_t triangle) {
    const simd_int words = SIMD_LANE_NUMBERS & 3;
    const simd_int step = (words == 3) & SPAN_QUADS;
    simd_int spans = ((words == 0) & UINT16_MAX) | ((words == 2) & (int32_t)triangle) |
                     step * (SIMD_LANE_NUMBERS >> 2);
    for (size_t i = 0; i < TILE_SPANS; i += SIMD_QUADS, spans += step * (int32_t)SIMD_QUADS) {
        simd_store(&to[i], spans);
    }
    return to + TILE_SPANS;
}

SIMD_INLINE void add_spans(struct raster_tile *tile, const struct raster_group *group,
                           const struct raster_spans *spans, uint32_t sample_count) {
    if (tile->draw.early_test == EARLY_DEPTH) {
        choose_test(tile, group, spans, sample_count);
        return;
    }
    struct raster_fragments *next = &tile->fragments[tile->fragment_count];
    if (spans->whole_lane != NO_MORE_SPANS) {
        next = append_whole_tile(next, (uint32_t)group->triangles[spans->whole_lane]);
    } else {
        for (const struct raster_span *span = spans->items; span->lane != NO_MORE_SPANS; span++) {
            next = append_span(next, (uint32_t)group->triangles[span->lane], span->number,
                               raster_span_coverage(spans, *span, sample_count));
        }
    }
    raster_add_untested(tile, group, next);
}

void CPU_SIMD_NAME(raster_add_spans)(struct raster_tile *tile, const struct raster_group *group,
                                     const struct raster_spans *spans) {
    uint32_t sample_count = tile->worker->pass->sample_count;
    if (sample_count == 1) {
        add_spans(tile, group, spans, 1);
    } else if (sample_count == 2) {
        add_spans(tile, group, spans, 2);
    } else {
        add_spans(tile, group, spans, 4);
    }
}
