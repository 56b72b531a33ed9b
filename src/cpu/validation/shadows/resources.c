// Gives resources their shadows, and knows which overlap in a heap.
#include "cpu/validation/shadows/storage.h"

#include "base/memory.h"
#include "cpu/device/resources.h"
#include <string.h>

struct process_mutex cpu_shadow_lock;

static bool is_validated(const struct backend_object *object) {
    return object->device->options.shader_validation;
}

// ---- Heaps

static bool overlap(const struct shadow_allocation *a, const struct shadow_allocation *b) {
    return a != b && a->start < b->end && b->start < a->end;
}

static bool add_to_heap(pw_heap *heap, struct shadow_allocation *allocation) {
    if (!heap->shadow) {
        heap->shadow = memory_allocate(1, sizeof *heap->shadow);
    }
    if (!heap->shadow) {
        return false;
    }
    for (struct shadow_allocation *other = heap->shadow->first; other; other = other->next) {
        if (overlap(allocation, other)) {
            allocation->has_been_overlapped = other->has_been_overlapped = true;
        }
    }
    allocation->link = &heap->shadow->first;
    allocation->next = heap->shadow->first;
    if (allocation->next) {
        allocation->next->link = &allocation->next;
    }
    heap->shadow->first = allocation;
    return true;
}

static void remove_from_heap(struct shadow_allocation *allocation) {
    process_mutex_lock(&cpu_shadow_lock);
    if (allocation->link) {
        *allocation->link = allocation->next;
    }
    if (allocation->next) {
        allocation->next->link = allocation->link;
    }
    process_mutex_unlock(&cpu_shadow_lock);
}

void cpu_shadow_heap_destroy(pw_heap *heap) {
    if (heap->shadow) {
        cpu_release_pages(heap->shadow->bytes, heap->descriptor.size);
        memory_free(heap->shadow);
    }
}

static void invalidate_aliases(const pw_heap *heap, const struct shadow_allocation *written) {
    bool shares_bytes = heap->descriptor.type == PW_HEAP_TYPE_PLACEMENT && !written->texture;
    for (struct shadow_allocation *other = heap->shadow->first;
         other && written->has_been_overlapped; other = other->next) {
        if (overlap(written, other) && other->texture) {
            shadow_set_all(other->texture, true);
        } else if (overlap(written, other) && other->bytes && !shares_bytes) {
            uint64_t start = MAXIMUM(written->start, other->start);
            memset(other->bytes + (start - other->start), 0,
                   MINIMUM(written->end, other->end) - start);
        }
    }
}

void shadow_note_write(const struct backend_object *resource) {
    if (resource && resource->kind == BACKEND_OBJECT_TEXTURE) {
        const pw_texture *root = ((const pw_texture *)resource)->root;
        shadow_shrink(root->shadow);
        if (root->shadow && root->shadow->allocation.link) {
            invalidate_aliases(root->descriptor.heap, &root->shadow->allocation);
        }
    } else if (resource && resource->kind == BACKEND_OBJECT_BUFFER) {
        const pw_buffer *buffer = (const pw_buffer *)resource;
        if (buffer->descriptor.heap && buffer->native) {
            invalidate_aliases(buffer->descriptor.heap, buffer->native);
        }
    }
}

// ---- Buffers. One in a heap has no memory of its own, so its `native` is its allocation.

uint8_t *shadow_bytes_of(const pw_buffer *buffer) {
    const struct shadow_allocation *allocation =
        buffer && buffer->descriptor.heap ? buffer->native : NULL;
    return allocation ? allocation->bytes : NULL;
}

static bool allocate_bytes(const pw_buffer_descriptor *descriptor,
                           struct shadow_allocation *allocation) {
    const pw_heap *heap = descriptor->heap;
    if (heap->descriptor.type == PW_HEAP_TYPE_PLACEMENT) {
        if (!heap->shadow->bytes) {
            heap->shadow->bytes = cpu_reserve_pages(heap->descriptor.size);
        }
        allocation->bytes = heap->shadow->bytes ? heap->shadow->bytes + allocation->start : NULL;
    } else {
        allocation->bytes = cpu_reserve_pages(descriptor->length);
    }
    if (allocation->bytes && descriptor->bytes) {
        memset(allocation->bytes, SHADOW_DEFINED_BYTE, descriptor->length);
    }
    return allocation->bytes != NULL;
}

