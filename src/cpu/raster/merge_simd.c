// Moves colours between the shader's rows and the tile, blending on the way.
//
// Planes hold texels as the attachment stores them, so every draw rounds as it would in memory.
// The commonest formats get copies of the loops in which the format is a constant.
#include "cpu/raster/tile.h"
#include "cpu/raster/vectors.h"

static const struct pixel_format srgb_bytes = {.size = 4,
                                               .channels = {{0, 8}, {8, 8}, {16, 8}, {24, 8}},
                                               .encoding = CHANNEL_UNORM,
                                               .is_srgb = true};

// One attachment, as the loops see it.
struct access {
    const struct raster_queue *queue;
    int32_t *planes;
    union raster_row *rows; // The first of its four.
    uint32_t sample_count;
    // BGRA is handled as RGBA with two rows exchanged: this is the row of each stored channel.
    uint32_t order[4];
};

SIMD_INLINE uint32_t word_count_of(const struct pixel_format *format) {
    return (format->size + 3U) / 4;
}

SIMD_INLINE simd_int load_lanes(const struct raster_queue *queue, const int32_t *plane,
                                uint32_t lane) {
    uint32_t span = lane / SPAN_LANES;
    if (span < queue->span_count) {
        return simd_load(&plane[4 * queue->spans[span].quad + lane % SPAN_LANES]);
    }
    const struct raster_fragments *quads = &queue->quads[lane / 4 - SPAN_QUADS * queue->span_count];
    const void *from[SIMD_QUADS];
    SIMD_UNROLL
    for (int i = 0; i < SIMD_QUADS; i++) {
        from[i] = &plane[(size_t)4 * quads[i].quad];
    }
    return simd_load_quads(from, 1, 0);
}

// Loose quads are stored one after another, since two may share a place.
SIMD_INLINE void store_lanes(const struct raster_queue *queue, int32_t *plane, uint32_t lane,
                             simd_int value, uint32_t bits) {
    uint32_t span = lane / SPAN_LANES;
    if (span < queue->span_count) {
        simd_store_where(&plane[4 * queue->spans[span].quad + lane % SPAN_LANES], value, bits);
        return;
    }
    const struct raster_fragments *quads = &queue->quads[lane / 4 - SPAN_QUADS * queue->span_count];
    SIMD_UNROLL
    for (int i = 0; i < SIMD_QUADS; i++) {
        int32_t *to = &plane[(size_t)4 * quads[i].quad];
        quad_store(to, quad_select(quad_mask_from_bits(bits >> 4 * i), simd_quad(value, i),
                                   quad_load(to)));
    }
}

SIMD_INLINE void load_texels(const struct access *access, const struct pixel_format *format,
                             uint32_t sample, uint32_t lane, simd_int words[4]) {
    uint32_t word_count = word_count_of(format);
    for (uint32_t word = 0; word < word_count; word++) {
        size_t plane = sample * word_count + word;
        words[word] = load_lanes(access->queue, &access->planes[plane * PLANE_WORDS], lane);
    }
}

SIMD_INLINE uint32_t covered_bits(const struct raster_queue *queue, uint32_t sample,
                                  uint32_t lane) {
    uint64_t coverage = queue->coverage[lane / SPAN_LANES];
    return (uint32_t)(coverage >> (SPAN_LANES * sample + lane % SPAN_LANES)) & SIMD_ALL_LANES;
}

SIMD_INLINE void store_texels(const struct access *access, const struct pixel_format *format,
                              uint32_t sample, uint32_t lane, const simd_int words[4]) {
    uint32_t word_count = word_count_of(format);
    uint32_t bits = covered_bits(access->queue, sample, lane);
    for (uint32_t word = 0; word < word_count; word++) {
        size_t plane = sample * word_count + word;
        store_lanes(access->queue, &access->planes[plane * PLANE_WORDS], lane, words[word], bits);
    }
}

