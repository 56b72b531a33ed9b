// Hands a shader its arguments: addresses and sizes as push constants, the rest as descriptors.
#pragma once

#include "vulkan/pipelines/pipeline.h"

// Where a part of a dispatch lies.
struct vulkan_grid {
    const struct backend_dispatch *dispatch;
    uint32_t first_threadgroup[3];
};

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
