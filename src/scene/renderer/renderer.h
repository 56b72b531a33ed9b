// The renderer's state, and the steps of a frame.
#pragma once

#include "base/error.h"
#include "base/memory.h"
#include "post/shader_set.h"
#include "scene/model/pose.h"
#include "scene/renderer/uniforms.h"
#include <pewter/renderer.h>

enum {
    DETAIL_LEVEL_COUNT = 6, // Each has a quarter of the triangles of the one before.
    SHADOW_MAP_SIZE = 2048,
    MSAA_SAMPLE_COUNT = 4,
};

struct detail_level {
    pw_buffer *indices; // NULL until a frame needs this level.
    uint32_t index_count;
};

struct device_mesh {
    pw_buffer *positions, *frames, *surfaces, *skin, *targets;
    struct detail_level levels[DETAIL_LEVEL_COUNT];
};

struct device_material {
    struct material_uniforms uniforms;
    pw_texture *maps[MAP_COUNT];
    pw_sampler *samplers[MAP_COUNT];
};

struct device_instance {
    mat4s previous_world;
    // Of a mesh that is skinned or morphed: this frame's positions, and the last one's.
    pw_buffer *positions, *previous_positions, *frames;
};

// One instance, as this frame draws it.
struct draw_item {
    uint32_t instance, mesh, level;
    enum model_alpha_mode alpha_mode;
    bool is_mirrored;
    float distance;
};

struct environment {
    pw_texture *panorama, *reflections, *irradiance;
    struct sky_uniforms sky;
    vec3s sun_direction, sun_color, sun_disc;
    float gain;
    bool is_given; // By the caller, as a panorama.
};

struct targets {
    uint32_t width, height;
    pw_texture *stored[ATTACHMENT_ALBEDO]; // Colour, normals and velocity, for the post chain.
    pw_texture *depth;
    pw_texture *scratch; // For a view other than the picture.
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
    pw_texture *shadow_map;
    pw_depth_stencil_state *depth_tests[DEPTH_TEST_COUNT];
    struct environment environment;
    struct targets targets;

    struct model_box box;        // Of everything, throughout the animation.
    struct model_box shadow_box; // Of what casts shadows.
    struct pose pose;
    struct draw_item *items; // In the order of drawing.
    mat4s previous_view_projection;
    float previous_seconds;
    uint32_t frame_count; // Since the last cut.
};

// One frame while it is being encoded.
struct frame {
    pw_renderer *renderer;
    const pw_renderer_frame *settings;
    pw_command_buffer *commands;
    pw_error *error;
    struct frame_uniforms uniforms;
    mat4s projection;
    float near_plane, far_plane;
    pw_buffer *instances; // An instance_uniforms for each draw item.
    pw_buffer *lights;
};

static inline simd_float3 to_float3(vec3s vector) {
    return (simd_float3){vector.x, vector.y, vector.z};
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

static inline vec3s box_centre(const struct model_box *box) {
    return glms_vec3_center(box->minimum, box->maximum);
}

static inline float box_radius(const struct model_box *box) {
    return glms_vec3_distance(box->minimum, box->maximum) / 2;
}

// upload.c
bool upload_model(pw_renderer *renderer, pw_error *error);
void upload_release(pw_renderer *renderer);

// detail.c: picks a level for a mesh that covers about `pixels`, and makes it if it is new.
bool choose_detail(pw_renderer *renderer, struct draw_item *item, float pixels, pw_error *error);

// environment.c
bool environment_create(pw_renderer *renderer, const pw_image *panorama, pw_error *error);

// camera.c
bool measure_model(pw_renderer *renderer, pw_error *error);
bool set_camera(struct frame *frame);

// prepare.c: poses the model, and makes the frame's lights, draw items and deformed meshes.
bool prepare_frame(struct frame *frame);

// passes.c
bool encode_shadow_pass(struct frame *frame);
bool encode_scene_pass(struct frame *frame);
bool encode_counting_pass(struct frame *frame);

// views.c: colours `source` into the colour target.
bool encode_view(struct frame *frame, pw_texture *source);
