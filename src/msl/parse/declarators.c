// Declarators, which wrap a type in pointers, arrays and parameters, and give it a name.
#include "msl/parse/grammar.h"

static bool is_at_member_pointer(const struct parser *parser, ptrdiff_t start) {
    ptrdiff_t distance = start;
    while (peek(parser, distance) == TOKEN_IDENTIFIER &&
           peek(parser, distance + 1) == TOKEN_COLON_COLON) {
        distance += 2;
    }
    return distance > start && peek(parser, distance) == TOKEN_STAR;
}

// `T Class::*` is the library's `::__member_pointer<Class, T>`.
static struct syntax_type *parse_member_pointer(struct parser *parser, struct syntax_type *member) {
    struct syntax_name *name =
        msl_make_name(parser, msl_intern_string(parser->identifiers, MSL_MEMBER_POINTER),
                      parser->token->location);
    struct syntax_type *owner =
        msl_make_named_type(parser, msl_parse_name(parser, NAME_OF_TYPE).name);
    msl_expect(parser, TOKEN_COLON_COLON);
    msl_expect(parser, TOKEN_STAR);
    name->is_global = true;
    name->last.has_template_arguments = true;
    ARRAY_PUSH(parser->arena, &name->last.template_arguments,
               (struct syntax_template_argument){name->location, .type = owner});
    ARRAY_PUSH(parser->arena, &name->last.template_arguments,
               (struct syntax_template_argument){name->location, .type = member});
    return msl_make_named_type(parser, name);
}

// pointer-operator: ("*" | "&" | "&&" | name "::" "*") (qualifier | attributes)*
struct syntax_type *msl_parse_pointer_operators(struct parser *parser, struct syntax_type *type,
                                                syntax_attributes *attributes) {
    enum msl_token_kind kind = parser->token->kind;
    if (is_at_member_pointer(parser, 0)) {
        type = parse_member_pointer(parser, type);
    } else if (kind == TOKEN_STAR || kind == TOKEN_AMPERSAND || kind == TOKEN_AMPERSAND_AMPERSAND) {
        type = msl_make_type(parser,
                             kind == TOKEN_STAR        ? SYNTAX_TYPE_POINTER
                             : kind == TOKEN_AMPERSAND ? SYNTAX_TYPE_REFERENCE
                                                       : SYNTAX_TYPE_RVALUE_REFERENCE,
                             advance(parser)->location, type);
    } else {
        return type;
    }
    do {
        msl_parse_attributes(parser, attributes);
    } while (msl_parse_qualifier(parser, &type->qualifiers));
    msl_nest(parser);
    type = msl_parse_pointer_operators(parser, type, attributes);
    msl_unnest(parser);
    return type;
}

// parameter: specifiers declarator ("=" initializer-value)?
struct syntax_parameter msl_parse_parameter(struct parser *parser) {
    struct specifiers specifiers = msl_parse_specifiers(parser, SPECIFIERS_OF_TYPE);
    struct syntax_parameter parameter = {.location = specifiers.location,
                                         .attributes = specifiers.attributes};
    struct declarator declarator = msl_parse_declarator(
        parser, specifiers.type, DECLARATOR_OPTIONAL_NAME, &parameter.attributes);
    parameter.type = declarator.type;
    parameter.is_pack = declarator.is_pack;
    if (declarator.name) {
        parameter.name = declarator.name->last.identifier;
        parameter.location = declarator.name->location;
    }
    if (consume(parser, TOKEN_EQUAL)) {
        parameter.default_value = msl_parse_initializer_value(parser);
    }
    msl_declare_local(parser, parameter.name, PARSER_VALUE);
    return parameter;
}

