// The tile stage, which draws everything that was binned for one square of the target.
//
// A plane holds one 32-bit word for each pixel of the tile: rows of quads, each quad in the order
// of its lanes. Four quads in a row, 8x2 pixels, are a span, and fill one cache line.
#pragma once

#include "cpu/raster/pass.h"

enum {
    QUADS_ACROSS = RASTER_TILE_SIZE / 2,
    SPAN_QUADS = 4,
    SPAN_LANES = 4 * SPAN_QUADS,
    SPAN_WIDTH = 2 * SPAN_QUADS,
    TILE_SPANS = RASTER_TILE_SIZE * RASTER_TILE_SIZE / SPAN_LANES,
    TILE_PIXELS = RASTER_TILE_SIZE * RASTER_TILE_SIZE,
    // The padding keeps the planes of one pixel out of the same cache set.
    PLANE_WORDS = TILE_PIXELS + 2 * SPAN_LANES,
    // Twice as many opaque fragments as can be left once the hidden ones are gone.
    TILE_MAX_FRAGMENTS = 2 * RASTER_MAX_SAMPLES * TILE_PIXELS,
    BATCH_TRIANGLES = 128,
    TILE_DEPTH_BLOCKS = 64,
    QUEUE_QUADS = RASTER_LANES / 4,
};

// Coverage has 16 bits for each sample, one for each lane of a span.
#define EVERY_SAMPLE UINT64_C(0x0001000100010001)
#define FIRST_QUAD_COVERAGE (0xf * EVERY_SAMPLE)

// What a triangle covers of the span that has `quad`.
struct raster_fragments {
    uint64_t coverage;
    uint32_t triangle; // A byte offset.
    uint16_t quad;     // The span's first, unless `is_loose`.
    uint16_t is_loose; // All of the coverage is in that one quad.
};

// Consecutive fragments that have their draw and their store in common.
struct raster_range {
    uint32_t first;
    uint32_t draw;
    uint16_t store;
    uint8_t viewport_index;
    bool hides; // Its fragments hide the ones before them.
};

// The fragments that go to one call of the shader: whole spans first, then loose quads.
struct raster_queue {
    struct raster_draw draw;
    const struct raster_store *store;
    uint32_t sample;    // When shading runs for each sample.
    bool is_sorted;     // The range is sorted from front to back.
    int32_t first_rank; // If so, the rank of triangle 0 of the store.
    uint32_t span_count, quad_count;
    struct raster_fragments spans[QUEUE_QUADS / SPAN_QUADS];
    struct raster_fragments quads[QUEUE_QUADS + SPAN_QUADS];
    uint64_t claimed[TILE_SPANS]; // The queued samples, if order matters.

    // These are filled in when the queue is closed.
    uint64_t coverage[RASTER_LANES / SPAN_LANES]; // Of each 16 lanes.
    struct raster_triangle quad_triangles[QUEUE_QUADS + SPAN_QUADS];
    uint32_t quad_offsets[QUEUE_QUADS + SPAN_QUADS]; // In a plane, in bytes.
};

// Planes for draws that test depth before shading and write it after. See rejection.h.
struct raster_late_depths {
    _Alignas(64) int32_t pending[RASTER_MAX_SAMPLES][PLANE_WORDS]; // Of what is in the queue.
    // The rank of the triangle that wrote each sample, if its range was sorted. Ranks follow the
    // order of drawing, and go on growing from tile to tile, so these planes need no clearing.
    int32_t ranks[RASTER_MAX_SAMPLES][PLANE_WORDS];
    int32_t last_rank;
};

// The fragments of one triangle.
struct raster_sorted_triangle {
    uint32_t first, count;
    float depth;
};

struct raster_sorter {
    struct raster_sorted_triangle triangles[TILE_MAX_FRAGMENTS];
    struct raster_fragments fragments[TILE_MAX_FRAGMENTS];
};

