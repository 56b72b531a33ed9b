#include "vulkan/driver/capabilities.h"

#include "base/memory.h"
#include "vulkan/driver/queries.h"
#include "vulkan/spirv/spirv.h"
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define FEATURES(name) VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##name
#define MEMBER(name) offsetof(struct vulkan_capabilities, name)

enum {
    NVIDIA = 0x10de
};

static const struct {
    const char *name;
    size_t member;
    VkStructureType type; // 0 if the member is a bool.
    uint32_t vendor;      // Not 0 if it is of use only on that vendor's devices.
} optional_extensions[] = {
    {"VK_EXT_robustness2", MEMBER(robustness), FEATURES(ROBUSTNESS_2_FEATURES_EXT)},
    {"VK_EXT_vertex_attribute_divisor", MEMBER(divisor),
     FEATURES(VERTEX_ATTRIBUTE_DIVISOR_FEATURES_EXT)},
    {"VK_EXT_line_rasterization", MEMBER(lines), FEATURES(LINE_RASTERIZATION_FEATURES_EXT)},
    {"VK_EXT_shader_atomic_float", MEMBER(float_atomics),
     FEATURES(SHADER_ATOMIC_FLOAT_FEATURES_EXT)},
    {"VK_EXT_fragment_shader_interlock", MEMBER(interlock),
     FEATURES(FRAGMENT_SHADER_INTERLOCK_FEATURES_EXT)},
    {"VK_KHR_fragment_shader_barycentric", MEMBER(barycentrics),
     FEATURES(FRAGMENT_SHADER_BARYCENTRIC_FEATURES_KHR)},
    {"VK_EXT_rasterization_order_attachment_access", MEMBER(ordered_attachments),
     FEATURES(RASTERIZATION_ORDER_ATTACHMENT_ACCESS_FEATURES_EXT)},
    {"VK_EXT_mesh_shader", MEMBER(meshes), FEATURES(MESH_SHADER_FEATURES_EXT)},
    {"VK_KHR_acceleration_structure", MEMBER(structures),
     FEATURES(ACCELERATION_STRUCTURE_FEATURES_KHR)},
    {"VK_KHR_ray_query", MEMBER(ray_queries), FEATURES(RAY_QUERY_FEATURES_KHR)},
    {"VK_KHR_workgroup_memory_explicit_layout", MEMBER(threadgroup_layouts),
     FEATURES(WORKGROUP_MEMORY_EXPLICIT_LAYOUT_FEATURES_KHR)},
    {"VK_KHR_cooperative_matrix", MEMBER(matrices), VULKAN_COOPERATIVE_MATRIX_FEATURES, NVIDIA},
    {"VK_KHR_deferred_host_operations", MEMBER(has_deferred_operations)},
    {"VK_EXT_external_memory_host", MEMBER(can_import_host_memory)},
    {"VK_EXT_shader_stencil_export", MEMBER(has_stencil_export)},
    {"VK_EXT_post_depth_coverage", MEMBER(has_post_depth_coverage)},
};

static void chain(void *head, void *link, VkStructureType type) {
    VkBaseOutStructure *first = head;
    VkBaseOutStructure *added = link;
    *added = (VkBaseOutStructure){type, first->pNext};
    first->pNext = added;
}

static void note_extension(struct vulkan_capabilities *capabilities, const char *name) {
    for (size_t i = 0; i < COUNT_OF(optional_extensions); i++) {
        uint32_t vendor = optional_extensions[i].vendor;
        if (strcmp(name, optional_extensions[i].name) != 0 ||
            (vendor && vendor != capabilities->properties.properties.vendorID)) {
            continue;
        }
        capabilities->extensions[capabilities->extension_count++] = optional_extensions[i].name;
        void *member = (char *)capabilities + optional_extensions[i].member;
        if (optional_extensions[i].type) {
            chain(&capabilities->core, member, optional_extensions[i].type);
        } else {
            *(bool *)member = true;
        }
    }
}

static bool find_extensions(struct vulkan_capabilities *capabilities, pw_error *error) {
    uint32_t count = 0;
    vkEnumerateDeviceExtensionProperties(capabilities->physical, NULL, &count, NULL);
    VkExtensionProperties *extensions = memory_allocate(count, sizeof *extensions);
    if (!extensions) {
        return error_out_of_memory(error);
    }
    vkEnumerateDeviceExtensionProperties(capabilities->physical, NULL, &count, extensions);
    for (uint32_t i = 0; i < count; i++) {
        note_extension(capabilities, extensions[i].extensionName);
    }
    memory_free(extensions);
    return true;
}

