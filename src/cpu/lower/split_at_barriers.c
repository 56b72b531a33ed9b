// Turns a kernel into code for a whole threadgroup, with a loop over its SIMD-groups between each
// barrier and the next.
//
// The constructs around a barrier become "shared": they run once for the threadgroup, and so must
// be shown to go the same way in all its threads. What lies between barriers and shared constructs
// is a stretch, and goes into an EACH_SIMDGROUP. A value that crosses from one stretch to another
// is rematerialised if that is cheap, and otherwise spilled to a slot of the SIMD-group's frame.
//
// If the control flow around some barrier cannot be shown to be uniform, the kernel stays as it is,
// and the emitter makes it a state machine that returns at each barrier. The same goes for a kernel
// whose SIMD-groups take turns in some other order.
#include "cpu/lower/passes.h"

enum {
    NO_STRETCH = 0,
    LARGEST_RECOMPUTATION = 24, // Instructions.
};

struct value_info {
    bool is_common;   // Computed once, for the threadgroup.
    uint32_t stretch; // Where it is defined, unless a shared construct defines it.
    uint32_t cost;    // Of rematerialising it, or 0 if that is impossible.
    bool needs_slot;
    uint32_t last_restore;            // The id of the last instruction that reads its slot.
    const struct ir_value *slot_from; // The loop parameter whose slot it shares, or NULL.
    struct ir_value *slot;
    struct ir_value *copy; // Its latest copy in another stretch.
};

struct splitter {
    struct ir_rewriter rewriter;
    struct cpu_program *program;
    const struct ir_instruction *entry;
    struct ir_lanes threads; // Across the whole threadgroup.
    struct value_info *values;
    bool *is_shared;      // By instruction: it runs once for the threadgroup, and ends a stretch.
    uint32_t *stretch_of; // By instruction.
    bool is_impossible;
    struct ir_instruction *open; // The EACH_SIMDGROUP being filled.
};

static struct value_info *info(const struct splitter *s, const struct ir_value *value) {
    return &s->values[value->id];
}

static bool is_common(const struct splitter *s, const struct ir_value *value) {
    return !value || ir_is_constant(value) || info(s, value)->is_common;
}

static bool is_in_shared_region(const struct splitter *s, const struct ir_instruction *at) {
    return !at->region->owner || s->is_shared[at->region->owner->id];
}

// ---- What runs once for the threadgroup

// Whether the instruction may run anywhere after its operands.
static bool is_movable(const struct ir_instruction *at) {
    return ir_opcode_is(at->opcode, IR_PURE) ||
           (at->opcode == IR_LOAD && at->operands[0]->type == IR_CONSTANT_POINTER);
}

static void share(struct splitter *s, const struct ir_instruction *at);

static void make_common(struct splitter *s, const struct ir_value *value) {
    if (is_common(s, value)) {
        return;
    }
    const struct ir_instruction *at = value->definition;
    if (!ir_is_uniform(&s->threads, value) ||
        !(at->body || is_movable(at) || at->opcode == IR_LOAD)) {
        s->is_impossible = true;
        return;
    }
    info(s, value)->is_common = true;
    share(s, is_movable(at) ? at->region->owner : at);
    if (value->kind == IR_VALUE_PARAMETER) {
        make_common(s, at->operands[value - at->parameters]);
        if (at->body->last->opcode == IR_CONTINUE) {
            make_common(s, at->body->last->operands[value - at->parameters]);
        }
    } else if (at->body) {
        for (const struct ir_instruction *exit = at->earlier_break; exit;
             exit = exit->earlier_break) {
            make_common(s, exit->operands[value - at->results]);
        }
    } else {
        for (uint32_t i = 0; i < at->result_count; i++) {
            info(s, &at->results[i])->is_common = true;
        }
        for (uint32_t i = 0; i < at->operand_count; i++) {
            make_common(s, at->operands[i]);
        }
    }
}

static void share(struct splitter *s, const struct ir_instruction *at) {
    if (!at || s->is_shared[at->id]) {
        return;
    }
    s->is_shared[at->id] = true;
    share(s, at->region->owner);
    if (at->opcode == IR_IF) {
        make_common(s, at->operands[0]);
    }
    for (const struct ir_instruction *exit = at->body ? at->earlier_break : NULL; exit;
         exit = exit->earlier_break) {
        // Threads that end there need not agree with the others.
        if (!(cpu_ends_thread(exit) && s->threads.constructs[at->id].is_divergent)) {
            share(s, exit->region->owner);
        }
    }
}

