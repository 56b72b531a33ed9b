// Exif's orientation: cameras store a JPEG as the sensor lay, and say how to turn it.
#include "image/formats.h"
#include <string.h>

enum {
    MARKER_EXIF = 0xe1,
    MARKER_PIXELS = 0xda,
    ORIENTATION_TAG = 0x112,
    ENTRY_SIZE = 12,
    UPRIGHT = 1,
};

// An unsigned integer in either byte order, or zero if it lies outside the data.
static uint32_t read_integer(const struct image_input *data, size_t offset, size_t size,
                             bool is_big_endian) {
    uint32_t value = 0;
    for (size_t byte = 0; offset + size <= data->size && byte < size; byte++) {
        value = value << 8 | data->bytes[offset + (is_big_endian ? byte : size - 1 - byte)];
    }
    return value;
}

// Exif data is laid out as a TIFF file is, and the tag is in its first directory.
static uint32_t find_tag(const struct image_input *tiff) {
    bool is_big_endian = read_integer(tiff, 0, 1, true) == 'M';
    size_t directory = read_integer(tiff, 4, 4, is_big_endian);
    for (size_t index = 0; index < read_integer(tiff, directory, 2, is_big_endian); index++) {
        size_t entry = directory + 2 + index * ENTRY_SIZE;
        if (read_integer(tiff, entry, 2, is_big_endian) == ORIENTATION_TAG) {
            return read_integer(tiff, entry + 8, 2, is_big_endian);
        }
    }
    return UPRIGHT;
}

static uint32_t find_orientation(const struct image_input *file) {
    static const char label[6] = "Exif\0";
    size_t at = 0;
    for (size_t length = 0; read_integer(file, at, 1, true) == 0xff; at += 2 + length) {
        uint32_t marker = read_integer(file, at + 1, 1, true);
        length = at == 0 ? 0 : read_integer(file, at + 2, 2, true);
        if (marker == MARKER_PIXELS || at + 2 + length > file->size) {
            break;
        }
        if (marker == MARKER_EXIF && length > 2 + sizeof label &&
            memcmp(file->bytes + at + 4, label, sizeof label) == 0) {
            return find_tag(&(struct image_input){file->bytes + at + 4 + sizeof label,
                                                  length - 2 - sizeof label});
        }
    }
    return UPRIGHT;
}

bool image_turn_upright(pw_image *image, const struct image_input *file, pw_error *error) {
    // How the stored picture is read. The flips are of its own axes.
    static const struct {
        bool swaps_axes, flips_x, flips_y;
    } ways[] = {
        [2] = {false, true, false}, [3] = {false, true, true}, [4] = {false, false, true},
        [5] = {true, false, false}, [6] = {true, false, true}, [7] = {true, true, true},
        [8] = {true, true, false},
    };
    uint32_t way = find_orientation(file);
    if (way <= UPRIGHT || way >= COUNT_OF(ways)) {
        return true;
    }
    bool swaps = ways[way].swaps_axes;
    pw_image turned;
    if (!pw_image_create(&turned, swaps ? image->height : image->width,
                         swaps ? image->width : image->height, image->channels, image->type,
                         error)) {
        return false;
    }
    size_t pixel_size = image_row_size(image) / image->width;
    const uint8_t *from = image->pixels;
    for (size_t row = 0; row < image->height; row++) {
        for (size_t column = 0; column < image->width; column++, from += pixel_size) {
            size_t x = ways[way].flips_x ? image->width - 1 - column : column;
            size_t y = ways[way].flips_y ? image->height - 1 - row : row;
            size_t index = swaps ? x * turned.width + y : y * turned.width + x;
            memcpy((uint8_t *)turned.pixels + index * pixel_size, from, pixel_size);
        }
    }
    pw_image_release(image);
    *image = turned;
    return true;
}
