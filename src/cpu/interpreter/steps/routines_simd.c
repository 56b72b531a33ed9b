// The steps that describe an access in the worker's scratch memory and call a run-time routine:
// atomics, and the checks of bounds and of races.
#include "cpu/interpreter/steps/places.h"

#include "cpu/interpreter/undo_log.h"
#include "cpu/validation/findings.h"
#include "cpu/validation/races/races.h"

// Gives the worker's scratch memory an offset for each lane, and returns the lanes that are inside.
static uint32_t describe(const struct cpu_access_step *access, struct cpu_frame *frame,
                         const struct operands *operands) {
    const struct cpu_memory_object *object = object_of(frame, operands);
    struct cpu_access *described = &frame->worker->scratch.access;
    described->memory = object->first_byte ? object->first_byte + object->before : NULL;
    described->start = -(int64_t)object->before;
    described->before = object->before;
    described->size = object->size;
    described->address = object->address + object->before;
    described->origin = object->origin;
    return CPU_SIMD_NAME(cpu_find_places)(access, frame, operands,
                                          (struct places *)&described->index);
}

static void prepare_for_atomics(const struct cpu_access_step *access, struct cpu_frame *frame,
                                uint8_t *memory, uint32_t lanes) {
    CPU_FOR_EACH_LANE(lane, access->shape.is_write ? lanes : 0) {
        cpu_undo_log_record(frame->undo_log,
                            memory + frame->worker->scratch.access.index.wide[lane],
                            access->length);
    }
}

// The step always has a result and two values, whatever the operation.
const struct cpu_step *CPU_SIMD_NAME(cpu_atomic_step)(const struct cpu_step *step,
                                                      struct cpu_frame *frame) {
    const struct cpu_access_step *access = step->immediate.access;
    const struct operands *operands = operands_of(step, 1);
    union cpu_lane_values *values = frame->worker->scratch.access.values;
    uint32_t lanes = frame->mask & frame->live & describe(access, frame, operands);
    if (frame->undo_log && access->shape.is_shared) {
        prepare_for_atomics(access, frame, object_of(frame, operands)->first_byte, lanes);
    }
    size_t size = (size_t)access->length * IR_LANE_COUNT;
    memcpy(&values[0], cpu_contents(frame, operands->values[0]), size);
    memcpy(&values[1], cpu_contents(frame, operands->values[1]), size);
    cpu_update_lanes(frame->worker, access->source_id, lanes, access->shape.bits);
    memcpy(cpu_contents(frame, step->registers[0]), &values[2], size);
    return cpu_step_after(step, 6);
}

// The lanes, on or off, that are outside the object or before the offset that it is bound at.
static uint32_t find_lanes_outside(const struct cpu_access_step *access, struct cpu_frame *frame,
                                   const struct operands *operands) {
    uint32_t inside = describe(access, frame, operands);
    const struct cpu_access *described = &frame->worker->scratch.access;
    for (size_t i = 0; described->before && i < WIDE_COUNT; i++) {
        inside &= ~(signs_of(((const wide_vector *)&described->index)[i] - described->before)
                    << i * WIDE_WIDTH);
    }
    return ~inside;
}

const struct cpu_step *CPU_SIMD_NAME(cpu_check_bounds_step)(const struct cpu_step *step,
                                                            struct cpu_frame *frame) {
    const struct cpu_access_step *access = step->immediate.access;
    const struct operands *operands = operands_of(step, 0);
    uint64_t offset = start_of(access, frame, operands);
    bool is_uniform = !access->stride && !operands->pointer.stride;
    bool is_sure = is_uniform ? is_inside(object_of(frame, operands), offset, access->length)
                              : has_consecutive_indices(access, frame, operands, &offset);
    uint64_t before = object_of(frame, operands)->before;
    uint32_t outside =
        is_sure && offset >= before
            ? 0
            : frame->mask & frame->live & find_lanes_outside(access, frame, operands);
    if (outside) {
        cpu_check_bounds(frame->worker, access->source_id, outside, access->shape.bits);
    }
    return cpu_step_after(step, 3);
}

// The step always has a digest among its registers.
const struct cpu_step *CPU_SIMD_NAME(cpu_check_race_step)(const struct cpu_step *step,
                                                          struct cpu_frame *frame) {
    const struct cpu_access_step *access = step->immediate.access;
    const struct operands *operands = operands_of(step, 0);
    const struct cpu_memory_object *object = object_of(frame, operands);
    struct cpu_access *described = &frame->worker->scratch.access;
    if (!frame->worker->races) {
        return cpu_step_after(step, 4);
    }
    struct places places;
    uint32_t lanes = frame->mask & frame->live &
                     CPU_SIMD_NAME(cpu_find_places)(access, frame, operands, &places);
    union cpu_access_shape shape = access->shape;
    const uint64_t before = object->before;
    if (object->size <= INT32_MAX) {
        shape.index_kind = CPU_INDEX_SIGNED;
        VECTORIZE for (size_t lane = 0; lane < IR_LANE_COUNT; lane++) {
            described->index.narrow[lane] = (int32_t)(places.offsets[lane] - before);
        }
    } else {
        VECTORIZE for (size_t lane = 0; lane < IR_LANE_COUNT; lane++) {
            described->index.wide[lane] = (int64_t)(places.offsets[lane] - before);
        }
    }
    copy_lanes_out(described->values, frame, operands->values[0]);
    described->memory = object->first_byte ? object->first_byte + before : NULL;
    described->before = before;
    described->size = object->size;
    described->start = object->place;
    described->origin = object->origin;
    cpu_check_races(frame->worker, access->source_id, lanes, shape.bits);
    return cpu_step_after(step, 4);
}
