// Splits text into tokens. A backslash that ends a line is skipped wherever it stands.
#include "msl/preprocess/lexer.h"

#include "base/containers/text.h"
#include <string.h>

// The punctuator that results from adding a character to another, or to nothing (TOKEN_END).
static const uint8_t longer_punctuator[TOKEN_ALIGNAS][128] = {
    [TOKEN_END] =
        {['('] = TOKEN_LEFT_PAREN,    [')'] = TOKEN_RIGHT_PAREN, ['['] = TOKEN_LEFT_BRACKET,
         [']'] = TOKEN_RIGHT_BRACKET, ['{'] = TOKEN_LEFT_BRACE,  ['}'] = TOKEN_RIGHT_BRACE,
         [';'] = TOKEN_SEMICOLON,     [','] = TOKEN_COMMA,       ['?'] = TOKEN_QUESTION,
         ['~'] = TOKEN_TILDE,         [':'] = TOKEN_COLON,       ['.'] = TOKEN_DOT,
         ['#'] = TOKEN_HASH,          ['+'] = TOKEN_PLUS,        ['-'] = TOKEN_MINUS,
         ['*'] = TOKEN_STAR,          ['/'] = TOKEN_SLASH,       ['%'] = TOKEN_PERCENT,
         ['^'] = TOKEN_CARET,         ['&'] = TOKEN_AMPERSAND,   ['|'] = TOKEN_PIPE,
         ['!'] = TOKEN_EXCLAMATION,   ['='] = TOKEN_EQUAL,       ['<'] = TOKEN_LESS,
         ['>'] = TOKEN_GREATER},
    [TOKEN_COLON] = {[':'] = TOKEN_COLON_COLON},
    [TOKEN_DOT] = {['*'] = TOKEN_DOT_STAR},
    [TOKEN_HASH] = {['#'] = TOKEN_HASH_HASH},
    [TOKEN_PLUS] = {['+'] = TOKEN_PLUS_PLUS, ['='] = TOKEN_PLUS_EQUAL},
    [TOKEN_MINUS] = {['-'] = TOKEN_MINUS_MINUS, ['='] = TOKEN_MINUS_EQUAL, ['>'] = TOKEN_ARROW},
    [TOKEN_ARROW] = {['*'] = TOKEN_ARROW_STAR},
    [TOKEN_STAR] = {['='] = TOKEN_STAR_EQUAL},
    [TOKEN_SLASH] = {['='] = TOKEN_SLASH_EQUAL},
    [TOKEN_PERCENT] = {['='] = TOKEN_PERCENT_EQUAL},
    [TOKEN_CARET] = {['='] = TOKEN_CARET_EQUAL},
    [TOKEN_AMPERSAND] = {['&'] = TOKEN_AMPERSAND_AMPERSAND, ['='] = TOKEN_AMPERSAND_EQUAL},
    [TOKEN_PIPE] = {['|'] = TOKEN_PIPE_PIPE, ['='] = TOKEN_PIPE_EQUAL},
    [TOKEN_EXCLAMATION] = {['='] = TOKEN_EXCLAMATION_EQUAL},
    [TOKEN_EQUAL] = {['='] = TOKEN_EQUAL_EQUAL},
    [TOKEN_LESS] = {['<'] = TOKEN_LESS_LESS, ['='] = TOKEN_LESS_EQUAL},
    [TOKEN_LESS_LESS] = {['='] = TOKEN_LESS_LESS_EQUAL},
    [TOKEN_GREATER] = {['>'] = TOKEN_GREATER_GREATER, ['='] = TOKEN_GREATER_EQUAL},
    [TOKEN_GREATER_GREATER] = {['='] = TOKEN_GREATER_GREATER_EQUAL},
};

static inline bool is_digit(char character) {
    return (unsigned char)(character - '0') < 10;
}

static inline bool is_word_character(char character) {
    return (unsigned char)((character | 0x20) - 'a') < 26 || is_digit(character) ||
           character == '_' || character == '$';
}

static inline const char *skip_splices(const char *cursor) {
    while (*cursor == '\\') {
        const char *after = cursor + 1 + strspn(cursor + 1, " \t\r");
        if (*after != '\n') {
            break;
        }
        cursor = after + 1;
    }
    return cursor;
}

