// The shadow maps of the sun and the lamps, and the shadow on the studio's floor. Each is drawn
// again only when something in it has moved.
#include "scene/renderer/renderer.h"

enum {
    SUN_MAP_SIZE = 2048,
    LAMP_MAP_SIZE = 512,
    FLOOR_SIZE = 192,
    CUBE_FACE_COUNT = 6,
};

#define WIDEST_SPOT (GLM_PIf / 3) // A wider spot takes six maps, as a point does.
#define FLOOR_REACH 2.2F          // Times the model's radius.

static uint32_t map_count(const struct model_light *light) {
    return light->is_directional || light->casts_no_shadow       ? 0
           : light->is_spot && light->outer_angle <= WIDEST_SPOT ? 1
                                                                 : CUBE_FACE_COUNT;
}

// Lamps take maps in their order, as long as there are enough. Returns the lamp's first, or -1.
static int32_t take_maps(const struct model_light *light, uint32_t *used) {
    uint32_t count = map_count(light);
    if (count == 0 || *used + count > LAMP_MAP_LIMIT) {
        return -1;
    }
    *used += count;
    return (int32_t)(*used - count);
}

bool shadows_create(pw_renderer *renderer, pw_error *error) {
    struct shadows *shadows = &renderer->shadows;
    uint32_t used = 0;
    ARRAY_FOR_EACH(light, &renderer->model->lights) {
        take_maps(light, &used);
    }
    pw_texture_descriptor lamps = {.label = "lamp shadows",
                                   .texture_type = PW_TEXTURE_TYPE_2D_ARRAY,
                                   .pixel_format = PW_PIXEL_FORMAT_DEPTH32_FLOAT,
                                   .width = LAMP_MAP_SIZE,
                                   .height = LAMP_MAP_SIZE,
                                   .array_length = used,
                                   .storage_mode = PW_STORAGE_MODE_PRIVATE,
                                   .usage = PW_TEXTURE_USAGE_RENDER_TARGET |
                                            PW_TEXTURE_USAGE_SHADER_READ};
    shadows->lamps = pw_texture_create(renderer->device, &lamps, error);
    shadows->sun = create_target(renderer, "sun shadows", PW_PIXEL_FORMAT_DEPTH32_FLOAT,
                                 SUN_MAP_SIZE, SUN_MAP_SIZE, error);
    shadows->underside = create_target(renderer, "underside", PW_PIXEL_FORMAT_DEPTH32_FLOAT,
                                       FLOOR_SIZE, FLOOR_SIZE, error);
    shadows->floor = create_target(renderer, "floor", PW_PIXEL_FORMAT_RGBA16_FLOAT, FLOOR_SIZE,
                                   FLOOR_SIZE, error);
    return shadows->lamps && shadows->sun && shadows->underside && shadows->floor;
}

void shadows_release(struct shadows *shadows) {
    pw_release(shadows->sun);
    pw_release(shadows->lamps);
    pw_release(shadows->underside);
    pw_release(shadows->floor);
}

// An orthographic projection of the box that extends `reach` from the origin of view space, with
// depth from 0 to 1.
static mat4s parallel_projection(vec3s reach) {
    return glms_scale(glms_translate_make((vec3s){{0, 0, 0.5F}}),
                      (vec3s){{1 / reach.x, 1 / reach.y, -0.5F / reach.z}});
}

// The view just holds everything that casts a shadow.
static mat4s aim_sun(struct frame *frame) {
    const struct model_box *box = &frame->renderer->shadow_box;
    mat4s view = view_matrix(axes_along(to_vec3(frame->uniforms.sun_direction)), box_centre(box));
    struct model_box seen = box_empty();
    box_add_moved(&seen, box, view);
    vec3s reach = glms_vec3_adds(seen.maximum, 0.03F * box_radius(box));
    reach.x = reach.y =
        fmaxf(reach.x, reach.y); // Texels are square, as the filter takes them to be.
    mat4s matrix = glms_mat4_mul(parallel_projection(reach), view);
    frame->uniforms.shadow_matrix = to_float4x4(matrix);
    frame->uniforms.shadow_texel = 2 * reach.x / SUN_MAP_SIZE;
    return matrix;
}

