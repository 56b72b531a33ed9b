// Analyses the addresses of accesses: their linear forms, their bounds, and how they move from lane
// to lane.
#include "cpu/lower/analysis/addresses.h"

#include "cpu/lower/passes.h"
#include "ir/fold.h"
#include <string.h>

enum {
    MOST_OPERATIONS = 32, // The most that one linear form looks through.
    SMALL = 1 << 30,
};

// ---- Linear forms

bool cpu_is_small(const struct cpu_program *program, const struct ir_value *value, bool is_signed) {
    struct ir_range range = ir_range_of(&program->lanes, value);
    return value->type == IR_I32 && range.low >= (is_signed ? -SMALL : 0) && range.high <= SMALL;
}

// Returns false if the form is full.
static bool add_addend(struct cpu_linear_form *form, struct cpu_addend addend) {
    uint32_t place = 0;
    while (place < form->count && form->addends[place].value->id < addend.value->id) {
        place++;
    }
    if (place < form->count && form->addends[place].value == addend.value) {
        form->addends[place].factor += addend.factor;
        return true;
    }
    if (form->count == CPU_MAX_ADDENDS) {
        return false;
    }
    memmove(&form->addends[place + 1], &form->addends[place],
            (form->count++ - place) * sizeof addend);
    form->addends[place] = addend;
    return true;
}

struct expansion {
    const struct cpu_program *program;
    struct cpu_linear_form form;
    int budget;
};

// Whether the operation gives the same number in any wider type.
static bool is_exact(const struct cpu_program *program, const struct ir_instruction *at) {
    return at->opcode == IR_SHIFT_LEFT ? program->lanes.ranges[at->results->id].is_known
                                       : !ir_can_overflow(&program->lanes, at);
}

// Adds `value` times `factor`. If `is_extended`, the value stands for its extension by sign.
static bool expand(struct expansion *expansion, const struct ir_value *value, uint64_t factor,
                   bool is_extended) {
    const struct cpu_program *program = expansion->program;
    if (ir_is_constant(value)) {
        expansion->form.constant += factor * ir_bits_to_signed(value->type, value->bits);
        return true;
    }
    const struct ir_instruction *at = value->definition;
    enum ir_opcode opcode =
        value->kind == IR_VALUE_RESULT && expansion->budget-- > 0 ? at->opcode : IR_LOOP;
    bool extends_by_sign =
        opcode == IR_EXTEND_SIGNED ||
        (opcode == IR_EXTEND_UNSIGNED && ir_range_of(&program->lanes, at->operands[0]).low >= 0);
    if (extends_by_sign) {
        return expand(expansion, at->operands[0], factor, true);
    }
    bool is_sum = opcode == IR_ADD || opcode == IR_SUBTRACT;
    bool is_multiple =
        (opcode == IR_MULTIPLY || opcode == IR_SHIFT_LEFT) && ir_is_constant(at->operands[1]);
    if (!(is_sum || is_multiple) || (is_extended && !is_exact(program, at))) {
        return add_addend(&expansion->form, (struct cpu_addend){value, factor});
    }
    if (is_sum) {
        return expand(expansion, at->operands[0], factor, is_extended) &&
               expand(expansion, at->operands[1], opcode == IR_ADD ? factor : -factor, is_extended);
    }
    uint64_t constant = ir_bits_to_signed(value->type, at->operands[1]->bits);
    constant = opcode == IR_MULTIPLY ? constant
                                     : UINT64_C(1) << (constant & (ir_types[value->type].bits - 1));
    return expand(expansion, at->operands[0], factor * constant, is_extended);
}

struct cpu_linear_form cpu_linear_form_of(const struct cpu_program *program,
                                          const struct ir_value *value) {
    struct expansion expansion = {program, .budget = MOST_OPERATIONS};
    return expand(&expansion, value, 1, false)
               ? expansion.form
               : (struct cpu_linear_form){.addends = {{value, 1}}, .count = 1};
}

// ---- Bounds

