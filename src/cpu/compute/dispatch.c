// Runs a dispatch. Workers take runs of whole threadgroups, so a barrier never waits for another
// thread of the host: the worker just gives each SIMD-group a turn until all have ended.
#include "cpu/compute/compute.h"

#include "base/memory.h"
#include "cpu/compute/launch.h"
#include "cpu/validation/races/device.h"
#include "cpu/validation/races/footprints.h"
#include <string.h>

enum {
    // Enough for workers to finish together, and few enough that each walks memory in order.
    BATCHES_PER_WORKER = 32,
};

const uint32_t cpu_any_counts[3] = {2, 2, 2};

// ---- Shapes

struct ir_lane_layout cpu_layout_for(const uint32_t size[3], const uint32_t full_size[3],
                                     const uint32_t threadgroups[3]) {
    struct ir_lane_layout layout = {.size_limit = {full_size[0], full_size[1], full_size[2]}};
    layout.row_length = ir_row_length_of(size);
    uint32_t length = layout.row_length;
    layout.is_aligned = length && (threadgroups[0] == 1 || full_size[0] % length == 0) &&
                        (threadgroups[1] == 1 || full_size[1] % (IR_LANE_COUNT / length) == 0);
    return layout;
}

// If the kernel cannot see which threads share a SIMD-group, a partial threadgroup can be a whole
// one with lanes switched off, and needs no code of its own.
static bool sees_lanes(const struct ir_shader *kernel) {
    return kernel->summary.uses_simdgroups || kernel->summary.uses_quads ||
           kernel->summary.builtins >> IR_BUILTIN_THREAD_INDEX_IN_THREADGROUP != 0;
}

void cpu_place_threads(struct shape *shape, const uint32_t packing[3]) {
    uint32_t count = packing[0] * packing[1] * packing[2];
    shape->simdgroup_count = divide_rounding_up(count, IR_LANE_COUNT);
    uint32_t position[3] = {0};
    for (uint32_t thread = 0; thread < shape->simdgroup_count * IR_LANE_COUNT; thread++) {
        struct cpu_simdgroup *group = &shape->simdgroups[thread / IR_LANE_COUNT];
        uint32_t lane = thread % IR_LANE_COUNT;
        bool is_inside = true;
        for (int axis = 0; axis < 3; axis++) {
            group->position[axis][lane] = position[axis];
            is_inside &= position[axis] < shape->size[axis];
        }
        group->index = thread / IR_LANE_COUNT;
        group->lanes = (lane ? group->lanes : 0) | (uint32_t)is_inside << lane;
        for (int axis = 0; axis < 3 && ++position[axis] == packing[axis] && axis < 2; axis++) {
            position[axis] = 0;
        }
    }
}

// False if no threadgroup is partial along just those axes.
static bool find_size(const struct cpu_threadgroup *common, uint32_t partial_axes,
                      uint32_t size[3]) {
    for (int axis = 0; axis < 3; axis++) {
        uint32_t full = common->full_size[axis];
        bool is_partial = partial_axes >> axis & 1;
        size[axis] = is_partial ? common->threads_per_grid[axis] % full : full;
        if (size[axis] == 0 || (!is_partial && common->threads_per_grid[axis] < full)) {
            return false;
        }
    }
    return true;
}

static const uint32_t *packing_of(const struct launch *launch, const uint32_t size[3]) {
    return sees_lanes(launch->kernel) ? size : launch->common.full_size;
}

// An indirect dispatch is made ready before its counts exist, so they must not matter.
static struct cpu_executable *executable_for(const struct launch *launch, const uint32_t size[3],
                                             pw_error *error) {
    const struct cpu_threadgroup *common = &launch->common;
    struct ir_lane_layout layout =
        cpu_layout_for(packing_of(launch, size), common->full_size,
                       launch->dispatch->indirect ? cpu_any_counts : common->threadgroups_per_grid);
    layout.has_exact_size = true;
    for (int axis = 0; axis < 3; axis++) {
        layout.has_exact_size &= common->threads_per_grid[axis] % common->full_size[axis] == 0;
    }
    layout.is_full = layout.has_exact_size && size[0] * size[1] * size[2] % IR_LANE_COUNT == 0;
    return cpu_kernel_executable(launch->dispatch->pipeline, launch->execution, layout, error);
}

