// Shows quickly that most threadgroups have no race.
//
// Between two barriers, nearly every cell is only read, or only updated by atomics, or belongs to
// one thread. One word for each cell can tell that much. It cannot name the accesses of a race, and
// knows nothing of SIMD-group barriers or fences, so whatever fails here goes on to the checker.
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
    THREAD_BITS = 10,                      // Then the first thread that touched it,
    ROUND_SHIFT = FLAG_BITS + THREAD_BITS, // and then the round.
    LAST_ROUND = UINT32_MAX >> ROUND_SHIFT,
};

enum {
    KNOWN_VARIABLES = 8
};

struct pass {
    const struct cpu_screen *screen;
    uint32_t round;
    uint32_t whole[KNOWN_VARIABLES]; // The ends of some variables that are wholly written.
    uint32_t whole_count;
    uint32_t partial; // The end of the last that was not, in this round.
};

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
    const struct cpu_screen *screen = pass->screen;
    uint32_t end = record->place + record->header.detail;
    for (uint32_t i = 0; i < pass->whole_count; i++) {
        if (pass->whole[i] == end) {
            return true;
        }
    }
    if (end == pass->partial || pass->whole_count == KNOWN_VARIABLES) {
        return false;
    }
    for (uint32_t cell = record->place >> screen->cell_shift; cell < end >> screen->cell_shift;
         cell++) {
        if (!(screen->cells[cell] & WAS_WRITTEN)) {
            pass->partial = end;
            return false;
        }
    }
    pass->whole[pass->whole_count++] = end;
    return true;
}

static bool touch_cells(const struct pass *pass, const struct cpu_record *header, uint32_t start,
                        const uint16_t *offsets, uint32_t racing) {
    static const uint8_t marks[] = {
        [CPU_RECORD_READ] = IS_READ,
        [CPU_RECORD_WRITE] = IS_WRITTEN | WAS_WRITTEN,
        [CPU_RECORD_ATOMIC_LOAD] = IS_UPDATED,
        [CPU_RECORD_ATOMIC_STORE] = IS_UPDATED | WAS_WRITTEN,
        [CPU_RECORD_ATOMIC_UPDATE] = IS_UPDATED,
    };
    const uint32_t mark = marks[header->kind];
    const uint32_t shift = pass->screen->cell_shift;
    const uint32_t round = pass->round << ROUND_SHIFT;
    const uint32_t first_thread = round | (uint32_t)header->simdgroup * IR_LANE_COUNT << FLAG_BITS;
    uint32_t faults = 0;
    uint32_t written = WAS_WRITTEN;
    for (uint32_t part = 0; part < (uint32_t)header->length >> shift; part++) {
        uint32_t *cells = pass->screen->cells + part;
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

static bool screen_access(struct pass *pass, const struct cpu_threadgroup_record *record,
                          uint32_t racing) {
    const struct cpu_read_pattern *pattern = cpu_pattern_of(record);
    if (!pattern) {
        return touch_cells(pass, &record->header, record->start, record->offsets, racing);
    }
    if (pattern->has_no_rival && is_wholly_written(pass, record)) {
        return true;
    }
    bool passes = true;
    for (uint32_t i = 0; i < pattern->count && passes; i++) {
        passes = touch_cells(pass, &record->header, record->start + pattern->members[i].distance,
                             pattern->offsets, racing);
    }
    return passes;
}

bool cpu_screen_passes(const struct cpu_screen *screen, const struct cpu_log *log) {
    memset(screen->cells, 0, screen->cell_count * sizeof *screen->cells);
    struct pass pass = {screen, .round = 1};
    const uint32_t racing = racing_flags();
    bool passes = true;
    for (const uint8_t *at = log->start; at < log->cursor && passes;) {
        const struct cpu_record *record = (const struct cpu_record *)at;
        if (record->kind <= CPU_RECORD_ATOMIC_UPDATE) {
            passes = screen_access(&pass, (const struct cpu_threadgroup_record *)at, racing);
        } else if (record->kind == CPU_RECORD_THREADGROUP_BARRIER) {
            passes = (record->detail & IR_MEMORY_THREADGROUP) && ++pass.round < LAST_ROUND;
            pass.partial = 0;
        }
        at += record->size;
    }
    return passes;
}