static uint64_t known_size(const struct cpu_program *program, const struct ir_instruction *origin) {
    if (!cpu_names_variable(origin)) {
        const struct ir_binding *binding =
            &program->shader->bindings.items[origin->immediate.slot.index];
        return binding->may_be_short ? 0 : binding->minimum_size;
    }
    const struct cpu_variable *variable = cpu_find_variable(program, origin);
    bool exists = variable->space != IR_THREADGROUP_POINTER || ir_has_threadgroups(program->shader);
    return variable->declared && exists ? variable->declared->size : 0;
}

static bool is_assumed_inside(const struct ir_value *base) {
    const struct ir_instruction *slice = ir_defined_by(base, IR_SLICE);
    return ir_defined_by(slice ? slice->operands[0] : base, IR_ASSUME_INSIDE) != NULL;
}

bool cpu_is_always_inside(const struct cpu_program *program, const struct ir_instruction *at) {
    const struct ir_value *pointer = at->operands[0];
    const struct ir_value *base = ir_pointer_base(pointer);
    const struct ir_instruction *origin = program->origins.of_value[base->id];
    if (!origin || base->kind != IR_VALUE_RESULT || base->definition != origin) {
        return origin && is_assumed_inside(base);
    }
    const struct cpu_span *span = cpu_span_of(program, at);
    if (span && span->index_stride) {
        return false; // The range of one member's index says nothing of the others'.
    }
    __int128 lowest = span ? span->displacement : 0;
    __int128 highest = lowest + cpu_length_of(program, at);
    for (; pointer != base; pointer = pointer->definition->operands[0]) {
        const struct ir_instruction *step = pointer->definition;
        if (step->opcode == IR_OFFSET) {
            lowest += step->immediate.offset;
            highest += step->immediate.offset;
            continue;
        }
        struct ir_range range = ir_range_of(&program->lanes, step->operands[1]);
        if (range.low < 0 && !step->immediate.index.is_signed) {
            return false;
        }
        lowest += (__int128)range.low * step->immediate.index.stride;
        highest += (__int128)range.high * step->immediate.index.stride;
    }
    return lowest >= 0 && highest <= known_size(program, origin);
}

// ---- How addresses move from lane to lane

static const struct ir_value *receiver_of(const struct ir_instruction *at, uint32_t operand) {
    if (cpu_receivers_of(at)) {
        return &cpu_receivers_of(at)[operand];
    }
    if (at->opcode == IR_SAVE) {
        return at->operands[0];
    }
    bool passes_on = at->opcode == IR_RESTORE || at->opcode == IR_SLICE;
    return passes_on || cpu_is_arithmetic(at->opcode) ? at->results : NULL;
}

// Marks all that is computed from the values that are marked already.
static const bool *mark_dependents(const struct cpu_program *program, bool *is_marked) {
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        CPU_FOR_EACH_INSTRUCTION(at, program) {
            for (uint32_t i = 0; i < at->operand_count; i++) {
                const struct ir_value *receiver = receiver_of(at, i);
                if (receiver && is_marked[at->operands[i]->id] && !is_marked[receiver->id]) {
                    has_grown = is_marked[receiver->id] = true;
                }
            }
        }
    }
    return is_marked;
}

const bool *cpu_find_data_dependent(const struct cpu_program *program) {
    bool *is_data_dependent = IR_TABLE_BY_VALUE(program->shader, bool);
    CPU_FOR_EACH_INSTRUCTION(at, program) {
        bool is_read = !ir_opcode_is(at->opcode, IR_PURE | IR_CONSTRUCT) && at->opcode != IR_SLOT &&
                       at->opcode != IR_RESTORE && at->opcode != IR_SLICE;
        bool is_rounded = at->opcode == IR_FLOAT_TO_SIGNED || at->opcode == IR_FLOAT_TO_UNSIGNED;
        for (uint32_t i = 0; i < at->result_count && (is_read || is_rounded); i++) {
            is_data_dependent[at->results[i].id] = !program->lanes.patterns[at->results[i].id];
        }
    }
    return mark_dependents(program, is_data_dependent);
}

