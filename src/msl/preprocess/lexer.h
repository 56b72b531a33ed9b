// Splits text into tokens. It knows nothing of directives or macros.
#pragma once

#include "msl/preprocess/token.h"

struct msl_lexer {
    struct msl_identifiers *identifiers;
    const char *text; // Ends at its first zero byte.
    const char *cursor;
    source_location start; // Of text[0].
    uint8_t common_flags;  // Given to every token.
    bool is_mid_line;
    bool stops_at_newline;            // If set, the end of the line reads as TOKEN_END.
    source_location unclosed_comment; // Set on reaching the end inside a comment.
};

struct msl_token msl_lex(struct msl_lexer *lexer);
