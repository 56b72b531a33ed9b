// Render pipelines: checks that the vertex descriptor, the two functions and the attachments fit
// together.
#include "api/capture/capture.h"
#include "api/library/links.h"
#include "api/pipelines/attachment_variants.h"
#include "api/pipelines/attachments.h"
#include "api/pipelines/attributes.h"
#include "api/pipelines/geometry.h"
#include "api/pipelines/gpu_id.h"
#include "api/pipelines/tiles.h"
#include "backend/formats.h"
#include <string.h>

static bool has_output(const struct ir_shader *shader, enum ir_semantic semantic) {
    ARRAY_FOR_EACH(output, &shader->outputs) {
        if (output->semantic == semantic) {
            return true;
        }
    }
    return false;
}

static bool check_vertex_stage(pw_render_pipeline *pipeline, pw_error *error) {
    const pw_render_pipeline_descriptor *descriptor = &pipeline->descriptor;
    const struct ir_shader *vertex = pipeline->shaders[IR_STAGE_VERTEX];
    pw_vertex_descriptor *vertices = &pipeline->descriptor.vertex_descriptor;
    if (!api_resolve_attributes(vertices, vertex, error)) {
        return false;
    }
    ARRAY_FOR_EACH(input, &vertex->inputs) {
        if (input->is_used) {
            pipeline->fetched_buffers |= 1U << vertices->attributes[input->index].buffer_index;
        }
    }
    if (has_output(vertex, IR_SEMANTIC_POSITION) == descriptor->is_rasterization_disabled) {
        return api_fail(error, RULE_RASTERIZATION, "vertex function '%s' returns %s", vertex->name,
                        descriptor->is_rasterization_disabled
                            ? "a position, and rasterization is disabled"
                            : "no position, and rasterization is enabled");
    }
    pw_primitive_topology topology = descriptor->input_primitive_topology;
    if (has_output(vertex, IR_SEMANTIC_RENDER_TARGET_ARRAY_INDEX) && !topology) {
        return api_fail(
            error, RULE_PRIMITIVE_TOPOLOGY,
            "'%s' writes [[render_target_array_index]], so the topology must be specified",
            vertex->name);
    }
    return api_check_enum(PW_ENUM_PRIMITIVE_TOPOLOGY, topology, "input_primitive_topology",
                          error) &&
           (!has_output(vertex, IR_SEMANTIC_POINT_SIZE) || !topology ||
            topology == PW_PRIMITIVE_TOPOLOGY_POINT ||
            api_fail(error, RULE_PRIMITIVE_TOPOLOGY,
                     "'%s' writes [[point_size]], and the topology is %s", vertex->name,
                     pw_enum_name(PW_ENUM_PRIMITIVE_TOPOLOGY, topology)));
}

static bool check_varying(const pw_render_pipeline *pipeline, const struct ir_stage_value *input,
                          pw_error *error) {
    const struct ir_shader *vertex = backend_vertex_source(pipeline);
    const char *noun = ir_stages[vertex->stage].noun;
    const struct ir_shader *fragment = pipeline->shaders[IR_STAGE_FRAGMENT];
    ARRAY_FOR_EACH(output, &vertex->outputs) {
        if (output->semantic == IR_SEMANTIC_VARYING && strcmp(output->name, input->name) == 0) {
            return strcmp(output->type_name, input->type_name) == 0 ||
                   api_fail(error, RULE_VARYING_TYPE,
                            "'%s' is a %s in %s '%s', and a %s in fragment function '%s'",
                            input->name, output->type_name, noun, vertex->name, input->type_name,
                            fragment->name);
        }
    }
    return api_fail(error, RULE_VARYING_MISSING,
                    "fragment function '%s' takes '%s', which %s '%s' does not write",
                    fragment->name, input->name, noun, vertex->name);
}

static bool require_attachment(const pw_render_pipeline *pipeline, uint32_t attachment,
                               const char *verb, pw_error *error) {
    return api_pipeline_format(&pipeline->descriptor, attachment) ||
           api_fail(error, RULE_ATTACHMENT_MISSING,
                    "fragment function '%s' %s %s, which has no pixel format",
                    pipeline->shaders[IR_STAGE_FRAGMENT]->name, verb,
                    api_attachment_name(attachment));
}

// A colour that is written where nothing is attached is dropped.
static bool check_color(const pw_render_pipeline *pipeline, const struct ir_stage_value *color,
                        pw_error *error) {
    const struct pixel_format *format =
        pixel_format_get(pipeline->descriptor.color_attachments[color->index].pixel_format);
    return format->size == 0 ||
           backend_kind_of_value(color) == backend_kind_of_encoding(format->encoding) ||
           api_fail(error, RULE_COLOR_TYPE, "%s is %s, and fragment function '%s' has a %s for it",
                    api_attachment_name(color->index), format->name,
                    pipeline->shaders[IR_STAGE_FRAGMENT]->name, color->type_name);
}

