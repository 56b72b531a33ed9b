// Compiles the variants of a render pipeline. All the state that an encoder sets is dynamic, apart
// from what is in a variant's key.
#include "base/formats/vertex_format.h"
#include "vulkan/driver/drivers.h"
#include "vulkan/driver/formats.h"
#include "vulkan/driver/limits.h"
#include "vulkan/pipelines/cache.h"
#include "vulkan/render/render.h"
#include "vulkan/resources/texture.h"
#include <string.h>

static const VkBlendFactor blend_factors[] = {
    [PW_BLEND_FACTOR_ZERO] = VK_BLEND_FACTOR_ZERO,
    [PW_BLEND_FACTOR_ONE] = VK_BLEND_FACTOR_ONE,
    [PW_BLEND_FACTOR_SOURCE_COLOR] = VK_BLEND_FACTOR_SRC_COLOR,
    [PW_BLEND_FACTOR_ONE_MINUS_SOURCE_COLOR] = VK_BLEND_FACTOR_ONE_MINUS_SRC_COLOR,
    [PW_BLEND_FACTOR_SOURCE_ALPHA] = VK_BLEND_FACTOR_SRC_ALPHA,
    [PW_BLEND_FACTOR_ONE_MINUS_SOURCE_ALPHA] = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
    [PW_BLEND_FACTOR_DESTINATION_COLOR] = VK_BLEND_FACTOR_DST_COLOR,
    [PW_BLEND_FACTOR_ONE_MINUS_DESTINATION_COLOR] = VK_BLEND_FACTOR_ONE_MINUS_DST_COLOR,
    [PW_BLEND_FACTOR_DESTINATION_ALPHA] = VK_BLEND_FACTOR_DST_ALPHA,
    [PW_BLEND_FACTOR_ONE_MINUS_DESTINATION_ALPHA] = VK_BLEND_FACTOR_ONE_MINUS_DST_ALPHA,
    [PW_BLEND_FACTOR_SOURCE_ALPHA_SATURATED] = VK_BLEND_FACTOR_SRC_ALPHA_SATURATE,
    [PW_BLEND_FACTOR_BLEND_COLOR] = VK_BLEND_FACTOR_CONSTANT_COLOR,
    [PW_BLEND_FACTOR_ONE_MINUS_BLEND_COLOR] = VK_BLEND_FACTOR_ONE_MINUS_CONSTANT_COLOR,
    [PW_BLEND_FACTOR_BLEND_ALPHA] = VK_BLEND_FACTOR_CONSTANT_ALPHA,
    [PW_BLEND_FACTOR_ONE_MINUS_BLEND_ALPHA] = VK_BLEND_FACTOR_ONE_MINUS_CONSTANT_ALPHA,
    [PW_BLEND_FACTOR_SOURCE1_COLOR] = VK_BLEND_FACTOR_SRC1_COLOR,
    [PW_BLEND_FACTOR_ONE_MINUS_SOURCE1_COLOR] = VK_BLEND_FACTOR_ONE_MINUS_SRC1_COLOR,
    [PW_BLEND_FACTOR_SOURCE1_ALPHA] = VK_BLEND_FACTOR_SRC1_ALPHA,
    [PW_BLEND_FACTOR_ONE_MINUS_SOURCE1_ALPHA] = VK_BLEND_FACTOR_ONE_MINUS_SRC1_ALPHA,
};

_Static_assert((int)PW_BLEND_OPERATION_MAX == VK_BLEND_OP_MAX, "the same order");
_Static_assert((int)PW_COLOR_WRITE_MASK_ALPHA == VK_COLOR_COMPONENT_A_BIT, "the same bits");

