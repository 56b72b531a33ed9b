// A model in host memory, whatever file it came from. It follows glTF: +y is up, front faces are
// counter-clockwise, and v = 0 is the top of an image.
#pragma once

#include "base/containers/array.h"
#include "scene/renderer/shaders/layers.h"
#include <pewter/image.h>
#include <pewter/model.h>
#include <pewter/pewter.h>

#include <cglm/struct.h>

enum {
    MODEL_NO_PARENT = -1
};

struct model_box {
    vec3s minimum, maximum;
};

// Positions are in a separate array, so that a shadow pass reads nothing else.
struct vertex_frame {
    vec3s normal; // Zero asks for flat shading.
    vec3s tangent;
    float handedness; // The sign of the bitangent.
};

struct vertex_surface {
    vec2s uvs[2];
    float color[4];
};

struct vertex_skin {
    uint32_t joints[4];
    float weights[4];
};

struct vertex_morph {
    vec3s position, normal, tangent; // What the target adds.
};

struct model_joint {
    mat4s inverse_bind;
    struct model_box box; // Of the vertices that it moves.
    uint32_t node;
};

struct model_mesh {
    const char *name; // May be NULL.
    bool has_uvs, has_colors;
    bool has_lit_vertices; // Points and lines are lit only if a glTF file gives them normals.
    pw_primitive_type primitive_type; // Triangles, lines or points.
    uint32_t material;
    uint32_t vertex_count, index_count, joint_count, target_count;
    vec3s *positions;
    struct vertex_frame *frames;
    struct vertex_surface *surfaces;
    uint32_t *indices;
    uint32_t skin_set_count;  // Each gives a vertex four more joints.
    struct vertex_skin *skin; // Every vertex of the first set, then of the second.
    struct model_joint *joints;
    struct vertex_morph *targets;           // Every vertex of the first, then of the second.
    struct vertex_surface *surface_targets; // The same, or NULL if no target has UVs or colours.
    struct model_box box;
};

struct model_image {
    pw_image pixels;
    uint32_t index; // In the model's list.
    const char *name;
};

struct model_map {
    const struct model_image *image; // NULL if the material has no such map.
    pw_sampler_descriptor sampler;
    uint32_t uv_set;
    vec2s offset, scale;
    float rotation;
};

// In the order in which they are drawn.
enum model_alpha_mode {
    ALPHA_OPAQUE,
    ALPHA_MASK,
    ALPHA_BLEND,
};

struct model_material {
    vec4s base_color;
    vec3s emissive;
    float emissive_strength;
    float metallic, roughness, normal_scale, occlusion_strength, alpha_cutoff;
    enum model_alpha_mode alpha_mode;
    bool is_double_sided;
    bool is_unlit;
    bool casts_no_shadow;
    bool is_mirror; // It lies on the plane y = 0, and reflects the scene.
    bool is_animated;
    struct material_layers layers;
    struct model_map maps[MAP_COUNT];
    const pw_material *stated; // NULL for one that no file gave.
};

// A parent comes before its children. `local` holds unless an animation moves the node.
struct model_node {
    mat4s local;
    versors rotation;
    vec3s translation, scale;
    int32_t parent;
    uint32_t first_weight, weight_count; // Of its morph targets, in the model's list.
    bool is_hidden;                      // In a pose, also if an ancestor is.
};

struct model_instance {
    uint32_t node, mesh;
};

// It shines along its node's -z. A spot fades between its two cones.
struct model_light {
    uint32_t node;
    vec3s color;
    float intensity;
    float range;                    // 0 for no limit.
    float inner_angle, outer_angle; // Of a spot, in radians from its axis.
    bool is_directional, is_spot;
    bool casts_no_shadow;
    uint32_t source; // Its index in the file.
};