static bool has_threadgroup_shadow(const struct cpu_executable *executable) {
    return executable->bytecode ? executable->bytecode->program->has_threadgroup_shadow
                                : executable->code.metadata[CPU_METADATA_HAS_THREADGROUP_SHADOW];
}

static bool prepare_shape(struct launch *launch, uint32_t partial_axes, pw_error *error) {
    uint32_t size[3];
    if (!find_size(&launch->common, partial_axes, size)) {
        return true;
    }
    struct shape *shape = launch->shapes[partial_axes] = memory_allocate_aligned(64, sizeof *shape);
    if (!shape) {
        return error_out_of_memory(error);
    }
    memcpy(shape->size, size, sizeof size);
    cpu_place_threads(shape, packing_of(launch, size));
    shape->executable = executable_for(launch, size, error);
    launch->has_threadgroup_shadow |=
        shape->executable && has_threadgroup_shadow(shape->executable);
    return shape->executable != NULL;
}

// ---- Running

void cpu_run_compiled_threadgroup(struct cpu_shader_worker *worker,
                                  const struct backend_binding *bindings,
                                  const struct cpu_threadgroup *threadgroup,
                                  const struct shape *shape) {
    const struct cpu_code *code = &shape->executable->code;
    // Without barriers the SIMD-groups run one after another, and can share a frame.
    size_t frame_size = code->metadata[CPU_METADATA_FRAME_SIZE];
    size_t frame_step = worker->shader->summary.has_threadgroup_barrier ? frame_size : 0;
    uint8_t *frames =
        cpu_worker_frames(worker, frame_size + (shape->simdgroup_count - 1) * frame_step);
    if (!frames) {
        return;
    }
    if (code->metadata[CPU_METADATA_RUNS_THREADGROUP]) {
        ((cpu_threadgroup_function)code->functions[0])(
            bindings, worker, threadgroup, shape->simdgroups, frames, shape->simdgroup_count);
        return;
    }
    cpu_simdgroup_function function = (cpu_simdgroup_function)code->functions[0];
    uint32_t resume_at[CPU_MAX_SIMDGROUPS];
    uint32_t running = 0;
    for (uint32_t i = 0; i < shape->simdgroup_count; i++) {
        resume_at[i] = 0;
        running |= (shape->simdgroups[i].lanes ? 1U : 0U) << i;
    }
    while (running) {
        CPU_FOR_EACH_LANE(index, running) {
            if (worker->races) {
                cpu_races_enter_simdgroup(worker->races, index, shape->simdgroups[index].lanes);
            }
            resume_at[index] = function(bindings, worker, threadgroup, &shape->simdgroups[index],
                                        frames + index * frame_step, resume_at[index]);
            running &= ~((resume_at[index] ? 0U : 1U) << index);
        }
        if (worker->races) {
            cpu_races_end_round(worker->races);
        }
    }
}

void cpu_launch_begin_threadgroup(const struct launch *launch, struct cpu_shader_worker *worker,
                                  const struct cpu_threadgroup *threadgroup, uint64_t number) {
    if (launch->setting.threadgroup_bytes) {
        // So that what a kernel reads there does not depend on which worker runs it.
        memset(threadgroup->memory, 0, launch->setting.threadgroup_bytes);
    }
    if (launch->has_threadgroup_shadow) {
        memset(threadgroup->memory + CPU_THREADGROUP_SHADOW_OFFSET, 0,
               launch->setting.threadgroup_bytes);
    }
    if (worker->races) {
        struct cpu_thread_block threads = {0};
        memcpy(threads.origin, threadgroup->origin, sizeof threads.origin);
        memcpy(threads.size, packing_of(launch, threadgroup->size), sizeof threads.size);
        cpu_races_begin_threadgroup(worker->races, number, &threads);
    }
}

