// BC7: eight modes, which share out the 128 bits differently between endpoints and indices.
#include "base/formats/blocks/bptc.h"

// Besides the subsets, each is a number of bits.
static const struct mode {
    uint8_t subset_count, partition;
    uint8_t rotation;        // Names a channel that changes places with alpha.
    uint8_t index_selection; // Gives the second indices to the colour, in place of alpha.
    uint8_t color, alpha;
    uint8_t endpoint_p, subset_p; // A last bit, for all the channels of an endpoint or a subset.
    uint8_t index, second_index;
} modes[] = {
    {3, 4, 0, 0, 4, 0, 1, 0, 3, 0}, {2, 6, 0, 0, 6, 0, 0, 1, 3, 0}, {3, 6, 0, 0, 5, 0, 0, 0, 2, 0},
    {2, 6, 0, 0, 7, 0, 1, 0, 2, 0}, {1, 0, 2, 1, 5, 6, 0, 0, 2, 3}, {1, 0, 2, 0, 7, 8, 0, 0, 2, 2},
    {1, 0, 0, 0, 7, 7, 1, 0, 4, 0}, {2, 6, 0, 0, 5, 5, 1, 0, 2, 0},
};

static void take_endpoints(block_bits *bits, const struct mode *mode, uint8_t endpoints[6][4]) {
    uint32_t count = 2U * mode->subset_count;
    const uint32_t widths[] = {mode->color, mode->color, mode->color, mode->alpha};
    for (int c = 0; c < 4; c++) {
        for (uint32_t i = 0; i < count; i++) {
            endpoints[i][c] = block_take(bits, widths[c]);
        }
    }
    uint32_t p_bits = mode->endpoint_p | mode->subset_p;
    uint32_t p = 0;
    for (uint32_t i = 0; i < count; i++) {
        p = i % 2 == 0 || mode->endpoint_p ? block_take(bits, p_bits) : p;
        for (int c = 0; c < 4; c++) {
            uint32_t value = (uint32_t)endpoints[i][c] << p_bits | p;
            endpoints[i][c] = widths[c] ? block_widen(value, widths[c] + p_bits, 8) : UINT8_MAX;
        }
    }
}

void block_decode_bc7(const struct pixel_format *format, const uint8_t *block,
                      union block_texels *texels) {
    (void)format;
    if (block[0] == 0) { // A reserved mode.
        memset(texels->bytes, 0, 16 * sizeof texels->bytes[0]);
        return;
    }
    int number = __builtin_ctz(block[0]);
    const struct mode *mode = &modes[number];
    block_bits bits = block_load(block, 16) >> (number + 1);
    struct bptc_partition partition =
        bptc_partition(mode->subset_count, block_take(&bits, mode->partition));
    uint32_t rotation = block_take(&bits, mode->rotation);
    uint32_t color_set = block_take(&bits, mode->index_selection);
    uint8_t endpoints[6][4] = {0};
    take_endpoints(&bits, mode, endpoints);
    uint8_t weights[2][16];
    bptc_take_weights(&bits, partition, mode->index, weights[0]);
    uint32_t alpha_set = 0;
    if (mode->second_index) {
        bptc_take_weights(&bits, partition, mode->second_index, weights[1]);
        alpha_set = !color_set;
    }
    uint32_t place_of_alpha = (rotation + 3) % 4;
    for (uint32_t i = 0; i < 16; i++) {
        size_t first = 2 * bptc_subset_of(partition, i);
        for (uint32_t c = 0; c < 4; c++) {
            uint32_t place = c == 3 ? place_of_alpha : c == place_of_alpha ? 3 : c;
            texels->bytes[i][place] = block_mix(endpoints[first][c], endpoints[first + 1][c],
                                                weights[c < 3 ? color_set : alpha_set][i]);
        }
    }
}
