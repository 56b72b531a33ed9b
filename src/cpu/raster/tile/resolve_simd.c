// Resolves the samples of a multisampled attachment inside a tile: colours are averaged, and depth
// and stencil are chosen by their filters.
#include "cpu/raster/tile/tile.h"
#include "cpu/raster/vectors.h"
#include "cpu/texture/texture.h"

// Sums the even and the odd bytes in 16 bits each.
SIMD_INLINE void average_bytes(int32_t *planes, uint32_t sample_count) {
    for (size_t i = 0; i < TILE_PIXELS; i += SIMD_WIDTH) {
        simd_uint even = (simd_uint)simd_splat((int32_t)sample_count / 2 * 0x10001);
        simd_uint odd = even;
        SIMD_UNROLL
        for (size_t sample = 0; sample < sample_count; sample++) {
            simd_uint word = (simd_uint)simd_load(&planes[sample * PLANE_WORDS + i]);
            even += word & 0xff00ff;
            odd += word >> 8 & 0xff00ff;
        }
        simd_store(&planes[i], (simd_int)((even / sample_count & 0xff00ff) |
                                          (odd / sample_count & 0xff00ff) << 8));
    }
}

// An Apple GPU averages the codes of a linear extended-range colour, and its ties go up. The other
// channels are averaged more finely than they are stored.
static void average_extended(const struct pixel_format *format, simd_float samples[][4],
                             uint32_t sample_count, simd_float averages[4]) {
    for (int c = 0; c < 4; c++) {
        bool by_codes = c < 3 && !format->is_srgb;
        simd_int codes = simd_splat((int32_t)sample_count / 2);
        simd_float sum = {0};
        for (size_t sample = 0; sample < sample_count; sample++) {
            codes += texel_encode_extended(format, c, samples[sample][c]);
            sum += texel_clamp_to_range(format, c, samples[sample][c]);
        }
        simd_int code = by_codes ? codes / (int32_t)sample_count
                                 : texel_encode_extended(format, c, sum / (float)sample_count);
        averages[c] = texel_decode_extended(format, c, code);
    }
}

// Where all samples are equal, as they are away from edges, they keep their bits.
static void average_channels(const struct raster_target *target, int32_t *planes,
                             uint32_t sample_count) {
    size_t word_count = target->word_count;
    simd_int differs = {0};
    for (size_t sample = 1; sample < sample_count; sample++) {
        for (size_t word = 0; word < word_count; word++) {
            differs |= simd_load(&planes[word * PLANE_WORDS]) ^
                       simd_load(&planes[(sample * word_count + word) * PLANE_WORDS]);
        }
    }
    if (!simd_any(differs != 0)) {
        return;
    }
    simd_int words[4] = {0};
    simd_float sums[4] = {0};
    simd_float samples[RASTER_MAX_SAMPLES][4];
    for (size_t sample = 0; sample < sample_count; sample++) {
        for (size_t word = 0; word < word_count; word++) {
            words[word] = simd_load(&planes[(sample * word_count + word) * PLANE_WORDS]);
        }
        raster_decode(target->format, words, samples[sample]);
        for (int c = 0; c < 4; c++) {
            sums[c] += samples[sample][c] * (1 / (float)sample_count);
        }
    }
    if (target->stored_format->encoding == CHANNEL_EXTENDED_RANGE) {
        average_extended(target->stored_format, samples, sample_count, sums);
    }
    texel_encode(target->format, sums, words);
    for (size_t word = 0; word < word_count; word++) {
        simd_store_where(&planes[word * PLANE_WORDS], words[word], simd_mask_to_bits(differs != 0));
    }
}

// Integers are not averaged: they keep sample 0.
static void resolve_color(struct raster_tile *tile, uint32_t index) {
    const struct raster_target *target = &tile->worker->pass->targets[index];
    const struct pixel_format *format = target->format;
    uint32_t sample_count = tile->worker->pass->sample_count;
    int32_t *planes = raster_plane(tile, index, 0, 0);
    bool is_plain_bytes = format->encoding == CHANNEL_UNORM && !format->is_srgb &&
                          format->size == format->channel_count;
    if (is_plain_bytes && sample_count == 4) {
        average_bytes(planes, 4);
    } else if (is_plain_bytes && sample_count == 2) {
        average_bytes(planes, 2);
    } else if (!channel_encoding_is_integer(format->encoding)) {
        for (size_t i = 0; i < TILE_PIXELS; i += SIMD_WIDTH) {
            average_channels(target, planes + i, sample_count);
        }
    }
}

// Gives sample 0 of `values` the value of the sample that the depth filter chooses. Of equal
// depths, that is the last of the least and the first of the greatest.
static void take_chosen_sample(struct raster_tile *tile, int32_t *values) {
    const struct raster_pass *pass = tile->worker->pass;
    const pw_attachment *attachment = pass->targets[RASTER_DEPTH_TARGET].attachment;
    if (!attachment || attachment->depth_resolve_filter == PW_DEPTH_RESOLVE_FILTER_SAMPLE0) {
        return;
    }
    bool wants_least = attachment->depth_resolve_filter == PW_DEPTH_RESOLVE_FILTER_MIN;
    const int32_t *depths = raster_plane(tile, RASTER_DEPTH_TARGET, 0, 0);
    for (size_t i = 0; i < TILE_PIXELS; i += SIMD_WIDTH) {
        simd_float best = simd_load_float(&depths[i]);
        simd_int chosen = simd_load(&values[i]);
        for (size_t sample = 1; sample < pass->sample_count; sample++) {
            simd_float depth = simd_load_float(&depths[sample * PLANE_WORDS + i]);
            simd_int is_better = wants_least ? depth <= best : depth > best;
            best = simd_select_float(is_better, depth, best);
            chosen = simd_select(is_better, simd_load(&values[sample * PLANE_WORDS + i]), chosen);
        }
        simd_store(&values[i], chosen);
    }
}

void CPU_SIMD_NAME(raster_resolve_samples)(struct raster_tile *tile, uint32_t index) {
    const pw_attachment *attachment = tile->worker->pass->targets[index].attachment;
    if (index < PW_MAX_COLOR_ATTACHMENTS) {
        resolve_color(tile, index);
    } else if (index == RASTER_DEPTH_TARGET ||
               attachment->stencil_resolve_filter ==
                   PW_STENCIL_RESOLVE_FILTER_DEPTH_RESOLVED_SAMPLE) {
        take_chosen_sample(tile, raster_plane(tile, index, 0, 0));
    }
}
