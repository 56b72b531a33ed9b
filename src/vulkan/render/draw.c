// Records the draws of a pass. Each sets only what differs from the one before.
#include "backend/rasterization.h"
#include "base/formats/indices.h"
#include "vulkan/commands/arguments.h"
#include "vulkan/driver/drivers.h"
#include "vulkan/render/render.h"
#include <math.h>

_Static_assert(PW_COMPARE_FUNCTION_ALWAYS - PW_COMPARE_FUNCTION_NEVER == VK_COMPARE_OP_ALWAYS,
               "the same order");
_Static_assert((int)PW_STENCIL_OPERATION_DECREMENT_WRAP == VK_STENCIL_OP_DECREMENT_AND_WRAP,
               "the same order");
_Static_assert((int)PW_CULL_MODE_BACK == VK_CULL_MODE_BACK_BIT, "the same values");

static const struct {
    VkPrimitiveTopology topology;
    uint32_t vertex_count; // Of one primitive.
    bool is_strip;
} primitives[] = {
    [PW_PRIMITIVE_TYPE_POINT] = {VK_PRIMITIVE_TOPOLOGY_POINT_LIST, 1},
    [PW_PRIMITIVE_TYPE_LINE] = {VK_PRIMITIVE_TOPOLOGY_LINE_LIST, 2},
    [PW_PRIMITIVE_TYPE_LINE_STRIP] = {VK_PRIMITIVE_TOPOLOGY_LINE_STRIP, 2, true},
    [PW_PRIMITIVE_TYPE_TRIANGLE] = {VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST, 3},
    [PW_PRIMITIVE_TYPE_TRIANGLE_STRIP] = {VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP, 3, true},
};

struct drawing {
    struct vulkan_pass *pass;
    struct vulkan_recorder *recorder;
    VkCommandBuffer commands;
    const struct backend_draw *last;
    const struct vulkan_variant *variant;
    bool last_read_colors;
};

static VkCompareOp comparison(pw_compare_function function) {
    return (VkCompareOp)(function - PW_COMPARE_FUNCTION_NEVER);
}

static void set_winding(VkCommandBuffer commands, const struct backend_render_state *state,
                        bool is_reversed) {
    bool is_clockwise = (state->front_facing == PW_WINDING_CLOCKWISE) != is_reversed;
    vkCmdSetFrontFace(commands,
                      is_clockwise ? VK_FRONT_FACE_CLOCKWISE : VK_FRONT_FACE_COUNTER_CLOCKWISE);
}

static void set_stencil_face(VkCommandBuffer commands, VkStencilFaceFlags face,
                             const pw_stencil_descriptor *stencil, uint32_t reference) {
    vkCmdSetStencilOp(commands, face, (VkStencilOp)stencil->stencil_failure_operation,
                      (VkStencilOp)stencil->depth_stencil_pass_operation,
                      (VkStencilOp)stencil->depth_failure_operation,
                      comparison(stencil->stencil_compare_function));
    vkCmdSetStencilCompareMask(commands, face, stencil->read_mask);
    vkCmdSetStencilWriteMask(commands, face, stencil->write_mask);
    vkCmdSetStencilReference(commands, face, reference);
}

static bool is_possible_viewport(const struct vulkan_device *device, const pw_viewport *viewport) {
    const VkPhysicalDeviceLimits *limits = vulkan_limits(device);
    double lowest = MINIMUM(viewport->x, MINIMUM(viewport->y, viewport->y + viewport->height));
    double highest = MAXIMUM(viewport->x + viewport->width,
                             MAXIMUM(viewport->y, viewport->y + viewport->height));
    return viewport->width >= 0 && viewport->width <= limits->maxViewportDimensions[0] &&
           MAXIMUM(viewport->height, -viewport->height) <= limits->maxViewportDimensions[1] &&
           lowest >= limits->viewportBoundsRange[0] && highest <= limits->viewportBoundsRange[1] &&
           MINIMUM(viewport->znear, viewport->zfar) >= 0 &&
           MAXIMUM(viewport->znear, viewport->zfar) <= 1;
}

