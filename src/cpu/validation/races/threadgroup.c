// The full checker of races on threadgroup memory.
//
// Every cell of threadgroup memory remembers its last write, two of its reads, and two atomics of
// each kind, each with a time. The clock ticks at barriers, so two accesses are ordered if a
// barrier that covers both threads came between their times. Nothing is cleared between
// threadgroups: old times are simply earlier.
//
// Almost no access needs that much care. A cell is settled once it has been written and a barrier
// has published the write. Bitmaps show that a read finds only settled cells, or that a write is
// the first to touch its cells in this round, for a run of lanes at a time. Such accesses only join
// a list, which is copied to the cells when the bitmaps cannot decide, and which a barrier usually
// throws away unread.
//
// Published kernels have two kinds of race that cannot change their results: writes of one value,
// and lanes that count on their SIMD-group running in step. Those are only warned of.
#include "cpu/validation/races/threadgroup.h"

#include "base/memory.h"
#include "cpu/validation/findings.h"
#include "ir/analysis/accesses.h"
#include <string.h>

enum {
    SETTLED_OBJECTS = 8,
    LARGEST_CELL = 16,
    LONGEST_LIST = 512,
};

struct touch {
    uint32_t time;
    uint32_t source_id;
    uint32_t digest; // Of what a store wrote.
    uint16_t thread;
};

// Accesses that do not race with each other.
struct touch_pair {
    struct touch last;
    // By another thread, and by another SIMD-group if an access of one is still unordered.
    struct touch other;
};

struct cell_atomics {
    struct touch_pair loads;
    struct touch_pair writes;
};

struct lane_access {
    int32_t offsets[IR_LANE_COUNT]; // In threadgroup memory.
    uint32_t length;
    uint32_t lanes;
    struct touch first_lane;
    enum cpu_record_kind kind;
    uint32_t digests[IR_LANE_COUNT]; // For a write.
};

struct simdgroup {
    uint32_t synchronized_at;
    uint32_t met_at; // When its lanes last ran a SIMD-group function, or a little later.
};

struct cpu_threadgroup_checker {
    struct cpu_shader_worker *worker;
    uint32_t cell_shift;
    uint32_t cell_count;
    struct touch *writes;
    struct touch_pair *reads;
    struct cell_atomics *atomics;
    // A bit for each cell.
    uint64_t *written;
    uint64_t *unsettled; // Written, and not yet published by a barrier.
    uint64_t *touched;   // Unsettled, or read in this round.
    size_t bitmap_size;
    // The ends of some variables that are wholly written, and published by a barrier.
    uint32_t settled_ends[SETTLED_OBJECTS];
    uint32_t settled_count;

    uint32_t clock;
    uint32_t reads_ordered_at;  // Any threadgroup barrier keeps a read from seeing later writes.
    uint32_t writes_ordered_at; // A write is published only by a barrier that names this memory.
    struct cpu_hand_over hand_over;

    struct cpu_thread_block threads;
    struct simdgroup simdgroups[CPU_MAX_SIMDGROUPS];
    uint32_t calls[IR_FUNCTION_HEIGHT_LIMIT];
    const struct cpu_log *digests;
    const struct cpu_threadgroup_record *record; // The record being checked.
    uint32_t current;                            // Its SIMD-group.
    bool has_found;
    bool has_seen_atomics;

    uint32_t waiting_count;
    bool has_waiting_reads;
    struct lane_access waiting[LONGEST_LIST];
};

uint32_t cpu_cell_shift_for(const struct ir_shader *kernel) {
    uint32_t sizes = LARGEST_CELL;
    for (const struct ir_instruction *at = kernel->code->body->first; at;
         at = ir_next_in_program(at)) {
        if (!ir_accesses_memory(at->opcode) || at->operands[0]->type != IR_THREADGROUP_POINTER) {
            continue;
        }
        uint32_t size = ir_type_size(ir_accessed_type(at));
        if (at->opcode == IR_ATOMIC) {
            sizes |= size;
        } else {
            sizes |= ir_accessed_size(at);
            sizes |= MAXIMUM(at->immediate.access.alignment, size);
        }
    }
    return __builtin_ctz(sizes);
}

