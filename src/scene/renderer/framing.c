// Measures the model, and finds a camera that it fills.
#include "base/system/host.h"
#include "scene/renderer/renderer.h"

enum {
    MEASURED_POSES = 16,
    MEASURED_YAWS = 24,
};

#define FILLED_SHARE 0.86F // Of the picture's width or height.

struct viewpoint {
    float yaw, pitch, field_of_view; // In degrees.
};

static const struct viewpoint model_viewpoint = {25, 19, 30};
static const struct viewpoint built_in_viewpoint = {0, 4, 45};
static const vec3s built_in_target = {{0, 1.12F, 0}};
static const float built_in_distance = 6.2F;

// A model that is a single point is given some size all the same.
static void ensure_size(struct model_box *box) {
    if (!(box_radius(box) > 0)) {
        box->minimum = glms_vec3_subs(box->minimum, 1);
        box->maximum = glms_vec3_adds(box->maximum, 1);
    }
}

static void visit_poses(pw_renderer *renderer, bool visits_hidden,
                        void (*visit)(pw_renderer *, const struct model_instance *)) {
    const struct model_animation *animation = renderer->animation;
    for (int moment = 0; moment < (animation ? MEASURED_POSES : 1); moment++) {
        pose_evaluate(&renderer->pose, renderer->model, animation,
                      animation ? animation->seconds * moment / (MEASURED_POSES - 0.99F) : 0);
        ARRAY_FOR_EACH(instance, &renderer->model->instances) {
            if (visits_hidden || !renderer->pose.nodes[instance->node].is_hidden) {
                visit(renderer, instance);
            }
        }
    }
}

static void add_to_boxes(pw_renderer *renderer, const struct model_instance *instance) {
    const pw_model *model = renderer->model;
    pose_add_to_box(&renderer->pose, model, instance, &renderer->box);
    if (!model->materials.items[model->meshes.items[instance->mesh].material].casts_no_shadow) {
        pose_add_to_box(&renderer->pose, model, instance, &renderer->shadow_box);
    }
}

static void measure_boxes(pw_renderer *renderer) {
    renderer->box = renderer->shadow_box = box_empty();
    visit_poses(renderer, false, add_to_boxes);
    if (box_is_empty(&renderer->box)) {
        visit_poses(renderer, true, add_to_boxes);
    }
}

static void add_point_to_outline(pw_renderer *renderer, vec3s point) {
    const struct model_box *box = &renderer->box;
    vec3s size = glms_vec3_adds(glms_vec3_sub(box->maximum, box->minimum), FLT_MIN);
    vec3s share = glms_vec3_div(glms_vec3_sub(point, box->minimum), size);
    // A vertex that no triangle uses may be anywhere.
    if (glms_vec3_isvalid(point) && glms_vec3_min(share) > -0.01F && glms_vec3_max(share) < 1.01F) {
        int column = CLAMP((int)(share.x * OUTLINE_SIDE), 0, OUTLINE_SIDE - 1);
        int row = CLAMP((int)(share.z * OUTLINE_SIDE), 0, OUTLINE_SIDE - 1);
        box_add(&renderer->outline[row * OUTLINE_SIDE + column], point);
    }
}

// A small part is not worth the time that its vertices take, when there may be thousands like it.
static void add_to_outline(pw_renderer *renderer, const struct model_instance *instance) {
    const pw_model *model = renderer->model;
    struct model_box box = box_empty();
    pose_add_to_box(&renderer->pose, model, instance, &box);
    bool is_small = box_radius(&box) < box_radius(&renderer->box) / OUTLINE_SIDE;
    uint32_t count = is_small ? 8 : model->meshes.items[instance->mesh].vertex_count;
    for (uint32_t index = 0; index < count; index++) {
        add_point_to_outline(renderer,
                             is_small ? box_corner(&box, (int)index)
                                      : pose_place_vertex(&renderer->pose, model, instance, index));
    }
}