// A negative height turns Vulkan's downward y into Metal's upward one, and keeps the winding.
static bool set_viewports(struct drawing *drawing, const struct backend_draw *draw) {
    const struct vulkan_device *device = drawing->recorder->device;
    const struct backend_render_state *state = draw->state;
    float shift = vulkan_draws_lines(backend_topology(draw->primitive_type), state->fill_mode)
                      ? vulkan_line_shift(device)
                      : 0;
    VkViewport viewports[PW_MAX_VIEWPORTS];
    VkRect2D scissors[PW_MAX_VIEWPORTS];
    if (state->viewport_count > vulkan_limits(device)->maxViewports) {
        return vulkan_refuse(device, drawing->recorder->error, "multiViewport");
    }
    for (uint32_t i = 0; i < state->viewport_count; i++) {
        uint64_t index = (uint64_t)i + state->view.viewport_array_index_offset;
        index = index < state->viewport_count ? index : 0;
        const pw_viewport *from = &state->viewports[index];
        if (!is_possible_viewport(device, from)) {
            return vulkan_refuse(device, drawing->recorder->error,
                                 "the range for the viewport [%g, %g, %g, %g, %g, %g]", from->x,
                                 from->y, from->width, from->height, from->znear, from->zfar);
        }
        // Vulkan has no viewport of zero width, so an empty scissor stands in for one.
        bool is_empty = from->width == 0;
        const pw_scissor_rect *rect = &state->scissors[index < state->scissor_count ? index : 0];
        viewports[i] = (VkViewport){from->x,
                                    from->y + from->height + shift,
                                    is_empty ? 1 : from->width,
                                    -from->height,
                                    from->znear,
                                    from->zfar};
        scissors[i] = (VkRect2D){{(int32_t)rect->x, (int32_t)rect->y},
                                 {is_empty ? 0 : rect->width, rect->height}};
    }
    vkCmdSetViewportWithCount(drawing->commands, state->viewport_count, viewports);
    vkCmdSetScissorWithCount(drawing->commands, state->viewport_count, scissors);
    return true;
}

// Apple's GPUs round a biased float depth toward zero, and drivers round it to the nearest.
static float constant_bias(const struct drawing *drawing,
                           const struct backend_render_state *state) {
    const pw_texture *depth = drawing->pass->common->descriptor.depth_attachment.texture;
    return depth && depth->descriptor.pixel_format == PW_PIXEL_FORMAT_DEPTH16_UNORM
               ? backend_unorm_depth_bias(state->depth_bias) /
                     vulkan_unorm_bias_unit(drawing->recorder->device)
               : floorf(state->depth_bias);
}

static bool set_depth_bias(struct drawing *drawing, const struct backend_render_state *state) {
    const struct vulkan_device *device = drawing->recorder->device;
    bool is_biased = state->depth_bias != 0 || state->depth_slope_scale != 0;
    float clamp = is_biased ? state->depth_bias_clamp : 0;
    if (clamp != 0 && !device->capabilities.core.features.depthBiasClamp) {
        return vulkan_refuse(device, drawing->recorder->error, "depthBiasClamp");
    }
    vkCmdSetDepthBiasEnable(drawing->commands, is_biased);
    vkCmdSetDepthBias(drawing->commands, constant_bias(drawing, state), clamp,
                      state->depth_slope_scale);
    return true;
}

