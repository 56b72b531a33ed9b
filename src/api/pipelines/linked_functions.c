// What a finished pipeline offers for its linked functions: handles, and a copy that links more.
#include "api/library/links.h"
#include "api/resources/function_table.h"
#include "base/memory.h"
#include <string.h>

static pw_function *find_linked(const struct api_links *links, const char *name) {
    return links && name ? map_get(&links->public_functions, name, strlen(name)) : NULL;
}

pw_function *pw_compute_pipeline_find_linked_function(const pw_compute_pipeline *pipeline,
                                                      const char *name) {
    return find_linked(pipeline->links, name);
}

pw_function *pw_render_pipeline_find_linked_function(const pw_render_pipeline *pipeline,
                                                     const char *name, pw_render_stage stage) {
    return find_linked(api_links_of(pipeline->links, (enum ir_stage)stage), name);
}

static void destroy_handle(void *object) {
    pw_release(((pw_function_handle *)object)->function);
}

pw_function_handle *pw_function_handle_create(pw_device *device, pw_function *function,
                                              pw_error *error) {
    if (!api_require(device, "the device", error) ||
        !api_require(function, "the function", error) || !api_check_linkable(function, error)) {
        return NULL;
    }
    pw_function_handle *handle =
        api_object_create(sizeof *handle, device, function->name, destroy_handle, error);
    if (handle) {
        handle->function = pw_retain(function);
    }
    return handle;
}

static pw_function_handle *create_handle(void *pipeline, const struct api_links *links,
                                         pw_function *function, pw_error *error) {
    if (!api_require(function, "the function", error)) {
        return NULL;
    }
    pw_function *linked = find_linked(links, function->name);
    if (!linked) {
        api_fail(error, RULE_FUNCTION_NOT_LINKED, "that stage of '%s' does not link '%s'",
                 api_name(pipeline), function->name);
        return NULL;
    }
    return pw_function_handle_create(pw_get_device(pipeline), linked, error);
}

pw_function_handle *pw_compute_pipeline_create_function_handle(pw_compute_pipeline *pipeline,
                                                               pw_function *function,
                                                               pw_error *error) {
    return api_require(pipeline, "the pipeline", error)
               ? create_handle(pipeline, pipeline->links, function, error)
               : NULL;
}

pw_function_handle *pw_render_pipeline_create_function_handle(pw_render_pipeline *pipeline,
                                                              pw_function *function,
                                                              pw_render_stage stage,
                                                              pw_error *error) {
    return api_require(pipeline, "the pipeline", error)
               ? create_handle(pipeline, api_links_of(pipeline->links, (enum ir_stage)stage),
                               function, error)
               : NULL;
}

pw_function *pw_function_handle_get_function(const pw_function_handle *handle) {
    return handle->function;
}

uint64_t pw_function_handle_gpu_resource_id(const pw_function_handle *handle) {
    return msl_linked_address(handle->function->name);
}

// Lengthens the list of `linked`. Returns the new list for the caller to free, or NULL.
static pw_function **add_functions(const void *pipeline, pw_linked_functions *linked,
                                   pw_function *const *functions, size_t count, pw_error *error) {
    if (count && !linked->supports_adding_functions) {
        api_fail(error, RULE_ADDING_FUNCTIONS, "'%s' was not made to take more functions",
                 api_name(pipeline));
        return NULL;
    }
    if (count && !api_require(functions, "the list of functions", error)) {
        return NULL;
    }
    pw_function **all = memory_allocate(linked->function_count + count + 1, sizeof *all);
    if (!all) {
        error_out_of_memory(error);
        return NULL;
    }
    for (size_t i = 0; i < linked->function_count + count; i++) {
        all[i] = i < linked->function_count ? linked->functions[i]
                                            : functions[i - linked->function_count];
    }
    linked->functions = all;
    linked->function_count += count;
    return all;
}

static bool require_links(const void *pipeline, const struct api_links *links, pw_error *error) {
    return links || api_fail(error, RULE_ADDING_FUNCTIONS,
                             "'%s' was not made to take more functions", api_name(pipeline));
}

pw_compute_pipeline *pw_compute_pipeline_create_with_functions(pw_compute_pipeline *pipeline,
                                                               pw_function *const *functions,
                                                               size_t count, pw_error *error) {
    if (!api_require(pipeline, "the pipeline", error) ||
        !require_links(pipeline, pipeline->links, error)) {
        return NULL;
    }
    pw_compute_pipeline_descriptor descriptor = pipeline->links->compute;
    descriptor.label = pw_label(pipeline);
    descriptor.linked_functions = pipeline->links->given;
    pw_function **all =
        add_functions(pipeline, &descriptor.linked_functions, functions, count, error);
    pw_compute_pipeline *result =
        all ? pw_compute_pipeline_create(pipeline->object.device, &descriptor, error) : NULL;
    memory_free(all);
    return result;
}

pw_render_pipeline *pw_render_pipeline_create_with_functions(pw_render_pipeline *pipeline,
                                                             const pw_additional_functions *stages,
                                                             size_t stage_count, pw_error *error) {
    if (!api_require(pipeline, "the pipeline", error) ||
        !require_links(pipeline, pipeline->links, error) ||
        (stage_count && !api_require(stages, "the list of stages", error))) {
        return NULL;
    }
    pw_render_pipeline_descriptor descriptor = pipeline->descriptor;
    for (const struct api_links *links = pipeline->links; links; links = links->next) {
        *api_stage_function(&descriptor, links->stage) = links->entry_point;
        descriptor.linked_functions[links->stage] = links->given;
    }
    pw_function **lists[PW_RENDER_STAGE_COUNT] = {0};
    bool is_valid = true;
    for (size_t i = 0; i < stage_count && is_valid; i++) {
        const pw_additional_functions *more = &stages[i];
        is_valid = more->stage < (pw_render_stage)PW_RENDER_STAGE_COUNT ||
                   api_fail(error, RULE_UNKNOWN_ENUMERATOR, "the stage is %u", more->stage);
        if (is_valid) {
            pw_function **all = add_functions(pipeline, &descriptor.linked_functions[more->stage],
                                              more->functions, more->function_count, error);
            memory_free(lists[more->stage]);
            lists[more->stage] = all;
            is_valid = all != NULL;
        }
    }
    pw_render_pipeline *result =
        is_valid ? pw_render_pipeline_create(pipeline->object.device, &descriptor, error) : NULL;
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        memory_free(lists[i]);
    }
    return result;
}
