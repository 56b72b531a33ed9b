// Arithmetic and comparison. The IR defines every result, so what SPIR-V leaves undefined (a zero
// divisor, a long shift, a negative remainder) is spelt out.

#include "base/numbers/floats.h"
#include "ir/analysis/denormals.h"
#include "vulkan/spirv/values/values.h"
#include <math.h>

// Opcodes that are one instruction: of the core, for bool, or of the GLSL set.
static const struct {
    SpvOp core;
    SpvOp logical;
    enum GLSLstd450 glsl;
} direct[IR_OPCODE_COUNT] = {
    [IR_ADD] = {SpvOpIAdd},
    [IR_SUBTRACT] = {SpvOpISub},
    [IR_MULTIPLY] = {SpvOpIMul},
    [IR_MINIMUM_SIGNED] = {.glsl = GLSLstd450SMin},
    [IR_MINIMUM_UNSIGNED] = {.glsl = GLSLstd450UMin},
    [IR_MAXIMUM_SIGNED] = {.glsl = GLSLstd450SMax},
    [IR_MAXIMUM_UNSIGNED] = {.glsl = GLSLstd450UMax},
    [IR_SHIFT_LEFT] = {SpvOpShiftLeftLogical},
    [IR_SHIFT_RIGHT_SIGNED] = {SpvOpShiftRightArithmetic},
    [IR_SHIFT_RIGHT_UNSIGNED] = {SpvOpShiftRightLogical},
    [IR_AND] = {SpvOpBitwiseAnd, SpvOpLogicalAnd},
    [IR_OR] = {SpvOpBitwiseOr, SpvOpLogicalOr},
    [IR_XOR] = {SpvOpBitwiseXor, SpvOpLogicalNotEqual},
    [IR_NOT] = {SpvOpNot, SpvOpLogicalNot},
    [IR_EQUAL] = {SpvOpIEqual, SpvOpLogicalEqual},
    [IR_NOT_EQUAL] = {SpvOpINotEqual, SpvOpLogicalNotEqual},
    [IR_LESS_SIGNED] = {SpvOpSLessThan},
    [IR_LESS_UNSIGNED] = {SpvOpULessThan},
    [IR_LESS_EQUAL_SIGNED] = {SpvOpSLessThanEqual},
    [IR_LESS_EQUAL_UNSIGNED] = {SpvOpULessThanEqual},
    [IR_FLOAT_ADD] = {SpvOpFAdd},
    [IR_FLOAT_SUBTRACT] = {SpvOpFSub},
    [IR_FLOAT_MULTIPLY] = {SpvOpFMul},
    [IR_FLOAT_DIVIDE] = {SpvOpFDiv},
    [IR_NEGATE] = {SpvOpFNegate},
    [IR_ABSOLUTE] = {.glsl = GLSLstd450FAbs},
    [IR_SQUARE_ROOT] = {.glsl = GLSLstd450Sqrt},
    [IR_FLOOR] = {.glsl = GLSLstd450Floor},
    [IR_CEILING] = {.glsl = GLSLstd450Ceil},
    [IR_ROUND_TO_ZERO] = {.glsl = GLSLstd450Trunc},
    [IR_ROUND_TO_EVEN] = {.glsl = GLSLstd450RoundEven},
    [IR_FLOAT_MINIMUM] = {.glsl = GLSLstd450NMin},
    [IR_FLOAT_MAXIMUM] = {.glsl = GLSLstd450NMax},
    [IR_NATIVE_EXP2] = {.glsl = GLSLstd450Exp2},
    [IR_NATIVE_LOG2] = {.glsl = GLSLstd450Log2},
    [IR_NATIVE_SINE] = {.glsl = GLSLstd450Sin},
    [IR_NATIVE_COSINE] = {.glsl = GLSLstd450Cos},
    [IR_NATIVE_INVERSE_ROOT] = {.glsl = GLSLstd450InverseSqrt},
    [IR_FLOAT_EQUAL] = {SpvOpFOrdEqual},
    [IR_FLOAT_NOT_EQUAL] = {SpvOpFUnordNotEqual},
    [IR_FLOAT_LESS] = {SpvOpFOrdLessThan},
    [IR_FLOAT_LESS_EQUAL] = {SpvOpFOrdLessThanEqual},
    [IR_SELECT] = {SpvOpSelect, SpvOpSelect},
};

