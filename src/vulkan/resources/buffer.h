// Buffers and heaps on the Vulkan device.
#pragma once

#include "vulkan/device.h"

// A pw_buffer's `native`, and the device's own buffers.
struct vulkan_buffer {
    VkBuffer handle;
    struct vulkan_memory memory; // Not allocated if it is in a heap.
    uint8_t *contents;
    uint64_t address;
    uint64_t size;  // Of `handle`.
    uint64_t start; // Of the contents in `handle`, which covers whole pages if they are imported.
    // For a pw_buffer that has its memory: its length, and its place in the device's list.
    atomic_bool is_listed;
    uint64_t length;
    struct vulkan_buffer *previous, *next;
    // If it holds an acceleration structure that has been built.
    struct vulkan_structure *structure;
    struct vulkan_pages *pages; // If it is paged: see paging/pager.h.
    bool is_borrowed;           // The pages and `handle` belong to another buffer.
};

// A byte of a buffer, as Vulkan's commands name it.
struct vulkan_place {
    VkBuffer buffer;
    uint64_t offset;
};

// A pw_heap's `native`.
struct vulkan_heap {
    struct vulkan_memory memory;
    struct vulkan_texture *textures; // Those in that memory, linked. Under the queue lock.
};

// `release` must follow, even if this fails.
bool vulkan_buffer_initialize(struct vulkan_device *device, struct vulkan_buffer *buffer,
                              uint64_t length, enum vulkan_memory_use use, pw_error *error);
void vulkan_buffer_release(struct vulkan_device *device, struct vulkan_buffer *buffer);

// The steps of `vulkan_buffer_initialize`, for imports.c.
VkBufferCreateInfo vulkan_describe_buffer(uint64_t length);
VkMemoryRequirements vulkan_buffer_requirements(const struct vulkan_device *device,
                                                const VkBufferCreateInfo *info);
bool vulkan_bind_buffer(struct vulkan_device *device, struct vulkan_buffer *buffer,
                        VkBufferCreateInfo info, const struct vulkan_memory *memory,
                        uint64_t offset, pw_error *error);
void vulkan_list_buffer(const pw_buffer *common);

// Buffers and images may be neighbours in a heap or a block, so an image takes whole pages.
pw_size_and_align vulkan_image_room(const struct vulkan_device *device, VkMemoryRequirements needs);

// These three are for a buffer that has its memory: see imports.h.
static inline uint64_t vulkan_address_of(const pw_buffer *buffer) {
    return ((const struct vulkan_buffer *)buffer->native)->address;
}

// A slot's `value`. The API knew no address for a buffer that was still to be imported.
static inline uint64_t vulkan_value_of(const struct backend_binding *slot) {
    bool lacks_address = slot->value == slot->offset && slot->resource;
    return lacks_address ? vulkan_address_of(slot->resource) + slot->offset : slot->value;
}

static inline struct vulkan_place vulkan_place_of(const pw_buffer *buffer, uint64_t offset) {
    const struct vulkan_buffer *native = buffer->native;
    return (struct vulkan_place){native->handle, native->start + offset};
}

// A buffer over the program's own memory may begin anywhere, so an offset that the API found
// aligned may not be. `what` is such as "indices".
static inline bool vulkan_check_alignment(const struct vulkan_device *device, uint64_t place,
                                          uint32_t alignment, const char *what, pw_error *error) {
    return (place & (alignment - 1)) == 0 ||
           vulkan_refuse(device, error, "%s at addresses that are not multiples of %u", what,
                         alignment);
}

// For the back-end table.
bool vulkan_heap_create(pw_heap *heap, pw_error *error);
void vulkan_heap_destroy(pw_heap *heap);
pw_size_and_align vulkan_measure_buffer(pw_device *common, uint64_t length);
bool vulkan_buffer_create(pw_buffer *buffer, pw_error *error);
void vulkan_buffer_destroy(pw_buffer *buffer);
