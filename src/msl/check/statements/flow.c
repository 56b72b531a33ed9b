// Works out whether control can reach the end of a function. Where that is in doubt, the answer
// is no, since it leads only to a warning.
#include "msl/check/declarations/declaration.h"
#include "msl/check/statements/statement.h"

// Whether a `break` in these statements leaves the loop or the switch that they are in.
static bool has_break(const struct msl_statement *statement) {
    for (; statement; statement = statement->next) {
        bool has_own_breaks =
            statement->kind == MSL_STATEMENT_LOOP || statement->kind == MSL_STATEMENT_SWITCH;
        if (statement->kind == MSL_STATEMENT_BREAK ||
            (!has_own_breaks && has_break(statement->body)) ||
            (statement->kind == MSL_STATEMENT_IF && has_break(statement->otherwise))) {
            return true;
        }
    }
    return false;
}

static bool is_constant(expression_ref condition, bool value) {
    return condition->kind == MSL_EXPRESSION_CONSTANT && condition->constant.integer == value;
}

static bool can_complete(const struct msl_statement *statement) {
    expression_ref condition = statement->expression;
    switch (statement->kind) {
    case MSL_STATEMENT_BLOCK:
        return msl_can_fall_through(statement->body);
    case MSL_STATEMENT_IF:
        return (!is_constant(condition, false) && msl_can_fall_through(statement->body)) ||
               (!is_constant(condition, true) && msl_can_fall_through(statement->otherwise));
    case MSL_STATEMENT_LOOP:
        return has_break(statement->body) ||
               (condition && !is_constant(condition, true) &&
                (!statement->tests_last || msl_can_fall_through(statement->body)));
    case MSL_STATEMENT_SWITCH:
        return has_break(statement->body); // Its cases may well cover every value that occurs.
    case MSL_STATEMENT_EXPRESSION:
        return condition->kind != MSL_EXPRESSION_ZERO; // As __builtin_unreachable() is.
    default:
        return statement->kind == MSL_STATEMENT_DECLARE;
    }
}

bool msl_can_fall_through(const struct msl_statement *first) {
    while (first && can_complete(first)) {
        first = first->next;
    }
    return first == NULL;
}
