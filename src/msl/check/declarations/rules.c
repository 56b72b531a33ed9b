// Rules that have no bearing on what code means, but without which Apple's compiler rejects it.
#include "msl/check/calls/call.h"
#include "msl/check/expressions/expression.h"
#include "msl/check/expressions/operator.h"
#include "msl/check/initializers/initializer.h"
#include "msl/check/statements/statement.h"

static bool takes_operand_count(enum msl_token_kind token, uint64_t count) {
    switch (token) {
    case TOKEN_LEFT_PAREN:
        return true;
    case TOKEN_EXCLAMATION:
    case TOKEN_TILDE:
    case TOKEN_ARROW:
        return count == 1;
    case TOKEN_PLUS:
    case TOKEN_MINUS:
    case TOKEN_STAR:
    case TOKEN_AMPERSAND:
    case TOKEN_PLUS_PLUS:
    case TOKEN_MINUS_MINUS:
        return count == 1 || count == 2;
    default:
        return count == 2;
    }
}

static void check_operator(struct msl_checker *checker, const struct msl_function *function) {
    const struct msl_function_source *source = function->source;
    bool has_class = source->has_this;
    for (uint64_t i = 0; i < source->type->count; i++) {
        type_ref type = source->type->parameters[i];
        has_class |= msl_can_overload(msl_remove_reference(type));
    }
    if (!has_class) {
        msl_error(checker, function->location,
                  "'%s' needs a parameter of class, enumeration or matrix type", function->name);
    } else if (!takes_operand_count(source->syntax->name->last.operator_token,
                                    function->parameter_count)) {
        msl_error(checker, function->location, "'%s' cannot have %u operands", function->name,
                  function->parameter_count);
    }
}

static void check_stage(struct msl_checker *checker, const struct msl_function *function) {
    const struct msl_function_source *source = function->source;
    unsigned stages =
        source->syntax->specifiers & (SYNTAX_KERNEL | SYNTAX_VERTEX | SYNTAX_FRAGMENT);
    if (__builtin_popcount(stages) > 1) {
        msl_error(checker, function->location,
                  "'%s' can be only one of kernel, vertex and fragment", function->name);
    } else if (stages && source->is_variadic) {
        msl_error(checker, function->location, "the entry point '%s' cannot be variadic",
                  function->name);
    } else if (stages && source->has_this) {
        msl_error(checker, function->location, "the method '%s' cannot be an entry point",
                  function->name);
    }
}

void msl_check_function_rules(struct msl_checker *checker, const struct msl_function *function) {
    const struct msl_function_source *source = function->source;
    if (source->has_faulty_signature) {
        return;
    }
    if (source->syntax->name->last.kind == SYNTAX_NAME_OPERATOR) {
        check_operator(checker, function);
    }
    if (strcmp(function->name, "main") == 0 &&
        source->point.scope->parent == checker->global_scope) {
        msl_error(checker, function->location, "a function cannot be called 'main' in Metal");
    }
    check_stage(checker, function);
    if (!source->has_this && source->this_qualifiers.is_const) {
        msl_error(checker, function->location, "'%s' has no object for its qualifier to apply to",
                  function->name);
    }
    for (uint32_t i = 1; i < function->parameter_count; i++) {
        if (function->parameters[i - 1]->source && !function->parameters[i]->source) {
            msl_error(checker, function->parameters[i]->location,
                      "this parameter needs a default, since the one before it has one");
        }
    }
}

static void check_default_members(struct msl_checker *checker, struct msl_record *record) {
    struct msl_function *constructor = msl_implicit_constructor(checker, record);
    struct saved_context saved = msl_begin_definition(checker, constructor->source->point, NULL);
    checker->context.function = constructor;
    ARRAY_FOR_EACH(field, &record->fields) {
        const struct syntax_declaration *syntax = (*field)->source->syntax;
        if (syntax) {
            msl_check_initializer(checker, (*field)->type, &syntax->variable.initializer);
        }
    }
    msl_end_definition(checker, &saved);
}

void msl_check_unused_defaults(struct msl_checker *checker) {
    const struct msl_unit *unit = checker->unit;
    for (uint32_t i = 0; i < unit->functions.count; i++) {
        const struct msl_function *function = unit->functions.items[i];
        for (uint32_t j = 0; j < function->parameter_count && !function->source->is_templated;
             j++) {
            if (function->parameters[j]->source) {
                msl_default_argument(checker, function->parameters[j]);
            }
        }
    }
    for (uint32_t i = 0; i < unit->records.count; i++) {
        if (unit->records.items[i]->source->has_default_initializers) {
            check_default_members(checker, unit->records.items[i]);
        }
    }
}
