#include "scalars.h"

#include <float.h>
#include <math.h>

const struct scalar_info scalars[SCALAR_COUNT] = {
    [BOOL] = {"bool", 1},
    [CHAR] = {"char", 1, true},
    [UCHAR] = {"uchar", 1},
    [SHORT] = {"short", 2, true},
    [USHORT] = {"ushort", 2},
    [INT] = {"int", 4, true},
    [UINT] = {"uint", 4},
    [LONG] = {"long", 8, true},
    [ULONG] = {"ulong", 8},
    [HALF] = {"half", 2, false, 10},
    [BFLOAT] = {"bfloat", 2, false, 7},
    [FLOAT] = {"float", 4, false, 23},
};

#define OPERATION_INFO(identifier, ...) {__VA_ARGS__},
const struct operation_info operations[OPERATION_COUNT] = {OPERATIONS(OPERATION_INFO)};

static int width_of(enum scalar type) {
    return 8 * (int)scalars[type].size;
}

uint64_t wrap(enum scalar type, uint64_t bits) {
    int unused = 64 - width_of(type);
    return scalars[type].is_signed ? (uint64_t)((int64_t)(bits << unused) >> unused)
                                   : bits << unused >> unused;
}

static __int128 to_integer(enum scalar type, uint64_t value) {
    return scalars[type].is_signed ? (__int128)(int64_t)value : (__int128)value;
}

// ---- Floats

static int exponent_bias(enum scalar type) {
    return (1 << (width_of(type) - scalars[type].fraction_bits - 2)) - 1;
}

static uint64_t sign_bit(enum scalar type) {
    return UINT64_C(1) << (width_of(type) - 1);
}

static uint64_t infinity_of(enum scalar type) {
    return sign_bit(type) - (UINT64_C(1) << scalars[type].fraction_bits);
}

long double to_real(enum scalar type, uint64_t value) {
    if (!is_float(type)) {
        return (long double)to_integer(type, value);
    }
    int fraction_bits = scalars[type].fraction_bits;
    uint64_t magnitude = value & ~sign_bit(type);
    int exponent = MAXIMUM((int)(magnitude >> fraction_bits), 1);
    uint64_t digits = magnitude - ((uint64_t)(exponent - 1) << fraction_bits);
    long double real = ldexp((double)digits, exponent - exponent_bias(type) - fraction_bits);
    if (magnitude >= infinity_of(type)) {
        real = magnitude == infinity_of(type) ? INFINITY : NAN;
    }
    return value & sign_bit(type) ? -real : real;
}

uint64_t from_real(enum scalar type, long double real) {
    uint64_t sign = signbit(real) ? sign_bit(type) : 0;
    if (!isfinite(real)) {
        return sign | infinity_of(type) | (isnan(real) ? 1 : 0);
    }
    int fraction_bits = scalars[type].fraction_bits;
    int exponent = real == 0 ? 1 : MAXIMUM(ilogbl(real) + exponent_bias(type), 1);
    uint64_t digits =
        (uint64_t)rintl(ldexpl(fabsl(real), fraction_bits + exponent_bias(type) - exponent));
    uint64_t magnitude = ((uint64_t)(exponent - 1) << fraction_bits) + digits;
    return sign | MINIMUM(magnitude, infinity_of(type));
}

bool is_portable(enum scalar type, uint64_t value) {
    if (!is_float(type)) {
        return type != BOOL || value <= 1;
    }
    return (value & ~sign_bit(type)) <= infinity_of(type);
}

// The value as arithmetic and comparisons see it: a denormal float or bfloat is a zero.
static long double to_operand(enum scalar type, uint64_t value) {
    long double real = to_real(type, value);
    return fabsl(real) < FLT_MIN ? copysignl(0, real) : real;
}

uint64_t convert(enum scalar from, uint64_t value, enum scalar to) {
    if (to == BOOL) {
        return to_operand(from, value) != 0;
    }
    if (is_float(to)) {
        return from_real(to, to_real(from, value));
    }
    if (!is_float(from)) {
        return wrap(to, value);
    }
    long double limit = ldexpl(1, width_of(to) - scalars[to].is_signed);
    long double lowest = scalars[to].is_signed ? -limit : 0;
    return (uint64_t)(__int128)fminl(fmaxl(to_real(from, value), lowest), limit - 1);
}

