// Walks statements. A branch on a constant is followed at once, so the other is never lowered.
#include "msl/lower/debug/debug.h"

enum {
    LONG_CHAIN = 8 // Branches of `else if`, from which the chain is lowered flat.
};

struct msl_place msl_bind_value(struct msl_walker *walker, const struct msl_frame *frame,
                                const struct msl_variable *variable, struct msl_value value) {
    struct msl_place held = msl_held_place(variable->type, value);
    uint8_t usage = frame->usage[variable->slot];
    if (usage == 0) {
        return held;
    }
    return msl_spill(walker, variable->name, held, usage != MSL_USAGE_INDEXED);
}

static bool names_variable(const struct msl_expression *expression, const void *variable) {
    return expression->kind == MSL_EXPRESSION_VARIABLE && expression->variable == variable;
}

// Whether a variable can do without memory. It needs memory if its initializer list reads its own
// earlier elements, or if it is built in place. There are two exceptions to the latter: a small
// copy, which cannot point into itself, and a list without pointers, which may become a constant
// table.
static bool may_be_held(const struct msl_variable *variable,
                        const struct msl_expression *initializer) {
    const struct msl_type *type = variable->type;
    if (initializer->kind == MSL_EXPRESSION_COMPOSE &&
        msl_contains_expression(initializer, names_variable, variable)) {
        return false;
    }
    if (msl_holds_pointers(type) && initializer->kind == MSL_EXPRESSION_LOAD) {
        return msl_scalar_count(type) <= MSL_SMALL_VALUE;
    }
    return !msl_is_built_in_place(type) ||
           (initializer->kind == MSL_EXPRESSION_COMPOSE && !msl_holds_pointers(type));
}

struct msl_place msl_bind_expression(struct msl_walker *walker, const struct msl_frame *frame,
                                     const struct msl_variable *variable,
                                     const struct msl_expression *initializer) {
    if (initializer && initializer->is_place && variable->storage == MSL_STORAGE_PARAMETER) {
        return msl_walk_place(walker, initializer, true);
    }
    if (initializer && !(frame->usage[variable->slot] & MSL_USAGE_NEEDS_MEMORY) &&
        may_be_held(variable, initializer)) {
        return msl_bind_value(walker, frame, variable, msl_walk_value(walker, initializer));
    }
    struct msl_place place = initializer ? msl_new_local(walker, variable->name, variable->type)
                                         : msl_new_unset_local(walker, variable);
    if (frame == walker->frame) {
        frame->slots[variable->slot] = place; // The initializer may name it.
    }
    if (initializer) {
        msl_initialize(walker, place, initializer);
    }
    return place;
}

static bool is_threadgroup(const struct msl_variable *variable) {
    return variable->type->qualifiers.space == MSL_SPACE_THREADGROUP;
}

static void declare(struct msl_walker *walker, const struct msl_variable *variable) {
    struct msl_frame *frame = walker->frame;
    struct msl_place *slot = &frame->slots[variable->slot];
    const struct msl_expression *initializer = variable->initializer;
    if (is_threadgroup(variable)) {
        *slot = msl_threadgroup_place(walker, variable);
    } else if (variable->is_result && frame->target &&
               frame->target->pointer->type == IR_THREAD_POINTER) {
        *slot = *frame->target;
        if (initializer) {
            msl_initialize(walker, *slot, initializer);
        }
    } else if (!(frame->usage[variable->slot] & MSL_USAGE_RESERVED)) {
        *slot = msl_bind_expression(walker, frame, variable, initializer);
    } else if (initializer) {
        msl_initialize(walker, *slot, initializer);
    }
    if (initializer) {
        msl_trace_variable(walker, variable, *slot);
    }
}

static bool is_reachable(const struct msl_walker *walker) {
    return msl_is_evaluating(walker) || ir_is_reachable(&walker->builder);
}

static enum msl_flow walk_block(struct msl_walker *walker, const struct msl_statement *block) {
    enum msl_flow flow = MSL_FLOW_NEXT;
    for (const struct msl_statement *statement = block->body;
         statement && flow == MSL_FLOW_NEXT && is_reachable(walker); statement = statement->next) {
        flow = msl_walk_statement(walker, statement);
    }
    return flow;
}

// Where expressions have statements in them, any statement may hide a jump.
static bool may_jump(const struct msl_frame *frame, const struct msl_statement *statement,
                     enum msl_statement_kind kind) {
    return frame->function->has_statements_in_expressions || msl_contains_jump(statement, kind);
}

