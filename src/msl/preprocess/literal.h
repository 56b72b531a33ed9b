// The values of number, character and string tokens.
#pragma once

#include "base/text.h"
#include "msl/preprocess/token.h"

enum msl_number_kind {
    MSL_NUMBER_INTEGER,
    MSL_NUMBER_UNSUFFIXED_FLOAT,
    MSL_NUMBER_FLOAT,
    MSL_NUMBER_HALF,
    MSL_NUMBER_BFLOAT,
};

struct msl_number {
    enum msl_number_kind kind;
    uint64_t integer;
    double floating; // Rounded to float, except for half and bfloat.
    bool is_unsigned;
    bool is_long;
    bool is_decimal;
};

// These return NULL, or what is wrong with the token.
const char *msl_decode_number(struct arena *arena, const struct msl_token *token,
                              struct msl_number *number);
const char *msl_decode_character(struct arena *arena, const struct msl_token *token,
                                 int64_t *value);
const char *msl_decode_string(const struct msl_token *token, struct text *output);
