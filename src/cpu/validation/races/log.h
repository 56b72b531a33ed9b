// The record of a worker's accesses to shared memory, and of what orders them.
//
// A running shader only appends to a log. Checking comes later, when it can often be skipped, and
// can take place in an order that does not depend on the engine or on the number of workers.
#pragma once

#include "cpu/runtime/routines.h"
#include <string.h>

enum {
    CPU_MAX_SIMDGROUPS = 32,
    CPU_LARGEST_RECORD = 1024, // Bytes. A log always has room for one more.
};

enum cpu_record_kind {
    // Accesses.
    CPU_RECORD_READ,
    CPU_RECORD_WRITE,
    CPU_RECORD_ATOMIC_LOAD,
    CPU_RECORD_ATOMIC_STORE,
    CPU_RECORD_ATOMIC_UPDATE,
    // For these two, `detail` is the `enum ir_memory_flags` and `length` the `enum ir_scope`.
    CPU_RECORD_SIMDGROUP_BARRIER,
    CPU_RECORD_FENCE,
    // An atomic on any memory, which may hand data from one thread to another. `detail` is its kind
    // as an access.
    CPU_RECORD_SIGNAL,
    CPU_RECORD_CALLS, // The worker's `calls` follow. They hold for the next access.
    // These concern the whole threadgroup. `detail` is the barrier's `enum ir_memory_flags`.
    CPU_RECORD_THREADGROUP_BARRIER,
    CPU_RECORD_THREADGROUP_START, // `source_id` is the threadgroup's number in the dispatch.
};

enum cpu_record_flags {
    // The lanes have run a SIMD-group function since their last access.
    CPU_LANES_HAVE_MET = 1 << 0,
    // A read, and a write of the same bytes by some of its lanes before the next barrier. Which
    // lanes those are tends to depend on data, as in a sort.
    CPU_MAY_BE_WRITTEN_BACK = 1 << 1,
    CPU_WRITES_BACK = 1 << 2,
};

// The start of every record. It has no padding, so logs can be compared as bytes.
struct cpu_record {
    uint32_t source_id;
    uint32_t lanes;
    uint16_t size; // With what follows it: a multiple of 8.
    uint16_t detail;
    uint8_t kind;
    uint8_t length; // The bytes that an access touches in one lane.
    uint8_t simdgroup;
    uint8_t flags; // enum cpu_record_flags
};

static inline bool cpu_kind_writes(enum cpu_record_kind kind) {
    return kind != CPU_RECORD_READ && kind != CPU_RECORD_ATOMIC_LOAD;
}

static inline bool cpu_kind_is_atomic(enum cpu_record_kind kind) {
    return kind >= CPU_RECORD_ATOMIC_LOAD;
}

// A zeroed struct is an empty log. Compiled code appends at `cursor`, and then tests it against
// `limit`.
struct cpu_log {
    uint8_t *cursor;
    uint8_t *limit;
    uint8_t *start;
};

static inline size_t cpu_log_size(const struct cpu_log *log) {
    return (size_t)(log->cursor - log->start);
}

// Doubles the log's room, or allocates its first. If memory runs out the log stays as it is.
bool cpu_log_grow(struct cpu_log *log);
void cpu_log_release(struct cpu_log *log);

typedef void cpu_record_visitor(void *context, const struct cpu_record *record);

// Visits the records. Compiled code may go back and forth among the SIMD-groups where there is no
// barrier; with `sorts`, each has one turn from barrier to barrier, as in the interpreter.
void cpu_log_replay(const struct cpu_log *log, bool sorts, cpu_record_visitor *visit,
                    void *context);

// The release and acquire operations of a threadgroup, as times of the checker's clock.
//
// An access is handed over (it happens before the later one) if a fence and then an atomic write
// followed it, and the later access follows an atomic read and then a fence. Which atomics those
// were is not kept: that would take a vector clock for each, and leaving it out can hide a race but
// never invent one.
struct cpu_hand_over {
    uint32_t fenced_at;
    uint32_t released_at; // The last fence that an atomic write has followed.
    uint32_t read_at;     // The last atomic read.
    uint32_t acquired_at; // The last atomic read that a fence has followed.
};

static inline void cpu_hand_over_fence(struct cpu_hand_over *hand_over, uint32_t time) {
    hand_over->fenced_at = time;
    hand_over->acquired_at = hand_over->read_at;
}

static inline void cpu_hand_over_signal(struct cpu_hand_over *hand_over, enum cpu_record_kind kind,
                                        uint32_t time) {
    if (cpu_kind_writes(kind)) {
        hand_over->released_at = hand_over->fenced_at;
    }
    if (kind != CPU_RECORD_ATOMIC_STORE) {
        hand_over->read_at = time;
    }
}

static inline bool cpu_is_handed_over(const struct cpu_hand_over *from,
                                      const struct cpu_hand_over *to, uint32_t time) {
    return time < from->released_at && time < to->acquired_at;
}

// The lanes whose offset is `step` more than that of the lane before. It compares four at a time.
static inline uint32_t cpu_lanes_that_follow(const int32_t *offsets, uint32_t step) {
    typedef uint32_t four_words __attribute__((vector_size(16)));
    four_words found = {0};
    _Pragma("GCC unroll 8") for (uint32_t first = 1; first < IR_LANE_COUNT; first += 4) {
        uint32_t lane = MINIMUM(first, IR_LANE_COUNT - 4);
        four_words own;
        four_words before;
        memcpy(&own, &offsets[lane], sizeof own);
        memcpy(&before, &offsets[lane - 1], sizeof before);
        found |= (four_words)(own - before == step) & (four_words){1, 2, 4, 8} << lane;
    }
    return found[0] | found[1] | found[2] | found[3];
}

// How many lanes the run has that begins at `lane`, given the result of the function above.
static inline uint32_t cpu_length_of_run(uint32_t followers, uint32_t lane) {
    return 1 + __builtin_ctzll(~((uint64_t)followers >> (lane + 1)));
}

// The threads of a threadgroup, numbered as in a block of `size`.
struct cpu_thread_block {
    uint32_t origin[3]; // In the grid.
    uint32_t size[3];
    uint8_t (*places)[2]; // If not NULL, the x and y of each, in place of `size`.
};

static inline void cpu_locate_thread(const struct cpu_thread_block *block, uint32_t thread,
                                     uint32_t position[3]) {
    if (block->places) {
        position[0] = block->origin[0] + block->places[thread][0];
        position[1] = block->origin[1] + block->places[thread][1];
        position[2] = 0;
        return;
    }
    for (int axis = 0; axis < 2; axis++) {
        position[axis] = block->origin[axis] + thread % block->size[axis];
        thread /= block->size[axis];
    }
    position[2] = block->origin[2] + thread;
}
