// Tables that convert as base/formats/texel.h does for sRGB, with one lookup.
#pragma once

#include "base/formats/pixel_format.h"

extern float cpu_srgb_decoded[256];

// For the extended-range formats: by code, and by the steps of light from -2 to 2.
extern float cpu_extended_srgb_decoded[EXTENDED_LARGEST + 1];
extern uint32_t cpu_extended_srgb_codes[4 * EXTENDED_SRGB_STEPS + 1];

// Fills a format's tables, the first time. Every texture calls it, so formats in use can rely on
// them.
void cpu_srgb_prepare(const struct pixel_format *format);