bool cpu_shadow_buffer_create(pw_buffer *buffer) {
    const pw_buffer_descriptor *descriptor = &buffer->descriptor;
    if (!is_validated(&buffer->object) || !descriptor->heap) {
        return true;
    }
    struct shadow_allocation *allocation = buffer->native = memory_allocate(1, sizeof *allocation);
    if (!allocation) {
        return false;
    }
    *allocation = (struct shadow_allocation){.start = descriptor->heap_offset,
                                             .end = descriptor->heap_offset + descriptor->length};
    process_mutex_lock(&cpu_shadow_lock);
    bool succeeded = add_to_heap(descriptor->heap, allocation) &&
                     (descriptor->storage_mode != PW_STORAGE_MODE_PRIVATE ||
                      allocate_bytes(descriptor, allocation));
    process_mutex_unlock(&cpu_shadow_lock);
    return succeeded;
}

void cpu_shadow_buffer_destroy(pw_buffer *buffer) {
    struct shadow_allocation *allocation = buffer->native;
    if (allocation) {
        remove_from_heap(allocation);
        if (buffer->descriptor.heap->descriptor.type != PW_HEAP_TYPE_PLACEMENT) {
            cpu_release_pages(allocation->bytes, buffer->descriptor.length);
        }
        memory_free(allocation);
    }
}

bool cpu_find_undefined_byte(const pw_buffer *buffer, uint64_t offset, uint64_t length,
                             uint64_t *first) {
    const uint8_t *bytes = shadow_bytes_of(buffer);
    for (*first = offset; bytes && *first < offset + length; ++*first) {
        if (bytes[*first] != SHADOW_DEFINED_BYTE) {
            return true;
        }
    }
    return false;
}

// ---- Textures

// Writes through a texture over a buffer would not reach the buffer's shadow, so those bytes count
// as defined.
static void define_texels_in_buffer(const pw_texture *texture) {
    const pw_texture_descriptor *descriptor = &texture->descriptor;
    uint8_t *bytes = shadow_bytes_of(descriptor->buffer);
    const struct cpu_texture *own = texture->native;
    for (uint32_t y = 0; bytes && y < descriptor->height; y++) {
        memset(bytes + descriptor->buffer_offset + y * cpu_texture_row_bytes(own, 0),
               SHADOW_DEFINED_BYTE, (size_t)descriptor->width * own->texel_size);
    }
}

bool cpu_shadow_texture_create(pw_texture *texture) {
    const pw_texture_descriptor *descriptor = &texture->descriptor;
    if (!is_validated(&texture->object) || texture->root != texture) {
        return true;
    }
    if (descriptor->buffer) {
        define_texels_in_buffer(texture);
        return true;
    }
    struct cpu_texture_shadow *shadow = texture->shadow = memory_allocate(1, sizeof *shadow);
    if (!shadow) {
        return false;
    }
    const struct cpu_texture *own = texture->native;
    shadow->size = cpu_texture_initialize(
        &shadow->texels,
        &(struct cpu_texture_layout){pixel_format_get(PW_PIXEL_FORMAT_R8_UNORM), own->shape,
                                     descriptor->width, descriptor->height, descriptor->depth,
                                     own->level_count, own->layer_count, own->sample_count});
    if (shadow->size == 0) { // With its rows' padding, the shadow would exceed the limit of texels.
        memory_free(shadow);
        texture->shadow = NULL;
        return true;
    }
    shadow->is_undefined = descriptor->storage_mode == PW_STORAGE_MODE_PRIVATE;
    if (!descriptor->heap) {
        return true;
    }
    uint64_t size = cpu_measure_texture(texture->object.device, descriptor).size;
    shadow->allocation = (struct shadow_allocation){
        .start = descriptor->heap_offset, .end = descriptor->heap_offset + size, .texture = shadow};
    process_mutex_lock(&cpu_shadow_lock);
    bool succeeded = add_to_heap(descriptor->heap, &shadow->allocation);
    process_mutex_unlock(&cpu_shadow_lock);
    return succeeded;
}

void cpu_shadow_texture_destroy(pw_texture *texture) {
    if (texture->shadow) {
        remove_from_heap(&texture->shadow->allocation);
        memory_free(texture->shadow->texels.data);
        memory_free(texture->shadow);
    }
}

bool cpu_shadow_replace_region(pw_texture *texture, pw_texture_region region) {
    if (!texture->root->shadow) {
        return true;
    }
    process_mutex_lock(&cpu_shadow_lock);
    bool succeeded = shadow_fill(shadow_box_of(texture, region, 1), false);
    process_mutex_unlock(&cpu_shadow_lock);
    return succeeded;
}

bool cpu_find_undefined_texel(const pw_texture *texture, pw_texture_region region,
                              pw_origin *first) {
    process_mutex_lock(&cpu_shadow_lock);
    bool is_found = shadow_find_undefined(shadow_box_of(texture, region, 1), first);
    process_mutex_unlock(&cpu_shadow_lock);
    *first = (pw_origin){region.origin.x + first->x, region.origin.y + first->y,
                         region.origin.z + first->z / texture->descriptor.sample_count};
    return is_found;
}
