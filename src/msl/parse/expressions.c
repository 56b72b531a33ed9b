// Expressions with operators, from the comma down to postfix ones.
#include "msl/parse/grammar.h"
#include "msl/preprocess/precedence.h"

struct syntax_expression *msl_make_expression(struct parser *parser,
                                              enum syntax_expression_kind kind,
                                              const struct msl_token *token) {
    struct syntax_expression *expression = ARENA_NEW(parser->arena, struct syntax_expression);
    expression->kind = kind;
    expression->location = token->location;
    expression->operator_token = token->kind;
    return expression;
}

// The operator at the cursor, with `>>` put together again. TOKEN_END if a `>` closes a list.
static enum msl_token_kind current_operator(const struct parser *parser) {
    if (!is_at(parser, TOKEN_GREATER)) {
        return parser->token->kind;
    }
    if (parser->greater_closes) {
        return TOKEN_END;
    }
    return parser->token->flags & TOKEN_JOINS_NEXT ? TOKEN_GREATER_GREATER : TOKEN_GREATER;
}

static bool is_at_fold(const struct parser *parser) {
    return peek(parser, parser->token->flags & TOKEN_JOINS_NEXT ? 2 : 1) == TOKEN_ELLIPSIS;
}

// Consumes the operator, and returns a node for it that lacks only its right operand.
static struct syntax_expression *take_operator(struct parser *parser,
                                               enum syntax_expression_kind kind,
                                               struct syntax_expression *left) {
    struct syntax_expression *expression = msl_make_expression(parser, kind, parser->token);
    expression->operator_token = current_operator(parser);
    expression->binary.left = left;
    if (advance(parser)->flags & TOKEN_JOINS_NEXT) {
        advance(parser);
    }
    return expression;
}

static struct syntax_expression *make_call(struct parser *parser,
                                           struct syntax_expression *callee) {
    struct syntax_expression *call =
        msl_make_expression(parser, SYNTAX_EXPRESSION_CALL, parser->token);
    call->location = callee->location;
    call->call.callee = callee;
    call->call.arguments = msl_parse_arguments(parser);
    return call;
}

// index: list | expression "..."?. Only a tensor takes a pack, as the last of its indices.
static struct syntax_expression *parse_index(struct parser *parser) {
    struct syntax_expression *index = is_at(parser, TOKEN_LEFT_BRACE)
                                          ? msl_parse_initializer_value(parser)
                                          : msl_parse_expression(parser);
    if (is_at(parser, TOKEN_ELLIPSIS)) {
        struct syntax_expression **last =
            syntax_is_comma_list(index) ? &index->binary.right : &index;
        struct syntax_expression *pattern = *last;
        *last = msl_make_expression(parser, SYNTAX_EXPRESSION_PACK_EXPANSION, advance(parser));
        (*last)->operand = pattern;
    }
    return index;
}

// Returns NULL if no postfix operator follows.
static struct syntax_expression *parse_postfix_operator(struct parser *parser,
                                                        struct syntax_expression *operand) {
    const struct msl_token *token = parser->token;
    struct syntax_expression *result = NULL;
    if (token->kind == TOKEN_LEFT_PAREN) {
        result = make_call(parser, operand);
    } else if (token->kind == TOKEN_LEFT_BRACKET && !msl_is_at_attribute(parser)) {
        result = msl_make_expression(parser, SYNTAX_EXPRESSION_SUBSCRIPT, token);
        struct parser_bracket bracket = msl_open_bracket(parser, TOKEN_LEFT_BRACKET);
        result->binary.left = operand;
        result->binary.right = parse_index(parser);
        msl_close_bracket(parser, bracket);
    } else if (token->kind == TOKEN_DOT || token->kind == TOKEN_ARROW) {
        result = msl_make_expression(parser, SYNTAX_EXPRESSION_MEMBER, advance(parser));
        result->member.object = operand;
        result->member.name = msl_parse_name(parser, NAME_OF_MEMBER).name;
        result->location = result->member.name->last.location;
        msl_note_cursor(parser, result->member.name, result);
    } else if (token->kind == TOKEN_PLUS_PLUS || token->kind == TOKEN_MINUS_MINUS) {
        result = msl_make_expression(parser, SYNTAX_EXPRESSION_POSTFIX, advance(parser));
        result->operand = operand;
    }
    return result;
}

// postfix-expression: primary (arguments | "[" expression "]" | ("." | "->") name | "++" | "--")*
static struct syntax_expression *parse_postfix(struct parser *parser,
                                               struct syntax_expression *expression) {
    for (struct syntax_expression *longer; (longer = parse_postfix_operator(parser, expression));) {
        expression = longer;
        msl_add_link(parser);
    }
    return expression;
}

static struct syntax_expression *parse_unary(struct parser *parser);

static struct syntax_expression *parse_operand(struct parser *parser) {
    msl_nest(parser);
    struct syntax_expression *operand = parse_unary(parser);
    msl_unnest(parser);
    return operand;
}

