// Warns of variables, parameters and functions that nothing names, by Clang's rules.
//
// The parser counts the mentions, since it also sees the code that is never checked: a discarded
// branch of `if constexpr`, or a template that nothing instantiates.
#include "msl/check/declarations/declaration.h"
#include "msl/check/expressions/build.h"

static bool may_go_unused(const struct msl_attribute *attributes) {
    return msl_find_attribute(attributes, "unused") || msl_find_attribute(attributes, "used") ||
           msl_find_attribute(attributes, "maybe_unused") ||
           msl_find_attribute(attributes, "gnu::unused");
}

// An object may be declared only so that its constructor or destructor runs. Matrices have
// constructors in Apple's library.
static bool may_have_side_effects(const struct msl_variable *variable) {
    const struct msl_record *record = msl_element_record(variable->type);
    expression_ref initializer = variable->initializer;
    if (variable->type->kind == MSL_TYPE_MATRIX) {
        return initializer && (initializer->kind == MSL_EXPRESSION_COMPOSE ||
                               initializer->kind == MSL_EXPRESSION_DIAGONAL);
    }
    return record && (record->needs_destruction ||
                      (initializer && !variable->is_constexpr && record->source->has_constructors &&
                       msl_has_effects(initializer)));
}

static bool is_in_main_file(const struct msl_checker *checker, source_location location) {
    const struct source_file *file = source_resolve(checker->diagnostics->sources, location).file;
    return file && !file->included_at;
}

void msl_warn_of_unused_variable(struct msl_checker *checker, const struct msl_variable *variable,
                                 const struct syntax_declaration *syntax) {
    const struct syntax_mentions *mentions = syntax->mentions;
    if (!mentions || mentions->count > mentions->assignment_count || syntax->is_system ||
        may_go_unused(variable->attributes) || msl_is_error_type(variable->type) ||
        variable->link_name || (syntax->specifiers & SYNTAX_EXTERN) ||
        may_have_side_effects(variable)) {
        return;
    }
    if (!checker->context.function) {
        if (!variable->attributes && is_in_main_file(checker, variable->location)) {
            msl_warning(checker, MSL_WARNING_UNUSED_CONSTANT, variable->location,
                        "unused variable '%s'", variable->name);
        }
    } else if (mentions->count == 0) {
        msl_warning(checker, MSL_WARNING_UNUSED_VARIABLE, variable->location,
                    "unused variable '%s'", variable->name);
    } else if (variable->type->kind != MSL_TYPE_REFERENCE &&
               variable->type->kind != MSL_TYPE_RECORD && variable->type->kind != MSL_TYPE_MATRIX &&
               !variable->type->qualifiers.is_volatile) {
        msl_warning(checker, MSL_WARNING_UNUSED_BUT_SET, variable->location,
                    "variable '%s' set but not used", variable->name);
    }
}

void msl_warn_of_unused_parameters(struct msl_checker *checker,
                                   const struct msl_function *function) {
    ARRAY_FOR_EACH(syntax, &function->source->syntax->type->signature->parameters) {
        if (!syntax->mentions || syntax->mentions->count > 0 || syntax->is_pack) {
            continue;
        }
        const struct symbol *symbol =
            msl_find_symbol(checker, function->source->point.scope, syntax->name);
        if (symbol && symbol->kind == SYMBOL_VARIABLE &&
            !may_go_unused(symbol->variable->attributes)) {
            msl_warning(checker, MSL_WARNING_UNUSED_PARAMETER, syntax->location,
                        "unused parameter '%s'", syntax->name->text);
        }
    }
}

static bool is_unused(const struct msl_checker *checker, const struct msl_function *function) {
    const struct msl_function_source *source = function->source;
    const struct syntax_declaration *syntax = source->syntax;
    if (source->is_used || source->record || source->template_of || function->stage ||
        !syntax->mentions || syntax->mentions->count > 0 || may_go_unused(function->attributes)) {
        return false;
    }
    bool is_internal = (syntax->specifiers & SYNTAX_STATIC) ||
                       msl_enclosing_namespace(source->point.scope)->details->is_internal;
    bool is_inline = (syntax->specifiers & (SYNTAX_INLINE | SYNTAX_CONSTEXPR)) != 0;
    return is_internal && (!is_inline || is_in_main_file(checker, function->location));
}

void msl_warn_of_unused_functions(struct msl_checker *checker) {
    ARRAY_FOR_EACH(function, &checker->unit->functions) {
        if (is_unused(checker, *function)) {
            msl_warning(checker, MSL_WARNING_UNUSED_FUNCTION, (*function)->location,
                        "unused function '%s'", (*function)->name);
        }
    }
}
