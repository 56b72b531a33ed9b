#include "cpu/raster/geometry/meshes.h"

#include "backend/slots.h"
#include "base/memory.h"
#include "cpu/compute/runner.h"
#include "ir/interface/mesh.h"
#include <string.h>

enum {
    // The most memory for the launches of object threadgroups that run before any of their meshes
    // is put in a piece.
    MOST_LAUNCH_CELLS = (4 << 20) / sizeof(union raster_cell),
    OBJECT_THREADS_PER_TASK = 1024,
    PIECE_PRIMITIVES = 4096,
    FEWEST_PIECES = 64, // For those threadgroups, if they have as many meshes.
};

_Static_assert(sizeof(struct raster_launch) == sizeof(union raster_cell), "it takes one cell");
_Static_assert((int)PW_MAX_MESH_VERTICES <= (int)RASTER_LANES, "they fit the rows");

// ---- Pipelines

static void add_row(struct raster_pipeline *pipeline, uint32_t row, uint32_t output,
                    uint32_t component) {
    struct raster_mesh *mesh = &pipeline->mesh;
    bool is_per_primitive = pipeline->vertex_source->outputs.items[output].is_per_primitive;
    mesh->rows[mesh->row_count++] = (struct raster_mesh_row){
        row, ir_mesh_row(pipeline->vertex_source, output, component), is_per_primitive};
    mesh->has_primitive_rows |= is_per_primitive;
}

static atomic_bool has_made_pipeline;

bool raster_has_made_mesh_pipeline(void) {
    return has_made_pipeline;
}

bool raster_describe_mesh(struct raster_pipeline *pipeline, pw_error *error) {
    has_made_pipeline = true;
    const struct ir_shader *shader = pipeline->vertex_source;
    struct raster_mesh *mesh = &pipeline->mesh;
    uint64_t bytes = align_up(shader->summary.threadgroup_size, 16);
    ARRAY_FOR_EACH(binding, &shader->bindings) {
        bytes += binding->kind == IR_BINDING_THREADGROUP ? align_up(binding->minimum_size, 16) : 0;
    }
    if (bytes > CPU_MOST_THREADGROUP_BYTES) {
        return error_set(error, RULE_MESH_TOO_LARGE,
                         "the mesh, the payload and the threadgroup memory of '%s' take %llu "
                         "bytes, and the limit is %d (60 KiB). Use smaller meshes.",
                         shader->name, (unsigned long long)bytes, CPU_MOST_THREADGROUP_BYTES);
    }
    for (uint32_t i = 0; i < shader->outputs.count; i++) {
        const struct ir_stage_value *output = &shader->outputs.items[i];
        uint32_t row = raster_output_row(output);
        for (uint32_t c = 0; row != RASTER_NO_ROW && c < output->component_count; c++) {
            add_row(pipeline, row + c, i, c);
        }
        if (output->semantic == IR_SEMANTIC_PRIMITIVE_CULLED) {
            mesh->culled_word = ir_mesh_row(shader, i, 0);
        }
    }
    for (uint32_t i = 0; i < pipeline->varyings.count; i++) {
        const struct raster_varying *varying = &pipeline->varyings.items[i];
        if (varying->source <= SOURCE_LATER_CORNER) {
            add_row(pipeline, VERTEX_ROW_VARYING + i, varying->output, varying->component);
        } else {
            mesh->rows[mesh->row_count++] = (struct raster_mesh_row){VERTEX_ROW_VARYING + i};
        }
    }
    return true;
}

static struct cpu_executable *executable_for(const struct backend_draw *draw, enum ir_stage stage,
                                             const struct cpu_device *device, uint32_t variant,
                                             pw_error *error) {
    const struct backend_meshes *meshes = draw->meshes;
    struct raster_pipeline *pipeline = draw->pipeline->native;
    pw_size group = stage == IR_STAGE_MESH ? meshes->mesh_threadgroup : meshes->object_threadgroup;
    bool is_whole = stage == IR_STAGE_MESH || !meshes->counts_threads ||
                    !(meshes->grid.width % group.width || meshes->grid.height % group.height ||
                      meshes->grid.depth % group.depth);
    return cpu_runner_executable(&pipeline->shaders[stage].all, device,
                                 draw->pipeline->shaders[stage], cpu_runner_layout(group, is_whole),
                                 variant, error);
}

