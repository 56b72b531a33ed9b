// ASTC's two-dimensional blocks. A block has up to four partitions with two colours each, and a
// grid of weights that is stretched over its texels. Colours are interpolated in 16 bits, of which
// Apple's GPUs keep 12, or 8 for sRGB; the HDR formats make halves of them.
#include "base/formats/blocks/astc.h"

enum {
    MAX_PARTITIONS = 4,
    MAX_COLOR_VALUES = 18,
    FEWEST_WEIGHT_BITS = 24,
    MOST_WEIGHT_BITS = 96,
    HALF_NAN = 0x7e00,
    HALF_LARGEST = 0x7bff,
    NO_CHANNEL = 4,
};

struct grid {
    uint32_t width, height;
    uint32_t plane_count; // With two, one channel has weights of its own.
    uint32_t range;
};

struct block {
    struct grid grid;
    uint32_t partition_count;
    uint32_t partition_seed;
    uint32_t endpoint_modes[MAX_PARTITIONS];
    uint32_t second_plane_channel;
    struct astc_endpoints endpoints[MAX_PARTITIONS]; // Widened to 16 bits.
    // With room for the neighbours that the last row reads with no weight.
    uint8_t weights[ASTC_MAX_SEQUENCE + 2 * 13];
};

static bool is_hdr(const struct pixel_format *format) {
    return format->encoding == CHANNEL_FLOAT;
}

static uint32_t weight_count(struct grid grid) {
    return grid.width * grid.height * grid.plane_count;
}

// ---- The layout of a block

// A reserved mode gives a grid of no weights.
static struct grid read_grid(uint32_t mode) {
    uint32_t a = mode >> 5 & 3;
    uint32_t b = mode >> 7 & 3;
    uint32_t low = mode & 3;
    uint32_t middle = mode >> 2 & 3;
    uint32_t flags = mode >> 9; // A second plane, and the finer half of the ranges.
    struct grid grid = {0};
    if (low != 0) {
        const struct grid grids[] = {
            {b + 4, a + 2}, {b + 8, a + 2}, {a + 2, b + 8}, {a + 2, b + 6}, {b, a + 2}};
        grid = grids[middle + (middle == 3 && b >= 2)];
    } else if (middle != 0) {
        const struct grid grids[] = {{12, a + 2}, {a + 2, 12}, {a + 6, flags + 6}, {6, 10}, {10, 6},
                                     {0, 0},      {0, 0}};
        grid = grids[b == 3 ? 3 + a : b];
        flags = b == 2 ? 0 : flags;
    } else {
        return grid;
    }
    grid.plane_count = 1 + (flags >> 1);
    grid.range = ((low ? low : middle) << 1 | (mode >> 4 & 1)) - 2 + 6 * (flags & 1);
    return grid;
}

// Partitions with modes of their own have more bits just below `*end`, which moves down.
static void read_endpoint_modes(block_bits bits, struct block *block, uint32_t *end) {
    uint32_t count = block->partition_count;
    uint32_t class = count == 1 ? 0 : block_field(bits, 23, 2);
    if (class == 0) {
        for (uint32_t i = 0; i < count; i++) {
            block->endpoint_modes[i] = block_field(bits, count == 1 ? 13 : 25, 4);
        }
        return;
    }
    *end -= 3 * count - 4;
    uint32_t modes = block_field(bits, 25, 4) | block_field(bits, *end, 3 * count - 4) << 4;
    for (uint32_t i = 0; i < count; i++) {
        block->endpoint_modes[i] =
            (class - 1 + (modes >> i & 1)) << 2 | (modes >> (count + 2 * i) & 3);
    }
}

// In a format that is not HDR, an HDR partition has the colour of errors.
static struct astc_endpoints widen(const struct pixel_format *format,
                                   struct astc_endpoints endpoints) {
    if (endpoints.hdr_channels && !is_hdr(format)) {
        endpoints = (struct astc_endpoints){{{255, 0, 255, 255}, {255, 0, 255, 255}}};
    }
    for (int i = 0; i < 8; i++) {
        int32_t *value = &endpoints.colors[i / 4][i % 4];
        *value = endpoints.hdr_channels >> i % 4 & 1
                     ? *value << 4
                     : *value << 8 | (format->is_srgb ? 0x80 : *value);
    }
    return endpoints;
}

// Colour values have the largest range that fits between the header and `end`.
static bool read_endpoints(const struct pixel_format *format, block_bits bits, uint32_t end,
                           struct block *block) {
    uint32_t start = block->partition_count == 1 ? 17 : 29;
    uint32_t count = 0;
    for (uint32_t i = 0; i < block->partition_count; i++) {
        count += astc_value_count(block->endpoint_modes[i]);
    }
    uint32_t range = ASTC_LARGEST_RANGE;
    while (range >= ASTC_SMALLEST_COLOR_RANGE && start + astc_sequence_bits(range, count) > end) {
        range--;
    }
    if (count > MAX_COLOR_VALUES || range < ASTC_SMALLEST_COLOR_RANGE) {
        return false;
    }
    uint8_t values[MAX_COLOR_VALUES];
    astc_read_colors(bits >> start, range, count, values);
    for (uint32_t i = 0, first = 0; i < block->partition_count; i++) {
        uint32_t mode = block->endpoint_modes[i];
        block->endpoints[i] = widen(format, astc_decode_endpoints(mode, values + first));
        first += astc_value_count(mode);
    }
    return true;
}

