// What shaders keep in a tile beside its attachments: threadgroup memory and the explicit
// imageblock.
//
// Metal's tiles are smaller than the rasteriser's, and are called blocks here. The memory of a
// tile's blocks lies in planes after those of its attachments, so it is spilled and previewed with
// them.
#pragma once

#include "cpu/raster/tile/tile.h"

// ---- tile_memory.c

// Adds planes to the pass and lists its tile functions. False if memory runs out.
bool raster_lay_out_tile_memory(struct raster_pass *pass);
void raster_release_tile_memory(struct raster_pass *pass);

// Call before the load actions. Memory starts as zeros, which validation takes as never set.
void raster_reset_tile_memory(struct raster_tile *tile);

// Blocks are numbered in rows.
static inline uint32_t raster_block_at(const struct raster_tile_memory *memory, uint32_t x,
                                       uint32_t y) {
    return (y >> memory->shifts[1] << (RASTER_TILE_BITS - memory->shifts[0])) +
           (x >> memory->shifts[0]);
}

// Finds a block's first pixel in the tile. Returns false if that is outside the render target.
bool raster_locate_block(const struct raster_tile *tile, uint32_t block, uint32_t corner[2]);

uint8_t *raster_block_memory(const struct raster_tile *tile, uint32_t block);

// A copy of the stage's bindings, with the explicit imageblock filled in. It lasts until the next
// call. NULL if memory runs out, which stops the pass.
struct backend_binding *raster_bind_imageblock(struct raster_tile *tile,
                                               const struct backend_draw *draw,
                                               enum ir_stage stage);

// Points the worker's fragment function at a block. Returns false where `raster_locate_block` does.
bool raster_select_block(struct raster_tile *tile, uint32_t block);

// For a function whose imageblock aliases the attachments: copies their bits to it, or back.
void raster_exchange_alias(struct raster_tile *tile, const struct ir_shader *shader, uint32_t block,
                           bool stores);

// Before and after the fragment function has run over the queue.
void raster_fetch_imageblock(struct raster_tile *tile);
void raster_merge_imageblock(struct raster_tile *tile);

// Whether validation sees every store of the shader's to threadgroup memory.
bool raster_stores_are_followed(struct ir_shader *shader);

// ---- tile_functions.c

// Runs the flush's tile functions that come before that draw, after shading all fragments that
// wait.
void raster_run_tile_functions(struct raster_tile *tile, uint32_t draw);
