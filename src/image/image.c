// Images in memory, and the choice of a file format for them.
#include "base/error.h"
#include "base/memory.h"
#include "base/system/host.h"
#include "files/file.h"
#include "image/formats.h"
#include <inttypes.h>
#include <pewter/texture_file.h>
#include <string.h>
#include <sys/mman.h>

#define HUGE_PAGE ((size_t)2 << 20)

struct format {
    const char *extension;
    const char *magic;
    image_decoder *decode;
    bool (*encode)(const pw_image *image, FILE *stream);
    pw_image_type stored_types[3]; // For each type of image.
    uint8_t stored_channels[5];    // For each number of channels.
};

#define U8 PW_IMAGE_TYPE_UINT8
#define U16 PW_IMAGE_TYPE_UINT16
#define F32 PW_IMAGE_TYPE_FLOAT32
static const struct format formats[] = {
    {".png", "\x89PNG", image_decode_png, image_encode_png, {U8, U16, U8}, {0, 1, 3, 3, 4}},
    {".jpg", "\xff\xd8\xff", image_decode_jpeg, image_encode_jpeg, {U8, U8, U8}, {0, 1, 3, 3, 3}},
    {".jpeg", "\xff\xd8\xff", image_decode_jpeg, image_encode_jpeg, {U8, U8, U8}, {0, 1, 3, 3, 3}},
    {".exr", "v/1\x01", image_decode_exr, image_encode_exr, {F32, F32, F32}, {0, 1, 2, 3, 4}},
    {".hdr", "#?", image_decode_radiance, image_encode_radiance, {F32, F32, F32}, {0, 3, 3, 3, 3}},
    {".npy", "\x93NUMPY", image_decode_npy, image_encode_npy, {U8, U16, F32}, {0, 1, 2, 3, 4}},
};

size_t image_row_size(const pw_image *image) {
    static const size_t component_sizes[] = {[U8] = 1, [U16] = 2, [F32] = 4};
    return (size_t)image->width * image->channels * component_sizes[image->type];
}

size_t pw_image_byte_size(const pw_image *image) {
    return image_row_size(image) * image->height;
}

static bool check_size(const char *name, int64_t width, int64_t height, pw_error *error) {
    if (MINIMUM(width, height) >= 1 && MAXIMUM(width, height) <= PW_IMAGE_MAX_SIZE) {
        return true;
    }
    return error_set(error, RULE_IMAGE_SIZE,
                     "'%s' is %" PRId64 "x%" PRId64 " pixels; each side must be from 1 to %d", name,
                     width, height, PW_IMAGE_MAX_SIZE);
}

bool image_check(const pw_image *image, pw_error *error) {
    if (image->channels < 1 || image->channels > 4 || (unsigned)image->type > F32) {
        return error_set(error, RULE_IMAGE_LAYOUT,
                         "an image has 1 to 4 channels, and one of the types of pw_image_type");
    }
    return check_size("image", image->width, image->height, error);
}

bool pw_image_create(pw_image *image, uint32_t width, uint32_t height, uint32_t channels,
                     pw_image_type type, pw_error *error) {
    pw_image created = {width, height, channels, type, NULL};
    *image = (pw_image){0};
    if (!image_check(&created, error)) {
        return false;
    }
    created.pixels = memory_allocate(height, image_row_size(&created));
    if (!created.pixels) {
        return error_out_of_memory(error);
    }
    // Asks for huge pages: with small ones, the page faults of a photograph take as long as
    // decoding it.
    size_t size = pw_image_byte_size(&created);
    size_t skipped = -(uintptr_t)created.pixels % HUGE_PAGE;
    if (size >= skipped + HUGE_PAGE) {
        madvise((char *)created.pixels + skipped, size - skipped, MADV_HUGEPAGE);
    }
    *image = created;
    return true;
}

bool image_create_for(pw_image *image, const struct image_input *input, int64_t width,
                      int64_t height, uint32_t channels, pw_image_type type, pw_error *error) {
    return check_size(input->name, width, height, error) &&
           pw_image_create(image, width, height, channels, type, error);
}

void pw_image_release(pw_image *image) {
    memory_free(image->pixels);
    *image = (pw_image){0};
}

