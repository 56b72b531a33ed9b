// Expressions with no operator (names, constructions), lists and initialisers.
#include "msl/parse/grammar.h"

// element: initializer-value "..."?
static struct syntax_expression *parse_element(struct parser *parser) {
    struct syntax_expression *value = msl_parse_initializer_value(parser);
    if (!is_at(parser, TOKEN_ELLIPSIS)) {
        return value;
    }
    struct syntax_expression *expansion =
        msl_make_expression(parser, SYNTAX_EXPRESSION_PACK_EXPANSION, advance(parser));
    expansion->operand = value;
    return expansion;
}

// `[` begins a designator, and not a lambda, if `=` or another designator follows the `]`.
static bool is_at_designator(struct parser *parser) {
    if (!is_at(parser, TOKEN_LEFT_BRACKET)) {
        return is_at(parser, TOKEN_DOT);
    }
    struct parser_attempt attempt = msl_begin_attempt(parser);
    msl_skip_brackets(parser);
    bool is_designator =
        is_at(parser, TOKEN_EQUAL) || is_at(parser, TOKEN_DOT) || is_at(parser, TOKEN_LEFT_BRACKET);
    msl_end_attempt(parser, attempt, false);
    return is_designator;
}

// designated: ("." identifier | "[" index ("..." index)? "]")+ ("=" initializer-value | list)
static struct syntax_expression *parse_designated(struct parser *parser) {
    struct syntax_expression *result =
        msl_make_expression(parser, SYNTAX_EXPRESSION_DESIGNATED, parser->token);
    if (consume(parser, TOKEN_DOT)) {
        result->location = parser->token->location;
        result->designated.member = msl_expect_identifier(parser);
    } else {
        struct parser_bracket bracket = msl_open_bracket(parser, TOKEN_LEFT_BRACKET);
        result->designated.index = msl_parse_conditional(parser);
        if (consume(parser, TOKEN_ELLIPSIS)) {
            result->designated.last_index = msl_parse_conditional(parser);
        }
        msl_close_bracket(parser, bracket);
    }
    if (is_at(parser, TOKEN_DOT) || is_at(parser, TOKEN_LEFT_BRACKET)) {
        struct syntax_expression *list =
            msl_make_expression(parser, SYNTAX_EXPRESSION_LIST, parser->token);
        msl_nest(parser);
        ARRAY_PUSH(parser->arena, &list->elements, parse_designated(parser));
        msl_unnest(parser);
        result->designated.value = list;
        return result;
    }
    if (!is_at(parser, TOKEN_LEFT_BRACE)) {
        msl_expect(parser, TOKEN_EQUAL);
    }
    result->designated.value = msl_parse_initializer_value(parser);
    return result;
}

// `.a.b = x, .a.c = y` become `.a = {.b = x, .c = y}`, or the second would undo the first.
static void add_designated(struct parser *parser, syntax_expressions *elements,
                           struct syntax_expression *element) {
    const struct syntax_expression *value = element->designated.value;
    bool is_path =
        value->kind == SYNTAX_EXPRESSION_LIST && value->operator_token != TOKEN_LEFT_BRACE;
    for (uint32_t i = elements->count; i-- > 0 && is_path && element->designated.member;) {
        struct syntax_expression *earlier = elements->items[i];
        if (earlier->kind == SYNTAX_EXPRESSION_DESIGNATED &&
            earlier->designated.member == element->designated.member &&
            earlier->designated.value->kind == SYNTAX_EXPRESSION_LIST) {
            add_designated(parser, &earlier->designated.value->elements, value->elements.items[0]);
            return;
        }
    }
    ARRAY_PUSH(parser->arena, elements, element);
}

// list: "{" ((designated | element) ("," (designated | element))* ","?)? "}"
static struct syntax_expression *parse_list(struct parser *parser) {
    struct syntax_expression *list =
        msl_make_expression(parser, SYNTAX_EXPRESSION_LIST, parser->token);
    struct parser_bracket bracket = msl_open_bracket(parser, TOKEN_LEFT_BRACE);
    while (is_before(parser, TOKEN_RIGHT_BRACE)) {
        if (is_at_designator(parser)) {
            add_designated(parser, &list->elements, parse_designated(parser));
        } else {
            ARRAY_PUSH(parser->arena, &list->elements, parse_element(parser));
        }
        if (!consume(parser, TOKEN_COMMA)) {
            break;
        }
    }
    msl_close_bracket(parser, bracket);
    return list;
}

