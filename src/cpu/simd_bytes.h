// Operations that treat each lane of a vector as four bytes, or two halves. For *_simd.c files.
#pragma once

#include "cpu/simd.h"

typedef uint8_t simd_bytes __attribute__((vector_size(SIMD_WIDTH * 4)));
typedef uint16_t simd_shorts __attribute__((vector_size(SIMD_WIDTH * 4)));

// These interleave 16-bit elements within each quad, as ZIP_LOW and ZIP_HIGH do for whole lanes.
#define ZIP_LOW_SHORTS(lane) \
    (lane) / 4 * 8 + (lane) % 4, (lane) / 4 * 8 + (lane) % 4 + 2 * SIMD_WIDTH
#define ZIP_HIGH_SHORTS(lane) \
    (lane) / 4 * 8 + (lane) % 4 + 4, (lane) / 4 * 8 + (lane) % 4 + 4 + 2 * SIMD_WIDTH

// Converts one vector full of 16-bit floats to two vectors of floats.
SIMD_INLINE void simd_widen_halves(simd_int halves, simd_float values[2]) {
#if SIMD_WIDTH == 16
    values[0] = _mm512_cvtph_ps(_mm512_castsi512_si256((simd_register)halves));
    values[1] = _mm512_cvtph_ps(_mm512_extracti64x4_epi64((simd_register)halves, 1));
#elif SIMD_WIDTH == 8
    values[0] = _mm256_cvtph_ps(_mm256_castsi256_si128((simd_register)halves));
    values[1] = _mm256_cvtph_ps(_mm256_extracti128_si256((simd_register)halves, 1));
#elif defined(__aarch64__)
    values[0] = neon_from_halves(vget_low_u16((simd_shorts)halves));
    values[1] = neon_from_halves(vget_high_u16((simd_shorts)halves));
#else
    for (int i = 0; i < 2 * SIMD_WIDTH; i++) {
        values[i / SIMD_WIDTH][i % SIMD_WIDTH] = half_to_float(((simd_shorts)halves)[i]);
    }
#endif
}

// Each lane's first two unsigned bytes in `a` times the signed ones in `b`, summed, in its low
// half; and the same of the other two in its high half. The sums must fit.
SIMD_INLINE simd_int simd_dot_byte_pairs(simd_int a, simd_int b) {
#if SIMD_WIDTH > 4
    return (simd_int)SIMD_INTRINSIC(maddubs_epi16)((simd_register)a, (simd_register)b);
#else
    typedef int16_t signed_shorts __attribute__((vector_size(SIMD_WIDTH * 4)));
    simd_shorts even = (simd_shorts)((signed_shorts)((simd_shorts)b << 8) >> 8);
    simd_shorts odd = (simd_shorts)((signed_shorts)b >> 8);
    return (simd_int)(((simd_shorts)a & 0xff) * even + ((simd_shorts)a >> 8) * odd);
#endif
}
