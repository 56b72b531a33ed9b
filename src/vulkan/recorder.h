// Records one Vulkan command buffer, submits it and waits for it.
#pragma once

#include "vulkan/buffer.h"
#include "vulkan/spirv/spirv.h"

// The textures and samplers that the shaders of one command may find in argument buffers.
struct vulkan_reach {
    ARRAY(struct backend_binding) bindings; // They continue the slots of each shader.
    ARRAY(struct spirv_reachable) textures;
    ARRAY(uint64_t) samplers;
    const void *identity; // Equal for reaches that need the same code.
};

// Mapped memory, aligned for any use.
struct vulkan_scratch {
    VkBuffer buffer;
    uint64_t offset;
    uint8_t *contents;
    uint64_t address;
};

struct vulkan_loop_check {
    const struct ir_shader *shader;
    struct vulkan_scratch memory; // A `struct spirv_loop_check`.
};

// Everything here lasts until the commands have finished. Functions that take a recorder run under
// the queue lock and a memory guard, and return false after filling in `error`.
struct vulkan_recorder {
    struct vulkan_device *device;
    VkCommandBuffer commands;
    pw_error *error;
    struct arena arena;
    ARRAY(struct vulkan_buffer *) scratch_buffers;
    uint64_t scratch_left; // In the last of them.
    ARRAY(VkFramebuffer) framebuffers;
    ARRAY(VkQueryPool) query_pools;
    ARRAY(struct vulkan_texture *) started_textures; // Whose first transition is in these commands.
    ARRAY(struct vulkan_loop_check) loop_checks;
    uint32_t descriptor_pools_used;
    struct vulkan_reach reach; // Of the command being recorded.
};

struct vulkan_job {
    bool (*record)(struct vulkan_recorder *recorder, void *context);
    void (*collect)(struct vulkan_recorder *recorder, void *context); // After the run. May be NULL.
    void *context;
    struct backend_execution *execution; // To stop waiting for. May be NULL.
};

bool vulkan_run(struct vulkan_device *device, const struct vulkan_job *job, pw_error *error);

// Makes all that was written so far visible to all that follows, the host included.
void vulkan_barrier(struct vulkan_recorder *recorder);

bool vulkan_take_scratch(struct vulkan_recorder *recorder, uint64_t size,
                         struct vulkan_scratch *scratch);

// The address at which a shader reports that the driver cut a loop short, which fails the commands.
// Zero on failure.
uint64_t vulkan_loop_check_address(struct vulkan_recorder *recorder,
                                   const struct ir_shader *shader);

// These return null on failure. The queries have been reset, so call it outside a render pass.
VkQueryPool vulkan_take_queries(struct vulkan_recorder *recorder, VkQueryType type, uint32_t count);
VkQueryPool vulkan_take_timestamps(struct vulkan_recorder *recorder, uint32_t count);
VkDescriptorSet vulkan_take_descriptor_set(struct vulkan_recorder *recorder,
                                           VkDescriptorSetLayout layout);
