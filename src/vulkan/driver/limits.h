// Checks pipelines and passes against the counts and sizes that the device allows. Each check
// refuses by the name of Vulkan's limit.
#pragma once

#include "vulkan/pipelines/pipeline.h"

// The device has several subgroup sizes, and the shader must be held to 32.
bool vulkan_requires_width_32(const struct vulkan_device *device, const struct ir_shader *shader);

// The most threads that a threadgroup of the kernel can have.
uint32_t vulkan_largest_threadgroup(const struct vulkan_device *device,
                                    const struct ir_shader *kernel);

bool vulkan_check_threadgroup_limits(const struct vulkan_device *device,
                                     const struct ir_shader *kernel, const struct vulkan_key *key,
                                     pw_error *error);
// For the stages that the variant has so far, the last of which is new.
bool vulkan_check_descriptor_limits(const struct vulkan_device *device,
                                    const struct vulkan_variant *variant, pw_error *error);
bool vulkan_check_stage_limits(const struct vulkan_device *device,
                               const pw_render_pipeline *pipeline, uint32_t varying_count,
                               pw_error *error);
bool vulkan_check_pass_limits(const struct vulkan_device *device,
                              const pw_render_pass_descriptor *pass, bool has_inputs,
                              pw_error *error);
