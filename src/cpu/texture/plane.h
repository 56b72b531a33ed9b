// Finds the texels and weights for sample_plane_simd.c. Away from the edges, one index finds a
// whole footprint.
#pragma once

#include "cpu/texture/detail.h"
#include "cpu/texture/footprint.h"

// Rows and pitches are below 2^15, and this is twice as fast as a full multiplication.
SIMD_INLINE simd_int row_start(simd_int row, simd_int row_pitch) {
    return simd_dot_halves(row, row_pitch);
}

// A coordinate has been wrapped, so only the texel before the first or after the last can be asked
// for.
SIMD_INLINE void wrap_pair(enum ir_address_mode mode, simd_int first, simd_int size,
                           simd_int texels[2]) {
    simd_int second = first + 1;
    if (mode == IR_ADDRESS_REPEAT) {
        texels[0] = first + (size & (first < 0));
        texels[1] = second & (second != size);
    } else {
        texels[0] = simd_maximum(first, simd_splat(0));
        texels[1] = simd_minimum(second, size - 1);
    }
}

// The first texel that the filter takes along one axis, and the weight of the one after it.
SIMD_INLINE simd_int first_texel(const struct sample_call *call, enum ir_address_mode mode,
                                 simd_float coordinate, simd_int size, simd_float *weight) {
    simd_float scale = call->is_in_pixels ? simd_splat_float(1) : simd_to_float(size);
    if (!call->is_linear) {
        simd_int texel = simd_to_int(coordinate * scale);
        return mode == IR_ADDRESS_REPEAT ? texel & (texel < size) : simd_minimum(texel, size - 1);
    }
    simd_float position = between_centers(coordinate * scale);
    simd_int whole = simd_floor_to_int(position);
    *weight = position - simd_to_float(whole);
    return whole;
}

SIMD_INLINE simd_int layer_start(const struct sample_call *call, int chunk,
                                 const struct level_lanes *shape) {
    if (!call->has_layer) {
        return shape->start;
    }
    simd_int layer = (simd_int)frame_float(call->frame, IR_OPERAND_LAYER, chunk);
    simd_int last = simd_splat((int32_t)call->texture->layer_count - 1);
    return shape->start +
           simd_select((simd_uint)layer > (simd_uint)last, last, layer) * shape->slice_pitch;
}

// `row_pitch` is 0 unless all lanes are on one level.
SIMD_INLINE void find_footprint(const struct sample_call *call, int chunk, struct level_lanes shape,
                                size_t row_pitch, simd_float u, simd_float v,
                                struct footprint *footprint) {
    simd_int start = layer_start(call, chunk, &shape);
    simd_int left =
        first_texel(call, call->sampler.address_s, u, shape.width, &footprint->weight_x);
    simd_int top =
        first_texel(call, call->sampler.address_t, v, shape.height, &footprint->weight_y);
    bool is_inside =
        row_pitch && simd_all_below(left, shape.width - 1) && simd_all_below(top, shape.height - 1);
    if (!call->is_linear || __builtin_expect(is_inside, true)) {
        footprint->row_pitch = row_pitch;
        footprint->indices[0] = start + row_start(top, shape.row_pitch) + left;
        return;
    }
    footprint->row_pitch = 0;
    simd_int columns[2];
    simd_int rows[2];
    wrap_pair(call->sampler.address_s, left, shape.width, columns);
    wrap_pair(call->sampler.address_t, top, shape.height, rows);
    SIMD_UNROLL
    for (int corner = 0; corner < 4; corner++) {
        footprint->indices[corner] =
            start + row_start(rows[corner / 2], shape.row_pitch) + columns[corner % 2];
    }
}

// Brings a coordinate to between 0 and `limit`. A mirrored one then needs only clamping, because
// the texel beyond an edge is the one at the edge.
SIMD_INLINE simd_float wrap(const struct sample_call *call, enum ir_address_mode mode,
                            simd_float coordinate, float limit) {
    if (mode == IR_ADDRESS_REPEAT) {
        coordinate =
            call->is_linear ? coordinate - simd_floor(coordinate) : within_period(coordinate, 1);
    } else if (mode == IR_ADDRESS_MIRROR_REPEAT) {
        coordinate = simd_absolute(coordinate - 2 * simd_floor(coordinate * 0.5F + 0.5F));
    }
    return simd_clamp_float(coordinate, 0, limit);
}

// Measured from the top left of its quad, the lane to the right holds one step and the lane below
// the other.
SIMD_INLINE simd_float squared_steps(const struct sample_call *call, int chunk) {
    simd_float u = frame_float(call->frame, IR_OPERAND_COORDINATE, chunk);
    simd_float v = frame_float(call->frame, IR_OPERAND_COORDINATE + 1, chunk);
    simd_float x = (u - SIMD_SHUFFLE(u, u, QUAD_TOP_LEFT)) * (float)call->texture->width[0];
    simd_float y = (v - SIMD_SHUFFLE(v, v, QUAD_TOP_LEFT)) * (float)call->texture->height[0];
    return simd_multiply_add(y, y, x * x);
}

