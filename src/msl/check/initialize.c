// Initializes objects by default, from arguments in parentheses, and by copying.
#include "msl/check/expression.h"

void msl_find_constructors(struct msl_checker *checker, struct msl_record *record,
                           struct msl_overloads *overloads) {
    struct symbol *chain =
        msl_find_symbol(checker, record->source->scope, checker->names.constructor);
    *overloads = (struct msl_overloads){
        .name = checker->names.constructor,
        .lookup = msl_lookup_of(chain),
    };
}

static bool is_defaulted(const struct msl_function *function) {
    return function->source->syntax->function.body_kind == SYNTAX_BODY_DEFAULT;
}

// Whether a constructor or an `operator=` of this chain does its own copying.
static bool has_copying_function(const struct symbol *chain, const struct msl_record *record) {
    for (; chain; chain = chain->overload) {
        if (chain->kind != SYMBOL_FUNCTION || is_defaulted(chain->function)) {
            continue;
        }
        type_ref type = chain->function->source->type;
        type_ref parameter = type->count > 0 ? type->parameters[0] : type;
        parameter = parameter->kind == MSL_TYPE_REFERENCE ? parameter->element : parameter;
        if (parameter->unqualified == record->type &&
            (type->count == 1 || chain->function->parameters[2]->source)) {
            return true;
        }
    }
    return false;
}

static const struct msl_record_source *study_copying(struct msl_checker *checker,
                                                     struct msl_record *record) {
    struct msl_record_source *source = record->source;
    if (source->knows_copying) {
        return source;
    }
    source->knows_copying = true;
    source->has_custom_copy = has_copying_function(
        msl_find_symbol(checker, source->scope, checker->names.constructor), record);
    source->has_custom_assignment = has_copying_function(
        msl_find_symbol(checker, source->scope, checker->names.operators[TOKEN_EQUAL]), record);
    ARRAY_FOR_EACH(field, &record->fields) {
        struct msl_record *inner = msl_element_record((*field)->type);
        if (inner && !record->is_union) {
            source->has_custom_copy |= study_copying(checker, inner)->has_custom_copy;
            source->has_custom_assignment |= inner->source->has_custom_assignment;
        }
    }
    return source;
}

static uint64_t part_count(type_ref type) {
    return type->kind == MSL_TYPE_ARRAY ? type->count : type->record->fields.count;
}

static expression_ref part_of(struct msl_checker *checker, expression_ref place, uint64_t index) {
    if (place->type->kind == MSL_TYPE_RECORD) {
        return msl_make_member(checker, place, place->type->record->fields.items[index],
                               place->location);
    }
    return msl_make_index(checker, place,
                          msl_make_integer(checker, MSL_TYPE_INT, index, place->location),
                          place->location);
}

static bool can_split(struct msl_checker *checker, expression_ref place) {
    if (msl_size_of(place->type) > MSL_CONSTRUCTED_ELEMENT_LIMIT) {
        msl_limit_error(checker, place->location,
                        "the size of an object whose members copy themselves",
                        MSL_CONSTRUCTED_ELEMENT_LIMIT);
        return false;
    }
    return true;
}

static bool has_custom_part(struct msl_checker *checker, type_ref type, bool is_assignment) {
    for (uint64_t i = 0; i < (type->kind == MSL_TYPE_ARRAY ? 1 : part_count(type)); i++) {
        struct msl_record *inner = msl_element_record(
            type->kind == MSL_TYPE_ARRAY ? type : type->record->fields.items[i]->type);
        const struct msl_record_source *source = inner ? study_copying(checker, inner) : NULL;
        if (source && (is_assignment ? source->has_custom_assignment : source->has_custom_copy)) {
            return type->kind == MSL_TYPE_ARRAY || !type->record->is_union;
        }
    }
    return false;
}

static bool check_copyable(struct msl_checker *checker, expression_ref from) {
    const struct msl_record *record = msl_element_record(from->type);
    if (from->is_place && record && record->source->holds_atomics) {
        msl_error(checker, from->location,
                  "'%s' cannot be copied, since it is or has an atomic; use atomic_load_explicit",
                  msl_spell(checker, from->type->unqualified));
        return false;
    }
    return true;
}

// The implicit copy constructor.
static expression_ref copy_parts(struct msl_checker *checker, expression_ref from) {
    type_ref type = from->type->unqualified;
    if (!check_copyable(checker, from)) {
        return msl_error_expression(checker);
    }
    if (!from->is_place || !has_custom_part(checker, type, false)) {
        return msl_make_load(checker, from);
    }
    if (!can_split(checker, from)) {
        return msl_error_expression(checker);
    }
    expression_ref whole = msl_stand_in(checker, from);
    expression_list parts = {0};
    for (uint64_t i = 0; i < part_count(type); i++) {
        expression_ref part = part_of(checker, whole, i);
        ARRAY_PUSH(checker->arena, &parts,
                   msl_element_record(part->type) ? msl_copy_object(checker, part, part->type)
                                                  : msl_make_load(checker, part));
    }
    return msl_bind(
        checker, from,
        msl_node(checker, MSL_EXPRESSION_COMPOSE, type, from->location, parts.items, parts.count));
}

