// Makes textures from images.
#include "base/host.h"
#include "image/formats.h"
#include <pewter/image_texture.h>
#include <pewter/pewter.h>

static bool generate_mipmaps(pw_command_queue *queue, pw_texture *texture, pw_error *error) {
    pw_command_buffer *commands = pw_command_buffer_create(queue, NULL, error);
    if (!commands) {
        return false;
    }
    pw_blit_encoder *encoder = pw_blit_encoder_begin(commands, "mipmaps");
    pw_blit_encoder_generate_mipmaps(encoder, texture);
    pw_blit_encoder_end_encoding(encoder);
    bool done = pw_command_buffer_commit(commands, error) &&
                pw_command_buffer_wait_until_completed(commands, error);
    pw_release(commands);
    return done;
}

static pw_texture *upload(pw_command_queue *queue, const pw_image *rgba,
                          const pw_image_texture_options *options, pw_error *error) {
    const pw_pixel_format formats[] = {
        [PW_IMAGE_TYPE_UINT8] =
            options->is_srgb ? PW_PIXEL_FORMAT_RGBA8_UNORM_SRGB : PW_PIXEL_FORMAT_RGBA8_UNORM,
        [PW_IMAGE_TYPE_UINT16] = PW_PIXEL_FORMAT_RGBA16_UNORM,
        [PW_IMAGE_TYPE_FLOAT32] = PW_PIXEL_FORMAT_RGBA32_FLOAT,
    };
    uint32_t full_chain = 32 - __builtin_clz(MAXIMUM(rgba->width, rgba->height));
    const pw_texture_descriptor descriptor = {
        .label = options->label,
        .pixel_format = formats[rgba->type],
        .width = rgba->width,
        .height = rgba->height,
        .mipmap_level_count = options->generates_mipmaps ? full_chain : 1,
        .usage = options->usage,
    };
    pw_texture *texture = pw_texture_create(pw_command_queue_device(queue), &descriptor, error);
    if (texture &&
        pw_texture_replace_region(texture, (pw_texture_region){0}, rgba->pixels,
                                  (pw_texel_layout){0}, error) &&
        (descriptor.mipmap_level_count == 1 || generate_mipmaps(queue, texture, error))) {
        return texture;
    }
    pw_release(texture);
    return NULL;
}

pw_texture *pw_texture_create_from_image(pw_command_queue *queue, const pw_image *image,
                                         const pw_image_texture_options *options, pw_error *error) {
    HOST_CALL();
    static const pw_image_texture_options defaults;
    options = options ? options : &defaults;
    if (!image_check(image, error)) {
        return NULL;
    }
    bool decodes = options->is_srgb && image->type == PW_IMAGE_TYPE_UINT16;
    if (image->channels == 4 && !decodes) {
        return upload(queue, image, options, error);
    }
    pw_image rgba;
    pw_image_transfer transfer = decodes ? PW_IMAGE_TRANSFER_DECODE_SRGB : PW_IMAGE_TRANSFER_NONE;
    pw_texture *texture = pw_image_convert(&rgba, image, 4, image->type, transfer, error)
                              ? upload(queue, &rgba, options, error)
                              : NULL;
    pw_image_release(&rgba);
    return texture;
}

pw_texture *pw_texture_create_from_file(pw_command_queue *queue, const char *path,
                                        const pw_image_texture_options *options, pw_error *error) {
    HOST_CALL();
    pw_image image;
    pw_texture *texture = pw_image_load(&image, path, error)
                              ? pw_texture_create_from_image(queue, &image, options, error)
                              : NULL;
    pw_image_release(&image);
    return texture;
}
