// The parser's entry point and machinery: errors, recovery, attempts and limits.
#include "msl/parse/grammar.h"

static void fail(struct parser *parser) {
    if (!parser->failed_at) {
        parser->failed_at = parser->token;
    }
    parser->token = parser->end;
}

static bool reports_errors(const struct parser *parser) {
    return !parser->failed_at && parser->attempt_depth == 0;
}

void msl_syntax_error(struct parser *parser, source_location location, const char *format, ...) {
    if (reports_errors(parser)) {
        va_list arguments;
        va_start(arguments, format);
        diagnostics_report_list(parser->diagnostics, DIAGNOSTIC_ERROR, location, format, arguments);
        va_end(arguments);
    }
    fail(parser);
}

static void stop_at_limit(struct parser *parser, const char *what, int limit) {
    if (!parser->has_stopped && !parser->failed_at) {
        diagnostics_error(parser->diagnostics, parser->token->location,
                          "%s exceeds the limit of %d", what, limit);
        parser->has_stopped = true;
    }
    fail(parser);
}

void msl_expected(struct parser *parser, const char *what) {
    const char *found = msl_token_spelling(parser->token);
    if (is_at(parser, TOKEN_END)) {
        msl_syntax_error(parser, parser->token->location, "expected %s at the end of the file",
                         what);
    } else {
        bool is_keyword = parser->token->kind >= TOKEN_ALIGNAS;
        msl_syntax_error(parser, parser->token->location, "expected %s, but found %s'%s'", what,
                         is_keyword ? "the keyword " : "", found);
    }
}

void msl_forbid(struct parser *parser, const char *what) {
    msl_syntax_error(parser, parser->token->location, "%s not part of Metal", what);
}

static bool reports_version(const struct parser *parser) {
    return !parser->failed_at && !(parser->token->flags & TOKEN_IS_SYSTEM);
}

void msl_require_construct(struct parser *parser, const char *construct) {
    if (reports_version(parser)) {
        msl_require_feature(parser->dialect, MSL_FEATURE_CONSTRUCT, construct,
                            parser->token->location);
    }
}

void msl_note_cpp17_extension(struct parser *parser, const char *what) {
    const struct msl_dialect *dialect = parser->dialect;
    if (reports_version(parser) && !dialect->is_default &&
        dialect->standard.version < MSL_CPP17_VERSION) {
        msl_warn(dialect, MSL_WARNING_CPP17_EXTENSION, parser->token->location,
                 "%s is a C++17 extension", what);
    }
}

void msl_expect(struct parser *parser, enum msl_token_kind kind) {
    if (consume(parser, kind)) {
        return;
    }
    const char *spelling = msl_token_kind_spelling(kind);
    msl_expected(parser,
                 reports_errors(parser) ? arena_format(parser->arena, "'%s'", spelling) : "");
}

void msl_expect_semicolon(struct parser *parser, const char *after) {
    if (consume(parser, TOKEN_SEMICOLON) || parser->failed_at) {
        return;
    }
    const struct msl_token *previous = parser->token - 1;
    source_location location = previous->location;
    if (!source_expansion_at(parser->diagnostics->sources, location)) {
        location += strlen(msl_token_spelling(previous));
    }
    // A `;` that is missing at the end of a line was most likely forgotten, so parsing goes on as
    // if it were there.
    bool is_forgotten =
        (parser->token->flags & TOKEN_STARTS_LINE) || is_at(parser, TOKEN_RIGHT_BRACE);
    if (is_forgotten && reports_errors(parser)) {
        diagnostics_error(parser->diagnostics, location, "expected ';' after %s", after);
    } else {
        msl_syntax_error(parser, location, "expected ';' after %s", after);
    }
}

const struct msl_identifier *msl_expect_identifier(struct parser *parser) {
    if (is_at(parser, TOKEN_IDENTIFIER)) {
        return advance(parser)->spelling;
    }
    msl_expected(parser, "a name");
    return msl_intern_string(parser->identifiers, "");
}

void msl_nest(struct parser *parser) {
    if (++parser->nesting > MSL_NESTING_LIMIT) {
        stop_at_limit(parser, "nesting", MSL_NESTING_LIMIT);
    }
}

void msl_unnest(struct parser *parser) {
    parser->nesting--;
}

uint32_t msl_begin_chain(struct parser *parser) {
    uint32_t outer_height = parser->height;
    parser->height = 0;
    return outer_height;
}

void msl_add_link(struct parser *parser) {
    if (++parser->height > MSL_CHAIN_LIMIT) {
        stop_at_limit(parser, "the length of this chain of operators or branches", MSL_CHAIN_LIMIT);
    }
}

void msl_end_chain(struct parser *parser, uint32_t outer_height) {
    parser->height = MAXIMUM(parser->height, outer_height);
}

