// Feeds the primitives of mesh functions to the bins.
//
// Object functions run while a flush is planned, since only they know how much work there is. Each
// threadgroup leaves a launch. The `primitive_count` of a piece counts mesh threadgroups, which
// begin with number `base_vertex` of the launch at cell `first_element`, and go on into later ones.
#pragma once

#include "cpu/raster/geometry/feeder.h"

struct raster_launch {
    pw_size grid;
    uint32_t count; // Of mesh threadgroups. 0 if the grid is too large.
    uint8_t payload[];
};

static inline uint32_t raster_launch_cells(const struct backend_draw *draw) {
    return 1 + (uint32_t)divide_rounding_up(draw->pipeline->descriptor.payload_memory_length,
                                            sizeof(union raster_cell));
}

// Fills in the pipeline's `mesh`, once its varyings are linked.
bool raster_describe_mesh(struct raster_pipeline *pipeline, pw_error *error);

// Makes the executables for the draw's sizes of threadgroups, unless there are some.
bool raster_prepare_meshes(const struct backend_draw *draw, const struct cpu_device *device,
                           uint32_t variant, pw_error *error);

// Whether the process has made a mesh pipeline, on any device.
bool raster_has_made_mesh_pipeline(void);

// Drops the launches of the last flush, except those whose threadgroups have not all run.
void raster_forget_launches(struct raster_planner *planner);

// Adds the mesh that a threadgroup has left in `words`. Returns false if memory runs out.
CPU_SIMD_DECLARE(bool, raster_add_mesh,
                 (struct raster_geometry * geometry, const struct raster_piece *piece,
                  const uint32_t *words));