// Called before a statement opens a construct. Only a function that returns from inside one needs
// a block to leave; the results of any other stay plain values, and so may be constants.
static void enter_construct(struct msl_walker *walker, const struct msl_statement *statement) {
    struct msl_frame *frame = walker->frame;
    if (frame->construct_depth == 0 && !frame->exit && !frame->returns_from_kernel &&
        may_jump(frame, statement, MSL_STATEMENT_RETURN)) {
        const struct msl_type *type = frame->result_type;
        frame->exit = ir_begin_block(&walker->builder, msl_scalar_types(walker, type),
                                     (uint32_t)msl_scalar_count(type));
    }
    frame->construct_depth++;
    msl_set_location(walker, statement->location);
    msl_check_branch_depth(walker);
}

static enum msl_flow walk_return(struct msl_walker *walker, const struct msl_statement *statement) {
    struct msl_frame *frame = walker->frame;
    struct msl_value value = {0};
    if (statement->expression && frame->target) {
        msl_initialize(walker, *frame->target, statement->expression);
    } else if (statement->expression) {
        value = msl_walk_value(walker, statement->expression);
    }
    if (statement->expression) {
        msl_set_location(walker, statement->location);
        msl_trace_result(walker, value);
    }
    if (frame->returns_from_kernel && frame->construct_depth > 0) {
        ir_return(&walker->builder);
    } else if (frame->exit) {
        msl_break(walker, frame->exit, frame->result_type, value);
    } else {
        frame->result = value;
        return MSL_FLOW_RETURN;
    }
    return MSL_FLOW_NEXT;
}

static enum msl_flow walk_jump(struct msl_walker *walker, struct ir_instruction *target,
                               enum msl_flow flow) {
    if (msl_is_evaluating(walker)) {
        return flow;
    }
    ir_break(&walker->builder, target, NULL);
    return MSL_FLOW_NEXT;
}

// The `if` that is all of a statement's `else`, or NULL.
static const struct msl_statement *else_if(const struct msl_statement *statement) {
    const struct msl_statement *inner = statement->otherwise;
    while (inner && inner->kind == MSL_STATEMENT_BLOCK) {
        inner = inner->body && !inner->body->next ? inner->body : NULL;
    }
    return inner && inner->kind == MSL_STATEMENT_IF ? inner : NULL;
}

static bool is_long_chain(const struct msl_statement *statement) {
    for (int i = 0; statement && i < LONG_CHAIN; i++) {
        statement = else_if(statement);
    }
    return statement != NULL;
}

// A long run of `else if` stays flat: each branch that is taken leaves a block around them all.
static void lower_chain(struct msl_walker *walker, const struct msl_statement *link,
                        struct ir_value *condition) {
    struct ir_builder *builder = &walker->builder;
    struct ir_instruction *chain = ir_begin_block(builder, NULL, 0);
    for (;;) {
        if (!ir_is_constant(condition) || condition->bits) {
            struct ir_instruction *choice = ir_begin_if(builder, condition, NULL, 0);
            msl_walk_statement(walker, link->body);
            ir_break(builder, chain, NULL);
            ir_end(builder, choice);
        }
        if (!else_if(link)) {
            break;
        }
        link = else_if(link);
        msl_set_location(walker, link->location);
        msl_trace_line(walker);
        msl_count_statement(walker, link);
        condition = msl_walk_condition(walker, link->location, link->expression);
    }
    if (link->otherwise) {
        msl_walk_statement(walker, link->otherwise);
    }
    ir_end(builder, chain);
}

static void lower_choice(struct msl_walker *walker, const struct msl_statement *statement,
                         struct ir_value *condition) {
    struct ir_instruction *choice = ir_begin_if(&walker->builder, condition, NULL, 0);
    msl_walk_statement(walker, statement->body);
    if (statement->otherwise) {
        ir_begin_else(&walker->builder, choice);
        msl_walk_statement(walker, statement->otherwise);
    }
    ir_end(&walker->builder, choice);
}

static enum msl_flow walk_if(struct msl_walker *walker, const struct msl_statement *statement) {
    struct ir_value *condition =
        msl_walk_condition(walker, statement->location, statement->expression);
    if (ir_is_constant(condition)) {
        const struct msl_statement *taken =
            condition->bits ? statement->body : statement->otherwise;
        return taken ? msl_walk_statement(walker, taken) : MSL_FLOW_NEXT;
    }
    enter_construct(walker, statement);
    if (is_long_chain(statement)) {
        lower_chain(walker, statement, condition);
    } else {
        lower_choice(walker, statement, condition);
    }
    walker->frame->construct_depth--;
    return MSL_FLOW_NEXT;
}