bool raster_prepare_meshes(const struct backend_draw *draw, const struct cpu_device *device,
                           uint32_t variant, pw_error *error) {
    return (!draw->pipeline->shaders[IR_STAGE_OBJECT] ||
            executable_for(draw, IR_STAGE_OBJECT, device, variant, error)) &&
           executable_for(draw, IR_STAGE_MESH, device, variant, error);
}

// ---- Running threadgroups

// Where the supplied memory is among a threadgroup's arguments. A length of 0 is none.
struct supplies {
    struct backend_binding payload, result; // That is the grid, or the mesh.
};

// Returns NULL if memory runs out.
static struct cpu_runner *begin_running(struct raster_geometry *geometry,
                                        const struct backend_draw *draw, enum ir_stage stage,
                                        struct supplies *supplies) {
    struct raster_pass *pass = geometry->worker->pass;
    pw_error error;
    struct cpu_runner_work work = {
        draw, stage, executable_for(draw, stage, pass->cpu->device, pass->variant, &error),
        draw->bindings[stage]};
    const struct backend_binding *slot = work.bindings;
    *supplies = (struct supplies){0};
    ARRAY_FOR_EACH(binding, &draw->pipeline->shaders[stage]->bindings) {
        if (binding->kind == IR_BINDING_THREADGROUP) {
            work.argument_bytes = MAXIMUM(work.argument_bytes, slot->value + slot->length);
        }
        if (binding->kind == IR_BINDING_THREADGROUP && binding->supply) {
            *(binding->supply == IR_SUPPLY_PAYLOAD ? &supplies->payload : &supplies->result) =
                *slot;
        }
        slot += backend_slots_of_binding(binding);
    }
    if (!geometry->runner) {
        geometry->runner = memory_allocate_aligned(64, sizeof *geometry->runner);
    }
    if (!geometry->runner || !work.executable) {
        raster_out_of_memory(pass);
        return NULL;
    }
    cpu_runner_begin(geometry->runner, geometry->worker->call.worker, &work);
    return geometry->runner;
}

static void set_grid(struct raster_launch *launch, pw_size grid) {
    launch->grid = grid;
    launch->count = backend_mesh_grid_fits(grid) ? grid.width * grid.height * grid.depth : 0;
}

// The next object threadgroups of a draw. Their launches begin as zeros.
struct objects {
    const struct raster_mesh_progress *progress;
    const struct backend_draw *draw;
    union raster_cell *launches;
    uint32_t count, per_task;
};

static void run_objects(void *context, struct raster_geometry *geometry, uint32_t task) {
    const struct objects *objects = context;
    const struct backend_draw *draw = objects->draw;
    struct supplies supplies;
    struct cpu_runner *runner = begin_running(geometry, draw, IR_STAGE_OBJECT, &supplies);
    if (!runner) {
        return;
    }
    uint32_t end = MINIMUM((task + 1) * objects->per_task, objects->count);
    for (uint32_t i = task * objects->per_task;
         i < end && !raster_should_stop(geometry->worker->pass); i++) {
        uint64_t number = objects->progress->next_object + i;
        cpu_runner_place(runner, objects->progress->threads, draw->meshes->object_threadgroup,
                         number);
        cpu_runner_run(runner, (struct cpu_given_memory){0},
                       objects->progress->object_count - number - 1);
        struct raster_launch *launch =
            (struct raster_launch *)&objects->launches[(size_t)i * raster_launch_cells(draw)];
        const uint8_t *arguments = cpu_runner_arguments(runner);
        pw_size grid = {0};
        memcpy(&grid, arguments + supplies.result.value, supplies.result.length);
        memcpy(launch->payload, arguments + supplies.payload.value, supplies.payload.length);
        set_grid(launch, grid);
    }
    cpu_runner_end(runner);
}

