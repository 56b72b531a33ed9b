// Runs a dispatch whose threadgroups do not wait for each other. Workers take batches of whole
// threadgroups, so a barrier never waits for another thread of the host: the worker just gives each
// SIMD-group a turn until all have ended.
#include "cpu/compute/launch.h"

enum {
    // Enough for workers to finish together, and few enough that each walks memory in order.
    BATCHES_PER_WORKER = 32,
};

// Consecutive threadgroups, by their numbers in the dispatch.
struct batch {
    uint64_t first, end;
    // About how many the workers begin after these. It tells the interpreter whether compiling
    // pays.
    uint64_t threadgroups_after;
};

// Returns false if the threadgroup has to run as machine code instead. `index` is its number in the
// dispatch.
static bool try_interpreting(const struct launch *launch, struct cpu_shader_worker *worker,
                             struct cpu_threadgroup *threadgroup, const struct shape *shape,
                             uint64_t index, uint64_t threadgroups_left) {
    struct cpu_kernel_interpreter *interpreter = &launch->interpreters[worker - launch->workers];
    if (!cpu_executable_code(shape->executable)) {
        struct cpu_threadgroup_run run = {
            shape->executable,      threadgroup,       shape->simdgroups,
            shape->simdgroup_count, threadgroups_left,
        };
        cpu_launch_begin_threadgroup(launch, worker, threadgroup, index);
        if (cpu_interpret_threadgroup(interpreter, &run)) {
            return true;
        }
    }
    interpreter->prepared = NULL; // Machine code will overwrite the frames.
    return false;
}

// Returns false if the worker has been running alone, and now leaves this threadgroup and the rest
// to the whole pool.
static bool run_at(const struct launch *launch, struct cpu_shader_worker *worker,
                   struct cpu_threadgroup *threadgroup, const struct batch *batch, uint64_t index) {
    const struct shape *shape = cpu_launch_find_shape(launch, threadgroup);
    bool runs_alone = launch->interpreters[worker - launch->workers].runs_alone;
    if (runs_alone && !cpu_executable_may_compile(shape->executable)) {
        return false;
    }
    uint64_t threadgroups_left = batch->end - index - 1 + batch->threadgroups_after;
    if (!try_interpreting(launch, worker, threadgroup, shape, index, threadgroups_left)) {
        if (runs_alone) {
            return false;
        }
        cpu_launch_begin_threadgroup(launch, worker, threadgroup, index);
        cpu_run_compiled_threadgroup(worker, launch->dispatch->bindings, threadgroup, shape);
    }
    if (worker->races && cpu_worker_can_go_on(worker)) {
        cpu_races_end_threadgroup(worker->races);
    }
    return true;
}

// Returns the index of the first threadgroup that it did not run.
static uint64_t run_range(const struct launch *launch, uint32_t worker_index,
                          const struct batch *batch) {
    struct cpu_shader_worker *worker = &launch->workers[worker_index];
    struct cpu_threadgroup threadgroup =
        cpu_launch_prepare_worker(launch, worker_index, batch->first);
    const uint32_t *counts = threadgroup.threadgroups_per_grid;
    uint32_t *position = threadgroup.position;
    if (worker->races) {
        cpu_races_begin_batch(worker->races, batch->first);
    }
    uint64_t index = batch->first;
    for (; index < batch->end && cpu_worker_can_go_on(worker) &&
           run_at(launch, worker, &threadgroup, batch, index);
         index++) {
        for (int axis = 0; axis < 3 && ++position[axis] == counts[axis]; axis++) {
            position[axis] = 0;
        }
    }
    if (worker->races) {
        cpu_races_end_batch(worker->races, worker->is_out_of_memory ? batch->end : index);
    }
    return index;
}

// The race checker takes the logs in the order of their threadgroups, so they should end nearly in
// that order.
static bool keeps_order(const struct launch *launch) {
    return launch->execution->device->options.shader_validation;
}

static void run_batch(void *context, uint32_t number, uint32_t worker_index) {
    const struct launch *launch = context;
    uint32_t begun = keeps_order(launch) ? number
                                         : cpu_pool_turn_of(launch->execution->device->pool,
                                                            launch->batch_count, number);
    struct batch batch = {launch->finished_count + number * launch->batch_size};
    batch.end = MINIMUM(batch.first + launch->batch_size, launch->threadgroup_count);
    batch.threadgroups_after = (launch->batch_count - begun - 1) * launch->batch_size;
    run_range(launch, worker_index, &batch);
}

static void run_alone(void *context, uint32_t batch, uint32_t worker_index) {
    (void)batch;
    struct launch *launch = context;
    launch->interpreters[worker_index].runs_alone = true;
    launch->finished_count =
        run_range(launch, worker_index, &(struct batch){0, launch->threadgroup_count});
    launch->interpreters[worker_index].runs_alone = false;
}

static bool must_start_alone(const struct shape *shape) {
    return shape && cpu_executable_may_compile(shape->executable) &&
           shape->executable->bytecode->has_loops &&
           shape->executable->bytecode->meets_other_threadgroups;
}

// A long-running threadgroup moves to machine code by being undone and run again, which is safe
// only if no other threadgroup has seen its atomics. So one worker interprets such a kernel alone,
// until it ends or proves hot.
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

uint32_t cpu_run_in_batches(struct launch *launch) {
    uint64_t wanted_count =
        launch->setting.runs_alone ? 1 : (uint64_t)launch->worker_count * BATCHES_PER_WORKER;
    launch->batch_size = divide_rounding_up(launch->threadgroup_count, wanted_count);
    cpu_launch_begin_workers(launch, 0, launch->worker_count);
    start_alone(launch);
    launch->batch_count =
        divide_rounding_up(launch->threadgroup_count - launch->finished_count, launch->batch_size);
    (keeps_order(launch) ? cpu_pool_for_each : cpu_pool_for_each_in_shares)(
        launch->execution->device->pool, launch->batch_count, run_batch, launch);
    return launch->worker_count;
}
