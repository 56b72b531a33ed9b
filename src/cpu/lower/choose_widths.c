// Runs stretches of a kernel on fewer lanes at a time, in a loop over slices of the SIMD-group.
//
// 32 lanes make each value four AVX2 registers. That hides latency in a short formula, but a long
// one spends its time on spills, and LLVM takes four times as long over it. So a stretch runs at
// the widest width at which its values fit the registers. A loop that follows pointers in each
// thread gains nothing from vectors, and runs one thread at a time.
//
// Slices run one after another, where lanes ran in step. No lane can tell, because a stretch holds
// nothing that crosses lanes, and no store to memory that anything else in it touches.
#include "cpu/lower/passes.h"

#include "cpu/lower/analysis/addresses.h"

enum {
    LARGE_STRETCH = 400, // In instructions. Beyond this, compile time decides the width.
    LOOP_WEIGHT = 8,     // How many iterations a loop is taken to make.
    LEAST_WORK = 24,     // The least work that repays the loop over slices.
    WORK_PER_CROSSING = 3,
    // With no more work than this for each gather, vectors cost more than they save.
    WORK_PER_GATHER = 6,
};

struct stretch {
    const struct ir_instruction *first;
    const struct ir_instruction *end; // The instruction after it.
    uint32_t lane_count;
};

struct slicer {
    struct ir_rewriter rewriter;
    struct cpu_program *program;
    const struct cpu_effects *effects;
    const bool *is_data_dependent;
    uint32_t *last_use; // By value: an instruction's id, or the end of a loop that it is used in.
    bool *is_hoisted;   // By instruction: whether it is moved before its stretch.
    uint32_t *import_marks;  // By value: the last stretch that counted it, by its first id plus 1.
    int32_t *pressure_steps; // By instruction.
    struct stretch *stretches; // By their first instruction.

    const struct stretch *current;
    const struct ir_instruction *resume_at; // Instructions before it have been emitted.
    struct ir_value **whole; // By value: what an imported value is outside the stretch.
    ARRAY(const struct ir_value *) imports;
};

// ---- What may be sliced

static bool can_slice_alone(const struct slicer *s, const struct ir_instruction *at) {
    switch (at->opcode) {
    case IR_SAVE: // A slot would lose the value's lane pattern.
        return !s->program->lanes.patterns[at->operands[1]->id];
    case IR_LOAD:
    case IR_STORE:
        return !at->immediate.access.is_volatile;
    case IR_BINDING:
    case IR_BLOCK:
    case IR_BREAK:
    case IR_BUILTIN:
    case IR_CHECK_BOUNDS:
    case IR_CONTINUE:
    case IR_GLOBAL:
    case IR_IF:
    case IR_LOAD_SPAN:
    case IR_LOCAL:
    case IR_LOOP:
    case IR_REPORT:
    case IR_RESTORE:
    case IR_STORE_SPAN:
    case IR_UNREACHABLE:
        return true;
    default:
        return cpu_is_arithmetic(at->opcode) && at->opcode != IR_ASSUME_INSIDE;
    }
}

// These instructions describe the lanes that run at once, so they are sliced only together with all
// that they guard.
static bool is_guard(const struct ir_instruction *at) {
    return at->opcode == IR_ALL_LANES || at->opcode == IR_ALL_INSIDE ||
           at->opcode == IR_ASSUME_INSIDE;
}

static bool is_in_loop_within(const struct ir_instruction *at, const struct ir_instruction *whole) {
    while (at != whole && at->opcode != IR_LOOP) {
        at = at->region->owner;
    }
    return at->opcode == IR_LOOP;
}

// Adds an instruction's effects to those of its stretch. Returns false if it cannot join.
static bool join(const struct slicer *s, const struct ir_instruction *whole,
                 struct cpu_effects *so_far) {
    if (!whole->next || (whole->body && (s->program->lanes.constructs[whole->id].is_escaped ||
                                         !whole->break_count))) {
        return false;
    }
    CPU_FOR_EACH_WITHIN(at, whole) {
        if (!can_slice_alone(s, at) && !(is_guard(at) && at != whole)) {
            return false;
        }
        if (at->body) {
            continue;
        }
        uint64_t reads = s->effects[at->id].reads & ~CPU_PRIVATE_MEMORY;
        uint64_t writes = s->effects[at->id].writes & ~CPU_PRIVATE_MEMORY;
        if (((reads | writes) & so_far->writes) || (writes & so_far->reads) ||
            (writes && is_in_loop_within(at, whole))) {
            return false;
        }
        so_far->reads |= reads;
        so_far->writes |= writes;
    }
    return true;
}