static bool feed(struct raster_geometry *geometry, const struct raster_piece *piece) {
    const struct backend_draw *draw = geometry->draw.source;
    struct raster_pass *pass = geometry->worker->pass;
    if (piece->primitive_count == 0) {
        return true;
    }
    struct supplies supplies;
    struct cpu_runner *runner = begin_running(geometry, draw, IR_STAGE_MESH, &supplies);
    if (!runner) {
        return false;
    }
    pw_size group = draw->meshes->mesh_threadgroup;
    struct raster_piece at = *piece;
    bool succeeded = true;
    for (; succeeded && at.primitive_count > 0 && !raster_should_stop(pass); at.base_vertex++) {
        const struct raster_launch *launch = (const void *)&pass->launches[at.first_element];
        for (; at.base_vertex == launch->count; at.base_vertex = 0) {
            at.first_element += raster_launch_cells(draw);
            launch = (const void *)&pass->launches[at.first_element];
        }
        pw_size threads = {launch->grid.width * group.width, launch->grid.height * group.height,
                           launch->grid.depth * group.depth};
        cpu_runner_place(runner, threads, group, at.base_vertex);
        cpu_runner_run(runner,
                       (struct cpu_given_memory){launch->payload, supplies.payload.value,
                                                 supplies.payload.length},
                       (uint64_t)geometry->worker->progress.left * piece->primitive_count +
                           --at.primitive_count);
        const uint8_t *mesh = cpu_runner_arguments(runner) + supplies.result.value;
        succeeded = supplies.result.length == 0 ||
                    CPU_SIMD_SELECT(raster_add_mesh)(geometry, &at, (const uint32_t *)mesh);
        at.first_primitive_id += geometry->draw.pipeline->vertex_source->mesh.max_primitives;
    }
    cpu_runner_end(runner);
    return succeeded;
}

// ---- Planning

// An indirect grid that is too large draws nothing.
static void begin(struct raster_planner *planner, const struct backend_draw *draw) {
    const struct backend_meshes *meshes = draw->meshes;
    struct raster_mesh_progress *progress = &planner->meshes;
    pw_size group = meshes->object_threadgroup;
    *progress = (struct raster_mesh_progress){meshes->grid, .object_count = 1};
    if (draw->indirect) {
        memcpy(&progress->threads, draw->indirect->memory, sizeof progress->threads);
    }
    pw_size grid = progress->threads;
    uint32_t *threads[3] = {&progress->threads.width, &progress->threads.height,
                            &progress->threads.depth};
    const uint32_t sizes[3] = {group.width, group.height, group.depth};
    bool overflows = false;
    for (int axis = 0; axis < 3 && draw->pipeline->shaders[IR_STAGE_OBJECT]; axis++) {
        overflows |= !meshes->counts_threads &&
                     __builtin_mul_overflow(*threads[axis], sizes[axis], threads[axis]);
        overflows |= __builtin_mul_overflow(progress->object_count,
                                            divide_rounding_up(*threads[axis], sizes[axis]),
                                            &progress->object_count);
    }
    planner->whole.primitive_count = !overflows && progress->object_count > 0;
    if (grid.width && grid.height && grid.depth &&
        (draw->pipeline->shaders[IR_STAGE_OBJECT] ? overflows : !backend_mesh_grid_fits(grid))) {
        raster_report_counts(planner, draw, RULE_MESH_OUT_OF_BOUNDS,
                             "has %ux%ux%u threadgroups, which is too many, so it draws nothing",
                             grid.width, grid.height, grid.depth);
    }
}

static struct raster_launch *launch_at(const struct raster_planner *planner, uint32_t cell) {
    return (struct raster_launch *)&planner->launches.items[cell];
}

