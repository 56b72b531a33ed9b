// Measures the model, frames it, and turns a camera into a frame's matrices.
#include "scene/renderer/renderer.h"

enum {
    MEASURED_POSES = 16,
    MEASURED_YAWS = 24,
};

struct viewpoint {
    float yaw, pitch, field_of_view; // In degrees.
};

static const struct viewpoint model_viewpoint = {25, 15, 30};
static const struct viewpoint built_in_viewpoint = {0, 5.5F, 43};
static const vec3s built_in_target = {{0, 1.3F, 0}};
static const float built_in_distance = 6.2F;

// A model that is a single point, or has no valid vertex, is given some size all the same.
static void ensure_size(struct model_box *box) {
    if (box_is_empty(box)) {
        box_add(box, glms_vec3_zero());
    }
    if (!(box_radius(box) > 0)) {
        box->minimum = glms_vec3_subs(box->minimum, 1);
        box->maximum = glms_vec3_adds(box->maximum, 1);
    }
}

bool measure_model(pw_renderer *renderer, pw_error *error) {
    const pw_model *model = renderer->model;
    const struct model_animation *animation = renderer->animation;
    renderer->box = renderer->shadow_box = box_empty();
    for (int moment = 0; moment < (animation ? MEASURED_POSES : 1); moment++) {
        pose_evaluate(&renderer->pose, model, animation,
                      animation ? animation->seconds * moment / (MEASURED_POSES - 0.99F) : 0);
        ARRAY_FOR_EACH(instance, &model->instances) {
            pose_add_to_box(&renderer->pose, model, instance, &renderer->box);
            if (!model->materials.items[model->meshes.items[instance->mesh].material]
                     .casts_no_shadow) {
                pose_add_to_box(&renderer->pose, model, instance, &renderer->shadow_box);
            }
        }
    }
    ensure_size(&renderer->box);
    ensure_size(&renderer->shadow_box);
    // Lighting squares distances, which must still fit in a float.
    return box_radius(&renderer->box) < 1e15F ||
           error_set(error, PW_STATUS_INVALID, "model-too-large",
                     "the model is more than 1e15 units across; its file may be damaged");
}

static vec3s direction_to_eye(struct viewpoint viewpoint) {
    float yaw = glm_rad(viewpoint.yaw);
    float pitch = glm_rad(viewpoint.pitch);
    return (vec3s){{sinf(yaw) * cosf(pitch), sinf(pitch), cosf(yaw) * cosf(pitch)}};
}

// The columns point right, up and backwards.
static mat3s axes_along(vec3s backwards) {
    vec3s up = fabsf(backwards.y) < 0.99999F ? (vec3s){{0, 1, 0}} : (vec3s){{0, 0, -backwards.y}};
    vec3s right = glms_vec3_crossn(up, backwards);
    return (mat3s){.col = {right, glms_vec3_cross(backwards, right), backwards}};
}

// How far from the box's centre every corner is in view, with a margin.
static float fitting_distance(const struct model_box *box, struct viewpoint viewpoint,
                              float aspect_ratio) {
    mat3s to_view = glms_mat3_transpose(axes_along(direction_to_eye(viewpoint)));
    float slope = 0.92F * tanf(glm_rad(viewpoint.field_of_view) / 2);
    float distance = 0;
    for (int corner = 0; corner < 8; corner++) {
        vec3s seen =
            glms_mat3_mulv(to_view, glms_vec3_sub(box_corner(box, corner), box_centre(box)));
        distance =
            fmaxf(distance, seen.z + fmaxf(fabsf(seen.x) / aspect_ratio, fabsf(seen.y)) / slope);
    }
    return fmaxf(distance, 1.05F * box_radius(box));
}

