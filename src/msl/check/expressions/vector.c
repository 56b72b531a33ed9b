// Swizzles, and the constructors of vectors and matrices.
#include "msl/check/conversions/conversion.h"
#include "msl/check/expressions/build.h"
#include "msl/check/expressions/expression.h"
#include "msl/check/expressions/operator.h"

enum {
    COMPONENT_LIMIT = 4, // Of a swizzle, and the columns of a matrix.
};

// Returns whether all the letters come from one set.
static bool parse_components(name_ref name, uint8_t *components) {
    const char *letters = strchr("xyzw", name->text[0]) ? "xyzw" : "rgba";
    for (uint32_t i = 0; i < name->length; i++) {
        const char *letter = strchr(letters, name->text[i]);
        if (!letter || i == COMPONENT_LIMIT) {
            return false;
        }
        components[i] = letter - letters;
    }
    return true;
}

expression_ref msl_make_swizzle(struct msl_checker *checker, expression_ref vector,
                                const uint8_t *components, uint32_t count,
                                source_location location) {
    if (vector->kind != MSL_EXPRESSION_SWIZZLE && msl_lacks_address(vector)) {
        vector = msl_make_load(checker, vector);
    }
    bool is_nested = vector->kind == MSL_EXPRESSION_SWIZZLE;
    expression_ref whole = is_nested ? vector->operands[0] : vector;
    type_ref type = msl_vector_type(checker->types, vector->type->element, count);
    struct msl_expression *swizzle = msl_node(
        checker, MSL_EXPRESSION_SWIZZLE,
        msl_qualified_type(checker->types, type, vector->type->qualifiers), location, &whole, 1);
    swizzle->is_place = vector->is_place;
    swizzle->is_expiring = vector->is_expiring;
    for (uint32_t i = 0; i < count; i++) {
        swizzle->components[i] = is_nested ? vector->components[components[i]] : components[i];
    }
    return swizzle;
}

expression_ref msl_check_swizzle(struct msl_checker *checker, expression_ref vector, name_ref name,
                                 source_location location) {
    uint8_t components[COMPONENT_LIMIT];
    if (vector->type->kind == MSL_TYPE_PACKED_VECTOR) {
        msl_check_feature(checker, MSL_FEATURE_CONSTRUCT, MSL_PACKED_COMPONENT, location);
    }
    if (!parse_components(name, components)) {
        return msl_error(checker, location,
                         "no member named '%s' in '%s'; a swizzle has up to four letters, all from "
                         "'xyzw' or all from 'rgba'",
                         name->text, msl_spell(checker, vector->type->unqualified));
    }
    for (uint32_t i = 0; i < name->length; i++) {
        if (components[i] >= vector->type->count) {
            return msl_error(checker, location, "'%s' has no component '%c'",
                             msl_spell(checker, vector->type->unqualified), name->text[i]);
        }
    }
    return msl_make_swizzle(checker, vector, components, name->length, location);
}

expression_ref msl_index_vector(struct msl_checker *checker, expression_ref vector,
                                expression_ref index, source_location location) {
    if (vector->kind == MSL_EXPRESSION_SWIZZLE && index->kind == MSL_EXPRESSION_CONSTANT &&
        index->constant.integer < vector->type->count) {
        uint8_t component = index->constant.integer;
        return msl_make_swizzle(checker, vector, &component, 1, location);
    }
    if (msl_lacks_address(vector)) {
        vector = msl_make_load(checker, vector);
    }
    return msl_make_index(checker, msl_make_place(checker, vector), index, location);
}

// One argument of a constructor, as a scalar or an unpacked vector of the right scalar type.
static expression_ref vector_part(struct msl_checker *checker, type_ref type,
                                  expression_ref argument) {
    type_ref scalar = msl_scalar_of(type);
    if (argument->kind == MSL_EXPRESSION_BRACED_LIST) {
        return msl_coerce(checker, argument, scalar);
    }
    expression_ref converted = msl_convert_to_builtin(checker, argument, scalar);
    expression_ref value = msl_value(checker, converted ? converted : argument);
    if (msl_is_number(value->type) || msl_is_error(value)) {
        return msl_make_convert(checker, value, scalar);
    }
    if (msl_is_vector(value->type) && value->type->element == scalar) {
        return msl_make_convert(checker, value,
                                msl_vector_type(checker->types, scalar, value->type->count));
    }
    const char *advice = msl_is_vector(value->type) ? "; convert it first" : "";
    return msl_error(checker, value->location,
                     "no matching constructor for '%s': a part cannot be of type '%s'%s",
                     msl_spell(checker, type), msl_spell(checker, value->type), advice);
}

// Apple's compiler accepts `float4(pair, scalar)` and the reverse, and reports its failures as
// those of overloaded constructors. The only one that fits takes two pairs, to which a scalar
// converts.
static expression_ref construct_from_pairs(struct msl_checker *checker, type_ref type,
                                           expression_ref *parts, source_location location) {
    type_ref pair = msl_vector_type(checker->types, type->element, 2);
    msl_warning(checker, MSL_WARNING_SHORT_CONSTRUCTOR, location,
                "'%s' is given 3 components, so the scalar fills two", msl_spell(checker, type));
    return msl_node2(checker, MSL_EXPRESSION_COMPOSE, type, location,
                     msl_coerce(checker, parts[0], pair), msl_coerce(checker, parts[1], pair));
}

expression_ref msl_construct_vector(struct msl_checker *checker, type_ref type,
                                    const expression_ref *arguments, uint32_t count,
                                    bool has_braces, source_location location) {
    type = type->unqualified;
    expression_ref parts[MSL_VECTOR_LENGTH_LIMIT];
    uint32_t part_count = 0;
    uint32_t total = 0;
    for (uint32_t i = 0; i < count; i++) {
        expression_ref part = vector_part(checker, type, arguments[i]);
        if (msl_is_error(part)) {
            return part;
        }
        total += msl_component_count(part->type);
        if (total <= type->count) {
            parts[part_count++] = part;
        }
    }
    for (; has_braces && total < type->count; total++) {
        parts[part_count++] = msl_make_zero(checker, type->element, location);
    }
    if (type->count == 4 && count == 2 && total == 3) {
        return construct_from_pairs(checker, type, parts, location);
    }
    if (total != type->count) {
        return msl_error(checker, location,
                         "no matching constructor for '%s': it has %d components, but %u are given",
                         msl_spell(checker, type), (int)type->count, total);
    }
    return msl_node(checker, MSL_EXPRESSION_COMPOSE, type, location, parts, part_count);
}

expression_ref msl_construct_matrix(struct msl_checker *checker, type_ref type,
                                    const expression_ref *arguments, uint32_t count,
                                    source_location location) {
    type = type->unqualified;
    type_ref column = type->element;
    bool is_by_column = count == type->count;
    if (!is_by_column && count != msl_component_count(type)) {
        return msl_error(checker, location,
                         "no matching constructor for '%s': it takes one scalar, %d columns or %u "
                         "scalars, but %u arguments are given",
                         msl_spell(checker, type), (int)type->count, msl_component_count(type),
                         count);
    }
    expression_ref columns[COMPONENT_LIMIT];
    for (uint32_t i = 0; i < type->count; i++) {
        columns[i] = is_by_column
                         ? msl_coerce(checker, arguments[i], column)
                         : msl_construct_vector(checker, column, arguments + i * column->count,
                                                column->count, false, location);
        if (msl_is_error(columns[i])) {
            return columns[i];
        }
    }
    return msl_node(checker, MSL_EXPRESSION_COMPOSE, type, location, columns, type->count);
}
