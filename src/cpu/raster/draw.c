// Derives a draw's viewport, depth and stencil numbers from its recorded state.
#include "cpu/raster/draw.h"
#include <float.h>
#include <math.h>

static const uint8_t outcomes_of[] = {
    [PW_COMPARE_FUNCTION_NEVER] = 0,
    [PW_COMPARE_FUNCTION_LESS] = OUTCOME_LESS,
    [PW_COMPARE_FUNCTION_EQUAL] = OUTCOME_EQUAL,
    [PW_COMPARE_FUNCTION_LESS_EQUAL] = OUTCOME_LESS | OUTCOME_EQUAL,
    [PW_COMPARE_FUNCTION_GREATER] = OUTCOME_GREATER,
    [PW_COMPARE_FUNCTION_NOT_EQUAL] = OUTCOME_LESS | OUTCOME_GREATER,
    [PW_COMPARE_FUNCTION_GREATER_EQUAL] = OUTCOME_GREATER | OUTCOME_EQUAL,
    [PW_COMPARE_FUNCTION_ALWAYS] = OUTCOME_ANY,
};

static float finite_float(double value) {
    return (float)fmin(fmax(value, -FLT_MAX), FLT_MAX);
}

// Clip coordinate -1 goes to pixel coordinate `from`, and 1 to `to`.
static void map_axis(struct raster_viewport *viewport, int axis, double from, double to,
                     uint32_t scissor_start, uint32_t scissor_length) {
    double scale = (to - from) / 2;
    double centre = (to + from) / 2;
    viewport->scale[axis] = finite_float(scale * RASTER_PIXEL);
    viewport->offset[axis] = finite_float(centre * RASTER_PIXEL);
    double first_bound = (RASTER_GUARD_LOW - centre) / scale;
    double second_bound = (RASTER_GUARD_HIGH - centre) / scale;
    viewport->guard_low[axis] = finite_float(fmin(first_bound, second_bound));
    viewport->guard_high[axis] = finite_float(fmax(first_bound, second_bound));

    // A pixel belongs to the viewport if any part of it does.
    double scissor_end = (double)scissor_start + scissor_length;
    double first = floor(fmin(from, to));
    double end = from == to ? first : ceil(fmax(from, to));
    viewport->box.minimum[axis] = (int32_t)fmin(fmax(first, scissor_start), scissor_end);
    viewport->box.maximum[axis] = (int32_t)fmin(fmax(end, scissor_start), scissor_end) - 1;
}

struct raster_viewport raster_viewport_of(const struct raster_draw *draw, uint32_t viewport_index) {
    const struct backend_render_state *state = draw->state;
    uint64_t index = (uint64_t)viewport_index + state->view.viewport_array_index_offset;
    index = index < state->viewport_count ? index : 0;
    const pw_viewport *source = &state->viewports[index];
    const pw_scissor_rect *scissor = &state->scissors[index < state->scissor_count ? index : 0];
    struct raster_viewport viewport = {
        .scale[2] = finite_float(source->zfar - source->znear),
        .offset[2] = finite_float(source->znear),
        .depth_low = finite_float(fmin(source->znear, source->zfar)),
        .depth_high = finite_float(fmax(source->znear, source->zfar)),
    };
    map_axis(&viewport, 0, source->x, source->x + source->width, scissor->x, scissor->width);
    map_axis(&viewport, 1, source->y + source->height, source->y, scissor->y, scissor->height);
    return viewport;
}

static struct raster_stencil stencil_of(const pw_stencil_descriptor *face, uint8_t reference) {
    return (struct raster_stencil){
        .outcomes = outcomes_of[face->stencil_compare_function],
        .reference = reference,
        .read_mask = (int32_t)(face->read_mask & 0xff),
        .write_mask = (int32_t)(face->write_mask & 0xff),
        .on_failure = face->stencil_failure_operation,
        .on_depth_failure = face->depth_failure_operation,
        .on_pass = face->depth_stencil_pass_operation,
    };
}

static bool changes_on_failure(const struct raster_stencil *stencil) {
    return stencil->write_mask && (stencil->on_failure != PW_STENCIL_OPERATION_KEEP ||
                                   stencil->on_depth_failure != PW_STENCIL_OPERATION_KEEP);
}

static bool has_effect(const struct raster_stencil *stencil) {
    return stencil->outcomes != OUTCOME_ANY || changes_on_failure(stencil) ||
           (stencil->write_mask && stencil->on_pass != PW_STENCIL_OPERATION_KEEP);
}

// A shader that promises to make depth only greater may still reach any outcome at or above the
// present one.
static uint32_t promised_outcomes(uint32_t outcomes, const struct raster_pipeline *pipeline) {
    if (!pipeline->writes_depth) {
        return outcomes;
    }
    if (pipeline->depth_promise == IR_DEPTH_GREATER) {
        return outcomes | outcomes >> 1 | outcomes >> 2;
    }
    return (outcomes | outcomes << 1 | outcomes << 2) & OUTCOME_ANY;
}