static enum msl_token_kind closer_of(enum msl_token_kind opener) {
    return opener == TOKEN_LESS ? TOKEN_GREATER : opener + 1;
}

struct parser_bracket msl_open_bracket(struct parser *parser, enum msl_token_kind opener) {
    struct parser_bracket bracket = {parser->token, parser->greater_closes};
    msl_nest(parser);
    msl_expect(parser, opener);
    parser->greater_closes = opener == TOKEN_LESS;
    return bracket;
}

void msl_leave_bracket(struct parser *parser, struct parser_bracket bracket) {
    parser->greater_closes = bracket.outer_greater_closes;
    msl_unnest(parser);
}

void msl_close_bracket(struct parser *parser, struct parser_bracket bracket) {
    msl_leave_bracket(parser, bracket);
    if (parser->failed_at) {
        return;
    }
    bool is_reporting = reports_errors(parser);
    msl_expect(parser, closer_of(bracket.opener->kind));
    if (is_reporting && parser->failed_at) {
        diagnostics_note(parser->diagnostics, bracket.opener->location, "to match this '%s'",
                         msl_token_spelling(bracket.opener));
    }
}

void msl_skip_brackets(struct parser *parser) {
    enum msl_token_kind opener = parser->token->kind;
    struct parser_bracket bracket = msl_open_bracket(parser, opener);
    if (opener != TOKEN_LEFT_BRACE && parser->dialect->editor) {
        msl_skip_within_statement(parser, opener, closer_of(opener));
    } else {
        for (uint32_t depth = 1; !is_at(parser, TOKEN_END); advance(parser)) {
            depth += is_at(parser, opener) - is_at(parser, closer_of(opener));
            if (depth == 0) {
                break;
            }
        }
    }
    msl_close_bracket(parser, bracket);
}

struct parser_attempt msl_begin_attempt(struct parser *parser) {
    parser->attempt_depth++;
    return (struct parser_attempt){parser->token, parser->failed_at != NULL};
}

bool msl_end_attempt(struct parser *parser, struct parser_attempt attempt, bool is_wanted) {
    parser->attempt_depth--;
    if (attempt.had_failed || parser->has_stopped) {
        return false;
    }
    if (is_wanted && !parser->failed_at) {
        return true;
    }
    const struct msl_token *reached = parser->failed_at ? parser->failed_at : parser->token;
    uint64_t cost = MAXIMUM(reached - attempt.start, 0) + 1;
    parser->token = attempt.start;
    parser->failed_at = NULL;

    // Attempts within attempts could otherwise take exponential time.
    if (cost > parser->retry_budget) {
        diagnostics_error(parser->diagnostics, parser->token->location,
                          "this is invalid, or too ambiguous to parse");
        parser->has_stopped = true;
        fail(parser);
    } else {
        parser->retry_budget -= cost;
    }
    return false;
}

// The token after the statement or declaration that begins at `token` and holds `error`.
static const struct msl_token *find_resumption(const struct msl_token *token,
                                               const struct msl_token *error) {
    int inner_semicolons = 0;
    for (int depth = 0; token->kind != TOKEN_END; token++) {
        if (token->kind == TOKEN_RIGHT_BRACE && depth == 0) {
            return MAXIMUM(token, error);
        }
        depth += (token->kind == TOKEN_LEFT_BRACE) - (token->kind == TOKEN_RIGHT_BRACE);
        inner_semicolons += depth == 0 && token->kind == TOKEN_FOR ? 2 : 0;
        bool ends = depth == 0 && token->kind == TOKEN_RIGHT_BRACE;
        if (depth == 0 && token->kind == TOKEN_SEMICOLON) {
            ends = inner_semicolons == 0;
            inner_semicolons -= !ends;
        }
        enum msl_token_kind next = token[1].kind;
        if (ends && token >= error && next != TOKEN_ELSE && next != TOKEN_RIGHT_PAREN &&
            next != TOKEN_COMMA && next != TOKEN_CATCH) {
            return token + 1;
        }
    }
    return token;
}

bool msl_recover(struct parser *parser, const struct msl_token *start) {
    if (!parser->failed_at) {
        return false;
    }
    parser->has_stopped |= diagnostics_are_full(parser->diagnostics);
    if (parser->has_stopped || parser->attempt_depth > 0) {
        return true;
    }
    const struct msl_token *resumption =
        MAXIMUM(find_resumption(start, parser->failed_at), start + 1);
    msl_note_skipped(parser, start, MINIMUM(resumption, parser->end));
    // At the end of the file there is no recovery, or each open bracket would add an error of its
    // own.
    if (resumption < parser->end) {
        parser->token = resumption;
        parser->failed_at = NULL;
    }
    return true;
}

