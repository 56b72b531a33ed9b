// How tightly binary operators bind, in #if and in the language alike.
#pragma once

#include "msl/preprocess/token.h"

// Higher binds tighter. Zero for what is not a binary operator, and for comma and assignment.
static inline int msl_binary_precedence(enum msl_token_kind kind) {
    static const uint8_t precedences[TOKEN_KIND_COUNT] = {
        [TOKEN_PIPE_PIPE] = 1,
        [TOKEN_AMPERSAND_AMPERSAND] = 2,
        [TOKEN_PIPE] = 3,
        [TOKEN_CARET] = 4,
        [TOKEN_AMPERSAND] = 5,
        [TOKEN_EQUAL_EQUAL] = 6,
        [TOKEN_EXCLAMATION_EQUAL] = 6,
        [TOKEN_LESS] = 7,
        [TOKEN_LESS_EQUAL] = 7,
        [TOKEN_GREATER] = 7,
        [TOKEN_GREATER_EQUAL] = 7,
        [TOKEN_LESS_LESS] = 8,
        [TOKEN_GREATER_GREATER] = 8,
        [TOKEN_PLUS] = 9,
        [TOKEN_MINUS] = 9,
        [TOKEN_STAR] = 10,
        [TOKEN_SLASH] = 10,
        [TOKEN_PERCENT] = 10,
    };
    return precedences[kind];
}