static bool has_common_operands(const struct splitter *s, const struct ir_instruction *at) {
    bool holds = true;
    for (uint32_t i = 0; i < at->operand_count; i++) {
        holds &= is_common(s, at->operands[i]);
    }
    return holds;
}

static void find_shared_code(struct splitter *s) {
    CPU_FOR_EACH_INSTRUCTION(at, s->program) {
        if (at->opcode == IR_BARRIER && at->immediate.barrier.scope == IR_SCOPE_THREADGROUP) {
            share(s, at);
        }
        // The race checker follows fences in the order in which the interpreter meets them.
        s->is_impossible |= at->opcode == IR_FENCE && s->program->options.shader.validates;
    }
    bool has_barrier = s->program->shader->summary.has_threadgroup_barrier;
    CPU_FOR_EACH_INSTRUCTION(at, s->program) {
        if (!is_in_shared_region(s, at)) {
            continue;
        }
        if (!at->next) {
            s->is_shared[at->id] = true;
        } else if (is_movable(at) && has_common_operands(s, at) &&
                   ir_is_uniform(&s->threads, at->results)) {
            make_common(s, at->results);
        } else if (has_barrier && at->opcode == IR_IF && has_common_operands(s, at) &&
                   cpu_ends_thread(at->body->last)) {
            share(s, at); // The whole threadgroup returns, so no lane need be tracked.
        }
    }
}

// ---- What crosses between stretches

static uint32_t cost_of_recomputing(const struct splitter *s, const struct ir_instruction *at) {
    bool is_address = at->opcode == IR_OFFSET || at->opcode == IR_INDEX;
    if (at->result_count != 1 || !(ir_opcode_is(at->opcode, IR_PURE) || at->opcode == IR_LOCAL)) {
        return 0;
    }
    uint32_t cost = 1;
    for (uint32_t i = 0; i < at->operand_count; i++) {
        cost += is_common(s, at->operands[i]) ? 0 : MAXIMUM(info(s, at->operands[i])->cost, 1);
    }
    // A value with a lane pattern is cheap to recompute in the one lane that an access needs, and
    // in a slot it would lose its range. A spilled comparison of such values would lose its scalar
    // guard.
    const struct ir_lane_pattern **patterns = s->program->lanes.patterns;
    bool is_guard = ir_opcodes[at->opcode].signature == IR_SIGNATURE_COMPARE_INTEGER &&
                    patterns[at->operands[0]->id] && patterns[at->operands[1]->id];
    bool is_cheap = (patterns[at->results->id] || is_guard) && cost <= LARGEST_RECOMPUTATION;
    return is_cheap || is_address || at->operand_count == 0 ? MINIMUM(cost, LARGEST_RECOMPUTATION)
                                                            : 0;
}

static void note_use(struct splitter *s, const struct ir_value *value,
                     const struct ir_instruction *user) {
    if (is_common(s, value) || info(s, value)->stretch == s->stretch_of[user->id]) {
        return;
    }
    if (!info(s, value)->cost) {
        info(s, value)->needs_slot = true;
        info(s, value)->last_restore = user->id;
        return;
    }
    for (uint32_t i = 0; i < value->definition->operand_count; i++) {
        note_use(s, value->definition->operands[i], user);
    }
}

// A value that a loop passes on can go straight into the parameter's slot, once that has been read.
static void share_slots(struct splitter *s, const struct ir_instruction *back_edge) {
    const struct ir_instruction *loop = back_edge->target;
    for (uint32_t i = 0; i < back_edge->operand_count; i++) {
        const struct ir_value *next = back_edge->operands[i];
        const struct ir_value *parameter = &loop->parameters[i];
        if (is_common(s, next) || is_common(s, parameter) || next->kind != IR_VALUE_RESULT ||
            next->definition->region != loop->body || !info(s, next)->needs_slot ||
            info(s, next)->slot_from) {
            continue;
        }
        if (info(s, parameter)->last_restore < next->definition->next->id) {
            info(s, next)->slot_from = parameter;
        }
    }
}

