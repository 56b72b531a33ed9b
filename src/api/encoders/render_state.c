// The setters of a render encoder: its fixed-function state, and what it uses.
#include "api/encoders/render_encoder.h"

#include "api/pipelines/depth_stencil.h"
#include "api/resources/resources.h"
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

enum {
    VISIBILITY_RESULT_BYTES = 256 << 10
};

static bool begin_change(pw_render_encoder *encoder) {
    if (!api_is_recording(encoder)) {
        return false;
    }
    encoder->state_snapshot = NULL;
    return true;
}

static bool begin_change_to(pw_render_encoder *encoder, pw_enum type, uint32_t value,
                            const char *what) {
    return begin_change(encoder) &&
           api_check_enum(type, value, what, &encoder->base.commands->failure);
}

void pw_render_encoder_set_depth_stencil_state(pw_render_encoder *encoder,
                                               pw_depth_stencil_state *state) {
    if (begin_change(encoder) &&
        (!state || api_use(encoder->base.commands, state, "the depth-stencil state"))) {
        encoder->state.depth_stencil = state ? state->descriptor : api_default_depth_stencil;
    }
}

void pw_render_encoder_set_stencil_reference_values(pw_render_encoder *encoder, uint32_t front,
                                                    uint32_t back) {
    if (begin_change(encoder)) {
        encoder->state.stencil_reference[0] = (uint8_t)front;
        encoder->state.stencil_reference[1] = (uint8_t)back;
    }
}

void pw_render_encoder_set_cull_mode(pw_render_encoder *encoder, pw_cull_mode mode) {
    if (begin_change_to(encoder, PW_ENUM_CULL_MODE, mode, "the cull mode")) {
        encoder->state.cull_mode = mode;
    }
}

void pw_render_encoder_set_front_facing(pw_render_encoder *encoder, pw_winding winding) {
    if (begin_change_to(encoder, PW_ENUM_WINDING, winding, "the winding")) {
        encoder->state.front_facing = winding;
    }
}

void pw_render_encoder_set_triangle_fill_mode(pw_render_encoder *encoder,
                                              pw_triangle_fill_mode mode) {
    if (begin_change_to(encoder, PW_ENUM_TRIANGLE_FILL_MODE, mode, "the fill mode")) {
        encoder->state.fill_mode = mode;
    }
}

void pw_render_encoder_set_depth_clip_mode(pw_render_encoder *encoder, pw_depth_clip_mode mode) {
    if (begin_change_to(encoder, PW_ENUM_DEPTH_CLIP_MODE, mode, "the depth clip mode")) {
        encoder->state.depth_clip_mode = mode;
    }
}

void pw_render_encoder_set_depth_bias(pw_render_encoder *encoder, float bias, float slope_scale,
                                      float clamp) {
    if (begin_change(encoder)) {
        encoder->state.depth_bias = bias;
        encoder->state.depth_slope_scale = slope_scale;
        encoder->state.depth_bias_clamp = clamp;
    }
}

void pw_render_encoder_set_blend_color(pw_render_encoder *encoder, float red, float green,
                                       float blue, float alpha) {
    if (begin_change(encoder)) {
        encoder->state.blend_color[0] = red;
        encoder->state.blend_color[1] = green;
        encoder->state.blend_color[2] = blue;
        encoder->state.blend_color[3] = alpha;
    }
}

static bool sum_fits_a_float(const pw_viewport *at) {
    HOST_CALL();
    volatile bool fits = fabs(at->x) + fabs(at->y) + fabs(at->width) + fabs(at->height) +
                             fabs(at->znear) + fabs(at->zfar) <=
                         FLT_MAX;
    return fits;
}

// Switching from the host's floating-point mode is slow. So the usual small numbers are accepted by
// comparing their bits, which are ordered as their magnitudes are.
static bool is_in_range(const pw_viewport *viewport) {
    const double ordinary = FLT_MAX / 8;
    uint64_t ordinary_bits = 0;
    uint64_t bits[sizeof *viewport / sizeof(double)];
    memcpy(&ordinary_bits, &ordinary, sizeof ordinary);
    memcpy(bits, viewport, sizeof bits);
    for (size_t i = 0; i < COUNT_OF(bits); i++) {
        if ((bits[i] & INT64_MAX) > ordinary_bits) {
            return sum_fits_a_float(viewport);
        }
    }
    return true;
}

void pw_render_encoder_set_viewports(pw_render_encoder *encoder, const pw_viewport *viewports,
                                     uint32_t count) {
    if (!begin_change(encoder)) {
        return;
    }
    pw_command_buffer *commands = encoder->base.commands;
    if (!viewports || count == 0 || count > PW_MAX_VIEWPORTS) {
        api_fail(&commands->failure, RULE_VIEWPORT, "%u viewports were set", viewports ? count : 0);
        return;
    }
    for (const pw_viewport *at = viewports; at < viewports + count; at++) {
        if (!is_in_range(at)) {
            api_fail(&commands->failure, RULE_VIEWPORT, "a viewport is [%g, %g, %g, %g, %g, %g]",
                     at->x, at->y, at->width, at->height, at->znear, at->zfar);
            return;
        }
    }
    encoder->state.viewports = api_record_copy(commands, viewports, count * sizeof *viewports);
    encoder->state.viewport_count = count;
}

