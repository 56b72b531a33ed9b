// Choices that one instruction makes for every lane, where C's operators would take several. For
// *_simd.c files.
#pragma once

#include "cpu/simd.h"

SIMD_INLINE simd_float simd_select_if_less(simd_float a, simd_float b, simd_float if_less,
                                           simd_float otherwise) {
#if SIMD_WIDTH == 16
    return _mm512_mask_blend_ps(_mm512_cmp_ps_mask(a, b, _CMP_LT_OQ), otherwise, if_less);
#elif SIMD_WIDTH == 8
    return _mm256_blendv_ps(otherwise, if_less, _mm256_cmp_ps(a, b, _CMP_LT_OQ));
#else
    return simd_select_float(a < b, if_less, otherwise);
#endif
}

// Each lane gets the element of a table of eight words that the low three bits of its `index`
// select.
SIMD_INLINE simd_int simd_look_up_in_eight(const void *table, simd_int index) {
#if SIMD_WIDTH == 16
    __m512i twice = _mm512_broadcast_i32x8(_mm256_loadu_si256(table));
    return (simd_int)_mm512_permutexvar_epi32((simd_register)index, twice);
#elif SIMD_WIDTH == 8
    return (simd_int)_mm256_permutevar8x32_epi32(_mm256_loadu_si256(table), (simd_register)index);
#elif defined(__aarch64__)
    return (simd_int)vqtbl2q_u8(vld1q_u8_x2(table), neon_bytes_of_words(index & 7));
#else
    return simd_gather(table, index & 7);
#endif
}
