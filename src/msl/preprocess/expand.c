// Expands macros.
//
// A macro's result is pushed to be read again, and the macro is switched off until that list has
// been used up. A name met while its macro is off is marked, and never expands afterwards.
#include "msl/preprocess/preprocessor.h"

#include <inttypes.h>
#include <string.h>

#define SPACING_FLAGS (TOKEN_STARTS_LINE | TOKEN_FOLLOWS_SPACE)

struct macro_call {
    struct msl_macro *macro;
    source_location invocation;
    uint32_t location_shift; // From the body in the definition to this expansion of it.
    msl_tokens tokens;       // Of all the arguments.
    uint32_t first_argument; // In the preprocessor's stack of them.
    msl_tokens result;
    bool has_left_operand; // False if what would be to the left of a `##` came out empty.
};

static void pop_pending(struct preprocessor *preprocessor) {
    struct pending_tokens popped = preprocessor->pending.items[--preprocessor->pending.count];
    if (popped.macro) {
        popped.macro->is_expanding = false;
        msl_return_list(preprocessor, popped.tokens);
    }
}

uint32_t msl_begin_isolation(struct preprocessor *preprocessor, struct msl_token *tokens,
                             uint32_t count) {
    struct pending_tokens isolated = {.tokens = {.items = tokens, .count = count}};
    ARRAY_PUSH(preprocessor->arena, &preprocessor->pending, isolated);
    return preprocessor->pending.count - 1;
}

void msl_end_isolation(struct preprocessor *preprocessor, uint32_t mark) {
    preprocessor->unread.kind = TOKEN_END;
    while (preprocessor->pending.count > mark) {
        pop_pending(preprocessor);
    }
}

struct msl_token msl_read_token(struct preprocessor *preprocessor) {
    struct msl_token token = preprocessor->unread;
    preprocessor->unread.kind = TOKEN_END;
    if (preprocessor->has_stopped) {
        return (struct msl_token){0};
    }
    if (token.kind != TOKEN_END) {
        return token;
    }
    while (preprocessor->pending.count > 0) {
        struct pending_tokens *pending = &ARRAY_LAST(&preprocessor->pending);
        if (pending->next < pending->tokens.count) {
            token = pending->tokens.items[pending->next++];
            const struct msl_macro *macro = msl_peek_macro(preprocessor, token.spelling);
            if (macro && macro->is_expanding) {
                token.flags |= TOKEN_NEVER_EXPANDS;
            }
            return token;
        }
        if (!pending->macro) {
            return (struct msl_token){0};
        }
        pop_pending(preprocessor);
    }
    return msl_read_file_token(preprocessor);
}

static struct macro_argument *argument_of(struct preprocessor *preprocessor,
                                          const struct macro_call *call, uint32_t parameter) {
    return &preprocessor->arguments.items[call->first_argument + parameter];
}

static void start_argument(struct preprocessor *preprocessor, const struct macro_call *call) {
    ARRAY_PUSH(preprocessor->arena, &preprocessor->arguments,
               (struct macro_argument){.first = call->tokens.count});
}

static bool check_argument_count(struct preprocessor *preprocessor, struct macro_call *call) {
    const struct msl_macro *macro = call->macro;
    uint32_t count = preprocessor->arguments.count - call->first_argument;
    if (macro->is_variadic && count + 1 == macro->parameter_count) {
        start_argument(preprocessor, call);
        return true;
    }
    if (count == macro->parameter_count ||
        (count == 1 && macro->parameter_count == 0 && call->tokens.count == 0)) {
        return true;
    }
    diagnostics_error(preprocessor->diagnostics, call->invocation,
                      "too %s arguments for macro '%s': it takes %u, and has %u",
                      count < macro->parameter_count ? "few" : "many", macro->name->text,
                      macro->parameter_count, count);
    diagnostics_note(preprocessor->diagnostics, macro->location, "the macro is defined here");
    return false;
}

// A call that is being typed has swallowed the rest of the file, which an editor wants checked.
static void give_back_arguments(struct preprocessor *preprocessor, const struct macro_call *call) {
    msl_tokens tokens = msl_borrow_list(preprocessor);
    for (uint32_t i = 0; call->first_argument + i < preprocessor->arguments.count; i++) {
        const struct macro_argument *argument = argument_of(preprocessor, call, i);
        ARRAY_PUSH(preprocessor->arena, &tokens,
                   {i ? TOKEN_COMMA : TOKEN_LEFT_PAREN, .location = call->invocation});
        for (uint32_t j = 0; j < argument->count; j++) {
            ARRAY_PUSH(preprocessor->arena, &tokens, call->tokens.items[argument->first + j]);
        }
    }
    msl_count_tokens(preprocessor, tokens.count, call->invocation);
    ARRAY_PUSH(preprocessor->arena, &preprocessor->pending, {tokens, .macro = call->macro});
}

