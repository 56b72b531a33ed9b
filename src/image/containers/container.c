// Chooses a file's reader, and checks and keeps what that finds.
#include "image/containers/container.h"

#include "base/error.h"
#include "base/formats/texel.h"
#include "base/memory.h"
#include "base/numbers/floats.h"
#include "base/system/host.h"
#include "files/file.h"
#include <pewter/device.h>
#include <stdarg.h>

static const struct reader {
    const char *kind;
    const char *magic;
    bool (*read)(struct container *container);
} readers[] = {
    {"KTX", "\xabKTX 11\xbb\r\n\x1a\n", container_read_ktx},
    {"KTX2", "\xabKTX 20\xbb\r\n\x1a\n", container_read_ktx2},
    {"DDS", "DDS ", container_read_dds},
};

bool container_damaged(const struct container *container, const char *reason) {
    return image_damaged(container->input, container->kind, reason, container->error);
}

bool container_lacks(const struct container *container, const char *format, ...) {
    char what[128];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(what, sizeof what, format, arguments);
    va_end(arguments);
    return error_set(container->error, RULE_IMAGE_UNSUPPORTED,
                     "'%s' is a %s file with %s, which is not supported", container->input->name,
                     container->kind, what);
}

bool container_require(const struct container *container, uint64_t offset, uint64_t size) {
    size_t length = container->input->size;
    return (offset <= length && size <= length - offset) ||
           container_damaged(container, "it ends too soon");
}

uint32_t container_word(const struct container *container, uint64_t offset) {
    uint32_t word;
    memcpy(&word, container->input->bytes + offset, sizeof word);
    return container->is_big_endian ? __builtin_bswap32(word) : word;
}

// ---- The shape

static const char *find_fault(struct container_shape shape) {
    uint32_t largest = MAXIMUM(shape.width, MAXIMUM(shape.height, shape.depth));
    if (shape.width == 0 || (shape.depth && !shape.height)) {
        return "it has no texels";
    }
    if (shape.faces != 1 && (shape.faces != 6 || shape.width != shape.height || shape.depth)) {
        return "its faces are not the six squares of a cube";
    }
    if (largest > (shape.depth ? PW_MAX_TEXTURE_SIZE_3D : PW_MAX_TEXTURE_SIZE) ||
        shape.layers > PW_MAX_TEXTURE_LAYERS / shape.faces) {
        return "it is larger than any texture";
    }
    return shape.levels > 32U - __builtin_clz(largest) ? "it has too many levels for its size"
                                                       : NULL;
}

// Metal's 1D textures have neither mipmaps nor compressed formats, so a 1D file with either becomes
// a 2D texture of one row.
static pw_texture_type type_of(struct container_shape shape, const struct pixel_format *format) {
    if (shape.depth) {
        return PW_TEXTURE_TYPE_3D;
    }
    if (shape.faces == 6) {
        return shape.layers ? PW_TEXTURE_TYPE_CUBE_ARRAY : PW_TEXTURE_TYPE_CUBE;
    }
    if (!shape.height && shape.levels <= 1 && pixel_format_is_color(format)) {
        return shape.layers ? PW_TEXTURE_TYPE_1D_ARRAY : PW_TEXTURE_TYPE_1D;
    }
    return shape.layers ? PW_TEXTURE_TYPE_2D_ARRAY : PW_TEXTURE_TYPE_2D;
}

bool container_describe(struct container *container, const struct container_format *format,
                        struct container_shape shape) {
    const char *fault = find_fault(shape);
    if (fault) {
        return container_damaged(container, fault);
    }
    if (shape.depth && shape.layers) {
        return container_lacks(container, "an array of 3D textures");
    }
    const struct pixel_format *texels = pixel_format_get(format->format);
    pw_texture_descriptor *descriptor = &container->file->descriptor;
    *descriptor = (pw_texture_descriptor){
        .texture_type = type_of(shape, texels),
        .pixel_format = format->format,
        .width = shape.width,
        .height = MAXIMUM(shape.height, 1U),
        .depth = MAXIMUM(shape.depth, 1U),
        .mipmap_level_count = MAXIMUM(shape.levels, 1U),
        .sample_count = 1,
        .array_length = MAXIMUM(shape.layers, 1U),
    };
    container->form = format->form;
    if (format->form == FORM_GREY) {
        descriptor->swizzle[1] = descriptor->swizzle[2] = PW_TEXTURE_SWIZZLE_RED;
        descriptor->swizzle[3] =
            texels->channel_count == 2 ? PW_TEXTURE_SWIZZLE_GREEN : PW_TEXTURE_SWIZZLE_ONE;
    } else if (format->form == FORM_OPAQUE) {
        descriptor->swizzle[3] = PW_TEXTURE_SWIZZLE_ONE;
    }
    return true;
}

// ---- The texels

