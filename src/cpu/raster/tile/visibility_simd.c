// Holds fragments back until it is known which of them are seen, then has those shaded.
//
// The early tests have already run, in order, so at each sample the last opaque fragment in the
// list is the one that shows. Walking the list backwards with a mask of what is taken therefore
// removes hidden surfaces exactly, whatever the depth and stencil state, and needs no buffer of
// triangle numbers. Blended fragments in front of an opaque one stay, and those behind it go.
#include "cpu/raster/inspect/inspection.h"
#include "cpu/raster/vectors.h"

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

static void clear_hidden(struct raster_tile *tile) {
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
}

static void remove_hidden(struct raster_tile *tile) {
    if (tile->watch) {
        raster_preview(tile);
    }
    if (!tile->has_hiding_range) {
        return;
    }
    uint64_t lanes_before = count_pending_lanes(tile);
    raster_charge_hidden(tile, 1);
    clear_hidden(tile);
    raster_charge_hidden(tile, -1);
    tile->worker->counters[PW_COUNTER_HIDDEN_SURFACE_REMOVED] +=
        lanes_before - count_pending_lanes(tile);
}

static void shade_range(struct raster_tile *tile, uint32_t index) {
    const struct raster_range *range = &tile->ranges[index];
    uint32_t count = end_of_range(tile, index) - range->first;
    if (count > 0 && !raster_should_stop(tile->worker->pass)) {
        CPU_SIMD_NAME(raster_shade_range)(tile, range, count);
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

void CPU_SIMD_NAME(raster_shade_all)(struct raster_tile *tile) {
    remove_hidden(tile);
    const struct backend_draw *draws = tile->worker->pass->source->draws;
    for (uint32_t range = 0; range < tile->range_count; range++) {
        if (range + 1 < tile->range_count) {
            raster_prefetch_arguments(&draws[tile->ranges[range + 1].draw], IR_STAGE_FRAGMENT);
        }
        shade_range(tile, range);
        if (tile->worker->pass->inspection) {
            raster_charge_draw(tile->worker, tile->ranges[range].draw, CHARGE_SHADING);
        }
    }
    tile->fragment_count = tile->previewed_count = 0;
    tile->range_count = 0;
    tile->pending_attachments = 0;
    tile->has_hiding_range = false;
}

void CPU_SIMD_NAME(raster_shade_newest)(struct raster_tile *tile, uint32_t first) {
    struct raster_range *newest = &tile->ranges[tile->range_count++];
    *newest = newest[-1];
    newest->first = first;
    newest->hides = false;
    shade_range(tile, tile->range_count - 1);
    tile->range_count--;
}

void CPU_SIMD_NAME(raster_shade_fragments)(struct raster_tile *tile) {
    CPU_SIMD_NAME(raster_shade_all)(tile);
    open_range(tile);
}

void CPU_SIMD_NAME(raster_begin_range)(struct raster_tile *tile) {
    const struct raster_pipeline *pipeline = tile->draw.pipeline;
    if (!pipeline->shaders[IR_STAGE_FRAGMENT].source) {
        return;
    }
    if (tile->range_count > 0 &&
        tile->ranges[tile->range_count - 1].first == tile->fragment_count) {
        tile->range_count--;
    }
    // A draw can hide earlier fragments only if it writes every attachment that they write.
    if (pipeline->is_opaque && (tile->pending_attachments & ~pipeline->written_attachments)) {
        CPU_SIMD_NAME(raster_shade_all)(tile);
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
    tile->fragment_count = tile->previewed_count = fragment_count;
    tile->range_count = range_count;
    if (fragment_count > TILE_MAX_FRAGMENTS / 4 * 3) {
        CPU_SIMD_NAME(raster_shade_fragments)(tile);
    }
}
