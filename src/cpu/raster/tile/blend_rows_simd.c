// Any blend and any write mask, between rows of the shader's colours and rows of the tile's.
//
// A blend has too many forms for a loop of each. But one channel of a whole queue has one form, so
// its factors are looked up once, and each is then a row or a constant.
#include "cpu/raster/tile/blend.h"
#include "cpu/raster/tile/tile.h"

// A value for each lane of the queue.
struct operand {
    const float *values;
    size_t step; // 0 if `values` is one vector for all.
};

struct factor {
    struct operand operand;
    bool is_inverse;
    bool is_saturated; // It is at most one minus the destination's alpha.
};

// All of these are clamped to the format's range, and rounded to the precision of the blend.
struct inputs {
    union raster_row *source, *second_source, *destination;
    simd_float constant[4], zero, one;
    size_t lane_count;
};

// An Apple GPU ends the extended range one code early here, and gives bgr10_xr_srgb the range of
// its linear twin.
SIMD_INLINE simd_float clamp_blend_input(const struct pixel_format *format, int channel,
                                         simd_float value) {
    if (format->encoding != CHANNEL_EXTENDED_RANGE) {
        return texel_clamp_to_range(format, channel, value);
    }
    const struct pixel_format *range =
        format->size == 4 ? pixel_format_get(PW_PIXEL_FORMAT_BGR10_XR) : format;
    return simd_minimum_float(
        texel_clamp_to_range(range, channel, value),
        texel_decode_extended(range, channel, simd_splat(EXTENDED_LARGEST - 1)));
}

// `range` is NULL if the values need no clamping.
static void prepare_rows(union raster_row *rows, size_t lane_count,
                         const struct pixel_format *range, bool is_half) {
    bool is_unorm = range && range->encoding == CHANNEL_UNORM;
    bool clamps =
        range && (range->encoding == CHANNEL_SNORM || range->encoding == CHANNEL_EXTENDED_RANGE);
    for (int c = 0; c < 4 && (is_unorm || clamps || is_half); c++) {
        for (size_t lane = 0; lane < lane_count; lane += SIMD_WIDTH) {
            simd_float value = simd_load_float(&rows[c].floats[lane]);
            value = is_unorm ? simd_clamp_float(value, 0, 1)
                    : clamps ? clamp_blend_input(range, c, value)
                             : value;
            simd_store_float(&rows[c].floats[lane], raster_round(is_half, value));
        }
    }
}

static struct operand in_row(const union raster_row *row) {
    return (struct operand){row->floats, 1};
}

static struct operand in_vector(const simd_float *vector) {
    return (struct operand){(const float *)vector, 0};
}

SIMD_INLINE simd_float load_operand(struct operand operand, size_t lane) {
    return simd_load_float(&operand.values[lane * operand.step]);
}

static struct factor find_factor(const struct inputs *in, pw_blend_factor factor, int c) {
    switch (factor) {
    case PW_BLEND_FACTOR_ZERO:
        return (struct factor){in_vector(&in->zero)};
    case PW_BLEND_FACTOR_ONE:
        return (struct factor){in_vector(&in->one)};
    case PW_BLEND_FACTOR_SOURCE_COLOR:
        return (struct factor){in_row(&in->source[c])};
    case PW_BLEND_FACTOR_SOURCE_ALPHA:
        return (struct factor){in_row(&in->source[3])};
    case PW_BLEND_FACTOR_DESTINATION_COLOR:
        return (struct factor){in_row(&in->destination[c])};
    case PW_BLEND_FACTOR_DESTINATION_ALPHA:
        return (struct factor){in_row(&in->destination[3])};
    case PW_BLEND_FACTOR_SOURCE_ALPHA_SATURATED:
        return c == 3 ? (struct factor){in_vector(&in->one)}
                      : (struct factor){in_row(&in->source[3]), .is_saturated = true};
    case PW_BLEND_FACTOR_BLEND_COLOR:
        return (struct factor){in_vector(&in->constant[c])};
    case PW_BLEND_FACTOR_BLEND_ALPHA:
        return (struct factor){in_vector(&in->constant[3])};
    case PW_BLEND_FACTOR_SOURCE1_COLOR:
        return (struct factor){in_row(&in->second_source[c])};
    case PW_BLEND_FACTOR_SOURCE1_ALPHA:
        return (struct factor){in_row(&in->second_source[3])};
    default: // In the enum, each "one minus" factor follows its counterpart.
        return (struct factor){find_factor(in, factor - 1, c).operand, .is_inverse = true};
    }
}

SIMD_INLINE simd_float load_factor(struct factor factor, const union raster_row *destination,
                                   size_t lane, bool is_half) {
    simd_float value = load_operand(factor.operand, lane);
    if (__builtin_expect(factor.is_saturated, false)) {
        simd_float alpha = simd_load_float(&destination[3].floats[lane]);
        return raster_round(is_half, simd_minimum_float(value, 1 - alpha));
    }
    return factor.is_inverse ? raster_round(is_half, 1 - value) : value;
}