// See occlusion_simd.c.
struct raster_occlusion {
    float farthest[TILE_DEPTH_BLOCKS]; // Negated if the direction is OUTCOME_GREATER.
    // The way that depths have moved since `farthest` was measured, or 0 if it is no bound.
    uint32_t direction;
    uint32_t span_count; // The sum of `inner_count` since then.
};

struct raster_tile {
    struct raster_worker *worker;
    int32_t *planes;
    struct raster_watch *watch; // NULL unless the pass's inspection looks at this tile.
    uint32_t origin[2], size[2], layer;

    RASTER_LIST(uint64_t) segments;
    struct raster_draw draw; // The draw that is being rasterised.
    const struct raster_store *store;

    uint32_t next_function;                       // Among the pass's tile functions.
    struct raster_tile_functions *functions;      // NULL until a tile function runs.
    RASTER_LIST(struct backend_binding) bindings; // Of a shader that uses tiles.

    // Fragments that passed the early tests and wait to be shaded, in the order they were drawn.
    uint32_t fragment_count, range_count;
    uint32_t previewed_count;     // Those that a `watch` has seen.
    uint32_t pending_attachments; // A bit for each attachment that they write.
    bool has_hiding_range;
    struct raster_queue queue;
    struct raster_occlusion occlusion;

    struct raster_fragments fragments[TILE_MAX_FRAGMENTS];
    struct raster_range ranges[TILE_MAX_FRAGMENTS + 1];
    struct raster_late_depths late;
    struct raster_sorter sorter;
};

static inline int32_t *raster_plane(const struct raster_tile *tile, uint32_t target,
                                    uint32_t sample, uint32_t word) {
    const struct raster_target *layout = &tile->worker->pass->targets[target];
    return &tile->planes[(size_t)(layout->first_plane + sample * layout->word_count + word) *
                         PLANE_WORDS];
}

static inline size_t raster_word_of_pixel(uint32_t x, uint32_t y) {
    return 4 * (y / 2 * QUADS_ACROSS + x / 2) + y % 2 * 2 + x % 2;
}

// The size of all the planes of one tile.
static inline size_t raster_tile_bytes(const struct raster_pass *pass) {
    return (size_t)pass->plane_count * PLANE_WORDS * sizeof(int32_t);
}

// A bit for each covered sample of one lane of a span.
static inline uint32_t raster_lane_samples(uint64_t coverage, uint32_t lane) {
    uint32_t samples = 0;
    for (uint32_t sample = 0; sample < RASTER_MAX_SAMPLES; sample++) {
        samples |= (uint32_t)(coverage >> (SPAN_LANES * sample + lane) & 1) << sample;
    }
    return samples;
}

// The lanes that have any sample covered.
static inline uint32_t raster_covered_lanes(uint64_t coverage) {
    coverage |= coverage >> 32;
    return (uint32_t)(coverage | coverage >> 16) & 0xffff;
}

static inline uint32_t raster_count_lanes(uint64_t coverage) {
    return (uint32_t)__builtin_popcount(raster_covered_lanes(coverage));
}

// What is in lanes 4 * index to 4 * index + 3 of a closed queue, with its coverage moved down to
// the first four lanes.
static inline struct raster_fragments raster_queued_quad(const struct raster_queue *queue,
                                                         uint32_t index) {
    uint32_t span = index / SPAN_QUADS;
    struct raster_fragments quad = span < queue->span_count
                                       ? queue->spans[span]
                                       : queue->quads[index - SPAN_QUADS * queue->span_count];
    quad.quad += span < queue->span_count ? index % SPAN_QUADS : 0;
    quad.coverage = queue->coverage[span] >> 4 * (index % SPAN_QUADS) & FIRST_QUAD_COVERAGE;
    return quad;
}

static inline uint32_t raster_queued_lanes(const struct raster_queue *queue) {
    return SPAN_LANES * queue->span_count + 4 * queue->quad_count;
}

// tile_simd.c: draws tile `index` for the present flush. `planes` is the worker's own memory.
CPU_SIMD_DECLARE(void, raster_draw_tile,
                 (struct raster_tile * tile, uint32_t index, int32_t *planes));

