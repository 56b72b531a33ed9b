// Works out whether control can reach the end of a function. Where that is uncertain the answer is
// no, which avoids a false warning.
#include "msl/check/declarations/declaration.h"
#include "msl/check/expressions/build.h"
#include "msl/check/statements/statement.h"

static bool always_jumps(const struct msl_statement *statement) {
    if (statement->kind == MSL_STATEMENT_IF) {
        return statement->otherwise && always_jumps(statement->body) &&
               always_jumps(statement->otherwise);
    }
    for (const struct msl_statement *inner = statement->body;
         statement->kind == MSL_STATEMENT_BLOCK && inner; inner = inner->next) {
        if (always_jumps(inner)) {
            return true;
        }
    }
    return statement->kind >= MSL_STATEMENT_BREAK;
}

bool msl_is_constant_condition(struct msl_checker *checker, expression_ref condition, bool *value) {
    union msl_constant constant = condition->constant;
    // A condition with a call is not evaluated, since that could need the body that is being
    // checked.
    bool is_constant = condition->kind == MSL_EXPRESSION_CONSTANT ||
                       (!msl_has_effects(condition) &&
                        checker->evaluator->evaluate_scalar(checker, condition, &constant, NULL));
    *value = is_constant && constant.integer;
    return is_constant;
}

static bool is_always(struct msl_checker *checker, expression_ref condition, bool wanted) {
    bool value = false;
    return msl_is_constant_condition(checker, condition, &value) && value == wanted;
}

// Whether there is a `break` of this loop or switch that no jump comes before.
static bool reaches_break(const struct msl_statement *statement) {
    for (; statement; statement = statement->next) {
        bool is_nested =
            statement->kind == MSL_STATEMENT_BLOCK || statement->kind == MSL_STATEMENT_IF;
        if (statement->kind == MSL_STATEMENT_BREAK ||
            (is_nested && reaches_break(statement->body)) ||
            (statement->kind == MSL_STATEMENT_IF && reaches_break(statement->otherwise))) {
            return true;
        }
        if (always_jumps(statement)) {
            return false;
        }
    }
    return false;
}

// Without a default, the cases of an enumeration or a constant may well cover every value.
static bool can_leave_switch(struct msl_checker *checker, const struct msl_statement *statement) {
    expression_ref value = statement->expression;
    bool is_covered =
        value->kind == MSL_EXPRESSION_CONSTANT ||
        (value->kind == MSL_EXPRESSION_CONVERT && value->operands[0]->type->kind == MSL_TYPE_ENUM);
    bool is_known = value->kind == MSL_EXPRESSION_CONSTANT;
    for (const struct msl_statement *label = statement->body; label && !is_known;
         label = label->next) {
        if (reaches_break(label->body) ||
            (!label->next && msl_can_fall_through(checker, label->body))) {
            return true;
        }
        is_covered |= label->is_default;
    }
    return !is_covered;
}

static bool can_complete(struct msl_checker *checker, const struct msl_statement *statement) {
    expression_ref condition = statement->expression;
    switch (statement->kind) {
    case MSL_STATEMENT_BLOCK:
        return msl_can_fall_through(checker, statement->body);
    case MSL_STATEMENT_IF: {
        bool first = msl_can_fall_through(checker, statement->body);
        bool second = msl_can_fall_through(checker, statement->otherwise);
        return first == second ? first : !is_always(checker, condition, second);
    }
    case MSL_STATEMENT_LOOP:
        return (condition && !is_always(checker, condition, true) &&
                (!statement->tests_last || msl_can_fall_through(checker, statement->body))) ||
               reaches_break(statement->body);
    case MSL_STATEMENT_SWITCH:
        return can_leave_switch(checker, statement);
    case MSL_STATEMENT_EXPRESSION:
        return condition->kind != MSL_EXPRESSION_ZERO; // As __builtin_unreachable() is.
    default:
        return statement->kind == MSL_STATEMENT_DECLARE;
    }
}

bool msl_can_fall_through(struct msl_checker *checker, const struct msl_statement *first) {
    while (first && can_complete(checker, first)) {
        first = first->next;
    }
    return first == NULL;
}
