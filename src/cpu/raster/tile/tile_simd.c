// The life of one tile: load actions, the triangles of its bins in the order they were drawn, and
// store actions.
#include "cpu/raster/inspect/inspection.h"
#include "cpu/raster/tile/tile_memory.h"
#include "cpu/simd.h"

// A key sorts by piece, and has the worker and the segment's index below that.
enum {
    KEY_WORKER_SHIFT = 32,
    KEY_PIECE_SHIFT = 48,
};

enum {
    PREFETCHED_VERTEX_LINES = 4,
    TRIANGLES_IN_A_LINE = 64 / sizeof(struct raster_triangle),
};

// Merges the keys from `count` on into those before. Both are in descending order. There must be
// room for a copy of the later ones.
static void merge_keys(uint64_t *keys, size_t count, size_t added_count) {
    const uint64_t *added =
        memcpy(&keys[count + added_count], &keys[count], added_count * sizeof *keys);
    while (count > 0 && added_count > 0) {
        uint64_t old = keys[count - 1];
        uint64_t new = added[added_count - 1];
        keys[count + added_count - 1] = MINIMUM(old, new);
        count -= old < new;
        added_count -= old > new;
    }
    memcpy(keys, added, added_count * sizeof *keys);
}

// A worker takes its pieces in order, so each of its bins already has the latest first.
static bool collect_bin(struct raster_tile *tile, uint32_t worker, uint32_t link) {
    const struct raster_store *store = &tile->worker->pass->stores[worker];
    uint32_t count = tile->segments.count;
    while (link) {
        if (!RASTER_RESERVE(&tile->segments, tile->segments.count - count + 2)) {
            return false;
        }
        const struct raster_segment *segment = &store->segments.items[link - 1];
        __builtin_prefetch(&store->runs.items[segment->first_run]);
        raster_prefetch_draw(&tile->worker->pass->source->draws[segment->draw]);
        tile->segments.items[tile->segments.count++] = (uint64_t)segment->piece << KEY_PIECE_SHIFT |
                                                       (uint64_t)worker << KEY_WORKER_SHIFT |
                                                       (link - 1);
        link = segment->earlier;
    }
    if (count > 0) {
        merge_keys(tile->segments.items, count, tile->segments.count - count);
    }
    return true;
}

static uint32_t latest_segment(const struct raster_tile *tile, const struct raster_store *store,
                               uint32_t level) {
    uint32_t shift = RASTER_TILE_BITS + level;
    return store->bins.items[raster_bin_index(&tile->worker->pass->levels[level], tile->layer,
                                              tile->origin[0] >> shift, tile->origin[1] >> shift)];
}

// The first loop prefetches, so that the waits for other cores' memory overlap.
static bool collect_segments(struct raster_tile *tile) {
    struct raster_pass *pass = tile->worker->pass;
    for (uint32_t worker = 0; worker < pass->store_count; worker++) {
        const struct raster_store *store = &pass->stores[worker];
        uint32_t link = store->used_levels & 1 ? latest_segment(tile, store, 0) : 0;
        if (link) {
            __builtin_prefetch(&store->segments.items[link - 1]);
        }
    }
    tile->segments.count = 0;
    for (uint32_t worker = 0; worker < pass->store_count; worker++) {
        CPU_FOR_EACH_LANE(level, pass->stores[worker].used_levels) {
            uint32_t link = latest_segment(tile, &pass->stores[worker], level);
            if (link && !collect_bin(tile, worker, link)) {
                return raster_out_of_memory(pass);
            }
        }
    }
    return true;
}

// Triangles of the tile's present draw and store that wait to be covered, as byte offsets. Geometry
// has usually left the cache, or was made by another core. So a triangle is prefetched as it joins
// the batch, and waits there while others are covered.
struct batch {
    uint32_t triangles[2 * BATCH_TRIANGLES + 2 * SIMD_WIDTH];
    uint32_t count;
};

// Covers all but the last `kept`. Spare lanes repeat the last triangle.
static void cover_batch(struct raster_tile *tile, struct batch *batch, uint32_t kept) {
    uint32_t *triangles = batch->triangles;
    uint32_t end = batch->count - kept;
    if (end == 0) {
        return;
    }
    simd_store(&triangles[batch->count], simd_splat((int32_t)triangles[batch->count - 1]));
    for (uint32_t first = 0; first < end && !raster_should_stop(tile->worker->pass);
         first += BATCH_TRIANGLES) {
        uint32_t count = MINIMUM(end - first, (uint32_t)BATCH_TRIANGLES);
        CPU_SIMD_NAME(raster_cover_triangles)
        (tile, &triangles[first], count, batch->count - first - count);
    }
    for (uint32_t i = 0; i < kept; i += SIMD_WIDTH) {
        simd_store(&triangles[i], simd_load(&triangles[end + i]));
    }
    batch->count = kept;
}

