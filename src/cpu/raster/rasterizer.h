// The working memory that the rasteriser keeps from one render pass to the next.
#pragma once

#include "cpu/raster/geometry/geometry.h"
#include "cpu/raster/tile/tile.h"

// One worker's memory. Most of it is touched only by unusual draws, and so is seldom resident.
struct workspace {
    struct raster_worker worker;
    struct raster_geometry geometry;
    struct raster_tile tile;
    struct raster_block planes;
    uint64_t pass_number; // Of the pass that it was last prepared for.
};

struct cpu_rasterizer {
    bool removes_hidden_surfaces;
    uint32_t primitive_limit;
    uint64_t pass_number;
    struct raster_pass *pass; // While one runs.
    struct raster_block pieces, spilled_planes, is_spilled;
    struct workspace *workspaces[CPU_MAX_WORKERS];
    struct raster_store stores[CPU_MAX_WORKERS];
    struct cpu_shader_worker shader_workers[CPU_MAX_WORKERS];
};

static inline uint32_t tile_count_of(const struct raster_pass *pass) {
    return pass->levels[0].columns * pass->levels[0].rows * pass->layer_count;
}

// Prepares a worker's workspace for the running pass, when it first gets work. Returns NULL if the
// pass is to stop.
struct workspace *raster_workspace_of(struct cpu_rasterizer *rasterizer, uint32_t index);

// Adds what the workers have counted in the last pass to `counters`.
void raster_add_counters(const struct cpu_rasterizer *rasterizer, uint64_t *counters);

// Frees the bins and the spilled tiles if the last pass made them very large.
void raster_release_excess(struct cpu_rasterizer *rasterizer, uint32_t worker_count);