// It looks along its node's -z.
struct model_camera {
    const char *name;
    uint32_t node;
    uint32_t source; // Its index in the file.
    bool is_orthographic;
    float field_of_view;            // Vertical, in radians.
    float half_height;              // Of an orthographic camera's view.
    float aspect_ratio, half_width; // A picture's own shape takes the place of these.
    float near_plane, far_plane;    // 0 if the file gives none.
};

enum model_path {
    PATH_TRANSLATION,
    PATH_ROTATION,
    PATH_SCALE,
    PATH_WEIGHTS,
    PATH_VISIBILITY,
    // These paths animate floats in a material, a light or a camera instead of a node.
    PATH_MATERIAL,
    PATH_LIGHT,
    PATH_CAMERA,
};

enum model_interpolation {
    INTERPOLATION_LINEAR,
    INTERPOLATION_STEP,
    INTERPOLATION_CUBIC, // Each key is then a slope in, a value and a slope out.
};

struct model_channel {
    uint32_t target; // A node, or what `path` says.
    enum model_path path;
    enum model_interpolation interpolation;
    uint32_t key_count;
    uint32_t width; // The floats in one value.
    const float *times;
    const float *values;
    uint32_t offset; // In bytes: into the target, or among its weights.
};

struct model_animation {
    const char *name;
    float seconds;
    ARRAY(struct model_channel) channels;
};

struct pw_model {
    struct arena arena;
    ARRAY(struct model_mesh) meshes;
    ARRAY(struct model_material) materials;
    ARRAY(struct model_image *) images;
    ARRAY(struct model_node) nodes;
    ARRAY(float) weights;
    ARRAY(struct model_instance) instances;
    ARRAY(struct model_light) lights;
    ARRAY(struct model_camera) cameras;
    ARRAY(struct model_animation) animations;
    ARRAY(const char *) variants; // Their names.
    ARRAY(const char *) warnings;
    ARRAY(const char *) files;
    bool is_built_in; // It brings its own sky and camera.
};

extern const struct material_layers model_default_layers;

// The bits that layers.h describes. They are 0 for plain metallic-roughness.
uint32_t model_material_features(const struct model_material *material);

// What follows allocates from the model's arena, and so needs a `memory_guard`.

// White, rough and opaque, with repeating, trilinear maps that have no image.
struct model_material model_default_material(void);

// What `material` holds, in the terms of the public header.
pw_material *model_state_material(pw_model *model, const struct model_material *material);

// The caller fills in the pixels, which the model then owns.
struct model_image *model_add_image(pw_model *model, const char *name);

// Returns the node's index.
uint32_t model_add_node(pw_model *model, int32_t parent, vec3s translation, versors rotation,
                        vec3s scale);

void model_add_channel(pw_model *model, struct model_animation *animation,
                       struct model_channel channel);

// A mesh with white vertices and no other data.
struct model_mesh model_new_mesh(pw_model *model, uint32_t vertex_count, uint32_t index_count);

// Makes each vertex's weights add up to 1. A vertex with none follows the first joint.
void model_normalize_weights(struct model_mesh *mesh);

// Computes the bounding boxes, and the tangents from one set of UVs unless there are some.
void model_finish_mesh(struct model_mesh *mesh, bool has_tangents, uint32_t uv_set);

static inline struct vertex_skin *model_skin_set(const struct model_mesh *mesh, uint32_t set,
                                                 uint32_t vertex) {
    return &mesh->skin[(size_t)set * mesh->vertex_count + vertex];
}

// Of the triangle whose indices start at `first`. Its length is twice the area.
vec3s model_face_normal(const struct model_mesh *mesh, uint32_t first);

void model_warn(pw_model *model, const char *format, ...) PRINTF_LIKE(2, 3);

struct model_box box_empty(void);
void box_add(struct model_box *box, vec3s point);
void box_add_moved(struct model_box *box, const struct model_box *other, mat4s transform);
vec3s box_corner(const struct model_box *box, int index);
static inline bool box_is_empty(const struct model_box *box) {
    return box->minimum.x > box->maximum.x;
}
