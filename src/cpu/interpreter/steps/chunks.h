// How the *_simd.c files of this folder reach the chunks of a register.
#pragma once

#include "cpu/interpreter/steps/steps.h"
#include "cpu/simd.h"

enum {
    CHUNK_COUNT = IR_LANE_COUNT / SIMD_WIDTH
};

// A step's routine is specialised by inlining these into it, on every instruction set.
#define STEP_INLINE static inline __attribute__((always_inline))

// The loop that follows has no dependence between its iterations, and is to become vector code.
#define VECTORIZE _Pragma("omp simd")

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names being declared.
#define FOR_EACH_CHUNK(chunk) SIMD_UNROLL for (size_t chunk = 0; chunk < CHUNK_COUNT; chunk++)

#define STEP(name) \
    static const struct cpu_step *name(const struct cpu_step *step, struct cpu_frame *frame)
// NOLINTEND(bugprone-macro-parentheses)

STEP_INLINE void *chunk_of(struct cpu_frame *frame, struct cpu_register r, size_t chunk) {
    return __builtin_assume_aligned((char *)frame + r.offset + chunk * r.stride, sizeof(simd_int));
}

STEP_INLINE simd_int load_chunk(struct cpu_frame *frame, struct cpu_register r, size_t chunk) {
    return *(const simd_int *)chunk_of(frame, r, chunk);
}

// If the register is uniform, `chunk` must be 0.
STEP_INLINE void store_chunk(struct cpu_frame *frame, struct cpu_register r, size_t chunk,
                             simd_int value) {
    ((simd_int *)cpu_contents(frame, r))[chunk] = value;
}

// Copies all 32 lanes of a 32-bit register to memory of any alignment.
STEP_INLINE void copy_lanes_out(void *to, struct cpu_frame *frame, struct cpu_register r) {
    FOR_EACH_CHUNK(chunk) {
        simd_store((char *)to + chunk * sizeof(simd_int), load_chunk(frame, r, chunk));
    }
}

STEP_INLINE void copy_lanes_in(struct cpu_frame *frame, struct cpu_register r, const void *from) {
    FOR_EACH_CHUNK(chunk) {
        store_chunk(frame, r, chunk, simd_load((const char *)from + chunk * sizeof(simd_int)));
    }
}

STEP_INLINE simd_int chunk_of_mask(uint32_t lanes, size_t chunk) {
    return simd_mask_from_bits(lanes >> chunk * SIMD_WIDTH);
}

STEP_INLINE void fill_uniform(void *contents, size_t lane_size, uint64_t bits) {
    typedef uint64_t wide_vector __attribute__((vector_size(sizeof(simd_int))));
    if (lane_size == sizeof(uint64_t)) {
        ((wide_vector *)contents)[0] = ((wide_vector *)contents)[1] = bits + (wide_vector){0};
    } else {
        *(simd_int *)contents = simd_splat((int32_t)bits);
    }
}