static bool set_state(struct drawing *drawing, const struct backend_draw *draw) {
    const struct backend_render_state *state = draw->state;
    if (state == drawing->last->state) {
        return draw->primitive_type == drawing->last->primitive_type ||
               set_viewports(drawing, draw);
    }
    VkCommandBuffer commands = drawing->commands;
    const pw_render_pass_descriptor *pass = &drawing->pass->common->descriptor;
    const pw_depth_stencil_descriptor *tests = &state->depth_stencil;
    vkCmdSetCullMode(commands, state->cull_mode);
    set_winding(commands, state, false);
    vkCmdSetDepthTestEnable(commands, pass->depth_attachment.texture != NULL);
    vkCmdSetDepthWriteEnable(commands, tests->is_depth_write_enabled);
    vkCmdSetDepthCompareOp(commands, comparison(tests->depth_compare_function));
    vkCmdSetStencilTestEnable(commands, pass->stencil_attachment.texture != NULL);
    set_stencil_face(commands, VK_STENCIL_FACE_FRONT_BIT, &tests->front_face_stencil,
                     state->stencil_reference[0]);
    set_stencil_face(commands, VK_STENCIL_FACE_BACK_BIT, &tests->back_face_stencil,
                     state->stencil_reference[1]);
    vkCmdSetBlendConstants(commands, state->blend_color);
    return set_depth_bias(drawing, state) && set_viewports(drawing, draw) &&
           vulkan_set_visibility(drawing->pass, state);
}

static bool keeps_variant(const struct backend_draw *last, const struct backend_draw *draw) {
    const pw_render_pipeline *pipeline = draw->pipeline;
    if (pipeline != last->pipeline || draw->kind == BACKEND_DRAW_MESHES ||
        draw->primitive_type != last->primitive_type ||
        draw->state->view.render_target_array_index_offset !=
            last->state->view.render_target_array_index_offset ||
        draw->state->fill_mode != last->state->fill_mode ||
        draw->state->depth_clip_mode != last->state->depth_clip_mode) {
        return false;
    }
    if (((const struct vulkan_pipeline *)pipeline->native)->binds_only_buffers) {
        return true;
    }
    BACKEND_FOR_EACH_STAGE(stage, pipeline) {
        if (!vulkan_same_descriptors(pipeline->shaders[stage], last->bindings[stage],
                                     draw->bindings[stage])) {
            return false;
        }
    }
    return true;
}

static bool change_variant(struct drawing *drawing, const struct backend_draw *draw,
                           const struct backend_binding *const bindings[]) {
    const struct vulkan_variant *variant = vulkan_render_variant(drawing->pass, draw);
    if (!variant) {
        return false;
    }
    if (variant != drawing->variant) {
        vkCmdBindPipeline(drawing->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, variant->handle);
    }
    drawing->variant = variant;
    for (uint32_t i = 0; i < variant->stage_count; i++) {
        if (!vulkan_bind_descriptors(drawing->recorder, variant, i, bindings[i],
                                     drawing->pass->views)) {
            return false;
        }
    }
    return true;
}

static bool bind_shaders(struct drawing *drawing, const struct backend_draw *draw) {
    const struct backend_binding *bindings[IR_RENDER_STAGE_COUNT] = {0};
    uint32_t count = 0;
    for (int stage = 0; stage < IR_RENDER_STAGE_COUNT; stage++) {
        bindings[count] = draw->bindings[stage];
        count += draw->bindings[stage] != NULL;
    }
    if (!drawing->variant || !keeps_variant(drawing->last, draw)) {
        if (!change_variant(drawing, draw, bindings)) {
            return false;
        }
    } else if (bindings[0] == drawing->last->bindings[IR_STAGE_VERTEX] &&
               bindings[1] == drawing->last->bindings[IR_STAGE_FRAGMENT]) {
        return true;
    }
    return vulkan_push_words(drawing->recorder, drawing->variant, bindings, NULL);
}

static bool bind_indices(struct drawing *drawing, const struct backend_draw *draw) {
    const struct vulkan_device *device = drawing->recorder->device;
    bool is_wide = draw->index_type == PW_INDEX_TYPE_UINT32;
    if (is_wide && !device->capabilities.core.features.fullDrawIndexUint32) {
        return vulkan_refuse(device, drawing->recorder->error, "fullDrawIndexUint32");
    }
    struct vulkan_place place = vulkan_place_of(draw->indices->resource, draw->indices->offset);
    if (!vulkan_check_alignment(device, place.offset, index_type_size(draw->index_type), "indices",
                                drawing->recorder->error)) {
        return false;
    }
    vkCmdBindIndexBuffer(drawing->commands, place.buffer, place.offset,
                         is_wide ? VK_INDEX_TYPE_UINT32 : VK_INDEX_TYPE_UINT16);
    return true;
}

