// Vulkan samplers, made from a sampler's bits and kept by the device.
#pragma once

#include "vulkan/commands/recorder.h"

// The sampler with that state, made for the way in which `use` says that a shader uses it. It lasts
// as long as the device, and its coordinates are always normalized. Null on failure.
VkSampler vulkan_sampler(struct vulkan_recorder *recorder, uint64_t bits,
                         const struct spirv_descriptor *use);

// Whether a sampler with that state blends texels.
bool vulkan_sampler_filters(uint64_t bits);