static spirv_id emit_direct(struct spirv_writer *writer, enum ir_opcode opcode, enum ir_type type,
                            bool is_logical, struct spirv_operands operands) {
    if (direct[opcode].glsl) {
        return spirv_glsl(writer, direct[opcode].glsl, spirv_type(writer, type), operands);
    }
    return spirv_instruction(writer, is_logical ? direct[opcode].logical : direct[opcode].core,
                             spirv_type(writer, type), operands);
}

spirv_id spirv_combine(struct spirv_emitter *emitter, enum ir_operation operation,
                       enum ir_type type, spirv_id a, spirv_id b) {
    static const enum ir_opcode opcodes[][2] = {
        [IR_OPERATION_ADD] = {IR_ADD, IR_FLOAT_ADD},
        [IR_OPERATION_MINIMUM_SIGNED] = {IR_MINIMUM_SIGNED, IR_FLOAT_MINIMUM},
        [IR_OPERATION_MINIMUM_UNSIGNED] = {IR_MINIMUM_UNSIGNED, IR_FLOAT_MINIMUM},
        [IR_OPERATION_MAXIMUM_SIGNED] = {IR_MAXIMUM_SIGNED, IR_FLOAT_MAXIMUM},
        [IR_OPERATION_MAXIMUM_UNSIGNED] = {IR_MAXIMUM_UNSIGNED, IR_FLOAT_MAXIMUM},
        [IR_OPERATION_AND] = {IR_AND},
        [IR_OPERATION_OR] = {IR_OR},
        [IR_OPERATION_XOR] = {IR_XOR},
        [IR_OPERATION_MULTIPLY] = {IR_MULTIPLY, IR_FLOAT_MULTIPLY},
        [IR_OPERATION_SUBTRACT] = {IR_SUBTRACT, IR_FLOAT_SUBTRACT},
    };
    return emit_direct(&emitter->writer, opcodes[operation][ir_is_float(type)], type,
                       type == IR_BOOL, OPERANDS(a, b));
}

static spirv_id exactly(struct spirv_writer *writer, spirv_id result) {
    spirv_decorate(writer, result, OPERANDS(SpvDecorationNoContraction));
    return result;
}

spirv_id spirv_multiply_add(struct spirv_emitter *emitter, spirv_id a, spirv_id b, spirv_id c) {
    struct spirv_writer *writer = &emitter->writer;
    if (!emitter->options->splits_multiply_add) {
        return exactly(writer, spirv_glsl(writer, GLSLstd450Fma, spirv_type(writer, IR_F32),
                                          OPERANDS(a, b, c)));
    }
    spirv_capability(writer, SpvCapabilityFloat64, NULL);
    spirv_id type = spirv_declare_type(writer, SpvOpTypeFloat, OPERANDS(64));
    spirv_id wide[] = {a, b, c};
    for (size_t i = 0; i < COUNT_OF(wide); i++) {
        wide[i] = spirv_instruction(writer, SpvOpFConvert, type, OPERANDS(wide[i]));
    }
    spirv_id product =
        exactly(writer, spirv_instruction(writer, SpvOpFMul, type, OPERANDS(wide[0], wide[1])));
    spirv_id sum =
        exactly(writer, spirv_instruction(writer, SpvOpFAdd, type, OPERANDS(product, wide[2])));
    return spirv_unary(writer, SpvOpFConvert, IR_F32, sum);
}

// Whether it divides by a power of two whose reciprocal is a normal float too.
static bool divides_by_power_of_two(const struct ir_instruction *at) {
    if (at->opcode != IR_FLOAT_DIVIDE || !ir_is_constant(at->operands[1])) {
        return false;
    }
    float divisor = float_from_bits(at->operands[1]->bits);
    return (at->operands[1]->bits & 0x7fffff) == 0 && isnormal(divisor) && isnormal(1 / divisor);
}

// Whether the driver flushes its operands and its result.
static bool is_flushed_by_driver(const struct spirv_emitter *emitter,
                                 const struct ir_instruction *at) {
    return emitter->options->flushes_arithmetic &&
           ((at->opcode >= IR_FLOAT_ADD && at->opcode <= IR_FLOAT_MULTIPLY) ||
            at->opcode == IR_MULTIPLY_ADD || divides_by_power_of_two(at));
}

