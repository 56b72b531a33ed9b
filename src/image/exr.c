// OpenEXR, through its C core: the first part's top level, in scanlines or tiles.
//
// The image is the display window. The file holds the pixels of the data window, which may be any
// other rectangle: those outside the image are dropped, and those that it lacks are zero.
#include "base/numbers/floats.h"
#include "image/formats.h"
#include <openexr.h>
#include <string.h>

// Leaves room for overscan around the largest image.
#define MAXIMUM_DATA_SIZE (2LL * PW_IMAGE_MAX_SIZE)

struct reader {
    const struct image_input *input;
    pw_image *image;
    bool is_grey;
    exr_attr_box2i_t data_window, display_window;
    // Where the chunk being decoded starts in the image, which may be outside it.
    int64_t left, top;
};

// OpenEXR's default error handler would print to standard error.
static void ignore_message(exr_const_context_t context, exr_result_t code, const char *message) {
    (void)context;
    (void)code;
    (void)message;
}

static int64_t read_bytes(exr_const_context_t context, void *user_data, void *bytes, uint64_t count,
                          uint64_t offset, exr_stream_error_func_ptr_t report) {
    (void)context;
    (void)report;
    const struct image_input *input = ((struct reader *)user_data)->input;
    offset = MINIMUM(offset, input->size);
    count = MINIMUM(count, input->size - offset);
    memcpy(bytes, input->bytes + offset, count);
    return (int64_t)count;
}

static int64_t query_size(exr_const_context_t context, void *user_data) {
    (void)context;
    return (int64_t)((struct reader *)user_data)->input->size;
}

// Returns -1 for a channel that is not part of the picture.
static int channel_index(const struct reader *reader, const char *name) {
    const char *order = reader->is_grey ? "Y--A" : "RGBA";
    const char *found = name[0] && name[0] != '-' && !name[1] ? strchr(order, name[0]) : NULL;
    return found ? (int)(found - order) : -1;
}

static float load_sample(const uint8_t *bytes, uint16_t type) {
    union {
        uint16_t half;
        uint32_t integer;
        float single;
    } sample;
    if (type == EXR_PIXEL_HALF) {
        memcpy(&sample.half, bytes, sizeof sample.half);
        return half_to_float(sample.half);
    }
    memcpy(&sample, bytes, sizeof sample);
    return type == EXR_PIXEL_UINT ? (float)sample.integer : sample.single;
}

static void unpack_row(const struct reader *reader, const exr_coding_channel_info_t *channel,
                       const uint8_t *bytes, int64_t y) {
    const pw_image *image = reader->image;
    int index = channel_index(reader, channel->channel_name);
    if (index < 0 || y < 0 || y >= image->height) {
        return;
    }
    int copies = reader->is_grey && index == 0 && image->channels == 4 ? 3 : 1;
    int64_t end = MINIMUM(reader->left + channel->width, (int64_t)image->width);
    for (int64_t x = MAXIMUM(reader->left, 0); x < end; x++) {
        float *pixel = (float *)image->pixels + (y * image->width + x) * image->channels;
        const uint8_t *sample = bytes + (x - reader->left) * channel->bytes_per_element;
        for (int copy = 0; copy < copies; copy++) {
            pixel[index + copy] = load_sample(sample, channel->data_type);
        }
    }
}

// A decompressed chunk holds, for each row, all of one channel and then all of the next.
static exr_result_t unpack_chunk(exr_decode_pipeline_t *pipeline) {
    const struct reader *reader = pipeline->decoding_user_data;
    const exr_chunk_info_t *chunk = &pipeline->chunk;
    if (chunk->compression == EXR_COMPRESSION_NONE && chunk->packed_size < chunk->unpacked_size) {
        return EXR_ERR_CORRUPT_CHUNK;
    }
    uint64_t offset = 0;
    for (int y = 0; y < chunk->height; y++) {
        for (int c = 0; c < pipeline->channel_count; c++) {
            const exr_coding_channel_info_t *channel = &pipeline->channels[c];
            const uint8_t *row = (const uint8_t *)pipeline->unpacked_buffer + offset;
            offset += (uint64_t)channel->width * channel->bytes_per_element;
            if (offset > chunk->unpacked_size) {
                return EXR_ERR_CORRUPT_CHUNK;
            }
            unpack_row(reader, channel, row, reader->top + y);
        }
    }
    return EXR_ERR_SUCCESS;
}

static exr_result_t decode_chunk(exr_context_t context, const exr_chunk_info_t *chunk,
                                 struct reader *reader) {
    exr_decode_pipeline_t pipeline = EXR_DECODE_PIPELINE_INITIALIZER;
    exr_result_t result = exr_decoding_initialize(context, 0, chunk, &pipeline);
    if (result == EXR_ERR_SUCCESS) {
        result = exr_decoding_choose_default_routines(context, 0, &pipeline);
    }
    if (result == EXR_ERR_SUCCESS) {
        // A chunk that compression would not shorten is stored as it is. OpenEXR 3.1 forgets that
        // for B44, where it is usual: floats and integers are never compressed.
        if (chunk->packed_size == chunk->unpacked_size) {
            pipeline.decompress_fn = NULL;
        }
        pipeline.decoding_user_data = reader;
        pipeline.unpack_and_convert_fn = unpack_chunk;
        result = exr_decoding_run(context, 0, &pipeline);
    }
    exr_decoding_destroy(context, &pipeline);
    return result;
}

