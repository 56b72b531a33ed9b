// The parser's state: its cursor, errors, limits and scopes. The rules are in grammar.h.
//
// No rule returns NULL for an error. An error moves the cursor to the end of the tokens, so every
// rule in progress finishes at once with whatever it has, and the enclosing statement or
// declaration throws that away and recovers. Where C++ is ambiguous, one reading is tried with
// errors silenced, and the cursor goes back if it fails.
#pragma once

#include "msl/parse/parse.h"
#include "msl/parse/scope.h"
#include <string.h>

struct parsed_name {
    struct syntax_name *name;
    struct parser_symbol symbol;
    struct parser_scope *qualifier; // The scope that the qualifiers name, if it is known.
    const struct msl_token *end;
};

struct parser {
    struct arena *arena;
    struct msl_identifiers *identifiers;
    struct diagnostics *diagnostics;
    struct msl_dialect *dialect;

    const struct msl_token *token;
    const struct msl_token *end;       // The TOKEN_END.
    const struct msl_token *failed_at; // NULL unless an error is being unwound.
    bool has_stopped;                  // By a limit; there is no recovery.
    bool has_lost_meaning;             // Recovery dropped something that other code relies on.

    struct parser_scopes scopes;
    struct parser_scope *global;
    struct parser_scope *scope;
    struct parser_scope *member_templates; // The names of the member templates of all classes.

    const struct parser *precompiled; // May be NULL.
    struct map headers;               // Precompiled by this parser, by their first locations.
    struct map precompiled_bodies;    // This file's copies of functions, by the originals.

    // Long names by their first token, so that trying a second reading does not parse them again.
    struct map known_names;
    uint32_t attempt_depth;
    uint64_t retry_budget; // Tokens that failed attempts may still go back over.

    bool greater_closes; // Directly within a template's angle brackets.
    uint32_t nesting;
    uint32_t height; // Of the tallest chain of operators since the innermost chain began.
    uint32_t unnamed_count;

    // Methods wait until their outermost class is complete, since they see all of its members.
    ARRAY(struct syntax_function *) waiting_bodies;
    uint32_t record_depth;
    uint32_t jumping_expression_count; // Statement expressions so far that may jump out.
};

static inline enum msl_token_kind peek(const struct parser *parser, ptrdiff_t distance) {
    return parser->end - parser->token > distance ? parser->token[distance].kind : TOKEN_END;
}

static inline bool is_at(const struct parser *parser, enum msl_token_kind kind) {
    return parser->token->kind == kind;
}

static inline bool is_at_word(const struct parser *parser, const char *word) {
    return is_at(parser, TOKEN_IDENTIFIER) && parser->token->spelling->text[0] == word[0] &&
           strcmp(parser->token->spelling->text, word) == 0;
}

// Moves to the next token, and returns the one that was current.
static inline const struct msl_token *advance(struct parser *parser) {
    return parser->token == parser->end ? parser->token : parser->token++;
}

static inline bool consume(struct parser *parser, enum msl_token_kind kind) {
    if (!is_at(parser, kind)) {
        return false;
    }
    advance(parser);
    return true;
}

// For loops over the items of a bracketed list.
static inline bool is_before(const struct parser *parser, enum msl_token_kind closer) {
    return !is_at(parser, closer) && !is_at(parser, TOKEN_END);
}

static inline void push_scope(struct parser *parser, enum parser_scope_kind kind) {
    parser->scope = msl_scope_create(&parser->scopes, parser->scope, kind);
}

static inline void pop_scope(struct parser *parser) {
    parser->scope = parser->scope->parent;
}

// parser.c

void msl_set_tokens(struct parser *parser, msl_tokens tokens);

void msl_syntax_error(struct parser *parser, source_location location, const char *format, ...)
    PRINTF_LIKE(3, 4);

// "expected WHAT", and the token that was found instead.
void msl_expected(struct parser *parser, const char *what);

// "WHAT not part of Metal", at the cursor: `what` ends in "is" or "are".
void msl_forbid(struct parser *parser, const char *what);

// These report, at the cursor, what the language version lacks. Parsing goes on.
void msl_require_construct(struct parser *parser, const char *construct);
void msl_note_cpp17_extension(struct parser *parser, const char *what);
void msl_expect(struct parser *parser, enum msl_token_kind kind);
void msl_expect_semicolon(struct parser *parser, const char *after);
const struct msl_identifier *msl_expect_identifier(struct parser *parser);

