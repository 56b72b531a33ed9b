// Cuts a pass's draws into pieces, and the pieces into flushes that fit the bins.
#pragma once

#include "cpu/raster/pass.h"

// Zero all but the first two members to begin.
struct raster_planner {
    const struct backend_render_pass *pass;
    uint32_t primitive_limit; // For each flush.

    uint32_t next_draw;
    struct raster_piece whole; // The draw that is being cut.
    struct raster_piece next;  // Where the next piece starts. No primitives if the draw is done.
    uint32_t piece_size;
    uint32_t bytes_per_primitive;
};

// Fills in the pieces of the next flush, at most RASTER_FLUSH_PIECES, and returns how many.
uint32_t raster_plan_flush(struct raster_planner *planner, struct raster_piece *pieces);

static inline bool raster_plan_is_done(const struct raster_planner *planner) {
    return planner->next.primitive_count == 0 && planner->next_draw == planner->pass->draw_count;
}

static inline uint32_t raster_index_size(const struct backend_draw *draw) {
    return draw->index_type == PW_INDEX_TYPE_UINT16 ? 2 : 4;
}

// The index that restarts a strip is returned as UINT32_MAX, whatever its type.
static inline uint32_t raster_strip_index(const struct backend_draw *draw, uint32_t element) {
    if (!draw->indices) {
        return element;
    }
    const uint8_t *indices = draw->indices->memory;
    if (draw->index_type == PW_INDEX_TYPE_UINT16) {
        uint16_t index;
        __builtin_memcpy(&index, indices + (size_t)element * 2, 2);
        return index == UINT16_MAX ? UINT32_MAX : index;
    }
    uint32_t index;
    __builtin_memcpy(&index, indices + (size_t)element * 4, 4);
    return index;
}
