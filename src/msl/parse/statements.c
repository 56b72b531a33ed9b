// Statements.
#include "msl/parse/grammar.h"

static struct syntax_statement *parse_statement(struct parser *parser);

static struct syntax_statement *make_statement(struct parser *parser,
                                               enum syntax_statement_kind kind) {
    struct syntax_statement *statement = ARENA_NEW(parser->arena, struct syntax_statement);
    statement->kind = kind;
    statement->location = parser->token->location;
    return statement;
}

// Makes a statement that begins with a keyword, and consumes the keyword.
static struct syntax_statement *begin_statement(struct parser *parser,
                                                enum syntax_statement_kind kind) {
    struct syntax_statement *statement = make_statement(parser, kind);
    advance(parser);
    return statement;
}

// The token after the first declarator if a declaration could begin here, else TOKEN_END.
static enum msl_token_kind token_after_declarator(struct parser *parser) {
    struct parser_attempt attempt = msl_begin_attempt(parser);
    push_scope(parser, PARSER_SCOPE_BLOCK);
    struct syntax_type *type = msl_parse_specifiers(parser, SPECIFIERS_OF_DECLARATION).type;
    msl_parse_declarator(parser, type, DECLARATOR_NAMED, NULL);
    pop_scope(parser);
    enum msl_token_kind follower = parser->token->kind;
    msl_end_attempt(parser, attempt, false);
    return follower;
}

static bool is_at_declaration(struct parser *parser) {
    switch (parser->token->kind) {
    case TOKEN_USING:
    case TOKEN_NAMESPACE:
    case TOKEN_STATIC_ASSERT:
    case TOKEN_TEMPLATE:
        return true;
    default:
        break;
    }
    enum type_start start = msl_classify_type_start(parser);
    if (start != STARTS_TYPE_OR_EXPRESSION) {
        return start == STARTS_TYPE || msl_is_at_attribute(parser);
    }
    enum msl_token_kind follower = token_after_declarator(parser);
    return follower == TOKEN_SEMICOLON || follower == TOKEN_EQUAL || follower == TOKEN_COMMA ||
           follower == TOKEN_LEFT_BRACE;
}

static void count_assignment(struct parser *parser, const struct syntax_expression *expression) {
    bool steps = (expression->kind == SYNTAX_EXPRESSION_UNARY ||
                  expression->kind == SYNTAX_EXPRESSION_POSTFIX) &&
                 (expression->operator_token == TOKEN_PLUS_PLUS ||
                  expression->operator_token == TOKEN_MINUS_MINUS);
    if (!steps && expression->kind != SYNTAX_EXPRESSION_ASSIGN) {
        return;
    }
    const struct syntax_expression *target = steps ? expression->operand : expression->binary.left;
    struct syntax_mentions *mentions =
        target->kind == SYNTAX_EXPRESSION_NAME && !syntax_name_is_qualified(target->name)
            ? msl_find_mentions(parser, target->name->last.identifier)
            : NULL;
    if (mentions) {
        mentions->assignment_count++;
    }
}

// simple-statement: declaration | expression? ";"
static struct syntax_statement *parse_simple_statement(struct parser *parser) {
    struct syntax_statement *statement = make_statement(parser, SYNTAX_STATEMENT_EMPTY);
    if (is_at_declaration(parser)) {
        statement->kind = SYNTAX_STATEMENT_DECLARATION;
        msl_parse_declaration(parser, &statement->declarations);
    } else if (!consume(parser, TOKEN_SEMICOLON)) {
        statement->kind = SYNTAX_STATEMENT_EXPRESSION;
        statement->expression = msl_parse_expression(parser);
        count_assignment(parser, statement->expression);
        msl_expect_semicolon(parser, "the expression");
    }
    return statement;
}

// Whether a `;` comes before the bracket that the cursor is in closes.
static bool has_semicolon_ahead(const struct parser *parser) {
    int depth = 0;
    for (const struct msl_token *token = parser->token; token < parser->end && depth >= 0;
         token++) {
        if (token->kind == TOKEN_SEMICOLON && depth == 0) {
            return true;
        }
        depth += token->kind == TOKEN_LEFT_PAREN || token->kind == TOKEN_LEFT_BRACE;
        depth -= token->kind == TOKEN_RIGHT_PAREN || token->kind == TOKEN_RIGHT_BRACE;
        if (token->kind == TOKEN_LEFT_BRACE && depth == 1 && (token->flags & TOKEN_FOLLOWS_SPACE) &&
            token[1].flags & TOKEN_STARTS_LINE) {
            return false; // The `)` is missing, and this is the body.
        }
    }
    return false;
}

