// Samples a 2D texture or array with one filter, no offset and no anisotropy. Most frames spend
// most of their time here; everything else goes to sample_simd.c.
//
// All addresses are worked out before any texel is loaded, so that the loads overlap.
#include "cpu/texture/filter.h"
#include "cpu/texture/filter_bytes.h"
#include "cpu/texture/plane.h"

// It is a constant in each use, and so gets code of its own.
enum filter {
    NEAREST,
    LINEAR,
    LINEAR_BYTES,
    SRGB_BYTES,
};

// A tile is shaded row by row, and each row meets texels that no earlier one has used. They lie
// in many short runs, which the processor does not foresee. So ask now for what is six pixels
// further down: a quad's lower left lane says how far one pixel is. Where the texture is turned on
// its side, the two rows of two opposite corners are all of a quad's cache lines.
SIMD_INLINE void prefetch_below(const uint8_t *data, size_t size,
                                const struct plane_footprint *footprint) {
    const uint32_t *lanes = lanes_in_memory(footprint->indices);
    int32_t two_down =
        (int32_t)(lanes[2] - lanes[0] + lanes[SIMD_WIDTH - 1] - lanes[SIMD_WIDTH - 3]);
    uintptr_t top = (uintptr_t)data + (intptr_t)two_down * 3 * size; // It may be anywhere.
    uintptr_t bottom = top + footprint->row_pitch * size;
    __asm__("" : "+r"(top), "+r"(bottom)); // Otherwise both are added up for every index.
    SIMD_UNROLL
    for (int corner = 0; corner < SIMD_WIDTH / 2; corner++) {
        size_t offset = lanes[corner / 2 * 4 + corner % 2 * 3] * size;
        __builtin_prefetch((const void *)(top + offset));
        __builtin_prefetch((const void *)(bottom + offset));
    }
}

SIMD_INLINE void fetch_row(const uint8_t *data, size_t size,
                           const struct plane_footprint *footprint, size_t row, simd_int left[4],
                           simd_int right[4]) {
    const simd_int *indices = &footprint->indices[footprint->row_pitch ? 0 : 2 * row];
    data += row * footprint->row_pitch * size;
    if (footprint->row_pitch || simd_all_equal(indices[1], indices[0] + 1)) {
        fetch_neighbours(data, size, indices, left, right);
        return;
    }
    fetch_texels(data, size, indices, left);
    fetch_texels(data, size, indices + 1, right);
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
    SIMD_UNROLL
    for (size_t row = 0; row < 2; row++) {
        simd_int left[4];
        simd_int right[4];
        fetch_row(data, 4, footprint, row, left, right);
        rows[row] = halves_of_texels(left[0], right[0]);
    }
}

SIMD_INLINE void filter_texels(const struct pixel_format *format, bool is_linear,
                               const struct plane_call *call, int chunk,
                               const struct plane_footprint *footprint, simd_float results[4]) {
    int corner_count = is_linear ? 4 : 1;
    simd_int words[4][4];
    if (is_linear) {
        fetch_row(call->texture->data, format->size, footprint, 0, words[0], words[1]);
        fetch_row(call->texture->data, format->size, footprint, 1, words[2], words[3]);
    } else {
        fetch_texels(call->texture->data, format->size, footprint->indices, words[0]);
    }
    SIMD_UNROLL
    for (int i = 0; i < 4; i++) {
        results[i] = simd_splat_float(0);
        if (!(call->operation.wanted >> i & 1)) {
            continue;
        }
        simd_float values[4] = {0};
        SIMD_UNROLL
        for (int corner = 0; corner < corner_count; corner++) {
            values[corner] = texel_decode_channel(format, i, words[corner]);
        }
        if (i == 0 && format->channel_count == 1 &&
            cpu_texture_has(call->operation, IR_OPERAND_REFERENCE)) {
            compare_depths(format, call->sampler,
                           frame_float(call->frame, IR_OPERAND_REFERENCE, chunk), values,
                           corner_count);
        }
        results[i] = is_linear && format->channels[i].bits
                         ? blend_corners(values, footprint->weight_x, footprint->weight_y)
                         : values[0];
    }
}