// Reads from after the opening parenthesis to after the closing one.
static bool read_arguments(struct preprocessor *preprocessor, struct macro_call *call) {
    start_argument(preprocessor, call);
    for (uint32_t depth = 0;;) {
        struct msl_token token = msl_read_token(preprocessor);
        if (token.kind == TOKEN_END) {
            msl_stop_unless_editing(preprocessor, call->invocation,
                                    arena_format(preprocessor->arena,
                                                 "unterminated call of macro '%s'",
                                                 call->macro->name->text));
            if (!preprocessor->has_stopped) {
                give_back_arguments(preprocessor, call);
            }
            return false;
        }
        if (token.kind == TOKEN_RIGHT_PAREN && depth == 0) {
            return msl_count_tokens(preprocessor, call->tokens.count, call->invocation) &&
                   check_argument_count(preprocessor, call);
        }
        uint32_t count = preprocessor->arguments.count - call->first_argument;
        bool takes_commas = call->macro->is_variadic && count == call->macro->parameter_count;
        if (token.kind == TOKEN_COMMA && depth == 0 && !takes_commas) {
            start_argument(preprocessor, call);
            continue;
        }
        depth += (token.kind == TOKEN_LEFT_PAREN) - (token.kind == TOKEN_RIGHT_PAREN);
        ARRAY_PUSH(preprocessor->arena, &call->tokens, token);
        ARRAY_LAST(&preprocessor->arguments).count++;
    }
}

static msl_tokens raw_argument(struct preprocessor *preprocessor, const struct macro_call *call,
                               uint32_t parameter) {
    const struct macro_argument *argument = argument_of(preprocessor, call, parameter);
    if (argument->count == 0) {
        return (msl_tokens){0};
    }
    return (msl_tokens){.items = call->tokens.items + argument->first, .count = argument->count};
}

static msl_tokens expanded_argument(struct preprocessor *preprocessor,
                                    const struct macro_call *call, uint32_t parameter) {
    if (!argument_of(preprocessor, call, parameter)->is_expanded) {
        msl_tokens raw = raw_argument(preprocessor, call, parameter);
        msl_tokens expanded = msl_borrow_list(preprocessor);
        uint32_t mark = msl_begin_isolation(preprocessor, raw.items, raw.count);
        for (struct msl_token token; (token = msl_expand_token(preprocessor)).kind != TOKEN_END;) {
            ARRAY_PUSH(preprocessor->arena, &expanded, token);
        }
        msl_end_isolation(preprocessor, mark);
        argument_of(preprocessor, call, parameter)->expanded = expanded;
        argument_of(preprocessor, call, parameter)->is_expanded = true;
    }
    return argument_of(preprocessor, call, parameter)->expanded;
}

static void append_escaped(struct text *text, const char *characters) {
    for (; *characters; characters++) {
        if (*characters == '"' || *characters == '\\') {
            text_append(text, "\\");
        }
        text_append_bytes(text, characters, 1);
    }
}

// Makes `token` the one that the scratch text spells. Returns false if it spells several.
static bool lex_scratch(struct preprocessor *preprocessor, struct msl_token *token) {
    const char *text = text_string(&preprocessor->scratch);
    msl_count_tokens(preprocessor, preprocessor->scratch.length / 8, token->location);
    preprocessor->scratch.length = 0;
    struct msl_lexer lexer = {
        .identifiers = preprocessor->identifiers, .text = text, .cursor = text};
    struct msl_token made = msl_lex(&lexer);
    if (*lexer.cursor || made.kind == TOKEN_END) {
        return false;
    }
    token->kind = made.kind;
    token->spelling = made.spelling;
    token->flags &= SPACING_FLAGS | TOKEN_IS_SYSTEM;
    token->flags |= made.flags & TOKEN_IS_WORD;
    return true;
}

static void stringify(struct preprocessor *preprocessor, msl_tokens tokens,
                      struct msl_token *result) {
    struct text *text = &preprocessor->scratch;
    text_append(text, "\"");
    ARRAY_FOR_EACH(token, &tokens) {
        if (token != tokens.items && (token->flags & SPACING_FLAGS)) {
            text_append(text, " ");
        }
        append_escaped(text, msl_token_spelling(token));
        if (text->length > MSL_FILE_SIZE_LIMIT) {
            msl_count_tokens(preprocessor, MSL_TOKEN_LIMIT, result->location);
            break;
        }
    }
    text_append(text, "\"");
    lex_scratch(preprocessor, result);
}

