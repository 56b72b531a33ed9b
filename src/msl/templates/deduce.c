// Deduces template arguments by matching patterns against types.
#include "msl/check/calls/call.h"
#include "msl/check/conversions/conversion.h"
#include "msl/check/expressions/expression.h"
#include "msl/templates/template.h"

// What a call allows beyond an exact match.
enum allowance {
    ALLOW_MORE_QUALIFIERS = 1 << 0,   // The pattern may be more const or volatile.
    ALLOW_QUALIFIED_POINTEE = 1 << 1, // So may what it points at.
    ALLOW_RELATED_TYPE = 1 << 2,      // A base class or a packed vector's twin will do.
};

struct deduction {
    struct msl_checker *checker;
    struct bindings *bindings;
    bool values_keep_types; // The arguments being matched are those of a template of the user's.
};

static bool match_type(struct deduction *deduction, type_ref pattern, type_ref actual,
                       unsigned allowance);
static bool match_arguments(struct deduction *deduction, const struct msl_argument *patterns,
                            size_t pattern_count, const struct msl_argument *actuals,
                            size_t actual_count);

type_ref msl_parameter_pattern(struct msl_checker *checker, uint32_t position) {
    return msl_intern_type(checker->types,
                           (struct msl_type){.kind = MSL_TYPE_PARAMETER, .count = position});
}

static bool are_equal(const struct msl_argument *a, const struct msl_argument *b) {
    // One length may come from an array, as a size_t, and from a vector, as an int.
    return a->kind == b->kind && a->value == b->value &&
           (a->kind == MSL_ARGUMENT_INTEGER || a->type == b->type);
}

static bool is_given(const struct bindings *bindings, uint64_t position) {
    return bindings->given >> position & 1;
}

static bool assign(struct deduction *deduction, uint64_t position, struct msl_argument value) {
    struct msl_argument *slot = &deduction->bindings->arguments[position];
    if (slot->kind == MSL_ARGUMENT_NONE) {
        *slot = value;
    }
    // An explicit template argument is not compared here. The signature is compared after
    // substitution instead.
    return is_given(deduction->bindings, position) || are_equal(slot, &value);
}

static bool assign_value(struct deduction *deduction, uint64_t position,
                         struct msl_argument value) {
    struct bindings *bindings = deduction->bindings;
    const struct syntax_template_parameter *parameter = &bindings->parameters->items[position];
    if (deduction->values_keep_types && value.kind == MSL_ARGUMENT_INTEGER &&
        !is_given(bindings, position) &&
        !(parameter->is_pack && parameter->type && msl_mentions_auto(parameter->type))) {
        if (bindings->value_types[position] && bindings->value_types[position] != value.type) {
            return false;
        }
        bindings->value_types[position] = value.type;
    }
    return assign(deduction, position, value);
}

bool msl_has_value_types(const struct bindings *bindings, const struct msl_argument *completed) {
    for (uint32_t i = 0; i < bindings->parameters->count; i++) {
        bool has_elements = completed[i].kind == MSL_ARGUMENT_PACK && completed[i].value > 0;
        const struct msl_argument *value = has_elements ? completed[i].pack : &completed[i];
        if (bindings->value_types[i] && value->kind == MSL_ARGUMENT_INTEGER &&
            value->type != bindings->value_types[i]) {
            return false;
        }
    }
    return true;
}

static bool match_qualifiers(struct msl_qualifiers pattern, struct msl_qualifiers actual,
                             unsigned allowance) {
    bool may_add = (allowance & ALLOW_MORE_QUALIFIERS) != 0;
    return (pattern.space == MSL_SPACE_NONE || pattern.space == actual.space) &&
           (may_add ||
            (pattern.is_const <= actual.is_const && pattern.is_volatile <= actual.is_volatile));
}

static bool match_parameter(struct deduction *deduction, type_ref pattern, type_ref actual) {
    struct msl_qualifiers left = actual->qualifiers;
    left.is_const &= !pattern->qualifiers.is_const;
    left.is_volatile &= !pattern->qualifiers.is_volatile;
    left.space = pattern->qualifiers.space == MSL_SPACE_NONE ? left.space : MSL_SPACE_NONE;
    return assign(deduction, pattern->count,
                  msl_type_argument(msl_qualified_type(deduction->checker->types, actual, left)));
}