static const VkDynamicState dynamic_states[] = {
    VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT,
    VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT,
    VK_DYNAMIC_STATE_CULL_MODE,
    VK_DYNAMIC_STATE_FRONT_FACE,
    VK_DYNAMIC_STATE_DEPTH_BIAS_ENABLE,
    VK_DYNAMIC_STATE_DEPTH_BIAS,
    VK_DYNAMIC_STATE_DEPTH_TEST_ENABLE,
    VK_DYNAMIC_STATE_DEPTH_WRITE_ENABLE,
    VK_DYNAMIC_STATE_DEPTH_COMPARE_OP,
    VK_DYNAMIC_STATE_STENCIL_TEST_ENABLE,
    VK_DYNAMIC_STATE_STENCIL_OP,
    VK_DYNAMIC_STATE_STENCIL_COMPARE_MASK,
    VK_DYNAMIC_STATE_STENCIL_WRITE_MASK,
    VK_DYNAMIC_STATE_STENCIL_REFERENCE,
    VK_DYNAMIC_STATE_BLEND_CONSTANTS,
    // A mesh pipeline lacks these two.
    VK_DYNAMIC_STATE_PRIMITIVE_TOPOLOGY,
    VK_DYNAMIC_STATE_PRIMITIVE_RESTART_ENABLE,
};

struct vertex_input {
    VkVertexInputAttributeDescription attributes[PW_MAX_VERTEX_ATTRIBUTES];
    VkVertexInputBindingDescription bindings[PW_MAX_BUFFERS];
    VkVertexInputBindingDivisorDescriptionEXT divisors[PW_MAX_BUFFERS];
    VkPipelineVertexInputDivisorStateCreateInfoEXT divisor_state;
    VkPipelineVertexInputStateCreateInfo state;
};

uint32_t vulkan_colors_read(const pw_render_pipeline *pipeline) {
    const struct ir_shader *fragment = pipeline->shaders[IR_STAGE_FRAGMENT];
    uint32_t colors = 0;
    for (uint32_t i = 0; fragment && i < fragment->inputs.count; i++) {
        const struct ir_stage_value *input = &fragment->inputs.items[i];
        colors |= input->semantic == IR_SEMANTIC_COLOR && input->is_used ? 1U << input->index : 0;
    }
    return colors;
}

uint32_t vulkan_colors_written(const pw_render_pipeline *pipeline) {
    const struct ir_shader *fragment = pipeline->shaders[IR_STAGE_FRAGMENT];
    uint32_t colors = 0;
    for (uint32_t i = 0; fragment && i < fragment->outputs.count; i++) {
        const struct ir_stage_value *output = &fragment->outputs.items[i];
        if (output->semantic == IR_SEMANTIC_COLOR &&
            pipeline->descriptor.color_attachments[output->index].write_mask) {
            colors |= 1U << output->index;
        }
    }
    return colors;
}

static bool uses_second_source(const pw_pipeline_color_attachment *color) {
    pw_blend_factor highest = MAXIMUM(
        MAXIMUM(color->source_rgb_blend_factor, color->source_alpha_blend_factor),
        MAXIMUM(color->destination_rgb_blend_factor, color->destination_alpha_blend_factor));
    return color->pixel_format && color->is_blending_enabled &&
           highest >= PW_BLEND_FACTOR_SOURCE1_COLOR;
}

bool vulkan_blends_two_sources(const pw_render_pipeline *pipeline) {
    bool found = false;
    for (int i = 0; i < PW_MAX_COLOR_ATTACHMENTS; i++) {
        found |= uses_second_source(&pipeline->descriptor.color_attachments[i]);
    }
    return found;
}

