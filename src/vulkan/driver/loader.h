// Opens the Vulkan loader, and turns Vulkan's results into errors.
#pragma once

#include "base/error.h"

#include <volk_prefixes.h>
// This has to come after the headers above.
#include <volk.h>

enum {
    VULKAN_MAX_DEVICES = 32
};

// Lists the devices that have Vulkan 1.3, the most capable first. The instance behind them is made
// by the first call and lasts as long as the process. Returns 0 with an error if there are none.
uint32_t vulkan_find_devices(VkPhysicalDevice devices[VULKAN_MAX_DEVICES], pw_error *error);

// True for success. `action` completes "cannot ...".
bool vulkan_check(VkResult result, const char *action, pw_error *error);
