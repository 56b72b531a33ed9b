// Holds fragments back until it is known which of them are seen, then queues those for shading.
//
// The early tests have already run, in order, so at each sample the last opaque fragment in the
// list is the one that shows. Walking the list backwards with a mask of what is taken therefore
// removes hidden surfaces exactly, whatever the depth and stencil state, and needs no buffer of
// triangle numbers. Blended fragments in front of an opaque one stay, and those behind it go.
#include "cpu/raster/tile.h"
#include <string.h>

static uint32_t end_of_range(const struct raster_tile *tile, uint32_t range) {
    return range + 1 < tile->range_count ? tile->ranges[range + 1].first : tile->fragment_count;
}

static uint64_t count_pending_lanes(const struct raster_tile *tile) {
    uint64_t count = 0;
    for (uint32_t i = 0; tile->worker->pass->counts && i < tile->fragment_count; i++) {
        count += raster_count_lanes(tile->fragments[i].coverage);
    }
    return count;
}

static void remove_hidden(struct raster_tile *tile) {
    if (!tile->has_hiding_range) {
        return;
    }
    uint64_t lanes_before = count_pending_lanes(tile);
    uint64_t taken[TILE_SPANS] = {0};
    struct raster_fragments *fragments = &tile->fragments[tile->fragment_count];
    for (uint32_t range = tile->range_count; range-- > 0;) {
        const struct raster_fragments *first = &tile->fragments[tile->ranges[range].first];
        uint64_t hides = tile->ranges[range].hides ? UINT64_MAX : 0;
        while (fragments > first) {
            fragments--;
            uint64_t *span = &taken[fragments->quad / SPAN_QUADS];
            uint64_t coverage = fragments->coverage;
            uint64_t hidden = *span;
            fragments->coverage = coverage & ~hidden;
            *span = hidden | (coverage & hides);
        }
    }
    tile->worker->counters[PW_COUNTER_HIDDEN_SURFACE_REMOVED] +=
        lanes_before - count_pending_lanes(tile);
}

static void shade_and_empty(struct raster_tile *tile) {
    struct raster_queue *queue = &tile->queue;
    if (queue->span_count + queue->quad_count > 0) {
        CPU_SIMD_NAME(raster_shade_queue)(tile);
    }
    queue->span_count = 0;
    queue->quad_count = 0;
}

static void release_claims(struct raster_queue *queue) {
    for (uint32_t i = 0; i < queue->span_count; i++) {
        queue->claimed[queue->spans[i].quad / SPAN_QUADS] = 0;
    }
    for (uint32_t i = 0; i < queue->quad_count; i++) {
        queue->claimed[queue->quads[i].quad / SPAN_QUADS] = 0;
    }
}

// Fragments that overlap must not be in one call, since the second needs the first's result.
static inline void claim(struct raster_tile *tile, struct raster_fragments fragments) {
    struct raster_queue *queue = &tile->queue;
    // Raster order groups order whole pixels.
    uint64_t wanted = queue->draw.pipeline->has_side_effects
                          ? raster_covered_lanes(fragments.coverage)
                          : fragments.coverage;
    uint64_t *claimed = &queue->claimed[fragments.quad / SPAN_QUADS];
    if ((*claimed & wanted) || raster_queued_lanes(queue) > RASTER_LANES - SPAN_LANES) {
        release_claims(queue);
        shade_and_empty(tile);
    }
    *claimed |= wanted;
}

// A span that has something in every quad stays whole. Other quads are packed together, whatever
// triangles they come from.
static inline void enqueue(struct raster_queue *queue, struct raster_fragments fragments) {
    uint32_t lanes = raster_covered_lanes(fragments.coverage);
    lanes |= lanes >> 2;
    uint32_t occupied = (lanes | lanes >> 1) & 0x1111;
    if (occupied == 0x1111) {
        queue->spans[queue->span_count++] = fragments;
        return;
    }
    uint32_t count = queue->quad_count;
    do {
        uint32_t shift = (uint32_t)__builtin_ctz(occupied);
        queue->quads[count++] =
            (struct raster_fragments){fragments.coverage >> shift & FIRST_QUAD_COVERAGE,
                                      fragments.triangle, fragments.quad + shift / 4};
        occupied &= occupied - 1;
    } while (occupied);
    queue->quad_count = count;
}

