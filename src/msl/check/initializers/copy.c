// Copies and assigns objects, member by member where any member has its own way.
#include "msl/check/calls/call.h"
#include "msl/check/conversions/conversion.h"
#include "msl/check/expressions/build.h"
#include "msl/check/expressions/expression.h"
#include "msl/check/expressions/operator.h"
#include "msl/check/initializers/initializer.h"
#include "msl/check/statements/statement.h"

// Whether a constructor or an `operator=` of this chain does its own copying.
static bool has_copying_function(const struct symbol *chain, const struct msl_record *record) {
    for (; chain; chain = chain->overload) {
        if (chain->kind != SYMBOL_FUNCTION || msl_is_defaulted(chain->function)) {
            continue;
        }
        type_ref type = chain->function->source->type;
        type_ref parameter = type->count > 0 ? type->parameters[0] : type;
        parameter = msl_remove_reference(parameter);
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

expression_ref msl_copy_members(struct msl_checker *checker, expression_ref from) {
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

expression_ref msl_copy_object(struct msl_checker *checker, expression_ref from, type_ref type) {
    if (!msl_require_complete(checker, type, from->location)) {
        return msl_error_expression(checker);
    }
    if (type->kind == MSL_TYPE_ARRAY) {
        return msl_copy_members(checker, from);
    }
    from = msl_make_subobject(checker, from, type->record);
    if (from->is_place && study_copying(checker, type->record)->has_custom_copy) {
        struct msl_overloads overloads;
        struct call call = {from->location, (expression_ref[]){NULL, from}, 2,
                            .forbids_user_conversions = true};
        struct resolution resolution = msl_resolve_constructor(checker, type, &overloads, &call);
        if (resolution.outcome == OUTCOME_FOUND &&
            resolution.function->source->type->parameters[0]->kind == MSL_TYPE_REFERENCE) {
            return msl_call_constructor(checker, type->record, resolution.function, &call);
        }
    }
    return msl_copy_members(checker, from);
}

static bool is_modifiable_lvalue(expression_ref from) {
    return from->is_place && !from->is_expiring && !from->type->qualifiers.is_const;
}

bool msl_beats_implicit_copy(const struct resolution *resolution, expression_ref from) {
    const struct conversion *conversion = &resolution->conversions[1];
    return resolution->outcome == OUTCOME_FOUND && resolution->function->source->template_of &&
           !resolution->function->is_from_library && is_modifiable_lvalue(from) &&
           conversion->rank == RANK_EXACT && conversion->added_qualifiers == 0 &&
           conversion->indirection == INDIRECTION_LVALUE_REFERENCE;
}

// Spares nearly every copy an overload resolution.
static bool has_template_for_reference(struct msl_checker *checker, const struct symbol *chain,
                                       enum msl_address_space space) {
    for (; chain; chain = chain->overload) {
        if (chain->kind != SYMBOL_FUNCTION_TEMPLATE || chain->is_system) {
            continue;
        }
        type_ref type = msl_signature_of(checker, chain)->source->type;
        type = type->count > 0 ? type->parameters[0] : type;
        type = type->kind == MSL_TYPE_EXPANSION ? type->element : type;
        if (type->kind == MSL_TYPE_REFERENCE && !type->element->qualifiers.is_const &&
            (type->element->qualifiers.space == space ||
             type->element->qualifiers.space == MSL_SPACE_NONE)) {
            return true;
        }
    }
    return false;
}

expression_ref msl_copy_by_template(struct msl_checker *checker, expression_ref from, type_ref type,
                                    bool is_direct) {
    if (type->kind != MSL_TYPE_RECORD || from->type->unqualified != type->unqualified ||
        !is_modifiable_lvalue(from) ||
        !msl_complete_record(checker, type->record, from->location)) {
        return NULL;
    }
    struct msl_overloads overloads;
    msl_find_constructors(checker, type->record, &overloads);
    if (!has_template_for_reference(checker, overloads.lookup.symbol,
                                    from->type->qualifiers.space)) {
        return NULL;
    }
    struct call call = {from->location, (expression_ref[]){NULL, from}, 2,
                        .skips_explicit = !is_direct, .forbids_user_conversions = true};
    struct resolution resolution = msl_resolve_constructor(checker, type, &overloads, &call);
    // An inherited constructor is never used to copy.
    return msl_beats_implicit_copy(&resolution, from) &&
                   resolution.function->source->record == type->record
               ? msl_call_constructor(checker, type->record, resolution.function, &call)
               : NULL;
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
        bool is_implicit = target->type->kind == MSL_TYPE_ARRAY ||
                           (target->type->kind == MSL_TYPE_RECORD &&
                            !study_copying(checker, target->type->record)->has_custom_assignment);
        expression_ref step = is_implicit ? msl_assign_object(checker, target, source, location)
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
    // The source of an assignment is only read, so a new object must show as a temporary.
    if ((!from->is_place || from->kind == MSL_EXPRESSION_TEMPORARY) &&
        msl_may_need_destruction(type)) {
        from = msl_node1(checker, MSL_EXPRESSION_LOAD, type, msl_make_place(checker, from));
    }
    return msl_make_assign(checker, place, msl_make_load(checker, from), location);
}
