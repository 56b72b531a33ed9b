// Shows quickly that most threadgroups have no race.
//
// Between two barriers, nearly every cell is only read, or only updated by atomics, or belongs to
// one thread. One word for each cell can tell that much. It cannot name the accesses of a race, and
// knows nothing of SIMD-group barriers or fences, so whatever fails here goes on to the checker.
//
// A read that may be written back counts as a write in all its lanes. The writes themselves then
// add nothing, so logs that differ only in those pass or fail together.
#include "cpu/validation/races/threadgroup.h"

#include <string.h>

// The bits of a cell. All but the first are about one round, from a barrier to the next.
enum {
    WAS_WRITTEN = 1 << 0,
    IS_READ = 1 << 1,
    IS_WRITTEN = 1 << 2,
    IS_UPDATED = 1 << 3, // By an atomic.
    IS_SHARED = 1 << 4,  // Among threads.
    FLAG_BITS = 5,
    THREAD_BITS = 10,                      // The next bits hold the first thread that touched it.
    ROUND_SHIFT = FLAG_BITS + THREAD_BITS, // The top bits hold the round.
    LAST_ROUND = UINT32_MAX >> ROUND_SHIFT,
};

enum {
    KNOWN_VARIABLES = 8,
    VARIABLE_BUCKET_BITS = 6,
};

struct pass {
    const struct cpu_prefilter *prefilter;
    uint32_t round;
    uint32_t whole[KNOWN_VARIABLES]; // The ends of some variables that are wholly written.
    uint32_t whole_count;
    uint32_t partial; // The end of the last that was not, in this round.
    // By a hash of a variable: the marks of all accesses to it in this round.
    uint8_t round_marks[1 << VARIABLE_BUCKET_BITS];
};

static uint32_t mark_of(const struct cpu_record *header) {
    static const uint8_t marks[] = {
        [CPU_RECORD_READ] = IS_READ,
        [CPU_RECORD_WRITE] = IS_WRITTEN | WAS_WRITTEN,
        [CPU_RECORD_ATOMIC_LOAD] = IS_UPDATED,
        [CPU_RECORD_ATOMIC_STORE] = IS_UPDATED | WAS_WRITTEN,
        [CPU_RECORD_ATOMIC_UPDATE] = IS_UPDATED,
    };
    return marks[header->kind] | (header->flags & CPU_MAY_BE_WRITTEN_BACK ? IS_WRITTEN : 0);
}

static uint8_t *round_marks_of(struct pass *pass, const struct cpu_threadgroup_record *record) {
    return &pass->round_marks[record->place * 0x9e3779b1U >> (32 - VARIABLE_BUCKET_BITS)];
}

static void begin_round(struct pass *pass, const uint8_t *at, const uint8_t *end) {
    pass->round++;
    pass->partial = 0;
    memset(pass->round_marks, 0, sizeof pass->round_marks);
    while (at < end) {
        const struct cpu_record *record = (const struct cpu_record *)at;
        if (record->kind == CPU_RECORD_THREADGROUP_BARRIER) {
            return;
        }
        if (record->kind <= CPU_RECORD_ATOMIC_UPDATE) {
            *round_marks_of(pass, (const struct cpu_threadgroup_record *)at) |= mark_of(record);
        }
        at += record->size;
    }
}

// A bit for each value of a cell's flags that may be a race.
static uint32_t racing_flags(void) {
    uint32_t set = 0;
    for (uint32_t flags = IS_SHARED; flags < 2 * IS_SHARED; flags++) {
        bool mixes = (flags & IS_READ) && (flags & IS_UPDATED);
        set |= (uint32_t)((flags & IS_WRITTEN) || mixes) << flags;
    }
    return set;
}

static bool is_wholly_written(struct pass *pass, const struct cpu_threadgroup_record *record) {
    const struct cpu_prefilter *prefilter = pass->prefilter;
    uint32_t end = record->place + record->header.detail;
    for (uint32_t i = 0; i < pass->whole_count; i++) {
        if (pass->whole[i] == end) {
            return true;
        }
    }
    if (end == pass->partial || pass->whole_count == KNOWN_VARIABLES) {
        return false;
    }
    for (uint32_t cell = record->place >> prefilter->cell_shift;
         cell < end >> prefilter->cell_shift; cell++) {
        if (!(prefilter->cells[cell] & WAS_WRITTEN)) {
            pass->partial = end;
            return false;
        }
    }
    pass->whole[pass->whole_count++] = end;
    return true;
}

