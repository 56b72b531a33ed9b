// A compute pipeline is its kernel's executable for each lane layout that has been dispatched.
//
// Which threads share a SIMD-group decides whether an access is a vector load or 32 scalar ones,
// and is not known until the size of the threadgroups is. Most pipelines meet one layout.
#include "cpu/compute/compute.h"

#include "base/memory.h"
#include "cpu/compute/runner.h"
#include "cpu/validation/races/hazards.h"
#include <string.h>

struct kernel {
    struct cpu_executables executables; // First, so that the pipeline's `native` points at it.
    struct cpu_sharing sharing;
};

static void find_sharing(void *context) {
    pw_compute_pipeline *pipeline = context;
    struct kernel *kernel = pipeline->native;
    kernel->sharing = cpu_find_sharing(&pipeline->kernel->scratch, pipeline->kernel);
}

bool cpu_compute_pipeline_create(struct cpu_device *device, pw_compute_pipeline *pipeline,
                                 pw_error *error) {
    (void)device;
    pipeline->native = memory_allocate(1, sizeof(struct kernel));
    bool succeeded = pipeline->native && memory_guard(find_sharing, pipeline);
    arena_release(&pipeline->kernel->scratch);
    return succeeded || error_out_of_memory(error);
}

const struct cpu_sharing *cpu_kernel_sharing(const pw_compute_pipeline *pipeline) {
    return &((const struct kernel *)pipeline->native)->sharing;
}

bool cpu_kernel_takes_turns(const pw_compute_pipeline *pipeline, const struct cpu_device *device) {
    return cpu_kernel_sharing(pipeline)->may_wait ||
           device->options.schedule != PW_SCHEDULE_FORWARD;
}

void cpu_compute_pipeline_destroy(pw_compute_pipeline *pipeline) {
    if (pipeline->native) {
        cpu_executables_release(pipeline->native);
        memory_free(pipeline->native);
    }
}

// Layouts that the kernel cannot tell apart share their code.
static struct ir_lane_layout simplify(const struct ir_shader *kernel,
                                      struct ir_lane_layout layout) {
    bool reads_grid = kernel->summary.builtins >> IR_BUILTIN_THREAD_POSITION_IN_GRID & 1;
    bool reads_local = kernel->summary.builtins >> IR_BUILTIN_THREAD_POSITION_IN_THREADGROUP & 1;
    layout.row_length = reads_grid || reads_local ? layout.row_length : 0;
    layout.is_aligned = layout.is_aligned && reads_grid;
    // A known threadgroup size helps only to prove that indices stay inside threadgroup arrays.
    if (kernel->summary.threadgroup_size == 0) {
        memset(layout.size_limit, 0, sizeof layout.size_limit);
    }
    bool reads_size = kernel->summary.builtins >> IR_BUILTIN_THREADS_PER_THREADGROUP & 1;
    layout.has_exact_size = layout.has_exact_size && reads_size && layout.size_limit[0];
    return layout;
}

static struct cpu_executable *get(struct cpu_executables *list, const struct ir_shader *kernel,
                                  struct cpu_shader_options options, struct ir_lane_layout layout,
                                  enum cpu_tier tier, pw_error *error) {
    static const struct cpu_stage stage = {"kernel", cpu_compile_kernel, &cpu_kernel_translator};
    struct cpu_kernel_key key = {simplify(kernel, layout), options};
    struct cpu_executable_request request = {
        &stage, kernel, {options, key.layout}, &key, sizeof key};
    return cpu_executable_get(list, &request, tier, error);
}

struct cpu_executable *cpu_kernel_executable(const pw_compute_pipeline *pipeline,
                                             const struct cpu_execution *execution,
                                             struct ir_lane_layout layout, pw_error *error) {
    const struct cpu_device *device = execution->device;
    struct cpu_shader_options options = cpu_shader_options_of(device, cpu_variant_for(execution));
    options.kernel = (struct cpu_kernel_options){
        .watches_textures = execution->hazards && execution->hazards->watches_textures,
        .takes_turns = cpu_kernel_takes_turns(pipeline, device),
        .orders_atomics = device->options.schedule != PW_SCHEDULE_FORWARD,
        .yields_at_atomics = device->options.schedule == PW_SCHEDULE_RANDOM,
    };
    if (execution->hazards) {
        memcpy(options.kernel.watched_buffers, &execution->hazards->watched_buffers,
               sizeof options.kernel.watched_buffers);
    }
    return get(pipeline->native, pipeline->kernel, options, layout, device->tier, error);
}

struct cpu_executable *cpu_runner_executable(struct cpu_executables *list,
                                             const struct cpu_device *device,
                                             const struct ir_shader *shader,
                                             struct ir_lane_layout layout, uint32_t variant,
                                             pw_error *error) {
    struct cpu_shader_options options = cpu_shader_options_of(device, variant);
    // Which buffers other commands write meanwhile is known only when the pass runs.
    if (options.validates) {
        memset(options.kernel.watched_buffers, 0xff, sizeof options.kernel.watched_buffers);
        options.kernel.watches_textures = true;
    }
    return get(list, shader, options, layout, device->tier, error);
}

bool cpu_compute_check_shader(struct cpu_device *device, struct ir_shader *shader,
                              pw_error *error) {
    struct cpu_executables list = {0};
    bool succeeded = get(&list, shader, cpu_shader_options_of(device, 0),
                         (struct ir_lane_layout){IR_LANE_COUNT, true},
                         cpu_tier_for_checking(device->tier), error);
    cpu_executables_release(&list);
    return succeeded;
}
