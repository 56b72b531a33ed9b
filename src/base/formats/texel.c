#include "base/formats/texel.h"

#include "base/formats/srgb.h"
#include "base/numbers/floats.h"
#include <math.h>

enum {
    SMALL_EXPONENT_BITS = 5,
    SMALL_EXPONENT_BIAS = 15,
    SHARED_EXPONENT_OFFSET = 27,
    SHARED_MANTISSA_BITS = 9,
};

static double srgb_curve(double linear, double exponent) {
    return linear <= 0.0031308 ? linear * 12.92 : 1.055 * pow(linear, exponent) - 0.055;
}

double srgb_from_linear(double linear) {
    return srgb_curve(linear, 1 / 2.4);
}

// With 1/2.4 cut to five digits, the curve has every recorded step of an Apple GPU's tables, of 8
// bits and of 10. The exact exponent misses 36 of those 894.
static double tabled_srgb_from_linear(double linear) {
    return srgb_curve(linear, 0.41666);
}

enum {
    SRGB_LINEAR_STEPS = 4095
};

float srgb_decode(uint32_t code) {
    return (float)(round(srgb_to_linear(code / 255.0) * SRGB_LINEAR_STEPS) / SRGB_LINEAR_STEPS);
}

uint32_t srgb_encode(float linear) {
    double light = round((double)linear * SRGB_LINEAR_STEPS) / SRGB_LINEAR_STEPS;
    return (uint32_t)lround(tabled_srgb_from_linear(light) * 255);
}

static float clamp_or_zero(float value, float low, float high) {
    return isnan(value) ? 0 : CLAMP(value, low, high);
}

float extended_decode(uint32_t code, bool is_srgb) {
    double value = ((double)code - EXTENDED_ZERO) / EXTENDED_STEPS;
    double steps = round(srgb_to_linear(fabs(value)) * EXTENDED_SRGB_STEPS);
    return (float)(is_srgb ? copysign(steps / EXTENDED_SRGB_STEPS, value) : value);
}

uint32_t extended_encode(float value, bool is_srgb) {
    double encoded = clamp_or_zero(value, -2, 2);
    if (is_srgb) {
        double light = rint(fabs(encoded) * EXTENDED_SRGB_STEPS) / EXTENDED_SRGB_STEPS;
        encoded = copysign(tabled_srgb_from_linear(light), encoded);
    }
    long code = lrint(encoded * EXTENDED_STEPS) + EXTENDED_ZERO;
    return (uint32_t)CLAMP(code, 0, EXTENDED_LARGEST);
}

static uint32_t extended_encode_in_floats(float value, bool is_srgb) {
    float light = isnan(value) ? 0 : fabsf(value);
    float curved = srgb_from_linear_float(light);
    float raised =
        (is_srgb ? copysignf(curved, value) : value) + (float)EXTENDED_ZERO / EXTENDED_STEPS;
    return (uint32_t)roundf(clamp_or_zero(raised * EXTENDED_STEPS, 0, EXTENDED_LARGEST));
}

void extended_pack_fast_clear(const struct pixel_format *format, const double color[4],
                              uint32_t words[2]) {
    words[0] = words[1] = 0;
    for (int c = 0; c < format->channel_count; c++) {
        uint32_t code =
            c < 3 ? extended_encode_in_floats((float)color[c], format->is_srgb)
                  : extended_encode_in_floats(clamp_or_zero((float)color[c], 0, 1), false);
        words[format->channels[c].offset / 32] |= code << format->channels[c].offset % 32;
    }
}

static uint32_t largest_code(struct channel channel) {
    return UINT32_MAX >> (32 - channel.bits);
}

static uint32_t unpack_channel(const struct pixel_format *format, int index,
                               const uint32_t *words) {
    struct channel channel = format->channels[index];
    uint32_t largest = largest_code(channel);
    uint32_t code = words[channel.offset / 32] >> channel.offset % 32 & largest;
    int32_t signed_code = (int32_t)(code << (32 - channel.bits)) >> (32 - channel.bits);
    switch (format->encoding) {
    case CHANNEL_UNORM:
        return float_to_bits(format->is_srgb && index < 3
                                 ? srgb_decode(code)
                                 : (float)code / (float)pixel_format_code_of_one(format, index));
    case CHANNEL_SNORM:
        return float_to_bits(
            fmaxf((float)signed_code / (float)pixel_format_code_of_one(format, index), -1));
    case CHANNEL_UINT:
        return code;
    case CHANNEL_SINT:
        return (uint32_t)signed_code;
    case CHANNEL_FLOAT:
        return channel.bits == 32 ? code : float_to_bits(half_to_float((uint16_t)code));
    case CHANNEL_SMALL_FLOAT: // A half without its sign and its last bits.
        return float_to_bits(half_to_float((uint16_t)(code << (15 - channel.bits))));
    case CHANNEL_EXTENDED_RANGE:
        return float_to_bits(index < 3 ? extended_decode(code, format->is_srgb)
                                       : clamp_or_zero(extended_decode(code, false), 0, 1));
    default: {
        int exponent = (int)(words[0] >> SHARED_EXPONENT_OFFSET);
        return float_to_bits(
            ldexpf((float)code, exponent - SMALL_EXPONENT_BIAS - SHARED_MANTISSA_BITS));
    }
    }
}

