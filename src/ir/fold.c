#include "ir/fold.h"

#include "base/narrowing.h"
#include <float.h>
#include <math.h>

int64_t ir_bits_to_signed(enum ir_type type, uint64_t bits) {
    uint32_t unused = 64 - ir_types[type].bits;
    return (int64_t)(bits << unused) >> unused;
}

float ir_bits_to_float(enum ir_type type, uint64_t bits) {
    if (type == IR_F32) {
        return float_from_bits((uint32_t)bits);
    }
    return type == IR_F16 ? half_to_float((uint16_t)bits) : bfloat_to_float((uint16_t)bits);
}

uint64_t ir_bits_from_float(enum ir_type type, float value) {
    if (type == IR_F32) {
        return float_to_bits(value);
    }
    return type == IR_F16 ? half_from_float(value) : bfloat_from_float(value);
}

static uint64_t reverse_bits(uint64_t bits, uint32_t width) {
    uint64_t reversed = 0;
    for (uint32_t i = 0; i < width; i++) {
        reversed = reversed << 1 | (bits >> i & 1);
    }
    return reversed;
}

static uint64_t fold_division(enum ir_opcode opcode, enum ir_type type, uint64_t a, uint64_t b) {
    int64_t signed_a = ir_bits_to_signed(type, a);
    int64_t signed_b = ir_bits_to_signed(type, b);
    if (b == 0) {
        return 0;
    }
    switch (opcode) {
    case IR_DIVIDE_SIGNED:
        return signed_b == -1 ? -a : (uint64_t)(signed_a / signed_b);
    case IR_REMAINDER_SIGNED:
        return signed_b == -1 ? 0 : (uint64_t)(signed_a % signed_b);
    case IR_DIVIDE_UNSIGNED:
        return a / b;
    default:
        return a % b;
    }
}

// The caller cuts the result to the width of its type.
static uint64_t fold_integer(enum ir_opcode opcode, enum ir_type type, uint64_t a, uint64_t b) {
    uint32_t width = ir_types[type].bits;
    int64_t signed_a = ir_bits_to_signed(type, a);
    int64_t signed_b = ir_bits_to_signed(type, b);
    switch (opcode) {
    case IR_ADD:
        return a + b;
    case IR_SUBTRACT:
        return a - b;
    case IR_MULTIPLY:
        return a * b;
    case IR_MULTIPLY_HIGH_SIGNED:
        return (uint64_t)((__int128)signed_a * signed_b >> width);
    case IR_MULTIPLY_HIGH_UNSIGNED:
        return (uint64_t)((unsigned __int128)a * b >> width);
    case IR_MINIMUM_SIGNED:
        return signed_a < signed_b ? a : b;
    case IR_MINIMUM_UNSIGNED:
        return MINIMUM(a, b);
    case IR_MAXIMUM_SIGNED:
        return signed_a > signed_b ? a : b;
    case IR_MAXIMUM_UNSIGNED:
        return MAXIMUM(a, b);
    case IR_SHIFT_LEFT:
        return a << b % width;
    case IR_SHIFT_RIGHT_SIGNED:
        return (uint64_t)(signed_a >> b % width);
    case IR_SHIFT_RIGHT_UNSIGNED:
        return a >> b % width;
    case IR_LEADING_ZEROS:
        return a ? __builtin_clzll(a) - (64 - width) : width;
    case IR_TRAILING_ZEROS:
        return a ? (uint32_t)__builtin_ctzll(a) : width;
    case IR_COUNT_ONES:
        return __builtin_popcountll(a);
    case IR_REVERSE_BITS:
        return reverse_bits(a, width);
    case IR_AND:
        return a & b;
    case IR_OR:
        return a | b;
    case IR_XOR:
        return a ^ b;
    case IR_NOT:
        return ~a;
    case IR_EQUAL:
        return a == b;
    case IR_NOT_EQUAL:
        return a != b;
    case IR_LESS_SIGNED:
        return signed_a < signed_b;
    case IR_LESS_UNSIGNED:
        return a < b;
    case IR_LESS_EQUAL_SIGNED:
        return signed_a <= signed_b;
    case IR_LESS_EQUAL_UNSIGNED:
        return a <= b;
    default:
        return fold_division(opcode, type, a, b);
    }
}

static float fold_float(enum ir_opcode opcode, float a, float b, float c) {
    switch (opcode) {
    case IR_FLOAT_ADD:
        return a + b;
    case IR_FLOAT_SUBTRACT:
        return a - b;
    case IR_FLOAT_MULTIPLY:
        return a * b;
    case IR_FLOAT_DIVIDE:
    case IR_EXACT_DIVIDE:
        return a / b;
    case IR_MULTIPLY_ADD:
        return fmaf(a, b, c);
    case IR_NEGATE:
        return -a;
    case IR_ABSOLUTE:
        return fabsf(a);
    case IR_SQUARE_ROOT:
    case IR_EXACT_SQUARE_ROOT:
        return sqrtf(a);
    case IR_FLOOR:
        return floorf(a);
    case IR_CEILING:
        return ceilf(a);
    case IR_ROUND_TO_ZERO:
        return truncf(a);
    case IR_ROUND_TO_EVEN:
        return nearbyintf(a);
    case IR_FLOAT_MINIMUM:
        return a < b || isnan(b) ? a : b;
    case IR_FLOAT_MAXIMUM:
        return a > b || isnan(b) ? a : b;
    case IR_NATIVE_EXP2:
        return exp2f(a);
    case IR_NATIVE_LOG2:
        return log2f(a);
    case IR_NATIVE_SINE:
        return sinf(a);
    case IR_NATIVE_COSINE:
        return cosf(a);
    default:
        return 1 / sqrtf(a);
    }
}

