// Samples a 2D texture that repeats or clamps, with one filter and no anisotropy. Most frames spend
// most of their time here; everything else goes to sample_simd.c.
//
// All addresses are worked out before any texel is loaded, so that the loads overlap. Away from the
// edges, one index finds a whole footprint, and a texel and its right neighbour come in one load.
#include "cpu/texture/detail.h"
#include "cpu/texture/filter.h"
#include "cpu/texture/filter_bytes.h"

// Each routine at the end passes one of these as a constant, and so gets code of its own.
enum texel_kind {
    LINEAR_BYTES,
    SRGB_BYTES,
    FOUR_HALVES,
    ANY_TEXELS,
};

struct plane_footprint {
    simd_int indices[4]; // Top left, top right, bottom left, bottom right.
    simd_float weight_x;
    simd_float weight_y;
    // If not 0, every lane's other texels are 1 and this far from its first, and are not filled in.
    size_t row_pitch;
};

struct plane_lookup {
    struct plane_footprint footprints[2];
    simd_float second_weight;
    bool has_second;
};

struct plane_call {
    const struct cpu_texture *texture;
    union ir_sampler sampler;
    union cpu_texture_operation operation;
    struct cpu_texture_frame *frame;
};

// Rows and pitches are below 2^15, and this is twice as fast as a full multiplication.
SIMD_INLINE simd_int row_start(simd_int row, simd_int row_pitch) {
    return simd_dot_halves(row, row_pitch);
}

// A coordinate is from 0 to 1, so only the texel before the first or after the last can be asked
// for.
SIMD_INLINE void wrap_pair(enum ir_address_mode mode, simd_int second, simd_int size,
                           simd_int texels[2]) {
    if (mode == IR_ADDRESS_REPEAT) {
        texels[0] = second - 1 + (size & (second == 0));
        texels[1] = second & (second != size);
    } else {
        texels[0] = simd_maximum(second - 1, simd_splat(0));
        texels[1] = simd_minimum(second, size - 1);
    }
}

SIMD_INLINE void find_nearest(const struct level_lanes *shape, simd_float u, simd_float v,
                              struct plane_footprint *footprint) {
    simd_int x = simd_minimum(simd_to_int(u * simd_to_float(shape->width)), shape->width - 1);
    simd_int y = simd_minimum(simd_to_int(v * simd_to_float(shape->height)), shape->height - 1);
    footprint->indices[0] = shape->start + row_start(y, shape->row_pitch) + x;
}

// `row_pitch` is 0 unless all lanes are on one level.
SIMD_INLINE void find_footprint(union ir_sampler sampler, const struct level_lanes *shape,
                                size_t row_pitch, simd_float u, simd_float v,
                                struct plane_footprint *footprint) {
    if (sampler.minify == IR_FILTER_NEAREST) {
        find_nearest(shape, u, v, footprint);
        return;
    }
    simd_float x = simd_multiply_add(u, simd_to_float(shape->width), simd_splat_float(0.5F));
    simd_float y = simd_multiply_add(v, simd_to_float(shape->height), simd_splat_float(0.5F));
    simd_int right = simd_to_int(x);
    simd_int bottom = simd_to_int(y);
    footprint->weight_x = x - simd_to_float(right);
    footprint->weight_y = y - simd_to_float(bottom);
    simd_int left = right - 1;
    simd_int top = bottom - 1;
    // Any of these is negative if a texel is over the edge.
    simd_int margins = left | top | (shape->width - 2 - left) | (shape->height - 2 - top);
    footprint->row_pitch = simd_any(margins) ? 0 : row_pitch;
    if (footprint->row_pitch) {
        footprint->indices[0] = shape->start + row_start(top, shape->row_pitch) + left;
        return;
    }
    simd_int columns[2];
    simd_int rows[2];
    wrap_pair(sampler.address_s, right, shape->width, columns);
    wrap_pair(sampler.address_t, bottom, shape->height, rows);
#pragma GCC unroll 4
    for (int corner = 0; corner < 4; corner++) {
        footprint->indices[corner] =
            shape->start + row_start(rows[corner / 2], shape->row_pitch) + columns[corner % 2];
    }
}

