// Finds the reads of threadgroup memory that the race checker need not record.
//
// It records a read in case a write follows before the next barrier. Most kernels fill an array,
// wait, and then only read it, many times over. Where no write to the array can come between the
// same two barriers, such a read is safe once the checker knows that all of the array is published.
#include "cpu/lower/passes.h"

#include "cpu/lower/addresses.h"

// The code between barriers is in intervals, each named by a bit for the barrier that begins it.
// Further barriers share the bits.
enum {
    INTERVAL_COUNT = 64,
    FIRST_INTERVAL = 1,
};

struct search {
    const struct cpu_effects *effects;
    uint64_t *intervals; // By instruction: those that it can run in.
    uint64_t *arrivals;  // By construct: those that its BREAKs run in.
    uint64_t writes[INTERVAL_COUNT];
    uint32_t barrier_count;
    bool has_grown;
};

static void add(struct search *search, uint64_t *set, uint64_t members) {
    search->has_grown |= (members & ~*set) != 0;
    *set |= members;
}

static void visit_region(struct search *search, const struct ir_region *region, uint64_t current) {
    IR_FOR_EACH(at, region) {
        add(search, &search->intervals[at->id], current);
        current = search->intervals[at->id];
        if (at->opcode == IR_IF || at->opcode == IR_BLOCK || at->opcode == IR_LOOP) {
            visit_region(search, at->body, current);
            if (at->otherwise) {
                visit_region(search, at->otherwise, current);
            }
            current = search->arrivals[at->id];
        } else if (at->opcode == IR_BREAK || at->opcode == IR_CONTINUE) {
            add(search,
                &(at->opcode == IR_BREAK ? search->arrivals : search->intervals)[at->target->id],
                current);
        } else if (at->opcode == IR_BARRIER &&
                   at->immediate.barrier.scope == IR_SCOPE_THREADGROUP) {
            current = UINT64_C(1) << ++search->barrier_count % INTERVAL_COUNT;
        } else if (at->opcode != IR_BARRIER && at->opcode != IR_FENCE) {
            for (uint64_t left = current; left; left &= left - 1) {
                search->writes[__builtin_ctzll(left)] |= search->effects[at->id].writes;
            }
        }
    }
}

void cpu_thin_race_checks(struct cpu_program *program) {
    if (!program->options.shader.validates || !program->shader->summary.has_threadgroup_barrier) {
        return;
    }
    struct search search = {
        .effects = cpu_find_effects(program),
        .intervals = IR_TABLE_BY_INSTRUCTION(program->shader, uint64_t),
        .arrivals = IR_TABLE_BY_INSTRUCTION(program->shader, uint64_t),
        .has_grown = true,
    };
    while (search.has_grown) {
        search.has_grown = false;
        search.barrier_count = 0;
        visit_region(&search, program->shader->code->body, FIRST_INTERVAL);
    }
    CPU_FOR_EACH_INSTRUCTION(at, program) {
        if (at->opcode != IR_CHECK_RACE || at->immediate.checked.opcode != IR_LOAD ||
            !search.intervals[at->id]) {
            continue;
        }
        uint64_t writes = 0;
        for (uint64_t left = search.intervals[at->id]; left; left &= left - 1) {
            writes |= search.writes[__builtin_ctzll(left)];
        }
        program->plans[at->id]->has_no_rival = !(writes & cpu_memory_of(program, at));
    }
}
