// Runs the threadgroups of a tile, object or mesh function one at a time, for the rasteriser, on
// the calling thread.
#pragma once

#include "cpu/compute/launch.h"

// Each worker has its own runner. It must be aligned to 64 bytes, and needs no initialisation.
struct cpu_runner {
    struct cpu_kernel_interpreter interpreter;
    struct shape shape;
    struct cpu_threadgroup threadgroup;
    struct cpu_thread_block threads;
    // The position of each lane of a tile function.
    uint8_t places[PW_MAX_THREADS_PER_THREADGROUP][2];
    // Threadgroup memory has the function's own variables, and then its arguments.
    uint32_t own_bytes, argument_bytes;
    uint32_t view;

    struct cpu_execution execution; // The pass's, without its hazards.
    struct cpu_execution *pass_execution;
    struct cpu_races *pass_races;
    _Alignas(64) uint8_t memory[2 * (CPU_THREADGROUP_PADDING + CPU_THREADGROUP_SHADOW_OFFSET)];
};

struct cpu_runner_work {
    const struct backend_draw *draw;
    enum ir_stage stage;
    struct cpu_executable *executable;
    const struct backend_binding *bindings;
    uint32_t argument_bytes;
};

// The initial contents of a part of a threadgroup's arguments. The rest of its memory begins as
// zeros.
struct cpu_given_memory {
    const uint8_t *bytes;
    uint32_t offset, length;
    bool has_shadow; // Under validation.
};

// Finds or makes an executable. Returns NULL on failure.
struct cpu_executable *cpu_runner_executable(struct cpu_executables *list,
                                             const struct cpu_device *device,
                                             const struct ir_shader *shader,
                                             struct ir_lane_layout layout, uint32_t variant,
                                             pw_error *error);

// The worker runs nothing else until `cpu_runner_end`.
void cpu_runner_begin(struct cpu_runner *runner, struct cpu_shader_worker *worker,
                      const struct cpu_runner_work *work);

// Runs the threadgroup that the runner's `shape`, `threadgroup` and `threads` describe. `left` is
// roughly how many will follow it.
void cpu_runner_run(struct cpu_runner *runner, struct cpu_given_memory given, uint64_t left);

// The layout of the threadgroups of `cpu_runner_place`. `is_whole` if none of them is partial.
struct ir_lane_layout cpu_runner_layout(pw_size threadgroup, bool is_whole);

// Describes the threadgroup with that number in a grid of threads.
void cpu_runner_place(struct cpu_runner *runner, pw_size threads, pw_size threadgroup,
                      uint64_t number);

void cpu_runner_end(struct cpu_runner *runner);

static inline uint8_t *cpu_runner_arguments(const struct cpu_runner *runner) {
    return runner->threadgroup.memory + runner->own_bytes;
}

static inline bool cpu_runner_validates(const struct cpu_runner *runner) {
    return runner->execution.device->options.shader_validation;
}
