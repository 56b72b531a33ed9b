// Sets up a dispatch's workers and threadgroups, and runs one threadgroup as machine code.
#include "cpu/compute/launch.h"

#include <string.h>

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

void cpu_launch_begin_threadgroup(const struct launch *launch, struct cpu_shader_worker *worker,
                                  const struct cpu_threadgroup *threadgroup, uint64_t number) {
    if (launch->setting.threadgroup_bytes) {
        // The memory is cleared, so that what a kernel reads there does not depend on which worker
        // runs it.
        memset(threadgroup->memory, 0, launch->setting.threadgroup_bytes);
    }
    if (launch->has_threadgroup_shadow) {
        memset(threadgroup->memory + CPU_THREADGROUP_SHADOW_OFFSET, 0,
               launch->setting.threadgroup_bytes);
    }
    if (worker->races) {
        struct cpu_thread_block threads = {0};
        memcpy(threads.origin, threadgroup->origin, sizeof threads.origin);
        memcpy(threads.size, cpu_launch_packing(launch, threadgroup->size), sizeof threads.size);
        cpu_races_begin_threadgroup(worker->races, number, &threads);
    }
}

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
    uint32_t resume_at[CPU_MAX_SIMDGROUPS] = {0};
    uint32_t running = cpu_simdgroups_with_lanes(shape->simdgroups, shape->simdgroup_count);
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
