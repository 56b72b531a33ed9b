// Runs a kernel's threadgroups on the interpreter.
#pragma once

#include "cpu/compute/kernel.h"
#include "cpu/interpreter/undo_log.h"
#include "cpu/tier/executable.h"

extern const struct cpu_stage_translator cpu_kernel_translator;

// What one worker keeps while it interprets a dispatch. Set the first two members, and zero the
// rest.
struct cpu_kernel_interpreter {
    _Alignas(64) struct cpu_shader_worker *worker;
    const struct backend_binding *bindings;

    const struct cpu_bytecode *prepared; // What the worker's frames are ready for.
    uint32_t prepared_count;
    uint64_t threadgroup_count; // How many it has run. `step_count` is the sum of their steps.
    uint64_t step_count;
    uint64_t uncounted_steps;          // Steps that the executable has not been told of yet.
    struct cpu_executable *executable; // The last that it ran.
    struct cpu_undo_log undo_log;
    bool runs_alone; // No other worker has begun the dispatch.
};

struct cpu_threadgroup_run {
    struct cpu_executable *executable;
    struct cpu_threadgroup *threadgroup;
    const struct cpu_simdgroup *simdgroups;
    uint32_t simdgroup_count;
    uint64_t threadgroups_left; // In the whole dispatch, roughly.
};

// A bit for each SIMD-group that has any thread.
static inline uint32_t cpu_simdgroups_with_lanes(const struct cpu_simdgroup *simdgroups,
                                                 uint32_t count) {
    uint32_t set = 0;
    for (uint32_t i = 0; i < count; i++) {
        set |= (simdgroups[i].lanes ? 1U : 0U) << i;
    }
    return set;
}

// For a caller that schedules the SIMD-groups itself. `cpu_interpret_turn` runs one up to its next
// barrier, and returns false if it has ended instead.
void cpu_interpret_begin(struct cpu_kernel_interpreter *interpreter,
                         const struct cpu_threadgroup_run *run);
bool cpu_interpret_turn(struct cpu_kernel_interpreter *interpreter,
                        const struct cpu_threadgroup_run *run, uint32_t simdgroup);

// Returns false if the threadgroup ran so long that its writes were undone. The caller must then
// run it again as machine code.
bool cpu_interpret_threadgroup(struct cpu_kernel_interpreter *interpreter,
                               const struct cpu_threadgroup_run *run);

void cpu_kernel_interpreter_end(struct cpu_kernel_interpreter *interpreter);
