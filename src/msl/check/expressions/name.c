// Names in expressions: of variables, fields, template parameters and functions.
#include "msl/check/calls/call.h"
#include "msl/check/expressions/build.h"
#include "msl/check/expressions/expression.h"
#include "msl/check/expressions/operator.h"
#include "msl/check/names/uses.h"
#include "msl/templates/object_arguments.h"

static expression_ref this_object(struct msl_checker *checker, source_location location) {
    const struct msl_record *listed = checker->context.listed_record;
    if (listed) {
        type_ref type = msl_type_in_space(checker->types, listed->type, MSL_SPACE_THREAD);
        return msl_make_dereference(
            checker,
            msl_make_bound(checker, listed, msl_pointer_type(checker->types, type), location));
    }
    const struct msl_function *function = checker->context.function;
    if (!function || !function->source->has_this) {
        return NULL;
    }
    expression_ref pointer = msl_make_variable(checker, function->parameters[0], location);
    return msl_make_dereference(checker, msl_make_load(checker, pointer));
}

expression_ref msl_current_object(struct msl_checker *checker, source_location location) {
    expression_ref object = this_object(checker, location);
    if (!object || !object->type->record->source->is_closure) {
        return object;
    }
    const struct symbol *capture =
        msl_find_symbol(checker, object->type->record->source->scope, checker->names.this_capture);
    return capture ? msl_field_expression(checker, object, capture->field, location) : NULL;
}

expression_ref msl_field_expression(struct msl_checker *checker, expression_ref object,
                                    const struct msl_field *field, source_location location) {
    if (msl_is_error_type(field->type)) {
        return msl_error_expression(checker);
    }
    return msl_follow_reference(checker, msl_make_member(checker, object, field, location),
                                field->type);
}

static expression_ref report_uncaptured(struct msl_checker *checker, const char *name,
                                        source_location location, source_location declared) {
    msl_error(checker, location, "'%s' belongs to an enclosing function, and is not captured",
              name);
    msl_note(checker, declared, "declared here");
    return msl_error_expression(checker);
}

static expression_ref implied_field(struct msl_checker *checker, const struct symbol *symbol,
                                    source_location location) {
    struct msl_record *record = msl_scope_record(symbol->owner);
    bool is_capture = record->source->is_closure;
    expression_ref object =
        is_capture ? this_object(checker, location) : msl_current_object(checker, location);
    object = object ? msl_make_subobject(checker, object, record) : NULL;
    if (!object && checker->context.is_unevaluated) {
        type_ref type = msl_type_in_space(checker->types, record->type, MSL_SPACE_THREAD);
        object = msl_make_placeholder(checker, msl_reference_type(checker->types, type, false),
                                      location);
    }
    if (object) {
        return msl_field_expression(checker, object, symbol->field, location);
    }
    if (is_capture) {
        return report_uncaptured(checker, symbol->name->text, location, symbol->location);
    }
    return msl_error(checker, location, "member '%s' cannot be used without an object",
                     symbol->name->text);
}

static bool is_stateless(const struct msl_variable *variable) {
    type_ref type = variable->type;
    return type->kind == MSL_TYPE_RECORD && msl_is_empty_record(type->record) &&
           !type->record->needs_destruction;
}

bool msl_needs_no_capture(const struct msl_variable *variable) {
    return !msl_is_automatic(variable) || is_stateless(variable) ||
           (variable->is_immutable && variable->initializer &&
            variable->initializer->kind == MSL_EXPRESSION_CONSTANT);
}

static bool names_local(expression_ref expression, const void *unused) {
    (void)unused;
    return expression->kind == MSL_EXPRESSION_VARIABLE && msl_is_automatic(expression->variable);
}

