// A kernel's machine code: one call runs a whole threadgroup. If the kernel could not be split at
// its barriers, it runs one SIMD-group, up to its next barrier or its end.
#pragma once

#include "cpu/jit/jit.h"
#include "cpu/lower/lower.h"
#include "cpu/runtime/worker.h"

// All are x, y, z.
struct cpu_threadgroup {
    uint32_t position[3];
    uint32_t origin[3]; // Of its first thread, in the grid.
    uint32_t size[3];
    // The rest is the same throughout a dispatch.
    uint32_t full_size[3];
    uint32_t threadgroups_per_grid[3];
    uint32_t threads_per_grid[3];
    uint32_t tile_size[2];                           // Or that of a compute kernel's imageblock.
    uint32_t sample_count, imageblock_stride, layer; // Of a tile function.
    uint32_t matches_tile_size;
    uint8_t *memory;
};

// Where a built-in that all threads of a threadgroup share is, in that struct.
static inline size_t cpu_threadgroup_member(enum ir_builtin builtin) {
    static const size_t members[IR_BUILTIN_COUNT] = {
        [IR_BUILTIN_THREADGROUP_POSITION_IN_GRID] = offsetof(struct cpu_threadgroup, position),
        [IR_BUILTIN_THREADS_PER_GRID] = offsetof(struct cpu_threadgroup, threads_per_grid),
        [IR_BUILTIN_THREADS_PER_THREADGROUP] = offsetof(struct cpu_threadgroup, size),
        [IR_BUILTIN_DISPATCH_THREADS_PER_THREADGROUP] = offsetof(struct cpu_threadgroup, full_size),
        [IR_BUILTIN_THREADGROUPS_PER_GRID] =
            offsetof(struct cpu_threadgroup, threadgroups_per_grid),
        [IR_BUILTIN_GRID_SIZE] = offsetof(struct cpu_threadgroup, threads_per_grid),
        [IR_BUILTIN_TILE_SIZE] = offsetof(struct cpu_threadgroup, tile_size),
        [IR_BUILTIN_SAMPLE_COUNT] = offsetof(struct cpu_threadgroup, sample_count),
        [IR_BUILTIN_IMAGEBLOCK_STRIDE] = offsetof(struct cpu_threadgroup, imageblock_stride),
        [IR_BUILTIN_MATCHES_TILE_SIZE] = offsetof(struct cpu_threadgroup, matches_tile_size),
        [IR_BUILTIN_RENDER_TARGET_ARRAY_INDEX] = offsetof(struct cpu_threadgroup, layer),
    };
    return members[builtin];
}

// A SIMD-group's threads, which are the same in every threadgroup of one size.
struct cpu_simdgroup {
    uint32_t lanes;
    uint32_t index;
    uint32_t position[3][IR_LANE_COUNT]; // In the threadgroup.
};

typedef void (*cpu_threadgroup_function)(const struct backend_binding *bindings,
                                         struct cpu_shader_worker *worker,
                                         const struct cpu_threadgroup *threadgroup,
                                         const struct cpu_simdgroup *simdgroups, uint8_t *frames,
                                         uint32_t simdgroup_count);

// Returns 0 at the end, or else the `resume_at` for the next call.
typedef uint32_t (*cpu_simdgroup_function)(const struct backend_binding *bindings,
                                           struct cpu_shader_worker *worker,
                                           const struct cpu_threadgroup *threadgroup,
                                           const struct cpu_simdgroup *simdgroup, uint8_t *frame,
                                           uint32_t resume_at);

// Indices into the code's `metadata`.
enum {
    CPU_METADATA_FRAME_SIZE,
    CPU_METADATA_HAS_THREADGROUP_SHADOW,
    CPU_METADATA_RUNS_THREADGROUP, // Whether its function runs a whole threadgroup.
};

// What a kernel's code depends on besides the kernel. It has no padding.
struct cpu_kernel_key {
    struct ir_lane_layout layout;
    struct cpu_shader_options options;
    bool unused;
};

// The request's `state` must be a `struct cpu_kernel_key`.
bool cpu_compile_kernel(struct cpu_code *code, struct cpu_code_request request, pw_error *error);

// Whether the pipeline's threadgroups have to take turns (see turns.c).
bool cpu_kernel_takes_turns(const pw_compute_pipeline *pipeline, const struct cpu_device *device);

// The pipeline's executable for that layout, made now if it is new. NULL on failure.
struct cpu_executable *cpu_kernel_executable(const pw_compute_pipeline *pipeline,
                                             const struct cpu_execution *execution,
                                             struct ir_lane_layout layout, pw_error *error);
