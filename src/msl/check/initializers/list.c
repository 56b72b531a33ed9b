// Initializes from lists in braces: aggregates, vectors, matrices and scalars.
#include "msl/check/conversions/conversion.h"
#include "msl/check/expressions/build.h"
#include "msl/check/expressions/expression.h"
#include "msl/check/expressions/operator.h"
#include "msl/check/initializers/initializer.h"
#include "msl/check/names/uses.h"

// The elements of a list that are left. Inner aggregates without braces take from the same list.
struct cursor {
    expression_ref list;
    uint32_t next;
    // The next element's designator has been used, and its value begins an aggregate without
    bool has_passed_designator;
};

static expression_ref take_aggregate(struct msl_checker *checker, type_ref type,
                                     struct cursor *cursor, bool has_braces);

static expression_ref peek(const struct cursor *cursor) {
    expression_ref element =
        cursor->next < cursor->list->operand_count ? cursor->list->operands[cursor->next] : NULL;
    return element && cursor->has_passed_designator ? element->operands[0] : element;
}

static void advance(struct cursor *cursor) {
    cursor->next++;
    cursor->has_passed_designator = false;
}

static bool is_aggregate(type_ref type) {
    return type->kind == MSL_TYPE_ARRAY ||
           (type->kind == MSL_TYPE_RECORD && type->record->source->is_aggregate);
}

static bool is_narrowing(struct msl_checker *checker, expression_ref value, type_ref to) {
    type_ref from =
        value->type->kind == MSL_TYPE_ENUM ? value->type->enumeration->promoted : value->type;
    union msl_constant constant = value->constant;
    if (msl_is_floating(from)) {
        return !msl_is_floating(to) ||
               (msl_size_of(to) < msl_size_of(from) &&
                !checker->evaluator->evaluate_scalar(checker, value, &constant, NULL));
    }
    bool holds_all =
        msl_is_integer(to) &&
        (from == to || from->kind == MSL_TYPE_BOOL ||
         (msl_size_of(to) > msl_size_of(from) && msl_is_signed(to) >= msl_is_signed(from)));
    if (holds_all) {
        return false;
    }
    if (value->kind != MSL_EXPRESSION_CONSTANT &&
        !checker->evaluator->evaluate_scalar(checker, value, &constant, NULL)) {
        return true;
    }
    return msl_is_integer(to) && !msl_fits_integer(from, constant.integer, to);
}

static bool check_width(struct msl_checker *checker, expression_ref element, type_ref type) {
    if (msl_is_arithmetic(type) && msl_is_number(element->type) &&
        is_narrowing(checker, msl_value(checker, element), type->unqualified)) {
        uint32_t fault_count = checker->fault_count;
        msl_warning(checker, MSL_WARNING_NARROWING, element->location,
                    "'%s' cannot be narrowed to '%s' in braces; add a cast",
                    msl_spell(checker, element->type->unqualified),
                    msl_spell(checker, type->unqualified));
        return checker->fault_count == fault_count;
    }
    return true;
}

static expression_ref convert_element(struct msl_checker *checker, expression_ref element,
                                      type_ref type) {
    return check_width(checker, element, type) ? msl_coerce(checker, element, type)
                                               : msl_error_expression(checker);
}

expression_ref msl_initialize_from_string(struct msl_checker *checker, type_ref type,
                                          expression_ref string) {
    type_ref character = type->element->unqualified;
    uint64_t length = string->type->count;
    type_ref unit = string->type->element->unqualified;
    if ((character != unit && (character->kind != MSL_TYPE_UCHAR || unit->kind != MSL_TYPE_CHAR)) ||
        (type->count > 0 && type->count < length)) {
        return msl_error(checker, string->location, "this string cannot initialize '%s'",
                         msl_spell(checker, type));
    }
    expression_list elements = {0};
    for (uint64_t i = 0; i < length; i++) {
        uint64_t value = 0;
        memcpy(&value, string->string + i * msl_size_of(unit), msl_size_of(unit));
        ARRAY_PUSH(checker->arena, &elements,
                   msl_make_integer(checker, character->kind, msl_wrap_integer(character, value),
                                    string->location));
    }
    return msl_node(checker, MSL_EXPRESSION_COMPOSE,
                    msl_array_type(checker->types, character, MAXIMUM(type->count, length)),
                    string->location, elements.items, elements.count);
}