// A constant of an enclosing function is made afresh where it is used.
static expression_ref foreign_local(struct msl_checker *checker, struct msl_variable *variable,
                                    source_location location) {
    bool is_constant = variable->is_constexpr && variable->initializer &&
                       variable->type->kind != MSL_TYPE_REFERENCE &&
                       !msl_contains_expression(variable->initializer, names_local, NULL);
    if (!msl_needs_no_capture(variable) && !is_constant) {
        return report_uncaptured(checker, variable->name, location, variable->location);
    }
    expression_ref value = is_stateless(variable) ? msl_make_zero(checker, variable->type, location)
                                                  : variable->initializer;
    return msl_node(checker, MSL_EXPRESSION_TEMPORARY,
                    msl_type_in_space(checker->types, variable->type, MSL_SPACE_THREAD), location,
                    &value, 1);
}

static expression_ref variable_expression(struct msl_checker *checker,
                                          struct msl_variable *variable, source_location location) {
    if (!variable || !msl_prepare_variable(checker, variable, location)) {
        return msl_error_expression(checker);
    }
    if (msl_is_automatic(variable) && variable->function != checker->context.function &&
        !checker->context.is_unevaluated) {
        return foreign_local(checker, variable, location);
    }
    return msl_follow_reference(checker, msl_make_variable(checker, variable, location),
                                variable->type);
}

name_ref msl_pack_capture_name(struct msl_checker *checker, const struct symbol *pack,
                               uint32_t index) {
    const char *name = arena_format(checker->arena, "%s...[%u]", pack->name->text, index);
    return msl_intern_string(checker->identifiers, name);
}

expression_ref msl_pack_element(struct msl_checker *checker, const struct symbol *pack,
                                uint32_t index, source_location location) {
    struct msl_variable *variable = pack->pack->variables.items[index];
    struct lookup capture = {0};
    if (variable->function != checker->context.function) {
        msl_lookup(checker, msl_pack_capture_name(checker, pack, index), LOOKUP_ANYTHING, &capture);
    }
    return capture.symbol ? implied_field(checker, capture.symbol, location)
                          : variable_expression(checker, variable, location);
}

static expression_ref current_pack_element(struct msl_checker *checker, const struct symbol *symbol,
                                           source_location location) {
    uint32_t position = checker->context.pack_position;
    if (position == 0 || position > symbol->pack->variables.count) {
        return msl_error(checker, location, "the pack '%s' must be expanded with '...'",
                         symbol->name->text);
    }
    return msl_pack_element(checker, symbol, position - 1, location);
}

static expression_ref argument_expression(struct msl_checker *checker, const struct symbol *symbol,
                                          source_location location) {
    const struct msl_argument *argument = msl_symbol_argument(checker, symbol, location);
    if (!argument) {
        return msl_error_expression(checker);
    }
    if (argument->kind == MSL_ARGUMENT_OBJECT) {
        return msl_object_argument_value(checker, argument, location);
    }
    if (argument->kind == MSL_ARGUMENT_FUNCTION && argument->function->source->has_this) {
        return msl_point_at_method(checker, argument->function, location);
    }
    if (argument->kind != MSL_ARGUMENT_INTEGER) {
        return msl_error(checker, location, "'%s' does not refer to a value", symbol->name->text);
    }
    if (msl_is_member_pointer(checker, argument->type)) {
        return msl_make_member_pointer(checker, argument->type, argument->value, location);
    }
    return msl_make_constant(checker, argument->type, (union msl_constant){argument->value},
                             location);
}

// A binding is part of a hidden variable, which only its own function has.
static expression_ref binding_expression(struct msl_checker *checker, const struct symbol *symbol,
                                         source_location location) {
    expression_ref root = symbol->binding;
    while (root->operand_count > 0) {
        root = root->operands[0];
    }
    if (root->kind == MSL_EXPRESSION_VARIABLE && !checker->context.is_unevaluated &&
        root->variable->function != checker->context.function) {
        return report_uncaptured(checker, symbol->name->text, location, symbol->location);
    }
    return symbol->binding;
}

