// The state that recording.c, which fills a worker's logs, shares with races.c, which empties them.
#pragma once

#include "cpu/validation/races/barriers.h"
#include "cpu/validation/races/device.h"
#include "cpu/validation/races/races.h"
#include "cpu/validation/races/threadgroup.h"

struct cpu_races {
    struct cpu_race_logs logs;
    struct cpu_shader_worker *worker;
    struct cpu_race_setting setting;
    struct cpu_thread_block threads;
    bool logs_calls;

    struct cpu_barrier_arrivals arrivals[CPU_MAX_SIMDGROUPS];
    uint32_t simdgroup_count; // Of those that have been entered.
    uint32_t round_memory;    // What this round's barrier orders.

    struct cpu_log clean;       // The last log that had no finding.
    bool was_clean_prefiltered; // It passed the prefilter, which does not look at write-backs.
    struct cpu_prefilter prefilter;
    struct cpu_threadgroup_checker *checker; // Made when it is first needed.
    bool is_being_checked;                   // The checker has had the start of this threadgroup.

    struct cpu_device_checker *device_checker; // NULL if nothing is watched.
    struct cpu_log device;
    size_t finished_size;     // The part of the log that is about threadgroups which have ended.
    uint64_t first_unchecked; // The first threadgroup in the log.
    struct cpu_threadgroup_order order;
};

// ---- races.c

// A log that cannot grow is dropped, and the command then fails.
void cpu_races_grow_log(struct cpu_races *races, struct cpu_log *log);
// For a log that has passed its limit: grows it, or checks and empties it if it is long already.
void cpu_races_make_room(struct cpu_races *races, struct cpu_log *log);

// ---- recording.c

void cpu_races_note_threadgroup_start(struct cpu_races *races, uint64_t number);
