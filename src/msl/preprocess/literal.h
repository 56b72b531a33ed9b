// The values of number, character and string tokens.
#pragma once

#include "base/containers/text.h"
#include "msl/preprocess/token.h"

enum msl_number_kind {
    MSL_NUMBER_INTEGER,
    MSL_NUMBER_UNSUFFIXED_FLOAT,
    MSL_NUMBER_FLOAT,
    MSL_NUMBER_HALF,
    MSL_NUMBER_BFLOAT,
};

enum msl_encoding {
    MSL_ENCODING_PLAIN,
    MSL_ENCODING_UTF8,  // u8"text"
    MSL_ENCODING_UTF16, // u"text"
    MSL_ENCODING_UTF32, // U"text"
    MSL_ENCODING_WIDE,  // L"text"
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
// A literal of several plain characters is an int, which `encoding` gives as WIDE.
const char *msl_decode_character(struct arena *arena, const struct msl_token *token, int64_t *value,
                                 enum msl_encoding *encoding);
// Appends the characters in `encoding`, which may be that of a neighbour.
const char *msl_decode_string(const struct msl_token *token, enum msl_encoding encoding,
                              struct text *output);

// Of a string or a character.
enum msl_encoding msl_encoding_of(const struct msl_token *token);
// In bytes.
size_t msl_unit_size(enum msl_encoding encoding);
// The `_name` that ends a user-defined literal of any kind, or NULL.
const char *msl_literal_suffix(const struct msl_token *token);