static struct msl_argument length_argument(struct msl_checker *checker, uint64_t length) {
    return (struct msl_argument){.kind = MSL_ARGUMENT_INTEGER,
                                 .type = msl_basic(checker, MSL_TYPE_INT),
                                 .value = (int64_t)length};
}

static struct msl_argument array_length_argument(struct msl_checker *checker, uint64_t length) {
    struct msl_argument argument = length_argument(checker, length);
    argument.type = msl_basic(checker, MSL_TYPE_ULONG);
    return argument;
}

static bool match_builtin(struct deduction *deduction, type_ref pattern, type_ref actual,
                          unsigned allowance) {
    struct msl_checker *checker = deduction->checker;
    enum template_kind kind = pattern->template_of->source->kind;
    bool is_match =
        kind == TEMPLATE_MATRIX
            ? actual->kind == MSL_TYPE_MATRIX
            : actual->kind == (kind == TEMPLATE_VECTOR ? MSL_TYPE_VECTOR : MSL_TYPE_PACKED_VECTOR);
    if (!is_match &&
        !(kind == TEMPLATE_VECTOR && msl_is_vector(actual) && (allowance & ALLOW_RELATED_TYPE))) {
        return false;
    }
    struct msl_argument arguments[] = {
        msl_type_argument(msl_scalar_of(actual)),
        length_argument(checker, actual->count),
        length_argument(checker, actual->element->count),
    };
    return match_arguments(deduction, pattern->arguments, pattern->count, arguments,
                           pattern->count);
}

static bool match_bases(struct deduction *deduction, type_ref pattern, struct msl_record *record) {
    msl_complete_record(deduction->checker, record, record->location);
    size_t size = deduction->bindings->parameters->count * sizeof(struct msl_argument);
    size_t types_size = deduction->bindings->parameters->count * sizeof(type_ref);
    for (uint32_t i = 0; i < record->fields.count && record->fields.items[i]->is_base; i++) {
        struct msl_argument before[MSL_TEMPLATE_PARAMETER_LIMIT];
        type_ref types_before[MSL_TEMPLATE_PARAMETER_LIMIT];
        memcpy(before, deduction->bindings->arguments, size);
        memcpy((void *)types_before, (void *)deduction->bindings->value_types, types_size);
        if (match_type(deduction, pattern->unqualified, record->fields.items[i]->type,
                       ALLOW_RELATED_TYPE)) {
            return true;
        }
        memcpy(deduction->bindings->arguments, before, size);
        memcpy((void *)deduction->bindings->value_types, (void *)types_before, types_size);
    }
    return false;
}

// For `Parameter<...>`, and for `Name<Pack...>` where the pack spreads over single parameters.
// Their arguments are not grouped by the parameters of a template.
static bool match_any_template(struct deduction *deduction, type_ref pattern,
                               struct msl_template *template_of,
                               const struct msl_argument *arguments, size_t count) {
    SMALL_LIST(argument_list, flat, 16);
    msl_flatten_arguments(deduction->checker, arguments, count, &flat);
    if (pattern->element->kind == MSL_TYPE_SPECIALIZATION &&
        pattern->element->template_of != template_of) {
        return false;
    }
    struct msl_argument found = {.kind = MSL_ARGUMENT_TEMPLATE, .template_of = template_of};
    return (pattern->element->kind != MSL_TYPE_PARAMETER ||
            assign(deduction, pattern->element->count, found)) &&
           match_arguments(deduction, pattern->arguments, pattern->count, flat.items, flat.count);
}

static bool match_specialization(struct deduction *deduction, type_ref pattern, type_ref actual,
                                 unsigned allowance) {
    if (!pattern->template_of && actual->kind == MSL_TYPE_RECORD) {
        const struct msl_record *record = actual->record;
        return record->arguments &&
               match_any_template(deduction, pattern, record->source->template_of,
                                  record->arguments, record->argument_count);
    }
    if (!pattern->template_of) {
        return actual->kind == MSL_TYPE_SPECIALIZATION &&
               match_any_template(deduction, pattern, actual->template_of, actual->arguments,
                                  actual->count);
    }
    if (actual->kind == MSL_TYPE_SPECIALIZATION) {
        return actual->template_of == pattern->template_of &&
               match_arguments(deduction, pattern->arguments, pattern->count, actual->arguments,
                               actual->count);
    }
    if (pattern->template_of->source->kind != TEMPLATE_RECORD) {
        return match_builtin(deduction, pattern, actual, allowance);
    }
    if (actual->kind != MSL_TYPE_RECORD) {
        return false;
    }
    if (actual->record->source->template_of == pattern->template_of) {
        return match_arguments(deduction, pattern->arguments, pattern->count,
                               actual->record->arguments, actual->record->argument_count);
    }
    return (allowance & ALLOW_RELATED_TYPE) && match_bases(deduction, pattern, actual->record);
}

