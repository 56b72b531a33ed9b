#include "ir/fold.h"

#include "base/numbers/denormals.h"
#include "base/numbers/narrowing.h"
#include "ir/arithmetic.h"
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

#define RETURN_RESULT(opcode, operand_count, result) \
    case IR_##opcode:                                \
        return (result);

// The caller cuts the result to the width of its type.
// NOLINTNEXTLINE(readability-function-cognitive-complexity): it is one table.
static uint64_t fold_integer(enum ir_opcode opcode, enum ir_type type, uint64_t a, uint64_t b) {
    uint32_t width = ir_types[type].bits;
    switch (opcode) {
        IR_INTEGER_ARITHMETIC(RETURN_RESULT)
        IR_INTEGER_COMPARISONS(RETURN_RESULT)
    default:
        return 0;
    }
}

static float fold_float(enum ir_opcode opcode, float a, float b, float c) {
    switch (opcode) {
        IR_FLOAT_ARITHMETIC(RETURN_RESULT) // NOLINT(bugprone-branch-clone): the exact forms.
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

// The processor's own mode decides what is denormal, as it does when the shader runs.
static float fold_float_flushing(enum ir_opcode opcode, const volatile float *operands) {
    FLUSH_DENORMALS();
    volatile float result = fold_float(opcode, operands[0], operands[1], operands[2]);
    return result;
}

static float flushed(float value) {
    return fabsf(value) < FLT_MIN ? copysignf(0, value) : value;
}

static uint64_t fold_arithmetic(enum ir_opcode opcode, enum ir_type type, const float *operands) {
    if (opcode != IR_MULTIPLY_ADD || type == IR_F32) {
        return ir_bits_from_float(type, fold_float_flushing(opcode, operands));
    }
    return ir_bits_from_float(
        type, flushed(multiply_add_rounded_to_odd(flushed(operands[0]), flushed(operands[1]),
                                                  flushed(operands[2]))));
}

static bool fold_float_comparison(enum ir_opcode opcode, float a, float b) {
    switch (opcode) {
        IR_FLOAT_COMPARISONS(RETURN_RESULT)
    default:
        return false;
    }
}

static uint64_t float_to_integer(float a, enum ir_type type, bool is_signed) {
    uint64_t highest = ir_type_mask(type) >> is_signed;
    float limit = ldexpf(1, ir_types[type].bits - is_signed);
    return is_signed ? (uint64_t)IR_FLOAT_TO_SIGNED_RESULT(int64_t, highest, limit)
                     : IR_FLOAT_TO_UNSIGNED_RESULT(uint64_t, highest, limit);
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
        return to == IR_BOOL ? flushed(value) != 0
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
        *result = fold_arithmetic(opcode, result_type, floats);
        break;
    case IR_SIGNATURE_COMPARE_FLOAT:
        *result = fold_float_comparison(opcode, flushed(floats[0]), flushed(floats[1]));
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
