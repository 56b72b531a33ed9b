// Sampling and gathering for every shape, format and sampler. sample_plane_simd.c is a short cut
// for the commonest case.
#include "cpu/texture/filter.h"
#include "cpu/texture/lookup.h"

// Channel by channel, the four texels of a footprint.
struct corners {
    simd_float values[4][4];
};

SIMD_INLINE void decode_corner(const struct pixel_format *format, uint32_t channels,
                               const simd_int *words, int corner, struct corners *corners) {
    SIMD_UNROLL
    for (int i = 0; i < 4; i++) {
        if (channels >> i & 1) {
            corners->values[i][corner] = texel_decode_channel(format, i, words);
        }
    }
}

SIMD_INLINE void fetch_corners_as(const struct pixel_format *format, const struct lookup *lookup,
                                  const struct footprint *footprint, int count,
                                  struct corners *corners) {
    const uint8_t *data = lookup->texture->data;
    for (int corner = 0; corner < count; corner++) {
        const simd_int *indices = &footprint->indices[corner];
        simd_int words[4];
        if (format->size == 4 && corner + 1 < count && simd_all_equal(indices[1], indices[0] + 1)) {
            fetch_pairs(data, indices, 4, words);
            decode_corner(format, lookup->channels, words, corner++, corners);
            words[0] = words[1];
        } else {
            fetch_texels(data, format->size, indices, words);
        }
        decode_corner(format, lookup->channels, words, corner, corners);
    }
}

static simd_float border_value(const struct lookup *lookup, int channel) {
    union ir_sampler sampler = lookup->sampler;
    bool has_color = sampler.address_s == IR_ADDRESS_CLAMP_TO_BORDER ||
                     sampler.address_t == IR_ADDRESS_CLAMP_TO_BORDER ||
                     sampler.address_r == IR_ADDRESS_CLAMP_TO_BORDER;
    bool is_one = has_color && sampler.border_color >=
                                   (channel == 3 ? IR_BORDER_OPAQUE_BLACK : IR_BORDER_OPAQUE_WHITE);
    return is_one ? texel_one(lookup->texture->format) : simd_splat_float(0);
}

// Three faces meet at a corner of a cube, so the fourth texel there is their mean.
static void fill_missing(const struct lookup *lookup, const struct footprint *footprint, int count,
                         struct corners *corners) {
    for (int i = 0; i < 4; i++) {
        if (!(lookup->channels >> i & 1) || lookup->texture->format->channels[i].bits == 0) {
            continue;
        }
        simd_float *values = corners->values[i];
        bool averages = lookup->is_cube && count == 4;
        for (int corner = 0; corner < count; corner++) {
            simd_float filler =
                averages ? (values[corner ^ 1] + values[corner ^ 2] + values[corner ^ 3]) / 3
                         : border_value(lookup, i);
            values[corner] =
                simd_select_float(footprint->is_missing[corner], filler, values[corner]);
        }
    }
}

// `count` is 4, or 1 for the nearest texel alone.
static void fetch_corners(const struct lookup *lookup, const struct footprint *footprint, int count,
                          struct corners *corners) {
    const struct pixel_format *format = lookup->texture->format;
    TEXEL_SPECIALIZE(lookup->texture->layout, fetch_corners_as, format, lookup, footprint, count,
                     corners)
    const simd_int *is_missing = footprint->is_missing;
    if (simd_any(is_missing[0] | is_missing[1] | is_missing[2] | is_missing[3])) {
        fill_missing(lookup, footprint, count, corners);
    }
    if (cpu_texture_has(lookup->operation, IR_OPERAND_REFERENCE)) {
        simd_float reference = (simd_float)lookup_optional(lookup, IR_OPERAND_REFERENCE);
        compare_depths(format, lookup->sampler, reference, corners->values[0], count);
    }
}