// Between these two, `>` is an operator again, unless the bracket is `<`.
struct parser_bracket {
    const struct msl_token *opener;
    bool outer_greater_closes;
};
struct parser_bracket msl_open_bracket(struct parser *parser, enum msl_token_kind opener);
void msl_close_bracket(struct parser *parser, struct parser_bracket bracket);
// In place of closing it, if its closer is missing and that has been reported.
void msl_leave_bracket(struct parser *parser, struct parser_bracket bracket);

// From an opening bracket to after the one that closes it.
void msl_skip_brackets(struct parser *parser);

// Calls come in pairs. Past MSL_NESTING_LIMIT, the parser stops.
void msl_nest(struct parser *parser);
void msl_unnest(struct parser *parser);

// Around a loop that makes a tree one deeper with each link, to enforce MSL_CHAIN_LIMIT.
uint32_t msl_begin_chain(struct parser *parser);
void msl_add_link(struct parser *parser);
void msl_end_chain(struct parser *parser, uint32_t outer_height);

// `msl_end_attempt` goes back and returns false if there was an error or `is_wanted` is false.
struct parser_attempt {
    const struct msl_token *start;
    bool had_failed;
};
struct parser_attempt msl_begin_attempt(struct parser *parser);
bool msl_end_attempt(struct parser *parser, struct parser_attempt attempt, bool is_wanted);

// After an error in the statement or declaration that began at `start`, skips the rest of it.
// Returns false if there was no error.
bool msl_recover(struct parser *parser, const struct msl_token *start);

// The innermost scope that takes declarations.
struct parser_scope *msl_declaring_scope(const struct parser *parser);

// Declares a parameter or a local name in the innermost scope. `name` may be NULL.
void msl_declare_local(struct parser *parser, const struct msl_identifier *name,
                       enum parser_symbol_kind kind);
// The same for a value, and returns where its mentions will be counted; NULL if `name` is.
struct syntax_mentions *msl_declare_counted(struct parser *parser,
                                            const struct msl_identifier *name);
// The mentions of what the name means here, or NULL.
struct syntax_mentions *msl_find_mentions(struct parser *parser, const struct msl_identifier *name);
// For a mention that `msl_parse_name` does not read.
void msl_count_mention(struct parser *parser, const struct msl_identifier *name);

// Declares what a declaration names, as a template if it is one. Qualified names and
// specialisations are declared already.
void msl_declare(struct parser *parser, const struct syntax_name *name,
                 struct parser_symbol symbol);

// recovery.c. Without an editor, these do nothing.

// After a name was read. `member` is the expression that it ends, or NULL.
void msl_note_cursor(struct parser *parser, const struct syntax_name *name,
                     struct syntax_expression *member);
void msl_note_skipped(struct parser *parser, const struct msl_token *start,
                      const struct msl_token *end);
// After `msl_recover` has skipped the statement that began at `start`.
void msl_add_error_statement(struct parser *parser, const struct msl_token *start,
                             syntax_statements *statements);
// After an error since `start`, moves to the `;` or `)` that ends the expression, and returns an
// error node. NULL if there was no error, or if it still stands.
struct syntax_expression *msl_recover_expression(struct parser *parser,
                                                 const struct msl_token *start,
                                                 enum msl_token_kind terminator);
// After the parameter that began at `start`. If it is broken, gives it the type of an error, and
// moves to the `,` or `)` after it. Returns false if it has moved to the body, as there is no `)`.
bool msl_recover_parameter(struct parser *parser, const struct msl_token *start,
                           struct syntax_parameter *parameter);
// At a `(` outside any function: whether a body follows its `)`, so that it holds parameters
// however broken they are.
bool msl_is_at_defined_parameters(const struct parser *parser);
// The last two are only for an editor. This moves to the closer of the bracket that the cursor is
// in, or to the end of the statement if the bracket was left open.
void msl_skip_within_statement(struct parser *parser, enum msl_token_kind opener,
                               enum msl_token_kind closer);
msl_tokens msl_repair_braces(struct parser *parser, msl_tokens tokens);