static bool check_attribute(const struct vulkan_device *device,
                            const pw_vertex_descriptor *vertices, uint32_t index, pw_error *error) {
    const VkPhysicalDeviceLimits *limits = vulkan_limits(device);
    const pw_vertex_attribute *attribute = &vertices->attributes[index];
    const pw_vertex_buffer_layout *layout = &vertices->layouts[attribute->buffer_index];
    VkFormatProperties format;
    vkGetPhysicalDeviceFormatProperties(device->capabilities.physical,
                                        vulkan_vertex_format(attribute->format), &format);
    if (!(format.bufferFeatures & VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT)) {
        return vulkan_refuse(device, error, "the vertex format %s",
                             vertex_format_get(attribute->format)->name);
    }
    const struct vertex_format *stored = vertex_format_get(attribute->format);
    uint32_t alignment = stored->is_packed ? stored->size : stored->size / stored->channel_count;
    if ((attribute->offset | layout->stride) % alignment != 0) {
        return vulkan_refuse(
            device, error,
            "attributes whose offset or stride is not a multiple of a component's size");
    }
    if (layout->step_rate > 1 && !device->capabilities.divisor.vertexAttributeInstanceRateDivisor) {
        return vulkan_refuse(device, error,
                             "vertexAttributeInstanceRateDivisor, which a stepRate needs");
    }
    if (layout->step_rate > 1 &&
        layout->step_rate > device->capabilities.divisor_limits.maxVertexAttribDivisor) {
        return vulkan_refuse(device, error, "a maxVertexAttribDivisor of %u", layout->step_rate);
    }
    return (index < limits->maxVertexInputAttributes &&
            attribute->buffer_index < limits->maxVertexInputBindings &&
            attribute->offset <= limits->maxVertexInputAttributeOffset &&
            layout->stride <= limits->maxVertexInputBindingStride) ||
           vulkan_refuse(device, error,
                         "room for attribute %u in buffer %u at offset %u with stride %u", index,
                         attribute->buffer_index, attribute->offset, layout->stride);
}

static bool check_blending(const struct vulkan_device *device,
                           const pw_pipeline_color_attachment *color, pw_error *error) {
    if (!color->pixel_format || !color->is_blending_enabled) {
        return true;
    }
    if (uses_second_source(color) && !device->capabilities.core.features.dualSrcBlend) {
        return vulkan_refuse(device, error, "dualSrcBlend");
    }
    return vulkan_check_format(device, color->pixel_format,
                               VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT, "blending", error);
}

bool vulkan_render_pipeline_create(pw_render_pipeline *pipeline, pw_error *error) {
    struct ir_shader *vertex = backend_vertex_source(pipeline);
    const struct vulkan_device *device = vulkan_device_of(pipeline);
    const pw_render_pipeline_descriptor *descriptor = &pipeline->descriptor;
    if (!vulkan_check_drawing(device, "render pipelines", error) ||
        (vertex->patch.type && !vulkan_check_tessellation(device, error))) {
        return false;
    }
    ARRAY_FOR_EACH(input, &vertex->inputs) {
        if (input->is_used &&
            !check_attribute(device, &descriptor->vertex_descriptor, input->index, error)) {
            return false;
        }
    }
    for (int i = 0; i < PW_MAX_COLOR_ATTACHMENTS; i++) {
        if (!check_blending(device, &descriptor->color_attachments[i], error)) {
            return false;
        }
    }
    pipeline->native = vulkan_pipeline_create(pipeline->object.device, pipeline->shaders,
                                              IR_RENDER_STAGE_COUNT, error);
    return pipeline->native != NULL;
}

void vulkan_render_pipeline_destroy(pw_render_pipeline *pipeline) {
    vulkan_pipeline_destroy(vulkan_device_of(pipeline), pipeline->native);
}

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
        slots += backend_first_slot(shader, shader->bindings.count);
        if ((ir_has_threadgroups(shader) &&
             !vulkan_describe_mesh_stage(recorder, pipeline, stage, key, options[stage])) ||
            !vulkan_add_stage(recorder, pipeline->native, variant, total, shader,
                              *options[stage])) {
            return false;
        }
    }
    return true;
}

