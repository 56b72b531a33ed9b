// Finds which values and variables can be unset, and from where, by iterating to a fixed point.
#include "cpu/lower/unset/tracker.h"
#include "ir/analysis/accesses.h"

enum {
    MOST_CANDIDATES = 4 // An access of unknown origin goes to the shadow of each.
};

// ---- Memory

// Several instructions can name one threadgroup variable or argument.
struct identity {
    uint64_t opcode, which;
};

static struct identity identity_of(const struct ir_instruction *origin) {
    return (struct identity){origin->opcode,
                             origin->opcode == IR_LOCAL ? origin->id : origin->immediate.bits};
}

struct unset_memory *unset_memory_named_by(const struct unset_tracker *tracker,
                                           const struct ir_instruction *origin) {
    struct identity identity = identity_of(origin);
    return map_get(&tracker->memories, &identity, sizeof identity);
}

struct unset_memory *unset_memory_of(const struct unset_tracker *tracker,
                                     const struct ir_instruction *at) {
    const struct ir_instruction *origin = tracker->origins.of_value[at->operands[0]->id];
    struct unset_memory *memory = origin ? unset_memory_named_by(tracker, origin) : NULL;
    return memory && memory->is_followed ? memory : NULL;
}

static bool encloses(const struct ir_region *region, const struct ir_instruction *at) {
    while (at && at->region != region) {
        at = at->region->owner;
    }
    return at != NULL;
}

static bool is_tile_memory(const struct unset_tracker *tracker, const struct ir_instruction *at) {
    return at->opcode == IR_BINDING && cpu_names_variable(at) &&
           ir_shares_tile_memory(tracker->program->shader);
}

static void add_memory(struct unset_tracker *tracker, const struct ir_instruction *at) {
    struct arena *arena = &tracker->program->shader->scratch;
    struct identity identity = identity_of(at);
    struct map_entry *entry = map_insert(arena, &tracker->memories, &identity, sizeof identity);
    if (!entry->value) {
        entry->value = arena_copy(arena, &(struct unset_memory){at, .is_followed = true},
                                  sizeof(struct unset_memory));
    }
    ((struct unset_memory *)entry->value)->escapes |= tracker->origins.escapes[at->id];
}

static bool has_unknown_local(const struct unset_tracker *tracker,
                              const struct ir_instruction *at) {
    return ir_accesses_memory(at->opcode) && at->operands[0]->type == IR_THREAD_POINTER &&
           !tracker->origins.of_value[at->operands[0]->id];
}

bool unset_may_reach(const struct unset_tracker *tracker, const struct ir_instruction *at,
                     const struct unset_memory *candidate) {
    const struct ir_instruction *declaration = candidate->declaration;
    return has_unknown_local(tracker, at) && declaration->id < at->id &&
           encloses(declaration->region, at);
}

// A store of unknown origin can update the shadows only of the variables that are in scope there.
static bool add_candidate(struct unset_tracker *tracker, struct unset_memory *memory) {
    if (memory->declaration->opcode != IR_LOCAL || tracker->candidates.count == MOST_CANDIDATES) {
        return false;
    }
    CPU_FOR_EACH_INSTRUCTION(at, tracker->program) {
        if (at->opcode == IR_STORE && has_unknown_local(tracker, at) &&
            !unset_may_reach(tracker, at, memory)) {
            return false;
        }
    }
    ARRAY_PUSH(&tracker->program->shader->scratch, &tracker->candidates, memory);
    return true;
}

// A store that missed the shadow would leave bytes marked unset that are not. So a variable is not
// followed if a pointer of unknown origin may write to it, unless it can be a candidate.
static void find_memories(struct unset_tracker *tracker) {
    bool has_unknown_store[IR_TYPE_COUNT] = {0};
    uint64_t local_bytes = 0;
    bool is_kernel = ir_has_threadgroups(tracker->program->shader);
    CPU_FOR_EACH_INSTRUCTION(at, tracker->program) {
        if (at->opcode == IR_LOCAL || is_tile_memory(tracker, at) ||
            (is_kernel && cpu_names_variable(at) && at->results->type == IR_THREADGROUP_POINTER)) {
            add_memory(tracker, at);
            local_bytes += at->opcode == IR_LOCAL ? align_up(at->immediate.variable->size, 8) : 0;
        } else if (ir_accesses_memory(at->opcode)) {
            const struct ir_instruction *origin = tracker->origins.of_value[at->operands[0]->id];
            struct unset_memory *memory = unset_memory_of(tracker, at);
            has_unknown_store[at->operands[0]->type] |= !origin && at->opcode != IR_LOAD;
            if (memory && origin->opcode == IR_LOCAL && !encloses(origin->region, at)) {
                memory->is_followed = false;
            }
        }
    }
    CPU_FOR_EACH_INSTRUCTION(at, tracker->program) {
        struct unset_memory *memory =
            cpu_names_variable(at) ? unset_memory_named_by(tracker, at) : NULL;
        if (!memory) {
            continue;
        }
        enum ir_type space = at->results->type;
        memory->is_followed &=
            space != IR_THREAD_POINTER || 2 * local_bytes <= CPU_MAX_THREAD_MEMORY;
        if (memory->is_followed && memory->escapes && !add_candidate(tracker, memory)) {
            memory->is_followed = !has_unknown_store[space];
        }
    }
}

