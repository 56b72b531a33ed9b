#include "vulkan/resources/sampler.h"

#include "ir/interface/sampler.h"

// Vulkan's comparisons are the same sets of outcomes.
_Static_assert(VK_COMPARE_OP_GREATER_OR_EQUAL == (IR_COMPARE_GREATER | IR_COMPARE_EQUAL), "bits");

static const VkSamplerAddressMode address_modes[8] = {
    [IR_ADDRESS_CLAMP_TO_EDGE] = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
    [IR_ADDRESS_MIRROR_CLAMP_TO_EDGE] = VK_SAMPLER_ADDRESS_MODE_MIRROR_CLAMP_TO_EDGE,
    [IR_ADDRESS_REPEAT] = VK_SAMPLER_ADDRESS_MODE_REPEAT,
    [IR_ADDRESS_MIRROR_REPEAT] = VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT,
    [IR_ADDRESS_CLAMP_TO_ZERO] = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER,
    [IR_ADDRESS_CLAMP_TO_BORDER] = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER,
};

// For floats, and for integers.
static const VkBorderColor border_colors[4][2] = {
    [IR_BORDER_TRANSPARENT_BLACK] = {VK_BORDER_COLOR_FLOAT_TRANSPARENT_BLACK,
                                     VK_BORDER_COLOR_INT_TRANSPARENT_BLACK},
    [IR_BORDER_OPAQUE_BLACK] = {VK_BORDER_COLOR_FLOAT_OPAQUE_BLACK,
                                VK_BORDER_COLOR_INT_OPAQUE_BLACK},
    [IR_BORDER_OPAQUE_WHITE] = {VK_BORDER_COLOR_FLOAT_OPAQUE_WHITE,
                                VK_BORDER_COLOR_INT_OPAQUE_WHITE},
};

static bool uses_mode(union ir_sampler state, enum ir_address_mode mode) {
    return state.address_s == mode || state.address_t == mode || state.address_r == mode;
}

static bool check_state(const struct vulkan_device *device, union ir_sampler state,
                        pw_error *error) {
    if (device->sampler_count >= vulkan_limits(device)->maxSamplerAllocationCount) {
        return vulkan_refuse(device, error, "room for more than %u sampler states",
                             device->sampler_count);
    }
    if (uses_mode(state, IR_ADDRESS_MIRROR_CLAMP_TO_EDGE) &&
        !device->capabilities.core12.samplerMirrorClampToEdge) {
        return vulkan_refuse(device, error, "samplerMirrorClampToEdge");
    }
    if (state.anisotropy_minus_one > 0 && !device->capabilities.core.features.samplerAnisotropy) {
        return vulkan_refuse(device, error, "samplerAnisotropy");
    }
    return true;
}

static VkSamplerCreateInfo describe(const struct vulkan_device *device, union ir_sampler state,
                                    const struct spirv_descriptor *use) {
    // This limit keeps to level 0, while the level of detail still chooses between the two filters.
    const float unmipmapped_limit = 0.25F;
    bool has_levels = state.mip_filter != IR_MIP_NONE;
    bool can_blend = !use->is_for_integers && !use->gathers;
    uint32_t border = uses_mode(state, IR_ADDRESS_CLAMP_TO_BORDER) ? state.border_color
                                                                   : IR_BORDER_TRANSPARENT_BLACK;
    float minimum = has_levels ? (float)state.minimum_level / IR_SAMPLER_LEVEL_SCALE : 0;
    float maximum =
        has_levels ? (float)state.maximum_level / IR_SAMPLER_LEVEL_SCALE : unmipmapped_limit;
    return (VkSamplerCreateInfo){
        .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
        .magFilter = can_blend && state.magnify ? VK_FILTER_LINEAR : VK_FILTER_NEAREST,
        .minFilter = can_blend && state.minify ? VK_FILTER_LINEAR : VK_FILTER_NEAREST,
        .mipmapMode = can_blend && state.mip_filter == IR_MIP_LINEAR
                          ? VK_SAMPLER_MIPMAP_MODE_LINEAR
                          : VK_SAMPLER_MIPMAP_MODE_NEAREST,
        .addressModeU = address_modes[state.address_s],
        .addressModeV = address_modes[state.address_t],
        .addressModeW = address_modes[state.address_r],
        .anisotropyEnable = can_blend && state.anisotropy_minus_one > 0,
        .maxAnisotropy =
            MINIMUM(state.anisotropy_minus_one + 1.0F, vulkan_limits(device)->maxSamplerAnisotropy),
        .compareEnable = use->compares,
        .compareOp = (VkCompareOp)state.compare,
        .minLod = minimum,
        .maxLod = MAXIMUM(minimum, maximum),
        .borderColor = border_colors[border][use->is_for_integers],
    };
}

bool vulkan_sampler_filters(uint64_t bits) {
    union ir_sampler state = {bits};
    return state.magnify || state.minify || state.mip_filter == IR_MIP_LINEAR;
}

VkSampler vulkan_sampler(struct vulkan_recorder *recorder, uint64_t bits,
                         const struct spirv_descriptor *use) {
    struct vulkan_device *device = recorder->device;
    uint64_t key[] = {bits, use->compares, use->is_for_integers, use->gathers};
    void **kept = vulkan_cached(device, &device->samplers, key, sizeof key);
    union ir_sampler state = {bits};
    if (!*kept && check_state(device, state, recorder->error)) {
        VkSamplerCreateInfo info = describe(device, state, use);
        VkSampler sampler = VK_NULL_HANDLE;
        vulkan_check(vkCreateSampler(device->handle, &info, NULL, &sampler), "create a sampler",
                     recorder->error);
        *kept = sampler;
        device->sampler_count += sampler != VK_NULL_HANDLE;
    }
    return *kept;
}
