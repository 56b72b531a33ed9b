// Conversions between the IR's types, and to and from 32-bit words.

#include "vulkan/spirv/arguments.h"
#include "vulkan/spirv/memory/memory.h"
#include "vulkan/spirv/values/values.h"
#include <math.h>

static spirv_id from_bool(struct spirv_writer *writer, enum ir_type type, spirv_id value,
                          uint64_t truth) {
    spirv_id if_true = spirv_constant(writer, type, truth);
    return spirv_select(writer, type, value, if_true, spirv_constant(writer, type, 0));
}

uint32_t spirv_to_words(struct spirv_writer *writer, enum ir_type type, spirv_id value,
                        spirv_id *words) {
    if (type == IR_BOOL) {
        words[0] = from_bool(writer, IR_I32, value, 1);
        return 1;
    }
    if (type == IR_F16) {
        value = spirv_resize(writer, IR_I16, IR_F16, value);
        type = IR_I16;
    }
    words[0] = spirv_resize(writer, IR_I32, type, value);
    if (ir_type_size(type) < 8) {
        return 1;
    }
    words[1] = spirv_uint(writer, 0);
    if (spirv_representation(type) == IR_I64) {
        spirv_id high =
            spirv_binary(writer, SpvOpShiftRightLogical, IR_I64, value, spirv_uint(writer, 32));
        words[1] = spirv_resize(writer, IR_I32, IR_I64, high);
    }
    return 2;
}

spirv_id spirv_from_words(struct spirv_writer *writer, enum ir_type type, const spirv_id *words) {
    if (type == IR_BOOL) {
        return spirv_with_uint(writer, SpvOpINotEqual, words[0], 0);
    }
    if (type == IR_F16) {
        return spirv_resize(writer, IR_F16, IR_I16, spirv_resize(writer, IR_I16, IR_I32, words[0]));
    }
    if (spirv_representation(type) == IR_I64) {
        return spirv_unary(writer, SpvOpBitcast, IR_I64,
                           spirv_compose(writer, spirv_type(writer, IR_I32), words, 2));
    }
    return spirv_resize(writer, type, IR_I32, words[0]);
}

// Rounds to nearest even by carrying into the upper half, and keeps a NaN a NaN.
static spirv_id to_bfloat(struct spirv_writer *writer, spirv_id value) {
    spirv_id bits = spirv_resize(writer, IR_I32, IR_F32, value);
    spirv_id upper = spirv_with_uint(writer, SpvOpShiftRightLogical, bits, 16);
    spirv_id bias = spirv_with_uint(writer, SpvOpIAdd,
                                    spirv_with_uint(writer, SpvOpBitwiseAnd, upper, 1), 0x7fff);
    spirv_id rounded = spirv_with_uint(writer, SpvOpShiftRightLogical,
                                       spirv_binary(writer, SpvOpIAdd, IR_I32, bits, bias), 16);
    spirv_id magnitude = spirv_with_uint(writer, SpvOpBitwiseAnd, bits, 0x7fffffff);
    spirv_id is_nan = spirv_with_uint(writer, SpvOpUGreaterThan, magnitude, 0x7f800000);
    spirv_id quiet = spirv_with_uint(writer, SpvOpBitwiseOr, upper, 0x40);
    return spirv_resize(writer, IR_I16, IR_I32,
                        spirv_select(writer, IR_I32, is_nan, quiet, rounded));
}

// Rounds a float to half's precision by adding and taking away a number whose last place is half's.
// The conversion after it is then exact, so it does no harm if a driver folds that away.
static spirv_id round_like_half(struct spirv_writer *writer, spirv_id value) {
    spirv_id bits = spirv_resize(writer, IR_I32, IR_F32, value);
    spirv_id exponent =
        spirv_glsl(writer, GLSLstd450UClamp, spirv_type(writer, IR_I32),
                   OPERANDS(spirv_with_uint(writer, SpvOpBitwiseAnd, bits, 0x7f800000),
                            spirv_uint(writer, 0x38800000), spirv_uint(writer, 0x47800000)));
    spirv_id big = spirv_resize(writer, IR_F32, IR_I32,
                                spirv_with_uint(writer, SpvOpIAdd, exponent, 13 << 23));
    spirv_id size = spirv_glsl(writer, GLSLstd450FAbs, spirv_type(writer, IR_F32), OPERANDS(value));
    spirv_id sum = spirv_binary(writer, SpvOpFAdd, IR_F32, size, big);
    spirv_id rounded = spirv_binary(writer, SpvOpFSub, IR_F32, sum, big);
    spirv_decorate(writer, sum, OPERANDS(SpvDecorationNoContraction));
    spirv_decorate(writer, rounded, OPERANDS(SpvDecorationNoContraction));
    spirv_id overflows =
        spirv_binary(writer, SpvOpFOrdGreaterThan, IR_BOOL, rounded, spirv_float(writer, 65504));
    rounded = spirv_select(writer, IR_I32, overflows, spirv_uint(writer, 0x7f800000),
                           spirv_resize(writer, IR_I32, IR_F32, rounded));
    spirv_id sign = spirv_with_uint(writer, SpvOpBitwiseAnd, bits, 0x80000000);
    return spirv_resize(writer, IR_F32, IR_I32,
                        spirv_binary(writer, SpvOpBitwiseOr, IR_I32, rounded, sign));
}

