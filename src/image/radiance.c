// Radiance RGBE files, through stb_image.
#include "image/formats.h"
#include <limits.h>
#include <stb_image.h>
#include <stb_image_write.h>
#include <string.h>

// stb_image takes the end of its input for empty runs, and reads them for ever. Here it reads
// through callbacks, which note the end and then feed it full runs until it stops.
struct reader {
    const struct image_input *input;
    size_t position;
    bool ran_out;
};

static int read_bytes(void *context, char *bytes, int wanted) {
    struct reader *reader = context;
    size_t count = MINIMUM((size_t)wanted, reader->input->size - reader->position);
    memcpy(bytes, reader->input->bytes + reader->position, count);
    reader->position += count;
    if (count == 0) {
        reader->ran_out = true;
        memset(bytes, 0xff, wanted);
        return wanted;
    }
    return (int)count;
}

static void skip_bytes(void *context, int count) {
    struct reader *reader = context;
    reader->position = MINIMUM(reader->position + count, reader->input->size);
}

static int is_at_end(void *context) {
    const struct reader *reader = context;
    return reader->position == reader->input->size;
}

bool image_decode_radiance(pw_image *image, const struct image_input *input, pw_error *error) {
    int width = 0;
    int height = 0;
    int header_size = (int)MINIMUM(input->size, INT_MAX);
    if (!stbi_info_from_memory(input->bytes, header_size, &width, &height, NULL)) {
        return image_damaged(input, "Radiance", "it is not RGBE with the top row first", error);
    }
    if (!image_create_for(image, input, width, height, 3, PW_IMAGE_TYPE_FLOAT32, error)) {
        return false;
    }
    // Runs hold at most 127 values, so a smaller file cannot be whole.
    struct reader reader = {input, 0, (size_t)width * height / 16 > input->size};
    const stbi_io_callbacks callbacks = {read_bytes, skip_bytes, is_at_end};
    float *pixels = reader.ran_out
                        ? NULL
                        : stbi_loadf_from_callbacks(&callbacks, &reader, &width, &height, NULL, 3);
    bool decoded = pixels && !reader.ran_out;
    if (decoded) {
        memcpy(image->pixels, pixels, pw_image_byte_size(image));
    }
    stbi_image_free(pixels);
    return decoded ||
           image_damaged(input, "Radiance",
                         reader.ran_out ? "the file is cut short" : stbi_failure_reason(), error);
}

static void write_bytes(void *stream, void *bytes, int count) {
    fwrite(bytes, 1, count, stream);
}

bool image_encode_radiance(const pw_image *image, FILE *stream) {
    return stbi_write_hdr_to_func(write_bytes, stream, (int)image->width, (int)image->height, 3,
                                  image->pixels);
}