// Initializes one part of an aggregate from the next elements.
static expression_ref take_part(struct msl_checker *checker, type_ref type, struct cursor *cursor) {
    expression_ref element = peek(cursor);
    bool is_designated = element->kind == MSL_EXPRESSION_DESIGNATED;
    element = is_designated ? element->operands[0] : element;
    if (element->kind == MSL_EXPRESSION_STRING && type->kind == MSL_TYPE_ARRAY &&
        msl_is_integer(type->element)) {
        advance(cursor);
        return msl_initialize_from_string(checker, type, element);
    }
    bool omits_braces = element->kind != MSL_EXPRESSION_BRACED_LIST && is_aggregate(type) &&
                        (type->kind == MSL_TYPE_ARRAY ||
                         msl_rank_conversion(checker, element, type, true).rank == RANK_NONE);
    if (omits_braces && (type->kind == MSL_TYPE_ARRAY || type->record->fields.count > 0)) {
        cursor->has_passed_designator |= is_designated;
        return take_aggregate(checker, type, cursor, false);
    }
    advance(cursor);
    return convert_element(checker, element, type);
}

// Makes `parts` at least `count` long, with NULL in the new places.
static void reserve_parts(struct msl_checker *checker, expression_list *parts, uint64_t count) {
    while (parts->count < count) {
        ARRAY_PUSH(checker->arena, parts, NULL);
    }
}

// Elements after the last one given are zero by themselves, unless they have constructors.
static bool fill_array(struct msl_checker *checker, type_ref type, expression_list *parts,
                       source_location location) {
    expression_ref filler = NULL;
    if (parts->count < type->count) {
        filler = msl_default_initialize(checker, type->element, location);
    }
    if (filler && !msl_check_constructed_length(checker, type, location)) {
        return false;
    }
    reserve_parts(checker, parts, filler ? type->count : 0);
    ARRAY_FOR_EACH(part, parts) {
        if (!*part) {
            filler = filler ? filler : msl_value_initialize(checker, type->element, location);
            *part = filler;
        }
    }
    return true;
}

static bool check_array_designator(struct msl_checker *checker, type_ref type,
                                   expression_ref designator) {
    uint64_t first = designator->string ? 1 : designator->operands[1]->constant.integer;
    uint64_t last = designator->string ? 0 : designator->operands[2]->constant.integer;
    if (first > last || (type->count > 0 && last >= type->count)) {
        msl_error(checker, designator->location, "this designates no element of '%s'",
                  msl_spell(checker, type));
    } else if (last >= MSL_CONSTRUCTED_ELEMENT_LIMIT) {
        msl_limit_error(checker, designator->location, "a designator",
                        MSL_CONSTRUCTED_ELEMENT_LIMIT);
    } else if (first < last && msl_has_effects(designator->operands[0])) {
        msl_unsupported(checker, designator->location,
                        "a range of elements whose value has calls or writes");
    } else {
        return true;
    }
    return false;
}

static expression_ref take_array(struct msl_checker *checker, type_ref type, struct cursor *cursor,
                                 bool has_braces) {
    source_location location = cursor->list->location;
    SMALL_LIST(expression_list, parts, 16);
    for (uint64_t position = 0; peek(cursor); position++) {
        expression_ref element = peek(cursor);
        if (element->kind == MSL_EXPRESSION_DESIGNATED && !has_braces) {
            break;
        }
        uint64_t first = position;
        if (element->kind == MSL_EXPRESSION_DESIGNATED) {
            if (!check_array_designator(checker, type, element)) {
                return msl_error_expression(checker);
            }
            first = element->operands[1]->constant.integer;
            position = element->operands[2]->constant.integer;
        }
        if (position == type->count && type->count > 0) {
            break;
        }
        reserve_parts(checker, &parts, position + 1);
        expression_ref part = take_part(checker, type->element, cursor);
        if (msl_is_error(part)) {
            return part;
        }
        for (uint64_t i = first; i <= position; i++) {
            parts.items[i] = part;
        }
    }
    if (type->count == 0 && parts.count == 0) {
        return msl_error(checker, location, "an array cannot have a length of zero");
    }
    type = msl_array_type(checker->types, type->element, MAXIMUM(type->count, parts.count));
    if (!fill_array(checker, type, &parts, location)) {
        return msl_error_expression(checker);
    }
    return parts.count == 0 ? msl_make_zero(checker, type, location)
                            : msl_node(checker, MSL_EXPRESSION_COMPOSE, type->unqualified, location,
                                       parts.items, parts.count);
}

