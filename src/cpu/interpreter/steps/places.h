// Finds each lane's offset in the object that it accesses. The interpreter looks for a pattern in
// the addresses at run time. That takes a few vector instructions, and neighbouring addresses then
// become vector accesses, whatever computed them.
#pragma once

#include "cpu/interpreter/steps/chunks.h"

enum {
    MOST_VALUES = 4,
    WORD = sizeof(uint32_t),
    ROW_LANES = 8, // The rows of two-dimensional threadgroups are mostly a multiple of this.
};

// Where each lane's bytes are, counted from the object's first.
struct places {
    _Alignas(64) uint64_t offsets[IR_LANE_COUNT];
};

// The registers of an access that follow its results.
struct operands {
    struct cpu_register object, pointer, index, values[MOST_VALUES];
};

STEP_INLINE const struct operands *operands_of(const struct cpu_step *step, size_t result_count) {
    return (const struct operands *)(step->registers + result_count);
}

STEP_INLINE const struct cpu_memory_object *object_of(struct cpu_frame *frame,
                                                      const struct operands *operands) {
    return cpu_contents(frame, operands->object);
}

STEP_INLINE bool is_inside(const struct cpu_memory_object *object, uint64_t offset,
                           uint64_t length) {
    return object->size >= length && offset <= object->size - length;
}

// The offset that lane 0 has, apart from its index.
STEP_INLINE uint64_t start_of(const struct cpu_access_step *access, struct cpu_frame *frame,
                              const struct operands *operands) {
    return *(const uint64_t *)cpu_contents(frame, operands->pointer) + access->offset -
           object_of(frame, operands)->address;
}

// Whether the index counts up from lane to lane, and all those elements are inside the object.
STEP_INLINE bool has_consecutive_indices(const struct cpu_access_step *access,
                                         struct cpu_frame *frame, const struct operands *operands,
                                         uint64_t *first_offset) {
    if (access->stride != access->length) {
        return false;
    }
    uint32_t first = *(const uint32_t *)cpu_contents(frame, operands->index);
    simd_uint expected = first + (simd_uint)SIMD_LANE_NUMBERS;
    simd_int differences = {0};
    FOR_EACH_CHUNK(chunk) {
        differences |= load_chunk(frame, operands->index, chunk) ^ (simd_int)expected;
        expected += SIMD_WIDTH;
    }
    first ^= access->index_flip;
    *first_offset = start_of(access, frame, operands) + (uint64_t)first * access->stride;
    return simd_all_equal(differences, simd_splat(0)) && first <= UINT32_MAX - IR_LANE_COUNT &&
           is_inside(object_of(frame, operands), *first_offset,
                     (uint64_t)access->length * IR_LANE_COUNT);
}

typedef uint64_t wide_vector __attribute__((vector_size(sizeof(simd_int))));
enum {
    WIDE_WIDTH = SIMD_WIDTH / 2,
    WIDE_COUNT = IR_LANE_COUNT / WIDE_WIDTH,
};

// The top bit of each 64-bit lane.
STEP_INLINE uint32_t signs_of(wide_vector values) {
#if SIMD_WIDTH == 16
    return _mm512_movepi64_mask((simd_register)values);
#elif SIMD_WIDTH == 8
    return (uint32_t)_mm256_movemask_pd((__m256d)values);
#else
    return (uint32_t)(values[0] >> 63 | values[1] >> 63 << 1);
#endif
}

// Fills in `places`. Returns the lanes, on or off, that are wholly inside the object.
uint32_t CPU_SIMD_NAME(cpu_find_places)(const struct cpu_access_step *access,
                                        struct cpu_frame *frame, const struct operands *operands,
                                        struct places *places);

// The steps of thread_memory_simd.c and routines_simd.c, for the table in memory_simd.c.
cpu_step_routine CPU_SIMD_NAME(cpu_load_local_step);
cpu_step_routine CPU_SIMD_NAME(cpu_store_local_step);
cpu_step_routine CPU_SIMD_NAME(cpu_atomic_step);
cpu_step_routine CPU_SIMD_NAME(cpu_check_bounds_step);
cpu_step_routine CPU_SIMD_NAME(cpu_check_race_step);