static enum raster_early_test choose_early_test(const struct raster_draw *draw) {
    return draw->pipeline->tests_late ? EARLY_NONE
           : draw->uses_stencil       ? EARLY_DEPTH_STENCIL
           : draw->uses_depth         ? EARLY_DEPTH
                                      : EARLY_NONE;
}

static enum raster_rejection choose_rejection(const struct raster_draw *draw) {
    bool failure_matters = draw->uses_stencil && (changes_on_failure(&draw->stencil[0]) ||
                                                  changes_on_failure(&draw->stencil[1]));
    if (!draw->pipeline->allows_rejection || !draw->uses_depth || failure_matters) {
        return REJECT_NOTHING;
    }
    return draw->uses_stencil || draw->pipeline->writes_depth ? REJECT_SURE_FAILURES
                                                              : REJECT_ALL_FAILURES;
}

static bool keeps_nearest(const struct raster_draw *draw) {
    return draw->rejection == REJECT_ALL_FAILURES && draw->pipeline->replaces_colors &&
           draw->writes_depth && raster_depth_direction(draw) != 0 &&
           draw->pipeline->viewport_varying == RASTER_NO_ROW &&
           draw->state->visibility_mode == PW_VISIBILITY_RESULT_MODE_DISABLED;
}

static void describe_tests(struct raster_draw *draw, const pw_render_pass_descriptor *pass) {
    const pw_depth_stencil_descriptor *tests = &draw->state->depth_stencil;
    const pw_texture *depth = pass->depth_attachment.texture;
    draw->depth_outcomes = outcomes_of[tests->depth_compare_function];
    draw->promised_outcomes = promised_outcomes(draw->depth_outcomes, draw->pipeline);
    draw->writes_depth = depth && tests->is_depth_write_enabled;
    draw->uses_depth = draw->writes_depth || (depth && draw->depth_outcomes != OUTCOME_ANY);
    draw->has_unorm_depth =
        depth && depth->descriptor.pixel_format == PW_PIXEL_FORMAT_DEPTH16_UNORM;
    draw->stencil[0] = stencil_of(&tests->front_face_stencil, draw->state->stencil_reference[0]);
    draw->stencil[1] = stencil_of(&tests->back_face_stencil, draw->state->stencil_reference[1]);
    draw->uses_stencil = pass->stencil_attachment.texture &&
                         (has_effect(&draw->stencil[0]) || has_effect(&draw->stencil[1]));
    draw->early_test = choose_early_test(draw);
    draw->rejection = choose_rejection(draw);
    draw->keeps_nearest = keeps_nearest(draw);
}

// Whether nothing varies over a point, and no fragment could tell that it is not two triangles.
static bool keeps_points_whole(const struct raster_pipeline *pipeline,
                               const pw_render_pass_descriptor *pass) {
    const struct ir_shader *shader = pipeline->shaders[IR_STAGE_FRAGMENT].source;
    return pass->default_raster_sample_count == 1 && !pipeline->has_private_vertices &&
           pipeline->point_coord_varying == RASTER_NO_ROW &&
           !(shader && (shader->summary.uses_quads || shader->summary.uses_simdgroups));
}

void raster_draw_select(struct raster_draw *draw, const pw_render_pass_descriptor *pass,
                        const struct backend_draw *source, uint32_t viewport_index) {
    const struct backend_render_state *state = source->state;
    bool has_same_viewport = draw->state == state && draw->viewport_index == viewport_index;
    bool has_same_tests = draw->state == state && draw->pipeline == source->pipeline->native;
    draw->source = source;
    if (has_same_viewport && has_same_tests &&
        draw->corner_count == raster_corner_count(source->primitive_type)) {
        return;
    }
    draw->state = state;
    draw->pipeline = source->pipeline->native;
    draw->viewport_index = viewport_index;
    draw->corner_count = raster_corner_count(source->primitive_type);
    draw->clips_depth = state->depth_clip_mode == PW_DEPTH_CLIP_MODE_CLIP;
    draw->draws_squares = draw->corner_count == 1 && keeps_points_whole(draw->pipeline, pass);
    // A point faces the front, and a square counts as clockwise.
    draw->front_is_clockwise = state->front_facing == PW_WINDING_CLOCKWISE || draw->draws_squares;
    draw->has_depth_bias =
        draw->corner_count == 3 && (state->depth_bias != 0 || state->depth_slope_scale != 0);
    if (!has_same_viewport) {
        draw->viewport = raster_viewport_of(draw, viewport_index);
    }
    if (!has_same_tests) {
        describe_tests(draw, pass);
    }
}
