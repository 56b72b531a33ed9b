// Watches how the threads of a threadgroup share its memory and meet at its barriers.
//
// A worker runs a threadgroup in rounds: each SIMD-group in turn goes on to its next barrier.
#pragma once

#include "cpu/runtime/worker.h"

enum {
    CPU_SETTLED_OBJECTS = 4
};

// Where some variables end that are wholly written, and published by a barrier. The rest are zero.
// A `struct cpu_races` starts with this.
struct cpu_settled_objects {
    uint32_t ends[CPU_SETTLED_OBJECTS];
    uint32_t count;
};

// For a kernel with `size` bytes of threadgroup memory. Returns NULL if memory runs out.
struct cpu_races *cpu_races_create(const struct ir_shader *kernel, uint32_t size);
void cpu_races_destroy(struct cpu_races *races);

// `origin` is the first thread's place in the grid. Threads are numbered as in a block of `size`.
void cpu_races_begin_threadgroup(struct cpu_races *races, const uint32_t origin[3],
                                 const uint32_t size[3]);
void cpu_races_enter_simdgroup(struct cpu_races *races, uint32_t index, uint32_t lanes);
void cpu_races_end_round(struct cpu_races *races);

// Reports the barriers that some threads went past.
void cpu_races_end_threadgroup(struct cpu_shader_worker *worker);

// The access's `index` holds each lane's offset in the object, and its `start` the object's place.
// For a store, `values[0]` holds a digest of each lane's bytes.
cpu_routine cpu_check_races;
cpu_routine cpu_check_barrier;
// The lanes have returned early, so no barrier waits for them.
cpu_routine cpu_note_return;