struct cpu_threadgroup_checker *cpu_threadgroup_checker_create(struct cpu_shader_worker *worker,
                                                               uint32_t cell_shift,
                                                               uint32_t cell_count) {
    struct cpu_threadgroup_checker *checker = memory_allocate(1, sizeof *checker);
    if (!checker) {
        return NULL;
    }
    checker->worker = worker;
    checker->cell_shift = cell_shift;
    checker->cell_count = cell_count;
    checker->atomics = memory_allocate(checker->cell_count, sizeof *checker->atomics);
    checker->writes = memory_allocate(checker->cell_count, sizeof *checker->writes);
    checker->reads = memory_allocate(checker->cell_count, sizeof *checker->reads);
    size_t words = divide_rounding_up(checker->cell_count, 64);
    checker->bitmap_size = words * sizeof(uint64_t);
    checker->written = memory_allocate(3, checker->bitmap_size);
    if (!checker->writes || !checker->reads || !checker->atomics || !checker->written) {
        cpu_threadgroup_checker_destroy(checker);
        return NULL;
    }
    checker->unsettled = checker->written + words;
    checker->touched = checker->unsettled + words;
    return checker;
}

void cpu_threadgroup_checker_destroy(struct cpu_threadgroup_checker *checker) {
    if (checker) {
        memory_free(checker->writes);
        memory_free(checker->reads);
        memory_free(checker->atomics);
        memory_free(checker->written);
        memory_free(checker);
    }
}

// ---- Cells

struct cell_range {
    uint32_t first;
    uint32_t end;
};

static struct cell_range cells_of(const struct cpu_threadgroup_checker *checker, uint32_t offset,
                                  uint32_t length) {
    uint32_t first = offset >> checker->cell_shift;
    return (struct cell_range){first, first + (length >> checker->cell_shift)};
}

// The bits of `range` in one word of a bitmap.
static inline uint64_t bits_in_word(struct cell_range range, uint32_t word) {
    uint64_t from_first = word == range.first / 64 ? UINT64_MAX << range.first % 64 : UINT64_MAX;
    return word == range.end / 64 ? from_first & ~(UINT64_MAX << range.end % 64) : from_first;
}

static inline bool is_settled(const struct cpu_threadgroup_checker *checker,
                              struct cell_range range) {
    uint64_t others = 0;
    for (uint32_t word = range.first / 64; word * 64 < range.end; word++) {
        others |= (~checker->written[word] | checker->unsettled[word]) & bits_in_word(range, word);
    }
    return !others;
}

static inline bool is_untouched(const struct cpu_threadgroup_checker *checker,
                                struct cell_range range) {
    uint64_t touched = 0;
    for (uint32_t word = range.first / 64; word * 64 < range.end; word++) {
        touched |= checker->touched[word] & bits_in_word(range, word);
    }
    return !touched;
}

static inline void mark_written(struct cpu_threadgroup_checker *checker, struct cell_range range) {
    for (uint32_t word = range.first / 64; word * 64 < range.end; word++) {
        uint64_t bits = bits_in_word(range, word);
        checker->written[word] |= bits;
        checker->unsettled[word] |= bits;
        checker->touched[word] |= bits;
    }
}

static void add_to_pair(struct touch_pair *pair, struct touch touch, uint32_t ordered_at) {
    bool keeps_other = pair->other.time >= ordered_at &&
                       pair->other.thread / IR_LANE_COUNT != touch.thread / IR_LANE_COUNT;
    if (pair->last.thread != touch.thread && !keeps_other) {
        pair->other = pair->last;
    }
    pair->last = touch;
}

static void record_touch(struct cpu_threadgroup_checker *checker, uint32_t cell, struct touch touch,
                         enum cpu_record_kind kind) {
    checker->has_seen_atomics |= cpu_kind_is_atomic(kind);
    if (!cpu_kind_writes(kind)) {
        add_to_pair(kind == CPU_RECORD_READ ? &checker->reads[cell] : &checker->atomics[cell].loads,
                    touch, checker->reads_ordered_at);
        checker->touched[cell / 64] |= UINT64_C(1) << cell % 64;
        return;
    }
    if (kind == CPU_RECORD_WRITE) {
        checker->writes[cell] = touch;
    } else {
        add_to_pair(&checker->atomics[cell].writes, touch, checker->writes_ordered_at);
    }
    mark_written(checker, (struct cell_range){cell, cell + 1});
}

static void forget_waiting_accesses(struct cpu_threadgroup_checker *checker) {
    checker->waiting_count = 0;
    checker->has_waiting_reads = false;
}

static struct touch touch_of(const struct lane_access *access, uint32_t lane) {
    struct touch touch = access->first_lane;
    touch.thread += lane;
    touch.digest = access->kind == CPU_RECORD_WRITE ? access->digests[lane] : 0;
    return touch;
}