SIMD_INLINE void find_on_level(const struct plane_call *call, simd_int level, simd_float u,
                               simd_float v, struct plane_footprint *footprint) {
    if (simd_any(level != level[0])) {
        struct level_lanes shape = level_lanes_of(call->texture, level);
        find_footprint(call->sampler, &shape, 0, u, v, footprint);
    } else {
        struct level_lanes shape = level_splat(call->texture, level[0]);
        find_footprint(call->sampler, &shape, call->texture->row_pitch[level[0]], u, v, footprint);
    }
}

SIMD_INLINE simd_float wrap(enum ir_address_mode mode, simd_float coordinate) {
    return simd_clamp_float(
        mode == IR_ADDRESS_REPEAT ? coordinate - simd_floor(coordinate) : coordinate, 0, 1);
}

// Measured from the top left of its quad, the lane to the right holds one step and the lane below
// the other.
SIMD_INLINE simd_float implicit_detail(const struct cpu_texture *texture, simd_float u,
                                       simd_float v) {
    simd_float x = (u - SIMD_SHUFFLE(u, u, QUAD_TOP_LEFT)) * (float)texture->width[0];
    simd_float y = (v - SIMD_SHUFFLE(v, v, QUAD_TOP_LEFT)) * (float)texture->height[0];
    simd_float squared = simd_multiply_add(y, y, x * x);
    return detail_from_squared_length(
        simd_maximum_float(SIMD_SHUFFLE(squared, squared, QUAD_TOP_RIGHT),
                           SIMD_SHUFFLE(squared, squared, QUAD_BOTTOM_LEFT)));
}

SIMD_INLINE struct level_choice choose_levels(const struct plane_call *call, int chunk,
                                              simd_float u, simd_float v) {
    if (call->texture->level_count == 1 || call->sampler.mip_filter == IR_MIP_NONE) {
        return (struct level_choice){0};
    }
    simd_float detail =
        (simd_float)frame_optional(call->frame, call->operation, IR_OPERAND_LEVEL, chunk);
    if (call->operation.is_in_quads && !cpu_texture_has(call->operation, IR_OPERAND_LEVEL)) {
        detail = implicit_detail(call->texture, u, v) +
                 (simd_float)frame_optional(call->frame, call->operation, IR_OPERAND_BIAS, chunk);
    }
    return detail_choose_levels(call->texture, call->sampler.mip_filter,
                                detail_clamp(call->sampler, detail));
}

SIMD_INLINE void begin_lookup(const struct plane_call *call, int chunk,
                              struct plane_lookup *lookup) {
    simd_float u = frame_float(call->frame, IR_OPERAND_COORDINATE, chunk);
    simd_float v = frame_float(call->frame, IR_OPERAND_COORDINATE + 1, chunk);
    struct level_choice levels = choose_levels(call, chunk, u, v);
    u = wrap(call->sampler.address_s, u);
    v = wrap(call->sampler.address_t, v);
    find_on_level(call, levels.first, u, v, &lookup->footprints[0]);
    lookup->second_weight = levels.weight;
    lookup->has_second = simd_any(levels.weight != 0);
    if (lookup->has_second) {
        find_on_level(call, levels.second, u, v, &lookup->footprints[1]);
    }
}

// A tile is shaded row by row, and each row meets texels that no earlier one has used. They lie
// in many short runs, which the processor does not foresee. So ask now for what is four pixels
// further down: a quad's lower left lane says how far one pixel is.
SIMD_INLINE void prefetch_below(const uint8_t *data, size_t size, const simd_int *indices) {
    const uint32_t *lanes = lanes_in_memory(indices);
    int32_t down = (int32_t)(lanes[2] - lanes[0] + lanes[SIMD_WIDTH - 1] - lanes[SIMD_WIDTH - 3]);
    uintptr_t ahead = (uintptr_t)data + (intptr_t)down * 2 * size; // It may be anywhere.
#pragma GCC unroll 8
    for (int quad = 0; quad < SIMD_WIDTH; quad += 4) {
        __builtin_prefetch((const void *)(ahead + lanes[quad] * size));
        __builtin_prefetch((const void *)(ahead + lanes[quad + 3] * size));
    }
}