void texel_unpack(const struct pixel_format *format, const void *texel, uint32_t bits[4]) {
    uint32_t words[4] = {0};
    memcpy(words, texel, format->size);
    uint32_t one = channel_encoding_is_integer(format->encoding) ? 1 : float_to_bits(1);
    for (int i = 0; i < 4; i++) {
        uint32_t missing = i == 3 ? one : 0;
        bits[i] = format->channels[i].bits ? unpack_channel(format, i, words) : missing;
    }
}

static uint32_t pack_small_float(float value, int mantissa_bits) {
    uint32_t infinity = 31U << mantissa_bits;
    if (isnan(value) || value == INFINITY) {
        return infinity | (isnan(value) ? 1U << (mantissa_bits - 1) : 0);
    }
    value = clamp_or_zero(value, 0, 65536);
    int exponent = value < 0x1p-14F ? 1 - SMALL_EXPONENT_BIAS : ilogbf(value);
    uint32_t mantissa = (uint32_t)lrintf(ldexpf(value, mantissa_bits - exponent));
    // The mantissa's leading one adds the last step of the exponent.
    uint32_t code = ((uint32_t)(exponent + SMALL_EXPONENT_BIAS - 1) << mantissa_bits) + mantissa;
    return MINIMUM(code, infinity - 1);
}

static uint32_t pack_shared_exponent(const uint32_t bits[4]) {
    float values[3];
    float largest = 0x1p-16F;
    for (int i = 0; i < 3; i++) {
        values[i] = clamp_or_zero(float_from_bits(bits[i]), 0, 65408);
        largest = MAXIMUM(largest, values[i]);
    }
    int exponent = ilogbf(largest) + 1;
    exponent +=
        lrintf(ldexpf(largest, SHARED_MANTISSA_BITS - exponent)) == 1 << SHARED_MANTISSA_BITS;
    uint32_t word = (uint32_t)(exponent + SMALL_EXPONENT_BIAS) << SHARED_EXPONENT_OFFSET;
    for (int i = 0; i < 3; i++) {
        uint32_t mantissa = (uint32_t)lrintf(ldexpf(values[i], SHARED_MANTISSA_BITS - exponent));
        word |= mantissa << (i * SHARED_MANTISSA_BITS);
    }
    return word;
}

static uint32_t pack_channel(const struct pixel_format *format, int index, uint32_t bits) {
    struct channel channel = format->channels[index];
    uint32_t largest = largest_code(channel);
    int32_t largest_signed = (int32_t)(largest >> 1);
    float value = float_from_bits(bits);
    switch (format->encoding) {
    case CHANNEL_UNORM:
        value = clamp_or_zero(value, 0, 1);
        if (format->is_srgb && index < 3) {
            return srgb_encode(value);
        }
        return (uint32_t)lround((double)value * largest);
    case CHANNEL_SNORM:
        return (uint32_t)lround((double)clamp_or_zero(value, -1, 1) * largest_signed) & largest;
    case CHANNEL_UINT:
        return MINIMUM(bits, largest);
    case CHANNEL_SINT:
        return (uint32_t)CLAMP((int32_t)bits, -largest_signed - 1, largest_signed) & largest;
    case CHANNEL_FLOAT:
        return channel.bits == 32 ? bits : half_from_float(value);
    case CHANNEL_EXTENDED_RANGE:
        return index < 3 ? extended_encode(value, format->is_srgb)
                         : extended_encode(clamp_or_zero(value, 0, 1), false);
    default:
        return pack_small_float(value, channel.bits - SMALL_EXPONENT_BITS);
    }
}

void texel_pack(const struct pixel_format *format, const uint32_t bits[4], void *texel) {
    uint32_t words[4] = {texel_padding(format)};
    if (format->encoding == CHANNEL_SHARED_EXPONENT) {
        words[0] = pack_shared_exponent(bits);
    } else {
        for (int i = 0; i < 4; i++) {
            struct channel channel = format->channels[i];
            if (channel.bits) {
                words[channel.offset / 32] |= pack_channel(format, i, bits[i])
                                              << channel.offset % 32;
            }
        }
    }
    memcpy(texel, words, format->size);
}
