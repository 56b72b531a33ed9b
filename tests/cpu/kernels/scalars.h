// Metal's scalar types and their arithmetic, worked out in wider types and rounded by hand.
//
// A value is 64 bits: an integer extended as its type says, or the bits of a float as stored.
#pragma once

#include "base/common.h"

enum scalar {
    BOOL,
    CHAR,
    UCHAR,
    SHORT,
    USHORT,
    INT,
    UINT,
    LONG,
    ULONG,
    HALF,
    BFLOAT,
    FLOAT,
    SCALAR_COUNT,
};

struct scalar_info {
    const char *name;
    uint32_t size;
    bool is_signed;
    int fraction_bits; // 0 for an integer.
};

extern const struct scalar_info scalars[SCALAR_COUNT];

static inline bool is_float(enum scalar type) {
    return scalars[type].fraction_bits != 0;
}

// Sets of types, with a bit for each.
enum {
    BOOLS = 1 << BOOL,
    NARROW_INTEGERS = (1 << LONG) - (1 << CHAR),
    INTEGERS = (1 << HALF) - (1 << CHAR),
    REALS = 1 << HALF | 1 << FLOAT,
    FLOATS = REALS | 1 << BFLOAT,
    NUMBERS = INTEGERS | FLOATS,
};

// X(identifier, source, operand count, types). All operands have one type. So has the result,
// unless the operation is a comparison.
#define OPERATIONS(X)                               \
    X(ADD, "$0 + $1", 2, NUMBERS)                   \
    X(SUBTRACT, "$0 - $1", 2, NUMBERS)              \
    X(MULTIPLY, "$0 * $1", 2, NUMBERS)              \
    X(DIVIDE, "$0 / $1", 2, NUMBERS)                \
    X(NEGATE, "-$0", 1, NUMBERS)                    \
    X(REMAINDER, "$0 % $1", 2, INTEGERS)            \
    X(AND, "$0 & $1", 2, INTEGERS | BOOLS)          \
    X(OR, "$0 | $1", 2, INTEGERS | BOOLS)           \
    X(XOR, "$0 ^ $1", 2, INTEGERS | BOOLS)          \
    X(COMPLEMENT, "~$0", 1, INTEGERS)               \
    X(SHIFT_LEFT, "$0 << $1", 2, INTEGERS)          \
    X(SHIFT_RIGHT, "$0 >> $1", 2, INTEGERS)         \
    X(LEAST, "min($0, $1)", 2, INTEGERS | REALS)    \
    X(GREATEST, "max($0, $1)", 2, INTEGERS | REALS) \
    X(CLAMP, "clamp($0, $1, $2)", 3, INTEGERS)      \
    X(ABSOLUTE, "abs($0)", 1, INTEGERS | REALS)     \
    X(MULTIPLY_HIGH, "mulhi($0, $1)", 2, INTEGERS)  \
    X(COUNT_ONES, "popcount($0)", 1, INTEGERS)      \
    X(LEADING_ZEROS, "clz($0)", 1, INTEGERS)        \
    X(TRAILING_ZEROS, "ctz($0)", 1, INTEGERS)       \
    X(MIX, "$0 * 31u + $1", 2, 1 << UINT)           \
    X(FLOOR, "floor($0)", 1, REALS)                 \
    X(SQUARE_ROOT, "sqrt($0)", 1, REALS)            \
    X(MULTIPLY_ADD, "fma($0, $1, $2)", 3, REALS)    \
    X(EQUAL, "$0 == $1", 2, NUMBERS)                \
    X(UNEQUAL, "$0 != $1", 2, NUMBERS)              \
    X(LESS, "$0 < $1", 2, NUMBERS)                  \
    X(AT_LEAST, "$0 >= $1", 2, NUMBERS)

#define OPERATION_IDENTIFIER(identifier, ...) identifier,
enum operation {
    OPERATIONS(OPERATION_IDENTIFIER) OPERATION_COUNT,
    FIRST_COMPARISON = EQUAL,
};

struct operation_info {
    const char *source;
    uint32_t operand_count;
    uint32_t types;
};

extern const struct operation_info operations[OPERATION_COUNT];

// Cuts `bits` to the size of the type, and extends them again.
uint64_t wrap(enum scalar type, uint64_t bits);

long double to_real(enum scalar type, uint64_t value);
uint64_t from_real(enum scalar type, long double real); // To the nearest float, ties to even.
uint64_t convert(enum scalar from, uint64_t value, enum scalar to);

// False for a NaN, and for a bool that is neither 0 nor 1: Metal does not
// say what becomes of their bits.
bool is_portable(enum scalar type, uint64_t value);

// False if the operation has no one right result for these operands.
bool compute(enum operation operation, enum scalar type, const uint64_t operands[3],
             uint64_t *result);