static bool match_array(struct deduction *deduction, type_ref pattern, type_ref actual,
                        unsigned allowance) {
    struct msl_argument length = array_length_argument(deduction->checker, actual->count);
    length = actual->arguments ? actual->arguments[0] : length;
    bool has_length = pattern->arguments
                          ? (actual->count > 0 || actual->arguments) &&
                                match_arguments(deduction, pattern->arguments, 1, &length, 1)
                          : pattern->count == actual->count;
    return has_length && match_type(deduction, pattern->element, actual->element,
                                    allowance & ALLOW_MORE_QUALIFIERS);
}

static bool match_function(struct deduction *deduction, type_ref pattern, type_ref actual) {
    struct arena *arena = deduction->checker->arena;
    SMALL_LIST(argument_list, patterns, 24);
    SMALL_LIST(argument_list, actuals, 24);
    for (uint64_t i = 0; i < pattern->count; i++) {
        ARRAY_PUSH(arena, &patterns, msl_type_argument(pattern->parameters[i]));
    }
    for (uint64_t i = 0; i < actual->count; i++) {
        ARRAY_PUSH(arena, &actuals, msl_type_argument(actual->parameters[i]));
    }
    return match_type(deduction, pattern->element, actual->element, 0) &&
           match_arguments(deduction, patterns.items, patterns.count, actuals.items, actuals.count);
}

// A pointee's `thread` is left out of what is deduced, since it is the default address space.
static bool match_pointee(struct deduction *deduction, type_ref pattern, type_ref actual,
                          unsigned allowance) {
    if (pattern->is_pattern && pattern->qualifiers.space == MSL_SPACE_NONE &&
        actual->qualifiers.space == MSL_SPACE_THREAD) {
        actual = msl_type_in_space(deduction->checker->types, actual, MSL_SPACE_NONE);
    }
    return match_type(deduction, pattern, actual, allowance);
}

// The parameters of the library's templates may have other integer types than Apple's do, so a
// value that is deduced from one is converted.
static bool names_users_template(type_ref pattern, type_ref actual) {
    const struct msl_template *template_of = pattern->template_of;
    if (!template_of && actual->kind == MSL_TYPE_RECORD) {
        template_of = actual->record->source->template_of;
    }
    return template_of && template_of->source->kind == TEMPLATE_RECORD &&
           !template_of->source->declaration.point.is_system;
}

static bool match_type(struct deduction *deduction, type_ref pattern, type_ref actual,
                       unsigned allowance) {
    if (pattern->kind == MSL_TYPE_DEPENDENT) {
        return true;
    }
    if (!pattern->is_pattern) {
        return pattern == actual || (allowance && pattern->unqualified == actual->unqualified);
    }
    if (!match_qualifiers(pattern->qualifiers, actual->qualifiers, allowance)) {
        return false;
    }
    if (pattern->kind == MSL_TYPE_PARAMETER) {
        return match_parameter(deduction, pattern, actual);
    }
    if (pattern->kind == MSL_TYPE_SPECIALIZATION) {
        struct deduction inner = {deduction->checker, deduction->bindings,
                                  names_users_template(pattern, actual)};
        return match_specialization(&inner, pattern, actual, allowance);
    }
    if (pattern->kind != actual->kind ||
        pattern->is_rvalue_reference != actual->is_rvalue_reference) {
        return false;
    }
    if (pattern->kind == MSL_TYPE_ARRAY) {
        // An array's length converts to any integer type.
        return match_array(&(struct deduction){deduction->checker, deduction->bindings}, pattern,
                           actual, allowance);
    }
    if (pattern->kind == MSL_TYPE_FUNCTION) {
        return match_function(deduction, pattern, actual);
    }
    return match_pointee(
        deduction, pattern->element, actual->element,
        allowance & ALLOW_QUALIFIED_POINTEE ? ALLOW_MORE_QUALIFIERS | ALLOW_RELATED_TYPE : 0);
}

