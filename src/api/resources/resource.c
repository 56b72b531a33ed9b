// The questions that all resources answer alike.
#include "api/resources/resources.h"

#include "api/pipelines/gpu_id.h"

static bool is_texture(const void *resource) {
    return ((const struct backend_object *)resource)->kind == BACKEND_OBJECT_TEXTURE;
}

static const struct api_placement *placement_of(const void *resource) {
    return is_texture(resource) ? &((const struct api_texture *)resource)->placement
                                : &((const struct api_buffer *)resource)->placement;
}

static bool is_acceleration_structure(pw_type_kind kind) {
    return kind == PW_TYPE_KIND_PRIMITIVE_ACCELERATION_STRUCTURE ||
           kind == PW_TYPE_KIND_INSTANCE_ACCELERATION_STRUCTURE;
}

// Which kind an acceleration structure is depends on what is built in it, perhaps much later.
bool api_resource_fits(const pw_buffer *resource, pw_type_kind declared) {
    return resource->kind == declared ||
           (is_acceleration_structure(resource->kind) && is_acceleration_structure(declared));
}

bool api_check_resource_kind(const void *resource, pw_type_kind declared, pw_error *error) {
    if (!resource_kind_is_opaque(declared)) {
        return api_pipeline_kind(((const struct backend_object *)resource)->gpu_id) == declared ||
               api_fail(error, RULE_INDIRECT_PIPELINE,
                        "'%s' is not %s that supports indirect commands", api_name(resource),
                        resource_kind_get(declared)->description);
    }
    return (api_as_opaque_resource(resource) && api_resource_fits(resource, declared)) ||
           api_fail(error, RULE_RESOURCE_KIND, "'%s' is not %s", api_name(resource),
                    resource_kind_get(declared)->description);
}

uint64_t pw_resource_gpu_id(const void *resource) {
    if (api_as_opaque_resource(resource)) {
        return pw_buffer_gpu_address(resource);
    }
    return resource ? ((const struct backend_object *)resource)->gpu_id : 0;
}

pw_heap *pw_resource_heap(const void *resource) {
    return placement_of(backend_memory_owner(resource))->heap;
}

uint64_t pw_resource_heap_offset(const void *resource) {
    return placement_of(backend_memory_owner(resource))->range.offset;
}

uint64_t pw_resource_allocated_size(const void *resource) {
    return placement_of(resource)->range.size;
}

bool pw_resource_is_aliasable(const void *resource) {
    const struct api_placement *placement = placement_of(backend_memory_owner(resource));
    return placement->is_aliasable ||
           (placement->heap && placement->heap->descriptor.type == PW_HEAP_TYPE_PLACEMENT);
}

pw_storage_mode pw_resource_storage_mode(const void *resource) {
    return is_texture(resource) ? ((const pw_texture *)resource)->descriptor.storage_mode
                                : ((const pw_buffer *)resource)->descriptor.storage_mode;
}