SIMD_INLINE void fetch_row(const uint8_t *data, uint32_t size,
                           const struct plane_footprint *footprint, size_t row, simd_int left[4],
                           simd_int right[4]) {
    const simd_int *indices = &footprint->indices[footprint->row_pitch ? 0 : 2 * row];
    data += row * footprint->row_pitch * size;
    if (size == 4 && (footprint->row_pitch || !simd_any(indices[1] != indices[0] + 1))) {
        fetch_pairs(data, indices, 4, left);
        right[0] = left[1];
        return;
    }
    fetch_texels(data, size, indices, left);
    fetch_texels(footprint->row_pitch ? data + size : data, size,
                 footprint->row_pitch ? indices : indices + 1, right);
}

SIMD_INLINE void fetch_byte_rows(const uint8_t *data, const struct plane_footprint *footprint,
                                 struct byte_halves rows[2]) {
    if (footprint->row_pitch) {
        simd_int pairs[2][2];
        load_two_rows_of_pairs(data, data + footprint->row_pitch * 4, footprint->indices, pairs);
        rows[0] = halves_of_pairs(pairs[0]);
        rows[1] = halves_of_pairs(pairs[1]);
        return;
    }
#pragma GCC unroll 2
    for (size_t row = 0; row < 2; row++) {
        simd_int left[4];
        simd_int right[4];
        fetch_row(data, 4, footprint, row, left, right);
        rows[row] = halves_of_texels(left[0], right[0]);
    }
}

SIMD_INLINE void filter_texels(const struct pixel_format *format, const struct plane_call *call,
                               int chunk, const struct plane_footprint *footprint,
                               simd_float results[4]) {
    simd_int words[4][4];
    bool is_linear = call->sampler.minify != IR_FILTER_NEAREST;
    if (is_linear) {
        fetch_row(call->texture->data, format->size, footprint, 0, words[0], words[1]);
        fetch_row(call->texture->data, format->size, footprint, 1, words[2], words[3]);
    } else {
        fetch_texels(call->texture->data, format->size, footprint->indices, words[0]);
    }
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        results[i] = simd_splat_float(0);
        if (!(call->operation.wanted >> i & 1)) {
            continue;
        }
        int count = is_linear && format->channels[i].bits ? 4 : 1;
        simd_float values[4];
        for (int corner = 0; corner < count; corner++) {
            values[corner] = texel_decode_channel(format, i, words[corner]);
        }
        if (i == 0 && cpu_texture_has(call->operation, IR_OPERAND_REFERENCE)) {
            compare_depths(format, call->sampler,
                           frame_float(call->frame, IR_OPERAND_REFERENCE, chunk), values, count);
        }
        results[i] = count == 4 ? blend_corners(values, footprint->weight_x, footprint->weight_y)
                                : values[0];
    }
}

// RGBA and BGRA are each their own inverse, so a channel's byte is also that byte's channel.
SIMD_INLINE int channel_of_byte(const struct cpu_texture *texture, int byte) {
    return texture->format->channels[byte].offset / 8;
}

SIMD_INLINE void filter_footprint(enum texel_kind kind, const struct plane_call *call, int chunk,
                                  const struct plane_footprint *footprint, simd_float results[4]) {
    size_t size = kind < FOUR_HALVES ? 4 : call->texture->texel_size;
    prefetch_below(call->texture->data, size, footprint->indices);
    if (kind >= FOUR_HALVES) {
        filter_texels(kind == FOUR_HALVES ? &texel_rgba16_float : call->texture->format, call,
                      chunk, footprint, results);
        return;
    }
    struct byte_halves rows[2];
    fetch_byte_rows(call->texture->data, footprint, rows);
    if (kind == LINEAR_BYTES) {
        filter_linear_bytes(rows, footprint->weight_x, footprint->weight_y, results);
    } else {
        uint32_t wanted = call->operation.wanted | (channel_of_byte(call->texture, 0) ? 5 : 0);
        filter_srgb_bytes(rows, footprint->weight_x, footprint->weight_y, wanted, results);
    }
}