static void filter_footprint(const struct lookup *lookup, const struct footprint *footprint,
                             simd_float *result) {
    int count = simd_any((footprint->weight_x != 0) | (footprint->weight_y != 0)) ? 4 : 1;
    struct corners corners;
    fetch_corners(lookup, footprint, count, &corners);
    for (uint32_t channels = lookup->channels; channels; channels &= channels - 1) {
        int i = __builtin_ctz(channels);
        const simd_float *values = corners.values[i];
        result[i] = count == 1 ? values[0]
                               : blend_corners(values, footprint->weight_x, footprint->weight_y);
    }
}

SIMD_INLINE void blend_channels(const struct lookup *lookup, simd_float *result,
                                const simd_float *other, simd_float weight) {
    for (uint32_t channels = lookup->channels; channels; channels &= channels - 1) {
        int i = __builtin_ctz(channels);
        result[i] = blend(result[i], other[i], weight);
    }
}

static void find_footprint(const struct lookup *lookup, const struct level_lanes *level,
                           simd_int is_linear, struct footprint *footprint) {
    if (lookup->is_cube) {
        footprint_on_cube(lookup, level, is_linear, footprint);
    } else {
        footprint_on_plane(lookup, level, is_linear, footprint);
    }
}

static void filter_volume(const struct lookup *lookup, const struct footprint *in_first_slice,
                          const struct level_lanes *level, const struct axis *z,
                          simd_float *result) {
    simd_float farther[4];
    int count = simd_any(z->weight != 0) ? 2 : 1;
    for (int slice = 0; slice < count; slice++) {
        struct footprint footprint = *in_first_slice;
        for (int i = 0; i < 4; i++) {
            footprint.indices[i] += z->texels[slice] * level->slice_pitch;
            footprint.is_missing[i] |= z->is_border[slice];
        }
        filter_footprint(lookup, &footprint, slice == 0 ? result : farther);
    }
    if (count == 2) {
        blend_channels(lookup, result, farther, z->weight);
    }
}

static void filter_level(const struct lookup *lookup, simd_int level, simd_int is_linear,
                         simd_float *result) {
    struct level_lanes shape = level_lanes_of(lookup->texture, level);
    struct footprint footprint;
    find_footprint(lookup, &shape, is_linear, &footprint);
    if (lookup->dimensions < 3) {
        filter_footprint(lookup, &footprint, result);
        return;
    }
    struct axis z;
    lookup_axis(lookup, 2, lookup->coordinates[2], shape.depth, is_linear, &z);
    filter_volume(lookup, &footprint, &shape, &z, result);
}

SIMD_INLINE simd_float clamp_detail(const struct lookup *lookup, simd_float detail) {
    simd_float least = (simd_float)lookup_optional(lookup, IR_OPERAND_MINIMUM_LEVEL);
    return detail_clamp(lookup->sampler, simd_maximum_float(detail, least));
}

static void filter_levels(const struct lookup *lookup, simd_float detail, simd_float *result) {
    union ir_sampler sampler = lookup->sampler;
    detail = clamp_detail(lookup, detail);
    simd_int is_linear = simd_select(detail > 0, simd_splat(-(sampler.minify != IR_FILTER_NEAREST)),
                                     simd_splat(-(sampler.magnify != IR_FILTER_NEAREST)));
    struct level_choice levels = detail_choose_levels(lookup->texture, sampler.mip_filter, detail);
    filter_level(lookup, levels.first, is_linear, result);
    if (simd_any(levels.weight != 0)) {
        simd_float coarser[4];
        filter_level(lookup, levels.second, is_linear, coarser);
        blend_channels(lookup, result, coarser, levels.weight);
    }
}

// A pixel's footprint is an ellipse. It is covered by `count` samples along its longer axis, each
// from a level fine enough for its share.
struct ellipse {
    simd_float detail;
    simd_float count;
    simd_float center[3];
    simd_float long_axis[3];
};

