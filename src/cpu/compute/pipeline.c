// A compute pipeline is its kernel's code for each lane layout that has been dispatched.
//
// Which threads share a SIMD-group decides whether an access is a vector load or 32 scalar ones,
// and is not known until the size of the threadgroups is. Most pipelines meet one layout.
#include "cpu/compute/compute.h"

#include "base/memory.h"
#include "cpu/compute/kernel.h"

// Only dispatches touch it, and a device runs one of those at a time.
struct cpu_compute_pipeline {
    struct cpu_code codes[7][2]; // By the row length's place in 0, 1, 2, 4 ... 32, and alignment.
};

bool cpu_compute_pipeline_create(struct cpu_device *device, pw_compute_pipeline *pipeline,
                                 pw_error *error) {
    (void)device;
    pipeline->native = memory_allocate(1, sizeof(struct cpu_compute_pipeline));
    return pipeline->native || error_out_of_memory(error);
}

void cpu_compute_pipeline_destroy(pw_compute_pipeline *pipeline) {
    struct cpu_compute_pipeline *native = pipeline->native;
    for (size_t i = 0; native && i < COUNT_OF(native->codes); i++) {
        cpu_code_release(&native->codes[i][false]);
        cpu_code_release(&native->codes[i][true]);
    }
    memory_free(native);
}

// Layouts that the kernel cannot tell apart share their code.
static struct ir_lane_layout simplify(const struct ir_shader *kernel,
                                      struct ir_lane_layout layout) {
    bool reads_grid = kernel->summary.builtins >> IR_BUILTIN_THREAD_POSITION_IN_GRID & 1;
    bool reads_local = kernel->summary.builtins >> IR_BUILTIN_THREAD_POSITION_IN_THREADGROUP & 1;
    return (struct ir_lane_layout){
        .row_length = reads_grid || reads_local ? layout.row_length : 0,
        .is_aligned = reads_grid && layout.row_length && layout.is_aligned,
    };
}

const struct cpu_code *cpu_kernel_code(const pw_compute_pipeline *pipeline,
                                       const struct cpu_device *device,
                                       struct ir_lane_layout layout, pw_error *error) {
    struct cpu_compute_pipeline *native = pipeline->native;
    layout = simplify(pipeline->kernel, layout);
    struct cpu_code *code = &native->codes[__builtin_ffs(layout.row_length)][layout.is_aligned];
    return code->memory || cpu_compile_kernel(code, device, pipeline->kernel, layout, error) ? code
                                                                                             : NULL;
}

bool cpu_compute_check_shader(struct cpu_device *device, struct ir_shader *shader,
                              pw_error *error) {
    struct cpu_code code;
    struct ir_lane_layout layout = simplify(shader, (struct ir_lane_layout){CPU_LANES, true});
    bool compiled = cpu_compile_kernel(&code, device, shader, layout, error);
    cpu_code_release(&code);
    return compiled;
}
