// Converts all four channels of a vector of pixels at once. For the commonest formats that takes
// fewer operations than a channel at a time, and gives the same bits.
#pragma once

#include "cpu/raster/vectors.h"
#include "cpu/simd_bytes.h"

// A product with the float nearest 1/255 would be wrong for half of the bytes. Three times a byte,
// times the float nearest 1/765, is right for all.
SIMD_INLINE simd_float raster_decode_byte(simd_int words, int index) {
    simd_int tripled = simd_dot_byte_pairs(words, simd_splat(3 << 8 * index));
    return simd_to_float(tripled) * (index < 2 ? 1.0F / 765 : 0x1p-16F / 765);
}

// The values are from 0 to 2, and saturate at 1. Adding 2^23 leaves no bits for a fraction, so the
// exact product with 255 is rounded once. The sum is negated, so that packing makes its upper half
// zero.
SIMD_INLINE simd_int raster_encode_bytes(const simd_float values[4]) {
    simd_int codes[4];
    SIMD_UNROLL
    for (int c = 0; c < 4; c++) {
        codes[c] = (simd_int)simd_multiply_add(values[c], simd_splat_float(-255),
                                               simd_splat_float(-0x1p23F));
    }
#if SIMD_WIDTH > 4
    simd_register low =
        SIMD_INTRINSIC(packus_epi16)((simd_register)codes[0], (simd_register)codes[1]);
    simd_register high =
        SIMD_INTRINSIC(packus_epi16)((simd_register)codes[2], (simd_register)codes[3]);
    simd_int sources = (SIMD_LANE_NUMBERS & 3) * 0x01010101 + 0x0c080400;
    return (simd_int)SIMD_INTRINSIC(shuffle_epi8)(SIMD_INTRINSIC(packus_epi16)(low, high),
                                                  (simd_register)sources);
#else
    simd_uint word = {0};
    for (int c = 0; c < 4; c++) {
        simd_int code = (simd_int)((simd_uint)codes[c] << 16) >> 16;
        word |= (simd_uint)simd_clamp(code, simd_splat(0), simd_splat(255)) << 8 * c;
    }
    return (simd_int)word;
#endif
}

SIMD_INLINE simd_int raster_encode_halves(simd_float low, simd_float high) {
#if SIMD_WIDTH == 16
    return (simd_int)_mm512_permutex2var_epi16(
        _mm512_castsi256_si512(_mm512_cvtps_ph(low, 0)),
        (simd_register)(SIMD_LANE_NUMBERS * 0x10001 + (32 << 16)),
        _mm512_castsi256_si512(_mm512_cvtps_ph(high, 0)));
#else
    return simd_to_half(low) | (simd_int)((simd_uint)simd_to_half(high) << 16);
#endif
}

SIMD_INLINE void raster_decode_color(const struct pixel_format *format, const simd_int words[4],
                                     simd_float values[4]) {
    SIMD_UNROLL
    for (int c = 0; c < 4; c++) {
        values[c] = format == &texel_layouts[TEXEL_RGBA8] ? raster_decode_byte(words[0], c)
                                                          : texel_decode_channel(format, c, words);
    }
}

// `is_blended` says that the values are sums of two terms that were within the format's range.
SIMD_INLINE void raster_encode_color(const struct pixel_format *format, simd_float values[4],
                                     bool is_blended, simd_int words[4]) {
    if (format == &texel_layouts[TEXEL_RGBA8]) {
        SIMD_UNROLL
        for (int c = 0; c < 4; c++) {
            values[c] = is_blended ? values[c] : simd_clamp_float(values[c], 0, 1);
        }
        words[0] = raster_encode_bytes(values);
    } else if (format == &texel_layouts[TEXEL_RGBA16_FLOAT]) {
        words[0] = raster_encode_halves(values[0], values[1]);
        words[1] = raster_encode_halves(values[2], values[3]);
    } else {
        texel_encode(format, values, words);
    }
}
