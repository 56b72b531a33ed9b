// Equal patterns do not make two function templates the same, because a pattern has one type for
// everything that cannot be deduced from: it cannot tell one enable_if from another. C++ compares
// such parts as they are written, apart from the names of parameters, and so does this file.
#include "msl/templates/equivalence.h"

#include <xxhash.h>

// ---- Hashing a signature's spelling

struct spelling {
    const struct template_text *text;
    uint64_t hash;
};

static void add_type(struct spelling *spelling, const struct syntax_type *type);
static void add_expression(struct spelling *spelling, const struct syntax_expression *expression);

static void add(struct spelling *spelling, uint64_t value) {
    spelling->hash = XXH3_64bits_withSeed(&value, sizeof value, spelling->hash);
}

// Counts from 1, through the template's parameters and then the function's. 0 for any other name.
static uint32_t parameter_number(const struct template_text *text,
                                 const struct msl_identifier *name) {
    uint32_t number = 1;
    ARRAY_FOR_EACH(parameter, text->parameters) {
        if (parameter->name == name) {
            return number;
        }
        number++;
    }
    ARRAY_FOR_EACH(parameter, &text->syntax->type->signature->parameters) {
        if (parameter->name == name) {
            return number;
        }
        number++;
    }
    return 0;
}

static void add_arguments(struct spelling *spelling, const syntax_template_arguments *arguments) {
    add(spelling, arguments->count);
    ARRAY_FOR_EACH(argument, arguments) {
        add(spelling, argument->is_pack_expansion);
        add_type(spelling, argument->type);
        add_expression(spelling, argument->expression);
    }
}

static void add_name_part(struct spelling *spelling, const struct syntax_name_part *part,
                          bool may_be_parameter) {
    uint32_t number = may_be_parameter ? parameter_number(spelling->text, part->identifier) : 0;
    add(spelling, number ? number : XXH3_64bits(part->identifier->text, part->identifier->length));
    add_arguments(spelling, &part->template_arguments);
    add_type(spelling, part->type);
}

// `metal::` is left out, since a using-directive often comes between two declarations.
static void add_name(struct spelling *spelling, const struct syntax_name *name) {
    bool is_first = true;
    ARRAY_FOR_EACH(part, &name->qualifiers) {
        if (!is_first || strcmp(part->identifier->text, "metal") != 0) {
            add_name_part(spelling, part, is_first);
        }
        is_first = false;
    }
    add_name_part(spelling, &name->last, is_first);
}

static void add_type(struct spelling *spelling, const struct syntax_type *type) {
    for (; type; type = type->inner) {
        struct syntax_qualifiers qualifiers = type->qualifiers;
        add(spelling, type->kind);
        add(spelling, qualifiers.space * 4 + qualifiers.is_const * 2 + qualifiers.is_volatile);
        if (type->kind == SYNTAX_TYPE_FUNDAMENTAL) {
            add(spelling, type->fundamental);
        } else if (type->kind == SYNTAX_TYPE_NAME) {
            add_name(spelling, type->name);
        } else if (type->kind == SYNTAX_TYPE_FUNCTION) {
            ARRAY_FOR_EACH(parameter, &type->signature->parameters) {
                add_type(spelling, parameter->type);
            }
        } else if (type->kind == SYNTAX_TYPE_DECLTYPE || type->kind == SYNTAX_TYPE_TYPEOF ||
                   type->kind == SYNTAX_TYPE_ARRAY) {
            add_expression(spelling, type->expression);
        }
    }
}

static void add_expressions(struct spelling *spelling, const syntax_expressions *expressions) {
    add(spelling, expressions->count);
    ARRAY_FOR_EACH(expression, expressions) {
        add_expression(spelling, *expression);
    }
}