SIMD_INLINE void add_terms(const struct inputs *in, struct raster_blend_equation equation, int c,
                           bool is_half) {
    union raster_row *rows = in->destination;
    struct factor source_factor = find_factor(in, equation.source, c);
    struct factor destination_factor = find_factor(in, equation.destination, c);
    // A factor of zero gives zero even for an infinite value.
    struct operand source =
        equation.source == PW_BLEND_FACTOR_ZERO ? in_vector(&in->zero) : in_row(&in->source[c]);
    struct operand destination =
        equation.destination == PW_BLEND_FACTOR_ZERO ? in_vector(&in->zero) : in_row(&rows[c]);
    for (size_t lane = 0, count = in->lane_count; lane < count; lane += SIMD_WIDTH) {
        struct raster_blend_terms terms = {
            load_operand(source, lane),
            load_factor(source_factor, rows, lane, is_half),
            load_operand(destination, lane),
            load_factor(destination_factor, rows, lane, is_half),
        };
        if (__builtin_expect(equation.operation == PW_BLEND_OPERATION_SUBTRACT, false)) {
            terms.destination_factor = -terms.destination_factor;
        } else if (__builtin_expect(equation.operation != PW_BLEND_OPERATION_ADD, false)) {
            terms.source = -terms.source;
        }
        simd_store_float(&rows[c].floats[lane],
                         raster_round(is_half, raster_add_terms(equation.form, is_half, terms)));
    }
}

static void blend_channel(const struct inputs *in, const struct raster_blend *blend, int c) {
    struct raster_blend_equation equation = blend->equations[c / 3];
    bool is_minimum = equation.operation == PW_BLEND_OPERATION_MIN;
    if (is_minimum || equation.operation == PW_BLEND_OPERATION_MAX) {
        for (size_t lane = 0; lane < in->lane_count; lane += SIMD_WIDTH) {
            simd_float source = simd_load_float(&in->source[c].floats[lane]);
            simd_float destination = simd_load_float(&in->destination[c].floats[lane]);
            simd_store_float(&in->destination[c].floats[lane],
                             is_minimum ? simd_minimum_float(source, destination)
                                        : simd_maximum_float(source, destination));
        }
    } else if (blend->is_half) {
        add_terms(in, equation, c, true);
    } else {
        add_terms(in, equation, c, false);
    }
}

static bool uses_second_source(const struct raster_blend *blend) {
    pw_blend_factor last =
        MAXIMUM(MAXIMUM(blend->equations[0].source, blend->equations[0].destination),
                MAXIMUM(blend->equations[1].source, blend->equations[1].destination));
    return last >= PW_BLEND_FACTOR_SOURCE1_COLOR;
}

static void prepare(struct inputs *in, const struct raster_tile *tile,
                    const struct raster_output *output) {
    const struct raster_target *target = &tile->worker->pass->targets[output->index];
    const struct pixel_format *range = target->stored_format;
    bool is_half = output->blend.is_half;
    prepare_rows(in->source, in->lane_count, range, is_half);
    if (uses_second_source(&output->blend)) {
        prepare_rows(in->second_source, in->lane_count, range, is_half);
    }
    // Planes of halves can be out of the attachment's range.
    prepare_rows(in->destination, in->lane_count, range == target->format ? NULL : range, is_half);
    for (int c = 0; c < 4; c++) {
        simd_float constant = simd_splat_float(tile->queue.draw.state->blend_color[c]);
        in->constant[c] = raster_round(is_half, clamp_blend_input(range, c, constant));
    }
}

void CPU_SIMD_NAME(raster_blend_rows)(struct raster_tile *tile, const struct raster_output *output,
                                      uint32_t channels) {
    union raster_row *rows = tile->worker->rows;
    struct inputs in = {
        .source = &rows[FRAGMENT_ROW_COLOR + 4 * output->index],
        .second_source = &rows[FRAGMENT_ROW_SECOND_COLOR],
        .destination = &rows[FRAGMENT_ROW_TILE_COLOR + 4 * output->index],
        .one = simd_splat_float(1),
        .lane_count = raster_queued_lanes(&tile->queue),
    };
    if (output->state.is_blending_enabled) {
        prepare(&in, tile, output);
    }
    // Alpha comes last, since the other channels may read what it was.
    CPU_FOR_EACH_LANE(c, channels) {
        if (output->state.is_blending_enabled) {
            blend_channel(&in, &output->blend, (int)c);
        } else {
            memcpy(in.destination[c].floats, in.source[c].floats, in.lane_count * sizeof(float));
        }
    }
    // Planes that hold an extended-range format's own encoding get their values rounded to half
    // first, too.
    if (tile->worker->pass->targets[output->index].format->encoding == CHANNEL_EXTENDED_RANGE) {
        prepare_rows(in.destination, in.lane_count, NULL, true);
    }
}
