// The renderer's state, and the steps of a frame.
#pragma once

#include "base/error.h"
#include "base/memory.h"
#include "post/shader_set.h"
#include "scene/model/pose.h"
#include "scene/renderer/shaders/uniforms.h"
#include <pewter/renderer.h>

enum {
    DETAIL_LEVEL_COUNT = 6, // Each has a quarter of the triangles of the one before.
    LAMP_MAP_LIMIT = 32,    // Shadow maps. A spot takes one, and a point six.
    OUTLINE_SIDE = 24,
    MSAA_SAMPLE_COUNT = 4,
};

struct detail_level {
    pw_buffer *indices; // NULL until a frame needs this level.
    uint32_t index_count;
};

struct device_mesh {
    pw_buffer *positions, *frames, *surfaces, *skin, *targets, *surface_targets;
    struct detail_level levels[DETAIL_LEVEL_COUNT];
};

struct device_material {
    pw_texture *maps[MAP_COUNT];
    pw_sampler *samplers[MAP_COUNT]; // NULL for a layer's map that it lacks.
    // As the animation has it in this frame.
    uint32_t features;
    struct material_uniforms uniforms;
    struct layer_uniforms layers;
};

struct device_instance {
    mat4s previous_world;
    uint32_t previous_level;
    bool was_hidden;
    uint64_t changed_at; // By the renderer's clock.
    // Of a mesh that is skinned or morphed: this frame's positions, and the last one's.
    pw_buffer *positions, *previous_positions, *frames;
    pw_buffer *surfaces; // Only if its UVs or colours are morphed.
};

// In the order in which they are drawn.
enum draw_stage {
    STAGE_PLAIN,   // Opaque, and all that the G-buffer can hold.
    STAGE_LAYERED, // Opaque or of glass, with features.
    STAGE_MASKED,
    STAGE_BLENDED,
    STAGE_COUNT,
};

// One instance, as this frame draws it.
struct draw_item {
    uint32_t instance, mesh, level;
    enum draw_stage stage;
    uint32_t features; // Of its material.
    bool is_mirrored, is_hidden;
    bool is_drawn; // By the pass that is being encoded.
    float distance;
    struct model_box box;
};

// A panorama, filtered into cube maps.
struct light_maps {
    pw_texture *reflections, *irradiance;
};

struct environment {
    pw_texture *panorama;
    struct light_maps distant;
    struct light_maps local; // Of the built-in scene itself, from its first frame on.
    struct sky_uniforms sky;
    vec3s sun_direction, sun_color, sun_disc;
    float gain;
    float mean_lux; // About what a given panorama sheds on a surface, with its sun.
    bool is_given;  // By the caller, as a panorama.
    bool has_floor; // That shows only the model's shadow.
};

// What a shadow map holds.
struct shadow_view {
    mat4s matrix;
    uint64_t drawn_at; // By the renderer's clock.
    uint32_t caster_count;
};

struct shadows {
    pw_texture *sun, *lamps, *underside, *floor;
    struct shadow_view sun_view, lamp_views[LAMP_MAP_LIMIT], underside_view;
};

struct targets {
    uint32_t width, height;
    pw_texture *stored[ATTACHMENT_ALBEDO]; // Colour, normals and velocity, for the post chain.
    pw_texture *depth;
    pw_texture *reflectance; // NULL unless the frame has screen-space reflections.
    pw_texture *scratch;     // For a view other than the picture.
    bool has_mipmaps;        // In its colour.
};

enum depth_test {
    DEPTH_NEARER, // And writes.
    DEPTH_NEARER_NO_WRITE,
    DEPTH_COVERED, // From the far plane: where something has been drawn.
    DEPTH_SHADOW,  // Not reversed.
    DEPTH_IGNORED,
    DEPTH_TEST_COUNT,
};

struct pw_renderer {
    const pw_model *model;
    const struct model_animation *animation;
    bool is_transparent;
    pw_device *device;
    pw_command_queue *queue; // For the work of setting up.
    struct shader_set shaders;
    pw_post *post;

    struct device_mesh *meshes;
    struct device_material *materials;
    struct device_instance *instances;
    pw_texture **images; // Two for each of the model's: linear, then sRGB.
    pw_texture *white;
    pw_texture *sheen_albedos; // NULL until a frame has sheen.
    float light_gain;          // What the model's lights are multiplied by.
    struct shadows shadows;
    pw_depth_stencil_state *depth_tests[DEPTH_TEST_COUNT];
    struct environment environment;
    struct targets targets, mirror_targets, behind_glass_targets;

    struct model_box box;        // Of everything, throughout the animation.
    struct model_box shadow_box; // Of what casts shadows.
    // The vertices of `box`, sorted into upright columns. Framing needs no more of the shape.
    struct model_box outline[OUTLINE_SIDE * OUTLINE_SIDE];
    struct pose pose;
    struct draw_item *items; // In the order of drawing.
    simd_float4x4 previous_view_projection;
    float previous_seconds;
    uint32_t frame_count; // Since the last cut.
    uint64_t clock;       // Counts every frame, from 1.
};

// A camera, in the world.
struct view {
    vec3s eye, backwards; // From the camera's target to the eye.
    vec3s up;             // Zero keeps it upright.
    vec2s slopes;         // Of the sides of the view. If it is orthographic, half of its size.
    bool is_orthographic;
    float near_plane, far_plane; // 0 fits them to the model.
};

