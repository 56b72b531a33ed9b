// Linear filtering of a 2D texture with four 8-bit channels, which is where most frames spend most
// of their time.
//
// All addresses are worked out before any texel is loaded, so that the loads overlap. A texel and
// its right neighbour come in one load, and are filtered as integers: one instruction multiplies
// two texels by their 14-bit weights and sums them, with no conversion to float until the end.
#include "cpu/texture/detail.h"

enum {
    WHOLE_WEIGHT = 1 << 14
};

struct byte_footprint {
    simd_int indices[4]; // Top left, top right, bottom left, bottom right.
    simd_int weights[2]; // For each row: the left texel's in the low half, the right's in the high.
    bool is_paired;      // In every lane, the right texels follow the left ones.
};

struct byte_axis {
    simd_int texels[2];
    simd_float weight;
};

// `coordinate` is from 0 to 1, so only the texel before the first or after the last can be needed.
SIMD_INLINE struct byte_axis find_axis(simd_float coordinate, simd_int size, bool repeats) {
    simd_float position =
        simd_multiply_add(coordinate, simd_to_float(size), simd_splat_float(0.5F));
    simd_int second = simd_to_int(position);
    struct byte_axis axis = {.weight = position - simd_to_float(second)};
    if (repeats) {
        axis.texels[0] = second - 1 + (size & (second == 0));
        axis.texels[1] = second & (second != size);
    } else {
        axis.texels[0] = simd_maximum(second - 1, simd_splat(0));
        axis.texels[1] = simd_minimum(second, size - 1);
    }
    return axis;
}

SIMD_INLINE void find_footprint(const struct cpu_texture *texture, union ir_sampler sampler,
                                simd_float u, simd_float v, simd_int level,
                                struct byte_footprint *footprint) {
    struct level_lanes shape = level_lanes_of(texture, level);
    struct byte_axis x = find_axis(u, shape.width, sampler.address_s == IR_ADDRESS_REPEAT);
    struct byte_axis y = find_axis(v, shape.height, sampler.address_t == IR_ADDRESS_REPEAT);
#pragma GCC unroll 2
    for (size_t row = 0; row < 2; row++) {
        // Rows and pitches are below 2^15, and this is twice as fast as a full multiplication.
        simd_int start = shape.start + simd_dot_halves(y.texels[row], shape.row_pitch);
        footprint->indices[2 * row] = start + x.texels[0];
        footprint->indices[2 * row + 1] = start + x.texels[1];
    }
    footprint->is_paired = !simd_any(x.texels[1] != x.texels[0] + 1);

    // By differences, so that the four weights sum to exactly one.
    simd_float scaled_x = x.weight * (float)WHOLE_WEIGHT;
    simd_int right = simd_round_to_int(scaled_x);
    simd_int bottom = simd_round_to_int(y.weight * (float)WHOLE_WEIGHT);
    simd_int bottom_right = simd_round_to_int(scaled_x * y.weight);
    simd_int top_right = right - bottom_right;
    footprint->weights[0] =
        simd_maximum(WHOLE_WEIGHT - bottom - top_right, simd_splat(0)) | top_right << 16;
    footprint->weights[1] = (bottom - bottom_right) | bottom_right << 16;
}

// Each sum is a byte times WHOLE_WEIGHT, which a float holds exactly.
SIMD_INLINE void filter_footprint(const uint8_t *data, const struct byte_footprint *footprint,
                                  simd_float sums[4]) {
    simd_int totals[4] = {0};
#pragma GCC unroll 2
    for (size_t row = 0; row < 2; row++) {
        simd_int texels[4];
        if (footprint->is_paired) {
            fetch_pairs(data, &footprint->indices[2 * row], 4, texels);
        } else {
            simd_int right[4];
            fetch_texels(data, 4, &footprint->indices[2 * row], texels);
            fetch_texels(data, 4, &footprint->indices[2 * row + 1], right);
            texels[1] = right[0];
        }
        // Two bytes of the left texel beside the same two of the right.
        simd_uint left = (simd_uint)texels[0];
        simd_uint right = (simd_uint)texels[1];
        simd_uint halves[] = {(left & 0xffff) | right << 16, left >> 16 | (right & 0xffff0000)};
#pragma GCC unroll 4
        for (int byte = 0; byte < 4; byte++) {
            simd_uint pair = halves[byte / 2] >> (byte % 2 * 8) & 0x00ff00ff;
            totals[byte] += simd_dot_halves((simd_int)pair, footprint->weights[row]);
        }
    }
#pragma GCC unroll 4
    for (int byte = 0; byte < 4; byte++) {
        sums[byte] = simd_to_float(totals[byte]);
    }
}

SIMD_INLINE simd_float wrap(enum ir_address_mode mode, simd_float coordinate) {
    return simd_clamp_float(
        mode == IR_ADDRESS_REPEAT ? coordinate - simd_floor(coordinate) : coordinate, 0, 1);
}

