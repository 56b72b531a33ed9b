// The arithmetic of blending, for a vector of pixels.
#pragma once

#include "cpu/raster/pipeline.h"
#include "cpu/raster/vectors.h"

// For a normalised format, everything that goes into a blend is first clamped to its range.
SIMD_INLINE simd_float raster_clamp_for(const struct pixel_format *format, simd_float value) {
    return format->encoding == CHANNEL_UNORM   ? simd_clamp_float(value, 0, 1)
           : format->encoding == CHANNEL_SNORM ? simd_clamp_float(value, -1, 1)
                                               : value;
}

// ---- Sums whose factors depend only on the source's alpha

SIMD_INLINE simd_float raster_alpha_factor(const struct raster_alpha_factor *factor,
                                           simd_float alpha) {
    return simd_multiply_add(alpha, simd_splat_float(factor->slope),
                             simd_splat_float(factor->constant));
}

// A factor of zero gives zero even for an infinite value, and one that is constant does not look
// at alpha.
SIMD_INLINE simd_float raster_alpha_term(const struct raster_alpha_factor *factor, simd_float alpha,
                                         simd_float value) {
    simd_float used_alpha = (simd_float)((simd_int)alpha & factor->alpha_mask);
    return (simd_float)((simd_int)value & factor->value_mask) *
           raster_alpha_factor(factor, used_alpha);
}

SIMD_INLINE void raster_blend_by_alpha(const struct raster_alpha_blend *blend,
                                       const struct pixel_format *format,
                                       const simd_float source[4], simd_int words[4]) {
    simd_float alpha = raster_clamp_for(format, source[3]);
    simd_float sums[4];
    SIMD_UNROLL
    for (int c = 0; c < 4; c++) {
        sums[c] =
            raster_alpha_term(&blend->source[c / 3], alpha, raster_clamp_for(format, source[c])) +
            raster_alpha_term(&blend->destination[c / 3], alpha,
                              texel_decode_channel(format, c, words));
    }
    texel_encode(format, sums, words);
}

#if SIMD_WIDTH > 4

SIMD_INLINE simd_int simd_shuffle_bytes(simd_int value, quad_int sources) {
    return (simd_int)SIMD_INTRINSIC(shuffle_epi8)((simd_register)value,
                                                  (simd_register)simd_repeat_quad(&sources));
}

// A source with its top bit set gives zero.
SIMD_INLINE simd_int simd_byte(simd_int words, int index) {
    return simd_shuffle_bytes(words, (quad_int){0, 4, 8, 12} + (index - 256));
}

// Values above 255 saturate.
SIMD_INLINE simd_int simd_pack_bytes(const simd_int bytes[4]) {
    simd_register low =
        SIMD_INTRINSIC(packus_epi32)((simd_register)bytes[0], (simd_register)bytes[1]);
    simd_register high =
        SIMD_INTRINSIC(packus_epi32)((simd_register)bytes[2], (simd_register)bytes[3]);
    return simd_shuffle_bytes((simd_int)SIMD_INTRINSIC(packus_epi16)(low, high),
                              (quad_int){0, 1, 2, 3} * 0x01010101 + 0x0c080400);
}

#else

SIMD_INLINE simd_int simd_byte(simd_int words, int index) {
    return words >> 8 * index & 0xff;
}

SIMD_INLINE simd_int simd_pack_bytes(const simd_int bytes[4]) {
    simd_uint word = {0};
    for (int i = 0; i < 4; i++) {
        word |= (simd_uint)simd_minimum(bytes[i], simd_splat(255)) << 8 * i;
    }
    return (simd_int)word;
}

#endif

// The same for four unsigned bytes. It works from 0 to 255, so that they need no scaling.
SIMD_INLINE simd_int raster_blend_bytes_by_alpha(const struct raster_alpha_blend *blend,
                                                 const simd_float source[4], simd_int stored) {
    simd_float alpha = simd_clamp_float(source[3], 0, 1);
    simd_int bytes[4];
    SIMD_UNROLL
    for (int c = 0; c < 4; c++) {
        simd_float from_source = simd_clamp_float(source[c], 0, 1) *
                                 (raster_alpha_factor(&blend->source[c / 3], alpha) * 255);
        simd_float byte = simd_to_float(simd_byte(stored, c));
        simd_float sum = simd_multiply_add(
            byte, raster_alpha_factor(&blend->destination[c / 3], alpha), from_source);
        bytes[c] = simd_round_to_int(sum);
    }
    return simd_pack_bytes(bytes);
}

// ---- Any blend

struct raster_blend_inputs {
    simd_float source[4], second_source[4], destination[4];
    const float *constant;
    const struct pixel_format *format;
};

static inline simd_float raster_blend_factor(const struct raster_blend_inputs *in,
                                             pw_blend_factor factor, int c) {
    switch (factor) {
    case PW_BLEND_FACTOR_ONE:
        return simd_splat_float(1);
    case PW_BLEND_FACTOR_SOURCE_COLOR:
        return raster_clamp_for(in->format, in->source[c]);
    case PW_BLEND_FACTOR_SOURCE_ALPHA:
        return raster_clamp_for(in->format, in->source[3]);
    case PW_BLEND_FACTOR_DESTINATION_COLOR:
        return in->destination[c];
    case PW_BLEND_FACTOR_DESTINATION_ALPHA:
        return in->destination[3];
    case PW_BLEND_FACTOR_SOURCE_ALPHA_SATURATED:
        return c == 3 ? simd_splat_float(1)
                      : simd_minimum_float(raster_clamp_for(in->format, in->source[3]),
                                           1 - in->destination[3]);
    case PW_BLEND_FACTOR_BLEND_COLOR:
        return raster_clamp_for(in->format, simd_splat_float(in->constant[c]));
    case PW_BLEND_FACTOR_BLEND_ALPHA:
        return raster_clamp_for(in->format, simd_splat_float(in->constant[3]));
    case PW_BLEND_FACTOR_SOURCE1_COLOR:
        return raster_clamp_for(in->format, in->second_source[c]);
    case PW_BLEND_FACTOR_SOURCE1_ALPHA:
        return raster_clamp_for(in->format, in->second_source[3]);
    default: // Each "one minus" follows its counterpart.
        return 1 - raster_blend_factor(in, factor - 1, c);
    }
}

static inline simd_float raster_blend_term(const struct raster_blend_inputs *in,
                                           pw_blend_factor factor, int c, simd_float value) {
    return factor == PW_BLEND_FACTOR_ZERO ? simd_splat_float(0)
                                          : value * raster_blend_factor(in, factor, c);
}

static inline simd_float raster_blend(const struct raster_blend_inputs *in,
                                      const pw_pipeline_color_attachment *state, int c) {
    pw_blend_operation operation =
        c < 3 ? state->rgb_blend_operation : state->alpha_blend_operation;
    simd_float source = raster_clamp_for(in->format, in->source[c]);
    simd_float destination = in->destination[c];
    if (operation == PW_BLEND_OPERATION_MIN) {
        return simd_minimum_float(source, destination);
    }
    if (operation == PW_BLEND_OPERATION_MAX) {
        return simd_maximum_float(source, destination);
    }
    source = raster_blend_term(
        in, c < 3 ? state->source_rgb_blend_factor : state->source_alpha_blend_factor, c, source);
    destination = raster_blend_term(
        in, c < 3 ? state->destination_rgb_blend_factor : state->destination_alpha_blend_factor, c,
        destination);
    return operation == PW_BLEND_OPERATION_ADD        ? source + destination
           : operation == PW_BLEND_OPERATION_SUBTRACT ? source - destination
                                                      : destination - source;
}