bool vulkan_query_capabilities(VkPhysicalDevice physical, struct vulkan_capabilities *capabilities,
                               pw_error *error) {
    *capabilities = (struct vulkan_capabilities){
        .physical = physical,
        .properties = {FEATURES(PROPERTIES_2)},
        .core = {FEATURES(FEATURES_2)},
    };
    chain(&capabilities->properties, &capabilities->properties11, FEATURES(VULKAN_1_1_PROPERTIES));
    chain(&capabilities->properties, &capabilities->properties12, FEATURES(VULKAN_1_2_PROPERTIES));
    chain(&capabilities->properties, &capabilities->properties13, FEATURES(VULKAN_1_3_PROPERTIES));
    chain(&capabilities->core, &capabilities->core11, FEATURES(VULKAN_1_1_FEATURES));
    chain(&capabilities->core, &capabilities->core12, FEATURES(VULKAN_1_2_FEATURES));
    chain(&capabilities->core, &capabilities->core13, FEATURES(VULKAN_1_3_FEATURES));
    vkGetPhysicalDeviceProperties(physical, &capabilities->properties.properties);
    if (!find_extensions(capabilities, error)) {
        return false;
    }
    if (capabilities->divisor.sType) {
        chain(&capabilities->properties, &capabilities->divisor_limits,
              FEATURES(VERTEX_ATTRIBUTE_DIVISOR_PROPERTIES_EXT));
    }
    if (capabilities->meshes.sType) {
        chain(&capabilities->properties, &capabilities->mesh_limits,
              FEATURES(MESH_SHADER_PROPERTIES_EXT));
    }
    if (capabilities->can_import_host_memory) {
        chain(&capabilities->properties, &capabilities->import_limits,
              FEATURES(EXTERNAL_MEMORY_HOST_PROPERTIES_EXT));
    }
    vkGetPhysicalDeviceProperties2(physical, &capabilities->properties);
    vkGetPhysicalDeviceMemoryProperties(physical, &capabilities->memory);
    vkGetPhysicalDeviceFeatures2(physical, &capabilities->core);
    capabilities->has_tile_products =
        capabilities->matrices.cooperativeMatrix && capabilities->core12.vulkanMemoryModel &&
        capabilities->core12.vulkanMemoryModelDeviceScope && vulkan_lists_tile_product(physical);

    // Every feature that the device has is enabled, except these, which cost time and are not used.
    capabilities->core11.protectedMemory = VK_FALSE;
    capabilities->matrices.cooperativeMatrixRobustBufferAccess = VK_FALSE;
    capabilities->meshes.primitiveFragmentShadingRateMeshShader = VK_FALSE;
    capabilities->core12.bufferDeviceAddressCaptureReplay = VK_FALSE;
    capabilities->core12.bufferDeviceAddressMultiDevice = VK_FALSE;
    capabilities->structures.accelerationStructureCaptureReplay = VK_FALSE;
    return true;
}

const char *vulkan_missing_essential(const struct vulkan_capabilities *capabilities) {
    const VkPhysicalDeviceFeatures *core = &capabilities->core.features;
    const struct {
        VkBool32 is_present;
        const char *name;
    } essentials[] = {
        {core->shaderInt64, "shaderInt64"},
        {capabilities->core12.bufferDeviceAddress, "bufferDeviceAddress"},
        {capabilities->core12.scalarBlockLayout, "scalarBlockLayout"},
    };
    for (size_t i = 0; i < COUNT_OF(essentials); i++) {
        if (!essentials[i].is_present) {
            return essentials[i].name;
        }
    }
    return NULL;
}

bool vulkan_can_require_width_32(const struct vulkan_capabilities *capabilities,
                                 enum ir_stage stage) {
    const VkPhysicalDeviceVulkan13Properties *limits = &capabilities->properties13;
    return capabilities->core13.subgroupSizeControl &&
           limits->minSubgroupSize < limits->maxSubgroupSize &&
           limits->minSubgroupSize <= IR_LANE_COUNT && limits->maxSubgroupSize >= IR_LANE_COUNT &&
           (limits->requiredSubgroupSizeStages & vulkan_stage_bit(stage));
}

bool vulkan_indexes_descriptors(const struct vulkan_capabilities *capabilities) {
    const uint32_t sets_of_three_stages = 6;
    const VkPhysicalDeviceFeatures *core = &capabilities->core.features;
    return core->shaderSampledImageArrayDynamicIndexing &&
           core->shaderStorageImageArrayDynamicIndexing &&
           capabilities->core12.shaderSampledImageArrayNonUniformIndexing &&
           capabilities->core12.shaderStorageImageArrayNonUniformIndexing &&
           capabilities->properties.properties.limits.maxBoundDescriptorSets >=
               sets_of_three_stages;
}

