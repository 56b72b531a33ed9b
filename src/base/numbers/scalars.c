#include "base/numbers/scalars.h"

#include "base/error.h"
#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <stdlib.h>

_Static_assert(LDBL_MANT_DIG >= 64, "scalar_value must hold 64-bit integers");

static const struct {
    char kind;
    scalar_value maximum;
} scalars[] = {
    [PW_SCALAR_TYPE_BOOL] = {'b', 1},
    [PW_SCALAR_TYPE_CHAR] = {'i', INT8_MAX},
    [PW_SCALAR_TYPE_UCHAR] = {'u', UINT8_MAX},
    [PW_SCALAR_TYPE_SHORT] = {'i', INT16_MAX},
    [PW_SCALAR_TYPE_USHORT] = {'u', UINT16_MAX},
    [PW_SCALAR_TYPE_INT] = {'i', INT32_MAX},
    [PW_SCALAR_TYPE_UINT] = {'u', UINT32_MAX},
    [PW_SCALAR_TYPE_LONG] = {'i', INT64_MAX},
    [PW_SCALAR_TYPE_ULONG] = {'u', UINT64_MAX},
    [PW_SCALAR_TYPE_HALF] = {'f', 65504},
    [PW_SCALAR_TYPE_BFLOAT] = {'f', 0x1.fep127},
    [PW_SCALAR_TYPE_FLOAT] = {'f', FLT_MAX},
};

char scalar_kind(pw_scalar_type type) {
    return scalars[type].kind;
}

scalar_value scalar_maximum(pw_scalar_type type) {
    return scalars[type].maximum;
}

// Whole numbers are parsed as such, since a double would round those of 64 bits.
static bool parse_integer(const char *text, scalar_value *value) {
    int base = 10;
    if (text[0] == '0' && text[1] && strchr("xXob", text[1])) {
        base = text[1] == 'o' ? 8 : text[1] == 'b' ? 2 : 16;
        text += 2;
    }
    char *end = NULL;
    errno = 0;
    *value = strtoull(text, &end, base);
    return isxdigit((unsigned char)text[0]) && *end == '\0' && errno == 0;
}

static bool parse_real(const char *text, scalar_value *value) {
    if (strcasecmp(text, ".inf") == 0 || strcasecmp(text, ".nan") == 0) {
        text++;
    }
    char *end = NULL;
    errno = 0;
    *value = strtod(text, &end);
    bool overflowed = errno == ERANGE && isinf(*value);
    return !strchr("+- ", text[0]) && *end == '\0' && !overflowed;
}

bool scalar_parse(const char *text, scalar_value *value) {
    const char *digits = text + (text[0] == '-' || text[0] == '+');
    if (!parse_integer(digits, value) && !parse_real(digits, value)) {
        return false;
    }
    *value = text[0] == '-' ? -*value : *value;
    return true;
}

bool scalar_check_integer(scalar_value value, scalar_value minimum, scalar_value maximum,
                          pw_error *error) {
    bool is_whole = value == floorl(value);
    return (is_whole && value >= minimum && value <= maximum) ||
           error_set(error, RULE_SET_VALUE,
                     "expected a whole number from %.0Lf to %.0Lf, but found %.*Lg", minimum,
                     maximum, is_whole ? 20 : 9, value);
}

static uint32_t nearest_bits(pw_scalar_type type, double value) {
    return type == PW_SCALAR_TYPE_HALF     ? half_from_double(value)
           : type == PW_SCALAR_TYPE_BFLOAT ? bfloat_from_double(value)
                                           : float_to_bits((float)value);
}

static float float_of_bits(pw_scalar_type type, uint32_t bits) {
    return type == PW_SCALAR_TYPE_HALF     ? half_to_float(bits)
           : type == PW_SCALAR_TYPE_BFLOAT ? bfloat_to_float(bits)
                                           : float_from_bits(bits);
}

float scalar_round(pw_scalar_type type, double value) {
    return float_of_bits(type, nearest_bits(type, value));
}

bool scalar_store_float(pw_scalar_type type, double value, void *bytes, pw_error *error) {
    uint32_t bits = nearest_bits(type, value);
    if (isinf(float_of_bits(type, bits)) && !isinf(value)) {
        return error_set(error, RULE_SET_VALUE,
                         "%g is too large for %s, whose largest value is %Lg", value,
                         pw_scalar_type_name(type), scalars[type].maximum);
    }
    if (type == PW_SCALAR_TYPE_FLOAT) {
        memcpy(bytes, &bits, sizeof(float));
    } else {
        memcpy(bytes, &bits, sizeof(uint16_t));
    }
    return true;
}

bool scalar_store(pw_scalar_type type, scalar_value value, void *bytes, pw_error *error) {
    if (scalar_is_float(type)) {
        return scalar_store_float(type, (double)value, bytes, error);
    }
    scalar_value maximum = scalars[type].maximum;
    if (!scalar_check_integer(value, scalar_is_signed(type) ? -maximum - 1 : 0, maximum, error)) {
        return false;
    }
    uint64_t bits = value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value;
    memcpy(bytes, &bits, pw_scalar_type_size(type));
    return true;
}

scalar_value scalar_load(pw_scalar_type type, const void *bytes) {
    uint64_t bits = 0;
    if (type == PW_SCALAR_TYPE_FLOAT) {
        memcpy(&bits, bytes, sizeof(float)); // The commonest type is worth a copy of known size.
        return float_from_bits(bits);
    }
    uint32_t size = pw_scalar_type_size(type);
    memcpy(&bits, bytes, size);
    if (scalar_is_float(type)) {
        return float_of_bits(type, bits);
    }
    uint32_t unused = 64 - 8 * size;
    return scalar_is_signed(type) ? (scalar_value)((int64_t)(bits << unused) >> unused) : bits;
}
