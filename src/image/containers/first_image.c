// A texture file as an image: the first slice or depth of its largest level.
#include "image/containers/container.h"

#include "base/error.h"
#include "base/formats/blocks/blocks.h"
#include "base/formats/texel.h"
#include "base/memory.h"
#include "base/numbers/floats.h"

static void swizzle_texel(const pw_texture_swizzle swizzle[4], const uint32_t bits[4],
                          float color[4]) {
    for (int i = 0; i < 4; i++) {
        pw_texture_swizzle source =
            swizzle[i] ? swizzle[i] : (pw_texture_swizzle)(PW_TEXTURE_SWIZZLE_RED + i);
        color[i] = source >= PW_TEXTURE_SWIZZLE_RED
                       ? float_from_bits(bits[source - PW_TEXTURE_SWIZZLE_RED])
                       : (float)(source == PW_TEXTURE_SWIZZLE_ONE);
    }
}

// As from any other file, the values are the stored ones, with no sRGB decoding.
static void fill_image(pw_image *image, const pw_texture_descriptor *descriptor,
                       const uint8_t *texels) {
    struct pixel_format format = *pixel_format_decoded(pixel_format_get(descriptor->pixel_format));
    format.is_srgb = false;
    const struct pixel_format *stored =
        pixel_format_get(image->type == PW_IMAGE_TYPE_UINT8 ? PW_PIXEL_FORMAT_RGBA8_UNORM
                                                            : PW_PIXEL_FORMAT_RGBA32_FLOAT);
    for (size_t i = 0; i < (size_t)image->width * image->height; i++) {
        uint32_t bits[4];
        float color[4];
        texel_unpack(&format, texels + i * format.size, bits);
        swizzle_texel(descriptor->swizzle, bits, color);
        memcpy(bits, color, sizeof bits);
        texel_pack(stored, bits, (uint8_t *)image->pixels + i * stored->size);
    }
}

static bool convert(pw_image *image, const pw_texture_file *file, const struct image_input *input,
                    pw_error *error) {
    const pw_texture_descriptor *descriptor = &file->descriptor;
    const struct pixel_format *format = pixel_format_get(descriptor->pixel_format);
    const struct pixel_format *decoded = pixel_format_decoded(format);
    if (channel_encoding_is_integer(format->encoding)) {
        return error_set(error, RULE_IMAGE_FORMAT,
                         "'%s' is a texture of integers, and not an image", input->name);
    }
    bool has_bytes = decoded->encoding == CHANNEL_UNORM && decoded->channels[0].bits <= 8;
    if (!image_create_for(image, input, descriptor->width, descriptor->height, 4,
                          has_bytes ? PW_IMAGE_TYPE_UINT8 : PW_IMAGE_TYPE_FLOAT32, error)) {
        return false;
    }
    if (!pixel_format_is_compressed(format)) {
        fill_image(image, descriptor, file->levels[0]);
        return true;
    }
    size_t row_size = (size_t)image->width * decoded->size;
    uint8_t *texels = memory_allocate(image->height, row_size);
    if (!texels) {
        return error_out_of_memory(error);
    }
    blocks_decode((struct block_plane){format, file->levels[0], image->width},
                  (struct block_window){0, 0, image->width, image->height}, texels, row_size);
    fill_image(image, descriptor, texels);
    memory_free(texels);
    return true;
}

bool image_decode_texture_file(pw_image *image, const struct image_input *input, pw_error *error) {
    pw_texture_file file;
    bool is_decoded =
        pw_texture_file_decode(&file, input->bytes, input->size, input->name, error) &&
        convert(image, &file, input, error);
    pw_texture_file_release(&file);
    return is_decoded;
}
