// Keeps as much of a file as it can around a syntax error, for an editor. What is skipped leaves an
// error node, so that the checker draws no conclusions from its absence.
#include "msl/dialect/editor.h"
#include "msl/parse/grammar.h"

void msl_note_cursor(struct parser *parser, const struct syntax_name *name,
                     struct syntax_expression *member) {
    struct msl_editor *editor = parser->dialect->editor;
    if (parser->failed_at || !msl_is_cursor(editor, name->last.identifier)) {
        return;
    }
    editor->cursor_token = parser->token - 1;
    editor->cursor_expression = member;
    if (!member) {
        editor->cursor_expression =
            msl_make_expression(parser, SYNTAX_EXPRESSION_NAME, editor->cursor_token);
        editor->cursor_expression->name = arena_copy(parser->arena, name, sizeof *name);
    }
}

static bool may_precede_declared_name(enum msl_token_kind kind) {
    return kind == TOKEN_IDENTIFIER || kind == TOKEN_STAR || kind == TOKEN_AMPERSAND ||
           kind == TOKEN_GREATER || kind == TOKEN_COMMA || kind == TOKEN_RIGHT_BRACKET ||
           kind == TOKEN_LEFT_BRACE || kind == TOKEN_RIGHT_BRACE ||
           (kind >= TOKEN_ALIGNAS && kind != TOKEN_RETURN);
}

void msl_note_skipped(struct parser *parser, const struct msl_token *start,
                      const struct msl_token *end) {
    struct msl_editor *editor = parser->dialect->editor;
    bool is_enum = false; // Only its braces hold names that are seen outside them.
    int depth = 0;
    for (const struct msl_token *token = start; editor && token < end; token++) {
        depth += (token->kind == TOKEN_LEFT_BRACE) - (token->kind == TOKEN_RIGHT_BRACE);
        is_enum |= token->kind == TOKEN_ENUM;
        if (token->kind != TOKEN_IDENTIFIER) {
            continue;
        }
        msl_count_mention(parser, token->spelling);
        if ((depth <= 0 || is_enum) && token > start && may_precede_declared_name(token[-1].kind)) {
            map_set_pointer(parser->arena, &editor->lost_names, token->spelling, editor);
        }
    }
}

// Stands for the tokens from `start` to the cursor.
static struct syntax_expression *make_error(struct parser *parser, const struct msl_token *start) {
    const struct msl_editor *editor = parser->dialect->editor;
    struct syntax_expression *error = msl_make_expression(parser, SYNTAX_EXPRESSION_ERROR, start);
    if (editor->cursor_token && editor->cursor_token >= start &&
        editor->cursor_token < parser->token) {
        error->operand = editor->cursor_expression;
    }
    return error;
}

void msl_add_error_statement(struct parser *parser, const struct msl_token *start,
                             syntax_statements *statements) {
    if (parser->dialect->editor) {
        struct syntax_statement error = {SYNTAX_STATEMENT_EXPRESSION, start->location,
                                         .expression = make_error(parser, start)};
        ARRAY_PUSH(parser->arena, statements, arena_copy(parser->arena, &error, sizeof error));
    }
}

// The `;` or `)` that ends what begins at `token`, or NULL if a brace or the like comes first.
static const struct msl_token *find_terminator(const struct msl_token *token,
                                               enum msl_token_kind terminator) {
    int parentheses = 0;
    for (int braces = 0; token->kind != TOKEN_END && braces >= 0 && parentheses >= 0; token++) {
        if (token->kind == terminator && braces == 0 &&
            (terminator == TOKEN_SEMICOLON || parentheses == 0)) {
            return token;
        }
        if (token->kind == TOKEN_LEFT_BRACE && terminator == TOKEN_RIGHT_PAREN) {
            break;
        }
        braces += (token->kind == TOKEN_LEFT_BRACE) - (token->kind == TOKEN_RIGHT_BRACE);
        parentheses += (token->kind == TOKEN_LEFT_PAREN) - (token->kind == TOKEN_RIGHT_PAREN);
    }
    return NULL;
}

static bool may_recover(const struct parser *parser) {
    return parser->dialect->editor && parser->attempt_depth == 0 && !parser->has_stopped &&
           !diagnostics_are_full(parser->diagnostics);
}

struct syntax_expression *msl_recover_expression(struct parser *parser,
                                                 const struct msl_token *start,
                                                 enum msl_token_kind terminator) {
    if (!parser->failed_at || !may_recover(parser)) {
        return NULL;
    }
    const struct msl_token *end = find_terminator(start, terminator);
    if (!end || end < parser->failed_at) {
        return NULL;
    }
    parser->failed_at = NULL;
    parser->token = end;
    msl_note_skipped(parser, start, end);
    return make_error(parser, start);
}

