// Emits a shader's code, for 32 lanes at once, into a function that a pipeline stage is building.
#pragma once

#include "cpu/jit/vector.h"
#include "cpu/lower/lower.h"

enum {
    CPU_MAX_OUTPUT_COMPONENTS = 8
};

// What only a kernel has. If its program runs the whole threadgroup, its function returns nothing.
// If not, it runs one SIMD-group, and returns 0 at the end or else the number of the barrier that
// it waits at.
struct cpu_kernel_invocation {
    // The kernel's own variables, and then its arguments, aligned to 16 bytes.
    LLVMValueRef threadgroup_memory;
    // Aligned to 64 bytes. One for each SIMD-group of the call, or one in all if there is no
    // barrier.
    LLVMValueRef frames;
    LLVMValueRef simdgroup_count; // For a whole threadgroup.
    LLVMValueRef resume_at;       // For one SIMD-group: 0, or what the function returned last.
    // Makes `read` answer for the SIMD-group with that index. Returns its mask, and sets the
    // positions.
    LLVMValueRef (*enter_simdgroup)(struct cpu_builder *b, void *context, LLVMValueRef index,
                                    LLVMValueRef position[3]);
};

// Where a shader runs. In a fragment function, lanes 4q to 4q + 3 are the top left, top right,
// bottom left and bottom right of a quad.
struct cpu_invocation {
    const struct cpu_program *program; // After all the lowering passes.
    LLVMValueRef bindings;             // A `const struct backend_binding *`, read in place.
    LLVMValueRef worker;               // A `struct cpu_shader_worker *`.
    LLVMValueRef mask;                 // The lanes that run, helpers included. At least one.
    LLVMValueRef live; // The lanes that are not helpers, or NULL if that is all of `mask`.
    // Names each lane in reports, logs and traces: a pixel's x and y, a vertex and its instance, or
    // a thread's position. They are i32 values, and NULL is zero.
    LLVMValueRef position[3];

    // Gives the value of a BUILTIN, INPUT, INPUT_AT or SAMPLE_POSITION, as i1, i32 or float: a
    // scalar or a vector, as is convenient. `operands` are the instruction's, and may hold anything
    // in lanes that are off. It may be called inside the shader's own branches, so it must not keep
    // what it builds for a later call. It is not asked for a thread's index in its group.
    LLVMValueRef (*read)(struct cpu_builder *b, void *context,
                         const struct ir_instruction *instruction, const LLVMValueRef *operands);
    void *context;

    // NULL in other stages. For a built-in with a lane pattern, `read` gives only the first lane.
    const struct cpu_kernel_invocation *kernel;
    LLVMValueRef tile_memory; // Where a fragment function's threadgroup arguments are.
};

struct cpu_shader_result {
    // By output and component: a float or an i32, scalar or vector. NULL if it is never set.
    LLVMValueRef (*outputs)[CPU_MAX_OUTPUT_COMPONENTS];
    LLVMValueRef live;   // The invocation's live lanes, less those that discarded.
    uint32_t frame_size; // Kernels only.
};

// Lowers a shader for the builder's target, and sets the builder's lanes. The caller destroys the
// program once the build is over. Returns NULL if the build has failed.
struct cpu_program *cpu_lower_for(struct cpu_builder *b, const struct ir_shader *shader,
                                  struct cpu_shader_options options, struct ir_lane_layout layout);

// Leaves the builder in the block where the shader ends. When the watchdog stops a loop the shader
// still ends there, with any outputs. A kernel's function is finished, and must until now have been
// a single block.
struct cpu_shader_result cpu_emit_shader(struct cpu_builder *b,
                                         const struct cpu_invocation *invocation);
