// Converts a vertex attribute between its stored form and four floats.
#include "base/formats/texel.h"
#include "base/formats/vertex_format.h"
#include "base/numbers/floats.h"

#include <math.h>

static uint32_t encode_channel(float value, enum channel_encoding encoding, uint32_t bits) {
    if (encoding == CHANNEL_FLOAT) {
        return bits == 16 ? half_from_float(value) : float_to_bits(value);
    }
    bool is_signed = encoding == CHANNEL_SNORM || encoding == CHANNEL_SINT;
    double largest = ldexp(1, (int)bits - is_signed) - 1;
    double steps = channel_encoding_is_integer(encoding) ? value : value * largest;
    return (uint32_t)llrint(fmin(fmax(steps, is_signed ? -largest : 0), largest));
}

void vertex_pack(const struct vertex_format *format, const float values[4], void *bytes) {
    uint32_t words[4] = {0};
    for (int index = 0; index < 4; index++) {
        struct channel channel = format->channels[index];
        if (channel.bits > 0) {
            uint32_t field = encode_channel(values[index], format->encoding, channel.bits) &
                             UINT32_MAX >> (32 - channel.bits);
            words[channel.offset / 32] |= field << channel.offset % 32;
        }
    }
    memcpy(bytes, words, format->size);
}

void vertex_unpack(const struct vertex_format *format, const void *bytes, float values[4]) {
    struct pixel_format as_texel = {format->name, format->size, format->channel_count,
                                    .encoding = format->encoding, .is_packed = format->is_packed};
    memcpy(as_texel.channels, format->channels, sizeof as_texel.channels);
    uint32_t bits[4];
    texel_unpack(&as_texel, bytes, bits);
    for (int index = 0; index < 4; index++) {
        values[index] = format->encoding == CHANNEL_UINT   ? (float)bits[index]
                        : format->encoding == CHANNEL_SINT ? (float)(int32_t)bits[index]
                                                           : float_from_bits(bits[index]);
    }
}
