// Works out the values of number, character and string tokens.
#include "msl/preprocess/literal.h"

#include <fenv.h>
#include <stdlib.h>
#include <string.h>

// 36 for a character that is a digit in no base.
static unsigned digit_value(char character) {
    if (character >= '0' && character <= '9') {
        return character - '0';
    }
    char lower = character | 0x20;
    return lower >= 'a' && lower <= 'z' ? lower - 'a' + 10 : 36;
}

static bool is_same_ignoring_case(const char *text, const char *lower_case) {
    for (; *lower_case; text++, lower_case++) {
        if ((*text | 0x20) != *lower_case) {
            return false;
        }
    }
    return !*text;
}

static const char *decode_integer(struct arena *arena, const char *digits, unsigned base,
                                  struct msl_number *number) {
    const char *suffix = digits;
    for (; digit_value(*suffix) < MAXIMUM(base, 10); suffix++) {
        if (digit_value(*suffix) >= base) {
            return arena_format(arena, "invalid digit '%c' in %s constant", *suffix,
                                base == 8 ? "octal" : "binary");
        }
        if (__builtin_mul_overflow(number->integer, base, &number->integer) ||
            __builtin_add_overflow(number->integer, digit_value(*suffix), &number->integer)) {
            return "integer literal is too large for any integer type";
        }
    }
    number->is_decimal = base == 10;
    static const char *const suffixes[] = {"", "u", "l", "ul", "lu", "ll", "ull", "llu"};
    for (size_t i = 0; i < COUNT_OF(suffixes) && suffix != digits; i++) {
        if (is_same_ignoring_case(suffix, suffixes[i])) {
            number->is_unsigned = strchr(suffixes[i], 'u');
            number->is_long = strchr(suffixes[i], 'l');
            return NULL;
        }
    }
    return arena_format(arena, "invalid suffix '%s' on integer constant",
                        suffix == digits ? digits - 1 : suffix);
}

// Of the two doubles around the number, the odd one. The nearest could be a tie between two halves
// that the digits themselves are beside.
static double parse_rounded_to_odd(const char *text) {
    int mode = fegetround();
    fesetround(FE_DOWNWARD);
    double below = strtod(text, NULL);
    fesetround(FE_UPWARD);
    double above = strtod(text, NULL);
    fesetround(mode);
    uint64_t bits;
    memcpy(&bits, &below, sizeof bits);
    return bits & 1 ? below : above;
}

static const char *decode_floating(struct arena *arena, const char *text,
                                   struct msl_number *number) {
    char *suffix;
    double wide = parse_rounded_to_odd(text);
    float narrow = strtof(text, &suffix);

    static const char *const suffixes[] = {[MSL_NUMBER_UNSUFFIXED_FLOAT] = "",
                                           [MSL_NUMBER_FLOAT] = "f",
                                           [MSL_NUMBER_HALF] = "h",
                                           [MSL_NUMBER_BFLOAT] = "bf"};
    for (int kind = MSL_NUMBER_UNSUFFIXED_FLOAT; kind <= MSL_NUMBER_BFLOAT; kind++) {
        if (is_same_ignoring_case(suffix, suffixes[kind])) {
            number->kind = kind;
            number->floating = kind >= MSL_NUMBER_HALF ? wide : narrow;
            return NULL;
        }
    }
    return arena_format(arena, "invalid suffix '%s' on floating constant", suffix);
}

static const char *without_separators(struct arena *arena, const struct msl_identifier *spelling) {
    if (!strchr(spelling->text, '\'')) {
        return spelling->text;
    }
    char *result = ARENA_ARRAY(arena, char, spelling->length + 1);
    char *end = result;
    for (const char *character = spelling->text; *character; character++) {
        if (*character != '\'') {
            *end++ = *character;
        }
    }
    return result;
}

const char *msl_decode_number(struct arena *arena, const struct msl_token *token,
                              struct msl_number *number) {
    *number = (struct msl_number){0};
    const char *text = without_separators(arena, token->spelling);
    char prefix = text[0] == '0' ? text[1] | 0x20 : 0;
    if (prefix == 'x') {
        if (strpbrk(text, "pP")) {
            return decode_floating(arena, text, number);
        }
        return decode_integer(arena, text + 2, 16, number);
    }
    if (prefix == 'b') {
        return decode_integer(arena, text + 2, 2, number);
    }
    char after_digits = text[strspn(text, "0123456789")];
    if (after_digits == '.' || (after_digits | 0x20) == 'e') {
        return decode_floating(arena, text, number);
    }
    return decode_integer(arena, text, text[0] == '0' ? 8 : 10, number);
}

enum msl_encoding msl_encoding_of(const struct msl_token *token) {
    const char *text = token->spelling->text;
    if (text[0] == 'u') {
        return text[1] == '8' ? MSL_ENCODING_UTF8 : MSL_ENCODING_UTF16;
    }
    return text[0] == 'U'   ? MSL_ENCODING_UTF32
           : text[0] == 'L' ? MSL_ENCODING_WIDE
                            : MSL_ENCODING_PLAIN;
}

const char *msl_literal_suffix(const struct msl_token *token) {
    const char *text = token->spelling->text;
    if (token->kind == TOKEN_NUMBER) {
        return strchr(text, '_');
    }
    const char *after = strrchr(text, token->kind == TOKEN_STRING ? '"' : '\'') + 1;
    return *after ? after : NULL;
}