static bool check_indirect(const struct vulkan_recorder *recorder,
                           const struct backend_binding *arguments) {
    const struct vulkan_device *device = recorder->device;
    return (device->capabilities.core.features.drawIndirectFirstInstance ||
            vulkan_refuse(device, recorder->error, "drawIndirectFirstInstance")) &&
           vulkan_check_alignment(device,
                                  vulkan_place_of(arguments->resource, arguments->offset).offset,
                                  sizeof(uint32_t), "the arguments of a draw", recorder->error);
}

static bool bind_geometry(struct drawing *drawing, const struct backend_draw *draw) {
    if (draw->indirect && !check_indirect(drawing->recorder, draw->indirect)) {
        return false;
    }
    if (draw->kind == BACKEND_DRAW_MESHES) {
        return true;
    }
    const struct backend_draw *last = drawing->last;
    if (!last->pipeline || draw->kind != last->kind ||
        draw->primitive_type != last->primitive_type || !draw->indices != !last->indices) {
        vkCmdSetPrimitiveTopology(drawing->commands,
                                  draw->kind == BACKEND_DRAW_PATCHES
                                      ? VK_PRIMITIVE_TOPOLOGY_PATCH_LIST
                                      : primitives[draw->primitive_type].topology);
        vkCmdSetPrimitiveRestartEnable(drawing->commands,
                                       draw->indices && primitives[draw->primitive_type].is_strip);
    }
    bool keeps_indices =
        !draw->indices || (draw->indices == last->indices && draw->index_type == last->index_type);
    return (keeps_indices || bind_indices(drawing, draw)) &&
           (draw->kind != BACKEND_DRAW_PATCHES ||
            vulkan_push_patches(drawing->recorder, drawing->variant, draw)) &&
           ((draw->vertex_buffers == last->vertex_buffers && last->kind != BACKEND_DRAW_MESHES) ||
            vulkan_bind_vertex_buffers(drawing->pass, draw));
}

static void issue(VkCommandBuffer commands, const struct backend_draw *draw) {
    if (draw->indirect) {
        struct vulkan_place place =
            vulkan_place_of(draw->indirect->resource, draw->indirect->offset);
        (draw->indices ? vkCmdDrawIndexedIndirect : vkCmdDrawIndirect)(commands, place.buffer,
                                                                       place.offset, 1, 0);
    } else if (draw->indices) {
        vkCmdDrawIndexed(commands, draw->count, draw->instance_count, draw->first,
                         draw->base_vertex, draw->base_instance);
    } else {
        vkCmdDraw(commands, draw->count, draw->instance_count, draw->first, draw->base_instance);
    }
}

static bool issue_whole(struct drawing *drawing, const struct backend_draw *draw) {
    if (draw->kind == BACKEND_DRAW_MESHES) {
        return vulkan_issue_meshes(drawing->recorder, draw);
    }
    if (draw->kind == BACKEND_DRAW_PATCHES &&
        vulkan_must_split_patches(drawing->recorder->device, draw)) {
        return vulkan_issue_patches_in_parts(drawing->recorder, draw);
    }
    issue(drawing->commands, draw);
    return true;
}

static void feedback_barrier(VkCommandBuffer commands) {
    VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VULKAN_FEEDBACK_WRITES,
                               VULKAN_FEEDBACK_ACCESSES};
    vkCmdPipelineBarrier(commands, VULKAN_FEEDBACK_STAGES, VULKAN_FEEDBACK_STAGES,
                         VK_DEPENDENCY_BY_REGION_BIT, 1, &barrier, 0, NULL, 0, NULL);
}

