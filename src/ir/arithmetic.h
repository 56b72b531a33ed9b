// What each arithmetic opcode computes for one thread, as a C expression. The constant folder
// evaluates these once, and the CPU device's interpreter in loops that the C compiler vectorises.
// So they avoid branches and calls where they can.
#pragma once

#include "base/numbers/floats.h"
#include "ir/ir.h"
#include <math.h>

// ---- Integers

// In these expressions `a` and `b` are the operands, extended with zeros to a uint32_t or a
// uint64_t, and `width` is the number of their bits. The caller cuts the result to its type.
#define IR_SIGNED(value)                                                               \
    _Generic((value), uint32_t                                                         \
             : (int32_t)((uint32_t)(value) << (-width & 31)) >> (-width & 31), default \
             : (int64_t)((uint64_t)(value) << (-width & 63)) >> (-width & 63))

// No processor divides vectors of integers. In a float with more bits than the operands have, the
// rounded quotient never reaches the next integer, so truncating it is exact.
#define IR_QUOTIENT(x, y) \
    (sizeof(x) == sizeof(uint32_t) ? (__typeof__(x))((double)(x) / (y)) : (x) / (y))

// 1 stands in for the divisors that can trap. That gives the right remainder as it is.
#define IR_UNSIGNED_DIVISOR (b == 0 ? 1 : b)
#define IR_SIGNED_DIVISOR (b == 0 || IR_SIGNED(b) == -1 ? 1 : IR_SIGNED(b))
#define IR_UNSIGNED_QUOTIENT IR_QUOTIENT(a, IR_UNSIGNED_DIVISOR)
#define IR_SIGNED_QUOTIENT ((__typeof__(a))IR_QUOTIENT(IR_SIGNED(a), IR_SIGNED_DIVISOR))

#define IR_HIGH_PRODUCT(x, y, twice_32, twice_64)                                          \
    (sizeof(x) == sizeof(uint32_t) ? (uint64_t)((twice_32)(x) * (y) >> MINIMUM(width, 32)) \
                                   : (uint64_t)((twice_64)(x) * (y) >> width))

static inline uint64_t ir_reverse_bits(uint64_t bits) {
    bits = __builtin_bswap64(bits);
    bits = (bits & 0x0f0f0f0f0f0f0f0f) << 4 | (bits >> 4 & 0x0f0f0f0f0f0f0f0f);
    bits = (bits & 0x3333333333333333) << 2 | (bits >> 2 & 0x3333333333333333);
    return (bits & 0x5555555555555555) << 1 | (bits >> 1 & 0x5555555555555555);
}

// X(opcode, operand count, result)
// clang-format off
#define IR_INTEGER_ARITHMETIC(X) \
    X(ADD,      2, a + b) \
    X(SUBTRACT, 2, a - b) \
    X(MULTIPLY, 2, a * b) \
    X(MULTIPLY_HIGH_SIGNED,   2, IR_HIGH_PRODUCT(IR_SIGNED(a), IR_SIGNED(b), int64_t, __int128)) \
    X(MULTIPLY_HIGH_UNSIGNED, 2, IR_HIGH_PRODUCT(a, b, uint64_t, unsigned __int128)) \
    X(DIVIDE_SIGNED,      2, b == 0 ? 0 : IR_SIGNED(b) == -1 ? -a : IR_SIGNED_QUOTIENT) \
    X(DIVIDE_UNSIGNED,    2, b == 0 ? 0 : IR_UNSIGNED_QUOTIENT) \
    X(REMAINDER_SIGNED,   2, a - IR_SIGNED_QUOTIENT * IR_SIGNED_DIVISOR) \
    X(REMAINDER_UNSIGNED, 2, a - IR_UNSIGNED_QUOTIENT * IR_UNSIGNED_DIVISOR) \
    X(MINIMUM_SIGNED,     2, MINIMUM(IR_SIGNED(a), IR_SIGNED(b))) \
    X(MINIMUM_UNSIGNED,   2, MINIMUM(a, b)) \
    X(MAXIMUM_SIGNED,     2, MAXIMUM(IR_SIGNED(a), IR_SIGNED(b))) \
    X(MAXIMUM_UNSIGNED,   2, MAXIMUM(a, b)) \
    X(SHIFT_LEFT,           2, a << (b & (width - 1))) \
    X(SHIFT_RIGHT_SIGNED,   2, IR_SIGNED(a) >> (b & (width - 1))) \
    X(SHIFT_RIGHT_UNSIGNED, 2, a >> (b & (width - 1))) \
    X(LEADING_ZEROS,  1, a ? __builtin_clzll(a) - (64 - width) : width) \
    X(TRAILING_ZEROS, 1, a ? (uint32_t)__builtin_ctzll(a) : width) \
    X(COUNT_ONES,     1, __builtin_popcountll(a)) \
    X(REVERSE_BITS,   1, ir_reverse_bits(a) >> (64 - width)) \
    X(AND, 2, a & b) \
    X(OR,  2, a | b) \
    X(XOR, 2, a ^ b) \
    X(NOT, 1, ~a)