// RGBA and BGRA are each their own inverse, so a channel's byte is also that byte's channel.
SIMD_INLINE int channel_of_byte(const struct pixel_format *format, int byte) {
    return format->channels[byte].offset / 8;
}

SIMD_INLINE void filter_footprint(const struct pixel_format *format, enum filter filter,
                                  const struct plane_call *call, int chunk,
                                  const struct plane_footprint *footprint, simd_float results[4]) {
    size_t size = filter >= LINEAR_BYTES ? 4 : format->size;
    if (call->operation.is_in_quads) {
        prefetch_below(call->texture->data, size, footprint);
    } else {
        prefetch_to_the_right(call->texture->data, size, footprint->indices[0]);
    }
    if (filter < LINEAR_BYTES) {
        filter_texels(format, filter == LINEAR, call, chunk, footprint, results);
        return;
    }
    struct byte_halves rows[2];
    fetch_byte_rows(call->texture->data, footprint, rows);
    if (filter == LINEAR_BYTES) {
        filter_linear_bytes(rows, footprint->weight_x, footprint->weight_y, results);
    } else {
        uint32_t wanted = call->operation.wanted | (channel_of_byte(format, 0) ? 5 : 0);
        filter_srgb_bytes(rows, footprint->weight_x, footprint->weight_y, wanted, results);
    }
}

SIMD_INLINE void finish_lookup(const struct pixel_format *format, enum filter filter,
                               const struct plane_call *call, int chunk,
                               const struct plane_lookup *lookup) {
    simd_float results[4];
    filter_footprint(format, filter, call, chunk, &lookup->footprints[0], results);
    if (lookup->has_second) {
        simd_float coarser[4];
        filter_footprint(format, filter, call, chunk, &lookup->footprints[1], coarser);
        SIMD_UNROLL
        for (int i = 0; i < 4; i++) {
            results[i] =
                filter < LINEAR_BYTES
                    ? blend(results[i], coarser[i], lookup->second_weight)
                    : simd_multiply_add(lookup->second_weight, coarser[i] - results[i], results[i]);
        }
    }
    SIMD_UNROLL
    for (int i = 0; i < 4; i++) {
        int channel = filter < LINEAR_BYTES ? i : channel_of_byte(format, i);
        *frame_result(call->frame, channel, chunk) =
            filter == LINEAR_BYTES ? texel_divide(results[i], 255.0 * WHOLE_WEIGHT) : results[i];
    }
}

SIMD_INLINE void finish_lookups(const struct pixel_format *format, enum filter filter,
                                const struct plane_call *call, uint32_t active,
                                const struct plane_lookup *lookups) {
    for (int chunk = 0; chunk < CHUNK_COUNT; chunk++) {
        if (chunk_lanes(active, chunk) != 0) {
            finish_lookup(format, filter, call, chunk, &lookups[chunk]);
        }
    }
}

// These are functions of their own, so that their registers do not crowd the commonest filter's.
static __attribute__((noinline)) void finish_nearest(struct plane_call call, uint32_t active,
                                                     const struct plane_lookup *lookups) {
    TEXEL_SPECIALIZE(call.texture->layout, finish_lookups, call.texture->format, NEAREST, &call,
                     active, lookups)
}

static __attribute__((noinline)) void finish_linear(struct plane_call call, uint32_t active,
                                                    const struct plane_lookup *lookups) {
    const struct pixel_format *format = call.texture->format;
    if (format->is_srgb && format->size == 4) {
        finish_lookups(format, SRGB_BYTES, &call, active, lookups);
        return;
    }
    TEXEL_SPECIALIZE(call.texture->layout, finish_lookups, format, LINEAR, &call, active, lookups)
}

// ---- A border of zeros

// The share of the filter's weight that falls inside the texture, along one axis.
static simd_float share_inside(const struct plane_call *call, int axis, int chunk) {
    union ir_sampler sampler = call->sampler;
    if ((axis ? sampler.address_t : sampler.address_s) != IR_ADDRESS_CLAMP_TO_ZERO) {
        return simd_splat_float(1);
    }
    float size = (float)call->texture->queries[IR_QUERY_WIDTH + axis];
    simd_float position = frame_float(call->frame, IR_OPERAND_COORDINATE + axis, chunk) *
                          (sampler.pixel_coordinates ? 1 : size);
    if (sampler.minify == IR_FILTER_NEAREST) {
        return simd_select_float((position >= 0) & (position < size), simd_splat_float(1),
                                 simd_splat_float(0));
    }
    return simd_clamp_float(simd_minimum_float(position, size - position) + 0.5F, 0, 1);
}

