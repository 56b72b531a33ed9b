// Answers Metal's queries about a device: its memory, capabilities and tiers.
#pragma once

#include "vulkan/driver/capabilities.h"

void vulkan_answer_queries(const struct vulkan_capabilities *capabilities, pw_device_info *info);