#define TOP_RIGHT_OF_BOTH(lane) (QUAD_TOP_RIGHT(lane) + (lane) / 2 % 2 * SIMD_WIDTH)
#define BOTTOM_LEFT_OF_BOTH(lane) (QUAD_BOTTOM_LEFT(lane) + (lane) / 2 % 2 * SIMD_WIDTH)

// A quad has one level of detail, so a vector can hold those of two chunks: the first's in the top
// of each quad, and the second's in the bottom.
SIMD_INLINE simd_float implicit_details(const struct sample_call *call, int first_chunk) {
    simd_float first = squared_steps(call, first_chunk);
    simd_float second = squared_steps(call, first_chunk + 1);
    return detail_from_squared_length(
        simd_maximum_float(SIMD_SHUFFLE(first, second, TOP_RIGHT_OF_BOTH),
                           SIMD_SHUFFLE(first, second, BOTTOM_LEFT_OF_BOTH)));
}

SIMD_INLINE struct level_choice levels_for(const struct sample_call *call, simd_float detail) {
    return detail_choose_levels(call->texture, call->sampler.mip_filter,
                                detail_clamp(call->sampler, detail));
}

// For two chunks.
SIMD_INLINE void choose_levels(const struct sample_call *call, int first_chunk,
                               struct level_choice levels[2]) {
    if (call->texture->level_count == 1 || call->sampler.mip_filter == IR_MIP_NONE) {
        levels[0] = levels[1] = (struct level_choice){0};
        return;
    }
    bool is_implicit =
        call->operation.is_in_quads && !cpu_texture_has(call->operation, IR_OPERAND_LEVEL);
    simd_float details = is_implicit ? implicit_details(call, first_chunk) : simd_splat_float(0);
    if (is_implicit && !cpu_texture_has(call->operation, IR_OPERAND_BIAS)) {
        struct level_choice both = levels_for(call, details);
        SIMD_UNROLL
        for (int i = 0; i < 2; i++) {
            levels[i].first = simd_spread(both.first, 2 * i);
            levels[i].weight = (simd_float)simd_spread((simd_int)both.weight, 2 * i);
        }
        return;
    }
    SIMD_UNROLL
    for (int i = 0; i < 2; i++) {
        simd_int given =
            frame_optional(call->frame, call->operation,
                           is_implicit ? IR_OPERAND_BIAS : IR_OPERAND_LEVEL, first_chunk + i);
        levels[i] =
            levels_for(call, (simd_float)simd_spread((simd_int)details, 2 * i) + (simd_float)given);
    }
}

SIMD_INLINE void find_pair(const struct sample_call *call, int chunk,
                           const struct level_choice *levels, struct footprint_pair *pair) {
    const struct cpu_texture *texture = call->texture;
    simd_float u =
        wrap(call, call->sampler.address_s, frame_float(call->frame, IR_OPERAND_COORDINATE, chunk),
             call->is_in_pixels ? (float)texture->width[0] : 1);
    simd_float v = wrap(call, call->sampler.address_t,
                        frame_float(call->frame, IR_OPERAND_COORDINATE + 1, chunk),
                        call->is_in_pixels ? (float)texture->height[0] : 1);
    pair->second_weight = levels->weight;
    pair->has_second = !simd_all_equal((simd_int)levels->weight, simd_splat(0));
    int32_t level = levels->first[0];
    if (__builtin_expect(simd_all_equal(levels->first, simd_splat(level)), true)) {
        SIMD_UNROLL
        for (int i = 0; i < 2; i++) {
            if (i == 0 || pair->has_second) {
                find_footprint(call, chunk, level_splat(texture, level + i),
                               texture->row_pitch[level + i], u, v, &pair->footprints[i]);
            }
        }
        return;
    }
    for (int i = 0; i <= pair->has_second; i++) {
        find_footprint(call, chunk, level_lanes_of(texture, detail_level(texture, levels, i)), 0, u,
                       v, &pair->footprints[i]);
    }
}

// Choosing a level is one long chain of operations, so all chunks choose theirs side by side.
SIMD_INLINE void find_pairs(const struct sample_call *call, struct footprint_pair *pairs) {
    struct level_choice levels[CHUNK_COUNT];
    SIMD_UNROLL
    for (int chunk = 0; chunk < CHUNK_COUNT; chunk += 2) {
        choose_levels(call, chunk, &levels[chunk]);
    }
    for (int chunk = 0; chunk < CHUNK_COUNT; chunk++) {
        find_pair(call, chunk, &levels[chunk], &pairs[chunk]);
    }
}
