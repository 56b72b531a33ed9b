// ETC2 and EAC. A block is a big-endian number, and its texels are counted down each column.
#include "base/formats/blocks/decoders.h"

static block_bits load_big_endian(const uint8_t *block) {
    return __builtin_bswap64((uint64_t)block_load(block, 8));
}

static uint8_t saturate(int32_t value) {
    return CLAMP(value, 0, UINT8_MAX);
}

static uint32_t number_in_block(uint32_t texel) {
    return texel % 4 * 4 + texel / 4;
}

// ---- Colour

// All modes but the planar one choose among four colours, with a palette for each half of the
// block.
typedef uint8_t palette[4][4];

// `base` has `bits` bits for each channel.
static void set_color(uint8_t color[4], const uint32_t base[3], uint32_t bits, int32_t change) {
    for (int c = 0; c < 3; c++) {
        color[c] = saturate((int32_t)block_widen(base[c], bits, 8) + change);
    }
    color[3] = UINT8_MAX;
}

// In the differential mode, the second half's colour is the first's plus a signed difference.
static int32_t second_base(block_bits bits, uint32_t channel) {
    return (int32_t)block_field(bits, 59 - 8 * channel, 5) +
           block_sign_extend(block_field(bits, 56 - 8 * channel, 3), 3);
}

static void make_half_palettes(block_bits bits, bool is_differential, bool is_opaque,
                               palette palettes[2]) {
    static const uint8_t modifiers[8][2] = {{2, 8},   {5, 17},  {9, 29},   {13, 42},
                                            {18, 60}, {24, 80}, {33, 106}, {47, 183}};
    for (uint32_t half = 0; half < 2; half++) {
        uint32_t base[3];
        for (uint32_t c = 0; c < 3; c++) {
            base[c] = !is_differential ? block_field(bits, 60 - 8 * c - 4 * half, 4)
                      : half == 0      ? block_field(bits, 59 - 8 * c, 5)
                                       : (uint32_t)second_base(bits, c);
        }
        const uint8_t *modifier = modifiers[block_field(bits, 37 - 3 * half, 3)];
        for (int i = 0; i < 4; i++) {
            int32_t change = is_opaque || i % 2 ? modifier[i % 2] : 0;
            set_color(palettes[half][i], base, is_differential ? 5 : 4, i < 2 ? change : -change);
        }
    }
}

static const uint8_t distances[8] = {3, 6, 11, 16, 23, 32, 41, 64};

static void make_t_palette(block_bits bits, palette colors) {
    const uint32_t first[] = {block_field(bits, 59, 2) << 2 | block_field(bits, 56, 2),
                              block_field(bits, 52, 4), block_field(bits, 48, 4)};
    const uint32_t second[] = {block_field(bits, 44, 4), block_field(bits, 40, 4),
                               block_field(bits, 36, 4)};
    int32_t distance = distances[block_field(bits, 34, 2) << 1 | block_field(bits, 32, 1)];
    set_color(colors[0], first, 4, 0);
    for (int i = 1; i < 4; i++) {
        set_color(colors[i], second, 4, (2 - i) * distance);
    }
}

static void make_h_palette(block_bits bits, palette colors) {
    const uint32_t bases[2][3] = {
        {block_field(bits, 59, 4), block_field(bits, 56, 3) << 1 | block_field(bits, 52, 1),
         block_field(bits, 51, 1) << 3 | block_field(bits, 47, 3)},
        {block_field(bits, 43, 4), block_field(bits, 39, 4), block_field(bits, 35, 4)},
    };
    // The order of the two colours carries the distance's last bit.
    bool is_falling = (bases[0][0] << 8 | bases[0][1] << 4 | bases[0][2]) >=
                      (bases[1][0] << 8 | bases[1][1] << 4 | bases[1][2]);
    int32_t distance =
        distances[block_field(bits, 34, 1) << 2 | block_field(bits, 32, 1) << 1 | is_falling];
    for (int i = 0; i < 4; i++) {
        set_color(colors[i], bases[i / 2], 4, i % 2 ? -distance : distance);
    }
}

static void decode_planar(block_bits bits, union block_texels *texels) {
    // For each channel: at the origin, four texels to the right, and four down.
    const uint32_t corners[3][3] = {
        {block_field(bits, 57, 6), block_field(bits, 34, 5) << 1 | block_field(bits, 32, 1),
         block_field(bits, 13, 6)},
        {block_field(bits, 56, 1) << 6 | block_field(bits, 49, 6), block_field(bits, 25, 7),
         block_field(bits, 6, 7)},
        {block_field(bits, 48, 1) << 5 | block_field(bits, 43, 2) << 3 | block_field(bits, 39, 3),
         block_field(bits, 19, 6), block_field(bits, 0, 6)},
    };
    for (int c = 0; c < 3; c++) {
        uint32_t width = c == 1 ? 7 : 6;
        int32_t origin = (int32_t)block_widen(corners[c][0], width, 8);
        int32_t across = (int32_t)block_widen(corners[c][1], width, 8) - origin;
        int32_t down = (int32_t)block_widen(corners[c][2], width, 8) - origin;
        for (int i = 0; i < 16; i++) {
            texels->bytes[i][c] = saturate((i % 4 * across + i / 4 * down + 4 * origin + 2) >> 2);
            texels->bytes[i][3] = UINT8_MAX;
        }
    }
}