static inline const char *step(const char *cursor) {
    return skip_splices(cursor + 1);
}

// The length of a UTF-8 character of several bytes, or zero.
static size_t multibyte_length(const char *cursor) {
    unsigned char lead = *cursor;
    if (lead < 0xc2 || lead > 0xf4) {
        return 0;
    }
    size_t length = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
    for (size_t i = 1; i < length; i++) {
        if ((cursor[i] & 0xc0) != 0x80) {
            return 0;
        }
    }
    return length;
}

// No-break and zero-width spaces, which come along when code is copied from a web page.
static size_t unicode_space_length(const char *cursor) {
    if (strncmp(cursor, "\xc2\xa0", 2) == 0) {
        return 2;
    }
    return strncmp(cursor, "\xe2\x80\x8b", 3) == 0 || strncmp(cursor, "\xef\xbb\xbf", 3) == 0 ? 3
                                                                                              : 0;
}

// Identifiers may hold letters of any script, but not typographic quotes, dashes and operators.
static size_t unicode_letter_length(const char *cursor) {
    size_t length = multibyte_length(cursor);
    if (length == 0 || unicode_space_length(cursor)) {
        return 0;
    }
    unsigned char second = cursor[1];
    return cursor[0] == '\xe2' && (second == 0x80 || second == 0x88) ? 0 : length;
}

static const char *skip_line_comment(const char *cursor) {
    for (;;) {
        cursor += strcspn(cursor, "\\\n");
        if (*cursor != '\\') {
            return cursor;
        }
        const char *spliced = skip_splices(cursor);
        cursor = spliced == cursor ? cursor + 1 : spliced;
    }
}

static const char *skip_block_comment(struct msl_lexer *lexer, const char *slash) {
    const char *cursor = step(slash) + 1;
    for (;;) {
        cursor = strchrnul(cursor, '*');
        if (!*cursor) {
            lexer->unclosed_comment = lexer->start + (slash - lexer->text);
            return cursor;
        }
        cursor = step(cursor);
        if (*cursor == '/') {
            return cursor + 1;
        }
    }
}

static const char *skip_space(struct msl_lexer *lexer, const char *cursor) {
    for (;;) {
        cursor = skip_splices(cursor);
        char character = *cursor;
        if (character == '\n') {
            if (lexer->stops_at_newline) {
                return cursor;
            }
            lexer->is_mid_line = false;
            cursor++;
        } else if (character == ' ' || (character >= '\t' && character <= '\r')) {
            cursor++;
        } else if (character == '/' && *step(cursor) == '/') {
            cursor = skip_line_comment(cursor);
        } else if (character == '/' && *step(cursor) == '*') {
            cursor = skip_block_comment(lexer, cursor);
        } else if ((character & 0x80) && unicode_space_length(cursor)) {
            cursor += unicode_space_length(cursor);
        } else {
            return cursor;
        }
    }
}

static const char *scan_word(const char *cursor) {
    for (;;) {
        while (is_word_character(*cursor)) {
            cursor++;
        }
        const char *next = skip_splices(cursor);
        size_t length = *next & 0x80 ? unicode_letter_length(next) : is_word_character(*next);
        if (length == 0) {
            return cursor;
        }
        cursor = next + length;
    }
}

static const char *scan_number(const char *cursor) {
    for (;;) {
        const char *next = step(cursor);
        char lower = *cursor | 0x20;
        bool is_sign = (*next == '+' || *next == '-') && (lower == 'e' || lower == 'p');
        bool is_separator = *next == '\'' && is_word_character(*step(next));
        if (!is_word_character(*next) && *next != '.' && !is_sign && !is_separator) {
            return cursor + 1;
        }
        cursor = next;
    }
}

static const char *scan_quoted(const char *cursor, uint8_t *kind) {
    char quote = *cursor;
    for (cursor = step(cursor); *cursor != quote; cursor = step(cursor)) {
        if (*cursor == '\\') {
            cursor = step(cursor);
        }
        if (!*cursor || *cursor == '\n') {
            *kind = TOKEN_INVALID;
            return cursor;
        }
    }
    *kind = quote == '"' ? TOKEN_STRING : TOKEN_CHARACTER;
    return cursor + 1;
}

