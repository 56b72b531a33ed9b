// Makes the nodes of typed expressions.
#include "msl/check/expressions/build.h"
#include "msl/check/expressions/expression.h"
#include "msl/check/expressions/operator.h"

struct msl_expression *msl_node(struct msl_checker *checker, enum msl_expression_kind kind,
                                type_ref type, source_location location,
                                const expression_ref *operands, size_t count) {
    struct msl_expression *node =
        arena_allocate(checker->arena, 1, sizeof *node + count * sizeof *operands);
    node->kind = kind;
    node->is_place = kind >= MSL_EXPRESSION_VARIABLE && kind <= MSL_EXPRESSION_STRING;
    node->type = type;
    node->location = location;
    node->operand_count = count;
    for (size_t i = 0; i < count; i++) {
        node->operands[i] = operands[i];
        node->depth = MAXIMUM(node->depth, MINIMUM(operands[i]->depth, MSL_TREE_DEPTH_LIMIT) + 1);
    }
    if (node->depth == MSL_TREE_DEPTH_LIMIT) {
        msl_limit_error(checker, location, "the depth of an expression", MSL_TREE_DEPTH_LIMIT);
    }
    return node;
}

struct msl_expression *msl_node1(struct msl_checker *checker, enum msl_expression_kind kind,
                                 type_ref type, expression_ref operand) {
    return msl_node(checker, kind, type, operand->location, &operand, 1);
}

struct msl_expression *msl_node2(struct msl_checker *checker, enum msl_expression_kind kind,
                                 type_ref type, source_location location, expression_ref first,
                                 expression_ref second) {
    return msl_node(checker, kind, type, location, (expression_ref[]){first, second}, 2);
}

expression_ref msl_make_constant(struct msl_checker *checker, type_ref type,
                                 union msl_constant constant, source_location location) {
    struct msl_expression *node =
        msl_node(checker, MSL_EXPRESSION_CONSTANT, type->unqualified, location, NULL, 0);
    node->constant = constant;
    return node;
}

expression_ref msl_make_integer(struct msl_checker *checker, enum msl_type_kind kind,
                                uint64_t value, source_location location) {
    return msl_make_constant(checker, msl_basic(checker, kind), (union msl_constant){value},
                             location);
}

expression_ref msl_make_zero(struct msl_checker *checker, type_ref type, source_location location) {
    if (msl_is_arithmetic_or_enum(type)) {
        return msl_make_constant(checker, type, (union msl_constant){0}, location);
    }
    return msl_node(checker, MSL_EXPRESSION_ZERO, msl_representation(checker, type), location, NULL,
                    0);
}

type_ref msl_representation(struct msl_checker *checker, type_ref declared) {
    return declared->kind == MSL_TYPE_REFERENCE
               ? msl_pointer_type(checker->types, declared->element)
               : declared->unqualified;
}

// The type of a place that holds something of a declared type.
static type_ref place_type(struct msl_checker *checker, type_ref declared,
                           struct msl_qualifiers qualifiers) {
    return msl_qualified_type(checker->types, msl_representation(checker, declared), qualifiers);
}

expression_ref msl_make_variable(struct msl_checker *checker, struct msl_variable *variable,
                                 source_location location) {
    type_ref type = variable->type;
    if (type->kind == MSL_TYPE_REFERENCE) {
        bool is_global = variable->storage == MSL_STORAGE_GLOBAL;
        type = place_type(checker, type,
                          (struct msl_qualifiers){
                              .is_const = true,
                              .space = is_global ? MSL_SPACE_CONSTANT : MSL_SPACE_THREAD,
                          });
    }
    struct msl_expression *node =
        msl_node(checker, MSL_EXPRESSION_VARIABLE, type, location, NULL, 0);
    node->variable = variable;
    return node;
}

