// Buffers, and the opaque resources that are kept in them.
#include "api/resources/resources.h"

#include <inttypes.h>

static bool resolve_descriptor(const pw_device *device, pw_buffer_descriptor *descriptor,
                               pw_error *error) {
    if (!api_adopt_heap_mode(device, descriptor->heap, &descriptor->storage_mode, error)) {
        return false;
    }
    if (descriptor->length == 0 || descriptor->length > device->info.max_buffer_length) {
        return api_fail(error, RULE_BUFFER_LENGTH,
                        "the buffer has %" PRIu64 " bytes, and must have 1 to %" PRIu64,
                        descriptor->length, device->info.max_buffer_length);
    }
    if (descriptor->storage_mode == PW_STORAGE_MODE_MEMORYLESS) {
        return api_fail(error, RULE_STORAGE_MODE, "a buffer cannot be memoryless");
    }
    if (!descriptor->bytes_no_copy) {
        return true;
    }
    if (descriptor->heap || descriptor->bytes ||
        descriptor->storage_mode == PW_STORAGE_MODE_PRIVATE) {
        return api_fail(error, RULE_STORAGE_MODE,
                        "a buffer over your own memory is shared, and has no heap or other bytes");
    }
    return api_check_feature(device, PW_FEATURE_NO_COPY_BUFFERS, error);
}

static void destroy_buffer(void *object) {
    struct api_buffer *buffer = object;
    buffer->common.object.device->backend->destroy_buffer(&buffer->common);
    api_unplace(&buffer->placement);
    api_return_id(&buffer->common.object, buffer->common.id);
    const pw_buffer_descriptor *made = &buffer->common.descriptor;
    if (buffer->placement.is_complete && made->bytes_no_copy && made->deallocator) {
        HOST_HANDLER(host_mode(), made->deallocator(made->bytes_no_copy, made->length,
                                                    made->deallocator_context));
    }
}

static void destroy_opaque_resource(void *object) {
    struct api_opaque_resource *resource = object;
    if (resource->destroy) {
        resource->destroy(resource);
    }
    pw_release(resource->backing);
    destroy_buffer(resource);
}

static void *create_buffer(size_t size, pw_type_kind kind, bool holds_inline_bytes,
                           pw_device *device, const pw_buffer_descriptor *descriptor,
                           pw_error *error) {
    if (!api_require(device, "the device", error) ||
        !api_require(descriptor, "the descriptor", error)) {
        return NULL;
    }
    struct api_buffer *own = api_object_create(
        size, device, descriptor->label,
        kind == PW_TYPE_KIND_POINTER ? destroy_buffer : destroy_opaque_resource, error);
    if (!own) {
        return NULL;
    }
    pw_buffer *buffer = &own->common;
    buffer->object.kind = BACKEND_OBJECT_BUFFER;
    buffer->kind = kind;
    buffer->holds_inline_bytes = holds_inline_bytes;
    buffer->descriptor = *descriptor;
    buffer->descriptor.label = pw_label(buffer);
    bool succeeded = resolve_descriptor(device, &buffer->descriptor, error) &&
                     api_take_id(&buffer->object, &buffer->id, error) &&
                     api_place(&own->placement, &buffer->object, descriptor->heap,
                               pw_heap_buffer_size_and_align(device, descriptor->length),
                               &buffer->descriptor.heap_offset, error) &&
                     device->backend->create_buffer(buffer, error);
    buffer->descriptor.bytes = NULL;
    if (succeeded) {
        api_complete_placement(&own->placement);
    }
    return api_object_finish(buffer, succeeded);
}

pw_buffer *pw_buffer_create(pw_device *device, const pw_buffer_descriptor *descriptor,
                            pw_error *error) {
    return create_buffer(sizeof(struct api_buffer), PW_TYPE_KIND_POINTER, false, device, descriptor,
                         error);
}

pw_buffer *api_create_buffer_for_inline_bytes(pw_device *device, uint64_t length, pw_error *error) {
    return create_buffer(sizeof(struct api_buffer), PW_TYPE_KIND_POINTER, true, device,
                         &(pw_buffer_descriptor){"inline bytes", length}, error);
}

void *api_create_opaque_resource(size_t size, pw_type_kind kind, pw_device *device,
                                 const pw_buffer_descriptor *descriptor,
                                 void (*destroy)(void *resource), pw_error *error) {
    struct api_opaque_resource *resource =
        create_buffer(size, kind, false, device, descriptor, error);
    if (resource) {
        resource->destroy = destroy;
    }
    return resource;
}

uint64_t pw_buffer_length(const pw_buffer *buffer) {
    return buffer->descriptor.length;
}

void *pw_buffer_contents(const pw_buffer *buffer) {
    return buffer->descriptor.storage_mode == PW_STORAGE_MODE_PRIVATE ? NULL : buffer->contents;
}

uint64_t pw_buffer_gpu_address(const pw_buffer *buffer) {
    if (!buffer) {
        return 0;
    }
    return buffer->address ? buffer->address
                           : buffer->object.device->backend->find_buffer_address(buffer);
}

bool pw_buffer_find_undefined(const pw_buffer *buffer, uint64_t offset, uint64_t length,
                              uint64_t *first) {
    HOST_CALL();
    const struct backend *backend = buffer->object.device->backend;
    return backend->find_undefined_byte &&
           api_check_buffer_range(buffer, offset, length, "the search", NULL) &&
           backend->find_undefined_byte(buffer, offset, length, first);
}

void pw_buffer_make_aliasable(pw_buffer *buffer) {
    api_make_aliasable(&((struct api_buffer *)buffer)->placement);
}

pw_size_and_align pw_heap_buffer_size_and_align(pw_device *device, uint64_t length) {
    return device->backend->measure_buffer(device, length);
}

bool api_check_buffer_range(const pw_buffer *buffer, uint64_t offset, uint64_t length,
                            const char *what, pw_error *error) {
    uint64_t size = buffer->descriptor.length;
    return (offset <= size && length <= size - offset) ||
           api_fail(error, RULE_BUFFER_RANGE,
                    "%s needs %" PRIu64 " bytes at offset %" PRIu64
                    ", and buffer '%s' has %" PRIu64,
                    what, length, offset, api_name(buffer), size);
}