static void shade_samples(struct raster_tile *tile, uint32_t range, uint64_t samples) {
    struct raster_queue *queue = &tile->queue;
    bool may_overlap = !tile->ranges[range].hides;
    const struct raster_fragments *end = &tile->fragments[end_of_range(tile, range)];
    for (const struct raster_fragments *at = &tile->fragments[tile->ranges[range].first]; at < end;
         at++) {
        struct raster_fragments fragments = {at->coverage & samples, at->triangle, at->quad};
        if (fragments.coverage == 0) {
            continue;
        }
        if (may_overlap) {
            claim(tile, fragments);
        } else if (raster_queued_lanes(queue) > RASTER_LANES - SPAN_LANES) {
            shade_and_empty(tile);
        }
        enqueue(queue, fragments);
    }
    if (may_overlap) {
        release_claims(queue);
    }
    shade_and_empty(tile);
}

static void shade_range(struct raster_tile *tile, uint32_t index) {
    const struct raster_range *range = &tile->ranges[index];
    struct raster_pass *pass = tile->worker->pass;
    if (range->first == end_of_range(tile, index) || raster_should_stop(pass)) {
        return;
    }
    struct raster_queue *queue = &tile->queue;
    const struct backend_draw *source = &pass->source->draws[range->draw];
    raster_draw_select(&queue->draw, pass->descriptor, source, range->viewport_index);
    raster_select_shader(tile->worker, source, IR_STAGE_FRAGMENT);
    queue->store = &pass->stores[range->store];
    queue->sample = 0;
    if (!queue->draw.pipeline->runs_per_sample) {
        shade_samples(tile, index, UINT64_MAX);
        return;
    }
    for (; queue->sample < pass->sample_count; queue->sample++) {
        shade_samples(tile, index, UINT64_C(0xffff) << SPAN_LANES * queue->sample);
    }
}

static void open_range(struct raster_tile *tile) {
    const struct raster_pass *pass = tile->worker->pass;
    const struct raster_draw *draw = &tile->draw;
    bool hides = draw->pipeline->is_opaque && pass->removes_hidden_surfaces;
    tile->ranges[tile->range_count++] = (struct raster_range){
        .first = tile->fragment_count,
        .draw = (uint32_t)(draw->source - pass->source->draws),
        .store = (uint16_t)(tile->store - pass->stores),
        .viewport_index = (uint8_t)draw->viewport_index,
        .hides = hides,
    };
    tile->pending_attachments |= draw->pipeline->written_attachments;
    tile->has_hiding_range |= hides;
}

static void shade_all(struct raster_tile *tile) {
    remove_hidden(tile);
    for (uint32_t range = 0; range < tile->range_count; range++) {
        shade_range(tile, range);
    }
    for (uint32_t i = 0; tile->draw.early_test == EARLY_REJECTION && i < tile->fragment_count;
         i++) {
        tile->unshaded[tile->fragments[i].quad / SPAN_QUADS] = 0;
    }
    tile->fragment_count = 0;
    tile->range_count = 0;
    tile->pending_attachments = 0;
    tile->has_hiding_range = false;
}

void CPU_SIMD_NAME(raster_shade_fragments)(struct raster_tile *tile) {
    shade_all(tile);
    open_range(tile);
}

void CPU_SIMD_NAME(raster_begin_range)(struct raster_tile *tile) {
    const struct raster_pipeline *pipeline = tile->draw.pipeline;
    if (!pipeline->fragment_shader) {
        return;
    }
    if (tile->range_count > 0 &&
        tile->ranges[tile->range_count - 1].first == tile->fragment_count) {
        tile->range_count--;
    }
    // A draw can hide only those that write no attachment which it leaves alone.
    if (pipeline->is_opaque && (tile->pending_attachments & ~pipeline->written_attachments)) {
        shade_all(tile);
    }
    open_range(tile);
}

// Drops what is hidden so far, and shades the rest only if that does not free enough.
void CPU_SIMD_NAME(raster_make_room)(struct raster_tile *tile) {
    remove_hidden(tile);
    uint32_t fragment_count = 0;
    uint32_t range_count = 0;
    for (uint32_t i = 0; i < tile->range_count; i++) {
        struct raster_range range = tile->ranges[i];
        uint32_t first = fragment_count;
        for (uint32_t at = range.first, end = end_of_range(tile, i); at < end; at++) {
            tile->fragments[fragment_count] = tile->fragments[at];
            fragment_count += tile->fragments[at].coverage != 0;
        }
        if (fragment_count > first || i + 1 == tile->range_count) {
            range.first = first;
            tile->ranges[range_count++] = range;
        }
    }
    tile->fragment_count = fragment_count;
    tile->range_count = range_count;
    if (fragment_count > TILE_MAX_FRAGMENTS / 4 * 3) {
        CPU_SIMD_NAME(raster_shade_fragments)(tile);
    }
}
