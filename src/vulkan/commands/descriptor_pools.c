// Allocates the descriptor sets of one recording from pools.
#include "vulkan/commands/recorder.h"

enum {
    SETS_PER_POOL = 1024,
    DESCRIPTORS_PER_POOL = 4096, // Of each type.
};

static bool use_next_descriptor_pool(struct vulkan_recorder *recorder) {
    static const VkDescriptorPoolSize sizes[] = {
        {VK_DESCRIPTOR_TYPE_SAMPLER, DESCRIPTORS_PER_POOL},
        {VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, DESCRIPTORS_PER_POOL},
        {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, DESCRIPTORS_PER_POOL},
        {VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER, DESCRIPTORS_PER_POOL},
        {VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER, DESCRIPTORS_PER_POOL},
        {VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT, DESCRIPTORS_PER_POOL},
    };
    struct vulkan_device *device = recorder->device;
    if (recorder->descriptor_pools_used == recorder->frame->descriptor_pools.count) {
        ARRAY_PUSH(&device->arena, &recorder->frame->descriptor_pools, VK_NULL_HANDLE);
    }
    VkDescriptorPool *pool =
        &recorder->frame->descriptor_pools.items[recorder->descriptor_pools_used++];
    VkDescriptorPoolCreateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                       .maxSets = SETS_PER_POOL, .poolSizeCount = COUNT_OF(sizes),
                                       .pPoolSizes = sizes};
    VkResult result = *pool ? vkResetDescriptorPool(device->handle, *pool, 0)
                            : vkCreateDescriptorPool(device->handle, &info, NULL, pool);
    return vulkan_check(result, "create descriptors", recorder->error);
}

static VkResult allocate_from(const struct vulkan_recorder *recorder, VkDescriptorPool pool,
                              VkDescriptorSetLayout layout, VkDescriptorSet *set) {
    VkDescriptorSetAllocateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL, pool,
                                        1, &layout};
    return vkAllocateDescriptorSets(recorder->device->handle, &info, set);
}

static VkResult allocate_set(const struct vulkan_recorder *recorder, VkDescriptorSetLayout layout,
                             VkDescriptorSet *set) {
    return allocate_from(
        recorder, recorder->frame->descriptor_pools.items[recorder->descriptor_pools_used - 1],
        layout, set);
}

VkDescriptorSet vulkan_take_descriptor_set(struct vulkan_recorder *recorder,
                                           VkDescriptorSetLayout layout) {
    VkDescriptorSet set = VK_NULL_HANDLE;
    bool has_set =
        (recorder->descriptor_pools_used > 0 &&
         allocate_set(recorder, layout, &set) == VK_SUCCESS) ||
        (use_next_descriptor_pool(recorder) &&
         vulkan_check(allocate_set(recorder, layout, &set), "create descriptors", recorder->error));
    return has_set ? set : VK_NULL_HANDLE;
}

// Arrays can have any size, so each set of them has a pool of its own.
VkDescriptorSet vulkan_take_array_set(struct vulkan_recorder *recorder,
                                      VkDescriptorSetLayout layout, uint32_t sampled_images,
                                      uint32_t storage_images, uint32_t samplers) {
    const VkDescriptorPoolSize sizes[] = {
        {VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, MAXIMUM(sampled_images, 1U)},
        {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, MAXIMUM(storage_images, 1U)},
        {VK_DESCRIPTOR_TYPE_SAMPLER, MAXIMUM(samplers, 1U)},
    };
    VkDescriptorPoolCreateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1,
                                       .poolSizeCount = COUNT_OF(sizes), .pPoolSizes = sizes};
    ARRAY_PUSH(&recorder->arena, &recorder->array_pools, VK_NULL_HANDLE);
    VkDescriptorPool *pool = &ARRAY_LAST(&recorder->array_pools);
    VkDescriptorSet set = VK_NULL_HANDLE;
    VkResult result = vkCreateDescriptorPool(recorder->device->handle, &info, NULL, pool);
    if (result == VK_SUCCESS) {
        result = allocate_from(recorder, *pool, layout, &set);
    }
    return vulkan_check(result, "create descriptors", recorder->error) ? set : VK_NULL_HANDLE;
}
