// Moves colours between the shader's rows and the tile, blending on the way.
//
// Planes hold texels as the attachment stores them, so every draw rounds as it would in memory.
// Only an extended-range attachment may be held as halves instead.
// The commonest formats get copies of the loops in which the format is a constant.
#include "cpu/raster/tile/blend.h"
#include "cpu/raster/tile/colors.h"
#include "cpu/raster/tile/tile.h"

static const struct pixel_format ten_bits = {
    NULL, 4, 4, {{0, 10}, {10, 10}, {20, 10}, {30, 2}}, CHANNEL_UNORM};

enum action {
    READ,
    REPLACE,
    BLEND_BY_ALPHA,
    BLEND_HALVES_BY_ALPHA,
};

// One attachment, as the loops see it.
struct access {
    const struct raster_queue *queue;
    int32_t *planes;
    union raster_row *rows;  // The first of its four.
    union raster_row *first; // BGRA is handled as RGBA with two rows exchanged:
    union raster_row *third; // these are the rows of the first and third stored channels.
    uint32_t sample_end;     // REPLACE writes the samples up to this one.
    bool keeps_bits;
    int32_t kept_bits[4]; // The bits of each word that REPLACE leaves as they are.
    struct raster_blend blend;
};

// A vector of lanes, and where its quads are in a plane.
struct lanes {
    size_t first;
    uint64_t coverage;            // From this vector's first lane up.
    size_t span_offset;           // In bytes, if they are part of a span.
    const uint32_t *quad_offsets; // In bytes, if they are loose quads.
};

SIMD_INLINE uint32_t word_count_of(const struct pixel_format *format) {
    return (format->size + 3U) / 4;
}

SIMD_INLINE void load_texels(const struct access *access, const struct pixel_format *format,
                             const struct lanes *lanes, size_t sample, simd_int words[4]) {
    size_t word_count = word_count_of(format);
    SIMD_UNROLL
    for (size_t word = 0; word < 4 && word < word_count; word++) {
        const char *plane =
            (const char *)&access->planes[(sample * word_count + word) * PLANE_WORDS];
        words[word] = lanes->quad_offsets ? simd_load_quads(plane, lanes->quad_offsets, 1, 1)
                                          : simd_load(plane + lanes->span_offset);
    }
}

SIMD_INLINE uint32_t covered_bits(const struct lanes *lanes, size_t sample) {
    return (uint32_t)(lanes->coverage >> SPAN_LANES * sample) & SIMD_ALL_LANES;
}

// Loose quads are stored one after another, since two may share a place.
SIMD_INLINE void store_texels(const struct access *access, const struct pixel_format *format,
                              const struct lanes *lanes, size_t sample, const simd_int words[4]) {
    size_t word_count = word_count_of(format);
    uint32_t bits = covered_bits(lanes, sample);
    SIMD_UNROLL
    for (size_t word = 0; word < 4 && word < word_count; word++) {
        char *plane = (char *)&access->planes[(sample * word_count + word) * PLANE_WORDS];
        if (!lanes->quad_offsets) {
            simd_store_where(plane + lanes->span_offset, words[word], bits);
            continue;
        }
        SIMD_UNROLL
        for (int i = 0; i < SIMD_QUADS; i++) {
            quad_store_where(plane + lanes->quad_offsets[i], simd_quad(words[word], i),
                             bits >> 4 * i);
        }
    }
}

SIMD_INLINE float *row_of(const struct access *access, int channel, const struct lanes *lanes) {
    union raster_row *row = channel == 0   ? access->first
                            : channel == 2 ? access->third
                                           : &access->rows[channel];
    return &row->floats[lanes->first];
}

SIMD_INLINE void replace_lanes(const struct access *access, const struct pixel_format *format,
                               const struct lanes *lanes, size_t sample, simd_float channels[4]) {
    simd_int words[4] = {0};
    raster_encode_color(format, channels, false, words);
    if (__builtin_expect(access->keeps_bits, false)) {
        simd_int stored[4] = {0};
        load_texels(access, format, lanes, sample, stored);
        SIMD_UNROLL
        for (int word = 0; word < 4; word++) {
            words[word] =
                simd_select(simd_splat(access->kept_bits[word]), stored[word], words[word]);
        }
    }
    do {
        store_texels(access, format, lanes, sample, words);
    } while (++sample < access->sample_end);
}