SIMD_INLINE void load_rows(const struct access *access, const union raster_row *rows, uint32_t lane,
                           simd_float channels[4]) {
    SIMD_UNROLL
    for (int c = 0; c < 4; c++) {
        channels[c] = simd_load_float(&rows[access->order[c]].floats[lane]);
    }
}

SIMD_INLINE void read_all(const struct access *access, const struct pixel_format *format) {
    for (uint32_t lane = 0, end = raster_queued_lanes(access->queue); lane < end;
         lane += SIMD_WIDTH) {
        simd_int words[4] = {0};
        simd_float channels[4];
        load_texels(access, format, access->queue->sample, lane, words);
        raster_decode(format, words, channels);
        SIMD_UNROLL
        for (int c = 0; c < 4; c++) {
            simd_store_float(&access->rows[access->order[c]].floats[lane], channels[c]);
        }
    }
}

SIMD_INLINE void replace_all(const struct access *access, const struct pixel_format *format) {
    for (uint32_t lane = 0, end = raster_queued_lanes(access->queue); lane < end;
         lane += SIMD_WIDTH) {
        simd_float channels[4];
        simd_int words[4];
        load_rows(access, access->rows, lane, channels);
        texel_encode(format, channels, words);
        for (uint32_t sample = 0; sample < access->sample_count; sample++) {
            store_texels(access, format, sample, lane, words);
        }
    }
}

// ---- Blending

// For a normalised format, everything that goes into a blend is first clamped to its range.
SIMD_INLINE simd_float clamp_for(const struct pixel_format *format, simd_float value) {
    return format->encoding == CHANNEL_UNORM   ? simd_clamp_float(value, 0, 1)
           : format->encoding == CHANNEL_SNORM ? simd_clamp_float(value, -1, 1)
                                               : value;
}

struct blend {
    simd_float source[4], destination[4];
    const struct access *access;
    const struct pixel_format *format;
    const union raster_row *second_source;
    uint32_t lane;
};

static simd_float rare_factor(const struct blend *blend, pw_blend_factor factor, int c) {
    const float *constant = blend->access->queue->draw.state->blend_color;
    uint32_t row = blend->access->order[c];
    switch (factor) {
    case PW_BLEND_FACTOR_SOURCE_COLOR:
        return blend->source[c];
    case PW_BLEND_FACTOR_SOURCE_ALPHA:
        return blend->source[3];
    case PW_BLEND_FACTOR_DESTINATION_COLOR:
        return blend->destination[c];
    case PW_BLEND_FACTOR_DESTINATION_ALPHA:
        return blend->destination[3];
    case PW_BLEND_FACTOR_SOURCE_ALPHA_SATURATED:
        return c == 3 ? simd_splat_float(1)
                      : simd_minimum_float(blend->source[3], 1 - blend->destination[3]);
    case PW_BLEND_FACTOR_BLEND_COLOR:
    case PW_BLEND_FACTOR_BLEND_ALPHA:
        return clamp_for(
            blend->format,
            simd_splat_float(constant[factor == PW_BLEND_FACTOR_BLEND_COLOR ? row : 3]));
    case PW_BLEND_FACTOR_SOURCE1_COLOR:
    case PW_BLEND_FACTOR_SOURCE1_ALPHA:
        row = factor == PW_BLEND_FACTOR_SOURCE1_COLOR ? row : 3;
        return clamp_for(blend->format,
                         simd_load_float(&blend->second_source[row].floats[blend->lane]));
    case PW_BLEND_FACTOR_ZERO:
    case PW_BLEND_FACTOR_ONE:
        return simd_splat_float(factor == PW_BLEND_FACTOR_ONE ? 1 : 0);
    default: // Each "one minus" follows its counterpart.
        return 1 - rare_factor(blend, factor - 1, c);
    }
}

