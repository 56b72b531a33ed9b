// Every cell of threadgroup memory remembers its last write and two of its reads, each with a time.
// The clock ticks at barriers, so two accesses are ordered if a barrier that covers both threads
// came between their times. Nothing is cleared between threadgroups: old times are simply earlier.
//
// Almost no access needs that much care. Bitmaps show that a read finds only settled cells, or that
// a write is the first to touch its cells in this round, for a run of lanes at a time. Such
// accesses only join a list, which is copied to the cells when the bitmaps cannot decide, and which
// a barrier usually throws away unread.
//
// Published kernels have two kinds of race that cannot change their results: writes of one value,
// and lanes that count on their SIMD-group running in step. Those are only warned of.
#include "cpu/validation/races.h"

#include "base/memory.h"
#include "cpu/validation/findings.h"
#include <string.h>

enum {
    MAX_SIMDGROUPS = 32,
    LARGEST_CELL = 16,
    LONGEST_LIST = 512,
};

struct touch {
    uint32_t time;
    uint32_t source_id;
    uint32_t digest; // Of what a store wrote.
    uint16_t thread;
    bool is_atomic;
};

struct cell_reads {
    struct touch last;
    struct touch other; // By another thread; by another SIMD-group, if one has read in this round.
};

struct lane_access {
    int32_t offsets[IR_LANE_COUNT];
    uint32_t start;
    uint32_t length;
    uint32_t lanes;
    struct touch first_lane;
    bool is_write;
    uint32_t digests[IR_LANE_COUNT]; // For a write.
};

struct simdgroup {
    uint32_t lanes;
    uint32_t synchronized_at;
    uint32_t met_at; // When its lanes last ran a SIMD-group function, or a little later.
    uint32_t returned;
    uint32_t waiting;         // The lanes at a barrier in this round.
    uint32_t waiting_barrier; // Which barrier.
    uint32_t missing;         // The lanes that were not at one that others reached.
    uint32_t missed_barrier;  // The first such barrier.
    uint32_t came_late;       // Those of `missing` that reached a barrier afterwards.
};

struct cpu_races {
    struct cpu_settled_objects settled; // First, where compiled code finds it.
    uint32_t cell_shift;
    uint32_t cell_count;
    struct touch *writes;
    struct cell_reads *reads;
    // A bit for each cell.
    uint64_t *written;
    uint64_t *unsettled; // Written, and not yet published by a barrier.
    uint64_t *touched;   // Unsettled, or read in this round.
    size_t bitmap_size;

    uint32_t clock;
    uint32_t reads_ordered_at;  // Any threadgroup barrier keeps a read from seeing later writes,
    uint32_t writes_ordered_at; // but a write is published only by one that names this memory.
    bool round_orders_writes;

    uint32_t origin[3];
    uint32_t size[3];
    uint32_t current;
    uint32_t simdgroup_count;
    struct simdgroup simdgroups[MAX_SIMDGROUPS];

    uint32_t waiting_count;
    bool has_waiting_reads;
    struct lane_access waiting[LONGEST_LIST];
};

// The largest cell that no access of the kernel splits.
static uint32_t cell_size_for(const struct ir_shader *kernel) {
    uint32_t sizes = LARGEST_CELL;
    for (const struct ir_instruction *at = kernel->code->body->first; at;
         at = ir_next_in_program(at)) {
        bool is_access = at->opcode == IR_LOAD || at->opcode == IR_STORE || at->opcode == IR_ATOMIC;
        if (!is_access || at->operands[0]->type != IR_THREADGROUP_POINTER) {
            continue;
        }
        uint32_t size = ir_type_size(cpu_accessed_type(at));
        if (at->opcode == IR_ATOMIC) {
            sizes |= size;
        } else {
            sizes |= size * cpu_accessed_count(at);
            sizes |= MAXIMUM(at->immediate.access.alignment, size);
        }
    }
    return sizes & -sizes;
}

