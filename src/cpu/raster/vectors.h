// Vector operations that only the rasteriser needs.
#pragma once

#include "cpu/simd_quads.h"
#include "cpu/texture/convert.h"

// Lane i of `words[w]` becomes word w at `base` plus lane i of `offsets`. This is several times
// faster than four gathers.
SIMD_INLINE void simd_load_transposed(const void *base, simd_int offsets, simd_int words[4]) {
    uint32_t stored[SIMD_WIDTH];
    simd_store(stored, offsets);
    // Loading an offset is cheaper than the shuffles that the compiler would extract it with.
    __asm__("" : "+m"(stored));
    SIMD_UNROLL
    for (int i = 0; i < 4; i++) {
        words[i] = simd_load_quads(base, stored + i, 4, 1);
    }
    simd_transpose(words);
}

// The reverse: stores to records that are `stride` bytes apart. It leaves `words` transposed.
SIMD_INLINE void simd_store_transposed(void *to, size_t stride, simd_int words[4]) {
    simd_transpose(words);
    SIMD_UNROLL
    for (int lane = 0; lane < SIMD_WIDTH; lane++) {
        quad_store((char *)to + lane * stride, simd_quad(words[lane % 4], lane / 4));
    }
}

// It gives `b` if either is NaN.
SIMD_INLINE quad_float quad_minimum_float(quad_float a, quad_float b) {
#ifdef __SSE2__
    return _mm_min_ps(a, b);
#else
    return simd_minimum_float(a, b);
#endif
}

// Lane i of the result is lane `lanes[i]` of `values`.
SIMD_INLINE simd_int simd_permute(simd_int values, simd_int lanes) {
#if SIMD_WIDTH == 16
    return (simd_int)_mm512_permutexvar_epi32((__m512i)lanes, (__m512i)values);
#elif SIMD_WIDTH == 8
    return (simd_int)_mm256_permutevar8x32_epi32((__m256i)values, (__m256i)lanes);
#elif defined(__aarch64__)
    return (simd_int)vqtbl1q_u8((uint8x16_t)values, neon_bytes_of_words(lanes));
#else
    return (simd_int){values[lanes[0]], values[lanes[1]], values[lanes[2]], values[lanes[3]]};
#endif
}

// A count must not be negative. A count of 32 or more gives zero.
SIMD_INLINE simd_int simd_shift_left(simd_int value, simd_int count) {
#if SIMD_WIDTH > 4
    return (simd_int)SIMD_INTRINSIC(sllv_epi32)((simd_register)value, (simd_register)count);
#else
    return (simd_int)((simd_uint)value << (simd_uint)(count & 31)) & (count < 32);
#endif
}

SIMD_INLINE simd_int simd_widen_shorts(const uint16_t *from) {
#if SIMD_WIDTH == 16
    return (simd_int)_mm512_cvtepu16_epi32(_mm256_loadu_si256((const __m256i *)from));
#elif SIMD_WIDTH == 8
    return (simd_int)_mm256_cvtepu16_epi32((__m128i)quad_load(from));
#elif defined(__aarch64__)
    return (simd_int)vmovl_u16(vld1_u16(from));
#else
    return (simd_int){from[0], from[1], from[2], from[3]};
#endif
}

// A set of lanes, in the form that the instruction set selects by: bits, or the lanes' signs.
#if SIMD_WIDTH == 16
typedef uint32_t simd_lanes;
#else
typedef simd_int simd_lanes;
#endif

SIMD_INLINE simd_lanes simd_lanes_from_bits(uint32_t bits, uint32_t first_bit) {
#if SIMD_WIDTH == 16
    return bits >> first_bit;
#else
    return simd_shift_left(simd_splat((int32_t)bits), 31 - (int32_t)first_bit - SIMD_LANE_NUMBERS);
#endif
}

SIMD_INLINE simd_lanes simd_negative_lanes(simd_int value) {
#if SIMD_WIDTH == 16
    return simd_mask_to_bits(value);
#else
    return value;
#endif
}

// It may read the two bytes after the bits.
SIMD_INLINE simd_lanes simd_load_lanes(const uint16_t *bits, uint32_t first_bit) {
    uint32_t word = *bits;
    if (SIMD_WIDTH == 8) {
        memcpy(&word, bits, sizeof word); // Only whole words are broadcast by a load alone.
    }
    return simd_lanes_from_bits(word, first_bit);
}