bool image_damaged(const struct image_input *input, const char *format, const char *reason,
                   pw_error *error) {
    return error_set(error, RULE_IMAGE_DAMAGED, "cannot read '%s' as %s: %s", input->name, format,
                     reason);
}

bool image_unsupported(const struct image_input *input, const char *format, const char *reason,
                       pw_error *error) {
    return error_set(error, RULE_IMAGE_UNSUPPORTED, "cannot read '%s' as %s: %s", input->name,
                     format, reason);
}

static image_decoder *find_decoder(const void *bytes, size_t size) {
    for (const struct format *format = formats; format < formats + COUNT_OF(formats); format++) {
        size_t length = strlen(format->magic);
        if (size >= length && memcmp(bytes, format->magic, length) == 0) {
            return format->decode;
        }
    }
    return pw_texture_file_recognize(bytes, size) ? image_decode_texture_file : NULL;
}

bool pw_image_decode(pw_image *image, const void *bytes, size_t size, const char *name,
                     pw_error *error) {
    HOST_CALL();
    const struct image_input input = {bytes, size, name ? name : "image"};
    *image = (pw_image){0};
    image_decoder *decode = find_decoder(bytes, size);
    if (!decode) {
        return error_set(error, RULE_IMAGE_FORMAT, "'%s' is %s", input.name,
                         size ? "not a PNG, JPEG, OpenEXR, Radiance, KTX, DDS or .npy image"
                              : "empty");
    }
    bool decoded = decode(image, &input, error);
    if (!decoded) {
        pw_image_release(image);
    }
    return decoded;
}

static bool load(pw_image *image, const char *path, bool turns_upright, pw_error *error) {
    *image = (pw_image){0};
    size_t size = 0;
    char *bytes = file_read(path, IMAGE_FILE_LIMIT, &size, error);
    bool loaded = bytes && pw_image_decode(image, bytes, size, path, error);
    if (loaded && turns_upright &&
        !image_turn_upright(image, &(struct image_input){(const uint8_t *)bytes, size}, error)) {
        pw_image_release(image);
        loaded = false;
    }
    memory_free(bytes);
    return loaded;
}

bool pw_image_load(pw_image *image, const char *path, pw_error *error) {
    HOST_CALL();
    return load(image, path, false, error);
}

bool pw_image_load_upright(pw_image *image, const char *path, pw_error *error) {
    HOST_CALL();
    return load(image, path, true, error);
}

static const struct format *format_for_path(const char *path, pw_error *error) {
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (file_has_extension(path, formats[i].extension)) {
            return &formats[i];
        }
    }
    error_set(error, RULE_IMAGE_EXTENSION,
              "cannot write '%s': its name must end in .png, .jpg, .exr, .hdr or .npy", path);
    return NULL;
}

bool pw_image_check_output(const char *path, bool *is_linear, pw_error *error) {
    HOST_CALL();
    const struct format *format = format_for_path(path, error);
    struct file_output output;
    if (!format || !file_output_open(&output, path, error)) {
        return false;
    }
    file_output_discard(&output);
    if (is_linear) {
        *is_linear = format->stored_types[F32] == F32;
    }
    return true;
}

static bool write_image(const pw_image *image, const struct format *format, const char *path,
                        pw_error *error) {
    struct file_output output;
    if (!file_output_open(&output, path, error)) {
        return false;
    }
    if (!format->encode(image, output.stream) && !ferror(output.stream)) {
        file_output_discard(&output);
        return error_out_of_memory(error);
    }
    return file_output_commit(&output, error);
}

bool pw_image_save(const pw_image *image, const char *path, pw_error *error) {
    HOST_CALL();
    const struct format *format = format_for_path(path, error);
    if (!format || !image_check(image, error)) {
        return false;
    }
    pw_image_type type = format->stored_types[image->type];
    uint32_t channels = format->stored_channels[image->channels];
    if (type == image->type && channels == image->channels) {
        return write_image(image, format, path, error);
    }
    pw_image converted;
    bool saved =
        pw_image_convert(&converted, image, channels, type, PW_IMAGE_TRANSFER_NONE, error) &&
        write_image(&converted, format, path, error);
    pw_image_release(&converted);
    return saved;
}