// Whether a driver could trace a half back to a float that the shader narrowed. It cannot through
// memory to which the shader stores nothing that could hold one.
static bool may_have_been_float(const struct spirv_emitter *emitter, const struct ir_value *half) {
    while (ir_defined_by(half, IR_REINTERPRET) || ir_defined_by(half, IR_TRUNCATE)) {
        half = half->definition->operands[0];
    }
    const struct ir_instruction *load = ir_defined_by(half, IR_LOAD);
    return load ? emitter->stores_halves[spirv_is_own_memory(load->operands[0]->type)]
                : !ir_defined_by(half, IR_SHIFT_RIGHT_UNSIGNED) ||
                      may_have_been_float(emitter, half->definition->operands[0]);
}

// Hides a half's origin from the driver, by combining it with the lowest bit of an aligned address,
// which the driver cannot know to be zero.
static spirv_id hide_origin(struct spirv_emitter *emitter, spirv_id half) {
    struct spirv_writer *writer = &emitter->writer;
    spirv_id address = spirv_read_word(emitter, SPIRV_WORD_ZEROS_ADDRESS, 0);
    spirv_id zero =
        spirv_binary(writer, SpvOpBitwiseAnd, IR_I16, spirv_resize(writer, IR_I16, IR_I64, address),
                     spirv_constant(writer, IR_I16, 1));
    spirv_id bits = spirv_resize(writer, IR_I16, IR_F16, half);
    return spirv_resize(writer, IR_F16, IR_I16,
                        spirv_binary(writer, SpvOpBitwiseOr, IR_I16, bits, zero));
}

static spirv_id convert_float(struct spirv_emitter *emitter, enum ir_type to,
                              const struct ir_value *operand) {
    struct spirv_writer *writer = &emitter->writer;
    enum ir_type from = operand->type;
    spirv_id value = spirv_value(emitter, operand);
    if (to == IR_BF16) {
        return to_bfloat(writer, value);
    }
    if (from == IR_BF16) {
        spirv_id bits = spirv_resize(writer, IR_I32, IR_I16, value);
        return spirv_resize(writer, IR_F32, IR_I32,
                            spirv_with_uint(writer, SpvOpShiftLeftLogical, bits, 16));
    }
    if (emitter->options->rounds_halves_to_even) {
        value = from == IR_F16 && may_have_been_float(emitter, operand)
                    ? hide_origin(emitter, value)
                    : value;
    } else if (to == IR_F16 && !emitter->options->keeps_half_rounding) {
        value = round_like_half(writer, value);
    }
    spirv_id result = spirv_unary(writer, SpvOpFConvert, to, value);
    spirv_decorate(writer, result, OPERANDS(SpvDecorationNoContraction));
    return result;
}

// SPIR-V leaves values outside the integer's range undefined, so they are clamped first.
static spirv_id to_integer(struct spirv_writer *writer, enum ir_type type, bool is_signed,
                           spirv_id value) {
    spirv_id float_type = spirv_type(writer, IR_F32);
    float limit = ldexpf(1, ir_types[type].bits - is_signed);
    spirv_id raised = spirv_glsl(writer, GLSLstd450NMax, float_type,
                                 OPERANDS(value, spirv_float(writer, is_signed ? -limit : 0)));
    spirv_id result =
        spirv_unary(writer, is_signed ? SpvOpConvertFToS : SpvOpConvertFToU, type, raised);
    spirv_id is_too_large =
        spirv_binary(writer, SpvOpFOrdGreaterThanEqual, IR_BOOL, value, spirv_float(writer, limit));
    result = spirv_select(writer, type, is_too_large,
                          spirv_constant(writer, type, ir_type_mask(type) >> is_signed), result);
    if (!is_signed) {
        return result;
    }
    return spirv_select(writer, type, spirv_unary(writer, SpvOpIsNan, IR_BOOL, value),
                        spirv_constant(writer, type, 0), result);
}

