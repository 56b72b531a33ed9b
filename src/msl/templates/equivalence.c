// Equal patterns do not make two function templates the same, because a pattern has one type for
// everything that cannot be deduced from: it cannot tell one enable_if from another. C++ compares
// such parts as they are written, after it has resolved names and replaced alias templates, and so
// does this file.
#include "msl/templates/equivalence.h"

#include <xxhash.h>

// ---- Hashing a signature's spelling

// Aliases can make a signature grow exponentially. Past these limits it equals no other.
enum {
    NESTED_USE_LIMIT = 32,
    ARGUMENT_LIMIT = 1 << 14,
};

// The template whose syntax is being read: the function itself, or one that `outer` names.
struct template_use {
    const struct template_text *text;
    const syntax_template_arguments *arguments; // NULL for the function.
    const struct template_use *outer;
    uint32_t depth;
};

struct spelling {
    struct msl_checker *checker;
    const struct template_use *use;
    bool takes_every_part; // And not only the opaque ones.
    uint32_t argument_count;
    uint64_t hash;
};

static void add_type(struct spelling *spelling, const struct syntax_type *type);
static void add_expression(struct spelling *spelling, const struct syntax_expression *expression);

static void add(struct spelling *spelling, uint64_t value) {
    spelling->hash = XXH3_64bits_withSeed(&value, sizeof value, spelling->hash);
}

// Counts from 1, through the template's parameters and then the function's. 0 for any other name.
static uint32_t parameter_number(const struct template_use *use,
                                 const struct msl_identifier *name) {
    const struct template_text *text = use->text;
    uint32_t number = 1;
    ARRAY_FOR_EACH(parameter, text->parameters) {
        if (parameter->name == name) {
            return number;
        }
        number++;
    }
    if (use->arguments) {
        return 0;
    }
    ARRAY_FOR_EACH(parameter, &text->syntax->type->signature->parameters) {
        if (parameter->name == name) {
            return number;
        }
        number++;
    }
    return 0;
}

static void add_argument(struct spelling *spelling,
                         const struct syntax_template_argument *argument) {
    if (!argument || ++spelling->argument_count > ARGUMENT_LIMIT) {
        add(spelling, (uintptr_t)spelling);
    } else if (argument->type) {
        add_type(spelling, argument->type);
    } else {
        add_expression(spelling, argument->expression);
    }
}

static void add_arguments(struct spelling *spelling, const syntax_template_arguments *arguments) {
    add(spelling, arguments->count);
    ARRAY_FOR_EACH(argument, arguments) {
        add_argument(spelling, argument);
        add(spelling, argument->is_pack_expansion);
    }
}

// Adds what a parameter of the template in use stands for.
static void substitute(struct spelling *spelling, uint32_t position) {
    const struct template_use *use = spelling->use;
    if (position < use->arguments->count) {
        spelling->use = use->outer;
        add_argument(spelling, &use->arguments->items[position]);
    } else if (use->depth < NESTED_USE_LIMIT) {
        struct template_use deeper = *use;
        deeper.depth++;
        spelling->use = &deeper;
        add_argument(spelling, use->text->parameters->items[position].default_argument);
    } else {
        add_argument(spelling, NULL);
    }
    spelling->use = use;
}

// Whether each parameter has one argument or a default of its own.
static bool pairs_up(const syntax_template_parameters *parameters,
                     const syntax_template_arguments *arguments) {
    for (uint32_t i = 0; i < parameters->count; i++) {
        if (parameters->items[i].is_pack ||
            (i < arguments->count ? arguments->items[i].is_pack_expansion
                                  : !parameters->items[i].default_argument)) {
            return false;
        }
    }
    return arguments->count <= parameters->count;
}

// Adds `Name<...>` with its default arguments, or what an alias stands for. Returns false, and adds
// nothing, where it must be taken as it is written.
static bool add_specialization(struct spelling *spelling, const struct symbol *symbol,
                               const struct syntax_name_part *part) {
    if (symbol->kind != SYMBOL_TEMPLATE || !part->has_template_arguments) {
        return false;
    }
    const struct msl_template_source *source = symbol->template_of->source;
    struct template_use use = {&source->declaration, &part->template_arguments, spelling->use,
                               spelling->use->depth + 1};
    if (use.depth > NESTED_USE_LIMIT || !pairs_up(use.text->parameters, use.arguments)) {
        return false;
    }
    spelling->use = &use;
    if (source->kind == TEMPLATE_ALIAS) {
        add_type(spelling, use.text->syntax->type);
    } else {
        add(spelling, (uintptr_t)symbol->template_of);
        for (uint32_t i = 0; i < source->parameter_count; i++) {
            substitute(spelling, i);
            add(spelling, 0);
        }
    }
    spelling->use = use.outer;
    return true;
}

static void add_name_part(struct spelling *spelling, const struct syntax_name_part *part) {
    add(spelling, XXH3_64bits(part->identifier->text, part->identifier->length));
    add_arguments(spelling, &part->template_arguments);
    add_type(spelling, part->type);
}

// Looks in `scope`, or from the declaration if that is NULL.
static const struct symbol *find(const struct spelling *spelling, struct msl_scope *scope,
                                 name_ref name, enum lookup_filter filter) {
    struct lookup lookup;
    struct context before = msl_enter_point(spelling->checker, spelling->use->text->point);
    if (scope) {
        msl_lookup_in(spelling->checker, scope, name, filter, &lookup);
    } else {
        msl_lookup(spelling->checker, name, filter, &lookup);
    }
    spelling->checker->context = before;
    return lookup.symbol;
}

