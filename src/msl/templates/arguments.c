// Template arguments: evaluates them, pairs them with parameters, and binds their names.
#include "msl/check/calls/call.h"
#include "msl/check/expressions/build.h"
#include "msl/check/expressions/expression.h"
#include "msl/check/expressions/operator.h"
#include "msl/templates/object_arguments.h"

static const struct msl_argument no_argument = {MSL_ARGUMENT_NONE};

bool msl_is_pattern_argument(const struct msl_argument *argument) {
    for (int64_t i = 0; argument->kind == MSL_ARGUMENT_PACK && i < argument->value; i++) {
        if (msl_is_pattern_argument(&argument->pack[i])) {
            return true;
        }
    }
    return argument->kind == MSL_ARGUMENT_PATTERN ||
           (argument->kind == MSL_ARGUMENT_TYPE && argument->type->is_pattern);
}

struct msl_argument msl_pack_argument(struct msl_checker *checker,
                                      const struct msl_argument *elements, size_t count) {
    return (struct msl_argument){
        .kind = MSL_ARGUMENT_PACK,
        .pack = msl_intern_list(checker->types, elements, count * sizeof *elements),
        .value = (int64_t)count,
    };
}

void msl_flatten_arguments(struct msl_checker *checker, const struct msl_argument *arguments,
                           size_t count, argument_list *flat) {
    for (size_t i = 0; i < count; i++) {
        bool is_pack = arguments[i].kind == MSL_ARGUMENT_PACK;
        for (int64_t j = 0; j < (is_pack ? arguments[i].value : 1); j++) {
            ARRAY_PUSH(checker->arena, flat, is_pack ? arguments[i].pack[j] : arguments[i]);
        }
    }
}

// The symbol that an identifier on its own means, or NULL.
static const struct symbol *plain_symbol(struct msl_checker *checker,
                                         const struct syntax_name *name) {
    if (syntax_name_is_qualified(name) || name->last.has_template_arguments) {
        return NULL;
    }
    struct lookup lookup;
    msl_lookup(checker, name->last.identifier, LOOKUP_ANYTHING, &lookup);
    return lookup.symbol;
}

struct msl_argument msl_value_pattern(struct msl_checker *checker,
                                      const struct syntax_expression *syntax) {
    const struct symbol *symbol =
        syntax->kind == SYNTAX_EXPRESSION_NAME ? plain_symbol(checker, syntax->name) : NULL;
    const struct msl_argument *argument =
        symbol && symbol->kind == SYMBOL_ARGUMENT
            ? msl_symbol_argument(checker, symbol, syntax->location)
            : NULL;
    return argument ? *argument
                    : (struct msl_argument){.kind = MSL_ARGUMENT_PATTERN,
                                            .type = msl_dependent_type(checker)};
}

static struct msl_argument checked_type(type_ref type) {
    return msl_is_error_type(type) ? no_argument : msl_type_argument(type);
}

// A pointer to a member keeps its type, and has the value of its only field.
static struct msl_argument integer_argument(struct msl_checker *checker, expression_ref value) {
    if (msl_can_be_object_argument(checker, value)) {
        return msl_object_argument(checker, value);
    }
    // A function's address is not the same number in every shader, so the method stands for itself.
    if (msl_is_method_pointer(checker, value->type)) {
        struct msl_function *method = msl_pointed_method(value);
        if (!method) {
            msl_unsupported(checker, value->location,
                            "a computed pointer to a method as a template argument");
            return no_argument;
        }
        return (struct msl_argument){.kind = MSL_ARGUMENT_FUNCTION, .function = method};
    }
    type_ref pointer =
        msl_is_member_pointer(checker, value->type) ? value->type->unqualified : NULL;
    if (pointer && msl_require_complete(checker, pointer, value->location)) {
        value = msl_make_member(checker, value, pointer->record->fields.items[0], value->location);
    }
    if (value->kind != MSL_EXPRESSION_CONSTANT || value->type->kind != MSL_TYPE_NULLPTR) {
        value = msl_integer_constant(checker, value, "a template argument");
    }
    return msl_is_error(value) ? no_argument
                               : (struct msl_argument){.kind = MSL_ARGUMENT_INTEGER,
                                                       .type = pointer ? pointer : value->type,
                                                       .value = (int64_t)value->constant.integer};
}