// In `(Name) x`, an unknown name can only be a type.
static bool is_at_unknown_cast(struct parser *parser) {
    if (!msl_is_at_name(parser)) {
        return false;
    }
    struct parsed_name parsed = msl_peek_name(parser);
    return parsed.symbol.kind == PARSER_UNKNOWN && parsed.end->kind == TOKEN_RIGHT_PAREN &&
           (parsed.end[1].kind == TOKEN_IDENTIFIER || parsed.end[1].kind == TOKEN_NUMBER);
}

// "(" type ")", or NULL without moving.
static struct syntax_type *try_parenthesized_type(struct parser *parser) {
    const struct msl_token *start = parser->token;
    struct parser_bracket bracket = msl_open_bracket(parser, TOKEN_LEFT_PAREN);
    struct syntax_type *type =
        is_at_unknown_cast(parser) ? msl_parse_type(parser) : msl_try_parse_type(parser);
    if (type || parser->failed_at) {
        msl_close_bracket(parser, bracket);
        return type;
    }
    parser->token = start;
    parser->greater_closes = bracket.outer_greater_closes;
    msl_unnest(parser);
    return NULL;
}

// sizeof-expression: ("sizeof" | "alignof") ("(" type ")" | unary-expression)
//                  | "sizeof" "..." "(" identifier ")"
static struct syntax_expression *parse_sizeof(struct parser *parser) {
    bool is_sizeof = is_at(parser, TOKEN_SIZEOF);
    struct syntax_expression *result = msl_make_expression(
        parser, is_sizeof ? SYNTAX_EXPRESSION_SIZEOF : SYNTAX_EXPRESSION_ALIGNOF, advance(parser));
    if (is_sizeof && consume(parser, TOKEN_ELLIPSIS)) {
        struct parser_bracket bracket = msl_open_bracket(parser, TOKEN_LEFT_PAREN);
        source_location location = parser->token->location;
        result->kind = SYNTAX_EXPRESSION_SIZEOF_PACK;
        result->name = msl_make_name(parser, msl_expect_identifier(parser), location);
        msl_close_bracket(parser, bracket);
        return result;
    }
    result->cast.type = is_at(parser, TOKEN_LEFT_PAREN) ? try_parenthesized_type(parser) : NULL;
    if (!result->cast.type) {
        result->cast.operand = parse_operand(parser);
    }
    return result;
}

// cast-expression: "(" type ")" (unary-expression | list). Returns NULL if there is none.
static struct syntax_expression *try_cast(struct parser *parser) {
    const struct msl_token *start = parser->token;
    struct syntax_type *type = try_parenthesized_type(parser);
    if (!type) {
        return NULL;
    }
    struct syntax_expression *cast = msl_make_expression(parser, SYNTAX_EXPRESSION_CAST, start);
    cast->cast.type = type;
    if (is_at(parser, TOKEN_LEFT_BRACE)) {
        cast->cast.operand = msl_parse_initializer_value(parser);
        return parse_postfix(parser, cast);
    }
    cast->cast.operand = parse_operand(parser);
    return cast;
}

// unary-expression: unary-operator unary-expression | sizeof-expression | cast-expression
//                 | "noexcept" "(" expression ")" | postfix-expression
static struct syntax_expression *parse_unary(struct parser *parser) {
    struct syntax_expression *result = NULL;
    switch (parser->token->kind) {
    case TOKEN_PLUS:
    case TOKEN_MINUS:
    case TOKEN_EXCLAMATION:
    case TOKEN_TILDE:
    case TOKEN_STAR:
    case TOKEN_AMPERSAND:
    case TOKEN_PLUS_PLUS:
    case TOKEN_MINUS_MINUS:
        result = msl_make_expression(parser, SYNTAX_EXPRESSION_UNARY, advance(parser));
        result->operand = parse_operand(parser);
        return result;
    case TOKEN_NOEXCEPT:
        result = msl_make_expression(parser, SYNTAX_EXPRESSION_NOEXCEPT, advance(parser));
        result->operand = msl_parse_parenthesized(parser);
        return result;
    case TOKEN_SIZEOF:
    case TOKEN_ALIGNOF:
        return parse_sizeof(parser);
    case TOKEN_LEFT_PAREN:
        result = try_cast(parser);
        break;
    default:
        break;
    }
    return result ? result : parse_postfix(parser, msl_parse_primary(parser));
}

// `.*` and `->*`, which #if lacks, bind tighter than any other.
static int precedence_of(enum msl_token_kind kind) {
    bool follows_member = kind == TOKEN_DOT_STAR || kind == TOKEN_ARROW_STAR;
    return follows_member ? msl_binary_precedence(TOKEN_STAR) + 1 : msl_binary_precedence(kind);
}

