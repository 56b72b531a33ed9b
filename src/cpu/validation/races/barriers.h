// Finds the threadgroup barriers that some threads go past.
//
// A threadgroup runs in rounds: each SIMD-group goes on to its next barrier. A kernel that was
// split at its barriers needs none of this, since all its threads were shown to reach them.
#pragma once

#include "cpu/runtime/worker.h"
#include "cpu/validation/races/log.h"

struct cpu_attendance {
    uint32_t lanes;
    uint32_t returned;
    uint32_t waiting;         // The lanes at a barrier in this round.
    uint32_t waiting_barrier; // Which barrier.
    uint32_t missing;         // The lanes that were not at one that others reached.
    uint32_t missed_barrier;  // The first such barrier.
    uint32_t came_late;       // Those of `missing` that reached a barrier afterwards.
};

// Both take one for each SIMD-group. The first returns whether any is at a barrier.
bool cpu_take_attendance(struct cpu_attendance *groups, uint32_t count);
void cpu_report_absences(struct cpu_shader_worker *worker, const struct cpu_attendance *groups,
                         uint32_t count, const struct cpu_thread_block *threads);
