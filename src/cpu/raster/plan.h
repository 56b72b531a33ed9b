// Cuts a pass's draws into pieces, and the pieces into flushes that fit the bins.
#pragma once

#include "base/formats/indices.h"
#include "cpu/raster/pass.h"

// The threadgroups of the draw of meshes that is being cut.
struct raster_mesh_progress {
    pw_size threads;                    // Of its first stage.
    uint64_t object_count, next_object; // A draw with no object function counts as one object.
    uint64_t waiting;                   // Mesh threadgroups that are in no piece yet.
};

struct raster_flush_size {
    uint32_t piece_count;
    uint64_t primitives, bytes; // Upper bounds.
};

// Zero all but the first four members to begin.
struct raster_planner {
    const struct backend_render_pass *pass;
    uint32_t primitive_limit; // For each flush.
    struct raster_pass *running;
    struct raster_piece *pieces; // Of the present flush: room for RASTER_FLUSH_PIECES.

    struct raster_flush_size size;
    const pw_render_pipeline *last_pipeline;
    uint32_t next_draw;
    struct raster_piece whole; // The draw that is being cut.
    struct raster_piece next;  // Where the next piece starts. No primitives if the draw is done.
    uint32_t piece_size;
    uint32_t bytes_per_primitive;
    struct raster_mesh_progress meshes;
    // What the object functions of the flush have left: see geometry/meshes.h. The caller frees it.
    RASTER_LIST(union raster_cell) launches;
};

void raster_begin_flush(struct raster_planner *planner);
bool raster_flush_has_room(const struct raster_planner *planner);

// These add pieces to the flush while it has room. The first adds a few, and stops only at a plain
// draw, which is one that can be cut without running shaders or reading what they may write. The
// second adds up to `count` pieces, stops at any draw that is not plain, and returns whether it
// could go on.
void raster_plan_first_pieces(struct raster_planner *planner);
bool raster_plan_plain_pieces(struct raster_planner *planner, uint32_t count);

static inline bool raster_plan_is_done(const struct raster_planner *planner) {
    return planner->next.primitive_count == 0 && planner->next_draw == planner->pass->draw_count;
}

// The index that restarts a strip is returned as UINT32_MAX, whatever its type.
static inline uint32_t raster_strip_index(const struct backend_draw *draw, uint32_t element) {
    if (!draw->indices) {
        return element;
    }
    uint32_t index = index_read(draw->indices->memory, draw->index_type, element);
    return draw->index_type == PW_INDEX_TYPE_UINT16 && index == UINT16_MAX ? UINT32_MAX : index;
}
