// Explicit conversions.
#include "msl/check/calls/call.h"
#include "msl/check/conversions/conversion.h"
#include "msl/check/expressions/build.h"
#include "msl/check/expressions/expression.h"
#include "msl/check/expressions/operator.h"
#include "msl/check/initializers/initializer.h"

static expression_ref report_bad_cast(struct msl_checker *checker, type_ref from, type_ref to,
                                      const char *reason, source_location location) {
    return msl_error(checker, location, "cannot cast '%s' to '%s'%s", msl_spell(checker, from),
                     msl_spell(checker, to), reason);
}

static expression_ref cast_to_derived(struct msl_checker *checker, expression_ref pointer,
                                      type_ref to) {
    uint64_t offset = msl_base_offset(to->element->record, pointer->type->element->record);
    if (offset > 0) {
        type_ref byte = msl_qualified_type(checker->types, msl_basic(checker, MSL_TYPE_CHAR),
                                           pointer->type->element->qualifiers);
        pointer = msl_builtin_binary(
            checker, TOKEN_MINUS,
            msl_make_convert(checker, pointer, msl_pointer_type(checker->types, byte)),
            msl_make_integer(checker, MSL_TYPE_INT, offset, pointer->location), pointer->location);
    }
    return msl_make_convert(checker, pointer, to);
}

static bool derives_from(struct msl_checker *checker, type_ref derived, type_ref base) {
    return derived->kind == MSL_TYPE_RECORD && base->kind == MSL_TYPE_RECORD &&
           msl_complete_record(checker, derived->record, derived->record->location) &&
           msl_base_distance(derived->record, base->record) > 0;
}

// Whether the cast removes const at any level of pointer that both types have.
static bool drops_const(type_ref old, type_ref new) {
    old = msl_innermost_element(old);
    new = msl_innermost_element(new);
    return (old->qualifiers.is_const && !new->qualifiers.is_const) ||
           (old->kind == MSL_TYPE_POINTER &&
            new->kind == MSL_TYPE_POINTER &&drops_const(old->element, new->element));
}

static expression_ref cast_pointer(struct msl_checker *checker, enum msl_token_kind token,
                                   expression_ref pointer, type_ref to, source_location location) {
    type_ref old = pointer->type->element;
    type_ref new = to->element;
    // The library passes a thread's payload to an intersection function in place, as ray_data.
    bool shows_payload = checker->context.point.is_system &&
                         old->qualifiers.space == MSL_SPACE_THREAD &&
                         new->qualifiers.space == MSL_SPACE_RAY_DATA;
    if (old->qualifiers.space != new->qualifiers.space && !shows_payload) {
        return report_bad_cast(checker, pointer->type, to, ": the address spaces differ", location);
    }
    bool may_drop_const = token == TOKEN_LEFT_PAREN || token == TOKEN_CONST_CAST;
    if (drops_const(old, new) && !may_drop_const) {
        return report_bad_cast(checker, pointer->type, to, ": it casts away const", location);
    }
    if (token == TOKEN_LEFT_PAREN || token == TOKEN_STATIC_CAST) {
        if (derives_from(checker, old, new)) {
            return msl_convert_address(checker, pointer, to);
        }
        if (derives_from(checker, new, old)) {
            return cast_to_derived(checker, pointer, to);
        }
    }
    bool is_same = old->unqualified == new->unqualified;
    bool is_through_void = old->kind == MSL_TYPE_VOID || new->kind == MSL_TYPE_VOID;
    if ((token == TOKEN_CONST_CAST && !is_same) ||
        (token == TOKEN_STATIC_CAST && !is_same && !is_through_void)) {
        return report_bad_cast(checker, pointer->type, to, "; use reinterpret_cast", location);
    }
    return msl_make_convert(checker, pointer, to);
}

static expression_ref cast_to_reference(struct msl_checker *checker, enum msl_token_kind token,
                                        expression_ref from, type_ref to,
                                        source_location location) {
    bool may_convert = token == TOKEN_STATIC_CAST || token == TOKEN_LEFT_PAREN;
    bool is_addressable = msl_has_own_address(from);
    expression_ref pointer = NULL;
    if (may_convert &&
        (!is_addressable || msl_rank_conversion(checker, from, to, true).rank != RANK_NONE)) {
        pointer = msl_coerce(checker, from, to);
    } else if (is_addressable) {
        pointer = cast_pointer(checker, token, msl_make_address(checker, from),
                               msl_representation(checker, to), location);
    } else {
        return report_bad_cast(checker, from->type, to, ": it has no address", location);
    }
    return msl_follow_reference(checker, pointer, to);
}

// What static_cast adds to the implicit conversions of numbers. NULL if it does not apply.
static expression_ref cast_number(struct msl_checker *checker, expression_ref value, type_ref to) {
    type_ref from = value->type;
    if (msl_is_arithmetic_or_enum(from) && to->kind == MSL_TYPE_MATRIX) {
        return msl_node1(checker, MSL_EXPRESSION_DIAGONAL, to,
                         msl_make_convert(checker, value, msl_scalar_of(to)));
    }
    bool are_like_vectors = msl_is_vector(from) && msl_is_vector(to) && from->count == to->count;
    bool are_like_matrices = from->kind == MSL_TYPE_MATRIX && to->kind == MSL_TYPE_MATRIX &&
                             from->count == to->count && from->element->count == to->element->count;
    if (are_like_vectors || are_like_matrices ||
        (msl_is_arithmetic_or_enum(from) && (msl_is_arithmetic_or_enum(to) || msl_is_vector(to)))) {
        return msl_change_type(checker, value, to);
    }
    if (msl_is_vector(from) && msl_is_vector(to) && from->element == to->element &&
        from->count > to->count && from->count <= 4) {
        // The specification is silent, but naga's output relies on it.
        static const uint8_t leading[] = {0, 1, 2};
        return msl_make_convert(
            checker, msl_make_swizzle(checker, value, leading, to->count, value->location), to);
    }
    if (from->kind == MSL_TYPE_NULLPTR && to->kind == MSL_TYPE_BOOL) {
        return msl_make_zero(checker, to, value->location);
    }
    return NULL;
}