static uint32_t column_of(const struct parser *parser, const struct msl_token *token) {
    return source_resolve(parser->diagnostics->sources, token->location).column;
}

// The `,`, `)` or `{` after the parameter that begins at `token` and holds `error`, or NULL.
static const struct msl_token *find_parameter_end(const struct parser *parser,
                                                  const struct msl_token *token,
                                                  const struct msl_token *error) {
    for (int depth = 0; token->kind != TOKEN_END; token++) {
        enum msl_token_kind kind = token->kind;
        // While a new function is typed, the next declaration must not be taken for a part of it.
        bool begins_declaration = (token->flags & TOKEN_STARTS_LINE) &&
                                  (token->flags & TOKEN_IS_WORD) && column_of(parser, token) == 1;
        if (kind == TOKEN_SEMICOLON || kind == TOKEN_RIGHT_BRACE || begins_declaration) {
            break;
        }
        if (token >= error && kind == TOKEN_LEFT_BRACE) {
            return token;
        }
        if (token >= error && depth == 0 && (kind == TOKEN_COMMA || kind == TOKEN_RIGHT_PAREN)) {
            return token;
        }
        depth += (kind == TOKEN_LEFT_PAREN) - (kind == TOKEN_RIGHT_PAREN);
    }
    return NULL;
}

bool msl_recover_parameter(struct parser *parser, const struct msl_token *start,
                           struct syntax_parameter *parameter) {
    if (!may_recover(parser)) {
        return true;
    }
    if (!is_at(parser, TOKEN_COMMA) && !is_at(parser, TOKEN_RIGHT_PAREN)) {
        msl_expected(parser, "',' or ')'");
    }
    const struct msl_token *end =
        parser->failed_at ? find_parameter_end(parser, start, parser->failed_at) : NULL;
    if (!end) {
        return true;
    }
    parser->failed_at = NULL;
    parser->token = end;
    msl_note_skipped(parser, start, end);
    // A lost name is an error that the checker does not report. No program can spell this one.
    struct msl_editor *editor = parser->dialect->editor;
    const struct msl_identifier *lost = msl_intern_string(parser->identifiers, "...");
    map_set_pointer(parser->arena, &editor->lost_names, lost, editor);
    *parameter = (struct syntax_parameter){
        parameter->location, parameter->name,
        msl_make_named_type(parser, msl_make_name(parser, lost, start->location))};
    return end->kind != TOKEN_LEFT_BRACE;
}

bool msl_is_at_defined_parameters(const struct parser *parser) {
    const struct msl_token *end =
        parser->dialect->editor && is_at(parser, TOKEN_LEFT_PAREN) &&
                msl_declaring_scope(parser)->kind == PARSER_SCOPE_NAMESPACE
            ? find_terminator(parser->token + 1, TOKEN_RIGHT_PAREN)
            : NULL;
    return end && end[1].kind == TOKEN_LEFT_BRACE;
}

void msl_skip_within_statement(struct parser *parser, enum msl_token_kind opener,
                               enum msl_token_kind closer) {
    for (int depth = 1, braces = 0; !is_at(parser, TOKEN_END); advance(parser)) {
        depth += is_at(parser, opener) - is_at(parser, closer);
        braces += is_at(parser, TOKEN_LEFT_BRACE) - is_at(parser, TOKEN_RIGHT_BRACE);
        if (depth == 0 || braces < 0 || (braces == 0 && is_at(parser, TOKEN_SEMICOLON))) {
            break;
        }
    }
}

// A brace that is missing would swallow the rest of the file. Where the counts of `{` and `}`
// differ, indentation tells which block lacks one, or which `}` is too many.
struct brace_repair {
    struct parser *parser;
    msl_tokens output;
    ARRAY(uint32_t) open;      // The column of the statement that each open brace belongs to.
    uint32_t statement_column; // 0 for a namespace, whose contents are often not indented.
    uint32_t parentheses;      // That are open.
    int64_t excess;            // Of `{` over `}`.
};

static void close_block(struct brace_repair *repair) {
    struct parser *parser = repair->parser;
    source_location location = ARRAY_LAST(&repair->output).location;
    diagnostics_error(parser->diagnostics, location, "expected '}' after this");
    ARRAY_PUSH(parser->arena, &repair->output, {TOKEN_RIGHT_BRACE, .location = location});
    ARRAY_PUSH(parser->arena, &repair->output, {TOKEN_SEMICOLON, .location = location});
    repair->open.count--;
    repair->excess--;
}