static void record_waiting_accesses(struct cpu_threadgroup_checker *checker) {
    for (uint32_t i = 0; i < checker->waiting_count; i++) {
        const struct lane_access *access = &checker->waiting[i];
        CPU_FOR_EACH_LANE(lane, access->lanes) {
            struct touch touch = touch_of(access, lane);
            struct cell_range range = cells_of(checker, access->offsets[lane], access->length);
            for (uint32_t cell = range.first; cell < range.end; cell++) {
                record_touch(checker, cell, touch, access->kind);
            }
        }
    }
    forget_waiting_accesses(checker);
}

// ---- Threadgroups and rounds

void cpu_threadgroup_checker_begin(struct cpu_threadgroup_checker *checker,
                                   const struct cpu_thread_block *threads) {
    if (checker->clock > INT32_MAX) {
        memset(checker->writes, 0, checker->cell_count * sizeof *checker->writes);
        memset(checker->reads, 0, checker->cell_count * sizeof *checker->reads);
        memset(checker->atomics, 0, checker->cell_count * sizeof *checker->atomics);
        checker->clock = 0;
    }
    memset(checker->written, 0, 3 * checker->bitmap_size);
    checker->settled_count = 0;
    checker->reads_ordered_at = checker->writes_ordered_at = ++checker->clock;
    checker->hand_over = (struct cpu_hand_over){0};
    checker->has_found = false;
    forget_waiting_accesses(checker);
    checker->threads = *threads;
    memset(checker->simdgroups, 0, sizeof checker->simdgroups);
}

static void end_round(struct cpu_threadgroup_checker *checker, bool orders_writes) {
    if (!orders_writes) {
        record_waiting_accesses(checker);
    }
    checker->reads_ordered_at = ++checker->clock;
    if (orders_writes) {
        checker->writes_ordered_at = checker->clock;
        memset(checker->unsettled, 0, checker->bitmap_size);
    }
    memcpy(checker->touched, checker->unsettled, checker->bitmap_size);
    forget_waiting_accesses(checker);
}

// ---- Accesses

static inline bool conflicts(const struct cpu_threadgroup_checker *checker, struct touch earlier,
                             struct touch now, uint32_t ordered_at) {
    if (earlier.time < ordered_at || earlier.thread == now.thread ||
        cpu_is_handed_over(&checker->hand_over, &checker->hand_over, earlier.time)) {
        return false;
    }
    return earlier.thread / IR_LANE_COUNT != checker->current ||
           earlier.time >= MAXIMUM(checker->simdgroups[checker->current].synchronized_at,
                                   checker->reads_ordered_at);
}

// The usual read is of a variable that was all written before the last barrier.
static bool is_object_settled(struct cpu_threadgroup_checker *checker, uint32_t start,
                              uint32_t size) {
    for (uint32_t i = 0; i < checker->settled_count; i++) {
        if (checker->settled_ends[i] == start + size) {
            return true;
        }
    }
    struct cell_range range = cells_of(checker, start, size);
    // The last cell is tested first, since a large variable that is not settled usually fails
    // there.
    if (!is_settled(checker, (struct cell_range){range.end - 1, range.end}) ||
        checker->settled_count == SETTLED_OBJECTS || !is_settled(checker, range)) {
        return false;
    }
    checker->settled_ends[checker->settled_count++] = start + size;
    return true;
}

// Handles the runs of adjoining lanes that the bitmaps show to be free of races. Returns the other
// lanes.
static uint32_t settle_runs(struct cpu_threadgroup_checker *checker,
                            const struct lane_access *access) {
    bool is_write = cpu_kind_writes(access->kind);
    uint32_t followers =
        cpu_lanes_that_follow(access->offsets, access->length) & access->lanes & access->lanes << 1;

    uint32_t undecided = 0;
    CPU_FOR_EACH_LANE(lane, access->lanes & ~followers) {
        uint32_t count = cpu_length_of_run(followers, lane);
        struct cell_range range = cells_of(checker, access->offsets[lane], count * access->length);
        if (is_write ? access->kind != CPU_RECORD_WRITE || !is_untouched(checker, range)
                     : !is_settled(checker, range)) {
            undecided |= UINT32_MAX >> (IR_LANE_COUNT - count) << lane;
        } else if (is_write) {
            mark_written(checker, range);
        }
    }
    return undecided;
}

// The lanes of one access that break one rule.
struct fault {
    uint32_t lanes;
    struct touch others[IR_LANE_COUNT];
};

struct faults {
    struct fault race;
    struct fault same_value;
    struct fault in_step;
    uint32_t unwritten;
};

static void add_conflict(struct fault *fault, struct touch touch, struct touch other) {
    fault->lanes |= 1U << touch.thread % IR_LANE_COUNT;
    fault->others[touch.thread % IR_LANE_COUNT] = other;
}