static spirv_id emit_float(struct spirv_emitter *emitter, const struct ir_instruction *instruction,
                           const spirv_id *operands) {
    struct spirv_writer *writer = &emitter->writer;
    enum ir_opcode opcode = instruction->opcode;
    if (opcode == IR_MULTIPLY_ADD) {
        return spirv_multiply_add(emitter, operands[0], operands[1], operands[2]);
    }
    if (divides_by_power_of_two(instruction)) {
        float divisor = float_from_bits(instruction->operands[1]->bits);
        return exactly(writer, spirv_binary(writer, SpvOpFMul, IR_F32, operands[0],
                                            spirv_float(writer, 1 / divisor)));
    }
    bool is_precise = !emitter->shader->is_fast_math;
    if (opcode == IR_EXACT_DIVIDE || (opcode == IR_FLOAT_DIVIDE && is_precise)) {
        return spirv_exact_quotient(emitter, operands[0], operands[1]);
    }
    if (opcode == IR_EXACT_SQUARE_ROOT || (opcode == IR_SQUARE_ROOT && is_precise)) {
        return spirv_exact_root(emitter, operands[0]);
    }
    // A constant divisor is cheap to refine, and unpacking counts on 255 / 255 being exactly 1.
    if (opcode == IR_FLOAT_DIVIDE && ir_is_constant(instruction->operands[1])) {
        return spirv_refined_quotient(emitter, operands[0], operands[1]);
    }
    spirv_id result = emit_direct(writer, opcode, IR_F32, false,
                                  (struct spirv_operands){operands, instruction->operand_count});
    bool could_fuse = opcode >= IR_FLOAT_ADD && opcode <= IR_FLOAT_MULTIPLY;
    return could_fuse && !instruction->immediate.arithmetic.may_fuse ? exactly(writer, result)
                                                                     : result;
}

static spirv_id flushed(struct spirv_writer *writer, spirv_id number) {
    spirv_id bits = spirv_resize(writer, IR_I32, IR_F32, number);
    spirv_id is_tiny = spirv_with_uint(
        writer, SpvOpIEqual, spirv_with_uint(writer, SpvOpBitwiseAnd, bits, 0x7f800000), 0);
    spirv_id zero = spirv_with_uint(writer, SpvOpBitwiseAnd, bits, 0x80000000);
    return spirv_resize(writer, IR_F32, IR_I32, spirv_select(writer, IR_I32, is_tiny, zero, bits));
}

// For a driver that keeps denormals. Flushing every result would halve its speed, so a sum that
// cancels to a denormal is left until it is compared.
static spirv_id emit_flushing(struct spirv_emitter *emitter,
                              const struct ir_instruction *instruction, spirv_id *operands) {
    struct spirv_writer *writer = &emitter->writer;
    enum ir_opcode opcode = instruction->opcode;
    bool compares = instruction->results->type == IR_BOOL;
    bool keeps_bits = opcode == IR_NEGATE || opcode == IR_ABSOLUTE || opcode == IR_FLOAT_MINIMUM ||
                      opcode == IR_FLOAT_MAXIMUM;
    for (uint32_t i = 0; i < instruction->operand_count && !keeps_bits; i++) {
        const struct ir_value *operand = instruction->operands[i];
        if (ir_may_be_denormal(operand) || (compares && !ir_is_constant(operand))) {
            operands[i] = flushed(writer, operands[i]);
        }
    }
    if (compares) {
        return emit_direct(writer, opcode, IR_BOOL, false, OPERANDS(operands[0], operands[1]));
    }
    spirv_id result = emit_float(emitter, instruction, operands);
    bool scales =
        opcode == IR_FLOAT_MULTIPLY || opcode == IR_FLOAT_DIVIDE || opcode == IR_EXACT_DIVIDE;
    return scales ? flushed(writer, result) : result;
}