expression_ref msl_symbol_expression(struct msl_checker *checker, const struct symbol *symbol,
                                     source_location location) {
    switch (symbol->kind) {
    case SYMBOL_VARIABLE:
        return variable_expression(checker, symbol->variable, location);
    case SYMBOL_VARIABLE_PACK:
        return current_pack_element(checker, symbol, location);
    case SYMBOL_FIELD:
        return implied_field(checker, symbol, location);
    case SYMBOL_ENUMERATOR:
        return msl_make_constant(checker, symbol->enumerator->type,
                                 (union msl_constant){symbol->enumerator->value}, location);
    case SYMBOL_BINDING:
        return binding_expression(checker, symbol, location);
    case SYMBOL_ARGUMENT:
        return argument_expression(checker, symbol, location);
    default:
        return msl_error(checker, location, "'%s' does not refer to a value", symbol->name->text);
    }
}

static void begin_overloads(struct msl_overloads *overloads, name_ref name, bool is_qualified) {
    overloads->name = name;
    overloads->location = 0;
    overloads->object = NULL;
    overloads->arguments = NULL;
    overloads->argument_count = 0;
    overloads->has_arguments = false;
    overloads->is_qualified = is_qualified;
}

void msl_find_overloads(struct msl_checker *checker, struct msl_scope *scope, name_ref name,
                        struct msl_overloads *overloads) {
    begin_overloads(overloads, name, scope != NULL);
    if (scope) {
        msl_lookup_in(checker, scope, name, LOOKUP_ANYTHING, &overloads->lookup);
    } else {
        msl_lookup(checker, name, LOOKUP_NON_MEMBERS, &overloads->lookup);
    }
}

// A copy of `symbol` that stands for `function`, ahead of the chain `rest`.
static struct symbol *link_function(struct msl_checker *checker, const struct symbol *symbol,
                                    struct msl_function *function, struct symbol *rest) {
    struct symbol *copy = msl_prepend_overload(checker, symbol, rest);
    copy->kind = SYMBOL_FUNCTION;
    copy->function = function;
    return copy;
}

// All conversion functions share one name, so `operator T` keeps those that give T.
static expression_ref keep_conversions_to(struct msl_checker *checker,
                                          const struct syntax_name_part *part,
                                          struct lookup *lookup) {
    type_ref type = msl_resolve_type(checker, part->type)->unqualified;
    struct symbol *kept = NULL;
    for (const struct symbol *symbol = lookup->symbol; symbol; symbol = symbol->overload) {
        struct msl_function *function =
            symbol->kind == SYMBOL_FUNCTION
                ? symbol->function
                : msl_specialize_conversion(checker, symbol->template_of, type);
        if (function && function->result == type) {
            kept = link_function(checker, symbol, function, kept);
        }
    }
    *lookup = msl_lookup_of(kept);
    return kept ? NULL
                : msl_error(checker, part->location, "there is no conversion function to '%s'",
                            msl_spell(checker, type));
}

expression_ref msl_refine_overloads(struct msl_checker *checker,
                                    const struct syntax_name_part *part,
                                    struct msl_overloads *overloads) {
    if (part->kind == SYNTAX_NAME_CONVERSION) {
        return keep_conversions_to(checker, part, &overloads->lookup);
    }
    if (!part->has_template_arguments) {
        return NULL;
    }
    SMALL_LIST(argument_list, arguments, 16);
    if (!msl_resolve_arguments(checker, &part->template_arguments, &arguments)) {
        return msl_error_expression(checker);
    }
    overloads->has_arguments = true;
    overloads->argument_count = arguments.count;
    overloads->arguments =
        msl_intern_list(checker->types, arguments.items, arguments.count * sizeof *arguments.items);
    return NULL;
}

