// Loads and stores of thread memory, which has a row of 32 lanes for each word of a local variable.
#include "cpu/interpreter/steps/places.h"

#include <string.h>

// `memory` is a lane's first word.
STEP_INLINE uint8_t *local_byte(uint8_t *memory, uint64_t offset) {
    return memory + (offset - offset % WORD) * IR_LANE_COUNT + offset % WORD;
}

// Whether all lanes use the same bytes, and no value straddles two words. Each value then lies in
// one row.
STEP_INLINE bool is_in_rows(const struct cpu_access_step *access, struct cpu_frame *frame,
                            const struct operands *operands, uint64_t *offset) {
    const struct cpu_memory_object *object = object_of(frame, operands);
    uint32_t size = access->shape.element_size;
    uint64_t start = start_of(access, frame, operands);
    *offset = object->place + start;
    return !access->stride && !operands->pointer.stride && size <= WORD &&
           (start & (size - 1)) == 0 && is_inside(object, start, access->length);
}

STEP_INLINE void copy_piece(uint8_t *local, uint8_t *value, size_t size, bool is_store) {
    memcpy(is_store ? local : value, is_store ? value : local, size);
}

// Copies between one lane's thread memory and its place in a register.
STEP_INLINE void copy_local(uint8_t *memory, uint64_t offset, uint8_t *value, uint32_t size,
                            bool is_store) {
    if (size == WORD && offset % WORD == 0) {
        copy_piece(local_byte(memory, offset), value, WORD, is_store);
        return;
    }
    for (uint32_t done = 0; done < size; done++) {
        copy_piece(local_byte(memory, offset + done), value + done, 1, is_store);
    }
}

STEP_INLINE void copy_local_lanes(const struct cpu_access_step *access, struct cpu_frame *frame,
                                  const struct operands *operands,
                                  const struct cpu_register *registers, bool is_store) {
    struct places places;
    uint32_t lanes = frame->mask & CPU_SIMD_NAME(cpu_find_places)(access, frame, operands, &places);
    uint32_t size = access->shape.element_size;
    uint8_t *memory = cpu_thread_memory(frame);
    for (size_t i = 0; i < access->shape.element_count; i++) {
        uint64_t place = object_of(frame, operands)->place + i * size;
        const struct cpu_register r = registers[i];
        if (!is_store) {
            memset(cpu_contents(frame, r), 0, (size_t)r.lane_size * IR_LANE_COUNT);
        }
        uint8_t *values = cpu_contents(frame, r);
        CPU_FOR_EACH_LANE(lane, lanes) {
            copy_local(memory + (size_t)lane * WORD, place + places.offsets[lane],
                       values + (size_t)lane * r.lane_size, size, is_store);
        }
    }
}

const struct cpu_step *CPU_SIMD_NAME(cpu_load_local_step)(const struct cpu_step *step,
                                                          struct cpu_frame *frame) {
    const struct cpu_access_step *access = step->immediate.access;
    size_t count = access->shape.element_count;
    size_t size = access->shape.element_size;
    const struct operands *operands = operands_of(step, count);
    uint64_t offset;
    if (!is_in_rows(access, frame, operands, &offset)) {
        copy_local_lanes(access, frame, operands, step->registers, false);
        return cpu_step_after(step, count + 3);
    }
    for (size_t i = 0; i < count; i++, offset += size) {
        const simd_uint *row =
            (const simd_uint *)local_byte(cpu_thread_memory(frame), offset - offset % WORD);
        const struct cpu_register to = step->registers[i];
        uint32_t shift = offset % WORD * 8;
        uint32_t field = UINT32_MAX >> (WORD - size) * 8;
        FOR_EACH_CHUNK(chunk) {
            store_chunk(frame, to, chunk, (simd_int)(row[chunk] >> shift & field));
        }
    }
    return cpu_step_after(step, count + 3);
}

const struct cpu_step *CPU_SIMD_NAME(cpu_store_local_step)(const struct cpu_step *step,
                                                           struct cpu_frame *frame) {
    const struct cpu_access_step *access = step->immediate.access;
    size_t count = access->shape.element_count;
    size_t size = access->shape.element_size;
    const struct operands *operands = operands_of(step, 0);
    uint64_t offset;
    if (!is_in_rows(access, frame, operands, &offset)) {
        copy_local_lanes(access, frame, operands, operands->values, true);
        return cpu_step_after(step, count + 3);
    }
    const uint32_t mask = frame->mask;
    for (size_t i = 0; i < count; i++, offset += size) {
        simd_int *row = (simd_int *)local_byte(cpu_thread_memory(frame), offset - offset % WORD);
        const simd_uint *values = cpu_contents(frame, operands->values[i]);
        uint32_t shift = offset % WORD * 8;
        int32_t field = (int32_t)(UINT32_MAX >> (WORD - size) * 8 << shift);
        FOR_EACH_CHUNK(chunk) {
            row[chunk] = simd_select(chunk_of_mask(mask, chunk) & field,
                                     (simd_int)(values[chunk] << shift), row[chunk]);
        }
    }
    return cpu_step_after(step, count + 3);
}
