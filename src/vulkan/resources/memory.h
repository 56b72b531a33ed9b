// Device memory. Drivers allow few allocations, so resources share large blocks.
#pragma once

#include "vulkan/driver/loader.h"

struct vulkan_device;

#define VULKAN_HOST_HANDLE_TYPE VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT

enum vulkan_memory_use {
    VULKAN_MEMORY_DEVICE,    // Only commands reach it.
    VULKAN_MEMORY_SHARED,    // Mapped, and on the GPU if the host can reach it there.
    VULKAN_MEMORY_HOST,      // Mapped, and quick for the host to read.
    VULKAN_MEMORY_TRANSIENT, // Never allocated at all, if the device can manage that.
};

// A range of a block. It is linked into the block's list, so it must not move.
struct vulkan_memory {
    VkDeviceMemory handle;
    uint64_t offset;
    uint64_t size;
    uint32_t type;
    uint8_t *mapped; // At `offset`; NULL unless the use is mapped.
    struct vulkan_block *block;
    struct vulkan_memory *next;
};

bool vulkan_allocate(struct vulkan_device *device, VkMemoryRequirements needs,
                     enum vulkan_memory_use use, struct vulkan_memory *memory, pw_error *error);

// The same, for a use that is mapped, and `mapped` is at the start of a page.
bool vulkan_allocate_pages(struct vulkan_device *device, VkMemoryRequirements needs,
                           enum vulkan_memory_use use, struct vulkan_memory *memory,
                           pw_error *error);

// Imports the host's memory as device memory. `pages` and `needs.size` must be aligned as the
// device asks.
bool vulkan_import(struct vulkan_device *device, void *pages, VkMemoryRequirements needs,
                   struct vulkan_memory *memory, pw_error *error);

// Does nothing to one that was never allocated.
void vulkan_free(struct vulkan_device *device, struct vulkan_memory *memory);

void vulkan_free_blocks(struct vulkan_device *device);
