#include "api/pipelines/gpu_id.h"

#include "api/device.h"
#include "ir/ir.h"

static bool check_arguments(const struct ir_shader *shader, pw_error *error) {
    ARRAY_FOR_EACH(binding, &shader->bindings) {
        if (binding->is_used &&
            (binding->kind == IR_BINDING_TEXTURE || binding->kind == IR_BINDING_SAMPLER)) {
            return api_fail(error, RULE_INDIRECT_PIPELINE,
                            "%s '%s' cannot be used with indirect command buffers, as '%s' is "
                            "bound to it directly",
                            ir_stages[shader->stage].noun, shader->name, binding->name);
        }
    }
    return true;
}

bool api_expose_pipeline(struct backend_object *pipeline, pw_type_kind kind,
                         struct ir_shader *const *shaders, size_t count, pw_error *error) {
    static _Atomic uint64_t last_serial;
    for (size_t i = count; i-- > 0;) {
        if (shaders[i] && !check_arguments(shaders[i], error)) {
            return false;
        }
    }
    uint32_t place = 0;
    if (!api_take_id(pipeline, &place, error)) {
        return false;
    }
    uint64_t upper = ++last_serial << API_PIPELINE_KIND_BITS | kind;
    process_lock();
    pipeline->gpu_id = upper << BACKEND_RESOURCE_ID_BITS | place;
    process_unlock();
    return true;
}

void *api_find_pipeline(pw_device *device, pw_type_kind kind, uint64_t gpu_id) {
    const struct api_id_pool *pool = &api_device(device)->pipeline_ids;
    uint32_t place = api_pipeline_place(gpu_id);
    process_lock();
    struct backend_object *pipeline = place < pool->capacity ? pool->owners[place] : NULL;
    bool is_found = pipeline && pipeline->gpu_id == gpu_id && api_pipeline_kind(gpu_id) == kind &&
                    api_try_retain(pipeline);
    process_unlock();
    return is_found ? pipeline : NULL;
}
