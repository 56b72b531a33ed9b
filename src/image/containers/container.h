// What the readers of KTX, KTX2 and DDS files share.
//
// Every number in a file is checked against the file's length before it decides an allocation.
#pragma once

#include "base/formats/pixel_format.h"
#include "image/formats.h"
#include <pewter/texture_file.h>

// How a file's texels differ from those of the pixel format that holds them.
enum container_form {
    FORM_SAME,
    FORM_OPAQUE,   // The alpha means nothing.
    FORM_NO_ALPHA, // It is left out, so a texel is three quarters as long.
    FORM_GREY,     // Red is luminance, and green, if there is one, is alpha.
};

// The numbers that each kind of file has for a format, or 0.
struct container_format {
    pw_pixel_format format;
    uint32_t vulkan;
    uint32_t opengl;
    uint32_t direct3d;
    enum container_form form;
};

// `wanted` has one of the formats' numbers set. Returns the first row with that number, or NULL.
const struct container_format *container_find_format(struct container_format wanted);

// The first row whose texels have that size, and red, green, blue and alpha in those bits.
const struct container_format *container_find_masks(uint32_t bits, const uint32_t masks[4],
                                                    bool is_signed);

struct container {
    const struct image_input *input;
    const char *kind; // Such as "KTX2".
    pw_texture_file *file;
    pw_error *error;
    bool is_big_endian;
    enum container_form form;
};

// A header's counts. Zero means that there is no such dimension, or no array.
struct container_shape {
    uint32_t width, height, depth, layers, faces, levels;
};

bool container_read_ktx(struct container *container);
bool container_read_ktx2(struct container *container);
bool container_read_dds(struct container *container);

// Both return false.
bool container_damaged(const struct container *container, const char *reason);
bool container_lacks(const struct container *container, const char *format, ...) PRINTF_LIKE(2, 3);

// Fails unless the file has those bytes.
bool container_require(const struct container *container, uint64_t offset, uint64_t size);

// The bytes must exist.
uint32_t container_word(const struct container *container, uint64_t offset);

// Fills in the file's descriptor.
bool container_describe(struct container *container, const struct container_format *format,
                        struct container_shape shape);

// One slice of a level, as the file holds it but with no padding.
struct container_rows {
    uint64_t size, count;
};
struct container_rows container_rows_of(const struct container *container, uint32_t level);

// Takes `count` slices of a level from `bytes`, where rows are `pitch` apart.
bool container_store(const struct container *container, uint32_t level, uint32_t first_slice,
                     uint32_t count, const uint8_t *bytes, uint64_t pitch);

// KTX2's supercompression schemes.
enum {
    SCHEME_NONE,
    SCHEME_BASIS_LZ,
    SCHEME_ZSTANDARD,
    SCHEME_ZLIB,
};

// Returns exactly `size` bytes for the caller to free, or NULL.
uint8_t *container_inflate(const struct container *container, uint32_t scheme,
                           struct image_input packed, uint64_t size);
