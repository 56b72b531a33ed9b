// Draws what glass shows: the scene without it, with mip levels for rough glass. One piece of glass
// is therefore not seen through another.
#include "scene/renderer/renderer.h"

// The distances of the box's nearest and furthest corners along the view direction.
static vec2s depth_range(const struct frame *frame, const struct model_box *box) {
    vec3s backwards = glms_vec3_normalize(frame->view.backwards);
    float middle = glms_vec3_dot(glms_vec3_sub(frame->view.eye, box_centre(box)), backwards);
    float reach =
        glms_vec3_dot(glms_vec3_sub(box->maximum, box->minimum), glms_vec3_abs(backwards)) / 2;
    return (vec2s){{middle - reach, middle + reach}};
}

// Marks the items to draw. Those in front of all the glass are left out too, or they would show in
// the refraction. Returns false if no glass is in view.
static bool choose_behind_glass(const struct frame *frame) {
    struct draw_item *items = frame->renderer->items;
    uint32_t count = frame->renderer->model->instances.count;
    float nearest_glass = INFINITY;
    choose_visible(frame);
    for (uint32_t index = 0; index < count; index++) {
        if (items[index].is_drawn && (items[index].features & FEATURE_TRANSMISSION)) {
            nearest_glass = fminf(nearest_glass, depth_range(frame, &items[index].box).x);
            items[index].is_drawn = false;
        }
    }
    for (uint32_t index = 0; nearest_glass < INFINITY && index < count; index++) {
        items[index].is_drawn &= depth_range(frame, &items[index].box).y >= nearest_glass;
    }
    return nearest_glass < INFINITY;
}

bool encode_behind_glass(struct frame *frame) {
    if (!choose_behind_glass(frame)) {
        return true;
    }
    struct targets *targets = &frame->renderer->behind_glass_targets;
    targets->has_mipmaps = true;
    struct frame behind = *frame;
    behind.targets = targets;
    behind.uniforms.is_transparent = false;
    if (!prepare_targets(frame->renderer, targets, frame->targets->width, frame->targets->height,
                         frame->error)) {
        return false;
    }
    frame->behind_glass = targets->stored[ATTACHMENT_COLOR];
    return encode_blurred_pass(&behind, "behind glass");
}
