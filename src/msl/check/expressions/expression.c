// Turns the syntax of an expression into a typed tree.
#include "msl/check/expressions/expression.h"
#include "base/numbers/narrowing.h"
#include "msl/check/calls/call.h"
#include "msl/check/conversions/conversion.h"
#include "msl/check/expressions/build.h"
#include "msl/check/expressions/operator.h"
#include "msl/check/initializers/initializer.h"
#include "msl/templates/class_deduction.h"

static expression_ref check_integer(struct msl_checker *checker,
                                    const struct syntax_expression *syntax) {
    uint64_t value = syntax->integer.value;
    bool may_be_signed = !syntax->integer.is_unsigned;
    bool may_be_unsigned = syntax->integer.is_unsigned || !syntax->integer.is_decimal;
    enum msl_type_kind kind = may_be_signed && value <= INT64_MAX ? MSL_TYPE_LONG : MSL_TYPE_ULONG;
    if (!syntax->integer.is_long && may_be_signed && value <= INT32_MAX) {
        kind = MSL_TYPE_INT;
    } else if (!syntax->integer.is_long && may_be_unsigned && value <= UINT32_MAX) {
        kind = MSL_TYPE_UINT;
    }
    return msl_make_integer(checker, kind, value, syntax->location);
}

static expression_ref check_float(struct msl_checker *checker,
                                  const struct syntax_expression *syntax) {
    enum msl_type_kind kind = MSL_TYPE_FLOAT;
    union msl_constant constant = {.real = syntax->floating.value};
    if (syntax->floating.suffix == SYNTAX_SUFFIX_HALF) {
        kind = MSL_TYPE_HALF;
        constant.real = half_to_float(half_from_double(constant.real));
    } else if (syntax->floating.suffix == SYNTAX_SUFFIX_BFLOAT) {
        msl_check_feature(checker, MSL_FEATURE_NAME, "bfloat", syntax->location);
        kind = MSL_TYPE_BFLOAT;
        constant.real = bfloat_to_float(bfloat_from_double(constant.real));
    }
    return msl_make_constant(checker, msl_basic(checker, kind), constant, syntax->location);
}

static type_ref character_type(struct msl_checker *checker, enum msl_encoding encoding) {
    static const enum msl_type_kind kinds[] = {[MSL_ENCODING_PLAIN] = MSL_TYPE_CHAR,
                                               [MSL_ENCODING_UTF8] = MSL_TYPE_CHAR,
                                               [MSL_ENCODING_UTF16] = MSL_TYPE_USHORT,
                                               [MSL_ENCODING_UTF32] = MSL_TYPE_UINT,
                                               [MSL_ENCODING_WIDE] = MSL_TYPE_INT};
    return msl_basic(checker, kinds[encoding]);
}

static expression_ref check_character(struct msl_checker *checker,
                                      const struct syntax_expression *syntax) {
    type_ref type = character_type(checker, syntax->encoding);
    return msl_make_integer(checker, type->kind, msl_wrap_integer(type, syntax->integer.value),
                            syntax->location);
}

static expression_ref check_this(struct msl_checker *checker, source_location location) {
    expression_ref object = msl_current_object(checker, location);
    return object ? msl_make_address(checker, object)
                  : msl_error(checker, location,
                              "invalid use of 'this' outside of a non-static member function");
}

static expression_ref keep_overloads(struct msl_checker *checker,
                                     const struct msl_overloads *overloads,
                                     source_location location) {
    if (!overloads->lookup.symbol) {
        msl_report_unknown_name(checker, NULL, overloads->name, location);
        return msl_error_expression(checker);
    }
    struct msl_expression *node = msl_node(checker, MSL_EXPRESSION_OVERLOADS,
                                           msl_basic(checker, MSL_TYPE_VOID), location, NULL, 0);
    struct msl_overloads *kept = arena_copy(checker->arena, overloads, sizeof *overloads);
    // As a template argument, the set is resolved at the template's declaration, which may be
    // earlier.
    kept->lookup.unlimited_chains = UINT32_MAX;
    node->overloads = kept;
    return node;
}