// One frame while it is being encoded. A copy of it draws the scene from another place.
struct frame {
    pw_renderer *renderer;
    const pw_renderer_frame *settings;
    pw_command_buffer *commands;
    pw_error *error;
    struct frame_uniforms uniforms;
    const struct targets *targets;
    struct view view;
    mat4s projection, view_projection;
    pw_buffer *instances; // An instance_uniforms for each draw item.
    pw_buffer *lights;    // Of all the model's lights but `sun`.
    const struct model_light *sun;
    pw_texture *mirror, *behind_glass;
};

static inline simd_float3 to_float3(vec3s vector) {
    return (simd_float3){vector.x, vector.y, vector.z};
}

static inline vec3s to_vec3(simd_float3 vector) {
    return (vec3s){{vector.x, vector.y, vector.z}};
}

static inline simd_float3x3 to_float3x3(mat3s matrix) {
    return (simd_float3x3){
        {to_float3(matrix.col[0]), to_float3(matrix.col[1]), to_float3(matrix.col[2])}};
}

static inline simd_float4x4 to_float4x4(mat4s matrix) {
    simd_float4x4 result;
    memcpy(&result, matrix.raw, sizeof result);
    return result;
}

static inline bool matrices_differ(mat4s a, mat4s b) {
    return !glms_vec4_eqv(a.col[0], b.col[0]) || !glms_vec4_eqv(a.col[1], b.col[1]) ||
           !glms_vec4_eqv(a.col[2], b.col[2]) || !glms_vec4_eqv(a.col[3], b.col[3]);
}

// A skinned mesh turns and grows more or less as its first joint does.
static inline mat4s rough_transform(const pw_renderer *renderer, uint32_t instance) {
    const struct model_instance *source = &renderer->model->instances.items[instance];
    const struct model_mesh *mesh = &renderer->model->meshes.items[source->mesh];
    return mesh->skin ? pose_joint_matrix(&renderer->pose, mesh->joints)
                      : renderer->pose.world[source->node];
}

static inline vec3s box_centre(const struct model_box *box) {
    return glms_vec3_center(box->minimum, box->maximum);
}

static inline float box_radius(const struct model_box *box) {
    return glms_vec3_distance(box->minimum, box->maximum) / 2;
}

// upload.c
bool upload_model(pw_renderer *renderer, pw_error *error);
void upload_release(pw_renderer *renderer);

// materials.c
bool upload_material(pw_renderer *renderer, uint32_t index, pw_error *error);
void pose_materials(pw_renderer *renderer);
bool prepare_sheen(const struct frame *frame);
void bind_material(const pw_renderer *renderer, pw_render_encoder *encoder,
                   const struct draw_item *item);

// metering.c: sets `light_gain`.
bool meter_lights(pw_renderer *renderer, pw_error *error);

// detail.c: picks a level for a mesh that covers about `pixels`, and makes it if it is new.
bool choose_detail(pw_renderer *renderer, struct draw_item *item, float pixels, pw_error *error);

// targets.c
pw_texture *create_target(const pw_renderer *renderer, const char *label, pw_pixel_format format,
                          uint32_t width, uint32_t height, pw_error *error);
bool prepare_targets(const pw_renderer *renderer, struct targets *targets, uint32_t width,
                     uint32_t height, pw_error *error);
void release_targets(struct targets *targets);

// environment.c
bool environment_create(pw_renderer *renderer, const pw_image *panorama, pw_error *error);
void environment_release(struct environment *environment);
pw_texture *create_panorama(pw_renderer *renderer, uint32_t width, uint32_t height,
                            pw_error *error);
bool filter_panorama(pw_renderer *renderer, pw_command_buffer *commands, pw_texture *panorama,
                     struct light_maps *maps, pw_error *error);

// framing.c
bool measure_model(pw_renderer *renderer, bool is_z_up, pw_error *error);

// camera.c
mat3s axes_along(vec3s backwards); // The columns point right, up and backwards.
mat4s view_matrix(mat3s axes, vec3s eye);
bool may_be_seen(const struct model_box *box, mat4s view_projection);
void set_view(struct frame *frame, struct view view);
bool set_camera(struct frame *frame);

// shadows.c
bool shadows_create(pw_renderer *renderer, pw_error *error);
void shadows_release(struct shadows *shadows);
bool encode_shadows(struct frame *frame);

// reflections.c and glass.c
bool encode_reflections(struct frame *frame);
bool encode_behind_glass(struct frame *frame);

// prepare.c: poses the model, and makes the frame's lights, draw items and deformed meshes.
bool prepare_frame(struct frame *frame);
struct light_uniforms describe_light(const pw_renderer *renderer, uint32_t index);

// passes.c: each pass draws the items that are marked `is_drawn`.
void choose_visible(const struct frame *frame);
bool encode_shadow_pass(const struct frame *frame, mat4s matrix, pw_texture *map, uint32_t slice);
bool encode_scene_pass(const struct frame *frame, const char *label);
// The same, and then it fills the mip levels of the colour target.
bool encode_blurred_pass(const struct frame *frame, const char *label);
bool encode_counting_pass(const struct frame *frame);

// views.c: colours `source` into the colour target.
bool encode_view(struct frame *frame, pw_texture *source);