bool unset_reaches_resource(const struct unset_tracker *tracker, const struct ir_instruction *at) {
    if (!tracker->program->options.shader.follows_shadows) {
        return false;
    }
    if (!ir_accesses_memory(at->opcode)) {
        return ir_accesses_texels(at->opcode);
    }
    const struct ir_instruction *origin = tracker->origins.of_value[at->operands[0]->id];
    return at->operands[0]->type <= IR_CONSTANT_POINTER && !(origin && origin->opcode == IR_GLOBAL);
}

// ---- Origins

// In other stages, which pixels or vertices share a SIMD-group is up to the device.
static bool has_known_neighbours(enum ir_stage stage, const struct ir_instruction *at) {
    return at->opcode == IR_SIMD_SHUFFLE
               ? ir_stages[stage].has_threadgroups
               : at->opcode == IR_QUAD_SHUFFLE && stage != IR_STAGE_VERTEX;
}

bool unset_may_meet_inactive_lane(const struct unset_tracker *tracker,
                                  const struct ir_instruction *at) {
    return has_known_neighbours(tracker->program->shader->stage, at) &&
           !tracker->has_all_lanes[at->id];
}

uint32_t unset_origin_at(struct unset_tracker *tracker, enum cpu_rule rule,
                         const struct ir_instruction *at) {
    struct arena *arena = &tracker->program->shader->scratch;
    const struct ir_position *position = ir_user_position(at->position);
    uint32_t origin = cpu_unset_origin(rule, at->source_id);
    if (!position) {
        return origin;
    }
    bool is_variable = at->opcode == IR_UNSET || at->opcode == IR_LOCAL;
    uint64_t place[] = {rule, (uintptr_t)position->file, position->line, position->column,
                        is_variable ? (uintptr_t)at->immediate.variable->name : 0};
    struct map_entry *entry = map_insert(arena, &tracker->origins_by_place, place, sizeof place);
    if (!entry->value) {
        entry->value = arena_copy(arena, &origin, sizeof origin);
    }
    return *(uint32_t *)entry->value;
}

static struct unset_sources source_at(struct unset_tracker *tracker, enum cpu_rule rule,
                                      const struct ir_instruction *at) {
    return (struct unset_sources){1U << (rule - CPU_RULE_UNSET_VALUE),
                                  unset_origin_at(tracker, rule, at)};
}

// ---- The fixed point. These return whether anything changed.

static bool join(struct unset_sources *known, struct unset_sources more) {
    struct unset_sources before = *known;
    if (more.rules) {
        known->origin =
            !known->rules || known->origin == more.origin ? more.origin : UNSET_SEVERAL_ORIGINS;
        known->rules |= more.rules;
    }
    return known->rules != before.rules || known->origin != before.origin;
}

static struct unset_sources sources_of_operands(const struct unset_tracker *tracker,
                                                const struct ir_instruction *at, uint32_t first) {
    struct unset_sources all = {0};
    for (uint32_t i = first; i < at->operand_count; i++) {
        if (at->operands[i]) {
            join(&all, tracker->sources[at->operands[i]->id]);
        }
    }
    return all;
}

static bool pass_operands(struct unset_tracker *tracker, const struct ir_instruction *at,
                          const struct ir_value *receivers) {
    bool changed = false;
    for (uint32_t i = 0; i < at->operand_count; i++) {
        changed |= join(&tracker->sources[receivers[i].id], tracker->sources[at->operands[i]->id]);
    }
    return changed;
}