struct parser_scope *msl_declaring_scope(const struct parser *parser) {
    struct parser_scope *scope = parser->scope;
    while (scope->kind >= PARSER_SCOPE_TEMPLATE) {
        scope = scope->parent;
    }
    return scope;
}

static bool is_declaring_template(const struct parser *parser) {
    const struct parser_scope *scope = parser->scope;
    while (scope->kind == PARSER_SCOPE_TRANSPARENT) {
        scope = scope->parent;
    }
    return scope->kind == PARSER_SCOPE_TEMPLATE;
}

void msl_declare_local(struct parser *parser, const struct msl_identifier *name,
                       enum parser_symbol_kind kind) {
    if (name) {
        msl_scope_declare(&parser->scopes, parser->scope, name, (struct parser_symbol){kind});
    }
}

struct syntax_mentions *msl_declare_counted(struct parser *parser,
                                            const struct msl_identifier *name) {
    if (!name) {
        return NULL;
    }
    struct parser_symbol symbol = {PARSER_VALUE,
                                   .mentions = ARENA_NEW(parser->arena, struct syntax_mentions)};
    msl_scope_declare(&parser->scopes, parser->scope, name, symbol);
    return symbol.mentions;
}

struct syntax_mentions *msl_find_mentions(struct parser *parser,
                                          const struct msl_identifier *name) {
    return msl_scope_find(&parser->scopes, parser->scope, name, PARSER_FIND_ANY).mentions;
}

void msl_count_mention(struct parser *parser, const struct msl_identifier *name) {
    struct syntax_mentions *mentions = msl_find_mentions(parser, name);
    if (mentions) {
        mentions->count++;
    }
}

void msl_declare(struct parser *parser, const struct syntax_name *name,
                 struct parser_symbol symbol) {
    if (!name || syntax_name_is_qualified(name) || name->last.has_template_arguments ||
        name->last.kind != SYNTAX_NAME_IDENTIFIER) {
        return;
    }
    struct parser_scope *scope = msl_declaring_scope(parser);
    if (is_declaring_template(parser)) {
        const struct msl_identifier *identifier = name->last.identifier;
        // A literal operator is called in another way if it is a template.
        bool is_value = symbol.kind == PARSER_VALUE || strchr(identifier->text, '"');
        symbol.kind = symbol.kind == PARSER_TYPE ? PARSER_TYPE_TEMPLATE
                      : is_value                 ? PARSER_VALUE_TEMPLATE
                                                 : symbol.kind;
        if (scope->kind == PARSER_SCOPE_RECORD) {
            msl_scope_declare(&parser->scopes, parser->member_templates, identifier,
                              (struct parser_symbol){PARSER_VALUE_TEMPLATE});
        }
    }
    msl_scope_declare(&parser->scopes, scope, name->last.identifier, symbol);
}

struct parser *msl_parser_create(struct msl_identifiers *identifiers, struct msl_dialect *dialect,
                                 const struct parser *precompiled) {
    struct arena *arena = identifiers->arena;
    struct parser *parser = ARENA_NEW(arena, struct parser);
    *parser = (struct parser){
        .arena = arena,
        .identifiers = identifiers,
        .diagnostics = dialect->diagnostics,
        .dialect = dialect,
        .scopes = msl_scopes_create(arena, precompiled ? &precompiled->scopes : NULL),
        .precompiled = precompiled,
    };
    if (precompiled) {
        parser->global = precompiled->global;
        parser->member_templates = precompiled->member_templates;
    } else {
        parser->global = msl_scope_create_global(&parser->scopes, identifiers);
        parser->member_templates = msl_scope_create(&parser->scopes, NULL, PARSER_SCOPE_RECORD);
    }
    parser->scope = parser->global;
    return parser;
}

void msl_set_tokens(struct parser *parser, msl_tokens tokens) {
    parser->token = tokens.items;
    parser->end = &ARRAY_LAST(&tokens);
    parser->retry_budget = 700000 + 8 * (uint64_t)tokens.count;
}

syntax_declarations msl_parse(struct parser *parser, msl_tokens tokens) {
    struct diagnostics *diagnostics = parser->diagnostics;
    msl_set_tokens(parser, parser->dialect->editor ? msl_repair_braces(parser, tokens) : tokens);
    uint32_t earlier_errors = diagnostics->error_count;
    syntax_declarations declarations = {0};
    msl_parse_declarations(parser, &declarations);
    while (is_at(parser, TOKEN_RIGHT_BRACE)) {
        diagnostics_error(diagnostics, advance(parser)->location, "this '}' closes nothing");
        parser->has_lost_meaning = true;
        msl_parse_declarations(parser, &declarations);
    }
    if (!parser->has_lost_meaning && !parser->failed_at) {
        diagnostics->repaired_count += diagnostics->error_count - earlier_errors;
    }
    return declarations;
}