static int64_t width_of(exr_attr_box2i_t window) {
    return (int64_t)window.max.x - window.min.x + 1;
}

static int64_t height_of(exr_attr_box2i_t window) {
    return (int64_t)window.max.y - window.min.y + 1;
}

// A band of scanlines is treated as a tile as wide as the data window.
static exr_result_t decode_chunks(exr_context_t context, bool is_tiled, struct reader *reader) {
    const exr_attr_box2i_t data = reader->data_window;
    int32_t width = (int32_t)width_of(data);
    int32_t height = 1;
    exr_result_t result = is_tiled ? exr_get_tile_sizes(context, 0, 0, 0, &width, &height)
                                   : exr_get_scanlines_per_chunk(context, 0, &height);
    for (int y = 0; !result && y < height_of(data); y += height) {
        for (int x = 0; !result && x < width_of(data); x += width) {
            exr_chunk_info_t chunk;
            reader->left = (int64_t)data.min.x + x - reader->display_window.min.x;
            reader->top = (int64_t)data.min.y + y - reader->display_window.min.y;
            result = is_tiled
                         ? exr_read_tile_chunk_info(context, 0, x / width, y / height, 0, 0, &chunk)
                         : exr_read_scanline_chunk_info(context, 0, data.min.y + y, &chunk);
            if (result == EXR_ERR_SUCCESS) {
                result = decode_chunk(context, &chunk, reader);
            }
        }
    }
    return result;
}

// Returns 0 if the channels are not ones that can be read.
static uint32_t count_channels(const exr_attr_chlist_t *list, struct reader *reader) {
    reader->is_grey = true;
    for (int c = 0; c < list->num_channels; c++) {
        const exr_attr_chlist_entry_t *channel = &list->entries[c];
        if (channel->x_sampling != 1 || channel->y_sampling != 1) {
            return 0;
        }
        if (channel->name.length == 1 && strchr("RGB", channel->name.str[0])) {
            reader->is_grey = false;
        }
    }
    int last = -1;
    for (int c = 0; c < list->num_channels; c++) {
        last = MAXIMUM(last, channel_index(reader, list->entries[c].name.str));
    }
    return last + 1;
}

static bool read_part(exr_context_t context, struct reader *reader, pw_error *error) {
    const struct image_input *input = reader->input;
    exr_storage_t storage;
    const exr_attr_chlist_t *list;
    if (exr_get_storage(context, 0, &storage) ||
        exr_get_data_window(context, 0, &reader->data_window) ||
        exr_get_display_window(context, 0, &reader->display_window) ||
        exr_get_channels(context, 0, &list)) {
        return image_damaged(input, "OpenEXR", "its header is incomplete", error);
    }
    if (storage != EXR_STORAGE_SCANLINE && storage != EXR_STORAGE_TILED) {
        return image_unsupported(input, "OpenEXR", "deep images are not supported", error);
    }
    uint32_t channels = count_channels(list, reader);
    if (channels == 0) {
        return image_unsupported(
            input, "OpenEXR", "it needs channels named R, G, B or Y, and none subsampled", error);
    }
    if (!image_create_for(reader->image, input, width_of(reader->display_window),
                          height_of(reader->display_window), channels, PW_IMAGE_TYPE_FLOAT32,
                          error)) {
        return false;
    }
    if (MAXIMUM(width_of(reader->data_window), height_of(reader->data_window)) >
        MAXIMUM_DATA_SIZE) {
        return image_damaged(input, "OpenEXR", "its data window is too large", error);
    }
    bool is_tiled = storage == EXR_STORAGE_TILED;
    return decode_chunks(context, is_tiled, reader) == EXR_ERR_SUCCESS ||
           image_damaged(input, "OpenEXR", "its pixels are cut short or damaged", error);
}

// The attribute is found here, since OpenEXR puts a default in place of a value that it does not
// know.
static bool check_compression(const struct image_input *input, pw_error *error) {
    static const char attribute[] = "compression\0compression\0\1\0\0"; // Name, type and size.
    const uint8_t *found = memmem(input->bytes, input->size - 1, attribute, sizeof attribute);
    if (!found || found[sizeof attribute] <= EXR_COMPRESSION_B44A) {
        return true;
    }
    return image_unsupported(input, "OpenEXR",
                             found[sizeof attribute] <= EXR_COMPRESSION_DWAB
                                 ? "DWA compression is not supported; save it with ZIP or PIZ"
                                 : "compressions newer than DWA, such as HTJ2K, are not supported; "
                                   "save it with ZIP or PIZ",
                             error);
}

