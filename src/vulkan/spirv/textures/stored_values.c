// Vulkan lets a device round a written texel either way. So the shader first rounds it as Apple's
// GPUs do, to a value that the format holds.
#include "vulkan/spirv/textures/texture_use.h"

#include "base/formats/pixel_format.h"
#include "vulkan/spirv/arguments.h"
#include "vulkan/spirv/values/values.h"
#include <math.h>

static spirv_id apply(struct spirv_writer *writer, enum GLSLstd450 function,
                      struct spirv_operands operands) {
    return spirv_glsl(writer, function, spirv_type(writer, IR_F32), operands);
}

static spirv_id compute(struct spirv_writer *writer, SpvOp opcode, spirv_id a, spirv_id b) {
    spirv_id result = spirv_binary(writer, opcode, IR_F32, a, b);
    spirv_decorate(writer, result, OPERANDS(SpvDecorationNoContraction));
    return result;
}

static spirv_id clamp(struct spirv_writer *writer, spirv_id value, float low, float high) {
    return apply(writer, GLSLstd450FClamp,
                 OPERANDS(value, spirv_float(writer, low), spirv_float(writer, high)));
}

// The sum's unit in the last place is 1, so the multiply-add rounds the exact product to an
// integer.
static spirv_id round_normalized(struct spirv_emitter *emitter, spirv_id value, float lowest,
                                 uint32_t bits) {
    struct spirv_writer *writer = &emitter->writer;
    float largest = (float)((1U << bits) - 1);
    spirv_id bias =
        spirv_float(writer, bits == 1 ? 0x1.800002p23F : 0x1.8p23F); // Ties go away from 0.
    spirv_id sum = spirv_multiply_add(emitter, clamp(writer, value, lowest, 1),
                                      spirv_float(writer, largest), bias);
    return compute(writer, SpvOpFMul, compute(writer, SpvOpFSub, sum, bias),
                   spirv_float(writer, 1 / largest));
}

spirv_id spirv_round_color(struct spirv_emitter *emitter, pw_pixel_format pixel_format,
                           uint32_t channel, spirv_id value) {
    struct spirv_writer *writer = &emitter->writer;
    const struct pixel_format *format = pixel_format_get(pixel_format);
    uint32_t bits = format->channels[channel].bits;
    bool is_signed = format->encoding == CHANNEL_SNORM;
    if (bits == 0 || (format->is_srgb && channel < 3) ||
        !(is_signed || format->encoding == CHANNEL_UNORM)) {
        return value;
    }
    spirv_id rounded = round_normalized(emitter, value, is_signed ? -1 : 0, bits - is_signed);
    return spirv_select(writer, IR_F32, spirv_unary(writer, SpvOpIsNan, IR_BOOL, value),
                        spirv_float(writer, 0), rounded);
}

// Rounds to a float with five bits of exponent and `bits` of mantissa. It does not clamp the range.
static spirv_id round_mantissa(struct spirv_writer *writer, spirv_id value, uint32_t bits,
                               enum GLSLstd450 rounding) {
    spirv_id exponent = spirv_with_uint(writer, SpvOpBitwiseAnd,
                                        spirv_resize(writer, IR_I32, IR_F32, value), 0x7f800000);
    exponent = spirv_glsl(writer, GLSLstd450UClamp, spirv_type(writer, IR_I32),
                          OPERANDS(exponent, spirv_uint(writer, (127 - 14) << 23),
                                   spirv_uint(writer, (127 + 15) << 23)));
    spirv_id step = spirv_with_uint(writer, SpvOpISub, exponent, bits << 23);
    spirv_id inverse = spirv_binary(writer, SpvOpISub, IR_I32, spirv_uint(writer, 254 << 23), step);
    spirv_id steps =
        compute(writer, SpvOpFMul, value, spirv_resize(writer, IR_F32, IR_I32, inverse));
    return compute(writer, SpvOpFMul, apply(writer, rounding, OPERANDS(steps)),
                   spirv_resize(writer, IR_F32, IR_I32, step));
}

static spirv_id round_small_float(struct spirv_writer *writer, spirv_id value, uint32_t bits,
                                  bool truncates) {
    uint32_t mantissa_bits = MINIMUM(bits - 5, 10);
    float largest = 65536 - ldexpf(1, 15 - (int)mantissa_bits);
    spirv_id rounded = round_mantissa(writer, value, mantissa_bits,
                                      truncates ? GLSLstd450Trunc : GLSLstd450RoundEven);
    spirv_id size = apply(writer, GLSLstd450FAbs, OPERANDS(value));
    float least_infinite = truncates || bits < 16 ? INFINITY : 65520;
    spirv_id overflows = spirv_binary(writer, SpvOpFOrdGreaterThanEqual, IR_BOOL, size,
                                      spirv_float(writer, least_infinite));
    return spirv_select(writer, IR_F32, overflows,
                        compute(writer, SpvOpFMul, value, spirv_float(writer, INFINITY)),
                        clamp(writer, rounded, -largest, largest));
}

spirv_id spirv_round_for_storage(const struct texture_use *use, uint32_t channel, spirv_id value) {
    struct spirv_writer *writer = use->writer;
    pw_pixel_format pixel_format = spirv_slot_options(use->emitter, use->slot).pixel_format;
    const struct pixel_format *format = pixel_format_get(pixel_format);
    if (format->encoding != CHANNEL_FLOAT && format->encoding != CHANNEL_SMALL_FLOAT) {
        return spirv_round_color(use->emitter, pixel_format, channel, value);
    }
    uint32_t flags = use->instruction->immediate.texture.flags;
    uint32_t bits = format->channels[channel].bits;
    if (bits == 0 || bits == (flags & IR_TEXEL_IS_HALF ? 16 : 32)) {
        return value;
    }
    bool truncates = !(flags & IR_TEXEL_ROUNDS_TO_EVEN);
    spirv_id rounded = bits < 32 ? round_small_float(writer, value, bits, truncates) : value;
    return spirv_select(writer, IR_F32, spirv_unary(writer, SpvOpIsNan, IR_BOOL, value),
                        spirv_float(writer, NAN), rounded);
}
