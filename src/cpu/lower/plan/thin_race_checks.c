// Makes the reads of threadgroup memory cheap to log for the race checker.
//
// Where the lanes lie in a known pattern, a record need not list them. And most kernels fill an
// array, wait, and then only read it, many times over. Where no write to the array can come between
// the same two barriers, it does not matter in what order those reads are logged, so the ones that
// are a constant distance apart share a record.
#include "cpu/lower/passes.h"

#include "cpu/lower/analysis/addresses.h"
#include "cpu/validation/races/threadgroup.h"

// The code between barriers is in intervals, each named by a bit for the barrier that begins it.
// Further barriers share the bits.
enum {
    INTERVAL_COUNT = 64,
    FIRST_INTERVAL = 1,
    MOST_INDICES = 4,
    FURTHEST_READ = 128, // How many instructions before a write are searched.
};

struct search {
    const struct cpu_effects *effects;
    uint64_t *intervals; // By instruction: the intervals that it can run in.
    uint64_t *arrivals;  // By construct: the intervals that its BREAKs run in.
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
        if (at->opcode == IR_IF || at->opcode == IR_BLOCK || at->opcode == IR_LOOP ||
            at->opcode == IR_EACH_SIMDGROUP) {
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

static bool checks_threadgroup_read(const struct ir_instruction *at) {
    return at->opcode == IR_CHECK_RACE && at->immediate.checked.opcode == IR_LOAD &&
           at->operands[0]->type == IR_THREADGROUP_POINTER;
}

static void find_reads_without_writers(struct cpu_program *program) {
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
        if (!checks_threadgroup_read(at) || !search.intervals[at->id]) {
            continue;
        }
        uint64_t writes = 0;
        for (uint64_t left = search.intervals[at->id]; left; left &= left - 1) {
            writes |= search.writes[__builtin_ctzll(left)];
        }
        program->plans[at->id]->has_no_writer = !(writes & cpu_memory_of(program, at));
    }
}

// ---- Write-backs

static bool may_hold_barrier(const struct ir_instruction *at) {
    return at->body || at->opcode == IR_BARRIER || at->opcode == IR_FENCE;
}

// Finds the check of a read of the same bytes, before the branches that the write is in.
static const struct ir_instruction *find_read_before(const struct cpu_program *program,
                                                     const struct ir_instruction *write) {
    const struct ir_instruction *at = write;
    for (int steps = 0; steps < FURTHEST_READ; steps++) {
        bool leaves_branch = !at->previous;
        at = leaves_branch ? at->region->owner : at->previous;
        if (!at || (leaves_branch ? at->opcode != IR_IF : may_hold_barrier(at))) {
            return NULL;
        }
        if (checks_threadgroup_read(at) && at->region != write->region &&
            at->operands[0] == write->operands[0] &&
            cpu_length_of(program, at) == cpu_length_of(program, write)) {
            return at;
        }
    }
    return NULL;
}

static void find_write_backs(struct cpu_program *program) {
    CPU_FOR_EACH_INSTRUCTION(at, program) {
        bool checks_write = at->opcode == IR_CHECK_RACE && at->immediate.checked.opcode == IR_STORE;
        const struct ir_instruction *read = checks_write ? find_read_before(program, at) : NULL;
        if (read && !program->plans[read->id]->has_no_writer) {
            program->plans[read->id]->record_flags = CPU_MAY_BE_WRITTEN_BACK;
            program->plans[at->id]->record_flags = CPU_WRITES_BACK;
        }
    }
}

// ---- Patterns

// What the reads of one record have in common. It has no padding.
struct group_key {
    const struct ir_value *base;
    uint64_t length;
    struct {
        uint64_t stride;
        struct cpu_linear_form form; // With a constant of 0.
    } indices[MOST_INDICES];
};

struct group {
    const struct ir_instruction *first;
    uint32_t first_place;
    ARRAY(struct cpu_pattern_member) members;
};

static bool is_step(const struct ir_value *pointer) {
    return pointer != ir_pointer_base(pointer) || ir_defined_by(pointer, IR_ASSUME_INSIDE);
}

// Threadgroup memory is so small that only the low bits of an address matter, and they wrap alike.
static bool describe(const struct cpu_program *program, const struct ir_instruction *at,
                     struct group_key *key, uint32_t *place) {
    const struct ir_value *pointer = at->operands[0];
    *key = (struct group_key){.length = cpu_length_of(program, at)};
    *place = 0;
    for (int count = 0; is_step(pointer); pointer = pointer->definition->operands[0]) {
        const struct ir_instruction *offset = ir_defined_by(pointer, IR_OFFSET);
        const struct ir_instruction *index = ir_defined_by(pointer, IR_INDEX);
        *place += offset ? (uint32_t)offset->immediate.offset : 0;
        if (index && count == MOST_INDICES) {
            return false;
        }
        if (index) {
            struct cpu_linear_form form = cpu_linear_form_of(program, index->operands[1]);
            *place += (uint32_t)form.constant * index->immediate.index.stride;
            form.constant = 0;
            key->indices[count].stride = index->immediate.index.stride;
            key->indices[count++].form = form;
        }
    }
    key->base = pointer;
    return true;
}

static void write_pattern(struct cpu_program *program, const struct group *group) {
    struct cpu_access_plan *plan = program->plans[group->first->id];
    size_t size = group->members.count * sizeof *group->members.items;
    struct cpu_read_pattern *pattern = arena_allocate(&program->arena, 1, sizeof *pattern + size);
    for (uint32_t lane = 0; lane < IR_LANE_COUNT && plan->paths->pattern; lane++) {
        const int64_t *offsets = plan->paths->pattern->offset;
        pattern->offsets[lane] = (uint16_t)((uint64_t)offsets[lane] - offsets[0]);
    }
    pattern->has_no_writer = plan->has_no_writer;
    pattern->count = group->members.count;
    memcpy(pattern->members, group->members.items, size);
    plan->read_pattern = pattern;
}

static bool has_pattern(const struct cpu_program *program, const struct ir_instruction *at) {
    const struct ir_lane_pattern *pattern = program->plans[at->id]->paths->pattern;
    return pattern ? pattern->class_count == 1 : ir_is_uniform(&program->lanes, at->operands[0]);
}

static void find_patterns(struct cpu_program *program, const struct ir_region *region) {
    struct arena *scratch = &program->shader->scratch;
    ARRAY(struct group *) groups = {0};
    struct map open = {0};
    IR_FOR_EACH(at, region) {
        if (at->body) {
            find_patterns(program, at->body);
        }
        if (at->otherwise) {
            find_patterns(program, at->otherwise);
        }
        if (may_hold_barrier(at)) {
            open = (struct map){0};
        }
        if (!checks_threadgroup_read(at) || !has_pattern(program, at)) {
            continue;
        }
        struct cpu_access_plan *plan = program->plans[at->id];
        struct group_key key;
        uint32_t place = 0;
        bool may_share =
            plan->has_no_writer && plan->is_always_inside && describe(program, at, &key, &place);
        struct group *group = may_share ? map_get(&open, &key, sizeof key) : NULL;
        plan->is_merged = group != NULL;
        if (!group) {
            group = arena_copy(scratch, &(struct group){at, place}, sizeof *group);
            ARRAY_PUSH(scratch, &groups, group);
        }
        if (may_share &&
            (!plan->paths->pattern || plan->paths->pattern->wrapping == IR_LANES_EXACT)) {
            map_insert(scratch, &open, &key, sizeof key)->value = group;
        }
        ARRAY_PUSH(scratch, &group->members,
                   (struct cpu_pattern_member){at->source_id, place - group->first_place});
    }
    ARRAY_FOR_EACH(group, &groups) {
        write_pattern(program, *group);
    }
}

// A shader with functions is left alone, since its reads have to log their calls too. A yield is a
// barrier that orders nothing.
void cpu_thin_race_checks(struct cpu_program *program) {
    const struct ir_shader *shader = program->shader;
    if (!program->options.shader.validates || !ir_has_threadgroups(shader) ||
        ir_has_functions(shader->code)) {
        return;
    }
    if (shader->summary.has_threadgroup_barrier && !program->options.shader.kernel.takes_turns) {
        find_reads_without_writers(program);
    }
    find_write_backs(program);
    find_patterns(program, shader->code->body);
}
