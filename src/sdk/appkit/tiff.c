// Programs pass an NSImage on as its TIFFRepresentation. That is written as plain RGBA, and only
// such a file is read back.
#include "sdk/appkit/bitmap.h"

enum {
    SHORT = 3,
    LONG = 4,
    FIELD_COUNT = 10,
};

// As TIFF 6.0 lays it out for a little-endian machine. The pixels follow.
struct __attribute__((packed)) tiff_header {
    char order[2];
    uint16_t version;
    uint32_t directory;
    uint16_t field_count;
    struct __attribute__((packed)) {
        uint16_t tag, type;
        uint32_t count, value;
    } fields[FIELD_COUNT];
    uint32_t next_directory;
    uint16_t bits[4];
};

static struct tiff_header header_for(uint32_t width, uint32_t height) {
    return (struct tiff_header){
        {'I', 'I'},
        42,
        offsetof(struct tiff_header, field_count),
        FIELD_COUNT,
        {
            {256, LONG, 1, width},
            {257, LONG, 1, height},
            {258, SHORT, 4, offsetof(struct tiff_header, bits)},
            {259, SHORT, 1, 1},                         // Not compressed.
            {262, SHORT, 1, 2},                         // RGB.
            {273, LONG, 1, sizeof(struct tiff_header)}, // Where the only strip starts.
            {277, SHORT, 1, 4},                         // Samples a pixel.
            {278, LONG, 1, height},                     // Rows a strip.
            {279, LONG, 1, 4 * width * height},         // Bytes a strip.
            {338, SHORT, 1, 2},                         // The fourth sample is straight alpha.
        },
        .bits = {8, 8, 8, 8},
    };
}

void *tiff_encode(const struct CGImage *bitmap) {
    if (!bitmap) {
        return NULL;
    }
    pw_image image = bitmap_to_image(bitmap);
    struct tiff_header header = header_for(image.width, image.height);
    void *data = SEND(void *, NATIVE_CLASS_OF(NSMutableData), "dataWithBytes:length:", &header,
                      sizeof header);
    SEND(void, data, "appendBytes:length:", image.pixels, pw_image_byte_size(&image));
    return data;
}

struct CGImage *tiff_decode(void *data) {
    size_t size;
    const struct tiff_header *header = ns_data_bytes(data, &size);
    if (size <= sizeof *header) {
        return NULL;
    }
    uint32_t width = header->fields[0].value;
    uint32_t height = header->fields[1].value;
    struct tiff_header expected = header_for(width, height);
    size -= sizeof *header;
    if (memcmp(header, &expected, sizeof expected) != 0 || size % 4 != 0 ||
        size / 4 != (size_t)width * height) {
        return NULL;
    }
    struct CGImage *bitmap = bitmap_create(NULL, width, height, 8, 32, 0, kCGImageAlphaLast);
    memcpy((void *)bitmap->provider->bytes, header + 1, size);
    return bitmap;
}
