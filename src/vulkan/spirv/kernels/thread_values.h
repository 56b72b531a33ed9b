// Addresses in threadgroup memory that depend on nothing but the thread's index, as those of tiles
// mostly do. A variant knows the size of its threadgroups, so they are worked out for every thread.
#pragma once

#include "vulkan/spirv/spirv.h"

// In the kernel's scratch arena, and for its present code.
struct spirv_thread_values {
    struct ir_shader *kernel;
    const struct spirv_options *options;
    uint32_t thread_count;      // 0 if nothing can be worked out.
    const uint64_t **by_thread; // By value. For a pointer, its offset.
    bool *is_evaluated;         // By value.
};

struct spirv_thread_values spirv_begin_thread_values(struct ir_shader *kernel,
                                                     const struct spirv_options *options);

// The size of the variable or argument that a threadgroup pointer plainly comes from, or 0 if it is
// not known.
uint32_t spirv_object_size(const struct spirv_thread_values *values,
                           const struct ir_value *pointer);

// Each thread's offset from the start of that object, modulo 2^32. NULL if they are not known.
const uint64_t *spirv_offsets_by_thread(struct spirv_thread_values *values,
                                        const struct ir_value *pointer);

// Whether a LOAD or a STORE is known to stay inside that object.
bool spirv_stays_inside(struct spirv_thread_values *values, const struct ir_instruction *access);