// Whether the lines from `token` on are indented, up to a `}` that lines up with their statement.
static bool begins_unopened_block(const struct brace_repair *repair, const struct msl_token *token,
                                  enum msl_token_kind previous) {
    bool may_end_header =
        previous == TOKEN_RIGHT_PAREN || previous == TOKEN_IDENTIFIER || previous >= TOKEN_ALIGNAS;
    if (repair->excess >= 0 || repair->parentheses > 0 || !may_end_header ||
        !(token->flags & TOKEN_STARTS_LINE)) {
        return false;
    }
    int depth = 0;
    for (; token->kind != TOKEN_END; token++) {
        if ((token->flags & TOKEN_STARTS_LINE) &&
            column_of(repair->parser, token) <= repair->statement_column) {
            break;
        }
        depth += (token->kind == TOKEN_LEFT_BRACE) - (token->kind == TOKEN_RIGHT_BRACE);
    }
    return token->kind == TOKEN_RIGHT_BRACE && depth == 0 &&
           column_of(repair->parser, token) == repair->statement_column;
}

static void open_block(struct brace_repair *repair) {
    struct parser *parser = repair->parser;
    source_location location = ARRAY_LAST(&repair->output).location;
    diagnostics_error(parser->diagnostics, location, "expected '{' after this");
    ARRAY_PUSH(parser->arena, &repair->output, {TOKEN_LEFT_BRACE, .location = location});
    ARRAY_PUSH(parser->arena, &repair->open, repair->statement_column);
    repair->excess++;
}

static bool may_be_outdented(enum msl_token_kind kind) {
    return kind == TOKEN_RIGHT_BRACE || kind == TOKEN_CASE || kind == TOKEN_DEFAULT ||
           kind == TOKEN_PUBLIC || kind == TOKEN_PROTECTED || kind == TOKEN_PRIVATE;
}

// For a token that begins both a line and a statement. Returns whether to keep it.
static bool follow_indentation(struct brace_repair *repair, const struct msl_token *token) {
    uint32_t column = column_of(repair->parser, token);
    while (repair->excess > 0 && repair->open.count > 0 &&
           column + may_be_outdented(token->kind) <= ARRAY_LAST(&repair->open)) {
        close_block(repair);
    }
    bool is_stray = repair->excess < 0 && token->kind == TOKEN_RIGHT_BRACE &&
                    repair->open.count > 0 && ARRAY_LAST(&repair->open) > 0 &&
                    column > ARRAY_LAST(&repair->open);
    if (is_stray) {
        diagnostics_error(repair->parser->diagnostics, token->location, "this '}' closes nothing");
        repair->excess++;
    }
    repair->statement_column = token->kind == TOKEN_NAMESPACE ? 0 : column;
    return !is_stray;
}

static bool begins_statement(const struct msl_token *token, enum msl_token_kind previous) {
    return (token->flags & TOKEN_STARTS_LINE) && token->kind > TOKEN_END &&
           token->kind != TOKEN_PRAGMA_UNROLL && token->kind != TOKEN_PRAGMA_NO_UNROLL &&
           (previous == TOKEN_SEMICOLON || previous == TOKEN_LEFT_BRACE ||
            previous == TOKEN_RIGHT_BRACE || previous == TOKEN_PRECOMPILED ||
            previous == TOKEN_END || token->kind == TOKEN_RIGHT_BRACE);
}

msl_tokens msl_repair_braces(struct parser *parser, msl_tokens tokens) {
    struct brace_repair repair = {parser};
    ARRAY_FOR_EACH(token, &tokens) {
        repair.excess += (token->kind == TOKEN_LEFT_BRACE) - (token->kind == TOKEN_RIGHT_BRACE);
    }
    if (repair.excess == 0) {
        return tokens;
    }
    enum msl_token_kind previous = TOKEN_END;
    ARRAY_FOR_EACH(token, &tokens) {
        if (begins_unopened_block(&repair, token, previous)) {
            open_block(&repair);
            previous = TOKEN_LEFT_BRACE;
        }
        repair.parentheses += token->kind == TOKEN_LEFT_PAREN;
        repair.parentheses -= token->kind == TOKEN_RIGHT_PAREN && repair.parentheses > 0;
        bool is_kept = !begins_statement(token, previous) || follow_indentation(&repair, token);
        previous = token->kind;
        while (token->kind == TOKEN_END && repair.open.count > 0) {
            close_block(&repair);
        }
        if (token->kind == TOKEN_LEFT_BRACE) {
            ARRAY_PUSH(parser->arena, &repair.open, repair.statement_column);
        } else if (token->kind == TOKEN_RIGHT_BRACE && is_kept && repair.open.count > 0) {
            repair.open.count--;
        }
        if (is_kept) {
            ARRAY_PUSH(parser->arena, &repair.output, *token);
        }
    }
    return repair.output;
}
