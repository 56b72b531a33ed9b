// The decoder and the encoder of each image format. image.c chooses among them.
#pragma once

#include "base/common.h"
#include <pewter/image.h>
#include <stdio.h>

// The largest image as RGBA floats, and room for a header.
#define IMAGE_FILE_LIMIT ((size_t)PW_IMAGE_MAX_SIZE * PW_IMAGE_MAX_SIZE * 16 + (1 << 20))

struct image_input {
    const uint8_t *bytes;
    size_t size;
    const char *name;
};

// A decoder that fails may leave pixels in the image, for its caller to release.
typedef bool image_decoder(pw_image *image, const struct image_input *input, pw_error *error);
image_decoder image_decode_png, image_decode_jpeg, image_decode_exr, image_decode_radiance,
    image_decode_npy, image_decode_texture_file;

// An encoder is given only a type and channels that its format holds. It leaves errors of the
// stream in the stream, and returns false only when it runs out of memory.
bool image_encode_png(const pw_image *image, FILE *stream);
bool image_encode_jpeg(const pw_image *image, FILE *stream);
bool image_encode_exr(const pw_image *image, FILE *stream);
bool image_encode_radiance(const pw_image *image, FILE *stream);
bool image_encode_npy(const pw_image *image, FILE *stream);

// Turns a decoded image as its file's Exif orientation says, if it is a JPEG that has one.
bool image_turn_upright(pw_image *image, const struct image_input *file, pw_error *error);

// `pw_image_create`, for a size that a file claims.
bool image_create_for(pw_image *image, const struct image_input *input, int64_t width,
                      int64_t height, uint32_t channels, pw_image_type type, pw_error *error);

// Reports a file that breaks the rules of its format, and returns false.
bool image_damaged(const struct image_input *input, const char *format, const char *reason,
                   pw_error *error);
// The same for a valid file that uses a part of its format which Pewter does not read.
bool image_unsupported(const struct image_input *input, const char *format, const char *reason,
                       pw_error *error);

size_t image_row_size(const pw_image *image);

// Checks the size, channels and type of an image that a caller filled in.
bool image_check(const pw_image *image, pw_error *error);
