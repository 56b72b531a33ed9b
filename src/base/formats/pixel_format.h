// What the bits of a texel mean. Every conversion, on every device, is driven by this one table.
#pragma once

#include "base/common.h"
#include <pewter/formats.h>

enum {
    PIXEL_FORMAT_COUNT = PW_PIXEL_FORMAT_BGRG422 + 1
};

enum channel_encoding {
    CHANNEL_UNORM,
    CHANNEL_SNORM,
    CHANNEL_UINT,
    CHANNEL_SINT,
    CHANNEL_FLOAT,           // IEEE 754, of 16 or 32 bits.
    CHANNEL_SMALL_FLOAT,     // No sign, five bits of exponent, and the rest mantissa.
    CHANNEL_SHARED_EXPONENT, // A mantissa, whose exponent is in bits 27 to 31 of the texel.
    CHANNEL_EXTENDED_RANGE,  // Steps of 1/510 from -0.75 to 1.25. Alpha is read as 0 to 1.
};

enum {
    EXTENDED_ZERO = 384,
    EXTENDED_STEPS = 510,
    EXTENDED_LARGEST = 1023,
    EXTENDED_SRGB_STEPS = 8192, // Linear light is a whole number of these.
};

// How a block holds its texels. base/formats/blocks/ has the decoders.
enum block_codec {
    CODEC_NONE,
    CODEC_BC1,
    CODEC_BC2,
    CODEC_BC3,
    CODEC_RGTC, // BC4 and BC5.
    CODEC_BC6H,
    CODEC_BC7,
    CODEC_ETC2,
    CODEC_ETC2_PUNCH_THROUGH,
    CODEC_ETC2_EAC,
    CODEC_EAC,
    CODEC_ASTC,
    // Pairs of texels that share their red and blue. They count as compressed too.
    CODEC_GBGR,
    CODEC_BGRG,
};

// Bits are counted from the least significant bit of the first byte. No channel crosses a 32-bit
// word. A lacking alpha that has an offset takes room there, and holds 1.
struct channel {
    uint8_t offset;
    uint8_t bits; // 0 if the format lacks the channel, which then reads as 0, or as 1 for alpha.
};

// What a Mac with an Apple7 GPU can do with a format, from the Metal feature set tables. Such a Mac
// is in the Mac2 family too, which adds filtering, multisampling and resolves for 32-bit channels.
// Every format can be read and sampled, and all but the compressed ones drawn into and
// multisampled.
enum pixel_format_capability {
    FORMAT_FILTER = 1 << 0,
    FORMAT_BLEND = 1 << 1,
    FORMAT_RESOLVE = 1 << 2,
    FORMAT_WRITE = 1 << 3,
    FORMAT_READ_WRITE_TIER_1 = 1 << 4,
    FORMAT_READ_WRITE_TIER_2 = 1 << 5,
    FORMAT_ATOMIC = 1 << 6,
    FORMAT_TEXTURE_BUFFER_READ = 1 << 7,
    FORMAT_TEXTURE_BUFFER_WRITE = 1 << 8,
};

struct pixel_format {
    const char *name; // As Swift spells it.
    uint8_t size;     // The bytes of a block, which is one texel unless the format is compressed.
    uint8_t channel_count;
    // Red, green, blue and alpha as a shader sees them. Depth, or else stencil, is red.
    struct channel channels[4];
    enum channel_encoding encoding;
    bool is_srgb;   // Applies to red, green and blue.
    bool is_packed; // Channels are not whole bytes.
    bool has_depth;
    bool has_stencil;
    uint8_t stencil_offset; // In bytes.
    uint16_t capabilities;  // enum pixel_format_capability
    uint8_t block_width, block_height;
    // A compressed format has no `channels`. Its blocks decode to texels of another format.
    enum block_codec codec;
    const struct pixel_format *decoded;
    // Of a normalised format with 16 bits for each channel, if not the largest code. Only decoded
    // formats have one, and it is at most 2^14.
    uint16_t code_of_one;
};

extern const struct pixel_format pixel_formats[PIXEL_FORMAT_COUNT];

// A value that is no format gets the entry of the invalid format, whose size is 0.
static inline const struct pixel_format *pixel_format_get(pw_pixel_format format) {
    return &pixel_formats[(unsigned)format < PIXEL_FORMAT_COUNT ? format : 0];
}

static inline bool channel_encoding_is_integer(enum channel_encoding encoding) {
    return encoding == CHANNEL_UINT || encoding == CHANNEL_SINT;
}

static inline bool pixel_format_is_compressed(const struct pixel_format *format) {
    return format->codec != CODEC_NONE;
}

static inline bool pixel_format_is_subsampled(const struct pixel_format *format) {
    return format->codec == CODEC_GBGR || format->codec == CODEC_BGRG;
}

// Colour in texels of their own, so not compressed.
static inline bool pixel_format_is_color(const struct pixel_format *format) {
    return format->size != 0 && !format->has_depth && !format->has_stencil &&
           !pixel_format_is_compressed(format);
}

// The format of the texels that shaders read.
static inline const struct pixel_format *pixel_format_decoded(const struct pixel_format *format) {
    return format->decoded ? format->decoded : format;
}

// The code that stands for 1 in a normalised channel.
static inline uint32_t pixel_format_code_of_one(const struct pixel_format *format, int channel) {
    uint32_t bits = format->channels[channel].bits - (format->encoding == CHANNEL_SNORM);
    return format->code_of_one ? format->code_of_one : (1U << bits) - 1;
}

// The bytes of tightly packed rows. The sizes are in texels.
static inline uint64_t pixel_format_image_size(const struct pixel_format *format, uint32_t width,
                                               uint32_t height) {
    return divide_rounding_up(width, format->block_width) *
           divide_rounding_up(height, format->block_height) * format->size;
}