// parameters: "(" ("void" | parameter ("," parameter)* ("," "...")? | "...")? ")"
struct syntax_signature *msl_parse_parameters(struct parser *parser) {
    struct syntax_signature *signature = ARENA_NEW(parser->arena, struct syntax_signature);
    struct parser_bracket bracket = msl_open_bracket(parser, TOKEN_LEFT_PAREN);
    if (is_at(parser, TOKEN_VOID) && peek(parser, 1) == TOKEN_RIGHT_PAREN) {
        advance(parser);
    } else if (is_before(parser, TOKEN_RIGHT_PAREN)) {
        do {
            if (consume(parser, TOKEN_ELLIPSIS)) {
                signature->is_variadic = true;
                break;
            }
            // In an attempt, `(int(a), b)` must not pass for parameters if `b` is a value.
            if (parser->attempt_depth > 0 && !msl_is_at_attribute(parser) &&
                msl_classify_type_start(parser) == STARTS_NO_TYPE) {
                msl_expected(parser, "a parameter");
            }
            const struct msl_token *start = parser->token;
            ARRAY_PUSH(parser->arena, &signature->parameters, msl_parse_parameter(parser));
            if (!msl_recover_parameter(parser, start, &ARRAY_LAST(&signature->parameters))) {
                msl_leave_bracket(parser, bracket);
                return signature;
            }
        } while (consume(parser, TOKEN_COMMA));
    }
    msl_close_bracket(parser, bracket);
    return signature;
}

// function-trailer: (qualifier | "&" | "&&" | attributes | noexcept)* ("->" type)?
void msl_parse_function_trailer(struct parser *parser, struct syntax_type *function,
                                syntax_attributes *attributes) {
    struct syntax_signature *signature = function->signature;
    for (;;) {
        msl_parse_attributes(parser, attributes);
        if (consume(parser, TOKEN_AMPERSAND)) {
            signature->this_reference = SYNTAX_REFERENCE_LVALUE;
        } else if (consume(parser, TOKEN_AMPERSAND_AMPERSAND)) {
            signature->this_reference = SYNTAX_REFERENCE_RVALUE;
        } else if (consume(parser, TOKEN_NOEXCEPT)) {
            if (is_at(parser, TOKEN_LEFT_PAREN)) {
                msl_skip_brackets(parser);
            }
        } else if (!msl_parse_qualifier(parser, &signature->this_qualifiers)) {
            break;
        }
    }
    if (is_at(parser, TOKEN_ARROW)) {
        if (!function->inner || function->inner->kind != SYNTAX_TYPE_AUTO) {
            msl_syntax_error(parser, parser->token->location,
                             "a function whose result type follows '->' must begin with 'auto'");
        }
        advance(parser);
        function->inner = msl_parse_type(parser);
        signature->has_trailing_result = true;
    }
}

// An unknown type, as in `f(Misspelt &x)`, is better reported as such than as a bad expression.
static bool is_at_unknown_parameter(struct parser *parser) {
    if (!msl_is_at_name(parser) || parser->scope->kind == PARSER_SCOPE_BLOCK) {
        return false;
    }
    struct parsed_name parsed = msl_peek_name(parser);
    return parsed.symbol.kind == PARSER_UNKNOWN &&
           (parsed.end->kind == TOKEN_AMPERSAND || parsed.end->kind == TOKEN_STAR) &&
           parsed.end[1].kind == TOKEN_IDENTIFIER;
}

// At a `(`: does a list of parameters begin, or else an initialiser or an inner declarator?
static enum type_start classify_parenthesis(struct parser *parser) {
    const struct msl_token *start = advance(parser);
    enum type_start result = STARTS_TYPE;
    if (!is_at(parser, TOKEN_RIGHT_PAREN) && !is_at(parser, TOKEN_ELLIPSIS) &&
        !msl_is_at_attribute(parser) && !is_at_unknown_parameter(parser)) {
        result = msl_classify_type_start(parser);
    }
    if (!parser->failed_at) {
        parser->token = start;
    }
    return result;
}