static expression_ref check_name_or_member(struct msl_checker *checker,
                                           const struct syntax_expression *syntax) {
    struct msl_overloads overloads;
    type_ref type = NULL;
    expression_ref result = syntax->kind == SYNTAX_EXPRESSION_NAME
                                ? msl_check_name(checker, syntax->name, &overloads, &type)
                                : msl_check_member(checker, syntax, &overloads);
    if (type) {
        return msl_error(checker, syntax->location, "'%s' is a type, but a value is needed here",
                         syntax->name->last.identifier->text);
    }
    return result ? result : keep_overloads(checker, &overloads, syntax->location);
}

static expression_ref check_list(struct msl_checker *checker, const syntax_expressions *syntax,
                                 source_location location) {
    SMALL_LIST(expression_list, elements, 16);
    if (!msl_check_expressions(checker, syntax, &elements)) {
        return msl_error_expression(checker);
    }
    return msl_node(checker, MSL_EXPRESSION_BRACED_LIST, msl_basic(checker, MSL_TYPE_VOID),
                    location, elements.items, elements.count);
}

static expression_ref check_designated(struct msl_checker *checker,
                                       const struct syntax_expression *syntax) {
    uint32_t fault_count = checker->fault_count;
    expression_ref operands[3] = {msl_check_expression(checker, syntax->designated.value)};
    const struct syntax_expression *first = syntax->designated.index;
    const struct syntax_expression *last = syntax->designated.last_index;
    uint32_t count = 1;
    for (; first && count < COUNT_OF(operands); count++) {
        const struct syntax_expression *index = count == 2 && last ? last : first;
        operands[count] =
            msl_integer_constant(checker, msl_check_expression(checker, index), "a designator");
    }
    if (checker->fault_count != fault_count) {
        return msl_error_expression(checker);
    }
    struct msl_expression *node =
        msl_node(checker, MSL_EXPRESSION_DESIGNATED, msl_basic(checker, MSL_TYPE_VOID),
                 syntax->location, operands, count);
    node->string = syntax->designated.member ? syntax->designated.member->text : NULL;
    return node;
}

static expression_ref check_construct(struct msl_checker *checker,
                                      const struct syntax_expression *syntax) {
    struct msl_template *deduced = msl_template_to_deduce(checker, syntax->construct.type);
    if (deduced) {
        return msl_deduce_and_construct(checker, deduced, syntax);
    }
    type_ref type = msl_resolve_type(checker, syntax->construct.type);
    if (syntax->construct.has_braces) {
        expression_ref list = check_list(checker, &syntax->construct.arguments, syntax->location);
        return msl_follow_reference(checker, msl_list_initialize(checker, type, list, true), type);
    }
    SMALL_LIST(expression_list, arguments, 16);
    if (!msl_check_expressions(checker, &syntax->construct.arguments, &arguments)) {
        return msl_error_expression(checker);
    }
    if (arguments.count == 1) {
        return msl_cast(checker, TOKEN_LEFT_PAREN, arguments.items[0], type, syntax->location);
    }
    return msl_direct_initialize(checker, type, arguments.items, arguments.count, syntax->location);
}

expression_ref msl_check_unevaluated(struct msl_checker *checker,
                                     const struct syntax_expression *syntax) {
    bool was_unevaluated = checker->context.is_unevaluated;
    checker->context.is_unevaluated = true;
    expression_ref result = msl_check_expression(checker, syntax);
    checker->context.is_unevaluated = was_unevaluated;
    return result;
}