static bool add_stages(struct vulkan_recorder *recorder, const pw_render_pipeline *pipeline,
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

static void describe_vertex_input(const pw_render_pipeline *pipeline, struct vertex_input *input) {
    const pw_vertex_descriptor *vertices = &pipeline->descriptor.vertex_descriptor;
    input->divisor_state = (VkPipelineVertexInputDivisorStateCreateInfoEXT){
        VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_DIVISOR_STATE_CREATE_INFO_EXT,
        .pVertexBindingDivisors = input->divisors};
    input->state = (VkPipelineVertexInputStateCreateInfo){
        VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        .pVertexBindingDescriptions = input->bindings,
        .pVertexAttributeDescriptions = input->attributes};
    ARRAY_FOR_EACH(value, &backend_vertex_source(pipeline)->inputs) {
        const pw_vertex_attribute *attribute = &vertices->attributes[value->index];
        if (value->is_used) {
            input->attributes[input->state.vertexAttributeDescriptionCount++] =
                (VkVertexInputAttributeDescription){value->index, attribute->buffer_index,
                                                    vulkan_vertex_format(attribute->format),
                                                    attribute->offset};
        }
    }
    for (uint32_t i = 0; i < PW_MAX_BUFFERS; i++) {
        const pw_vertex_buffer_layout *layout = &vertices->layouts[i];
        if (!(pipeline->fetched_buffers >> i & 1)) {
            continue;
        }
        bool is_per_instance = layout->step_function == PW_VERTEX_STEP_FUNCTION_PER_INSTANCE;
        input->bindings[input->state.vertexBindingDescriptionCount++] =
            (VkVertexInputBindingDescription){
                i, layout->step_function == PW_VERTEX_STEP_FUNCTION_CONSTANT ? 0 : layout->stride,
                is_per_instance ? VK_VERTEX_INPUT_RATE_INSTANCE : VK_VERTEX_INPUT_RATE_VERTEX};
        if (is_per_instance && layout->step_rate > 1) {
            input->divisors[input->divisor_state.vertexBindingDivisorCount++] =
                (VkVertexInputBindingDivisorDescriptionEXT){i, layout->step_rate};
            input->state.pNext = &input->divisor_state;
        }
    }
}

// Returns the number of colour attachments, gaps included.
static uint32_t describe_blending(const pw_render_pipeline *pipeline,
                                  VkPipelineColorBlendAttachmentState *states) {
    uint32_t written = vulkan_colors_written(pipeline);
    uint32_t count = 0;
    for (uint32_t i = 0; i < PW_MAX_COLOR_ATTACHMENTS; i++) {
        const pw_pipeline_color_attachment *color = &pipeline->descriptor.color_attachments[i];
        count = color->pixel_format ? i + 1 : count;
        states[i] = (VkPipelineColorBlendAttachmentState){
            .blendEnable = color->is_blending_enabled && color->pixel_format,
            .srcColorBlendFactor = blend_factors[color->source_rgb_blend_factor],
            .dstColorBlendFactor = blend_factors[color->destination_rgb_blend_factor],
            .colorBlendOp = (VkBlendOp)color->rgb_blend_operation,
            .srcAlphaBlendFactor = blend_factors[color->source_alpha_blend_factor],
            .dstAlphaBlendFactor = blend_factors[color->destination_alpha_blend_factor],
            .alphaBlendOp = (VkBlendOp)color->alpha_blend_operation,
            .colorWriteMask = written >> i & 1 ? color->write_mask : 0,
        };
    }
    return count;
}

static bool needs_independent_blending(const pw_render_pipeline *pipeline) {
    VkPipelineColorBlendAttachmentState states[PW_MAX_COLOR_ATTACHMENTS];
    uint32_t count = describe_blending(pipeline, states);
    return count > 1 && memcmp(states, states + 1, (count - 1) * sizeof *states) != 0;
}

static bool is_aliased(const pw_render_pipeline *pipeline) {
    return pipeline->descriptor.raster_sample_count == 1;
}

static VkPipelineRasterizationStateCreateInfo
describe_rasterization(const pw_render_pipeline *pipeline, const struct vulkan_key *key) {
    // Without multisampling a line has its first pixel and not its last, as on the CPU device.
    static const VkPipelineRasterizationLineStateCreateInfoEXT diamond_exit = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_LINE_STATE_CREATE_INFO_EXT,
        .lineRasterizationMode = VK_LINE_RASTERIZATION_MODE_BRESENHAM_EXT,
    };
    const pw_render_pipeline_descriptor *descriptor = &pipeline->descriptor;
    bool has_rule = vulkan_device_of(pipeline)->capabilities.lines.bresenhamLines;
    return (VkPipelineRasterizationStateCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
        .pNext = is_aliased(pipeline) && has_rule ? &diamond_exit : NULL,
        .depthClampEnable = key->render.depth_clip_mode == PW_DEPTH_CLIP_MODE_CLAMP,
        .rasterizerDiscardEnable = descriptor->is_rasterization_disabled,
        .polygonMode = key->render.fill_mode == PW_TRIANGLE_FILL_MODE_LINES ? VK_POLYGON_MODE_LINE
                                                                            : VK_POLYGON_MODE_FILL,
        .lineWidth = 1,
    };
}

