// Mixes and compares decoded texels. For *_simd.c files.
#pragma once

#include "base/pixel_format.h"
#include "cpu/simd.h"
#include "ir/sampler.h"

// A weight of zero takes nothing from `b`, even an infinity, and keeps the bits of an integer.
SIMD_INLINE simd_float blend(simd_float a, simd_float b, simd_float weight) {
#if SIMD_WIDTH == 16
    __mmask16 mixes = _mm512_cmpneq_ps_mask(weight, simd_splat_float(0));
    return _mm512_mask3_fmadd_ps(weight, b, _mm512_mask_mul_ps(a, mixes, a, 1 - weight), mixes);
#else
    return simd_select_float(weight == 0, a, simd_multiply_add(weight, b, (1 - weight) * a));
#endif
}

// Top left, top right, bottom left, bottom right.
SIMD_INLINE simd_float blend_corners(const simd_float values[4], simd_float weight_x,
                                     simd_float weight_y) {
    return blend(blend(values[0], values[1], weight_x), blend(values[2], values[3], weight_x),
                 weight_y);
}

// Replaces each depth by 1 where the reference passes the sampler's comparison with it, else by 0.
SIMD_INLINE void compare_depths(const struct pixel_format *format, union ir_sampler sampler,
                                simd_float reference, simd_float *depths, int count) {
    if (format->encoding == CHANNEL_UNORM) {
        reference = simd_clamp_float(reference, 0, 1);
    }
    int32_t one = (int32_t)float_to_bits(1);
    int32_t if_less = sampler.compare & IR_COMPARE_LESS ? one : 0;
    int32_t if_equal = sampler.compare & IR_COMPARE_EQUAL ? one : 0;
    int32_t if_greater = sampler.compare & IR_COMPARE_GREATER ? one : 0;
    for (int i = 0; i < count; i++) {
        simd_float depth = depths[i];
        depths[i] =
            (simd_float)(((reference < depth) & if_less) | ((reference == depth) & if_equal) |
                         ((reference > depth) & if_greater));
    }
}