// Face 2a looks along axis a of the lamp, and face 2a + 1 against it; x and y are the next two
// axes. A spot's axes are squeezed so that its cone just fits in face 0.
static mat3s lamp_axes(const struct model_light *light, float outer_angle, vec3s direction) {
    if (map_count(light) == CUBE_FACE_COUNT) {
        return glms_mat3_identity();
    }
    mat3s axes = axes_along(direction);
    float squeeze = 1 / tanf(glm_clamp(outer_angle, 0.014F, 1.5F));
    return glms_mat3_transpose((mat3s){.col = {direction, glms_vec3_scale(axes.col[0], squeeze),
                                               glms_vec3_scale(axes.col[1], squeeze)}});
}

// Depth is 1 - near / distance, with no far plane.
static mat4s aim_lamp(const struct light_uniforms *lamp, mat3s axes, uint32_t face) {
    mat4s rows =
        glms_mat4_transpose(view_matrix(glms_mat3_transpose(axes), to_vec3(lamp->position)));
    uint32_t axis = face / 2;
    vec4s ahead = glms_vec4_scale(rows.col[axis], face % 2 ? -1 : 1);
    vec4s depth = glms_vec4_sub(ahead, (vec4s){{0, 0, 0, lamp->shadow_near}});
    return glms_mat4_transpose(
        (mat4s){.col = {rows.col[(axis + 1) % 3], rows.col[(axis + 2) % 3], depth, ahead}});
}

static float distance_to_box(vec3s point, const struct model_box *box) {
    return glms_vec3_distance(point,
                              glms_vec3_maxv(box->minimum, glms_vec3_minv(point, box->maximum)));
}

static bool casts_into(const pw_model *model, const struct draw_item *item,
                       const struct light_uniforms *lamp) {
    const struct model_material *material =
        &model->materials.items[model->meshes.items[item->mesh].material];
    if (material->casts_no_shadow || item->is_hidden || item->stage == STAGE_BLENDED ||
        (item->features & FEATURE_TRANSMISSION)) {
        return false;
    }
    if (!lamp) {
        return true;
    }
    float distance = distance_to_box(to_vec3(lamp->position), &item->box);
    bool is_its_bulb = distance < lamp->shadow_near && !glms_vec3_eq(material->emissive, 0);
    return !is_its_bulb && distance * distance * lamp->inverse_range_squared < 1;
}

// Marks what casts a shadow in a view, and returns whether its map needs drawing again.
static bool choose_casters(const struct frame *frame, struct shadow_view *view, mat4s matrix,
                           const struct light_uniforms *lamp) {
    pw_renderer *renderer = frame->renderer;
    bool has_changed = matrices_differ(view->matrix, matrix);
    uint32_t count = 0;
    for (uint32_t index = 0; index < renderer->model->instances.count; index++) {
        struct draw_item *item = &renderer->items[index];
        item->is_drawn = casts_into(renderer->model, item, lamp) && may_be_seen(&item->box, matrix);
        count += item->is_drawn;
        has_changed |=
            item->is_drawn && renderer->instances[item->instance].changed_at > view->drawn_at;
    }
    has_changed |= count != view->caster_count;
    *view = (struct shadow_view){matrix, renderer->clock, count};
    return has_changed;
}

