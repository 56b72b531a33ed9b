// The questions that buffers and textures answer alike.
#include "api/resources/resources.h"

static bool is_texture(const void *resource) {
    return ((const struct backend_object *)resource)->kind == BACKEND_OBJECT_TEXTURE;
}

static const struct api_placement *placement_of(const void *resource) {
    return is_texture(resource) ? &((const struct api_texture *)resource)->placement
                                : &((const struct api_buffer *)resource)->placement;
}

pw_heap *pw_resource_heap(const void *resource) {
    return placement_of(backend_memory_owner(resource))->heap;
}

uint64_t pw_resource_heap_offset(const void *resource) {
    return placement_of(backend_memory_owner(resource))->offset;
}

uint64_t pw_resource_allocated_size(const void *resource) {
    return placement_of(resource)->size;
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
