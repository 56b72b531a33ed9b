// A feeder turns one kind of draw into primitives for the bins. It has two halves: one cuts the
// draw into pieces on the pass's own thread, and the other turns a piece into batches on any
// worker.
#pragma once

#include "base/rules.h"
#include "cpu/raster/geometry/geometry.h"
#include "cpu/raster/plan.h"

struct raster_feeder {
    // Sets the planner's `whole`, whose `draw` is set. It has no primitives if the draw is empty.
    void (*begin)(struct raster_planner *planner, const struct backend_draw *draw);
    // Fills in a piece from `next` on and moves past it, which leaves `next` with no primitives at
    // the end of the draw. Returns how many primitives the piece can make at most.
    uint64_t (*cut)(struct raster_planner *planner, const struct backend_draw *draw,
                    struct raster_piece *piece);
    // Calls `raster_add_batch` for all that the piece makes. Returns false if memory runs out.
    bool (*feed)(struct raster_geometry *geometry, const struct raster_piece *piece);
};

const struct raster_feeder *raster_feeder_of(const struct backend_draw *draw);

extern const struct raster_feeder raster_patch_feeder, raster_mesh_feeder;

CPU_SIMD_DECLARE(bool, raster_feed_vertices,
                 (struct raster_geometry * geometry, const struct raster_piece *piece));
CPU_SIMD_DECLARE(bool, raster_feed_patches,
                 (struct raster_geometry * geometry, const struct raster_piece *piece));

// The counts of a draw of primitives or patches, from its indirect arguments if it has any.
pw_draw_indexed_indirect_arguments raster_counts_of(const struct backend_draw *draw);

// Under validation, reports that an indirect draw is cut short. The encoder checks a direct one.
PRINTF_LIKE(4, 5)
void raster_report_counts(const struct raster_planner *planner, const struct backend_draw *draw,
                          enum rule rule, const char *format, ...);

// A patch's tessellation factors, as 16-bit floats, or NULL if they are outside their buffer.
static inline const uint8_t *raster_factors_of(const struct backend_draw *draw, uint32_t patch,
                                               uint32_t instance_id) {
    const struct backend_binding *factors = draw->patches->factors;
    uint64_t offset = backend_factors_offset(draw, patch, instance_id);
    return offset + backend_factors_size(draw->pipeline) <= factors->length
               ? (const uint8_t *)factors->memory + offset
               : NULL;
}
