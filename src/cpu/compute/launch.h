// The state of a running dispatch, which dispatch.c prepares and batches.c or turns.c runs.
#pragma once

#include "cpu/compute/interpret.h"
#include "cpu/validation/races/races.h"

enum {
    CPU_SHAPE_COUNT = 8, // Along each axis a threadgroup is whole, or the partial one at the edge.
    // How many threadgroups can wait for others at once. A large GPU holds about as many.
    CPU_MOST_RESIDENTS = 2048,
};

// What all threadgroups of one size have in common.
struct shape {
    uint32_t size[3];
    struct cpu_executable *executable;
    uint32_t simdgroup_count;
    struct cpu_simdgroup simdgroups[CPU_MAX_SIMDGROUPS];
};

struct launch {
    const struct backend_dispatch *dispatch;
    const struct ir_shader *kernel;
    struct cpu_execution *execution;
    struct cpu_threadgroup common;
    uint64_t threadgroup_count;
    // How many threadgroups one worker ran alone, before the pool took the rest.
    uint64_t finished_count;
    uint64_t batch_size;
    uint32_t batch_count;
    struct shape *shapes[CPU_SHAPE_COUNT]; // Indexed by a bit for each partial axis.
    struct cpu_race_setting setting;

    // There is a worker for each thread of the pool or, if they take turns, for each threadgroup
    // that can be resident.
    uint32_t worker_count;
    struct cpu_shader_worker *workers;
    struct cpu_kernel_interpreter *interpreters;
    size_t bytes_per_worker;
    bool has_threadgroup_shadow;
    uint8_t *memory; // For each worker: threadgroup memory, its shadow and their padding.
};

// ---- shapes.c

extern const uint32_t cpu_any_counts[3]; // For threadgroups whose number is not known yet.

struct ir_lane_layout cpu_layout_for(const uint32_t size[3], const uint32_t full_size[3],
                                     const uint32_t threadgroups[3]);

// Assigns threads to lanes as in a threadgroup of size `packing`, and keeps those that are inside
// the shape.
void cpu_place_threads(struct shape *shape, const uint32_t packing[3]);

// The size of the block in which the threads of a threadgroup of `size` are numbered.
const uint32_t *cpu_launch_packing(const struct launch *launch, const uint32_t size[3]);

// Gets the code for each size of threadgroup in the grid, and leaves it with the pipeline.
bool cpu_launch_prepare_code(const struct launch *launch, pw_error *error);

// Fills in `shapes`, which the caller frees even after a failure.
bool cpu_launch_prepare_shapes(struct launch *launch, pw_error *error);

// Fills in the members that follow from the threadgroup's position, and returns its shape.
const struct shape *cpu_launch_find_shape(const struct launch *launch,
                                          struct cpu_threadgroup *threadgroup);

// ---- launch.c

static inline bool cpu_worker_can_go_on(const struct cpu_shader_worker *worker) {
    return !worker->is_out_of_memory && !backend_should_stop(worker->execution->shared);
}

void cpu_launch_begin_workers(const struct launch *launch, uint32_t first, uint32_t count);

// Makes the worker ready for the kernel. Returns the threadgroup with that number, in its memory.
struct cpu_threadgroup cpu_launch_prepare_worker(const struct launch *launch, uint32_t worker_index,
                                                 uint64_t number);

void cpu_launch_begin_threadgroup(const struct launch *launch, struct cpu_shader_worker *worker,
                                  const struct cpu_threadgroup *threadgroup, uint64_t number);

// The shape must have machine code, which must be that of the worker's shader.
void cpu_run_compiled_threadgroup(struct cpu_shader_worker *worker,
                                  const struct backend_binding *bindings,
                                  const struct cpu_threadgroup *threadgroup,
                                  const struct shape *shape);

// ---- batches.c and turns.c. These run all threadgroups, and return how many workers they began.

uint32_t cpu_run_in_batches(struct launch *launch);

// Switches between threadgroups where they yield.
uint32_t cpu_run_in_turns(const struct launch *launch);
