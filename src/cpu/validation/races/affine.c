// Works out a value of a kernel as an affine form of the thread's position and the loop counters.
//
// A form holds modulo the width of its value's type, as the arithmetic does. Where a value is
// extended or compared, the ranges of the variables have to show that it has not wrapped. Those
// ranges shrink under guards such as `x < width`, so a form is worked out anew for each use.
#include "cpu/validation/races/affine.h"

#include "cpu/lower/lower.h"
#include "ir/fold.h"
#include <string.h>

// Sums of a few such terms cannot overflow, nor those of such factors times any positions.
static const int64_t largest_term = INT64_C(1) << 56;
static const int64_t largest_factor = INT64_C(1) << 28;

// ---- Forms

static bool is_constant(const struct cpu_affine_form *form) {
    static const int64_t zeros[CPU_AFFINE_VARIABLES];
    return memcmp(form->factors, zeros, sizeof zeros) == 0;
}

static int64_t wrapped(enum ir_type type, uint64_t bits) {
    return ir_is_pointer(type) ? (int64_t)bits : ir_bits_to_signed(type, bits & ir_type_mask(type));
}

void cpu_affine_add_multiple(struct cpu_affine_form *sum, const struct cpu_affine_form *form,
                             uint64_t factor, enum ir_type type) {
    sum->constant = wrapped(type, sum->constant + form->constant * factor);
    for (int i = 0; i < CPU_AFFINE_VARIABLES; i++) {
        sum->factors[i] = wrapped(type, sum->factors[i] + form->factors[i] * factor);
    }
}

static bool is_within(int64_t number, int64_t limit) {
    return number > -limit && number < limit;
}

bool cpu_affine_range(const struct affine_scope *scope, const struct cpu_affine_form *form,
                      struct cpu_interval *range) {
    *range = (struct cpu_interval){form->constant, form->constant};
    if (!is_within(form->constant, largest_term)) {
        return false;
    }
    for (int i = 0; i < CPU_AFFINE_VARIABLES; i++) {
        int64_t far;
        if (__builtin_mul_overflow(form->factors[i], scope->variables[i].high, &far) ||
            !is_within(far, largest_term) || !is_within(form->factors[i], largest_factor)) {
            return false;
        }
        int64_t near = form->factors[i] * scope->variables[i].low;
        range->low += MINIMUM(near, far);
        range->high += MAXIMUM(near, far);
    }
    return true;
}

struct cpu_interval cpu_limits_of_integer(enum ir_type type, bool is_signed) {
    int64_t high = type == IR_I64 ? INT64_MAX : (int64_t)(ir_type_mask(type) >> is_signed);
    return (struct cpu_interval){is_signed ? -high - 1 : 0, high};
}

bool cpu_affine_unwrap(const struct affine_scope *scope, struct cpu_affine_form *form,
                       enum ir_type type, bool is_signed, struct cpu_interval *range) {
    if (!is_signed && type != IR_I64 && cpu_affine_range(scope, form, range) && range->low < 0) {
        form->constant += (int64_t)ir_type_mask(type) + 1;
    }
    struct cpu_interval limits = cpu_limits_of_integer(type, is_signed);
    return cpu_affine_range(scope, form, range) && range->low >= limits.low &&
           range->high <= limits.high;
}

// ---- Values. These return false if the value is not known to be affine.

static bool evaluate_extended(struct affine_analysis *analysis, const struct affine_scope *scope,
                              const struct ir_value *value, bool is_signed,
                              struct cpu_affine_form *form) {
    struct cpu_interval range;
    return cpu_affine_evaluate(analysis, scope, value, form) &&
           (value->type == IR_I64 ||
            cpu_affine_unwrap(scope, form, value->type, is_signed, &range));
}

static bool evaluate_part(struct affine_analysis *analysis, struct cpu_split split, uint32_t part,
                          struct cpu_affine_form *form) {
    analysis->wanted_split = analysis->wanted_split.divisor ? analysis->wanted_split : split;
    form->factors[part] = 1;
    return split.variable == analysis->found->split.variable &&
           split.divisor == analysis->found->split.divisor;
}