SIMD_INLINE uint32_t simd_lanes_to_bits(simd_lanes lanes) {
#if SIMD_WIDTH == 16
    return lanes;
#else
    return simd_mask_to_bits(lanes);
#endif
}

SIMD_INLINE simd_float simd_select_lanes(simd_lanes lanes, simd_float if_in, simd_float if_out) {
#if SIMD_WIDTH == 16
    return _mm512_mask_blend_ps((__mmask16)lanes, if_out, if_in);
#elif SIMD_WIDTH == 8
    return _mm256_blendv_ps(if_out, if_in, (simd_float)lanes);
#else
    return simd_select_float(lanes >> 31, if_in, if_out);
#endif
}

SIMD_INLINE simd_lanes simd_zero_lanes(simd_int value) {
#if SIMD_WIDTH == 16
    return _mm512_testn_epi32_mask((__m512i)value, (__m512i)value);
#else
    return value == 0;
#endif
}

// Those of `lanes` in which the comparison holds.
#if SIMD_WIDTH == 16
#define SIMD_COMPARE_AMONG(lanes, a, b, predicate, expression) \
    _mm512_mask_cmp_ps_mask((__mmask16)(lanes), a, b, predicate)
#else
#define SIMD_COMPARE_AMONG(lanes, a, b, predicate, expression) ((lanes) & (expression))
#endif
#define SIMD_LESS_AMONG(lanes, a, b) SIMD_COMPARE_AMONG(lanes, a, b, _CMP_LT_OQ, (a) < (b))
#define SIMD_AT_MOST_AMONG(lanes, a, b) SIMD_COMPARE_AMONG(lanes, a, b, _CMP_LE_OQ, (a) <= (b))
#define SIMD_NOT_LESS_AMONG(lanes, a, b) SIMD_COMPARE_AMONG(lanes, a, b, _CMP_NLT_UQ, ~((a) < (b)))
#define SIMD_ABOVE_AMONG(lanes, a, b) SIMD_COMPARE_AMONG(lanes, a, b, _CMP_NLE_UQ, ~((a) <= (b)))

// These take one bit for each lane, which on AVX-512 is how masks are kept anyway.

SIMD_INLINE void quad_store_where(void *to, quad_int value, uint32_t bits) {
#if SIMD_WIDTH == 16
    _mm_mask_storeu_epi32(to, (__mmask8)bits, (__m128i)value);
#elif SIMD_WIDTH == 8
    quad_store(to, (quad_int)_mm_blendv_ps((quad_float)quad_load(to), (quad_float)value,
                                           (quad_float)quad_mask_from_bits(bits)));
#else
    quad_store(to, quad_select(quad_mask_from_bits(bits), value, quad_load(to)));
#endif
}

SIMD_INLINE void simd_store_where(void *to, simd_int value, uint32_t bits) {
#if SIMD_WIDTH == 16
    _mm512_mask_storeu_epi32(to, (__mmask16)bits, (__m512i)value);
#else
    simd_store(to, (simd_int)simd_select_lanes(simd_lanes_from_bits(bits, 0), (simd_float)value,
                                               (simd_float)simd_load(to)));
#endif
}

// The nearest half, as a float.
SIMD_INLINE simd_float simd_round_to_half(simd_float value) {
#if SIMD_WIDTH > 4
    return SIMD_INTRINSIC(cvtph_ps)(SIMD_INTRINSIC(cvtps_ph)(value, 0));
#else
    return simd_from_half(simd_to_half(value), false);
#endif
}

SIMD_INLINE void raster_decode(const struct pixel_format *format, const simd_int words[4],
                               simd_float channels[4]) {
    SIMD_UNROLL
    for (int c = 0; c < 4; c++) {
        channels[c] = texel_decode_channel(format, c, words);
    }
}

SIMD_INLINE simd_float simd_load_float(const void *from) {
    return (simd_float)simd_load(from);
}

SIMD_INLINE void simd_store_float(void *to, simd_float value) {
    simd_store(to, (simd_int)value);
}
