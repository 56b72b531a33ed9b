// base/formats/texel.h for a vector of texels, held as up to four 32-bit words a lane. For *_simd.c
// files. Channels are `simd_float` even in an integer format, where only their bits count.
#pragma once

#include "base/formats/texel.h"
#include "cpu/simd_choices.h"
#include "cpu/texture/layouts.h"
#include "cpu/texture/srgb.h"

// The correctly rounded `value / divisor` for an integer `value`, without a division.
SIMD_INLINE simd_float texel_divide(simd_float value, double divisor) {
    float high = (float)(1 / divisor);
    float low = (float)(1 / divisor - high);
    return simd_multiply_add(value, simd_splat_float(high), value * low);
}

SIMD_INLINE simd_float texel_one(const struct pixel_format *format) {
    return channel_encoding_is_integer(format->encoding) ? (simd_float)simd_splat(1)
                                                         : simd_splat_float(1);
}

SIMD_INLINE simd_float texel_decode_unorm(simd_int code, uint32_t bits) {
    if (bits == 8) {
        return texel_divide(simd_to_float(code), 255);
    }
    return simd_to_float(code) / (float)((1U << bits) - 1);
}

SIMD_INLINE simd_float texel_decode_extended(const struct pixel_format *format, int index,
                                             simd_int code) {
    if (format->is_srgb && index < 3) {
        return (simd_float)simd_gather(cpu_extended_srgb_decoded, code);
    }
    simd_float value = simd_to_float(code - EXTENDED_ZERO) / (float)EXTENDED_STEPS;
    return index < 3 ? value : simd_clamp_float(value, 0, 1);
}

// To what a normalised channel can hold. Any other is left alone.
SIMD_INLINE simd_float texel_clamp_to_range(const struct pixel_format *format, int index,
                                            simd_float value) {
    if (format->encoding == CHANNEL_EXTENDED_RANGE) {
        return simd_clamp_float(
            value, texel_decode_extended(format, index, simd_splat(0))[0],
            texel_decode_extended(format, index, simd_splat(EXTENDED_LARGEST))[0]);
    }
    return format->encoding == CHANNEL_UNORM   ? simd_clamp_float(value, 0, 1)
           : format->encoding == CHANNEL_SNORM ? simd_clamp_float(value, -1, 1)
                                               : value;
}

// A channel of fewer than 32 bits, as an unsigned number.
SIMD_INLINE simd_int texel_code(struct channel channel, const simd_int *words) {
    simd_uint word = (simd_uint)words[channel.offset / 32];
    return (simd_int)(word >> channel.offset % 32 & UINT32_MAX >> (32 - channel.bits));
}

SIMD_INLINE simd_float texel_decode_channel(const struct pixel_format *format, int index,
                                            const simd_int *words) {
    struct channel channel = format->channels[index];
    if (channel.bits == 0) {
        return index == 3 ? texel_one(format) : simd_splat_float(0);
    }
    simd_uint word = (simd_uint)words[channel.offset / 32];
    if (channel.bits == 32) {
        return (simd_float)word;
    }
    uint32_t unused = 32 - channel.bits;
    simd_uint at_top = word << (unused - channel.offset % 32);
    simd_int code = texel_code(channel, words);
    switch (format->encoding) {
    case CHANNEL_UNORM:
        if (format->is_srgb && index < 3) {
            return (simd_float)simd_gather(cpu_srgb_decoded, code);
        }
        return format->code_of_one ? simd_to_float(code) / (float)format->code_of_one
                                   : texel_decode_unorm(code, channel.bits);
    case CHANNEL_SNORM: {
        simd_float value = simd_to_float((simd_int)at_top >> unused) /
                           (float)pixel_format_code_of_one(format, index);
        return simd_maximum_float(value, simd_splat_float(-1));
    }
    case CHANNEL_UINT:
        return (simd_float)code;
    case CHANNEL_SINT:
        return (simd_float)((simd_int)at_top >> unused);
    case CHANNEL_FLOAT:
        return simd_from_half((simd_int)word, channel.offset % 32 != 0);
    case CHANNEL_SMALL_FLOAT:
        return simd_from_half(code << (15 - channel.bits), false);
    case CHANNEL_EXTENDED_RANGE:
        return texel_decode_extended(format, index, code);
    default:
        return simd_to_float(code) * (simd_float)(((word >> 27) + 127 - 24) << 23);
    }
}