// A position that is divided by a constant, in any of the ways to write that.
static bool evaluate_division(struct affine_analysis *analysis, const struct ir_instruction *at,
                              const struct cpu_affine_form *dividend, int64_t constant,
                              struct cpu_affine_form *form) {
    bool is_shift = at->opcode == IR_SHIFT_RIGHT_UNSIGNED || at->opcode == IR_SHIFT_RIGHT_SIGNED;
    bool is_mask = at->opcode == IR_AND && constant > 0 && !(constant & (constant + 1));
    bool is_quotient =
        is_shift || at->opcode == IR_DIVIDE_UNSIGNED || at->opcode == IR_DIVIDE_SIGNED;
    bool is_remainder =
        is_mask || at->opcode == IR_REMAINDER_UNSIGNED || at->opcode == IR_REMAINDER_SIGNED;
    uint32_t variable = dividend->factors[CPU_POSITION_IN_GRID] ? CPU_POSITION_IN_GRID
                                                                : CPU_POSITION_IN_THREADGROUP;
    struct cpu_affine_form position = {0};
    position.factors[variable] = 1;
    if (!(is_quotient || is_remainder) || constant <= 0 || analysis->grid.threads[0] > INT32_MAX ||
        memcmp(dividend, &position, sizeof position) != 0) {
        return false;
    }
    int64_t divisor = is_shift ? INT64_C(1) << constant % 32 : constant + is_mask;
    return evaluate_part(analysis, (struct cpu_split){variable, divisor},
                         is_quotient ? CPU_QUOTIENT : CPU_REMAINDER, form);
}

static bool evaluate_builtin(struct affine_analysis *analysis, const struct ir_instruction *at,
                             struct cpu_affine_form *form) {
    const uint32_t *size = analysis->grid.dispatch->threads_per_threadgroup;
    uint32_t axis = at->immediate.slot.component;
    switch (at->immediate.slot.index) {
    case IR_BUILTIN_THREAD_POSITION_IN_GRID:
        form->factors[CPU_POSITION_IN_GRID + axis] = 1;
        return true;
    case IR_BUILTIN_THREAD_POSITION_IN_THREADGROUP:
        form->factors[CPU_POSITION_IN_THREADGROUP + axis] = 1;
        return true;
    case IR_BUILTIN_THREADGROUP_POSITION_IN_GRID:
        form->factors[CPU_THREADGROUP_POSITION + axis] = 1;
        return true;
    case IR_BUILTIN_THREAD_INDEX_IN_THREADGROUP:
        form->factors[CPU_POSITION_IN_THREADGROUP] = 1;
        form->factors[CPU_POSITION_IN_THREADGROUP + 1] = size[0];
        form->factors[CPU_POSITION_IN_THREADGROUP + 2] = (int64_t)size[0] * size[1];
        return analysis->grid.threads[0] % size[0] == 0 && analysis->grid.threads[1] % size[1] == 0;
    case IR_BUILTIN_SIMDGROUP_INDEX_IN_THREADGROUP:
    case IR_BUILTIN_THREAD_INDEX_IN_SIMDGROUP: {
        bool is_lane = at->immediate.slot.index == IR_BUILTIN_THREAD_INDEX_IN_SIMDGROUP;
        return size[1] * size[2] == 1 &&
               evaluate_part(analysis,
                             (struct cpu_split){CPU_POSITION_IN_THREADGROUP, IR_LANE_COUNT},
                             is_lane ? CPU_REMAINDER : CPU_QUOTIENT, form);
    }
    case IR_BUILTIN_THREADS_PER_GRID:
        form->constant = analysis->grid.threads[axis];
        return true;
    case IR_BUILTIN_THREADGROUPS_PER_GRID:
        form->constant = analysis->grid.threadgroups[axis];
        return true;
    case IR_BUILTIN_DISPATCH_THREADS_PER_THREADGROUP:
        form->constant = size[axis];
        return true;
    case IR_BUILTIN_THREADS_PER_THREADGROUP:
        form->constant = size[axis];
        return analysis->grid.threads[axis] % size[axis] == 0;
    default:
        return false;
    }
}

