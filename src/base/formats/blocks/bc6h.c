// BC6H: three channels of halves. Fourteen modes scatter the bits of up to four endpoints over the
// block, and the bits of a half are interpolated as an integer.
#include "base/formats/blocks/bptc.h"

// clang-format off
enum field { NO_FIELD, R0, G0, B0, R1, G1, B1, R2, G2, B2, R3, G3, B3, FIELD_COUNT };

// By the mode's number. The others are reserved.
static const struct mode {
    uint8_t endpoint_bits;
    uint8_t delta_bits[3]; // If not 0, the other endpoints are differences from the first.
    // Bits of a field, in the order in which the block holds them.
    struct run {
        uint8_t field, first, last;
    } runs[22];
} modes[32] = {
    [0] = {10, {5, 5, 5}, {
        {G2, 4, 4}, {B2, 4, 4}, {B3, 4, 4}, {R0, 0, 9}, {G0, 0, 9}, {B0, 0, 9}, {R1, 0, 4},
        {G3, 4, 4}, {G2, 0, 3}, {G1, 0, 4}, {B3, 0, 0}, {G3, 0, 3}, {B1, 0, 4}, {B3, 1, 1},
        {B2, 0, 3}, {R2, 0, 4}, {B3, 2, 2}, {R3, 0, 4}, {B3, 3, 3}}},
    [1] = {7, {6, 6, 6}, {
        {G2, 5, 5}, {G3, 4, 5}, {R0, 0, 6}, {B3, 0, 1}, {B2, 4, 4}, {G0, 0, 6}, {B2, 5, 5},
        {B3, 2, 2}, {G2, 4, 4}, {B0, 0, 6}, {B3, 3, 3}, {B3, 5, 4}, {R1, 0, 5}, {G2, 0, 3},
        {G1, 0, 5}, {G3, 0, 3}, {B1, 0, 5}, {B2, 0, 3}, {R2, 0, 5}, {R3, 0, 5}}},
    [2] = {11, {5, 4, 4}, {
        {R0, 0, 9}, {G0, 0, 9}, {B0, 0, 9}, {R1, 0, 4}, {R0, 10, 10}, {G2, 0, 3}, {G1, 0, 3},
        {G0, 10, 10}, {B3, 0, 0}, {G3, 0, 3}, {B1, 0, 3}, {B0, 10, 10}, {B3, 1, 1}, {B2, 0, 3},
        {R2, 0, 4}, {B3, 2, 2}, {R3, 0, 4}, {B3, 3, 3}}},
    [6] = {11, {4, 5, 4}, {
        {R0, 0, 9}, {G0, 0, 9}, {B0, 0, 9}, {R1, 0, 3}, {R0, 10, 10}, {G3, 4, 4}, {G2, 0, 3},
        {G1, 0, 4}, {G0, 10, 10}, {G3, 0, 3}, {B1, 0, 3}, {B0, 10, 10}, {B3, 1, 1}, {B2, 0, 3},
        {R2, 0, 3}, {B3, 0, 0}, {B3, 2, 2}, {R3, 0, 3}, {G2, 4, 4}, {B3, 3, 3}}},
    [10] = {11, {4, 4, 5}, {
        {R0, 0, 9}, {G0, 0, 9}, {B0, 0, 9}, {R1, 0, 3}, {R0, 10, 10}, {B2, 4, 4}, {G2, 0, 3},
        {G1, 0, 3}, {G0, 10, 10}, {B3, 0, 0}, {G3, 0, 3}, {B1, 0, 4}, {B0, 10, 10}, {B2, 0, 3},
        {R2, 0, 3}, {B3, 1, 2}, {R3, 0, 3}, {B3, 4, 3}}},
    [14] = {9, {5, 5, 5}, {
        {R0, 0, 8}, {B2, 4, 4}, {G0, 0, 8}, {G2, 4, 4}, {B0, 0, 8}, {B3, 4, 4}, {R1, 0, 4},
        {G3, 4, 4}, {G2, 0, 3}, {G1, 0, 4}, {B3, 0, 0}, {G3, 0, 3}, {B1, 0, 4}, {B3, 1, 1},
        {B2, 0, 3}, {R2, 0, 4}, {B3, 2, 2}, {R3, 0, 4}, {B3, 3, 3}}},
    [18] = {8, {6, 5, 5}, {
        {R0, 0, 7}, {G3, 4, 4}, {B2, 4, 4}, {G0, 0, 7}, {B3, 2, 2}, {G2, 4, 4}, {B0, 0, 7},
        {B3, 3, 4}, {R1, 0, 5}, {G2, 0, 3}, {G1, 0, 4}, {B3, 0, 0}, {G3, 0, 3}, {B1, 0, 4},
        {B3, 1, 1}, {B2, 0, 3}, {R2, 0, 5}, {R3, 0, 5}}},
    [22] = {8, {5, 6, 5}, {
        {R0, 0, 7}, {B3, 0, 0}, {B2, 4, 4}, {G0, 0, 7}, {G2, 5, 4}, {B0, 0, 7}, {G3, 5, 5},
        {B3, 4, 4}, {R1, 0, 4}, {G3, 4, 4}, {G2, 0, 3}, {G1, 0, 5}, {G3, 0, 3}, {B1, 0, 4},
        {B3, 1, 1}, {B2, 0, 3}, {R2, 0, 4}, {B3, 2, 2}, {R3, 0, 4}, {B3, 3, 3}}},
    [26] = {8, {5, 5, 6}, {
        {R0, 0, 7}, {B3, 1, 1}, {B2, 4, 4}, {G0, 0, 7}, {B2, 5, 5}, {G2, 4, 4}, {B0, 0, 7},
        {B3, 5, 4}, {R1, 0, 4}, {G3, 4, 4}, {G2, 0, 3}, {G1, 0, 4}, {B3, 0, 0}, {G3, 0, 3},
        {B1, 0, 5}, {B2, 0, 3}, {R2, 0, 4}, {B3, 2, 2}, {R3, 0, 4}, {B3, 3, 3}}},
    [30] = {6, {0, 0, 0}, {
        {R0, 0, 5}, {G3, 4, 4}, {B3, 0, 1}, {B2, 4, 4}, {G0, 0, 5}, {G2, 5, 5}, {B2, 5, 5},
        {B3, 2, 2}, {G2, 4, 4}, {B0, 0, 5}, {G3, 5, 5}, {B3, 3, 3}, {B3, 5, 4}, {R1, 0, 5},
        {G2, 0, 3}, {G1, 0, 5}, {G3, 0, 3}, {B1, 0, 5}, {B2, 0, 3}, {R2, 0, 5}, {R3, 0, 5}}},
    [3] = {10, {0, 0, 0}, {
        {R0, 0, 9}, {G0, 0, 9}, {B0, 0, 9}, {R1, 0, 9}, {G1, 0, 9}, {B1, 0, 9}}},
    [7] = {11, {9, 9, 9}, {
        {R0, 0, 9}, {G0, 0, 9}, {B0, 0, 9}, {R1, 0, 8}, {R0, 10, 10}, {G1, 0, 8}, {G0, 10, 10},
        {B1, 0, 8}, {B0, 10, 10}}},
    [11] = {12, {8, 8, 8}, {
        {R0, 0, 9}, {G0, 0, 9}, {B0, 0, 9}, {R1, 0, 7}, {R0, 11, 10}, {G1, 0, 7}, {G0, 11, 10},
        {B1, 0, 7}, {B0, 11, 10}}},
    [15] = {16, {4, 4, 4}, {
        {R0, 0, 9}, {G0, 0, 9}, {B0, 0, 9}, {R1, 0, 3}, {R0, 15, 10}, {G1, 0, 3}, {G0, 15, 10},
        {B1, 0, 3}, {B0, 15, 10}}},
};
// clang-format on

