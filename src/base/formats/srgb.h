// The exact sRGB transfer function. texel.h has the conversions of GPUs, which round in between.
#pragma once

#include <math.h>

static inline double srgb_to_linear(double encoded) {
    return encoded <= 0.04045 ? encoded / 12.92 : pow((encoded + 0.055) / 1.055, 2.4);
}

static inline float srgb_to_linear_float(float encoded) {
    return encoded <= 0.04045F ? encoded / 12.92F : powf((encoded + 0.055F) / 1.055F, 2.4F);
}

static inline float srgb_from_linear_float(float linear) {
    return linear <= 0.0031308F ? linear * 12.92F : 1.055F * powf(linear, 1 / 2.4F) - 0.055F;
}