// Shadow memory stores no origins. If the memory can have several, the load itself is reported as
// the origin.
static bool visit_access(struct unset_tracker *tracker, const struct ir_instruction *at) {
    struct unset_memory *memory = unset_memory_of(tracker, at);
    struct unset_sources stored =
        at->opcode == IR_STORE ? sources_of_operands(tracker, at, 1) : (struct unset_sources){0};
    struct unset_sources loaded = memory ? memory->sources : (struct unset_sources){0};
    bool changed = memory && join(&memory->sources, stored);
    ARRAY_FOR_EACH(candidate, &tracker->candidates) {
        if (unset_may_reach(tracker, at, *candidate)) {
            changed |= join(&(*candidate)->sources, stored);
            join(&loaded, (*candidate)->sources);
        }
    }
    if (at->opcode == IR_STORE) {
        return changed;
    }
    if (loaded.origin == UNSET_SEVERAL_ORIGINS) {
        loaded = source_at(tracker, CPU_RULE_UNSET_VALUE + __builtin_ctz(loaded.rules), at);
    } else if (unset_reaches_resource(tracker, at)) {
        loaded = source_at(tracker, CPU_RULE_UNDEFINED_CONTENTS, at);
    }
    for (uint32_t i = 0; i < at->result_count; i++) {
        changed |= tracker->sources[at->results[i].id].origin != loaded.origin;
        tracker->sources[at->results[i].id] = loaded;
    }
    return changed;
}

static struct unset_sources own_source(struct unset_tracker *tracker,
                                       const struct ir_instruction *at) {
    if (at->opcode == IR_UNSET) {
        return source_at(tracker, CPU_RULE_UNSET_VALUE, at);
    }
    if (unset_may_meet_inactive_lane(tracker, at)) {
        return source_at(tracker, CPU_RULE_INACTIVE_LANE, at);
    }
    return unset_reaches_resource(tracker, at) ? source_at(tracker, CPU_RULE_UNDEFINED_CONTENTS, at)
                                               : (struct unset_sources){0};
}

static bool visit(struct unset_tracker *tracker, const struct ir_instruction *at) {
    if (cpu_receivers_of(at)) {
        return pass_operands(tracker, at, cpu_receivers_of(at));
    }
    if (ir_accesses_memory(at->opcode)) {
        return visit_access(tracker, at);
    }
    if (at->opcode == IR_LOCAL) {
        struct unset_memory *memory = unset_memory_named_by(tracker, at);
        return memory->is_followed && at->immediate.variable->starts_unset &&
               join(&memory->sources, source_at(tracker, CPU_RULE_UNSET_VALUE, at));
    }
    if (is_tile_memory(tracker, at)) {
        // Other shaders have used this memory, so each load is reported as the origin.
        struct unset_memory *memory = unset_memory_named_by(tracker, at);
        return memory->is_followed &&
               join(&memory->sources, (struct unset_sources){1, UNSET_SEVERAL_ORIGINS});
    }
    if (ir_opcode_is(at->opcode, IR_CONSTRUCT)) {
        return false;
    }
    bool changed = at->callee && pass_operands(tracker, at, at->callee->parameters);
    struct unset_sources all = sources_of_operands(tracker, at, 0);
    join(&all, own_source(tracker, at));
    for (uint32_t i = 0; i < at->result_count; i++) {
        changed |= join(&tracker->sources[at->results[i].id],
                        at->callee ? tracker->sources[at->callee->results[i].id] : all);
    }
    return changed;
}

bool unset_find_sources(struct unset_tracker *tracker) {
    struct cpu_program *program = tracker->program;
    struct ir_shader *shader = program->shader;
    tracker->origins = ir_find_origins(&shader->scratch, shader);
    tracker->sources = IR_TABLE_BY_VALUE(shader, struct unset_sources);
    find_memories(tracker);
    CPU_FOR_EACH_INSTRUCTION(at, program) {
        if (!tracker->has_all_lanes && has_known_neighbours(shader->stage, at)) {
            struct ir_lanes lanes =
                ir_analyze_lanes(&shader->scratch, shader, program->options.layout);
            tracker->has_all_lanes = cpu_find_converged(program, &lanes);
        }
    }
    uint32_t rounds = 0;
    for (bool changed = true; changed; rounds++) {
        changed = false;
        CPU_FOR_EACH_INSTRUCTION(at, program) {
            changed |= visit(tracker, at);
        }
    }
    return rounds > 1 || program->options.shader.follows_shadows;
}