static void paste(struct preprocessor *preprocessor, struct macro_call *call,
                  const struct msl_token *right, source_location location) {
    struct msl_token *left = &ARRAY_LAST(&call->result);
    text_append(&preprocessor->scratch, msl_token_spelling(left));
    text_append(&preprocessor->scratch, msl_token_spelling(right));
    if (!lex_scratch(preprocessor, left)) {
        diagnostics_error(preprocessor->diagnostics, location,
                          "pasting formed '%s%s', which is not a token", msl_token_spelling(left),
                          msl_token_spelling(right));
        ARRAY_PUSH(preprocessor->arena, &call->result, *right);
    }
}

// Adds `tokens` to the result, in the place of the body's token `origin`.
static void append_operand(struct preprocessor *preprocessor, struct macro_call *call,
                           msl_tokens tokens, const struct msl_token *origin, bool is_pasted) {
    if (!msl_count_tokens(preprocessor, tokens.count + 1, call->invocation)) {
        return;
    }
    for (uint32_t i = 0; i < tokens.count; i++) {
        struct msl_token token = tokens.items[i];
        if (i == 0 && is_pasted && call->has_left_operand) {
            paste(preprocessor, call, &token, origin->location);
            continue;
        }
        if (i == 0) {
            token.flags = (token.flags & ~SPACING_FLAGS) | (origin->flags & SPACING_FLAGS);
        }
        ARRAY_PUSH(preprocessor->arena, &call->result, token);
    }
    call->has_left_operand = tokens.count > 0 || (is_pasted && call->has_left_operand);
}

// The index of the parenthesis that closes the one at `index`, or the end of the body.
static uint32_t find_closing_paren(const struct msl_macro *macro, uint32_t index) {
    for (int depth = 0; index < macro->body.count; index++) {
        enum msl_token_kind kind = macro->body.items[index].kind;
        depth += (kind == TOKEN_LEFT_PAREN) - (kind == TOKEN_RIGHT_PAREN);
        if (depth == 0) {
            break;
        }
    }
    return index;
}

// Substitutes the operand that starts at `index`, and returns the index of its last token.
static uint32_t substitute_operand(struct preprocessor *preprocessor, struct macro_call *call,
                                   uint32_t index, bool is_pasted) {
    const struct msl_macro *macro = call->macro;
    struct msl_token token = macro->body.items[index];
    token.location += call->location_shift;
    msl_tokens operand = {.items = &token, .count = 1};
    int parameter = macro->parameter_of[index];
    if (token.kind == TOKEN_HASH && macro->is_function_like) {
        stringify(preprocessor, raw_argument(preprocessor, call, macro->parameter_of[++index]),
                  &token);
    } else if (parameter >= 0) {
        bool is_raw = is_pasted || macro->body.items[index + 1].kind == TOKEN_HASH_HASH;
        operand = (is_raw ? raw_argument : expanded_argument)(preprocessor, call, parameter);

        // In `, ## __VA_ARGS__` nothing is pasted, and the comma goes if there are no arguments.
        bool is_rest = macro->is_variadic && (uint32_t)parameter + 1 == macro->parameter_count;
        if (is_rest && is_pasted && call->has_left_operand &&
            ARRAY_LAST(&call->result).kind == TOKEN_COMMA) {
            call->result.count -= operand.count == 0;
            is_pasted = false;
        }
    }
    append_operand(preprocessor, call, operand, &token, is_pasted);
    return index;
}

static void substitute(struct preprocessor *preprocessor, struct macro_call *call) {
    const struct msl_macro *macro = call->macro;
    const struct msl_token *body = macro->body.items;
    uint32_t optional_end = UINT32_MAX; // The parenthesis that closes a __VA_OPT__ being copied.
    bool is_pasted = false;
    for (uint32_t i = 0; i < macro->body.count && !preprocessor->has_stopped; i++) {
        if (body[i].kind == TOKEN_HASH_HASH) {
            is_pasted = true;
        } else if (macro->is_variadic && msl_token_is(&body[i], "__VA_OPT__") &&
                   body[i + 1].kind == TOKEN_LEFT_PAREN && optional_end == UINT32_MAX) {
            uint32_t end = find_closing_paren(macro, ++i);
            if (expanded_argument(preprocessor, call, macro->parameter_count - 1).count > 0) {
                optional_end = end;
            } else {
                append_operand(preprocessor, call, (msl_tokens){0}, &body[i], is_pasted);
                is_pasted = false;
                i = end;
            }
        } else if (i == optional_end) {
            optional_end = UINT32_MAX;
        } else {
            i = substitute_operand(preprocessor, call, i, is_pasted);
            is_pasted = false;
        }
    }
}