// Returns false if it is left to machine code. `index` counts the dispatch's threadgroups.
static bool try_interpreting(const struct launch *launch, struct cpu_shader_worker *worker,
                             struct cpu_threadgroup *threadgroup, const struct shape *shape,
                             uint64_t index) {
    struct cpu_kernel_interpreter *interpreter = &launch->interpreters[worker - launch->workers];
    if (!cpu_executable_code(shape->executable)) {
        struct cpu_threadgroup_run run = {
            shape->executable,
            threadgroup,
            shape->simdgroups,
            shape->simdgroup_count,
            .threadgroups_left = launch->threadgroup_count - index - 1,
        };
        cpu_launch_begin_threadgroup(launch, worker, threadgroup, index);
        if (cpu_interpret_threadgroup(interpreter, &run)) {
            return true;
        }
    }
    interpreter->prepared = NULL; // Machine code takes the frames.
    return false;
}

const struct shape *cpu_launch_find_shape(const struct launch *launch,
                                          struct cpu_threadgroup *threadgroup) {
    uint32_t partial_axes = 0;
    for (int axis = 0; axis < 3; axis++) {
        threadgroup->origin[axis] = threadgroup->position[axis] * threadgroup->full_size[axis];
        uint32_t left = threadgroup->threads_per_grid[axis] - threadgroup->origin[axis];
        partial_axes |= (left < threadgroup->full_size[axis] ? 1U : 0U) << axis;
    }
    const struct shape *shape = launch->shapes[partial_axes];
    memcpy(threadgroup->size, shape->size, sizeof shape->size);
    return shape;
}

// Returns false if the worker runs alone, and leaves this threadgroup and the rest to them all.
static bool run_at(const struct launch *launch, struct cpu_shader_worker *worker,
                   struct cpu_threadgroup *threadgroup, uint64_t index) {
    const struct shape *shape = cpu_launch_find_shape(launch, threadgroup);
    bool runs_alone = launch->interpreters[worker - launch->workers].runs_alone;
    if (runs_alone && !cpu_executable_may_compile(shape->executable)) {
        return false;
    }
    if (!try_interpreting(launch, worker, threadgroup, shape, index)) {
        if (runs_alone) {
            return false;
        }
        cpu_launch_begin_threadgroup(launch, worker, threadgroup, index);
        cpu_run_compiled_threadgroup(worker, launch->dispatch->bindings, threadgroup, shape);
    }
    if (worker->races && !worker->is_out_of_memory &&
        !backend_should_stop(launch->execution->shared)) {
        cpu_races_end_threadgroup(worker->races);
    }
    return true;
}

void cpu_launch_begin_workers(const struct launch *launch, uint32_t first, uint32_t count) {
    cpu_shader_workers_begin(launch->workers + first, count, launch->execution);
    for (uint32_t i = first; i < first + count; i++) {
        launch->interpreters[i] =
            (struct cpu_kernel_interpreter){&launch->workers[i], launch->dispatch->bindings};
    }
}

struct cpu_threadgroup cpu_launch_prepare_worker(const struct launch *launch, uint32_t worker_index,
                                                 uint64_t number) {
    struct cpu_shader_worker *worker = &launch->workers[worker_index];
    worker->shader = launch->kernel;
    if (launch->execution->device->options.shader_validation && !worker->races) {
        cpu_races_attach(worker, launch->setting);
    }
    struct cpu_threadgroup threadgroup = launch->common;
    threadgroup.memory =
        launch->memory + worker_index * launch->bytes_per_worker + CPU_THREADGROUP_PADDING;
    const uint32_t *counts = threadgroup.threadgroups_per_grid;
    threadgroup.position[0] = number % counts[0];
    threadgroup.position[1] = number / counts[0] % counts[1];
    threadgroup.position[2] = number / counts[0] / counts[1];
    return threadgroup;
}

