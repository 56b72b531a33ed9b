// What Apple's GPUs give for float texels that the result's type cannot hold as they are.
//
// A texel of the result's own size keeps its bits, unless a half is filtered or gathered. Any other
// NaN becomes the one quiet NaN. A float that is sampled as a half rounds toward zero.
#include "cpu/texture/fetch.h"
#include "cpu/texture/filter.h"

// Opposite infinities count too, which only costs time.
SIMD_INLINE bool may_have_nan(uint32_t wanted, struct cpu_texture_frame *frame) {
    simd_float sum = simd_splat_float(0);
    SIMD_UNROLL
    for (int i = 0; i < 4; i++) {
        if (wanted >> i & 1) {
            simd_float own = *frame_result(frame, i, 0);
            SIMD_UNROLL
            for (int chunk = 1; chunk < CHUNK_COUNT; chunk++) {
                own += *frame_result(frame, i, chunk);
            }
            sum += own;
        }
    }
    return simd_any(simd_is_nan(sum));
}

static void truncate_to_half(uint32_t wanted, struct cpu_texture_frame *frame) {
    for (; wanted; wanted &= wanted - 1) {
        for (int chunk = 0; chunk < CHUNK_COUNT; chunk++) {
            simd_float *result = frame_result(frame, __builtin_ctz(wanted), chunk);
            *result = simd_select_float(simd_is_nan(*result), *result,
                                        simd_from_half(texel_truncate_to_half(*result), false));
        }
    }
}

// `by_texel` is a routine for any format that can repeat the call, if each result is one texel.
// Decoding has made a signalling NaN quiet, so it fetches halves again as integers.
static __attribute__((noinline)) void replace_nans(const struct cpu_texture *texture,
                                                   uint64_t sampler,
                                                   union cpu_texture_operation operation,
                                                   uint32_t active, struct cpu_texture_frame *frame,
                                                   cpu_texture_routine *by_texel) {
    uint32_t result_bits = operation.flags & IR_TEXEL_IS_HALF ? 16 : 32;
    bool has_same_size = texture->format->channels[0].bits == result_bits;
    if (has_same_size && result_bits == 32) {
        return;
    }
    union cpu_texture_lanes decoded[4];
    memcpy(decoded, frame->results, sizeof decoded);
    bool keeps_bits = has_same_size && by_texel;
    if (keeps_bits) {
        struct pixel_format integers = *texture->format;
        integers.encoding = CHANNEL_UINT;
        struct cpu_texture view = *texture;
        view.format = &integers;
        view.layout = TEXEL_OTHER;
        by_texel(&view, sampler, operation.bits, active, frame);
    }
    for (int i = 0; i < 4 * CHUNK_COUNT; i++) {
        simd_float value = ((simd_float *)decoded[i / CHUNK_COUNT].floats)[i % CHUNK_COUNT];
        simd_float *result = frame_result(frame, i / CHUNK_COUNT, i % CHUNK_COUNT);
        simd_uint half = (simd_uint)*result;
        simd_float nan = keeps_bits ? (simd_float)(half >> 15 << 31 | half << 13 | 0x7f800000)
                                    : simd_splat_float(__builtin_nanf(""));
        *result = simd_select_float(simd_is_nan(value), nan, value);
    }
}

SIMD_INLINE void settle_nans(const struct cpu_texture *texture, uint64_t sampler,
                             union cpu_texture_operation operation, uint32_t active,
                             struct cpu_texture_frame *frame, cpu_texture_routine *by_texel) {
    if ((operation.flags & IR_TEXEL_SHOWS_NANS) && may_have_nan(operation.wanted, frame)) {
        replace_nans(texture, sampler, operation, active, frame, by_texel);
    }
}

void CPU_SIMD_NAME(cpu_texture_settled_sample) CPU_TEXTURE_PARAMETERS {
    texture->routines[CPU_TEXTURE_SAMPLE](texture, sampler, operation, active, frame);
    union cpu_texture_operation request = {operation};
    if ((request.flags & IR_TEXEL_IS_HALF) && texture->format->channels[0].bits == 32) {
        truncate_to_half(request.wanted, frame);
    }
    union ir_sampler state = {sampler};
    bool filters = sampler_filters(state) || state.anisotropy_minus_one;
    settle_nans(texture, sampler, request, active, frame,
                filters ? NULL : CPU_SIMD_NAME(cpu_texture_sample));
}

void CPU_SIMD_NAME(cpu_texture_settled_gather) CPU_TEXTURE_PARAMETERS {
    CPU_SIMD_NAME(cpu_texture_gather)(texture, sampler, operation, active, frame);
    settle_nans(texture, sampler, (union cpu_texture_operation){operation}, active, frame, NULL);
}

void CPU_SIMD_NAME(cpu_texture_settled_read) CPU_TEXTURE_PARAMETERS {
    CPU_SIMD_NAME(cpu_texture_read)(texture, sampler, operation, active, frame);
    settle_nans(texture, sampler, (union cpu_texture_operation){operation}, active, frame,
                CPU_SIMD_NAME(cpu_texture_read));
}
