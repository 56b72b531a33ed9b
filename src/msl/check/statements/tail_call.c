// Turns a function's calls of itself, where they are the last thing that it does, into a loop.
// Such a recursion needs no stack, and so has no limit to its depth.
#include "msl/check/expressions/build.h"
#include "msl/check/expressions/expression.h"
#include "msl/check/statements/statement.h"

// Whether an argument is the function's own `this` or reference parameter, which cannot change.
static bool is_passed_on(expression_ref call, uint32_t position) {
    expression_ref argument = call->operands[position];
    const struct msl_variable *parameter = call->function->parameters[position];
    bool is_fixed = parameter->type->kind == MSL_TYPE_REFERENCE ||
                    (position == 0 && call->function->source->has_this);
    return is_fixed && argument->kind == MSL_EXPRESSION_LOAD &&
           argument->operands[0]->kind == MSL_EXPRESSION_VARIABLE &&
           argument->operands[0]->variable == parameter;
}

// The next iteration reuses the locals, so no argument may be able to point at one.
static bool is_safe_self_call(const struct msl_function *function, expression_ref call) {
    if (!call || call->kind != MSL_EXPRESSION_CALL || call->function != function) {
        return false;
    }
    for (uint32_t i = 0; i < call->operand_count; i++) {
        type_ref type = call->operands[i]->type;
        bool is_elsewhere =
            type->kind == MSL_TYPE_POINTER && type->element->qualifiers.space != MSL_SPACE_THREAD;
        if (!msl_is_arithmetic(msl_scalar_of(type)) && !is_elsewhere && !is_passed_on(call, i)) {
            return false;
        }
    }
    return true;
}

// All the arguments are evaluated before any parameter changes.
static void replace_call(struct msl_checker *checker, struct msl_statement *statement) {
    expression_ref call = statement->expression;
    struct msl_variable *const *parameters = call->function->parameters;
    struct block block = {0};
    SMALL_LIST(expression_list, stores, 16);
    for (uint32_t i = 0; i < call->operand_count; i++) {
        expression_ref value = call->operands[i];
        if (is_passed_on(call, i)) {
            continue;
        }
        struct msl_variable *copy =
            msl_new_hidden_local(checker, value->type, value, call->location, &block);
        ARRAY_PUSH(checker->arena, &stores,
                   msl_make_assign(
                       checker, msl_make_variable(checker, parameters[i], call->location),
                       msl_make_load(checker, msl_make_variable(checker, copy, call->location)),
                       call->location));
    }
    ARRAY_FOR_EACH(store, &stores) {
        msl_append_expression(checker, &block, *store);
    }
    msl_append_statement(checker, &block, MSL_STATEMENT_CONTINUE, call->location);
    statement->kind = MSL_STATEMENT_BLOCK;
    statement->expression = NULL;
    statement->body = block.first;
}

static bool chooses_self_call(const struct msl_function *function, expression_ref value) {
    if (!value || value->kind != MSL_EXPRESSION_CONDITIONAL) {
        return false;
    }
    for (uint32_t i = 1; i < value->operand_count; i++) {
        if (is_safe_self_call(function, value->operands[i]) ||
            chooses_self_call(function, value->operands[i])) {
            return true;
        }
    }
    return false;
}

static const struct msl_statement *returning(struct msl_checker *checker, expression_ref value) {
    struct block block = {0};
    msl_append_statement(checker, &block, MSL_STATEMENT_RETURN, value->location)->expression =
        value;
    return msl_finish_block(checker, block, value->location);
}

// `return a ? b : c` becomes an `if` with two returns.
static void split_return(struct msl_checker *checker, struct msl_statement *statement) {
    const expression_ref *operands = statement->expression->operands;
    statement->kind = MSL_STATEMENT_IF;
    statement->expression = operands[0];
    statement->body = returning(checker, operands[1]);
    statement->otherwise = returning(checker, operands[2]);
}

// `ends_function` is whether nothing follows the list. Returns whether it replaced a call.
static bool replace_calls(struct msl_checker *checker, const struct msl_statement *statement,
                          bool ends_function) {
    const struct msl_function *function = checker->context.function;
    bool has_replaced = false;
    for (; statement; statement = statement->next) {
        if (statement->kind == MSL_STATEMENT_RETURN &&
            chooses_self_call(function, statement->expression)) {
            split_return(checker, (struct msl_statement *)statement);
        }
        const struct msl_statement *next = statement->next;
        bool is_last =
            next ? next->kind == MSL_STATEMENT_RETURN && !next->expression : ends_function;
        bool is_tail = statement->kind == MSL_STATEMENT_RETURN ||
                       (statement->kind == MSL_STATEMENT_EXPRESSION && is_last);
        if (is_tail && is_safe_self_call(function, statement->expression)) {
            replace_call(checker, (struct msl_statement *)statement);
            has_replaced = true;
        } else if (statement->kind == MSL_STATEMENT_BLOCK) {
            has_replaced |= replace_calls(checker, statement->body, is_last);
        } else if (statement->kind == MSL_STATEMENT_IF) {
            has_replaced |= replace_calls(checker, statement->body, is_last);
            has_replaced |= replace_calls(checker, statement->otherwise, is_last);
        }
    }
    return has_replaced;
}

void msl_eliminate_tail_calls(struct msl_checker *checker, struct block *body) {
    const struct msl_function *function = checker->context.function;
    if (!replace_calls(checker, body->first, function->result->kind == MSL_TYPE_VOID)) {
        return;
    }
    msl_append_statement(checker, body, MSL_STATEMENT_BREAK, function->location);
    const struct msl_statement *round = msl_finish_block(checker, *body, function->location);
    *body = (struct block){0};
    msl_append_statement(checker, body, MSL_STATEMENT_LOOP, function->location)->body = round;
}
