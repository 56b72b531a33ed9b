#include "vulkan/driver/formats.h"

#include "base/formats/blocks/astc_sizes.h"
#include "base/formats/vertex_format.h"
#include <spirv/unified1/spirv.h>
#include <stdlib.h>
#include <string.h>

// clang-format off
#define BLOCKS(metal, vulkan) [PW_PIXEL_FORMAT_##metal] = {VK_FORMAT_##vulkan##_BLOCK}
#define WITH_SRGB(metal, vulkan) BLOCKS(metal, vulkan##_UNORM), BLOCKS(metal##_SRGB, vulkan##_SRGB)
#define WITH_SIGNED(metal, vulkan) \
    BLOCKS(metal##_UNORM, vulkan##_UNORM), BLOCKS(metal##_SNORM, vulkan##_SNORM)
#define ASTC(width, height, number)                                         \
    BLOCKS(ASTC_##width##X##height##_LDR, ASTC_##width##x##height##_UNORM), \
    BLOCKS(ASTC_##width##X##height##_SRGB, ASTC_##width##x##height##_SRGB), \
    BLOCKS(ASTC_##width##X##height##_HDR, ASTC_##width##x##height##_SFLOAT)
// clang-format on

// Vulkan names a packed format from its most significant bit, and Metal from its least.
static const struct {
    VkFormat format;
    SpvImageFormat storage;
} pixel_table[PIXEL_FORMAT_COUNT] = {
    [PW_PIXEL_FORMAT_A8_UNORM] = {VK_FORMAT_R8_UNORM},
    [PW_PIXEL_FORMAT_R8_UNORM] = {VK_FORMAT_R8_UNORM, SpvImageFormatR8},
    [PW_PIXEL_FORMAT_R8_UNORM_SRGB] = {VK_FORMAT_R8_SRGB},
    [PW_PIXEL_FORMAT_R8_SNORM] = {VK_FORMAT_R8_SNORM, SpvImageFormatR8Snorm},
    [PW_PIXEL_FORMAT_R8_UINT] = {VK_FORMAT_R8_UINT, SpvImageFormatR8ui},
    [PW_PIXEL_FORMAT_R8_SINT] = {VK_FORMAT_R8_SINT, SpvImageFormatR8i},
    [PW_PIXEL_FORMAT_R16_UNORM] = {VK_FORMAT_R16_UNORM, SpvImageFormatR16},
    [PW_PIXEL_FORMAT_R16_SNORM] = {VK_FORMAT_R16_SNORM, SpvImageFormatR16Snorm},
    [PW_PIXEL_FORMAT_R16_UINT] = {VK_FORMAT_R16_UINT, SpvImageFormatR16ui},
    [PW_PIXEL_FORMAT_R16_SINT] = {VK_FORMAT_R16_SINT, SpvImageFormatR16i},
    [PW_PIXEL_FORMAT_R16_FLOAT] = {VK_FORMAT_R16_SFLOAT, SpvImageFormatR16f},
    [PW_PIXEL_FORMAT_R32_UINT] = {VK_FORMAT_R32_UINT, SpvImageFormatR32ui},
    [PW_PIXEL_FORMAT_R32_SINT] = {VK_FORMAT_R32_SINT, SpvImageFormatR32i},
    [PW_PIXEL_FORMAT_R32_FLOAT] = {VK_FORMAT_R32_SFLOAT, SpvImageFormatR32f},
    [PW_PIXEL_FORMAT_RG8_UNORM] = {VK_FORMAT_R8G8_UNORM, SpvImageFormatRg8},
    [PW_PIXEL_FORMAT_RG8_UNORM_SRGB] = {VK_FORMAT_R8G8_SRGB},
    [PW_PIXEL_FORMAT_RG8_SNORM] = {VK_FORMAT_R8G8_SNORM, SpvImageFormatRg8Snorm},
    [PW_PIXEL_FORMAT_RG8_UINT] = {VK_FORMAT_R8G8_UINT, SpvImageFormatRg8ui},
    [PW_PIXEL_FORMAT_RG8_SINT] = {VK_FORMAT_R8G8_SINT, SpvImageFormatRg8i},
    [PW_PIXEL_FORMAT_RG16_UNORM] = {VK_FORMAT_R16G16_UNORM, SpvImageFormatRg16},
    [PW_PIXEL_FORMAT_RG16_SNORM] = {VK_FORMAT_R16G16_SNORM, SpvImageFormatRg16Snorm},
    [PW_PIXEL_FORMAT_RG16_UINT] = {VK_FORMAT_R16G16_UINT, SpvImageFormatRg16ui},
    [PW_PIXEL_FORMAT_RG16_SINT] = {VK_FORMAT_R16G16_SINT, SpvImageFormatRg16i},
    [PW_PIXEL_FORMAT_RG16_FLOAT] = {VK_FORMAT_R16G16_SFLOAT, SpvImageFormatRg16f},
    [PW_PIXEL_FORMAT_RG32_UINT] = {VK_FORMAT_R32G32_UINT, SpvImageFormatRg32ui},
    [PW_PIXEL_FORMAT_RG32_SINT] = {VK_FORMAT_R32G32_SINT, SpvImageFormatRg32i},
    [PW_PIXEL_FORMAT_RG32_FLOAT] = {VK_FORMAT_R32G32_SFLOAT, SpvImageFormatRg32f},
    [PW_PIXEL_FORMAT_RGBA8_UNORM] = {VK_FORMAT_R8G8B8A8_UNORM, SpvImageFormatRgba8},
    [PW_PIXEL_FORMAT_RGBA8_UNORM_SRGB] = {VK_FORMAT_R8G8B8A8_SRGB},
    [PW_PIXEL_FORMAT_RGBA8_SNORM] = {VK_FORMAT_R8G8B8A8_SNORM, SpvImageFormatRgba8Snorm},
    [PW_PIXEL_FORMAT_RGBA8_UINT] = {VK_FORMAT_R8G8B8A8_UINT, SpvImageFormatRgba8ui},
    [PW_PIXEL_FORMAT_RGBA8_SINT] = {VK_FORMAT_R8G8B8A8_SINT, SpvImageFormatRgba8i},
    [PW_PIXEL_FORMAT_RGBA16_UNORM] = {VK_FORMAT_R16G16B16A16_UNORM, SpvImageFormatRgba16},
    [PW_PIXEL_FORMAT_RGBA16_SNORM] = {VK_FORMAT_R16G16B16A16_SNORM, SpvImageFormatRgba16Snorm},
    [PW_PIXEL_FORMAT_RGBA16_UINT] = {VK_FORMAT_R16G16B16A16_UINT, SpvImageFormatRgba16ui},
    [PW_PIXEL_FORMAT_RGBA16_SINT] = {VK_FORMAT_R16G16B16A16_SINT, SpvImageFormatRgba16i},
    [PW_PIXEL_FORMAT_RGBA16_FLOAT] = {VK_FORMAT_R16G16B16A16_SFLOAT, SpvImageFormatRgba16f},
    [PW_PIXEL_FORMAT_RGBA32_UINT] = {VK_FORMAT_R32G32B32A32_UINT, SpvImageFormatRgba32ui},
    [PW_PIXEL_FORMAT_RGBA32_SINT] = {VK_FORMAT_R32G32B32A32_SINT, SpvImageFormatRgba32i},
    [PW_PIXEL_FORMAT_RGBA32_FLOAT] = {VK_FORMAT_R32G32B32A32_SFLOAT, SpvImageFormatRgba32f},
    [PW_PIXEL_FORMAT_BGRA8_UNORM] = {VK_FORMAT_B8G8R8A8_UNORM},
    [PW_PIXEL_FORMAT_BGRA8_UNORM_SRGB] = {VK_FORMAT_B8G8R8A8_SRGB},
    [PW_PIXEL_FORMAT_B5G6R5_UNORM] = {VK_FORMAT_R5G6B5_UNORM_PACK16},
    [PW_PIXEL_FORMAT_A1BGR5_UNORM] = {VK_FORMAT_R5G5B5A1_UNORM_PACK16},
    [PW_PIXEL_FORMAT_ABGR4_UNORM] = {VK_FORMAT_R4G4B4A4_UNORM_PACK16},
    [PW_PIXEL_FORMAT_BGR5A1_UNORM] = {VK_FORMAT_A1R5G5B5_UNORM_PACK16},
    [PW_PIXEL_FORMAT_RGB10A2_UNORM] = {VK_FORMAT_A2B10G10R10_UNORM_PACK32, SpvImageFormatRgb10A2},
    [PW_PIXEL_FORMAT_RGB10A2_UINT] = {VK_FORMAT_A2B10G10R10_UINT_PACK32, SpvImageFormatRgb10a2ui},
    [PW_PIXEL_FORMAT_BGR10A2_UNORM] = {VK_FORMAT_A2R10G10B10_UNORM_PACK32},
    [PW_PIXEL_FORMAT_RG11B10_FLOAT] = {VK_FORMAT_B10G11R11_UFLOAT_PACK32,
                                       SpvImageFormatR11fG11fB10f},
    [PW_PIXEL_FORMAT_RGB9E5_FLOAT] = {VK_FORMAT_E5B9G9R9_UFLOAT_PACK32},
    [PW_PIXEL_FORMAT_DEPTH16_UNORM] = {VK_FORMAT_D16_UNORM},
    [PW_PIXEL_FORMAT_DEPTH32_FLOAT] = {VK_FORMAT_D32_SFLOAT},
    [PW_PIXEL_FORMAT_STENCIL8] = {VK_FORMAT_S8_UINT},
    [PW_PIXEL_FORMAT_DEPTH32_FLOAT_STENCIL8] = {VK_FORMAT_D32_SFLOAT_S8_UINT},
    [PW_PIXEL_FORMAT_X32_STENCIL8] = {VK_FORMAT_D32_SFLOAT_S8_UINT},
    WITH_SRGB(BC1_RGBA, BC1_RGBA),
    WITH_SRGB(BC2_RGBA, BC2),
    WITH_SRGB(BC3_RGBA, BC3),
    WITH_SIGNED(BC4_R, BC4),
    WITH_SIGNED(BC5_RG, BC5),
    BLOCKS(BC6H_RGB_FLOAT, BC6H_SFLOAT),
    BLOCKS(BC6H_RGB_UFLOAT, BC6H_UFLOAT),
    WITH_SRGB(BC7_RGBA_UNORM, BC7),
    WITH_SIGNED(EAC_R11, EAC_R11),
    WITH_SIGNED(EAC_RG11, EAC_R11G11),
    WITH_SRGB(EAC_RGBA8, ETC2_R8G8B8A8),
    WITH_SRGB(ETC2_RGB8, ETC2_R8G8B8),
    WITH_SRGB(ETC2_RGB8A1, ETC2_R8G8B8A1),
    ASTC_BLOCK_SIZES(ASTC),
};

static const VkFormat vertex_table[VERTEX_FORMAT_COUNT] = {
    [PW_VERTEX_FORMAT_UCHAR] = VK_FORMAT_R8_UINT,
    [PW_VERTEX_FORMAT_UCHAR2] = VK_FORMAT_R8G8_UINT,
    [PW_VERTEX_FORMAT_UCHAR3] = VK_FORMAT_R8G8B8_UINT,
    [PW_VERTEX_FORMAT_UCHAR4] = VK_FORMAT_R8G8B8A8_UINT,
    [PW_VERTEX_FORMAT_UCHAR_NORMALIZED] = VK_FORMAT_R8_UNORM,
    [PW_VERTEX_FORMAT_UCHAR2_NORMALIZED] = VK_FORMAT_R8G8_UNORM,
    [PW_VERTEX_FORMAT_UCHAR3_NORMALIZED] = VK_FORMAT_R8G8B8_UNORM,
    [PW_VERTEX_FORMAT_UCHAR4_NORMALIZED] = VK_FORMAT_R8G8B8A8_UNORM,
    [PW_VERTEX_FORMAT_CHAR] = VK_FORMAT_R8_SINT,
    [PW_VERTEX_FORMAT_CHAR2] = VK_FORMAT_R8G8_SINT,
    [PW_VERTEX_FORMAT_CHAR3] = VK_FORMAT_R8G8B8_SINT,
    [PW_VERTEX_FORMAT_CHAR4] = VK_FORMAT_R8G8B8A8_SINT,
    [PW_VERTEX_FORMAT_CHAR_NORMALIZED] = VK_FORMAT_R8_SNORM,
    [PW_VERTEX_FORMAT_CHAR2_NORMALIZED] = VK_FORMAT_R8G8_SNORM,
    [PW_VERTEX_FORMAT_CHAR3_NORMALIZED] = VK_FORMAT_R8G8B8_SNORM,
    [PW_VERTEX_FORMAT_CHAR4_NORMALIZED] = VK_FORMAT_R8G8B8A8_SNORM,
    [PW_VERTEX_FORMAT_USHORT] = VK_FORMAT_R16_UINT,
    [PW_VERTEX_FORMAT_USHORT2] = VK_FORMAT_R16G16_UINT,
    [PW_VERTEX_FORMAT_USHORT3] = VK_FORMAT_R16G16B16_UINT,
    [PW_VERTEX_FORMAT_USHORT4] = VK_FORMAT_R16G16B16A16_UINT,
    [PW_VERTEX_FORMAT_USHORT_NORMALIZED] = VK_FORMAT_R16_UNORM,
    [PW_VERTEX_FORMAT_USHORT2_NORMALIZED] = VK_FORMAT_R16G16_UNORM,
    [PW_VERTEX_FORMAT_USHORT3_NORMALIZED] = VK_FORMAT_R16G16B16_UNORM,
    [PW_VERTEX_FORMAT_USHORT4_NORMALIZED] = VK_FORMAT_R16G16B16A16_UNORM,
    [PW_VERTEX_FORMAT_SHORT] = VK_FORMAT_R16_SINT,
    [PW_VERTEX_FORMAT_SHORT2] = VK_FORMAT_R16G16_SINT,
    [PW_VERTEX_FORMAT_SHORT3] = VK_FORMAT_R16G16B16_SINT,
    [PW_VERTEX_FORMAT_SHORT4] = VK_FORMAT_R16G16B16A16_SINT,
    [PW_VERTEX_FORMAT_SHORT_NORMALIZED] = VK_FORMAT_R16_SNORM,
    [PW_VERTEX_FORMAT_SHORT2_NORMALIZED] = VK_FORMAT_R16G16_SNORM,
    [PW_VERTEX_FORMAT_SHORT3_NORMALIZED] = VK_FORMAT_R16G16B16_SNORM,
    [PW_VERTEX_FORMAT_SHORT4_NORMALIZED] = VK_FORMAT_R16G16B16A16_SNORM,
    [PW_VERTEX_FORMAT_HALF] = VK_FORMAT_R16_SFLOAT,
    [PW_VERTEX_FORMAT_HALF2] = VK_FORMAT_R16G16_SFLOAT,
    [PW_VERTEX_FORMAT_HALF3] = VK_FORMAT_R16G16B16_SFLOAT,
    [PW_VERTEX_FORMAT_HALF4] = VK_FORMAT_R16G16B16A16_SFLOAT,
    [PW_VERTEX_FORMAT_FLOAT] = VK_FORMAT_R32_SFLOAT,
    [PW_VERTEX_FORMAT_FLOAT2] = VK_FORMAT_R32G32_SFLOAT,
    [PW_VERTEX_FORMAT_FLOAT3] = VK_FORMAT_R32G32B32_SFLOAT,
    [PW_VERTEX_FORMAT_FLOAT4] = VK_FORMAT_R32G32B32A32_SFLOAT,
    [PW_VERTEX_FORMAT_INT] = VK_FORMAT_R32_SINT,
    [PW_VERTEX_FORMAT_INT2] = VK_FORMAT_R32G32_SINT,
    [PW_VERTEX_FORMAT_INT3] = VK_FORMAT_R32G32B32_SINT,
    [PW_VERTEX_FORMAT_INT4] = VK_FORMAT_R32G32B32A32_SINT,
    [PW_VERTEX_FORMAT_UINT] = VK_FORMAT_R32_UINT,
    [PW_VERTEX_FORMAT_UINT2] = VK_FORMAT_R32G32_UINT,
    [PW_VERTEX_FORMAT_UINT3] = VK_FORMAT_R32G32B32_UINT,
    [PW_VERTEX_FORMAT_UINT4] = VK_FORMAT_R32G32B32A32_UINT,
    [PW_VERTEX_FORMAT_INT1010102_NORMALIZED] = VK_FORMAT_A2B10G10R10_SNORM_PACK32,
    [PW_VERTEX_FORMAT_UINT1010102_NORMALIZED] = VK_FORMAT_A2B10G10R10_UNORM_PACK32,
    [PW_VERTEX_FORMAT_UCHAR4_NORMALIZED_BGRA] = VK_FORMAT_B8G8R8A8_UNORM,
    [PW_VERTEX_FORMAT_FLOAT_RG11B10] = VK_FORMAT_B10G11R11_UFLOAT_PACK32,
    [PW_VERTEX_FORMAT_FLOAT_RGB9E5] = VK_FORMAT_E5B9G9R9_UFLOAT_PACK32,
};

VkFormat vulkan_pixel_format(pw_pixel_format format) {
    return pixel_table[format].format;
}

pw_pixel_format vulkan_decoded_format(pw_pixel_format format) {
    const struct pixel_format *decoded = pixel_format_get(format)->decoded;
    bool is_signed = decoded->encoding == CHANNEL_SNORM;
    if (!decoded->code_of_one) {
        return decoded->encoding == CHANNEL_FLOAT ? PW_PIXEL_FORMAT_RGBA16_FLOAT
               : decoded->is_srgb                 ? PW_PIXEL_FORMAT_RGBA8_UNORM_SRGB
                                                  : PW_PIXEL_FORMAT_RGBA8_UNORM;
    }
    switch (decoded->channel_count) {
    case 1:
        return is_signed ? PW_PIXEL_FORMAT_R16_SNORM : PW_PIXEL_FORMAT_R16_UNORM;
    case 2:
        return is_signed ? PW_PIXEL_FORMAT_RG16_SNORM : PW_PIXEL_FORMAT_RG16_UNORM;
    default:
        return PW_PIXEL_FORMAT_RGBA16_UNORM;
    }
}

VkFormat vulkan_vertex_format(pw_vertex_format format) {
    return vertex_table[format];
}

uint16_t vulkan_storage_format(pw_pixel_format format) {
    return (uint16_t)pixel_table[format].storage;
}

VkImageAspectFlags vulkan_aspects(pw_pixel_format format) {
    const struct pixel_format *info = pixel_format_get(format);
    VkImageAspectFlags aspects = (info->has_depth ? VK_IMAGE_ASPECT_DEPTH_BIT : 0) |
                                 (info->has_stencil ? VK_IMAGE_ASPECT_STENCIL_BIT : 0);
    return aspects ? aspects : VK_IMAGE_ASPECT_COLOR_BIT;
}

// What reading a compressed texture takes. It is never written but by a copy.
static const VkFormatFeatureFlags2 reading =
    VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_BIT | VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_FILTER_LINEAR_BIT |
    VK_FORMAT_FEATURE_2_TRANSFER_SRC_BIT | VK_FORMAT_FEATURE_2_TRANSFER_DST_BIT;

static bool must_decode(VkFormatFeatureFlags2 features) {
    const char *always = getenv("PEWTER_VULKAN_DECODE");
    return (features & reading) != reading || (always && strcmp(always, "1") == 0);
}

struct vulkan_format_features vulkan_query_format(VkPhysicalDevice physical,
                                                  pw_pixel_format format) {
    VkFormatProperties3 all = {VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_3};
    VkFormatProperties2 query = {VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_2, &all};
    if (vulkan_pixel_format(format) != VK_FORMAT_UNDEFINED) {
        vkGetPhysicalDeviceFormatProperties2(physical, vulkan_pixel_format(format), &query);
    }
    if (pixel_format_is_compressed(pixel_format_get(format)) &&
        must_decode(all.optimalTilingFeatures)) {
        return (struct vulkan_format_features){
            vulkan_query_format(physical, vulkan_decoded_format(format)).of_images & reading,
            .is_decoded = true};
    }
    if (format == PW_PIXEL_FORMAT_A8_UNORM) {
        // Only reads can be swizzled.
        all.optimalTilingFeatures &=
            ~(VK_FORMAT_FEATURE_2_STORAGE_IMAGE_BIT | VK_FORMAT_FEATURE_2_COLOR_ATTACHMENT_BIT);
        all.bufferFeatures = 0;
    }
    return (struct vulkan_format_features){all.optimalTilingFeatures, all.bufferFeatures};
}