// A name may be a template, a type or a value. Its qualifiers are resolved only once, since they
// may hold more such names. What is left to the caller gives NONE with no fault.
static struct msl_argument resolve_name_argument(struct msl_checker *checker,
                                                 const struct syntax_name *name) {
    struct lookup lookup;
    struct msl_scope *scope;
    enum name_status status = msl_resolve_name(checker, name, LOOKUP_ANYTHING, &lookup, &scope);
    const struct symbol *symbol = lookup.symbol;
    if (status == NAME_DEPENDENT) {
        return (struct msl_argument){.kind = MSL_ARGUMENT_PATTERN,
                                     .type = msl_dependent_type(checker)};
    }
    if (status != NAME_FOUND) {
        return no_argument;
    }
    if (symbol->kind == SYMBOL_TEMPLATE && !name->last.has_template_arguments) {
        return (struct msl_argument){.kind = MSL_ARGUMENT_TEMPLATE,
                                     .template_of = symbol->template_of};
    }
    if (symbol->kind == SYMBOL_ARGUMENT && !name->last.has_template_arguments) {
        const struct msl_argument *argument = msl_symbol_argument(checker, symbol, name->location);
        return argument ? *argument : no_argument;
    }
    type_ref type = msl_symbol_type(checker, symbol, &name->last);
    if (type) {
        return checked_type(type);
    }
    return scope && !msl_is_function_symbol(symbol) && !checker->context.is_in_pattern
               ? integer_argument(checker, msl_value_of_name(checker, symbol, &name->last))
               : no_argument;
}

static struct msl_argument resolve_value(struct msl_checker *checker,
                                         const struct syntax_expression *syntax) {
    if (msl_is_dependent(checker, syntax)) {
        return msl_value_pattern(checker, syntax);
    }
    expression_ref value = msl_check_expression(checker, syntax);
    if (value->kind == MSL_EXPRESSION_OVERLOADS) {
        struct msl_function *only =
            msl_select_function(checker, value->overloads, NULL, value->location);
        const struct symbol *symbol = value->overloads->lookup.symbol;
        return only && !symbol->overload && value->overloads->lookup.chain_count == 1
                   ? (struct msl_argument){.kind = MSL_ARGUMENT_FUNCTION, .function = only}
                   : (struct msl_argument){.kind = MSL_ARGUMENT_OVERLOADS, .overloads = value};
    }
    return integer_argument(checker, value);
}

static bool is_bare_name(const struct syntax_type *type) {
    return type->kind == SYNTAX_TYPE_NAME && !type->qualifiers.is_const &&
           !type->qualifiers.is_volatile && type->qualifiers.space == SYNTAX_SPACE_NONE &&
           type->tag == SYNTAX_TAG_NONE;
}

static struct msl_argument resolve_argument(struct msl_checker *checker,
                                            const struct syntax_template_argument *syntax) {
    const struct syntax_name *name =
        syntax->type && is_bare_name(syntax->type) ? syntax->type->name : NULL;
    if (syntax->expression && syntax->expression->kind == SYNTAX_EXPRESSION_NAME) {
        name = syntax->expression->name;
    }
    uint32_t fault_count = checker->fault_count;
    struct msl_argument argument = name ? resolve_name_argument(checker, name) : no_argument;
    if (argument.kind != MSL_ARGUMENT_NONE || checker->fault_count != fault_count) {
        return argument;
    }
    return syntax->type ? checked_type(msl_resolve_type(checker, syntax->type))
                        : resolve_value(checker, syntax->expression);
}

