// Basis Universal's UASTC: nineteen of ASTC's configurations for 4x4 texels, packed more simply so
// as to leave room for hints on making other formats of them.
#include "base/formats/blocks/astc.h"

enum {
    TEXEL_COUNT = 16,
    NO_CHANNEL = 4,
};

// The ASTC seeds of the partitions that BC7 has too.
static const uint16_t halves[] = {28,  20,  16,  29,  91,  9,   107, 72,  149, 204,
                                  50,  114, 496, 17,  78,  39,  252, 828, 43,  156,
                                  116, 210, 476, 273, 684, 359, 246, 195, 694, 524};
static const uint16_t thirds[] = {260, 74, 32, 156, 183, 15, 745, 0, 335, 902, 254};
static const uint16_t merged_thirds[] = {36,  48,  61,  137, 161, 183, 226, 281, 302, 307,
                                         479, 495, 593, 594, 605, 799, 812, 988, 993};

#define SEEDS(table) table, COUNT_OF(table)

// In the order of their numbers. One with no channels is of one colour.
static const struct mode {
    uint8_t code, code_bits;
    uint8_t hint_bits;
    uint8_t channel_count; // Two are luminance and alpha.
    uint8_t color_base, color_bits, weight_bits;
    uint8_t plane_count, partition_count;
    const uint16_t *seeds;
    uint8_t seed_count;
} modes[] = {
    {0x01, 4, 15, 3, 3, 6, 4, 1, 1},
    {0x35, 6, 15, 3, 1, 8, 2, 1, 1},
    {0x1d, 5, 15, 3, 1, 4, 3, 1, 2, SEEDS(halves)},
    {0x03, 5, 15, 3, 3, 2, 2, 1, 3, SEEDS(thirds)},
    {0x13, 5, 15, 3, 5, 3, 2, 1, 2, SEEDS(halves)},
    {0x0b, 5, 15, 3, 1, 8, 3, 1, 1},
    {0x1b, 5, 15, 3, 5, 5, 2, 2, 1},
    {0x07, 5, 15, 3, 5, 3, 2, 1, 2, SEEDS(merged_thirds)},
    {0x17, 5},
    {0x0f, 5, 23, 4, 1, 4, 2, 1, 2, SEEDS(halves)},
    {0x02, 3, 17, 4, 3, 4, 4, 1, 1},
    {0x00, 2, 17, 4, 3, 4, 2, 2, 1},
    {0x06, 3, 17, 4, 3, 6, 3, 1, 1},
    {0x1f, 5, 23, 4, 1, 8, 1, 2, 1},
    {0x0d, 5, 23, 4, 1, 8, 2, 1, 1},
    {0x05, 7, 23, 2, 1, 8, 4, 1, 1},
    {0x15, 6, 23, 2, 1, 8, 2, 1, 2, SEEDS(halves)},
    {0x25, 6, 23, 2, 1, 8, 2, 2, 1},
    {0x09, 4, 15, 3, 1, 5, 5, 1, 1},
};

static void fill(union block_texels *texels, const uint8_t color[4]) {
    for (int texel = 0; texel < TEXEL_COUNT; texel++) {
        memcpy(texels->bytes[texel], color, 4);
    }
}

// The digits of base 3 or 5 come first, five or three to a number, and then all the plain bits.
static void read_endpoints(block_bits *bits, const struct mode *mode, uint8_t values[18]) {
    uint32_t count = 2U * mode->channel_count * mode->partition_count;
    uint32_t group_length = mode->color_base == 3 ? 5 : 3;
    uint32_t digits[18] = {0};
    for (uint32_t first = 0; mode->color_base > 1 && first < count; first += group_length) {
        uint32_t length = MINIMUM(group_length, count - first);
        uint32_t packed = block_take(bits, mode->color_base == 3 ? (8 * length + 4) / 5 : 7);
        for (uint32_t index = first; index < first + length; index++, packed /= mode->color_base) {
            digits[index] = packed % mode->color_base;
        }
    }
    for (uint32_t index = 0; index < count; index++) {
        values[index] = astc_scale_color(mode->color_base, mode->color_bits,
                                         digits[index] << mode->color_bits |
                                             block_take(bits, mode->color_bits));
    }
}

static uint8_t interpolate(const uint8_t ends[2], uint32_t weight, bool is_srgb) {
    return block_mix(ends[0] << 8 | (is_srgb ? 0x80 : ends[0]),
                     ends[1] << 8 | (is_srgb ? 0x80 : ends[1]), (int32_t)weight) >>
           8;
}

// The weight of a partition's first texel is in the lower half, and so lacks its top bit.
static void read_texels(block_bits bits, const struct mode *mode,
                        const uint8_t partitions[TEXEL_COUNT], bool is_srgb,
                        union block_texels *texels) {
    uint32_t second_plane = mode->plane_count == 1     ? NO_CHANNEL
                            : mode->channel_count == 2 ? 3
                                                       : block_take(&bits, 2);
    uint8_t values[18];
    read_endpoints(&bits, mode, values);
    bool has_begun[3] = {0};
    for (int texel = 0; texel < TEXEL_COUNT; texel++) {
        size_t partition = partitions[texel];
        uint32_t weights[2] = {0};
        for (int plane = 0; plane < mode->plane_count; plane++) {
            uint32_t weight = block_widen(
                block_take(&bits, mode->weight_bits - !has_begun[partition]), mode->weight_bits, 6);
            weights[plane] = weight + (weight > 32);
        }
        has_begun[partition] = true;
        for (uint32_t channel = 0; channel < 4; channel++) {
            size_t stored = mode->channel_count == 2 ? channel == 3 : channel;
            texels->bytes[texel][channel] =
                stored < mode->channel_count
                    ? interpolate(&values[2 * (partition * mode->channel_count + stored)],
                                  weights[channel == second_plane], is_srgb)
                    : UINT8_MAX;
        }
    }
}

void block_decode_uastc(const struct pixel_format *format, const uint8_t *block,
                        union block_texels *texels) {
    static const uint8_t error_color[4] = {255, 0, 255, 255};
    block_bits bits = block_load(block, 16);
    const struct mode *mode = modes;
    while (mode < modes + COUNT_OF(modes) && block_field(bits, 0, mode->code_bits) != mode->code) {
        mode++;
    }
    if (mode == modes + COUNT_OF(modes)) {
        fill(texels, error_color);
        return;
    }
    bits >>= mode->code_bits + mode->hint_bits;
    if (mode->channel_count == 0) {
        fill(texels, (const uint8_t *)&bits);
        return;
    }
    uint8_t partitions[TEXEL_COUNT] = {0};
    if (mode->seeds) {
        uint32_t pattern = block_take(&bits, mode->partition_count == 3 ? 4 : 5);
        if (pattern >= mode->seed_count) {
            fill(texels, error_color);
            return;
        }
        astc_partition_4x4(mode->partition_count, mode->seeds[pattern], partitions);
    }
    read_texels(bits, mode, partitions, format->is_srgb, texels);
}
