// Whether an implicit conversion exists, and how good it is.
#include "msl/check/calls/call.h"
#include "msl/check/conversions/conversion.h"
#include "msl/check/expressions/build.h"
#include "msl/check/expressions/expression.h"
#include "msl/check/expressions/operator.h"
#include "msl/check/initializers/initializer.h"

static const struct conversion no_conversion = {.rank = RANK_NONE};

static struct conversion of_rank(enum rank rank) {
    return (struct conversion){.rank = rank};
}

// How many qualifiers `to` has beyond those of `from`; -1 if it drops one or is in another space.
static int added_qualifiers(struct msl_qualifiers from, struct msl_qualifiers to) {
    if (from.space != to.space || from.is_const > to.is_const ||
        from.is_volatile > to.is_volatile) {
        return -1;
    }
    return to.is_const - from.is_const + to.is_volatile - from.is_volatile;
}

int msl_type_distance(struct msl_checker *checker, type_ref from, type_ref to) {
    if (from->unqualified == to->unqualified) {
        return 0;
    }
    if (from->kind == MSL_TYPE_ARRAY && msl_is_unsized_array(to)) {
        return from->element->unqualified == to->element->unqualified ? 0 : -1;
    }
    if (from->kind != MSL_TYPE_RECORD || to->kind != MSL_TYPE_RECORD) {
        return -1;
    }
    msl_complete_record(checker, from->record, from->record->location);
    return msl_base_distance(from->record, to->record);
}

static enum rank rank_scalar(struct msl_checker *checker, type_ref from, type_ref to) {
    if (from == to) {
        return RANK_EXACT;
    }
    if (!msl_is_number(from) || !msl_is_arithmetic(to)) {
        return RANK_NONE;
    }
    if (msl_is_floating(from) && msl_is_floating(to)) {
        if (to->kind == MSL_TYPE_FLOAT) {
            return RANK_PROMOTION;
        }
        // Nothing narrows to bfloat, or from it, without a cast.
        return from->kind == MSL_TYPE_FLOAT && to->kind == MSL_TYPE_HALF ? RANK_CONVERSION
                                                                         : RANK_NONE;
    }
    bool is_underlying = from->kind == MSL_TYPE_ENUM && from->enumeration->promoted == to;
    return is_underlying || msl_promoted_type(checker, from) == to ? RANK_PROMOTION
                                                                   : RANK_CONVERSION;
}

static enum rank rank_vector(struct msl_checker *checker, type_ref from, type_ref to) {
    if (msl_is_vector(from)) {
        bool is_twin = from->element == to->element && from->count == to->count;
        return is_twin ? RANK_PROMOTION : RANK_NONE;
    }
    enum rank rank = rank_scalar(checker, from, to->element);
    if (rank == RANK_NONE) {
        return RANK_NONE;
    }
    return rank == RANK_EXACT ? RANK_SPLAT : RANK_CONVERTING_SPLAT;
}

static bool is_null_constant(expression_ref expression) {
    return expression->type->kind == MSL_TYPE_NULLPTR ||
           (expression->kind == MSL_EXPRESSION_CONSTANT && msl_is_integer(expression->type) &&
            expression->constant.integer == 0);
}

static struct conversion rank_pointer(struct msl_checker *checker, expression_ref from,
                                      type_ref to) {
    if (is_null_constant(from)) {
        return of_rank(RANK_CONVERSION);
    }
    if (msl_is_function_address(to)) {
        bool is_same = from->type->unqualified == to || from->type == to->element;
        return of_rank(is_same ? RANK_EXACT : RANK_NONE);
    }
    if ((from->type->kind != MSL_TYPE_POINTER && from->type->kind != MSL_TYPE_ARRAY) ||
        msl_is_function_address(from->type)) {
        return no_conversion;
    }
    type_ref pointee = from->type->element;
    struct msl_qualifiers qualifiers = pointee->qualifiers;
    qualifiers.space = qualifiers.space == MSL_SPACE_NONE ? MSL_SPACE_THREAD : qualifiers.space;
    int added = added_qualifiers(qualifiers, to->element->qualifiers);
    int distance = added < 0 ? -1 : msl_type_distance(checker, pointee, to->element);
    if (added >= 0 && distance < 0 && to->element->kind == MSL_TYPE_VOID) {
        distance = UINT16_MAX;
    }
    if (distance < 0) {
        return no_conversion;
    }
    return (struct conversion){.rank = distance == 0 ? RANK_EXACT : RANK_CONVERSION,
                               .indirection = INDIRECTION_POINTER,
                               .added_qualifiers = added,
                               .base_distance = distance};
}

