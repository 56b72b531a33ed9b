// What is known of particular drivers and cannot be asked of them.
#pragma once

#include "vulkan/device.h"
#include "vulkan/spirv/spirv.h"

void vulkan_adapt_shader(const struct vulkan_device *device, struct spirv_options *options);

// Works around what the driver would get wrong in a fragment function, or else refuses it.
bool vulkan_adapt_fragment(const pw_render_pipeline *pipeline, struct spirv_options *options,
                           pw_error *error);
