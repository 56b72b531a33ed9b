// Turns a camera into a frame's matrices.
#include "scene/renderer/renderer.h"

mat3s axes_along(vec3s backwards) {
    vec3s up = fabsf(backwards.y) < 0.99999F ? (vec3s){{0, 1, 0}} : (vec3s){{0, 0, -backwards.y}};
    vec3s right = glms_vec3_crossn(up, backwards);
    return (mat3s){.col = {right, glms_vec3_cross(backwards, right), backwards}};
}

mat4s view_matrix(mat3s axes, vec3s eye) {
    mat4s view = glms_mat4_identity();
    glm_mat4_ins3(glms_mat3_transpose(axes).raw, view.raw);
    return glms_translate(view, glms_vec3_negate(eye));
}

bool may_be_seen(const struct model_box *box, mat4s view_projection) {
    unsigned outside = 0x1f; // A bit for each side of the view, and one for behind the eye.
    for (int corner = 0; corner < 8 && outside; corner++) {
        vec4s clip = glms_mat4_mulv(view_projection, glms_vec4(box_corner(box, corner), 1));
        outside &= (clip.x > clip.w) | (clip.x < -clip.w) << 1 | (clip.y > clip.w) << 2 |
                   (clip.y < -clip.w) << 3 | (clip.w < 0) << 4;
    }
    return !outside;
}

// Depth is reversed, with 1 at the near plane, which suits a float's spacing.
static mat4s make_projection(const struct view *view) {
    float depth = view->far_plane - view->near_plane;
    mat4s projection = {{{1 / view->slopes.x}, {0, 1 / view->slopes.y}}};
    float scale = (view->is_orthographic ? 1 : view->near_plane) / depth;
    projection.col[2] = (vec4s){{0, 0, scale, view->is_orthographic ? 0 : -1}};
    projection.col[3] = (vec4s){{0, 0, scale * view->far_plane, view->is_orthographic ? 1 : 0}};
    return projection;
}

static void fit_planes(struct view *view, const struct model_box *box) {
    if (!(view->near_plane > 0)) {
        view->near_plane = view->is_orthographic ? 0 : 0.002F * glms_vec3_norm(view->backwards);
    }
    float beyond =
        2 * (glms_vec3_distance(view->eye, box_centre(box)) + box_radius(box) + view->near_plane);
    view->far_plane = view->far_plane > view->near_plane ? fminf(view->far_plane, beyond) : beyond;
}

static mat3s view_axes(const struct view *view) {
    vec3s backwards = glms_vec3_divs(view->backwards, glms_vec3_norm(view->backwards));
    vec3s right = glms_vec3_cross(glms_vec3_normalize(view->up), backwards);
    if (!(glms_vec3_norm2(right) > 1e-10F)) {
        return axes_along(backwards);
    }
    right = glms_vec3_normalize(right);
    return (mat3s){.col = {right, glms_vec3_cross(backwards, right), backwards}};
}

void set_view(struct frame *frame, struct view view) {
    struct frame_uniforms *uniforms = &frame->uniforms;
    mat3s axes = view_axes(&view);
    fit_planes(&view, &frame->renderer->box);
    frame->view = view;
    frame->projection = make_projection(&view);

    mat4s to_view = view_matrix(axes, view.eye);
    uniforms->steady_view_projection = to_float4x4(glms_mat4_mul(frame->projection, to_view));
    uniforms->previous_view_projection = uniforms->steady_view_projection;
    uniforms->texel_size =
        (simd_float2){1.0F / frame->targets->width, 1.0F / frame->targets->height};
    // The jitter is in proportion to clip w, which one column alone gives.
    vec4s *column = &frame->projection.col[view.is_orthographic ? 3 : 2];
    column->x = 2 * column->w * uniforms->jitter.x * uniforms->texel_size.x;
    column->y = -2 * column->w * uniforms->jitter.y * uniforms->texel_size.y;
    frame->view_projection = glms_mat4_mul(frame->projection, to_view);
    uniforms->view_rotation = to_float3x3(glms_mat3_transpose(axes));
    uniforms->rays = to_float3x3((mat3s){.col = {glms_vec3_scale(axes.col[0], view.slopes.x),
                                                 glms_vec3_scale(axes.col[1], view.slopes.y),
                                                 glms_vec3_negate(axes.col[2])}});
    uniforms->eye = to_float3(view.eye);
    uniforms->viewpoint = to_float3(view.is_orthographic ? axes.col[2] : view.eye);
    uniforms->perspective = view.is_orthographic ? 0 : 1;
}

bool set_camera(struct frame *frame) {
    pw_renderer *renderer = frame->renderer;
    const pw_camera *camera = &frame->settings->camera;
    vec3s eye = {{camera->position[0], camera->position[1], camera->position[2]}};
    vec3s backwards =
        glms_vec3_sub(eye, (vec3s){{camera->target[0], camera->target[1], camera->target[2]}});
    float focus = glms_vec3_norm(backwards);
    bool is_orthographic = camera->orthographic_height != 0;
    float slope = is_orthographic ? camera->orthographic_height / 2
                                  : tanf(glm_rad(camera->field_of_view) / 2);
    bool has_view = is_orthographic ? slope > 0 && slope < INFINITY
                                    : camera->field_of_view > 0 && camera->field_of_view < 180;
    if (!(focus > 0 && focus < INFINITY && has_view)) {
        return error_set(frame->error, RULE_CAMERA_INVALID,
                         "the camera must be a finite distance from its target, with a field of "
                         "view between 0 and 180 degrees or a positive orthographic height");
    }
    mat4s placement = renderer->pose.placement;
    vec3s up = {{camera->up[0], camera->up[1], camera->up[2]}};
    set_view(frame, (struct view){glms_mat4_mulv3(placement, eye, 1),
                                  glms_mat4_mulv3(placement, backwards, 0),
                                  glms_mat4_mulv3(placement, up, 0),
                                  {{slope * frame->targets->width / frame->targets->height, slope}},
                                  is_orthographic,
                                  camera->near_plane,
                                  camera->far_plane});
    if (renderer->frame_count > 0) {
        frame->uniforms.previous_view_projection = renderer->previous_view_projection;
    }
    renderer->previous_view_projection = frame->uniforms.steady_view_projection;
    return true;
}
