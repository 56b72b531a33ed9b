// Works out the offset of each lane of an access, and tests it against the bounds of its object.
#include "cpu/interpreter/steps/places.h"

// The 32-bit `indices`, flipped, times `stride`.
STEP_INLINE wide_vector scale_indices(const uint32_t *indices, uint32_t flip, uint32_t stride) {
#if SIMD_WIDTH == 16
    __m512i wide = _mm512_cvtepu32_epi64(_mm256_load_si256((const __m256i *)indices));
#elif SIMD_WIDTH == 8
    __m256i wide = _mm256_cvtepu32_epi64(_mm_load_si128((const __m128i *)indices));
#endif
#if SIMD_WIDTH > 4
    return (wide_vector)SIMD_INTRINSIC(mul_epu32)(wide ^ (simd_register)simd_splat((int32_t)flip),
                                                  (simd_register)simd_splat((int32_t)stride));
#elif defined(__aarch64__)
    return vmull_n_u32(vld1_u32(indices) ^ flip, stride);
#else
    return (wide_vector){(uint64_t)(indices[0] ^ flip) * stride,
                         (uint64_t)(indices[1] ^ flip) * stride};
#endif
}

uint32_t CPU_SIMD_NAME(cpu_find_places)(const struct cpu_access_step *access,
                                        struct cpu_frame *frame, const struct operands *operands,
                                        struct places *places) {
    const struct cpu_memory_object *object = object_of(frame, operands);
    wide_vector offsets[WIDE_COUNT];
    if (access->stride) {
        const uint32_t *indices = cpu_contents(frame, operands->index);
        uint64_t start = start_of(access, frame, operands);
        SIMD_UNROLL
        for (size_t i = 0; i < WIDE_COUNT; i++) {
            offsets[i] =
                start + scale_indices(indices + i * WIDE_WIDTH, access->index_flip, access->stride);
        }
    } else {
        uint64_t start = access->offset - object->address;
        SIMD_UNROLL
        for (size_t i = 0; i < WIDE_COUNT; i++) {
            offsets[i] =
                start + ((const wide_vector *)chunk_of(frame, operands->pointer, i / 2))[i % 2];
        }
    }
    // Objects are far smaller than 2^63 bytes, so the sign of a difference shows whether an offset
    // is outside.
    uint64_t last = object->size - access->length;
    wide_vector signs = {0};
    SIMD_UNROLL
    for (size_t i = 0; i < WIDE_COUNT; i++) {
        ((wide_vector *)places->offsets)[i] = offsets[i];
        signs |= offsets[i] | (last - offsets[i]);
    }
    if (signs_of(signs) == 0 && object->size >= access->length) {
        return CPU_ALL_LANES;
    }
    uint32_t inside = 0;
    for (uint32_t lane = 0; lane < IR_LANE_COUNT; lane++) {
        inside |= (uint32_t)is_inside(object, places->offsets[lane], access->length) << lane;
    }
    return inside;
}