static bool is_inside(const struct slicer *s, const struct ir_value *value,
                      const struct stretch *stretch) {
    return !ir_is_constant(value) && value->definition->id >= stretch->first->id &&
           !s->is_hoisted[value->definition->id];
}

static bool is_pointer_step(const struct ir_instruction *at) {
    return at->opcode == IR_OFFSET || at->opcode == IR_INDEX;
}

// A value that has a lane pattern and is used after the stretch is hoisted before it, so that it
// keeps that pattern.
static void choose_hoisted(struct slicer *s, const struct stretch *stretch, bool is_chosen) {
    for (const struct ir_instruction *at = stretch->first; at != stretch->end; at = at->next) {
        bool is_possible = is_chosen && at->result_count && !at->body &&
                           (at->operand_count == 0 || s->program->lanes.patterns[at->results->id]);
        for (uint32_t i = 0; i < at->operand_count; i++) {
            is_possible = is_possible && !is_inside(s, at->operands[i], stretch);
        }
        s->is_hoisted[at->id] = is_possible;
    }
    for (const struct ir_instruction *at = stretch->end; at != stretch->first;) {
        at = at->previous;
        bool is_wanted = at->operand_count == 0;
        for (uint32_t i = 0; i < at->result_count; i++) {
            is_wanted |= s->last_use[at->results[i].id] >= stretch->end->id;
        }
        s->is_hoisted[at->id] &= is_wanted;
        // A pointer is rematerialised after the stretch, so its operands are used there too.
        for (uint32_t i = 0; is_wanted && i < at->operand_count; i++) {
            uint32_t *last_use = &s->last_use[at->operands[i]->id];
            if (s->is_hoisted[at->id] || is_pointer_step(at)) {
                *last_use = MAXIMUM(*last_use, stretch->end->id);
            }
        }
    }
}

// ---- Choosing a width

struct measures {
    uint32_t size;
    uint64_t work;
    uint32_t crossings;     // Values that enter or leave.
    uint32_t pressure;      // The most registers that are live, at the machine's width.
    bool walks_rows;        // Each lane reads its own row, and many rows would evict each other.
    bool looks_up;          // A loop has a load at an address read from memory, and waits for it.
    uint64_t gathered_work; // Of loads at addresses read from memory, in loops that diverge.
};

static uint32_t registers_for(const struct slicer *s, const struct ir_value *value) {
    bool is_scalar = s->program->lanes.patterns[value->id] || ir_is_pointer(value->type);
    return is_scalar ? 0 : divide_rounding_up(ir_type_size(value->type), sizeof(int32_t));
}

static void measure_value(struct slicer *s, const struct ir_value *value,
                          const struct stretch *stretch, struct measures *measures) {
    const struct ir_instruction *at = value->definition;
    uint32_t born = value->kind == IR_VALUE_RESULT && at->body ? at->next->id - 1 : at->id;
    uint32_t dies = s->last_use[value->id];
    // A result of the stretch is stored as soon as it is made.
    if (dies >= stretch->end->id) {
        measures->crossings++;
    } else if (dies > born) {
        s->pressure_steps[born] += (int32_t)registers_for(s, value);
        s->pressure_steps[dies] -= (int32_t)registers_for(s, value);
    }
}

static bool gathers(const struct slicer *s, const struct ir_instruction *at) {
    return (at->opcode == IR_LOAD || at->opcode == IR_LOAD_SPAN) &&
           s->is_data_dependent[at->operands[0]->id];
}

