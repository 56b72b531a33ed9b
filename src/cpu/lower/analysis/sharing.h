// How the threads of a kernel may affect each other, as far as its code shows.
#pragma once

#include "ir/ir.h"

// In a set of buffer indices, this bit stands for the buffers that only argument buffers lead to.
#define CPU_UNKNOWN_BUFFER (UINT32_C(1) << 31)

struct cpu_sharing {
    uint32_t written_buffers; // A bit for the index of each buffer argument that it may write.
    bool writes_unknown;      // Through a pointer or a texture that is no argument.
    bool may_hand_over;       // Atomics may tell one thread that another is done with some memory.
    bool may_wait;            // See `cpu_find_waiting_loops`.
};

// These functions use `arena` for their work, and need a memory guard.

struct cpu_sharing cpu_find_sharing(struct arena *arena, const struct ir_shader *kernel);

// By instruction id: the loops that may spin until another SIMD-group does something. NULL if there
// are none.
const bool *cpu_find_waiting_loops(struct arena *arena, const struct ir_shader *kernel);
