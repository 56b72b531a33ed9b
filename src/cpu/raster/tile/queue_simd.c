// Packs the fragments of a range into queues, each of which is one call of the fragment function.
#include "cpu/raster/tile/rejection.h"
#include "cpu/raster/tile/tile_memory.h"

// The queue's counts, which the loop below keeps in registers.
struct filling {
    size_t spans, quads;
};

static void shade_queue(struct raster_tile *tile, struct filling filling, bool has_claims) {
    struct raster_queue *queue = &tile->queue;
    for (size_t i = 0; has_claims && i < filling.spans; i++) {
        queue->claimed[queue->spans[i].quad / SPAN_QUADS] = 0;
    }
    for (size_t i = 0; has_claims && i < filling.quads; i++) {
        queue->claimed[queue->quads[i].quad / SPAN_QUADS] = 0;
    }
    queue->span_count = (uint32_t)filling.spans;
    queue->quad_count = (uint32_t)filling.quads;
    if (filling.spans + filling.quads > 0) {
        CPU_SIMD_NAME(raster_shade_queue)(tile);
    }
}

enum {
    EVERY_QUAD = 0xf,
    QUEUE_SPANS = QUEUE_QUADS / SPAN_QUADS,
};

// A bit for each quad that has any coverage. The product gathers every fourth bit.
SIMD_INLINE uint32_t occupied_quads(uint64_t coverage) {
    uint32_t lanes = raster_covered_lanes(coverage);
    lanes |= lanes >> 2;
    return ((lanes | lanes >> 1) & 0x1111) * 0x1248 >> 12 & EVERY_QUAD;
}

// For each set of quads, masks that turn copies of a span's last quad into those quads.
#define Q(i) \
    { FIRST_QUAD_COVERAGE << 4 * (i), UINT32_MAX, UINT16_MAX - 3 + (i) }
// clang-format off
static _Alignas(64) const struct raster_fragments quad_masks[EVERY_QUAD + 1][SPAN_QUADS] = {
    {{0}},        {Q(0)},             {Q(1)},             {Q(0), Q(1)},
    {Q(2)},       {Q(0), Q(2)},       {Q(1), Q(2)},       {Q(0), Q(1), Q(2)},
    {Q(3)},       {Q(0), Q(3)},       {Q(1), Q(3)},       {Q(0), Q(1), Q(3)},
    {Q(2), Q(3)}, {Q(0), Q(2), Q(3)}, {Q(1), Q(2), Q(3)}, {{0}},
};
// clang-format on
static const uint8_t loose_quad_counts[EVERY_QUAD + 1] = {0, 1, 1, 2, 1, 2, 2, 3,
                                                          1, 2, 2, 3, 2, 3, 3, 0};

typedef uint64_t fragments_vector __attribute__((vector_size(sizeof(struct raster_fragments))));

// A span that has something in every quad stays whole. Other quads are packed together, whatever
// triangles they come from. Which it is cannot be predicted, so a span is stored in both ways, and
// counted in at most one.
SIMD_INLINE void enqueue(struct raster_queue *queue, struct filling *filling,
                         const struct raster_fragments *fragments, uint64_t coverage) {
    fragments_vector whole = (fragments_vector)quad_load(fragments);
    whole[0] = coverage;
    if (fragments->is_loose) {
        quad_store(&queue->quads[filling->quads], (quad_int)whole);
        filling->quads += coverage != 0;
        return;
    }
    uint32_t occupied = occupied_quads(coverage);
    quad_store(&queue->spans[filling->spans], (quad_int)whole);
    quad_int last = (quad_int)whole | (quad_int){0, 0, 0, SPAN_QUADS - 1};
    SIMD_UNROLL
    for (size_t i = 0; i < SPAN_QUADS - 1; i += SIMD_QUADS) {
        simd_store(&queue->quads[filling->quads + i],
                   simd_repeat_quad(&last) & simd_load(&quad_masks[occupied][i]));
    }
    filling->spans += occupied == EVERY_QUAD;
    filling->quads += loose_quad_counts[occupied];
}

enum {
    ANY_BLOCK = RASTER_MOST_BLOCKS
};

SIMD_INLINE bool is_in_block(const struct raster_tile *tile, uint32_t quad, uint32_t block) {
    return block == ANY_BLOCK ||
           raster_block_at(&tile->worker->pass->tile_memory, quad % QUADS_ACROSS * 2,
                           quad / QUADS_ACROSS * 2) == block;
}

// Inside a large triangle, spans come whole and cannot overlap, and fill a queue as they are.
SIMD_INLINE bool fills_queue(const struct raster_fragments *first,
                             const struct raster_fragments *end) {
    if (end - first < QUEUE_SPANS || first[0].triangle != first[QUEUE_SPANS - 1].triangle) {
        return false;
    }
    uint64_t common = UINT64_MAX;
    SIMD_UNROLL
    for (size_t i = 0; i < QUEUE_SPANS; i++) {
        common &= first[i].coverage;
    }
    return (uint16_t)common == UINT16_MAX;
}

// Returns the first fragment that it has not shaded.
static const struct raster_fragments *shade_whole_spans(struct raster_tile *tile,
                                                        const struct raster_fragments *first,
                                                        const struct raster_fragments *end) {
    for (; fills_queue(first, end); first += QUEUE_SPANS) {
        memcpy(tile->queue.spans, first, sizeof tile->queue.spans);
        shade_queue(tile, (struct filling){QUEUE_SPANS}, false);
    }
    return first;
}