// R"delimiter(text)delimiter", from its first quote. Nothing within it is spliced.
static const char *scan_raw(const char *quote, uint8_t *kind) {
    enum {
        DELIMITER_LIMIT = 16
    };
    size_t length = strcspn(quote + 1, "() \\\t\n");
    const char *cursor = quote + 1 + length;
    *kind = TOKEN_INVALID;
    if (*cursor != '(' || length > DELIMITER_LIMIT) {
        return quote + 1;
    }
    for (; *cursor; cursor++) {
        if (*cursor == ')' && strncmp(cursor + 1, quote + 1, length) == 0 &&
            cursor[length + 1] == '"') {
            *kind = TOKEN_STRING;
            return cursor + length + 2;
        }
    }
    return cursor;
}

// The first quote of the string or character that begins here, after any prefix; or NULL.
static inline const char *opening_quote(const char *cursor) {
    cursor += cursor[0] == 'u' && cursor[1] == '8'
                  ? 2
                  : *cursor == 'u' || *cursor == 'U' || *cursor == 'L';
    cursor += cursor[0] == 'R' && cursor[1] == '"';
    return *cursor == '"' || *cursor == '\'' ? cursor : NULL;
}

static const char *scan_literal(const char *quote, bool is_raw, uint8_t *kind) {
    const char *end = is_raw ? scan_raw(quote, kind) : scan_quoted(quote, kind);
    return *kind != TOKEN_INVALID && *end == '_' ? scan_word(end) : end;
}

static const char *scan_punctuator(const char *cursor, uint8_t *kind) {
    if (strncmp(cursor, "...", 3) == 0) {
        *kind = TOKEN_ELLIPSIS;
        return cursor + 3;
    }
    const char *end = cursor;
    *kind = TOKEN_END;
    while (!(*cursor & 0x80) && longer_punctuator[*kind][(unsigned char)*cursor]) {
        *kind = longer_punctuator[*kind][(unsigned char)*cursor];
        end = cursor + 1;
        cursor = step(cursor);
    }
    if (*kind == TOKEN_END) {
        *kind = TOKEN_INVALID;
        return cursor + MAXIMUM(multibyte_length(cursor), 1);
    }
    return end;
}

static struct msl_identifier *intern_spelling(struct msl_lexer *lexer, const char *first,
                                              const char *end) {
    if (!memchr(first, '\n', end - first)) {
        return msl_intern(lexer->identifiers, first, end - first);
    }
    struct text joined = {.arena = lexer->identifiers->arena};
    for (const char *cursor = first; cursor < end; cursor = step(cursor)) {
        text_append_bytes(&joined, cursor, 1);
    }
    return msl_intern(lexer->identifiers, text_string(&joined), joined.length);
}

struct msl_token msl_lex(struct msl_lexer *lexer) {
    const char *first = skip_space(lexer, lexer->cursor);
    struct msl_token token = {.flags = lexer->common_flags,
                              .location = lexer->start + (first - lexer->text)};
    token.flags |= first != skip_splices(lexer->cursor) ? TOKEN_FOLLOWS_SPACE : 0;
    token.flags |= lexer->is_mid_line ? 0 : TOKEN_STARTS_LINE;
    lexer->is_mid_line = true;
    const char *quote = opening_quote(first);
    bool is_raw = quote && quote > first && quote[-1] == 'R';

    if (!*first || *first == '\n') {
        lexer->cursor = first;
    } else if (is_digit(*first) || (*first == '.' && is_digit(*step(first)))) {
        token.kind = TOKEN_NUMBER;
        lexer->cursor = scan_number(first);
    } else if (quote) {
        lexer->cursor = scan_literal(quote, is_raw, &token.kind);
    } else if (is_word_character(*first) || unicode_letter_length(first)) {
        lexer->cursor = scan_word(first);
        token.spelling = intern_spelling(lexer, first, lexer->cursor);
        token.kind = token.spelling->token_kind;
        token.flags |= TOKEN_IS_WORD;
    } else {
        lexer->cursor = scan_punctuator(first, &token.kind);
    }
    if (token.kind >= TOKEN_NUMBER && token.kind <= TOKEN_INVALID) {
        token.spelling = is_raw ? msl_intern(lexer->identifiers, first, lexer->cursor - first)
                                : intern_spelling(lexer, first, lexer->cursor);
    }
    return token;
}