SIMD_INLINE simd_float implicit_detail(const struct cpu_texture *texture, simd_float u,
                                       simd_float v) {
    float width = (float)texture->width[0];
    float height = (float)texture->height[0];
    simd_float across[] = {quad_step_x(u) * width, quad_step_x(v) * height};
    simd_float down[] = {quad_step_y(u) * width, quad_step_y(v) * height};
    return detail_from_squared_length(
        simd_maximum_float(simd_multiply_add(across[1], across[1], across[0] * across[0]),
                           simd_multiply_add(down[1], down[1], down[0] * down[0])));
}

SIMD_INLINE struct level_choice choose_levels(const struct cpu_texture *texture,
                                              union ir_sampler sampler,
                                              union cpu_texture_operation operation,
                                              const struct cpu_texture_frame *frame, int chunk) {
    if (texture->level_count == 1 || sampler.mip_filter == IR_MIP_NONE) {
        return (struct level_choice){0};
    }
    simd_float detail = (simd_float)frame_optional(frame, operation, IR_OPERAND_LEVEL, chunk);
    if (operation.is_in_quads && !cpu_texture_has(operation, IR_OPERAND_LEVEL)) {
        detail = implicit_detail(texture, frame_float(frame, IR_OPERAND_COORDINATE, chunk),
                                 frame_float(frame, IR_OPERAND_COORDINATE + 1, chunk)) +
                 (simd_float)frame_optional(frame, operation, IR_OPERAND_BIAS, chunk);
    }
    return detail_choose_levels(texture, sampler.mip_filter, detail_clamp(sampler, detail));
}

SIMD_INLINE bool is_common_case(union ir_sampler sampler, union cpu_texture_operation operation) {
    uint32_t usual = 1 << IR_OPERAND_TEXTURE | 1 << IR_OPERAND_SAMPLER |
                     3 << IR_OPERAND_COORDINATE | 1 << IR_OPERAND_LEVEL | 1 << IR_OPERAND_BIAS;
    return (operation.present & ~usual) == 0 && sampler.magnify == IR_FILTER_LINEAR &&
           sampler.minify == IR_FILTER_LINEAR && !sampler.pixel_coordinates &&
           !sampler.anisotropy_minus_one &&
           (sampler.address_s == IR_ADDRESS_REPEAT ||
            sampler.address_s == IR_ADDRESS_CLAMP_TO_EDGE) &&
           (sampler.address_t == IR_ADDRESS_REPEAT ||
            sampler.address_t == IR_ADDRESS_CLAMP_TO_EDGE);
}

struct byte_lookup {
    struct byte_footprint footprints[2];
    simd_float second_weight;
    bool has_second;
};

SIMD_INLINE void filter_lookup(const struct cpu_texture *texture, const struct byte_lookup *lookup,
                               struct cpu_texture_frame *frame, int chunk) {
    simd_float sums[4];
    filter_footprint(texture->data, &lookup->footprints[0], sums);
    if (lookup->has_second) {
        simd_float coarser[4];
        filter_footprint(texture->data, &lookup->footprints[1], coarser);
#pragma GCC unroll 4
        for (int byte = 0; byte < 4; byte++) {
            sums[byte] =
                simd_multiply_add(lookup->second_weight, coarser[byte] - sums[byte], sums[byte]);
        }
    }
    // RGBA and BGRA are each their own inverse, so a channel's byte is also that byte's channel.
#pragma GCC unroll 4
    for (int byte = 0; byte < 4; byte++) {
        int channel = texture->format->channels[byte].offset / 8;
        *frame_result(frame, channel, chunk) = texel_divide(sums[byte], 255.0 * WHOLE_WEIGHT);
    }
}

void CPU_SIMD_NAME(cpu_texture_sample_bytes) CPU_TEXTURE_PARAMETERS {
    union ir_sampler state = {sampler};
    union cpu_texture_operation request = {operation};
    if (!is_common_case(state, request) || cpu_texture_refuses(texture, request, frame)) {
        CPU_SIMD_NAME(cpu_texture_sample)(texture, sampler, operation, active, frame);
        return;
    }
    struct byte_lookup lookups[CHUNK_COUNT];
    for (int chunk = 0; chunk < CHUNK_COUNT; chunk++) {
        struct byte_lookup *lookup = &lookups[chunk];
        struct level_choice levels = choose_levels(texture, state, request, frame, chunk);
        simd_float u = wrap(state.address_s, frame_float(frame, IR_OPERAND_COORDINATE, chunk));
        simd_float v = wrap(state.address_t, frame_float(frame, IR_OPERAND_COORDINATE + 1, chunk));
        find_footprint(texture, state, u, v, levels.first, &lookup->footprints[0]);
        lookup->second_weight = levels.weight;
        lookup->has_second = simd_any(levels.weight != 0);
        if (lookup->has_second) {
            find_footprint(texture, state, u, v, levels.second, &lookup->footprints[1]);
        }
    }
    for (int chunk = 0; chunk < CHUNK_COUNT; chunk++) {
        if (chunk_lanes(active, chunk) != 0) {
            filter_lookup(texture, &lookups[chunk], frame, chunk);
        }
    }
}
