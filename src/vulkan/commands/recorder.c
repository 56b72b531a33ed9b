#include "vulkan/commands/recorder.h"

#include "ir/faults.h"
#include <string.h>

enum {
    SCRATCH_BUFFER_SIZE = 1 << 20,
    SCRATCH_ALIGNMENT = 64,
    SETS_PER_POOL = 1024,
    DESCRIPTORS_PER_POOL = 4096, // Of each type.
};

void vulkan_full_barrier(VkCommandBuffer commands) {
    const VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_MEMORY_WRITE_BIT,
                               VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    vkCmdPipelineBarrier(commands, all, all | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0, NULL,
                         0, NULL);
}

// NULL on failure.
static struct vulkan_buffer *add_scratch_buffer(struct vulkan_recorder *recorder, uint64_t size,
                                                enum vulkan_memory_use use) {
    struct vulkan_buffer *buffer = ARENA_NEW(&recorder->arena, struct vulkan_buffer);
    ARRAY_PUSH(&recorder->arena, &recorder->scratch_buffers, buffer);
    return vulkan_buffer_initialize(recorder->device, buffer, size, use, recorder->error) ? buffer
                                                                                          : NULL;
}

uint64_t vulkan_upload(struct vulkan_recorder *recorder, const void *bytes, uint64_t size) {
    const struct vulkan_buffer *buffer = add_scratch_buffer(recorder, size, VULKAN_MEMORY_SHARED);
    if (!buffer) {
        return 0;
    }
    memcpy(buffer->contents, bytes, size);
    return buffer->address;
}

bool vulkan_take_scratch(struct vulkan_recorder *recorder, uint64_t size,
                         struct vulkan_scratch *scratch) {
    size = align_up(size, SCRATCH_ALIGNMENT);
    if (size > recorder->scratch_left) {
        recorder->scratch_left = MAXIMUM(size, SCRATCH_BUFFER_SIZE);
        recorder->scratch =
            add_scratch_buffer(recorder, recorder->scratch_left, VULKAN_MEMORY_HOST);
        if (!recorder->scratch) {
            return false;
        }
    }
    const struct vulkan_buffer *buffer = recorder->scratch;
    recorder->scratch_left -= size;
    uint64_t offset = recorder->scratch_left;
    *scratch = (struct vulkan_scratch){
        {buffer->handle, offset}, buffer->contents + offset, buffer->address + offset};
    return true;
}

bool vulkan_copy_to_scratch(struct vulkan_recorder *recorder, const void *bytes, uint64_t size,
                            struct vulkan_scratch *scratch) {
    if (!vulkan_take_scratch(recorder, size, scratch)) {
        return false;
    }
    memcpy(scratch->contents, bytes, size);
    return true;
}

void vulkan_copy_bytes(struct vulkan_recorder *recorder, struct vulkan_place from,
                       struct vulkan_place to, uint64_t size) {
    if (size > 0) {
        recorder->has_pending_copies = true;
        vkCmdCopyBuffer(recorder->commands, from.buffer, to.buffer, 1,
                        &(VkBufferCopy){from.offset, to.offset, size});
    }
}

bool vulkan_make_zeros(struct vulkan_recorder *recorder) {
    static const uint8_t zeros[SPIRV_LARGEST_LOAD];
    return recorder->zeros.address ||
           vulkan_copy_to_scratch(recorder, zeros, sizeof zeros, &recorder->zeros);
}

uint64_t vulkan_faults_address(struct vulkan_recorder *recorder, const struct ir_shader *shader) {
    ARRAY_FOR_EACH(faults, &recorder->faults) {
        if (faults->shader == shader) {
            return faults->memory.address;
        }
    }
    struct vulkan_faults faults = {shader};
    struct spirv_faults none = {SPIRV_CHECKED_TURNS};
    if (!vulkan_copy_to_scratch(recorder, &none, sizeof none, &faults.memory)) {
        return 0;
    }
    ARRAY_PUSH(&recorder->arena, &recorder->faults, faults);
    return faults.memory.address;
}

bool vulkan_check_faults(const struct vulkan_recorder *recorder) {
    const struct vulkan_device *device = recorder->device;
    ARRAY_FOR_EACH(faults, &recorder->faults) {
        const struct spirv_faults *reported = (const struct spirv_faults *)faults->memory.contents;
        if (reported->was_loop_cut) {
            return vulkan_refuse(
                device, recorder->error,
                "loops of more than 65,535 turns in all, and cut short those of '%s'",
                faults->shader->name);
        }
        if (reported->was_tile_layout_wrong) {
            return vulkan_refuse(device, recorder->error,
                                 "the layout of cooperative matrices that '%s' was compiled for",
                                 faults->shader->name);
        }
        if (reported->was_point_too_large) {
            return vulkan_refuse(device, recorder->error,
                                 "largePoints of more than %g pixels, which '%s' drew",
                                 vulkan_limits(device)->pointSizeRange[1], faults->shader->name);
        }
        for (size_t i = 0; i < IR_FAULT_COUNT; i++) {
            if (reported->broken_rules[i] && ir_fault_rules[i].is_error) {
                return error_set(recorder->error, RULE_SHADER_VALIDATION,
                                 "'%s' broke the rule %s; the CPU device says where",
                                 faults->shader->name, rule_name(ir_fault_rules[i].rule));
            }
        }
    }
    return true;
}

// Creates the pool first, if there is none.
static VkQueryPool reset_queries(struct vulkan_recorder *recorder, VkQueryPool *pool,
                                 VkQueryType type, uint32_t count) {
    VkQueryPoolCreateInfo info = {VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, .queryType = type,
                                  .queryCount = count};
    if (!*pool && !vulkan_check(vkCreateQueryPool(recorder->device->handle, &info, NULL, pool),
                                "create queries", recorder->error)) {
        return VK_NULL_HANDLE;
    }
    vkCmdResetQueryPool(recorder->commands, *pool, 0, count);
    return *pool;
}

VkQueryPool vulkan_take_queries(struct vulkan_recorder *recorder, VkQueryType type,
                                uint32_t count) {
    ARRAY_PUSH(&recorder->arena, &recorder->query_pools, VK_NULL_HANDLE);
    return reset_queries(recorder, &ARRAY_LAST(&recorder->query_pools), type, count);
}

VkQueryPool vulkan_take_timestamps(struct vulkan_recorder *recorder, uint32_t count) {
    const uint32_t kept_count = 256;
    if (count > kept_count) {
        return vulkan_take_queries(recorder, VK_QUERY_TYPE_TIMESTAMP, count);
    }
    return reset_queries(recorder, &recorder->frame->timestamps, VK_QUERY_TYPE_TIMESTAMP,
                         kept_count);
}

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
