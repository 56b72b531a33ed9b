// Converts one texel between its stored form and what a shader sees: four floats, or four integers
// for an integer format, as bits.
#pragma once

#include "base/formats/pixel_format.h"

// Neither takes a compressed format.

// A channel that the format lacks is 0, or 1 for alpha.
void texel_unpack(const struct pixel_format *format, const void *texel, uint32_t bits[4]);

// Rounds to nearest even, and clamps to what the format can hold. NaN is 0 in a normalised format.
void texel_pack(const struct pixel_format *format, const uint32_t bits[4], void *texel);

double srgb_from_linear(double linear);

// Between a byte and linear light from 0 to 1. As on Apple's GPUs, the light has 12 bits.
float srgb_decode(uint32_t code);
uint32_t srgb_encode(float linear);

// Between the code of an extended-range format's red, green or blue and what a shader sees. The
// sRGB curve is mirrored below zero.
float extended_decode(uint32_t code, bool is_srgb);
uint32_t extended_encode(float value, bool is_srgb);

// An Apple GPU rounds an extended-range value that is between two halves away from zero. This
// factor does the same, and is too small to change any other rounding.
#define EXTENDED_TIE_BREAK (1 + 0x1p-20f)

// The texel of an extended-range format that an Apple GPU's fast clear leaves. It is worked out in
// floats with ties going up, a linear colour's NaN is code 0, and the padding is zeros.
void extended_pack_fast_clear(const struct pixel_format *format, const double color[4],
                              uint32_t words[2]);

// The bits of a texel's first word that are stored as ones, and never read.
static inline uint32_t texel_padding(const struct pixel_format *format) {
    return format->encoding == CHANNEL_EXTENDED_RANGE && format->size == 4 ? 3U << 30 : 0;
}
