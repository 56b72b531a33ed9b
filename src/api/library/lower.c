#include "api/library/lower.h"

#include "api/library/dynamic.h"
#include "api/pipelines/attributes.h"
#include "api/pipelines/sampler_count.h"
#include "ir/passes/passes.h"
#include <string.h>

// `device` is the one that will run it. It and `links` may be NULL.
static struct ir_shader *lower_entry_point(pw_function *function,
                                           struct api_entry_point entry_point, bool is_for_gpu,
                                           pw_device *device, const struct msl_links *links,
                                           bool is_for_tiles, const struct ir_pass *last_pass,
                                           pw_error *error) {
    const pw_device_descriptor *options = device ? &device->options : NULL;
    struct msl_specialization specialization = {
        .constants = function->constants,
        .constant_count = function->constant_count,
        .constants_at_run_time = function->leaves_constants_open,
        .has_native_math = is_for_gpu,
        .runs_calls = !is_for_gpu,
        .is_traced = options && options->traces,
        .counts_lines = options && options->counts_lines,
        .is_validated = options && options->shader_validation && !is_for_gpu,
        .links = links ? *links : (struct msl_links){0},
        .is_for_tiles = is_for_tiles,
        .last_pass = last_pass,
    };
    const struct msl_listener *listener = api_listener(function->library);
    pw_error failure;
    struct ir_shader *shader = msl_lower_entry_point(entry_point.compiled, entry_point.number,
                                                     &specialization, listener, &failure);
    if (shader || !error_is(&failure, RULE_CONSTANT_MISSING)) {
        if (!shader && error) {
            *error = failure;
        }
        return shader;
    }
    // A Mac refuses a function that was given no constants at all, but ggml runs there with one of
    // several left out.
    bool goes_on = device && (function->constant_count || specialization.links.function_count)
                       ? api_relax(device, error, RULE_CONSTANT_MISSING, "%s", failure.message)
                       : api_fail(error, RULE_CONSTANT_MISSING, "%s", failure.message);
    specialization.missing_constants_are_zero = true;
    return goes_on ? msl_lower_entry_point(entry_point.compiled, entry_point.number,
                                           &specialization, listener, error)
                   : NULL;
}

struct ir_shader *api_lower_until(pw_function *function, bool is_for_gpu, pw_device *device,
                                  const struct msl_links *links, const struct ir_pass *last_pass,
                                  pw_error *error) {
    struct api_loaded_libraries loaded = {0};
    struct api_entry_point entry_point;
    struct ir_shader *shader = NULL;
    if (api_load_libraries(&loaded, function, NULL, error) &&
        api_relink(&loaded, function, &entry_point, error)) {
        shader = lower_entry_point(function, entry_point, is_for_gpu, device, links, false,
                                   last_pass, error);
    }
    api_unload_libraries(&loaded);
    return shader;
}

static bool check_for_gpu(const struct ir_shader *shader, bool is_for_tiles, pw_error *error) {
    return !(is_for_tiles || ir_uses_tiles(shader)) ||
           api_fail(error, RULE_MISSING_FEATURE,
                    "'%s' needs tile shading or imageblocks, which only the CPU device has",
                    shader->name);
}

struct ir_shader *api_lower_with_links(pw_function *function, struct api_entry_point entry_point,
                                       const struct msl_links *links, pw_device *device,
                                       pw_function_type stage, pw_error *error) {
    static const char *const stages[] = {
        [PW_FUNCTION_TYPE_VERTEX] = "vertex",
        [PW_FUNCTION_TYPE_FRAGMENT] = "fragment",
        [PW_FUNCTION_TYPE_KERNEL] = "kernel",
        [PW_FUNCTION_TYPE_MESH] = "mesh",
        [PW_FUNCTION_TYPE_OBJECT] = "object",
        [PW_FUNCTION_TYPE_VISIBLE] = "visible",
        [PW_FUNCTION_TYPE_INTERSECTION] = "intersection",
    };
    pw_function_type type = function->reflection->function_type;
    bool is_for_tiles = stage == API_FUNCTION_TYPE_TILE;
    if (is_for_tiles) {
        stage = type == PW_FUNCTION_TYPE_FRAGMENT ? type : PW_FUNCTION_TYPE_KERNEL;
    }
    if (type != stage) {
        api_fail(error, RULE_FUNCTION_STAGE, "'%s' is a %s function, where a %s function is needed",
                 api_name(function), stages[type], stages[stage]);
        return NULL;
    }
    if (function->leaves_constants_open) {
        api_fail(error, RULE_CONSTANTS_OPEN, "'%s' leaves its constants open, so it cannot run",
                 api_name(function));
        return NULL;
    }
    struct ir_shader *shader = lower_entry_point(function, entry_point, device->backend->is_gpu,
                                                 device, links, is_for_tiles, NULL, error);
    for (uint32_t i = 0; shader && i < shader->bindings.count; i++) {
        shader->bindings.items[i].may_be_short = device->options.relaxes_debug_rules;
    }
    if (shader && (!api_check_sampler_count(shader, error) ||
                   (device->backend->is_gpu && !check_for_gpu(shader, is_for_tiles, error)))) {
        ir_shader_destroy(shader);
        return NULL;
    }
    return shader;
}