// What one walk over a range shades.
struct walk {
    const struct raster_fragments *first, *end;
    uint64_t samples;
    uint32_t block;
    bool may_overlap;
};

// Fragments that overlap must not be in one call, since the second needs the first's result. So
// each claims its samples or, with side effects, its whole pixels. That is not needed in an opaque
// range, or in one of a single triangle. `tested_samples` is 0 if the draw rejects nothing.
SIMD_INLINE void shade_with(struct raster_tile *tile, struct walk walk, uint32_t tested_samples) {
    struct raster_queue *queue = &tile->queue;
    bool claims_pixels = tested_samples == 0 && queue->draw.pipeline->has_side_effects;
    bool takes_all = tested_samples == 0 && walk.block == ANY_BLOCK && walk.samples == UINT64_MAX;
    struct raster_rejector rejector = raster_begin_rejecting(tile);
    uint64_t rejected_lanes = 0;
    struct filling filling = {0};
    for (const struct raster_fragments *at = walk.first; at < walk.end; at++) {
        uint64_t coverage = at->coverage & walk.samples;
        if (!is_in_block(tile, at->quad, walk.block) || (!at->is_loose && coverage == 0)) {
            continue;
        }
        uint64_t wanted = claims_pixels ? raster_covered_lanes(coverage) : coverage;
        uint64_t *claimed = &queue->claimed[at->quad / SPAN_QUADS];
        if (SPAN_QUADS * filling.spans + filling.quads > QUEUE_QUADS - SPAN_QUADS ||
            (walk.may_overlap && (*claimed & wanted))) {
            shade_queue(tile, filling, walk.may_overlap);
            filling = (struct filling){0};
            if (takes_all && fills_queue(at, walk.end)) {
                at = shade_whole_spans(tile, at, walk.end) - 1;
                continue;
            }
        }
        if (tested_samples > 0) {
            wanted = raster_reject(&rejector, tile, at, coverage, tested_samples);
            rejected_lanes += raster_count_lanes(coverage) - raster_count_lanes(wanted);
            coverage = wanted;
        }
        if (walk.may_overlap) {
            *claimed |= wanted;
        }
        enqueue(queue, &filling, at, coverage);
    }
    shade_queue(tile, filling, walk.may_overlap);
    if (tested_samples > 0 && tile->worker->pass->counts) {
        tile->worker->counters[PW_COUNTER_EARLY_DEPTH_REJECTED] += rejected_lanes;
    }
}

// Each call of `shade_with` is inlined as a loop of its own, and the first handles all the rare
// cases.
static void take_walk(struct raster_tile *tile, struct walk walk) {
    bool rejects = tile->queue.draw.rejection != REJECT_NOTHING;
    uint32_t tested_samples = rejects ? tile->worker->pass->sample_count : 0;
    struct walk usual = {walk.first, walk.end, UINT64_MAX, ANY_BLOCK, true};
    if (walk.block != ANY_BLOCK || walk.samples != UINT64_MAX || tested_samples == 2) {
        shade_with(tile, walk, tested_samples);
    } else if (tested_samples == RASTER_MAX_SAMPLES) {
        shade_with(tile, usual, RASTER_MAX_SAMPLES);
    } else if (rejects) {
        usual.samples = UINT16_MAX;
        shade_with(tile, usual, 1);
    } else if (walk.may_overlap) {
        shade_with(tile, usual, 0);
    } else {
        usual.may_overlap = false;
        shade_with(tile, usual, 0);
    }
}

static void shade_samples(struct raster_tile *tile, struct walk walk) {
    struct raster_queue *queue = &tile->queue;
    bool runs_per_sample = queue->draw.pipeline->runs_per_sample;
    uint32_t runs = runs_per_sample ? tile->worker->pass->sample_count : 1;
    for (queue->sample = 0; queue->sample < runs; queue->sample++) {
        walk.samples =
            runs_per_sample ? UINT64_C(0xffff) << SPAN_LANES * queue->sample : UINT64_MAX;
        take_walk(tile, walk);
    }
}

static void shade_blocks(struct raster_tile *tile, struct walk walk) {
    struct raster_call *call = &tile->worker->call;
    call->bindings = raster_bind_imageblock(tile, tile->queue.draw.source, IR_STAGE_FRAGMENT);
    walk.may_overlap = true;
    for (walk.block = 0; call->bindings && walk.block < RASTER_MOST_BLOCKS; walk.block++) {
        if (raster_select_block(tile, walk.block)) {
            shade_samples(tile, walk);
        }
    }
    call->tile_memory = NULL;
}

void CPU_SIMD_NAME(raster_shade_range)(struct raster_tile *tile, const struct raster_range *range,
                                       uint32_t count) {
    struct raster_pass *pass = tile->worker->pass;
    struct raster_queue *queue = &tile->queue;
    const struct backend_draw *source = &pass->source->draws[range->draw];
    raster_draw_select(&queue->draw, pass->descriptor, source, range->viewport_index);
    raster_select_shader(tile->worker, source, IR_STAGE_FRAGMENT);
    queue->store = &pass->stores[range->store];
    const struct raster_fragments *fragments = &tile->fragments[range->first];
    bool may_overlap = !range->hides && fragments[0].triangle != fragments[count - 1].triangle;
    fragments = raster_sort_fragments(tile, fragments, count);
    struct walk walk = {fragments, fragments + count, .block = ANY_BLOCK,
                        .may_overlap = may_overlap};
    if (queue->draw.pipeline->uses_tiles) {
        shade_blocks(tile, walk);
    } else {
        shade_samples(tile, walk);
    }
}