static bool have_met_since(const struct cpu_threadgroup_checker *checker, struct touch earlier) {
    return earlier.thread / IR_LANE_COUNT == checker->current &&
           earlier.time < checker->simdgroups[checker->current].met_at;
}

static void check_against_write(const struct cpu_threadgroup_checker *checker, struct touch write,
                                struct touch touch, bool are_plain_writes, struct faults *faults) {
    if (!conflicts(checker, write, touch, checker->writes_ordered_at)) {
        return;
    }
    if (are_plain_writes && touch.digest == write.digest) {
        add_conflict(&faults->same_value, touch, write);
    } else {
        add_conflict(have_met_since(checker, write) ? &faults->in_step : &faults->race, touch,
                     write);
    }
}

// A write by one lane alone is the usual way for a SIMD-group to replace a value that all its lanes
// have read.
static void check_against_read(const struct cpu_threadgroup_checker *checker, struct touch read,
                               struct touch touch, bool is_alone, struct faults *faults) {
    if (conflicts(checker, read, touch, checker->reads_ordered_at)) {
        bool is_in_step = have_met_since(checker, read) ||
                          (is_alone && read.thread / IR_LANE_COUNT == checker->current);
        add_conflict(is_in_step ? &faults->in_step : &faults->race, touch, read);
    }
}

static void check_cell(const struct cpu_threadgroup_checker *checker, uint32_t cell,
                       struct touch touch, enum cpu_record_kind kind, bool is_alone,
                       struct faults *faults) {
    if (cpu_kind_writes(kind)) {
        check_against_read(checker, checker->reads[cell].last, touch, is_alone, faults);
        check_against_read(checker, checker->reads[cell].other, touch, is_alone, faults);
    }
    if (checker->has_seen_atomics && !cpu_kind_is_atomic(kind)) {
        const struct cell_atomics *atomics = &checker->atomics[cell];
        if (kind == CPU_RECORD_WRITE) {
            check_against_read(checker, atomics->loads.last, touch, is_alone, faults);
            check_against_read(checker, atomics->loads.other, touch, is_alone, faults);
        }
        check_against_write(checker, atomics->writes.last, touch, false, faults);
        check_against_write(checker, atomics->writes.other, touch, false, faults);
    }
    check_against_write(checker, checker->writes[cell], touch, kind == CPU_RECORD_WRITE, faults);
}

static void report(struct cpu_threadgroup_checker *checker, const struct lane_access *access,
                   enum cpu_rule rule, uint32_t lanes, const struct touch *others) {
    if (!lanes) {
        return;
    }
    uint32_t lane = __builtin_ctz(lanes);
    struct cpu_finding finding = {
        .rule = rule,
        .source_id = access->first_lane.source_id,
        .shader = checker->worker->shader,
        .values = {access->offsets[lane] - checker->record->place},
        .origin = checker->record->origin,
        .other_source_id = others ? (int32_t)others[lane].source_id : CPU_UNKNOWN_SOURCE,
        .count = __builtin_popcount(lanes),
    };
    memcpy(finding.calls, checker->calls, sizeof finding.calls);
    cpu_locate_thread(&checker->threads, access->first_lane.thread + lane, finding.thread.position);
    if (others) {
        cpu_locate_thread(&checker->threads, others[lane].thread, finding.other_position);
    }
    cpu_add_finding(checker->worker, &finding);
    checker->has_found = true;
}

// Whether memory has contents before the shader writes it. Other shaders write a tile's memory too,
// and its shadow tells what nothing has set. A mesh function's payload comes from its object
// function.
static bool comes_filled(const struct cpu_threadgroup_checker *checker, uint32_t offset) {
    const struct ir_shader *shader = checker->worker->shader;
    return (shader->stage == IR_STAGE_TILE || shader->stage == IR_STAGE_MESH) &&
           offset >= shader->summary.threadgroup_size;
}

