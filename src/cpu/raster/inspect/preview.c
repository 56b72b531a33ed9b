// Keeps a watched tile's preview: its colours as they would be if nothing were removed as hidden.
#include "base/memory.h"
#include "cpu/raster/inspect/inspection.h"
#include <string.h>

enum fragment_count {
    PASSED_EARLY_TESTS,
    SHADED,
    HELPERS,
};

static struct raster_watch *watch_of(struct raster_worker *worker) {
    struct raster_inspection *inspection = worker->pass->inspection;
    struct raster_watch *watch = inspection->watches[worker->index];
    if (watch) {
        return watch;
    }
    size_t plane_bytes = raster_tile_bytes(worker->pass);
    watch = memory_allocate_aligned(64, sizeof *watch + 3 * plane_bytes);
    if (!watch) {
        raster_out_of_memory(worker->pass);
        return NULL;
    }
    memset(watch, 0, sizeof *watch);
    watch->preview = (int32_t *)(watch + 1);
    watch->shown = watch->preview + plane_bytes / sizeof *watch->preview;
    watch->before_rehearsal = watch->shown + plane_bytes / sizeof *watch->shown;
    cpu_shader_workers_begin(&watch->preview_worker, 1, inspection->execution);
    inspection->watches[worker->index] = watch;
    return watch;
}

static bool holds_pixel(const struct raster_tile *tile) {
    const struct raster_inspection *inspection = tile->worker->pass->inspection;
    const pw_origin *at = &inspection->asked->pixel;
    return inspection->has_pixel && at->z == tile->layer &&
           at->x - tile->origin[0] < RASTER_TILE_SIZE && at->y - tile->origin[1] < RASTER_TILE_SIZE;
}

void raster_begin_watch(struct raster_tile *tile, bool was_spilled) {
    const struct raster_pass *pass = tile->worker->pass;
    bool shows_patches = pass->inspection->asked->patch_handler != NULL;
    struct raster_watch *watch = shows_patches || holds_pixel(tile) ? watch_of(tile->worker) : NULL;
    tile->watch = watch;
    if (!watch) {
        return;
    }
    watch->has_pixel = holds_pixel(tile);
    memcpy(watch->preview, tile->planes, raster_tile_bytes(pass));
    memcpy(watch->shown, tile->planes, raster_tile_bytes(pass));
    memset(watch->fragment_counts, 0, sizeof watch->fragment_counts);
    if (!was_spilled && !pass->source->is_continued) {
        raster_show_changes(tile, PW_NO_DRAW);
    }
}

const int32_t *raster_current_plane(const struct raster_tile *tile, uint32_t target,
                                    uint32_t sample) {
    const int32_t *plane = raster_plane(tile, target, sample, 0);
    return target < RASTER_DEPTH_TARGET ? tile->watch->preview + (plane - tile->planes) : plane;
}

// What is shaded from here on leaves no trace in counters or reports.
static void begin_previewing(struct raster_tile *tile) {
    struct raster_watch *watch = tile->watch;
    struct raster_worker *worker = tile->worker;
    memcpy(watch->real_counters, worker->counters, sizeof watch->real_counters);
    watch->real_worker = worker->call.worker;
    worker->call.worker = &watch->preview_worker;
    watch->is_previewing = true;
}

static void end_previewing(struct raster_tile *tile) {
    struct raster_watch *watch = tile->watch;
    watch->is_previewing = false;
    tile->worker->call.worker = watch->real_worker;
    memcpy(tile->worker->counters, watch->real_counters, sizeof watch->real_counters);
}

void raster_preview(struct raster_tile *tile) {
    if (tile->previewed_count == tile->fragment_count || tile->draw.pipeline->must_shade_all) {
        return;
    }
    int32_t *planes = tile->planes;
    tile->planes = tile->watch->preview;
    begin_previewing(tile);
    CPU_SIMD_SELECT(raster_shade_newest)(tile, tile->previewed_count);
    end_previewing(tile);
    tile->planes = planes;
    tile->previewed_count = tile->fragment_count;
}

void raster_begin_rehearsal(struct raster_tile *tile) {
    raster_catch_up(tile);
    memcpy(tile->watch->before_rehearsal, tile->planes, raster_tile_bytes(tile->worker->pass));
    begin_previewing(tile);
}

void raster_end_rehearsal(struct raster_tile *tile) {
    raster_catch_up(tile);
    end_previewing(tile);
    memcpy(tile->planes, tile->watch->before_rehearsal, raster_tile_bytes(tile->worker->pass));
}

void raster_catch_up(struct raster_tile *tile) {
    if (tile->draw.pipeline->must_shade_all) {
        CPU_SIMD_SELECT(raster_shade_fragments)(tile);
        memcpy(tile->watch->preview, tile->planes, raster_tile_bytes(tile->worker->pass));
    } else {
        raster_preview(tile);
    }
}

// The samples of one lane of a queue.
static uint32_t samples_of(const uint64_t *coverage, uint32_t lane) {
    return raster_lane_samples(coverage[lane / SPAN_LANES], lane % SPAN_LANES);
}

static void count_up(uint16_t *count, bool condition) {
    *count += condition && *count < UINT16_MAX;
}

void raster_watch_queue(struct raster_tile *tile) {
    struct raster_watch *watch = tile->watch;
    const struct raster_queue *queue = &tile->queue;
    const pw_origin *pixel = &tile->worker->pass->inspection->asked->pixel;
    bool is_first_time = watch->is_previewing != queue->draw.pipeline->must_shade_all;
    for (uint32_t first = 0; first < raster_queued_lanes(queue); first += 4) {
        struct raster_fragments quad = raster_queued_quad(queue, first / 4);
        for (uint32_t lane = first; lane < first + 4; lane++) {
            uint32_t x = quad.quad % QUADS_ACROSS * 2 + lane % 2;
            uint32_t y = quad.quad / QUADS_ACROSS * 2 + lane / 2 % 2;
            uint32_t covered = samples_of(watch->shaded_coverage, lane);
            uint16_t *counts = watch->fragment_counts[y][x];
            count_up(&counts[PASSED_EARLY_TESTS], covered && is_first_time);
            count_up(&counts[covered ? SHADED : HELPERS], !watch->is_previewing);
            if (covered && watch->has_pixel && tile->origin[0] + x == pixel->x &&
                tile->origin[1] + y == pixel->y) {
                raster_watch_pixel(tile, lane, quad.triangle, covered,
                                   samples_of(queue->coverage, lane));
            }
        }
    }
}