static bool match_argument(struct deduction *deduction, const struct msl_argument *pattern,
                           const struct msl_argument *actual) {
    if (pattern->kind == MSL_ARGUMENT_PACK) {
        return actual->kind == MSL_ARGUMENT_PACK &&
               match_arguments(deduction, pattern->pack, pattern->value, actual->pack,
                               actual->value);
    }
    if (pattern->kind == MSL_ARGUMENT_TYPE && actual->kind == MSL_ARGUMENT_TYPE) {
        return match_type(deduction, pattern->type, actual->type, 0);
    }
    if (msl_is_pattern_argument(pattern)) {
        return pattern->type->kind != MSL_TYPE_PARAMETER ||
               assign_value(deduction, pattern->type->count, *actual);
    }
    return are_equal(pattern, actual);
}

// Gathers what each element of an expansion deduces for the packs.
struct pack_deduction {
    struct msl_argument earlier[MSL_TEMPLATE_PARAMETER_LIMIT];
    argument_list elements[MSL_TEMPLATE_PARAMETER_LIMIT];
};

static bool is_open_pack(const struct bindings *bindings, uint32_t position) {
    return bindings->parameters->items[position].is_pack && !is_given(bindings, position);
}

static void begin_gathering(struct bindings *bindings, struct pack_deduction *pack_deduction) {
    for (uint32_t i = 0; i < bindings->parameters->count; i++) {
        pack_deduction->earlier[i] = bindings->arguments[i];
        pack_deduction->elements[i] = (argument_list){0};
        if (is_open_pack(bindings, i)) {
            bindings->arguments[i] = (struct msl_argument){0};
        }
    }
}

static void gather(struct deduction *deduction, struct pack_deduction *pack_deduction) {
    struct bindings *bindings = deduction->bindings;
    for (uint32_t i = 0; i < bindings->parameters->count; i++) {
        if (is_open_pack(bindings, i) && bindings->arguments[i].kind != MSL_ARGUMENT_NONE) {
            ARRAY_PUSH(deduction->checker->arena, &pack_deduction->elements[i],
                       bindings->arguments[i]);
            bindings->arguments[i] = (struct msl_argument){0};
        }
    }
}

static bool end_gathering(struct deduction *deduction,
                          const struct pack_deduction *pack_deduction) {
    bool is_consistent = true;
    for (uint32_t i = 0; i < deduction->bindings->parameters->count; i++) {
        const argument_list *elements = &pack_deduction->elements[i];
        if (is_open_pack(deduction->bindings, i)) {
            deduction->bindings->arguments[i] = pack_deduction->earlier[i];
        }
        if (elements->count > 0) {
            is_consistent &=
                assign(deduction, i,
                       msl_pack_argument(deduction->checker, elements->items, elements->count));
        }
    }
    return is_consistent;
}

static bool match_expansion(struct deduction *deduction, struct msl_argument pattern,
                            const struct msl_argument *actuals, size_t count) {
    struct pack_deduction pack_deduction;
    pattern.type = pattern.type->element;
    begin_gathering(deduction->bindings, &pack_deduction);
    for (size_t i = 0; i < count; i++) {
        struct msl_argument actual = actuals[i];
        if (msl_has_expansion(&actual, 1)) {
            actual.type = actual.type->element;
        }
        if (!match_argument(deduction, &pattern, &actual)) {
            return false;
        }
        gather(deduction, &pack_deduction);
    }
    return end_gathering(deduction, &pack_deduction);
}

static bool match_arguments(struct deduction *deduction, const struct msl_argument *patterns,
                            size_t pattern_count, const struct msl_argument *actuals,
                            size_t actual_count) {
    for (size_t i = 0; i < pattern_count; i++) {
        if (msl_has_expansion(&patterns[i], 1)) {
            return i + 1 < pattern_count ||
                   match_expansion(deduction, patterns[i], actuals + i, actual_count - i);
        }
        if (i == actual_count || msl_has_expansion(&actuals[i], 1) ||
            !match_argument(deduction, &patterns[i], &actuals[i])) {
            return false;
        }
    }
    return pattern_count == actual_count;
}

bool msl_deduce_type(struct msl_checker *checker, struct bindings *bindings, type_ref pattern,
                     type_ref actual) {
    return match_type(&(struct deduction){checker, bindings}, pattern, actual, 0);
}

