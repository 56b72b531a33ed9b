// Which accesses of a kernel are aligned, given the arguments of one dispatch.
//
// Many kernels take strides in bytes from `setBytes`, add them to a `char` pointer, and cast the
// sum. Testing each such address as the kernel runs is slow to compile and to run, and keeps
// accesses from being merged. But the host has those strides, and they are nearly always aligned.
#pragma once

#include "backend/commands.h"
#include "vulkan/spirv/spirv.h"

// Start it as zeros.
struct vulkan_known_alignments {
    bool has_numbers;
    spirv_known_numbers numbers;
    struct map by_zero_bits; // Of those numbers.
    ARRAY(struct spirv_assumptions *) chosen;
};

// For `spirv_options.assumptions`. Dispatches that can share a variant get the same address, which
// lasts as long as `kept`. Needs a memory guard.
const struct spirv_assumptions *vulkan_assumptions_for(struct vulkan_known_alignments *known,
                                                       const struct backend_dispatch *dispatch,
                                                       struct arena *kept, struct arena *scratch);