// The operand may turn out to be the name of a type.
static type_ref measured_type(struct msl_checker *checker,
                              const struct syntax_expression *operand) {
    if (operand->kind != SYNTAX_EXPRESSION_NAME) {
        return msl_require_operand(checker, msl_check_unevaluated(checker, operand))->type;
    }
    struct msl_overloads overloads;
    type_ref type = NULL;
    bool was_unevaluated = checker->context.is_unevaluated;
    checker->context.is_unevaluated = true;
    expression_ref value = msl_check_name(checker, operand->name, &overloads, &type);
    checker->context.is_unevaluated = was_unevaluated;
    if (!value && !type) {
        value =
            msl_require_operand(checker, keep_overloads(checker, &overloads, operand->location));
    }
    return type ? type : value->type;
}

static expression_ref check_size(struct msl_checker *checker,
                                 const struct syntax_expression *syntax) {
    type_ref type = syntax->cast.type ? msl_resolve_type(checker, syntax->cast.type)
                                      : measured_type(checker, syntax->cast.operand);
    type = msl_remove_reference(type);
    if (!msl_require_complete(checker, type, syntax->location)) {
        return msl_error_expression(checker);
    }
    bool is_size = syntax->kind == SYNTAX_EXPRESSION_SIZEOF;
    return msl_make_integer(checker, MSL_TYPE_ULONG,
                            is_size ? msl_size_of(type) : msl_alignment_of(type), syntax->location);
}

static expression_ref check_unary(struct msl_checker *checker,
                                  const struct syntax_expression *syntax) {
    expression_ref member = syntax->operator_token == TOKEN_AMPERSAND
                                ? msl_check_member_address(checker, syntax->operand)
                                : NULL;
    return member ? member
                  : msl_unary_operator(checker, syntax->operator_token,
                                       msl_check_expression(checker, syntax->operand),
                                       syntax->kind == SYNTAX_EXPRESSION_POSTFIX, syntax->location);
}

static expression_ref check_binary(struct msl_checker *checker,
                                   const struct syntax_expression *syntax) {
    expression_ref left = msl_check_expression(checker, syntax->binary.left);
    expression_ref element = syntax->kind == SYNTAX_EXPRESSION_SUBSCRIPT
                                 ? msl_check_subscript_list(checker, left, syntax)
                                 : NULL;
    if (element) {
        return element;
    }
    expression_ref right = msl_check_expression(checker, syntax->binary.right);
    if (syntax->kind == SYNTAX_EXPRESSION_SUBSCRIPT) {
        return msl_subscript(checker, left, right, syntax->location);
    }
    expression_ref result =
        msl_binary_operator(checker, syntax->operator_token, left, right, syntax->location);
    msl_warn_of_mixed_signs(checker, left, right, result);
    return result;
}

// `a ?: b` gives `a` unless that is false.
static expression_ref check_fallback(struct msl_checker *checker,
                                     const struct syntax_expression *syntax) {
    expression_ref first =
        msl_value(checker, msl_check_expression(checker, syntax->conditional.condition));
    expression_ref second = msl_check_expression(checker, syntax->conditional.if_false);
    if (msl_is_error(first)) {
        return first;
    }
    expression_ref held = msl_make_bound(checker, first, first->type, first->location);
    expression_ref choice =
        msl_conditional(checker, msl_condition(checker, held), held, second, syntax->location);
    return msl_make_bind(checker, first, first, choice, syntax->location);
}

static expression_ref check_conditional(struct msl_checker *checker,
                                        const struct syntax_expression *syntax) {
    expression_ref condition =
        msl_condition(checker, msl_check_expression(checker, syntax->conditional.condition));
    expression_ref first = msl_check_expression(checker, syntax->conditional.if_true);
    expression_ref second = msl_check_expression(checker, syntax->conditional.if_false);
    return msl_conditional(checker, condition, first, second, syntax->location);
}

static expression_ref check_cast(struct msl_checker *checker,
                                 const struct syntax_expression *syntax) {
    type_ref type = msl_resolve_type(checker, syntax->cast.type);
    expression_ref operand = msl_check_expression(checker, syntax->cast.operand);
    return msl_cast(checker, syntax->operator_token, operand, type, syntax->location);
}

