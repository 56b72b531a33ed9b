// Finds races on threadgroup memory, and reads of it that come before any write, in a log.
#pragma once

#include "cpu/runtime/worker.h"
#include "cpu/validation/races/log.h"

// Reads that compiled code logs as one record: the lanes have the same offsets in all of them, and
// only the start differs.
struct cpu_read_pattern {
    uint16_t offsets[IR_LANE_COUNT]; // From the first lane's, modulo 2^16.
    uint32_t has_no_writer;          // Nothing writes their variable between the same barriers.
    uint32_t count;
    struct cpu_pattern_member {
        uint32_t source_id;
        uint32_t distance; // From the record's `start`, modulo 2^16.
    } members[];
};

// An access. The header's `detail` is the size of its variable.
struct cpu_threadgroup_record {
    struct cpu_record header;
    union {
        const struct cpu_read_pattern *pattern; // If the record has no `offsets`.
        uint64_t digests_at;                    // For a write: its place in the log of digests.
    };
    uint16_t start;     // What the offsets count from, in threadgroup memory.
    uint16_t place;     // Of the variable.
    int32_t origin;     // Its `source_id`.
    uint16_t offsets[]; // For each lane, or none.
};

static inline const struct cpu_read_pattern *
cpu_pattern_of(const struct cpu_threadgroup_record *record) {
    return record->header.size == sizeof *record ? record->pattern : NULL;
}

// Accesses are tracked in cells. Returns the logarithm of their size: the largest power of two that
// no access splits.
uint32_t cpu_cell_shift_for(const struct ir_shader *kernel);

// ---- prefilter.c

struct cpu_prefilter {
    uint32_t cell_shift;
    uint32_t cell_count;
    uint32_t *cells;
};

// A quick test of a whole threadgroup's log. If it is true, the checker would find nothing.
bool cpu_prefilter_passes(const struct cpu_prefilter *prefilter, const struct cpu_log *log);
// Whether two logs differ only in what the prefilter leaves out.
bool cpu_prefilter_alike(const struct cpu_log *a, const struct cpu_log *b);

// ---- threadgroup.c

struct cpu_threadgroup_checker;

// Returns NULL if memory runs out.
struct cpu_threadgroup_checker *cpu_threadgroup_checker_create(struct cpu_shader_worker *worker,
                                                               uint32_t cell_shift,
                                                               uint32_t cell_count);
void cpu_threadgroup_checker_destroy(struct cpu_threadgroup_checker *checker);

void cpu_threadgroup_checker_begin(struct cpu_threadgroup_checker *checker,
                                   const struct cpu_thread_block *threads);

// Checks the next part of the threadgroup's log, and gives the worker what it finds. Returns true
// if it finds nothing.
bool cpu_threadgroup_checker_replay(struct cpu_threadgroup_checker *checker,
                                    const struct cpu_log *log, const struct cpu_log *digests,
                                    bool sorts);