static spirv_id emit_division(struct spirv_writer *writer, const struct ir_instruction *instruction,
                              spirv_id a, spirv_id b) {
    enum ir_type type = instruction->results->type;
    enum ir_opcode opcode = instruction->opcode;
    bool is_signed = opcode == IR_DIVIDE_SIGNED || opcode == IR_REMAINDER_SIGNED;
    const struct ir_value *known =
        ir_is_constant(instruction->operands[1]) ? instruction->operands[1] : NULL;
    bool is_safe = known && known->bits != 0 && known->bits != ir_type_mask(type);
    spirv_id zero = spirv_constant(writer, type, 0);
    spirv_id one = spirv_constant(writer, type, 1);

    // Dividing by 0 or by -1 is done as multiplying by it.
    spirv_id is_special = 0;
    spirv_id divisor = b;
    if (!is_safe) {
        is_special = is_signed ? spirv_binary(writer, SpvOpULessThanEqual, IR_BOOL,
                                              spirv_binary(writer, SpvOpIAdd, type, b, one), one)
                               : spirv_binary(writer, SpvOpIEqual, IR_BOOL, b, zero);
        divisor = spirv_select(writer, type, is_special, one, b);
    }
    if (opcode == IR_REMAINDER_UNSIGNED) {
        return spirv_binary(writer, SpvOpUMod, type, a, divisor);
    }
    spirv_id quotient = spirv_binary(writer, is_signed ? SpvOpSDiv : SpvOpUDiv, type, a, divisor);
    if (opcode == IR_REMAINDER_SIGNED) {
        return spirv_binary(writer, SpvOpISub, type, a,
                            spirv_binary(writer, SpvOpIMul, type, quotient, divisor));
    }
    if (is_safe) {
        return quotient;
    }
    return spirv_select(writer, type, is_special,
                        is_signed ? spirv_binary(writer, SpvOpIMul, type, a, b) : zero, quotient);
}

static spirv_id shift_right_long(struct spirv_writer *writer, spirv_id value, uint32_t count) {
    return spirv_binary(writer, SpvOpShiftRightLogical, IR_I64, value, spirv_uint(writer, count));
}

// The high half of an unsigned 128-bit product, from four products of 32-bit halves.
static spirv_id multiply_high_long(struct spirv_writer *writer, spirv_id a, spirv_id b) {
    spirv_id mask = spirv_constant(writer, IR_I64, UINT32_MAX);
    spirv_id a_low = spirv_binary(writer, SpvOpBitwiseAnd, IR_I64, a, mask);
    spirv_id b_low = spirv_binary(writer, SpvOpBitwiseAnd, IR_I64, b, mask);
    spirv_id a_high = shift_right_long(writer, a, 32);
    spirv_id b_high = shift_right_long(writer, b, 32);
    spirv_id carry =
        shift_right_long(writer, spirv_binary(writer, SpvOpIMul, IR_I64, a_low, b_low), 32);
    spirv_id first = spirv_binary(writer, SpvOpIAdd, IR_I64,
                                  spirv_binary(writer, SpvOpIMul, IR_I64, a_high, b_low), carry);
    carry = spirv_binary(writer, SpvOpBitwiseAnd, IR_I64, first, mask);
    spirv_id second = spirv_binary(writer, SpvOpIAdd, IR_I64,
                                   spirv_binary(writer, SpvOpIMul, IR_I64, a_low, b_high), carry);
    spirv_id high = spirv_binary(writer, SpvOpIMul, IR_I64, a_high, b_high);
    high = spirv_binary(writer, SpvOpIAdd, IR_I64, high, shift_right_long(writer, first, 32));
    return spirv_binary(writer, SpvOpIAdd, IR_I64, high, shift_right_long(writer, second, 32));
}

static spirv_id emit_multiply_high(struct spirv_writer *writer, enum ir_type type, bool is_signed,
                                   const spirv_id *operands) {
    if (type != IR_I64) {
        SpvOp extend = is_signed ? SpvOpSConvert : SpvOpUConvert;
        spirv_id a = spirv_unary(writer, extend, IR_I64, operands[0]);
        spirv_id b = spirv_unary(writer, extend, IR_I64, operands[1]);
        spirv_id product = spirv_binary(writer, SpvOpIMul, IR_I64, a, b);
        return spirv_resize(writer, type, IR_I64,
                            shift_right_long(writer, product, ir_types[type].bits));
    }
    spirv_id high = multiply_high_long(writer, operands[0], operands[1]);
    for (int i = 0; i < 2 && is_signed; i++) {
        spirv_id sign = spirv_binary(writer, SpvOpShiftRightArithmetic, type, operands[i],
                                     spirv_uint(writer, 63));
        high = spirv_binary(writer, SpvOpISub, type, high,
                            spirv_binary(writer, SpvOpBitwiseAnd, type, sign, operands[1 - i]));
    }
    return high;
}

// The zeros before the first one in a word that has `bits` bits.
static spirv_id count_zeros(struct spirv_writer *writer, bool from_top, spirv_id word,
                            uint32_t bits) {
    spirv_id type = spirv_type(writer, IR_I32);
    spirv_id place = spirv_glsl(writer, from_top ? GLSLstd450FindUMsb : GLSLstd450FindILsb, type,
                                OPERANDS(word));
    if (from_top) {
        return spirv_binary(writer, SpvOpISub, IR_I32, spirv_uint(writer, bits - 1), place);
    }
    return spirv_glsl(writer, GLSLstd450UMin, type, OPERANDS(place, spirv_uint(writer, bits)));
}

