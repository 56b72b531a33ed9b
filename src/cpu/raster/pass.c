// Runs a render pass. The geometry stage fills the bins with primitives, and the tile stage then
// draws them. A pass with more primitives than the bins hold repeats both, and each round is a
// flush.
#include "base/memory.h"
#include "cpu/raster/geometry/meshes.h"
#include "cpu/raster/inspect/inspection.h"
#include "cpu/raster/plan.h"
#include "cpu/raster/raster.h"
#include "cpu/raster/rasterizer.h"
#include "cpu/raster/tile/tile_memory.h"
#include "cpu/validation/races/hazards.h"
#include "cpu/validation/races/races.h"
#include <string.h>

enum {
    MOST_PIECES_AT_ONCE = 16,
    PIECES_PUBLISHED_AT_ONCE = 64,
};

void raster_add_visible_samples(const struct raster_pass *pass, const struct raster_draw *draw,
                                uint64_t count) {
    pw_visibility_result_mode mode = draw->state->visibility_mode;
    if (mode == PW_VISIBILITY_RESULT_MODE_DISABLED || count == 0) {
        return;
    }
    uint8_t *results = pass->descriptor->visibility_result_buffer->contents;
    _Atomic uint64_t *result = (_Atomic uint64_t *)(results + draw->state->visibility_offset);
    if (mode == PW_VISIBILITY_RESULT_MODE_COUNTING) {
        atomic_fetch_add_explicit(result, count, memory_order_relaxed);
    } else {
        atomic_store_explicit(result, 1, memory_order_relaxed);
    }
}

// ---- Workers

static void note_progress(struct workspace *workspace, uint32_t index, uint32_t count) {
    workspace->worker.progress.begun = index + 1;
    workspace->worker.progress.left = count - index - 1;
}

// Workers take the first pieces of a pass of many draws while one of them plans the rest.
struct geometry_stage {
    struct cpu_rasterizer *rasterizer;
    uint32_t expected_count, pieces_at_once;
    _Alignas(64) atomic_uint next_piece;
    _Alignas(64) atomic_uint piece_count; // So far.
    atomic_bool is_planned;
    _Alignas(64) struct raster_planner planner;
};

static void plan_the_rest(struct geometry_stage *stage) {
    for (bool goes_on = true; goes_on;) {
        goes_on = raster_plan_plain_pieces(&stage->planner, PIECES_PUBLISHED_AT_ONCE);
        atomic_store_explicit(&stage->piece_count, stage->planner.size.piece_count,
                              memory_order_release);
    }
    stage->is_planned = true;
}

// Returns how many pieces there are, once that is `wanted` or there will be no more.
static uint32_t wait_for_pieces(struct geometry_stage *stage, uint32_t wanted) {
    for (uint32_t spin = 1; stage->piece_count < wanted && !stage->is_planned; spin++) {
        cpu_pool_pause(spin);
    }
    return stage->piece_count;
}

static void prefetch_pieces(const struct raster_pass *pass, uint32_t first, uint32_t end) {
    const struct backend_draw *draws = pass->source->draws;
    for (uint32_t piece = first; piece < end; piece++) {
        raster_prefetch_draw(&draws[pass->pieces[piece].draw]);
    }
    for (uint32_t piece = first; piece < end; piece++) {
        raster_prefetch_bindings(&draws[pass->pieces[piece].draw], IR_STAGE_VERTEX);
    }
    for (uint32_t piece = first; piece < end; piece++) {
        raster_prefetch_arguments(&draws[pass->pieces[piece].draw], IR_STAGE_VERTEX);
    }
}

// Task 0 plans. Tasks are handed out in order, so the other workers never wait for a planner that
// has not begun.
static void process_pieces(void *context, uint32_t task, uint32_t worker) {
    struct geometry_stage *stage = context;
    if (task == 0) {
        plan_the_rest(stage);
    }
    if (stage->rasterizer->workspaces[worker]) {
        stage->rasterizer->workspaces[worker]->geometry.assembled = NULL;
    }
    uint32_t count = 0;
    for (;;) {
        uint32_t first = atomic_fetch_add(&stage->next_piece, stage->pieces_at_once);
        uint32_t end = first + stage->pieces_at_once;
        count = count < end ? wait_for_pieces(stage, end) : count;
        struct workspace *workspace =
            first < count ? raster_workspace_of(stage->rasterizer, worker) : NULL;
        if (!workspace) {
            return;
        }
        end = MINIMUM(end, count);
        prefetch_pieces(workspace->worker.pass, first, end);
        for (uint32_t piece = first; piece < end; piece++) {
            note_progress(workspace, piece, MAXIMUM(count, stage->expected_count));
            CPU_SIMD_SELECT(raster_process_piece)(&workspace->geometry, piece);
        }
    }
}

