// The order of the passes over a kernel.
#include "vulkan/spirv/kernels/passes.h"

void spirv_fit_kernel(struct ir_shader *kernel, const struct spirv_options *options) {
    if (options->assumptions) {
        spirv_apply_assumptions(kernel, options->assumptions);
    }
    spirv_remove_idle_barriers(kernel);
    spirv_hoist_constants(kernel);
    if (options->has_tile_products) {
        spirv_tile_products(kernel, options->local_size);
    }
    if (options->checks_bounds) {
        spirv_flatten_choices(kernel);
    }
    if (options->aliases_threadgroup_memory) {
        spirv_align_variables(kernel, options->dynamic_threadgroup_size);
        spirv_interleave_rows(kernel, options);
    }
    spirv_merge_accesses(kernel, options);
    spirv_swizzle_banks(kernel, options);
}