static void measure_outline(pw_renderer *renderer) {
    for (size_t cell = 0; cell < COUNT_OF(renderer->outline); cell++) {
        renderer->outline[cell] = box_empty();
    }
    visit_poses(renderer, false, add_to_outline);
    struct model_box tight = box_empty();
    for (size_t cell = 0; cell < COUNT_OF(renderer->outline); cell++) {
        box_add(&tight, renderer->outline[cell].minimum);
        box_add(&tight, renderer->outline[cell].maximum);
    }
    renderer->box = box_is_empty(&tight) ? renderer->box : tight;
}

bool measure_model(pw_renderer *renderer, bool is_z_up, pw_error *error) {
    mat4s *placement = &renderer->pose.placement;
    if (is_z_up && !renderer->model->is_built_in) {
        *placement = (mat4s){{{1, 0, 0, 0}, {0, 0, -1, 0}, {0, 1, 0, 0}, {0, 0, 0, 1}}};
    }
    measure_boxes(renderer);
    if (box_is_empty(&renderer->box)) {
        return error_set(error, RULE_MODEL_NOT_FINITE,
                         "none of the model's positions is a finite number");
    }
    // Lighting squares distances, which must still fit in a float.
    if (!(box_radius(&renderer->box) < 1e15F)) {
        return error_set(error, RULE_MODEL_TOO_LARGE,
                         "the model is more than 1e15 units across; its file may be damaged");
    }
    // Far from the origin, floats are too coarse for shadows and shading.
    if (glms_vec3_norm(box_centre(&renderer->box)) > 16 * box_radius(&renderer->box)) {
        placement->col[3] = glms_vec4(glms_vec3_negate(box_centre(&renderer->box)), 1);
        measure_boxes(renderer);
    }
    if (!renderer->model->is_built_in) {
        measure_outline(renderer);
    }
    ensure_size(&renderer->box);
    ensure_size(&renderer->shadow_box);
    return true;
}

static mat3s axes_of(struct viewpoint viewpoint) {
    float yaw = glm_rad(viewpoint.yaw);
    float pitch = glm_rad(viewpoint.pitch);
    return axes_along((vec3s){{sinf(yaw) * cosf(pitch), sinf(pitch), cosf(yaw) * cosf(pitch)}});
}

// How far the outline goes along a direction, from the centre of its box.
static float reach_along(const pw_renderer *renderer, vec3s direction) {
    vec3s centre = box_centre(&renderer->box);
    float reach = 0;
    for (size_t index = 0; index < COUNT_OF(renderer->outline); index++) {
        const struct model_box *cell = &renderer->outline[index];
        if (!box_is_empty(cell)) {
            int corner = (direction.x > 0) | (direction.y > 0) << 1 | (direction.z > 0) << 2;
            vec3s offset = glms_vec3_sub(box_corner(cell, corner), centre);
            reach = fmaxf(reach, glms_vec3_dot(offset, direction));
        }
    }
    return reach;
}

// The eye's position, in view space and relative to the box's centre, at which the model's outline
// just fills the view. Unless it `may_slide` sideways, the camera keeps looking at that centre.
static vec3s fit_eye(const pw_renderer *renderer, struct viewpoint viewpoint, float aspect_ratio,
                     bool may_slide) {
    mat3s axes = axes_of(viewpoint);
    vec3s eye = {{0, 0, reach_along(renderer, axes.col[2]) + 0.25F * box_radius(&renderer->box)}};
    for (int axis = 0; axis < 2; axis++) {
        float slope = FILLED_SHARE * tanf(glm_rad(viewpoint.field_of_view) / 2) *
                      (axis == 0 ? aspect_ratio : 1);
        vec3s lean = glms_vec3_scale(axes.col[2], slope);
        float ahead = reach_along(renderer, glms_vec3_add(lean, axes.col[axis]));
        float behind = reach_along(renderer, glms_vec3_sub(lean, axes.col[axis]));
        eye.raw[axis] = may_slide ? (ahead - behind) / 2 : 0;
        eye.z = fmaxf(eye.z, (may_slide ? (ahead + behind) / 2 : fmaxf(ahead, behind)) / slope);
    }
    return eye;
}