// The constructors for the address space of `type` are tried before those for `thread`.
static struct resolution resolve_constructor(struct msl_checker *checker, type_ref type,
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

expression_ref msl_copy_object(struct msl_checker *checker, expression_ref from, type_ref type) {
    if (!msl_require_complete(checker, type, from->location)) {
        return msl_error_expression(checker);
    }
    if (type->kind == MSL_TYPE_ARRAY) {
        return copy_parts(checker, from);
    }
    from = msl_make_subobject(checker, from, type->record);
    if (from->is_place && study_copying(checker, type->record)->has_custom_copy) {
        struct msl_overloads overloads;
        struct call call = {from->location, (expression_ref[]){NULL, from}, 2,
                            .forbids_user_conversions = true};
        struct resolution resolution = resolve_constructor(checker, type, &overloads, &call);
        if (resolution.outcome == OUTCOME_FOUND &&
            resolution.function->source->type->parameters[0]->kind == MSL_TYPE_REFERENCE) {
            return msl_call_constructor(checker, type->record, resolution.function, &call);
        }
    }
    return copy_parts(checker, from);
}

static expression_ref assign_parts(struct msl_checker *checker, expression_ref place,
                                   expression_ref from, source_location location) {
    if (!can_split(checker, place)) {
        return msl_error_expression(checker);
    }
    expression_ref whole_target = msl_stand_in(checker, place);
    expression_ref whole_source = msl_stand_in(checker, from);
    expression_ref result = whole_target;
    for (uint64_t i = part_count(place->type); i-- > 0;) {
        expression_ref target = part_of(checker, whole_target, i);
        expression_ref source = part_of(checker, whole_source, i);
        expression_ref step = target->type->kind == MSL_TYPE_ARRAY
                                  ? msl_assign_object(checker, target, source, location)
                                  : msl_assign(checker, target, source, location);
        result = msl_make_comma(checker, step, result);
    }
    return msl_bind(checker, from, msl_bind(checker, place, result));
}

expression_ref msl_assign_object(struct msl_checker *checker, expression_ref place,
                                 expression_ref from, source_location location) {
    type_ref type = place->type->unqualified;
    if (!msl_require_complete(checker, type, location)) {
        return msl_error_expression(checker);
    }
    if (type->kind == MSL_TYPE_RECORD && type->record->source->has_fixed_members) {
        return msl_error(checker, location,
                         "'%s' cannot be assigned, since it has a const or reference member",
                         msl_spell(checker, type));
    }
    if (from->type->unqualified != type) {
        from = msl_coerce(checker, from, type);
    }
    if (msl_is_error(from)) {
        return from;
    }
    if (!check_copyable(checker, from)) {
        return msl_error_expression(checker);
    }
    if (has_custom_part(checker, type, true)) {
        return assign_parts(checker, place, msl_make_place(checker, from), location);
    }
    return msl_make_assign(checker, place, msl_make_load(checker, from), location);
}

// The implicit default constructor; NULL if it does nothing.
static expression_ref construct_implicitly(struct msl_checker *checker, struct msl_record *record,
                                           source_location location) {
    if (!record->source->has_default_initializers) {
        return NULL;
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

// An inherited constructor makes the base, and the rest is as by default.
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
    if (!is_defaulted(constructor)) {
        return extend_base(checker, record, msl_call_function(checker, constructor, call));
    }
    if (call->operand_count == 1) {
        expression_ref object = construct_implicitly(checker, record, call->location);
        return object ? object : msl_make_zero(checker, record->type, call->location);
    }
    expression_ref from = call->operands[1];
    from = from->type->unqualified == record->type ? from : msl_coerce(checker, from, record->type);
    return msl_is_error(from) ? from : copy_parts(checker, from);
}

static bool is_of_record(expression_ref argument, const struct msl_record *record) {
    return argument->type->kind == MSL_TYPE_RECORD &&
           msl_base_distance(argument->type->record, record) >= 0;
}

// What the implicit constructors can do with these arguments, or NULL.
static expression_ref construct_without_declared(struct msl_checker *checker, type_ref type,
                                                 const struct call *call) {
    if (call->operand_count == 1 && !type->record->source->hides_default_constructor) {
        expression_ref object = construct_implicitly(checker, type->record, call->location);
        return object ? object : msl_make_zero(checker, type, call->location);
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
        return msl_copy_object(checker, arguments[0], type);
    }
    SMALL_LIST(expression_list, operands, 16);
    ARRAY_PUSH(checker->arena, &operands, NULL);
    for (uint32_t i = 0; i < count; i++) {
        ARRAY_PUSH(checker->arena, &operands, arguments[i]);
    }
    struct msl_overloads overloads;
    struct call call = {location, operands.items, operands.count, .skips_explicit = !is_direct};
    struct resolution resolution = resolve_constructor(checker, type, &overloads, &call);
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
    if (is_found) {
        return msl_call_constructor(checker, type->record, resolution.function, &call);
    }
    msl_error(checker, location, "%s constructor for '%s' with (%s)",
              resolution.outcome == OUTCOME_AMBIGUOUS ? "ambiguous" : "no matching",
              msl_spell(checker, type->unqualified), msl_spell_arguments(checker, &call));
    msl_explain_overloads(checker, &overloads, &call, resolution.outcome);
    return msl_error_expression(checker);
}

static expression_ref repeat_element(struct msl_checker *checker, type_ref type,
                                     expression_ref element, source_location location) {
    if (!element || msl_is_error(element)) {
        return element;
    }
    if (type->count > MSL_CONSTRUCTED_ELEMENT_LIMIT) {
        msl_limit_error(checker, location, "the length of an array of objects",
                        MSL_CONSTRUCTED_ELEMENT_LIMIT);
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
