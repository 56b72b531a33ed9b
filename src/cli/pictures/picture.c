#include "cli/pictures/picture.h"

#include "cli/inputs.h"
#include "files/file.h"
#include <pewter/commands.h>
#include <pewter/image_texture.h>

bool picture_file_is_premultiplied(const char *path) {
    return file_has_extension(path, ".exr");
}

bool picture_load(struct picture *picture, const char *path, pw_error *error) {
    cli_note_input(path);
    bool succeeded = pw_image_load_upright(&picture->image, path, error);
    picture->is_premultiplied = picture->image.type == PW_IMAGE_TYPE_FLOAT32 &&
                                picture->image.channels == 4 && picture_file_is_premultiplied(path);
    return succeeded;
}

void picture_set_premultiplied(struct picture *picture, bool is_premultiplied) {
    if (picture->is_premultiplied == is_premultiplied) {
        return;
    }
    picture->is_premultiplied = is_premultiplied;
    float *pixel = picture->image.pixels;
    for (size_t left = (size_t)picture->image.width * picture->image.height; left > 0; left--) {
        float factor = is_premultiplied ? pixel[3] : pixel[3] > 0 ? 1 / pixel[3] : 0;
        for (int channel = 0; channel < 3; channel++) {
            pixel[channel] *= factor;
        }
        pixel += 4;
    }
}

pw_texture *picture_upload_for_filter(pw_device *device, const pw_image *image, const char *label,
                                      pw_error *error) {
    bool is_linear = image->type == PW_IMAGE_TYPE_FLOAT32;
    pw_image decoded = {0};
    pw_command_queue *queue = NULL;
    if (is_linear || pw_image_convert(&decoded, image, 4, PW_IMAGE_TYPE_FLOAT32,
                                      PW_IMAGE_TRANSFER_DECODE_SRGB, error)) {
        queue = pw_command_queue_create(device, error);
    }
    const pw_image_texture_options options = {label, .generates_mipmaps = true};
    pw_texture *texture =
        queue ? pw_texture_create_from_image(queue, is_linear ? image : &decoded, &options, error)
              : NULL;
    pw_release(queue);
    pw_image_release(&decoded);
    return texture;
}

bool picture_download(pw_image *image, pw_texture *texture, pw_error *error) {
    const pw_texture_descriptor *descriptor = pw_texture_get_descriptor(texture);
    bool holds_floats = descriptor->pixel_format == PW_PIXEL_FORMAT_RGBA32_FLOAT;
    return pw_image_create(image, descriptor->width, descriptor->height, 4,
                           holds_floats ? PW_IMAGE_TYPE_FLOAT32 : PW_IMAGE_TYPE_UINT8, error) &&
           pw_texture_get_bytes(texture, (pw_texture_region){0}, image->pixels,
                                (pw_texel_layout){0}, error);
}
