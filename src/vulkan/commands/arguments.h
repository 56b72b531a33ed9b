// Hands a shader its arguments: addresses and sizes as push constants, the rest as descriptors.
#pragma once

#include "vulkan/pipelines/pipeline.h"

// Where a part of a dispatch lies.
struct vulkan_grid {
    const struct backend_dispatch *dispatch;
    uint32_t first_threadgroup[3];
};

// A shader's slots: its own, and then the textures that it may find in argument buffers.
struct slots {
    const struct backend_binding *own;
    uint32_t own_count;
    const struct backend_binding *bindless;
};

static inline const struct backend_binding *slot_at(const struct slots *slots, uint32_t index) {
    return index < slots->own_count ? &slots->own[index]
                                    : &slots->bindless[index - slots->own_count];
}

// Takes the bindings of each stage. `grid` is NULL for a draw.
bool vulkan_push_words(struct vulkan_recorder *recorder, const struct vulkan_variant *variant,
                       const struct backend_binding *const bindings[],
                       const struct vulkan_grid *grid);

// `colors` has the views of the pass's colour attachments, and is NULL for a dispatch.
bool vulkan_bind_descriptors(struct vulkan_recorder *recorder, const struct vulkan_variant *variant,
                             uint32_t stage, const struct backend_binding *bindings,
                             const VkImageView *colors);

// Whether two snapshots for one shader have the same textures and samplers.
bool vulkan_same_descriptors(const struct ir_shader *shader, const struct backend_binding *first,
                             const struct backend_binding *second);
