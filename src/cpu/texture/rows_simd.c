#include "cpu/texture/rows.h"

#include "cpu/texture/convert.h"

SIMD_INLINE void decode(const struct pixel_format *format, const uint32_t *words,
                        size_t word_stride, uint32_t *channels, size_t channel_stride,
                        size_t count) {
    for (size_t at = 0; at < count; at += SIMD_WIDTH) {
        simd_int texels[4];
        for (int word = 0; word * 4 < format->size; word++) {
            texels[word] = simd_load(&words[word * word_stride + at]);
        }
        SIMD_UNROLL
        for (int i = 0; i < 4; i++) {
            simd_store(&channels[i * channel_stride + at],
                       (simd_int)texel_decode_channel(format, i, texels));
        }
    }
}

SIMD_INLINE void encode(const struct pixel_format *format, const uint32_t *channels,
                        size_t channel_stride, uint32_t *words, size_t word_stride, size_t count) {
    for (size_t at = 0; at < count; at += SIMD_WIDTH) {
        simd_float values[4];
        SIMD_UNROLL
        for (int i = 0; i < 4; i++) {
            values[i] = (simd_float)simd_load(&channels[i * channel_stride + at]);
        }
        simd_int texels[4];
        texel_encode(format, values, texels);
        for (int word = 0; word * 4 < format->size; word++) {
            simd_store(&words[word * word_stride + at], texels[word]);
        }
    }
}

void CPU_SIMD_NAME(cpu_texels_decode)(const struct pixel_format *format, const uint32_t *words,
                                      size_t word_stride, void *channels, size_t channel_stride,
                                      size_t count) {
    TEXEL_SPECIALIZE(texel_layout_of(format), decode, format, words, word_stride, channels,
                     channel_stride, count)
}

void CPU_SIMD_NAME(cpu_texels_encode)(const struct pixel_format *format, const void *channels,
                                      size_t channel_stride, uint32_t *words, size_t word_stride,
                                      size_t count) {
    TEXEL_SPECIALIZE(texel_layout_of(format), encode, format, channels, channel_stride, words,
                     word_stride, count)
}