// A factor of zero gives zero even for an infinite value.
SIMD_INLINE simd_float apply_factor(const struct blend *blend, pw_blend_factor factor, int c,
                                    simd_float value, bool is_common) {
    if (factor == PW_BLEND_FACTOR_ZERO) {
        return simd_splat_float(0);
    }
    if (factor == PW_BLEND_FACTOR_ONE) {
        return value;
    }
    if (factor == PW_BLEND_FACTOR_SOURCE_ALPHA) {
        return value * blend->source[3];
    }
    return value * (is_common ? 1 - blend->source[3] : rare_factor(blend, factor, c));
}

SIMD_INLINE simd_float blend_channel(const struct blend *blend,
                                     const pw_pipeline_color_attachment *state, int c,
                                     bool is_common) {
    pw_blend_operation operation =
        c < 3 ? state->rgb_blend_operation : state->alpha_blend_operation;
    if (!is_common && operation == PW_BLEND_OPERATION_MIN) {
        return simd_minimum_float(blend->source[c], blend->destination[c]);
    }
    if (!is_common && operation == PW_BLEND_OPERATION_MAX) {
        return simd_maximum_float(blend->source[c], blend->destination[c]);
    }
    simd_float source = apply_factor(
        blend, c < 3 ? state->source_rgb_blend_factor : state->source_alpha_blend_factor, c,
        blend->source[c], is_common);
    simd_float destination = apply_factor(
        blend, c < 3 ? state->destination_rgb_blend_factor : state->destination_alpha_blend_factor,
        c, blend->destination[c], is_common);
    return is_common || operation == PW_BLEND_OPERATION_ADD ? source + destination
           : operation == PW_BLEND_OPERATION_SUBTRACT       ? source - destination
                                                            : destination - source;
}

// Channels outside the write mask keep their stored bits. With a shared exponent, they can only
// keep their values.
static void apply_write_mask(const struct access *access, const struct pixel_format *format,
                             uint32_t write_mask, const simd_int stored[4], simd_float channels[4],
                             simd_int words[4]) {
    simd_float old[4];
    raster_decode(format, stored, old);
    int32_t kept[4] = {0};
    for (int c = 0; c < 4; c++) {
        struct channel channel = format->channels[c];
        if (channel.bits && !(write_mask >> access->order[c] & 1)) {
            channels[c] = old[c];
            kept[channel.offset / 32] |=
                (int32_t)(UINT32_MAX >> (32 - channel.bits) << channel.offset % 32);
        }
    }
    texel_encode(format, channels, words);
    for (int word = 0; format->encoding != CHANNEL_SHARED_EXPONENT && word < 4; word++) {
        words[word] = simd_select(simd_splat(kept[word]), stored[word], words[word]);
    }
}

// `is_common` says that the output is blended, in a way that `has_common_blend` accepts.
SIMD_INLINE void combine(const struct access *access, const struct pixel_format *format,
                         const struct raster_output *output, uint32_t sample, uint32_t lane,
                         bool is_common) {
    simd_int stored[4] = {0};
    simd_float channels[4];
    simd_int words[4];
    load_texels(access, format, sample, lane, stored);
    load_rows(access, access->rows, lane, channels);
    if (is_common || output->state.is_blending_enabled) {
        struct blend blend;
        blend.access = access;
        blend.format = format;
        blend.second_source = access->rows + (FRAGMENT_ROW_SECOND_COLOR - FRAGMENT_ROW_COLOR) -
                              (size_t)4 * output->index;
        blend.lane = lane;
        raster_decode(format, stored, blend.destination);
        SIMD_UNROLL
        for (int c = 0; c < 4; c++) {
            blend.source[c] = clamp_for(format, channels[c]);
        }
        SIMD_UNROLL
        for (int c = 0; c < 4; c++) {
            channels[c] = blend_channel(&blend, &output->state, c, is_common);
        }
    }
    if (!is_common && output->keeps_channels) {
        apply_write_mask(access, format, output->state.write_mask, stored, channels, words);
    } else {
        texel_encode(format, channels, words);
    }
    store_texels(access, format, sample, lane, words);
}

