// Makes textures from images.
#include "base/memory.h"
#include "base/system/host.h"
#include "files/file.h"
#include "image/formats.h"
#include <pewter/image_texture.h>
#include <pewter/pewter.h>
#include <pewter/texture_file.h>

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

static const pw_image_texture_options defaults;

static pw_texture *upload_levels(pw_command_queue *queue, const pw_texture_file *file,
                                 const pw_image_texture_options *options, pw_error *error) {
    pw_texture_descriptor descriptor = file->descriptor;
    descriptor.label = options->label;
    descriptor.usage = options->usage;
    if (options->is_srgb) {
        descriptor.pixel_format = pw_pixel_format_with_srgb(descriptor.pixel_format, true);
    }
    if (options->generates_mipmaps || file->asks_for_mipmaps) {
        descriptor.mipmap_level_count = pw_texture_file_level_count_with_mipmaps(file);
    }
    pw_texture *texture = pw_texture_create(pw_command_queue_device(queue), &descriptor, error);
    bool is_filled = texture != NULL;
    uint32_t slices = pw_texture_file_slice_count(file);
    for (uint32_t i = 0; is_filled && i < file->descriptor.mipmap_level_count * slices; i++) {
        pw_texture_region region = {i / slices, i % slices};
        const uint8_t *level = file->levels[region.level];
        is_filled = pw_texture_replace_region(
            texture, region, level + region.slice * pw_texture_file_slice_size(file, region.level),
            (pw_texel_layout){0}, error);
    }
    if (is_filled && (descriptor.mipmap_level_count == file->descriptor.mipmap_level_count ||
                      generate_mipmaps(queue, texture, error))) {
        return texture;
    }
    pw_release(texture);
    return NULL;
}

static pw_texture *upload(pw_command_queue *queue, const pw_image *rgba,
                          const pw_image_texture_options *options, pw_error *error) {
    static const pw_pixel_format formats[] = {
        [PW_IMAGE_TYPE_UINT8] = PW_PIXEL_FORMAT_RGBA8_UNORM,
        [PW_IMAGE_TYPE_UINT16] = PW_PIXEL_FORMAT_RGBA16_UNORM,
        [PW_IMAGE_TYPE_FLOAT32] = PW_PIXEL_FORMAT_RGBA32_FLOAT,
    };
    const pw_texture_file file = {
        {.pixel_format = formats[rgba->type],
         .width = rgba->width,
         .height = rgba->height,
         .depth = 1,
         .mipmap_level_count = 1,
         .array_length = 1},
        {rgba->pixels},
    };
    return upload_levels(queue, &file, options, error);
}

pw_texture *pw_texture_create_from_image(pw_command_queue *queue, const pw_image *image,
                                         const pw_image_texture_options *options, pw_error *error) {
    HOST_CALL();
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
    size_t size = 0;
    char *bytes = file_read(path, IMAGE_FILE_LIMIT, &size, error);
    pw_texture_file file = {0};
    pw_image image = {0};
    pw_texture *texture = NULL;
    if (bytes && pw_texture_file_recognize(bytes, size)) {
        texture = pw_texture_file_decode(&file, bytes, size, path, error)
                      ? upload_levels(queue, &file, options ? options : &defaults, error)
                      : NULL;
    } else if (bytes && pw_image_decode(&image, bytes, size, path, error)) {
        texture = pw_texture_create_from_image(queue, &image, options, error);
    }
    pw_image_release(&image);
    pw_texture_file_release(&file);
    memory_free(bytes);
    return texture;
}
