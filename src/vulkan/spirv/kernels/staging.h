// Finds the threadgroup variables and arguments whose layout only the kernel sees, so that a pass
// may change it, and whose addresses in the kernel's main loops are known.
#pragma once

#include "ir/passes/rewrite.h"
#include "vulkan/spirv/kernels/thread_values.h"

struct staged_access {
    const struct ir_instruction *at; // A LOAD or a STORE, aligned for its scalars.
    const uint64_t *offsets;         // By thread, in a main loop. Elsewhere NULL.
};

struct staged_object {
    uint32_t size;
    ARRAY(struct staged_access) accesses; // All of them.
    bool is_ruled_out;
};

typedef ARRAY(struct staged_object *) staged_objects;

// A main loop is one that contains a threadgroup barrier. The result is in the kernel's scratch
// arena.
staged_objects spirv_find_staged_objects(struct spirv_thread_values *values,
                                         const uint8_t *zero_bits);

// The bits that are set in some thread's offset: all, if `offsets` is NULL.
uint32_t spirv_used_bits(const struct spirv_thread_values *values, const uint64_t *offsets);

// What an old pointer's offset in its object becomes, as an IR_I32.
struct ir_value *spirv_offset_in_object(struct ir_rewriter *rewriter,
                                        const struct ir_value *pointer);

// The pointer to `offset + bytes` in the object of an old pointer.
struct ir_value *spirv_pointer_in_object(struct ir_rewriter *rewriter,
                                         const struct ir_value *pointer, struct ir_value *offset,
                                         int64_t bytes);
