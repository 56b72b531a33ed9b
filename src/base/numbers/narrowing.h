// From a double to the 16-bit floating-point formats, rounding only once.
#pragma once

#include "base/numbers/floats.h"
#include <math.h>

// Going through the nearest float would round twice. Of the two floats around the value, the one
// with an odd last bit is never halfway between two 16-bit values, so rounding it again is correct.
static inline float float_rounded_to_odd(double value) {
    float nearest = (float)value;
    uint32_t toward_zero = float_to_bits(nearest) - (fabsf(nearest) > fabs(value));
    return float_from_bits(toward_zero | (nearest != value));
}

static inline uint16_t half_from_double(double value) {
    return half_from_float(float_rounded_to_odd(value));
}

static inline uint16_t bfloat_from_double(double value) {
    return bfloat_from_float(float_rounded_to_odd(value));
}
