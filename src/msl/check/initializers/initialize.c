// Initializes objects by default, or from arguments in parentheses.
#include "msl/check/calls/call.h"
#include "msl/check/conversions/conversion.h"
#include "msl/check/expressions/build.h"
#include "msl/check/expressions/expression.h"
#include "msl/check/expressions/operator.h"
#include "msl/check/initializers/initializer.h"
#include "msl/check/statements/statement.h"

void msl_find_constructors(struct msl_checker *checker, struct msl_record *record,
                           struct msl_overloads *overloads) {
    struct symbol *chain =
        msl_find_symbol(checker, record->source->scope, checker->names.constructor);
    *overloads = (struct msl_overloads){
        .name = checker->names.constructor,
        .lookup = msl_lookup_of(chain),
    };
}

struct resolution msl_resolve_constructor(struct msl_checker *checker, type_ref type,
                                          struct msl_overloads *overloads, struct call *call) {
    struct resolution resolution = {.outcome = OUTCOME_NONE_VIABLE};
    msl_find_constructors(checker, type->record, overloads);
    if (type->qualifiers.space > MSL_SPACE_THREAD) {
        call->constructed_space = type->qualifiers.space;
        resolution = msl_resolve_overloads(checker, overloads, call);
    }
    if (resolution.outcome == OUTCOME_NONE_VIABLE) {
        call->constructed_space = MSL_SPACE_THREAD;
        resolution = msl_resolve_overloads(checker, overloads, call);
    }
    return resolution;
}

// Calls the implicit default constructor, or gives a zeroed object if that does nothing.
static expression_ref construct_implicitly(struct msl_checker *checker, struct msl_record *record,
                                           source_location location) {
    if (!record->source->has_default_initializers) {
        return msl_make_zero(checker, record->type, location);
    }
    struct msl_function *constructor = msl_implicit_constructor(checker, record);
    if (!msl_use_function(checker, constructor, location)) {
        return msl_error_expression(checker);
    }
    struct msl_expression *node =
        msl_node(checker, MSL_EXPRESSION_CONSTRUCT, record->type, location, NULL, 0);
    node->function = constructor;
    return node;
}

// An inherited constructor makes the base, and the other members get their default values.
static expression_ref extend_base(struct msl_checker *checker, struct msl_record *record,
                                  expression_ref base) {
    if (msl_is_error(base) || base->type == record->type) {
        return base;
    }
    expression_list parts = {0};
    ARRAY_FOR_EACH(item, &record->fields) {
        const struct msl_field *field = *item;
        bool leads_to_base =
            field->is_base && msl_base_distance(field->type->record, base->type->record) >= 0;
        ARRAY_PUSH(checker->arena, &parts,
                   leads_to_base ? extend_base(checker, field->type->record, base)
                                 : msl_omitted_field(checker, record, field, base->location));
    }
    return msl_compose_record(checker, record, NULL, parts, base->location);
}

expression_ref msl_call_constructor(struct msl_checker *checker, struct msl_record *record,
                                    struct msl_function *constructor, const struct call *call) {
    if (!msl_is_defaulted(constructor)) {
        return extend_base(checker, record, msl_call_function(checker, constructor, call));
    }
    if (call->operand_count == 1) {
        return construct_implicitly(checker, record, call->location);
    }
    expression_ref from = call->operands[1];
    from = from->type->unqualified == record->type ? from : msl_coerce(checker, from, record->type);
    return msl_is_error(from) ? from : msl_copy_members(checker, from);
}

static bool is_of_record(expression_ref argument, const struct msl_record *record) {
    return argument->type->kind == MSL_TYPE_RECORD &&
           msl_base_distance(argument->type->record, record) >= 0;
}

// What the implicit constructors can do with these arguments, or NULL.
static expression_ref construct_without_declared(struct msl_checker *checker, type_ref type,
                                                 const struct call *call) {
    if (call->operand_count == 1 && !type->record->source->hides_default_constructor) {
        return construct_implicitly(checker, type->record, call->location);
    }
    expression_ref from = call->operand_count == 2 ? call->operands[1] : NULL;
    if (from && from->kind == MSL_EXPRESSION_BRACED_LIST &&
        !type->record->source->has_constructors) {
        return msl_list_initialize(checker, type, from, false);
    }
    if (from && from->type->kind == MSL_TYPE_RECORD) {
        struct conversion conversion =
            msl_find_user_conversion(checker, from, type->unqualified, !call->skips_explicit);
        if (conversion.function && !conversion.function->source->is_constructor) {
            return msl_apply_user_conversion(checker, from, conversion.function, type->unqualified);
        }
    }
    return NULL;
}