static struct conversion rank_standard(struct msl_checker *checker, expression_ref from,
                                       type_ref to) {
    type_ref type = from->type->unqualified;
    if (to->kind == MSL_TYPE_POINTER) {
        return rank_pointer(checker, from, to);
    }
    if (type == to) {
        return of_rank(to->kind == MSL_TYPE_VOID ? RANK_NONE : RANK_EXACT);
    }
    if (to->kind == MSL_TYPE_BOOL &&
        (type->kind == MSL_TYPE_POINTER || type->kind == MSL_TYPE_ARRAY)) {
        return of_rank(RANK_CONVERTING_SPLAT); // Worse than any conversion to another pointer.
    }
    if (to->kind == MSL_TYPE_RECORD) {
        int distance = msl_type_distance(checker, type, to);
        return distance < 0
                   ? no_conversion
                   : (struct conversion){.rank = RANK_CONVERSION, .base_distance = distance};
    }
    return of_rank(msl_is_vector(to) ? rank_vector(checker, type, to)
                                     : rank_scalar(checker, type, to));
}

// Each level of braces multiplies the attempts by the number of constructors, so they are counted.
static bool can_initialize(struct msl_checker *checker, expression_ref list, type_ref to) {
    checker->list_attempt_count =
        checker->list_attempt_depth < 2 ? 0 : checker->list_attempt_count + 1;
    if (checker->list_attempt_count > MSL_LIST_ATTEMPT_LIMIT) {
        msl_limit_error(checker, list->location, "the number of ways to read these braces",
                        MSL_LIST_ATTEMPT_LIMIT);
    }
    struct sfinae_context sfinae;
    msl_begin_sfinae(checker, &sfinae);
    checker->context.is_unevaluated = true;
    checker->list_attempt_depth++;
    msl_list_initialize(checker, to, list, false);
    checker->list_attempt_depth--;
    return msl_end_sfinae(checker, &sfinae);
}

static struct conversion rank_list(struct msl_checker *checker, expression_ref list, type_ref to,
                                   bool allows_user) {
    bool is_single = list->operand_count == 1;
    if (is_single && list->operands[0]->type->unqualified == to) {
        return of_rank(RANK_EXACT);
    }
    if (to->kind == MSL_TYPE_RECORD && !allows_user) {
        return no_conversion;
    }
    if (!can_initialize(checker, list, to)) {
        return no_conversion;
    }
    if (msl_is_initializer_list(checker, to)) {
        return of_rank(RANK_EXACT);
    }
    if (to->kind == MSL_TYPE_RECORD || to->kind == MSL_TYPE_MATRIX) {
        return of_rank(RANK_USER);
    }
    // The worst element decides, and a list that fills a vector beats one that does not.
    bool has_elements = msl_is_vector(to) || to->kind == MSL_TYPE_ARRAY;
    enum rank worst =
        msl_is_vector(to) && list->operand_count != to->count ? RANK_SPLAT : RANK_EXACT;
    for (uint32_t i = 0; i < list->operand_count; i++) {
        type_ref element = has_elements ? to->element : to;
        enum rank rank = msl_rank_conversion(checker, list->operands[i], element, true).rank;
        worst = MAXIMUM(worst, rank == RANK_NONE ? RANK_CONVERSION : rank);
    }
    return of_rank(worst);
}

static bool binds_temporaries(type_ref reference) {
    struct msl_qualifiers qualifiers = reference->element->qualifiers;
    return qualifiers.space == MSL_SPACE_THREAD &&
           (reference->is_rvalue_reference || qualifiers.is_const);
}

static enum indirection indirection_of(type_ref reference) {
    return reference->is_rvalue_reference ? INDIRECTION_RVALUE_REFERENCE
                                          : INDIRECTION_LVALUE_REFERENCE;
}

bool msl_has_own_address(expression_ref from) {
    bool is_component =
        from->kind == MSL_EXPRESSION_INDEX && msl_is_vector(from->operands[0]->type);
    return from->is_place && !msl_lacks_address(from) && !is_component;
}

static struct conversion rank_binding(expression_ref place, type_ref to, int distance) {
    int added = added_qualifiers(place->type->qualifiers, to->element->qualifiers);
    bool fits = to->is_rvalue_reference ? place->is_expiring
                                        : !place->is_expiring || to->element->qualifiers.is_const;
    if (added < 0 || !fits) {
        return no_conversion;
    }
    return (struct conversion){.rank = distance == 0 ? RANK_EXACT : RANK_CONVERSION,
                               .indirection = indirection_of(to),
                               .added_qualifiers = added,
                               .base_distance = distance};
}