static bool check_color_output(const pw_render_pipeline *pipeline,
                               const struct ir_stage_value *color, pw_error *error) {
    const struct pixel_format *format =
        pixel_format_get(pipeline->descriptor.color_attachments[color->index].pixel_format);
    if (color->blend_source == 0 && color->component_count < format->channel_count) {
        return api_fail(error, RULE_COLOR_COMPONENTS,
                        "%s is %s, and fragment function '%s' returns only a %s for it",
                        api_attachment_name(color->index), format->name,
                        pipeline->shaders[IR_STAGE_FRAGMENT]->name, color->type_name);
    }
    return check_color(pipeline, color, error);
}

static bool check_fragment_stage(const pw_render_pipeline *pipeline, pw_error *error) {
    const struct ir_shader *fragment = pipeline->shaders[IR_STAGE_FRAGMENT];
    ARRAY_FOR_EACH(input, &fragment->inputs) {
        bool fits = input->semantic == IR_SEMANTIC_COLOR
                        ? require_attachment(pipeline, input->index, "reads", error) &&
                              check_color(pipeline, input, error)
                        : check_varying(pipeline, input, error);
        if (!fits) {
            return false;
        }
    }
    ARRAY_FOR_EACH(output, &fragment->outputs) {
        if (output->semantic == IR_SEMANTIC_COLOR && !check_color_output(pipeline, output, error)) {
            return false;
        }
    }
    return (!has_output(fragment, IR_SEMANTIC_DEPTH) ||
            require_attachment(pipeline, API_DEPTH_ATTACHMENT, "writes", error)) &&
           (!has_output(fragment, IR_SEMANTIC_STENCIL) ||
            require_attachment(pipeline, API_STENCIL_ATTACHMENT, "writes", error));
}

static bool has_second_source(const struct ir_shader *fragment) {
    for (uint32_t i = 0; fragment && i < fragment->outputs.count; i++) {
        if (fragment->outputs.items[i].blend_source == 1) {
            return true;
        }
    }
    return false;
}

static bool resolve_blending(pw_render_pipeline *pipeline, uint32_t index, pw_error *error) {
    pw_pipeline_color_attachment *color = &pipeline->descriptor.color_attachments[index];
    color->write_mask =
        color->write_mask ? color->write_mask & PW_COLOR_WRITE_MASK_ALL : PW_COLOR_WRITE_MASK_ALL;
    pw_blend_factor *factors[] = {
        &color->source_rgb_blend_factor, &color->source_alpha_blend_factor,
        &color->destination_rgb_blend_factor, &color->destination_alpha_blend_factor};
    for (size_t i = 0; i < COUNT_OF(factors); i++) {
        if (*factors[i] == PW_BLEND_FACTOR_DEFAULT) {
            *factors[i] = i < 2 ? PW_BLEND_FACTOR_ONE : PW_BLEND_FACTOR_ZERO;
        }
        if (!api_check_enum(PW_ENUM_BLEND_FACTOR, *factors[i], "a blend factor", error)) {
            return false;
        }
        if (color->is_blending_enabled && *factors[i] >= PW_BLEND_FACTOR_SOURCE1_COLOR &&
            (index != 0 || !has_second_source(pipeline->shaders[IR_STAGE_FRAGMENT]))) {
            return api_fail(error, RULE_BLEND_SOURCE, "%s blends with %s, and has no second source",
                            api_attachment_name(index),
                            pw_enum_name(PW_ENUM_BLEND_FACTOR, *factors[i]));
        }
    }
    const struct pixel_format *format = pixel_format_get(color->pixel_format);
    if (color->is_blending_enabled && color->pixel_format &&
        !(format->capabilities & FORMAT_BLEND)) {
        return api_fail(error, RULE_BLEND_INTEGER, "%s is %s, and integers cannot be blended",
                        api_attachment_name(index), format->name);
    }
    return api_check_enum(PW_ENUM_BLEND_OPERATION, color->rgb_blend_operation, "a blend operation",
                          error) &&
           api_check_enum(PW_ENUM_BLEND_OPERATION, color->alpha_blend_operation,
                          "a blend operation", error);
}