// Returns NULL, without moving, if the parenthesis begins an initialiser.
static struct syntax_type *parse_function_suffix(struct parser *parser, struct syntax_type *result,
                                                 enum declarator_form form,
                                                 syntax_attributes *attributes) {
    bool may_be_initializer = form == DECLARATOR_NAMED && result &&
                              msl_declaring_scope(parser)->kind != PARSER_SCOPE_RECORD &&
                              !msl_is_at_defined_parameters(parser);
    enum type_start start = may_be_initializer ? classify_parenthesis(parser) : STARTS_TYPE;
    if (start == STARTS_NO_TYPE) {
        return NULL;
    }
    struct syntax_type *function =
        msl_make_type(parser, SYNTAX_TYPE_FUNCTION, parser->token->location, result);
    push_scope(parser, PARSER_SCOPE_BLOCK);
    if (start == STARTS_TYPE) {
        function->signature = msl_parse_parameters(parser);
    } else {
        struct parser_attempt attempt = msl_begin_attempt(parser);
        function->signature = msl_parse_parameters(parser);
        function = msl_end_attempt(parser, attempt, true) ? function : NULL;
    }
    if (function) {
        msl_parse_function_trailer(parser, function, attributes);
    }
    pop_scope(parser);
    return function;
}

// suffixes: ("[" conditional-expression? "]" | attributes)* | parameters function-trailer
static struct syntax_type *parse_suffixes(struct parser *parser, struct syntax_type *type,
                                          enum declarator_form form,
                                          syntax_attributes *attributes) {
    msl_parse_attributes(parser, attributes);
    if (is_at(parser, TOKEN_LEFT_PAREN)) {
        struct syntax_type *function = parse_function_suffix(parser, type, form, attributes);
        return function ? function : type;
    }
    if (!is_at(parser, TOKEN_LEFT_BRACKET)) {
        return type;
    }
    struct syntax_type *array =
        msl_make_type(parser, SYNTAX_TYPE_ARRAY, parser->token->location, NULL);
    struct parser_bracket bracket = msl_open_bracket(parser, TOKEN_LEFT_BRACKET);
    if (is_before(parser, TOKEN_RIGHT_BRACKET)) {
        array->expression = msl_parse_conditional(parser);
    }
    msl_close_bracket(parser, bracket);
    msl_nest(parser);
    array->inner = parse_suffixes(parser, type, form, attributes);
    msl_unnest(parser);
    return array;
}

void msl_enter_qualifier(struct parser *parser, struct parser_scope *qualifier) {
    push_scope(parser, PARSER_SCOPE_RECORD);
    for (; qualifier && qualifier != parser->global; qualifier = qualifier->parent) {
        if (qualifier->kind <= PARSER_SCOPE_RECORD) {
            msl_scope_import(&parser->scopes, parser->scope, qualifier);
        }
    }
}

static struct syntax_name *parse_declared_name(struct parser *parser, enum declarator_form form) {
    if (form == DECLARATOR_ABSTRACT) {
        return NULL;
    }
    if (form == DECLARATOR_OPTIONAL_NAME) {
        const struct msl_token *token = parser->token;
        if (token->kind >= TOKEN_ALIGNAS) {
            msl_expected(parser, "a name");
        }
        return consume(parser, TOKEN_IDENTIFIER)
                   ? msl_make_name(parser, token->spelling, token->location)
                   : NULL;
    }
    struct parsed_name parsed = msl_parse_name(parser, NAME_DECLARED);
    if (parsed.qualifier && parser->scope->kind != PARSER_SCOPE_BLOCK) {
        msl_enter_qualifier(parser, parsed.qualifier);
    }
    return parsed.name;
}

