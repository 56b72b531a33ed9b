// An access to device memory while it is being checked. replay.c makes it from a record of a log,
// device.c compares it with the earlier touches of its bytes, and ordering.c says whether anything
// orders the two.
#pragma once

#include "cpu/validation/races/device.h"

// Indices into a threadgroup's `hand_overs`.
enum {
    WITH_FENCES,
    WITHOUT_FENCES,
};

// An access on its way through the lines.
struct access {
    struct cpu_device_checker *checker;
    const struct cpu_threadgroup_order *order; // NULL without threadgroups.
    const struct cpu_device_record *record;    // NULL without a shader.
    struct cpu_touch touch;                    // Its part in the line being compared.
    uintptr_t line;                            // The address of that line.
    const uint32_t *digests;                   // For a shader's write: from `first_thread` on.
    uint32_t length;                           // Of one thread's part.
    uint32_t weight;                           // How many threads each of its threads stands for.
};

// Neighbouring threads, whose parts are `stride` bytes apart.
struct thread_run {
    uintptr_t address;
    uint32_t first_thread;
    uint32_t count;
    uint32_t stride;
};

// The threadgroup's two hand-overs, or NULL if its shader cannot hand anything over.
static inline struct cpu_hand_over *hand_overs_of(const struct cpu_accessor *accessor,
                                                  uint32_t group) {
    return accessor->hand_overs      ? accessor->hand_overs[group]
           : accessor->may_hand_over ? accessor->draw_threadgroups.items[group].hand_overs
                                     : NULL;
}

// Returns why nothing orders the access after an earlier touch, or CPU_CAUSE_NONE if something
// does. It may remove from `bytes` those that one thread touched both times.
enum cpu_race_cause cpu_find_race_cause(const struct access *access,
                                        const struct cpu_touch *earlier, uint64_t *bytes);

// Checks the bytes of those threads, and remembers that they were touched.
void cpu_touch_run(struct access *access, struct thread_run run);