// A long double has more than twice the digits of a float, so rounding twice does no harm to a sum,
// product, quotient or root. NaN stands for a result that cannot be told.
static long double compute_real(enum operation operation, long double a, long double b,
                                long double c) {
    switch (operation) {
    case ADD:
        return a + b;
    case SUBTRACT:
        return a - b;
    case MULTIPLY:
        return a * b;
    case DIVIDE:
        return a / b;
    case FLOOR:
        return floorl(a);
    case SQUARE_ROOT:
        return sqrtl(a);
    default: {
        long double sum = a * b + c;
        return sum - c == a * b && sum - a * b == c ? sum : NAN;
    }
    }
}

// Changing a sign and choosing keep the bits of a denormal.
static bool compute_float(enum operation operation, enum scalar type, const uint64_t operands[3],
                          uint64_t *result) {
    long double a = to_operand(type, operands[0]);
    long double b = to_operand(type, operands[1]);
    if (operation == NEGATE || operation == ABSOLUTE) {
        *result =
            operation == NEGATE ? operands[0] ^ sign_bit(type) : operands[0] & ~sign_bit(type);
        return true;
    }
    if (operation == LEAST || operation == GREATEST) {
        *result = operands[(a < b) == (operation == LEAST) ? 0 : 1];
        return a != b || operands[0] == operands[1];
    }
    long double real = compute_real(operation, a, b, to_operand(type, operands[2]));
    bool is_tiny = fabsl(real) < FLT_MIN;
    *result = from_real(type, is_tiny ? copysignl(0, real) : real);
    // Processors differ on whether a result is denormal before or after it is rounded.
    return is_portable(type, *result) && !(is_tiny && fabsl(real) > FLT_MIN * 0.99);
}

// ---- Integers

static uint64_t compute_bits(enum operation operation, int width, uint64_t a, uint64_t b) {
    uint64_t own_bits = a & UINT64_MAX >> (64 - width);
    switch (operation) {
    case ADD:
        return a + b;
    case SUBTRACT:
        return a - b;
    case MULTIPLY:
        return a * b;
    case NEGATE:
        return -a;
    case AND:
        return a & b;
    case OR:
        return a | b;
    case XOR:
        return a ^ b;
    case COMPLEMENT:
        return ~a;
    case COUNT_ONES:
        return __builtin_popcountll(own_bits);
    case LEADING_ZEROS:
        return a ? __builtin_clzll(own_bits) - (64 - width) : width;
    case TRAILING_ZEROS:
        return a ? __builtin_ctzll(a) : width;
    default:
        return a * 31 + b;
    }
}

// Pewter documents that a division by zero gives zero.
static uint64_t compute_integer(enum operation operation, int width, __int128 a, __int128 b,
                                __int128 c) {
    int count = (int)(b & (MAXIMUM(width, 32) - 1)); // Narrow operands are promoted to int.
    switch (operation) {
    case DIVIDE:
        return b ? a / b : 0;
    case REMAINDER:
        return b ? a % b : 0;
    case SHIFT_LEFT:
        return (uint64_t)a << count;
    case SHIFT_RIGHT:
        return a >> count;
    case LEAST:
        return MINIMUM(a, b);
    case GREATEST:
        return MAXIMUM(a, b);
    case CLAMP:
        return a < b ? b : MINIMUM(a, c);
    case ABSOLUTE:
        return a < 0 ? -a : a;
    case MULTIPLY_HIGH:
        return (unsigned __int128)a * (unsigned __int128)b >> width;
    default:
        return compute_bits(operation, width, a, b);
    }
}

bool compute(enum operation operation, enum scalar type, const uint64_t operands[3],
             uint64_t *result) {
    if (operation >= FIRST_COMPARISON) {
        long double a = to_operand(type, operands[0]);
        long double b = to_operand(type, operands[1]);
        *result = (bool[]){a == b, a != b, a < b, a >= b}[operation - FIRST_COMPARISON];
        return true;
    }
    if (is_float(type)) {
        return compute_float(operation, type, operands, result);
    }
    __int128 b = to_integer(type, operands[1]);
    __int128 c = to_integer(type, operands[2]);
    *result =
        wrap(type, compute_integer(operation, width_of(type), to_integer(type, operands[0]), b, c));
    return operation != CLAMP || b <= c;
}
