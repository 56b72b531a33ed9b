// The table of pixel formats.
#include "base/pixel_format.h"

#include "base/enum_names.h"

// The size, channel count and channels of a format whose channels are alike and in order.
// clang-format off
#define R(bits) (bits) / 8, 1, {{0, bits}}
#define RG(bits) (bits) / 4, 2, {{0, bits}, {bits, bits}}
#define RGBA(bits) (bits) / 2, 4, {{0, bits}, {bits, bits}, {2 * (bits), bits}, {3 * (bits), bits}}
// clang-format on

#define FORMAT(name, ...) [PW_PIXEL_FORMAT_##name] = {NAME_OF_PW_PIXEL_FORMAT_##name, __VA_ARGS__}

const struct pixel_format pixel_formats[PIXEL_FORMAT_COUNT] = {
    FORMAT(INVALID, 0),
    FORMAT(A8_UNORM, 1, 1, {[3] = {0, 8}}, CHANNEL_UNORM),
    FORMAT(R8_UNORM, R(8), CHANNEL_UNORM),
    FORMAT(R8_UNORM_SRGB, R(8), CHANNEL_UNORM, .is_srgb = true),
    FORMAT(R8_SNORM, R(8), CHANNEL_SNORM),
    FORMAT(R8_UINT, R(8), CHANNEL_UINT),
    FORMAT(R8_SINT, R(8), CHANNEL_SINT),
    FORMAT(R16_UNORM, R(16), CHANNEL_UNORM),
    FORMAT(R16_SNORM, R(16), CHANNEL_SNORM),
    FORMAT(R16_UINT, R(16), CHANNEL_UINT),
    FORMAT(R16_SINT, R(16), CHANNEL_SINT),
    FORMAT(R16_FLOAT, R(16), CHANNEL_FLOAT),
    FORMAT(R32_UINT, R(32), CHANNEL_UINT),
    FORMAT(R32_SINT, R(32), CHANNEL_SINT),
    FORMAT(R32_FLOAT, R(32), CHANNEL_FLOAT),
    FORMAT(RG8_UNORM, RG(8), CHANNEL_UNORM),
    FORMAT(RG8_UNORM_SRGB, RG(8), CHANNEL_UNORM, .is_srgb = true),
    FORMAT(RG8_SNORM, RG(8), CHANNEL_SNORM),
    FORMAT(RG8_UINT, RG(8), CHANNEL_UINT),
    FORMAT(RG8_SINT, RG(8), CHANNEL_SINT),
    FORMAT(RG16_UNORM, RG(16), CHANNEL_UNORM),
    FORMAT(RG16_SNORM, RG(16), CHANNEL_SNORM),
    FORMAT(RG16_UINT, RG(16), CHANNEL_UINT),
    FORMAT(RG16_SINT, RG(16), CHANNEL_SINT),
    FORMAT(RG16_FLOAT, RG(16), CHANNEL_FLOAT),
    FORMAT(RG32_UINT, RG(32), CHANNEL_UINT),
    FORMAT(RG32_SINT, RG(32), CHANNEL_SINT),
    FORMAT(RG32_FLOAT, RG(32), CHANNEL_FLOAT),
    FORMAT(RGBA8_UNORM, RGBA(8), CHANNEL_UNORM),
    FORMAT(RGBA8_UNORM_SRGB, RGBA(8), CHANNEL_UNORM, .is_srgb = true),
    FORMAT(RGBA8_SNORM, RGBA(8), CHANNEL_SNORM),
    FORMAT(RGBA8_UINT, RGBA(8), CHANNEL_UINT),
    FORMAT(RGBA8_SINT, RGBA(8), CHANNEL_SINT),
    FORMAT(RGBA16_UNORM, RGBA(16), CHANNEL_UNORM),
    FORMAT(RGBA16_SNORM, RGBA(16), CHANNEL_SNORM),
    FORMAT(RGBA16_UINT, RGBA(16), CHANNEL_UINT),
    FORMAT(RGBA16_SINT, RGBA(16), CHANNEL_SINT),
    FORMAT(RGBA16_FLOAT, RGBA(16), CHANNEL_FLOAT),
    FORMAT(RGBA32_UINT, RGBA(32), CHANNEL_UINT),
    FORMAT(RGBA32_SINT, RGBA(32), CHANNEL_SINT),
    FORMAT(RGBA32_FLOAT, RGBA(32), CHANNEL_FLOAT),
    FORMAT(BGRA8_UNORM, 4, 4, {{16, 8}, {8, 8}, {0, 8}, {24, 8}}, CHANNEL_UNORM),
    FORMAT(BGRA8_UNORM_SRGB, 4, 4, {{16, 8}, {8, 8}, {0, 8}, {24, 8}}, CHANNEL_UNORM,
           .is_srgb = true),
    FORMAT(B5G6R5_UNORM, 2, 3, {{11, 5}, {5, 6}, {0, 5}}, CHANNEL_UNORM, .is_packed = true),
    FORMAT(A1BGR5_UNORM, 2, 4, {{11, 5}, {6, 5}, {1, 5}, {0, 1}}, CHANNEL_UNORM, .is_packed = true),
    FORMAT(ABGR4_UNORM, 2, 4, {{12, 4}, {8, 4}, {4, 4}, {0, 4}}, CHANNEL_UNORM, .is_packed = true),
    FORMAT(BGR5A1_UNORM, 2, 4, {{10, 5}, {5, 5}, {0, 5}, {15, 1}}, CHANNEL_UNORM,
           .is_packed = true),
    FORMAT(RGB10A2_UNORM, 4, 4, {{0, 10}, {10, 10}, {20, 10}, {30, 2}}, CHANNEL_UNORM,
           .is_packed = true),
    FORMAT(RGB10A2_UINT, 4, 4, {{0, 10}, {10, 10}, {20, 10}, {30, 2}}, CHANNEL_UINT,
           .is_packed = true),
    FORMAT(BGR10A2_UNORM, 4, 4, {{20, 10}, {10, 10}, {0, 10}, {30, 2}}, CHANNEL_UNORM,
           .is_packed = true),
    FORMAT(RG11B10_FLOAT, 4, 3, {{0, 11}, {11, 11}, {22, 10}}, CHANNEL_SMALL_FLOAT,
           .is_packed = true),
    FORMAT(RGB9E5_FLOAT, 4, 3, {{0, 9}, {9, 9}, {18, 9}}, CHANNEL_SHARED_EXPONENT,
           .is_packed = true),
    FORMAT(DEPTH16_UNORM, R(16), CHANNEL_UNORM, .has_depth = true),
    FORMAT(DEPTH32_FLOAT, R(32), CHANNEL_FLOAT, .has_depth = true),
    FORMAT(STENCIL8, R(8), CHANNEL_UINT, .has_stencil = true),
    FORMAT(DEPTH32_FLOAT_STENCIL8, 8, 1, {{0, 32}}, CHANNEL_FLOAT, .has_depth = true,
           .has_stencil = true, .stencil_offset = 4),
    FORMAT(X32_STENCIL8, 8, 1, {{32, 8}}, CHANNEL_UINT, .has_stencil = true, .stencil_offset = 4),
};

uint32_t pw_pixel_format_size(pw_pixel_format format) {
    return pixel_format_get(format)->size;
}
