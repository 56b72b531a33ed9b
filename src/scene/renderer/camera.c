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
static void set_projection(struct frame *frame, vec2s slopes, float focus) {
    const struct model_box *box = &frame->renderer->box;
    frame->near_plane = 0.002F * focus;
    frame->far_plane =
        2 * (glms_vec3_distance(frame->eye, box_centre(box)) + box_radius(box) + frame->near_plane);
    float scale = frame->near_plane / (frame->far_plane - frame->near_plane);
    frame->projection = (mat4s){
        {{1 / slopes.x}, {0, 1 / slopes.y}, {0, 0, scale, -1}, {0, 0, scale * frame->far_plane}}};
}

void set_view(struct frame *frame, vec3s eye, vec3s backwards, vec2s slopes) {
    struct frame_uniforms *uniforms = &frame->uniforms;
    float focus = glms_vec3_norm(backwards);
    mat3s axes = axes_along(glms_vec3_divs(backwards, focus));
    frame->eye = eye;
    frame->backwards = backwards;
    frame->slopes = slopes;
    set_projection(frame, slopes, focus);

    mat4s view = view_matrix(axes, eye);
    uniforms->steady_view_projection = to_float4x4(glms_mat4_mul(frame->projection, view));
    uniforms->previous_view_projection = uniforms->steady_view_projection;
    uniforms->texel_size =
        (simd_float2){1.0F / frame->targets->width, 1.0F / frame->targets->height};
    frame->projection.raw[2][0] = -2 * uniforms->jitter.x * uniforms->texel_size.x;
    frame->projection.raw[2][1] = 2 * uniforms->jitter.y * uniforms->texel_size.y;
    frame->view_projection = glms_mat4_mul(frame->projection, view);
    uniforms->view_rotation = to_float3x3(glms_mat3_transpose(axes));
    uniforms->rays = to_float3x3(
        (mat3s){.col = {glms_vec3_scale(axes.col[0], slopes.x),
                        glms_vec3_scale(axes.col[1], slopes.y), glms_vec3_negate(axes.col[2])}});
    uniforms->eye = to_float3(eye);
}

bool set_camera(struct frame *frame) {
    pw_renderer *renderer = frame->renderer;
    const pw_camera *camera = &frame->settings->camera;
    vec3s eye = {{camera->position[0], camera->position[1], camera->position[2]}};
    vec3s backwards =
        glms_vec3_sub(eye, (vec3s){{camera->target[0], camera->target[1], camera->target[2]}});
    float focus = glms_vec3_norm(backwards);
    if (!(focus > 0 && focus < INFINITY && camera->field_of_view > 0 &&
          camera->field_of_view < 180)) {
        return error_set(frame->error, PW_STATUS_INVALID, "camera-invalid",
                         "the camera must be a finite distance from its target, with a field of "
                         "view between 0 and 180 degrees");
    }
    float slope = tanf(glm_rad(camera->field_of_view) / 2);
    set_view(frame, glms_mat4_mulv3(renderer->pose.placement, eye, 1),
             glms_mat4_mulv3(renderer->pose.placement, backwards, 0),
             (vec2s){{slope * frame->targets->width / frame->targets->height, slope}});
    if (renderer->frame_count > 0) {
        frame->uniforms.previous_view_projection = renderer->previous_view_projection;
    }
    renderer->previous_view_projection = frame->uniforms.steady_view_projection;
    return true;
}