// initializer-value: list | assignment-expression
struct syntax_expression *msl_parse_initializer_value(struct parser *parser) {
    return is_at(parser, TOKEN_LEFT_BRACE) ? parse_list(parser) : msl_parse_assignment(parser);
}

// arguments: "(" (element ("," element)*)? ")"
syntax_expressions msl_parse_arguments(struct parser *parser) {
    syntax_expressions arguments = {0};
    struct parser_bracket bracket = msl_open_bracket(parser, TOKEN_LEFT_PAREN);
    if (is_before(parser, TOKEN_RIGHT_PAREN)) {
        do {
            ARRAY_PUSH(parser->arena, &arguments, parse_element(parser));
        } while (consume(parser, TOKEN_COMMA));
    }
    msl_close_bracket(parser, bracket);
    return arguments;
}

// initializer: ("=" initializer-value | arguments | list)?
struct syntax_initializer msl_parse_initializer(struct parser *parser) {
    struct syntax_initializer initializer = {.location = parser->token->location};
    if (consume(parser, TOKEN_EQUAL)) {
        initializer.kind = SYNTAX_INITIALIZER_COPY;
        initializer.value = msl_parse_initializer_value(parser);
    } else if (is_at(parser, TOKEN_LEFT_PAREN)) {
        initializer.kind = SYNTAX_INITIALIZER_PARENTHESES;
        initializer.arguments = msl_parse_arguments(parser);
    } else if (is_at(parser, TOKEN_LEFT_BRACE)) {
        initializer.kind = SYNTAX_INITIALIZER_BRACES;
        initializer.value = parse_list(parser);
    }
    return initializer;
}

// construction: simple-type (arguments | list), from after the type
static struct syntax_expression *parse_construction(struct parser *parser, struct syntax_type *type,
                                                    const struct msl_token *start) {
    struct syntax_expression *result =
        msl_make_expression(parser, SYNTAX_EXPRESSION_CONSTRUCT, start);
    result->construct.type = type;
    result->construct.has_braces = is_at(parser, TOKEN_LEFT_BRACE);
    if (result->construct.has_braces) {
        result->construct.arguments = parse_list(parser)->elements;
    } else if (is_at(parser, TOKEN_LEFT_PAREN)) {
        result->construct.arguments = msl_parse_arguments(parser);
    } else {
        msl_syntax_error(parser, start->location, "expected an expression, but found the type '%s'",
                         type->kind == SYNTAX_TYPE_NAME ? type->name->last.identifier->text
                                                        : msl_token_spelling(start));
    }
    return result;
}

// named-cast: ("static_cast" | "reinterpret_cast" | "const_cast") "<" type ">" "(" expression ")"
static struct syntax_expression *parse_named_cast(struct parser *parser) {
    struct syntax_expression *cast =
        msl_make_expression(parser, SYNTAX_EXPRESSION_CAST, advance(parser));
    struct parser_bracket bracket = msl_open_bracket(parser, TOKEN_LESS);
    cast->cast.type = msl_parse_type(parser);
    msl_close_bracket(parser, bracket);
    bracket = msl_open_bracket(parser, TOKEN_LEFT_PAREN);
    cast->cast.operand = msl_parse_expression(parser);
    msl_close_bracket(parser, bracket);
    return cast;
}

static bool is_at_trait(struct parser *parser) {
    static const char *const prefixes[] = {"__is_",
                                           "__has_",
                                           "__underlying_type",
                                           "__builtin_offsetof",
                                           "__builtin_bit_cast",
                                           "__builtin_convertvector",
                                           "__builtin_astype"};
    if (!is_at(parser, TOKEN_IDENTIFIER) || peek(parser, 1) != TOKEN_LEFT_PAREN) {
        return false;
    }
    const char *name = parser->token->spelling->text;
    for (size_t i = 0; i < COUNT_OF(prefixes) && name[0] == '_'; i++) {
        if (strncmp(name, prefixes[i], strlen(prefixes[i])) == 0) {
            return msl_peek_name(parser).symbol.kind == PARSER_UNKNOWN;
        }
    }
    return false;
}

