// The functions and type traits that the checker itself implements, and calls of intrinsics.
#include "msl/check/calls/call.h"
#include "msl/check/conversions/conversion.h"
#include "msl/check/expressions/build.h"
#include "msl/check/expressions/expression.h"
#include "msl/check/initializers/initializer.h"
#include "msl/check/names/uses.h"
#include "msl/intrinsics.h"
#include "msl/templates/template.h"

static type_ref explicit_type(const struct msl_overloads *callee) {
    bool has_type = callee->argument_count > 0 && callee->arguments[0].kind == MSL_ARGUMENT_TYPE;
    return has_type ? callee->arguments[0].type : NULL;
}

static expression_ref check_as_type(struct msl_checker *checker, const struct msl_overloads *callee,
                                    const struct call *call) {
    type_ref type = explicit_type(callee);
    if (!type || call->operand_count != 2) {
        return msl_error(checker, call->location, "as_type is written as_type<TYPE>(value)");
    }
    return msl_bit_cast(checker, call->operands[1], type, call->location);
}

static expression_ref check_is_defined(struct msl_checker *checker,
                                       const struct msl_overloads *callee,
                                       const struct call *call) {
    expression_ref operand = call->operand_count == 2 ? call->operands[1] : NULL;
    if (!operand || operand->kind != MSL_EXPRESSION_VARIABLE ||
        operand->variable->storage != MSL_STORAGE_FUNCTION_CONSTANT) {
        return msl_error(checker, call->location, "%s takes the name of a function constant",
                         callee->name->text);
    }
    struct msl_expression *node =
        msl_node(checker, MSL_EXPRESSION_IS_CONSTANT_DEFINED, msl_basic(checker, MSL_TYPE_BOOL),
                 call->location, NULL, 0);
    node->variable = operand->variable;
    return node;
}

static expression_ref check_expect(struct msl_checker *checker, const struct msl_overloads *callee,
                                   const struct call *call) {
    if (call->operand_count != 3) {
        return msl_error(checker, call->location, "%s takes two arguments", callee->name->text);
    }
    return msl_coerce(checker, call->operands[1], msl_basic(checker, MSL_TYPE_LONG));
}

// Built-ins that are only hints to an optimiser, which do nothing here.
static expression_ref check_hint(struct msl_checker *checker, const struct msl_overloads *callee,
                                 const struct call *call) {
    (void)callee;
    return msl_make_zero(checker, msl_basic(checker, MSL_TYPE_VOID), call->location);
}

// Clang's bit counts take an unsigned int, or with `l` or `ll` at the end an unsigned long.
static expression_ref count_bits(struct msl_checker *checker, const struct msl_overloads *callee,
                                 const struct call *call, enum msl_intrinsic intrinsic) {
    if (call->operand_count != 2) {
        return msl_error(checker, call->location, "%s takes one argument", callee->name->text);
    }
    bool is_long = callee->name->text[callee->name->length - 1] == 'l';
    expression_ref value = msl_coerce(checker, call->operands[1],
                                      msl_basic(checker, is_long ? MSL_TYPE_ULONG : MSL_TYPE_UINT));
    struct msl_expression *count = msl_node1(checker, MSL_EXPRESSION_INTRINSIC, value->type, value);
    count->intrinsic = intrinsic;
    return msl_is_error(value) ? value
                               : msl_make_convert(checker, count, msl_basic(checker, MSL_TYPE_INT));
}

static expression_ref check_leading_zeros(struct msl_checker *checker,
                                          const struct msl_overloads *callee,
                                          const struct call *call) {
    return count_bits(checker, callee, call, MSL_INTRINSIC_CLZ);
}

static expression_ref check_trailing_zeros(struct msl_checker *checker,
                                           const struct msl_overloads *callee,
                                           const struct call *call) {
    return count_bits(checker, callee, call, MSL_INTRINSIC_CTZ);
}

static expression_ref check_ones(struct msl_checker *checker, const struct msl_overloads *callee,
                                 const struct call *call) {
    return count_bits(checker, callee, call, MSL_INTRINSIC_POPCOUNT);
}

const struct builtin msl_builtins[] = {
    {"__builtin_clz", check_leading_zeros},
    {"__builtin_clzl", check_leading_zeros},
    {"__builtin_clzll", check_leading_zeros},
    {"__builtin_ctz", check_trailing_zeros},
    {"__builtin_ctzl", check_trailing_zeros},
    {"__builtin_ctzll", check_trailing_zeros},
    {"__builtin_popcount", check_ones},
    {"__builtin_popcountl", check_ones},
    {"__builtin_popcountll", check_ones},

    {"as_type", check_as_type},
    {"is_function_constant_defined", check_is_defined},
    {"__builtin_expect", check_expect},
    {"__builtin_assume", check_hint},
    {"__builtin_unreachable", check_hint},
    {0},
};

