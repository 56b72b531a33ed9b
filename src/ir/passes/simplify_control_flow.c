// Replaces a branch around a few harmless instructions by `select`.
//
// It covers `?:`, `&&` and `||`, and also an early return: there one side leaves the function, and
// the other goes on through the rest of the region to the same place.
#include "ir/passes/passes.h"

#include "ir/passes/rewrite.h"

// Both sides then always run, so they must cost less than a test of the mask and a jump would save.
enum {
    LONGEST_SPECULATION = 12
};

// The BREAK that ends a run of harmless instructions from `first`, or NULL.
static const struct ir_instruction *speculate(const struct ir_instruction *first, int *budget) {
    for (; ir_can_speculate(first) && *budget > 0; first = first->next) {
        bool is_slow = first->opcode == IR_FLOAT_DIVIDE || first->opcode == IR_SQUARE_ROOT;
        *budget -= is_slow ? 4 : 1;
    }
    return first->opcode == IR_BREAK ? first : NULL;
}

static struct ir_value **select_operands(struct ir_rewriter *rewriter,
                                         const struct ir_instruction *branch,
                                         const struct ir_instruction *const exits[2]) {
    struct ir_value *condition = ir_rewritten(rewriter, branch->operands[0]);
    struct ir_value **values = ir_rewritten_operands(rewriter, exits[0]);
    rewriter->builder.position = branch->position;
    for (uint32_t i = 0; i < exits[0]->operand_count; i++) {
        struct ir_value *other = ir_rewritten(rewriter, exits[1]->operands[i]);
        values[i] = ir_select(&rewriter->builder, condition, values[i], other);
    }
    return values;
}

static void set_results(struct ir_rewriter *rewriter, const struct ir_instruction *branch,
                        struct ir_value *const *values) {
    for (uint32_t i = 0; i < branch->result_count; i++) {
        rewriter->values[branch->results[i].id] = values[i];
    }
}

// Finds where the two sides end. `fall_through` is the BREAK of a side that goes on after the
// branch.
static bool find_exits(const struct ir_instruction *branch, const struct ir_instruction *exits[2],
                       const struct ir_instruction **fall_through) {
    if (branch->opcode != IR_IF) {
        return false;
    }
    int budget = LONGEST_SPECULATION;
    exits[0] = speculate(branch->body->first, &budget);
    exits[1] = speculate(branch->otherwise->first, &budget);
    *fall_through = NULL;
    if (exits[0] && exits[1] && branch->break_count == 1) {
        int side = exits[1]->target == branch;
        *fall_through = exits[side];
        exits[side] = speculate(branch->next, &budget);
    }
    return exits[0] && exits[1] && exits[0]->target == exits[1]->target;
}

static bool can_flatten(const struct ir_instruction *branch) {
    const struct ir_instruction *exits[2];
    const struct ir_instruction *fall_through;
    return find_exits(branch, exits, &fall_through);
}

static bool flatten(struct ir_rewriter *rewriter, const struct ir_instruction *branch) {
    const struct ir_instruction *exits[2];
    const struct ir_instruction *fall_through;
    if (!find_exits(branch, exits, &fall_through)) {
        return false;
    }
    ir_rewrite_until_terminator(rewriter, branch->body->first);
    ir_rewrite_until_terminator(rewriter, branch->otherwise->first);
    if (fall_through) {
        set_results(rewriter, branch, ir_rewritten_operands(rewriter, fall_through));
        ir_rewrite_until_terminator(rewriter, branch->next);
    }
    struct ir_value **values = select_operands(rewriter, branch, exits);
    const struct ir_instruction *target = exits[0]->target;
    if (target == branch) {
        set_results(rewriter, branch, values);
    } else {
        ir_jump(&rewriter->builder, IR_BREAK, rewriter->constructs[target->id], values,
                target->result_count);
    }
    return true;
}

static void visit(struct ir_rewriter *rewriter, const struct ir_instruction *old) {
    if (flatten(rewriter, old)) {
        rewriter->has_changed = true;
    } else {
        ir_rewrite_copy(rewriter, old);
    }
}

bool ir_simplify_control_flow(struct ir_shader *shader) {
    return ir_rewrite_if_any(&(struct ir_rewriter){.shader = shader, .visit = visit}, can_flatten);
}
