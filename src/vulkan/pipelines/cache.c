// Compiles a variant with a VkPipelineCache that is loaded from the disk cache and stored there
// again.
#include "vulkan/pipelines/cache.h"

#include "base/memory.h"
#include "base/system/disk_cache.h"
#include <xxhash.h>

// The driver decides whether what it is given matches. So variants that differ only in their fixed
// state can share an entry, which grows to hold them all.
static struct disk_cache_key key_of(const struct vulkan_device *device,
                                    const struct vulkan_variant *variant) {
    const VkPhysicalDeviceProperties *driver = &device->capabilities.properties.properties;
    XXH128_hash_t parts[1 + VULKAN_MAX_STAGES] = {
        XXH3_128bits_withSeed(driver->pipelineCacheUUID, VK_UUID_SIZE,
                              (uint64_t)driver->vendorID << 32 | driver->deviceID)};
    for (uint32_t i = 0; i < variant->stage_count; i++) {
        parts[1 + i] = XXH3_128bits(variant->stages[i].module.code, variant->stages[i].module.size);
    }
    XXH128_hash_t hash = XXH3_128bits(parts, sizeof parts);
    return (struct disk_cache_key){"vulkan", {hash.low64, hash.high64}};
}

// Some drivers keep nothing but a header.
static void store_if_grown(const struct vulkan_device *device, struct disk_cache_key key,
                           VkPipelineCache cache, size_t loaded_size) {
    struct disk_cache_entry entry = {0};
    if (vkGetPipelineCacheData(device->handle, cache, &entry.body_size, NULL) != VK_SUCCESS ||
        entry.body_size <= MAXIMUM(loaded_size, sizeof(VkPipelineCacheHeaderVersionOne))) {
        return;
    }
    entry.body = memory_allocate(1, entry.body_size);
    if (entry.body &&
        vkGetPipelineCacheData(device->handle, cache, &entry.body_size, entry.body) == VK_SUCCESS) {
        disk_cache_store(key, &entry);
    }
    memory_free(entry.body);
}

VkResult vulkan_compile_variant(const struct vulkan_device *device, struct vulkan_variant *variant,
                                const void *info) {
    struct disk_cache_key key = key_of(device, variant);
    struct disk_cache_entry entry = {0};
    disk_cache_load(key, &entry);
    VkPipelineCacheCreateInfo contents = {VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO,
                                          .initialDataSize = entry.body_size,
                                          .pInitialData = entry.body};
    VkPipelineCache cache;
    if (vkCreatePipelineCache(device->handle, &contents, NULL, &cache) != VK_SUCCESS) {
        cache = VK_NULL_HANDLE;
    }
    memory_free(entry.body);
    VkResult result =
        variant->stage_bits == VK_SHADER_STAGE_COMPUTE_BIT
            ? vkCreateComputePipelines(device->handle, cache, 1, info, NULL, &variant->handle)
            : vkCreateGraphicsPipelines(device->handle, cache, 1, info, NULL, &variant->handle);
    if (cache && result == VK_SUCCESS) {
        store_if_grown(device, key, cache, entry.body_size);
    }
    vkDestroyPipelineCache(device->handle, cache, NULL);
    return result;
}
