// What an interpreted threadgroup has overwritten in buffers, so that it can be taken back.
//
// Machine code takes over only between threadgroups. One that turns out to be very long is
// therefore undone, and run again from its start.
#pragma once

#include "base/common.h"

// Bytes, for each worker. Filling half of it takes about as long as compiling a small shader.
enum {
    CPU_UNDO_LOG_CAPACITY = 64 << 20
};

// Empty when zeroed.
struct cpu_undo_log {
    uint8_t *entries;
    size_t size;
    size_t capacity;
    // It has done something that cannot be undone, or too much. Nothing more is recorded.
    bool is_incomplete;
    bool undoes_atomics; // No other threadgroup exists that could have seen them.
};

// Call before changing those bytes.
void cpu_undo_log_record(struct cpu_undo_log *log, void *memory, uint32_t length);

// Restores all that was recorded.
void cpu_undo_log_apply(struct cpu_undo_log *log);

void cpu_undo_log_release(struct cpu_undo_log *log);