static VkPipelineMultisampleStateCreateInfo
describe_multisampling(const pw_render_pipeline *pipeline) {
    const struct ir_shader *fragment = pipeline->shaders[IR_STAGE_FRAGMENT];
    const pw_render_pipeline_descriptor *descriptor = &pipeline->descriptor;
    return (VkPipelineMultisampleStateCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = (VkSampleCountFlagBits)descriptor->raster_sample_count,
        .sampleShadingEnable = descriptor->raster_sample_count > 1 && fragment &&
                               (fragment->runs_per_sample || fragment->summary.has_side_effects),
        .minSampleShading = 1,
    };
}

static VkRenderPass compatible_pass(struct vulkan_recorder *recorder,
                                    const pw_render_pipeline *pipeline,
                                    const struct vulkan_key *key) {
    struct vulkan_pass_key pass = {pipeline->descriptor.raster_sample_count,
                                   key->render.has_inputs};
    for (int i = 0; i < PW_MAX_COLOR_ATTACHMENTS; i++) {
        pass.attachments[i].format =
            vulkan_pixel_format(pipeline->descriptor.color_attachments[i].pixel_format);
    }
    pass.attachments[VULKAN_DEPTH_STENCIL].format = key->render.depth_stencil_format;
    return vulkan_render_pass(recorder, &pass);
}

static bool compile(struct vulkan_recorder *recorder, const pw_render_pipeline *pipeline,
                    const struct vulkan_key *key, struct vulkan_variant *variant) {
    static const VkPrimitiveTopology topologies[] = {
        [PW_PRIMITIVE_TOPOLOGY_POINT] = VK_PRIMITIVE_TOPOLOGY_POINT_LIST,
        [PW_PRIMITIVE_TOPOLOGY_LINE] = VK_PRIMITIVE_TOPOLOGY_LINE_LIST,
        [PW_PRIMITIVE_TOPOLOGY_TRIANGLE] = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST,
    };
    struct vulkan_device *device = recorder->device;
    bool has_patches = variant->patch_stages[0];
    VkPipelineShaderStageCreateInfo stages[4];
    uint32_t stage_count = 0;
    for (; has_patches && stage_count < COUNT_OF(variant->patch_stages); stage_count++) {
        stages[stage_count] = (VkPipelineShaderStageCreateInfo){
            VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
            .stage =
                stage_count ? VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT : VK_SHADER_STAGE_VERTEX_BIT,
            .module = variant->patch_stages[stage_count], .pName = "main"};
    }
    for (uint32_t i = 0; i < variant->stage_count; i++) {
        stages[stage_count++] = vulkan_stage_info(device, &variant->stages[i]);
    }
    VkPipelineTessellationStateCreateInfo tessellation = {
        VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO, .patchControlPoints = 1};
    struct vertex_input vertex_input;
    describe_vertex_input(pipeline, &vertex_input);
    VkPipelineInputAssemblyStateCreateInfo assembly = {
        VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology =
            has_patches ? VK_PRIMITIVE_TOPOLOGY_PATCH_LIST : topologies[key->render.topology]};
    VkPipelineViewportStateCreateInfo viewports = {
        VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO};
    VkPipelineRasterizationStateCreateInfo rasterization = describe_rasterization(pipeline, key);
    VkPipelineMultisampleStateCreateInfo multisampling = describe_multisampling(pipeline);
    VkPipelineDepthStencilStateCreateInfo tests = {
        VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO};
    VkPipelineColorBlendAttachmentState colors[PW_MAX_COLOR_ATTACHMENTS];
    bool is_ordered = key->render.has_inputs && vulkan_has_ordered_attachments(device);
    VkPipelineColorBlendStateCreateInfo blending = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .flags =
            is_ordered
                ? VK_PIPELINE_COLOR_BLEND_STATE_CREATE_RASTERIZATION_ORDER_ATTACHMENT_ACCESS_BIT_EXT
                : 0,
        .attachmentCount = describe_blending(pipeline, colors),
        .pAttachments = colors,
    };
    VkPipelineDynamicStateCreateInfo dynamic = {
        VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
        .dynamicStateCount = COUNT_OF(dynamic_states) - (pipeline->shaders[IR_STAGE_MESH] ? 2 : 0),
        .pDynamicStates = dynamic_states};
    VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .stageCount = stage_count,
        .pStages = stages,
        .pVertexInputState = &vertex_input.state,
        .pInputAssemblyState = &assembly,
        .pTessellationState = &tessellation,
        .pViewportState = &viewports,
        .pRasterizationState = &rasterization,
        .pMultisampleState = &multisampling,
        .pDepthStencilState = &tests,
        .pColorBlendState = &blending,
        .pDynamicState = &dynamic,
        .layout = variant->layout,
        .renderPass = compatible_pass(recorder, pipeline, key),
    };
    return info.renderPass && vulkan_check(vulkan_compile_variant(device, variant, &info),
                                           "compile a render pipeline", recorder->error);
}

