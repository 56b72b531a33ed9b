// Translates the shaders of a render pipeline's variant to SPIR-V, and links the varyings between
// them.
#include "backend/slots.h"
#include "base/formats/vertex_format.h"
#include "vulkan/driver/drivers.h"
#include "vulkan/driver/formats.h"
#include "vulkan/driver/limits.h"
#include "vulkan/render/render.h"
#include <string.h>

// Numbers the varyings that the fragment function reads, and leaves out the rest.
static bool place_varyings(struct vulkan_recorder *recorder, const pw_render_pipeline *pipeline,
                           struct spirv_options *vertex, struct spirv_options *fragment) {
    uint32_t output_count = backend_vertex_source(pipeline)->outputs.count;
    uint32_t input_count = pipeline->shaders[IR_STAGE_FRAGMENT]
                               ? pipeline->shaders[IR_STAGE_FRAGMENT]->inputs.count
                               : 0;
    int32_t *outputs = ARENA_ARRAY(&recorder->arena, int32_t, (size_t)output_count + input_count);
    int32_t *inputs = outputs + output_count;
    memset(outputs, -1, ((size_t)output_count + input_count) * sizeof *outputs);
    vertex->varying_locations = outputs;
    fragment->varying_locations = inputs;
    bool *is_per_primitive = ARENA_ARRAY(&recorder->arena, bool, input_count);
    fragment->per_primitive_inputs = is_per_primitive;
    int32_t count = 0;
    for (uint32_t i = 0; i < input_count; i++) {
        const struct ir_stage_value *input = &pipeline->shaders[IR_STAGE_FRAGMENT]->inputs.items[i];
        for (uint32_t k = 0;
             k < output_count && input->is_used && input->semantic == IR_SEMANTIC_VARYING; k++) {
            const struct ir_stage_value *output =
                &backend_vertex_source(pipeline)->outputs.items[k];
            if (output->semantic == IR_SEMANTIC_VARYING && strcmp(output->name, input->name) == 0) {
                inputs[i] = outputs[k] = count++;
                is_per_primitive[i] = output->is_per_primitive;
            }
        }
    }
    return vulkan_check_stage_limits(recorder->device, pipeline, count, recorder->error);
}

static bool translate_stages(struct vulkan_recorder *recorder, const pw_render_pipeline *pipeline,
                             const struct vulkan_key *key, struct spirv_options *const *options,
                             struct vulkan_variant *variant) {
    uint32_t total = 0;
    BACKEND_FOR_EACH_STAGE(stage, pipeline) {
        total++;
    }
    const struct spirv_slot *slots = key->slots;
    BACKEND_FOR_EACH_STAGE(stage, pipeline) {
        const struct ir_shader *shader = pipeline->shaders[stage];
        options[stage]->slots = slots;
        slots += backend_slots_of_shader(shader);
        if ((ir_has_threadgroups(shader) &&
             !vulkan_describe_mesh_stage(recorder, pipeline, stage, key, options[stage])) ||
            !vulkan_add_stage(recorder, pipeline->native, variant, total, shader,
                              *options[stage])) {
            return false;
        }
    }
    return true;
}

bool vulkan_add_render_stages(struct vulkan_recorder *recorder, const pw_render_pipeline *pipeline,
                              const struct vulkan_key *key, struct vulkan_variant *variant) {
    const pw_render_pipeline_descriptor *descriptor = &pipeline->descriptor;
    struct spirv_options vertex = {.draws_points =
                                       key->render.topology == PW_PRIMITIVE_TOPOLOGY_POINT};
    vertex.layer_offset = key->render.layer_offset;
    vertex.tessellation = descriptor->tessellation;
    float largest_point = vulkan_limits(recorder->device)->pointSizeRange[1];
    vertex.largest_point = largest_point < SPIRV_LARGEST_POINT ? largest_point : 0;
    for (int i = 0; i < PW_MAX_VERTEX_ATTRIBUTES; i++) {
        enum channel_encoding encoding =
            vertex_format_get(descriptor->vertex_descriptor.attributes[i].format)->encoding;
        vertex.signed_attributes |= (uint32_t)(encoding == CHANNEL_SINT) << i;
        vertex.unsigned_attributes |= (uint32_t)(encoding == CHANNEL_UINT) << i;
    }
    struct spirv_options fragment = {
        .draws_points = vertex.draws_points,
        .layer_offset = key->render.layer_offset,
        .sample_count = descriptor->raster_sample_count,
        .has_alpha_to_coverage = descriptor->is_alpha_to_coverage_enabled,
        .has_alpha_to_one = descriptor->is_alpha_to_one_enabled,
    };
    // The first colour's alpha gives coverage even if it is not stored.
    for (int i = descriptor->is_alpha_to_coverage_enabled ? 1 : 0; i < PW_MAX_COLOR_ATTACHMENTS;
         i++) {
        fragment.dropped_colors |= (uint32_t)!descriptor->color_attachments[i].pixel_format << i;
    }
    for (int i = 0; i < PW_MAX_COLOR_ATTACHMENTS; i++) {
        if (!descriptor->color_attachments[i].is_blending_enabled) {
            fragment.unblended_formats[i] = descriptor->color_attachments[i].pixel_format;
        }
    }
    struct spirv_options object = {0};
    struct spirv_options *options[IR_RENDER_STAGE_COUNT] = {
        [IR_STAGE_VERTEX] = &vertex,
        [IR_STAGE_OBJECT] = &object,
        [IR_STAGE_MESH] = &vertex,
        [IR_STAGE_FRAGMENT] = &fragment,
    };
    return place_varyings(recorder, pipeline, &vertex, &fragment) &&
           (!backend_vertex_source(pipeline)->patch.type ||
            vulkan_add_patch_stages(recorder, pipeline, variant)) &&
           (!pipeline->shaders[IR_STAGE_FRAGMENT] ||
            vulkan_adapt_fragment(pipeline, &fragment, recorder->error)) &&
           translate_stages(recorder, pipeline, key, options, variant);
}
