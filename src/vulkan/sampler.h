// Vulkan samplers, made from a sampler's bits and kept by the device.
#pragma once

#include "vulkan/recorder.h"

// Null on failure. Its coordinates are always normalized.
VkSampler vulkan_sampler(struct vulkan_recorder *recorder, uint64_t bits, bool compares,
                         bool is_for_integers);
