// Finds the branches that two scalar comparisons can settle for all lanes.
//
// A guard such as `id < count`, the edge test of a filter, or the test of a loop that starts at the
// thread's own index goes one way in nearly every SIMD-group. The lanes of such an index are in
// order, so testing the first and the last is enough, and no mask needs to be made or applied.
#include "cpu/lower/passes.h"

#include "cpu/lower/analysis/addresses.h"

enum {
    // Limits on the sides of branches that are copied, in instructions.
    LONGEST_SIDE = 24,
    MOST_COPIED = 256,
    WIDEST_RANGE = 1 << 24,
};

struct planner {
    struct cpu_program *program;
    uint32_t copied;
};

static bool describe_comparison(const struct cpu_program *program,
                                const struct ir_instruction *test, struct cpu_guard_term *term) {
    const struct ir_lanes *lanes = &program->lanes;
    if (test->opcode < IR_LESS_SIGNED || test->opcode > IR_LESS_EQUAL_UNSIGNED) {
        return false;
    }
    term->varying = ir_is_uniform(lanes, test->operands[0]);
    const struct ir_value *value = test->operands[term->varying];
    const struct ir_lane_pattern *pattern = lanes->patterns[value->id];
    if (!ir_is_uniform(lanes, test->operands[!term->varying]) || !pattern ||
        value->type != IR_I32 || pattern->class_count > 1 || pattern->wrapping != IR_LANES_EXACT) {
        return false;
    }
    term->may_wrap = !cpu_is_small(program, value, false);
    for (int lane = 0; lane < IR_LANE_COUNT; lane++) {
        term->lanes[0] =
            pattern->offset[lane] < pattern->offset[term->lanes[0]] ? lane : term->lanes[0];
        term->lanes[1] =
            pattern->offset[lane] > pattern->offset[term->lanes[1]] ? lane : term->lanes[1];
    }
    return pattern->offset[term->lanes[1]] - pattern->offset[term->lanes[0]] <= WIDEST_RANGE;
}

static bool add_terms(const struct cpu_program *program, const struct ir_value *condition,
                      bool is_negated, struct cpu_branch_plan *plan) {
    struct cpu_guard_term term = {condition, is_negated};
    if (!ir_is_uniform(&program->lanes, condition)) {
        const struct ir_instruction *at = condition->definition;
        if (condition->kind != IR_VALUE_RESULT) {
            return false;
        }
        if (at->opcode == IR_NOT) {
            return add_terms(program, at->operands[0], !is_negated, plan);
        }
        if (at->opcode == (is_negated ? IR_OR : IR_AND)) {
            return add_terms(program, at->operands[0], is_negated, plan) &&
                   add_terms(program, at->operands[1], is_negated, plan);
        }
        if (!describe_comparison(program, at, &term)) {
            return false;
        }
    }
    if (plan->term_count == CPU_MAX_GUARD_TERMS) {
        return false;
    }
    plan->terms[plan->term_count++] = term;
    return true;
}

static const struct ir_region *if_worth_copying(struct planner *planner,
                                                const struct ir_region *side) {
    uint32_t size = side->last->id - side->first->id + 1;
    if (size > LONGEST_SIDE || planner->copied + size > MOST_COPIED) {
        return NULL;
    }
    IR_FOR_EACH(at, side) {
        if (at->body || ir_opcode_is(at->opcode, IR_CROSS_LANE)) {
            return NULL;
        }
    }
    planner->copied += size;
    return side;
}

static void plan_branch(struct planner *planner, const struct ir_instruction *at) {
    struct cpu_program *program = planner->program;
    const struct ir_value *condition = at->operands[0];
    if (ir_is_uniform(&program->lanes, condition) ||
        ir_pattern_is_constant(program->lanes.patterns[condition->id])) {
        return;
    }
    // `a || b` is `!a && !b` negated, so it is a guard of the other side.
    for (int is_negated = 0; is_negated < 2; is_negated++) {
        struct cpu_branch_plan plan = {0};
        if (add_terms(program, condition, is_negated, &plan)) {
            plan.if_all = if_worth_copying(planner, is_negated ? at->otherwise : at->body);
            plan.if_none = if_worth_copying(planner, is_negated ? at->body : at->otherwise);
            program->branches[at->id] = arena_copy(&program->arena, &plan, sizeof plan);
            return;
        }
    }
}

void cpu_plan_branches(struct cpu_program *program) {
    program->branches = ARENA_ARRAY(&program->arena, const struct cpu_branch_plan *,
                                    program->shader->code->instruction_count);
    struct planner planner = {program};
    CPU_FOR_EACH_INSTRUCTION(at, program) {
        if (at->opcode == IR_IF && ir_has_threadgroups(program->shader)) {
            plan_branch(&planner, at);
        }
    }
}
