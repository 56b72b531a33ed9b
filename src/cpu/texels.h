// Converts vectors of texels or vertex attributes between their stored words and their channels.
//
// Word w of each lane's texel is in `words[w]`. A channel is a float, or an integer for an integer
// encoding. Given a constant format, each of these folds down to that format's few instructions.
#pragma once

#include "base/pixel_format.h"
#include "cpu/simd.h"

enum {
    // Everything below 2^-13 encodes as zero. From there to 1, the top 16 bits of a float select a
    // range that is narrow enough to hold at most one step between codes.
    CPU_SRGB_FIRST_RANGE = (127 - 13) << 7,
    CPU_SRGB_RANGE_COUNT = 13 << 7,
};

extern float cpu_srgb_decoded[256];
// A range's first code times 65536, plus what makes the float's low bits carry at the step.
extern uint32_t cpu_srgb_steps[CPU_SRGB_RANGE_COUNT];

SIMD_INLINE simd_int simd_encode_srgb(simd_float linear) {
    simd_int bits = (simd_int)simd_clamp_float(linear, 0x1p-13F, 0x1.fffffep-1F);
    return (simd_gather(cpu_srgb_steps, (bits >> 16) - CPU_SRGB_FIRST_RANGE) + (bits & 0xffff)) >>
           16;
}

// `field / largest`, correctly rounded like a division, in three multiplications.
SIMD_INLINE simd_float simd_normalize(simd_int field, uint32_t largest) {
    simd_float value = simd_to_float(field);
#if SIMD_WIDTH > 4
    simd_float reciprocal = simd_splat_float(1 / (float)largest);
    simd_float estimate = value * reciprocal;
    simd_float remainder = simd_multiply_add(estimate, simd_splat_float(-(float)largest), value);
    return simd_multiply_add(remainder, reciprocal, estimate);
#else
    return value / (float)largest;
#endif
}

SIMD_INLINE simd_float simd_power_of_two(simd_int exponent) {
    return (simd_float)((exponent + 127) << 23);
}

SIMD_INLINE simd_int simd_decode_channel(struct channel channel, enum channel_encoding encoding,
                                         bool is_srgb, const simd_int words[4]) {
    simd_int word = words[channel.offset / 32];
    if (channel.bits == 32) {
        return word;
    }
    uint32_t largest = (1U << channel.bits) - 1;
    simd_int field = (simd_int)((simd_uint)word >> channel.offset % 32 & largest);
    int32_t sign = 1 << (channel.bits - 1);
    switch (encoding) {
    case CHANNEL_UNORM:
        return is_srgb ? simd_gather(cpu_srgb_decoded, field)
                       : (simd_int)simd_normalize(field, largest);
    case CHANNEL_SNORM:
        field = simd_maximum((field ^ sign) - sign, simd_splat(1 - sign));
        return (simd_int)simd_normalize(field, largest >> 1);
    case CHANNEL_SINT:
        return (field ^ sign) - sign;
    case CHANNEL_FLOAT:
        return (simd_int)simd_from_half(field);
    case CHANNEL_SMALL_FLOAT:
        return (simd_int)simd_from_half(field << (15 - channel.bits));
    case CHANNEL_SHARED_EXPONENT:
        return (simd_int)(simd_to_float(field) *
                          simd_power_of_two((simd_int)((simd_uint)word >> 27) - 24));
    default:
        return field;
    }
}

// Channels that the format lacks come from (0, 0, 0, 1).
SIMD_INLINE void simd_decode_channels(const struct channel layout[4],
                                      enum channel_encoding encoding, bool is_srgb,
                                      const simd_int words[4], simd_int channels[4]) {
    int32_t one = channel_encoding_is_integer(encoding) ? 1 : (int32_t)float_to_bits(1);
#pragma GCC unroll 4
    for (int c = 0; c < 4; c++) {
        channels[c] = layout[c].bits
                          ? simd_decode_channel(layout[c], encoding, is_srgb && c < 3, words)
                          : simd_splat(c == 3 ? one : 0);
    }
}