struct cpu_races *cpu_races_create(const struct ir_shader *kernel, uint32_t size) {
    struct cpu_races *races = memory_allocate(1, sizeof *races);
    if (!races) {
        return NULL;
    }
    races->cell_shift = __builtin_ctz(cell_size_for(kernel));
    races->cell_count = (size >> races->cell_shift) + 4 * sizeof(uint64_t);
    races->writes = memory_allocate(races->cell_count, sizeof *races->writes);
    races->reads = memory_allocate(races->cell_count, sizeof *races->reads);
    size_t words = divide_rounding_up(races->cell_count, 64);
    races->bitmap_size = words * sizeof(uint64_t);
    races->written = memory_allocate(3, races->bitmap_size);
    if (!races->writes || !races->reads || !races->written) {
        cpu_races_destroy(races);
        return NULL;
    }
    races->unsettled = races->written + words;
    races->touched = races->unsettled + words;
    return races;
}

void cpu_races_destroy(struct cpu_races *races) {
    if (races) {
        memory_free(races->writes);
        memory_free(races->reads);
        memory_free(races->written);
        memory_free(races);
    }
}

// ---- Cells

struct cell_range {
    uint32_t first;
    uint32_t end;
};

static struct cell_range cells_of(const struct cpu_races *races, uint32_t offset, uint32_t length) {
    uint32_t first = offset >> races->cell_shift;
    return (struct cell_range){first, first + (length >> races->cell_shift)};
}

// The bits of `range` in one word of a bitmap.
static inline uint64_t bits_in_word(struct cell_range range, uint32_t word) {
    uint64_t from_first = word == range.first / 64 ? UINT64_MAX << range.first % 64 : UINT64_MAX;
    return word == range.end / 64 ? from_first & ~(UINT64_MAX << range.end % 64) : from_first;
}

static inline bool is_settled(const struct cpu_races *races, struct cell_range range) {
    uint64_t others = 0;
    for (uint32_t word = range.first / 64; word * 64 < range.end; word++) {
        others |= (~races->written[word] | races->unsettled[word]) & bits_in_word(range, word);
    }
    return !others;
}

static inline bool is_untouched(const struct cpu_races *races, struct cell_range range) {
    uint64_t touched = 0;
    for (uint32_t word = range.first / 64; word * 64 < range.end; word++) {
        touched |= races->touched[word] & bits_in_word(range, word);
    }
    return !touched;
}

static inline void mark_written(struct cpu_races *races, struct cell_range range) {
    for (uint32_t word = range.first / 64; word * 64 < range.end; word++) {
        uint64_t bits = bits_in_word(range, word);
        races->written[word] |= bits;
        races->unsettled[word] |= bits;
        races->touched[word] |= bits;
    }
}

static void record_read(struct cpu_races *races, uint32_t cell, struct touch touch) {
    struct cell_reads *reads = &races->reads[cell];
    bool keeps_other = reads->other.time >= races->reads_ordered_at &&
                       reads->other.thread / IR_LANE_COUNT != touch.thread / IR_LANE_COUNT;
    if (reads->last.thread != touch.thread && !keeps_other) {
        reads->other = reads->last;
    }
    reads->last = touch;
    races->touched[cell / 64] |= UINT64_C(1) << cell % 64;
}

// An atomic must not hide a plain write from the atomics of other threads.
static void record_write(struct cpu_races *races, uint32_t cell, struct touch touch) {
    struct touch *last = &races->writes[cell];
    if (!touch.is_atomic || last->is_atomic || last->time < races->writes_ordered_at) {
        *last = touch;
    }
    mark_written(races, (struct cell_range){cell, cell + 1});
}

static void forget_waiting_accesses(struct cpu_races *races) {
    races->waiting_count = 0;
    races->has_waiting_reads = false;
}

static struct touch touch_of(const struct lane_access *access, uint32_t lane) {
    struct touch touch = access->first_lane;
    touch.thread += lane;
    touch.digest = access->is_write ? access->digests[lane] : 0;
    return touch;
}

static void record_waiting_accesses(struct cpu_races *races) {
    for (uint32_t i = 0; i < races->waiting_count; i++) {
        const struct lane_access *access = &races->waiting[i];
        CPU_FOR_EACH_LANE(lane, access->lanes) {
            struct touch touch = touch_of(access, lane);
            struct cell_range range =
                cells_of(races, access->start + access->offsets[lane], access->length);
            for (uint32_t cell = range.first; cell < range.end; cell++) {
                if (access->is_write) {
                    races->writes[cell] = touch;
                } else {
                    record_read(races, cell, touch);
                }
            }
        }
    }
    forget_waiting_accesses(races);
}

// ---- Threadgroups and rounds

