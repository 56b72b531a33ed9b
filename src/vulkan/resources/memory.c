#include "vulkan/resources/memory.h"

#include "base/memory.h"
#include "vulkan/device.h"
#include <inttypes.h>
#include <sys/mman.h>
#include <unistd.h>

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
    struct vulkan_block *next;   // An imported block is in no list.
    bool is_imported;
};

struct request {
    VkMemoryRequirements needs;
    uint64_t page_size; // What the mapped address must be a multiple of, or 0.
    void *pages;        // The host's memory to import, or NULL.
};

// The first offset from `lowest` that suits the request. A software driver's mapping need not begin
// at a page, but it is as aligned as that driver needs its buffers to be.
static uint64_t aligned_offset(const struct vulkan_block *block, const struct request *request,
                               uint64_t lowest) {
    uintptr_t base = (uintptr_t)block->mapped;
    uint64_t offset =
        request->page_size ? align_up(base + lowest, request->page_size) - base : lowest;
    return align_up(offset, request->needs.alignment);
}

static bool place_in_block(struct vulkan_block *block, const struct request *request,
                           struct vulkan_memory *memory) {
    VkMemoryRequirements needs = request->needs;
    uint64_t offset = aligned_offset(block, request, 0);
    struct vulkan_memory **link = &block->first;
    while (*link && offset + needs.size > (*link)->offset) {
        offset = aligned_offset(block, request, (*link)->offset + (*link)->size);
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

// `pages` is the host's memory to import, or NULL.
static struct vulkan_block *create_block(struct vulkan_device *device, uint32_t type, uint64_t size,
                                         void *pages) {
    const VkPhysicalDeviceMemoryProperties *memory = &device->capabilities.memory;
    bool is_possible = size <= memory->memoryHeaps[memory->memoryTypes[type].heapIndex].size &&
                       size <= device->capabilities.properties11.maxMemoryAllocationSize &&
                       device->block_count < vulkan_limits(device)->maxMemoryAllocationCount;
    struct vulkan_block *block = is_possible ? memory_allocate(1, sizeof *block) : NULL;
    if (!block) {
        return NULL;
    }
    VkImportMemoryHostPointerInfoEXT import = {
        VK_STRUCTURE_TYPE_IMPORT_MEMORY_HOST_POINTER_INFO_EXT, NULL, VULKAN_HOST_HANDLE_TYPE,
        pages};
    VkMemoryAllocateFlagsInfo flags = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                       pages ? &import : NULL,
                                       VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &flags, size, type};
    *block = (struct vulkan_block){
        .size = size, .type = type, .mapped = pages, .is_imported = pages != NULL};
    device->block_count++;
    bool is_to_map = !pages && (memory->memoryTypes[type].propertyFlags & MAPPED) == MAPPED;
    VkDeviceMemory handle; // It is undefined after a failure.
    block->handle = vkAllocateMemory(device->handle, &info, NULL, &handle) == VK_SUCCESS
                        ? handle
                        : VK_NULL_HANDLE;
    if (!block->handle || (is_to_map && vkMapMemory(device->handle, block->handle, 0, size, 0,
                                                    (void **)&block->mapped) != VK_SUCCESS)) {
        destroy_block(device, block);
        return NULL;
    }
    return block;
}

static bool allocate_of_type(struct vulkan_device *device, const struct request *request,
                             uint32_t type, struct vulkan_memory *memory) {
    if (request->pages) {
        struct vulkan_block *own = create_block(device, type, request->needs.size, request->pages);
        return own && place_in_block(own, request, memory);
    }
    bool is_alone = request->needs.size > LARGEST_SHARED_RANGE;
    for (struct vulkan_block *block = device->blocks; block && !is_alone; block = block->next) {
        if (block->type == type && place_in_block(block, request, memory)) {
            return true;
        }
    }
    struct vulkan_block *block = create_block(
        device, type, is_alone ? request->needs.size + request->page_size : BLOCK_SIZE, NULL);
    if (!block) {
        return false;
    }
    block->next = device->blocks;
    device->blocks = block;
    return place_in_block(block, request, memory);
}

static bool allocate(struct vulkan_device *device, const struct request *request,
                     enum vulkan_memory_use use, struct vulkan_memory *memory) {
    const VkPhysicalDeviceMemoryProperties *types = &device->capabilities.memory;
    bool found = false;
    pthread_mutex_lock(&device->memory_lock);
    for (size_t choice = 0; choice < COUNT_OF(preferences[use]) && !found; choice++) {
        VkMemoryPropertyFlags wanted = preferences[use][choice];
        for (uint32_t type = 0; type < types->memoryTypeCount && !found; type++) {
            found = (request->needs.memoryTypeBits >> type & 1) &&
                    (types->memoryTypes[type].propertyFlags & wanted) == wanted &&
                    allocate_of_type(device, request, type, memory);
        }
    }
    pthread_mutex_unlock(&device->memory_lock);
    return found;
}

static bool run_out(pw_error *error) {
    return vulkan_check(VK_ERROR_OUT_OF_DEVICE_MEMORY, "allocate memory for a resource", error);
}

bool vulkan_allocate(struct vulkan_device *device, VkMemoryRequirements needs,
                     enum vulkan_memory_use use, struct vulkan_memory *memory, pw_error *error) {
    return allocate(device, &(struct request){needs}, use, memory) || run_out(error);
}

bool vulkan_allocate_pages(struct vulkan_device *device, VkMemoryRequirements needs,
                           enum vulkan_memory_use use, struct vulkan_memory *memory,
                           pw_error *error) {
    return allocate(device, &(struct request){needs, getpagesize()}, use, memory) || run_out(error);
}

// A GPU's driver pins pages for writing, so it cannot take read-only ones. It is not even asked,
// since on NVIDIA's the allocations that followed such an attempt have failed too. The second call
// fails only on a kernel that does not know the advice.
static bool are_unpinnable(const struct vulkan_device *device, void *pages, uint64_t size) {
    return device->capabilities.properties.properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU &&
           madvise(pages, size, MADV_POPULATE_WRITE) != 0 &&
           madvise(pages, 0, MADV_POPULATE_WRITE) == 0;
}

bool vulkan_import(struct vulkan_device *device, void *pages, VkMemoryRequirements needs,
                   struct vulkan_memory *memory, pw_error *error) {
    VkMemoryHostPointerPropertiesEXT host = {VK_STRUCTURE_TYPE_MEMORY_HOST_POINTER_PROPERTIES_EXT};
    bool is_known = !are_unpinnable(device, pages, needs.size) &&
                    vkGetMemoryHostPointerPropertiesEXT(device->handle, VULKAN_HOST_HANDLE_TYPE,
                                                        pages, &host) == VK_SUCCESS;
    needs.memoryTypeBits &= is_known ? host.memoryTypeBits : 0;
    return allocate(device, &(struct request){needs, .pages = pages}, VULKAN_MEMORY_HOST, memory) ||
           vulkan_refuse(device, error,
                         "a way to use the %" PRIu64
                         " bytes at %p without a copy. Its driver may take only ordinary writable "
                         "memory, and no mapping of a file: copy them into a buffer",
                         needs.size, pages);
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
    if (block->is_imported) {
        destroy_block(device, block);
    } else if (!block->first) {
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