// The exact product of `value` and `largest`, rounded to the nearest integer. The sum's last place
// is 1, so it rounds only once. Where `largest` is odd, only a half can give a tie, and the even
// neighbour is then the one away from zero, unless `largest` is 1.
SIMD_INLINE simd_int texel_scale(simd_float value, int32_t largest) {
    simd_float bias = simd_splat_float(largest == 1 ? 0x1.800002p23F : 0x1.8p23F);
    return (simd_int)simd_multiply_add(value, simd_splat_float((float)largest), bias) -
           (simd_int)bias;
}

// Light is rounded to 4095ths first, so only 4096 values meet the curve. The constants were fitted
// to give `srgb_encode`'s code for every one: the power of a mantissa, times that of its exponent.
SIMD_INLINE simd_int texel_encode_srgb(simd_float value) {
    static const float coefficients[] = {-0.0103796171F, 0.0863074213F, -0.312088251F, 0.822621822F,
                                         0.413549811F};
    // By the low three bits of the exponent's field, which are 3 at 16 steps.
    static const float scales[] = {113.126831F, 151.004501F, 201.565399F, 26.6787968F,
                                   35.6311455F, 47.5639381F, 63.4789391F, 84.7469788F};
    simd_float steps = simd_to_float(texel_scale(simd_clamp_float(value, 0, 1), 4095));
    simd_float mantissa = (simd_float)(((simd_int)steps & 0x7fffff) | 0x3f800000);
    simd_float power = simd_splat_float(coefficients[0]);
    SIMD_UNROLL
    for (size_t i = 1; i < COUNT_OF(coefficients); i++) {
        power = simd_multiply_add(power, mantissa, simd_splat_float(coefficients[i]));
    }
    simd_float scale = (simd_float)simd_look_up_in_eight(scales, (simd_int)steps >> 23);
    simd_float curve = simd_multiply_add(power, scale, simd_splat_float(-0.055F * 255));
    simd_float line = steps * (12.92F * 255 / 4095);
    return simd_round_to_int(simd_select_if_less(steps, simd_splat_float(16), line, curve));
}

SIMD_INLINE simd_int texel_round(simd_float value, bool truncates) {
    return truncates ? simd_to_int(value) : simd_round_to_int(value);
}

// Toward zero, so a finite value stays finite. A NaN keeps its sign and the top of its payload.
SIMD_INLINE simd_int texel_truncate_to_half(simd_float value) {
    simd_int bits = (simd_int)value;
    simd_int magnitude = bits & INT32_MAX;
#if SIMD_WIDTH > 4
    simd_int code = (simd_int)SIMD_INTRINSIC(cvtepu16_epi32)(
        SIMD_INTRINSIC(cvtps_ph)(value, _MM_FROUND_TO_ZERO));
    if (__builtin_expect(!simd_any(simd_is_nan(value)), true)) {
        return code;
    }
#endif
    simd_int normal = simd_minimum((magnitude >> 13) - (112 << 10), simd_splat(0x7bff));
    simd_int denormal = simd_to_int(simd_clamp_float((simd_float)magnitude, 0, 1) * 0x1p24F);
    simd_int finite = simd_select(normal < 0x400, denormal, normal);
    return simd_select(magnitude >= 0x7f800000, magnitude >> 13 & 0x7fff, finite) |
           (bits >> 16 & 0x8000);
}

SIMD_INLINE simd_int texel_encode_small_float(simd_float value, int mantissa_bits, bool truncates) {
    simd_float clamped = simd_clamp_float(value, 0, 65536);
    simd_int exponent = simd_maximum((simd_int)clamped >> 23, simd_splat(127 - 14));
    simd_float scale = (simd_float)((254 + mantissa_bits - exponent) << 23);
    simd_int code =
        ((exponent - (127 - 14)) << mantissa_bits) + texel_round(clamped * scale, truncates);
    simd_int infinity = simd_splat(31 << mantissa_bits);
    code = simd_select(value == __builtin_inff(), infinity, simd_minimum(code, infinity - 1));
    return simd_select(simd_is_nan(value), infinity | 1 << (mantissa_bits - 1), code);
}

