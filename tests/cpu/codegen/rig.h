// Runs hand-built IR on the CPU device, with every buffer between pages that fault when touched.
#pragma once

#include "cpu/compute/compute.h"
#include "ir/builder/builder.h"

enum {
    RIG_MAX_BUFFERS = 4
};

struct rig_buffer {
    uint8_t *bytes;
    uint32_t size;
    uint8_t *mapping;
    size_t mapping_size;
};

// A guard page follows the buffer's last byte if `guards_end`, and otherwise precedes its first.
struct rig_buffer rig_buffer_create(uint32_t size, bool guards_end);
void rig_buffer_destroy(struct rig_buffer *buffer);

// A kernel whose bindings are `buffer_count` buffers.
struct ir_shader *rig_kernel_create(uint32_t buffer_count);

struct rig_grid {
    uint32_t threads[3];
    uint32_t per_threadgroup[3];
};

// Fails the test if the kernel is invalid or cannot run. Buffer i has the ID i + 1.
void rig_dispatch(struct ir_shader *kernel, struct rig_buffer *buffers, struct rig_grid grid,
                  bool validates);

// Caps the instruction set at the index's, and returns false past the last.
bool rig_choose_isa(uint32_t index);

uint32_t rig_random(uint64_t *seed, uint32_t limit);
