// A number of a sequence is some plain bits under a digit of base 1, 3 or 5. The digits of five
// trits, or of three quints, are packed together and spread between the plain bits.
#include "base/formats/blocks/astc.h"

#include <pthread.h>

enum {
    WEIGHT_RANGE_COUNT = 12
};

// How a number is scaled to its full range: the digit times `step`, plus a pattern for each plain
// bit but the first, which mirrors the result.
struct scaling {
    uint16_t step, patterns[5];
};

static const struct range {
    uint8_t base, bits;
    struct scaling color, weight;
} ranges[ASTC_LARGEST_RANGE + 1] = {
    {1, 1},
    {3, 0},
    {1, 2},
    {5, 0},
    {3, 1, {204}, {50}},
    {1, 3},
    {5, 1, {113}, {28}},
    {3, 2, {93, {0x116}}, {23, {0x45}}},
    {1, 4},
    {5, 2, {54, {0x10c}}, {13, {0x42}}},
    {3, 3, {44, {0x85, 0x10a}}, {11, {0x21, 0x42}}},
    {1, 5},
    {5, 3, {26, {0x82, 0x105}}},
    {3, 4, {22, {0x41, 0x82, 0x104}}},
    {1, 6},
    {5, 4, {13, {0x40, 0x81, 0x102}}},
    {3, 5, {11, {0x20, 0x40, 0x81, 0x102}}},
    {1, 7},
    {5, 5, {6, {0x20, 0x40, 0x80, 0x101}}},
    {3, 6, {5, {0x10, 0x20, 0x40, 0x80, 0x101}}},
    {1, 8},
};

// By base: how many digits are packed together, and how many bits of them follow each number.
static const struct group {
    uint8_t length, packed_bits, pieces[5];
} groups[] = {[1] = {1}, [3] = {5, 8, {2, 2, 1, 2, 1}}, [5] = {3, 7, {3, 2, 2}}};

static struct {
    uint8_t digits[COUNT_OF(groups)][256][5];
    uint8_t colors[COUNT_OF(ranges)][256];
    uint8_t weights[WEIGHT_RANGE_COUNT][256];
} tables;

static void unpack_trits(uint32_t packed, uint8_t trits[5]) {
    uint32_t rest = packed & 31;
    if ((packed >> 2 & 7) == 7) {
        rest = packed >> 5 << 2 | (packed & 3);
        trits[4] = trits[3] = 2;
    } else {
        bool is_escaped = (packed >> 5 & 3) == 3;
        trits[4] = is_escaped ? 2 : packed >> 7;
        trits[3] = is_escaped ? packed >> 7 : packed >> 5 & 3;
    }
    if ((rest & 3) == 3) {
        memcpy(trits, (uint8_t[]){MINIMUM(rest >> 2 & 3, 2U), rest >> 4, 2}, 3);
    } else if ((rest >> 2 & 3) == 3) {
        memcpy(trits, (uint8_t[]){rest & 3, 2, 2}, 3);
    } else {
        memcpy(trits, (uint8_t[]){rest & 3, rest >> 2 & 3, rest >> 4}, 3);
    }
}

static void unpack_quints(uint32_t packed, uint8_t quints[3]) {
    uint32_t top = packed >> 5;
    uint32_t middle = packed >> 3 & 3;
    bool is_escaped = (packed >> 1 & 3) == 3;
    if (is_escaped && top == 0) {
        memcpy(quints, (uint8_t[]){4, 4, packed & 1 ? 4 : middle}, 3);
        return;
    }
    uint32_t low = is_escaped ? (top ^ 3) << 1 | (packed & 1) : packed & 7;
    quints[2] = is_escaped ? 4 : top;
    quints[1] = low == 5 ? 4 : middle;
    quints[0] = low == 5 ? middle : low;
}

static uint32_t scale(const struct range *range, const struct scaling *scaling, uint32_t number,
                      uint32_t result_bits) {
    if (range->base == 1) {
        return block_widen(number, range->bits, result_bits);
    }
    uint32_t sum = (number >> range->bits) * scaling->step;
    for (uint32_t bit = 1; bit < range->bits; bit++) {
        sum += (number >> bit & 1) * scaling->patterns[bit - 1];
    }
    uint32_t mirror = number & 1 ? (2U << result_bits) - 1 : 0;
    return (mirror & 1U << (result_bits - 1)) | (sum ^ mirror) >> 2;
}

static uint32_t scale_weight(const struct range *range, uint32_t number) {
    if (range->bits == 0) {
        return number * 64 / (range->base - 1U);
    }
    uint32_t weight = scale(range, &range->weight, number, 6);
    return weight + (weight > 32);
}

static void fill_tables(void) {
    for (uint32_t packed = 0; packed < 256; packed++) {
        unpack_trits(packed, tables.digits[3][packed]);
        unpack_quints(packed & 127, tables.digits[5][packed]);
    }
    for (uint32_t i = 0; i < COUNT_OF(ranges); i++) {
        const struct range *range = &ranges[i];
        for (uint32_t number = 0; number < (uint32_t)range->base << range->bits; number++) {
            tables.colors[i][number] = scale(range, &range->color, number, 8);
            if (i < WEIGHT_RANGE_COUNT) {
                tables.weights[i][number] = scale_weight(range, number);
            }
        }
    }
}

uint8_t astc_scale_color(uint32_t base, uint32_t bits, uint32_t number) {
    const struct range *range = &ranges[ASTC_LARGEST_RANGE];
    while (range->base != base || range->bits != bits) {
        range--;
    }
    return scale(range, &range->color, number, 8);
}

uint32_t astc_sequence_bits(uint32_t range, uint32_t count) {
    const struct group *group = &groups[ranges[range].base];
    return count * ranges[range].bits +
           (count * group->packed_bits + group->length - 1) / group->length;
}

static void read_sequence(block_bits bits, uint32_t range_number, uint32_t count,
                          const uint8_t scaled[256], uint8_t *values) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_tables);
    const struct range *range = &ranges[range_number];
    const struct group *group = &groups[range->base];
    // A last group that is cut short goes on with zeros.
    bits &= ((block_bits)1 << astc_sequence_bits(range_number, count)) - 1;
    for (uint32_t first = 0; first < count; first += group->length) {
        uint32_t plain[5];
        uint32_t packed = 0;
        for (uint32_t i = 0, filled = 0; i < group->length; filled += group->pieces[i++]) {
            plain[i] = block_take(&bits, range->bits);
            packed |= block_take(&bits, group->pieces[i]) << filled;
        }
        for (uint32_t i = 0; i < group->length && first + i < count; i++) {
            uint32_t digit = tables.digits[range->base][packed][i];
            values[first + i] = scaled[digit << range->bits | plain[i]];
        }
    }
}

void astc_read_colors(block_bits bits, uint32_t range, uint32_t count, uint8_t *values) {
    read_sequence(bits, range, count, tables.colors[range], values);
}

void astc_read_weights(block_bits bits, uint32_t range, uint32_t count, uint8_t *weights) {
    read_sequence(bits, range, count, tables.weights[range], weights);
}