static enum msl_flow run_loop(struct msl_walker *walker, const struct msl_statement *loop) {
    for (bool tests = !loop->tests_last;; tests = true) {
        if (tests && loop->expression && !msl_walk_scalar(walker, loop->expression)->bits) {
            return MSL_FLOW_NEXT;
        }
        enum msl_flow flow = msl_walk_statement(walker, loop->body);
        if (flow == MSL_FLOW_BREAK || flow == MSL_FLOW_RETURN) {
            return flow == MSL_FLOW_RETURN ? flow : MSL_FLOW_NEXT;
        }
        if (loop->step) {
            msl_discard(walker, loop->step);
        }
    }
}

static void lower_loop_test(struct msl_walker *walker, const struct msl_statement *statement,
                            struct ir_instruction *loop) {
    if (!statement->expression || !is_reachable(walker)) {
        return;
    }
    struct ir_value *ends = msl_unary(
        walker, IR_NOT, msl_walk_condition(walker, statement->location, statement->expression));
    if (!ir_is_constant(ends)) {
        struct ir_instruction *test = ir_begin_if(&walker->builder, ends, NULL, 0);
        ir_break(&walker->builder, loop, NULL);
        ir_end(&walker->builder, test);
    } else if (ends->bits) {
        ir_break(&walker->builder, loop, NULL);
    }
}

static void lower_loop_body(struct msl_walker *walker, const struct msl_statement *statement,
                            struct ir_instruction *loop) {
    struct msl_frame *frame = walker->frame;
    struct ir_instruction *outer_break = frame->break_target;
    struct ir_instruction *outer_continue = frame->continue_target;
    bool continues = may_jump(frame, statement->body, MSL_STATEMENT_CONTINUE);
    frame->break_target = loop;
    frame->continue_target = continues ? ir_begin_block(&walker->builder, NULL, 0) : NULL;
    msl_walk_statement(walker, statement->body);
    if (continues) {
        ir_end(&walker->builder, frame->continue_target);
    }
    frame->break_target = outer_break;
    frame->continue_target = outer_continue;
}

static enum msl_flow walk_loop(struct msl_walker *walker, const struct msl_statement *statement) {
    if (msl_is_evaluating(walker)) {
        return run_loop(walker, statement);
    }
    enter_construct(walker, statement);
    struct ir_instruction *loop = ir_begin_loop(&walker->builder, NULL, 0, NULL, 0);
    if (!statement->tests_last) {
        lower_loop_test(walker, statement, loop);
    }
    lower_loop_body(walker, statement, loop);
    if (statement->step && is_reachable(walker)) {
        msl_discard(walker, statement->step);
    }
    if (statement->tests_last) {
        lower_loop_test(walker, statement, loop);
    }
    msl_set_location(walker, statement->location);
    ir_end(&walker->builder, loop);
    walker->frame->construct_depth--;
    return MSL_FLOW_NEXT;
}

static struct ir_value *matches_label(struct msl_walker *walker, const struct msl_statement *label,
                                      struct ir_value *selector) {
    struct ir_value *matches = msl_constant(walker, IR_BOOL, false);
    for (uint32_t i = 0; i < label->value_count; i++) {
        struct ir_value *value = msl_constant(walker, selector->type, label->values[i]);
        matches = msl_binary(walker, IR_OR, matches, msl_binary(walker, IR_EQUAL, selector, value));
    }
    return matches;
}

static struct ir_value *selects_case(struct msl_walker *walker, const struct msl_statement *first,
                                     const struct msl_statement *label, struct ir_value *selector) {
    if (!label->is_default) {
        return matches_label(walker, label, selector);
    }
    struct ir_value *elsewhere = msl_constant(walker, IR_BOOL, false);
    for (const struct msl_statement *other = first; other; other = other->next) {
        if (other != label) {
            elsewhere =
                msl_binary(walker, IR_OR, elsewhere, matches_label(walker, other, selector));
        }
    }
    return msl_unary(walker, IR_NOT, elsewhere);
}