static bool check_depth_against_stencil(const pw_render_pipeline *pipeline, pw_error *error) {
    const struct pixel_format *depth =
        pixel_format_get(pipeline->descriptor.depth_attachment_pixel_format);
    const struct pixel_format *stencil =
        pixel_format_get(pipeline->descriptor.stencil_attachment_pixel_format);
    return !depth->size || !stencil->size || depth->size == stencil->size ||
           !(depth->has_stencil || stencil->has_depth) ||
           api_relax(pipeline->object.device, error, RULE_DEPTH_STENCIL_FORMATS,
                     "the depth attachment is %s, and the stencil attachment is %s", depth->name,
                     stencil->name);
}

static bool resolve_attachments(pw_render_pipeline *pipeline, pw_error *error) {
    pw_render_pipeline_descriptor *descriptor = &pipeline->descriptor;
    for (uint32_t i = 0; i < API_ATTACHMENT_COUNT; i++) {
        if (!api_check_attachment_format(i, api_pipeline_format(descriptor, i), error) ||
            (i < PW_MAX_COLOR_ATTACHMENTS && !resolve_blending(pipeline, i, error))) {
            return false;
        }
    }
    descriptor->raster_sample_count = MAXIMUM(descriptor->raster_sample_count, 1U);
    return check_depth_against_stencil(pipeline, error) &&
           api_check_sample_count(pipeline->object.device, descriptor->raster_sample_count, error);
}

static bool lower_functions(pw_render_pipeline *pipeline,
                            const pw_render_pipeline_descriptor *descriptor, pw_error *error) {
    if (descriptor->tile_function) {
        return api_lower_tile_pipeline(pipeline, descriptor, error);
    }
    bool has_meshes = descriptor->object_function || descriptor->mesh_function;
    return (has_meshes ? api_lower_mesh_stages(pipeline, descriptor, error)
                       : api_lower_render_stage(pipeline, descriptor, IR_STAGE_VERTEX, error)) &&
           (!descriptor->fragment_function || descriptor->is_rasterization_disabled ||
            api_lower_render_stage(pipeline, descriptor, IR_STAGE_FRAGMENT, error));
}

static void destroy_pipeline(void *object) {
    pw_render_pipeline *pipeline = object;
    pipeline->object.device->backend->destroy_render_pipeline(pipeline);
    BACKEND_FOR_EACH_STAGE(stage, pipeline) {
        ir_shader_destroy(pipeline->shaders[stage]);
    }
    api_destroy_links(pipeline->links);
    api_destroy_attachment_variants(pipeline->attachment_variants);
}

pw_render_pipeline *pw_render_pipeline_create(pw_device *device,
                                              const pw_render_pipeline_descriptor *descriptor,
                                              pw_error *error) {
    HOST_CALL();
    if (!api_require(device, "the device", error) ||
        !api_require(descriptor, "the descriptor", error)) {
        return NULL;
    }
    const pw_function *first = descriptor->tile_function   ? descriptor->tile_function
                               : descriptor->mesh_function ? descriptor->mesh_function
                                                           : descriptor->vertex_function;
    if (!api_require(first,
                     descriptor->object_function ? "the mesh function" : "the vertex function",
                     error)) {
        return NULL;
    }
    const char *label = descriptor->label ? descriptor->label : pw_label(first);
    pw_render_pipeline *pipeline =
        api_object_create(sizeof *pipeline, device, label, destroy_pipeline, error);
    if (!pipeline) {
        return NULL;
    }
    pipeline->descriptor = *descriptor;
    pipeline->descriptor.label = pw_label(pipeline);
    for (enum ir_stage stage = 0; stage < IR_RENDER_STAGE_COUNT; stage++) {
        *api_stage_function(&pipeline->descriptor, stage) = NULL;
    }
    memset(pipeline->descriptor.linked_functions, 0, sizeof descriptor->linked_functions);
    bool succeeded =
        lower_functions(pipeline, descriptor, error) && resolve_attachments(pipeline, error) &&
        api_resolve_geometry(pipeline, error) && api_resolve_tile_use(pipeline, error) &&
        (!pipeline->shaders[IR_STAGE_VERTEX] || check_vertex_stage(pipeline, error)) &&
        (!pipeline->shaders[IR_STAGE_FRAGMENT] || check_fragment_stage(pipeline, error)) &&
        device->backend->create_render_pipeline(pipeline, error) &&
        api_allow_attachment_variants(pipeline, descriptor, error) &&
        (!descriptor->supports_indirect_commands ||
         api_expose_pipeline(&pipeline->object, PW_TYPE_KIND_RENDER_PIPELINE, pipeline->shaders,
                             IR_RENDER_STAGE_COUNT, error));
    if (succeeded) {
        api_capture_render_pipeline(pipeline, descriptor);
    }
    return api_object_finish(pipeline, succeeded);
}
