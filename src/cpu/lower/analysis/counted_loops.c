#include "cpu/lower/analysis/counted_loops.h"

#include "cpu/lower/analysis/addresses.h"
#include "cpu/lower/passes.h"

enum {
    LARGEST_BODY = 96, // Instructions. In a longer loop the checks of bounds matter little.
};

bool cpu_is_uniform_invariant(const struct cpu_loop_analysis *analysis,
                              const struct ir_value *value, const struct ir_instruction *loop) {
    return !ir_is_made_inside(value, loop) && ir_is_uniform(&analysis->program->lanes, value);
}

const struct ir_instruction *cpu_advance_of(const struct cpu_loop_analysis *analysis,
                                            const struct ir_instruction *loop, uint32_t index) {
    const struct ir_value *parameter = &loop->parameters[index];
    const struct ir_value *next = loop->body->last->operands[index];
    const struct ir_instruction *at = next->kind == IR_VALUE_RESULT ? next->definition : NULL;
    if (!at || !(at->opcode == IR_ADD || at->opcode == IR_OFFSET || at->opcode == IR_INDEX)) {
        return NULL;
    }
    bool is_second = at->opcode == IR_ADD && at->operands[1] == parameter;
    return at->operands[is_second] == parameter &&
                   (at->opcode == IR_OFFSET ||
                    cpu_is_uniform_invariant(analysis, at->operands[!is_second], loop))
               ? at
               : NULL;
}

const struct ir_value *cpu_amount_of_advance(const struct ir_instruction *advance,
                                             const struct ir_value *parameter) {
    return advance->operands[advance->operands[0] == parameter];
}

static bool only_breaks_to(const struct ir_region *region, const struct ir_instruction *target) {
    return region->first->opcode == IR_BREAK && region->first->target == target;
}

static bool find_counter(const struct cpu_loop_analysis *analysis,
                         struct cpu_counted_loop *counted) {
    const struct ir_instruction *loop = counted->loop;
    const struct ir_value *leaves = counted->exit->operands[0];
    bool is_negated = ir_defined_by(leaves, IR_NOT) != NULL;
    const struct ir_value *tested = is_negated ? leaves->definition->operands[0] : leaves;
    const struct ir_instruction *test = tested->kind == IR_VALUE_RESULT ? tested->definition : NULL;
    if (!test || test->opcode < IR_LESS_SIGNED || test->opcode > IR_LESS_EQUAL_UNSIGNED) {
        return false;
    }
    const struct ir_value *counter = test->operands[!is_negated];
    if (counter->kind != IR_VALUE_PARAMETER || counter->definition != loop ||
        counter->type != IR_I32) {
        return false;
    }
    counted->counter = counter - loop->parameters;
    counted->limit = test->operands[is_negated];
    counted->is_signed = test->opcode == IR_LESS_SIGNED || test->opcode == IR_LESS_EQUAL_SIGNED;
    counted->reaches_limit = (test->opcode >= IR_LESS_EQUAL_SIGNED) == is_negated;
    const struct ir_instruction *advance = cpu_advance_of(analysis, loop, counted->counter);
    counted->step = advance ? cpu_amount_of_advance(advance, counter) : NULL;
    return advance && cpu_is_uniform_invariant(analysis, counted->limit, loop);
}

bool cpu_recognize_counted_loop(const struct cpu_loop_analysis *analysis,
                                const struct ir_instruction *loop,
                                struct cpu_counted_loop *counted) {
    struct ir_construct_lanes lanes = analysis->program->lanes.constructs[loop->id];
    *counted = (struct cpu_counted_loop){loop, loop->body->first};
    if (lanes.is_divergent || lanes.is_escaped || loop->break_count != 1 ||
        loop->body->last->opcode != IR_CONTINUE) {
        return false;
    }
    CPU_FOR_EACH_WITHIN(at, loop) {
        bool waits = at->opcode == IR_BARRIER && at->immediate.barrier.scope != IR_SCOPE_SIMDGROUP;
        counted->size += at->opcode != IR_CHECK_BOUNDS && at->opcode != IR_CHECK_RACE;
        if (counted->size > LARGEST_BODY || waits || (at->opcode == IR_LOOP && at != loop)) {
            return false;
        }
    }
    while (cpu_is_arithmetic(counted->exit->opcode)) {
        counted->exit = counted->exit->next;
    }
    const struct ir_instruction *exit = counted->exit;
    return exit->opcode == IR_IF && exit->result_count == 0 && only_breaks_to(exit->body, loop) &&
           only_breaks_to(exit->otherwise, exit) && find_counter(analysis, counted);
}

static bool is_induction(const struct cpu_loop_analysis *analysis, const struct ir_value *value,
                         const struct ir_instruction *loop) {
    return !ir_is_made_inside(value, loop) || analysis->is_induction[value->id];
}

static bool keeps_induction(const struct cpu_loop_analysis *analysis,
                            const struct ir_instruction *at, const struct ir_instruction *loop) {
    switch (at->opcode) {
    case IR_MULTIPLY:
        return cpu_is_uniform_invariant(analysis, at->operands[0], loop) ||
               cpu_is_uniform_invariant(analysis, at->operands[1], loop);
    case IR_SHIFT_LEFT:
        return cpu_is_uniform_invariant(analysis, at->operands[1], loop);
    case IR_EXTEND_SIGNED:
    case IR_EXTEND_UNSIGNED:
        return at->operands[0]->type == IR_I32;
    default:
        return at->opcode == IR_ADD || at->opcode == IR_SUBTRACT || at->opcode == IR_TRUNCATE ||
               at->opcode == IR_OFFSET || at->opcode == IR_INDEX;
    }
}

bool cpu_moves_evenly(const struct cpu_loop_analysis *analysis, const struct ir_instruction *at,
                      const struct ir_instruction *loop) {
    bool is_check = (at->opcode == IR_CHECK_BOUNDS || at->opcode == IR_CHECK_RACE) &&
                    at->operands[0]->type != IR_THREAD_POINTER &&
                    analysis->program->origins.of_value[at->operands[0]->id];
    return (is_check || cpu_is_plain_access(analysis->program, at) ||
            cpu_span_of(analysis->program, at)) &&
           is_induction(analysis, at->operands[0], loop);
}

bool cpu_find_inductions(struct cpu_loop_analysis *analysis, const struct ir_instruction *loop) {
    for (uint32_t i = 0; i < loop->operand_count; i++) {
        analysis->is_induction[loop->parameters[i].id] = cpu_advance_of(analysis, loop, i) != NULL;
    }
    bool gains = false;
    IR_FOR_EACH(at, loop->body) {
        bool holds = keeps_induction(analysis, at, loop);
        for (uint32_t i = 0; holds && i < at->operand_count; i++) {
            holds = is_induction(analysis, at->operands[i], loop);
        }
        if (holds) {
            analysis->is_induction[at->results->id] = true;
        }
        gains |=
            cpu_moves_evenly(analysis, at, loop) && !cpu_is_always_inside(analysis->program, at);
    }
    return gains;
}
