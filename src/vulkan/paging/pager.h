// Shared buffers on a GPU that has memory of its own.
//
// The host reads that memory a hundred times slower than its own, and kernels read the host's
// some fifty times slower than theirs. Metal gives no notice when the host touches a buffer. So a
// large one is paged: it has a copy on each side, and page faults tell what the host needs.
//
// Buffers go to the device in the same step as each submission to the queue, under one lock, and a
// download follows all that was submitted. So every access by the host falls between two
// submissions, and no byte is ever current on one side while another of its chunk is on the other.
#pragma once

#include "vulkan/resources/buffer.h"

// The paged buffers that a recorder's commands use.
struct vulkan_paged_uses {
    ARRAY(struct vulkan_pages *) read, written;
    struct map is_written;
    bool reads_any, writes_any; // A shader follows pointers that it finds in memory.
};

// Neither fails: without a pager no buffer is paged.
void vulkan_start_pager(struct vulkan_device *device);
void vulkan_stop_pager(struct vulkan_device *device);

// Whether a new buffer should be paged.
bool vulkan_should_page(const pw_buffer *buffer);
// Gives contents to a buffer that has its memory on the device, with room for `size` bytes, which
// are whole pages. It fails only if the host has no room.
bool vulkan_page_buffer(struct vulkan_device *device, struct vulkan_buffer *buffer, uint64_t size,
                        const pw_buffer_descriptor *descriptor);
// Does nothing to a buffer that is not paged.
void vulkan_unpage_buffer(struct vulkan_buffer *buffer);

// For a buffer over the program's own memory. If that is a part of a paged buffer, it becomes
// another name for that part. Fails for memory that is paged but cannot be used so.
bool vulkan_borrow_pages(const pw_buffer *buffer, pw_error *error);

// Notes a buffer, or the one under a texture, if it is paged. Needs a memory guard.
void vulkan_use_pages(struct arena *arena, struct vulkan_paged_uses *uses,
                      const struct backend_object *resource, bool is_written);

// The result of a submission that uses a paged buffer which the process may have pinned. No driver
// returns this code for a submission.
#define VULKAN_ERROR_PINNED VK_ERROR_MEMORY_MAP_FAILED

// Every submission to the queue goes through here. `commands`, `fence` and `execution` may be null.
VkResult vulkan_submit_to_queue(struct vulkan_device *device, VkCommandBuffer commands,
                                VkFence fence, const struct vulkan_paged_uses *uses,
                                struct backend_execution *execution);
