// A compute pipeline is its kernel's code for each lane layout that has been dispatched.
//
// Which threads share a SIMD-group decides whether an access is a vector load or 32 scalar ones,
// and is not known until the size of the threadgroups is. Most pipelines meet one layout.
#include "cpu/compute/compute.h"

#include "base/memory.h"
#include "cpu/compute/kernel.h"
#include <string.h>

struct variant {
    struct variant *next;
    struct cpu_kernel_key key;
    struct cpu_code code;
};

// Only dispatches touch it, and a device runs one of those at a time.
struct variants {
    struct variant *first;
};

bool cpu_compute_pipeline_create(struct cpu_device *device, pw_compute_pipeline *pipeline,
                                 pw_error *error) {
    (void)device;
    pipeline->native = memory_allocate(1, sizeof(struct variants));
    return pipeline->native || error_out_of_memory(error);
}

void cpu_compute_pipeline_destroy(pw_compute_pipeline *pipeline) {
    struct variants *variants = pipeline->native;
    while (variants && variants->first) {
        struct variant *variant = variants->first;
        variants->first = variant->next;
        cpu_code_release(&variant->code);
        memory_free(variant);
    }
    memory_free(variants);
}

// Layouts that the kernel cannot tell apart share their code.
static struct ir_lane_layout simplify(const struct ir_shader *kernel,
                                      struct ir_lane_layout layout) {
    bool reads_grid = kernel->summary.builtins >> IR_BUILTIN_THREAD_POSITION_IN_GRID & 1;
    bool reads_local = kernel->summary.builtins >> IR_BUILTIN_THREAD_POSITION_IN_THREADGROUP & 1;
    layout.row_length = reads_grid || reads_local ? layout.row_length : 0;
    layout.is_aligned = layout.is_aligned && reads_grid;
    // Knowing the size shows indices to stay inside threadgroup arrays, which are made for one
    // size.
    if (kernel->summary.threadgroup_size == 0) {
        memset(layout.size_limit, 0, sizeof layout.size_limit);
    }
    bool reads_size = kernel->summary.builtins >> IR_BUILTIN_THREADS_PER_THREADGROUP & 1;
    layout.has_exact_size = layout.has_exact_size && reads_size && layout.size_limit[0];
    return layout;
}

static struct cpu_kernel_key key_for(const struct cpu_device *device,
                                     const struct ir_shader *kernel, struct ir_lane_layout layout,
                                     bool has_large_buffer) {
    return (struct cpu_kernel_key){
        simplify(kernel, layout),
        {device->options.shader_validation, device->options.traces, has_large_buffer},
    };
}

const struct cpu_code *cpu_kernel_code(const pw_compute_pipeline *pipeline,
                                       const struct cpu_execution *execution,
                                       struct ir_lane_layout layout, pw_error *error) {
    struct variants *variants = pipeline->native;
    struct cpu_kernel_key key =
        key_for(execution->device, pipeline->kernel, layout, execution->has_large_buffer);
    for (const struct variant *known = variants->first; known; known = known->next) {
        if (memcmp(&known->key, &key, sizeof key) == 0) {
            return &known->code;
        }
    }
    struct variant *variant = memory_allocate(1, sizeof *variant);
    if (!variant) {
        error_out_of_memory(error);
        return NULL;
    }
    if (!cpu_compile_kernel(&variant->code, pipeline->kernel, key, error)) {
        memory_free(variant);
        return NULL;
    }
    variant->key = key;
    variant->next = variants->first;
    variants->first = variant;
    return &variant->code;
}

bool cpu_compute_check_shader(struct cpu_device *device, struct ir_shader *shader,
                              pw_error *error) {
    struct cpu_code code;
    struct cpu_kernel_key key =
        key_for(device, shader, (struct ir_lane_layout){IR_LANE_COUNT, true}, false);
    bool compiled = cpu_compile_kernel(&code, shader, key, error);
    cpu_code_release(&code);
    return compiled;
}
