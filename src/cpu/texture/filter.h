// Mixes and compares decoded texels. For *_simd.c files.
#pragma once

#include "cpu/texture/convert.h"
#include "ir/interface/sampler.h"

// ---- The precision of Apple's filters

enum {
    BYTE_STEPS = 255 * 16,
    SRGB_STEPS = 4095,
    WHOLE_WEIGHT = 256, // A linear filter's weights have eight bits.
};

SIMD_INLINE bool sampler_filters(union ir_sampler sampler) {
    return sampler.magnify != IR_FILTER_NEAREST || sampler.minify != IR_FILTER_NEAREST ||
           sampler.mip_filter == IR_MIP_LINEAR;
}

// A normalised channel is filtered as a whole number of steps, of which so many make 1. Other
// channels have 0 here. The outcomes of comparisons count as bytes.
SIMD_INLINE float filter_steps(const struct pixel_format *format, int channel, bool compares) {
    uint32_t bits = format->channels[channel].bits;
    if (compares && channel == 0) {
        return BYTE_STEPS;
    }
    if (format->encoding == CHANNEL_EXTENDED_RANGE) {
        return channel == 3      ? 8 * EXTENDED_STEPS
               : format->is_srgb ? EXTENDED_SRGB_STEPS
                                 : 16 * EXTENDED_STEPS;
    }
    if (format->code_of_one) {
        return (float)(format->code_of_one << (format->code_of_one < 2048));
    }
    if (format->is_srgb && channel < 3) {
        return SRGB_STEPS;
    }
    bool is_signed = format->encoding == CHANNEL_SNORM;
    // The bits of a narrow channel are repeated until they fill a byte.
    if (format->encoding == CHANNEL_UNORM && format->size == 2 && bits > 0 && bits < 8) {
        bits *= (bits + 7) / bits;
    }
    if (bits < 8 || (format->encoding != CHANNEL_UNORM && !is_signed)) {
        return 0;
    }
    return (float)(((1U << (bits - is_signed)) - 1) << (12 - MINIMUM(bits, 12)));
}

SIMD_INLINE simd_float to_steps(simd_float value, float steps) {
    return steps != 0 ? simd_to_float(simd_round_to_int(value * steps)) : value;
}

// Rounds a weighted sum of what `to_steps` gave. Floats of under 32 bits get a half's precision.
// Ties go up, or for floats away from zero, and a zero is positive.
SIMD_INLINE simd_float from_steps(const struct pixel_format *format, simd_float sum, float steps) {
    if (steps != 0) {
        return simd_floor(sum + 0.5F) / steps;
    }
    bool is_small = format->encoding >= CHANNEL_FLOAT && format->channels[0].bits < 32;
    return (is_small ? (simd_float)(((simd_uint)sum + 0x1000) & ~0x1fffU) : sum) + 0.0F;
}

// ---- Mixing

SIMD_INLINE simd_float weight_as_fraction(simd_int weight) {
    return simd_to_float(weight) * (1.0F / WHOLE_WEIGHT);
}

// A weight of zero takes nothing from `b`, even an infinity, and keeps the bits of an integer.
SIMD_INLINE simd_float blend(simd_float a, simd_float b, simd_float weight) {
#if SIMD_WIDTH == 16
    __mmask16 mixes = _mm512_cmpneq_ps_mask(weight, simd_splat_float(0));
    return _mm512_mask3_fmadd_ps(weight, b, _mm512_mask_mul_ps(a, mixes, a, 1 - weight), mixes);
#else
    return simd_select_if_less(simd_splat_float(0), weight,
                               simd_multiply_add(weight, b, (1 - weight) * a), a);
#endif
}

// Top left, top right, bottom left, bottom right.
SIMD_INLINE simd_float blend_corners(const simd_float values[4], simd_float weight_x,
                                     simd_float weight_y) {
    return blend(blend(values[0], values[1], weight_x), blend(values[2], values[3], weight_x),
                 weight_y);
}

// ---- Comparing

// The nearest depth that the format holds. A NaN stays, and passes no test.
SIMD_INLINE simd_float nearest_depth(const struct pixel_format *format, simd_float reference) {
    if (format->encoding != CHANNEL_UNORM) {
        return reference;
    }
    uint32_t bits = format->channels[0].bits;
    simd_int code = texel_scale(simd_clamp_float(reference, 0, 1), (1 << bits) - 1);
    return simd_select_float(simd_is_nan(reference), reference, texel_decode_unorm(code, bits));
}

SIMD_INLINE simd_float kept_if_passing(enum ir_compare compare, simd_float reference,
                                       simd_float depth, simd_float value) {
    simd_int passes = compare == (IR_COMPARE_LESS | IR_COMPARE_EQUAL) ? reference <= depth
                      : compare == (IR_COMPARE_GREATER | IR_COMPARE_EQUAL)
                          ? reference >= depth
                          : ((reference < depth) & -!!(compare & IR_COMPARE_LESS)) |
                                ((reference == depth) & -!!(compare & IR_COMPARE_EQUAL)) |
                                ((reference > depth) & -!!(compare & IR_COMPARE_GREATER));
    return (simd_float)((simd_int)value & passes);
}

#define KEEP_WHERE_PASSING(comparison)                                            \
    SIMD_UNROLL                                                                   \
    for (int i = 0; i < count; i++) {                                             \
        values[i] = kept_if_passing(comparison, reference, depths[i], values[i]); \
    }

// Zeroes each value where the reference fails the comparison with its depth.
SIMD_INLINE void keep_where_passing(enum ir_compare compare, simd_float reference,
                                    const simd_float *depths, int count, simd_float *values) {
    if (compare == IR_COMPARE_LESS) {
        KEEP_WHERE_PASSING(IR_COMPARE_LESS)
    } else if (compare == (IR_COMPARE_LESS | IR_COMPARE_EQUAL)) {
        KEEP_WHERE_PASSING(IR_COMPARE_LESS | IR_COMPARE_EQUAL)
    } else if (compare == IR_COMPARE_GREATER) {
        KEEP_WHERE_PASSING(IR_COMPARE_GREATER)
    } else {
        KEEP_WHERE_PASSING(compare)
    }
}

// Replaces each depth by 1 where the reference passes the sampler's comparison with it, else by 0.
SIMD_INLINE void compare_depths(const struct pixel_format *format, union ir_sampler sampler,
                                simd_float reference, simd_float *depths, int count) {
    simd_float one = simd_splat_float(1);
    simd_float outcomes[] = {one, one, one, one};
    keep_where_passing(sampler.compare, nearest_depth(format, reference), depths, count, outcomes);
    memcpy(depths, outcomes, count * sizeof one);
}