// binary-expression: unary-expression (binary-operator unary-expression)*, by precedence
static struct syntax_expression *parse_binary(struct parser *parser, int lowest_precedence) {
    uint32_t outer_height = msl_begin_chain(parser);
    struct syntax_expression *left = parse_unary(parser);
    for (;;) {
        int precedence = precedence_of(current_operator(parser));
        if (precedence < lowest_precedence || is_at_fold(parser)) {
            break;
        }
        left = take_operator(parser, SYNTAX_EXPRESSION_BINARY, left);
        left->binary.right = parse_binary(parser, precedence + 1);
        msl_add_link(parser);
    }
    msl_end_chain(parser, outer_height);
    return left;
}

// conditional-expression: binary-expression ("?" expression ":" assignment-expression)?
struct syntax_expression *msl_parse_conditional(struct parser *parser) {
    struct syntax_expression *condition = parse_binary(parser, 1);
    if (!is_at(parser, TOKEN_QUESTION)) {
        return condition;
    }
    struct syntax_expression *result =
        msl_make_expression(parser, SYNTAX_EXPRESSION_CONDITIONAL, advance(parser));
    msl_nest(parser);

    result->conditional.condition = condition;
    result->conditional.if_true = is_at(parser, TOKEN_COLON) ? NULL : msl_parse_expression(parser);
    msl_expect(parser, TOKEN_COLON);
    result->conditional.if_false = msl_parse_assignment(parser);
    msl_unnest(parser);
    return result;
}

static bool is_assignment_operator(enum msl_token_kind kind) {
    static const bool assigns[TOKEN_KIND_COUNT] = {
        [TOKEN_EQUAL] = true,
        [TOKEN_PLUS_EQUAL] = true,
        [TOKEN_MINUS_EQUAL] = true,
        [TOKEN_STAR_EQUAL] = true,
        [TOKEN_SLASH_EQUAL] = true,
        [TOKEN_PERCENT_EQUAL] = true,
        [TOKEN_AMPERSAND_EQUAL] = true,
        [TOKEN_PIPE_EQUAL] = true,
        [TOKEN_CARET_EQUAL] = true,
        [TOKEN_LESS_LESS_EQUAL] = true,
        [TOKEN_GREATER_GREATER_EQUAL] = true,
    };
    return assigns[kind];
}

// assignment-expression: conditional-expression (assignment-operator initializer-value)?
struct syntax_expression *msl_parse_assignment(struct parser *parser) {
    struct syntax_expression *left = msl_parse_conditional(parser);
    if (!is_assignment_operator(parser->token->kind) || is_at_fold(parser)) {
        return left;
    }
    struct syntax_expression *result = take_operator(parser, SYNTAX_EXPRESSION_ASSIGN, left);
    msl_nest(parser);
    result->binary.right = msl_parse_initializer_value(parser);
    msl_unnest(parser);
    return result;
}

// expression: assignment-expression ("," assignment-expression)*
struct syntax_expression *msl_parse_expression(struct parser *parser) {
    uint32_t outer_height = msl_begin_chain(parser);
    struct syntax_expression *left = msl_parse_assignment(parser);
    while (is_at(parser, TOKEN_COMMA) && !is_at_fold(parser)) {
        left = take_operator(parser, SYNTAX_EXPRESSION_BINARY, left);
        left->binary.right = msl_parse_assignment(parser);
        msl_add_link(parser);
    }
    msl_end_chain(parser, outer_height);
    return left;
}

static bool is_at_fold_operator(const struct parser *parser) {
    enum msl_token_kind kind = current_operator(parser);
    return msl_binary_precedence(kind) > 0 || is_assignment_operator(kind) || kind == TOKEN_COMMA;
}

// fold: (operand operator)? "..." (operator operand)?, from after the left operand, if any
static struct syntax_expression *parse_fold(struct parser *parser, struct syntax_expression *left) {
    msl_note_cpp17_extension(parser, "a fold expression");
    struct syntax_expression *fold =
        left ? take_operator(parser, SYNTAX_EXPRESSION_FOLD, left) : NULL;
    advance(parser);
    if (fold && is_at(parser, TOKEN_RIGHT_PAREN)) {
        return fold;
    }
    if (!is_at_fold_operator(parser) ||
        (fold && fold->operator_token != current_operator(parser))) {
        msl_expected(parser, "the fold's operator");
    }
    fold = take_operator(parser, SYNTAX_EXPRESSION_FOLD, left);
    fold->binary.right = parse_operand(parser);
    return fold;
}

// parenthesized: "(" (expression | fold) ")"
struct syntax_expression *msl_parse_parenthesized(struct parser *parser) {
    struct parser_bracket bracket = msl_open_bracket(parser, TOKEN_LEFT_PAREN);
    if (is_at(parser, TOKEN_LEFT_BRACE)) {
        struct syntax_expression *result = msl_parse_statement_expression(parser);
        msl_close_bracket(parser, bracket);
        return result;
    }
    struct syntax_expression *result =
        is_at(parser, TOKEN_ELLIPSIS) ? NULL : msl_parse_expression(parser);
    if (!result || (is_at_fold_operator(parser) && is_at_fold(parser))) {
        result = parse_fold(parser, result);
    }
    msl_close_bracket(parser, bracket);
    result->is_parenthesized = true;
    return result;
}
