#include "vulkan/resources/imports.h"

#include <string.h>

enum {
    LONGEST_STAGED_BUFFER = 4 << 20, // A longer one is quicker to import, if it can be.
    STAGING_SIZE = 16 << 20,
};

// Vulkan imports whole pages, so the buffer is a part of those.
static bool import(struct vulkan_device *device, struct vulkan_buffer *buffer, uint8_t *bytes,
                   uint64_t length, pw_error *error) {
    uint64_t alignment = device->capabilities.import_limits.minImportedHostPointerAlignment;
    buffer->start = (uintptr_t)bytes % alignment;
    VkExternalMemoryBufferCreateInfo external = {
        VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO, NULL, VULKAN_HOST_HANDLE_TYPE};
    VkBufferCreateInfo info = vulkan_describe_buffer(length);
    info.pNext = &external;
    info.size = align_up(buffer->start + length, alignment);
    VkMemoryRequirements needs = vulkan_buffer_requirements(device, &info);
    if (needs.size > info.size) {
        return vulkan_refuse(device, error, "buffers that end where your own memory does");
    }
    return vulkan_import(device, bytes - buffer->start, needs, &buffer->memory, error) &&
           vulkan_bind_buffer(device, buffer, info, &buffer->memory, 0, error);
}

bool vulkan_import_buffer(const pw_buffer *buffer, pw_error *error) {
    if (!vulkan_awaits_import(buffer)) {
        return true;
    }
    struct vulkan_device *device = vulkan_device_of(buffer);
    struct vulkan_buffer *native = buffer->native;
    pthread_mutex_lock(&device->import_lock);
    if (vulkan_awaits_import(buffer)) {
        if (import(device, native, buffer->contents, buffer->descriptor.length, error)) {
            vulkan_list_buffer(buffer);
        } else {
            vulkan_buffer_release(device, native);
            native->handle = VK_NULL_HANDLE;
            native->memory = (struct vulkan_memory){0};
        }
    }
    pthread_mutex_unlock(&device->import_lock);
    return !vulkan_awaits_import(buffer);
}

bool vulkan_import_buffers(const struct backend_execution *execution,
                           const struct backend_command *commands, uint32_t count,
                           pw_error *error) {
    bool only_copies = true;
    for (uint32_t i = 0; i < count && only_copies; i++) {
        only_copies = commands[i].kind == BACKEND_COMMAND_BLIT &&
                      commands[i].blit->kind == BACKEND_BLIT_COPY_BUFFER;
    }
    for (uint32_t i = 0; i < execution->object_count; i++) {
        if (execution->objects[i]->kind != BACKEND_OBJECT_BUFFER) {
            continue;
        }
        const pw_buffer *buffer = (const pw_buffer *)execution->objects[i];
        if (!only_copies && !vulkan_import_buffer(buffer, error)) {
            return false;
        }
        if (buffer->descriptor.length > LONGEST_STAGED_BUFFER) {
            vulkan_import_buffer(buffer, NULL);
        }
    }
    return true;
}

// One end of a copy: in the host's memory, or else in the device's.
struct end {
    uint8_t *bytes;
    struct vulkan_place place;
};

static struct end end_of(const struct backend_blit_end *end) {
    return vulkan_awaits_import(end->buffer)
               ? (struct end){end->buffer->contents + end->offset}
               : (struct end){NULL, vulkan_place_of(end->buffer, end->offset)};
}

// Earlier commands may reach the host's bytes through another buffer, so they must have run before
// the host touches those.
static bool stage(struct vulkan_recorder *recorder, struct end from, struct end to,
                  const struct vulkan_scratch *staging, uint64_t done, uint64_t size) {
    from.place.offset += done;
    to.place.offset += done;
    if (!from.bytes) {
        vulkan_copy_bytes(recorder, from.place, staging->place, size);
    }
    if (recorder->has_pending_copies && !vulkan_flush(recorder)) {
        return false;
    }
    memmove(to.bytes ? to.bytes + done : staging->contents,
            from.bytes ? from.bytes + done : staging->contents, size);
    if (!to.bytes) {
        vulkan_copy_bytes(recorder, staging->place, to.place, size);
    }
    return true;
}

bool vulkan_record_buffer_copy(struct vulkan_recorder *recorder, const struct backend_blit *copy) {
    struct end from = end_of(&copy->source);
    struct end to = end_of(&copy->destination);
    if (copy->length == 0 || (!from.bytes && !to.bytes)) {
        vulkan_copy_bytes(recorder, from.place, to.place, copy->length);
        return true;
    }
    struct vulkan_scratch staging;
    bool is_sound =
        vulkan_take_scratch(recorder, MINIMUM(copy->length, (uint64_t)STAGING_SIZE), &staging);
    for (uint64_t done = 0; done < copy->length && is_sound; done += STAGING_SIZE) {
        is_sound = stage(recorder, from, to, &staging, done,
                         MINIMUM(copy->length - done, (uint64_t)STAGING_SIZE));
    }
    return is_sound;
}
