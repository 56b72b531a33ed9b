// JPEG, through libjpeg.
#include "image/formats.h"
#include <setjmp.h>

#include <jpeglib.h>

#include <jerror.h>

#define JPEG_QUALITY 95

struct failure {
    struct jpeg_error_mgr manager; // First, so that libjpeg's pointer to it is one to the whole.
    jmp_buf escape;
    char message[JMSG_LENGTH_MAX];
};

static void on_error(j_common_ptr codec) {
    struct failure *failure = (struct failure *)codec->err;
    failure->manager.format_message(codec, failure->message);
    longjmp(failure->escape, 1);
}

// After most warnings libjpeg carries on with made-up pixels, so they count as errors.
static void on_message(j_common_ptr codec, int level) {
    int code = codec->err->msg_code;
    bool is_harmless = code == JWRN_EXTRANEOUS_DATA || code == JWRN_JFIF_MAJOR;
    if (level < 0 && !is_harmless) {
        on_error(codec);
    }
}

static struct jpeg_error_mgr *prepare(struct failure *failure) {
    jpeg_std_error(&failure->manager);
    failure->manager.error_exit = on_error;
    failure->manager.emit_message = on_message;
    return &failure->manager;
}

static bool read_pixels(j_decompress_ptr codec, pw_image *image, const struct image_input *input,
                        pw_error *error) {
    struct failure *failure = (struct failure *)codec->err;
    if (setjmp(failure->escape)) {
        return image_damaged(input, "JPEG", failure->message, error);
    }
    jpeg_create_decompress(codec);
    jpeg_mem_src(codec, input->bytes, input->size);
    jpeg_read_header(codec, TRUE);
    if (codec->out_color_space != JCS_RGB && codec->out_color_space != JCS_GRAYSCALE) {
        return image_unsupported(input, "JPEG", "it is CMYK; save it as RGB", error);
    }
    if (!image_create_for(image, input, codec->image_width, codec->image_height,
                          codec->num_components, PW_IMAGE_TYPE_UINT8, error)) {
        return false;
    }
    jpeg_start_decompress(codec);
    while (codec->output_scanline < image->height) {
        JSAMPROW row = (JSAMPROW)image->pixels + codec->output_scanline * image_row_size(image);
        jpeg_read_scanlines(codec, &row, 1);
    }
    return true;
}

bool image_decode_jpeg(pw_image *image, const struct image_input *input, pw_error *error) {
    struct failure failure;
    struct jpeg_decompress_struct codec = {.err = prepare(&failure)};
    bool decoded = read_pixels(&codec, image, input, error);
    jpeg_destroy_decompress(&codec);
    return decoded;
}

static bool write_pixels(j_compress_ptr codec, const pw_image *image, FILE *stream) {
    if (setjmp(((struct failure *)codec->err)->escape)) {
        return false;
    }
    jpeg_create_compress(codec);
    jpeg_stdio_dest(codec, stream);
    codec->image_width = image->width;
    codec->image_height = image->height;
    codec->input_components = (int)image->channels;
    codec->in_color_space = image->channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(codec);
    jpeg_set_quality(codec, JPEG_QUALITY, TRUE);
    // Rendered edges are sharp, and subsampled colour would fringe them.
    codec->comp_info[0].h_samp_factor = 1;
    codec->comp_info[0].v_samp_factor = 1;
    jpeg_start_compress(codec, TRUE);
    while (codec->next_scanline < image->height) {
        JSAMPROW row = (JSAMPROW)image->pixels + codec->next_scanline * image_row_size(image);
        jpeg_write_scanlines(codec, &row, 1);
    }
    jpeg_finish_compress(codec);
    return true;
}

bool image_encode_jpeg(const pw_image *image, FILE *stream) {
    struct failure failure;
    struct jpeg_compress_struct codec = {.err = prepare(&failure)};
    bool encoded = write_pixels(&codec, image, stream);
    jpeg_destroy_compress(&codec);
    return encoded;
}
