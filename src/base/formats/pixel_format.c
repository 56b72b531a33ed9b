// The table of pixel formats.
#include "base/formats/pixel_format.h"

#include "base/enum_names.h"
#include "base/formats/blocks/astc_sizes.h"

// The size, channel count and channels of a format whose channels are alike and in order.
// clang-format off
#define R(bits) (bits) / 8, 1, {{0, bits}}
#define RG(bits) (bits) / 4, 2, {{0, bits}, {bits, bits}}
#define RGBA(bits) (bits) / 2, 4, {{0, bits}, {bits, bits}, {2 * (bits), bits}, {3 * (bits), bits}}
// clang-format on

// The sets of capabilities that most formats have.
enum {
    CONTINUOUS = FORMAT_FILTER | FORMAT_BLEND | FORMAT_RESOLVE,
    STORAGE = FORMAT_WRITE | FORMAT_TEXTURE_BUFFER_READ | FORMAT_TEXTURE_BUFFER_WRITE,
    TIER_2 = STORAGE | FORMAT_READ_WRITE_TIER_2,
    TIER_1 = TIER_2 | FORMAT_READ_WRITE_TIER_1,
};

// ---- What blocks decode to, where no format of Metal's holds it exactly

// clang-format off
#define PLAIN(...) {__VA_ARGS__, .block_width = 1, .block_height = 1}
#define RGBX(bits) (bits) / 2, 3, {{0, bits}, {bits, bits}, {2 * (bits), bits}, {3 * (bits), 0}}
#define SCALED(channels, encoding, one) \
    &(const struct pixel_format)PLAIN("decoded", channels(16), encoding, .code_of_one = (one))
// clang-format on

static const struct pixel_format rgbx8 = PLAIN("decoded", RGBX(8), CHANNEL_UNORM);
static const struct pixel_format rgbx8_srgb =
    PLAIN("decoded", RGBX(8), CHANNEL_UNORM, .is_srgb = true);
static const struct pixel_format rgbx16_float = PLAIN("decoded", RGBX(16), CHANNEL_FLOAT);
static const struct pixel_format rgba12 =
    PLAIN("decoded", RGBA(16), CHANNEL_UNORM, .code_of_one = 4095);

// ---- The table

