// The steps that look up bindings, textures, and the objects that pointers point into.
#include "cpu/interpreter/steps/steps.h"

// An element past the end of the array is null.
const struct cpu_step *cpu_step_binding(const struct cpu_step *step, struct cpu_frame *frame) {
    const struct backend_binding *first = frame->bindings + step->immediate.array.first_slot;
    for (uint32_t lane = 0; lane < cpu_lanes_held(frame, step->registers[0]); lane++) {
        uint64_t index = cpu_read_lane(frame, step->registers[1], lane);
        cpu_write_lane(frame, step->registers[0], lane,
                       index < step->immediate.array.length ? first[index].value : 0);
    }
    return cpu_step_after(step, 2);
}

static struct cpu_memory_object *result_of(const struct cpu_step *step, struct cpu_frame *frame) {
    return cpu_contents(frame, step->registers[0]);
}

// The whole buffer counts as in bounds, since real kernels step back from the offset that it is
// bound at.
const struct cpu_step *cpu_step_bound_object(const struct cpu_step *step, struct cpu_frame *frame) {
    const struct backend_binding *binding = &frame->bindings[step->immediate.buffer.slot];
    *result_of(step, frame) = (struct cpu_memory_object){
        .first_byte = binding->memory ? (uint8_t *)binding->memory - binding->offset : NULL,
        .address = binding->value - binding->offset,
        .size = binding->offset + binding->length,
        .before = binding->offset,
        .origin = (int32_t)step->immediate.buffer.source_id,
    };
    return cpu_step_after(step, 1);
}

static struct cpu_memory_object object_of(const struct cpu_frame *frame,
                                          const struct cpu_variable *variable) {
    struct cpu_memory_object object = {
        .address = variable->address,
        .place = variable->start,
        .origin = (int32_t)variable->source_id,
    };
    if (variable->declared) {
        object.first_byte = (uint8_t *)variable->declared->contents;
        object.size = variable->declared->size;
    } else {
        object.place += frame->bindings[variable->slot].value;
        object.size = frame->bindings[variable->slot].length;
    }
    if (variable->space == IR_THREADGROUP_POINTER && frame->threadgroup_memory) {
        object.first_byte = frame->threadgroup_memory + object.place;
    }
    if (!object.first_byte && variable->space != IR_THREAD_POINTER) {
        object.size = 0;
    }
    return object;
}

const struct cpu_step *cpu_step_variable_object(const struct cpu_step *step,
                                                struct cpu_frame *frame) {
    *result_of(step, frame) = object_of(frame, step->immediate.variable);
    return cpu_step_after(step, 1);
}

const struct cpu_step *cpu_step_find_object(const struct cpu_step *step, struct cpu_frame *frame) {
    enum ir_type space = (enum ir_type)step->immediate.bits;
    uint64_t id = cpu_read_lane(frame, step->registers[1], 0);
    struct cpu_memory_object object = {.address = id << CPU_POINTER_OFFSET_BITS,
                                       .origin = CPU_UNKNOWN_SOURCE};
    if (space == IR_DEVICE_POINTER || space == IR_CONSTANT_POINTER) {
        object.first_byte = frame->worker->allocations[id].base;
        object.size = frame->worker->allocations[id].size;
    }
    ARRAY_FOR_EACH(variable, &frame->bytecode->program->variables) {
        if ((*variable)->address == object.address && (*variable)->escapes &&
            (*variable)->space == space) {
            object = object_of(frame, *variable);
        }
    }
    *result_of(step, frame) = object;
    return cpu_step_after(step, 2);
}

const struct cpu_step *cpu_step_describe_texture(const struct cpu_step *step,
                                                 struct cpu_frame *frame) {
    const struct cpu_texture *texture =
        cpu_find_texture(frame->worker, cpu_read_lane(frame, step->registers[1], 0));
    cpu_write_all_lanes(frame, step->registers[0],
                        *(const uint32_t *)((const char *)texture + step->immediate.bits));
    return cpu_step_after(step, 2);
}