#define IR_INTEGER_COMPARISONS(X) \
    X(EQUAL,               2, a == b) \
    X(NOT_EQUAL,           2, a != b) \
    X(LESS_SIGNED,         2, IR_SIGNED(a) < IR_SIGNED(b)) \
    X(LESS_UNSIGNED,       2, a < b) \
    X(LESS_EQUAL_SIGNED,   2, IR_SIGNED(a) <= IR_SIGNED(b)) \
    X(LESS_EQUAL_UNSIGNED, 2, a <= b)

// ---- Floats: `a`, `b` and `c` are of type float.

#define IR_FLOAT_ARITHMETIC(X) \
    X(FLOAT_ADD,         2, a + b) \
    X(FLOAT_SUBTRACT,    2, a - b) \
    X(FLOAT_MULTIPLY,    2, a * b) \
    X(FLOAT_DIVIDE,      2, a / b) \
    X(EXACT_DIVIDE,      2, a / b) \
    X(MULTIPLY_ADD,      3, fmaf(a, b, c)) \
    X(NEGATE,            1, -a) \
    X(ABSOLUTE,          1, fabsf(a)) \
    X(SQUARE_ROOT,       1, sqrtf(a)) \
    X(EXACT_SQUARE_ROOT, 1, sqrtf(a)) \
    X(FLOOR,             1, floorf(a)) \
    X(CEILING,           1, ceilf(a)) \
    X(ROUND_TO_ZERO,     1, truncf(a)) \
    X(ROUND_TO_EVEN,     1, nearbyintf(a)) \
    X(FLOAT_MINIMUM,     2, (a < b) | isunordered(b, b) ? a : b) \
    X(FLOAT_MAXIMUM,     2, (a > b) | isunordered(b, b) ? a : b)

#define IR_FLOAT_COMPARISONS(X) \
    X(FLOAT_EQUAL,      2, a == b) \
    X(FLOAT_NOT_EQUAL,  2, a != b) \
    X(FLOAT_LESS,       2, a < b) \
    X(FLOAT_LESS_EQUAL, 2, a <= b)
// clang-format on

// The float `a` as an integer of `width` bits, held in the C type `integer`. `highest` is the
// largest such integer, and `limit` one more than that, as a float.
#define IR_FLOAT_TO_SIGNED_RESULT(integer, highest, limit) \
    (a >= (limit)   ? (integer)(highest)                   \
     : a > -(limit) ? (integer)a                           \
     : a < 0        ? ~(integer)(highest)                  \
                    : 0)
#define IR_FLOAT_TO_UNSIGNED_RESULT(integer, highest, limit) \
    (a >= (limit) ? (integer)(highest) : a > 0 ? (integer)a : 0)

// ---- SIMD-group reductions and scans

// The opcode that combines two values.
static inline enum ir_opcode ir_combining_opcode(enum ir_operation operation, enum ir_type type) {
    static const enum ir_opcode opcodes[][2] = {
        [IR_OPERATION_ADD] = {IR_ADD, IR_FLOAT_ADD},
        [IR_OPERATION_MINIMUM_SIGNED] = {IR_MINIMUM_SIGNED, IR_FLOAT_MINIMUM},
        [IR_OPERATION_MINIMUM_UNSIGNED] = {IR_MINIMUM_UNSIGNED},
        [IR_OPERATION_MAXIMUM_SIGNED] = {IR_MAXIMUM_SIGNED, IR_FLOAT_MAXIMUM},
        [IR_OPERATION_MAXIMUM_UNSIGNED] = {IR_MAXIMUM_UNSIGNED},
        [IR_OPERATION_AND] = {IR_AND},
        [IR_OPERATION_OR] = {IR_OR},
        [IR_OPERATION_XOR] = {IR_XOR},
        [IR_OPERATION_MULTIPLY] = {IR_MULTIPLY, IR_FLOAT_MULTIPLY},
    };
    return opcodes[operation][ir_is_float(type)];
}

// The bits of what changes nothing when it is combined with a value. A float is an IR_F32.
static inline uint64_t ir_identity_of(enum ir_operation operation, enum ir_type type) {
    if (type == IR_F32) {
        float other = operation == IR_OPERATION_MULTIPLY ? 1 : NAN;
        return float_to_bits(operation == IR_OPERATION_ADD ? -0.0F : other);
    }
    uint64_t ones = ir_type_mask(type);
    uint64_t identities[IR_OPERATION_MULTIPLY + 1] = {
        [IR_OPERATION_MINIMUM_SIGNED] = ones >> 1,
        [IR_OPERATION_MINIMUM_UNSIGNED] = ones,
        [IR_OPERATION_MAXIMUM_SIGNED] = ones ^ ones >> 1,
        [IR_OPERATION_AND] = ones,
        [IR_OPERATION_MULTIPLY] = 1,
    };
    return identities[operation];
}
