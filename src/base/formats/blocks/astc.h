// The parts of the ASTC decoder.
#pragma once

#include "base/formats/blocks/decoders.h"

// ---- Integer sequences, which pack numbers whose range need not be a power of two

// A range is a number from 0, for 2 values, to 20, for 256.
enum {
    ASTC_SMALLEST_COLOR_RANGE = 4,
    ASTC_LARGEST_RANGE = 20,
    ASTC_MAX_SEQUENCE = 64,
};

uint32_t astc_sequence_bits(uint32_t range, uint32_t count);

// Both read from the lowest bit. Colour values run to 255, and weights to 64.
void astc_read_colors(block_bits bits, uint32_t range, uint32_t count, uint8_t *values);
void astc_read_weights(block_bits bits, uint32_t range, uint32_t count, uint8_t *weights);

// The colour value of one number, which is a digit of that base over so many plain bits.
uint8_t astc_scale_color(uint32_t base, uint32_t bits, uint32_t number);

// ---- Partitions

void astc_partition_4x4(uint32_t count, uint32_t seed, uint8_t partitions[16]);

// ---- Endpoints

struct astc_endpoints {
    int32_t colors[2][4];
    uint32_t hdr_channels; // A bit for each that is a logarithm of 12 bits. The others are bytes.
};

static inline uint32_t astc_value_count(uint32_t endpoint_mode) {
    return 2 * (endpoint_mode / 4 + 1);
}

struct astc_endpoints astc_decode_endpoints(uint32_t endpoint_mode, const uint8_t *values);