static void check_each_cell(struct cpu_threadgroup_checker *checker,
                            const struct lane_access *access, uint32_t lanes) {
    bool reads = access->kind != CPU_RECORD_WRITE && access->kind != CPU_RECORD_ATOMIC_STORE;
    bool is_alone = __builtin_popcount(access->lanes | lanes) == 1;
    struct faults faults;
    faults.race.lanes = faults.same_value.lanes = faults.in_step.lanes = faults.unwritten = 0;
    CPU_FOR_EACH_LANE(lane, lanes) {
        struct touch touch = touch_of(access, lane);
        struct cell_range range = cells_of(checker, access->offsets[lane], access->length);
        for (uint32_t cell = range.first; cell < range.end; cell++) {
            if (reads && !(checker->written[cell / 64] >> cell % 64 & 1) &&
                !comes_filled(checker, access->offsets[lane])) {
                faults.unwritten |= 1U << lane;
            }
            check_cell(checker, cell, touch, access->kind, is_alone, &faults);
            record_touch(checker, cell, touch, access->kind);
        }
    }
    report(checker, access, CPU_RULE_RACE, faults.race.lanes, faults.race.others);
    if (!faults.race.lanes) {
        report(checker, access, CPU_RULE_SAME_VALUE_RACE, faults.same_value.lanes,
               faults.same_value.others);
        report(checker, access, CPU_RULE_LOCKSTEP_RACE, faults.in_step.lanes,
               faults.in_step.others);
    }
    report(checker, access, CPU_RULE_UNWRITTEN_READ, faults.unwritten, NULL);
}

static void check_access(struct cpu_threadgroup_checker *checker, uint32_t source_id,
                         uint32_t start, const uint16_t *offsets) {
    const struct cpu_threadgroup_record *record = checker->record;
    enum cpu_record_kind kind = record->header.kind;
    bool is_write = cpu_kind_writes(kind);
    if ((is_write && checker->has_waiting_reads) || checker->waiting_count == LONGEST_LIST) {
        record_waiting_accesses(checker);
    }
    struct lane_access *access = &checker->waiting[checker->waiting_count++];
    for (uint32_t lane = 0; lane < IR_LANE_COUNT; lane++) {
        access->offsets[lane] = (uint16_t)(start + offsets[lane]);
    }
    access->length = record->header.length;
    access->lanes = record->header.lanes;
    access->first_lane =
        (struct touch){checker->clock, source_id, 0, checker->current * IR_LANE_COUNT};
    access->kind = kind;
    if (kind == CPU_RECORD_WRITE) {
        memcpy(access->digests, checker->digests->start + record->digests_at,
               sizeof access->digests);
    }
    checker->has_waiting_reads |= !is_write;
    if (is_write) {
        checker->settled_count = 0;
    } else if (is_object_settled(checker, record->place, record->header.detail)) {
        return;
    }
    uint32_t undecided = settle_runs(checker, access);
    if (undecided) {
        access->lanes &= ~undecided;
        record_waiting_accesses(checker);
        check_each_cell(checker, access, undecided);
    }
}

static void check_record(struct cpu_threadgroup_checker *checker,
                         const struct cpu_threadgroup_record *record) {
    if (record->header.flags & CPU_LANES_HAVE_MET) {
        checker->simdgroups[checker->current].met_at = ++checker->clock;
    }
    checker->record = record;
    const struct cpu_read_pattern *pattern = cpu_pattern_of(record);
    if (!pattern) {
        check_access(checker, record->header.source_id, record->start, record->offsets);
    } else if (!pattern->has_no_writer ||
               !is_object_settled(checker, record->place, record->header.detail)) {
        for (uint32_t i = 0; i < pattern->count; i++) {
            check_access(checker, pattern->members[i].source_id,
                         record->start + pattern->members[i].distance, pattern->offsets);
        }
    }
}

static void visit(void *context, const struct cpu_record *record) {
    struct cpu_threadgroup_checker *checker = context;
    checker->current = record->simdgroup;
    switch (record->kind) {
    case CPU_RECORD_THREADGROUP_BARRIER:
        end_round(checker, record->detail & IR_MEMORY_THREADGROUP);
        break;
    case CPU_RECORD_SIMDGROUP_BARRIER:
        checker->simdgroups[checker->current].synchronized_at = ++checker->clock;
        break;
    case CPU_RECORD_FENCE:
        if (record->detail & IR_MEMORY_THREADGROUP) {
            cpu_hand_over_fence(&checker->hand_over, ++checker->clock);
        }
        break;
    case CPU_RECORD_SIGNAL:
        cpu_hand_over_signal(&checker->hand_over, record->detail, ++checker->clock);
        break;
    case CPU_RECORD_CALLS:
        memcpy(checker->calls, record + 1, sizeof checker->calls);
        break;
    default:
        check_record(checker, (const struct cpu_threadgroup_record *)record);
    }
}

bool cpu_threadgroup_checker_replay(struct cpu_threadgroup_checker *checker,
                                    const struct cpu_log *log, const struct cpu_log *digests,
                                    bool sorts) {
    checker->digests = digests;
    cpu_log_replay(log, sorts, visit, checker);
    return !checker->has_found;
}