static expression_ref check_by_kind(struct msl_checker *checker,
                                    const struct syntax_expression *syntax) {
    source_location location = syntax->location;
    switch (syntax->kind) {
    case SYNTAX_EXPRESSION_INTEGER:
        return check_integer(checker, syntax);
    case SYNTAX_EXPRESSION_FLOAT:
        return check_float(checker, syntax);
    case SYNTAX_EXPRESSION_BOOL:
        return msl_make_integer(checker, MSL_TYPE_BOOL, syntax->integer.value, location);
    case SYNTAX_EXPRESSION_CHARACTER:
        return check_character(checker, syntax);
    case SYNTAX_EXPRESSION_STRING:
        return msl_make_string(checker, character_type(checker, syntax->encoding),
                               syntax->string.bytes, syntax->string.length, location);
    case SYNTAX_EXPRESSION_NULLPTR:
        return msl_make_integer(checker, MSL_TYPE_NULLPTR, 0, location);
    case SYNTAX_EXPRESSION_THIS:
        return check_this(checker, location);
    case SYNTAX_EXPRESSION_NAME:
    case SYNTAX_EXPRESSION_MEMBER:
        return check_name_or_member(checker, syntax);
    case SYNTAX_EXPRESSION_UNARY:
    case SYNTAX_EXPRESSION_POSTFIX:
        return check_unary(checker, syntax);
    case SYNTAX_EXPRESSION_BINARY:
    case SYNTAX_EXPRESSION_ASSIGN:
    case SYNTAX_EXPRESSION_SUBSCRIPT:
        return check_binary(checker, syntax);
    case SYNTAX_EXPRESSION_CONDITIONAL:
        return syntax->conditional.if_true ? check_conditional(checker, syntax)
                                           : check_fallback(checker, syntax);
    case SYNTAX_EXPRESSION_CALL:
        return msl_check_call(checker, syntax);
    case SYNTAX_EXPRESSION_CONSTRUCT:
        return check_construct(checker, syntax);
    case SYNTAX_EXPRESSION_CAST:
        return check_cast(checker, syntax);
    case SYNTAX_EXPRESSION_LIST:
        return check_list(checker, &syntax->elements, location);
    case SYNTAX_EXPRESSION_DESIGNATED:
        return check_designated(checker, syntax);
    case SYNTAX_EXPRESSION_SIZEOF:
    case SYNTAX_EXPRESSION_ALIGNOF:
        return check_size(checker, syntax);
    case SYNTAX_EXPRESSION_ERROR:
        if (syntax->operand) {
            msl_check_expression(checker, syntax->operand);
        }
        return msl_error_expression(checker);
    case SYNTAX_EXPRESSION_SIZEOF_PACK:
        return msl_check_pack_size(checker, syntax);
    case SYNTAX_EXPRESSION_NOEXCEPT:
        return msl_error(checker, location, "the noexcept operator is not part of Metal");
    case SYNTAX_EXPRESSION_FOLD:
        return msl_check_fold(checker, syntax);
    case SYNTAX_EXPRESSION_LAMBDA:
        return msl_check_lambda(checker, syntax);
    case SYNTAX_EXPRESSION_TRAIT:
        return msl_check_trait(checker, syntax);
    default:
        return msl_error(checker, location, "a pack cannot be expanded here");
    }
}

expression_ref msl_check_expression(struct msl_checker *checker,
                                    const struct syntax_expression *syntax) {
    if (!msl_go_deeper(checker, syntax->location)) {
        return msl_error_expression(checker);
    }
    expression_ref result = check_by_kind(checker, syntax);
    msl_come_back(checker);
    return msl_is_error_type(result->type) ? msl_error_expression(checker) : result;
}