static void measure_range(struct slicer *s, const struct ir_instruction *first,
                          const struct ir_instruction *end, const struct stretch *stretch,
                          uint64_t weight, bool is_in_divergent_loop, struct measures *measures) {
    const struct ir_lanes *lanes = &s->program->lanes;
    for (const struct ir_instruction *at = first; at != end; at = at->next) {
        if (s->is_hoisted[at->id]) {
            continue;
        }
        measures->size++;
        bool is_work = at->result_count && !ir_is_pointer(at->results->type);
        measures->work += is_work && !ir_is_uniform(lanes, at->results) ? weight : 0;
        for (uint32_t i = 0; i < at->operand_count; i++) {
            const struct ir_value *operand = at->operands[i];
            if (!is_inside(s, operand, stretch) && registers_for(s, operand) &&
                !ir_is_constant(operand) &&
                s->import_marks[operand->id] != stretch->first->id + 1) {
                s->import_marks[operand->id] = stretch->first->id + 1;
                measures->crossings++;
            }
            if (at->opcode == IR_LOOP) {
                measure_value(s, &at->parameters[i], stretch, measures);
            }
        }
        for (uint32_t i = 0; i < at->result_count; i++) {
            measure_value(s, &at->results[i], stretch, measures);
        }
        measures->gathered_work += is_in_divergent_loop && gathers(s, at) ? weight : 0;
        measures->looks_up |= weight > 1 && gathers(s, at);
        measures->walks_rows |= weight > 1 && at->opcode == IR_LOAD_SPAN && !gathers(s, at) &&
                                !lanes->patterns[at->operands[0]->id];
        bool is_loop = at->opcode == IR_LOOP;
        uint64_t inner = is_loop ? MINIMUM(weight * LOOP_WEIGHT, UINT32_MAX) : weight;
        bool diverges = is_in_divergent_loop || (is_loop && lanes->constructs[at->id].is_divergent);
        if (at->body) {
            measure_range(s, at->body->first, NULL, stretch, inner, diverges, measures);
        }
        if (at->otherwise) {
            measure_range(s, at->otherwise->first, NULL, stretch, inner, diverges, measures);
        }
    }
}

static struct measures measure(struct slicer *s, const struct stretch *stretch) {
    struct measures measures = {0};
    measure_range(s, stretch->first, stretch->end, stretch, 1, false, &measures);
    int32_t live = 0;
    for (uint32_t id = stretch->first->id; id < stretch->end->id; id++) {
        live += s->pressure_steps[id];
        s->pressure_steps[id] = 0;
        measures.pressure = MAXIMUM(measures.pressure, (uint32_t)live);
    }
    return measures;
}

static uint32_t choose_width(const struct slicer *s, struct measures measures) {
    struct cpu_target target = s->program->options.target;
    if (measures.work < LEAST_WORK + (uint64_t)WORK_PER_CROSSING * measures.crossings) {
        return IR_LANE_COUNT;
    }
    if (measures.gathered_work * WORK_PER_GATHER >= measures.work) {
        return 1;
    }
    if (measures.size > LARGE_STRETCH) {
        return target.vector_lanes;
    }
    if (measures.walks_rows) {
        // With two registers, the lookups of the second hide the latency of the first.
        return measures.looks_up ? 2 * target.vector_lanes : target.vector_lanes;
    }
    // A few spills cost less than the latency that more lanes hide.
    uint32_t budget = target.vector_registers * 3 / 2;
    uint32_t width = IR_LANE_COUNT;
    while (width > target.vector_lanes &&
           measures.pressure * width / target.vector_lanes > budget) {
        width /= 2;
    }
    return width;
}

// Returns whether any stretch of the region, or inside it, is to be sliced.
static bool find_stretches(struct slicer *s, const struct ir_region *region) {
    bool has_found = false;
    for (const struct ir_instruction *at = region->first; at;) {
        struct stretch stretch = {at, at};
        for (struct cpu_effects effects = {0}; join(s, stretch.end, &effects);) {
            stretch.end = stretch.end->next;
        }
        if (stretch.end == at) {
            has_found |= at->body && find_stretches(s, at->body);
            has_found |= at->otherwise && find_stretches(s, at->otherwise);
            at = at->next;
            continue;
        }
        choose_hoisted(s, &stretch, true);
        stretch.lane_count = choose_width(s, measure(s, &stretch));
        if (stretch.lane_count < IR_LANE_COUNT) {
            s->stretches[at->id] = stretch;
            has_found = true;
        } else {
            choose_hoisted(s, &stretch, false);
        }
        at = stretch.end;
    }
    return has_found;
}