// trait: identifier "(" template-argument ("," template-argument)* ")"
static struct syntax_expression *parse_trait(struct parser *parser) {
    struct syntax_expression *result =
        msl_make_expression(parser, SYNTAX_EXPRESSION_TRAIT, parser->token);
    result->trait.name = advance(parser)->spelling;
    struct parser_bracket bracket = msl_open_bracket(parser, TOKEN_LEFT_PAREN);
    do {
        ARRAY_PUSH(parser->arena, &result->trait.arguments, msl_parse_template_argument(parser));
    } while (consume(parser, TOKEN_COMMA));
    msl_close_bracket(parser, bracket);
    return result;
}

static struct syntax_expression *parse_name_or_construction(struct parser *parser) {
    const struct msl_token *start = parser->token;
    struct parsed_name parsed = msl_parse_name(parser, NAME_IN_EXPRESSION);
    enum parser_symbol_kind kind = parsed.symbol.kind;
    bool is_type = kind == PARSER_TYPE || kind == PARSER_TYPE_TEMPLATE;

    // A member that is a type in a primary template may be a value in a specialisation.
    bool is_certain = !syntax_name_is_qualified(parsed.name) || is_at(parser, TOKEN_LEFT_PAREN);
    if ((is_type && is_certain) ||
        ((is_type || kind == PARSER_UNKNOWN) && is_at(parser, TOKEN_LEFT_BRACE))) {
        return parse_construction(parser, msl_make_named_type(parser, parsed.name), start);
    }
    struct syntax_expression *result = msl_make_expression(parser, SYNTAX_EXPRESSION_NAME, start);
    result->name = parsed.name;
    return result;
}

// primary: literal | "this" | name | construction | named-cast | trait | lambda | parenthesized
struct syntax_expression *msl_parse_primary(struct parser *parser) {
    const struct msl_token *start = parser->token;
    switch (start->kind) {
    case TOKEN_IDENTIFIER:
    case TOKEN_COLON_COLON:
    case TOKEN_DECLTYPE:
    case TOKEN_OPERATOR:
        return is_at_trait(parser) ? parse_trait(parser) : parse_name_or_construction(parser);
    case TOKEN_NUMBER:
    case TOKEN_CHARACTER:
    case TOKEN_STRING:
        return msl_parse_literal(parser);
    case TOKEN_TRUE:
    case TOKEN_FALSE: {
        struct syntax_expression *literal =
            msl_make_expression(parser, SYNTAX_EXPRESSION_BOOL, start);
        literal->integer.value = advance(parser)->kind == TOKEN_TRUE;
        return literal;
    }
    case TOKEN_NULLPTR:
        return msl_make_expression(parser, SYNTAX_EXPRESSION_NULLPTR, advance(parser));
    case TOKEN_THIS:
        return msl_make_expression(parser, SYNTAX_EXPRESSION_THIS, advance(parser));
    case TOKEN_LEFT_PAREN:
        return msl_parse_parenthesized(parser);
    case TOKEN_LEFT_BRACKET:
        return msl_parse_lambda(parser);
    case TOKEN_STATIC_CAST:
    case TOKEN_REINTERPRET_CAST:
    case TOKEN_CONST_CAST:
        return parse_named_cast(parser);
    case TOKEN_NEW:
    case TOKEN_DELETE:
    case TOKEN_THROW:
    case TOKEN_TYPEID:
    case TOKEN_DYNAMIC_CAST:
        msl_forbid(parser, arena_format(parser->arena, "'%s' is", start->spelling->text));
        break;
    default:
        if (msl_is_at_simple_type(parser)) {
            return parse_construction(parser, msl_parse_simple_type(parser), start);
        }
        msl_expected(parser, "an expression");
    }
    return msl_make_expression(parser, SYNTAX_EXPRESSION_NULLPTR, start);
}