bool msl_check_expressions(struct msl_checker *checker, const syntax_expressions *syntax,
                           expression_list *results) {
    uint32_t fault_count = checker->fault_count;
    uint32_t outer_position = checker->context.pack_position;
    ARRAY_FOR_EACH(item, syntax) {
        if ((*item)->kind != SYNTAX_EXPRESSION_PACK_EXPANSION) {
            ARRAY_PUSH(checker->arena, results, msl_check_expression(checker, *item));
            continue;
        }
        const struct syntax_expression *pattern = (*item)->operand;
        int64_t length = msl_measure_expansion(checker, NULL, pattern, (*item)->location).length;
        for (int64_t i = 0; i < length; i++) {
            checker->context.pack_position = i + 1;
            ARRAY_PUSH(checker->arena, results, msl_check_expression(checker, pattern));
        }
        checker->context.pack_position = outer_position;
    }
    return checker->fault_count == fault_count;
}

expression_ref msl_require_operand(struct msl_checker *checker, expression_ref expression) {
    if (expression->kind == MSL_EXPRESSION_OVERLOADS) {
        return msl_error(checker, expression->location,
                         "'%s' is a function, but a value is needed here; did you mean to call it?",
                         expression->overloads->name->text);
    }
    if (expression->kind > MSL_EXPRESSION_OVERLOADS) {
        return msl_error(checker, expression->location, "a list in braces cannot be used here");
    }
    return expression;
}

expression_ref msl_value(struct msl_checker *checker, expression_ref expression) {
    expression = msl_require_operand(checker, expression);
    type_ref type = expression->type;
    if (type->kind == MSL_TYPE_ARRAY) {
        expression = msl_make_place(checker, expression);
        return msl_node1(checker, MSL_EXPRESSION_ADDRESS,
                         msl_pointer_type(checker->types, expression->type->element), expression);
    }
    if (type->kind == MSL_TYPE_FUNCTION) {
        return msl_make_address(checker, expression);
    }
    if (expression->is_place && !msl_require_complete(checker, type, expression->location)) {
        return msl_error_expression(checker);
    }
    return msl_make_load(checker, expression);
}

expression_ref msl_condition(struct msl_checker *checker, expression_ref expression) {
    type_ref boolean = msl_basic(checker, MSL_TYPE_BOOL);
    if (expression->type->kind == MSL_TYPE_RECORD || expression->type->kind == MSL_TYPE_NULLPTR) {
        return msl_cast(checker, TOKEN_STATIC_CAST, expression, boolean, expression->location);
    }
    if (msl_is_vector(expression->type)) {
        return msl_error(checker, expression->location,
                         "a condition must be a scalar, not '%s'; use any(), all() or select()",
                         msl_spell(checker, expression->type->unqualified));
    }
    return msl_coerce(checker, msl_require_operand(checker, expression), boolean);
}

expression_ref msl_integer_value(struct msl_checker *checker, expression_ref expression) {
    expression_ref converted =
        msl_convert_to_builtin(checker, expression, msl_basic(checker, MSL_TYPE_INT));
    expression_ref value = msl_value(checker, converted ? converted : expression);
    if (msl_is_error(value) || msl_is_integer_or_enum(value->type)) {
        return value;
    }
    return msl_error(checker, value->location, "an integer is needed here, not '%s'",
                     msl_spell(checker, value->type));
}

expression_ref msl_integer_constant(struct msl_checker *checker, expression_ref expression,
                                    const char *what) {
    expression_ref value = msl_integer_value(checker, expression);
    if (msl_is_error(value) || value->kind == MSL_EXPRESSION_CONSTANT) {
        return value;
    }
    union msl_constant constant;
    struct msl_evaluation_failure failure = {0};
    if (checker->evaluator->evaluate_scalar(checker, value, &constant, &failure)) {
        return msl_make_constant(checker, value->type, constant, value->location);
    }
    msl_error(checker, value->location, "%s must be a constant expression", what);
    msl_note(checker, failure.location, "%s", failure.reason);
    return msl_error_expression(checker);
}
