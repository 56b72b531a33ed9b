// The questions that buffers and textures answer alike.
#include "api/resources/resources.h"

static bool is_texture(const void *resource) {
    return ((const struct backend_object *)resource)->kind == BACKEND_OBJECT_TEXTURE;
}

static const struct api_placement *placement_of(const void *resource) {
    return is_texture(resource) ? &((const struct api_texture *)resource)->placement
                                : &((const struct api_buffer *)resource)->placement;
}

// The resource whose memory it is.
static const void *owner_of(const void *resource) {
    if (!is_texture(resource)) {
        return resource;
    }
    const pw_texture *root = ((const pw_texture *)resource)->root;
    return root->descriptor.buffer ? (const void *)root->descriptor.buffer : root;
}

pw_heap *pw_resource_heap(const void *resource) {
    return placement_of(owner_of(resource))->heap;
}

uint64_t pw_resource_heap_offset(const void *resource) {
    return placement_of(owner_of(resource))->offset;
}

uint64_t pw_resource_allocated_size(const void *resource) {
    return placement_of(resource)->size;
}

bool pw_resource_is_aliasable(const void *resource) {
    const struct api_placement *placement = placement_of(owner_of(resource));
    return placement->is_aliasable ||
           (placement->heap && placement->heap->descriptor.type == PW_HEAP_TYPE_PLACEMENT);
}

pw_storage_mode pw_resource_storage_mode(const void *resource) {
    return is_texture(resource) ? ((const pw_texture *)resource)->descriptor.storage_mode
                                : ((const pw_buffer *)resource)->descriptor.storage_mode;
}