// A value that a loop uses but does not define lives until that loop ends.
static void find_last_uses(struct slicer *s) {
    CPU_FOR_EACH_INSTRUCTION(at, s->program) {
        for (uint32_t i = 0; i < at->operand_count; i++) {
            const struct ir_value *value = at->operands[i];
            if (!value || ir_is_constant(value)) {
                continue;
            }
            uint32_t end = at->id;
            for (const struct ir_instruction *around = at->region->owner;
                 around && !ir_is_made_inside(value, around); around = around->region->owner) {
                end = around->opcode == IR_LOOP ? around->next->id - 1 : end;
            }
            s->last_use[value->id] = MAXIMUM(s->last_use[value->id], end);
        }
    }
}

// ---- Rewriting

static struct ir_value *emit_slice(struct slicer *s, struct ir_value *whole) {
    return ir_emit(&s->rewriter.builder, IR_SLICE, (union ir_immediate){0}, &whole, 1, whole->type,
                   1)
        ->results;
}

// Whether a value is rematerialised inside a stretch, instead of imported. A pointer is, since an
// access needs its indices apart. So is an index plus a constant, of which an unrolled loop has
// many.
static bool is_made_again(const struct slicer *s, const struct ir_value *value) {
    const struct ir_instruction *sum = ir_defined_by(value, IR_ADD);
    return ir_pointer_base(value) != value ||
           (sum && ir_is_constant(sum->operands[1]) && s->program->lanes.patterns[value->id] &&
            !ir_defined_by(sum->operands[0], IR_ADD));
}

static void import(struct slicer *s, const struct ir_value *value) {
    struct ir_rewriter *rewriter = &s->rewriter;
    if (is_inside(s, value, s->current) || ir_is_uniform(&s->program->lanes, value) ||
        ir_defined_by(value, IR_SLOT)) {
        return;
    }
    if (!s->whole[value->id]) {
        s->whole[value->id] = rewriter->values[value->id];
        ARRAY_PUSH(&rewriter->shader->scratch, &s->imports, value);
    } else if (ir_is_in_scope(rewriter->values[value->id])) {
        return;
    }
    if (!is_made_again(s, value)) {
        rewriter->values[value->id] = emit_slice(s, s->whole[value->id]);
        return;
    }
    for (uint32_t i = 0; i < value->definition->operand_count; i++) {
        import(s, value->definition->operands[i]);
    }
    ir_rewrite_copy(rewriter, value->definition);
}

static void copy_in_slice(struct slicer *s, const struct ir_instruction *old) {
    struct ir_rewriter *rewriter = &s->rewriter;
    for (uint32_t i = 0; i < old->operand_count; i++) {
        import(s, old->operands[i]);
    }
    if (old->opcode != IR_BUILTIN || ir_is_uniform(&s->program->lanes, old->results)) {
        ir_rewrite_copy(rewriter, old);
        return;
    }
    rewriter->values[old->results->id] = emit_slice(s, s->whole[old->results->id]);
}

typedef ARRAY(const struct ir_value *) value_list;

static void add_export(const struct slicer *s, const struct ir_value *value, bool wants_uniform,
                       value_list *exports) {
    if (s->last_use[value->id] >= s->current->end->id &&
        ir_is_uniform(&s->program->lanes, value) == wants_uniform &&
        ir_pointer_base(value) == value) {
        ARRAY_PUSH(&s->program->shader->scratch, exports, value);
    }
}

static value_list find_exports(struct slicer *s, uint32_t *uniform_count) {
    const struct stretch *stretch = s->current;
    value_list exports = {0};
    for (int wants_uniform = 1; wants_uniform >= 0; wants_uniform--) {
        *uniform_count = exports.count;
        for (const struct ir_instruction *at = stretch->first; at != stretch->end; at = at->next) {
            for (uint32_t i = 0; i < at->result_count && !s->is_hoisted[at->id]; i++) {
                add_export(s, &at->results[i], wants_uniform, &exports);
            }
        }
    }
    return exports;
}