static void take_fields(block_bits *bits, const struct mode *mode, uint32_t fields[FIELD_COUNT]) {
    for (const struct run *run = mode->runs; run->field != NO_FIELD; run++) {
        if (run->first <= run->last) {
            fields[run->field] |= block_take(bits, run->last - run->first + 1U) << run->first;
            continue;
        }
        for (int bit = run->first; bit >= run->last; bit--) {
            fields[run->field] |= block_take(bits, 1) << bit;
        }
    }
}

// To 16 bits, with the extremes kept extreme.
static int32_t unquantize(uint32_t code, uint32_t bits, bool is_signed) {
    int32_t value = is_signed ? block_sign_extend(code, bits) : (int32_t)code;
    int32_t magnitude = value < 0 ? -value : value;
    if (bits == 16 || magnitude == 0) {
        return value;
    }
    magnitude = magnitude >= (1 << (bits - is_signed)) - 1 ? 0xffff >> is_signed
                                                           : (2 * magnitude + 1) << (15 - bits);
    return value < 0 ? -magnitude : magnitude;
}

static void take_endpoints(block_bits *bits, const struct mode *mode, bool is_signed,
                           int32_t endpoints[4][3]) {
    uint32_t fields[FIELD_COUNT] = {0};
    take_fields(bits, mode, fields);
    for (int i = 0; i < 4; i++) {
        for (int c = 0; c < 3; c++) {
            uint32_t code = fields[R0 + 3 * i + c];
            if (i > 0 && mode->delta_bits[c]) {
                code = (fields[R0 + c] + (uint32_t)block_sign_extend(code, mode->delta_bits[c])) &
                       ((1U << mode->endpoint_bits) - 1);
            }
            endpoints[i][c] = unquantize(code, mode->endpoint_bits, is_signed);
        }
    }
}

// The factor of 31/32 keeps the largest value below an infinity's bits.
static uint16_t to_half(int32_t value, bool is_signed) {
    int32_t magnitude = (value < 0 ? -value : value) * 31 >> (is_signed ? 5 : 6);
    return (uint16_t)(magnitude | (value < 0 && magnitude > 0 ? 0x8000 : 0));
}

void block_decode_bc6h(const struct pixel_format *format, const uint8_t *block,
                       union block_texels *texels) {
    bool is_signed = format->encoding == CHANNEL_FLOAT;
    block_bits bits = block_load(block, 16);
    uint32_t number = block_take(&bits, block[0] & 2 ? 5 : 2);
    bool has_two_subsets = (number & 3) != 3;
    int32_t endpoints[4][3] = {0}; // A reserved mode is black.
    if (modes[number].endpoint_bits) {
        take_endpoints(&bits, &modes[number], is_signed, endpoints);
    }
    struct bptc_partition partition =
        has_two_subsets ? bptc_partition(2, block_take(&bits, 5)) : bptc_partition(1, 0);
    uint8_t weights[16];
    bptc_take_weights(&bits, partition, has_two_subsets ? 3 : 4, weights);
    for (uint32_t i = 0; i < 16; i++) {
        size_t first = 2 * bptc_subset_of(partition, i);
        for (uint32_t c = 0; c < 3; c++) {
            texels->shorts[4 * i + c] = to_half(
                block_mix(endpoints[first][c], endpoints[first + 1][c], weights[i]), is_signed);
        }
        texels->shorts[4 * i + 3] = HALF_ONE;
    }
}
