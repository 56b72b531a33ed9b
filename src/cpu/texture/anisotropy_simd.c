// Anisotropic filtering, as several plain samples in a row.
#include "cpu/texture/filter.h"
#include "cpu/texture/lookup.h"

// Returns the lanes that need more than one sample.
SIMD_INLINE uint32_t measure_ellipses(struct lookup lookup, enum ir_texture_shape shape,
                                      struct ellipse *ellipses) {
    uint32_t longer = 0;
    for (int chunk = 0; chunk < CHUNK_COUNT; chunk++) {
        lookup_begin(&lookup, shape, chunk);
        measure_ellipse(&lookup, &ellipses[chunk]);
        longer |= simd_mask_to_bits(ellipses[chunk].count > 1) << (chunk * SIMD_WIDTH);
    }
    return longer;
}

// Asks the texture's own routine for the next sample along each lane's ellipse, at an explicit
// level.
SIMD_INLINE void take_sample(const struct lookup *lookup, const struct ellipse *ellipses, int taken,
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
void CPU_SIMD_NAME(cpu_texture_sample_ellipses) CPU_TEXTURE_PARAMETERS {
    struct lookup lookup = make_lookup(texture, sampler, operation, frame);
    struct ellipse ellipses[CHUNK_COUNT];
    uint32_t longer = texture->shape == IR_TEXTURE_2D
                          ? measure_ellipses(lookup, IR_TEXTURE_2D, ellipses)
                          : measure_ellipses(lookup, texture->shape, ellipses);
    take_sample(&lookup, ellipses, 0, active, frame);
    active &= longer;
    if (active == 0) {
        return;
    }
    simd_float means[4][CHUNK_COUNT];
    memcpy(means, frame->results, sizeof means);
    for (int taken = 1; active != 0; taken++) {
        take_sample(&lookup, ellipses, taken, active, frame);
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
