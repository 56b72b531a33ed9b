#include "api/pipelines/compute_pipeline.h"

#include "api/capture/capture.h"
#include "api/library/links.h"
#include "api/pipelines/attributes.h"
#include "api/pipelines/gpu_id.h"
#include "api/pipelines/tiles.h"
#include "api/resources/resources.h"
#include <string.h>

static const struct {
    const char *attribute;
    enum api_grid_measure measure;
    bool is_position; // Its largest value is one less than the size.
} grid_arguments[] = {
    {"thread_position_in_grid", API_THREADS_PER_GRID, true},
    {"threads_per_grid", API_THREADS_PER_GRID, false},
    {"threadgroup_position_in_grid", API_THREADGROUPS_PER_GRID, true},
    {"threadgroups_per_grid", API_THREADGROUPS_PER_GRID, false},
    {"thread_position_in_threadgroup", API_THREADS_PER_THREADGROUP, true},
    {"threads_per_threadgroup", API_THREADS_PER_THREADGROUP, false},
};

static void limit_grid(struct api_compute_pipeline *pipeline, const pw_stage_variable *input) {
    for (size_t i = 0; i < COUNT_OF(grid_arguments); i++) {
        if (strcmp(input->attribute, grid_arguments[i].attribute) != 0) {
            continue;
        }
        const pw_type *type = input->type;
        uint64_t axes = type->kind == PW_TYPE_KIND_VECTOR ? type->length : 1;
        uint64_t largest = pw_scalar_type_size(type->scalar) == 2 ? UINT16_MAX : UINT32_MAX;
        struct api_grid_limit *limit = &pipeline->limits[grid_arguments[i].measure];
        largest += grid_arguments[i].is_position;
        if (!limit->attribute || largest < limit->sizes[0]) {
            *limit =
                (struct api_grid_limit){{largest, axes > 1 ? largest : 1, axes > 2 ? largest : 1},
                                        grid_arguments[i].attribute};
        }
    }
}

static void destroy_pipeline(void *object) {
    pw_compute_pipeline *pipeline = object;
    pipeline->object.device->backend->destroy_compute_pipeline(pipeline);
    ir_shader_destroy(pipeline->kernel);
    api_destroy_links(pipeline->links);
}

bool api_check_threadgroup_variables(const struct ir_shader *shader, pw_error *error) {
    return shader->summary.threadgroup_size <= PW_MAX_THREADGROUP_MEMORY ||
           api_fail(error, RULE_THREADGROUP_MEMORY,
                    "%s '%s' declares %u bytes of threadgroup memory, and the limit is %d (32 KiB)",
                    ir_stages[shader->stage].noun, shader->name, shader->summary.threadgroup_size,
                    PW_MAX_THREADGROUP_MEMORY);
}

bool api_resolve_max_threads(const struct ir_shader *shader, uint32_t *count, pw_error *error) {
    uint32_t declared = shader->maximum_threads;
    uint32_t limit = declared ? MINIMUM(declared, (uint32_t)PW_MAX_THREADS_PER_THREADGROUP)
                              : PW_MAX_THREADS_PER_THREADGROUP;
    uint32_t asked = *count;
    *count = asked ? asked : limit;
    if (declared && asked && asked != declared) {
        return api_fail(
            error, RULE_THREADGROUP_SIZE,
            "maxTotalThreadsPerThreadgroup is %u, and must be 0 or the %u that '%s' declares",
            asked, declared, shader->name);
    }
    return asked <= limit ||
           api_fail(error, RULE_THREADGROUP_SIZE,
                    "maxTotalThreadsPerThreadgroup is %u, and the limit for '%s' is %u", asked,
                    shader->name, limit);
}

static bool set_max_threads(pw_compute_pipeline *pipeline, uint32_t asked, pw_error *error) {
    pipeline->max_threads = asked;
    return api_resolve_max_threads(pipeline->kernel, &pipeline->max_threads, error);
}

bool api_check_required_threads(pw_size required, pw_size group, const char *function,
                                pw_error *error) {
    return required.width == 0 || memcmp(&required, &group, sizeof group) == 0 ||
           api_fail(error, RULE_THREADGROUP_SIZE,
                    "'%s' requires threadgroups of %ux%ux%u, not of %ux%ux%u", function,
                    required.width, required.height, required.depth, group.width, group.height,
                    group.depth);
}

static bool set_required_threads(struct api_compute_pipeline *pipeline, pw_size declared,
                                 pw_size asked, pw_error *error) {
    pipeline->required_threads = declared;
    if (asked.width == 0) {
        return true;
    }
    asked = api_resolve_size(asked);
    bool agrees = api_check_required_threads(declared, asked, pipeline->common.kernel->name, error);
    pipeline->required_threads = asked;
    return agrees;
}

pw_compute_pipeline *pw_compute_pipeline_create(pw_device *device,
                                                const pw_compute_pipeline_descriptor *descriptor,
                                                pw_error *error) {
    HOST_CALL();
    if (!api_require(device, "the device", error) ||
        !api_require(descriptor, "the descriptor", error) ||
        !api_require(descriptor->compute_function, "the compute function", error)) {
        return NULL;
    }
    pw_function *function = descriptor->compute_function;
    const char *label = descriptor->label ? descriptor->label : pw_label(function);
    struct api_compute_pipeline *own =
        api_object_create(sizeof *own, device, label, destroy_pipeline, error);
    if (!own) {
        return NULL;
    }
    for (uint32_t i = 0; i < function->reflection->input_count; i++) {
        limit_grid(own, function->reflection->inputs[i]);
    }
    pw_compute_pipeline *pipeline = &own->common;
    pipeline->kernel = api_lower_linked_stage(
        function, &descriptor->linked_functions,
        api_has_links(&descriptor->linked_functions) ? &pipeline->links : NULL, device,
        PW_FUNCTION_TYPE_KERNEL, error);
    if (pipeline->links) {
        pipeline->links->compute = *descriptor;
    }
    bool succeeded =
        pipeline->kernel &&
        api_fetch_attributes(pipeline->kernel, &descriptor->stage_input_descriptor, 0, error) &&
        api_check_threadgroup_variables(pipeline->kernel, error) &&
        api_check_compute_imageblock(pipeline->kernel, error) &&
        set_max_threads(pipeline, descriptor->max_total_threads_per_threadgroup, error) &&
        set_required_threads(own, function->reflection->required_threads_per_threadgroup,
                             descriptor->required_threads_per_threadgroup, error) &&
        device->backend->create_compute_pipeline(pipeline, error) &&
        (!descriptor->supports_indirect_commands ||
         api_expose_pipeline(&pipeline->object, PW_TYPE_KIND_COMPUTE_PIPELINE, &pipeline->kernel, 1,
                             error));
    if (succeeded) {
        api_capture_compute_pipeline(pipeline, descriptor);
    }
    return api_object_finish(pipeline, succeeded);
}

uint32_t pw_compute_pipeline_max_threads(const pw_compute_pipeline *pipeline) {
    return pipeline->max_threads;
}

pw_size pw_compute_pipeline_required_threads(const pw_compute_pipeline *pipeline) {
    return ((const struct api_compute_pipeline *)pipeline)->required_threads;
}

uint32_t pw_compute_pipeline_thread_execution_width(const pw_compute_pipeline *pipeline) {
    return pipeline->object.device->info.simd_width;
}

uint32_t pw_compute_pipeline_static_threadgroup_memory(const pw_compute_pipeline *pipeline) {
    return pipeline->kernel->summary.threadgroup_size;
}
