// Compares the barriers at which a threadgroup's SIMD-groups have arrived, and reports the threads
// that missed one.
#include "cpu/validation/races/barriers.h"

#include "cpu/validation/findings.h"

bool cpu_note_arrivals(struct cpu_barrier_arrivals *groups, uint32_t count) {
    const struct cpu_barrier_arrivals *first = groups;
    while (first < groups + count && !first->waiting) {
        first++;
    }
    if (first == groups + count) {
        return false;
    }
    uint32_t source_id = first->waiting_barrier;
    for (struct cpu_barrier_arrivals *group = groups; group < groups + count; group++) {
        uint32_t present = group->waiting_barrier == source_id ? group->waiting : 0;
        uint32_t missing = group->lanes & ~group->returned & ~present;
        group->missed_barrier = group->missing ? group->missed_barrier : source_id;
        group->missing |= missing;
        group->came_late |= group->missing & group->waiting;
        group->waiting = 0;
    }
    return true;
}

void cpu_report_divergent_barriers(struct cpu_shader_worker *worker,
                                   const struct cpu_barrier_arrivals *groups, uint32_t count,
                                   const struct cpu_thread_block *threads) {
    for (uint32_t i = 0; i < count; i++) {
        // Lanes run one side of a branch at a time, so some return only after others have reached
        // the barrier.
        uint32_t divergent = (groups[i].missing & ~groups[i].returned) | groups[i].came_late;
        if (divergent) {
            uint32_t lane = 0;
            struct cpu_finding finding = cpu_finding_for(
                worker, CPU_RULE_DIVERGENT_BARRIER, groups[i].missed_barrier, divergent, &lane);
            cpu_locate_thread(threads, i * IR_LANE_COUNT + __builtin_ctz(divergent),
                              finding.thread.position);
            cpu_add_finding(worker, &finding);
        }
    }
}
