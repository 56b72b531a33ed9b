// Which accesses of a kernel are aligned, given the arguments of one dispatch.
//
// Many kernels add byte strides from their inline bytes to a `char` pointer, and cast the sum.
// Testing each such address as the kernel runs makes a driver take several times as long to compile
// it. But the host has those strides, and they are nearly always aligned.
#pragma once

#include "backend/commands.h"
#include "vulkan/spirv/spirv.h"

// Zeroed at first.
struct vulkan_known_alignments {
    bool has_numbers;
    spirv_known_numbers numbers;
    struct map by_zero_bits; // Of those numbers.
    struct map answers;      // Only the keys matter.
};

// For `spirv_options.aligned_accesses`. Equal answers have the same address, and last as long as
// `kept`. Needs a memory guard.
const bool *vulkan_aligned_accesses(struct vulkan_known_alignments *known,
                                    const struct backend_dispatch *dispatch, struct arena *kept,
                                    struct arena *scratch);