static struct conversion rank_reference(struct msl_checker *checker, expression_ref from,
                                        type_ref to, bool allows_user) {
    int distance = msl_type_distance(checker, from->type, to->element);
    if (distance >= 0 && msl_has_own_address(from)) {
        return rank_binding(from, to, distance);
    }
    if (!binds_temporaries(to)) {
        bool may_convert = allows_user && distance < 0 && from->type->kind == MSL_TYPE_RECORD;
        return may_convert ? msl_find_user_conversion(checker, from, to, false) : no_conversion;
    }
    struct conversion conversion =
        msl_rank_conversion(checker, from, to->element->unqualified, allows_user);
    conversion.indirection = indirection_of(to);
    conversion.added_qualifiers = to->element->qualifiers.is_const;
    return conversion;
}

static struct conversion rank_function_name(struct msl_checker *checker, expression_ref from,
                                            type_ref to, bool allows_user) {
    if (msl_is_function_address(to)) {
        return of_rank(msl_function_type_of(checker, from, to->element) ? RANK_EXACT : RANK_NONE);
    }
    if (to->kind == MSL_TYPE_REFERENCE) {
        return rank_reference(checker, from, to, allows_user);
    }
    if (msl_select_method(checker, from, to)) {
        return of_rank(RANK_EXACT);
    }
    return allows_user && to->kind == MSL_TYPE_RECORD
               ? msl_find_user_conversion(checker, from, to->unqualified, false)
               : no_conversion;
}

struct conversion msl_rank_conversion(struct msl_checker *checker, expression_ref from, type_ref to,
                                      bool allows_user) {
    if (from->kind == MSL_EXPRESSION_OVERLOADS) {
        return rank_function_name(checker, from, to, allows_user);
    }
    if (msl_is_plain_lambda(from->type) && msl_is_function_address(to)) {
        bool converts = allows_user && to->kind == MSL_TYPE_POINTER &&
                        msl_function_type_of(checker, from, to->element);
        return of_rank(converts ? RANK_USER : RANK_NONE);
    }
    if (to->kind == MSL_TYPE_REFERENCE) {
        return rank_reference(checker, from, to, allows_user);
    }
    to = to->unqualified;
    if (from->kind == MSL_EXPRESSION_BRACED_LIST) {
        return rank_list(checker, from, to, allows_user);
    }
    struct conversion conversion = rank_standard(checker, from, to);
    if (conversion.rank == RANK_NONE && allows_user &&
        (to->kind == MSL_TYPE_RECORD || from->type->kind == MSL_TYPE_RECORD)) {
        return msl_find_user_conversion(checker, from, to, false);
    }
    return conversion;
}

struct conversion msl_rank_object(expression_ref object, const struct msl_function *method) {
    const struct msl_function_source *source = method->source;
    struct msl_qualifiers from = object->type->qualifiers;
    struct msl_qualifiers to = source->this_qualifiers;
    from.space = object->is_place ? from.space : MSL_SPACE_THREAD;
    to.space = source->takes_any_space ? from.space : to.space;
    int added = added_qualifiers(from, to);
    int distance = object->type->kind == MSL_TYPE_RECORD
                       ? msl_base_distance(object->type->record, source->record)
                       : -1;
    bool is_rvalue = !object->is_place || object->is_expiring;
    bool wants_rvalue = source->this_reference == SYNTAX_REFERENCE_RVALUE;
    bool wants_lvalue = source->this_reference == SYNTAX_REFERENCE_LVALUE && !to.is_const;
    if (added < 0 || distance < 0 || (is_rvalue ? wants_lvalue : wants_rvalue)) {
        return no_conversion;
    }
    return (struct conversion){
        .indirection = wants_rvalue ? INDIRECTION_RVALUE_REFERENCE : INDIRECTION_LVALUE_REFERENCE,
        .added_qualifiers = added,
    };
}

int msl_compare_conversions(const struct conversion *a, const struct conversion *b) {
    if (a->is_ignored || b->is_ignored) {
        return 0;
    }
    if (a->rank != b->rank) {
        return a->rank - b->rank;
    }
    if (a->rank == RANK_USER && a->function != b->function) {
        return 0;
    }
    if (a->final_rank != b->final_rank) {
        return a->final_rank - b->final_rank;
    }
    if (a->base_distance && b->base_distance && a->base_distance != b->base_distance) {
        return a->base_distance - b->base_distance;
    }
    bool are_references = a->indirection >= INDIRECTION_LVALUE_REFERENCE &&
                          b->indirection >= INDIRECTION_LVALUE_REFERENCE;
    if (are_references && a->indirection != b->indirection) {
        return b->indirection - a->indirection;
    }
    bool are_alike = a->indirection == b->indirection && a->indirection != INDIRECTION_NONE;
    return are_alike ? a->added_qualifiers - b->added_qualifiers : 0;
}
