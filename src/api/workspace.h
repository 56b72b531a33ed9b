// The bulk of a command buffer's memory: its draws, the snapshots that they point at, and inline
// bytes. It passes from one command buffer to the next, so that a frame touches no fresh pages.
#pragma once

#include "backend/commands.h"
#include "base/array.h"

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

// These return NULL on failure.
struct api_workspace *api_workspace_create(void);
void *api_workspace_allocate(struct api_workspace *workspace, size_t size);
pw_buffer *api_workspace_reserve_inline(struct api_workspace *workspace, pw_device *device,
                                        uint32_t length, uint32_t *offset, pw_error *error);

// Empties it. Returns false if it has grown too large to be worth keeping.
bool api_workspace_reset(struct api_workspace *workspace);
void api_workspace_destroy(struct api_workspace *workspace);