void cpu_races_begin_threadgroup(struct cpu_races *races, const uint32_t origin[3],
                                 const uint32_t size[3]) {
    if (races->clock > INT32_MAX) {
        memset(races->writes, 0, races->cell_count * sizeof *races->writes);
        memset(races->reads, 0, races->cell_count * sizeof *races->reads);
        races->clock = 0;
    }
    memset(races->written, 0, 3 * races->bitmap_size);
    races->settled = (struct cpu_settled_objects){0};
    races->reads_ordered_at = races->writes_ordered_at = ++races->clock;
    races->round_orders_writes = false;
    forget_waiting_accesses(races);
    memcpy(races->origin, origin, sizeof races->origin);
    memcpy(races->size, size, sizeof races->size);
    races->simdgroup_count =
        divide_rounding_up((uint64_t)size[0] * size[1] * size[2], IR_LANE_COUNT);
    memset(races->simdgroups, 0, races->simdgroup_count * sizeof *races->simdgroups);
}

void cpu_races_enter_simdgroup(struct cpu_races *races, uint32_t index, uint32_t lanes) {
    races->current = index;
    races->simdgroups[index].lanes = lanes;
}

void cpu_races_end_round(struct cpu_races *races) {
    struct simdgroup *end = races->simdgroups + races->simdgroup_count;
    const struct simdgroup *first = races->simdgroups;
    while (first < end && !first->waiting) {
        first++;
    }
    if (first == end) {
        return;
    }
    uint32_t source_id = first->waiting_barrier;
    for (struct simdgroup *group = races->simdgroups; group < end; group++) {
        uint32_t present = group->waiting_barrier == source_id ? group->waiting : 0;
        uint32_t missing = group->lanes & ~group->returned & ~present;
        group->missed_barrier = group->missing ? group->missed_barrier : source_id;
        group->missing |= missing;
        group->came_late |= group->missing & group->waiting;
        group->waiting = 0;
    }
    if (!races->round_orders_writes) {
        record_waiting_accesses(races);
    }
    races->reads_ordered_at = ++races->clock;
    if (races->round_orders_writes) {
        races->writes_ordered_at = races->clock;
        memset(races->unsettled, 0, races->bitmap_size);
    }
    memcpy(races->touched, races->unsettled, races->bitmap_size);
    races->round_orders_writes = false;
    forget_waiting_accesses(races);
}

static void locate(const struct cpu_races *races, uint32_t thread, uint32_t position[3]) {
    for (int axis = 0; axis < 3; axis++) {
        position[axis] = races->origin[axis] + thread % races->size[axis];
        thread /= races->size[axis];
    }
}

void cpu_races_end_threadgroup(struct cpu_shader_worker *worker) {
    const struct cpu_races *races = worker->races;
    for (uint32_t i = 0; i < races->simdgroup_count; i++) {
        // Lanes run one side of a branch at a time, so some return only after a barrier's turn.
        const struct simdgroup *group = &races->simdgroups[i];
        uint32_t strays = (group->missing & ~group->returned) | group->came_late;
        if (strays) {
            uint32_t lane = 0;
            struct cpu_finding finding = cpu_finding_for(worker, CPU_RULE_DIVERGENT_BARRIER,
                                                         group->missed_barrier, strays, &lane);
            locate(races, i * IR_LANE_COUNT + __builtin_ctz(strays), finding.thread.position);
            cpu_add_finding(worker, &finding);
        }
    }
}

void cpu_check_barrier(struct cpu_shader_worker *worker, uint32_t source_id, uint32_t lanes,
                       uint64_t detail) {
    struct cpu_races *races = worker->races;
    struct simdgroup *group = &races->simdgroups[races->current];
    union ir_immediate immediate = {detail};
    group->synchronized_at = ++races->clock;
    if (immediate.barrier.scope == IR_SCOPE_THREADGROUP) {
        group->waiting = lanes;
        group->waiting_barrier = source_id;
        races->round_orders_writes |= (immediate.barrier.memory & IR_MEMORY_THREADGROUP) != 0;
    }
}

void cpu_note_return(struct cpu_shader_worker *worker, uint32_t source_id, uint32_t lanes,
                     uint64_t detail) {
    (void)source_id;
    (void)detail;
    worker->races->simdgroups[worker->races->current].returned |= lanes;
}

// ---- Accesses