expression_ref msl_call_intrinsic(struct msl_checker *checker, const struct msl_overloads *callee,
                                  const struct call *call) {
    enum msl_intrinsic intrinsic;
    if (callee->name->text[0] != '_' || !msl_find_intrinsic(callee->name->text, &intrinsic)) {
        return NULL;
    }
    SMALL_LIST(expression_list, values, 24);
    SMALL_LIST(type_list, types, 24);
    for (uint32_t i = 1; i < call->operand_count; i++) {
        expression_ref value = msl_value(checker, call->operands[i]);
        if (msl_is_error(value)) {
            return value;
        }
        ARRAY_PUSH(checker->arena, &values, value);
        ARRAY_PUSH(checker->arena, &types, value->type);
    }
    const char *problem = "";
    type_ref result = msl_intrinsic_result(checker->types, intrinsic, explicit_type(callee),
                                           types.items, types.count, &problem);
    if (!result) {
        return msl_error(checker, call->location, "invalid call of '%s' with (%s): %s",
                         callee->name->text, msl_spell_arguments(checker, call), problem);
    }
    struct msl_expression *node = msl_node(checker, MSL_EXPRESSION_INTRINSIC, result->unqualified,
                                           call->location, values.items, values.count);
    node->intrinsic = intrinsic;
    return node;
}

// The types that a trait is asked about.
struct trait_query {
    struct msl_checker *checker;
    const type_ref *types;
    uint32_t count;
    source_location location;
};

static bool is_same(const struct trait_query *trait_query) {
    return trait_query->types[0] == trait_query->types[1];
}

static bool is_enum(const struct trait_query *trait_query) {
    return trait_query->types[0]->kind == MSL_TYPE_ENUM;
}

static bool is_union(const struct trait_query *trait_query) {
    return trait_query->types[0]->kind == MSL_TYPE_RECORD &&
           trait_query->types[0]->record->is_union;
}

static bool is_struct(const struct trait_query *trait_query) {
    return trait_query->types[0]->kind == MSL_TYPE_RECORD && !is_union(trait_query);
}

// Matrices are classes in Apple's library.
static bool is_class(const struct trait_query *trait_query) {
    return is_struct(trait_query) || trait_query->types[0]->kind == MSL_TYPE_MATRIX;
}

static bool is_empty(const struct trait_query *trait_query) {
    return is_struct(trait_query) &&
           msl_require_complete(trait_query->checker, trait_query->types[0],
                                trait_query->location) &&
           msl_is_empty_record(trait_query->types[0]->record);
}

static bool is_base_of(const struct trait_query *trait_query) {
    type_ref derived = trait_query->types[1];
    return is_struct(trait_query) && derived->kind == MSL_TYPE_RECORD &&
           msl_require_complete(trait_query->checker, derived, trait_query->location) &&
           msl_base_distance(derived->record, trait_query->types[0]->record) >= 0;
}

static bool is_convertible(const struct trait_query *trait_query) {
    struct msl_checker *checker = trait_query->checker;
    if (trait_query->types[0]->kind == MSL_TYPE_VOID) {
        return trait_query->types[1]->kind == MSL_TYPE_VOID;
    }
    expression_ref from =
        msl_make_placeholder(checker, trait_query->types[0], trait_query->location);
    struct conversion conversion = msl_rank_conversion(checker, from, trait_query->types[1], true);
    return conversion.rank != RANK_NONE && !conversion.is_ambiguous;
}

static bool is_constructible(const struct trait_query *trait_query) {
    struct msl_checker *checker = trait_query->checker;
    SMALL_LIST(expression_list, arguments, 8);
    for (uint32_t i = 1; i < trait_query->count; i++) {
        ARRAY_PUSH(checker->arena, &arguments,
                   msl_make_placeholder(checker, trait_query->types[i], trait_query->location));
    }
    struct sfinae_context sfinae;
    msl_begin_sfinae(checker, &sfinae);
    checker->context.is_unevaluated = true;
    msl_direct_initialize(checker, trait_query->types[0], arguments.items, arguments.count,
                          trait_query->location);
    return msl_end_sfinae(checker, &sfinae);
}

