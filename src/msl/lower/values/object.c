#include "msl/lower/values/object.h"

enum {
    BYTES_PER_STEP = 16
};

struct ir_value *msl_add_object(struct msl_walker *walker, enum ir_type pointer_type,
                                struct msl_object object) {
    ARRAY_PUSH(walker->arena, &walker->objects, object);
    return msl_constant(walker, pointer_type, (uint64_t)walker->objects.count << 32);
}

struct ir_value *msl_new_object(struct msl_walker *walker, enum ir_type pointer_type,
                                uint64_t size) {
    msl_count_steps(walker, size / BYTES_PER_STEP);
    struct msl_object object = {.bytes = arena_allocate(walker->arena, 1, size), .size = size};
    return msl_add_object(walker, pointer_type, object);
}

struct ir_value *msl_unknown_object(struct msl_walker *walker,
                                    const struct msl_variable *variable) {
    struct ir_value *pointer = map_get_pointer(&walker->globals, variable);
    if (!pointer) {
        struct msl_object object = {.size = msl_size_of(variable->type), .unknown = variable};
        pointer = msl_add_object(walker, IR_THREAD_POINTER, object);
        map_set_pointer(walker->arena, &walker->globals, variable, pointer);
    }
    return pointer;
}

static const struct msl_object *object_of(struct msl_walker *walker,
                                          const struct ir_value *pointer) {
    uint64_t number = pointer->bits >> 32;
    if (number == 0 || number > walker->objects.count) {
        msl_fail(walker, MSL_FAULT_INVALID, "it uses a pointer that points at no object");
    }
    return &walker->objects.items[number - 1];
}

struct ir_value *msl_object_offset(struct msl_walker *walker, const struct ir_value *pointer,
                                   int64_t bytes) {
    uint64_t moved = pointer->bits + (uint64_t)bytes;
    // Offsets from null stay allowed, since that is how offsetof is written.
    if (pointer->bits >> 32 != 0 && (moved >> 32 != pointer->bits >> 32 ||
                                     (uint32_t)moved > object_of(walker, pointer)->size)) {
        msl_fail(walker, MSL_FAULT_INVALID, "an index is out of range");
    }
    return msl_constant(walker, pointer->type, moved);
}

uint8_t *msl_object_bytes(struct msl_walker *walker, const struct ir_value *pointer, uint64_t size,
                          bool writes) {
    const struct msl_object *object = object_of(walker, pointer);
    uint64_t offset = (uint32_t)pointer->bits;
    if (offset + size > object->size) {
        msl_fail(walker, MSL_FAULT_INVALID, "an index is out of range");
    }
    if (object->unknown) {
        msl_fail(walker, MSL_FAULT_INVALID, "'%s' is not a constant", object->unknown->name);
    }
    if (writes && object->is_read_only) {
        msl_fail(walker, MSL_FAULT_INVALID, "it writes to a constant");
    }
    msl_count_steps(walker, size / BYTES_PER_STEP);
    return object->bytes + offset;
}