static bool touch_cells(const struct pass *pass, const struct cpu_record *header, uint32_t start,
                        const uint16_t *offsets, uint32_t racing) {
    const uint32_t mark = mark_of(header);
    const uint32_t shift = pass->prefilter->cell_shift;
    const uint32_t round = pass->round << ROUND_SHIFT;
    const uint32_t first_thread = round | (uint32_t)header->simdgroup * IR_LANE_COUNT << FLAG_BITS;
    uint32_t faults = 0;
    uint32_t written = WAS_WRITTEN;
    for (uint32_t part = 0; part < (uint32_t)header->length >> shift; part++) {
        uint32_t *cells = pass->prefilter->cells + part;
        CPU_FOR_EACH_LANE(lane, header->lanes) {
            uint32_t *cell = &cells[(uint16_t)(start + offsets[lane]) >> shift];
            uint32_t own = first_thread | lane << FLAG_BITS;
            uint32_t state = *cell >= round ? *cell : own | (*cell & WAS_WRITTEN);
            state |= mark | ((state ^ own) >> FLAG_BITS ? IS_SHARED : 0);
            *cell = state;
            faults |= racing >> state % (1 << FLAG_BITS);
            written &= state;
        }
    }
    return !(faults & 1) && written;
}

static bool prefilter_access(struct pass *pass, const struct cpu_threadgroup_record *record,
                             uint32_t racing) {
    uint32_t marks = *round_marks_of(pass, record);
    if ((record->header.flags & CPU_WRITES_BACK) ||
        ((marks == IS_READ || marks == IS_UPDATED) && is_wholly_written(pass, record))) {
        return true;
    }
    const struct cpu_read_pattern *pattern = cpu_pattern_of(record);
    if (!pattern) {
        return touch_cells(pass, &record->header, record->start, record->offsets, racing);
    }
    bool passes = true;
    for (uint32_t i = 0; i < pattern->count && passes; i++) {
        passes = touch_cells(pass, &record->header, record->start + pattern->members[i].distance,
                             pattern->offsets, racing);
    }
    return passes;
}

bool cpu_prefilter_passes(const struct cpu_prefilter *prefilter, const struct cpu_log *log) {
    memset(prefilter->cells, 0, prefilter->cell_count * sizeof *prefilter->cells);
    struct pass pass = {prefilter};
    begin_round(&pass, log->start, log->cursor);
    const uint32_t racing = racing_flags();
    bool passes = true;
    for (const uint8_t *at = log->start; at < log->cursor && passes;) {
        const struct cpu_record *record = (const struct cpu_record *)at;
        if (record->kind <= CPU_RECORD_ATOMIC_UPDATE) {
            passes = prefilter_access(&pass, (const struct cpu_threadgroup_record *)at, racing);
        } else if (record->kind == CPU_RECORD_THREADGROUP_BARRIER) {
            begin_round(&pass, at + record->size, log->cursor);
            passes = (record->detail & IR_MEMORY_THREADGROUP) && pass.round < LAST_ROUND;
        }
        at += record->size;
    }
    return passes;
}

static const uint8_t *skip_write_backs(const uint8_t *at, const uint8_t *end) {
    while (at < end && (((const struct cpu_record *)at)->flags & CPU_WRITES_BACK)) {
        at += ((const struct cpu_record *)at)->size;
    }
    return at;
}

// Where the digests of a write are does not matter here.
static bool are_alike(const struct cpu_record *a, const struct cpu_record *b) {
    size_t rest =
        a->kind == CPU_RECORD_WRITE ? offsetof(struct cpu_threadgroup_record, start) : sizeof *a;
    return memcmp(a, b, sizeof *a) == 0 &&
           memcmp((const uint8_t *)a + rest, (const uint8_t *)b + rest, a->size - rest) == 0;
}

bool cpu_prefilter_alike(const struct cpu_log *a, const struct cpu_log *b) {
    const uint8_t *in_a = skip_write_backs(a->start, a->cursor);
    const uint8_t *in_b = skip_write_backs(b->start, b->cursor);
    while (in_a < a->cursor && in_b < b->cursor) {
        const struct cpu_record *record = (const struct cpu_record *)in_a;
        if (!are_alike(record, (const struct cpu_record *)in_b)) {
            return false;
        }
        in_a = skip_write_backs(in_a + record->size, a->cursor);
        in_b = skip_write_backs(in_b + record->size, b->cursor);
    }
    return in_a == a->cursor && in_b == b->cursor;
}