static uint64_t reverse_bits(uint64_t word) {
    word = (word >> 1 & 0x5555555555555555) | (word & 0x5555555555555555) << 1;
    word = (word >> 2 & 0x3333333333333333) | (word & 0x3333333333333333) << 2;
    word = (word >> 4 & 0x0f0f0f0f0f0f0f0f) | (word & 0x0f0f0f0f0f0f0f0f) << 4;
    return __builtin_bswap64(word);
}

// Returns false for an invalid block.
static bool read_block(const struct pixel_format *format, block_bits bits, struct block *block) {
    struct grid grid = block->grid = read_grid(block_field(bits, 0, 11));
    uint32_t weight_bits = astc_sequence_bits(grid.range, weight_count(grid));
    block->partition_count = block_field(bits, 11, 2) + 1;
    block->partition_seed = block_field(bits, 13, 10);
    if (grid.width > format->block_width || grid.height > format->block_height ||
        weight_count(grid) > ASTC_MAX_SEQUENCE || weight_bits < FEWEST_WEIGHT_BITS ||
        weight_bits > MOST_WEIGHT_BITS ||
        (grid.plane_count == 2 && block->partition_count == MAX_PARTITIONS)) {
        return false;
    }
    // The weights run downwards from the last bit.
    block_bits reversed =
        (block_bits)reverse_bits((uint64_t)bits) << 64 | reverse_bits((uint64_t)(bits >> 64));
    astc_read_weights(reversed, grid.range, weight_count(grid), block->weights);
    uint32_t end = 128 - weight_bits;
    read_endpoint_modes(bits, block, &end);
    end -= 2 * (grid.plane_count - 1);
    block->second_plane_channel = grid.plane_count == 2 ? block_field(bits, end, 2) : NO_CHANNEL;
    return read_endpoints(format, bits, end, block);
}

// ---- Partitions

// Each partition has a sawtooth over the block, and takes the texels where its own is highest.
struct sawtooth {
    uint32_t per_column, per_row, start;
};

static uint32_t scramble(uint32_t value) {
    value ^= value >> 15;
    value *= 0xeede0891;
    value ^= value >> 5;
    value += value << 16;
    value ^= value >> 7;
    value ^= value >> 3;
    value ^= value << 6;
    return value ^ value >> 17;
}

static void make_sawteeth(uint32_t texel_count, uint32_t count, uint32_t seed,
                          struct sawtooth teeth[MAX_PARTITIONS]) {
    uint32_t random = scramble(seed + 1024 * (count - 1));
    const uint32_t shifts[] = {count == 3 ? 6 : 5, seed & 2 ? 4 : 5};
    bool is_small = texel_count < 31;
    for (uint32_t i = 0; i < MAX_PARTITIONS; i++) {
        uint32_t across = random >> 8 * i & 15;
        uint32_t down = random >> (8 * i + 4) & 15;
        teeth[i] =
            (struct sawtooth){across * across >> shifts[seed & 1] << is_small,
                              down * down >> shifts[~seed & 1] << is_small, random >> (14 - 4 * i)};
    }
}

static uint32_t partition_at(const struct sawtooth *teeth, uint32_t count, uint32_t x, uint32_t y) {
    uint32_t chosen = 0;
    uint32_t highest = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t height = (teeth[i].per_column * x + teeth[i].per_row * y + teeth[i].start) & 63;
        chosen = height > highest ? i : chosen;
        highest = MAXIMUM(height, highest);
    }
    return chosen;
}

void astc_partition_4x4(uint32_t count, uint32_t seed, uint8_t partitions[16]) {
    struct sawtooth teeth[MAX_PARTITIONS];
    make_sawteeth(16, count, seed, teeth);
    for (uint32_t texel = 0; texel < 16; texel++) {
        partitions[texel] = partition_at(teeth, count, texel % 4, texel / 4);
    }
}

// ---- Texels

// Where each row or column of texels lies in the grid, in sixteenths.
static void place_in_grid(uint32_t block_size, uint32_t grid_size, uint32_t places[12]) {
    uint32_t step = (1024 + block_size / 2) / (block_size - 1);
    for (uint32_t i = 0; i < block_size; i++) {
        places[i] = (step * i * (grid_size - 1) + 32) >> 6;
    }
}

