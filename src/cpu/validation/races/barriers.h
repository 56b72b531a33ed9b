// Finds divergent barriers: threadgroup barriers that some threads skip.
//
// A threadgroup runs in rounds: each SIMD-group goes on to its next barrier. A kernel that was
// split at its barriers needs none of this, since all its threads were shown to reach them.
#pragma once

#include "cpu/runtime/worker.h"
#include "cpu/validation/races/log.h"

struct cpu_barrier_arrivals {
    uint32_t lanes;
    uint32_t returned;
    uint32_t waiting;         // The lanes at a barrier in this round.
    uint32_t waiting_barrier; // Which barrier.
    uint32_t missing;         // The lanes that missed a barrier that others reached.
    uint32_t missed_barrier;  // The first such barrier.
    uint32_t came_late;       // Those of `missing` that reached a barrier afterwards.
};

// Both take an array with an entry for each SIMD-group. `cpu_note_arrivals` ends a round, and
// returns whether any SIMD-group is at a barrier.
bool cpu_note_arrivals(struct cpu_barrier_arrivals *groups, uint32_t count);
void cpu_report_divergent_barriers(struct cpu_shader_worker *worker,
                                   const struct cpu_barrier_arrivals *groups, uint32_t count,
                                   const struct cpu_thread_block *threads);
