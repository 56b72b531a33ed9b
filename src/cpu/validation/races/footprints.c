// Works out each buffer address of a kernel as an affine form of the thread's position and the loop
// counters.
//
// A form holds modulo the width of its value's type, as the arithmetic does. Where a value is
// extended or compared, the ranges of the variables have to show that it has not wrapped. Those
// ranges shrink under guards such as `x < width`, so a form is worked out anew for each use.
#include "cpu/validation/races/footprints.h"

#include "cpu/lower/lower.h"
#include "cpu/runtime/routines.h"
#include "ir/analysis/accesses.h"
#include "ir/fold.h"
#include <string.h>

enum {
    MOST_STEPS = 256, // For one address or one guard.
};

// Sums of a few such terms cannot overflow, nor those of such factors times any positions.
static const int64_t largest_term = INT64_C(1) << 56;
static const int64_t largest_factor = INT64_C(1) << 28;
static const int64_t unbounded = INT64_MAX;

// What is known at one place in the code.
struct scope {
    struct cpu_interval variables[CPU_AFFINE_VARIABLES];
    const struct ir_instruction *loops[CPU_DEEPEST_COUNTED_LOOP];
    uint32_t depth;
};

struct analysis {
    struct arena *arena;
    struct cpu_grid grid;
    const struct ir_shader *kernel;
    const struct cpu_command_hazards *hazards;
    struct ir_origins origins;
    struct cpu_footprints *found;
    struct cpu_split wanted_split; // The first that a value has needed.
    uint32_t steps_left;
    bool has_unknown_access;
};

// ---- Forms

static bool is_constant(const struct cpu_affine_form *form) {
    static const int64_t zeros[CPU_AFFINE_VARIABLES];
    return memcmp(form->factors, zeros, sizeof zeros) == 0;
}

static int64_t wrapped(enum ir_type type, uint64_t bits) {
    return ir_is_pointer(type) ? (int64_t)bits : ir_bits_to_signed(type, bits & ir_type_mask(type));
}

static void add_multiple(struct cpu_affine_form *sum, const struct cpu_affine_form *form,
                         uint64_t factor, enum ir_type type) {
    sum->constant = wrapped(type, sum->constant + form->constant * factor);
    for (int i = 0; i < CPU_AFFINE_VARIABLES; i++) {
        sum->factors[i] = wrapped(type, sum->factors[i] + form->factors[i] * factor);
    }
}

static bool is_within(int64_t number, int64_t limit) {
    return number > -limit && number < limit;
}