static int32_t weight_at(const struct block *block, uint32_t plane, uint32_t x, uint32_t y) {
    size_t column = block->grid.plane_count;
    size_t row = column * block->grid.width;
    const uint8_t *near = &block->weights[y / 16 * row + x / 16 * column + plane];
    int32_t right = (int32_t)(x % 16);
    int32_t down = (int32_t)(y % 16);
    int32_t both = (right * down + 8) >> 4;
    return (near[0] * (16 - right - down + both) + near[column] * (right - both) +
            near[row] * (down - both) + near[row + column] * both + 8) >>
           4;
}

// HDR values are logarithms. Three straight lines approximate the exponential between two powers of
// two.
static uint16_t half_from_logarithm(uint32_t value) {
    uint32_t fraction = value & 0x7ff;
    uint32_t mantissa = fraction < 512    ? 3 * fraction
                        : fraction < 1536 ? 4 * fraction - 512
                                          : 5 * fraction - 2048;
    return MINIMUM((value >> 11 << 10) + (mantissa >> 3), (uint32_t)HALF_LARGEST);
}

// 65536ths, rounded toward zero, except that all ones are 1.
static uint16_t half_from_fraction(uint32_t value) {
    if (value == UINT16_MAX || value < 4) {
        return value == UINT16_MAX ? HALF_ONE : value << 8;
    }
    uint32_t top_bit = 31 - (uint32_t)__builtin_clz(value);
    return (top_bit - 1) << 10 | (value << 10 >> top_bit & 0x3ff);
}

static void store_channel(const struct pixel_format *format, union block_texels *texels,
                          uint32_t texel, uint32_t channel, uint32_t value, bool is_logarithm) {
    if (format->is_srgb) {
        texels->bytes[texel][channel] = value >> 8;
    } else {
        texels->shorts[4 * texel + channel] = !is_hdr(format) ? value >> 4
                                              : is_logarithm  ? half_from_logarithm(value)
                                                              : half_from_fraction(value);
    }
}

static void interpolate(const struct pixel_format *format, const struct block *block,
                        union block_texels *texels) {
    struct sawtooth teeth[MAX_PARTITIONS];
    uint32_t columns[12];
    uint32_t rows[12];
    make_sawteeth(format->block_width * format->block_height, block->partition_count,
                  block->partition_seed, teeth);
    place_in_grid(format->block_width, block->grid.width, columns);
    place_in_grid(format->block_height, block->grid.height, rows);
    for (uint32_t y = 0, texel = 0; y < format->block_height; y++) {
        for (uint32_t x = 0; x < format->block_width; x++, texel++) {
            const struct astc_endpoints *endpoints =
                &block->endpoints[partition_at(teeth, block->partition_count, x, y)];
            int32_t usual = weight_at(block, 0, columns[x], rows[y]);
            for (uint32_t c = 0; c < 4; c++) {
                int32_t weight = c == block->second_plane_channel
                                     ? weight_at(block, 1, columns[x], rows[y])
                                     : usual;
                int32_t value = block_mix(endpoints->colors[0][c], endpoints->colors[1][c], weight);
                store_channel(format, texels, texel, c, (uint32_t)value,
                              endpoints->hdr_channels >> c & 1);
            }
        }
    }
}

// ---- Blocks of one colour

static void fill(const struct pixel_format *format, const uint16_t color[4], bool has_halves,
                 union block_texels *texels) {
    for (uint32_t i = 0; i < 4U * format->block_width * format->block_height; i++) {
        if (has_halves) {
            texels->shorts[i] = color[i % 4];
        } else {
            store_channel(format, texels, i / 4, i % 4, color[i % 4], false);
        }
    }
}

// A void-extent block may say how far around it its one colour extends. That extent must not be
// empty.
static bool is_valid_void_extent(const struct pixel_format *format, block_bits bits) {
    bool has_no_extent = (uint64_t)bits >> 12 == UINT64_MAX >> 12;
    bool has_area = block_field(bits, 12, 13) < block_field(bits, 25, 13) &&
                    block_field(bits, 38, 13) < block_field(bits, 51, 13);
    return block_field(bits, 10, 2) == 3 && (has_no_extent || has_area) &&
           (is_hdr(format) || !block_field(bits, 9, 1));
}

void block_decode_astc(const struct pixel_format *format, const uint8_t *block,
                       union block_texels *texels) {
    static const uint16_t errors[2][4] = {{UINT16_MAX, 0, UINT16_MAX, UINT16_MAX},
                                          {HALF_NAN, HALF_NAN, HALF_NAN, HALF_NAN}};
    block_bits bits = block_load(block, 16);
    bool is_void_extent = block_field(bits, 0, 9) == 0x1fc;
    struct block parts = {0};
    if (is_void_extent && is_valid_void_extent(format, bits)) {
        uint16_t color[4];
        memcpy(color, block + 8, sizeof color);
        fill(format, color, block_field(bits, 9, 1), texels);
    } else if (!is_void_extent && read_block(format, bits, &parts)) {
        interpolate(format, &parts, texels);
    } else {
        fill(format, errors[is_hdr(format)], is_hdr(format), texels);
    }
}
