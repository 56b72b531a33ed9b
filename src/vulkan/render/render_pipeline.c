// Creates a render pipeline, after checking its vertex attributes and blending against the device.
// Nothing is compiled until a draw needs a variant.
#include "base/formats/vertex_format.h"
#include "vulkan/driver/drivers.h"
#include "vulkan/driver/formats.h"
#include "vulkan/driver/limits.h"
#include "vulkan/render/render.h"
#include "vulkan/resources/texture.h"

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
