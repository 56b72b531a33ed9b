// Converts one texel between its stored form and what a shader sees: four floats, or four integers
// for an integer format, as bits.
#pragma once

#include "base/pixel_format.h"

// A channel that the format lacks is 0, or 1 for alpha.
void texel_unpack(const struct pixel_format *format, const void *texel, uint32_t bits[4]);

// Rounds to nearest even, and clamps to what the format can hold. NaN is 0 in a normalised format.
void texel_pack(const struct pixel_format *format, const uint32_t bits[4], void *texel);

double srgb_to_linear(double encoded);
double srgb_from_linear(double linear);