expression_ref msl_construct(struct msl_checker *checker, type_ref type,
                             const expression_ref *arguments, uint32_t count, bool is_direct,
                             source_location location) {
    if (!msl_require_complete(checker, type, location)) {
        return msl_error_expression(checker);
    }
    if (count == 1 && is_of_record(arguments[0], type->record) &&
        (arguments[0]->type->record == type->record || !type->record->source->has_constructors)) {
        expression_ref copy = msl_copy_by_template(checker, arguments[0], type, is_direct);
        return copy ? copy : msl_copy_object(checker, arguments[0], type);
    }
    SMALL_LIST(expression_list, operands, 16);
    ARRAY_PUSH(checker->arena, &operands, NULL);
    for (uint32_t i = 0; i < count; i++) {
        ARRAY_PUSH(checker->arena, &operands, arguments[i]);
    }
    struct msl_overloads overloads;
    struct call call = {location, operands.items, operands.count, .skips_explicit = !is_direct};
    struct resolution resolution = msl_resolve_constructor(checker, type, &overloads, &call);
    bool is_found = resolution.outcome == OUTCOME_FOUND;
    if (count == 1 && is_of_record(arguments[0], type->record) &&
        !(is_found && resolution.conversions[1].rank == RANK_EXACT)) {
        return msl_copy_object(checker, arguments[0], type);
    }
    // A conversion function that gives the type itself beats a constructor that needs another.
    if (!is_found || (count == 1 && resolution.conversions[1].rank == RANK_USER)) {
        expression_ref object = construct_without_declared(checker, type, &call);
        if (object) {
            return object;
        }
    }
    // Clang lets conversion functions compete from C++17 on, which Metal 4.0 is based on.
    if (is_found && count == 1 && is_direct && arguments[0]->type->kind == MSL_TYPE_RECORD &&
        checker->dialect->standard.version >= MSL_CPP17_VERSION) {
        struct msl_function *better =
            msl_find_better_conversion(checker, arguments[0], type->unqualified, &resolution);
        if (better) {
            return msl_apply_user_conversion(checker, arguments[0], better, type->unqualified);
        }
    }
    if (is_found) {
        return msl_call_constructor(checker, type->record, resolution.function, &call);
    }
    msl_error(checker, location, "%s constructor for '%s' with (%s)",
              resolution.outcome == OUTCOME_AMBIGUOUS ? "ambiguous" : "no matching",
              msl_spell(checker, type->unqualified), msl_spell_arguments(checker, &call));
    msl_explain_overloads(checker, &overloads, &call, resolution.outcome);
    return msl_error_expression(checker);
}

bool msl_check_constructed_length(struct msl_checker *checker, type_ref array,
                                  source_location location) {
    if (array->count > MSL_CONSTRUCTED_ELEMENT_LIMIT) {
        msl_limit_error(checker, location, "the length of an array of objects",
                        MSL_CONSTRUCTED_ELEMENT_LIMIT);
        return false;
    }
    return true;
}

static expression_ref repeat_element(struct msl_checker *checker, type_ref type,
                                     expression_ref element, source_location location) {
    if (!element || msl_is_error(element)) {
        return element;
    }
    if (!msl_check_constructed_length(checker, type, location)) {
        return msl_error_expression(checker);
    }
    expression_list elements = {0};
    for (uint64_t i = 0; i < type->count; i++) {
        ARRAY_PUSH(checker->arena, &elements, element);
    }
    return msl_node(checker, MSL_EXPRESSION_COMPOSE, type->unqualified, location, elements.items,
                    elements.count);
}

expression_ref msl_default_initialize(struct msl_checker *checker, type_ref type,
                                      source_location location) {
    if (type->kind == MSL_TYPE_REFERENCE) {
        return msl_error(checker, location, "a reference of type '%s' needs an initializer",
                         msl_spell(checker, type));
    }
    if (type->kind == MSL_TYPE_ARRAY) {
        return repeat_element(checker, type,
                              msl_default_initialize(checker, type->element, location), location);
    }
    if (type->kind != MSL_TYPE_RECORD) {
        return NULL;
    }
    expression_ref object = msl_construct(checker, type, NULL, 0, true, location);
    return object->kind == MSL_EXPRESSION_ZERO ? NULL : object;
}

expression_ref msl_value_initialize(struct msl_checker *checker, type_ref type,
                                    source_location location) {
    expression_ref object = msl_default_initialize(checker, type, location);
    return object ? object : msl_make_zero(checker, type, location);
}

expression_ref msl_direct_initialize(struct msl_checker *checker, type_ref type,
                                     const expression_ref *arguments, uint32_t count,
                                     source_location location) {
    if (msl_is_error_type(type)) {
        return msl_error_expression(checker);
    }
    if (count == 0) {
        return msl_value_initialize(checker, type, location);
    }
    if (type->kind == MSL_TYPE_RECORD) {
        return msl_construct(checker, type, arguments, count, true, location);
    }
    if (count == 1) {
        bool may_be_explicit =
            msl_is_arithmetic(msl_scalar_of(type)) && type->kind != MSL_TYPE_ENUM;
        return may_be_explicit ? msl_cast(checker, TOKEN_STATIC_CAST, arguments[0], type, location)
                               : msl_coerce(checker, arguments[0], type);
    }
    if (msl_is_vector(type)) {
        return msl_construct_vector(checker, type, arguments, count, false, location);
    }
    if (type->kind == MSL_TYPE_MATRIX) {
        return msl_construct_matrix(checker, type, arguments, count, location);
    }
    return msl_error(checker, location, "too many arguments to initialize '%s'",
                     msl_spell(checker, type));
}

expression_ref msl_check_initializer(struct msl_checker *checker, type_ref type,
                                     const struct syntax_initializer *syntax) {
    if (syntax->kind == SYNTAX_INITIALIZER_PARENTHESES) {
        SMALL_LIST(expression_list, arguments, 16);
        return msl_check_expressions(checker, &syntax->arguments, &arguments)
                   ? msl_direct_initialize(checker, type, arguments.items, arguments.count,
                                           syntax->location)
                   : msl_error_expression(checker);
    }
    expression_ref value = msl_check_expression(checker, syntax->value);
    if (value->kind == MSL_EXPRESSION_BRACED_LIST) {
        return msl_list_initialize(checker, type, value, syntax->kind == SYNTAX_INITIALIZER_BRACES);
    }
    if (type->kind != MSL_TYPE_ARRAY || msl_is_error(value)) {
        return msl_coerce(checker, value, type);
    }
    return value->kind == MSL_EXPRESSION_STRING
               ? msl_initialize_from_string(checker, type, value)
               : msl_error(checker, value->location,
                           "an array needs a list in braces to initialize it");
}