static inline bool conflicts(const struct cpu_races *races, struct touch earlier, struct touch now,
                             uint32_t ordered_at) {
    if (earlier.time < ordered_at || earlier.thread == now.thread ||
        (earlier.is_atomic && now.is_atomic)) {
        return false;
    }
    return earlier.thread / IR_LANE_COUNT != races->current ||
           earlier.time >= races->simdgroups[races->current].synchronized_at;
}

// The usual read is of a variable that was all written before the last barrier.
static bool is_object_settled(struct cpu_races *races, uint32_t start, uint32_t size) {
    for (uint32_t i = 0; i < races->settled.count; i++) {
        if (races->settled.ends[i] == start + size) {
            return true;
        }
    }
    struct cell_range range = cells_of(races, start, size);
    // A large variable that is not settled seldom is at both ends.
    if (!is_settled(races, (struct cell_range){range.end - 1, range.end}) ||
        races->settled.count == CPU_SETTLED_OBJECTS || !is_settled(races, range)) {
        return false;
    }
    races->settled.ends[races->settled.count++] = start + size;
    return true;
}

// The lanes whose bytes directly follow those of the lane before. It compares four at a time.
static uint32_t find_adjoining(const struct lane_access *access) {
    typedef uint32_t four_words __attribute__((vector_size(16)));
    four_words found = {0};
    for (uint32_t first = 1; first < IR_LANE_COUNT; first += 4) {
        uint32_t lane = MINIMUM(first, IR_LANE_COUNT - 4);
        four_words own;
        four_words before;
        memcpy(&own, &access->offsets[lane], sizeof own);
        memcpy(&before, &access->offsets[lane - 1], sizeof before);
        found |= (four_words)(own - before == access->length) & (four_words){1, 2, 4, 8} << lane;
    }
    return found[0] | found[1] | found[2] | found[3];
}

// Deals with the runs of adjoining lanes that the bitmaps can vouch for. Returns the other lanes.
static uint32_t settle_runs(struct cpu_races *races, const struct lane_access *access,
                            union cpu_access_shape shape) {
    uint32_t followers = find_adjoining(access) & access->lanes & access->lanes << 1;

    uint32_t undecided = 0;
    CPU_FOR_EACH_LANE(lane, access->lanes & ~followers) {
        uint32_t count = 1 + __builtin_ctzll(~((uint64_t)followers >> (lane + 1)));
        struct cell_range range =
            cells_of(races, access->start + access->offsets[lane], count * access->length);
        if (shape.is_write ? shape.is_atomic || !is_untouched(races, range)
                           : !is_settled(races, range)) {
            undecided |= UINT32_MAX >> (IR_LANE_COUNT - count) << lane;
        } else if (shape.is_write) {
            mark_written(races, range);
        }
    }
    return undecided;
}

// The lanes of one access that break one rule.
struct fault {
    uint32_t lanes;
    struct touch rivals[IR_LANE_COUNT];
};

struct faults {
    struct fault race;
    struct fault same_value;
    struct fault in_step;
    uint32_t unwritten;
};

static void add_rival(struct fault *fault, struct touch touch, struct touch rival) {
    fault->lanes |= 1U << touch.thread % IR_LANE_COUNT;
    fault->rivals[touch.thread % IR_LANE_COUNT] = rival;
}

static bool have_met_since(const struct cpu_races *races, struct touch earlier) {
    return earlier.thread / IR_LANE_COUNT == races->current &&
           earlier.time < races->simdgroups[races->current].met_at;
}

static void check_against_write(const struct cpu_races *races, struct touch write,
                                struct touch touch, bool writes, struct faults *faults) {
    if (!conflicts(races, write, touch, races->writes_ordered_at)) {
        return;
    }
    if (writes && !touch.is_atomic && !write.is_atomic && touch.digest == write.digest) {
        add_rival(&faults->same_value, touch, write);
    } else {
        add_rival(have_met_since(races, write) ? &faults->in_step : &faults->race, touch, write);
    }
}

// A lone writer is the usual way for a SIMD-group to replace a value that all its lanes have read.
static void check_against_read(const struct cpu_races *races, struct touch read, struct touch touch,
                               bool is_alone, struct faults *faults) {
    if (conflicts(races, read, touch, races->reads_ordered_at)) {
        bool is_in_step = have_met_since(races, read) ||
                          (is_alone && read.thread / IR_LANE_COUNT == races->current);
        add_rival(is_in_step ? &faults->in_step : &faults->race, touch, read);
    }
}