// Adds what a name means. Returns false for one that only its spelling tells from others.
static bool add_meaning(struct spelling *spelling, const struct symbol *symbol) {
    if (symbol->kind == SYMBOL_ARGUMENT && symbol->argument->kind != MSL_ARGUMENT_TYPE) {
        add(spelling, XXH3_64bits(symbol->argument, sizeof *symbol->argument));
    } else if (symbol->kind == SYMBOL_ARGUMENT) {
        add(spelling, (uintptr_t)symbol->argument->type);
    } else if (symbol->kind == SYMBOL_TYPE) {
        add(spelling, (uintptr_t)symbol->type);
    } else if (symbol->kind == SYMBOL_TEMPLATE) {
        add(spelling, (uintptr_t)symbol->template_of);
    } else if (symbol->kind == SYMBOL_VARIABLE) {
        add(spelling, (uintptr_t)symbol->variable);
    } else {
        return false;
    }
    return true;
}

static const struct syntax_name_part *part_at(const struct syntax_name *name, uint32_t position) {
    return position < name->qualifiers.count ? &name->qualifiers.items[position] : &name->last;
}

// Adds the first part of a name that is not a namespace, and returns its position.
static uint32_t add_head(struct spelling *spelling, const struct syntax_name *name) {
    struct msl_scope *scope = name->is_global ? spelling->checker->global_scope : NULL;
    for (uint32_t i = 0;; i++) {
        const struct syntax_name_part *part = part_at(name, i);
        bool is_last = part == &name->last;
        uint32_t number = scope ? 0 : parameter_number(spelling->use, part->identifier);
        const struct symbol *symbol = number ? NULL
                                             : find(spelling, scope, part->identifier,
                                                    is_last ? LOOKUP_ANYTHING : LOOKUP_TYPES);
        if (symbol && symbol->kind == SYMBOL_NAMESPACE && !is_last) {
            scope = symbol->scope;
            continue;
        }
        if (symbol && add_specialization(spelling, symbol, part)) {
            return i;
        }
        if (number && spelling->use->arguments) {
            substitute(spelling, number - 1);
        } else if (number) {
            add(spelling, number);
        } else if (!symbol || !add_meaning(spelling, symbol)) {
            // `metal::` is left out, since a using-directive often comes between two declarations.
            add(spelling, scope == spelling->checker->metal_scope ? 0 : (uintptr_t)scope);
            add_name_part(spelling, part);
            return i;
        }
        if (part->has_template_arguments) {
            add_arguments(spelling, &part->template_arguments);
        }
        return i;
    }
}

static void add_name(struct spelling *spelling, const struct syntax_name *name) {
    for (uint32_t i = add_head(spelling, name) + 1; i <= name->qualifiers.count; i++) {
        add_name_part(spelling, part_at(name, i));
    }
}

// It counts as the type that it is, like an alias of it.
static void add_fundamental(struct spelling *spelling, struct syntax_type type) {
    type.qualifiers = (struct syntax_qualifiers){0};
    struct sfinae_context sfinae; // Whatever is wrong with it has been reported.
    msl_begin_sfinae(spelling->checker, &sfinae);
    add(spelling, (uintptr_t)msl_resolve_type(spelling->checker, &type));
    msl_end_sfinae(spelling->checker, &sfinae);
}

static void add_type(struct spelling *spelling, const struct syntax_type *type) {
    for (; type; type = type->inner) {
        struct syntax_qualifiers qualifiers = type->qualifiers;
        uint64_t bits = qualifiers.space * 4 + qualifiers.is_const * 2 + qualifiers.is_volatile;
        if (bits) { // A bare name adds nothing to what it stands for.
            add(spelling, ~bits);
        }
        if (type->kind == SYNTAX_TYPE_NAME) {
            add_name(spelling, type->name);
            continue;
        }
        if (type->kind == SYNTAX_TYPE_FUNDAMENTAL) {
            add_fundamental(spelling, *type);
            continue;
        }
        add(spelling, type->kind);
        if (type->kind == SYNTAX_TYPE_FUNCTION) {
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
    if (expression->kind == SYNTAX_EXPRESSION_NAME) {
        add_name(spelling, expression->name);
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
        add_name_part(spelling, &expression->member.name->last);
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
    if (type && (spelling->takes_every_part || has_opaque_part(pattern))) {
        struct syntax_type unqualified = *type;
        unqualified.qualifiers.is_const = false;
        add_type(spelling, &unqualified);
    }
}

static void add_opaque_parts(struct spelling *spelling, type_ref function) {
    const struct syntax_type *syntax = spelling->use->text->syntax->type;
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
    const struct template_text *x = &a->source->declaration;
    const struct template_text *y = &b->source->declaration;
    // Prototypes that only take part in a decltype may differ in no more than a void_t.
    bool are_prototypes =
        !a->source->definition.syntax && y->syntax->function.body_kind != SYNTAX_BODY_PRESENT;
    struct spelling first = {checker, &(struct template_use){x}, are_prototypes};
    struct spelling second = {checker, &(struct template_use){y}, are_prototypes};
    for (uint32_t i = 0; i < x->parameters->count; i++) {
        if (x->parameters->items[i].kind != SYNTAX_PARAMETER_VALUE) {
            continue;
        }
        type_ref pattern = value_pattern(checker, x, i);
        if (pattern != value_pattern(checker, y, i)) {
            return TEMPLATES_DIFFER;
        }
        add_if_opaque(&first, pattern, x->parameters->items[i].type);
        add_if_opaque(&second, pattern, y->parameters->items[i].type);
    }
    type_ref function = msl_function_pattern(checker, a)->source->type;
    add_opaque_parts(&first, function);
    add_opaque_parts(&second, function);
    return first.hash == second.hash ? TEMPLATES_ARE_SAME : TEMPLATES_MAY_BE_SAME;
}
