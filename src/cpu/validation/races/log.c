// Grows a log of accesses, and replays its records in a fixed order.
#include "cpu/validation/races/log.h"

#include "base/memory.h"

enum {
    FIRST_ROOM = 8 << 10
};

bool cpu_log_grow(struct cpu_log *log) {
    size_t size = cpu_log_size(log);
    size_t room = MAXIMUM(2 * (size_t)(log->limit - log->start), (size_t)FIRST_ROOM);
    uint8_t *start = memory_resize(log->start, room + CPU_LARGEST_RECORD, 1);
    if (start) {
        *log = (struct cpu_log){start + size, start + room, start};
    }
    return start != NULL;
}

void cpu_log_release(struct cpu_log *log) {
    memory_free(log->start);
    *log = (struct cpu_log){0};
}

static const struct cpu_record *next_record(const struct cpu_record *record) {
    return (const struct cpu_record *)((const uint8_t *)record + record->size);
}

// Visits the records up to the next that concerns the whole threadgroup, and returns that one.
static const struct cpu_record *replay_round(const struct cpu_record *first,
                                             const struct cpu_record *end, bool sorts,
                                             cpu_record_visitor *visit, void *context) {
    uint32_t simdgroups = 0;
    bool is_sorted = true;
    const struct cpu_record *stop = first;
    for (; stop < end && stop->kind < CPU_RECORD_THREADGROUP_BARRIER; stop = next_record(stop)) {
        is_sorted &= simdgroups >> stop->simdgroup <= 1;
        simdgroups |= 1U << stop->simdgroup;
    }
    bool takes_all = is_sorted || !sorts;
    CPU_FOR_EACH_LANE(simdgroup, takes_all ? 1 : simdgroups) {
        for (const struct cpu_record *at = first; at < stop; at = next_record(at)) {
            if (takes_all || at->simdgroup == simdgroup) {
                visit(context, at);
            }
        }
    }
    return stop;
}

void cpu_log_replay(const struct cpu_log *log, bool sorts, cpu_record_visitor *visit,
                    void *context) {
    const struct cpu_record *end = (const struct cpu_record *)log->cursor;
    for (const struct cpu_record *at = (const struct cpu_record *)log->start; at < end;) {
        at = replay_round(at, end, sorts, visit, context);
        if (at < end) {
            visit(context, at);
            at = next_record(at);
        }
    }
}