static void measure_ellipse(const struct lookup *lookup, struct ellipse *ellipse) {
    ellipse->count = simd_splat_float(1);
    if (!lookup_has_gradients(lookup->operation)) {
        ellipse->detail = (simd_float)lookup_optional(lookup, IR_OPERAND_LEVEL);
        return;
    }
    struct gradients gradients;
    lookup_gradients(lookup, &gradients);
    const simd_float *lengths = gradients.squared_lengths;
    simd_float longer = simd_maximum_float(lengths[0], lengths[1]);
    if (lookup->sampler.anisotropy_minus_one) {
        simd_float shorter =
            simd_maximum_float(simd_minimum_float(lengths[0], lengths[1]), simd_splat_float(1));
        simd_float ratio = simd_clamp_float(simd_square_root(longer / shorter), 1,
                                            (float)lookup->sampler.anisotropy_minus_one + 1);
        // Rounded up, but not for a hair over a whole number.
        ellipse->count = simd_floor(ratio + 0.99F);
        longer /= ratio * ratio;
        for (int i = 0; i < 3; i++) {
            ellipse->center[i] = lookup->coordinates[i];
            ellipse->long_axis[i] = simd_select_float(lengths[0] > lengths[1],
                                                      gradients.steps[0][i], gradients.steps[1][i]);
        }
    }
    ellipse->detail =
        detail_from_squared_length(longer) + (simd_float)lookup_optional(lookup, IR_OPERAND_BIAS);
}

// Asks the texture's own routine for the next sample along each lane's ellipse, at an explicit
// level.
static void take_sample(const struct lookup *lookup, const struct ellipse *ellipses, int taken,
                        uint32_t lanes, struct cpu_texture_frame *frame) {
    for (int chunk = 0; chunk < CHUNK_COUNT; chunk++) {
        const struct ellipse *ellipse = &ellipses[chunk];
        simd_float along = ((float)taken + 0.5F) / ellipse->count - 0.5F;
        for (int i = 0; i < 3; i++) {
            simd_float moved = simd_multiply_add(along, ellipse->long_axis[i], ellipse->center[i]);
            *frame_operand(frame, IR_OPERAND_COORDINATE + i, chunk) =
                simd_select_float(along == 0, ellipse->center[i], moved);
        }
        *frame_operand(frame, IR_OPERAND_LEVEL, chunk) = ellipse->detail;
    }
    union ir_sampler sampler = lookup->sampler;
    sampler.anisotropy_minus_one = 0;
    union cpu_texture_operation operation = lookup->operation;
    operation.present &= ~(7U << IR_OPERAND_GRADIENT_X | 7U << IR_OPERAND_GRADIENT_Y);
    operation.present |= 1U << IR_OPERAND_LEVEL;
    lookup->texture->routines[CPU_TEXTURE_SAMPLE](lookup->texture, sampler.bits, operation.bits,
                                                  lanes, frame);
}

// Keeps a running mean, which a lane leaves as it is once it has all its samples.
static void sample_anisotropically(struct lookup *lookup, uint32_t active,
                                   struct cpu_texture_frame *frame) {
    struct ellipse ellipses[CHUNK_COUNT];
    for (int chunk = 0; chunk < CHUNK_COUNT; chunk++) {
        lookup_begin(lookup, chunk);
        measure_ellipse(lookup, &ellipses[chunk]);
    }
    simd_float means[4][CHUNK_COUNT] = {0};
    for (int taken = 0; active != 0; taken++) {
        take_sample(lookup, ellipses, taken, active, frame);
        for (int chunk = 0; chunk < CHUNK_COUNT; chunk++) {
            simd_float count = ellipses[chunk].count;
            simd_float share =
                simd_select_float(count > (float)taken, simd_splat_float(1 / ((float)taken + 1)),
                                  simd_splat_float(0));
            for (int i = 0; i < 4; i++) {
                means[i][chunk] = blend(means[i][chunk], *frame_result(frame, i, chunk), share);
            }
            active &= ~(simd_mask_to_bits(count <= (float)taken + 1) << (chunk * SIMD_WIDTH));
        }
    }
    memcpy(frame->results, means, sizeof means);
}