// Returns the index of the first threadgroup that it did not run.
static uint64_t run_range(const struct launch *launch, uint32_t worker_index, uint64_t first,
                          uint64_t end) {
    struct cpu_shader_worker *worker = &launch->workers[worker_index];
    struct cpu_threadgroup threadgroup = cpu_launch_prepare_worker(launch, worker_index, first);
    const uint32_t *counts = threadgroup.threadgroups_per_grid;
    uint32_t *position = threadgroup.position;
    if (worker->races) {
        cpu_races_begin_batch(worker->races, first);
    }
    uint64_t index = first;
    for (; index < end && !worker->is_out_of_memory &&
           !backend_should_stop(launch->execution->shared) &&
           run_at(launch, worker, &threadgroup, index);
         index++) {
        for (int axis = 0; axis < 3 && ++position[axis] == counts[axis]; axis++) {
            position[axis] = 0;
        }
    }
    if (worker->races) {
        cpu_races_end_batch(worker->races, worker->is_out_of_memory ? end : index);
    }
    return index;
}

static void run_batch(void *context, uint32_t batch, uint32_t worker_index) {
    const struct launch *launch = context;
    uint64_t first = launch->finished_count + batch * launch->batch_size;
    run_range(launch, worker_index, first,
              MINIMUM(first + launch->batch_size, launch->threadgroup_count));
}

static void run_alone(void *context, uint32_t batch, uint32_t worker_index) {
    (void)batch;
    struct launch *launch = context;
    launch->interpreters[worker_index].runs_alone = true;
    launch->finished_count = run_range(launch, worker_index, 0, launch->threadgroup_count);
    launch->interpreters[worker_index].runs_alone = false;
}

static bool must_start_alone(const struct shape *shape) {
    return shape && cpu_executable_may_compile(shape->executable) &&
           shape->executable->bytecode->has_loops &&
           shape->executable->bytecode->meets_other_threadgroups;
}

// A long threadgroup goes to machine code by being undone, which is safe only if no other has seen
// its atomics. So one worker interprets such a kernel, until it ends or proves hot.
static void start_alone(struct launch *launch) {
    bool is_needed = false;
    for (uint32_t axes = 0; axes < CPU_SHAPE_COUNT; axes++) {
        is_needed |= must_start_alone(launch->shapes[axes]);
    }
    if (!is_needed) {
        return;
    }
    cpu_pool_for_each(launch->execution->device->pool, 1, run_alone, launch);
    for (uint32_t axes = 0; axes < CPU_SHAPE_COUNT; axes++) {
        if (launch->finished_count < launch->threadgroup_count &&
            must_start_alone(launch->shapes[axes])) {
            cpu_executable_wait_for_code(launch->shapes[axes]->executable, launch->execution);
        }
    }
}

// The race checker wants batches nearly in order. So does the interpreter, which tells from a
// threadgroup's index how much work is left.
static bool must_keep_order(const struct launch *launch) {
    bool is_interpreted = false;
    for (uint32_t axes = 0; axes < CPU_SHAPE_COUNT; axes++) {
        is_interpreted |=
            launch->shapes[axes] && !cpu_executable_code(launch->shapes[axes]->executable);
    }
    return is_interpreted || launch->execution->device->options.shader_validation;
}

// Returns how many workers it has begun.
static uint32_t run_in_batches(struct launch *launch) {
    uint64_t batch_count =
        launch->setting.runs_alone ? 1 : (uint64_t)launch->worker_count * BATCHES_PER_WORKER;
    launch->batch_size = divide_rounding_up(launch->threadgroup_count, batch_count);
    cpu_launch_begin_workers(launch, 0, launch->worker_count);
    start_alone(launch);
    uint64_t left = launch->threadgroup_count - launch->finished_count;
    (must_keep_order(launch) ? cpu_pool_for_each : cpu_pool_for_each_in_shares)(
        launch->execution->device->pool, divide_rounding_up(left, launch->batch_size), run_batch,
        launch);
    return launch->worker_count;
}