// The `?:` between places, or the comma expression that ends in one, that a place is part of.
static expression_ref underlying_choice(expression_ref place) {
    while (place->kind == MSL_EXPRESSION_MEMBER || place->kind == MSL_EXPRESSION_SWIZZLE ||
           (place->kind == MSL_EXPRESSION_INDEX &&
            place->operands[1]->kind == MSL_EXPRESSION_CONSTANT)) {
        place = place->operands[0];
    }
    expression_ref pointer = place->kind == MSL_EXPRESSION_DEREFERENCE ? place->operands[0] : place;
    if (pointer->kind != MSL_EXPRESSION_CONDITIONAL && pointer->kind != MSL_EXPRESSION_COMMA) {
        return NULL;
    }
    for (uint32_t i = 1; i < pointer->operand_count; i++) {
        expression_ref address = pointer->operands[i];
        if (address->kind != MSL_EXPRESSION_ADDRESS ||
            address->operands[0]->type->unqualified != place->type->unqualified) {
            return NULL;
        }
    }
    return pointer;
}

// The same part of `whole` as `place` is of its choice.
static expression_ref same_part(struct msl_checker *checker, expression_ref place,
                                expression_ref whole) {
    if (place->kind == MSL_EXPRESSION_DEREFERENCE) {
        return whole;
    }
    expression_ref outer = same_part(checker, place->operands[0], whole);
    if (place->kind == MSL_EXPRESSION_MEMBER) {
        return msl_make_member(checker, outer, place->field, place->location);
    }
    return place->kind == MSL_EXPRESSION_INDEX
               ? msl_make_index(checker, outer, place->operands[1], place->location)
               : msl_make_swizzle(checker, outer, place->components,
                                  msl_component_count(place->type), place->location);
}

// Chooses between the values instead of the addresses, so that variables can stay in registers.
static expression_ref load_choice(struct msl_checker *checker, expression_ref place,
                                  expression_ref choice) {
    expression_ref operands[3] = {choice->operands[0]};
    for (uint32_t i = 1; i < choice->operand_count; i++) {
        operands[i] =
            msl_make_load(checker, same_part(checker, place, choice->operands[i]->operands[0]));
    }
    return msl_node(checker, choice->kind, place->type->unqualified, choice->location, operands,
                    choice->operand_count);
}

expression_ref msl_make_load(struct msl_checker *checker, expression_ref place) {
    if (!place->is_place) {
        return place;
    }
    if (place->kind == MSL_EXPRESSION_VARIABLE) {
        const struct msl_variable *variable = place->variable;
        if (variable->is_immutable && variable->initializer &&
            variable->initializer->kind == MSL_EXPRESSION_CONSTANT) {
            return msl_make_constant(checker, place->type, variable->initializer->constant,
                                     place->location);
        }
    }
    if (place->kind == MSL_EXPRESSION_TEMPORARY) {
        return place->operands[0];
    }
    expression_ref choice = underlying_choice(place);
    if (choice) {
        return load_choice(checker, place, choice);
    }
    return msl_node1(checker, MSL_EXPRESSION_LOAD, place->type->unqualified, place);
}

expression_ref msl_make_place(struct msl_checker *checker, expression_ref expression) {
    if (expression->is_place || msl_is_error(expression)) {
        return expression;
    }
    type_ref type = msl_type_in_space(checker->types, expression->type, MSL_SPACE_THREAD);
    struct msl_expression *temporary =
        msl_node1(checker, MSL_EXPRESSION_TEMPORARY, type, expression);
    temporary->is_expiring = true;
    return temporary;
}

expression_ref msl_make_address(struct msl_checker *checker, expression_ref place) {
    if (place->kind == MSL_EXPRESSION_DEREFERENCE &&
        place->operands[0]->type->element == place->type) {
        return place->operands[0];
    }
    return msl_node1(checker, MSL_EXPRESSION_ADDRESS, msl_pointer_type(checker->types, place->type),
                     place);
}

expression_ref msl_make_dereference(struct msl_checker *checker, expression_ref pointer) {
    return msl_node1(checker, MSL_EXPRESSION_DEREFERENCE, pointer->type->element, pointer);
}

expression_ref msl_follow_reference(struct msl_checker *checker, expression_ref expression,
                                    type_ref declared) {
    if (declared->kind != MSL_TYPE_REFERENCE || msl_is_error(expression)) {
        return expression;
    }
    struct msl_expression *place = msl_node1(checker, MSL_EXPRESSION_DEREFERENCE, declared->element,
                                             msl_make_load(checker, expression));
    // A reference that has a name is an lvalue, whatever its kind.
    place->is_expiring = declared->is_rvalue_reference && !expression->is_place;
    return place;
}