static bool build_variant(struct vulkan_recorder *recorder, const void *owner,
                          const struct vulkan_key *key, struct vulkan_variant *variant) {
    const VkPhysicalDeviceFeatures *features = &recorder->device->capabilities.core.features;
    if (key->render.fill_mode == PW_TRIANGLE_FILL_MODE_LINES && !features->fillModeNonSolid) {
        return vulkan_refuse(recorder->device, recorder->error, "fillModeNonSolid");
    }
    if (key->render.depth_clip_mode == PW_DEPTH_CLIP_MODE_CLAMP && !features->depthClamp) {
        return vulkan_refuse(recorder->device, recorder->error, "depthClamp");
    }
    if (!features->independentBlend && needs_independent_blending(owner)) {
        return vulkan_refuse(recorder->device, recorder->error, "independentBlend");
    }
    bool draws_lines = vulkan_draws_lines(key->render.topology, key->render.fill_mode);
    if (draws_lines && is_aliased(owner) && !recorder->device->capabilities.lines.bresenhamLines) {
        return vulkan_refuse(recorder->device, recorder->error, "bresenhamLines");
    }
    return (!draws_lines || vulkan_check_lines(owner, recorder->error)) &&
           add_stages(recorder, owner, key, variant) && compile(recorder, owner, key, variant);
}

const struct vulkan_variant *vulkan_render_variant(const struct vulkan_pass *pass,
                                                   const struct backend_draw *draw) {
    struct vulkan_key key;
    vulkan_clear_key(&key);
    key.render.topology = backend_topology(draw->primitive_type);
    key.render.fill_mode = draw->state->fill_mode;
    key.render.depth_clip_mode = draw->state->depth_clip_mode;
    key.render.layer_offset = draw->state->view.render_target_array_index_offset;
    key.render.has_inputs = pass->key.has_inputs;
    key.render.depth_stencil_format = pass->key.attachments[VULKAN_DEPTH_STENCIL].format;
    if (draw->kind == BACKEND_DRAW_MESHES) {
        vulkan_add_meshes_to_key(&key, draw);
    }
    BACKEND_FOR_EACH_STAGE(stage, draw->pipeline) {
        vulkan_add_slots(&key, draw->pipeline->native, draw->pipeline->shaders[stage],
                         draw->bindings[stage]);
    }
    return vulkan_find_variant(pass->recorder, draw->pipeline->native, &key, build_variant,
                               draw->pipeline);
}
