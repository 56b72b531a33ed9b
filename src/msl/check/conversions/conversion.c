// Makes the tree that performs an implicit conversion.
#include "msl/check/conversions/conversion.h"
#include "msl/check/calls/call.h"
#include "msl/check/expressions/build.h"
#include "msl/check/expressions/expression.h"
#include "msl/check/initializers/initializer.h"

// Whether a pointer to a class moves when it becomes one to its base, or to a class derived from
// it.
static bool moves_pointer(type_ref from, type_ref to) {
    if (from->kind != MSL_TYPE_RECORD || to->kind != MSL_TYPE_RECORD) {
        return false;
    }
    if (msl_base_distance(from->record, to->record) > 0) {
        return msl_base_offset(from->record, to->record) > 0;
    }
    return msl_base_distance(to->record, from->record) > 0 && moves_pointer(to, from);
}

static bool is_never_null(expression_ref pointer) {
    expression_ref place = pointer->kind == MSL_EXPRESSION_LOAD ? pointer->operands[0] : pointer;
    return pointer->kind == MSL_EXPRESSION_ADDRESS ||
           (place->kind == MSL_EXPRESSION_VARIABLE && strcmp(place->variable->name, "this") == 0);
}

expression_ref msl_keep_null(struct msl_checker *checker, expression_ref pointer,
                             expression_ref stand_in, expression_ref converted) {
    if (msl_is_error(converted)) {
        return converted;
    }
    if (!is_never_null(pointer) &&
        moves_pointer(pointer->type->element, converted->type->element)) {
        expression_ref operands[] = {
            msl_make_convert(checker, stand_in, msl_basic(checker, MSL_TYPE_BOOL)),
            converted,
            msl_make_constant(checker, converted->type, (union msl_constant){0}, pointer->location),
        };
        converted = msl_node(checker, MSL_EXPRESSION_CONDITIONAL, converted->type,
                             pointer->location, operands, COUNT_OF(operands));
    }
    return msl_bind(checker, pointer, converted);
}

expression_ref msl_convert_address(struct msl_checker *checker, expression_ref address,
                                   type_ref to) {
    type_ref from = address->type->element;
    if (msl_type_distance(checker, from, to->element) > 0 && moves_pointer(from, to->element)) {
        expression_ref object = msl_make_dereference(checker, address);
        address =
            msl_make_address(checker, msl_make_subobject(checker, object, to->element->record));
    }
    return msl_make_convert(checker, address, to);
}

static expression_ref convert_pointer(struct msl_checker *checker, expression_ref value,
                                      type_ref to) {
    if (value->type->kind != MSL_TYPE_POINTER) {
        return msl_make_constant(checker, to, (union msl_constant){0}, value->location);
    }
    expression_ref stand_in = msl_stand_in(checker, value);
    return msl_keep_null(checker, value, stand_in, msl_convert_address(checker, stand_in, to));
}

expression_ref msl_change_type(struct msl_checker *checker, expression_ref value, type_ref to) {
    to = to->unqualified;
    if (value->type == to || msl_is_error(value)) {
        return value;
    }
    if (to->kind == MSL_TYPE_POINTER || to->kind == MSL_TYPE_NULLPTR) {
        return convert_pointer(checker, value, to);
    }
    if (msl_component_count(to) > 1 && msl_component_count(value->type) == 1) {
        return msl_node1(checker, MSL_EXPRESSION_SPLAT, to,
                         msl_make_convert(checker, value, msl_scalar_of(to)));
    }
    return msl_make_convert(checker, value, to);
}

static const char *conversion_advice(type_ref from, type_ref to) {
    bool is_indirect = from->kind == MSL_TYPE_POINTER || from->kind == MSL_TYPE_ARRAY;
    if (to->kind == MSL_TYPE_POINTER && is_indirect &&
        from->element->qualifiers.space != to->element->qualifiers.space) {
        return ": the address spaces differ";
    }
    if (msl_is_vector(from) && msl_is_vector(to)) {
        return from->count == to->count ? ": vectors need an explicit conversion"
                                        : ": the numbers of components differ";
    }
    return msl_is_arithmetic(from) && msl_is_arithmetic(to) ? " implicitly" : "";
}