struct shared_task {
    struct cpu_rasterizer *rasterizer;
    raster_task *run;
    void *context;
};

static void run_shared_task(void *context, uint32_t number, uint32_t worker) {
    const struct shared_task *task = context;
    struct workspace *workspace = raster_workspace_of(task->rasterizer, worker);
    if (workspace) {
        task->run(task->context, &workspace->geometry, number);
    }
}

void raster_share_out(struct raster_pass *pass, uint32_t count, raster_task *task, void *context) {
    const struct cpu_device *device = pass->cpu->device;
    cpu_pool_for_each(device->pool, count, run_shared_task,
                      &(struct shared_task){device->rasterizer, task, context});
}

static void draw_tile(void *context, uint32_t tile, uint32_t worker) {
    struct workspace *workspace = raster_workspace_of(context, worker);
    if (workspace) {
        const struct raster_pass *pass = workspace->worker.pass;
        uint32_t count = tile_count_of(pass);
        note_progress(workspace, cpu_pool_turn_of(pass->cpu->device->pool, count, tile), count);
        CPU_SIMD_SELECT(raster_draw_tile)(&workspace->tile, tile, workspace->planes.memory);
    }
}

// ---- Flushes

// Tiles that must outlive a flush stay in their own layout, memoryless attachments too.
static bool prepare_to_spill(struct cpu_rasterizer *rasterizer) {
    struct raster_pass *pass = rasterizer->pass;
    size_t tile_count = tile_count_of(pass);
    if (!raster_block_reserve(&rasterizer->spilled_planes, tile_count * raster_tile_bytes(pass)) ||
        !raster_block_reserve(&rasterizer->is_spilled, tile_count * sizeof(bool))) {
        return raster_out_of_memory(pass);
    }
    pass->spilled_planes = rasterizer->spilled_planes.memory;
    pass->is_spilled = memset(rasterizer->is_spilled.memory, 0, tile_count * sizeof(bool));
    return true;
}

// Runs the geometry stage until the flush is full, or the planner needs the workers for itself.
static void run_geometry(struct geometry_stage *stage, struct cpu_pool *pool) {
    struct raster_planner *planner = &stage->planner;
    uint32_t worker_count = cpu_pool_worker_count(pool);
    uint32_t first = planner->size.piece_count;
    raster_plan_first_pieces(planner);
    planner->running->launches = planner->launches.items;
    bool plans_on = raster_flush_has_room(planner);
    stage->next_piece = first;
    stage->piece_count = planner->size.piece_count;
    stage->is_planned = false;
    stage->expected_count =
        planner->size.piece_count + (plans_on ? planner->pass->draw_count - planner->next_draw : 0);
    // Thousands of small draws are handed out several at a time.
    uint32_t count = stage->expected_count - first;
    stage->pieces_at_once = CLAMP(count / (32 * worker_count), 1, (uint32_t)MOST_PIECES_AT_ONCE);
    cpu_pool_for_each(pool, plans_on ? worker_count : MINIMUM(count, worker_count), process_pieces,
                      stage);
}

static void empty_stores(const struct raster_pass *pass) {
    for (uint32_t i = 0; i < pass->store_count; i++) {
        struct raster_store *store = &pass->stores[i];
        store->cells.count = store->triangles.count = store->runs.count = store->segments.count = 0;
        store->used_levels = 0;
    }
}

static void choose_tile_functions(struct raster_tile_memory *memory, uint32_t end_draw) {
    memory->first_function = memory->end_function;
    while (memory->end_function < memory->function_count &&
           memory->functions[memory->end_function] < end_draw) {
        memory->end_function++;
    }
}