static bool tell_race_checker(const struct launch *launch) {
    const struct cpu_threadgroup *common = &launch->common;
    struct cpu_party party = {.shader = launch->kernel,
                              .packs_partial_threadgroups = sees_lanes(launch->kernel)};
    memcpy(party.threadgroups, common->threadgroups_per_grid, sizeof party.threadgroups);
    memcpy(party.threads, common->threads_per_grid, sizeof party.threads);
    memcpy(party.full_size, common->full_size, sizeof party.full_size);
    return cpu_device_checker_add_party(launch->execution->device->checker, party,
                                        launch->setting.may_hand_over ? launch->threadgroup_count
                                                                      : 0);
}

// The order of atomics decides what they hand over, so reports repeat only if one worker runs them.
static void choose_setting(struct launch *launch) {
    const struct cpu_device *device = launch->execution->device;
    const pw_compute_pipeline *pipeline = launch->dispatch->pipeline;
    struct cpu_race_setting *setting = &launch->setting;
    bool validates = device->options.shader_validation;
    setting->takes_turns = cpu_kernel_takes_turns(pipeline, device);
    setting->may_hand_over = validates && cpu_kernel_sharing(pipeline)->may_hand_over;
    setting->runs_alone = setting->may_hand_over || (validates && setting->takes_turns) ||
                          device->options.schedule != PW_SCHEDULE_FORWARD;
    launch->worker_count = setting->takes_turns
                               ? MINIMUM(launch->threadgroup_count, CPU_MOST_RESIDENTS)
                               : cpu_pool_worker_count(device->pool);
}

static bool run(struct launch *launch, pw_error *error) {
    choose_setting(launch);
    launch->setting.threadgroup_bytes =
        align_up(align_up(launch->kernel->summary.threadgroup_size, 16) +
                     launch->dispatch->dynamic_threadgroup_size,
                 64);
    launch->bytes_per_worker =
        align_up(launch->setting.threadgroup_bytes +
                     (launch->has_threadgroup_shadow ? CPU_THREADGROUP_SHADOW_OFFSET : 0) +
                     (size_t)2 * CPU_THREADGROUP_PADDING + CPU_WORKER_GAP,
                 128);
    launch->memory = memory_allocate_aligned(128, launch->worker_count * launch->bytes_per_worker);
    launch->workers = memory_allocate_aligned(64, launch->worker_count * sizeof *launch->workers);
    launch->interpreters =
        memory_allocate_aligned(64, launch->worker_count * sizeof *launch->interpreters);
    const struct cpu_command_hazards *hazards = launch->execution->hazards;
    if (!launch->memory || !launch->workers || !launch->interpreters ||
        (hazards && hazards->is_watched && !tell_race_checker(launch))) {
        return error_out_of_memory(error);
    }
    uint32_t count =
        launch->setting.takes_turns ? cpu_run_in_turns(launch) : run_in_batches(launch);
    for (uint32_t i = 0; i < count; i++) {
        cpu_kernel_interpreter_end(&launch->interpreters[i]);
    }
    return cpu_shader_workers_end(launch->workers, count, error);
}