static void add_expression(struct spelling *spelling, const struct syntax_expression *expression) {
    if (!expression) {
        add(spelling, UINT64_MAX);
        return;
    }
    add(spelling, expression->kind);
    add(spelling, expression->operator_token);
    switch (expression->kind) {
    case SYNTAX_EXPRESSION_INTEGER:
    case SYNTAX_EXPRESSION_BOOL:
    case SYNTAX_EXPRESSION_CHARACTER:
        add(spelling, expression->integer.value);
        add(spelling, expression->integer.is_unsigned * 2 + expression->integer.is_long);
        break;
    case SYNTAX_EXPRESSION_FLOAT:
        add(spelling, XXH3_64bits(&expression->floating.value, sizeof(double)));
        add(spelling, expression->floating.suffix);
        break;
    case SYNTAX_EXPRESSION_NAME:
    case SYNTAX_EXPRESSION_SIZEOF_PACK:
        add_name(spelling, expression->name);
        break;
    case SYNTAX_EXPRESSION_UNARY:
    case SYNTAX_EXPRESSION_POSTFIX:
    case SYNTAX_EXPRESSION_NOEXCEPT:
    case SYNTAX_EXPRESSION_PACK_EXPANSION:
        add_expression(spelling, expression->operand);
        break;
    case SYNTAX_EXPRESSION_BINARY:
    case SYNTAX_EXPRESSION_ASSIGN:
    case SYNTAX_EXPRESSION_SUBSCRIPT:
    case SYNTAX_EXPRESSION_FOLD:
        add_expression(spelling, expression->binary.left);
        add_expression(spelling, expression->binary.right);
        break;
    case SYNTAX_EXPRESSION_CONDITIONAL:
        add_expression(spelling, expression->conditional.condition);
        add_expression(spelling, expression->conditional.if_true);
        add_expression(spelling, expression->conditional.if_false);
        break;
    case SYNTAX_EXPRESSION_MEMBER:
        add_expression(spelling, expression->member.object);
        add_name_part(spelling, &expression->member.name->last, false);
        break;
    case SYNTAX_EXPRESSION_CALL:
        add_expression(spelling, expression->call.callee);
        add_expressions(spelling, &expression->call.arguments);
        break;
    case SYNTAX_EXPRESSION_CONSTRUCT:
        add_type(spelling, expression->construct.type);
        add_expressions(spelling, &expression->construct.arguments);
        break;
    case SYNTAX_EXPRESSION_CAST:
    case SYNTAX_EXPRESSION_SIZEOF:
    case SYNTAX_EXPRESSION_ALIGNOF:
        add_type(spelling, expression->cast.type);
        add_expression(spelling, expression->cast.operand);
        break;
    case SYNTAX_EXPRESSION_LIST:
        add_expressions(spelling, &expression->elements);
        break;
    case SYNTAX_EXPRESSION_TRAIT:
        add(spelling, expression->trait.name->hash);
        add_arguments(spelling, &expression->trait.arguments);
        break;
    case SYNTAX_EXPRESSION_NULLPTR:
    case SYNTAX_EXPRESSION_THIS:
        break;
    default: // The rest have no use in a signature, and are taken to equal nothing else.
        add(spelling, (uintptr_t)expression);
    }
}

// ---- Comparing

static bool has_opaque_part(type_ref type);

static bool have_opaque_part(const struct msl_argument *arguments, uint64_t count) {
    for (const struct msl_argument *argument = arguments; argument < arguments + count;
         argument++) {
        if (argument->kind == MSL_ARGUMENT_PACK
                ? have_opaque_part(argument->pack, (uint64_t)argument->value)
                : msl_is_pattern_argument(argument) && has_opaque_part(argument->type)) {
            return true;
        }
    }
    return false;
}

static bool has_opaque_part(type_ref type) {
    if (!type || !type->is_pattern) {
        return false;
    }
    for (uint64_t i = 0; type->kind == MSL_TYPE_FUNCTION && i < type->count; i++) {
        if (has_opaque_part(type->parameters[i])) {
            return true;
        }
    }
    return type->kind == MSL_TYPE_DEPENDENT || has_opaque_part(type->element) ||
           (type->kind == MSL_TYPE_SPECIALIZATION &&
            have_opaque_part(type->arguments, type->count)) ||
           (type->kind == MSL_TYPE_ARRAY && type->arguments &&
            have_opaque_part(type->arguments, 1));
}

// The pattern of the type of a template parameter that is a value.
static type_ref value_pattern(struct msl_checker *checker, const struct template_text *text,
                              uint32_t index) {
    struct context before = msl_enter_point(checker, msl_bind_arguments(checker, text, NULL));
    checker->context.is_in_pattern = true;
    checker->context.is_in_template = true;
    checker->context.auto_type = msl_dependent_type(checker);
    type_ref type = msl_resolve_type(checker, text->parameters->items[index].type)->unqualified;
    checker->context = before;
    return type;
}

// A parameter's own `const` is not part of the function's type.
static void add_if_opaque(struct spelling *spelling, type_ref pattern,
                          const struct syntax_type *type) {
    if (type && has_opaque_part(pattern)) {
        struct syntax_type unqualified = *type;
        unqualified.qualifiers.is_const = false;
        add_type(spelling, &unqualified);
    }
}

static void add_opaque_parts(struct spelling *spelling, type_ref function) {
    const struct syntax_type *syntax = spelling->text->syntax->type;
    add_if_opaque(spelling, function->element, syntax->inner);
    // A pack of an enclosing class template has been expanded, and may have moved the parameters.
    bool is_aligned = function->count == syntax->signature->parameters.count;
    for (uint32_t i = 0; i < syntax->signature->parameters.count; i++) {
        add_if_opaque(spelling, is_aligned ? function->parameters[i] : function,
                      syntax->signature->parameters.items[i].type);
    }
}

enum equivalence msl_compare_templates(struct msl_checker *checker, struct msl_template *a,
                                       struct msl_template *b) {
    struct spelling first = {&a->source->declaration};
    struct spelling second = {&b->source->declaration};
    for (uint32_t i = 0; i < first.text->parameters->count; i++) {
        if (first.text->parameters->items[i].kind != SYNTAX_PARAMETER_VALUE) {
            continue;
        }
        type_ref pattern = value_pattern(checker, first.text, i);
        if (pattern != value_pattern(checker, second.text, i)) {
            return TEMPLATES_DIFFER;
        }
        add_if_opaque(&first, pattern, first.text->parameters->items[i].type);
        add_if_opaque(&second, pattern, second.text->parameters->items[i].type);
    }
    type_ref function = msl_function_pattern(checker, a)->source->type;
    add_opaque_parts(&first, function);
    add_opaque_parts(&second, function);
    return first.hash == second.hash ? TEMPLATES_ARE_SAME : TEMPLATES_MAY_BE_SAME;
}