static void expand_argument(struct msl_checker *checker,
                            const struct syntax_template_argument *syntax, argument_list *results) {
    struct expansion expansion =
        msl_measure_expansion(checker, syntax->type, syntax->expression, syntax->location);
    uint32_t outer_position = checker->context.pack_position;
    for (int64_t i = 0; i < expansion.length; i++) {
        checker->context.pack_position = i + 1;
        struct msl_argument argument = resolve_argument(checker, syntax);
        if (expansion.is_pattern && msl_is_pattern_argument(&argument)) {
            argument.type = msl_expansion_type(checker, argument.type);
        }
        ARRAY_PUSH(checker->arena, results, argument);
    }
    checker->context.pack_position = outer_position;
}

bool msl_resolve_arguments(struct msl_checker *checker, const syntax_template_arguments *syntax,
                           argument_list *results) {
    uint32_t fault_count = checker->fault_count;
    ARRAY_FOR_EACH(argument, syntax) {
        if (argument->is_pack_expansion) {
            expand_argument(checker, argument, results);
        } else {
            ARRAY_PUSH(checker->arena, results, resolve_argument(checker, argument));
        }
        if (results->count > MSL_PACK_LIMIT) {
            msl_limit_error(checker, argument->location, "the number of template arguments",
                            MSL_PACK_LIMIT);
        }
    }
    return checker->fault_count == fault_count && !checker->is_past_limit;
}

void msl_clear_bindings(struct bindings *bindings, const syntax_template_parameters *parameters) {
    bindings->parameters = parameters;
    bindings->given = 0;
    memset(bindings->arguments, 0, parameters->count * sizeof *bindings->arguments);
    memset((void *)bindings->value_types, 0, parameters->count * sizeof(type_ref));
}

// A template's own name, within it, is a type that also serves as the template.
static bool fit_kind(const struct syntax_template_parameter *parameter,
                     struct msl_argument *argument) {
    if (parameter->kind == SYNTAX_PARAMETER_TEMPLATE && argument->kind == MSL_ARGUMENT_TYPE &&
        argument->type->kind == MSL_TYPE_RECORD && argument->type->record->source->template_of) {
        *argument =
            (struct msl_argument){.kind = MSL_ARGUMENT_TEMPLATE,
                                  .template_of = argument->type->record->source->template_of};
    }
    if (argument->kind == MSL_ARGUMENT_PATTERN && parameter->kind == SYNTAX_PARAMETER_TYPE) {
        argument->kind = MSL_ARGUMENT_TYPE; // A dependent name, which could have been either.
    }
    switch (parameter->kind) {
    case SYNTAX_PARAMETER_TYPE:
        return argument->kind == MSL_ARGUMENT_TYPE;
    case SYNTAX_PARAMETER_TEMPLATE:
        return argument->kind == MSL_ARGUMENT_TEMPLATE || msl_is_pattern_argument(argument);
    default:
        return argument->kind != MSL_ARGUMENT_TYPE && argument->kind != MSL_ARGUMENT_TEMPLATE;
    }
}

bool msl_give_arguments(struct msl_checker *checker, struct bindings *bindings,
                        const struct msl_argument *arguments, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (i == bindings->parameters->count) {
            return false;
        }
        const struct syntax_template_parameter *parameter = &bindings->parameters->items[i];
        bindings->given |= (uint64_t)1 << i;
        bindings->arguments[i] = arguments[i];
        if (!parameter->is_pack) {
            if (!fit_kind(parameter, &bindings->arguments[i])) {
                return false;
            }
            continue;
        }
        SMALL_LIST(argument_list, elements, 16);
        for (uint32_t j = i; j < count; j++) {
            ARRAY_PUSH(checker->arena, &elements, arguments[j]);
            if (!fit_kind(parameter, &ARRAY_LAST(&elements))) {
                return false;
            }
        }
        bindings->arguments[i] = msl_pack_argument(checker, elements.items, elements.count);
        break;
    }
    return true;
}