expression_ref msl_omitted_field(struct msl_checker *checker, const struct msl_record *record,
                                 const struct msl_field *field, source_location location) {
    const struct syntax_declaration *syntax = field->source->syntax;
    if (!syntax) {
        return msl_value_initialize(checker, field->type, location);
    }
    struct declaration_point point = record->source->point;
    point.scope = record->source->scope;
    struct context before = msl_enter_point(checker, point);
    checker->context.is_unevaluated = before.is_unevaluated;
    checker->context.listed_record = record;
    expression_ref value =
        msl_check_initializer(checker, field->type, &syntax->variable.initializer);
    checker->context = before;
    return value;
}

static bool has_member_named(const struct msl_field *field, const char *name) {
    if (*field->name || field->is_base) {
        return field->name == name;
    }
    ARRAY_FOR_EACH(inner, &field->type->record->fields) {
        if (has_member_named(*inner, name)) {
            return true;
        }
    }
    return false;
}

// The position of the field that a designator names, or that holds it as an anonymous member.
static uint32_t designated_field(const struct msl_record *record, expression_ref designator) {
    uint32_t position = 0;
    while (position < record->fields.count &&
           !has_member_named(record->fields.items[position], designator->string)) {
        position++;
    }
    return position;
}

// Joins `.a = {.x = 1}, .a = {.y = 2}`, which is how `.a.x = 1, .a.y = 2` arrives.
static expression_ref take_designated(struct msl_checker *checker, const struct msl_record *record,
                                      const struct msl_field *field, struct cursor *cursor) {
    expression_ref first = peek(cursor);
    SMALL_LIST(expression_list, inner, 16);
    for (expression_ref element = first; element && element->kind == MSL_EXPRESSION_DESIGNATED &&
                                         designated_field(record, element) == field->index;
         element = peek(cursor)) {
        expression_ref value = element->operands[0];
        msl_record_field(checker, record, field, element->location);
        if (!*field->name) {
            ARRAY_PUSH(checker->arena, &inner, element);
        } else if (value->kind == MSL_EXPRESSION_BRACED_LIST && value->operand_count == 1 &&
                   value->operands[0]->kind == MSL_EXPRESSION_DESIGNATED) {
            ARRAY_PUSH(checker->arena, &inner, value->operands[0]);
        } else {
            break;
        }
        advance(cursor);
    }
    if (inner.count == 0) {
        return take_part(checker, field->type, cursor);
    }
    expression_ref list = msl_node(checker, MSL_EXPRESSION_BRACED_LIST, first->type,
                                   first->location, inner.items, inner.count);
    return msl_list_initialize(checker, field->type, list, false);
}

static expression_ref compose_record(struct msl_checker *checker, struct msl_record *record,
                                     expression_list *parts, source_location location) {
    for (uint32_t i = 0; record->is_union && i < parts->count; i++) {
        if (parts->items[i]) {
            return msl_compose_record(checker, record, record->fields.items[i],
                                      (expression_list){parts->items + i, 1}, location);
        }
    }
    for (uint32_t i = 0; i < parts->count; i++) {
        if (!parts->items[i]) {
            parts->items[i] = msl_omitted_field(checker, record, record->fields.items[i], location);
        }
    }
    return msl_compose_record(checker, record, NULL, *parts, location);
}