static expression_ref report_bad_binding(struct msl_checker *checker, expression_ref from,
                                         type_ref to) {
    const char *reference = msl_spell(checker, to);
    if (msl_type_distance(checker, from->type, to->element) < 0) {
        return msl_error(checker, from->location, "cannot bind '%s' to a value of type '%s'",
                         reference, msl_spell(checker, from->type));
    }
    if (!msl_has_own_address(from) || from->is_expiring) {
        const char *what = !from->is_place || msl_has_own_address(from) ? "a temporary"
                           : from->kind == MSL_EXPRESSION_MEMBER        ? "a bit-field"
                                                                        : "a vector component";
        return msl_error(checker, from->location, "cannot bind '%s' to %s", reference, what);
    }
    bool is_same_space = from->type->qualifiers.space == to->element->qualifiers.space;
    return msl_error(checker, from->location, "cannot bind '%s' to an lvalue of type '%s'%s",
                     reference, msl_type_name(checker->arena, from->type),
                     is_same_space ? "" : ": the address spaces differ");
}

static expression_ref bind_reference(struct msl_checker *checker, expression_ref from,
                                     type_ref to) {
    type_ref referent = to->element;
    if (msl_type_distance(checker, from->type, referent) < 0 || !msl_has_own_address(from)) {
        from = msl_make_place(checker, msl_coerce(checker, from, referent->unqualified));
    }
    if (msl_is_error(from)) {
        return from;
    }
    return msl_convert_address(checker, msl_make_address(checker, from),
                               msl_representation(checker, to));
}

static bool reaches_base(struct msl_checker *checker, expression_ref from, type_ref to) {
    type_ref derived = to->kind == MSL_TYPE_POINTER ? from->type->element : from->type;
    type_ref base = msl_is_address(to) ? to->element : to;
    return derived->kind != MSL_TYPE_RECORD || base->kind != MSL_TYPE_RECORD ||
           msl_check_base_path(checker, derived->record, base->record, NULL, from->location);
}

expression_ref msl_coerce(struct msl_checker *checker, expression_ref from, type_ref to) {
    if (msl_is_error(from) || msl_is_error_type(to)) {
        return msl_error_expression(checker);
    }
    if (from->kind == MSL_EXPRESSION_BRACED_LIST) {
        return msl_list_initialize(checker, to, from, false);
    }
    bool names_function = from->kind == MSL_EXPRESSION_OVERLOADS;
    if ((names_function || msl_is_plain_lambda(from->type)) && msl_is_function_address(to)) {
        return msl_function_address(checker, from, to->element);
    }
    struct msl_function *method = msl_select_method(checker, from, to);
    if (method) {
        return msl_point_at_method(checker, method, from->location);
    }
    if (from->kind > MSL_EXPRESSION_OVERLOADS) {
        return msl_require_operand(checker, from);
    }
    struct conversion conversion = msl_rank_conversion(checker, from, to, true);
    if (conversion.rank == RANK_NONE && names_function) {
        return msl_require_operand(checker, from);
    }
    if (conversion.rank == RANK_NONE && to->kind == MSL_TYPE_REFERENCE) {
        return report_bad_binding(checker, from, to);
    }
    if (conversion.rank == RANK_NONE || conversion.is_ambiguous) {
        return msl_error(checker, from->location, "cannot convert '%s' to '%s'%s",
                         msl_spell(checker, from->type->kind == MSL_TYPE_ARRAY
                                                ? from->type
                                                : from->type->unqualified),
                         msl_spell(checker, to->unqualified),
                         conversion.is_ambiguous ? ": the conversion is ambiguous"
                                                 : conversion_advice(from->type, to));
    }
    if (conversion.function) {
        return msl_apply_user_conversion(checker, from, conversion.function, to);
    }
    if (conversion.base_distance > 0 && !reaches_base(checker, from, to)) {
        return msl_error_expression(checker);
    }
    if (to->kind == MSL_TYPE_REFERENCE) {
        return bind_reference(checker, from, to);
    }
    if (to->kind == MSL_TYPE_RECORD || to->kind == MSL_TYPE_ARRAY) {
        expression_ref copy = msl_copy_by_template(checker, from, to, false);
        return copy ? copy : msl_copy_object(checker, from, to);
    }
    return msl_change_type(checker, msl_value(checker, from), to);
}