pw_camera pw_renderer_camera(const pw_renderer *renderer, const pw_framing *framing) {
    bool is_built_in = renderer->model->is_built_in;
    float aspect_ratio = framing->aspect_ratio > 0 ? framing->aspect_ratio : 1;
    struct viewpoint viewpoint = is_built_in ? built_in_viewpoint : model_viewpoint;
    viewpoint.yaw += framing->yaw;
    viewpoint.pitch = glm_clamp(viewpoint.pitch + framing->pitch, -90, 90);
    viewpoint.field_of_view =
        framing->field_of_view > 0 ? framing->field_of_view : viewpoint.field_of_view;

    float distance =
        is_built_in ? built_in_distance : fitting_distance(&renderer->box, viewpoint, aspect_ratio);
    if (!is_built_in && framing->fits_every_yaw) {
        distance = 0;
        for (int step = 0; step < MEASURED_YAWS; step++) {
            struct viewpoint turned = {360.0F * step / MEASURED_YAWS, viewpoint.pitch,
                                       viewpoint.field_of_view};
            distance = fmaxf(distance, fitting_distance(&renderer->box, turned, aspect_ratio));
        }
    }
    vec3s target = is_built_in ? built_in_target : box_centre(&renderer->box);
    vec3s eye =
        glms_vec3_add(target, glms_vec3_scale(direction_to_eye(viewpoint),
                                              distance / (framing->zoom > 0 ? framing->zoom : 1)));
    return (pw_camera){
        {eye.x, eye.y, eye.z}, {target.x, target.y, target.z}, viewpoint.field_of_view};
}

static mat4s view_matrix(mat3s axes, vec3s eye) {
    mat4s view = glms_mat4_identity();
    glm_mat4_ins3(glms_mat3_transpose(axes).raw, view.raw);
    return glms_translate(view, glms_vec3_negate(eye));
}

// A parallel view from the sun that just holds everything that casts a shadow, with depth from 0
// to 1.
static void set_shadow_view(struct frame *frame) {
    const struct model_box *box = &frame->renderer->shadow_box;
    simd_float3 sun = frame->uniforms.sun_direction;
    mat4s view = view_matrix(axes_along((vec3s){{sun.x, sun.y, sun.z}}), box_centre(box));
    struct model_box seen = box_empty();
    box_add_moved(&seen, box, view);
    vec3s reach = glms_vec3_adds(seen.maximum, 0.03F * box_radius(box));
    float side = fmaxf(reach.x, reach.y); // Texels are square, as the filter takes them to be.
    mat4s projection = glms_scale(glms_translate_make((vec3s){{0, 0, 0.5F}}),
                                  (vec3s){{1 / side, 1 / side, -0.5F / reach.z}});
    frame->uniforms.shadow_matrix = to_float4x4(glms_mat4_mul(projection, view));
    frame->uniforms.shadow_texel = 2 * side / SHADOW_MAP_SIZE;
}

// Depth is reversed, with 1 at the near plane, which suits a float's spacing.
static void set_projection(struct frame *frame, vec3s eye, vec2s slopes, float focus) {
    const struct model_box *box = &frame->renderer->box;
    frame->near_plane = 0.002F * focus;
    frame->far_plane =
        2 * (glms_vec3_distance(eye, box_centre(box)) + box_radius(box) + frame->near_plane);
    float scale = frame->near_plane / (frame->far_plane - frame->near_plane);
    frame->projection = (mat4s){
        {{1 / slopes.x}, {0, 1 / slopes.y}, {0, 0, scale, -1}, {0, 0, scale * frame->far_plane}}};
}

bool set_camera(struct frame *frame) {
    pw_renderer *renderer = frame->renderer;
    const pw_camera *camera = &frame->settings->camera;
    struct frame_uniforms *uniforms = &frame->uniforms;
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
    mat3s axes = axes_along(glms_vec3_divs(backwards, focus));
    float slope = tanf(glm_rad(camera->field_of_view) / 2);
    vec2s slopes = {{slope * renderer->targets.width / renderer->targets.height, slope}};
    set_projection(frame, eye, slopes, focus);

    mat4s view = view_matrix(axes, eye);
    mat4s steady = glms_mat4_mul(frame->projection, view);
    frame->projection.raw[2][0] = -2 * uniforms->jitter.x * uniforms->texel_size.x;
    frame->projection.raw[2][1] = 2 * uniforms->jitter.y * uniforms->texel_size.y;
    uniforms->view_projection = to_float4x4(glms_mat4_mul(frame->projection, view));
    uniforms->previous_view_projection =
        to_float4x4(renderer->frame_count > 0 ? renderer->previous_view_projection : steady);
    uniforms->steady_view_projection = to_float4x4(steady);
    renderer->previous_view_projection = steady;
    uniforms->view_rotation = to_float3x3(glms_mat3_transpose(axes));
    uniforms->rays = to_float3x3(
        (mat3s){.col = {glms_vec3_scale(axes.col[0], slopes.x),
                        glms_vec3_scale(axes.col[1], slopes.y), glms_vec3_negate(axes.col[2])}});
    uniforms->eye = to_float3(eye);
    set_shadow_view(frame);
    return true;
}
