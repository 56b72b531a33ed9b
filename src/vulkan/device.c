// Creates Vulkan devices.
#include "vulkan/device.h"

#include "base/memory.h"
#include "vulkan/commands/recorder.h"
#include "vulkan/driver/gate.h"
#include <stdio.h>

bool vulkan_refuse(const struct vulkan_device *device, pw_error *error, const char *format, ...) {
    char feature[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(feature, sizeof feature, format, arguments);
    va_end(arguments);
    return error_set(error, RULE_MISSING_FEATURE, "%s lacks %s", device->common->info.name,
                     feature);
}

bool vulkan_check_drawing(const struct vulkan_device *device, const char *purpose,
                          pw_error *error) {
    return device->can_draw || vulkan_refuse(device, error, "a graphics queue, for %s", purpose);
}

void **vulkan_cached(struct vulkan_device *device, struct map *cache, const void *key,
                     size_t size) {
    return &map_insert(&device->arena, cache, key, size)->value;
}

uint32_t vulkan_list_devices(pw_device_info *infos, uint32_t capacity, pw_error *error) {
    VkPhysicalDevice found[VULKAN_MAX_DEVICES];
    uint32_t count = vulkan_find_devices(found, error);
    for (uint32_t i = 0; i < MINIMUM(count, capacity); i++) {
        struct vulkan_capabilities capabilities;
        if (!vulkan_query_capabilities(found[i], &capabilities, error)) {
            return 0;
        }
        infos[i] = vulkan_describe(&capabilities, i);
    }
    return count;
}

// Prefers a queue family that can draw too.
static bool choose_queue_family(struct vulkan_device *device, pw_error *error) {
    VkQueueFamilyProperties families[16];
    uint32_t count = COUNT_OF(families);
    vkGetPhysicalDeviceQueueFamilyProperties(device->capabilities.physical, &count, families);
    bool found = false;
    for (uint32_t i = 0; i < count && !device->can_draw; i++) {
        if ((families[i].queueFlags & VK_QUEUE_COMPUTE_BIT) && families[i].timestampValidBits > 0) {
            device->queue_family = i;
            device->can_draw = families[i].queueFlags & VK_QUEUE_GRAPHICS_BIT;
            found = true;
        }
    }
    return found || vulkan_refuse(device, error, "a queue for compute and timestamps");
}

static bool open_device(struct vulkan_device *device, pw_error *error) {
    const char *missing = vulkan_missing_essential(&device->capabilities);
    if (missing) {
        return vulkan_refuse(device, error, "%s, which Pewter needs for every shader", missing);
    }
    // This feature bounds the fetches of vertices and indices exactly. It costs time, so only
    // validation enables it.
    device->capabilities.robustness.robustBufferAccess2 &=
        device->common->options.shader_validation;
    const float priority = 1;
    VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                     .queueFamilyIndex = device->queue_family, .queueCount = 1,
                                     .pQueuePriorities = &priority};
    VkDeviceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = &device->capabilities.core,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &queue,
        .enabledExtensionCount = device->capabilities.extension_count,
        .ppEnabledExtensionNames = device->capabilities.extensions,
    };
    return vulkan_check(vkCreateDevice(device->capabilities.physical, &info, NULL, &device->handle),
                        "open the device", error);
}

bool vulkan_device_create(pw_device *common, pw_error *error) {
    VkPhysicalDevice found[VULKAN_MAX_DEVICES];
    uint32_t count = vulkan_find_devices(found, error);
    uint32_t index = common->options.index;
    if (count == 0) {
        return false;
    }
    if (index >= count) {
        return error_set(error, RULE_NO_DEVICE, "there is no Vulkan device %u: the last is %u",
                         index, count - 1);
    }
    struct vulkan_device *device = memory_allocate(1, sizeof *device);
    if (!device) {
        return error_out_of_memory(error);
    }
    common->native = device;
    device->common = common;
    pthread_mutex_init(&device->import_lock, NULL);
    pthread_mutex_init(&device->memory_lock, NULL);
    pthread_mutex_init(&device->queue_lock, NULL);
    if (!vulkan_query_capabilities(found[index], &device->capabilities, error)) {
        return false;
    }
    for (int format = PW_PIXEL_FORMAT_INVALID + 1; format < PIXEL_FORMAT_COUNT; format++) {
        device->formats[format] = vulkan_query_format(found[index], format);
    }
    common->info = vulkan_describe(&device->capabilities, index);
    bool succeeded = choose_queue_family(device, error) && open_device(device, error);
    if (succeeded) {
        vkGetDeviceQueue(device->handle, device->queue_family, 0, &device->queue);
        vulkan_start_pager(device);
    }
    vulkan_close_gate_at_exit();
    return succeeded;
}

static void close_device(struct vulkan_device *device) {
    vulkan_stop_pager(device);
    for (uint32_t i = 0; i < device->samplers.capacity; i++) {
        vkDestroySampler(device->handle, device->samplers.entries[i].value, NULL);
    }
    for (uint32_t i = 0; i < device->render_passes.capacity; i++) {
        vkDestroyRenderPass(device->handle, device->render_passes.entries[i].value, NULL);
    }
    vulkan_destroy_frames(device);
    vulkan_free_blocks(device);
    vkDestroyDevice(device->handle, NULL);
}

void vulkan_device_destroy(pw_device *common) {
    struct vulkan_device *device = common->native;
    if (device->handle) {
        close_device(device);
    }
    arena_release(&device->arena);
    pthread_mutex_destroy(&device->import_lock);
    pthread_mutex_destroy(&device->memory_lock);
    pthread_mutex_destroy(&device->queue_lock);
    memory_free(device);
}
