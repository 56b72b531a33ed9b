// What a physical device can do.
#pragma once

#include "ir/interface/interface.h"
#include "vulkan/driver/tiles.h"
#include <pewter/device.h>

enum {
    VULKAN_MAX_EXTENSIONS = 24
};

// It points into itself, so it must stay where it was filled in. The features of an extension that
// the device lacks are all false.
struct vulkan_capabilities {
    VkPhysicalDevice physical;
    VkPhysicalDeviceMemoryProperties memory;
    VkPhysicalDeviceProperties2 properties;
    VkPhysicalDeviceVulkan11Properties properties11;
    VkPhysicalDeviceVulkan12Properties properties12;
    VkPhysicalDeviceVulkan13Properties properties13;
    VkPhysicalDeviceVertexAttributeDivisorPropertiesEXT divisor_limits;
    VkPhysicalDeviceExternalMemoryHostPropertiesEXT import_limits;
    VkPhysicalDeviceMeshShaderPropertiesEXT mesh_limits;

    // A chain of all the features to enable, and the extensions that they need.
    VkPhysicalDeviceFeatures2 core;
    VkPhysicalDeviceVulkan11Features core11;
    VkPhysicalDeviceVulkan12Features core12;
    VkPhysicalDeviceVulkan13Features core13;
    VkPhysicalDeviceRobustness2FeaturesEXT robustness;
    VkPhysicalDeviceVertexAttributeDivisorFeaturesEXT divisor;
    VkPhysicalDeviceLineRasterizationFeaturesEXT lines;
    VkPhysicalDeviceShaderAtomicFloatFeaturesEXT float_atomics;
    VkPhysicalDeviceFragmentShaderInterlockFeaturesEXT interlock;
    VkPhysicalDeviceFragmentShaderBarycentricFeaturesKHR barycentrics;
    VkPhysicalDeviceRasterizationOrderAttachmentAccessFeaturesEXT ordered_attachments;
    VkPhysicalDeviceMeshShaderFeaturesEXT meshes;
    VkPhysicalDeviceAccelerationStructureFeaturesKHR structures;
    VkPhysicalDeviceRayQueryFeaturesKHR ray_queries;
    VkPhysicalDeviceWorkgroupMemoryExplicitLayoutFeaturesKHR threadgroup_layouts;
    struct vulkan_cooperative_matrix_features matrices;
    // It has the shape of cooperative matrix that `spirv_options` means, in whatever layout.
    bool has_tile_products;
    bool has_deferred_operations; // Not used, but the extension for structures depends on it.
    bool can_import_host_memory;
    bool has_stencil_export;
    bool has_post_depth_coverage;
    const char *extensions[VULKAN_MAX_EXTENSIONS];
    uint32_t extension_count;
};

bool vulkan_query_capabilities(VkPhysicalDevice physical, struct vulkan_capabilities *capabilities,
                               pw_error *error);

// The name of a feature that Pewter cannot do without and the device lacks, or NULL.
const char *vulkan_missing_essential(const struct vulkan_capabilities *capabilities);

pw_device_info vulkan_describe(const struct vulkan_capabilities *capabilities, uint32_t index);

// `enum spirv_feature` bits.
uint32_t vulkan_shader_features(const struct vulkan_capabilities *capabilities, enum ir_stage stage,
                                bool allows_any_simd_width);

// The device has several subgroup sizes, and this stage can be held to 32.
bool vulkan_can_require_width_32(const struct vulkan_capabilities *capabilities,
                                 enum ir_stage stage);

// Shaders can choose among arrays of textures and samplers, each thread for itself.
bool vulkan_indexes_descriptors(const struct vulkan_capabilities *capabilities);

static inline bool vulkan_traces_rays(const struct vulkan_capabilities *capabilities) {
    return capabilities->structures.accelerationStructure && capabilities->ray_queries.rayQuery;
}

static inline VkShaderStageFlagBits vulkan_stage_bit(enum ir_stage stage) {
    static const VkShaderStageFlagBits bits[IR_STAGE_COUNT] = {
        [IR_STAGE_VERTEX] = VK_SHADER_STAGE_VERTEX_BIT,
        [IR_STAGE_OBJECT] = VK_SHADER_STAGE_TASK_BIT_EXT,
        [IR_STAGE_MESH] = VK_SHADER_STAGE_MESH_BIT_EXT,
        [IR_STAGE_FRAGMENT] = VK_SHADER_STAGE_FRAGMENT_BIT,
        [IR_STAGE_KERNEL] = VK_SHADER_STAGE_COMPUTE_BIT,
    };
    return bits[stage];
}