static expression_ref take_record(struct msl_checker *checker, struct msl_record *record,
                                  struct cursor *cursor, bool has_braces) {
    SMALL_LIST(expression_list, parts, 16);
    reserve_parts(checker, &parts, record->fields.count);
    uint32_t end = record->is_union ? MINIMUM(parts.count, 1) : parts.count;
    for (uint32_t position = 0, last = 0; peek(cursor); position++) {
        expression_ref element = peek(cursor);
        bool is_designated = element->kind == MSL_EXPRESSION_DESIGNATED;
        if (is_designated ? !has_braces : position >= end) {
            break;
        }
        position = is_designated ? designated_field(record, element) : position;
        if (position == parts.count) {
            return msl_error(checker, element->location, "this designates no member of '%s'",
                             msl_spell(checker, record->type));
        }
        uint32_t replaced = record->is_union ? last : position;
        if (parts.items[replaced]) {
            msl_warning(checker, MSL_WARNING_INITIALIZER_OVERRIDES, element->location,
                        "this replaces an earlier initializer in '%s'",
                        msl_spell(checker, record->type));
            parts.items[replaced] = NULL;
        }
        last = position;
        const struct msl_field *field = record->fields.items[position];
        parts.items[position] = is_designated ? take_designated(checker, record, field, cursor)
                                              : take_part(checker, field->type, cursor);
        if (msl_is_error(parts.items[position])) {
            return msl_error_expression(checker);
        }
    }
    return compose_record(checker, record, &parts, cursor->list->location);
}

static expression_ref take_aggregate(struct msl_checker *checker, type_ref type,
                                     struct cursor *cursor, bool has_braces) {
    expression_ref result = type->kind == MSL_TYPE_ARRAY
                                ? take_array(checker, type, cursor, has_braces)
                                : take_record(checker, type->record, cursor, has_braces);
    if (has_braces && peek(cursor) && !msl_is_error(result)) {
        return msl_error(checker, peek(cursor)->location, "too many elements to initialize '%s'",
                         msl_spell(checker, type->unqualified));
    }
    return result;
}

bool msl_is_initializer_list(struct msl_checker *checker, type_ref type) {
    type = msl_remove_reference(type);
    return type->kind == MSL_TYPE_RECORD &&
           msl_complete_record(checker, type->record, type->record->location) &&
           msl_find_attribute(type->record->attributes, "__pewter_initializer_list");
}

static expression_ref make_initializer_list(struct msl_checker *checker,
                                            const struct msl_record *record, expression_ref list) {
    type_ref pointer = record->fields.items[0]->type;
    type_ref array =
        msl_array_type(checker->types, pointer->element->unqualified, list->operand_count);
    expression_ref parts[] = {
        msl_coerce(checker, msl_list_initialize(checker, array, list, false), pointer),
        msl_make_integer(checker, MSL_TYPE_ULONG, list->operand_count, list->location),
    };
    return msl_is_error(parts[0]) ? parts[0]
                                  : msl_node(checker, MSL_EXPRESSION_COMPOSE, record->type,
                                             list->location, parts, COUNT_OF(parts));
}

// An initializer-list constructor is preferred to those that would take the elements one by one.
static bool has_list_constructor(struct msl_checker *checker, struct msl_record *record,
                                 expression_ref list) {
    for (const struct symbol *symbol =
             msl_find_symbol(checker, record->source->scope, checker->names.constructor);
         symbol; symbol = symbol->overload) {
        type_ref type = symbol->kind == SYMBOL_FUNCTION ? symbol->function->source->type : NULL;
        if (type && type->count > 0 && msl_is_initializer_list(checker, type->parameters[0]) &&
            msl_rank_conversion(checker, list, type->parameters[0], true).rank != RANK_NONE) {
            return true;
        }
    }
    return false;
}

static expression_ref initialize_object(struct msl_checker *checker, type_ref type,
                                        expression_ref list, bool is_direct) {
    expression_ref only = list->operand_count == 1 ? list->operands[0] : NULL;
    if (only && only->kind == MSL_EXPRESSION_STRING && type->kind == MSL_TYPE_ARRAY &&
        msl_is_integer(type->element)) {
        return msl_initialize_from_string(checker, type, only);
    }
    if (!msl_require_complete(checker, msl_innermost_element(type), list->location)) {
        return msl_error_expression(checker);
    }
    if (type->kind == MSL_TYPE_RECORD) {
        bool is_copy = only && only->type->kind == MSL_TYPE_RECORD &&
                       msl_base_distance(only->type->record, type->record) >= 0;
        bool is_plain_default = list->operand_count == 0 && !type->record->source->has_references;
        bool has_elements = !is_copy && list->operand_count > 0;
        if (has_elements && msl_is_initializer_list(checker, type)) {
            return make_initializer_list(checker, type->record, list);
        }
        if (has_elements && has_list_constructor(checker, type->record, list)) {
            return msl_construct(checker, type, &list, 1, is_direct, list->location);
        }
        if (is_copy || is_plain_default || !is_aggregate(type)) {
            return msl_construct(checker, type, list->operands, list->operand_count, is_direct,
                                 list->location);
        }
    }
    return take_aggregate(checker, type, &(struct cursor){list, 0}, true);
}