// A shared instruction counts as part of the stretch before it, which saves its operands.
static void find_crossings(struct splitter *s) {
    uint32_t stretch = NO_STRETCH + 1;
    CPU_FOR_EACH_INSTRUCTION(at, s->program) {
        s->stretch_of[at->id] = stretch;
        for (uint32_t i = 0; i < at->operand_count; i++) {
            note_use(s, at->operands[i], at);
        }
        bool is_shared = s->is_shared[at->id];
        uint32_t cost = cost_of_recomputing(s, at);
        for (uint32_t i = 0; i < at->result_count; i++) {
            struct value_info *result = info(s, &at->results[i]);
            result->stretch = is_shared ? NO_STRETCH : stretch;
            result->needs_slot = is_shared && !result->is_common;
            result->cost = cost;
        }
        for (uint32_t i = 0; at->parameters && i < at->operand_count; i++) {
            struct value_info *parameter = info(s, &at->parameters[i]);
            parameter->stretch = is_shared ? NO_STRETCH : stretch;
            parameter->needs_slot = is_shared && !parameter->is_common;
        }
        if (is_shared && at->opcode == IR_CONTINUE) {
            share_slots(s, at);
        }
        stretch += is_shared;
    }
}

// ---- Rewriting

static struct ir_value *slot_of(const struct splitter *s, const struct ir_value *value) {
    return info(s, info(s, value)->slot_from ? info(s, value)->slot_from : value)->slot;
}

// Makes a value of another stretch usable here.
static void fetch(struct splitter *s, const struct ir_value *value, uint32_t stretch) {
    struct ir_rewriter *rewriter = &s->rewriter;
    if (is_common(s, value) || info(s, value)->stretch == stretch) {
        return;
    }
    struct ir_value **copy = &info(s, value)->copy;
    if (*copy && ir_is_in_scope(*copy)) {
        rewriter->values[value->id] = *copy;
    } else if (info(s, value)->cost) {
        const struct ir_instruction *at = value->definition;
        for (uint32_t i = 0; i < at->operand_count; i++) {
            fetch(s, at->operands[i], stretch);
        }
        ir_rewrite_take_origin(rewriter, at);
        ir_rewrite_copy(rewriter, at);
    } else {
        struct ir_value *slot = slot_of(s, value);
        rewriter->values[value->id] = ir_emit(&rewriter->builder, IR_RESTORE,
                                              (union ir_immediate){0}, &slot, 1, value->type, 1)
                                          ->results;
    }
    *copy = rewriter->values[value->id];
}

static void save(struct splitter *s, const struct ir_value *into, const struct ir_value *value) {
    struct ir_value *operands[] = {slot_of(s, into), ir_rewritten(&s->rewriter, value)};
    ir_emit(&s->rewriter.builder, IR_SAVE, (union ir_immediate){0}, operands, 2, IR_VOID, 0);
}

static bool is_common_instruction(const struct splitter *s, const struct ir_instruction *at) {
    return !s->is_shared[at->id] && at->result_count && is_common(s, at->results);
}

// What is computed once for the threadgroup during the stretch is emitted before it.
static void open_stretch(struct splitter *s, const struct ir_instruction *first) {
    if (s->open) {
        return;
    }
    for (const struct ir_instruction *at = first; !s->is_shared[at->id]; at = at->next) {
        if (is_common_instruction(s, at)) {
            ir_rewrite_take_origin(&s->rewriter, at);
            ir_rewrite_copy(&s->rewriter, at);
        }
    }
    s->open = ir_begin_block(&s->rewriter.builder, NULL, 0);
    s->open->opcode = IR_EACH_SIMDGROUP;
}

static void close_stretch(struct splitter *s) {
    if (s->open) {
        ir_end(&s->rewriter.builder, s->open);
        s->open = NULL;
    }
}

// Hands the operands of a shared LOOP, BREAK or CONTINUE over through slots: all are read first.
static void pass_through_slots(struct splitter *s, const struct ir_instruction *old) {
    const struct ir_value *receivers = cpu_receivers_of(old);
    for (int is_saving = 0; receivers && is_saving < 2; is_saving++) {
        for (uint32_t i = 0; i < old->operand_count; i++) {
            const struct ir_value *value = old->operands[i];
            if (is_common(s, &receivers[i]) ||
                (!is_common(s, value) && slot_of(s, value) == slot_of(s, &receivers[i]))) {
                continue;
            }
            open_stretch(s, old);
            if (is_saving) {
                save(s, &receivers[i], value);
            } else {
                fetch(s, value, s->stretch_of[old->id]);
            }
        }
    }
}

static void copy_for_each_thread(struct splitter *s, const struct ir_instruction *old) {
    struct ir_rewriter *rewriter = &s->rewriter;
    for (uint32_t i = 0; i < old->operand_count; i++) {
        fetch(s, old->operands[i], s->stretch_of[old->id]);
    }
    ir_rewrite_take_origin(rewriter, old);
    if (old->opcode == IR_BREAK && s->is_shared[old->target->id]) {
        ir_return(&rewriter->builder);
    } else {
        ir_rewrite_copy(rewriter, old);
    }
}