const bool *cpu_find_grid_dependent(const struct cpu_program *program) {
    bool *is_grid_dependent = IR_TABLE_BY_VALUE(program->shader, bool);
    CPU_FOR_EACH_INSTRUCTION(at, program) {
        if (at->opcode == IR_BUILTIN && at->immediate.slot.component == 0) {
            is_grid_dependent[at->results->id] =
                at->immediate.slot.index == IR_BUILTIN_THREAD_POSITION_IN_GRID ||
                at->immediate.slot.index == IR_BUILTIN_THREADGROUP_POSITION_IN_GRID;
        }
    }
    return mark_dependents(program, is_grid_dependent);
}

// Whether the value is like `row * width`, where the lanes are known to have different rows.
static bool is_row_start(const struct cpu_program *program, const struct ir_value *value) {
    const struct ir_instruction *slice = ir_defined_by(value, IR_SLICE);
    const struct ir_instruction *product =
        ir_defined_by(slice ? slice->operands[0] : value, IR_MULTIPLY);
    for (int i = 0; product && i < 2; i++) {
        if (program->lanes.patterns[product->operands[i]->id] &&
            ir_is_uniform(&program->lanes, product->operands[1 - i])) {
            return true;
        }
    }
    return false;
}

// An index that is computed from the thread's position nearly always moves by one element from lane
// to lane, or not at all, even if it was clamped, or divided by a width known only at run time.
uint64_t cpu_guess_lane_step(const struct cpu_program *program, const bool *is_data_dependent,
                             const struct ir_value *pointer) {
    const struct ir_value *base = ir_pointer_base(pointer);
    if (is_data_dependent[pointer->id] || !program->lanes.patterns[base->id]) {
        return 0;
    }
    uint64_t least = UINT32_MAX;
    for (; pointer != base; pointer = pointer->definition->operands[0]) {
        const struct ir_instruction *step = pointer->definition;
        struct cpu_linear_form form = {0};
        if (step->opcode == IR_INDEX) {
            form = cpu_linear_form_of(program, step->operands[1]);
        }
        for (const struct cpu_addend *addend = form.addends; addend < form.addends + form.count;
             addend++) {
            if (!program->lanes.patterns[addend->value->id] &&
                !is_row_start(program, addend->value) && addend->factor <= UINT32_MAX) {
                least = MINIMUM(least, addend->factor * step->immediate.index.stride);
            }
        }
    }
    return least == UINT32_MAX ? 0 : least;
}

uint64_t cpu_least_lane_step(const struct ir_lane_pattern *pattern, uint32_t lane_count) {
    uint64_t least = UINT64_MAX;
    for (uint32_t lane = 0; lane < lane_count; lane++) {
        for (uint32_t other = 0; other < lane_count; other++) {
            if (pattern->class_of[lane] == pattern->class_of[other] &&
                pattern->offset[lane] > pattern->offset[other]) {
                least = MINIMUM(least, (uint64_t)pattern->offset[lane] - pattern->offset[other]);
            }
        }
    }
    return least;
}

bool cpu_gains_from_spans(const struct cpu_program *program, const struct ir_lane_pattern *pattern,
                          uint64_t length) {
    bool differs = false;
    for (uint32_t lane = 0; lane < IR_LANE_COUNT; lane++) {
        uint32_t first = lane - lane % program->options.target.vector_lanes;
        differs |= pattern->class_of[lane] != pattern->class_of[first] ||
                   pattern->offset[lane] != pattern->offset[first];
    }
    return differs && length <= cpu_least_lane_step(pattern, IR_LANE_COUNT);
}

const bool *cpu_find_matrix_loads(const struct cpu_program *program) {
    bool *is_matrix = IR_TABLE_BY_INSTRUCTION(program->shader, bool);
    CPU_FOR_EACH_INSTRUCTION(at, program) {
        for (uint32_t i = 0; at->opcode == IR_MATRIX_MULTIPLY_ADD && i < CPU_ADDEND; i += 2) {
            const struct ir_instruction *load = cpu_matrix_load(at->operands + i);
            if (load) {
                is_matrix[load->id] = true;
            }
        }
    }
    return is_matrix;
}
