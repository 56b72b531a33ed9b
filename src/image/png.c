// PNG, through libpng. Its simplified interface is not used because that applies gamma.
#include "base/error.h"
#include "image/formats.h"
#include <png.h>
#include <string.h>

struct reader {
    const struct image_input *input;
    size_t position;
    pw_error *error;
};

static void on_error(png_structp png, png_const_charp message) {
    const struct reader *reader = png_get_error_ptr(png);
    if (reader) {
        image_damaged(reader->input, "PNG", message, reader->error);
    }
    png_longjmp(png, 1);
}

// Warnings concern chunks that are not used here, such as colour profiles.
static void on_warning(png_structp png, png_const_charp message) {
    (void)png;
    (void)message;
}

static void read_bytes(png_structp png, png_bytep bytes, size_t count) {
    struct reader *reader = png_get_io_ptr(png);
    if (count > reader->input->size - reader->position) {
        png_error(png, "the file is cut short");
    }
    memcpy(bytes, reader->input->bytes + reader->position, count);
    reader->position += count;
}

static bool read_pixels(png_structp png, png_infop info, pw_image *image, struct reader *reader) {
    png_set_read_fn(png, reader, read_bytes);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX); // Our own limit has the message.
    png_read_info(png, info);
    uint32_t width = png_get_image_width(png, info);
    uint32_t height = png_get_image_height(png, info);
    int colour_type = png_get_color_type(png, info);
    bool has_alpha =
        (colour_type & PNG_COLOR_MASK_ALPHA) || png_get_valid(png, info, PNG_INFO_tRNS);
    uint32_t channels = has_alpha ? 4 : (colour_type & PNG_COLOR_MASK_COLOR) ? 3 : 1;
    bool is_wide = png_get_bit_depth(png, info) == 16;
    if (!image_create_for(image, reader->input, width, height, channels,
                          is_wide ? PW_IMAGE_TYPE_UINT16 : PW_IMAGE_TYPE_UINT8, reader->error)) {
        return false;
    }
    png_set_expand(png);
    png_set_swap(png);
    if (has_alpha) {
        png_set_gray_to_rgb(png);
    }
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    for (int pass = 0; pass < passes; pass++) {
        for (uint32_t y = 0; y < height; y++) {
            png_read_row(png, (png_bytep)image->pixels + y * image_row_size(image), NULL);
        }
    }
    return true;
}

static bool read_guarded(png_structp png, png_infop info, pw_image *image, struct reader *reader) {
    if (setjmp(png_jmpbuf(png))) {
        return false;
    }
    return read_pixels(png, info, image, reader);
}

bool image_decode_png(pw_image *image, const struct image_input *input, pw_error *error) {
    struct reader reader = {input, 0, error};
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &reader, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    bool decoded = info ? read_guarded(png, info, image, &reader) : error_out_of_memory(error);
    png_destroy_read_struct(&png, &info, NULL);
    return decoded;
}

static void write_pixels(png_structp png, png_infop info, const pw_image *image, FILE *stream) {
    static const int colour_types[] = {
        [1] = PNG_COLOR_TYPE_GRAY, [3] = PNG_COLOR_TYPE_RGB, [4] = PNG_COLOR_TYPE_RGBA};
    png_init_io(png, stream);
    // With the default effort and all five filters, compressing takes longer than rendering.
    png_set_compression_level(png, 2);
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_UP);
    png_set_IHDR(png, info, image->width, image->height,
                 image->type == PW_IMAGE_TYPE_UINT16 ? 16 : 8, colour_types[image->channels],
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_BASE, PNG_FILTER_TYPE_BASE);
    png_write_info(png, info);
    png_set_swap(png);
    for (uint32_t y = 0; y < image->height; y++) {
        png_write_row(png, (png_const_bytep)image->pixels + y * image_row_size(image));
    }
    png_write_end(png, info);
}

static bool write_guarded(png_structp png, png_infop info, const pw_image *image, FILE *stream) {
    if (setjmp(png_jmpbuf(png))) {
        return false;
    }
    write_pixels(png, info, image, stream);
    return true;
}

bool image_encode_png(const pw_image *image, FILE *stream) {
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    bool encoded = info && write_guarded(png, info, image, stream);
    png_destroy_write_struct(&png, &info);
    return encoded;
}
