// A kernel's machine code: one call runs one SIMD-group, up to its next barrier or its end.
#pragma once

#include "cpu/codegen/shader.h"
#include "cpu/runtime/worker.h"

// All are x, y, z.
struct cpu_threadgroup {
    uint32_t position[3];
    uint32_t origin[3]; // Of its first thread, in the grid.
    uint32_t size[3];
    uint32_t full_size[3];
    uint32_t threadgroups_per_grid[3];
    uint32_t threads_per_grid[3];
    uint8_t *memory;
};

// The same in every threadgroup of one size.
struct cpu_simdgroup {
    uint32_t lanes;
    uint32_t index;
    uint32_t position[3][IR_LANE_COUNT]; // In the threadgroup.
};

// Returns 0 at the end, or else the `resume_at` for the next call.
typedef uint32_t (*cpu_kernel_function)(const struct backend_binding *bindings,
                                        struct cpu_shader_worker *worker,
                                        const struct cpu_threadgroup *threadgroup,
                                        const struct cpu_simdgroup *simdgroup, uint8_t *frame,
                                        uint32_t resume_at);

enum {
    CPU_METADATA_FRAME_SIZE
}; // Its place in the code's `metadata`.

// What a kernel's code depends on besides the kernel. It has no padding.
struct cpu_kernel_key {
    struct ir_lane_layout layout;
    struct cpu_shader_options options;
    bool unused;
};

bool cpu_compile_kernel(struct cpu_code *code, const struct ir_shader *kernel,
                        struct cpu_kernel_key key, pw_error *error);

// The pipeline's code for that layout, compiled now if it is new. NULL on failure.
const struct cpu_code *cpu_kernel_code(const pw_compute_pipeline *pipeline,
                                       const struct cpu_execution *execution,
                                       struct ir_lane_layout layout, pw_error *error);
