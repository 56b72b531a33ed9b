// The bulk of a command buffer's memory: its draws, the snapshots that they point at, and inline
// bytes. It passes from one command buffer to the next, so that a frame touches no fresh pages.
#pragma once

#include "backend/commands.h"
#include "base/containers/array.h"

// A list of blocks that are used in order. Those after `current` are free.
struct api_blocks {
    struct api_block *first;
    struct api_block *current; // NULL before the first is used.
    uint32_t used;             // Bytes of the current one.
    uint32_t count;
};

struct api_workspace {
    ARRAY(struct backend_draw) draws; // Of all passes, in order. Not in an arena.
    struct api_blocks snapshots;
    struct api_blocks inline_bytes;
};

enum {
    API_BLOCK_SIZE = 120 << 10, // Far more than any snapshot or inline bytes.
    API_BLOCK_ALIGNMENT = 16,
};

// A block is either plain memory or a buffer.
struct api_block {
    uint8_t *bytes;
    pw_buffer *buffer;
    struct api_block *next;
};

// NULL if memory runs out.
struct api_workspace *api_workspace_create(void);

// Moves on to a block that is a buffer of `device`, or plain memory if that is NULL.
bool api_next_block(struct api_blocks *blocks, pw_device *device, pw_error *error);

// Takes room in the current block, after moving on if need be. This is the core of every draw.
static inline bool api_take_room(struct api_blocks *blocks, size_t size, pw_device *device,
                                 uint32_t *offset, pw_error *error) {
    bool has_room = blocks->current && blocks->used + size < API_BLOCK_SIZE;
    if (!has_room && !api_next_block(blocks, device, error)) {
        return false;
    }
    *offset = blocks->used;
    blocks->used += align_up(MAXIMUM(size, 1), API_BLOCK_ALIGNMENT);
    return true;
}

// Empties it. Returns false if it has grown too large to be worth keeping.
bool api_workspace_reset(struct api_workspace *workspace);
void api_workspace_destroy(struct api_workspace *workspace);
