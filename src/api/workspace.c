#include "api/workspace.h"

#include "base/error.h"
#include "base/memory.h"

enum {
    BLOCK_SIZE = 120 << 10, // Far more than any snapshot or inline bytes.
    ALIGNMENT = 16,
    LARGEST_KEPT = 32 << 20,
};

// It has one or the other.
struct api_block {
    uint8_t *bytes;
    pw_buffer *buffer;
    struct api_block *next;
};

struct api_workspace *api_workspace_create(void) {
    return memory_allocate(1, sizeof(struct api_workspace));
}

// Returns a block with room, which may have no storage yet, and takes the room.
static struct api_block *take_room(struct api_blocks *blocks, size_t size, uint32_t *offset) {
    if (!blocks->current || blocks->used + size >= BLOCK_SIZE) {
        struct api_block **link = blocks->current ? &blocks->current->next : &blocks->first;
        if (!*link) {
            *link = memory_allocate(1, sizeof **link);
            blocks->count++;
        }
        if (!*link) {
            return NULL;
        }
        blocks->current = *link;
        blocks->used = 0;
    }
    *offset = blocks->used;
    blocks->used += align_up(MAXIMUM(size, 1), ALIGNMENT);
    return blocks->current;
}

void *api_workspace_allocate(struct api_workspace *workspace, size_t size) {
    uint32_t offset = 0;
    struct api_block *block = take_room(&workspace->snapshots, size, &offset);
    if (block && !block->bytes) {
        block->bytes = memory_allocate_aligned(ALIGNMENT, BLOCK_SIZE);
    }
    return block && block->bytes ? block->bytes + offset : NULL;
}

pw_buffer *api_workspace_reserve_inline(struct api_workspace *workspace, pw_device *device,
                                        uint32_t length, uint32_t *offset, pw_error *error) {
    struct api_block *block = take_room(&workspace->inline_bytes, length, offset);
    if (!block) {
        error_out_of_memory(error);
        return NULL;
    }
    if (!block->buffer) {
        block->buffer =
            pw_buffer_create(device, &(pw_buffer_descriptor){"inline bytes", BLOCK_SIZE}, error);
    }
    return block->buffer;
}

bool api_workspace_reset(struct api_workspace *workspace) {
    workspace->draws.count = 0;
    workspace->snapshots.current = NULL;
    workspace->inline_bytes.current = NULL;
    size_t block_count = (size_t)workspace->snapshots.count + workspace->inline_bytes.count;
    return block_count * BLOCK_SIZE + workspace->draws.capacity * sizeof(struct backend_draw) <=
           LARGEST_KEPT;
}

static void release_blocks(struct api_block *block) {
    while (block) {
        struct api_block *next = block->next;
        memory_free(block->bytes);
        pw_release(block->buffer);
        memory_free(block);
        block = next;
    }
}

void api_workspace_destroy(struct api_workspace *workspace) {
    release_blocks(workspace->snapshots.first);
    release_blocks(workspace->inline_bytes.first);
    memory_free(workspace->draws.items);
    memory_free(workspace);
}