static bool encode_lamp(struct frame *frame, const struct model_light *light,
                        struct light_uniforms *lamp, uint32_t *used) {
    struct shadows *shadows = &frame->renderer->shadows;
    // The animation may change the cone, but not the number of maps.
    float outer_angle =
        frame->renderer->pose.lights[light - frame->renderer->model->lights.items].outer_angle;
    mat3s axes = lamp_axes(light, outer_angle, to_vec3(lamp->direction));
    lamp->first_shadow = take_maps(light, used);
    lamp->last_face = map_count(light) - 1;
    lamp->shadow_axes = to_float3x3(axes);
    lamp->shadow_near = 0.01F * box_radius(&frame->renderer->shadow_box);
    lamp->shadow_texel = 2.0F / LAMP_MAP_SIZE / glms_vec3_norm(glms_mat3_transpose(axes).col[1]);
    for (uint32_t face = 0; lamp->first_shadow >= 0 && face < map_count(light); face++) {
        uint32_t slice = lamp->first_shadow + face;
        mat4s matrix = aim_lamp(lamp, axes, face);
        if (choose_casters(frame, &shadows->lamp_views[slice], matrix, lamp) &&
            !encode_shadow_pass(frame, matrix, shadows->lamps, slice)) {
            return false;
        }
    }
    return true;
}

static bool encode_lamps(struct frame *frame) {
    struct light_uniforms *lamp = pw_buffer_contents(frame->lights);
    uint32_t used = 0;
    ARRAY_FOR_EACH(light, &frame->renderer->model->lights) {
        if (light != frame->sun && !encode_lamp(frame, light, lamp++, &used)) {
            return false;
        }
    }
    return true;
}

static bool shade_floor(const struct frame *frame) {
    pw_renderer *renderer = frame->renderer;
    pw_compute_pipeline *pipeline =
        shader_set_kernel(&renderer->shaders, "floor.metal", "shade_floor", frame->error);
    if (!pipeline) {
        return false;
    }
    pw_compute_encoder *encoder = pw_compute_encoder_begin(frame->commands, "shade_floor");
    pw_compute_encoder_set_pipeline(encoder, pipeline);
    pw_compute_encoder_set_bytes(encoder, &frame->uniforms, sizeof frame->uniforms, 0);
    pw_compute_encoder_set_texture(encoder, renderer->shadows.floor, 0);
    pw_compute_encoder_set_texture(encoder, renderer->shadows.underside, 1);
    pw_compute_encoder_set_texture(encoder, renderer->shadows.sun, 2);
    dispatch_over(encoder, FLOOR_SIZE, FLOOR_SIZE, 1);
    pw_compute_encoder_end_encoding(encoder);
    return true;
}

// The model is seen from below, so that depth is the height of its underside over the floor.
static bool encode_floor(struct frame *frame) {
    struct shadows *shadows = &frame->renderer->shadows;
    const struct model_box *box = &frame->renderer->box;
    float reach = FLOOR_REACH * box_radius(box);
    vec3s centre = box_centre(box);
    vec3s floor = {{centre.x, box->minimum.y - 0.002F * reach, centre.z}};
    frame->uniforms.floor = (struct floor_uniforms){to_float3(floor), centre.y - floor.y, reach};
    mat3s axes = {.col = {{{1, 0, 0}}, {{0, 0, -1}}, {{0, -1, 0}}}};
    mat4s matrix =
        glms_mat4_mul(parallel_projection((vec3s){{reach, reach, reach / 2}}),
                      view_matrix(axes, glms_vec3_add(floor, (vec3s){{0, reach / 2, 0}})));
    return !choose_casters(frame, &shadows->underside_view, matrix, NULL) ||
           (encode_shadow_pass(frame, matrix, shadows->underside, 0) && shade_floor(frame));
}

bool encode_shadows(struct frame *frame) {
    pw_renderer *renderer = frame->renderer;
    mat4s sun = aim_sun(frame);
    if (choose_casters(frame, &renderer->shadows.sun_view, sun, NULL) &&
        !encode_shadow_pass(frame, sun, renderer->shadows.sun, 0)) {
        return false;
    }
    bool has_floor = renderer->environment.has_floor && !frame->uniforms.is_transparent;
    return encode_lamps(frame) && (!has_floor || encode_floor(frame));
}
