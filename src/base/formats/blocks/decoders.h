// The decoder of each codec, after the Khronos Data Format Specification 1.3.
#pragma once

#include "base/formats/pixel_format.h"
#include <string.h>

enum {
    BLOCK_MAX_TEXELS = 12 * 12,
    HALF_ONE = 0x3c00,
};

// A block's texels, row by row, in its format's `decoded` format.
union block_texels {
    uint8_t bytes[BLOCK_MAX_TEXELS][4];
    uint16_t shorts[BLOCK_MAX_TEXELS * 4]; // As many for each texel as that format has room for.
};

typedef void block_decoder(const struct pixel_format *format, const uint8_t *block,
                           union block_texels *texels);

block_decoder block_decode_bc1, block_decode_bc2, block_decode_bc3, block_decode_rgtc;
block_decoder block_decode_bc6h, block_decode_bc7;
block_decoder block_decode_etc2, block_decode_etc2_punch_through, block_decode_etc2_eac,
    block_decode_eac;
block_decoder block_decode_astc, block_decode_uastc;

// ---- For the decoders

__extension__ typedef unsigned __int128 block_bits;

// Pewter runs only on little-endian processors.
static inline block_bits block_load(const uint8_t *bytes, size_t size) {
    block_bits bits = 0;
    memcpy(&bits, bytes, size);
    return bits;
}

// This function and the next read fewer than 32 bits.
static inline uint32_t block_field(block_bits bits, uint32_t first, uint32_t count) {
    return (uint32_t)(bits >> first) & ((1U << count) - 1);
}

static inline uint32_t block_take(block_bits *bits, uint32_t count) {
    uint32_t field = block_field(*bits, 0, count);
    *bits >>= count;
    return field;
}

static inline int32_t block_sign_extend(uint32_t value, uint32_t bits) {
    return (int32_t)(value << (32 - bits)) >> (32 - bits);
}

// Widens a value by repeating its bits, so that all ones stay all ones.
static inline uint32_t block_widen(uint32_t value, uint32_t from_bits, uint32_t to_bits) {
    uint32_t wide = value << (to_bits - from_bits);
    for (uint32_t filled = from_bits; filled < to_bits; filled *= 2) {
        wide |= wide >> filled;
    }
    return wide;
}

// `weight` is the share of `second`, in 64ths.
static inline int32_t block_mix(int32_t first, int32_t second, int32_t weight) {
    return ((64 - weight) * first + weight * second + 32) >> 6;
}
