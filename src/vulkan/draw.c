// Records the draws of a pass. Each sets only what differs from the one before.
#include "vulkan/arguments.h"
#include "vulkan/render.h"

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
    bool is_counting;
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
static bool set_viewports(struct drawing *drawing, const struct backend_render_state *state) {
    const struct vulkan_device *device = drawing->recorder->device;
    VkViewport viewports[PW_MAX_VIEWPORTS];
    VkRect2D scissors[PW_MAX_VIEWPORTS];
    if (state->viewport_count > vulkan_limits(device)->maxViewports) {
        return vulkan_refuse(device, drawing->recorder->error, "multiViewport");
    }
    for (uint32_t i = 0; i < state->viewport_count; i++) {
        const pw_viewport *from = &state->viewports[i];
        if (!is_possible_viewport(device, from)) {
            return vulkan_refuse(device, drawing->recorder->error,
                                 "the range for the viewport [%g, %g, %g, %g, %g, %g]", from->x,
                                 from->y, from->width, from->height, from->znear, from->zfar);
        }
        // Vulkan has no viewport of zero width, so an empty scissor stands in for one.
        bool is_empty = from->width == 0;
        const pw_scissor_rect *rect = &state->scissors[i < state->scissor_count ? i : 0];
        viewports[i] = (VkViewport){from->x,
                                    from->y + from->height,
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

static void stop_counting(struct drawing *drawing) {
    if (drawing->is_counting) {
        vkCmdEndQuery(drawing->commands, drawing->pass->queries,
                      drawing->pass->query_offsets.count - 1);
        drawing->is_counting = false;
    }
}

static bool set_visibility(struct drawing *drawing, const struct backend_render_state *state) {
    struct vulkan_pass *pass = drawing->pass;
    if (drawing->is_counting && state->visibility_mode &&
        ARRAY_LAST(&pass->query_offsets) == state->visibility_offset) {
        return true;
    }
    stop_counting(drawing);
    if (!state->visibility_mode) {
        return true;
    }
    ARRAY_FOR_EACH(offset, &pass->query_offsets) {
        if (*offset == state->visibility_offset) {
            return vulkan_refuse(pass->recorder->device, pass->recorder->error,
                                 "returning to a visibility result offset within a pass");
        }
    }
    bool is_exact = state->visibility_mode == PW_VISIBILITY_RESULT_MODE_COUNTING;
    if (is_exact && !pass->recorder->device->capabilities.core.features.occlusionQueryPrecise) {
        return vulkan_refuse(pass->recorder->device, pass->recorder->error,
                             "occlusionQueryPrecise");
    }
    vkCmdBeginQuery(drawing->commands, pass->queries, pass->query_offsets.count,
                    is_exact ? VK_QUERY_CONTROL_PRECISE_BIT : 0);
    ARRAY_PUSH(&pass->recorder->arena, &pass->query_offsets, state->visibility_offset);
    drawing->is_counting = true;
    return true;
}

static bool set_state(struct drawing *drawing, const struct backend_render_state *state) {
    VkCommandBuffer commands = drawing->commands;
    const pw_render_pass_descriptor *pass = &drawing->pass->common->descriptor;
    const pw_depth_stencil_descriptor *tests = &state->depth_stencil;
    vkCmdSetCullMode(commands, state->cull_mode);
    set_winding(commands, state, false);
    vkCmdSetDepthBiasEnable(commands, state->depth_bias != 0 || state->depth_slope_scale != 0);
    vkCmdSetDepthBias(commands, state->depth_bias, state->depth_bias_clamp,
                      state->depth_slope_scale);
    vkCmdSetDepthTestEnable(commands, pass->depth_attachment.texture != NULL);
    vkCmdSetDepthWriteEnable(commands, tests->is_depth_write_enabled);
    vkCmdSetDepthCompareOp(commands, comparison(tests->depth_compare_function));
    vkCmdSetStencilTestEnable(commands, pass->stencil_attachment.texture != NULL);
    set_stencil_face(commands, VK_STENCIL_FACE_FRONT_BIT, &tests->front_face_stencil,
                     state->stencil_reference[0]);
    set_stencil_face(commands, VK_STENCIL_FACE_BACK_BIT, &tests->back_face_stencil,
                     state->stencil_reference[1]);
    vkCmdSetBlendConstants(commands, state->blend_color);
    return set_viewports(drawing, state) && set_visibility(drawing, state);
}

static bool keeps_variant(const struct backend_draw *last, const struct backend_draw *draw) {
    const pw_render_pipeline *pipeline = draw->pipeline;
    if (pipeline != last->pipeline || draw->primitive_type != last->primitive_type ||
        draw->state->fill_mode != last->state->fill_mode ||
        draw->state->depth_clip_mode != last->state->depth_clip_mode) {
        return false;
    }
    return ((const struct vulkan_pipeline *)pipeline->native)->binds_only_buffers ||
           (vulkan_same_descriptors(pipeline->vertex, last->vertex_bindings,
                                    draw->vertex_bindings) &&
            (!pipeline->fragment ||
             vulkan_same_descriptors(pipeline->fragment, last->fragment_bindings,
                                     draw->fragment_bindings)));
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
    return vulkan_bind_descriptors(drawing->recorder, variant, 0, bindings[0],
                                   drawing->pass->views) &&
           (variant->stage_count == 1 ||
            vulkan_bind_descriptors(drawing->recorder, variant, 1, bindings[1],
                                    drawing->pass->views));
}

static bool bind_shaders(struct drawing *drawing, const struct backend_draw *draw) {
    const struct backend_binding *bindings[] = {draw->vertex_bindings, draw->fragment_bindings};
    if (!drawing->variant || !keeps_variant(drawing->last, draw)) {
        if (!change_variant(drawing, draw, bindings)) {
            return false;
        }
    } else if (bindings[0] == drawing->last->vertex_bindings &&
               bindings[1] == drawing->last->fragment_bindings) {
        return true;
    }
    return vulkan_push_words(drawing->recorder, drawing->variant, bindings, NULL);
}

static void bind_geometry(struct drawing *drawing, const struct backend_draw *draw) {
    const struct backend_draw *last = drawing->last;
    if (!last->pipeline || draw->primitive_type != last->primitive_type ||
        !draw->indices != !last->indices) {
        vkCmdSetPrimitiveTopology(drawing->commands, primitives[draw->primitive_type].topology);
        vkCmdSetPrimitiveRestartEnable(drawing->commands,
                                       draw->indices && primitives[draw->primitive_type].is_strip);
    }
    if (draw->indices && (draw->indices != last->indices || draw->index_type != last->index_type)) {
        vkCmdBindIndexBuffer(
            drawing->commands, vulkan_buffer_handle(draw->indices->resource), draw->indices->offset,
            draw->index_type == PW_INDEX_TYPE_UINT16 ? VK_INDEX_TYPE_UINT16 : VK_INDEX_TYPE_UINT32);
    }
    uint32_t fetched =
        draw->vertex_buffers != last->vertex_buffers ? draw->pipeline->fetched_buffers : 0;
    for (; fetched; fetched &= fetched - 1) {
        uint32_t index = __builtin_ctz(fetched);
        const struct backend_binding *bound = &draw->vertex_buffers[index];
        VkBuffer buffer = vulkan_buffer_handle(bound->resource);
        vkCmdBindVertexBuffers2(drawing->commands, index, 1, &buffer,
                                &(VkDeviceSize){bound->offset}, &(VkDeviceSize){bound->length},
                                NULL);
    }
}

static void issue(VkCommandBuffer commands, const struct backend_draw *draw) {
    if (draw->indirect) {
        (draw->indices ? vkCmdDrawIndexedIndirect : vkCmdDrawIndirect)(
            commands, vulkan_buffer_handle(draw->indirect->resource), draw->indirect->offset, 1, 0);
    } else if (draw->indices) {
        vkCmdDrawIndexed(commands, draw->count, draw->instance_count, draw->first,
                         draw->base_vertex, draw->base_instance);
    } else {
        vkCmdDraw(commands, draw->count, draw->instance_count, draw->first, draw->base_instance);
    }
}

static void feedback_barrier(VkCommandBuffer commands) {
    VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VULKAN_FEEDBACK_WRITES,
                               VULKAN_FEEDBACK_ACCESSES};
    vkCmdPipelineBarrier(commands, VULKAN_FEEDBACK_STAGES, VULKAN_FEEDBACK_STAGES,
                         VK_DEPENDENCY_BY_REGION_BIT, 1, &barrier, 0, NULL, 0, NULL);
}

// Whether the shaders would see any difference between the draw and its primitives drawn singly.
static bool can_split(const struct backend_draw *draw) {
    const pw_render_pipeline *pipeline = draw->pipeline;
    const uint64_t telling = UINT64_C(1) << IR_BUILTIN_PRIMITIVE_ID |
                             UINT64_C(1) << IR_BUILTIN_BASE_INSTANCE |
                             UINT64_C(1) << IR_BUILTIN_BASE_VERTEX;
    for (int i = 0; i < PW_MAX_BUFFERS; i++) {
        if (draw->instance_count > 1 &&
            pipeline->descriptor.vertex_descriptor.layouts[i].step_rate > 1) {
            return false;
        }
    }
    return !draw->indirect && !(draw->indices && primitives[draw->primitive_type].is_strip) &&
           !((pipeline->vertex->summary.builtins | pipeline->fragment->summary.builtins) & telling);
}

static bool issue_singly(struct drawing *drawing, const struct backend_draw *draw) {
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
        return issue_singly(drawing, draw);
    }
    issue(drawing->commands, draw);
    return true;
}

// Another thread wrote the snapshots, so they are far away.
static void prefetch(const struct backend_render_pass *pass, uint32_t index) {
    const uint32_t distance = 8;
    if (index + distance < pass->draw_count) {
        __builtin_prefetch(pass->draws[index + distance].vertex_bindings);
        __builtin_prefetch(pass->draws[index + distance].fragment_bindings);
    }
}

bool vulkan_record_draws(struct vulkan_pass *pass) {
    static const struct backend_draw nothing;
    struct drawing drawing = {pass, pass->recorder, pass->recorder->commands, &nothing};
    for (uint32_t i = 0; i < pass->common->draw_count; i++) {
        const struct backend_draw *draw = &pass->common->draws[i];
        prefetch(pass->common, i);
        if (!bind_shaders(&drawing, draw) ||
            (draw->state != drawing.last->state && !set_state(&drawing, draw->state))) {
            return false;
        }
        bind_geometry(&drawing, draw);
        if (!pass->key.has_inputs) {
            issue(drawing.commands, draw);
        } else if (!issue_in_order(&drawing, draw)) {
            return false;
        }
        drawing.last = draw;
    }
    stop_counting(&drawing);
    return true;
}