SIMD_INLINE void act_on_lanes(const struct access *access, const struct pixel_format *format,
                              enum action action, const struct lanes *lanes, size_t sample) {
    simd_float source[4] = {0};
    SIMD_UNROLL
    for (int c = 0; c < 4; c++) {
        source[c] = action == READ ? source[c] : simd_load_float(row_of(access, c, lanes));
    }
    if (action == REPLACE) {
        replace_lanes(access, format, lanes, sample, source);
        return;
    }
    simd_int words[4] = {0};
    simd_float values[4];
    load_texels(access, format, lanes, sample, words);
    raster_decode_color(format, words, values);
    if (action == READ) {
        SIMD_UNROLL
        for (int c = 0; c < 4; c++) {
            simd_store_float(row_of(access, c, lanes), values[c]);
        }
        return;
    }
    raster_blend_by_alpha(&access->blend, action == BLEND_HALVES_BY_ALPHA, format, source, values);
    raster_encode_color(format, values, true, words);
    store_texels(access, format, lanes, sample, words);
}

SIMD_INLINE void act_on_queue(struct access access, const struct pixel_format *format,
                              enum action action, size_t sample) {
    const struct raster_queue *queue = access.queue;
    size_t span_count = queue->span_count;
    for (size_t span = 0; span < span_count; span++) {
        struct lanes lanes = {span * SPAN_LANES, queue->coverage[span],
                              queue->spans[span].quad * sizeof(quad_int)};
        for (size_t part = 0; part < SPAN_LANES / SIMD_WIDTH; part++) {
            act_on_lanes(&access, format, action, &lanes, sample);
            lanes = (struct lanes){lanes.first + SIMD_WIDTH, lanes.coverage >> SIMD_WIDTH,
                                   lanes.span_offset + sizeof(simd_int)};
        }
    }
    for (size_t quad = 0, count = queue->quad_count; quad < count; quad += SIMD_QUADS) {
        size_t lane = span_count * SPAN_LANES + 4 * quad;
        struct lanes lanes = {lane, queue->coverage[lane / SPAN_LANES] >> lane % SPAN_LANES, 0,
                              &queue->quad_offsets[quad]};
        act_on_lanes(&access, format, action, &lanes, sample);
    }
}

SIMD_INLINE void copy_as(const struct access *access, const struct pixel_format *format,
                         enum action action, size_t sample) {
    if (action == READ) {
        act_on_queue(*access, format, READ, sample);
    } else {
        act_on_queue(*access, format, REPLACE, sample);
    }
}

SIMD_INLINE void act_as(const struct access *access, const struct pixel_format *format,
                        enum action action, size_t sample) {
    if (action <= REPLACE) {
        copy_as(access, format, action, sample);
    } else if (access->blend.is_half) {
        act_on_queue(*access, format, BLEND_HALVES_BY_ALPHA, sample);
    } else {
        act_on_queue(*access, format, BLEND_BY_ALPHA, sample);
    }
}

static bool is_like(const struct pixel_format *format, const struct pixel_format *model) {
    return format->size == model->size && format->encoding == model->encoding &&
           memcmp(format->channels, model->channels, sizeof model->channels) == 0;
}

// Handles the formats that G-buffers have, and that are seldom blended. Returns false for any
// other.
static __attribute__((noinline)) bool copy_narrow(const struct access *access,
                                                  const struct pixel_format *format,
                                                  enum action action, size_t sample) {
    if (is_like(format, &texel_layouts[TEXEL_R32_FLOAT])) {
        copy_as(access, &texel_layouts[TEXEL_R32_FLOAT], action, sample);
    } else if (is_like(format, &texel_layouts[TEXEL_RG16_FLOAT])) {
        copy_as(access, &texel_layouts[TEXEL_RG16_FLOAT], action, sample);
    } else if (is_like(format, &texel_layouts[TEXEL_RG11B10_FLOAT])) {
        copy_as(access, &texel_layouts[TEXEL_RG11B10_FLOAT], action, sample);
    } else if (is_like(format, &ten_bits)) {
        copy_as(access, &ten_bits, action, sample);
    } else {
        return false;
    }
    return true;
}

