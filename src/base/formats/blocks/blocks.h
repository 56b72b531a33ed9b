// Compressed formats keep texels in blocks. This turns blocks into the texels of the format's
// `decoded` format, which holds exactly what an Apple GPU reads.
#pragma once

#include "base/formats/pixel_format.h"

// One image of one mipmap level: tightly packed rows of blocks.
struct block_plane {
    const struct pixel_format *format;
    const uint8_t *blocks;
    uint32_t width; // In texels.
};

// Texels of a plane. The corner is that of a block.
struct block_window {
    uint32_t x, y, width, height;
};

// `texels` receives the window's first texel. Decoding never fails: an invalid block has the colour
// that its specification gives to errors.
void blocks_decode(struct block_plane plane, struct block_window window, uint8_t *texels,
                   size_t row_pitch);

// The texels that depend on the blocks of a window. They extend beyond the window only in the 4:2:2
// formats.
struct block_window blocks_affected_window(struct block_plane plane, struct block_window window);

// Whether one format can be a view of the other: they lay out their blocks alike.
static inline bool blocks_are_alike(const struct pixel_format *a, const struct pixel_format *b) {
    return a->codec == b->codec && a->size == b->size && a->block_width == b->block_width &&
           a->block_height == b->block_height;
}

// Whether alike formats also decode to the same bits. Only ASTC decodes sRGB in a way of its own.
static inline bool blocks_decode_alike(const struct pixel_format *a, const struct pixel_format *b) {
    return a->encoding == b->encoding && (a->codec != CODEC_ASTC || a->is_srgb == b->is_srgb);
}
