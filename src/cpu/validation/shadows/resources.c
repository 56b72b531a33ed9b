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

static bool overlap(const struct shadow_tenant *a, const struct shadow_tenant *b) {
    return a != b && a->start < b->end && b->start < a->end;
}

static bool move_in(pw_heap *heap, struct shadow_tenant *tenant) {
    if (!heap->shadow) {
        heap->shadow = memory_allocate(1, sizeof *heap->shadow);
    }
    if (!heap->shadow) {
        return false;
    }
    for (struct shadow_tenant *other = heap->shadow->first; other; other = other->next) {
        if (overlap(tenant, other)) {
            tenant->has_been_overlapped = other->has_been_overlapped = true;
        }
    }
    tenant->link = &heap->shadow->first;
    tenant->next = heap->shadow->first;
    if (tenant->next) {
        tenant->next->link = &tenant->next;
    }
    heap->shadow->first = tenant;
    return true;
}

static void move_out(struct shadow_tenant *tenant) {
    process_mutex_lock(&cpu_shadow_lock);
    if (tenant->link) {
        *tenant->link = tenant->next;
    }
    if (tenant->next) {
        tenant->next->link = tenant->link;
    }
    process_mutex_unlock(&cpu_shadow_lock);
}

void cpu_shadow_heap_destroy(pw_heap *heap) {
    if (heap->shadow) {
        cpu_release_pages(heap->shadow->bytes, heap->descriptor.size);
        memory_free(heap->shadow);
    }
}

static void spoil_neighbours(const pw_heap *heap, const struct shadow_tenant *written) {
    bool shares_bytes = heap->descriptor.type == PW_HEAP_TYPE_PLACEMENT && !written->texture;
    for (struct shadow_tenant *other = heap->shadow->first; other && written->has_been_overlapped;
         other = other->next) {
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
        if (root->shadow && root->shadow->tenant.link) {
            spoil_neighbours(root->descriptor.heap, &root->shadow->tenant);
        }
    } else if (resource && resource->kind == BACKEND_OBJECT_BUFFER) {
        const pw_buffer *buffer = (const pw_buffer *)resource;
        if (buffer->descriptor.heap && buffer->native) {
            spoil_neighbours(buffer->descriptor.heap, buffer->native);
        }
    }
}

// ---- Buffers. One in a heap has no memory of its own, so its `native` is its tenant.

uint8_t *shadow_bytes_of(const pw_buffer *buffer) {
    const struct shadow_tenant *tenant = buffer && buffer->descriptor.heap ? buffer->native : NULL;
    return tenant ? tenant->bytes : NULL;
}

static bool give_bytes(const pw_buffer_descriptor *descriptor, struct shadow_tenant *tenant) {
    const pw_heap *heap = descriptor->heap;
    if (heap->descriptor.type == PW_HEAP_TYPE_PLACEMENT) {
        if (!heap->shadow->bytes) {
            heap->shadow->bytes = cpu_reserve_pages(heap->descriptor.size);
        }
        tenant->bytes = heap->shadow->bytes ? heap->shadow->bytes + tenant->start : NULL;
    } else {
        tenant->bytes = cpu_reserve_pages(descriptor->length);
    }
    if (tenant->bytes && descriptor->bytes) {
        memset(tenant->bytes, SHADOW_DEFINED_BYTE, descriptor->length);
    }
    return tenant->bytes != NULL;
}

bool cpu_shadow_buffer_create(pw_buffer *buffer) {
    const pw_buffer_descriptor *descriptor = &buffer->descriptor;
    if (!is_validated(&buffer->object) || !descriptor->heap) {
        return true;
    }
    struct shadow_tenant *tenant = buffer->native = memory_allocate(1, sizeof *tenant);
    if (!tenant) {
        return false;
    }
    *tenant = (struct shadow_tenant){.start = descriptor->heap_offset,
                                     .end = descriptor->heap_offset + descriptor->length};
    process_mutex_lock(&cpu_shadow_lock);
    bool succeeded =
        move_in(descriptor->heap, tenant) &&
        (descriptor->storage_mode != PW_STORAGE_MODE_PRIVATE || give_bytes(descriptor, tenant));
    process_mutex_unlock(&cpu_shadow_lock);
    return succeeded;
}

void cpu_shadow_buffer_destroy(pw_buffer *buffer) {
    struct shadow_tenant *tenant = buffer->native;
    if (tenant) {
        move_out(tenant);
        if (buffer->descriptor.heap->descriptor.type != PW_HEAP_TYPE_PLACEMENT) {
            cpu_release_pages(tenant->bytes, buffer->descriptor.length);
        }
        memory_free(tenant);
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

// What is written through a texture over a buffer would not reach the buffer's shadow.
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
    if (shadow->size == 0) { // Its rows' padding takes it past the limit of texels.
        memory_free(shadow);
        texture->shadow = NULL;
        return true;
    }
    shadow->is_undefined = descriptor->storage_mode == PW_STORAGE_MODE_PRIVATE;
    if (!descriptor->heap) {
        return true;
    }
    uint64_t size = cpu_measure_texture(texture->object.device, descriptor).size;
    shadow->tenant = (struct shadow_tenant){
        .start = descriptor->heap_offset, .end = descriptor->heap_offset + size, .texture = shadow};
    process_mutex_lock(&cpu_shadow_lock);
    bool succeeded = move_in(descriptor->heap, &shadow->tenant);
    process_mutex_unlock(&cpu_shadow_lock);
    return succeeded;
}

void cpu_shadow_texture_destroy(pw_texture *texture) {
    if (texture->shadow) {
        move_out(&texture->shadow->tenant);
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