const struct backend_binding *cpu_affine_slot_of(const struct affine_analysis *analysis,
                                                 const struct ir_value *pointer) {
    const struct ir_instruction *origin = analysis->origins.of_value[pointer->id];
    if (!origin || origin->opcode != IR_BINDING || pointer->type == IR_THREADGROUP_POINTER) {
        return NULL;
    }
    return analysis->grid.dispatch->bindings +
           backend_first_slot(analysis->kernel, origin->immediate.slot.index);
}

// A load is known if all threads use one address, in a buffer that nothing writes while they run.
static bool evaluate_load(struct affine_analysis *analysis, const struct affine_scope *scope,
                          const struct ir_value *value, struct cpu_affine_form *form) {
    const struct ir_instruction *load = value->definition;
    const struct backend_binding *slot = cpu_affine_slot_of(analysis, load->operands[0]);
    struct cpu_affine_form address;
    if (!slot || load->immediate.access.is_volatile ||
        !cpu_affine_evaluate(analysis, scope, load->operands[0], &address) ||
        !is_constant(&address)) {
        return false;
    }
    size_t size = ir_type_size(value->type);
    size_t length = size * load->result_count;
    uintptr_t first = (uintptr_t)address.constant;
    uint64_t offset = first - (uintptr_t)slot->memory;
    if (offset > slot->length || length > slot->length - offset ||
        cpu_is_contested(analysis->hazards, (struct cpu_memory_range){first, first + length})) {
        return false;
    }
    uint64_t bits = 0;
    memcpy(&bits, (const uint8_t *)slot->memory + offset + size * (value - load->results), size);
    form->constant = wrapped(value->type, bits);
    return true;
}

// How far an ADD, an OFFSET or an INDEX moves from its operand `from`.
static bool evaluate_distance(struct affine_analysis *analysis, const struct affine_scope *scope,
                              const struct ir_instruction *at, uint32_t from,
                              struct cpu_affine_form *form) {
    if (at->opcode == IR_ADD) {
        return cpu_affine_evaluate(analysis, scope, at->operands[!from], form);
    }
    *form = (struct cpu_affine_form){at->opcode == IR_OFFSET ? at->immediate.offset : 0};
    struct cpu_affine_form index;
    if (at->opcode == IR_INDEX && evaluate_extended(analysis, scope, at->operands[1],
                                                    at->immediate.index.is_signed, &index)) {
        cpu_affine_add_multiple(form, &index, at->immediate.index.stride, IR_I64);
        return true;
    }
    return at->opcode == IR_OFFSET;
}

// A loop's parameter that moves by the same amount in every iteration.
static bool evaluate_induction(struct affine_analysis *analysis, const struct affine_scope *scope,
                               const struct ir_value *value, struct cpu_affine_form *form) {
    const struct ir_instruction *loop = value->definition;
    uint32_t depth = 0;
    while (depth < scope->depth && scope->loops[depth] != loop) {
        depth++;
    }
    if (depth == scope->depth || loop->body->last->opcode != IR_CONTINUE) {
        return false;
    }
    const struct ir_value *next = loop->body->last->operands[value - loop->parameters];
    const struct ir_instruction *advance = next->kind == IR_VALUE_RESULT ? next->definition : NULL;
    if (!advance || !advance->operand_count) {
        return false;
    }
    uint32_t from = advance->opcode == IR_ADD && advance->operands[1] == value;
    struct cpu_affine_form step;
    if (advance->operands[from] != value ||
        !evaluate_distance(analysis, scope, advance, from, &step) || !is_constant(&step) ||
        !cpu_affine_evaluate(analysis, scope, loop->operands[value - loop->parameters], form)) {
        return false;
    }
    form->factors[CPU_LOOP_ITERATION + depth] = step.constant;
    return true;
}

