// Sampling has two stages: finding the texels, and filtering them. This is what passes between
// them. For *_simd.c files.
#pragma once

#include "cpu/texture/fetch.h"
#include "ir/sampler.h"

// From a position in texels to one in which texels' centres are whole. As on Apple's GPUs it is
// rounded to 256ths, so a linear filter's weights have eight bits.
SIMD_INLINE simd_float between_centers(simd_float position) {
    simd_float steps =
        simd_floor(simd_multiply_add(position, simd_splat_float(256), simd_splat_float(0.5F)));
    return simd_multiply_add(steps, simd_splat_float(1.0F / 256), simd_splat_float(-0.5F));
}

// A coordinate in pixels goes through no arithmetic on Apple's GPUs, so a negative denormal stays
// outside the texture. This makes it a normal number.
SIMD_INLINE simd_float position_in_pixels(simd_float coordinate) {
    simd_int is_negative_denormal = (simd_uint)coordinate - 0x80000001 < 0x7fffff;
    return (simd_float)((simd_int)coordinate | (is_negative_denormal & 0x800000));
}

// Brings a coordinate to between 0 and `period`, both included. Only a small negative one is
// rounded, and Apple's GPUs round it up.
SIMD_INLINE simd_float within_period(simd_float coordinate, float period) {
    simd_float start = simd_floor(coordinate * (1 / period)) * period;
    simd_float rest = coordinate - start;
    return (simd_float)((simd_int)rest - (rest + start < coordinate));
}

struct footprint {
    simd_int indices[4]; // Top left, top right, bottom left, bottom right.
    simd_float weight_x;
    simd_float weight_y;
    // If not 0, every lane's other texels are 1 and this far from its first, and are not filled in.
    size_t row_pitch;
};

// In two levels, or in two slices of a volume.
struct footprint_pair {
    struct footprint footprints[2];
    simd_float second_weight;
    bool has_second;
};

struct sample_call {
    const struct cpu_texture *texture;
    union ir_sampler sampler;
    union cpu_texture_operation operation;
    struct cpu_texture_frame *frame;
    // These repeat what the sampler and the operation say, where the compiler can follow them.
    bool is_linear;
    bool is_in_pixels;
    bool has_layer;
    // For each chunk, the part of the weight that a border of zeros does not take. NULL for all.
    const simd_float *shares;
};

// A tile is shaded row by row, and each row meets texels that no earlier one has used. They lie
// in many short runs, which the processor does not foresee. So ask now for what is six pixels
// further down: a quad's lower left lane says how far one pixel is. Where the texture is turned on
// its side, the two rows of two opposite corners are all of a quad's cache lines.
SIMD_INLINE void prefetch_below(const uint8_t *data, size_t size,
                                const struct footprint *footprint) {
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

SIMD_INLINE void prefetch_beyond(const struct cpu_texture *texture, size_t size, bool is_in_quads,
                                 const struct footprint *footprint) {
    enum {
        SURELY_CACHED_BYTES = 64 << 10
    };
    if (texture->slice_pitch[0] * size <= SURELY_CACHED_BYTES) {
        return;
    }
    if (is_in_quads) {
        prefetch_below(texture->data, size, footprint);
    } else {
        prefetch_to_the_right(texture->data, size, footprint->indices[0]);
    }
}

// Sets the frame's results from a pair for each chunk. It knows no borders, swizzles or integers.
void CPU_SIMD_NAME(cpu_texture_filter)(const struct sample_call *call, uint32_t active,
                                       const struct footprint_pair *pairs);
