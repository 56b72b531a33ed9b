// Operations that treat a vector as a row of groups of four lanes: one quad of pixels each, or four
// neighbouring words of memory.
#pragma once

#include "cpu/simd.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum {
    SIMD_QUADS = SIMD_WIDTH / 4
};

typedef float quad_float __attribute__((vector_size(16), may_alias));
typedef int32_t quad_int __attribute__((vector_size(16), may_alias));

SIMD_INLINE quad_int quad_load(const void *from) {
    quad_int value;
    memcpy(&value, from, sizeof value);
    return value;
}

SIMD_INLINE void quad_store(void *to, quad_int value) {
    memcpy(to, &value, sizeof value);
}

SIMD_INLINE quad_int quad_splat(int32_t value) {
    return value + (quad_int){0};
}

SIMD_INLINE quad_int quad_select(quad_int mask, quad_int if_set, quad_int if_clear) {
#if SIMD_WIDTH == 16
    return (quad_int)_mm_ternarylogic_epi32((__m128i)mask, (__m128i)if_set, (__m128i)if_clear,
                                            0xca);
#else
    return (mask & if_set) | (~mask & if_clear);
#endif
}

// Expands the low four bits to a mask of four lanes.
SIMD_INLINE quad_int quad_mask_from_bits(uint32_t bits) {
    static const quad_int masks[16] = {
        {0, 0, 0, 0},   {-1, 0, 0, 0},   {0, -1, 0, 0},   {-1, -1, 0, 0},
        {0, 0, -1, 0},  {-1, 0, -1, 0},  {0, -1, -1, 0},  {-1, -1, -1, 0},
        {0, 0, 0, -1},  {-1, 0, 0, -1},  {0, -1, 0, -1},  {-1, -1, 0, -1},
        {0, 0, -1, -1}, {-1, 0, -1, -1}, {0, -1, -1, -1}, {-1, -1, -1, -1},
    };
    return masks[bits & 15];
}

SIMD_INLINE uint32_t quad_mask_to_bits(quad_int mask) {
#ifdef __SSE2__
    return (uint32_t)_mm_movemask_ps((quad_float)mask);
#else
    return simd_mask_to_bits(mask);
#endif
}

SIMD_INLINE simd_int simd_join_quads(const quad_int quads[SIMD_QUADS]) {
#if SIMD_WIDTH == 16
    // Two of the three insertions are then half as wide, which some processors do twice as fast.
    __m256i low = _mm256_set_m128i((__m128i)quads[1], (__m128i)quads[0]);
    __m256i high = _mm256_set_m128i((__m128i)quads[3], (__m128i)quads[2]);
    return (simd_int)_mm512_inserti64x4(_mm512_castsi256_si512(low), high, 1);
#elif SIMD_WIDTH == 8
    return (simd_int)_mm256_inserti128_si256(_mm256_castsi128_si256((__m128i)quads[0]),
                                             (__m128i)quads[1], 1);
#else
    return quads[0];
#endif
}

// Quad q of the result is the 16 bytes at `base` plus `offsets[q * step] * scale`.
SIMD_INLINE simd_int simd_load_quads(const void *base, const uint32_t *offsets, size_t step,
                                     size_t scale) {
    quad_int quads[SIMD_QUADS];
    SIMD_UNROLL
    for (size_t q = 0; q < SIMD_QUADS; q++) {
        quads[q] = quad_load((const char *)base + offsets[q * step] * scale);
    }
    return simd_join_quads(quads);
}

SIMD_INLINE simd_int simd_repeat_quad(const void *from) {
#if SIMD_WIDTH == 16
    return (simd_int)_mm512_broadcast_i32x4((__m128i)quad_load(from));
#elif SIMD_WIDTH == 8
    return (simd_int)_mm256_broadcastsi128_si256((__m128i)quad_load(from));
#else
    return quad_load(from);
#endif
}

// `quad` must be a constant once loops are unrolled, for this to be one instruction.
SIMD_INLINE quad_int simd_quad(simd_int value, int quad) {
#if SIMD_WIDTH == 16
    return quad == 0   ? (quad_int)_mm512_castsi512_si128((__m512i)value)
           : quad == 1 ? (quad_int)_mm512_extracti32x4_epi32((__m512i)value, 1)
           : quad == 2 ? (quad_int)_mm512_extracti32x4_epi32((__m512i)value, 2)
                       : (quad_int)_mm512_extracti32x4_epi32((__m512i)value, 3);
#elif SIMD_WIDTH == 8
    return (quad_int)(quad == 0 ? _mm256_castsi256_si128((__m256i)value)
                                : _mm256_extracti128_si256((__m256i)value, 1));
#else
    (void)quad;
    return value;
#endif
}

#define QUAD_LANE_0(i) ((i) / 4 * 4)
#define QUAD_LANE_1(i) (QUAD_LANE_0(i) + 1)
#define QUAD_LANE_2(i) (QUAD_LANE_0(i) + 2)
#define QUAD_LANE_3(i) (QUAD_LANE_0(i) + 3)

// Copies one lane of each quad over the whole quad.
SIMD_INLINE simd_int simd_spread(simd_int value, int lane) {
    switch (lane) {
    case 0:
        return SIMD_SHUFFLE(value, value, QUAD_LANE_0);
    case 1:
        return SIMD_SHUFFLE(value, value, QUAD_LANE_1);
    case 2:
        return SIMD_SHUFFLE(value, value, QUAD_LANE_2);
    default:
        return SIMD_SHUFFLE(value, value, QUAD_LANE_3);
    }
}

#define ZIP_LOW(i) ((i) / 4 * 4 + (i) % 4 / 2 + (i) % 2 * SIMD_WIDTH)
#define ZIP_HIGH(i) (ZIP_LOW(i) + 2)
#define PAIRS_LOW(i) ((i) / 4 * 4 + (i) % 2 + (i) % 4 / 2 * SIMD_WIDTH)
#define PAIRS_HIGH(i) (PAIRS_LOW(i) + 2)

// Transposes each 4x4 block.
SIMD_INLINE void simd_transpose(simd_int rows[4]) {
    simd_int first_low = SIMD_SHUFFLE(rows[0], rows[1], ZIP_LOW);
    simd_int first_high = SIMD_SHUFFLE(rows[0], rows[1], ZIP_HIGH);
    simd_int second_low = SIMD_SHUFFLE(rows[2], rows[3], ZIP_LOW);
    simd_int second_high = SIMD_SHUFFLE(rows[2], rows[3], ZIP_HIGH);
    rows[0] = SIMD_SHUFFLE(first_low, second_low, PAIRS_LOW);
    rows[1] = SIMD_SHUFFLE(first_low, second_low, PAIRS_HIGH);
    rows[2] = SIMD_SHUFFLE(first_high, second_high, PAIRS_LOW);
    rows[3] = SIMD_SHUFFLE(first_high, second_high, PAIRS_HIGH);
}
