// Runs one threadgroup of a tile, object or mesh function, on the interpreter or as machine code.
#include "cpu/compute/runner.h"

#include <string.h>

void cpu_runner_begin(struct cpu_runner *runner, struct cpu_shader_worker *worker,
                      const struct cpu_runner_work *work) {
    runner->interpreter = (struct cpu_kernel_interpreter){worker, work->bindings};
    runner->shape.executable = work->executable;
    runner->shape.size[0] = 0;
    runner->threadgroup =
        (struct cpu_threadgroup){.memory = runner->memory + CPU_THREADGROUP_PADDING};
    runner->threads = (struct cpu_thread_block){0};

    worker->shader = work->draw->pipeline->shaders[work->stage];
    worker->order = cpu_order_in_pass(work->draw->number, work->stage);
    runner->own_bytes = align_up(worker->shader->summary.threadgroup_size, 16);
    runner->argument_bytes = work->argument_bytes;
    runner->view = work->draw->state->amplification_id;
    runner->pass_execution = worker->execution;
    runner->pass_races = worker->races;
    runner->execution = *worker->execution;
    runner->execution.hazards = NULL;
    worker->execution = &runner->execution;
    worker->races = NULL;
    if (cpu_runner_validates(runner)) {
        uint32_t bytes = align_up(runner->own_bytes + runner->argument_bytes, 64);
        cpu_races_attach(worker, (struct cpu_race_setting){bytes, .pass = runner->pass_races});
    }
}

struct ir_lane_layout cpu_runner_layout(pw_size threadgroup, bool is_whole) {
    const uint32_t size[3] = {threadgroup.width, threadgroup.height, threadgroup.depth};
    if (!is_whole) {
        return (struct ir_lane_layout){.size_limit = {size[0], size[1], size[2]}};
    }
    struct ir_lane_layout layout = cpu_layout_for(size, size, cpu_any_counts);
    layout.has_exact_size = true;
    layout.is_full = size[0] * size[1] * size[2] % IR_LANE_COUNT == 0;
    return layout;
}

void cpu_runner_place(struct cpu_runner *runner, pw_size threads, pw_size threadgroup,
                      uint64_t number) {
    const uint32_t grid[3] = {threads.width, threads.height, threads.depth};
    const uint32_t full[3] = {threadgroup.width, threadgroup.height, threadgroup.depth};
    struct cpu_threadgroup *group = &runner->threadgroup;
    for (int axis = 0; axis < 3; axis++) {
        uint32_t count = (grid[axis] - 1) / full[axis] + 1;
        group->full_size[axis] = full[axis];
        group->threads_per_grid[axis] = grid[axis];
        group->threadgroups_per_grid[axis] = count;
        group->position[axis] = number % count;
        number /= count;
        runner->threads.origin[axis] = group->origin[axis] = group->position[axis] * full[axis];
        runner->threads.size[axis] = group->size[axis] =
            MINIMUM(full[axis], grid[axis] - group->origin[axis]);
    }
    if (memcmp(runner->shape.size, group->size, sizeof group->size) != 0) {
        memcpy(runner->shape.size, group->size, sizeof group->size);
        cpu_place_threads(&runner->shape, group->size);
    }
}

static void begin_threadgroup(struct cpu_runner *runner, struct cpu_given_memory given) {
    for (size_t copy = 0; copy <= cpu_runner_validates(runner); copy++) {
        size_t start = copy * CPU_THREADGROUP_SHADOW_OFFSET;
        uint8_t *memory = runner->threadgroup.memory + start;
        uint32_t first = runner->own_bytes + given.offset;
        uint32_t length = copy == 0 || given.has_shadow ? given.length : 0;
        memset(memory, 0, first);
        memset(memory + first + length, 0, runner->argument_bytes - given.offset - length);
        if (length > 0) {
            memcpy(memory + first, given.bytes + start, length);
        }
    }
    struct cpu_races *races = runner->interpreter.worker->races;
    if (races) {
        cpu_races_begin_draw_threadgroup(races, &runner->threads, runner->threadgroup.position,
                                         runner->view);
    }
}

static bool try_interpreting(struct cpu_runner *runner, struct cpu_given_memory given,
                             uint64_t left) {
    const struct shape *shape = &runner->shape;
    if (cpu_executable_code(shape->executable)) {
        return false;
    }
    struct cpu_threadgroup_run run = {shape->executable, &runner->threadgroup, shape->simdgroups,
                                      shape->simdgroup_count, left};
    begin_threadgroup(runner, given);
    return cpu_interpret_threadgroup(&runner->interpreter, &run);
}

void cpu_runner_run(struct cpu_runner *runner, struct cpu_given_memory given, uint64_t left) {
    struct cpu_shader_worker *worker = runner->interpreter.worker;
    if (worker->is_out_of_memory) {
        memset(cpu_runner_arguments(runner), 0, runner->argument_bytes);
        return;
    }
    if (!try_interpreting(runner, given, left)) {
        runner->interpreter.prepared = NULL; // Machine code will overwrite the frames.
        begin_threadgroup(runner, given);
        cpu_run_compiled_threadgroup(worker, runner->interpreter.bindings, &runner->threadgroup,
                                     &runner->shape);
    }
    if (worker->races && cpu_worker_can_go_on(worker)) {
        cpu_races_end_threadgroup(worker->races);
    }
}

void cpu_runner_end(struct cpu_runner *runner) {
    struct cpu_shader_worker *worker = runner->interpreter.worker;
    worker->execution = runner->pass_execution;
    cpu_kernel_interpreter_end(&runner->interpreter);
    cpu_races_destroy(worker->races);
    worker->races = runner->pass_races;
}
