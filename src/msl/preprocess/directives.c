// Reads tokens from the open files, and obeys the directives among them.
#include "msl/preprocess/literal.h"
#include "msl/preprocess/preprocessor.h"

#include <string.h>

struct directive {
    struct msl_token name;
    msl_tokens line;         // The tokens after the name, with TOKEN_END last.
    struct msl_token result; // For the parser, unless it is TOKEN_END.
    bool skips_group;
};

static struct open_file *innermost_file(struct preprocessor *preprocessor) {
    return &ARRAY_LAST(&preprocessor->open_files);
}

static struct msl_token lex_counted(struct preprocessor *preprocessor) {
    struct msl_token token = msl_lex(&innermost_file(preprocessor)->lexer);
    return msl_count_tokens(preprocessor, 1, token.location) ? token : (struct msl_token){0};
}

static bool starts_directive(const struct msl_token *token) {
    return token->kind == TOKEN_HASH && (token->flags & TOKEN_STARTS_LINE);
}

static struct directive read_directive(struct preprocessor *preprocessor) {
    innermost_file(preprocessor)->lexer.stops_at_newline = true;
    struct directive directive = {.name = lex_counted(preprocessor),
                                  .line = msl_borrow_list(preprocessor)};
    do {
        ARRAY_PUSH(preprocessor->arena, &directive.line, lex_counted(preprocessor));
    } while (ARRAY_LAST(&directive.line).kind != TOKEN_END);
    innermost_file(preprocessor)->lexer.stops_at_newline = false;
    return directive;
}

static uint32_t isolate_line(struct preprocessor *preprocessor, const struct directive *directive) {
    return msl_begin_isolation(preprocessor, directive->line.items, directive->line.count - 1);
}

// The condition of #if, #ifdef, #ifndef, #elif, #elifdef or #elifndef.
static bool test_condition(struct preprocessor *preprocessor, const struct directive *directive) {
    const char *name = directive->name.spelling->text;
    if (strstr(name, "def")) {
        const struct msl_token *macro_name = directive->line.items;
        return msl_expect_macro_name(preprocessor, macro_name) &&
               msl_is_defined(preprocessor, macro_name->spelling) != (strstr(name, "ndef") != NULL);
    }
    uint32_t mark = isolate_line(preprocessor, directive);
    bool result = msl_evaluate_condition(preprocessor, directive->name.location);
    msl_end_isolation(preprocessor, mark);
    return result;
}

static void obey_if(struct preprocessor *preprocessor, struct directive *directive) {
    struct conditional conditional = {.location = directive->name.location,
                                      .was_taken = test_condition(preprocessor, directive)};
    ARRAY_PUSH(preprocessor->arena, &preprocessor->conditionals, conditional);
    directive->skips_group = !conditional.was_taken;
}

static struct conditional *open_conditional(struct preprocessor *preprocessor,
                                            const struct directive *directive) {
    if (preprocessor->conditionals.count == innermost_file(preprocessor)->outer_conditional_count) {
        diagnostics_error(preprocessor->diagnostics, directive->name.location, "#%s without #if",
                          directive->name.spelling->text);
        return NULL;
    }
    return &ARRAY_LAST(&preprocessor->conditionals);
}

// #else, and #elif in its forms.
static void obey_else(struct preprocessor *preprocessor, struct directive *directive) {
    struct conditional *conditional = open_conditional(preprocessor, directive);
    if (!conditional) {
        return;
    }
    if (conditional->has_else) {
        diagnostics_error(preprocessor->diagnostics, directive->name.location, "#%s after #else",
                          directive->name.spelling->text);
    }
    conditional->has_else = directive->name.kind == TOKEN_ELSE;
    bool is_taken = !conditional->was_taken &&
                    (conditional->has_else || test_condition(preprocessor, directive));
    conditional->was_taken |= is_taken;
    directive->skips_group = !is_taken;
}

static void obey_endif(struct preprocessor *preprocessor, struct directive *directive) {
    if (open_conditional(preprocessor, directive)) {
        preprocessor->conditionals.count--;
    }
}

static void obey_define(struct preprocessor *preprocessor, struct directive *directive) {
    msl_define_macro(preprocessor, directive->line.items);
}

static void obey_undef(struct preprocessor *preprocessor, struct directive *directive) {
    if (msl_expect_macro_name(preprocessor, directive->line.items)) {
        msl_set_macro(preprocessor, directive->line.items->spelling, NULL);
    }
}

static void obey_include(struct preprocessor *preprocessor, struct directive *directive) {
    struct header_name name;
    uint32_t mark = isolate_line(preprocessor, directive);
    bool has_name = msl_read_header_name(preprocessor, directive->name.location, &name);
    msl_end_isolation(preprocessor, mark);
    innermost_file(preprocessor)->may_be_at_body = true;
    if (has_name) {
        msl_include(preprocessor, name,
                    msl_token_is(&directive->name, "import")    ? INCLUDE_IMPORT
                    : msl_token_is(&directive->name, "include") ? INCLUDE_PLAIN
                                                                : INCLUDE_NEXT);
    }
}

// #error and #warning.
static void obey_message(struct preprocessor *preprocessor, struct directive *directive) {
    struct text message = {.arena = preprocessor->arena};
    text_format(&message, "#%s", directive->name.spelling->text);
    for (const struct msl_token *token = directive->line.items; token->kind != TOKEN_END; token++) {
        text_append(&message, token->flags & TOKEN_FOLLOWS_SPACE ? " " : "");
        text_append(&message, msl_token_spelling(token));
    }
    if (msl_token_is(&directive->name, "error")) {
        diagnostics_error(preprocessor->diagnostics, directive->name.location, "%s",
                          text_string(&message));
    } else {
        msl_warn(preprocessor->options->dialect, MSL_WARNING_DIRECTIVE, directive->name.location,
                 "%s", text_string(&message));
    }
}