// Makes a template parameter that stands for a function the only one in the set.
static bool take_function_argument(struct msl_checker *checker, struct msl_overloads *overloads) {
    const struct symbol *symbol = overloads->lookup.symbol;
    if (symbol->kind != SYMBOL_ARGUMENT || symbol->argument->kind != MSL_ARGUMENT_FUNCTION ||
        symbol->argument->function->source->has_this) {
        return false;
    }
    overloads->lookup =
        msl_lookup_of(link_function(checker, symbol, symbol->argument->function, NULL));
    overloads->is_qualified = true;
    return true;
}

expression_ref msl_value_of_name(struct msl_checker *checker, const struct symbol *symbol,
                                 const struct syntax_name_part *part) {
    if (symbol->kind == SYMBOL_TEMPLATE && symbol->template_of->source->kind == TEMPLATE_VARIABLE) {
        return variable_expression(
            checker, msl_specialize_variable(checker, symbol->template_of, part), part->location);
    }
    if (part->has_template_arguments) {
        return msl_error(checker, part->location, "'%s' is not a template", symbol->name->text);
    }
    return msl_symbol_expression(checker, symbol, part->location);
}

static const char *plain_function_name(struct msl_checker *checker) {
    const struct msl_function *function = checker->context.function;
    while (function && function->source->record &&
           function->source->record->source->enclosing_function) {
        function = function->source->record->source->enclosing_function;
    }
    if (!function || !function->source->syntax) {
        return function ? function->name : "";
    }
    switch (function->source->syntax->name->last.kind) {
    case SYNTAX_NAME_DESTRUCTOR:
        return arena_format(checker->arena, "~%s", function->source->record->name);
    case SYNTAX_NAME_CONVERSION:
        return arena_format(checker->arena, "operator %s",
                            msl_type_name(checker->arena, function->source->type->element));
    default:
        return function->name;
    }
}

// `__func__`, or NULL for any other name.
static expression_ref predefined_name(struct msl_checker *checker,
                                      const struct syntax_name_part *part) {
    if (strcmp(part->identifier->text, "__func__") != 0 &&
        strcmp(part->identifier->text, "__FUNCTION__") != 0) {
        return NULL;
    }
    const char *name = plain_function_name(checker);
    return msl_make_string(checker, msl_basic(checker, MSL_TYPE_CHAR), name, strlen(name),
                           part->location);
}

expression_ref msl_check_name(struct msl_checker *checker, const struct syntax_name *name,
                              struct msl_overloads *overloads, type_ref *type) {
    const struct syntax_name_part *part = &name->last;
    struct msl_scope *scope = NULL;
    begin_overloads(overloads, part->identifier, syntax_name_is_qualified(name));
    overloads->location = part->location;
    enum name_status status =
        msl_resolve_name(checker, name, LOOKUP_ANYTHING, &overloads->lookup, &scope);
    if (status == NAME_UNKNOWN && !scope) {
        expression_ref predefined = predefined_name(checker, part);
        // Argument-dependent lookup may still find any other name.
        return predefined ? predefined : msl_refine_overloads(checker, part, overloads);
    }
    if (status == NAME_UNKNOWN) {
        msl_report_unknown_name(checker, scope, part->identifier, part->location);
    }
    if (status != NAME_FOUND) {
        return msl_error_expression(checker);
    }
    const struct symbol *symbol = overloads->lookup.symbol;
    if (msl_is_function_symbol(symbol) || symbol->kind == SYMBOL_BUILTIN ||
        take_function_argument(checker, overloads)) {
        if (symbol->owner->kind == SCOPE_RECORD) {
            overloads->object = msl_current_object(checker, part->location);
            overloads->is_qualified = true;
        }
        overloads->is_qualified |= symbol->owner->kind == SCOPE_BLOCK;
        return msl_refine_overloads(checker, part, overloads);
    }
    *type = msl_symbol_type(checker, symbol, part);
    if (*type && msl_is_error_type(*type)) {
        *type = NULL;
        return msl_error_expression(checker);
    }
    return *type ? NULL : msl_value_of_name(checker, symbol, part);
}