SIMD_INLINE void simd_decode_texels(const struct pixel_format *format, const simd_int words[4],
                                    simd_int channels[4]) {
    simd_decode_channels(format->channels, format->encoding, format->is_srgb, words, channels);
}

// To nearest even. Negative numbers become zero, and finite ones stay finite.
SIMD_INLINE simd_int simd_encode_small_float(simd_float value, int mantissa_bits) {
    int dropped = 23 - mantissa_bits;
    float largest = 65536 - (float)(32768 >> mantissa_bits);
    simd_float finite = simd_clamp_float(value, 0, largest);
    simd_int bits = (simd_int)finite;
    simd_int normal =
        (bits + ((1 << (dropped - 1)) - 1) + (bits >> dropped & 1) - (112 << 23)) >> dropped;
    simd_int subnormal = simd_round_to_int(simd_minimum_float(finite, simd_splat_float(1)) *
                                           (float)(16384 << mantissa_bits));
    simd_int infinity = simd_splat(31 << mantissa_bits);
    simd_int code = simd_select(finite < 0x1p-14F, subnormal, normal);
    code = simd_select(value == __builtin_inff(), infinity, code);
    simd_int is_nan = (simd_int)simd_absolute(value) > 0x7f800000;
    return simd_select(is_nan, infinity | 1 << (mantissa_bits - 1), code);
}

SIMD_INLINE simd_int simd_encode_shared_exponent(const simd_int channels[4]) {
    simd_float values[3];
    simd_float largest = simd_splat_float(0x1p-16F);
    for (int c = 0; c < 3; c++) {
        values[c] = simd_clamp_float((simd_float)channels[c], 0, 65408);
        largest = simd_maximum_float(largest, values[c]);
    }
    // Adding half of the mantissa's last place carries into the exponent if rounding will.
    simd_int exponent = (((simd_int)largest + (1 << 14)) >> 23) - 111;
    simd_uint word = (simd_uint)exponent << 27;
    for (int c = 0; c < 3; c++) {
        word |= (simd_uint)simd_to_int(values[c] * simd_power_of_two(24 - exponent) + 0.5F)
                << 9 * c;
    }
    return (simd_int)word;
}

// Values that do not fit are clamped, and a NaN in a normalised channel becomes zero.
SIMD_INLINE simd_int simd_encode_channel(uint32_t bits, enum channel_encoding encoding,
                                         bool is_srgb, simd_int value) {
    if (bits == 32) {
        return value;
    }
    int32_t largest = (1 << bits) - 1;
    int32_t largest_signed = largest >> 1;
    simd_float number = (simd_float)value;
    switch (encoding) {
    case CHANNEL_UNORM:
        return is_srgb ? simd_encode_srgb(number)
                       : simd_round_to_int(simd_clamp_float(number, 0, 1) * (float)largest);
    case CHANNEL_SNORM:
        number = (simd_float)(value & ((value & INT32_MAX) <= 0x7f800000));
        return simd_round_to_int(simd_clamp_float(number, -1, 1) * (float)largest_signed) & largest;
    case CHANNEL_UINT:
        return simd_select((simd_uint)value > (uint32_t)largest, simd_splat(largest), value);
    case CHANNEL_SINT:
        return simd_clamp(value, simd_splat(~largest_signed), simd_splat(largest_signed)) & largest;
    case CHANNEL_SMALL_FLOAT:
        return simd_encode_small_float(number, (int)bits - 5);
    default:
        return simd_to_half(number);
    }
}

SIMD_INLINE void simd_encode_texels(const struct pixel_format *format, const simd_int channels[4],
                                    simd_int words[4]) {
    words[0] = words[1] = words[2] = words[3] = simd_splat(0);
    if (format->encoding == CHANNEL_SHARED_EXPONENT) {
        words[0] = simd_encode_shared_exponent(channels);
        return;
    }
#pragma GCC unroll 4
    for (int c = 0; c < 4; c++) {
        struct channel channel = format->channels[c];
        if (channel.bits) {
            simd_int field = simd_encode_channel(channel.bits, format->encoding,
                                                 format->is_srgb && c < 3, channels[c]);
            words[channel.offset / 32] |= (simd_int)((simd_uint)field << channel.offset % 32);
        }
    }
}