// condition: expression | specifiers declarator initializer
static void parse_condition(struct parser *parser, struct syntax_statement *statement) {
    if (msl_classify_type_start(parser) != STARTS_TYPE) {
        statement->expression = msl_parse_expression(parser);
        return;
    }
    statement->expression = msl_make_expression(parser, SYNTAX_EXPRESSION_NAME, parser->token);
    struct syntax_declaration *variable = msl_parse_single_variable(parser);
    if (!variable->name || variable->variable.initializer.kind == SYNTAX_INITIALIZER_NONE) {
        msl_syntax_error(parser, variable->location,
                         "a condition may declare only one variable, with an initial value");
    }
    if (variable->mentions) {
        variable->mentions->count++;
    }
    statement->variable = variable;
    statement->expression->name = variable->name;
}

// Recovers so as to keep the body of a statement whose header, from `start` on, has an error.
static void recover_header(struct parser *parser, struct syntax_statement *statement,
                           const struct msl_token *start, struct syntax_statement *sound_setup) {
    struct syntax_expression *error = msl_recover_expression(parser, start, TOKEN_RIGHT_PAREN);
    if (error) {
        bool is_range = statement->kind == SYNTAX_STATEMENT_RANGE_FOR;
        *statement = (struct syntax_statement){is_range ? SYNTAX_STATEMENT_FOR : statement->kind,
                                               statement->location, .expression = error,
                                               .setup = sound_setup};
    }
}

// "(" simple-statement? condition ")"
static void parse_header(struct parser *parser, struct syntax_statement *statement) {
    struct parser_bracket bracket = msl_open_bracket(parser, TOKEN_LEFT_PAREN);
    const struct msl_token *start = parser->token;
    if (statement->kind != SYNTAX_STATEMENT_WHILE && has_semicolon_ahead(parser)) {
        msl_note_cpp17_extension(parser, "a statement before a condition");
        statement->setup = parse_simple_statement(parser);
    }
    parse_condition(parser, statement);
    recover_header(parser, statement, start, NULL);
    msl_close_bracket(parser, bracket);
}

static bool is_label(const struct syntax_statement *statement) {
    return statement->kind == SYNTAX_STATEMENT_CASE || statement->kind == SYNTAX_STATEMENT_DEFAULT;
}

// The statement that another controls. Labels and what they label are gathered in a block.
static struct syntax_statement *parse_body(struct parser *parser) {
    if (is_at(parser, TOKEN_LEFT_BRACE)) {
        return msl_parse_block(parser);
    }
    msl_nest(parser);
    push_scope(parser, PARSER_SCOPE_BLOCK);
    struct syntax_statement *body = parse_statement(parser);
    if (is_label(body)) {
        struct syntax_statement *block = make_statement(parser, SYNTAX_STATEMENT_BLOCK);
        ARRAY_PUSH(parser->arena, &block->statements, body);
        while (is_label(ARRAY_LAST(&block->statements))) {
            ARRAY_PUSH(parser->arena, &block->statements, parse_statement(parser));
        }
        body = block;
    }
    pop_scope(parser);
    msl_unnest(parser);
    return body;
}

// if-statement: "if" "constexpr"? header statement ("else" statement)?
// A loop follows `else if`, so that a long chain counts as no nesting.
static struct syntax_statement *parse_if(struct parser *parser) {
    struct parser_scope *outer = parser->scope;
    uint32_t outer_height = msl_begin_chain(parser);
    uint32_t count = 0;
    struct syntax_statement *first = NULL;
    push_scope(parser, PARSER_SCOPE_BLOCK);
    for (struct syntax_statement **slot = &first;; count++) {
        if (!is_at(parser, TOKEN_IF)) {
            *slot = parse_body(parser);
            break;
        }
        struct syntax_statement *statement = begin_statement(parser, SYNTAX_STATEMENT_IF);
        if (is_at(parser, TOKEN_CONSTEXPR)) {
            msl_note_cpp17_extension(parser, "'if constexpr'");
        }
        statement->is_constexpr = consume(parser, TOKEN_CONSTEXPR);
        parse_header(parser, statement);
        statement->body = parse_body(parser);
        *slot = statement;
        slot = &statement->otherwise;
        if (!consume(parser, TOKEN_ELSE)) {
            break;
        }
    }
    for (; count > 0; count--) {
        msl_add_link(parser);
    }
    msl_end_chain(parser, outer_height);
    parser->scope = outer;
    return first;
}

