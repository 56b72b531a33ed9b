#include "vulkan/driver/loader.h"

#include "vulkan/driver/gate.h"
#include <pthread.h>
#include <volk.c> // NOLINT(bugprone-suspicious-include): volk is distributed as source.

static VkInstance instance;
static pw_error instance_error;

static bool refuse(pw_error *error, const char *reason) {
    return error_set(error, RULE_NO_DEVICE, "there is no Vulkan device: %s", reason);
}

static void create_instance(void) {
    if (volkInitialize() != VK_SUCCESS) {
        refuse(&instance_error,
               "libvulkan.so.1 cannot be opened. Install the Vulkan loader (libvulkan1)");
        return;
    }
    VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO, .pEngineName = "Pewter",
                                     .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                 .pApplicationInfo = &application};
    if (vkCreateInstance(&info, NULL, &instance) != VK_SUCCESS) {
        instance = VK_NULL_HANDLE;
        refuse(&instance_error,
               "the loader found no driver. Install your GPU's, or mesa-vulkan-drivers");
        return;
    }
    volkLoadInstance(instance);
    vulkan_close_gate_at_exit();
}

uint32_t vulkan_find_devices(VkPhysicalDevice devices[VULKAN_MAX_DEVICES], pw_error *error) {
    static const VkPhysicalDeviceType preference[] = {
        VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU, VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU,
        VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU,  VK_PHYSICAL_DEVICE_TYPE_CPU,
        VK_PHYSICAL_DEVICE_TYPE_OTHER,
    };
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_instance);
    if (!instance) {
        return error_forward(error, instance_error.status, instance_error.rule, "%s",
                             instance_error.message);
    }
    VkPhysicalDevice all[VULKAN_MAX_DEVICES];
    uint32_t total = VULKAN_MAX_DEVICES;
    if (vkEnumeratePhysicalDevices(instance, &total, all) < VK_SUCCESS) {
        total = 0;
    }
    uint32_t count = 0;
    for (size_t rank = 0; rank < COUNT_OF(preference); rank++) {
        for (uint32_t i = 0; i < total; i++) {
            VkPhysicalDeviceProperties properties;
            vkGetPhysicalDeviceProperties(all[i], &properties);
            if (properties.deviceType == preference[rank] &&
                properties.apiVersion >= VK_API_VERSION_1_3) {
                devices[count++] = all[i];
            }
        }
    }
    return count ? count : refuse(error, "no driver offers one with Vulkan 1.3");
}

bool vulkan_check(VkResult result, const char *action, pw_error *error) {
    switch (result) {
    case VK_SUCCESS:
        return true;
    case VK_ERROR_OUT_OF_HOST_MEMORY:
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
    case VK_ERROR_TOO_MANY_OBJECTS:
    case VK_ERROR_MEMORY_MAP_FAILED:
        return error_set(error, RULE_OUT_OF_MEMORY, "out of memory: Vulkan cannot %s", action);
    case VK_ERROR_DEVICE_LOST:
        return error_set(
            error, RULE_DEVICE_LOST,
            "cannot %s: the Vulkan device was lost. A shader may have left its buffers or "
            "run too long; the CPU device can say where",
            action);
    default:
        return error_set(error, RULE_VULKAN, "cannot %s: the driver returned VkResult %d", action,
                         result);
    }
}