static void push_expansion(struct preprocessor *preprocessor, struct macro_call *call,
                           const struct msl_token *name) {
    struct msl_macro *macro = call->macro;
    if (macro->body.count == 0) {
        return;
    }
    struct source_expansion expansion = {.spelling = macro->body.items->location,
                                         .invocation = call->invocation,
                                         .macro_name = macro->name->text};
    uint32_t size = macro->body.items[macro->body.count].location - expansion.spelling + 1;
    source_location start = source_add_expansion(preprocessor->sources, expansion, size);
    if (!start) {
        msl_preprocessor_stop(preprocessor, call->invocation,
                              "macro expansions exceed 3 GiB in all");
        return;
    }
    call->location_shift = start - expansion.spelling;
    call->result = msl_borrow_list(preprocessor);
    substitute(preprocessor, call);
    if (call->result.count > 0) {
        uint8_t *flags = &call->result.items->flags;
        *flags = (*flags & ~SPACING_FLAGS) | (name->flags & SPACING_FLAGS);
    }
    macro->is_expanding = true;
    ARRAY_PUSH(preprocessor->arena, &preprocessor->pending,
               (struct pending_tokens){.tokens = call->result, .macro = macro});
}

static void expand_macro(struct preprocessor *preprocessor, struct msl_macro *macro,
                         const struct msl_token *name) {
    if (++preprocessor->macro_depth > MSL_MACRO_DEPTH_LIMIT) {
        msl_preprocessor_stop(preprocessor, name->location,
                              "macro calls are nested more than %d deep", MSL_MACRO_DEPTH_LIMIT);
    }
    struct macro_call call = {.macro = macro,
                              .invocation = name->location,
                              .tokens = msl_borrow_list(preprocessor),
                              .first_argument = preprocessor->arguments.count};
    if (!macro->is_function_like || read_arguments(preprocessor, &call)) {
        push_expansion(preprocessor, &call, name);
    }
    while (preprocessor->arguments.count > call.first_argument) {
        msl_return_list(preprocessor, ARRAY_LAST(&preprocessor->arguments).expanded);
        preprocessor->arguments.count--;
    }
    msl_return_list(preprocessor, call.tokens);
    preprocessor->macro_depth--;
}

static void expand_builtin(struct preprocessor *preprocessor, enum builtin_macro builtin,
                           struct msl_token *token) {
    struct source_position position = source_resolve(preprocessor->sources, token->location);
    struct text *text = &preprocessor->scratch;
    if (builtin == BUILTIN_COUNTER) {
        text_format(text, "%u", preprocessor->counter++);
    } else if (builtin == BUILTIN_LINE) {
        bool is_in_file = preprocessor->open_files.count > 0;
        int64_t adjustment = is_in_file ? ARRAY_LAST(&preprocessor->open_files).line_adjustment : 0;
        text_format(text, "%" PRId64, MAXIMUM(position.line + adjustment, 0));
    } else {
        text_append(text, "\"");
        append_escaped(text, position.file ? position.file->path : "");
        text_append(text, "\"");
    }
    lex_scratch(preprocessor, token);
}

struct msl_token msl_expand_token(struct preprocessor *preprocessor) {
    for (;;) {
        struct msl_token token = msl_read_token(preprocessor);
        if (preprocessor->recorded_header && (token.flags & TOKEN_IS_WORD)) {
            msl_record_macro_lookup(preprocessor, token.spelling, !(token.flags & TOKEN_IS_SYSTEM));
        }
        struct msl_macro *macro = msl_peek_macro(preprocessor, token.spelling);
        if (!macro || (token.flags & TOKEN_NEVER_EXPANDS) || macro->builtin >= BUILTIN_PRAGMA) {
            return token;
        }
        if (macro->builtin) {
            expand_builtin(preprocessor, macro->builtin, &token);
            return token;
        }
        if ((token.flags & TOKEN_IS_SYSTEM) && !macro->reaches_library) {
            return token;
        }
        if (macro->is_function_like) {
            struct msl_token next = msl_read_token(preprocessor);
            if (next.kind != TOKEN_LEFT_PAREN) {
                preprocessor->unread = next;
                return token;
            }
        }
        expand_macro(preprocessor, macro, &token);
    }
}