static struct container_rows rows_in_memory(const pw_texture_file *file, uint32_t level) {
    const pw_texture_descriptor *descriptor = &file->descriptor;
    const struct pixel_format *format = pixel_format_get(descriptor->pixel_format);
    return (struct container_rows){
        pixel_format_image_size(format, MAXIMUM(descriptor->width >> level, 1U), 1),
        divide_rounding_up(MAXIMUM(descriptor->height >> level, 1U), format->block_height) *
            MAXIMUM(descriptor->depth >> level, 1U)};
}

struct container_rows container_rows_of(const struct container *container, uint32_t level) {
    struct container_rows rows = rows_in_memory(container->file, level);
    rows.size = container->form == FORM_NO_ALPHA ? rows.size / 4 * 3 : rows.size;
    return rows;
}

uint32_t pw_texture_file_slice_count(const pw_texture_file *file) {
    pw_texture_type type = file->descriptor.texture_type;
    bool is_cube = type == PW_TEXTURE_TYPE_CUBE || type == PW_TEXTURE_TYPE_CUBE_ARRAY;
    return file->descriptor.array_length * (is_cube ? 6 : 1);
}

uint64_t pw_texture_file_slice_size(const pw_texture_file *file, uint32_t level) {
    if (level >= file->descriptor.mipmap_level_count) {
        return 0;
    }
    struct container_rows rows = rows_in_memory(file, level);
    return rows.size * rows.count;
}

uint32_t pw_texture_file_level_count_with_mipmaps(const pw_texture_file *file) {
    const pw_texture_descriptor *descriptor = &file->descriptor;
    const struct pixel_format *format = pixel_format_get(descriptor->pixel_format);
    bool can_generate = descriptor->mipmap_level_count == 1 && pixel_format_is_color(format) &&
                        (format->capabilities & FORMAT_FILTER) &&
                        descriptor->texture_type != PW_TEXTURE_TYPE_1D &&
                        descriptor->texture_type != PW_TEXTURE_TYPE_1D_ARRAY;
    return can_generate
               ? 32U - __builtin_clz(descriptor->width | descriptor->height | descriptor->depth)
               : descriptor->mipmap_level_count;
}

static void add_alpha(const struct pixel_format *format, const uint8_t *from, uint8_t *to,
                      uint64_t size) {
    uint8_t texel[16];
    texel_pack(format, (uint32_t[4]){[3] = float_to_bits(1)}, texel);
    size_t color_size = (size_t)format->size / 4 * 3;
    for (const uint8_t *end = to + size; to < end; to += format->size, from += color_size) {
        memcpy(texel, from, color_size);
        memcpy(to, texel, format->size);
    }
}

bool container_store(const struct container *container, uint32_t level, uint32_t first_slice,
                     uint32_t count, const uint8_t *bytes, uint64_t pitch) {
    pw_texture_file *file = container->file;
    struct container_rows rows = rows_in_memory(file, level);
    if (!file->levels[level]) {
        file->levels[level] =
            memory_allocate(pw_texture_file_slice_count(file), rows.size * rows.count);
    }
    if (!file->levels[level]) {
        return error_out_of_memory(container->error);
    }
    uint8_t *to = (uint8_t *)file->levels[level] + first_slice * rows.count * rows.size;
    for (uint64_t row = 0; row < count * rows.count; row++, bytes += pitch, to += rows.size) {
        if (container->form == FORM_NO_ALPHA) {
            add_alpha(pixel_format_get(file->descriptor.pixel_format), bytes, to, rows.size);
        } else {
            memcpy(to, bytes, rows.size);
        }
    }
    return true;
}

// ---- Files

static const struct reader *find_reader(const void *bytes, size_t size) {
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        size_t length = strlen(readers[i].magic);
        if (size >= length && memcmp(bytes, readers[i].magic, length) == 0) {
            return &readers[i];
        }
    }
    return NULL;
}

bool pw_texture_file_recognize(const void *bytes, size_t size) {
    return find_reader(bytes, size) != NULL;
}

bool pw_texture_file_decode(pw_texture_file *file, const void *bytes, size_t size, const char *name,
                            pw_error *error) {
    HOST_CALL();
    const struct image_input input = {bytes, size, name ? name : "texture"};
    const struct reader *reader = find_reader(bytes, size);
    *file = (pw_texture_file){0};
    if (!reader) {
        return error_set(error, RULE_IMAGE_FORMAT, "'%s' is %s", input.name,
                         size ? "not a KTX, KTX2 or DDS file" : "empty");
    }
    bool is_read = reader->read(&(struct container){&input, reader->kind, file, error});
    if (!is_read) {
        pw_texture_file_release(file);
    }
    return is_read;
}

bool pw_texture_file_load(pw_texture_file *file, const char *path, pw_error *error) {
    HOST_CALL();
    *file = (pw_texture_file){0};
    size_t size = 0;
    char *bytes = file_read(path, IMAGE_FILE_LIMIT, &size, error);
    bool is_loaded = bytes && pw_texture_file_decode(file, bytes, size, path, error);
    memory_free(bytes);
    return is_loaded;
}

void pw_texture_file_release(pw_texture_file *file) {
    for (size_t i = 0; i < COUNT_OF(file->levels); i++) {
        memory_free(file->levels[i]);
    }
    *file = (pw_texture_file){0};
}