static bool is_product(const struct ir_instruction *at) {
    return at && at->opcode == IR_MATRIX_MULTIPLY_ADD;
}

// Neighbouring matrix products are worked out together, so nothing is saved between them.
static void save_results(struct splitter *s, const struct ir_instruction *last) {
    if (is_product(last) && is_product(last->next)) {
        return;
    }
    for (const struct ir_instruction *at = last; at == last || (is_product(last) && is_product(at));
         at = at->previous) {
        for (uint32_t i = 0; i < at->result_count; i++) {
            if (info(s, &at->results[i])->needs_slot) {
                save(s, &at->results[i], &at->results[i]);
            }
        }
    }
}

static void declare_slot(struct splitter *s, const struct ir_value *value) {
    if (info(s, value)->needs_slot && !info(s, value)->slot_from) {
        info(s, value)->slot =
            ir_emit(&s->rewriter.builder, IR_SLOT, (union ir_immediate){0}, NULL, 0, value->type, 1)
                ->results;
    }
}

static void declare_slots(struct splitter *s) {
    CPU_FOR_EACH_INSTRUCTION(at, s->program) {
        for (uint32_t i = 0; i < at->result_count; i++) {
            declare_slot(s, &at->results[i]);
        }
        for (uint32_t i = 0; at->opcode == IR_LOOP && i < at->operand_count; i++) {
            declare_slot(s, &at->parameters[i]);
        }
    }
}

// These instructions are dropped: all threads have been shown to reach every barrier or to return,
// so nothing needs to count them.
static bool counts_arrivals(const struct ir_instruction *at) {
    return at->opcode == IR_NOTE_RETURN ||
           (at->opcode == IR_CHECK_BARRIER && at->immediate.barrier.scope == IR_SCOPE_THREADGROUP);
}

static void visit(struct ir_rewriter *rewriter, const struct ir_instruction *old) {
    struct splitter *s = (struct splitter *)rewriter;
    if (old == s->entry) {
        declare_slots(s);
    }
    if (counts_arrivals(old)) {
        return;
    }
    if (old->opcode == IR_FUNCTION) {
        ir_rewrite_copy(rewriter, old);
        return;
    }
    if (!is_in_shared_region(s, old)) {
        copy_for_each_thread(s, old);
    } else if (s->is_shared[old->id]) {
        pass_through_slots(s, old);
        close_stretch(s);
        ir_rewrite_take_origin(rewriter, old);
        ir_rewrite_copy(rewriter, old);
    } else if (!is_common_instruction(s, old)) {
        open_stretch(s, old);
        copy_for_each_thread(s, old);
        if (ir_is_reachable(&rewriter->builder)) {
            save_results(s, old);
        } else {
            close_stretch(s);
        }
    } else if (!s->open) {
        ir_rewrite_copy(rewriter, old);
    }
}

// Shared constructs lose the results and parameters that go through slots.
static const bool *find_kept_values(const struct splitter *s) {
    uint32_t count = s->program->shader->code->value_count;
    bool *is_kept = IR_TABLE_BY_VALUE(s->program->shader, bool);
    for (uint32_t id = 0; id < count; id++) {
        is_kept[id] = s->values[id].is_common || s->values[id].stretch != NO_STRETCH;
    }
    return is_kept;
}

void cpu_split_at_barriers(struct cpu_program *program) {
    struct ir_shader *shader = program->shader;
    if (!ir_has_threadgroups(shader) || program->options.shader.kernel.takes_turns) {
        return;
    }
    struct splitter s = {
        .rewriter = {.shader = shader, .visit = visit},
        .program = program,
        .entry = ir_entry_of(shader->code),
        .threads = ir_analyze_threadgroup(&shader->scratch, shader, program->options.layout),
        .values = IR_TABLE_BY_VALUE(shader, struct value_info),
        .is_shared = IR_TABLE_BY_INSTRUCTION(shader, bool),
        .stretch_of = IR_TABLE_BY_INSTRUCTION(shader, uint32_t),
    };
    find_shared_code(&s);
    if (s.is_impossible) {
        return;
    }
    find_crossings(&s);
    s.rewriter.is_live = find_kept_values(&s);
    cpu_rewrite(program, &s.rewriter);
    program->runs_threadgroup = true;
}
