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

// Moves `*cursor` from after the backslash to after the escape. Returns -1 for a bad one.
static int decode_escape(const char **cursor) {
    static const char names[] = "abefnrtv\\'\"?";
    static const char values[] = "\a\b\033\f\n\r\t\v\\'\"?";
    const char *name = strchr(names, **cursor);
    if (name) {
        ++*cursor;
        return values[name - names];
    }
    unsigned base = **cursor == 'x' ? 16 : 8;
    *cursor += base == 16;
    unsigned value = 0;
    int count = 0;
    for (; digit_value(**cursor) < base && value < 256 && (base == 16 || count < 3); count++) {
        value = value * base + digit_value(*(*cursor)++);
    }
    return count > 0 && value < 256 ? (int)value : -1;
}

const char *msl_decode_string(const struct msl_token *token, struct text *output) {
    const char *end = token->spelling->text + token->spelling->length - 1;
    for (const char *cursor = token->spelling->text + 1; cursor < end;) {
        char character = *cursor++;
        if (character == '\\') {
            int value = decode_escape(&cursor);
            if (value < 0) {
                return "invalid escape sequence";
            }
            character = (char)value;
        }
        text_append_bytes(output, &character, 1);
    }
    return NULL;
}

const char *msl_decode_character(struct arena *arena, const struct msl_token *token,
                                 int64_t *value) {
    struct text bytes = {.arena = arena};
    const char *problem = msl_decode_string(token, &bytes);
    if (problem || bytes.length != 1) {
        return problem ? problem : "a character constant must hold exactly one character";
    }
    unsigned char byte = bytes.characters[0];
    *value = byte < 128 ? byte : byte - 256;
    return NULL;
}
