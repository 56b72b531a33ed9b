// Where the blocks of a compressed texture lie when they are kept in plain memory: level after
// level, in each the slices or depths, and in each of those tightly packed rows.
#pragma once

#include "backend/objects.h"
#include "base/formats/blocks/blocks.h"

static inline const struct pixel_format *backend_format_of(const pw_texture *texture) {
    return pixel_format_get(texture->descriptor.pixel_format);
}

// What copies count in. In an uncompressed format, a block is one texel.
static inline pw_size backend_size_in_blocks(const pw_texture *texture, pw_size size) {
    const struct pixel_format *format = backend_format_of(texture);
    return (pw_size){divide_rounding_up(size.width, format->block_width),
                     divide_rounding_up(size.height, format->block_height), size.depth};
}

// The same texels, with the level and slice that they have in the texture's root.
static inline pw_texture_region backend_region_in_root(const pw_texture *texture,
                                                       pw_texture_region region) {
    region.level += texture->first_level;
    region.slice += texture->first_slice;
    return region;
}

uint64_t backend_size_of_blocks(const pw_texture_descriptor *root);

struct backend_block_box {
    uint64_t offset; // Of the first block, among all of the root's.
    pw_texel_layout layout;
};

struct backend_block_box backend_locate_blocks(const pw_texture *texture, pw_texture_region region);

// A region with the texels around it that depend on its blocks.
pw_texture_region backend_affected_region(const pw_texture *texture, pw_texture_region region);

// Decodes a region of `texture` as `format`, which is the texture's or that of a view of it.
// `blocks` are all of the root's.
void backend_decode_region(const pw_texture *texture, pw_texture_region region,
                           const struct pixel_format *format, const uint8_t *blocks,
                           uint8_t *texels, pw_texel_layout layout);