// Where the filter reaches over an edge, clamping has given the edge's texel the border's weight.
static __attribute__((noinline)) void fade_into_border(struct plane_call call) {
    for (int chunk = 0; chunk < CHUNK_COUNT; chunk++) {
        simd_float share = share_inside(&call, 0, chunk) * share_inside(&call, 1, chunk);
        for (int i = 0; i < 4; i++) {
            simd_float *result = frame_result(call.frame, i, chunk);
            if (call.texture->format->channels[i].bits) {
                *result = simd_select_float(share == 0, share, *result * share);
            }
        }
    }
}

// ---- Choosing

// A bit for each address mode that can be served here. A mirrored coordinate that lies exactly
// between two texels has another nearest one, and the border's share depends on the level.
SIMD_INLINE uint32_t usable_modes(const struct plane_call *call) {
    union ir_sampler sampler = call->sampler;
    bool has_one_level = call->texture->level_count == 1 || sampler.mip_filter == IR_MIP_NONE;
    bool can_fade = has_one_level && !cpu_texture_has(call->operation, IR_OPERAND_REFERENCE);
    uint32_t clamps = 1 << IR_ADDRESS_CLAMP_TO_EDGE | can_fade << IR_ADDRESS_CLAMP_TO_ZERO;
    if (sampler.pixel_coordinates) {
        return has_one_level ? clamps : 0;
    }
    return clamps | 1 << IR_ADDRESS_REPEAT |
           (sampler.minify != IR_FILTER_NEAREST) << IR_ADDRESS_MIRROR_REPEAT;
}

SIMD_INLINE bool is_common_case(const struct plane_call *call, uint32_t modes) {
    union ir_sampler sampler = call->sampler;
    uint32_t usual = 1 << IR_OPERAND_TEXTURE | 1 << IR_OPERAND_SAMPLER |
                     3 << IR_OPERAND_COORDINATE | 1 << IR_OPERAND_LAYER | 1 << IR_OPERAND_LEVEL |
                     1 << IR_OPERAND_BIAS |
                     (call->texture->format->channel_count == 1) << IR_OPERAND_REFERENCE;
    return (call->operation.present & ~usual) == 0 &&
           call->operation.shape == call->texture->shape && call->texture->data &&
           sampler.magnify == sampler.minify && !sampler.anisotropy_minus_one &&
           (modes & ~usable_modes(call)) == 0;
}

void CPU_SIMD_NAME(cpu_texture_sample_plane) CPU_TEXTURE_PARAMETERS {
    struct plane_call call = {texture, {sampler}, {operation}, frame};
    uint32_t modes = 1U << call.sampler.address_s | 1U << call.sampler.address_t;
    if (!is_common_case(&call, modes)) {
        CPU_SIMD_NAME(cpu_texture_sample)(texture, sampler, operation, active, frame);
        return;
    }
    struct plane_lookup lookups[CHUNK_COUNT];
    call.is_linear = call.sampler.minify != IR_FILTER_NEAREST;
    call.is_in_pixels = call.sampler.pixel_coordinates;
    call.has_layer = cpu_texture_has(call.operation, IR_OPERAND_LAYER);
    if (call.is_linear && !call.is_in_pixels && !call.has_layer) {
        struct plane_call usual = {texture, {sampler}, {operation}, frame, .is_linear = true};
        begin_lookups(&usual, lookups);
    } else {
        begin_lookups(&call, lookups);
    }
    if (call.sampler.minify == IR_FILTER_NEAREST) {
        finish_nearest(call, active, lookups);
    } else if (texture->layout == TEXEL_RGBA8 || texture->layout == TEXEL_BGRA8) {
        finish_lookups(texture->format, LINEAR_BYTES, &call, active, lookups);
    } else {
        finish_linear(call, active, lookups);
    }
    if (modes >> IR_ADDRESS_CLAMP_TO_ZERO & 1) {
        fade_into_border(call);
    }
}