// ("while" | "switch") header statement
static struct syntax_statement *parse_while_or_switch(struct parser *parser,
                                                      enum syntax_statement_kind kind) {
    struct syntax_statement *statement = begin_statement(parser, kind);
    push_scope(parser, PARSER_SCOPE_BLOCK);
    parse_header(parser, statement);
    statement->body = parse_body(parser);
    pop_scope(parser);
    return statement;
}

// do-statement: "do" statement "while" "(" expression ")" ";"
static struct syntax_statement *parse_do(struct parser *parser) {
    struct syntax_statement *statement = begin_statement(parser, SYNTAX_STATEMENT_DO);
    statement->body = parse_body(parser);
    msl_expect(parser, TOKEN_WHILE);
    struct parser_bracket bracket = msl_open_bracket(parser, TOKEN_LEFT_PAREN);
    statement->expression = msl_parse_expression(parser);
    msl_close_bracket(parser, bracket);
    msl_expect_semicolon(parser, "the loop's condition");
    return statement;
}

// Whether a `:` comes before any `;`, `=` or `?`.
static bool is_at_range_declaration(const struct parser *parser) {
    const struct msl_token *token = parser->token;
    while (token->kind != TOKEN_END && token->kind != TOKEN_COLON &&
           token->kind != TOKEN_SEMICOLON && token->kind != TOKEN_EQUAL &&
           token->kind != TOKEN_QUESTION) {
        token++;
    }
    return token->kind == TOKEN_COLON;
}

// for-statement: "for" "(" simple-statement condition? ";" expression? ")" statement
//              | "for" "(" specifiers declarator ":" initializer-value ")" statement
static struct syntax_statement *parse_for(struct parser *parser) {
    struct syntax_statement *statement = begin_statement(parser, SYNTAX_STATEMENT_FOR);
    push_scope(parser, PARSER_SCOPE_BLOCK);
    struct parser_bracket bracket = msl_open_bracket(parser, TOKEN_LEFT_PAREN);
    const struct msl_token *start = parser->token;
    struct syntax_statement *sound_setup = NULL;
    if (is_at_range_declaration(parser)) {
        statement->kind = SYNTAX_STATEMENT_RANGE_FOR;
        statement->variable = msl_parse_single_variable(parser);
        msl_expect(parser, TOKEN_COLON);
        statement->expression = msl_parse_initializer_value(parser);
    } else {
        if (!consume(parser, TOKEN_SEMICOLON)) {
            statement->setup = parse_simple_statement(parser);
            sound_setup = parser->failed_at ? NULL : statement->setup;
        }
        if (is_before(parser, TOKEN_SEMICOLON)) {
            parse_condition(parser, statement);
        }
        msl_expect(parser, TOKEN_SEMICOLON);
        if (is_before(parser, TOKEN_RIGHT_PAREN)) {
            statement->step = msl_parse_expression(parser);
        }
    }
    recover_header(parser, statement, start, sound_setup);
    msl_close_bracket(parser, bracket);
    statement->body = parse_body(parser);
    pop_scope(parser);
    return statement;
}

// label: ("case" conditional-expression | "default") ":"
static struct syntax_statement *parse_label(struct parser *parser,
                                            enum syntax_statement_kind kind) {
    struct syntax_statement *statement = begin_statement(parser, kind);
    if (kind == SYNTAX_STATEMENT_CASE) {
        statement->expression = msl_parse_conditional(parser);
    }
    if (kind == SYNTAX_STATEMENT_CASE && consume(parser, TOKEN_ELLIPSIS)) {
        statement->step = msl_parse_conditional(parser);
    }
    msl_expect(parser, TOKEN_COLON);
    return statement;
}

// jump: ("break" | "continue" | "return" (expression | list)?) ";"
static struct syntax_statement *parse_jump(struct parser *parser, enum syntax_statement_kind kind) {
    struct syntax_statement *statement = begin_statement(parser, kind);
    if (kind == SYNTAX_STATEMENT_RETURN && is_before(parser, TOKEN_SEMICOLON)) {
        statement->expression = is_at(parser, TOKEN_LEFT_BRACE)
                                    ? msl_parse_initializer_value(parser)
                                    : msl_parse_expression(parser);
    }
    msl_expect_semicolon(parser, "the statement");
    return statement;
}

// assembly: "asm" "volatile"? "(" '""' ")" ";"
// Only the empty one, which shader generators put in loops so that they are not optimised away.
static struct syntax_statement *parse_assembly(struct parser *parser) {
    struct syntax_statement *statement = make_statement(parser, SYNTAX_STATEMENT_EMPTY);
    int opener = peek(parser, 1) == TOKEN_VOLATILE ? 2 : 1;
    if (peek(parser, opener) != TOKEN_LEFT_PAREN || peek(parser, opener + 1) != TOKEN_STRING ||
        strcmp(msl_token_spelling(parser->token + opener + 1), "\"\"") != 0) {
        msl_forbid(parser, "inline assembly is");
        return statement;
    }
    parser->token += opener + 2;
    msl_expect(parser, TOKEN_RIGHT_PAREN);
    msl_expect_semicolon(parser, "the statement");
    return statement;
}