SIMD_INLINE simd_int texel_encode_shared_exponent(const simd_float *values, bool truncates) {
    simd_float clamped[3];
    simd_float largest = simd_splat_float(0x1p-16F);
    for (int i = 0; i < 3; i++) {
        clamped[i] = simd_clamp_float(values[i], 0, 65408);
        largest = simd_maximum_float(largest, clamped[i]);
    }
    // Rounding to nine bits first, since that can carry into the exponent.
    simd_int exponent = ((simd_int)largest + (truncates ? 0 : 1 << 14)) >> 23;
    simd_float scale = (simd_float)((254 + 8 - exponent) << 23);
    simd_uint word = (simd_uint)(exponent - (127 - 16)) << 27;
    for (int i = 0; i < 3; i++) {
        word |= (simd_uint)texel_round(clamped[i] * scale, truncates) << (9 * i);
    }
    return (simd_int)word;
}

SIMD_INLINE simd_int texel_encode_extended(const struct pixel_format *format, int index,
                                           simd_float value) {
    value = (simd_float)((simd_int)value & ~simd_is_nan(value));
    value = index < 3 ? simd_clamp_float(value, -2, 2) : simd_clamp_float(value, 0, 1);
    if (format->is_srgb && index < 3) {
        simd_int steps = simd_round_to_int(value * (float)EXTENDED_SRGB_STEPS);
        return simd_gather(cpu_extended_srgb_codes, steps + 2 * EXTENDED_SRGB_STEPS);
    }
    return simd_clamp(texel_scale(value, EXTENDED_STEPS) + EXTENDED_ZERO, simd_splat(0),
                      simd_splat(EXTENDED_LARGEST));
}

SIMD_INLINE simd_int texel_encode_channel(const struct pixel_format *format, int index,
                                          simd_float value, bool truncates) {
    uint32_t bits = format->channels[index].bits;
    if (bits == 32) {
        return (simd_int)value;
    }
    int32_t largest = (1 << bits) - 1;
    int32_t largest_signed = largest >> 1;
    switch (format->encoding) {
    case CHANNEL_UNORM:
        if (format->is_srgb && index < 3) {
            return texel_encode_srgb(value);
        }
        return texel_scale(simd_clamp_float(value, 0, 1), largest);
    case CHANNEL_SNORM: {
        simd_int code = texel_scale(simd_clamp_float(value, -1, 1), largest_signed);
        return code & largest & ~simd_is_nan(value);
    }
    case CHANNEL_UINT:
        return simd_select((simd_uint)value > (uint32_t)largest, simd_splat(largest),
                           (simd_int)value);
    case CHANNEL_SINT:
        return simd_clamp((simd_int)value, simd_splat(~largest_signed),
                          simd_splat(largest_signed)) &
               largest;
    case CHANNEL_FLOAT:
        return truncates ? texel_truncate_to_half(value) : simd_to_half(value);
    case CHANNEL_EXTENDED_RANGE:
        return texel_encode_extended(format, index, value);
    default:
        return texel_encode_small_float(value, (int)bits - 5, truncates);
    }
}

// A NaN of so many bits keeps them only in a channel of its own size.
SIMD_INLINE simd_float texel_with_plain_nan(const struct pixel_format *format, uint32_t bits,
                                            simd_float value) {
    if (format->encoding != CHANNEL_FLOAT || format->channels[0].bits == bits) {
        return value;
    }
    return simd_select_float(simd_is_nan(value), simd_splat_float(__builtin_nanf("")), value);
}

// With `truncates`, floats of fewer than 32 bits are rounded toward zero.
SIMD_INLINE void texel_encode_rounding(const struct pixel_format *format, const simd_float *values,
                                       bool truncates, simd_int words[4]) {
    for (int i = 0; i < 4; i++) {
        words[i] = simd_splat(0);
    }
    if (format->encoding == CHANNEL_SHARED_EXPONENT) {
        words[0] = texel_encode_shared_exponent(values, truncates);
        return;
    }
    words[0] = simd_splat((int32_t)texel_padding(format));
    SIMD_UNROLL
    for (int i = 0; i < 4; i++) {
        struct channel channel = format->channels[i];
        if (channel.bits) {
            simd_uint code = (simd_uint)texel_encode_channel(format, i, values[i], truncates);
            words[channel.offset / 32] |= (simd_int)(code << channel.offset % 32);
        }
    }
}

SIMD_INLINE void texel_encode(const struct pixel_format *format, const simd_float *values,
                              simd_int words[4]) {
    texel_encode_rounding(format, values, false, words);
}