expression_ref msl_make_member(struct msl_checker *checker, expression_ref object,
                               const struct msl_field *field, source_location location) {
    object = msl_make_place(checker, object);
    struct msl_qualifiers qualifiers = object->type->qualifiers;
    qualifiers.is_const =
        (qualifiers.is_const && !field->is_mutable) || field->type->qualifiers.is_const;
    qualifiers.is_volatile |= field->type->qualifiers.is_volatile;
    struct msl_expression *member =
        msl_node(checker, MSL_EXPRESSION_MEMBER, place_type(checker, field->type, qualifiers),
                 location, &object, 1);
    member->field = field;
    member->is_expiring = object->is_expiring;
    return member;
}

static bool is_subobject_field(const struct msl_field *field) {
    return !*field->name && field->type->kind == MSL_TYPE_RECORD;
}

static bool contains_subobject(const struct msl_record *outer, const struct msl_record *record) {
    for (uint32_t i = 0; outer != record && i < outer->fields.count; i++) {
        const struct msl_field *field = outer->fields.items[i];
        if (is_subobject_field(field) && contains_subobject(field->type->record, record)) {
            return true;
        }
    }
    return outer == record;
}

expression_ref msl_make_subobject(struct msl_checker *checker, expression_ref object,
                                  const struct msl_record *record) {
    if (object->type->record == record) {
        return object;
    }
    ARRAY_FOR_EACH(field, &object->type->record->fields) {
        if (is_subobject_field(*field) && contains_subobject((*field)->type->record, record)) {
            return msl_make_subobject(
                checker, msl_make_member(checker, object, *field, object->location), record);
        }
    }
    return NULL;
}

expression_ref msl_make_index(struct msl_checker *checker, expression_ref place,
                              expression_ref index, source_location location) {
    type_ref type =
        msl_qualified_type(checker->types, place->type->element, place->type->qualifiers);
    struct msl_expression *element =
        msl_node2(checker, MSL_EXPRESSION_INDEX, type, location, place, index);
    element->is_expiring = place->is_expiring;
    return element;
}

uint64_t msl_wrap_integer(type_ref type, uint64_t value) {
    if (msl_scalar_of(type)->kind == MSL_TYPE_BOOL) {
        return value != 0;
    }
    uint32_t unused_bits = 64 - 8 * msl_size_of(type);
    value <<= unused_bits;
    return msl_is_signed(type) ? (uint64_t)((int64_t)value >> unused_bits) : value >> unused_bits;
}

bool msl_fits_integer(type_ref from, uint64_t value, type_ref to) {
    bool is_negative = msl_is_signed(from) && (int64_t)value < 0;
    uint64_t wrapped = msl_wrap_integer(to, value);
    return wrapped == value && is_negative == (msl_is_signed(to) && (int64_t)wrapped < 0);
}

expression_ref msl_make_convert(struct msl_checker *checker, expression_ref value, type_ref type) {
    type = type->unqualified;
    if (value->type == type || msl_is_error(value)) {
        return value;
    }
    if (value->kind == MSL_EXPRESSION_CONSTANT && msl_is_integer_or_enum(value->type) &&
        msl_is_integer_or_enum(type)) {
        union msl_constant wrapped = {msl_wrap_integer(type, value->constant.integer)};
        return msl_make_constant(checker, type, wrapped, value->location);
    }
    return msl_node1(checker, MSL_EXPRESSION_CONVERT, type, value);
}

expression_ref msl_make_comma(struct msl_checker *checker, expression_ref discarded,
                              expression_ref result) {
    if (!result->is_place || msl_lacks_address(result)) {
        result = msl_make_load(checker, result);
        return msl_node2(checker, MSL_EXPRESSION_COMMA, result->type, result->location, discarded,
                         result);
    }
    expression_ref address = msl_make_address(checker, result);
    return msl_make_dereference(checker, msl_node2(checker, MSL_EXPRESSION_COMMA, address->type,
                                                   result->location, discarded, address));
}

