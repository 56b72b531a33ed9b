// Records what an interpreted threadgroup overwrites in buffers and textures, so that it can be
// restored.
//
// Machine code takes over only between threadgroups. A threadgroup that turns out to be very long
// is therefore undone, and run again from its start.
#pragma once

#include "cpu/texture/texture.h"

// In bytes, for each worker. Filling half of the log takes about as long as compiling a small
// shader.
enum {
    CPU_UNDO_LOG_CAPACITY = 64 << 20
};

// A zeroed struct is an empty log.
struct cpu_undo_log {
    uint8_t *entries;
    size_t size;
    size_t capacity;
    bool is_incomplete; // It ran out of room. Nothing more is recorded.
};

// Call before changing those bytes.
void cpu_undo_log_record(struct cpu_undo_log *log, void *memory, uint32_t length);

// The same for the texels that a write or an atomic is about to change, with the routine's
// arguments.
void cpu_undo_log_record_texels(struct cpu_undo_log *log, const struct cpu_texture *texture,
                                union cpu_texture_operation operation, uint32_t active,
                                const struct cpu_texture_frame *frame);

// Restores all that was recorded.
void cpu_undo_log_apply(struct cpu_undo_log *log);

void cpu_undo_log_release(struct cpu_undo_log *log);