bool msl_deduce_arguments(struct msl_checker *checker, struct bindings *bindings,
                          const struct msl_argument *patterns, size_t pattern_count,
                          const struct msl_argument *actuals, size_t actual_count) {
    return match_arguments(&(struct deduction){checker, bindings}, patterns, pattern_count, actuals,
                           actual_count);
}

static bool can_deduce(const struct bindings *bindings, type_ref pattern);

static bool can_deduce_arguments(const struct bindings *bindings,
                                 const struct msl_argument *arguments, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const struct msl_argument *argument = &arguments[i];
        if (argument->kind == MSL_ARGUMENT_PACK
                ? can_deduce_arguments(bindings, argument->pack, argument->value)
                : msl_is_pattern_argument(argument) && can_deduce(bindings, argument->type)) {
            return true;
        }
    }
    return false;
}

// Whether a parameter takes part in deduction. If not, its argument only has to convert to it.
static bool can_deduce(const struct bindings *bindings, type_ref pattern) {
    if (!pattern->is_pattern || pattern->kind == MSL_TYPE_DEPENDENT) {
        return false;
    }
    if (pattern->kind == MSL_TYPE_PARAMETER) {
        return !is_given(bindings, pattern->count);
    }
    if (pattern->kind == MSL_TYPE_SPECIALIZATION) {
        return can_deduce_arguments(bindings, pattern->arguments, pattern->count) ||
               (pattern->element && can_deduce(bindings, pattern->element));
    }
    return pattern->kind == MSL_TYPE_FUNCTION || can_deduce(bindings, pattern->element) ||
           (pattern->arguments && can_deduce_arguments(bindings, pattern->arguments, 1));
}

static bool match_call_argument(struct deduction *deduction, type_ref pattern,
                                expression_ref argument);

static bool match_list(struct deduction *deduction, type_ref pattern, expression_ref list) {
    if (pattern->kind != MSL_TYPE_REFERENCE || pattern->element->kind != MSL_TYPE_ARRAY) {
        return true;
    }
    type_ref array = pattern->element;
    struct msl_argument length = array_length_argument(deduction->checker, list->operand_count);
    for (uint32_t i = 0; i < list->operand_count; i++) {
        if (!match_call_argument(deduction, array->element->unqualified, list->operands[i])) {
            return false;
        }
    }
    return !array->arguments || match_argument(deduction, array->arguments, &length);
}

// In a call, `thread T &` and `thread T *` take any address space, which then becomes part of T.
static type_ref open_to_any_space(struct msl_checker *checker, type_ref pattern, type_ref actual) {
    bool opens = pattern->kind == MSL_TYPE_PARAMETER &&
                 pattern->qualifiers.space == MSL_SPACE_THREAD &&
                 actual->qualifiers.space > MSL_SPACE_THREAD;
    return opens ? msl_type_in_space(checker->types, pattern, MSL_SPACE_NONE) : pattern;
}

static bool match_referent(struct deduction *deduction, type_ref pattern, expression_ref argument) {
    struct msl_types *types = deduction->checker->types;
    type_ref referent = pattern->element;
    type_ref actual = argument->type;
    bool is_addressable = msl_has_own_address(argument);
    if (!is_addressable) {
        actual = msl_type_in_space(types, actual->unqualified, MSL_SPACE_THREAD);
    }
    bool forwards = pattern->is_rvalue_reference && referent->kind == MSL_TYPE_PARAMETER &&
                    !referent->qualifiers.is_const;
    if (forwards && is_addressable && !argument->is_expiring) {
        return assign(deduction, referent->count,
                      msl_type_argument(msl_reference_type(types, actual, false)));
    }
    return match_pointee(deduction, open_to_any_space(deduction->checker, referent, actual), actual,
                         ALLOW_MORE_QUALIFIERS | ALLOW_RELATED_TYPE);
}

// `f` and `&f` are not told apart, so a reference that can bind to a pointer does.
static bool match_function_name(struct deduction *deduction, type_ref pattern,
                                expression_ref name) {
    type_ref function = msl_function_type_of(deduction->checker, name, NULL);
    if (!function) {
        return true;
    }
    if (pattern->kind == MSL_TYPE_REFERENCE) {
        bool takes_pointer =
            pattern->element->kind != MSL_TYPE_FUNCTION &&
            (pattern->is_rvalue_reference || pattern->element->qualifiers.is_const);
        pattern = pattern->element;
        if (!takes_pointer) {
            return match_type(deduction, pattern->unqualified, function, 0);
        }
    }
    return match_type(deduction, pattern->unqualified,
                      msl_pointer_type(deduction->checker->types, function), 0);
}

