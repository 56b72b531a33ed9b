// What the bits of a texel mean. Every conversion, on every device, is driven by this one table.
#pragma once

#include "base/common.h"
#include <pewter/formats.h>

enum {
    PIXEL_FORMAT_COUNT = PW_PIXEL_FORMAT_X32_STENCIL8 + 1
};

enum channel_encoding {
    CHANNEL_UNORM,
    CHANNEL_SNORM,
    CHANNEL_UINT,
    CHANNEL_SINT,
    CHANNEL_FLOAT,           // IEEE 754, of 16 or 32 bits.
    CHANNEL_SMALL_FLOAT,     // No sign, five bits of exponent, and the rest mantissa.
    CHANNEL_SHARED_EXPONENT, // A mantissa, whose exponent is in bits 27 to 31 of the texel.
};

// Bits are counted from the least significant bit of the first byte. No channel crosses a 32-bit
// word.
struct channel {
    uint8_t offset;
    uint8_t bits; // 0 if the format lacks the channel, which then reads as 0, or as 1 for alpha.
};

// What a Mac with an Apple7 GPU can do with a format, from the Metal feature set tables. Such a Mac
// is in the Mac2 family too, which adds filtering, multisampling and resolves for 32-bit channels.
// Every format can be read, sampled, drawn into and multisampled.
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
    uint8_t size;     // In bytes.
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
};

extern const struct pixel_format pixel_formats[PIXEL_FORMAT_COUNT];

// A value that is no format gets the entry of the invalid format, whose size is 0.
static inline const struct pixel_format *pixel_format_get(pw_pixel_format format) {
    return &pixel_formats[(unsigned)format < PIXEL_FORMAT_COUNT ? format : 0];
}

static inline bool channel_encoding_is_integer(enum channel_encoding encoding) {
    return encoding == CHANNEL_UINT || encoding == CHANNEL_SINT;
}

static inline bool pixel_format_is_color(const struct pixel_format *format) {
    return format->size != 0 && !format->has_depth && !format->has_stencil;
}
