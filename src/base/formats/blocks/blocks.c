// Walks the blocks of a window.
#include "base/formats/blocks/blocks.h"

#include "base/formats/blocks/decoders.h"

// Two texels have a green each, and share a blue and a red that lie between them. So each texel
// takes a quarter of those from the pair on its own side. `pairs` is the one before, the one to
// decode, and the one after.
static void decode_chroma_pair(const struct pixel_format *format, const uint8_t *pairs,
                               union block_texels *texels) {
    size_t green = format->codec == CODEC_BGRG;
    size_t blue = 1 - green;
    const uint8_t *own = pairs + 4;
    for (size_t i = 0; i < 2; i++) {
        const uint8_t *beside = pairs + 8 * i;
        texels->bytes[i][0] = (3 * own[blue + 2] + beside[blue + 2] + 2) >> 2;
        texels->bytes[i][1] = own[green + 2 * i];
        texels->bytes[i][2] = (3 * own[blue] + beside[blue] + 2) >> 2;
        texels->bytes[i][3] = UINT8_MAX;
    }
}

static block_decoder *const decoders[] = {
    [CODEC_BC1] = block_decode_bc1,
    [CODEC_BC2] = block_decode_bc2,
    [CODEC_BC3] = block_decode_bc3,
    [CODEC_RGTC] = block_decode_rgtc,
    [CODEC_BC6H] = block_decode_bc6h,
    [CODEC_BC7] = block_decode_bc7,
    [CODEC_ETC2] = block_decode_etc2,
    [CODEC_ETC2_PUNCH_THROUGH] = block_decode_etc2_punch_through,
    [CODEC_ETC2_EAC] = block_decode_etc2_eac,
    [CODEC_EAC] = block_decode_eac,
    [CODEC_ASTC] = block_decode_astc,
    [CODEC_GBGR] = decode_chroma_pair,
    [CODEC_BGRG] = decode_chroma_pair,
};

// All that the decoder reads for one block.
static block_bits load_input(struct block_plane plane, uint32_t x, uint32_t y) {
    const struct pixel_format *format = plane.format;
    size_t columns = divide_rounding_up(plane.width, format->block_width);
    size_t column = x / format->block_width;
    const uint8_t *row = plane.blocks + y / format->block_height * columns * format->size;
    if (!pixel_format_is_subsampled(format)) {
        return block_load(row + column * format->size, format->size);
    }
    return block_load(row + 4 * (column - (column > 0)), 4) |
           block_load(row + 4 * column, 4) << 32 |
           block_load(row + 4 * MINIMUM(column + 1, columns - 1), 4) << 64;
}

void blocks_decode(struct block_plane plane, struct block_window window, uint8_t *texels,
                   size_t row_pitch) {
    const struct pixel_format *format = plane.format;
    size_t texel_size = format->decoded->size;
    // A run of equal blocks, as in a new texture, is decoded once.
    block_bits decoded_input = ~load_input(plane, window.x, window.y);
    union block_texels decoded;
    for (uint32_t y = 0; y < window.height; y += format->block_height) {
        size_t rows = MINIMUM(format->block_height, window.height - y);
        for (uint32_t x = 0; x < window.width; x += format->block_width) {
            block_bits input = load_input(plane, window.x + x, window.y + y);
            if (input != decoded_input) {
                decoders[format->codec](format, (const uint8_t *)&input, &decoded);
                decoded_input = input;
            }
            size_t length = MINIMUM(format->block_width, window.width - x) * texel_size;
            for (size_t row = 0; row < rows; row++) {
                memcpy(texels + (y + row) * row_pitch + x * texel_size,
                       (const uint8_t *)&decoded + row * format->block_width * texel_size, length);
            }
        }
    }
}

struct block_window blocks_affected_window(struct block_plane plane, struct block_window window) {
    if (pixel_format_is_subsampled(plane.format)) {
        uint32_t end = MINIMUM(window.x + window.width + 2, plane.width);
        window.x -= MINIMUM(window.x, 2U);
        window.width = end - window.x;
    }
    return window;
}