static bool has_width_32(const struct vulkan_capabilities *capabilities, enum ir_stage stage) {
    const VkPhysicalDeviceVulkan13Properties *limits = &capabilities->properties13;
    return (limits->minSubgroupSize == IR_LANE_COUNT && limits->maxSubgroupSize == IR_LANE_COUNT) ||
           vulkan_can_require_width_32(capabilities, stage);
}

static uint32_t bit_if(bool condition, uint32_t bit) {
    return condition ? bit : 0;
}

static uint32_t subgroup_features(const struct vulkan_capabilities *capabilities,
                                  enum ir_stage stage, bool allows_any_simd_width) {
    const VkPhysicalDeviceVulkan11Properties *subgroups = &capabilities->properties11;
    const uint32_t needed = VK_SUBGROUP_FEATURE_ARITHMETIC_BIT | VK_SUBGROUP_FEATURE_BALLOT_BIT |
                            VK_SUBGROUP_FEATURE_SHUFFLE_BIT;
    if (!(subgroups->subgroupSupportedStages & vulkan_stage_bit(stage))) {
        return 0;
    }
    uint32_t operations = subgroups->subgroupSupportedOperations;
    return bit_if((operations & needed) == needed &&
                      (allows_any_simd_width || has_width_32(capabilities, stage)),
                  SPIRV_FEATURE_SUBGROUPS) |
           bit_if((operations & VK_SUBGROUP_FEATURE_QUAD_BIT) &&
                      (stage >= IR_STAGE_FRAGMENT || subgroups->subgroupQuadOperationsInAllStages),
                  SPIRV_FEATURE_QUADS);
}

uint32_t vulkan_shader_features(const struct vulkan_capabilities *capabilities, enum ir_stage stage,
                                bool allows_any_simd_width) {
    const VkPhysicalDeviceFeatures *core = &capabilities->core.features;
    const VkPhysicalDeviceVulkan12Features *core12 = &capabilities->core12;
    const VkPhysicalDeviceVulkan12Properties *floats = &capabilities->properties12;
    bool has_16_bit_storage = capabilities->core11.storageBuffer16BitAccess;
    bool can_store = stage == IR_STAGE_KERNEL ||
                     (stage < IR_STAGE_FRAGMENT ? core->vertexPipelineStoresAndAtomics
                                                : core->fragmentStoresAndAtomics);
    return SPIRV_FEATURE_STORED_HANDLES | bit_if(can_store, SPIRV_FEATURE_STORES) |
           bit_if(core->geometryShader, SPIRV_FEATURE_GEOMETRY) |
           bit_if(capabilities->meshes.taskShader && capabilities->meshes.meshShader,
                  SPIRV_FEATURE_MESHES) |
           bit_if(vulkan_traces_rays(capabilities), SPIRV_FEATURE_RAY_QUERIES) |
           bit_if(core->multiViewport, SPIRV_FEATURE_VIEWPORT_INPUT) |
           bit_if(core->shaderClipDistance, SPIRV_FEATURE_CLIP_DISTANCE) |
           bit_if(core->sampleRateShading, SPIRV_FEATURE_SAMPLE_SHADING) |
           bit_if(core->imageCubeArray, SPIRV_FEATURE_CUBE_ARRAYS) |
           bit_if(capabilities->core11.shaderDrawParameters, SPIRV_FEATURE_DRAW_PARAMETERS) |
           bit_if(core->shaderStorageImageWriteWithoutFormat, SPIRV_FEATURE_WRITE_WITHOUT_FORMAT) |
           bit_if(core->shaderImageGatherExtended, SPIRV_FEATURE_GATHER_OFFSETS) |
           subgroup_features(capabilities, stage, allows_any_simd_width) |
           bit_if(core12->shaderInt8 && core12->storageBuffer8BitAccess, SPIRV_FEATURE_INT8) |
           bit_if(core->shaderInt16 && has_16_bit_storage, SPIRV_FEATURE_INT16) |
           bit_if(core12->shaderFloat16 && has_16_bit_storage, SPIRV_FEATURE_FLOAT16) |
           bit_if(core12->shaderBufferInt64Atomics, SPIRV_FEATURE_INT64_ATOMICS) |
           bit_if(capabilities->float_atomics.shaderBufferFloat32AtomicAdd,
                  SPIRV_FEATURE_FLOAT_ATOMIC_ADD) |
           bit_if(core->shaderStorageImageReadWithoutFormat, SPIRV_FEATURE_READ_WITHOUT_FORMAT) |
           bit_if(capabilities->interlock.fragmentShaderPixelInterlock, SPIRV_FEATURE_INTERLOCK) |
           bit_if(capabilities->barycentrics.fragmentShaderBarycentric,
                  SPIRV_FEATURE_BARYCENTRICS) |
           bit_if(capabilities->has_stencil_export, SPIRV_FEATURE_STENCIL_EXPORT) |
           bit_if(capabilities->has_post_depth_coverage, SPIRV_FEATURE_POST_DEPTH_COVERAGE) |
           bit_if(core->shaderResourceMinLod, SPIRV_FEATURE_MINIMUM_LEVEL) |
           bit_if(core12->shaderOutputLayer && core12->shaderOutputViewportIndex,
                  SPIRV_FEATURE_LAYER_OUTPUT) |
           bit_if((floats->shaderSignedZeroInfNanPreserveFloat16 || !core12->shaderFloat16) &&
                      floats->shaderSignedZeroInfNanPreserveFloat32,
                  SPIRV_FEATURE_PRESERVES_NAN) |
           bit_if(floats->shaderDenormFlushToZeroFloat32 &&
                      floats->denormBehaviorIndependence !=
                          VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_NONE,
                  SPIRV_FEATURE_FLUSHES_FLOATS) |
           bit_if(floats->shaderDenormPreserveFloat16 &&
                      floats->denormBehaviorIndependence ==
                          VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL,
                  SPIRV_FEATURE_KEEPS_HALF_DENORMALS);
}