static vec3s fit_framing(const pw_renderer *renderer, struct viewpoint viewpoint,
                         const pw_framing *framing) {
    float aspect_ratio = framing->aspect_ratio > 0 ? framing->aspect_ratio : 1;
    if (!framing->fits_every_yaw) {
        return fit_eye(renderer, viewpoint, aspect_ratio, true);
    }
    vec3s eye = glms_vec3_zero();
    for (int step = 0; step < MEASURED_YAWS; step++) {
        viewpoint.yaw = 360.0F * step / MEASURED_YAWS;
        eye.z = fmaxf(eye.z, fit_eye(renderer, viewpoint, aspect_ratio, false).z);
    }
    return eye;
}

pw_camera pw_renderer_camera(const pw_renderer *renderer, const pw_framing *framing) {
    HOST_CALL();
    bool is_built_in = renderer->model->is_built_in;
    struct viewpoint viewpoint = is_built_in ? built_in_viewpoint : model_viewpoint;
    viewpoint.yaw += framing->yaw;
    viewpoint.pitch = glm_clamp(viewpoint.pitch + framing->pitch, -90, 90);
    viewpoint.field_of_view =
        framing->field_of_view > 0 ? framing->field_of_view : viewpoint.field_of_view;

    mat3s axes = axes_of(viewpoint);
    vec3s fit = is_built_in ? (vec3s){{0, 0, built_in_distance}}
                            : fit_framing(renderer, viewpoint, framing);
    vec3s centre = is_built_in ? built_in_target : box_centre(&renderer->box);
    vec3s target = glms_vec3_add(centre, glms_mat3_mulv(axes, (vec3s){{fit.x, fit.y, 0}}));
    float distance = fit.z / (framing->zoom > 0 ? framing->zoom : 1);
    vec3s eye = glms_vec3_add(target, glms_vec3_scale(axes.col[2], distance));
    mat4s to_model = glms_mat4_inv(renderer->pose.placement);
    eye = glms_mat4_mulv3(to_model, eye, 1);
    target = glms_mat4_mulv3(to_model, target, 1);
    volatile pw_camera camera = {
        {eye.x, eye.y, eye.z}, {target.x, target.y, target.z}, viewpoint.field_of_view};
    return camera;
}

bool pw_renderer_model_camera(pw_renderer *renderer, size_t index, float seconds,
                              pw_camera *camera) {
    HOST_CALL();
    if (index >= renderer->model->cameras.count) {
        return false;
    }
    const struct model_camera *source = &renderer->pose.cameras[index];
    pose_evaluate(&renderer->pose, renderer->model, renderer->animation, seconds);
    mat4s world = renderer->pose.world[source->node];
    vec3s eye = glms_vec3(world.col[3]);
    vec3s forwards = glms_vec3_normalize(glms_vec3_negate(glms_vec3(world.col[2])));
    forwards = glms_vec3_norm2(forwards) > 0.5F ? forwards : (vec3s){{0, 0, -1}};
    // The target, which sets the focus, is as deep as the middle of the model.
    float depth = glms_vec3_dot(glms_vec3_sub(box_centre(&renderer->box), eye), forwards);
    vec3s target =
        glms_vec3_muladds(forwards, fmaxf(depth, 0.1F * box_radius(&renderer->box)), eye);
    *camera = (pw_camera){
        .field_of_view = source->is_orthographic ? 0 : glm_deg(source->field_of_view),
        .orthographic_height = source->is_orthographic ? 2 * fabsf(source->half_height) : 0,
        .near_plane = source->near_plane,
        .far_plane = source->far_plane};
    mat4s to_model = glms_mat4_inv(renderer->pose.placement);
    glm_mat4_mulv3(to_model.raw, eye.raw, 1, camera->position);
    glm_mat4_mulv3(to_model.raw, target.raw, 1, camera->target);
    glm_mat4_mulv3(to_model.raw, world.col[1].raw, 0, camera->up);
    return true;
}