bool image_decode_exr(pw_image *image, const struct image_input *input, pw_error *error) {
    if (!check_compression(input, error)) {
        return false;
    }
    struct reader reader = {.input = input, .image = image};
    exr_context_initializer_t settings = EXR_DEFAULT_CONTEXT_INITIALIZER;
    settings.error_handler_fn = ignore_message;
    settings.user_data = &reader;
    settings.read_fn = read_bytes;
    settings.size_fn = query_size;
    exr_context_t context = NULL;
    if (exr_start_read(&context, "image", &settings) != EXR_ERR_SUCCESS) {
        return image_damaged(input, "OpenEXR", "its header is cut short or damaged", error);
    }
    bool decoded = read_part(context, &reader, error);
    exr_finish(&context);
    return decoded;
}

static int64_t write_bytes(exr_const_context_t context, void *stream, const void *bytes,
                           uint64_t count, uint64_t offset, exr_stream_error_func_ptr_t report) {
    (void)context;
    (void)report;
    if (fseeko(stream, (off_t)offset, SEEK_SET) != 0) {
        return -1;
    }
    return (int64_t)fwrite(bytes, 1, count, stream);
}

// A reader takes a chunk that is as long as its pixels to be uncompressed, but OpenEXR 3.1 writes
// the compressed bytes when the two lengths are equal.
static exr_result_t compress_chunk(exr_encode_pipeline_t *pipeline) {
    exr_result_t (**compress)(exr_encode_pipeline_t *) = pipeline->encoding_user_data;
    exr_result_t result = (*compress)(pipeline);
    if (result == EXR_ERR_SUCCESS && pipeline->compressed_bytes == pipeline->packed_bytes) {
        memcpy(pipeline->compressed_buffer, pipeline->packed_buffer, pipeline->packed_bytes);
    }
    return result;
}

static const char *channel_order(const pw_image *image) {
    return image->channels == 1 ? "Y" : "RGBA";
}

static exr_result_t encode_chunk(exr_context_t context, const pw_image *image, int y) {
    exr_chunk_info_t chunk;
    exr_encode_pipeline_t pipeline = EXR_ENCODE_PIPELINE_INITIALIZER;
    if (exr_write_scanline_chunk_info(context, 0, y, &chunk) ||
        exr_encoding_initialize(context, 0, &chunk, &pipeline)) {
        return EXR_ERR_OUT_OF_MEMORY;
    }
    const char *order = channel_order(image);
    for (int c = 0; c < pipeline.channel_count; c++) {
        exr_coding_channel_info_t *channel = &pipeline.channels[c];
        size_t index = strchr(order, channel->channel_name[0]) - order;
        channel->encode_from_ptr =
            (const uint8_t *)image->pixels + y * image_row_size(image) + index * sizeof(float);
        channel->user_pixel_stride = (int32_t)(image->channels * sizeof(float));
        channel->user_line_stride = (int32_t)image_row_size(image);
    }
    exr_result_t result = exr_encoding_choose_default_routines(context, 0, &pipeline);
    if (result == EXR_ERR_SUCCESS) {
        exr_result_t (*compress)(exr_encode_pipeline_t *) = pipeline.compress_fn;
        pipeline.encoding_user_data = &compress;
        pipeline.compress_fn = compress_chunk;
        result = exr_encoding_run(context, 0, &pipeline);
    }
    exr_encoding_destroy(context, &pipeline);
    return result;
}

// Full floats, so that an expected image is exactly what was computed.
static bool write_part(exr_context_t context, const pw_image *image) {
    int part = 0;
    bool failed = exr_add_part(context, NULL, EXR_STORAGE_SCANLINE, &part) ||
                  exr_initialize_required_attr_simple(context, part, (int)image->width,
                                                      (int)image->height, EXR_COMPRESSION_ZIP);
    for (uint32_t c = 0; !failed && c < image->channels; c++) {
        const char name[] = {channel_order(image)[c], '\0'};
        failed = exr_add_channel(context, part, name, EXR_PIXEL_FLOAT, EXR_PERCEPTUALLY_LOGARITHMIC,
                                 1, 1);
    }
    int32_t rows = 1;
    failed = failed || exr_write_header(context) || exr_get_scanlines_per_chunk(context, 0, &rows);
    for (int y = 0; !failed && y < (int)image->height; y += rows) {
        failed = encode_chunk(context, image, y);
    }
    return !failed;
}

bool image_encode_exr(const pw_image *image, FILE *stream) {
    exr_context_initializer_t settings = EXR_DEFAULT_CONTEXT_INITIALIZER;
    settings.error_handler_fn = ignore_message;
    settings.user_data = stream;
    settings.write_fn = write_bytes;
    settings.zip_level = 1;
    exr_context_t context = NULL;
    if (exr_start_write(&context, "image", EXR_WRITE_FILE_DIRECTLY, &settings)) {
        return false;
    }
    bool encoded = write_part(context, image);
    return exr_finish(&context) == EXR_ERR_SUCCESS && encoded;
}