// #line changes only __LINE__: messages name the line that the user can open.
static void obey_line(struct preprocessor *preprocessor, struct directive *directive) {
    uint32_t mark = isolate_line(preprocessor, directive);
    struct msl_token token =
        directive->name.kind == TOKEN_NUMBER ? directive->name : msl_expand_token(preprocessor);
    msl_end_isolation(preprocessor, mark);
    struct msl_number number;
    if (token.kind != TOKEN_NUMBER || msl_decode_number(preprocessor->arena, &token, &number) ||
        number.kind != MSL_NUMBER_INTEGER || number.integer > INT32_MAX) {
        diagnostics_error(preprocessor->diagnostics, directive->name.location,
                          "#line needs a line number");
        return;
    }
    uint32_t line = source_resolve(preprocessor->sources, directive->name.location).line;
    innermost_file(preprocessor)->line_adjustment = (int64_t)number.integer - (line + 1);
}

static void obey_pragma(struct preprocessor *preprocessor, struct directive *directive) {
    directive->result = msl_obey_pragma(preprocessor, directive->line.items);
}

typedef void directive_handler(struct preprocessor *, struct directive *);

static directive_handler *find_handler(const struct msl_token *name) {
    static const struct {
        const char *name;
        directive_handler *handler;
    } handlers[] = {
        {"define", obey_define},
        {"undef", obey_undef},
        {"if", obey_if},
        {"ifdef", obey_if},
        {"ifndef", obey_if},
        {"elif", obey_else},
        {"elifdef", obey_else},
        {"elifndef", obey_else},
        {"else", obey_else},
        {"endif", obey_endif},
        {"include", obey_include},
        {"import", obey_include},
        {"include_next", obey_include},
        {"error", obey_message},
        {"warning", obey_message},
        {"line", obey_line},
        {"pragma", obey_pragma},
    };
    for (size_t i = 0; i < COUNT_OF(handlers); i++) {
        if (msl_token_is(name, handlers[i].name)) {
            return handlers[i].handler;
        }
    }
    return name->kind == TOKEN_NUMBER ? obey_line : NULL;
}

// Skips to the next group of the innermost conditional that is taken, or past its #endif.
static void skip_group(struct preprocessor *preprocessor) {
    uint32_t depth = 0;
    bool is_skipping = true;
    while (is_skipping) {
        struct msl_token token = lex_counted(preprocessor);
        if (token.kind == TOKEN_END) {
            return;
        }
        if (!starts_directive(&token)) {
            continue;
        }
        struct directive directive = read_directive(preprocessor);
        directive_handler *handler = find_handler(&directive.name);
        if (handler == obey_if) {
            depth++;
        } else if (depth > 0) {
            depth -= handler == obey_endif;
        } else if (handler == obey_else || handler == obey_endif) {
            handler(preprocessor, &directive);
            is_skipping = directive.skips_group;
        }
        msl_return_list(preprocessor, directive.line);
    }
}

static struct msl_token obey_directive(struct preprocessor *preprocessor) {
    struct directive directive = read_directive(preprocessor);
    directive_handler *handler = find_handler(&directive.name);
    if (handler) {
        handler(preprocessor, &directive);
    } else if (directive.name.kind != TOKEN_END) {
        diagnostics_error(preprocessor->diagnostics, directive.name.location,
                          "invalid preprocessing directive '#%s'",
                          msl_token_spelling(&directive.name));
    }
    msl_return_list(preprocessor, directive.line);
    if (directive.skips_group) {
        skip_group(preprocessor);
    }
    return directive.result;
}

static void leave_file(struct preprocessor *preprocessor, source_location end) {
    const struct open_file *file = innermost_file(preprocessor);
    if (file->lexer.unclosed_comment) {
        msl_stop_unless_editing(preprocessor, file->lexer.unclosed_comment, "unterminated comment");
    }
    if (preprocessor->conditionals.count > file->outer_conditional_count) {
        msl_stop_unless_editing(preprocessor, ARRAY_LAST(&preprocessor->conditionals).location,
                                "unterminated conditional directive");
        preprocessor->conditionals.count = file->outer_conditional_count;
    }
    msl_end_header(preprocessor);
    preprocessor->end_location = end;
    preprocessor->open_files.count--;
}

static struct msl_token next_in_file(struct preprocessor *preprocessor) {
    struct open_file *file = innermost_file(preprocessor);
    if (file->may_be_at_body) {
        file->may_be_at_body = false;
        struct msl_token token = msl_begin_body(preprocessor, file);
        if (token.kind != TOKEN_END) {
            return token;
        }
    }
    return lex_counted(preprocessor);
}

struct msl_token msl_read_file_token(struct preprocessor *preprocessor) {
    while (preprocessor->open_files.count > 0 && !preprocessor->has_stopped) {
        struct msl_token token = next_in_file(preprocessor);
        if (token.kind == TOKEN_END) {
            leave_file(preprocessor, token.location);
        } else if (starts_directive(&token)) {
            token = obey_directive(preprocessor);
        }
        if (token.kind != TOKEN_END) {
            return token;
        }
    }
    return (struct msl_token){0};
}