// Whether the draw can be split into single primitives without its shaders seeing any difference.
static bool can_split(const struct backend_draw *draw) {
    const pw_render_pipeline *pipeline = draw->pipeline;
    const uint64_t revealing = UINT64_C(1) << IR_BUILTIN_PRIMITIVE_ID |
                               UINT64_C(1) << IR_BUILTIN_BASE_INSTANCE |
                               UINT64_C(1) << IR_BUILTIN_BASE_VERTEX;
    for (int i = 0; i < PW_MAX_BUFFERS; i++) {
        if (draw->instance_count > 1 &&
            pipeline->descriptor.vertex_descriptor.layouts[i].step_rate > 1) {
            return false;
        }
    }
    return draw->kind == BACKEND_DRAW_PRIMITIVES && !draw->indirect &&
           !(draw->indices && primitives[draw->primitive_type].is_strip) &&
           !((pipeline->shaders[IR_STAGE_VERTEX]->summary.builtins |
              pipeline->shaders[IR_STAGE_FRAGMENT]->summary.builtins) &
             revealing);
}

static bool issue_one_by_one(struct drawing *drawing, const struct backend_draw *draw) {
    if (!can_split(draw)) {
        return vulkan_refuse(drawing->recorder->device, drawing->recorder->error,
                             "rasterizationOrderColorAttachmentAccess, which this kind of draw "
                             "needs to read the colours that it writes");
    }
    struct backend_draw single = *draw;
    single.count = primitives[draw->primitive_type].vertex_count;
    single.instance_count = 1;
    uint32_t step = primitives[draw->primitive_type].is_strip ? 1 : single.count;
    for (uint32_t instance = 0; instance < draw->instance_count; instance++) {
        for (uint32_t vertex = 0; (uint64_t)vertex + single.count <= draw->count; vertex += step) {
            single.first = draw->first + vertex;
            single.base_instance = draw->base_instance + instance;
            set_winding(drawing->commands, draw->state,
                        draw->primitive_type == PW_PRIMITIVE_TYPE_TRIANGLE_STRIP && vertex % 2);
            feedback_barrier(drawing->commands);
            issue(drawing->commands, &single);
        }
    }
    set_winding(drawing->commands, draw->state, false);
    return true;
}

static bool issue_in_order(struct drawing *drawing, const struct backend_draw *draw) {
    uint32_t read = vulkan_colors_read(draw->pipeline);
    if (read || drawing->last_read_colors) {
        feedback_barrier(drawing->commands);
    }
    drawing->last_read_colors = read != 0;
    if ((read & vulkan_colors_written(draw->pipeline)) &&
        !vulkan_has_ordered_attachments(drawing->recorder->device)) {
        return issue_one_by_one(drawing, draw);
    }
    return issue_whole(drawing, draw);
}

// Another thread wrote the snapshots, so they are not in this core's cache.
static void prefetch(const struct backend_render_pass *pass, uint32_t index) {
    const uint32_t distance = 8;
    if (index + distance < pass->draw_count) {
        __builtin_prefetch(pass->draws[index + distance].bindings[IR_STAGE_VERTEX]);
        __builtin_prefetch(pass->draws[index + distance].bindings[IR_STAGE_FRAGMENT]);
    }
}

bool vulkan_record_draws(struct vulkan_pass *pass) {
    static const struct backend_draw nothing;
    struct drawing drawing = {pass, pass->recorder, pass->recorder->commands, &nothing};
    for (uint32_t i = 0; i < pass->common->draw_count; i++) {
        const struct backend_draw *draw = &pass->common->draws[i];
        prefetch(pass->common, i);
        if (!bind_shaders(&drawing, draw) || !set_state(&drawing, draw) ||
            !bind_geometry(&drawing, draw)) {
            return false;
        }
        if (!(pass->key.has_inputs ? issue_in_order(&drawing, draw)
                                   : issue_whole(&drawing, draw))) {
            return false;
        }
        drawing.last = draw;
    }
    vulkan_stop_counting(pass);
    return true;
}