// NULL if the function constants leave it out.
static const struct ir_binding *lowered_binding(const struct ir_shader *shader,
                                                const pw_binding *declared) {
    const struct ir_binding *found = NULL; // An imageblock has several.
    ARRAY_FOR_EACH(binding, &shader->bindings) {
        if (strcmp(binding->name, declared->name) == 0 && !(found && found->is_used)) {
            found = binding;
        }
    }
    return found;
}

// What a function passes to a callee that only a pipeline will link counts as used.
static struct ir_shader *lower_for_bindings(pw_function *function, pw_error *error) {
    const struct msl_links open = {.may_get_libraries = true};
    struct ir_shader *shader = api_lower_until(function, false, NULL, &open, NULL, error);
    if (!shader || !shader->had_indirect_calls) {
        return shader;
    }
    ir_shader_destroy(shader);
    return api_lower_until(function, false, NULL, &open, ir_find_pass("link-functions") - 1, error);
}

// Either list may be NULL.
static bool describe_bindings(pw_function *function, uint32_t *indices, bool *is_used,
                              pw_error *error) {
    struct ir_shader *shader =
        api_require(function, "the function", error) ? lower_for_bindings(function, error) : NULL;
    if (!shader) {
        return false;
    }
    for (uint32_t i = 0; i < function->reflection->binding_count; i++) {
        const struct ir_binding *binding =
            lowered_binding(shader, function->reflection->bindings[i]);
        if (indices) {
            indices[i] = !binding ? PW_INDEX_ABSENT
                         : binding->kind >= IR_BINDING_IMAGEBLOCK_DATA || binding->supply
                             ? 0
                             : binding->index;
        }
        if (is_used) {
            is_used[i] = binding && binding->is_used;
        }
    }
    ir_shader_destroy(shader);
    return true;
}

bool pw_function_get_binding_indices(pw_function *function, uint32_t *indices, pw_error *error) {
    return api_require(indices, "the list of indices", error) &&
           describe_bindings(function, indices, NULL, error);
}

bool pw_function_get_binding_uses(pw_function *function, bool *is_used, pw_error *error) {
    return api_require(is_used, "the list of uses", error) &&
           describe_bindings(function, NULL, is_used, error);
}

bool pw_function_get_constant_uses(pw_function *function, pw_constant_use *uses, pw_error *error) {
    HOST_CALL();
    return api_require(function, "the function", error) &&
           api_require(uses, "the list of uses", error) &&
           msl_get_constant_uses(function->entry_point.compiled, function->entry_point.number, uses,
                                 error);
}

struct ir_shader *api_lower_for_codegen(pw_function *function, bool is_for_gpu, pw_error *error) {
    struct ir_shader *shader = api_lower_until(function, is_for_gpu, NULL, NULL, NULL, error);
    if (shader && ((is_for_gpu && !check_for_gpu(shader, false, error)) ||
                   !api_fetch_any_attributes(shader, error))) {
        ir_shader_destroy(shader);
        return NULL;
    }
    return shader;
}

bool pw_function_check_codegen(pw_function *function, pw_device *device, pw_error *error) {
    HOST_CALL();
    if (!api_require(function, "the function", error) ||
        !api_require(device, "the device", error)) {
        return false;
    }
    struct ir_shader *shader = api_lower_for_codegen(function, device->backend->is_gpu, error);
    bool succeeded = shader && device->backend->check_shader(device, shader, error);
    ir_shader_destroy(shader);
    return succeeded;
}
