// The 16-bit floating-point formats, and the bits of a float. Rounding is to nearest even.
#pragma once

#include "base/common.h"
#include <string.h>

static inline uint32_t float_to_bits(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline float float_from_bits(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

// No intermediate value is a denormal float, since the processor may be flushing those to zero.
static inline float half_to_float(uint16_t bits) {
    uint32_t sign = (uint32_t)(bits & 0x8000) << 16;
    uint32_t magnitude = (uint32_t)(bits & 0x7fff) << 13;
    if ((bits & 0x7c00) == 0x7c00) {
        return float_from_bits(sign | magnitude | 0x7f800000);
    }
    if ((bits & 0x7c00) == 0) {
        return float_from_bits(sign | float_to_bits((float)(bits & 0x3ff) * 0x1p-24F));
    }
    return float_from_bits(sign | (magnitude + (112U << 23)));
}

static inline uint16_t half_from_float(float value) {
    uint32_t sign = float_to_bits(value) >> 16 & 0x8000;
    uint32_t magnitude = float_to_bits(value) & 0x7fffffff;
    if (magnitude >= float_to_bits(65536.0F)) {
        return (uint16_t)(sign | (__builtin_isnan(value) ? 0x7e00 : 0x7c00));
    }
    if (magnitude < float_to_bits(0x1p-14F)) {
        // The last bit of a sum with 0.5 is worth the smallest half, so the addition rounds.
        return (uint16_t)(sign | (float_to_bits(float_from_bits(magnitude) + 0.5F) & 0x7ff));
    }
    uint32_t rounded = magnitude + 0xfff + (magnitude >> 13 & 1);
    return (uint16_t)(sign | (rounded - (112U << 23)) >> 13);
}

static inline float bfloat_to_float(uint16_t bits) {
    return float_from_bits((uint32_t)bits << 16);
}

static inline uint16_t bfloat_from_float(float value) {
    uint32_t bits = float_to_bits(value);
    if (__builtin_isnan(value)) {
        return (uint16_t)(bits >> 16 | 0x40); // Rounding could carry a NaN into infinity.
    }
    return (uint16_t)((bits + 0x7fff + (bits >> 16 & 1)) >> 16);
}
