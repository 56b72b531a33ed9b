// Follows a name through its qualifiers to a symbol, and a symbol to its type.
#include "msl/check/names/uses.h"
#include "msl/templates/template.h"

const struct msl_argument *msl_symbol_argument(struct msl_checker *checker,
                                               const struct symbol *symbol,
                                               source_location location) {
    const struct msl_argument *argument = symbol->argument;
    if (argument->kind == MSL_ARGUMENT_TYPE && msl_is_error_type(argument->type)) {
        checker->fault_count++;
        return NULL;
    }
    if (argument->kind != MSL_ARGUMENT_PACK) {
        return argument;
    }
    uint32_t position = checker->context.pack_position;
    if (position == 0 || position > argument->value) {
        msl_error(checker, location, "the pack '%s' must be expanded with '...'",
                  symbol->name->text);
        return NULL;
    }
    return &argument->pack[position - 1];
}

// The template that `symbol<...>` means, or NULL.
static struct msl_template *symbol_template(const struct symbol *symbol,
                                            const struct msl_argument *argument) {
    if (argument) {
        return argument->kind == MSL_ARGUMENT_TEMPLATE ? argument->template_of : NULL;
    }
    if (symbol->kind == SYMBOL_TYPE && symbol->type->kind == MSL_TYPE_RECORD &&
        symbol->owner == symbol->type->record->source->scope) {
        return symbol->type->record->source->template_of; // A specialization's own name.
    }
    return symbol->kind == SYMBOL_TEMPLATE ? symbol->template_of : NULL;
}

static bool is_faulty(type_ref type) {
    type = msl_innermost_pointee(type);
    return msl_is_error_type(type) ||
           (type->kind == MSL_TYPE_RECORD && type->record->source->is_faulty);
}

type_ref msl_symbol_type(struct msl_checker *checker, const struct symbol *symbol,
                         const struct syntax_name_part *part) {
    const struct msl_argument *argument = NULL;
    type_ref type = symbol->kind == SYMBOL_TYPE ? symbol->type : NULL;
    if (symbol->kind == SYMBOL_ARGUMENT) {
        argument = msl_symbol_argument(checker, symbol, part->location);
        if (!argument) {
            return msl_error_type(checker);
        }
        type = argument->kind == MSL_ARGUMENT_TYPE ? argument->type : NULL;
    }
    if (type && (!part->has_template_arguments || msl_is_error_type(type))) {
        checker->fault_count += is_faulty(type);
        return type;
    }
    struct msl_template *template_of = symbol_template(symbol, argument);
    if (template_of && template_of->source->kind != TEMPLATE_VARIABLE) {
        return msl_specialize_type(checker, template_of, part);
    }
    if (type && type->is_pattern) {
        return msl_specialize_parameter(checker, type, part);
    }
    return type ? msl_type_error(checker, part->location, "'%s' is not a template",
                                 symbol->name->text)
                : NULL;
}

static enum name_status scope_of_type(struct msl_checker *checker, type_ref type,
                                      source_location location, struct msl_scope **scope) {
    if (type->is_pattern) {
        return NAME_DEPENDENT;
    }
    if (type->kind == MSL_TYPE_ENUM) {
        *scope = type->enumeration->scope;
        return NAME_FOUND;
    }
    if (type->kind == MSL_TYPE_RECORD) {
        *scope = type->record->source->scope;
        bool is_open = type->record->source->progress == PROGRESS_UNDER_WAY;
        return is_open || msl_require_complete(checker, type, location) ? NAME_FOUND : NAME_FAULTY;
    }
    if (!msl_is_error_type(type)) {
        msl_error(checker, location, "'%s' cannot come before '::', since it has no members",
                  msl_spell(checker, type));
    }
    return NAME_FAULTY;
}

static void look_up(struct msl_checker *checker, struct msl_scope *scope, name_ref name,
                    enum lookup_filter filter, struct lookup *result) {
    msl_watch_for_cursor(checker, name, scope, NULL);
    if (scope) {
        msl_lookup_in(checker, scope, name, filter, result);
    } else {
        msl_lookup(checker, name, filter, result);
    }
}

static enum name_status enter_qualifier(struct msl_checker *checker,
                                        const struct syntax_name_part *part,
                                        struct msl_scope **scope) {
    if (part->kind == SYNTAX_NAME_DECLTYPE) {
        return scope_of_type(checker, msl_resolve_type(checker, part->type), part->location, scope);
    }
    struct lookup lookup;
    look_up(checker, *scope, part->identifier, LOOKUP_TYPES, &lookup);
    if (!lookup.symbol) {
        msl_report_unknown_name(checker, *scope, part->identifier, part->location);
        return NAME_FAULTY;
    }
    if (!msl_check_use(checker, &lookup, part->location)) {
        return NAME_FAULTY;
    }
    if (lookup.symbol->kind == SYMBOL_NAMESPACE) {
        *scope = lookup.symbol->scope;
        return NAME_FOUND;
    }
    type_ref type = msl_symbol_type(checker, lookup.symbol, part);
    if (!type) {
        type = msl_type_error(checker, part->location, "'%s' is not a class or a namespace",
                              part->identifier->text);
    }
    return scope_of_type(checker, type, part->location, scope);
}

enum name_status msl_resolve_qualifiers(struct msl_checker *checker, const struct syntax_name *name,
                                        struct msl_scope **scope) {
    enum name_status status = NAME_FOUND;
    *scope = name->is_global ? checker->global_scope : NULL;
    for (uint32_t i = 0; i < name->qualifiers.count && status == NAME_FOUND; i++) {
        status = enter_qualifier(checker, &name->qualifiers.items[i], scope);
    }
    return status;
}

enum name_status msl_resolve_name(struct msl_checker *checker, const struct syntax_name *name,
                                  enum lookup_filter filter, struct lookup *result,
                                  struct msl_scope **scope) {
    result->symbol = NULL;
    enum name_status status = msl_resolve_qualifiers(checker, name, scope);
    if (status != NAME_FOUND) {
        return status;
    }
    look_up(checker, *scope, name->last.identifier, filter, result);
    if (!result->symbol) {
        return NAME_UNKNOWN;
    }
    return msl_check_use(checker, result, name->last.location) ? NAME_FOUND : NAME_FAULTY;
}

type_ref msl_expression_as_type(struct msl_checker *checker,
                                const struct syntax_expression *expression) {
    if (expression->kind != SYNTAX_EXPRESSION_NAME) {
        return NULL;
    }
    struct lookup lookup;
    struct msl_scope *scope;
    enum name_status status =
        msl_resolve_name(checker, expression->name, LOOKUP_ANYTHING, &lookup, &scope);
    if (status == NAME_FAULTY) {
        return msl_error_type(checker);
    }
    return status == NAME_FOUND ? msl_symbol_type(checker, lookup.symbol, &expression->name->last)
                                : NULL;
}
