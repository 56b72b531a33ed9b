#include "vulkan/memory.h"

#include "base/memory.h"
#include "vulkan/device.h"

enum {
    BLOCK_SIZE = 64 << 20,
    LARGEST_SHARED_RANGE = BLOCK_SIZE / 4, // Anything larger gets a block of its own.
};

enum {
    LOCAL = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT,
    MAPPED = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
};

// Each use tries these properties in turn.
static const VkMemoryPropertyFlags preferences[][2] = {
    [VULKAN_MEMORY_DEVICE] = {LOCAL, 0},
    [VULKAN_MEMORY_SHARED] = {MAPPED | LOCAL, MAPPED},
    [VULKAN_MEMORY_HOST] = {MAPPED | VK_MEMORY_PROPERTY_HOST_CACHED_BIT, MAPPED},
    [VULKAN_MEMORY_TRANSIENT] = {VK_MEMORY_PROPERTY_LAZILY_ALLOCATED_BIT, LOCAL},
};

struct vulkan_block {
    VkDeviceMemory handle;
    uint64_t size;
    uint32_t type;
    uint8_t *mapped;
    struct vulkan_memory *first; // By offset.
    struct vulkan_block *next;
};

static bool place_in_block(struct vulkan_block *block, VkMemoryRequirements needs,
                           struct vulkan_memory *memory) {
    uint64_t offset = 0;
    struct vulkan_memory **link = &block->first;
    while (*link && offset + needs.size > (*link)->offset) {
        offset = align_up((*link)->offset + (*link)->size, needs.alignment);
        link = &(*link)->next;
    }
    if (offset + needs.size > block->size) {
        return false;
    }
    *memory = (struct vulkan_memory){block->handle,
                                     offset,
                                     needs.size,
                                     block->type,
                                     block->mapped ? block->mapped + offset : NULL,
                                     block,
                                     *link};
    *link = memory;
    return true;
}

static void destroy_block(struct vulkan_device *device, struct vulkan_block *block) {
    vkFreeMemory(device->handle, block->handle, NULL);
    memory_free(block);
    device->block_count--;
}

static struct vulkan_block *add_block(struct vulkan_device *device, uint32_t type, uint64_t size) {
    const VkPhysicalDeviceMemoryProperties *memory = &device->capabilities.memory;
    bool is_possible = size <= memory->memoryHeaps[memory->memoryTypes[type].heapIndex].size &&
                       size <= device->capabilities.properties11.maxMemoryAllocationSize &&
                       device->block_count < vulkan_limits(device)->maxMemoryAllocationCount;
    struct vulkan_block *block = is_possible ? memory_allocate(1, sizeof *block) : NULL;
    if (!block) {
        return NULL;
    }
    VkMemoryAllocateFlagsInfo flags = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                       .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &flags, size, type};
    *block = (struct vulkan_block){.size = size, .type = type, .next = device->blocks};
    device->block_count++;
    bool is_mapped = (memory->memoryTypes[type].propertyFlags & MAPPED) == MAPPED;
    if (vkAllocateMemory(device->handle, &info, NULL, &block->handle) != VK_SUCCESS ||
        (is_mapped && vkMapMemory(device->handle, block->handle, 0, size, 0,
                                  (void **)&block->mapped) != VK_SUCCESS)) {
        destroy_block(device, block);
        return NULL;
    }
    device->blocks = block;
    return block;
}

static bool allocate_of_type(struct vulkan_device *device, VkMemoryRequirements needs,
                             uint32_t type, struct vulkan_memory *memory) {
    bool is_alone = needs.size > LARGEST_SHARED_RANGE;
    for (struct vulkan_block *block = device->blocks; block && !is_alone; block = block->next) {
        if (block->type == type && place_in_block(block, needs, memory)) {
            return true;
        }
    }
    struct vulkan_block *block = add_block(device, type, is_alone ? needs.size : BLOCK_SIZE);
    return block && place_in_block(block, needs, memory);
}

bool vulkan_allocate(struct vulkan_device *device, VkMemoryRequirements needs,
                     enum vulkan_memory_use use, struct vulkan_memory *memory, pw_error *error) {
    const VkPhysicalDeviceMemoryProperties *types = &device->capabilities.memory;
    bool found = false;
    pthread_mutex_lock(&device->memory_lock);
    for (size_t choice = 0; choice < COUNT_OF(preferences[use]) && !found; choice++) {
        VkMemoryPropertyFlags wanted = preferences[use][choice];
        for (uint32_t type = 0; type < types->memoryTypeCount && !found; type++) {
            found = (needs.memoryTypeBits >> type & 1) &&
                    (types->memoryTypes[type].propertyFlags & wanted) == wanted &&
                    allocate_of_type(device, needs, type, memory);
        }
    }
    pthread_mutex_unlock(&device->memory_lock);
    return found ||
           vulkan_check(VK_ERROR_OUT_OF_DEVICE_MEMORY, "allocate memory for a resource", error);
}

// The last ordinary block of each type is kept when it empties, since another will soon be needed.
static void drop_if_spare(struct vulkan_device *device, struct vulkan_block *empty) {
    bool is_spare = empty->size != BLOCK_SIZE;
    struct vulkan_block **found = NULL;
    for (struct vulkan_block **link = &device->blocks; *link; link = &(*link)->next) {
        if (*link == empty) {
            found = link;
        } else if ((*link)->type == empty->type && (*link)->size == BLOCK_SIZE) {
            is_spare = true;
        }
    }
    if (is_spare && found) {
        *found = empty->next;
        destroy_block(device, empty);
    }
}

void vulkan_free(struct vulkan_device *device, struct vulkan_memory *memory) {
    struct vulkan_block *block = memory->block;
    if (!block) {
        return;
    }
    pthread_mutex_lock(&device->memory_lock);
    struct vulkan_memory **link = &block->first;
    while (*link != memory) {
        link = &(*link)->next;
    }
    *link = memory->next;
    if (!block->first) {
        drop_if_spare(device, block);
    }
    pthread_mutex_unlock(&device->memory_lock);
}

void vulkan_free_blocks(struct vulkan_device *device) {
    while (device->blocks) {
        struct vulkan_block *block = device->blocks;
        device->blocks = block->next;
        destroy_block(device, block);
    }
}