// Vulkan has these for 32 bits only.
static spirv_id emit_bit_function(struct spirv_writer *writer, enum ir_opcode opcode,
                                  enum ir_type type, spirv_id value) {
    spirv_id words[2];
    uint32_t count = spirv_to_words(writer, type, value, words);
    uint32_t bits = MINIMUM(ir_types[type].bits, 32);
    spirv_id parts[2] = {0};
    for (uint32_t i = 0; i < count; i++) {
        if (opcode == IR_REVERSE_BITS) {
            spirv_id reversed = spirv_unary(writer, SpvOpBitReverse, IR_I32, words[count - 1 - i]);
            parts[i] = spirv_with_uint(writer, SpvOpShiftRightLogical, reversed, 32 - bits);
        } else if (opcode == IR_COUNT_ONES) {
            parts[i] = spirv_unary(writer, SpvOpBitCount, IR_I32, words[i]);
        } else {
            bool from_top = opcode == IR_LEADING_ZEROS;
            parts[i] = count_zeros(writer, from_top, words[from_top ? count - 1 - i : i], bits);
        }
    }
    if (opcode == IR_REVERSE_BITS) {
        return spirv_from_words(writer, type, parts);
    }
    spirv_id total =
        count == 1 ? parts[0] : spirv_binary(writer, SpvOpIAdd, IR_I32, parts[0], parts[1]);
    if (count == 2 && opcode != IR_COUNT_ONES) {
        total = spirv_select(writer, IR_I32, spirv_with_uint(writer, SpvOpIEqual, parts[0], 32),
                             total, parts[0]);
    }
    return spirv_resize(writer, type, IR_I32, total);
}

spirv_id spirv_emit_arithmetic(struct spirv_emitter *emitter,
                               const struct ir_instruction *instruction) {
    struct spirv_writer *writer = &emitter->writer;
    enum ir_opcode opcode = instruction->opcode;
    enum ir_type type = instruction->results->type;
    spirv_id operands[3];
    for (uint32_t i = 0; i < COUNT_OF(operands); i++) {
        operands[i] = spirv_operand(emitter, instruction, i);
    }
    enum ir_signature signature = ir_opcodes[opcode].signature;
    if (emitter->options->keeps_denormals && !is_flushed_by_driver(emitter, instruction) &&
        (signature == IR_SIGNATURE_FLOAT || signature == IR_SIGNATURE_COMPARE_FLOAT)) {
        return emit_flushing(emitter, instruction, operands);
    }
    if (signature == IR_SIGNATURE_FLOAT) {
        return emit_float(emitter, instruction, operands);
    }
    if (opcode == IR_MULTIPLY_HIGH_SIGNED || opcode == IR_MULTIPLY_HIGH_UNSIGNED) {
        return emit_multiply_high(writer, type, opcode == IR_MULTIPLY_HIGH_SIGNED, operands);
    }
    if (opcode >= IR_DIVIDE_SIGNED && opcode <= IR_REMAINDER_UNSIGNED) {
        return emit_division(writer, instruction, operands[0], operands[1]);
    }
    if (opcode >= IR_LEADING_ZEROS && opcode <= IR_REVERSE_BITS) {
        return emit_bit_function(writer, opcode, type, operands[0]);
    }
    if (opcode >= IR_SHIFT_LEFT && opcode <= IR_SHIFT_RIGHT_UNSIGNED) {
        const struct ir_value *count = instruction->operands[1];
        uint32_t mask = ir_types[type].bits - 1;
        operands[1] = ir_is_constant(count)
                          ? spirv_uint(writer, count->bits & mask)
                          : spirv_with_uint(writer, SpvOpBitwiseAnd,
                                            spirv_resize(writer, IR_I32, type, operands[1]), mask);
    }
    bool is_logical = instruction->operands[0]->type == IR_BOOL;
    if (is_logical && !direct[opcode].logical) {
        // An ordering. True is all ones, which is right for signed and unsigned alike.
        for (int i = 0; i < 2; i++) {
            operands[i] = spirv_select(writer, IR_I32, operands[i], spirv_uint(writer, UINT32_MAX),
                                       spirv_uint(writer, 0));
        }
        is_logical = false;
    }
    return emit_direct(writer, opcode, type, is_logical,
                       (struct spirv_operands){operands, instruction->operand_count});
}
