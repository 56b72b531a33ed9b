// Finds the texels and weights for sample_plane_simd.c. Away from the edges, one index finds a
// whole footprint.
#pragma once

#include "cpu/texture/detail.h"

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

// A coordinate has been wrapped, so only the texel before the first or after the last can be asked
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

// How many texels a coordinate of 1 stands for.
SIMD_INLINE simd_float texels_in_unit(union ir_sampler sampler, simd_int size) {
    return sampler.pixel_coordinates ? simd_splat_float(1) : simd_to_float(size);
}

// `row_pitch` is 0 unless all lanes are on one level.
SIMD_INLINE void find_footprint(union ir_sampler sampler, const struct level_lanes *shape,
                                size_t row_pitch, simd_float u, simd_float v,
                                struct plane_footprint *footprint) {
    simd_float width = texels_in_unit(sampler, shape->width);
    simd_float height = texels_in_unit(sampler, shape->height);
    if (sampler.minify == IR_FILTER_NEAREST) {
        simd_int x = simd_minimum(simd_to_int(u * width), shape->width - 1);
        simd_int y = simd_minimum(simd_to_int(v * height), shape->height - 1);
        footprint->indices[0] = shape->start + row_start(y, shape->row_pitch) + x;
        return;
    }
    simd_float x = simd_multiply_add(u, width, simd_splat_float(0.5F));
    simd_float y = simd_multiply_add(v, height, simd_splat_float(0.5F));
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
    SIMD_UNROLL
    for (int corner = 0; corner < 4; corner++) {
        footprint->indices[corner] =
            shape->start + row_start(rows[corner / 2], shape->row_pitch) + columns[corner % 2];
    }
}

SIMD_INLINE void move_to_layer(const struct plane_call *call, int chunk,
                               struct level_lanes *shape) {
    if (__builtin_expect(cpu_texture_has(call->operation, IR_OPERAND_LAYER), false)) {
        simd_int layer = (simd_int)frame_float(call->frame, IR_OPERAND_LAYER, chunk);
        simd_int last = simd_splat((int32_t)call->texture->layer_count - 1);
        shape->start +=
            simd_select((simd_uint)layer > (simd_uint)last, last, layer) * shape->slice_pitch;
    }
}

SIMD_INLINE void find_on_level(const struct plane_call *call, int chunk, simd_int level,
                               simd_float u, simd_float v, struct plane_footprint *footprint) {
    if (simd_all_equal(level, simd_splat(level[0]))) {
        struct level_lanes shape = level_splat(call->texture, level[0]);
        move_to_layer(call, chunk, &shape);
        find_footprint(call->sampler, &shape, call->texture->row_pitch[level[0]], u, v, footprint);
    } else {
        struct level_lanes shape = level_lanes_of(call->texture, level);
        move_to_layer(call, chunk, &shape);
        find_footprint(call->sampler, &shape, 0, u, v, footprint);
    }
}

// Brings a coordinate to between 0 and `limit`. A mirrored one then needs only clamping, because
// the texel beyond an edge is the one at the edge.
SIMD_INLINE simd_float wrap(enum ir_address_mode mode, simd_float coordinate, float limit) {
    if (mode == IR_ADDRESS_REPEAT) {
        coordinate -= simd_floor(coordinate);
    } else if (mode == IR_ADDRESS_MIRROR_REPEAT) {
        coordinate = simd_absolute(coordinate - 2 * simd_floor(coordinate * 0.5F + 0.5F));
    }
    return simd_clamp_float(coordinate, 0, limit);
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
    bool is_in_pixels = call->sampler.pixel_coordinates;
    u = wrap(call->sampler.address_s, u, is_in_pixels ? (float)call->texture->width[0] : 1);
    v = wrap(call->sampler.address_t, v, is_in_pixels ? (float)call->texture->height[0] : 1);
    find_on_level(call, chunk, levels.first, u, v, &lookup->footprints[0]);
    lookup->second_weight = levels.weight;
    lookup->has_second = !simd_all_equal((simd_int)levels.weight, simd_splat(0));
    if (lookup->has_second) {
        find_on_level(call, chunk, levels.second, u, v, &lookup->footprints[1]);
    }
}