static struct msl_argument convert_function(struct msl_checker *checker,
                                            struct msl_argument argument, type_ref type,
                                            source_location location) {
    type_ref wanted = msl_is_address(type) ? type->element : type;
    struct msl_function *function =
        argument.kind == MSL_ARGUMENT_FUNCTION ? argument.function : NULL;
    if (argument.kind == MSL_ARGUMENT_OVERLOADS) {
        function =
            wanted->kind == MSL_TYPE_FUNCTION
                ? msl_select_function(checker, argument.overloads->overloads, wanted, location)
                : msl_select_method(checker, argument.overloads, wanted);
    }
    type_ref own = function ? function->source->type : NULL;
    if (function && function->source->has_this) {
        own = msl_point_at_method(checker, function, location)->type;
    }
    if (!function || (own != wanted && wanted->kind != MSL_TYPE_DEPENDENT)) {
        msl_error(checker, location, "this template argument is not a function of type '%s'",
                  msl_spell(checker, wanted));
        return no_argument;
    }
    return (struct msl_argument){.kind = MSL_ARGUMENT_FUNCTION, .function = function};
}

// `type` is DEPENDENT for `auto`.
static struct msl_argument convert_value(struct msl_checker *checker, struct msl_argument argument,
                                         type_ref type, source_location location) {
    if (argument.kind == MSL_ARGUMENT_PACK) {
        SMALL_LIST(argument_list, elements, 16);
        for (int64_t i = 0; i < argument.value; i++) {
            ARRAY_PUSH(checker->arena, &elements,
                       convert_value(checker, argument.pack[i], type, location));
        }
        return msl_pack_argument(checker, elements.items, elements.count);
    }
    if (argument.kind == MSL_ARGUMENT_PATTERN || msl_is_error_type(type) ||
        (type->is_pattern && argument.kind != MSL_ARGUMENT_OVERLOADS)) {
        return argument;
    }
    if (argument.kind == MSL_ARGUMENT_OBJECT) {
        if (argument.pack->type == type) {
            return argument;
        }
        argument.type = argument.pack->type; // For the message below.
    } else if (argument.kind != MSL_ARGUMENT_INTEGER) {
        return convert_function(checker, argument, type, location);
    }
    if (msl_is_member_pointer(checker, type) &&
        (argument.type == type || argument.type->kind == MSL_TYPE_NULLPTR)) {
        argument.type = type;
        return argument;
    }
    if (argument.type != type && !(msl_is_integer(type) && msl_is_number(argument.type))) {
        msl_error(checker, location, "a template argument of type '%s' cannot be given for '%s'",
                  msl_spell(checker, argument.type), msl_spell(checker, type));
        return no_argument;
    }
    if (!msl_fits_integer(argument.type, argument.value, type)) {
        msl_error(checker, location, "the template argument %lld does not fit in '%s'",
                  (long long)argument.value, msl_spell(checker, type));
        return no_argument;
    }
    argument.type = type;
    return argument;
}

static void bind(struct msl_checker *checker, const struct syntax_template_parameter *parameter,
                 const struct msl_argument *argument, struct msl_scope *scope) {
    if (parameter->name) {
        msl_add_symbol(checker, scope,
                       (struct symbol){.kind = SYMBOL_ARGUMENT,
                                       .is_pack = parameter->is_pack,
                                       .name = parameter->name,
                                       .location = parameter->location,
                                       .argument = argument});
    }
}