// Two pages are left for padding and alignment.
static uint64_t longest_buffer(const struct vulkan_capabilities *capabilities) {
    uint64_t limit = 0;
    for (uint32_t i = 0; i < capabilities->memory.memoryHeapCount; i++) {
        const VkMemoryHeap *heap = &capabilities->memory.memoryHeaps[i];
        limit = heap->flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT ? MAXIMUM(limit, heap->size) : limit;
    }
    limit = MINIMUM(limit, MINIMUM(capabilities->properties13.maxBufferSize,
                                   capabilities->properties11.maxMemoryAllocationSize));
    uint64_t page = getpagesize();
    return (limit / page - 2) * page;
}

pw_device_info vulkan_describe(const struct vulkan_capabilities *capabilities, uint32_t index) {
    const VkPhysicalDeviceProperties *properties = &capabilities->properties.properties;
    const uint32_t small_types = SPIRV_FEATURE_INT8 | SPIRV_FEATURE_INT16 | SPIRV_FEATURE_FLOAT16;
    uint32_t shaders = vulkan_shader_features(capabilities, IR_STAGE_KERNEL, false);
    uint32_t samples = properties->limits.framebufferColorSampleCounts &
                       properties->limits.framebufferDepthSampleCounts;
    samples = properties->limits.standardSampleLocations ? samples : VK_SAMPLE_COUNT_1_BIT;
    bool is_32_wide = shaders & SPIRV_FEATURE_SUBGROUPS;
    pw_device_info info = {
        .kind = PW_DEVICE_KIND_VULKAN,
        .index = index,
        .features = bit_if(is_32_wide, PW_FEATURE_SIMD_WIDTH_32) |
                    bit_if((shaders & small_types) == small_types, PW_FEATURE_SMALL_TYPES) |
                    bit_if(capabilities->core.features.shaderInt64, PW_FEATURE_INT64) |
                    bit_if(samples & VK_SAMPLE_COUNT_2_BIT, PW_FEATURE_MSAA_2X) |
                    bit_if(samples & VK_SAMPLE_COUNT_4_BIT, PW_FEATURE_MSAA_4X) |
                    bit_if(shaders & SPIRV_FEATURE_INTERLOCK, PW_FEATURE_RASTER_ORDER_GROUPS) |
                    bit_if(capabilities->can_import_host_memory, PW_FEATURE_NO_COPY_BUFFERS) |
                    PW_FEATURE_FRAMEBUFFER_READS | PW_FEATURE_ARGUMENT_BUFFER_TEXTURES,
        .simd_width = is_32_wide ? IR_LANE_COUNT : capabilities->properties11.subgroupSize,
        .max_buffer_length = longest_buffer(capabilities),
    };
    vulkan_answer_queries(capabilities, &info);
    snprintf(info.name, sizeof info.name, "%s", properties->deviceName);
    snprintf(info.driver, sizeof info.driver, "%.100s %.150s",
             capabilities->properties12.driverName, capabilities->properties12.driverInfo);
    return info;
}