static void run_flushes(struct cpu_rasterizer *rasterizer, struct cpu_pool *pool) {
    struct raster_pass *pass = rasterizer->pass;
    if (!raster_block_reserve(&rasterizer->pieces, RASTER_FLUSH_PIECES * sizeof *pass->pieces)) {
        raster_out_of_memory(pass);
        return;
    }
    pass->pieces = rasterizer->pieces.memory;
    struct geometry_stage stage = {
        rasterizer,
        .planner = {pass->source, rasterizer->primitive_limit, pass, rasterizer->pieces.memory},
    };
    while (!pass->is_last_flush && !raster_should_stop(pass)) {
        empty_stores(pass);
        raster_begin_flush(&stage.planner);
        do {
            run_geometry(&stage, pool);
        } while (raster_flush_has_room(&stage.planner) && !raster_should_stop(pass));
        pass->is_last_flush = raster_plan_is_done(&stage.planner);
        choose_tile_functions(&pass->tile_memory, stage.planner.next_draw);
        if (pass->is_last_flush || pass->is_spilled || prepare_to_spill(rasterizer)) {
            cpu_pool_for_each_in_shares(pool, tile_count_of(pass), draw_tile, rasterizer);
        }
        if (pass->inspection) {
            raster_tell_events(pass);
        }
    }
    memory_free(stage.planner.launches.items);
}

bool cpu_render_pass_prepare(struct cpu_execution *execution,
                             const struct backend_render_pass *source, pw_error *error) {
    bool succeeded = true;
    uint32_t variant = cpu_variant_for(execution);
    // This loop runs on one thread, so it is skipped unless some draw may need its shaders
    // prepared.
    bool may_have_work = variant || raster_has_made_mesh_pipeline();
    for (uint32_t i = 0; may_have_work && i < source->draw_count && succeeded; i++) {
        const struct backend_draw *draw = &source->draws[i];
        succeeded = (!variant || raster_prepare_pipeline(draw->pipeline->native, execution->device,
                                                         variant, error)) &&
                    (draw->kind != BACKEND_DRAW_MESHES ||
                     raster_prepare_meshes(draw, execution->device, variant, error));
    }
    return succeeded;
}

bool cpu_render_pass_execute(struct cpu_execution *execution,
                             const struct backend_render_pass *source, pw_error *error) {
    struct cpu_rasterizer *rasterizer = execution->device->rasterizer;
    struct cpu_pool *pool = execution->device->pool;
    uint32_t worker_count = cpu_pool_worker_count(pool);
    uint64_t *counters = backend_counters(execution->shared);
    struct raster_pass pass = {
        .source = source,
        .descriptor = &source->descriptor,
        .execution = execution->shared,
        .removes_hidden_surfaces = rasterizer->removes_hidden_surfaces,
        .counts = counters != NULL,
        .variant = cpu_variant_for(execution),
        .cpu = execution,
        .stores = rasterizer->stores,
        .store_count = worker_count,
    };
    if (execution->follows_shadows && !cpu_render_pass_prepare(execution, source, error)) {
        return false;
    }
    raster_lay_out_pass(&pass);
    if (source->tiles.is_used && !raster_lay_out_tile_memory(&pass)) {
        return error_out_of_memory(error);
    }
    rasterizer->pass = &pass;
    pass.number = ++rasterizer->pass_number;
    cpu_shader_workers_begin(rasterizer->shader_workers, worker_count, execution);
    raster_begin_inspection(&pass, execution);
    // The race checker has to see a pass in one order.
    bool is_watched = execution->hazards && execution->hazards->contested.count;
    if (is_watched) {
        cpu_races_attach_to_pass(rasterizer->shader_workers);
    }
    cpu_pool_set_alone(pool, is_watched);
    run_flushes(rasterizer, pool);
    cpu_pool_set_alone(pool, false);
    if (pass.inspection) {
        raster_end_inspection(&pass);
    }
    rasterizer->pass = NULL;
    raster_release_tile_memory(&pass);
    if (counters) {
        raster_add_counters(rasterizer, counters);
    }
    raster_release_excess(rasterizer, worker_count);
    return cpu_shader_workers_end(rasterizer->shader_workers, worker_count, error) &&
           (!pass.is_out_of_memory || error_out_of_memory(error));
}