// The half whose bits a word is, or NULL.
static const struct ir_value *half_in(const struct ir_value *word) {
    const struct ir_instruction *at = ir_defined_by(word, IR_EXTEND_UNSIGNED);
    at = at ? ir_defined_by(at->operands[0], IR_REINTERPRET) : NULL;
    return at && at->operands[0]->type == IR_F16 ? at->operands[0] : NULL;
}

spirv_id spirv_pack_halves(struct spirv_emitter *emitter, const struct ir_instruction *at) {
    struct spirv_writer *writer = &emitter->writer;
    for (int i = 0; i < 2 && at->opcode == IR_OR && at->results->type == IR_I32; i++) {
        const struct ir_instruction *shift = ir_defined_by(at->operands[i], IR_SHIFT_LEFT);
        bool is_upper =
            shift && ir_is_constant(shift->operands[1]) && shift->operands[1]->bits == 16;
        const struct ir_value *high = is_upper ? half_in(shift->operands[0]) : NULL;
        const struct ir_value *low = half_in(at->operands[1 - i]);
        if (low && high) {
            spirv_id halves[] = {spirv_value(emitter, low), spirv_value(emitter, high)};
            return spirv_unary(writer, SpvOpBitcast, IR_I32,
                               spirv_compose(writer, spirv_type(writer, IR_F16), halves, 2));
        }
    }
    return 0;
}

spirv_id spirv_emit_conversion(struct spirv_emitter *emitter,
                               const struct ir_instruction *instruction) {
    struct spirv_writer *writer = &emitter->writer;
    enum ir_type from = instruction->operands[0]->type;
    enum ir_type to = instruction->results->type;
    spirv_id value = spirv_operand(emitter, instruction, 0);
    switch (instruction->opcode) {
    case IR_EXTEND_SIGNED:
        return from == IR_BOOL ? from_bool(writer, to, value, UINT64_MAX)
                               : spirv_unary(writer, SpvOpSConvert, to, value);
    case IR_EXTEND_UNSIGNED:
        return from == IR_BOOL ? from_bool(writer, to, value, 1)
                               : spirv_resize(writer, to, from, value);
    case IR_FLOAT_CONVERT:
        return convert_float(emitter, to, instruction->operands[0]);
    case IR_SIGNED_TO_FLOAT:
        return spirv_unary(writer, SpvOpConvertSToF, to, value);
    case IR_UNSIGNED_TO_FLOAT:
        return spirv_unary(writer, SpvOpConvertUToF, to, value);
    case IR_FLOAT_TO_SIGNED:
    case IR_FLOAT_TO_UNSIGNED:
        return to_integer(writer, to, instruction->opcode == IR_FLOAT_TO_SIGNED, value);
    default:
        return spirv_resize(writer, to, from, value);
    }
}

void spirv_split(struct spirv_writer *writer, enum ir_type type, spirv_id value, uint32_t part_size,
                 spirv_id *parts) {
    enum ir_type whole = ir_integer_of_size(ir_type_size(type));
    value = spirv_resize(writer, whole, type, value);
    for (uint32_t i = 0; i < ir_type_size(type) / part_size; i++) {
        spirv_id shifted = i == 0 ? value
                                  : spirv_binary(writer, SpvOpShiftRightLogical, whole, value,
                                                 spirv_uint(writer, 8 * i * part_size));
        parts[i] = spirv_resize(writer, ir_integer_of_size(part_size), whole, shifted);
    }
}

spirv_id spirv_join(struct spirv_writer *writer, enum ir_type type, uint32_t part_size,
                    const spirv_id *parts) {
    enum ir_type whole = ir_integer_of_size(ir_type_size(type));
    enum ir_type part_type = ir_integer_of_size(part_size);
    spirv_id value = spirv_resize(writer, whole, part_type, parts[0]);
    for (uint32_t i = 1; i < ir_type_size(type) / part_size; i++) {
        spirv_id part = spirv_resize(writer, whole, part_type, parts[i]);
        part = spirv_binary(writer, SpvOpShiftLeftLogical, whole, part,
                            spirv_uint(writer, 8 * i * part_size));
        value = spirv_binary(writer, SpvOpBitwiseOr, whole, value, part);
    }
    return spirv_resize(writer, type, whole, value);
}