SIMD_INLINE void finish_lookup(enum texel_kind kind, const struct plane_call *call, int chunk,
                               const struct plane_lookup *lookup) {
    simd_float results[4];
    filter_footprint(kind, call, chunk, &lookup->footprints[0], results);
    if (lookup->has_second) {
        simd_float coarser[4];
        filter_footprint(kind, call, chunk, &lookup->footprints[1], coarser);
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++) {
            results[i] =
                kind >= FOUR_HALVES
                    ? blend(results[i], coarser[i], lookup->second_weight)
                    : simd_multiply_add(lookup->second_weight, coarser[i] - results[i], results[i]);
        }
    }
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        int channel = kind >= FOUR_HALVES ? i : channel_of_byte(call->texture, i);
        *frame_result(call->frame, channel, chunk) =
            kind == LINEAR_BYTES ? texel_divide(results[i], 255.0 * WHOLE_WEIGHT) : results[i];
    }
}

SIMD_INLINE bool repeats_or_clamps(enum ir_address_mode mode) {
    return mode == IR_ADDRESS_REPEAT || mode == IR_ADDRESS_CLAMP_TO_EDGE;
}

SIMD_INLINE bool is_common_case(enum texel_kind kind, const struct plane_call *call) {
    union ir_sampler sampler = call->sampler;
    uint32_t usual = 1 << IR_OPERAND_TEXTURE | 1 << IR_OPERAND_SAMPLER |
                     3 << IR_OPERAND_COORDINATE | 1 << IR_OPERAND_LEVEL | 1 << IR_OPERAND_BIAS |
                     (kind == ANY_TEXELS) << IR_OPERAND_REFERENCE;
    return (call->operation.present & ~usual) == 0 && call->operation.shape == IR_TEXTURE_2D &&
           call->texture->data && sampler.magnify == sampler.minify && !sampler.pixel_coordinates &&
           !sampler.anisotropy_minus_one && repeats_or_clamps(sampler.address_s) &&
           repeats_or_clamps(sampler.address_t);
}

SIMD_INLINE void sample_as(enum texel_kind kind, struct plane_call call, uint32_t active) {
    if (kind < FOUR_HALVES && call.sampler.minify == IR_FILTER_NEAREST) {
        CPU_SIMD_NAME(cpu_texture_sample_plane)
        (call.texture, call.sampler.bits, call.operation.bits, active, call.frame);
        return;
    }
    if (!is_common_case(kind, &call)) {
        CPU_SIMD_NAME(cpu_texture_sample)
        (call.texture, call.sampler.bits, call.operation.bits, active, call.frame);
        return;
    }
    struct plane_lookup lookups[CHUNK_COUNT];
    for (int chunk = 0; chunk < CHUNK_COUNT; chunk++) {
        begin_lookup(&call, chunk, &lookups[chunk]);
    }
    for (int chunk = 0; chunk < CHUNK_COUNT; chunk++) {
        if (chunk_lanes(active, chunk) != 0) {
            finish_lookup(kind, &call, chunk, &lookups[chunk]);
        }
    }
}

void CPU_SIMD_NAME(cpu_texture_sample_plane) CPU_TEXTURE_PARAMETERS {
    sample_as(ANY_TEXELS, (struct plane_call){texture, {sampler}, {operation}, frame}, active);
}

void CPU_SIMD_NAME(cpu_texture_sample_halves) CPU_TEXTURE_PARAMETERS {
    sample_as(FOUR_HALVES, (struct plane_call){texture, {sampler}, {operation}, frame}, active);
}

void CPU_SIMD_NAME(cpu_texture_sample_srgb) CPU_TEXTURE_PARAMETERS {
    sample_as(SRGB_BYTES, (struct plane_call){texture, {sampler}, {operation}, frame}, active);
}

void CPU_SIMD_NAME(cpu_texture_sample_bytes) CPU_TEXTURE_PARAMETERS {
    sample_as(LINEAR_BYTES, (struct plane_call){texture, {sampler}, {operation}, frame}, active);
}