// The counts of an indirect dispatch have been through no validation.
static bool measure_grid(struct launch *launch, const uint32_t *indirect_counts,
                         uint64_t *thread_count, pw_error *error) {
    const struct backend_dispatch *dispatch = launch->dispatch;
    struct cpu_threadgroup *common = &launch->common;
    memcpy(common->full_size, dispatch->threads_per_threadgroup, sizeof common->full_size);
    memcpy(common->threads_per_grid, dispatch->threads, sizeof common->threads_per_grid);
    memcpy(common->threadgroups_per_grid,
           dispatch->indirect ? (const void *)indirect_counts : dispatch->threadgroups,
           sizeof common->threadgroups_per_grid);
    memcpy(common->tile_size, dispatch->imageblock_size, sizeof common->tile_size);
    const uint32_t *counts = common->threadgroups_per_grid;
    launch->threadgroup_count = *thread_count = counts[0] && counts[1] && counts[2];
    bool overflows = false;
    for (int axis = 0; axis < 3 && *thread_count; axis++) {
        uint32_t *threads = &common->threads_per_grid[axis];
        overflows |= dispatch->indirect &&
                     __builtin_mul_overflow(counts[axis], common->full_size[axis], threads);
        overflows |= __builtin_mul_overflow(*thread_count, *threads, thread_count);
        launch->threadgroup_count *= counts[axis];
    }
    return !(overflows || *thread_count > INT64_MAX) ||
           error_set(error, RULE_GRID_SIZE,
                     "a dispatch of '%s' has %u x %u x %u threadgroups, which is more threads than "
                     "can be numbered",
                     launch->kernel->name, counts[0], counts[1], counts[2]);
}

// The launch gets copies of its execution and its hazards, in which fewer buffers may be watched.
struct narrowed_execution {
    struct cpu_execution execution;
    struct cpu_command_hazards hazards;
};

static void narrow_hazards(struct launch *launch, struct narrowed_execution *narrowed) {
    if (launch->execution->hazards) {
        *narrowed = (struct narrowed_execution){*launch->execution, *launch->execution->hazards};
        struct cpu_grid grid = {launch->dispatch, launch->common.threads_per_grid,
                                launch->common.threadgroups_per_grid};
        cpu_unwatch_owned_buffers(grid, &narrowed->hazards);
        narrowed->execution.hazards = &narrowed->hazards;
        launch->execution = &narrowed->execution;
    }
}

bool cpu_dispatch_prepare(struct cpu_execution *execution, const struct backend_dispatch *dispatch,
                          pw_error *error) {
    struct launch launch = {dispatch, dispatch->pipeline->kernel, execution};
    uint64_t thread_count = 0;
    bool succeeded = measure_grid(&launch, cpu_any_counts, &thread_count, error);
    // This only guesses at the variant, since earlier commands may still change the arguments.
    struct narrowed_execution narrowed;
    if (succeeded && thread_count) {
        narrow_hazards(&launch, &narrowed);
    }
    for (uint32_t axes = 0; axes < CPU_SHAPE_COUNT && succeeded && thread_count; axes++) {
        uint32_t size[3];
        succeeded = !find_size(&launch.common, axes, size) || executable_for(&launch, size, error);
    }
    return succeeded;
}

bool cpu_dispatch_execute(struct cpu_execution *execution, const struct backend_dispatch *dispatch,
                          pw_error *error) {
    struct launch launch = {dispatch, dispatch->pipeline->kernel, execution};
    uint64_t thread_count = 0;
    if (!measure_grid(&launch, dispatch->indirect ? dispatch->indirect->memory : NULL,
                      &thread_count, error)) {
        return false;
    }
    if (thread_count == 0) {
        return true;
    }
    struct narrowed_execution narrowed;
    narrow_hazards(&launch, &narrowed);
    bool succeeded = true;
    for (uint32_t axes = 0; axes < CPU_SHAPE_COUNT && succeeded; axes++) {
        succeeded = prepare_shape(&launch, axes, error);
    }
    succeeded = succeeded && run(&launch, error);
    uint64_t *counters = backend_counters(execution->shared);
    if (succeeded && counters) {
        counters[PW_COUNTER_KERNEL_INVOCATIONS] += thread_count;
    }
    for (uint32_t axes = 0; axes < CPU_SHAPE_COUNT; axes++) {
        memory_free(launch.shapes[axes]);
    }
    memory_free(launch.memory);
    memory_free(launch.workers);
    memory_free(launch.interpreters);
    return succeeded;
}