static bool match_call_argument(struct deduction *deduction, type_ref pattern,
                                expression_ref argument) {
    struct msl_checker *checker = deduction->checker;
    if (!can_deduce(deduction->bindings, pattern)) {
        return true;
    }
    if (argument->kind == MSL_EXPRESSION_BRACED_LIST) {
        return match_list(deduction, pattern, argument);
    }
    type_ref actual = argument->type->unqualified;
    if (argument->kind == MSL_EXPRESSION_OVERLOADS) {
        return match_function_name(deduction, pattern, argument);
    }
    if (pattern->kind == MSL_TYPE_REFERENCE) {
        return match_referent(deduction, pattern, argument);
    }
    if (actual->kind == MSL_TYPE_ARRAY || actual->kind == MSL_TYPE_FUNCTION) {
        actual = msl_adjust_parameter_type(checker, argument->type);
    }
    if (pattern->kind == MSL_TYPE_POINTER && actual->kind == MSL_TYPE_POINTER) {
        pattern = msl_pointer_type(checker->types,
                                   open_to_any_space(checker, pattern->element, actual->element));
    }
    return match_type(deduction, pattern->unqualified, actual,
                      ALLOW_QUALIFIED_POINTEE | ALLOW_RELATED_TYPE);
}

static bool match_call_expansion(struct deduction *deduction, type_ref pattern,
                                 const expression_ref *arguments, uint32_t count) {
    struct pack_deduction pack_deduction;
    begin_gathering(deduction->bindings, &pack_deduction);
    for (uint32_t i = 0; i < count; i++) {
        if (!match_call_argument(deduction, pattern, arguments[i])) {
            return false;
        }
        gather(deduction, &pack_deduction);
    }
    return end_gathering(deduction, &pack_deduction);
}

uint32_t msl_deduce_from_call(struct msl_checker *checker, struct bindings *bindings,
                              type_ref function_pattern, const expression_ref *arguments,
                              uint32_t count) {
    struct deduction deduction = {checker, bindings};
    for (uint32_t i = 0; i < MINIMUM(count, function_pattern->count); i++) {
        type_ref pattern = function_pattern->parameters[i];
        if (pattern->kind == MSL_TYPE_EXPANSION) {
            bool is_last = i + 1 == function_pattern->count;
            return !is_last || match_call_expansion(&deduction, pattern->element, arguments + i,
                                                    count - i)
                       ? count
                       : i;
        }
        if (!match_call_argument(&deduction, pattern, arguments[i])) {
            return i;
        }
    }
    return count;
}

static type_ref resolve_with_auto(struct msl_checker *checker, const struct syntax_type *syntax,
                                  type_ref meaning) {
    checker->context.auto_type = meaning;
    type_ref type = msl_resolve_type(checker, syntax);
    checker->context.auto_type = NULL;
    return type;
}

type_ref msl_deduce_auto(struct msl_checker *checker, const struct syntax_type *syntax,
                         expression_ref initializer, bool is_name) {
    bool names_function = initializer->kind == MSL_EXPRESSION_OVERLOADS &&
                          msl_function_type_of(checker, initializer, NULL);
    if (!names_function && msl_is_error(msl_require_operand(checker, initializer))) {
        return msl_error_type(checker);
    }
    if (syntax->kind == SYNTAX_TYPE_DECLTYPE_AUTO) {
        return msl_decltype_of(checker, initializer, is_name);
    }
    struct syntax_template_parameter parameter = {.kind = SYNTAX_PARAMETER_TYPE};
    struct bindings bindings;
    msl_clear_bindings(&bindings, &(syntax_template_parameters){&parameter, 1, 1});
    type_ref pattern = resolve_with_auto(checker, syntax, msl_parameter_pattern(checker, 0));
    if (!match_call_argument(&(struct deduction){checker, &bindings}, pattern, initializer) ||
        bindings.arguments[0].kind != MSL_ARGUMENT_TYPE) {
        return msl_type_error(checker, syntax->location, "cannot deduce this type from '%s'",
                              msl_spell(checker, initializer->type));
    }
    return resolve_with_auto(checker, syntax, bindings.arguments[0].type);
}