// attachments_simd.c: the load and store actions of one target.
CPU_SIMD_DECLARE(void, raster_load_target, (struct raster_tile * tile, uint32_t index));
CPU_SIMD_DECLARE(void, raster_store_target, (struct raster_tile * tile, uint32_t index));
CPU_SIMD_DECLARE(void, raster_resolve_target, (struct raster_tile * tile, uint32_t index));
// Copies a colour attachment's pixels from `corner` on to all of a texture, or back.
CPU_SIMD_DECLARE(void, raster_move_block,
                 (struct raster_tile * tile, uint32_t index, const uint32_t corner[2],
                  const struct cpu_texture *texture, bool to_texture));

// resolve_simd.c: leaves a target's resolved values in the planes of sample 0.
CPU_SIMD_DECLARE(void, raster_resolve_samples, (struct raster_tile * tile, uint32_t index));

// coverage_simd.c: adds the fragments of up to BATCH_TRIANGLES triangles, running the early tests.
// `triangles` are byte offsets, in whole vectors. Those of the next call follow them.
CPU_SIMD_DECLARE(void, raster_cover_triangles,
                 (struct raster_tile * tile, const uint32_t *triangles, uint32_t count,
                  uint32_t later_count));

// visibility_simd.c: fragments are added to the range that was begun last. Making room and shading
// the fragments so far keep that range open; shading all leaves none.
CPU_SIMD_DECLARE(void, raster_begin_range, (struct raster_tile * tile));
CPU_SIMD_DECLARE(void, raster_make_room, (struct raster_tile * tile));
CPU_SIMD_DECLARE(void, raster_shade_fragments, (struct raster_tile * tile));
CPU_SIMD_DECLARE(void, raster_shade_all, (struct raster_tile * tile));
// Shades the last range from fragment `first` on, hidden or not, and leaves it in the list.
CPU_SIMD_DECLARE(void, raster_shade_newest, (struct raster_tile * tile, uint32_t first));

// queue_simd.c: shades the `count` fragments of a range, of which there is at least one.
CPU_SIMD_DECLARE(void, raster_shade_range,
                 (struct raster_tile * tile, const struct raster_range *range, uint32_t count));

// front_to_back.c: returns fragments of the queue's draw in the order in which to shade them.
const struct raster_fragments *raster_sort_fragments(struct raster_tile *tile,
                                                     const struct raster_fragments *fragments,
                                                     uint32_t count);

// shade_simd.c: takes the queue through the steps below and the shader.
CPU_SIMD_DECLARE(void, raster_shade_queue, (struct raster_tile * tile));

// interpolate_simd.c: fills the input rows for the queue.
CPU_SIMD_DECLARE(void, raster_interpolate, (struct raster_tile * tile));

// sample_masks_simd.c: the part of that for centroids and the [[sample_mask]] input.
CPU_SIMD_DECLARE(void, raster_fill_coverage_rows, (struct raster_tile * tile));
// The coverage of the quad whose top left is at `corner`, in subpixels, as that of a span's first.
// The rule is that of `struct raster_edges`.
CPU_SIMD_DECLARE(uint64_t, raster_cover_quad,
                 (const struct raster_store *store, const struct raster_triangle *triangle,
                  const int32_t corner[2], uint32_t sample_count));

// merge_simd.c: moves colours from the tile to the input rows, and from the output rows back.
CPU_SIMD_DECLARE(void, raster_read_color, (struct raster_tile * tile, uint32_t index));
CPU_SIMD_DECLARE(void, raster_merge_color,
                 (struct raster_tile * tile, const struct raster_output *output));

// blend_rows_simd.c: blends or copies the output rows of some channels into the input rows that
// hold the attachment's colours.
CPU_SIMD_DECLARE(void, raster_blend_rows,
                 (struct raster_tile * tile, const struct raster_output *output,
                  uint32_t channels));

// define_pixels.c: tells validation which samples of an attachment the queue has given a value.
void raster_define_pixels(const struct raster_tile *tile, const struct raster_output *output);
