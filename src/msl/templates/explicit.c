// Explicit specializations of function templates, and explicit instantiations.
#include "msl/check/calls/call.h"
#include "msl/check/expressions/expression.h"
#include "msl/check/names/uses.h"
#include "msl/check/statements/statement.h"
#include "msl/templates/template.h"

// Keeps only the templates whose `this` is like the method's.
static void filter_templates(struct msl_checker *checker, struct lookup *lookup,
                             const struct msl_function *method) {
    struct symbol *kept = NULL;
    for (uint32_t i = 0; lookup->symbol && i < lookup->chain_count; i++) {
        for (const struct symbol *symbol = lookup->chains[i]; symbol; symbol = symbol->overload) {
            if (symbol->kind != SYMBOL_FUNCTION_TEMPLATE) {
                continue;
            }
            const struct msl_function *pattern = msl_function_pattern(checker, symbol->template_of);
            if (!method || msl_have_same_this(pattern, method)) {
                kept = msl_prepend_overload(checker, symbol, kept);
            }
        }
    }
    *lookup = msl_lookup_of(kept);
}

// The specialization of type `type` that a declaration names. `scope` is NULL to look from here.
static struct msl_function *find_specialization(struct msl_checker *checker,
                                                struct msl_scope *scope,
                                                const struct syntax_declaration *syntax,
                                                type_ref type, const struct msl_function *method) {
    const struct syntax_name_part *part = &syntax->name->last;
    SMALL_LIST(argument_list, arguments, 16);
    struct msl_overloads overloads;
    msl_find_overloads(checker, scope, msl_declared_name(checker, syntax), &overloads);
    if (!msl_resolve_arguments(checker, &part->template_arguments, &arguments)) {
        return NULL;
    }
    filter_templates(checker, &overloads.lookup, method);
    overloads.arguments = arguments.items;
    overloads.argument_count = arguments.count;
    overloads.has_arguments = true;
    overloads.location = part->location;
    return msl_select_function(checker, &overloads, type, part->location);
}

static void report_no_template(struct msl_checker *checker, const struct syntax_declaration *syntax,
                               type_ref type) {
    if (msl_is_lost_name(checker->dialect->editor, syntax->name->last.identifier)) {
        return;
    }
    msl_error(
        checker, syntax->name->last.location,
        "no function template named '%s' has a specialization of type '%s' with these arguments",
        syntax->name->last.identifier->text, msl_spell(checker, type));
}

// Each enclosing class that comes from a template takes one `template <>`. Only a further one is
// for a member template.
static bool names_ordinary_member(const struct syntax_declaration *syntax,
                                  struct msl_scope *scope) {
    const struct syntax_name *name = msl_strip_template_headers(syntax)->name;
    for (; scope->kind == SCOPE_RECORD && syntax->kind == SYNTAX_DECLARATION_TEMPLATE;
         scope = msl_home_scope(scope->parent)) {
        const struct msl_record *record = msl_scope_record(scope);
        if (record->arguments && !record->source->is_specialized) {
            syntax = syntax->generic.declaration;
        }
    }
    return syntax->kind != SYNTAX_DECLARATION_TEMPLATE && syntax_name_is_qualified(name) &&
           !name->last.has_template_arguments;
}

void msl_declare_function_specialization(struct msl_checker *checker,
                                         const struct syntax_declaration *syntax) {
    uint32_t fault_count = checker->fault_count;
    struct msl_scope *home = msl_home_scope(checker->context.point.scope);
    bool is_ordinary = names_ordinary_member(syntax, home);
    syntax = msl_strip_template_headers(syntax);
    if (is_ordinary) {
        msl_declare_function(checker, syntax);
        return;
    }
    struct msl_function *written = msl_new_function(checker, syntax, false);
    struct msl_function *function =
        checker->fault_count != fault_count
            ? NULL
            : find_specialization(checker, home->kind == SCOPE_RECORD ? home : NULL, syntax,
                                  written->source->type, written);
    if (!function && checker->fault_count == fault_count) {
        report_no_template(checker, syntax, written->source->type);
    }
    if (!function) {
        return;
    }
    if (function->source->is_specialized && function->has_definition) {
        if (written->has_definition) {
            msl_report_redefinition(checker, function->name, written->location, function->location);
        }
        return;
    }
    if (written->source->has_this && !function->source->has_this) {
        written = msl_new_function(checker, syntax, true);
    }
    msl_adopt_definition(checker, function, written);
    function->is_constexpr = written->is_constexpr;
    function->source->is_specialized = true;
    function->source->is_templated = written->source->is_templated;
    if (function->has_definition && !written->source->is_templated && !written->is_from_library) {
        function->is_instantiated = true;
        msl_list_function(checker, function, written->attributes, written->location);
    }
}

static void instantiate_function(struct msl_checker *checker,
                                 const struct syntax_declaration *syntax, type_ref type) {
    uint32_t fault_count = checker->fault_count;
    struct msl_scope *scope;
    if (msl_resolve_qualifiers(checker, syntax->name, &scope) != NAME_FOUND) {
        return;
    }
    const struct msl_record *record = scope ? msl_scope_record(scope) : NULL;
    struct msl_function *function = find_specialization(checker, scope, syntax, type, NULL);
    if (!function) {
        if (checker->fault_count == fault_count && !(record && record->arguments)) {
            report_no_template(checker, syntax, type);
        }
        return;
    }
    const struct msl_attribute *attributes = msl_check_attributes(checker, &syntax->attributes);
    function->attributes = msl_join_attributes(checker, attributes, function->attributes);
    function->stage = function->stage ? function->stage : msl_declared_stage(syntax, attributes);
    if (function->stage != MSL_STAGE_NONE) {
        msl_check_feature(checker, MSL_FEATURE_CONSTRUCT, MSL_TEMPLATED_ENTRY_POINT,
                          syntax->location);
    }
    if (msl_use_function(checker, function, syntax->name->location)) {
        function->is_instantiated = true;
        msl_list_function(checker, function, function->attributes, syntax->name->location);
    }
}

void msl_declare_instantiation(struct msl_checker *checker,
                               const struct syntax_declaration *syntax) {
    const struct syntax_declaration *inner = syntax->generic.declaration;
    if (((syntax->specifiers | inner->specifiers) & SYNTAX_EXTERN) || !inner->name) {
        return;
    }
    if (inner->kind == SYNTAX_DECLARATION_RECORD) {
        struct syntax_type named = {
            .kind = SYNTAX_TYPE_NAME, .location = inner->location, .name = inner->name};
        msl_require_complete(checker, msl_resolve_type(checker, &named), inner->location);
        return;
    }
    if (inner->kind != SYNTAX_DECLARATION_FUNCTION && inner->kind != SYNTAX_DECLARATION_VARIABLE) {
        msl_error(checker, syntax->location, "this cannot be instantiated");
        return;
    }
    type_ref type = msl_resolve_type(checker, inner->type);
    if (type->kind == MSL_TYPE_FUNCTION) {
        instantiate_function(checker, inner, type);
    } else if (!msl_is_error_type(type)) {
        struct syntax_expression name = {
            .kind = SYNTAX_EXPRESSION_NAME, .location = inner->location, .name = inner->name};
        msl_require_operand(checker, msl_check_expression(checker, &name));
    }
}
