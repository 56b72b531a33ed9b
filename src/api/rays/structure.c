// Acceleration structures and their sizes.
#include "api/rays/descriptor.h"
#include "api/resources/resources.h"

// No device works in the scratch buffer yet, but programs create one of this size.
enum {
    SCRATCH_SIZE = 256
};

bool api_check_ray_tracing(const pw_device *device, pw_error *error) {
    return pw_device_supports(device, PW_CAPABILITY_RAYTRACING) ||
           api_fail(error, RULE_MISSING_FEATURE, "%s has no ray tracing", device->info.name);
}

pw_acceleration_structure_sizes
api_measure_structure(const pw_device *device,
                      const pw_acceleration_structure_descriptor *descriptor) {
    bool is_refitted = descriptor->usage & PW_ACCELERATION_STRUCTURE_USAGE_REFIT;
    return (pw_acceleration_structure_sizes){device->backend->measure_structure(device, descriptor),
                                             SCRATCH_SIZE, is_refitted ? SCRATCH_SIZE : 0};
}

pw_acceleration_structure_sizes pw_device_acceleration_structure_sizes(
    pw_device *device, const pw_acceleration_structure_descriptor *descriptor, pw_error *error) {
    HOST_CALL();
    pw_acceleration_structure_sizes sizes = {0};
    if (api_require(device, "the device", error) &&
        api_require(descriptor, "the descriptor", error) && api_check_ray_tracing(device, error)) {
        struct arena arena = {0};
        pw_acceleration_structure_descriptor resolved = *descriptor;
        if (api_resolve_structure_descriptor(&arena, &resolved, error)) {
            sizes = api_measure_structure(device, &resolved);
        }
        arena_release(&arena);
    }
    return sizes;
}

pw_acceleration_structure *pw_acceleration_structure_create(pw_device *device, uint64_t size,
                                                            pw_heap *heap, uint64_t heap_offset,
                                                            pw_error *error) {
    if (!api_require(device, "the device", error) || !api_check_ray_tracing(device, error)) {
        return NULL;
    }
    pw_buffer_descriptor memory = {
        .length = size,
        .storage_mode = heap ? heap->descriptor.storage_mode : PW_STORAGE_MODE_PRIVATE,
        .heap = heap,
        .heap_offset = heap_offset,
    };
    return api_create_opaque_resource(sizeof(struct api_opaque_resource),
                                      PW_TYPE_KIND_PRIMITIVE_ACCELERATION_STRUCTURE, device,
                                      &memory, NULL, error);
}

uint64_t pw_acceleration_structure_size(const pw_acceleration_structure *structure) {
    return pw_buffer_length((const pw_buffer *)structure);
}
