// The type that decltype gives for an expression.
#include "msl/check/calls/call.h"
#include "msl/check/expressions/expression.h"
#include "msl/templates/template.h"

static type_ref without_thread(struct msl_checker *checker, type_ref type) {
    return type->qualifiers.space == MSL_SPACE_THREAD
               ? msl_type_in_space(checker->types, type, MSL_SPACE_NONE)
               : type;
}

// The type that a variable or a field was declared with, or NULL if the place is neither.
static type_ref declared_type(expression_ref place) {
    if (place->kind == MSL_EXPRESSION_DEREFERENCE &&
        place->operands[0]->kind == MSL_EXPRESSION_LOAD) {
        place = place->operands[0]->operands[0];
    }
    if (place->kind == MSL_EXPRESSION_MEMBER) {
        type_ref captured = place->field->source->captured_type;
        return captured ? captured : place->field->type;
    }
    return place->kind == MSL_EXPRESSION_VARIABLE ? place->variable->type : NULL;
}

static type_ref function_type_of(struct msl_checker *checker, const struct msl_overloads *overloads,
                                 source_location location) {
    const struct msl_function *function = msl_select_function(checker, overloads, NULL, location);
    if (function) {
        return function->source->type;
    }
    msl_error(checker, location, "'%s' does not name a single function", overloads->name->text);
    msl_explain_selection(checker, overloads, location);
    return msl_error_type(checker);
}

type_ref msl_decltype_of(struct msl_checker *checker, expression_ref expression, bool is_name) {
    if (expression->kind == MSL_EXPRESSION_OVERLOADS) {
        return function_type_of(checker, expression->overloads, expression->location);
    }
    expression = msl_require_operand(checker, expression);
    if (!expression->is_place || expression->kind == MSL_EXPRESSION_SWIZZLE) {
        return expression->type->unqualified;
    }
    if (is_name) {
        type_ref declared = declared_type(expression);
        return without_thread(checker, declared ? declared : expression->type);
    }
    return msl_reference_type(checker->types, expression->type, expression->is_expiring);
}

type_ref msl_decltype(struct msl_checker *checker, const struct syntax_expression *syntax) {
    if (msl_is_dependent(checker, syntax)) {
        return msl_dependent_type(checker);
    }
    return msl_decltype_of(checker, msl_check_unevaluated(checker, syntax),
                           msl_is_plain_name(syntax));
}

bool msl_is_plain_name(const struct syntax_expression *syntax) {
    return !syntax->is_parenthesized &&
           (syntax->kind == SYNTAX_EXPRESSION_NAME || syntax->kind == SYNTAX_EXPRESSION_MEMBER);
}