static void add_runs(struct raster_tile *tile, struct batch *batch, const struct raster_run *runs,
                     uint32_t run_count) {
    const struct raster_triangle *triangles = tile->store->triangles.items;
    uint32_t count = batch->count;
    for (const struct raster_run *run = runs; run < runs + run_count; run++) {
        uint32_t end = run->first + run->count;
        for (uint32_t first = run->first; first < end; first += SIMD_WIDTH) {
            uint32_t taken = MINIMUM(end - first, (uint32_t)SIMD_WIDTH);
            __builtin_prefetch(&triangles[first]);
            for (uint32_t i = TRIANGLES_IN_A_LINE; i < taken; i += TRIANGLES_IN_A_LINE) {
                __builtin_prefetch(&triangles[first + i]);
            }
            simd_uint indices = (simd_uint)SIMD_LANE_NUMBERS + first;
            simd_store(&batch->triangles[count], (simd_int)(indices * (uint32_t)sizeof *triangles));
            count += taken;
            if (count >= 2 * BATCH_TRIANGLES) {
                batch->count = count;
                cover_batch(tile, batch, count - BATCH_TRIANGLES);
                count = batch->count;
            }
        }
    }
    batch->count = count;
}

static void cover_run(struct raster_tile *tile, struct raster_run run) {
    struct batch batch;
    batch.count = 0;
    add_runs(tile, &batch, &run, 1);
    cover_batch(tile, &batch, 0);
}

// A triangle that covers the inspected pixel is drawn alone.
static void draw_run_over_pixel(struct raster_tile *tile, struct raster_run run) {
    uint32_t end = run.first + run.count;
    for (uint32_t triangle = run.first; triangle < end; triangle++) {
        struct raster_event *event =
            raster_find_event(tile, tile->store, triangle * sizeof(struct raster_triangle));
        if (event) {
            struct raster_pixel_state before;
            cover_run(tile, (struct raster_run){run.first, triangle - run.first});
            raster_begin_event(tile, event, &before);
            cover_run(tile, (struct raster_run){triangle, 1});
            raster_end_event(tile, &before);
            run.first = triangle + 1;
        }
    }
    cover_run(tile, (struct raster_run){run.first, end - run.first});
}

static void draw_runs(struct raster_tile *tile, struct batch *batch, const struct raster_run *runs,
                      uint32_t run_count) {
    if (!tile->watch || !tile->watch->has_pixel) {
        add_runs(tile, batch, runs, run_count);
        return;
    }
    if (tile->draw.keeps_nearest) {
        raster_begin_rehearsal(tile);
    }
    for (uint32_t i = 0; i < run_count; i++) {
        draw_run_over_pixel(tile, runs[i]);
    }
    if (tile->draw.keeps_nearest) {
        raster_end_rehearsal(tile);
        add_runs(tile, batch, runs, run_count);
    }
}

static void end_range(struct raster_tile *tile) {
    if (tile->watch) {
        raster_catch_up(tile);
    } else if (tile->draw.pipeline->must_shade_all) {
        CPU_SIMD_NAME(raster_shade_fragments)(tile);
    }
}

// Each triangle has its own scissor and depth range, so they go one at a time.
static void draw_runs_with_viewports(struct raster_tile *tile, struct batch *batch,
                                     const struct raster_run *runs, uint32_t run_count) {
    struct raster_draw *draw = &tile->draw;
    for (uint32_t i = 0; i < run_count; i++) {
        for (uint32_t triangle = runs[i].first; triangle < runs[i].first + runs[i].count;
             triangle++) {
            uint32_t varying = draw->pipeline->viewport_varying;
            uint32_t cell =
                tile->store->triangles.items[triangle].corners[0] / sizeof(union raster_cell) + 1 +
                varying / 4;
            uint32_t index = (uint32_t)tile->store->cells.items[cell].integers[varying % 4];
            index = index < draw->state->viewport_count ? index : 0;
            if (index != draw->viewport_index) {
                end_range(tile);
                raster_draw_select(draw, tile->worker->pass->descriptor, draw->source, index);
                CPU_SIMD_NAME(raster_begin_range)(tile);
            }
            draw_runs(tile, batch, &(struct raster_run){triangle, 1}, 1);
            cover_batch(tile, batch, 0);
        }
    }
}

static const struct raster_store *store_of(const struct raster_pass *pass, uint64_t key) {
    return &pass->stores[(uint16_t)(key >> KEY_WORKER_SHIFT)];
}

static const struct raster_segment *segment_of(const struct raster_pass *pass, uint64_t key) {
    return &store_of(pass, key)->segments.items[(uint32_t)key];
}

