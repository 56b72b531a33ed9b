// Converts runs of texels that are held as planes, as a tile and a batch of vertices hold them.
#pragma once

#include "base/formats/pixel_format.h"
#include "cpu/isa.h"

// Word or channel n of texel i is at [n * stride + i]. `count` is a multiple of 16. Only `size`,
// `channels`, `encoding` and `is_srgb` of the format matter, so a vertex format can stand in.
CPU_SIMD_DECLARE(void, cpu_texels_decode,
                 (const struct pixel_format *format, const uint32_t *words, size_t word_stride,
                  void *channels, size_t channel_stride, size_t count));
CPU_SIMD_DECLARE(void, cpu_texels_encode,
                 (const struct pixel_format *format, const void *channels, size_t channel_stride,
                  uint32_t *words, size_t word_stride, size_t count));