SIMD_INLINE void combine_all(const struct access *access, const struct pixel_format *format,
                             struct raster_output output, bool is_common) {
    for (uint32_t sample = 0; sample < access->sample_count; sample++) {
        for (uint32_t lane = 0, end = raster_queued_lanes(access->queue); lane < end;
             lane += SIMD_WIDTH) {
            if (covered_bits(access->queue, sample, lane)) {
                combine(access, format, &output, sample, lane, is_common);
            }
        }
    }
}

static bool is_common_factor(pw_blend_factor factor) {
    return factor == PW_BLEND_FACTOR_ZERO || factor == PW_BLEND_FACTOR_ONE ||
           factor == PW_BLEND_FACTOR_SOURCE_ALPHA ||
           factor == PW_BLEND_FACTOR_ONE_MINUS_SOURCE_ALPHA;
}

// Ordinary, premultiplied and additive transparency.
static bool has_common_blend(const struct raster_output *output) {
    const pw_pipeline_color_attachment *state = &output->state;
    return state->is_blending_enabled && !output->keeps_channels &&
           state->rgb_blend_operation == PW_BLEND_OPERATION_ADD &&
           state->alpha_blend_operation == PW_BLEND_OPERATION_ADD &&
           is_common_factor(state->source_rgb_blend_factor) &&
           is_common_factor(state->source_alpha_blend_factor) &&
           is_common_factor(state->destination_rgb_blend_factor) &&
           is_common_factor(state->destination_alpha_blend_factor);
}

// ---- Choosing the loop

enum action {
    READ,
    REPLACE,
    BLEND_COMMONLY,
};

SIMD_INLINE void act_as(struct access access, const struct pixel_format *format, enum action action,
                        const struct raster_output *output) {
    if (action == READ) {
        read_all(&access, format);
    } else if (action == REPLACE) {
        replace_all(&access, format);
    } else {
        combine_all(&access, format, *output, true);
    }
}

static void act(struct access access, const struct pixel_format *format, enum action action,
                const struct raster_output *output) {
    bool has_four = format->channel_count == 4 && !format->is_packed;
    if (has_four && format->size == 4 && format->encoding == CHANNEL_UNORM) {
        access.order[0] = format->channels[0].offset / 8;
        access.order[2] = format->channels[2].offset / 8;
        if (format->is_srgb) {
            act_as(access, &srgb_bytes, action, output);
        } else {
            act_as(access, &texel_rgba8, action, output);
        }
    } else if (has_four && format->size == 8 && format->encoding == CHANNEL_FLOAT) {
        act_as(access, &texel_rgba16_float, action, output);
    } else {
        act_as(access, format, action, output);
    }
}

static struct access access_to(struct raster_tile *tile, uint32_t index, uint32_t first_row) {
    return (struct access){
        .queue = &tile->queue,
        .planes = raster_plane(tile, index, 0, 0),
        .rows = &tile->worker->rows[first_row + 4 * index],
        .sample_count = tile->worker->pass->sample_count,
        .order = {0, 1, 2, 3},
    };
}

void CPU_SIMD_NAME(raster_read_color)(struct raster_tile *tile, uint32_t index) {
    act(access_to(tile, index, FRAGMENT_ROW_TILE_COLOR), tile->worker->pass->targets[index].format,
        READ, NULL);
}

void CPU_SIMD_NAME(raster_merge_color)(struct raster_tile *tile,
                                       const struct raster_output *output) {
    struct access access = access_to(tile, output->index, FRAGMENT_ROW_COLOR);
    const struct pixel_format *format = tile->worker->pass->targets[output->index].format;
    if (!output->state.is_blending_enabled && !output->keeps_channels) {
        act(access, format, REPLACE, output);
    } else if (has_common_blend(output)) {
        act(access, format, BLEND_COMMONLY, output);
    } else {
        combine_all(&access, format, *output, false);
    }
}