static bool find_range(const struct scope *scope, const struct cpu_affine_form *form,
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

static struct cpu_interval limits_of(enum ir_type type, bool is_signed) {
    int64_t high = type == IR_I64 ? INT64_MAX : (int64_t)(ir_type_mask(type) >> is_signed);
    return (struct cpu_interval){is_signed ? -high - 1 : 0, high};
}

// Turns a form that holds modulo its type's width into one that gives the value exactly. Returns
// false if the ranges cannot show that.
static bool unwrap(const struct scope *scope, struct cpu_affine_form *form, enum ir_type type,
                   bool is_signed, struct cpu_interval *range) {
    if (!is_signed && type != IR_I64 && find_range(scope, form, range) && range->low < 0) {
        form->constant += (int64_t)ir_type_mask(type) + 1;
    }
    struct cpu_interval limits = limits_of(type, is_signed);
    return find_range(scope, form, range) && range->low >= limits.low && range->high <= limits.high;
}

// ---- Values. These return false if the value is not known to be affine.

static bool evaluate(struct analysis *analysis, const struct scope *scope,
                     const struct ir_value *value, struct cpu_affine_form *form);

static bool evaluate_extended(struct analysis *analysis, const struct scope *scope,
                              const struct ir_value *value, bool is_signed,
                              struct cpu_affine_form *form) {
    struct cpu_interval range;
    return evaluate(analysis, scope, value, form) &&
           (value->type == IR_I64 || unwrap(scope, form, value->type, is_signed, &range));
}

static bool evaluate_part(struct analysis *analysis, struct cpu_split split, uint32_t part,
                          struct cpu_affine_form *form) {
    analysis->wanted_split = analysis->wanted_split.divisor ? analysis->wanted_split : split;
    form->factors[part] = 1;
    return split.variable == analysis->found->split.variable &&
           split.divisor == analysis->found->split.divisor;
}

// A position that is divided by a constant, in any of the ways to write that.
static bool evaluate_division(struct analysis *analysis, const struct ir_instruction *at,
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

static bool evaluate_builtin(struct analysis *analysis, const struct ir_instruction *at,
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

// NULL unless the pointer is known to come from a buffer argument.
static const struct backend_binding *slot_of(const struct analysis *analysis,
                                             const struct ir_value *pointer) {
    const struct ir_instruction *origin = analysis->origins.of_value[pointer->id];
    if (!origin || origin->opcode != IR_BINDING || pointer->type == IR_THREADGROUP_POINTER) {
        return NULL;
    }
    return analysis->grid.dispatch->bindings +
           backend_first_slot(analysis->kernel, origin->immediate.slot.index);
}

// A load is known if all threads use one address, in a buffer that nothing writes while they run.
static bool evaluate_load(struct analysis *analysis, const struct scope *scope,
                          const struct ir_value *value, struct cpu_affine_form *form) {
    const struct ir_instruction *load = value->definition;
    const struct backend_binding *slot = slot_of(analysis, load->operands[0]);
    struct cpu_affine_form address;
    if (!slot || load->immediate.access.is_volatile ||
        !evaluate(analysis, scope, load->operands[0], &address) || !is_constant(&address)) {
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
static bool evaluate_distance(struct analysis *analysis, const struct scope *scope,
                              const struct ir_instruction *at, uint32_t from,
                              struct cpu_affine_form *form) {
    if (at->opcode == IR_ADD) {
        return evaluate(analysis, scope, at->operands[!from], form);
    }
    *form = (struct cpu_affine_form){at->opcode == IR_OFFSET ? at->immediate.offset : 0};
    struct cpu_affine_form index;
    if (at->opcode == IR_INDEX && evaluate_extended(analysis, scope, at->operands[1],
                                                    at->immediate.index.is_signed, &index)) {
        add_multiple(form, &index, at->immediate.index.stride, IR_I64);
        return true;
    }
    return at->opcode == IR_OFFSET;
}

// A loop's parameter that moves by the same amount in every iteration.
static bool evaluate_induction(struct analysis *analysis, const struct scope *scope,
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
        !evaluate(analysis, scope, loop->operands[value - loop->parameters], form)) {
        return false;
    }
    form->factors[CPU_LOOP_ITERATION + depth] = step.constant;
    return true;
}

static bool evaluate_arithmetic(struct analysis *analysis, const struct scope *scope,
                                const struct ir_instruction *at, struct cpu_affine_form *form) {
    enum ir_type type = at->results->type;
    struct cpu_affine_form operands[2] = {0};
    uint64_t bits[3] = {0};
    for (uint32_t i = 0; i < at->operand_count; i++) {
        if (i == COUNT_OF(operands) || !evaluate(analysis, scope, at->operands[i], &operands[i])) {
            return false;
        }
        bits[i] = operands[i].constant & ir_type_mask(at->operands[i]->type);
    }
    bool are_constant[] = {is_constant(&operands[0]), is_constant(&operands[1])};
    uint64_t result;
    if (at->opcode == IR_ADD || at->opcode == IR_SUBTRACT || at->opcode == IR_TRUNCATE) {
        add_multiple(form, &operands[0], 1, type);
        add_multiple(form, &operands[1], at->opcode == IR_SUBTRACT ? UINT64_MAX : 1, type);
    } else if (at->opcode == IR_MULTIPLY && (are_constant[0] || are_constant[1])) {
        add_multiple(form, &operands[are_constant[0]], bits[!are_constant[0]], type);
    } else if (at->opcode == IR_SHIFT_LEFT && are_constant[1]) {
        uint32_t width = 8 * ir_type_size(type);
        add_multiple(form, &operands[0], UINT64_C(1) << bits[1] % width, type);
    } else if (are_constant[0] && are_constant[1] &&
               ir_fold(at->opcode, type, at->operands[0]->type, bits, &result)) {
        form->constant = wrapped(type, result);
    } else {
        return type == IR_I32 && at->operand_count == 2 && are_constant[1] &&
               evaluate_division(analysis, at, &operands[0], operands[1].constant, form);
    }
    return true;
}

static bool evaluate_result(struct analysis *analysis, const struct scope *scope,
                            const struct ir_value *value, struct cpu_affine_form *form) {
    const struct ir_instruction *at = value->definition;
    struct cpu_affine_form distance;
    switch (at->opcode) {
    case IR_BUILTIN:
        return evaluate_builtin(analysis, at, form);
    case IR_BINDING: {
        const struct backend_binding *slot = slot_of(analysis, value);
        form->constant = slot ? (int64_t)(uintptr_t)slot->memory : 0;
        return slot != NULL;
    }
    case IR_LOAD:
        return ir_is_integer(value->type) && evaluate_load(analysis, scope, value, form);
    case IR_OFFSET:
    case IR_INDEX:
        if (!evaluate(analysis, scope, at->operands[0], form) ||
            !evaluate_distance(analysis, scope, at, 0, &distance)) {
            return false;
        }
        add_multiple(form, &distance, 1, IR_I64);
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

static bool evaluate(struct analysis *analysis, const struct scope *scope,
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

// ---- Guards

// `lesser + gap <= greater`.
struct inequality {
    const struct ir_value *lesser;
    const struct ir_value *greater;
    int64_t gap;
    bool is_signed;
};

// Gives `greater - lesser - gap`, which is never negative where the inequality holds.
static bool find_slack(struct analysis *analysis, const struct scope *scope,
                       struct inequality known, struct cpu_affine_form *slack,
                       struct cpu_affine_form *lesser, struct cpu_interval *greater_range) {
    enum ir_type type = known.lesser->type;
    struct cpu_interval range;
    if (!ir_is_integer(type) || !evaluate(analysis, scope, known.lesser, lesser) ||
        !evaluate(analysis, scope, known.greater, slack) ||
        !unwrap(scope, lesser, type, known.is_signed, &range) ||
        !unwrap(scope, slack, type, known.is_signed, greater_range)) {
        return false;
    }
    add_multiple(slack, lesser, UINT64_MAX, IR_I64);
    slack->constant -= known.gap;
    return true;
}

// Every iteration of the innermost loop passes this test, if it comes round again. So a counter
// that is not wrapped in the first iteration cannot wrap later, as long as one step past the limit
// does not.
static void count_iterations(struct analysis *analysis, struct scope *scope,
                             struct inequality known) {
    uint32_t iteration = CPU_LOOP_ITERATION + scope->depth - 1;
    struct cpu_affine_form slack, counter, limit;
    struct cpu_interval limit_range, slack_range;
    // With the iterations unbounded, an extension of anything that moves fails, as it must.
    if (!evaluate(analysis, scope, known.lesser, &counter) || counter.factors[iteration] <= 0 ||
        !evaluate(analysis, scope, known.greater, &limit) || limit.factors[iteration] != 0) {
        return;
    }
    struct scope first_iteration = *scope;
    first_iteration.variables[iteration].high = 0;
    if (find_slack(analysis, &first_iteration, known, &slack, &counter, &limit_range) &&
        find_range(&first_iteration, &slack, &slack_range) &&
        limit_range.high + counter.factors[iteration] <=
            limits_of(known.lesser->type, known.is_signed).high) {
        scope->variables[iteration].high =
            MAXIMUM(slack_range.high, 0) / counter.factors[iteration];
    }
}

static void assume_inequality(struct analysis *analysis, struct scope *scope,
                              struct inequality known, bool guards_loop) {
    analysis->steps_left = MOST_STEPS;
    if (guards_loop && scope->variables[CPU_LOOP_ITERATION + scope->depth - 1].high == unbounded) {
        count_iterations(analysis, scope, known);
    }
    struct cpu_affine_form slack, lesser;
    struct cpu_interval range;
    if (!find_slack(analysis, scope, known, &slack, &lesser, &range) ||
        !find_range(scope, &slack, &range) || range.high < 0) {
        return;
    }
    // A variable can move from the end where the slack is greatest only until that slack is used
    // up.
    for (int i = 0; i < CPU_AFFINE_VARIABLES; i++) {
        struct cpu_interval *variable = &scope->variables[i];
        if (slack.factors[i] < 0) {
            variable->high =
                MINIMUM(variable->high, variable->low + range.high / -slack.factors[i]);
        } else if (slack.factors[i] > 0) {
            variable->low = MAXIMUM(variable->low, variable->high - range.high / slack.factors[i]);
        }
    }
}

static void assume(struct analysis *analysis, struct scope *scope, const struct ir_value *condition,
                   bool holds, bool guards_loop, uint32_t depth_left) {
    const struct ir_instruction *at =
        condition->kind == IR_VALUE_RESULT ? condition->definition : NULL;
    if (!at || !depth_left) {
        return;
    }
    if (at->opcode == IR_NOT) {
        assume(analysis, scope, at->operands[0], !holds, guards_loop, depth_left - 1);
    } else if (at->opcode == (holds ? IR_AND : IR_OR)) {
        assume(analysis, scope, at->operands[0], holds, guards_loop, depth_left - 1);
        assume(analysis, scope, at->operands[1], holds, guards_loop, depth_left - 1);
    } else if (at->opcode == (holds ? IR_EQUAL : IR_NOT_EQUAL)) {
        for (int i = 0; i < 2; i++) {
            assume_inequality(analysis, scope,
                              (struct inequality){at->operands[i], at->operands[!i], 0, true},
                              false);
        }
    } else if (at->opcode >= IR_LESS_SIGNED && at->opcode <= IR_LESS_EQUAL_UNSIGNED) {
        bool is_strict = at->opcode < IR_LESS_EQUAL_SIGNED;
        bool is_signed = at->opcode == IR_LESS_SIGNED || at->opcode == IR_LESS_EQUAL_SIGNED;
        assume_inequality(analysis, scope,
                          (struct inequality){at->operands[!holds], at->operands[holds],
                                              is_strict == holds, is_signed},
                          guards_loop);
    }
}

// ---- The walk

static void add_footprint(struct analysis *analysis, const struct scope *scope,
                          const struct ir_instruction *at) {
    const struct ir_value *pointer = at->operands[0];
    const struct ir_instruction *origin = analysis->origins.of_value[pointer->id];
    const struct backend_binding *slot = slot_of(analysis, pointer);
    analysis->has_unknown_access |= !origin;
    if (!slot || !slot->resource) {
        return;
    }
    uint32_t buffer = analysis->kernel->bindings.items[origin->immediate.slot.index].index;
    if (!(analysis->hazards->watched_buffers >> buffer & 1)) {
        return;
    }
    struct cpu_footprint footprint = {
        buffer,
        .length = ir_accessed_size(at),
        .is_write = at->opcode != IR_LOAD,
        .range = cpu_range_of_resource(slot->resource),
    };
    memcpy(footprint.variables, scope->variables, sizeof scope->variables);
    analysis->steps_left = MOST_STEPS;
    struct cpu_interval range;
    // The checker has to see atomics, which may hand other data over.
    footprint.is_affine = at->opcode != IR_ATOMIC &&
                          evaluate(analysis, scope, pointer, &footprint.address) &&
                          find_range(scope, &footprint.address, &range);
    if (footprint.is_affine) {
        int64_t first = (int64_t)footprint.range.first;
        int64_t end = (int64_t)footprint.range.end;
        footprint.range = (struct cpu_memory_range){
            CLAMP(range.low, first, end), CLAMP(range.high + footprint.length, first, end)};
    }
    ARRAY_PUSH(analysis->arena, &analysis->found->list, footprint);
}

static bool is_only_way_out(const struct ir_region *side) {
    const struct ir_instruction *branch = side->owner;
    return branch->break_count == 1 && side->last->opcode == IR_BREAK &&
           side->last->target == branch;
}

static void walk(struct analysis *analysis, struct scope scope, const struct ir_region *region);

static void walk_branch(struct analysis *analysis, struct scope *scope,
                        const struct ir_instruction *at) {
    enum {
        DEEPEST_CONDITION = 6
    };
    bool is_in_loop_body = scope->depth && scope->loops[scope->depth - 1] == at->region->owner;
    struct scope before = *scope;
    for (int holds = 0; holds < 2; holds++) {
        const struct ir_region *side = holds ? at->body : at->otherwise;
        struct scope inner = before;
        assume(analysis, &inner, at->operands[0], holds, is_in_loop_body && is_only_way_out(side),
               DEEPEST_CONDITION);
        walk(analysis, inner, side);
        *scope = is_only_way_out(side) ? inner : *scope;
    }
}

static void walk(struct analysis *analysis, struct scope scope, const struct ir_region *region) {
    const struct ir_instruction *owner = region->owner;
    if (owner && owner->opcode == IR_LOOP && scope.depth < CPU_DEEPEST_COUNTED_LOOP) {
        scope.variables[CPU_LOOP_ITERATION + scope.depth].high = unbounded;
        scope.loops[scope.depth++] = owner;
    }
    IR_FOR_EACH(at, region) {
        if (at->opcode == IR_IF) {
            walk_branch(analysis, &scope, at);
        } else if (at->body) {
            walk(analysis, scope, at->body);
        } else if (ir_accesses_memory(at->opcode) &&
                   (at->operands[0]->type == IR_DEVICE_POINTER ||
                    at->operands[0]->type == IR_CONSTANT_POINTER)) {
            add_footprint(analysis, &scope, at);
        }
    }
}

bool cpu_find_footprints(struct arena *arena, struct cpu_grid grid,
                         const struct cpu_command_hazards *hazards, struct cpu_footprints *found) {
    const struct ir_shader *kernel = grid.dispatch->pipeline->kernel;
    struct analysis analysis = {arena, grid, kernel, hazards, ir_find_origins(arena, kernel),
                                found};
    struct scope scope = {0};
    for (int axis = 0; axis < 3; axis++) {
        uint32_t size = MINIMUM(grid.dispatch->threads_per_threadgroup[axis], grid.threads[axis]);
        scope.variables[CPU_POSITION_IN_GRID + axis].high = grid.threads[axis] - 1;
        scope.variables[CPU_POSITION_IN_THREADGROUP + axis].high = size - 1;
        scope.variables[CPU_THREADGROUP_POSITION + axis].high = grid.threadgroups[axis] - 1;
    }
    walk(&analysis, scope, kernel->code->body);
    struct cpu_split split = analysis.wanted_split;
    if (split.divisor) {
        int64_t highest = scope.variables[split.variable].high;
        scope.variables[CPU_QUOTIENT].high = highest / split.divisor;
        scope.variables[CPU_REMAINDER].high = MINIMUM(highest, split.divisor - 1);
        found->list.count = 0;
        found->split = split;
        walk(&analysis, scope, kernel->code->body);
    }
    return !analysis.has_unknown_access;
}