static const struct trait {
    const char *name;
    uint32_t type_count; // The fewest types that the trait takes.
    bool (*answer)(const struct trait_query *trait_query);
} traits[] = {
    {"__is_same", 2, is_same},
    {"__is_enum", 1, is_enum},
    {"__is_union", 1, is_union},
    {"__is_class", 1, is_class},
    {"__is_empty", 1, is_empty},
    {"__is_base_of", 2, is_base_of},
    {"__is_convertible", 2, is_convertible},
    {"__is_convertible_to", 2, is_convertible},
    {"__is_constructible", 1, is_constructible},
};

static type_ref trait_type(struct msl_checker *checker,
                           const struct syntax_template_argument *argument) {
    type_ref type = argument->type ? msl_resolve_type(checker, argument->type)
                                   : msl_expression_as_type(checker, argument->expression);
    return type ? type : msl_type_error(checker, argument->location, "a type is needed here");
}

static expression_ref check_offset(struct msl_checker *checker, type_ref type,
                                   const struct syntax_template_argument *member) {
    const struct syntax_name *name = NULL;
    if (member->expression && member->expression->kind == SYNTAX_EXPRESSION_NAME) {
        name = member->expression->name;
    } else if (member->type && member->type->kind == SYNTAX_TYPE_NAME) {
        name = member->type->name; // The parser knew a type with the member's name.
    }
    if (!msl_require_complete(checker, type, member->location)) {
        return msl_error_expression(checker);
    }
    for (uint32_t i = 0; name && type->kind == MSL_TYPE_RECORD && i < type->record->fields.count;
         i++) {
        const struct msl_field *field = type->record->fields.items[i];
        if (field->name == name->last.identifier->text) {
            msl_record_field(checker, type->record, field, name->last.location);
            return msl_make_integer(checker, MSL_TYPE_ULONG, field->offset, member->location);
        }
    }
    return msl_error(checker, member->location, "offsetof needs the name of a member of '%s'",
                     msl_spell(checker, type));
}

// Checks the traits whose arguments or result are not plain types and bools. NULL for any other
// trait.
static expression_ref check_mixed_trait(struct msl_checker *checker,
                                        const struct syntax_expression *syntax) {
    const char *name = syntax->trait.name->text;
    const struct syntax_template_argument *arguments = syntax->trait.arguments.items;
    if (syntax->trait.arguments.count == 1 && strcmp(name, "__underlying_type") == 0) {
        // It is a value of that type, for decltype to take the type of.
        return msl_make_zero(checker, msl_scalar_of(trait_type(checker, arguments)),
                             syntax->location);
    }
    if (syntax->trait.arguments.count != 2) {
        return NULL;
    }
    if (strcmp(name, "__builtin_offsetof") == 0) {
        return check_offset(checker, trait_type(checker, &arguments[0]), &arguments[1]);
    }
    bool is_type_first = strcmp(name, "__builtin_bit_cast") == 0;
    const struct syntax_expression *value = arguments[is_type_first].expression;
    if (!value || (!is_type_first && strcmp(name, "__builtin_astype") != 0)) {
        return NULL;
    }
    return msl_bit_cast(checker, msl_check_expression(checker, value),
                        trait_type(checker, &arguments[!is_type_first]), syntax->location);
}

expression_ref msl_check_trait(struct msl_checker *checker,
                               const struct syntax_expression *syntax) {
    const char *name = syntax->trait.name->text;
    expression_ref mixed = check_mixed_trait(checker, syntax);
    if (mixed) {
        return mixed;
    }
    const struct trait *trait = traits;
    while (trait < traits + COUNT_OF(traits) && strcmp(trait->name, name) != 0) {
        trait++;
    }
    if (trait == traits + COUNT_OF(traits)) {
        return msl_unsupported(checker, syntax->location, name);
    }
    SMALL_LIST(argument_list, arguments, 8);
    SMALL_LIST(type_list, types, 8);
    if (!msl_resolve_arguments(checker, &syntax->trait.arguments, &arguments)) {
        return msl_error_expression(checker);
    }
    for (uint32_t i = 0; i < arguments.count && arguments.items[i].kind == MSL_ARGUMENT_TYPE; i++) {
        ARRAY_PUSH(checker->arena, &types, arguments.items[i].type);
    }
    if (types.count < MAXIMUM(arguments.count, trait->type_count)) {
        return msl_error(checker, syntax->location, "%s takes %u types", name, trait->type_count);
    }
    struct trait_query trait_query = {checker, types.items, types.count, syntax->location};
    return msl_make_integer(checker, MSL_TYPE_BOOL, trait->answer(&trait_query), syntax->location);
}