static void report(struct cpu_shader_worker *worker, enum cpu_rule rule, uint32_t source_id,
                   uint32_t lanes, const struct touch *rivals) {
    if (!lanes) {
        return;
    }
    uint32_t lane = 0;
    struct cpu_finding finding = cpu_finding_for(worker, rule, source_id, lanes, &lane);
    finding.values[0] = worker->scratch.access.index.narrow[lane];
    finding.origin = worker->scratch.access.origin;
    if (rivals) {
        finding.other_source_id = rivals[lane].source_id;
        locate(worker->races, rivals[lane].thread, finding.other_position);
    }
    cpu_add_finding(worker, &finding);
}

static void report_faults(struct cpu_shader_worker *worker, uint32_t source_id,
                          const struct faults *faults) {
    report(worker, CPU_RULE_RACE, source_id, faults->race.lanes, faults->race.rivals);
    if (!faults->race.lanes) {
        report(worker, CPU_RULE_SAME_VALUE_RACE, source_id, faults->same_value.lanes,
               faults->same_value.rivals);
        report(worker, CPU_RULE_LOCKSTEP_RACE, source_id, faults->in_step.lanes,
               faults->in_step.rivals);
    }
    report(worker, CPU_RULE_UNWRITTEN_READ, source_id, faults->unwritten, NULL);
}

static void check_each_cell(struct cpu_shader_worker *worker, const struct lane_access *access,
                            uint32_t lanes, union cpu_access_shape shape) {
    struct cpu_races *races = worker->races;
    bool reads = !shape.is_write || (shape.is_atomic && shape.operation != IR_OPERATION_STORE);
    bool is_alone = __builtin_popcount(access->lanes | lanes) == 1;
    struct faults faults;
    faults.race.lanes = faults.same_value.lanes = faults.in_step.lanes = faults.unwritten = 0;
    CPU_FOR_EACH_LANE(lane, lanes) {
        struct touch touch = touch_of(access, lane);
        struct cell_range range =
            cells_of(races, access->start + access->offsets[lane], access->length);
        for (uint32_t cell = range.first; cell < range.end; cell++) {
            if (reads && !(races->written[cell / 64] >> cell % 64 & 1)) {
                faults.unwritten |= 1U << lane;
            }
            if (shape.is_write) {
                check_against_read(races, races->reads[cell].last, touch, is_alone, &faults);
                check_against_read(races, races->reads[cell].other, touch, is_alone, &faults);
            }
            check_against_write(races, races->writes[cell], touch, shape.is_write, &faults);
            if (shape.is_write) {
                record_write(races, cell, touch);
            } else {
                record_read(races, cell, touch);
            }
        }
    }
    report_faults(worker, access->first_lane.source_id, &faults);
}

void cpu_check_races(struct cpu_shader_worker *worker, uint32_t source_id, uint32_t lanes,
                     uint64_t detail) {
    struct cpu_races *races = worker->races;
    union cpu_access_shape shape = {detail};
    if (!lanes) {
        return;
    }
    if ((shape.is_write && races->has_waiting_reads) || races->waiting_count == LONGEST_LIST) {
        record_waiting_accesses(races);
    }
    if (worker->have_lanes_met) {
        worker->have_lanes_met = false;
        races->simdgroups[races->current].met_at = ++races->clock;
    }
    const struct cpu_access *given = &worker->scratch.access;
    struct lane_access *access = &races->waiting[races->waiting_count++];
    memcpy(access->offsets, given->index.narrow, sizeof access->offsets);
    access->start = (uint32_t)given->start;
    access->length = shape.element_size * shape.element_count;
    access->lanes = lanes;
    access->first_lane =
        (struct touch){races->clock, source_id, 0, races->current * IR_LANE_COUNT, shape.is_atomic};
    access->is_write = shape.is_write;
    if (shape.is_write) {
        memcpy(access->digests, given->values[0].narrow, sizeof access->digests);
    }
    races->has_waiting_reads |= !shape.is_write;
    if (shape.is_write) {
        races->settled = (struct cpu_settled_objects){0};
    }
    if (!shape.is_write && is_object_settled(races, access->start, given->size)) {
        return;
    }
    uint32_t undecided = settle_runs(races, access, shape);
    if (undecided) {
        access->lanes &= ~undecided;
        record_waiting_accesses(races);
        check_each_cell(worker, access, undecided, shape);
    }
}