static bool is_at_inner_declarator(struct parser *parser, enum declarator_form form) {
    if (!is_at(parser, TOKEN_LEFT_PAREN)) {
        return false;
    }
    enum msl_token_kind next = peek(parser, 1);
    if (is_at_member_pointer(parser, 1) || form == DECLARATOR_NAMED || next == TOKEN_STAR ||
        next == TOKEN_AMPERSAND || next == TOKEN_AMPERSAND_AMPERSAND) {
        return true;
    }
    return form == DECLARATOR_OPTIONAL_NAME && next == TOKEN_IDENTIFIER &&
           classify_parenthesis(parser) == STARTS_NO_TYPE;
}

// In `R (Class::*)() const`, the qualifiers after the parameters are those of the class.
static void qualify_owner(struct syntax_type *declared, const struct syntax_type *function) {
    while (declared != function && declared->inner) {
        declared = declared->inner;
    }
    if (function->kind != SYNTAX_TYPE_FUNCTION || declared->kind != SYNTAX_TYPE_NAME) {
        return;
    }
    const syntax_template_arguments *arguments = &declared->name->last.template_arguments;
    if (arguments->count == 2 && arguments->items[1].type == function) {
        struct syntax_qualifiers qualifiers = function->signature->this_qualifiers;
        qualifiers.space =
            qualifiers.space == SYNTAX_SPACE_THREAD ? SYNTAX_SPACE_NONE : qualifiers.space;
        arguments->items[0].type->qualifiers = qualifiers;
    }
}

// declarator: pointer-operator* ("..."? name? | "(" declarator ")") suffixes
struct declarator msl_parse_declarator(struct parser *parser, struct syntax_type *base,
                                       enum declarator_form form, syntax_attributes *attributes) {
    struct declarator declarator = {0};
    struct syntax_type *type = base ? msl_parse_pointer_operators(parser, base, attributes) : NULL;
    if (type && is_at_inner_declarator(parser, form)) {
        // In `int (*p)[2]` the pointer applies to a type that is known only after the suffixes.
        struct syntax_type *placeholder =
            msl_make_type(parser, SYNTAX_TYPE_AUTO, type->location, NULL);
        struct parser_bracket bracket = msl_open_bracket(parser, TOKEN_LEFT_PAREN);
        declarator = msl_parse_declarator(parser, placeholder, form, attributes);
        msl_close_bracket(parser, bracket);
        *placeholder = *parse_suffixes(parser, type, form, attributes);
        qualify_owner(declarator.type, placeholder);
        return declarator;
    }
    declarator.is_pack = form == DECLARATOR_OPTIONAL_NAME && consume(parser, TOKEN_ELLIPSIS);
    declarator.name = parse_declared_name(parser, form);
    declarator.type = parse_suffixes(parser, type, form, attributes);
    return declarator;
}

// type: specifiers abstract-declarator
struct syntax_type *msl_parse_type(struct parser *parser) {
    msl_nest(parser);
    struct syntax_type *base = msl_parse_specifiers(parser, SPECIFIERS_OF_TYPE).type;
    struct syntax_type *type = msl_parse_declarator(parser, base, DECLARATOR_ABSTRACT, NULL).type;
    msl_unnest(parser);
    return type;
}

struct syntax_type *msl_try_parse_type(struct parser *parser) {
    enum type_start start = msl_classify_type_start(parser);
    if (start != STARTS_TYPE_OR_EXPRESSION) {
        return start == STARTS_TYPE ? msl_parse_type(parser) : NULL;
    }
    struct parser_attempt attempt = msl_begin_attempt(parser);
    struct syntax_type *type = msl_parse_type(parser);

    // A function type is of use only as a template argument; elsewhere `T()` is a value.
    bool ends = is_at(parser, TOKEN_RIGHT_PAREN) || is_at(parser, TOKEN_COMMA) ||
                is_at(parser, TOKEN_ELLIPSIS) ||
                (parser->greater_closes && is_at(parser, TOKEN_GREATER));
    bool is_type = ends && (type->kind != SYNTAX_TYPE_FUNCTION || parser->greater_closes);
    return msl_end_attempt(parser, attempt, is_type) ? type : NULL;
}