static struct lookup make_lookup(const struct cpu_texture *texture, uint64_t sampler,
                                 uint64_t operation, const struct cpu_texture_frame *frame) {
    struct lookup lookup = {
        .texture = texture, .sampler = {sampler}, .operation = {operation}, .frame = frame};
    lookup.channels = channels_before_swizzle(texture, lookup.operation.wanted);
    lookup.channels |= cpu_texture_has(lookup.operation, IR_OPERAND_REFERENCE);
    if (channel_encoding_is_integer(texture->format->encoding)) {
        lookup.sampler.magnify = IR_FILTER_NEAREST;
        lookup.sampler.minify = IR_FILTER_NEAREST;
        lookup.sampler.mip_filter = MINIMUM(lookup.sampler.mip_filter, IR_MIP_NEAREST);
        lookup.sampler.anisotropy_minus_one = 0;
    }
    return lookup;
}

void CPU_SIMD_NAME(cpu_texture_sample) CPU_TEXTURE_PARAMETERS {
    if (cpu_texture_refuses(texture, (union cpu_texture_operation){operation}, frame)) {
        return;
    }
    struct lookup lookup = make_lookup(texture, sampler, operation, frame);
    if (lookup.sampler.anisotropy_minus_one && lookup_has_gradients(lookup.operation)) {
        sample_anisotropically(&lookup, active, frame);
        return;
    }
    for (int chunk = 0; chunk < CHUNK_COUNT; chunk++) {
        if (chunk_lanes(active, chunk) == 0) {
            continue;
        }
        lookup_begin(&lookup, chunk);
        struct ellipse ellipse;
        measure_ellipse(&lookup, &ellipse);
        simd_float result[4] = {0};
        filter_levels(&lookup, ellipse.detail, result);
        for (int i = 0; i < 4; i++) {
            *frame_result(frame, i, chunk) = result[i];
        }
        apply_swizzle(texture, frame, chunk);
    }
}

void CPU_SIMD_NAME(cpu_texture_gather) CPU_TEXTURE_PARAMETERS {
    // Anticlockwise from the bottom left.
    static const int corner_of_result[] = {2, 3, 1, 0};
    if (cpu_texture_refuses(texture, (union cpu_texture_operation){operation}, frame)) {
        return;
    }
    struct lookup lookup = make_lookup(texture, sampler, operation, frame);
    bool compares = cpu_texture_has(lookup.operation, IR_OPERAND_REFERENCE);
    uint32_t channel = compares ? 0 : texture->swizzle[lookup.operation.selector % 4];
    lookup.channels = 1U << channel & 15;
    struct level_lanes level = level_splat(texture, 0);
    simd_float constant =
        channel == CPU_SWIZZLE_ONE ? texel_one(texture->format) : simd_splat_float(0);
    for (int chunk = 0; chunk < CHUNK_COUNT; chunk++) {
        if (chunk_lanes(active, chunk) == 0) {
            continue;
        }
        lookup_begin(&lookup, chunk);
        struct footprint footprint;
        find_footprint(&lookup, &level, simd_splat(-1), &footprint);
        struct corners corners;
        fetch_corners(&lookup, &footprint, 4, &corners);
        for (int i = 0; i < 4; i++) {
            *frame_result(frame, i, chunk) =
                channel < 4 ? corners.values[channel][corner_of_result[i]] : constant;
        }
    }
}

void CPU_SIMD_NAME(cpu_texture_level_of_detail) CPU_TEXTURE_PARAMETERS {
    (void)active;
    if (cpu_texture_refuses(texture, (union cpu_texture_operation){operation}, frame)) {
        return;
    }
    struct lookup lookup = make_lookup(texture, sampler, operation, frame);
    for (int chunk = 0; chunk < CHUNK_COUNT; chunk++) {
        lookup_begin(&lookup, chunk);
        struct ellipse ellipse;
        measure_ellipse(&lookup, &ellipse);
        struct level_choice levels = detail_choose_levels(texture, lookup.sampler.mip_filter,
                                                          clamp_detail(&lookup, ellipse.detail));
        *frame_result(frame, 0, chunk) = simd_to_float(levels.first) + levels.weight;
        *frame_result(frame, 1, chunk) = ellipse.detail;
    }
}