#define FORMAT(name, can, ...) \
    [PW_PIXEL_FORMAT_##name] = \
        PLAIN(NAME_OF_PW_PIXEL_FORMAT_##name, __VA_ARGS__, .capabilities = (can))

// clang-format off
#define BLOCKS(name, kind, width, height, bytes, channels, ...)                                \
    [PW_PIXEL_FORMAT_##name] = {NAME_OF_PW_PIXEL_FORMAT_##name, bytes, channels,               \
        .capabilities = FORMAT_FILTER, .block_width = (width), .block_height = (height),       \
        .codec = CODEC_##kind, .decoded = __VA_ARGS__}
#define TABLED(name) &pixel_formats[PW_PIXEL_FORMAT_##name]
#define RGBA8_BLOCKS(name, kind, bytes)                                                        \
    BLOCKS(name, kind, 4, 4, bytes, 4, TABLED(RGBA8_UNORM)),                                   \
    BLOCKS(name##_SRGB, kind, 4, 4, bytes, 4, TABLED(RGBA8_UNORM_SRGB), .is_srgb = true)
#define CHANNEL_BLOCKS(name, kind, channels, count, one, signed_one)                           \
    BLOCKS(name##_UNORM, kind, 4, 4, 8 * (count), count, SCALED(channels, CHANNEL_UNORM, one)), \
    BLOCKS(name##_SNORM, kind, 4, 4, 8 * (count), count,                                       \
           SCALED(channels, CHANNEL_SNORM, signed_one), .encoding = CHANNEL_SNORM)
#define ASTC(width, height, number)                                                            \
    BLOCKS(ASTC_##width##X##height##_LDR, ASTC, width, height, 16, 4, &rgba12),                \
    BLOCKS(ASTC_##width##X##height##_SRGB, ASTC, width, height, 16, 4,                         \
           TABLED(RGBA8_UNORM_SRGB), .is_srgb = true),                                         \
    BLOCKS(ASTC_##width##X##height##_HDR, ASTC, width, height, 16, 4, TABLED(RGBA16_FLOAT),    \
           .encoding = CHANNEL_FLOAT)
#define EXTENDED(name, ...)                                                                    \
    FORMAT(name, CONTINUOUS | FORMAT_WRITE, __VA_ARGS__, CHANNEL_EXTENDED_RANGE,               \
           .is_packed = true),                                                                 \
    FORMAT(name##_SRGB, CONTINUOUS | FORMAT_WRITE, __VA_ARGS__, CHANNEL_EXTENDED_RANGE,        \
           .is_srgb = true, .is_packed = true)
// clang-format on

const struct pixel_format pixel_formats[PIXEL_FORMAT_COUNT] = {
    FORMAT(INVALID, 0, 0),
    FORMAT(A8_UNORM, CONTINUOUS | TIER_2, 1, 1, {[3] = {0, 8}}, CHANNEL_UNORM),
    FORMAT(R8_UNORM, CONTINUOUS | TIER_2, R(8), CHANNEL_UNORM),
    FORMAT(R8_UNORM_SRGB, CONTINUOUS | FORMAT_WRITE, R(8), CHANNEL_UNORM, .is_srgb = true),
    FORMAT(R8_SNORM, CONTINUOUS | STORAGE, R(8), CHANNEL_SNORM),
    FORMAT(R8_UINT, TIER_2, R(8), CHANNEL_UINT),
    FORMAT(R8_SINT, TIER_2, R(8), CHANNEL_SINT),
    FORMAT(R16_UNORM, CONTINUOUS | STORAGE, R(16), CHANNEL_UNORM),
    FORMAT(R16_SNORM, CONTINUOUS | STORAGE, R(16), CHANNEL_SNORM),
    FORMAT(R16_UINT, TIER_2, R(16), CHANNEL_UINT),
    FORMAT(R16_SINT, TIER_2, R(16), CHANNEL_SINT),
    FORMAT(R16_FLOAT, CONTINUOUS | TIER_2, R(16), CHANNEL_FLOAT),
    FORMAT(R32_UINT, TIER_1 | FORMAT_ATOMIC, R(32), CHANNEL_UINT),
    FORMAT(R32_SINT, TIER_1 | FORMAT_ATOMIC, R(32), CHANNEL_SINT),
    FORMAT(R32_FLOAT, CONTINUOUS | TIER_1, R(32), CHANNEL_FLOAT),
    FORMAT(RG8_UNORM, CONTINUOUS | STORAGE, RG(8), CHANNEL_UNORM),
    FORMAT(RG8_UNORM_SRGB, CONTINUOUS | FORMAT_WRITE, RG(8), CHANNEL_UNORM, .is_srgb = true),
    FORMAT(RG8_SNORM, CONTINUOUS | STORAGE, RG(8), CHANNEL_SNORM),
    FORMAT(RG8_UINT, STORAGE, RG(8), CHANNEL_UINT),
    FORMAT(RG8_SINT, STORAGE, RG(8), CHANNEL_SINT),
    FORMAT(RG16_UNORM, CONTINUOUS | STORAGE, RG(16), CHANNEL_UNORM),
    FORMAT(RG16_SNORM, CONTINUOUS | STORAGE, RG(16), CHANNEL_SNORM),
    FORMAT(RG16_UINT, STORAGE, RG(16), CHANNEL_UINT),
    FORMAT(RG16_SINT, STORAGE, RG(16), CHANNEL_SINT),
    FORMAT(RG16_FLOAT, CONTINUOUS | STORAGE, RG(16), CHANNEL_FLOAT),
    FORMAT(RG32_UINT, STORAGE | FORMAT_ATOMIC, RG(32), CHANNEL_UINT),
    FORMAT(RG32_SINT, STORAGE, RG(32), CHANNEL_SINT),
    FORMAT(RG32_FLOAT, CONTINUOUS | STORAGE, RG(32), CHANNEL_FLOAT),
    FORMAT(RGBA8_UNORM, CONTINUOUS | TIER_2, RGBA(8), CHANNEL_UNORM),
    FORMAT(RGBA8_UNORM_SRGB, CONTINUOUS | FORMAT_WRITE, RGBA(8), CHANNEL_UNORM, .is_srgb = true),
    FORMAT(RGBA8_SNORM, CONTINUOUS | STORAGE, RGBA(8), CHANNEL_SNORM),
    FORMAT(RGBA8_UINT, TIER_2, RGBA(8), CHANNEL_UINT),
    FORMAT(RGBA8_SINT, TIER_2, RGBA(8), CHANNEL_SINT),
    FORMAT(RGBA16_UNORM, CONTINUOUS | STORAGE, RGBA(16), CHANNEL_UNORM),
    FORMAT(RGBA16_SNORM, CONTINUOUS | STORAGE, RGBA(16), CHANNEL_SNORM),
    FORMAT(RGBA16_UINT, TIER_2, RGBA(16), CHANNEL_UINT),
    FORMAT(RGBA16_SINT, TIER_2, RGBA(16), CHANNEL_SINT),
    FORMAT(RGBA16_FLOAT, CONTINUOUS | TIER_2, RGBA(16), CHANNEL_FLOAT),
    FORMAT(RGBA32_UINT, TIER_2, RGBA(32), CHANNEL_UINT),
    FORMAT(RGBA32_SINT, TIER_2, RGBA(32), CHANNEL_SINT),
    FORMAT(RGBA32_FLOAT, CONTINUOUS | TIER_2, RGBA(32), CHANNEL_FLOAT),
    FORMAT(BGRA8_UNORM, CONTINUOUS | FORMAT_WRITE | FORMAT_TEXTURE_BUFFER_READ, 4, 4,
           {{16, 8}, {8, 8}, {0, 8}, {24, 8}}, CHANNEL_UNORM),
    FORMAT(BGRA8_UNORM_SRGB, CONTINUOUS | FORMAT_WRITE, 4, 4, {{16, 8}, {8, 8}, {0, 8}, {24, 8}},
           CHANNEL_UNORM, .is_srgb = true),
    FORMAT(B5G6R5_UNORM, CONTINUOUS, 2, 3, {{11, 5}, {5, 6}, {0, 5}}, CHANNEL_UNORM,
           .is_packed = true),
    FORMAT(A1BGR5_UNORM, CONTINUOUS, 2, 4, {{11, 5}, {6, 5}, {1, 5}, {0, 1}}, CHANNEL_UNORM,
           .is_packed = true),
    FORMAT(ABGR4_UNORM, CONTINUOUS, 2, 4, {{12, 4}, {8, 4}, {4, 4}, {0, 4}}, CHANNEL_UNORM,
           .is_packed = true),
    FORMAT(BGR5A1_UNORM, CONTINUOUS, 2, 4, {{10, 5}, {5, 5}, {0, 5}, {15, 1}}, CHANNEL_UNORM,
           .is_packed = true),
    FORMAT(RGB10A2_UNORM, CONTINUOUS | STORAGE, 4, 4, {{0, 10}, {10, 10}, {20, 10}, {30, 2}},
           CHANNEL_UNORM, .is_packed = true),
    FORMAT(RGB10A2_UINT, STORAGE, 4, 4, {{0, 10}, {10, 10}, {20, 10}, {30, 2}}, CHANNEL_UINT,
           .is_packed = true),
    FORMAT(BGR10A2_UNORM, CONTINUOUS | FORMAT_WRITE, 4, 4, {{20, 10}, {10, 10}, {0, 10}, {30, 2}},
           CHANNEL_UNORM, .is_packed = true),
    FORMAT(RG11B10_FLOAT, CONTINUOUS | STORAGE, 4, 3, {{0, 11}, {11, 11}, {22, 10}},
           CHANNEL_SMALL_FLOAT, .is_packed = true),
    FORMAT(RGB9E5_FLOAT, CONTINUOUS | FORMAT_WRITE, 4, 3, {{0, 9}, {9, 9}, {18, 9}},
           CHANNEL_SHARED_EXPONENT, .is_packed = true),
    FORMAT(DEPTH16_UNORM, FORMAT_FILTER | FORMAT_RESOLVE, R(16), CHANNEL_UNORM, .has_depth = true),
    FORMAT(DEPTH32_FLOAT, FORMAT_FILTER | FORMAT_RESOLVE, R(32), CHANNEL_FLOAT, .has_depth = true),
    FORMAT(STENCIL8, FORMAT_RESOLVE, R(8), CHANNEL_UINT, .has_stencil = true),
    FORMAT(DEPTH32_FLOAT_STENCIL8, FORMAT_FILTER | FORMAT_RESOLVE, 8, 1, {{0, 32}}, CHANNEL_FLOAT,
           .has_depth = true, .has_stencil = true, .stencil_offset = 4),
    FORMAT(X32_STENCIL8, 0, 8, 1, {{32, 8}}, CHANNEL_UINT, .has_stencil = true,
           .stencil_offset = 4),
    EXTENDED(BGR10_XR, 4, 3, {{20, 10}, {10, 10}, {0, 10}}),
    EXTENDED(BGRA10_XR, 8, 4, {{38, 10}, {22, 10}, {6, 10}, {54, 10}}),
    RGBA8_BLOCKS(BC1_RGBA, BC1, 8),
    RGBA8_BLOCKS(BC2_RGBA, BC2, 16),
    RGBA8_BLOCKS(BC3_RGBA, BC3, 16),
    CHANNEL_BLOCKS(BC4_R, RGTC, R, 1, 255 * 64, 127 * 64),
    CHANNEL_BLOCKS(BC5_RG, RGTC, RG, 2, 255 * 64, 127 * 64),
    BLOCKS(BC6H_RGB_FLOAT, BC6H, 4, 4, 16, 3, &rgbx16_float, .encoding = CHANNEL_FLOAT),
    BLOCKS(BC6H_RGB_UFLOAT, BC6H, 4, 4, 16, 3, &rgbx16_float, .encoding = CHANNEL_SMALL_FLOAT),
    RGBA8_BLOCKS(BC7_RGBA_UNORM, BC7, 16),
    CHANNEL_BLOCKS(EAC_R11, EAC, R, 1, 2047, 1023),
    CHANNEL_BLOCKS(EAC_RG11, EAC, RG, 2, 2047, 1023),
    RGBA8_BLOCKS(EAC_RGBA8, ETC2_EAC, 16),
    BLOCKS(ETC2_RGB8, ETC2, 4, 4, 8, 3, &rgbx8),
    BLOCKS(ETC2_RGB8_SRGB, ETC2, 4, 4, 8, 3, &rgbx8_srgb, .is_srgb = true),
    RGBA8_BLOCKS(ETC2_RGB8A1, ETC2_PUNCH_THROUGH, 8),
    ASTC_BLOCK_SIZES(ASTC),
    BLOCKS(GBGR422, GBGR, 2, 1, 4, 3, &rgbx8),
    BLOCKS(BGRG422, BGRG, 2, 1, 4, 3, &rgbx8),
};

uint32_t pw_pixel_format_size(pw_pixel_format format) {
    return pixel_format_get(format)->size;
}

uint32_t pw_pixel_format_block_width(pw_pixel_format format) {
    return pixel_format_get(format)->block_width;
}

uint32_t pw_pixel_format_block_height(pw_pixel_format format) {
    return pixel_format_get(format)->block_height;
}
