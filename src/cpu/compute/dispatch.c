// Prepares a dispatch: measures its grid, tells the race checker about it, and allocates the memory
// of its workers. Then batches.c or turns.c runs the threadgroups.
#include "cpu/compute/compute.h"

#include "backend/threadgroups.h"
#include "base/memory.h"
#include "cpu/compute/launch.h"
#include "cpu/validation/races/device.h"
#include "cpu/validation/races/footprints.h"
#include <string.h>

static bool tell_race_checker(const struct launch *launch) {
    const struct cpu_threadgroup *common = &launch->common;
    struct cpu_accessor accessor = {.shader = launch->kernel,
                                    .packs_partial_threadgroups =
                                        backend_sees_thread_numbers(launch->kernel)};
    memcpy(accessor.threadgroups, common->threadgroups_per_grid, sizeof accessor.threadgroups);
    memcpy(accessor.threads, common->threads_per_grid, sizeof accessor.threads);
    memcpy(accessor.full_size, common->full_size, sizeof accessor.full_size);
    return cpu_device_checker_add_accessor(launch->execution->device->checker, accessor,
                                           launch->setting.may_hand_over ? launch->threadgroup_count
                                                                         : 0);
}

// The order in which atomics run decides which accesses they synchronise. So reports are
// reproducible only if one worker runs such a kernel.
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
        launch->setting.takes_turns ? cpu_run_in_turns(launch) : cpu_run_in_batches(launch);
    for (uint32_t i = 0; i < count; i++) {
        cpu_kernel_interpreter_end(&launch->interpreters[i]);
    }
    return cpu_shader_workers_end(launch->workers, count, error);
}

// Checks for overflow, since the API could not validate the counts of an indirect dispatch.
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
    if (!measure_grid(&launch, cpu_any_counts, &thread_count, error)) {
        return false;
    }
    if (thread_count == 0) {
        return true;
    }
    // This only guesses at the variant, since earlier commands may still change the arguments.
    struct narrowed_execution narrowed;
    narrow_hazards(&launch, &narrowed);
    return cpu_launch_prepare_code(&launch, error);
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
    bool succeeded = cpu_launch_prepare_shapes(&launch, error) && run(&launch, error);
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
