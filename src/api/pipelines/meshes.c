// The object and mesh stages of a render pipeline.
#include "api/library/links.h"
#include "api/pipelines/compute_pipeline.h"
#include "api/pipelines/geometry.h"
#include "api/resources/resources.h"
#include <inttypes.h>

static bool resolve_threads(const pw_function *function, const struct ir_shader *shader,
                            pw_threadgroup_limits *limits, pw_error *error) {
    pw_size required = function->reflection->required_threads_per_threadgroup;
    limits->required_threads =
        limits->required_threads.width ? api_resolve_size(limits->required_threads) : required;
    return api_resolve_max_threads(shader, &limits->max_total_threads, error) &&
           api_check_required_threads(required, limits->required_threads, shader->name, error);
}

static bool lower_stage(pw_render_pipeline *pipeline,
                        const pw_render_pipeline_descriptor *descriptor, enum ir_stage stage,
                        pw_error *error) {
    bool is_mesh = stage == IR_STAGE_MESH;
    return api_lower_render_stage(pipeline, descriptor, stage, error) &&
           api_check_threadgroup_variables(pipeline->shaders[stage], error) &&
           resolve_threads(is_mesh ? descriptor->mesh_function : descriptor->object_function,
                           pipeline->shaders[stage],
                           is_mesh ? &pipeline->descriptor.mesh_threadgroups
                                   : &pipeline->descriptor.object_threadgroups,
                           error);
}

// Both functions get the whole payload, since one that takes it by pointer may reach past its
// declared type.
static bool resolve_payload(pw_render_pipeline *pipeline, pw_error *error) {
    uint64_t needed = 0;
    BACKEND_FOR_EACH_STAGE(stage, pipeline) {
        const struct ir_binding *payload =
            ir_find_supplied(pipeline->shaders[stage], IR_SUPPLY_PAYLOAD);
        needed = MAXIMUM(needed, payload ? payload->minimum_size : 0);
    }
    uint32_t *length = &pipeline->descriptor.payload_memory_length;
    if (MAXIMUM(needed, *length) > PW_MAX_PAYLOAD_LENGTH || (*length && *length < needed)) {
        return api_fail(error, RULE_PAYLOAD_LENGTH,
                        "the payload has %" PRIu64
                        " bytes, payloadMemoryLength is %u, and the limit is %d",
                        needed, *length, PW_MAX_PAYLOAD_LENGTH);
    }
    *length = MAXIMUM(*length, (uint32_t)needed);
    BACKEND_FOR_EACH_STAGE(stage, pipeline) {
        ARRAY_FOR_EACH(binding, &pipeline->shaders[stage]->bindings) {
            if (binding->supply == IR_SUPPLY_PAYLOAD) {
                binding->minimum_size = *length;
            }
        }
    }
    return true;
}

bool api_lower_mesh_stages(pw_render_pipeline *pipeline,
                           const pw_render_pipeline_descriptor *descriptor, pw_error *error) {
    if (descriptor->vertex_function) {
        return api_fail(error, RULE_MESH_FUNCTION,
                        "the pipeline of vertex function '%s' also has an object or mesh function",
                        api_name(descriptor->vertex_function));
    }
    return (!descriptor->object_function ||
            lower_stage(pipeline, descriptor, IR_STAGE_OBJECT, error)) &&
           lower_stage(pipeline, descriptor, IR_STAGE_MESH, error) &&
           resolve_payload(pipeline, error);
}

pw_threadgroup_limits pw_render_pipeline_threadgroup_limits(const pw_render_pipeline *pipeline,
                                                            pw_render_stage stage) {
    if ((stage != PW_RENDER_STAGE_OBJECT && stage != PW_RENDER_STAGE_MESH) ||
        !pipeline->shaders[stage]) {
        return (pw_threadgroup_limits){0};
    }
    return stage == PW_RENDER_STAGE_MESH ? pipeline->descriptor.mesh_threadgroups
                                         : pipeline->descriptor.object_threadgroups;
}