static void act(struct access *access, const struct pixel_format *format, enum action action,
                size_t sample) {
    bool has_four = format->channel_count == 4 && !format->is_packed;
    if (has_four && format->size == 4 && format->encoding == CHANNEL_UNORM) {
        access->first = &access->rows[format->channels[0].offset / 8];
        access->third = &access->rows[format->channels[2].offset / 8];
        if (format->is_srgb) {
            act_as(access, &texel_layouts[TEXEL_RGBA8_SRGB], action, sample);
        } else {
            act_as(access, &texel_layouts[TEXEL_RGBA8], action, sample);
        }
    } else if (has_four && format->size == 8 && format->encoding == CHANNEL_FLOAT) {
        act_as(access, &texel_layouts[TEXEL_RGBA16_FLOAT], action, sample);
    } else if (has_four && format->size == 16 && format->encoding == CHANNEL_FLOAT) {
        act_as(access, &texel_layouts[TEXEL_RGBA32_FLOAT], action, sample);
    } else if (action > REPLACE || !copy_narrow(access, format, action, sample)) {
        act_as(access, format, action, sample);
    }
}

static struct access begin_access(struct raster_tile *tile, uint32_t index, uint32_t first_row) {
    union raster_row *rows = &tile->worker->rows[first_row + 4 * index];
    return (struct access){&tile->queue, raster_plane(tile, index, 0, 0), rows, &rows[0], &rows[2]};
}

void CPU_SIMD_NAME(raster_read_color)(struct raster_tile *tile, uint32_t index) {
    struct access access = begin_access(tile, index, FRAGMENT_ROW_TILE_COLOR);
    act(&access, tile->worker->pass->targets[index].format, READ, tile->queue.sample);
}

// Any blend, and any write mask. Channels outside the mask keep their stored bits. With a shared
// exponent, they can only keep their values.
static void combine(struct raster_tile *tile, const struct raster_output *output, uint32_t sample) {
    const struct raster_target *target = &tile->worker->pass->targets[output->index];
    const struct pixel_format *format = target->format;
    uint32_t written = raster_channels_of(target->stored_format) & output->state.write_mask;
    struct access access = begin_access(tile, output->index, FRAGMENT_ROW_TILE_COLOR);
    CPU_FOR_EACH_LANE(c, raster_channels_of(format) & ~written) {
        struct channel channel = format->channels[c];
        access.keeps_bits = format->encoding != CHANNEL_SHARED_EXPONENT;
        access.kept_bits[channel.offset / 32] |=
            (int32_t)(UINT32_MAX >> (32 - channel.bits) << channel.offset % 32);
    }
    act(&access, format, READ, sample);
    CPU_SIMD_NAME(raster_blend_rows)(tile, output, written);
    act(&access, format, REPLACE, sample);
}

void CPU_SIMD_NAME(raster_merge_color)(struct raster_tile *tile,
                                       const struct raster_output *output) {
    const struct raster_pass *pass = tile->worker->pass;
    const struct raster_target *target = &pass->targets[output->index];
    struct access access = begin_access(tile, output->index, FRAGMENT_ROW_COLOR);
    if (!output->state.is_blending_enabled && !output->keeps_channels &&
        target->stored_format->encoding != CHANNEL_EXTENDED_RANGE) {
        access.sample_end = pass->sample_count;
        act(&access, target->format, REPLACE, 0);
        return;
    }
    access.blend = output->blend;
    for (uint32_t sample = 0; sample < pass->sample_count; sample++) {
        if (tile->queue.draw.pipeline->runs_per_sample && sample != tile->queue.sample) {
            continue;
        }
        if (output->blend.is_by_alpha && !output->keeps_channels) {
            act(&access, target->format, BLEND_BY_ALPHA, sample);
        } else {
            combine(tile, output, sample);
        }
    }
}
