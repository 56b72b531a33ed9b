// What a worker thread gives to the shaders that it runs during one command.
#pragma once

#include "cpu/device/device.h"

struct cpu_findings;
struct cpu_routines;

struct cpu_shader_worker {
    // Set these two before calling generated code. What shaders print is sorted by `order`, then
    // by position, so make `order` rise from stage to stage and from draw to draw.
    _Alignas(64) const struct ir_shader *shader;
    uint64_t order;

    // The rest is for generated code and the routines that it calls.
    const struct cpu_routines *routines;
    const struct cpu_allocation *allocations;
    const struct cpu_texture *const *textures;
    const struct cpu_texture *null_texture;
    const atomic_uint *stop;
    const struct backend_binding *bindings; // This and the next: only if there may be findings.
    uint32_t position[3][32];
    struct cpu_execution *execution;
    struct cpu_findings *findings; // NULL until there is one.
    struct cpu_races *races;       // While a kernel is validated.
    bool is_out_of_memory;
};

// Allocates nothing, and cannot fail.
void cpu_shader_workers_begin(struct cpu_shader_worker *workers, uint32_t count,
                              struct cpu_execution *execution);

// Hands what all workers found and printed to the execution, in a fixed order, and releases it.
// Fails only if memory ran out.
bool cpu_shader_workers_end(struct cpu_shader_worker *workers, uint32_t count, pw_error *error);