static uint32_t draw_of(const struct raster_pass *pass, uint64_t key) {
    return segment_of(pass, key)->draw;
}

// A small draw ends before its own prefetches could arrive. So the first triangles of a segment are
// prefetched two segments ahead, and their first vertices one ahead.
static const struct raster_triangle *first_triangle_of(const struct raster_pass *pass,
                                                       uint64_t key) {
    const struct raster_store *store = store_of(pass, key);
    return &store->triangles.items[store->runs.items[segment_of(pass, key)->first_run].first];
}

static void prefetch_segments(const struct raster_pass *pass, const uint64_t *keys, uint32_t left) {
    if (left > 1) {
        const struct raster_triangle *triangles = first_triangle_of(pass, keys[left - 2]);
        __builtin_prefetch(triangles);
        __builtin_prefetch((const void *)((uintptr_t)triangles + 64));
    }
    if (left > 0) {
        uintptr_t vertex =
            (uintptr_t)raster_cell_at(store_of(pass, keys[left - 1])->cells.items,
                                      first_triangle_of(pass, keys[left - 1])->corners[0]);
        SIMD_UNROLL
        for (uintptr_t line = 0; line < PREFETCHED_VERTEX_LINES; line++) {
            __builtin_prefetch((const void *)(vertex + 64 * line));
        }
    }
}

// Segment 0 is drawn last.
static void inspect_segment(struct raster_tile *tile, uint32_t index) {
    const struct raster_pass *pass = tile->worker->pass;
    uint32_t draw = draw_of(pass, tile->segments.items[index]);
    raster_charge_draw(tile->worker, draw, CHARGE_EARLY_TESTS);
    if (tile->watch && (index == 0 || draw_of(pass, tile->segments.items[index - 1]) != draw)) {
        raster_show_changes(tile, tile->draw.source->number);
    }
}

static bool has_functions_left(const struct raster_tile *tile) {
    return tile->next_function < tile->worker->pass->tile_memory.end_function;
}

static void draw_segment(struct raster_tile *tile, struct batch *batch,
                         const struct raster_segment *segment) {
    const struct raster_run *runs = &tile->store->runs.items[segment->first_run];
    if (tile->draw.pipeline->viewport_varying == RASTER_NO_ROW) {
        draw_runs(tile, batch, runs, segment->run_count);
    } else {
        draw_runs_with_viewports(tile, batch, runs, segment->run_count);
    }
}

// Which pieces share a store depends on the threads. So pieces are not joined into one call of the
// shader where that could show: where fragments can see each other, or the results of one call bear
// on the next.
static bool continues_range(const struct raster_tile *tile, uint64_t key) {
    const struct raster_pass *pass = tile->worker->pass;
    const struct ir_shader *shader = tile->draw.pipeline->shaders[IR_STAGE_FRAGMENT].source;
    return store_of(pass, key) == tile->store && !(shader && shader->summary.uses_simdgroups) &&
           &pass->source->draws[draw_of(pass, key)] == tile->draw.source &&
           !tile->draw.pipeline->must_shade_all;
}

// Draws the segment before `end`, and those below it that can share its vectors and its calls of
// the shader. Returns the last of them.
static uint32_t draw_range(struct raster_tile *tile, uint32_t end) {
    const struct raster_pass *pass = tile->worker->pass;
    const uint64_t *keys = tile->segments.items;
    tile->store = store_of(pass, keys[end - 1]);
    raster_draw_select(&tile->draw, pass->descriptor,
                       &pass->source->draws[draw_of(pass, keys[end - 1])], 0);
    if (tile->draw.writes_depth &&
        raster_depth_direction(&tile->draw) != tile->occlusion.direction) {
        tile->occlusion.direction = 0;
    }
    raster_prefetch_bindings(tile->draw.source, IR_STAGE_FRAGMENT);
    CPU_SIMD_NAME(raster_begin_range)(tile);
    struct batch batch;
    batch.count = 0;
    do {
        draw_segment(tile, &batch, segment_of(pass, keys[--end]));
    } while (end > 0 && continues_range(tile, keys[end - 1]));
    prefetch_segments(pass, keys, end);
    cover_batch(tile, &batch, 0);
    end_range(tile);
    return end;
}

static void draw_segments(struct raster_tile *tile) {
    const struct raster_pass *pass = tile->worker->pass;
    tile->occlusion.direction = tile->occlusion.span_count = 0;
    for (uint32_t left = tile->segments.count; left > 0;) {
        if (has_functions_left(tile)) {
            raster_run_tile_functions(tile, draw_of(pass, tile->segments.items[left - 1]));
        }
        left = draw_range(tile, left);
        if (pass->inspection) {
            inspect_segment(tile, left);
        }
    }
    CPU_SIMD_NAME(raster_shade_all)(tile);
    if (has_functions_left(tile)) {
        raster_run_tile_functions(tile, UINT32_MAX);
    }
    if (tile->watch) {
        raster_show_fragment_counts(tile);
    }
}

