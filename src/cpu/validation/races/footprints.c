// Walks a kernel, narrows the ranges of the thread's position and the loop counters by the guards
// that it passes, and lists each buffer access with its affine form and those ranges.
#include "cpu/validation/races/footprints.h"

#include "cpu/runtime/routines.h"
#include "cpu/validation/races/affine.h"
#include "ir/analysis/accesses.h"
#include <string.h>

enum {
    MOST_STEPS = 256, // For one address or one guard.
};

static const int64_t unbounded = INT64_MAX;

// ---- Guards

// `lesser + gap <= greater`.
struct inequality {
    const struct ir_value *lesser;
    const struct ir_value *greater;
    int64_t gap;
    bool is_signed;
};

// Gives `greater - lesser - gap`, which is never negative where the inequality holds.
static bool find_slack(struct affine_analysis *analysis, const struct affine_scope *scope,
                       struct inequality known, struct cpu_affine_form *slack,
                       struct cpu_affine_form *lesser, struct cpu_interval *greater_range) {
    enum ir_type type = known.lesser->type;
    struct cpu_interval range;
    if (!ir_is_integer(type) || !cpu_affine_evaluate(analysis, scope, known.lesser, lesser) ||
        !cpu_affine_evaluate(analysis, scope, known.greater, slack) ||
        !cpu_affine_unwrap(scope, lesser, type, known.is_signed, &range) ||
        !cpu_affine_unwrap(scope, slack, type, known.is_signed, greater_range)) {
        return false;
    }
    cpu_affine_add_multiple(slack, lesser, UINT64_MAX, IR_I64);
    slack->constant -= known.gap;
    return true;
}

// Every iteration of the innermost loop passes this test, if it comes round again. So a counter
// that is not wrapped in the first iteration cannot wrap later, as long as one step past the limit
// does not.
static void count_iterations(struct affine_analysis *analysis, struct affine_scope *scope,
                             struct inequality known) {
    uint32_t iteration = CPU_LOOP_ITERATION + scope->depth - 1;
    struct cpu_affine_form slack, counter, limit;
    struct cpu_interval limit_range, slack_range;
    // With the iterations unbounded, an extension of anything that moves fails, as it must.
    if (!cpu_affine_evaluate(analysis, scope, known.lesser, &counter) ||
        counter.factors[iteration] <= 0 ||
        !cpu_affine_evaluate(analysis, scope, known.greater, &limit) ||
        limit.factors[iteration] != 0) {
        return;
    }
    struct affine_scope first_iteration = *scope;
    first_iteration.variables[iteration].high = 0;
    if (find_slack(analysis, &first_iteration, known, &slack, &counter, &limit_range) &&
        cpu_affine_range(&first_iteration, &slack, &slack_range) &&
        limit_range.high + counter.factors[iteration] <=
            cpu_limits_of_integer(known.lesser->type, known.is_signed).high) {
        scope->variables[iteration].high =
            MAXIMUM(slack_range.high, 0) / counter.factors[iteration];
    }
}

static void assume_inequality(struct affine_analysis *analysis, struct affine_scope *scope,
                              struct inequality known, bool guards_loop) {
    analysis->steps_left = MOST_STEPS;
    if (guards_loop && scope->variables[CPU_LOOP_ITERATION + scope->depth - 1].high == unbounded) {
        count_iterations(analysis, scope, known);
    }
    struct cpu_affine_form slack, lesser;
    struct cpu_interval range;
    if (!find_slack(analysis, scope, known, &slack, &lesser, &range) ||
        !cpu_affine_range(scope, &slack, &range) || range.high < 0) {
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

static void assume(struct affine_analysis *analysis, struct affine_scope *scope,
                   const struct ir_value *condition, bool holds, bool guards_loop,
                   uint32_t depth_left) {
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

static void add_footprint(struct affine_analysis *analysis, const struct affine_scope *scope,
                          const struct ir_instruction *at) {
    const struct ir_value *pointer = at->operands[0];
    const struct ir_instruction *origin = analysis->origins.of_value[pointer->id];
    const struct backend_binding *slot = cpu_affine_slot_of(analysis, pointer);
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
                          cpu_affine_evaluate(analysis, scope, pointer, &footprint.address) &&
                          cpu_affine_range(scope, &footprint.address, &range);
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

static void walk(struct affine_analysis *analysis, struct affine_scope scope,
                 const struct ir_region *region);

static void walk_branch(struct affine_analysis *analysis, struct affine_scope *scope,
                        const struct ir_instruction *at) {
    enum {
        DEEPEST_CONDITION = 6
    };
    bool is_in_loop_body = scope->depth && scope->loops[scope->depth - 1] == at->region->owner;
    struct affine_scope before = *scope;
    for (int holds = 0; holds < 2; holds++) {
        const struct ir_region *side = holds ? at->body : at->otherwise;
        struct affine_scope inner = before;
        assume(analysis, &inner, at->operands[0], holds, is_in_loop_body && is_only_way_out(side),
               DEEPEST_CONDITION);
        walk(analysis, inner, side);
        *scope = is_only_way_out(side) ? inner : *scope;
    }
}

static void walk(struct affine_analysis *analysis, struct affine_scope scope,
                 const struct ir_region *region) {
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
    struct affine_analysis analysis = {arena, grid, kernel, hazards, ir_find_origins(arena, kernel),
                                       found};
    struct affine_scope scope = {0};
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
