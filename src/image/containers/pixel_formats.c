// Pixel formats as Vulkan, OpenGL and Direct3D number them, which is how KTX2, KTX and DDS do.
#include "base/formats/blocks/astc_sizes.h"
#include "image/containers/container.h"

// clang-format off
#define ROW(name, ...) {PW_PIXEL_FORMAT_##name, __VA_ARGS__}
#define ASTC(width, height, number)                                                \
    ROW(ASTC_##width##X##height##_LDR, 157 + 2 * (number), 0x93b0 + (number)),     \
    ROW(ASTC_##width##X##height##_SRGB, 158 + 2 * (number), 0x93d0 + (number)),    \
    ROW(ASTC_##width##X##height##_HDR, 1000066000 + (number))

static const struct container_format formats[] = {
    ROW(A8_UNORM, 1000470001, 0x803c, 65),
    ROW(R8_UNORM, 9, 0x8229, 61),          ROW(R8_SNORM, 10, 0x8f94, 63),
    ROW(R8_UINT, 13, 0x8232, 62),          ROW(R8_SINT, 14, 0x8231, 64),
    ROW(R8_UNORM_SRGB, 15, 0x8fbd),        ROW(R8_UNORM, 0, 0x8040, 0, FORM_GREY),
    ROW(RG8_UNORM, 16, 0x822b, 49),        ROW(RG8_SNORM, 17, 0x8f95, 51),
    ROW(RG8_UINT, 20, 0x8238, 50),         ROW(RG8_SINT, 21, 0x8237, 52),
    ROW(RG8_UNORM_SRGB, 22, 0x8fbe),       ROW(RG8_UNORM, 0, 0x8045, 0, FORM_GREY),
    ROW(RGBA8_UNORM, 37, 0x8058, 28),      ROW(RGBA8_SNORM, 38, 0x8f97, 31),
    ROW(RGBA8_UINT, 41, 0x8d7c, 30),       ROW(RGBA8_SINT, 42, 0x8d8e, 32),
    ROW(RGBA8_UNORM_SRGB, 43, 0x8c43, 29), ROW(RGBA8_UNORM, 0, 0, 0, FORM_OPAQUE),
    ROW(BGRA8_UNORM, 44, 0x93a1, 87),      ROW(BGRA8_UNORM, 0, 0, 88, FORM_OPAQUE),
    ROW(BGRA8_UNORM_SRGB, 50, 0, 91),      ROW(BGRA8_UNORM_SRGB, 0, 0, 93, FORM_OPAQUE),
    ROW(R16_UNORM, 70, 0x822a, 56),        ROW(R16_SNORM, 71, 0x8f98, 58),
    ROW(R16_UINT, 74, 0x8234, 57),         ROW(R16_SINT, 75, 0x8233, 59),
    ROW(R16_FLOAT, 76, 0x822d, 54),        ROW(R16_UNORM, 0, 0x8042, 0, FORM_GREY),
    ROW(RG16_UNORM, 77, 0x822c, 35),       ROW(RG16_SNORM, 78, 0x8f99, 37),
    ROW(RG16_UINT, 81, 0x823a, 36),        ROW(RG16_SINT, 82, 0x8239, 38),
    ROW(RG16_FLOAT, 83, 0x822f, 34),
    ROW(RGBA16_UNORM, 91, 0x805b, 11),     ROW(RGBA16_SNORM, 92, 0x8f9b, 13),
    ROW(RGBA16_UINT, 95, 0x8d76, 12),      ROW(RGBA16_SINT, 96, 0x8d88, 14),
    ROW(RGBA16_FLOAT, 97, 0x881a, 10),
    ROW(R32_UINT, 98, 0x8236, 42),         ROW(R32_SINT, 99, 0x8235, 43),
    ROW(R32_FLOAT, 100, 0x822e, 41),
    ROW(RG32_UINT, 101, 0x823c, 17),       ROW(RG32_SINT, 102, 0x823b, 18),
    ROW(RG32_FLOAT, 103, 0x8230, 16),
    ROW(RGBA32_UINT, 107, 0x8d70, 3),      ROW(RGBA32_SINT, 108, 0x8d82, 4),
    ROW(RGBA32_FLOAT, 109, 0x8814, 2),

    ROW(RGBA8_UNORM, 23, 0x8051, 0, FORM_NO_ALPHA),
    ROW(RGBA8_UNORM_SRGB, 29, 0x8c41, 0, FORM_NO_ALPHA),
    ROW(BGRA8_UNORM, 30, 0x80e0, 0, FORM_NO_ALPHA),
    ROW(BGRA8_UNORM_SRGB, 36, 0, 0, FORM_NO_ALPHA),
    ROW(RGBA16_UNORM, 84, 0x8054, 0, FORM_NO_ALPHA),
    ROW(RGBA16_FLOAT, 90, 0x881b, 0, FORM_NO_ALPHA),
    ROW(RGBA32_FLOAT, 106, 0x8815, 6, FORM_NO_ALPHA),

    ROW(ABGR4_UNORM, 2, 0x8056),           ROW(B5G6R5_UNORM, 4, 0x8d62, 85),
    ROW(A1BGR5_UNORM, 6, 0x8057),          ROW(BGR5A1_UNORM, 8, 0, 86),
    ROW(BGR5A1_UNORM, 0, 0, 0, FORM_OPAQUE),
    ROW(BGR10A2_UNORM, 58),                ROW(RGB10A2_UNORM, 64, 0x8059, 24),
    ROW(RGB10A2_UINT, 68, 0x906f, 25),     ROW(RG11B10_FLOAT, 122, 0x8c3a, 26),
    ROW(RGB9E5_FLOAT, 123, 0x8c3d, 67),
    ROW(DEPTH16_UNORM, 124, 0x81a5, 55),   ROW(DEPTH32_FLOAT, 126, 0x8cac, 40),

    ROW(BC1_RGBA, 131, 0x83f0, 0, FORM_OPAQUE),
    ROW(BC1_RGBA_SRGB, 132, 0x8c4c, 0, FORM_OPAQUE),
    ROW(BC1_RGBA, 133, 0x83f1, 71),        ROW(BC1_RGBA_SRGB, 134, 0x8c4d, 72),
    ROW(BC2_RGBA, 135, 0x83f2, 74),        ROW(BC2_RGBA_SRGB, 136, 0x8c4e, 75),
    ROW(BC3_RGBA, 137, 0x83f3, 77),        ROW(BC3_RGBA_SRGB, 138, 0x8c4f, 78),
    ROW(BC4_R_UNORM, 139, 0x8dbb, 80),     ROW(BC4_R_SNORM, 140, 0x8dbc, 81),
    ROW(BC5_RG_UNORM, 141, 0x8dbd, 83),    ROW(BC5_RG_SNORM, 142, 0x8dbe, 84),
    ROW(BC6H_RGB_UFLOAT, 143, 0x8e8f, 95), ROW(BC6H_RGB_FLOAT, 144, 0x8e8e, 96),
    ROW(BC7_RGBA_UNORM, 145, 0x8e8c, 98),  ROW(BC7_RGBA_UNORM_SRGB, 146, 0x8e8d, 99),
    ROW(ETC2_RGB8, 147, 0x9274),           ROW(ETC2_RGB8_SRGB, 148, 0x9275),
    ROW(ETC2_RGB8, 0, 0x8d64), // ETC1, which ETC2 includes.
    ROW(ETC2_RGB8A1, 149, 0x9276),         ROW(ETC2_RGB8A1_SRGB, 150, 0x9277),
    ROW(EAC_RGBA8, 151, 0x9278),           ROW(EAC_RGBA8_SRGB, 152, 0x9279),
    ROW(EAC_R11_UNORM, 153, 0x9270),       ROW(EAC_R11_SNORM, 154, 0x9271),
    ROW(EAC_RG11_UNORM, 155, 0x9272),      ROW(EAC_RG11_SNORM, 156, 0x9273),
    ASTC_BLOCK_SIZES(ASTC),
};
// clang-format on

const struct container_format *container_find_format(struct container_format wanted) {
    for (const struct container_format *row = formats; row < formats + COUNT_OF(formats); row++) {
        if ((wanted.vulkan && row->vulkan == wanted.vulkan) ||
            (wanted.opengl && row->opengl == wanted.opengl) ||
            (wanted.direct3d && row->direct3d == wanted.direct3d)) {
            return row;
        }
    }
    return NULL;
}

static uint32_t mask_of(const struct container_format *row, int index) {
    if (row->form == FORM_GREY) {
        index = index == 3 ? 1 : 0;
    } else if (row->form != FORM_SAME && index == 3) {
        return 0;
    }
    struct channel channel = pixel_format_get(row->format)->channels[index];
    return (uint32_t)(((UINT64_C(1) << channel.bits) - 1) << channel.offset);
}

const struct container_format *container_find_masks(uint32_t bits, const uint32_t masks[4],
                                                    bool is_signed) {
    for (const struct container_format *row = formats; row < formats + COUNT_OF(formats); row++) {
        const struct pixel_format *format = pixel_format_get(row->format);
        bool matches = pixel_format_is_color(format) && !format->is_srgb && format->size <= 4 &&
                       format->encoding == (is_signed ? CHANNEL_SNORM : CHANNEL_UNORM) &&
                       bits == format->size * (row->form == FORM_NO_ALPHA ? 6U : 8U);
        for (int i = 0; i < 4 && matches; i++) {
            matches = mask_of(row, i) == masks[i];
        }
        if (matches) {
            return row;
        }
    }
    return NULL;
}

// In the table of formats, an sRGB format follows its linear twin.
pw_pixel_format pw_pixel_format_with_srgb(pw_pixel_format format, bool is_srgb) {
    pw_pixel_format linear = format - pixel_format_get(format)->is_srgb;
    return linear + (is_srgb && pixel_format_get(linear + 1)->is_srgb);
}
