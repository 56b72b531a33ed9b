// What a worker thread gives to the shaders that it runs during one command.
#pragma once

#include "cpu/device/device.h"
#include "cpu/runtime/routines.h"

struct cpu_findings;
struct cpu_races;

// Compiled code may touch this many bytes before threadgroup memory, and as many after it.
enum {
    CPU_THREADGROUP_PADDING = 2048
};

// The gap between the memories of two workers, in bytes. A processor prefetches past the end of its
// worker's memory, and would otherwise steal the next worker's cache lines.
enum {
    CPU_WORKER_GAP = 8192
};

// A texture instruction, apart from its operation and its operands.
struct cpu_texel_access {
    const struct cpu_texture *texture;
    uint64_t sampler;
    enum cpu_texture_routine_index routine;
};

// Its memory must be aligned to 64 bytes.
struct cpu_shader_worker {
    // Set these two before calling generated code. What shaders print is sorted by `order`, then
    // by position, so make `order` rise from stage to stage and from draw to draw.
    const struct ir_shader *shader;
    uint64_t order;

    // The rest is for generated code and the routines that it calls.
    cpu_routine *routines[CPU_ROUTINE_COUNT];
    const struct cpu_allocation *allocations;
    const struct cpu_texture *const *textures;
    const struct cpu_texture *null_texture;
    const atomic_uint *stop;
    int32_t iterations_left; // How many more iterations loops may run, once `stop` is set.
    uint32_t stopped_loop;   // The `source_id` of the outermost loop that has repeated since then.
    uint32_t traced[3];      // The position to trace.
    // For each height in the call graph: the `source_id` of the last call of a function of that
    // height.
    uint32_t calls[IR_FUNCTION_HEIGHT_LIMIT];
    uint32_t position[3][IR_LANE_COUNT]; // This and the next are set only if there may be findings.
    const struct backend_binding *bindings;
    struct cpu_execution *execution;
    struct cpu_findings *findings;        // NULL until there is one.
    struct cpu_races *races;              // While a kernel is validated, or a pass that may race.
    struct cpu_texel_access texel_access; // For `cpu_check_texel_races`.
    uint32_t call_count;  // Calls of vertex and fragment functions, which tells fragments apart.
    pw_schedule schedule; // The order of the lanes of an atomic.
    uint64_t random;      // The state of a random schedule.
    bool has_yielded;     // The SIMD-group stopped at a yield, not at a real barrier.
    bool draws_points;
    bool is_out_of_memory;
    uint8_t *frames;
    size_t frames_size;
    union cpu_scratch scratch;
};

// Removes from a set of lanes or SIMD-groups the one whose turn it is, and returns it.
uint32_t cpu_take_scheduled(uint32_t *set, pw_schedule schedule, uint64_t *random);

// Allocates nothing, and cannot fail.
void cpu_shader_workers_begin(struct cpu_shader_worker *workers, uint32_t count,
                              struct cpu_execution *execution);

// Memory for the worker's SIMD-groups, aligned to 64 bytes. It stays as it is unless it has to
// grow. If it cannot, the worker `is_out_of_memory` and the result is NULL.
void *cpu_worker_frames(struct cpu_shader_worker *worker, size_t size);

// Hands what all workers found and printed to the execution, in a fixed order, and releases it.
// Fails only if memory ran out.
bool cpu_shader_workers_end(struct cpu_shader_worker *workers, uint32_t count, pw_error *error);

// The instruction with that id, in the shader as it was before lowering.
const struct ir_instruction *cpu_instruction_at(const struct ir_shader *shader, uint32_t source_id);

// The `order` of one stage of a draw. A kernel's is 0.
static inline uint64_t cpu_order_in_pass(uint32_t draw, enum ir_stage stage) {
    return stage == IR_STAGE_KERNEL ? 0 : (uint64_t)draw * IR_RENDER_STAGE_COUNT + stage;
}

static inline uint32_t cpu_draw_of_order(uint64_t order) {
    return (uint32_t)(order / IR_RENDER_STAGE_COUNT);
}