static expression_ref initialize_vector(struct msl_checker *checker, type_ref type,
                                        expression_ref list) {
    expression_ref first = list->operands[0];
    if (list->operand_count == 1 &&
        (msl_is_vector(first->type) || first->kind == MSL_EXPRESSION_BRACED_LIST)) {
        return msl_coerce(checker, first, type);
    }
    for (uint32_t i = 0; i < list->operand_count; i++) {
        if (!check_width(checker, list->operands[i], type->element)) {
            return msl_error_expression(checker);
        }
    }
    return msl_construct_vector(checker, type, list->operands, list->operand_count, true,
                                list->location);
}

static expression_ref initialize_matrix(struct msl_checker *checker, type_ref type,
                                        expression_ref list) {
    expression_ref only = list->operand_count == 1 ? list->operands[0] : NULL;
    if (only && only->kind == MSL_EXPRESSION_DESIGNATED && only->string &&
        strcmp(only->string, "columns") == 0) {
        only = only->operands[0];
    }
    if (only) {
        return msl_cast(checker, TOKEN_STATIC_CAST, only, type, list->location);
    }
    return msl_construct_matrix(checker, type, list->operands, list->operand_count, list->location);
}

static expression_ref initialize_reference(struct msl_checker *checker, type_ref type,
                                           expression_ref list) {
    if (list->operand_count == 1 &&
        list->operands[0]->type->unqualified == type->element->unqualified) {
        return msl_coerce(checker, list->operands[0], type);
    }
    return msl_coerce(checker,
                      msl_list_initialize(checker, type->element->unqualified, list, false), type);
}

static expression_ref initialize_by_kind(struct msl_checker *checker, type_ref type,
                                         expression_ref list, bool is_direct) {
    if (type->kind == MSL_TYPE_REFERENCE) {
        return initialize_reference(checker, type, list);
    }
    if (type->kind == MSL_TYPE_RECORD || type->kind == MSL_TYPE_ARRAY) {
        return initialize_object(checker, type, list, is_direct);
    }
    if (list->operand_count == 0) {
        return msl_make_zero(checker, type, list->location);
    }
    expression_ref first = list->operands[0];
    if (type->kind == MSL_TYPE_MATRIX) {
        return initialize_matrix(checker, type, list);
    }
    if (msl_is_vector(type)) {
        return initialize_vector(checker, type, list);
    }
    if (list->operand_count > 1) {
        return msl_error(checker, list->operands[1]->location,
                         "too many elements to initialize '%s'", msl_spell(checker, type));
    }
    // Within a second pair of braces, Apple's compiler drops the excess without evaluating it.
    if (first->kind == MSL_EXPRESSION_BRACED_LIST && first->operand_count > 1) {
        msl_warning(checker, MSL_WARNING_EXCESS_INITIALIZERS, first->operands[1]->location,
                    "excess elements in the initializer of '%s'", msl_spell(checker, type));
        first = first->operands[0];
    }
    bool is_explicit = first->type->kind == MSL_TYPE_RECORD ||
                       (type->kind == MSL_TYPE_ENUM && msl_is_integer(first->type));
    return is_direct && is_explicit
               ? msl_cast(checker, TOKEN_STATIC_CAST, first, type, list->location)
               : convert_element(checker, first, type);
}

expression_ref msl_list_initialize(struct msl_checker *checker, type_ref type, expression_ref list,
                                   bool is_direct) {
    if (msl_is_error(list) || msl_is_error_type(type) || !msl_go_deeper(checker, list->location)) {
        return msl_error_expression(checker);
    }
    expression_ref result = initialize_by_kind(checker, type, list, is_direct);
    msl_come_back(checker);
    return result;
}