expression_ref msl_make_assign(struct msl_checker *checker, expression_ref place,
                               expression_ref value, source_location location) {
    if (msl_is_error(value)) {
        return value;
    }
    struct msl_expression *assignment =
        msl_node2(checker, MSL_EXPRESSION_ASSIGN, place->type, location, place, value);
    assignment->is_place = true;
    return assignment;
}

expression_ref msl_make_initialization(struct msl_checker *checker, expression_ref place,
                                       expression_ref value) {
    struct msl_expression *store =
        msl_node2(checker, MSL_EXPRESSION_ASSIGN, place->type, value->location, place, value);
    store->is_place = true;
    store->initializes = true;
    return store;
}

expression_ref msl_make_string(struct msl_checker *checker, type_ref character, const char *bytes,
                               size_t size, source_location location) {
    type_ref type = msl_array_type(checker->types,
                                   msl_type_in_space(checker->types, character, MSL_SPACE_CONSTANT),
                                   size / msl_size_of(character) + 1);
    struct msl_expression *string =
        msl_node(checker, MSL_EXPRESSION_STRING, type, location, NULL, 0);
    string->string = bytes;
    return string;
}

expression_ref msl_make_bind(struct msl_checker *checker, const void *key, expression_ref value,
                             expression_ref result, source_location location) {
    struct msl_expression *node =
        msl_node2(checker, MSL_EXPRESSION_BIND, result->type, location, value, result);
    node->key = key;
    return node;
}

expression_ref msl_make_bound(struct msl_checker *checker, const void *key, type_ref type,
                              source_location location) {
    struct msl_expression *node = msl_node(checker, MSL_EXPRESSION_BOUND, type, location, NULL, 0);
    node->key = key;
    return node;
}

expression_ref msl_stand_in(struct msl_checker *checker, expression_ref original) {
    if (!msl_has_effects(original)) {
        return original;
    }
    if (!original->is_place) {
        return msl_make_bound(checker, original, original->type, original->location);
    }
    type_ref pointer = msl_pointer_type(checker->types, original->type);
    struct msl_expression *place =
        msl_node1(checker, MSL_EXPRESSION_DEREFERENCE, original->type,
                  msl_make_bound(checker, original, pointer, original->location));
    place->is_expiring = original->is_expiring;
    return place;
}

expression_ref msl_bind(struct msl_checker *checker, expression_ref original,
                        expression_ref result) {
    return msl_has_effects(original) ? msl_bind_always(checker, original, result) : result;
}

expression_ref msl_bind_always(struct msl_checker *checker, expression_ref original,
                               expression_ref result) {
    if (msl_is_error(result)) {
        return result;
    }
    expression_ref value = original->is_place ? msl_make_address(checker, original) : original;
    expression_ref inner = result->is_place ? msl_make_address(checker, result) : result;
    expression_ref node = msl_make_bind(checker, original, value, inner, result->location);
    return result->is_place ? msl_make_dereference(checker, node) : node;
}

static bool is_bound_to(expression_ref expression, const void *key) {
    return expression->kind == MSL_EXPRESSION_BOUND && expression->key == key;
}

expression_ref msl_compose_record(struct msl_checker *checker, const struct msl_record *record,
                                  const struct msl_field *field, expression_list parts,
                                  source_location location) {
    struct msl_expression *node =
        msl_node(checker, MSL_EXPRESSION_COMPOSE, record->type, location, parts.items, parts.count);
    node->field = field;
    for (uint32_t i = 0; i < parts.count && !field; i++) {
        node->uses_itself |= record->fields.items[i]->source->syntax &&
                             msl_contains_expression(parts.items[i], is_bound_to, record);
    }
    return node;
}

expression_ref msl_make_placeholder(struct msl_checker *checker, type_ref type,
                                    source_location location) {
    expression_ref value = msl_node(checker, MSL_EXPRESSION_ZERO, msl_representation(checker, type),
                                    location, NULL, 0);
    return msl_follow_reference(checker, value, type);
}

bool msl_lacks_address(expression_ref place) {
    while (place->kind == MSL_EXPRESSION_ASSIGN || place->kind == MSL_EXPRESSION_UPDATE) {
        place = place->operands[0];
    }
    return place->kind == MSL_EXPRESSION_SWIZZLE ||
           (place->kind == MSL_EXPRESSION_MEMBER && place->field->bit_width > 0);
}