static expression_ref cast_from_object(struct msl_checker *checker, expression_ref from,
                                       type_ref to, source_location location) {
    struct conversion conversion = msl_find_user_conversion(checker, from, to, true);
    if (conversion.rank != RANK_NONE && !conversion.is_ambiguous) {
        return msl_apply_user_conversion(checker, from, conversion.function, to);
    }
    // Vectors and matrices have constructors, which may take what the object converts to.
    expression_ref part = msl_component_count(to) > 1
                              ? msl_convert_to_builtin(checker, from, msl_scalar_of(to))
                              : NULL;
    if (part) {
        return msl_cast(checker, TOKEN_STATIC_CAST, part, to, location);
    }
    return report_bad_cast(checker, from->type->unqualified, to,
                           conversion.is_ambiguous ? ": the conversion is ambiguous" : "",
                           location);
}

static expression_ref cast_value(struct msl_checker *checker, enum msl_token_kind token,
                                 expression_ref value, type_ref to, source_location location) {
    type_ref from = value->type;
    if (from->kind == MSL_TYPE_POINTER && to->kind == MSL_TYPE_POINTER) {
        if (token == TOKEN_REINTERPRET_CAST) {
            return cast_pointer(checker, token, value, to, location);
        }
        expression_ref stand_in = msl_stand_in(checker, value);
        return msl_keep_null(checker, value, stand_in,
                             cast_pointer(checker, token, stand_in, to, location));
    }
    if (token == TOKEN_STATIC_CAST || token == TOKEN_LEFT_PAREN) {
        expression_ref result = cast_number(checker, value, to);
        if (result) {
            return result;
        }
        if (msl_rank_conversion(checker, value, to, false).rank != RANK_NONE) {
            return msl_coerce(checker, value, to);
        }
    }
    bool is_address_cast = (from->kind == MSL_TYPE_POINTER && msl_is_integer(to)) ||
                           (to->kind == MSL_TYPE_POINTER && msl_is_integer(from));
    if ((token == TOKEN_REINTERPRET_CAST || token == TOKEN_LEFT_PAREN) &&
        (is_address_cast || from == to)) {
        return msl_make_convert(checker, value, to);
    }
    bool are_vectors = msl_is_vector(from) && (msl_is_vector(to) || msl_is_arithmetic_or_enum(to));
    return report_bad_cast(checker, from, to,
                           are_vectors ? ": the numbers of components differ" : "", location);
}

expression_ref msl_cast(struct msl_checker *checker, enum msl_token_kind token, expression_ref from,
                        type_ref to, source_location location) {
    if (msl_is_error(from) || msl_is_error_type(to)) {
        return msl_error_expression(checker);
    }
    if (from->kind == MSL_EXPRESSION_BRACED_LIST) {
        return msl_follow_reference(checker, msl_list_initialize(checker, to, from, true), to);
    }
    if (from->kind == MSL_EXPRESSION_OVERLOADS && to->kind == MSL_TYPE_VOID) {
        return msl_make_zero(checker, to, location);
    }
    if (msl_is_function_address(to) &&
        (from->kind == MSL_EXPRESSION_OVERLOADS
             ? token == TOKEN_STATIC_CAST || to->kind == MSL_TYPE_REFERENCE
             : msl_is_plain_lambda(from->type))) {
        return msl_follow_reference(checker, msl_coerce(checker, from, to), to);
    }
    if (to->kind == MSL_TYPE_POINTER || to->kind == MSL_TYPE_ULONG || to->kind == MSL_TYPE_LONG) {
        from = msl_decay_function(checker, from, to);
    }
    if (to->kind == MSL_TYPE_VOID) {
        return msl_make_convert(checker, from, to);
    }
    if (to->kind == MSL_TYPE_REFERENCE) {
        return cast_to_reference(checker, token, from, to, location);
    }
    bool may_convert = token == TOKEN_STATIC_CAST || token == TOKEN_LEFT_PAREN;
    if (may_convert && msl_select_method(checker, from, to)) {
        return msl_coerce(checker, from, to);
    }
    if (may_convert && to->kind == MSL_TYPE_RECORD) {
        return msl_construct(checker, to, &from, 1, true, location);
    }
    if (may_convert && from->type->kind == MSL_TYPE_RECORD) {
        return cast_from_object(checker, from, to->unqualified, location);
    }
    expression_ref value = msl_value(checker, from);
    return msl_is_error(value) ? value
                               : cast_value(checker, token, value, to->unqualified, location);
}

expression_ref msl_bit_cast(struct msl_checker *checker, expression_ref from, type_ref to,
                            source_location location) {
    expression_ref value = msl_value(checker, from);
    if (msl_is_error(value) || !msl_require_complete(checker, to, location)) {
        return msl_error_expression(checker);
    }
    to = to->unqualified;
    if (to->kind == MSL_TYPE_REFERENCE || value->type->kind == MSL_TYPE_VOID ||
        msl_size_of(to) != msl_size_of(value->type)) {
        return msl_error(checker, location,
                         "as_type cannot reinterpret '%s' as '%s': their sizes differ",
                         msl_spell(checker, value->type), msl_spell(checker, to));
    }
    return value->type == to ? value
                             : msl_node(checker, MSL_EXPRESSION_BITCAST, to, location, &value, 1);
}