size_t msl_unit_size(enum msl_encoding encoding) {
    return encoding <= MSL_ENCODING_UTF8 ? 1 : encoding == MSL_ENCODING_UTF16 ? 2 : 4;
}

static void append_unit(struct text *output, uint32_t unit, size_t size) {
    text_append_bytes(output, (const char *)&unit, size);
}

static void append_code_point(struct text *output, uint32_t code, size_t size) {
    if (size == 2 && code > 0xffff) {
        append_unit(output, 0xd800 + ((code - 0x10000) >> 10), size);
        append_unit(output, 0xdc00 + (code & 0x3ff), size);
    } else if (size > 1 || code < 0x80) {
        append_unit(output, code, size);
    } else {
        int following = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
        append_unit(output, 0xff80U >> following | code >> 6 * following, size);
        while (following-- > 0) {
            append_unit(output, 0x80 | (code >> 6 * following & 0x3f), size);
        }
    }
}

// Copies one character of the source, and returns what follows it.
static const char *copy_character(const char *cursor, size_t size, struct text *output) {
    uint32_t code = (unsigned char)*cursor++;
    if (size == 1 || code < 0xc0) {
        append_unit(output, code, size);
        return cursor;
    }
    int following = code >= 0xf0 ? 3 : code >= 0xe0 ? 2 : 1;
    for (code &= 0x3f >> following; following > 0 && (*cursor & 0xc0) == 0x80; following--) {
        code = code << 6 | (*cursor++ & 0x3f);
    }
    append_code_point(output, code, size);
    return cursor;
}

// From after the backslash. Returns what follows the escape, or NULL for a bad one.
static const char *decode_escape(const char *cursor, size_t size, struct text *output) {
    static const char names[] = "abefnrtv";
    static const char values[] = "\a\b\033\f\n\r\t\v";
    const char *name = strchr(names, *cursor);
    bool is_universal = *cursor == 'u' || *cursor == 'U';
    if (name) {
        append_unit(output, values[name - names], size);
        return cursor + 1;
    }
    if (!is_universal && *cursor != 'x' && digit_value(*cursor) >= 8) {
        return copy_character(cursor, size, output); // Clang takes an unknown escape so too.
    }
    int most = *cursor == 'x' ? INT32_MAX : *cursor == 'u' ? 4 : *cursor == 'U' ? 8 : 3;
    unsigned base = most == 3 ? 8 : 16;
    uint64_t value = 0;
    int count = 0;
    for (cursor += base == 16; digit_value(*cursor) < base && count < most && value <= UINT32_MAX;
         count++) {
        value = value * base + digit_value(*cursor++);
    }
    if (is_universal) {
        append_code_point(output, value, size);
        return count == most && value <= 0x10ffff && (value < 0xd800 || value > 0xdfff) ? cursor
                                                                                        : NULL;
    }
    append_unit(output, value, size);
    return count > 0 && value >> 8 * size == 0 ? cursor : NULL;
}

const char *msl_decode_string(const struct msl_token *token, enum msl_encoding encoding,
                              struct text *output) {
    const char *text = token->spelling->text;
    const char *quote = strpbrk(text, "\"'");
    const char *end = strrchr(text, *quote);
    const char *cursor = quote + 1;
    bool is_raw = quote > text && quote[-1] == 'R';
    if (is_raw) {
        size_t delimiter_length = strcspn(cursor, "(") + 1;
        cursor += delimiter_length;
        end -= delimiter_length;
    }
    while (cursor && cursor < end) {
        cursor = *cursor == '\\' && !is_raw
                     ? decode_escape(cursor + 1, msl_unit_size(encoding), output)
                     : copy_character(cursor, msl_unit_size(encoding), output);
    }
    return cursor ? NULL : "invalid escape sequence";
}

const char *msl_decode_character(struct arena *arena, const struct msl_token *token, int64_t *value,
                                 enum msl_encoding *encoding) {
    struct text bytes = {.arena = arena};
    *encoding = msl_encoding_of(token);
    const char *problem = msl_decode_string(token, *encoding, &bytes);
    if (problem) {
        return problem;
    }
    bool is_ascii = !strstr(token->spelling->text, "\\u") &&
                    !strstr(token->spelling->text, "\\U") &&
                    (unsigned char)token->spelling->text[1] < 0x80;
    uint32_t bits = 0;
    if (*encoding == MSL_ENCODING_PLAIN && bytes.length > 1 && is_ascii) {
        for (size_t i = 0; i < bytes.length; i++) {
            bits = bits << 8 | (unsigned char)bytes.characters[i];
        }
        *encoding = MSL_ENCODING_WIDE;
    } else if (bytes.length == msl_unit_size(*encoding)) {
        memcpy(&bits, bytes.characters, bytes.length);
    } else {
        return "a character constant must hold exactly one character that fits its type";
    }
    *value = msl_unit_size(*encoding) == 1    ? (int64_t)(bits ^ 0x80) - 0x80
             : *encoding == MSL_ENCODING_WIDE ? (int64_t)(int32_t)bits
                                              : (int64_t)bits;
    return NULL;
}