static bool add_launches(struct raster_planner *planner, const struct backend_draw *draw) {
    struct raster_mesh_progress *progress = &planner->meshes;
    uint32_t cells = raster_launch_cells(draw);
    uint32_t count = (uint32_t)MINIMUM(progress->object_count - progress->next_object,
                                       (uint64_t)MOST_LAUNCH_CELLS / cells);
    uint32_t first = planner->launches.count;
    if (!RASTER_RESERVE(&planner->launches, (size_t)count * cells)) {
        return raster_out_of_memory(planner->running);
    }
    memset(launch_at(planner, first), 0, (size_t)count * cells * sizeof(union raster_cell));
    if (draw->pipeline->shaders[IR_STAGE_OBJECT]) {
        pw_size group = draw->meshes->object_threadgroup;
        uint32_t threads = group.width * group.height * group.depth;
        struct objects objects = {
            progress, draw, &planner->launches.items[first], count,
            MAXIMUM(OBJECT_THREADS_PER_TASK / MAXIMUM(threads, (uint32_t)IR_LANE_COUNT), 1U)};
        raster_share_out(planner->running, divide_rounding_up(count, objects.per_task), run_objects,
                         &objects);
    } else {
        set_grid(launch_at(planner, first), progress->threads);
    }
    for (uint32_t i = 0; i < count; i++) {
        progress->waiting += launch_at(planner, first + i * cells)->count;
    }
    progress->next_object += count;
    planner->launches.count += progress->waiting ? count * cells : 0;
    planner->next.first_element = first;
    planner->next.base_vertex = 0;
    return true;
}

// A mesh's size in primitives. Its vertices count too, as `bytes_per_primitive` allows only three
// for each primitive.
static uint32_t weight_of(const struct ir_mesh *mesh) {
    return MAXIMUM(mesh->max_primitives, (mesh->max_vertices + mesh->max_primitives) / 3 + 1);
}

static uint64_t cut(struct raster_planner *planner, const struct backend_draw *draw,
                    struct raster_piece *piece) {
    const struct ir_mesh *mesh = &draw->pipeline->shaders[IR_STAGE_MESH]->mesh;
    struct raster_mesh_progress *progress = &planner->meshes;
    struct raster_piece *next = &planner->next;
    if (progress->waiting == 0) {
        if (raster_should_stop(planner->running) || !add_launches(planner, draw)) {
            progress->next_object = progress->object_count;
        }
        uint32_t most = MINIMUM((uint32_t)PIECE_PRIMITIVES, planner->primitive_limit);
        planner->piece_size = (uint32_t)MAXIMUM(
            MINIMUM(progress->waiting / FEWEST_PIECES, (uint64_t)most / weight_of(mesh)), 1U);
    }
    *piece = *next;
    piece->primitive_count = (uint32_t)MINIMUM(progress->waiting, (uint64_t)planner->piece_size);
    piece->instance_count = 1;
    next->base_vertex += piece->primitive_count;
    while (next->base_vertex > 0 &&
           next->base_vertex > launch_at(planner, next->first_element)->count) {
        next->base_vertex -= launch_at(planner, next->first_element)->count;
        next->first_element += raster_launch_cells(draw);
    }
    next->first_primitive_id += piece->primitive_count * mesh->max_primitives;
    progress->waiting -= piece->primitive_count;
    next->primitive_count = progress->waiting > 0 || progress->next_object < progress->object_count;
    return (uint64_t)piece->primitive_count * weight_of(mesh);
}

void raster_forget_launches(struct raster_planner *planner) {
    if (planner->meshes.waiting == 0) {
        planner->launches.count = 0;
        return;
    }
    planner->launches.count -= planner->next.first_element;
    memmove(planner->launches.items, launch_at(planner, planner->next.first_element),
            planner->launches.count * sizeof(union raster_cell));
    planner->next.first_element = 0;
}

const struct raster_feeder raster_mesh_feeder = {begin, cut, feed};
