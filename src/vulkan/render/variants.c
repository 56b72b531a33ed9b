// Compiles the variants of a render pipeline. All the state that an encoder sets is dynamic, apart
// from what is in a variant's key.
#include "vulkan/driver/drivers.h"
#include "vulkan/driver/formats.h"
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

static VkPipelineColorBlendStateCreateInfo
describe_color_state(const pw_render_pipeline *pipeline, const struct vulkan_key *key,
                     VkPipelineColorBlendAttachmentState *colors) {
    bool is_ordered =
        key->render.has_inputs && vulkan_has_ordered_attachments(vulkan_device_of(pipeline));
    return (VkPipelineColorBlendStateCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .flags =
            is_ordered
                ? VK_PIPELINE_COLOR_BLEND_STATE_CREATE_RASTERIZATION_ORDER_ATTACHMENT_ACCESS_BIT_EXT
                : 0,
        .attachmentCount = describe_blending(pipeline, colors),
        .pAttachments = colors,
    };
}

enum {
    MOST_STAGES = 4 // Vertex, the two of tessellation, and fragment.
};

// Returns how many stages it has written.
static uint32_t list_stages(const struct vulkan_device *device,
                            const struct vulkan_variant *variant,
                            VkPipelineShaderStageCreateInfo stages[MOST_STAGES]) {
    uint32_t count = 0;
    for (; variant->patch_stages[0] && count < COUNT_OF(variant->patch_stages); count++) {
        stages[count] = (VkPipelineShaderStageCreateInfo){
            VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
            .stage = count ? VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT : VK_SHADER_STAGE_VERTEX_BIT,
            .module = variant->patch_stages[count], .pName = "main"};
    }
    for (uint32_t i = 0; i < variant->stage_count; i++) {
        stages[count++] = vulkan_stage_info(device, &variant->stages[i]);
    }
    return count;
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
    VkPipelineShaderStageCreateInfo stages[MOST_STAGES];
    uint32_t stage_count = list_stages(device, variant, stages);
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
    VkPipelineColorBlendStateCreateInfo blending = describe_color_state(pipeline, key, colors);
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
           vulkan_add_render_stages(recorder, owner, key, variant) &&
           compile(recorder, owner, key, variant);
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