// For a half or a bfloat, which `ir_bits_from_float` then rounds. In a double the product is exact,
// and so is the error of the sum.
static float multiply_add_rounded_to_odd(float a, float b, float c) {
    double product = (double)a * b;
    double sum = product + c;
    double part = sum - c;
    double error = (product - part) + (c - (sum - part));
    bool only_looks_exact = (float)sum == sum && fabs(error) > 0;
    return float_rounded_to_odd(only_looks_exact ? nextafter(sum, error * INFINITY) : sum);
}

static bool fold_float_comparison(enum ir_opcode opcode, float a, float b) {
    switch (opcode) {
    case IR_FLOAT_EQUAL:
        return a == b;
    case IR_FLOAT_NOT_EQUAL:
        return a != b;
    case IR_FLOAT_LESS:
        return a < b;
    default:
        return a <= b;
    }
}

static uint64_t float_to_integer(float value, enum ir_type type, bool is_signed) {
    uint64_t highest = ir_type_mask(type) >> is_signed;
    float limit = ldexpf(1, ir_types[type].bits - is_signed);
    if (isnan(value) || (value <= 0 && !is_signed)) {
        return 0;
    }
    if (fabsf(value) >= limit) {
        return value > 0 ? highest : ~highest;
    }
    return is_signed ? (uint64_t)(int64_t)value : (uint64_t)value;
}

static uint64_t integer_to_float(uint64_t magnitude, bool is_negative, enum ir_type type) {
    if (type != IR_F32) {
        // Rounds to odd in 24 bits, so that the float is exact and is no tie that the integer was
        // not.
        uint64_t dropped = UINT64_MAX >> FLT_MANT_DIG >> __builtin_clzll(magnitude | 1);
        magnitude = (magnitude | ((magnitude & dropped) + dropped)) & ~dropped;
    }
    return ir_bits_from_float(type, is_negative ? -(float)magnitude : (float)magnitude);
}

uint64_t ir_fold_convert(uint64_t bits, enum ir_type from, bool from_signed, enum ir_type to,
                         bool to_signed) {
    if (from == to) {
        return bits;
    }
    if (ir_is_float(from)) {
        float value = ir_bits_to_float(from, bits);
        if (ir_is_float(to)) {
            return ir_bits_from_float(to, value);
        }
        return to == IR_BOOL ? value != 0
                             : float_to_integer(value, to, to_signed) & ir_type_mask(to);
    }
    from_signed &= from != IR_BOOL;
    int64_t extended = ir_bits_to_signed(from, bits);
    if (ir_is_float(to)) {
        bool is_negative = from_signed && extended < 0;
        return integer_to_float(is_negative ? -(uint64_t)extended : bits, is_negative, to);
    }
    return to == IR_BOOL ? bits != 0 : (from_signed ? (uint64_t)extended : bits) & ir_type_mask(to);
}

static uint64_t fold_conversion(enum ir_opcode opcode, enum ir_type to, enum ir_type from,
                                uint64_t bits) {
    if (opcode == IR_REINTERPRET) {
        return bits;
    }
    if (opcode == IR_EXTEND_SIGNED) {
        return (uint64_t)ir_bits_to_signed(from, bits);
    }
    return ir_fold_convert(bits, from, opcode == IR_SIGNED_TO_FLOAT, to,
                           opcode == IR_FLOAT_TO_SIGNED);
}

bool ir_fold(enum ir_opcode opcode, enum ir_type result_type, enum ir_type operand_type,
             const uint64_t *operands, uint64_t *result) {
    const struct ir_opcode_info *info = &ir_opcodes[opcode];
    if (info->signature == IR_SIGNATURE_SPECIAL || !(info->flags & IR_PURE)) {
        return false;
    }
    uint64_t bits[3] = {0};
    float floats[3] = {0};
    for (int i = 0; i < info->operand_count; i++) {
        bits[i] = operands[i];
        floats[i] = ir_is_float(operand_type) ? ir_bits_to_float(operand_type, bits[i]) : 0;
    }
    switch (info->signature) {
    case IR_SIGNATURE_FLOAT:
        *result = ir_bits_from_float(
            result_type, opcode == IR_MULTIPLY_ADD && result_type != IR_F32
                             ? multiply_add_rounded_to_odd(floats[0], floats[1], floats[2])
                             : fold_float(opcode, floats[0], floats[1], floats[2]));
        break;
    case IR_SIGNATURE_COMPARE_FLOAT:
        *result = fold_float_comparison(opcode, floats[0], floats[1]);
        break;
    case IR_SIGNATURE_CONVERT:
        *result = fold_conversion(opcode, result_type, operand_type, bits[0]);
        break;
    default:
        *result = fold_integer(opcode, operand_type, bits[0], bits[1]);
    }
    *result &= ir_type_mask(result_type);
    return true;
}
