// Scratch memory and queries that last for one recording, and the barriers and copies that all
// commands use.
#include "vulkan/commands/recorder.h"

#include <string.h>

enum {
    SCRATCH_BUFFER_SIZE = 1 << 20,
    SCRATCH_ALIGNMENT = 64,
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