// A variable that is declared in one case is in scope in the later ones.
static void reserve_case_variables(struct msl_walker *walker, const struct msl_statement *first) {
    struct msl_frame *frame = walker->frame;
    for (const struct msl_statement *label = first; label && label->next; label = label->next) {
        for (const struct msl_statement *at = label->body->body; at; at = at->next) {
            if (at->kind != MSL_STATEMENT_DECLARE) {
                continue;
            }
            const struct msl_variable *variable = at->variable;
            frame->usage[variable->slot] |= MSL_USAGE_RESERVED;
            frame->slots[variable->slot] = is_threadgroup(variable)
                                               ? msl_threadgroup_place(walker, variable)
                                               : msl_new_unset_local(walker, variable);
        }
    }
}

// The cases become a flat run of ifs: a thread that comes out of one without a break has fallen
// through, and so runs the next too.
static enum msl_flow walk_cases(struct msl_walker *walker, const struct msl_statement *first,
                                struct ir_value *selector) {
    struct ir_value *falls = msl_constant(walker, IR_BOOL, false);
    enum msl_flow flow = MSL_FLOW_NEXT;
    for (const struct msl_statement *label = first;
         label && flow == MSL_FLOW_NEXT && is_reachable(walker); label = label->next) {
        struct ir_value *is_selected = selects_case(walker, first, label, selector);
        if (!label->is_default) {
            msl_count_branch(walker, label->location, is_selected);
        }
        falls = msl_binary(walker, IR_OR, falls, is_selected);
        if (ir_is_constant(falls)) {
            flow = falls->bits ? msl_walk_statement(walker, label->body) : MSL_FLOW_NEXT;
            continue;
        }
        struct ir_instruction *choice = ir_begin_if(&walker->builder, falls, NULL, 0);
        msl_walk_statement(walker, label->body);
        if (!is_reachable(walker)) {
            falls = msl_constant(walker, IR_BOOL, false);
        }
        ir_end(&walker->builder, choice);
    }
    return flow == MSL_FLOW_BREAK ? MSL_FLOW_NEXT : flow;
}

static enum msl_flow walk_switch(struct msl_walker *walker, const struct msl_statement *statement) {
    struct ir_value *selector = msl_walk_scalar(walker, statement->expression);
    reserve_case_variables(walker, statement->body);
    if (msl_is_evaluating(walker)) {
        return walk_cases(walker, statement->body, selector);
    }
    struct msl_frame *frame = walker->frame;
    struct ir_instruction *outer_break = frame->break_target;
    enter_construct(walker, statement);
    frame->break_target = ir_begin_block(&walker->builder, NULL, 0);
    walk_cases(walker, statement->body, selector);
    ir_end(&walker->builder, frame->break_target);
    frame->break_target = outer_break;
    frame->construct_depth--;
    return MSL_FLOW_NEXT;
}

static enum msl_flow walk_statement(struct msl_walker *walker,
                                    const struct msl_statement *statement) {
    const struct msl_function *function = walker->frame->function;
    // A return from within an expression must be emitted, since the walk cannot end there.
    if (function->has_statements_in_expressions && statement == function->body &&
        !msl_is_evaluating(walker)) {
        enter_construct(walker, statement);
    }
    if (statement->kind == MSL_STATEMENT_BLOCK) {
        return walk_block(walker, statement);
    }
    msl_set_location(walker, statement->location);
    msl_trace_line(walker);
    msl_count_statement(walker, statement);
    switch (statement->kind) {
    case MSL_STATEMENT_EXPRESSION:
        msl_discard(walker, statement->expression);
        return MSL_FLOW_NEXT;
    case MSL_STATEMENT_DECLARE:
        declare(walker, statement->variable);
        return MSL_FLOW_NEXT;
    case MSL_STATEMENT_IF:
        return walk_if(walker, statement);
    case MSL_STATEMENT_LOOP:
        return walk_loop(walker, statement);
    case MSL_STATEMENT_SWITCH:
        return walk_switch(walker, statement);
    case MSL_STATEMENT_BREAK:
        return walk_jump(walker, walker->frame->break_target, MSL_FLOW_BREAK);
    case MSL_STATEMENT_CONTINUE:
        return walk_jump(walker, walker->frame->continue_target, MSL_FLOW_CONTINUE);
    default:
        return walk_return(walker, statement);
    }
}

enum msl_flow msl_walk_statement(struct msl_walker *walker, const struct msl_statement *statement) {
    msl_descend(walker);
    enum msl_flow flow = walk_statement(walker, statement);
    walker->depth--;
    return flow;
}
