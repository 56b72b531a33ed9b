// Searches typed trees.
#include "msl/types/tree.h"

static void visit_tree(const struct msl_expression *expression, msl_visitor *visit, void *context) {
    if (expression) {
        visit(context, expression);
        if (expression->kind == MSL_EXPRESSION_STATEMENTS) {
            msl_visit_expressions(expression->statements, visit, context);
        }
        for (uint32_t i = 0; i < expression->operand_count; i++) {
            visit_tree(expression->operands[i], visit, context);
        }
    }
}

void msl_visit_expressions(const struct msl_statement *statement, msl_visitor *visit,
                           void *context) {
    for (; statement; statement = statement->next) {
        visit_tree(statement->expression, visit, context);
        msl_visit_expressions(statement->body, visit, context);
        if (statement->kind == MSL_STATEMENT_IF) {
            msl_visit_expressions(statement->otherwise, visit, context);
        } else if (statement->kind == MSL_STATEMENT_LOOP) {
            visit_tree(statement->step, visit, context);
        } else if (statement->kind == MSL_STATEMENT_DECLARE) {
            visit_tree(statement->variable->initializer, visit, context);
        }
    }
}

bool msl_contains_jump(const struct msl_statement *statement, enum msl_statement_kind kind) {
    if (statement->kind == kind) {
        return true;
    }
    if (statement->kind == MSL_STATEMENT_LOOP && kind == MSL_STATEMENT_CONTINUE) {
        return false;
    }
    for (const struct msl_statement *inner = statement->body; inner; inner = inner->next) {
        if (msl_contains_jump(inner, kind)) {
            return true;
        }
    }
    return statement->kind == MSL_STATEMENT_IF && statement->otherwise &&
           msl_contains_jump(statement->otherwise, kind);
}

bool msl_has_effects(const struct msl_expression *expression) {
    switch (expression->kind) {
    case MSL_EXPRESSION_ASSIGN:
    case MSL_EXPRESSION_UPDATE:
    case MSL_EXPRESSION_CALL:
    case MSL_EXPRESSION_INDIRECT_CALL:
    case MSL_EXPRESSION_CONSTRUCT:
    case MSL_EXPRESSION_INTRINSIC:
    case MSL_EXPRESSION_STATEMENTS:
        return true;
    default:
        break;
    }
    for (uint32_t i = 0; i < expression->operand_count; i++) {
        if (msl_has_effects(expression->operands[i])) {
            return true;
        }
    }
    return false;
}

bool msl_contains_expression(const struct msl_expression *expression, msl_expression_test *matches,
                             const void *context) {
    for (uint32_t i = 0; i < expression->operand_count; i++) {
        if (msl_contains_expression(expression->operands[i], matches, context)) {
            return true;
        }
    }
    return matches(expression, context);
}

const struct msl_variable *msl_root_variable(const struct msl_expression *place) {
    while (place->kind == MSL_EXPRESSION_MEMBER || place->kind == MSL_EXPRESSION_INDEX ||
           place->kind == MSL_EXPRESSION_SWIZZLE) {
        place = place->operands[0];
    }
    return place->kind == MSL_EXPRESSION_VARIABLE ? place->variable : NULL;
}