// Attributes before a declaration also belong to it, so it reads them again.
static syntax_attributes parse_statement_attributes(struct parser *parser) {
    const struct msl_token *start = parser->token;
    syntax_attributes attributes = {0};
    msl_parse_attributes(parser, &attributes);
    if (parser->token != start && is_at_declaration(parser) && !parser->failed_at) {
        parser->token = start;
    }
    return attributes;
}

static const struct syntax_attribute *find_attribute(syntax_attributes attributes,
                                                     const char *name) {
    ARRAY_FOR_EACH(attribute, &attributes) {
        if (strcmp(attribute->name->text, name) == 0) {
            return attribute;
        }
    }
    return NULL;
}

static struct syntax_statement *parse_bare_statement(struct parser *parser) {
    switch (parser->token->kind) {
    case TOKEN_LEFT_BRACE:
        return msl_parse_block(parser);
    case TOKEN_IF:
        return parse_if(parser);
    case TOKEN_SWITCH:
        return parse_while_or_switch(parser, SYNTAX_STATEMENT_SWITCH);
    case TOKEN_WHILE:
        return parse_while_or_switch(parser, SYNTAX_STATEMENT_WHILE);
    case TOKEN_DO:
        return parse_do(parser);
    case TOKEN_FOR:
        return parse_for(parser);
    case TOKEN_CASE:
        return parse_label(parser, SYNTAX_STATEMENT_CASE);
    case TOKEN_DEFAULT:
        return parse_label(parser, SYNTAX_STATEMENT_DEFAULT);
    case TOKEN_BREAK:
        return parse_jump(parser, SYNTAX_STATEMENT_BREAK);
    case TOKEN_CONTINUE:
        return parse_jump(parser, SYNTAX_STATEMENT_CONTINUE);
    case TOKEN_RETURN:
        return parse_jump(parser, SYNTAX_STATEMENT_RETURN);
    case TOKEN_GOTO:
        msl_forbid(parser, "'goto' is");
        break;
    case TOKEN_ASM:
        return parse_assembly(parser);
    case TOKEN_TRY:
    case TOKEN_CATCH:
        msl_forbid(parser, "exceptions are");
        break;
    case TOKEN_IDENTIFIER:
        if (peek(parser, 1) == TOKEN_COLON) {
            msl_forbid(parser, "labels and 'goto' are");
        }
        break;
    default:
        break;
    }
    return parse_simple_statement(parser);
}

// statement: loop-pragma* attributes bare-statement
static struct syntax_statement *parse_statement(struct parser *parser) {
    // Loop pragmas are only hints, and the optimiser decides by itself what to unroll.
    while (is_at(parser, TOKEN_PRAGMA_UNROLL) || is_at(parser, TOKEN_PRAGMA_NO_UNROLL)) {
        advance(parser);
    }
    syntax_attributes attributes = parse_statement_attributes(parser);
    bool is_fallthrough = find_attribute(attributes, "fallthrough") != NULL;
    if (is_fallthrough && !is_at(parser, TOKEN_SEMICOLON)) {
        msl_expected(parser, "';' after [[fallthrough]]");
    }
    struct syntax_statement *statement = parse_bare_statement(parser);
    statement->is_fallthrough = is_fallthrough;
    statement->function_groups = find_attribute(attributes, "function_groups");
    return statement;
}

// block: "{" statement* "}"
struct syntax_statement *msl_parse_block(struct parser *parser) {
    struct syntax_statement *block = make_statement(parser, SYNTAX_STATEMENT_BLOCK);
    struct parser_bracket bracket = msl_open_bracket(parser, TOKEN_LEFT_BRACE);
    push_scope(parser, PARSER_SCOPE_BLOCK);
    while (is_before(parser, TOKEN_RIGHT_BRACE)) {
        const struct msl_token *start = parser->token;
        struct syntax_statement *statement = parse_statement(parser);
        if (!msl_recover(parser, start)) {
            ARRAY_PUSH(parser->arena, &block->statements, statement);
        } else {
            parser->has_lost_meaning |= statement->kind != SYNTAX_STATEMENT_EXPRESSION;
            msl_add_error_statement(parser, start, &block->statements);
        }
    }
    pop_scope(parser);
    block->end = parser->token->location;
    msl_close_bracket(parser, bracket);
    return block;
}
