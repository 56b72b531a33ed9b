// Linked machine code as one block of memory, which runs at any page-aligned address.
#pragma once

#include "cpu/jit/jit.h"

// What is needed to run a block, besides its bytes. It has no padding.
struct cpu_image_layout {
    uint32_t size;
    uint32_t function_count;
    uint32_t function_offsets[CPU_CODE_MAX_FUNCTIONS];
    uint32_t metadata[CPU_CODE_METADATA_COUNT];
};

// Gives `code` writable memory of its own.
bool cpu_image_reserve(struct cpu_code *code, size_t size);

// Makes the code's memory executable and read-only, and points the code's functions into it.
bool cpu_image_seal(struct cpu_code *code, const struct cpu_image_layout *layout);
