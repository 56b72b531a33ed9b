// Creates and frees the rasteriser's working memory, and prepares each worker's part for a pass.
#include "cpu/raster/rasterizer.h"

#include "base/memory.h"
#include "cpu/raster/geometry/meshes.h"
#include "cpu/raster/raster.h"
#include <stdlib.h>
#include <string.h>

enum {
    KEPT_BYTES = 384 << 20 // More working memory than this is released when a pass ends.
};

static void release_store(struct raster_store *store) {
    memory_free(store->cells.items);
    memory_free(store->triangles.items);
    memory_free(store->runs.items);
    memory_free(store->segments.items);
    memory_free(store->bins.items);
    *store = (struct raster_store){0};
}

struct cpu_rasterizer *cpu_rasterizer_create(void) {
    struct cpu_rasterizer *rasterizer = memory_allocate_aligned(64, sizeof *rasterizer);
    if (!rasterizer) {
        return NULL;
    }
    // The shader workers take megabytes, and each pass prepares those that it uses.
    memset(rasterizer, 0, offsetof(struct cpu_rasterizer, shader_workers));
    const char *removal = getenv("PEWTER_HSR");
    const char *limit = getenv("PEWTER_BIN_LIMIT");
    long primitives = limit ? strtol(limit, NULL, 10) : 0;
    rasterizer->removes_hidden_surfaces = !removal || strcmp(removal, "off") != 0;
    rasterizer->primitive_limit =
        primitives > 0 && primitives < INT32_MAX ? (uint32_t)primitives : UINT32_MAX;
    return rasterizer;
}

void cpu_rasterizer_destroy(struct cpu_rasterizer *rasterizer) {
    if (!rasterizer) {
        return;
    }
    for (uint32_t i = 0; i < CPU_MAX_WORKERS; i++) {
        struct workspace *workspace = rasterizer->workspaces[i];
        if (workspace) {
            memory_free(workspace->geometry.runner);
            memory_free(workspace->geometry.placed.items);
            memory_free(workspace->geometry.entries.items);
            memory_free(workspace->geometry.bin_runs.items);
            memory_free(workspace->tile.segments.items);
            memory_free(workspace->tile.bindings.items);
            memory_free(workspace->tile.functions);
            raster_block_release(&workspace->planes);
            memory_free(workspace);
        }
        release_store(&rasterizer->stores[i]);
    }
    raster_block_release(&rasterizer->pieces);
    raster_block_release(&rasterizer->spilled_planes);
    raster_block_release(&rasterizer->is_spilled);
    memory_free(rasterizer);
}

// Clears all but the large arrays, which are written before they are read.
static struct workspace *create_workspace(void) {
    struct workspace *workspace = memory_allocate_aligned(64, sizeof *workspace);
    if (workspace) {
        memset(&workspace->geometry, 0, offsetof(struct raster_geometry, slots));
        memset(&workspace->tile, 0, offsetof(struct raster_tile, fragments));
        workspace->geometry.pattern.levels = (struct raster_patch_levels){0};
        workspace->tile.late.last_rank = INT32_MAX; // The first sorted range then clears the ranks.
        workspace->planes = (struct raster_block){0};
        workspace->pass_number = workspace->worker.progress.uncounted_steps = 0;
    }
    return workspace;
}

static bool prepare_workspace(struct cpu_rasterizer *rasterizer, uint32_t index) {
    struct workspace *workspace = rasterizer->workspaces[index];
    struct raster_pass *pass = rasterizer->pass;
    struct raster_worker *worker = &workspace->worker;
    worker->pass = pass;
    worker->index = index;
    worker->call = (struct raster_call){
        .worker = &rasterizer->shader_workers[index],
        .sample_count = pass->sample_count,
        .tile_size = {pass->descriptor->tile_width, pass->descriptor->tile_height},
    };
    for (uint32_t i = 0; i < pass->sample_count; i++) {
        const int32_t *place = raster_sample_places(pass->sample_count)[i];
        worker->call.sample_positions[i][0] = (float)place[0] / RASTER_PIXEL;
        worker->call.sample_positions[i][1] = (float)place[1] / RASTER_PIXEL;
    }
    memset(worker->counters, 0, sizeof worker->counters);
    memset(worker->charged, 0, sizeof worker->charged);

    struct raster_geometry *geometry = &workspace->geometry;
    geometry->worker = worker;
    geometry->store = &rasterizer->stores[index];
    geometry->draw = (struct raster_draw){0};
    workspace->tile.worker = worker;
    workspace->tile.watch = NULL;
    workspace->tile.draw = geometry->draw;
    workspace->tile.queue.draw = geometry->draw;
    return raster_block_reserve(&workspace->planes, raster_tile_bytes(pass));
}

struct workspace *raster_workspace_of(struct cpu_rasterizer *rasterizer, uint32_t index) {
    if (raster_should_stop(rasterizer->pass)) {
        return NULL;
    }
    if (!rasterizer->workspaces[index]) {
        rasterizer->workspaces[index] = create_workspace();
    }
    struct workspace *workspace = rasterizer->workspaces[index];
    if (!workspace || (workspace->pass_number != rasterizer->pass_number &&
                       !prepare_workspace(rasterizer, index))) {
        raster_out_of_memory(rasterizer->pass);
        return NULL;
    }
    workspace->pass_number = rasterizer->pass_number;
    return workspace;
}

void raster_release_excess(struct cpu_rasterizer *rasterizer, uint32_t worker_count) {
    size_t bytes = rasterizer->spilled_planes.size;
    for (uint32_t i = 0; i < worker_count; i++) {
        const struct raster_store *store = &rasterizer->stores[i];
        bytes += store->cells.capacity * sizeof *store->cells.items +
                 store->triangles.capacity * sizeof *store->triangles.items;
    }
    for (uint32_t i = 0; bytes > KEPT_BYTES && i < worker_count; i++) {
        release_store(&rasterizer->stores[i]);
        raster_block_release(&rasterizer->spilled_planes);
    }
}

void raster_add_counters(const struct cpu_rasterizer *rasterizer, uint64_t *counters) {
    for (uint32_t i = 0; i < CPU_MAX_WORKERS; i++) {
        const struct workspace *workspace = rasterizer->workspaces[i];
        bool has_worked = workspace && workspace->pass_number == rasterizer->pass_number;
        for (uint32_t counter = 0; has_worked && counter < PW_MAX_COUNTERS; counter++) {
            counters[counter] += workspace->worker.counters[counter];
        }
    }
}