static void emit_before_stretch(struct slicer *s) {
    struct ir_rewriter *rewriter = &s->rewriter;
    for (const struct ir_instruction *at = s->current->first; at != s->current->end;
         at = ir_next_in_program(at)) {
        if (s->is_hoisted[at->id] || at->opcode == IR_BUILTIN) {
            ir_rewrite_take_origin(rewriter, at);
            ir_rewrite_copy(rewriter, at);
        }
        if (!s->is_hoisted[at->id] && at->opcode == IR_BUILTIN) {
            s->whole[at->results->id] = rewriter->values[at->results->id];
        }
    }
}

static void emit_after_stretch(struct slicer *s) {
    ARRAY_FOR_EACH(value, &s->imports) {
        s->rewriter.values[(*value)->id] = s->whole[(*value)->id];
        s->whole[(*value)->id] = NULL;
    }
    s->imports.count = 0;
    for (const struct ir_instruction *at = s->current->first; at != s->current->end;
         at = at->next) {
        if (is_pointer_step(at) && s->last_use[at->results->id] >= s->current->end->id) {
            ir_rewrite_copy(&s->rewriter, at);
        }
    }
}

static void emit_stretch(struct slicer *s) {
    struct ir_rewriter *rewriter = &s->rewriter;
    struct arena *scratch = &rewriter->shader->scratch;
    uint32_t uniform_count = 0;
    value_list exports = find_exports(s, &uniform_count);
    enum ir_type *types = ARENA_ARRAY(scratch, enum ir_type, exports.count);
    struct ir_value **values = ARENA_ARRAY(scratch, struct ir_value *, exports.count);
    for (uint32_t i = 0; i < exports.count; i++) {
        types[i] = exports.items[i]->type;
    }
    emit_before_stretch(s);
    struct ir_instruction *slices = ir_begin_block(&rewriter->builder, types, exports.count);
    slices->opcode = IR_EACH_SLICE;
    slices->immediate = (union ir_immediate){.slices = {s->current->lane_count, uniform_count}};
    for (const struct ir_instruction *at = s->current->first; at != s->current->end;
         at = at->next) {
        if (!s->is_hoisted[at->id]) {
            ir_rewrite_visit(rewriter, at);
        }
    }
    for (uint32_t i = 0; i < exports.count; i++) {
        values[i] = rewriter->values[exports.items[i]->id];
        rewriter->values[exports.items[i]->id] = &slices->results[i];
    }
    ir_break(&rewriter->builder, slices, values);
    ir_end(&rewriter->builder, slices);
    emit_after_stretch(s);
}

static void visit(struct ir_rewriter *rewriter, const struct ir_instruction *old) {
    struct slicer *s = (struct slicer *)rewriter;
    if (s->current) {
        copy_in_slice(s, old);
    } else if (s->resume_at && old != s->resume_at) {
        return;
    } else if (s->stretches[old->id].first) {
        s->current = &s->stretches[old->id];
        emit_stretch(s);
        s->resume_at = s->current->end;
        s->current = NULL;
    } else {
        s->resume_at = NULL;
        ir_rewrite_copy(rewriter, old);
    }
}

void cpu_choose_widths(struct cpu_program *program) {
    struct ir_shader *shader = program->shader;
    cpu_choose_lane_count(program);
    if (!ir_has_threadgroups(shader)) {
        return;
    }
    struct slicer s = {
        .rewriter = {.shader = shader, .visit = visit},
        .program = program,
        .effects = cpu_find_effects(program),
        .is_data_dependent = cpu_find_data_dependent(program),
        .last_use = IR_TABLE_BY_VALUE(shader, uint32_t),
        .is_hoisted = IR_TABLE_BY_INSTRUCTION(shader, bool),
        .import_marks = IR_TABLE_BY_VALUE(shader, uint32_t),
        .pressure_steps = IR_TABLE_BY_INSTRUCTION(shader, int32_t),
        .stretches = IR_TABLE_BY_INSTRUCTION(shader, struct stretch),
        .whole = IR_TABLE_BY_VALUE(shader, struct ir_value *),
    };
    find_last_uses(&s);
    if (find_stretches(&s, shader->code->body)) {
        cpu_rewrite(program, &s.rewriter);
    }
}