static bool evaluate_arithmetic(struct affine_analysis *analysis, const struct affine_scope *scope,
                                const struct ir_instruction *at, struct cpu_affine_form *form) {
    enum ir_type type = at->results->type;
    struct cpu_affine_form operands[2] = {0};
    uint64_t bits[3] = {0};
    for (uint32_t i = 0; i < at->operand_count; i++) {
        if (i == COUNT_OF(operands) ||
            !cpu_affine_evaluate(analysis, scope, at->operands[i], &operands[i])) {
            return false;
        }
        bits[i] = operands[i].constant & ir_type_mask(at->operands[i]->type);
    }
    bool are_constant[] = {is_constant(&operands[0]), is_constant(&operands[1])};
    uint64_t result;
    if (at->opcode == IR_ADD || at->opcode == IR_SUBTRACT || at->opcode == IR_TRUNCATE) {
        cpu_affine_add_multiple(form, &operands[0], 1, type);
        cpu_affine_add_multiple(form, &operands[1], at->opcode == IR_SUBTRACT ? UINT64_MAX : 1,
                                type);
    } else if (at->opcode == IR_MULTIPLY && (are_constant[0] || are_constant[1])) {
        cpu_affine_add_multiple(form, &operands[are_constant[0]], bits[!are_constant[0]], type);
    } else if (at->opcode == IR_SHIFT_LEFT && are_constant[1]) {
        uint32_t width = 8 * ir_type_size(type);
        cpu_affine_add_multiple(form, &operands[0], UINT64_C(1) << bits[1] % width, type);
    } else if (are_constant[0] && are_constant[1] &&
               ir_fold(at->opcode, type, at->operands[0]->type, bits, &result)) {
        form->constant = wrapped(type, result);
    } else {
        return type == IR_I32 && at->operand_count == 2 && are_constant[1] &&
               evaluate_division(analysis, at, &operands[0], operands[1].constant, form);
    }
    return true;
}

static bool evaluate_result(struct affine_analysis *analysis, const struct affine_scope *scope,
                            const struct ir_value *value, struct cpu_affine_form *form) {
    const struct ir_instruction *at = value->definition;
    struct cpu_affine_form distance;
    switch (at->opcode) {
    case IR_BUILTIN:
        return evaluate_builtin(analysis, at, form);
    case IR_BINDING: {
        const struct backend_binding *slot = cpu_affine_slot_of(analysis, value);
        form->constant = slot ? (int64_t)(uintptr_t)slot->memory : 0;
        return slot != NULL;
    }
    case IR_LOAD:
        return ir_is_integer(value->type) && evaluate_load(analysis, scope, value, form);
    case IR_OFFSET:
    case IR_INDEX:
        if (!cpu_affine_evaluate(analysis, scope, at->operands[0], form) ||
            !evaluate_distance(analysis, scope, at, 0, &distance)) {
            return false;
        }
        cpu_affine_add_multiple(form, &distance, 1, IR_I64);
        return true;
    case IR_EXTEND_SIGNED:
    case IR_EXTEND_UNSIGNED:
        return evaluate_extended(analysis, scope, at->operands[0], at->opcode == IR_EXTEND_SIGNED,
                                 form);
    // The shader sees other addresses than the host's, so a pointer that is cast to a number is
    // unknown.
    default:
        return ir_is_integer(value->type) && cpu_is_arithmetic(at->opcode) &&
               ir_is_integer(at->operands[0]->type) &&
               evaluate_arithmetic(analysis, scope, at, form);
    }
}

bool cpu_affine_evaluate(struct affine_analysis *analysis, const struct affine_scope *scope,
                         const struct ir_value *value, struct cpu_affine_form *form) {
    *form = (struct cpu_affine_form){0};
    if (!analysis->steps_left || !(ir_is_integer(value->type) || ir_is_pointer(value->type))) {
        return false;
    }
    analysis->steps_left--;
    if (ir_is_constant(value)) {
        form->constant = wrapped(value->type, value->bits);
        return ir_is_integer(value->type);
    }
    return value->kind == IR_VALUE_PARAMETER ? evaluate_induction(analysis, scope, value, form)
                                             : evaluate_result(analysis, scope, value, form);
}
