// What the example programs share: stopping on an error, and saving a picture.
#pragma once

#include <pewter/image.h>
#include <pewter/pewter.h>
#include <stdio.h>
#include <stdlib.h>

// Every call that can fail takes one of these last, and returns false or NULL after filling it in.
static pw_error error;

static inline void check(bool succeeded) {
    if (!succeeded) {
        fprintf(stderr, "%s\n", error.message);
        exit(1);
    }
}

static inline void *checked(void *object) {
    check(object != NULL);
    return object;
}

// Saves an RGBA8 texture, and returns one of its pixels as 0xAABBGGRR.
static inline uint32_t save_picture(pw_texture *texture, const char *path, uint32_t x, uint32_t y) {
    const pw_texture_descriptor *size = pw_texture_get_descriptor(texture);
    pw_image image;
    check(pw_image_create(&image, size->width, size->height, 4, PW_IMAGE_TYPE_UINT8, &error));
    check(pw_texture_get_bytes(texture, (pw_texture_region){0}, image.pixels, (pw_texel_layout){0},
                               &error));
    check(pw_image_save(&image, path, &error));
    uint32_t pixel = ((const uint32_t *)image.pixels)[y * size->width + x];
    pw_image_release(&image);
    return pixel;
}