// A difference that takes red, green or blue out of range selects the T, the H or the planar mode.
// With punch-through alpha, the bit that would choose the individual mode says "not opaque"
// instead.
static void decode_color(const uint8_t *block, bool has_punch_through, union block_texels *texels) {
    block_bits bits = load_big_endian(block);
    bool is_differential = has_punch_through || block_field(bits, 33, 1);
    bool is_opaque = !has_punch_through || block_field(bits, 33, 1);
    uint32_t overflow = is_differential ? 0 : 3;
    while (overflow < 3 && (uint32_t)second_base(bits, overflow) < 32) {
        overflow++;
    }
    if (overflow == 2) {
        decode_planar(bits, texels);
        return;
    }
    palette palettes[2] = {0};
    if (overflow == 3) {
        make_half_palettes(bits, is_differential, is_opaque, palettes);
    } else {
        (overflow == 0 ? make_t_palette : make_h_palette)(bits, palettes[0]);
        memcpy(palettes[1], palettes[0], sizeof palettes[1]);
    }
    for (int half = 0; half < 2 && !is_opaque; half++) {
        memset(palettes[half][2], 0, 4);
    }
    bool is_flipped = block_field(bits, 32, 1);
    for (uint32_t i = 0; i < 16; i++) {
        uint32_t number = number_in_block(i);
        uint32_t index = block_field(bits, 16 + number, 1) << 1 | block_field(bits, number, 1);
        memcpy(texels->bytes[i], palettes[(is_flipped ? i : number) / 8][index], 4);
    }
}

void block_decode_etc2(const struct pixel_format *format, const uint8_t *block,
                       union block_texels *texels) {
    (void)format;
    decode_color(block, false, texels);
}

void block_decode_etc2_punch_through(const struct pixel_format *format, const uint8_t *block,
                                     union block_texels *texels) {
    (void)format;
    decode_color(block, true, texels);
}

// ---- Single channels

static int32_t eac_modifier(block_bits bits, uint32_t texel) {
    // The upper four of each row. The lower four are their complements: -1 - n.
    static const uint8_t modifiers[16][4] = {
        {2, 5, 8, 14}, {2, 6, 9, 12}, {1, 4, 7, 12}, {1, 3, 5, 12}, {2, 5, 7, 11}, {2, 6, 8, 10},
        {3, 6, 7, 10}, {2, 4, 7, 10}, {1, 5, 7, 9},  {1, 4, 7, 9},  {1, 3, 7, 9},  {1, 4, 6, 9},
        {2, 3, 6, 9},  {0, 1, 2, 9},  {3, 5, 7, 8},  {2, 4, 6, 8},
    };
    uint32_t index = block_field(bits, 45 - 3 * number_in_block(texel), 3);
    int32_t modifier = modifiers[block_field(bits, 48, 4)][index % 4];
    return index < 4 ? -1 - modifier : modifier;
}

void block_decode_etc2_eac(const struct pixel_format *format, const uint8_t *block,
                           union block_texels *texels) {
    (void)format;
    decode_color(block + 8, false, texels);
    block_bits bits = load_big_endian(block);
    for (uint32_t i = 0; i < 16; i++) {
        texels->bytes[i][3] = saturate(block[0] + eac_modifier(bits, i) * (block[1] >> 4));
    }
}

void block_decode_eac(const struct pixel_format *format, const uint8_t *block,
                      union block_texels *texels) {
    bool is_signed = format->encoding == CHANNEL_SNORM;
    int32_t greatest = format->decoded->code_of_one;
    for (uint32_t c = 0; c < format->channel_count; c++, block += 8) {
        block_bits bits = load_big_endian(block);
        int32_t base =
            is_signed ? 8 * MAXIMUM(block_sign_extend(block[0], 8), -127) : 8 * block[0] + 4;
        int32_t multiplier = MAXIMUM(8 * (block[1] >> 4), 1);
        for (uint32_t i = 0; i < 16; i++) {
            int32_t value = base + eac_modifier(bits, i) * multiplier;
            texels->shorts[i * format->channel_count + c] =
                (uint16_t)CLAMP(value, is_signed ? -greatest : 0, greatest);
        }
    }
}
