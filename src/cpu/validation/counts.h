// What one worker's SIMD-groups did at each COUNTER.
#pragma once

#include "cpu/runtime/worker.h"

// A zeroed struct is empty.
struct cpu_counts {
    struct arena arena;
    ARRAY(struct cpu_shader_counts *) shaders;
    struct map by_shader;
    struct cpu_shader_counts *latest;
};

// Counts one run of the instruction, whose operand is in `scratch.values`. Returns false if memory
// runs out.
bool cpu_counts_add(struct cpu_counts *counts, const struct cpu_shader_worker *worker,
                    uint32_t source_id, uint32_t lanes);

typedef ARRAY(pw_code_site) cpu_code_sites;

// These need a memory guard. The first lists the code sites that ran, and the second hands those of
// all workers to the execution.
void cpu_counts_list(struct arena *arena, const struct cpu_counts *counts, cpu_code_sites *sites);
void cpu_deliver_code_sites(struct backend_execution *execution, cpu_code_sites *sites);