static void complete_argument(struct msl_checker *checker,
                              const struct syntax_template_parameter *parameter,
                              struct msl_argument *argument, source_location location) {
    if (argument->kind == MSL_ARGUMENT_NONE && parameter->is_pack) {
        *argument = msl_pack_argument(checker, NULL, 0);
    } else if (argument->kind == MSL_ARGUMENT_NONE && parameter->default_argument) {
        uint32_t fault_count = checker->fault_count;
        *argument = resolve_argument(checker, parameter->default_argument);
        if (checker->fault_count != fault_count) {
            return;
        }
    }
    if (argument->kind == MSL_ARGUMENT_NONE) {
        msl_error(checker, location, "there is no argument for template parameter '%s'",
                  parameter->name ? parameter->name->text : "(unnamed)");
    } else if (argument->kind != MSL_ARGUMENT_PACK && !fit_kind(parameter, argument)) {
        msl_error(checker, location, "a template argument is of the wrong kind");
    } else if (parameter->kind == SYNTAX_PARAMETER_VALUE) {
        checker->context.auto_type = msl_dependent_type(checker);
        type_ref type = msl_resolve_type(checker, parameter->type)->unqualified;
        checker->context.auto_type = NULL;
        *argument = convert_value(checker, *argument, type, location);
    }
}

// A default from another declaration is read there, where the parameters may have other names.
static struct msl_argument default_from_elsewhere(struct msl_checker *checker,
                                                  const struct template_text *text,
                                                  const struct bindings *bindings,
                                                  uint32_t position) {
    while (text && !text->parameters->items[position].default_argument) {
        text = text->more_defaults;
    }
    if (!text) {
        return no_argument;
    }
    struct declaration_point before = checker->context.point;
    checker->context.point = text->point;
    checker->context.point.scope = msl_new_scope(checker, SCOPE_TEMPLATE, text->point.scope);
    for (uint32_t i = 0; i < position; i++) {
        bind(checker, &text->parameters->items[i], &bindings->arguments[i],
             checker->context.point.scope);
    }
    struct msl_argument argument =
        resolve_argument(checker, text->parameters->items[position].default_argument);
    checker->context.point = before;
    return argument;
}

const struct msl_argument *msl_complete_arguments(struct msl_checker *checker,
                                                  const struct template_text *text,
                                                  struct bindings *bindings,
                                                  source_location location) {
    uint32_t count = text->parameters->count;
    uint32_t fault_count = checker->fault_count;
    struct context before = msl_enter_point(checker, text->point);
    struct msl_scope *scope = msl_new_scope(checker, SCOPE_TEMPLATE, text->point.scope);
    checker->context.point.scope = scope;
    checker->context.is_in_template = true;
    for (uint32_t i = 0; i < count && checker->fault_count == fault_count; i++) {
        struct msl_argument *argument = &bindings->arguments[i];
        if (argument->kind == MSL_ARGUMENT_NONE && !text->parameters->items[i].default_argument) {
            *argument = default_from_elsewhere(checker, text->more_defaults, bindings, i);
            if (checker->fault_count != fault_count) {
                break;
            }
        }
        complete_argument(checker, &text->parameters->items[i], argument, location);
        checker->context.is_in_pattern |= msl_is_pattern_argument(argument);
        if (i + 1 < count) {
            bind(checker, &text->parameters->items[i], argument, scope);
        }
    }
    checker->context = before;
    return checker->fault_count == fault_count
               ? msl_intern_list(checker->types, bindings->arguments,
                                 count * sizeof *bindings->arguments)
               : NULL;
}

struct declaration_point msl_bind_arguments(struct msl_checker *checker,
                                            const struct template_text *text,
                                            const struct msl_argument *arguments) {
    struct declaration_point point = text->point;
    point.scope = msl_new_scope(checker, SCOPE_TEMPLATE, point.scope);
    for (uint32_t i = 0; i < text->parameters->count; i++) {
        const struct syntax_template_parameter *parameter = &text->parameters->items[i];
        const struct msl_argument *argument = arguments ? &arguments[i] : NULL;
        if (!argument) {
            struct msl_argument pattern = msl_type_argument(msl_parameter_pattern(checker, i));
            pattern.kind =
                parameter->kind == SYNTAX_PARAMETER_VALUE ? MSL_ARGUMENT_PATTERN : pattern.kind;
            argument = msl_intern_list(checker->types, &pattern, sizeof pattern);
        }
        bind(checker, parameter, argument, point.scope);
    }
    return point;
}
