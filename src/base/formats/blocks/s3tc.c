// BC1 to BC5. Their specification leaves the rounding of the steps between two endpoints open. As
// on Apple's GPUs, the weights here are in 64ths; BC1 to BC3 round the sum to a byte, and BC4 and
// BC5 keep all of it.
#include "base/formats/blocks/decoders.h"

static void unpack_565(uint32_t color, uint8_t rgba[4]) {
    rgba[0] = block_widen(color >> 11, 5, 8);
    rgba[1] = block_widen(color >> 5 & 63, 6, 8);
    rgba[2] = block_widen(color & 31, 5, 8);
    rgba[3] = UINT8_MAX;
}

// In BC1, endpoints in rising order have one step between them, and then transparent black.
static void decode_colors(const uint8_t *block, bool may_be_transparent,
                          union block_texels *texels) {
    block_bits bits = block_load(block, 8);
    uint32_t first = block_take(&bits, 16);
    uint32_t second = block_take(&bits, 16);
    bool has_thirds = first > second || !may_be_transparent;
    uint8_t palette[4][4];
    unpack_565(first, palette[0]);
    unpack_565(second, palette[1]);
    for (int c = 0; c < 4; c++) {
        palette[2][c] = block_mix(palette[0][c], palette[1][c], has_thirds ? 21 : 32);
        palette[3][c] = has_thirds ? block_mix(palette[0][c], palette[1][c], 43) : 0;
    }
    for (int i = 0; i < 16; i++) {
        memcpy(texels->bytes[i], palette[block_take(&bits, 2)], 4);
    }
}

// Gives 64ths of a code. Endpoints in rising order have four steps between them in place of six,
// and then the least and the greatest value.
static void decode_channel(const uint8_t *block, bool is_signed, int32_t values[16]) {
    static const uint8_t weights[2][8] = {{0, 64, 13, 26, 38, 51}, {0, 64, 9, 18, 27, 37, 46, 55}};
    int32_t first = is_signed ? block_sign_extend(block[0], 8) : block[0];
    int32_t second = is_signed ? block_sign_extend(block[1], 8) : block[1];
    int32_t greatest = 64 * (is_signed ? INT8_MAX : UINT8_MAX);
    int32_t least = is_signed ? -greatest : 0;
    int32_t palette[8];
    for (int i = 0; i < 8; i++) {
        int32_t weight = weights[first > second][i];
        palette[i] = MAXIMUM((64 - weight) * first + weight * second, least);
    }
    if (first <= second) {
        palette[6] = least;
        palette[7] = greatest;
    }
    block_bits indices = block_load(block + 2, 6);
    for (int i = 0; i < 16; i++) {
        values[i] = palette[block_take(&indices, 3)];
    }
}

void block_decode_bc1(const struct pixel_format *format, const uint8_t *block,
                      union block_texels *texels) {
    (void)format;
    decode_colors(block, true, texels);
}

void block_decode_bc2(const struct pixel_format *format, const uint8_t *block,
                      union block_texels *texels) {
    (void)format;
    decode_colors(block + 8, false, texels);
    block_bits alphas = block_load(block, 8);
    for (int i = 0; i < 16; i++) {
        texels->bytes[i][3] = block_widen(block_take(&alphas, 4), 4, 8);
    }
}

void block_decode_bc3(const struct pixel_format *format, const uint8_t *block,
                      union block_texels *texels) {
    (void)format;
    int32_t alphas[16];
    decode_channel(block, false, alphas);
    decode_colors(block + 8, false, texels);
    for (int i = 0; i < 16; i++) {
        texels->bytes[i][3] = (alphas[i] + 32) >> 6;
    }
}

void block_decode_rgtc(const struct pixel_format *format, const uint8_t *block,
                       union block_texels *texels) {
    for (size_t c = 0; c < format->channel_count; c++) {
        int32_t values[16];
        decode_channel(block + 8 * c, format->encoding == CHANNEL_SNORM, values);
        for (size_t i = 0; i < 16; i++) {
            texels->shorts[i * format->channel_count + c] = (uint16_t)values[i];
        }
    }
}