void pw_render_encoder_set_viewport(pw_render_encoder *encoder, pw_viewport viewport) {
    pw_render_encoder_set_viewports(encoder, &viewport, 1);
}

void pw_render_encoder_set_scissor_rects(pw_render_encoder *encoder, const pw_scissor_rect *rects,
                                         uint32_t count) {
    if (!begin_change(encoder)) {
        return;
    }
    pw_command_buffer *commands = encoder->base.commands;
    if (!rects || count == 0 || count > PW_MAX_VIEWPORTS) {
        api_fail(&commands->failure, RULE_SCISSOR, "%u scissor rectangles were set",
                 rects ? count : 0);
        return;
    }
    uint32_t width = encoder->pass.recorded->descriptor.render_target_width;
    uint32_t height = encoder->pass.recorded->descriptor.render_target_height;
    pw_scissor_rect *kept = api_record_copy(commands, rects, count * sizeof *rects);
    for (pw_scissor_rect *at = kept; kept && at < kept + count; at++) {
        if (((uint64_t)at->x + at->width > width || (uint64_t)at->y + at->height > height) &&
            !api_relax(commands->object.device, &commands->failure, RULE_SCISSOR,
                       "the scissor rectangle of %ux%u at (%u, %u) leaves the %ux%u render target",
                       at->width, at->height, at->x, at->y, width, height)) {
            return;
        }
        at->x = MINIMUM(at->x, width);
        at->y = MINIMUM(at->y, height);
        at->width = MINIMUM(at->width, width - at->x);
        at->height = MINIMUM(at->height, height - at->y);
    }
    encoder->state.scissors = kept;
    encoder->state.scissor_count = count;
}

void pw_render_encoder_set_scissor_rect(pw_render_encoder *encoder, pw_scissor_rect rect) {
    pw_render_encoder_set_scissor_rects(encoder, &rect, 1);
}

void pw_render_encoder_set_vertex_amplification(pw_render_encoder *encoder, uint32_t count,
                                                const pw_view_mapping *mappings) {
    if (!begin_change(encoder)) {
        return;
    }
    pw_command_buffer *commands = encoder->base.commands;
    if (count == 0 || count > PW_MAX_VERTEX_AMPLIFICATION_COUNT) {
        api_fail(&commands->failure, RULE_AMPLIFICATION_COUNT, "the amplification count is %u",
                 count);
        return;
    }
    encoder->state.amplification_id = 0;
    encoder->state.amplification_count = count;
    encoder->state.view = mappings ? mappings[0] : (pw_view_mapping){0};
    encoder->state.views =
        mappings ? api_record_copy(commands, mappings, count * sizeof *mappings) : NULL;
}

// The pass itself is recorded when it ends, so this fill runs before it.
static void clear_visibility_result(pw_render_encoder *encoder, uint64_t offset) {
    pw_command_buffer *commands = encoder->base.commands;
    pw_buffer *buffer = encoder->pass.recorded->descriptor.visibility_result_buffer;
    if (api_use_range(commands, buffer, offset, sizeof(uint64_t), sizeof(uint64_t),
                      "the visibility result buffer") &&
        (offset < VISIBILITY_RESULT_BYTES ||
         api_relax(commands->object.device, &commands->failure, RULE_VISIBILITY_OFFSET,
                   "a visibility result is at offset %" PRIu64, offset))) {
        api_record_blit(commands,
                        &(struct backend_blit){BACKEND_BLIT_FILL, .destination = {buffer, offset},
                                               .length = sizeof(uint64_t)});
    }
}

void pw_render_encoder_set_visibility_result_mode(pw_render_encoder *encoder,
                                                  pw_visibility_result_mode mode, uint64_t offset) {
    if (!begin_change_to(encoder, PW_ENUM_VISIBILITY_RESULT_MODE, mode,
                         "the visibility result mode")) {
        return;
    }
    encoder->state.visibility_mode = mode;
    encoder->state.visibility_offset = (uint32_t)offset;
    if (mode != PW_VISIBILITY_RESULT_MODE_DISABLED) {
        clear_visibility_result(encoder, offset);
    }
}

void pw_render_encoder_use_resource(pw_render_encoder *encoder, void *resource, uint32_t usage) {
    (void)usage; // Every command is ordered after the last, whether it reads or writes.
    api_encode_use(encoder, resource);
}

void pw_render_encoder_use_heap(pw_render_encoder *encoder, pw_heap *heap) {
    api_encode_use(encoder, heap);
}

void pw_render_encoder_update_fence(pw_render_encoder *encoder, pw_fence *fence) {
    api_encode_fence(encoder, fence, false);
}

void pw_render_encoder_wait_for_fence(pw_render_encoder *encoder, pw_fence *fence) {
    api_encode_fence(encoder, fence, true);
}