// In a tile where nothing is drawn, only clears and resolves have any effect.
static bool is_needed(const struct raster_pass *pass, uint32_t index, bool is_drawn) {
    const struct raster_target *target = &pass->targets[index];
    bool chooses_stencil =
        index == RASTER_DEPTH_TARGET && pass->targets[RASTER_STENCIL_TARGET].resolves;
    return target->attachment &&
           (is_drawn || target->resolves || chooses_stencil || (target->stores && !target->loads));
}

// Resolves come last, and stencil before depth, because each overwrites sample 0.
static void finish(struct raster_tile *tile, bool is_drawn) {
    const struct raster_pass *pass = tile->worker->pass;
    for (uint32_t index = RASTER_TARGET_COUNT; index-- > 0;) {
        if (pass->targets[index].stores && is_needed(pass, index, is_drawn)) {
            CPU_SIMD_NAME(raster_store_target)(tile, index);
        }
        if (pass->targets[index].resolves) {
            CPU_SIMD_NAME(raster_resolve_target)(tile, index);
        }
    }
}

// Patches show every target, even one that the tile does not need. Loading that one is not counted.
static void begin_watch(struct raster_tile *tile, bool is_drawn, bool was_spilled) {
    const struct raster_pass *pass = tile->worker->pass;
    uint64_t loaded = tile->worker->counters[PW_COUNTER_BYTES_LOADED];
    for (uint32_t i = 0; pass->inspection->asked->patch_handler && i < RASTER_TARGET_COUNT; i++) {
        if (pass->targets[i].attachment && !is_needed(pass, i, is_drawn)) {
            CPU_SIMD_NAME(raster_load_target)(tile, i);
        }
    }
    tile->worker->counters[PW_COUNTER_BYTES_LOADED] = loaded;
    raster_begin_watch(tile, was_spilled);
}

static void locate(struct raster_tile *tile, uint32_t index) {
    const struct raster_pass *pass = tile->worker->pass;
    const struct raster_bin_level *tiles = &pass->levels[0];
    tile->origin[0] = index % tiles->columns * RASTER_TILE_SIZE;
    tile->origin[1] = index / tiles->columns % tiles->rows * RASTER_TILE_SIZE;
    tile->layer = index / tiles->columns / tiles->rows;
    tile->size[0] = MINIMUM(pass->descriptor->render_target_width - tile->origin[0],
                            (uint32_t)RASTER_TILE_SIZE);
    tile->size[1] = MINIMUM(pass->descriptor->render_target_height - tile->origin[1],
                            (uint32_t)RASTER_TILE_SIZE);
}

void CPU_SIMD_NAME(raster_draw_tile)(struct raster_tile *tile, uint32_t index, int32_t *planes) {
    struct raster_pass *pass = tile->worker->pass;
    locate(tile, index);
    tile->next_function = pass->tile_memory.first_function;
    if (raster_should_stop(pass) || !collect_segments(tile)) {
        return;
    }
    bool has_work = tile->segments.count > 0 || has_functions_left(tile);
    if (!has_work && !pass->is_last_flush) {
        return;
    }
    bool was_spilled = pass->is_spilled && pass->is_spilled[index];
    bool is_drawn = was_spilled || has_work;
    size_t words = (size_t)pass->plane_count * PLANE_WORDS;
    tile->planes =
        was_spilled || !pass->is_last_flush ? &pass->spilled_planes[index * words] : planes;
    if (has_work && !was_spilled && pass->source->tiles.is_used) {
        raster_reset_tile_memory(tile);
    }
    for (uint32_t target = 0; !was_spilled && target < RASTER_TARGET_COUNT; target++) {
        if (is_needed(pass, target, is_drawn)) {
            CPU_SIMD_NAME(raster_load_target)(tile, target);
        }
    }
    uint64_t spilled_bytes = sizeof *planes * pass->plane_count * tile->size[0] * tile->size[1];
    tile->worker->counters[PW_COUNTER_BYTES_LOADED] += was_spilled ? spilled_bytes : 0;
    if (pass->inspection) {
        begin_watch(tile, is_drawn, was_spilled);
    }
    draw_segments(tile);
    if (pass->is_last_flush) {
        finish(tile, is_drawn);
    } else {
        pass->is_spilled[index] = true;
        tile->worker->counters[PW_COUNTER_BYTES_STORED] += spilled_bytes;
    }
}
