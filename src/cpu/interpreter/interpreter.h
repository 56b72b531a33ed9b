// Runs lane IR without generating machine code, so that a shader starts at once.
//
// The IR is translated, in one pass, to a list of steps. A step names a C routine and the registers
// that it works on, and one routine does one operation for all 32 lanes with the processor's
// vectors. So the cost of going from step to step is shared by the lanes.
#pragma once

#include "cpu/lower/lower.h"
#include "cpu/runtime/worker.h"

struct cpu_step;
struct cpu_undo_log;

// A shader as steps. It never changes, and any number of threads may run it.
struct cpu_bytecode {
    struct cpu_program *program;
    // Computes what stays the same throughout a command: constants, bindings, and all that follows
    // from them and from constant memory.
    const struct cpu_step *prologue;
    const struct cpu_step *body;
    uint32_t prologue_size; // How many bytes at the start of a frame the prologue fills.
    uint32_t thread_memory; // Its offset in a frame.
    uint32_t frame_size;    // A multiple of 64.
    uint32_t chunk_lanes;   // How many lanes the processor's vectors have.
    bool has_loops;
    bool meets_other_threadgroups; // Through atomics or fences.
    struct arena arena;
};

enum {
    CPU_FRAME_AREAS = 2,
    CPU_STEPS_BETWEEN_PAUSES = 1 << 14,
};

// The state of one SIMD-group. Its registers and its thread memory follow it.
struct cpu_frame {
    // Set these before `cpu_frame_prepare`.
    _Alignas(64) struct cpu_shader_worker *worker;
    const struct backend_binding *bindings;
    uint8_t *threadgroup_memory; // Of a kernel, or of a fragment function's tile.

    // These may change between runs.
    void *areas[CPU_FRAME_AREAS];  // Where the stage keeps the shader's inputs and outputs.
    struct cpu_undo_log *undo_log; // Records what the shader changes, unless it is NULL.

    const struct cpu_bytecode *bytecode;
    const atomic_uint *stop;
    const struct cpu_step *resume; // The next step, or NULL once the shader has ended.
    uint32_t mask;                 // The lanes that run the current step. At least one.
    uint32_t live;                 // The lanes that are not helpers.
};

// Runs the prologue. The first `prologue_size` bytes may then be copied to further frames.
void cpu_frame_prepare(struct cpu_frame *frame, const struct cpu_bytecode *bytecode);

// Puts the frame at the start of the shader, with at least one lane on.
void cpu_frame_start(struct cpu_frame *frame, uint32_t lanes);

enum cpu_frame_state {
    CPU_FRAME_ENDED,
    CPU_FRAME_AT_BARRIER,
    CPU_FRAME_PAUSED, // After CPU_STEPS_BETWEEN_PAUSES.
};

// Runs on from where the frame stopped, and adds the steps that it ran to `step_count`.
enum cpu_frame_state cpu_frame_run(struct cpu_frame *frame, uint64_t *step_count);

void cpu_bytecode_destroy(struct cpu_bytecode *bytecode);
