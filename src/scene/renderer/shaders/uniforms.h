// What the renderer's shaders are given, for C and MSL alike.
#ifndef PEWTER_RENDERER_UNIFORMS_H
#define PEWTER_RENDERER_UNIFORMS_H

#include "layers.h"

enum {
    REFLECTION_LEVEL_COUNT = 6, // From a mirror to the roughest.
    LEGEND_LENGTH = 48,
};

enum vertex_buffer_index {
    BUFFER_POSITIONS,
    BUFFER_PREVIOUS_POSITIONS,
    BUFFER_FRAMES,
    BUFFER_SURFACES,
    BUFFER_INSTANCES,
    BUFFER_FRAME,
    BUFFER_MATERIAL,
    BUFFER_LIGHTS,
    BUFFER_LAYERS,
};

// After the material's base maps.
enum texture_index {
    TEXTURE_SHADOWS = BASE_MAP_COUNT,
    TEXTURE_LAMP_SHADOWS,
    TEXTURE_REFLECTIONS,
    TEXTURE_LOCAL_REFLECTIONS,
    TEXTURE_IRRADIANCE,
    TEXTURE_MIRROR,
    TEXTURE_PANORAMA,
    TEXTURE_FLOOR,
    TEXTURE_BEHIND_GLASS,
    TEXTURE_SHEEN_ALBEDOS,
    TEXTURE_LAYER_MAPS, // The first of them.
};

enum attachment_index {
    ATTACHMENT_COLOR,
    ATTACHMENT_NORMAL,
    ATTACHMENT_VELOCITY,
    // The G-buffer, which never leaves tile memory.
    ATTACHMENT_ALBEDO,
    ATTACHMENT_FINISH,
    ATTACHMENT_DISTANCE,
    ATTACHMENT_REFLECTANCE, // Only in a frame with screen-space reflections.
    ATTACHMENT_COUNT,
};

struct sky_uniforms {
    simd_float3 zenith, horizon, ground;
    simd_float3 glow; // Around the sun.
    simd_float3 sun_direction;
    float cloud_cover;
    float soft_box; // The brightness of a studio's panels.
};

// The studio's floor, under the model. A reach of 0 means that there is none.
struct floor_uniforms {
    simd_float3 centre;
    float model_height; // Of its middle.
    float reach;
};

struct frame_uniforms {
    simd_float4x4 view_projection;          // With the jitter.
    simd_float4x4 steady_view_projection;   // Without.
    simd_float4x4 previous_view_projection; // The last frame's, without.
    simd_float4x4 shadow_matrix;
    simd_float3x3 view_rotation;
    simd_float3x3 rays; // From clip x and y, and 1, to the world, one unit further from the eye.
    struct sky_uniforms sky;
    struct floor_uniforms floor;
    simd_float3 eye;
    simd_float3 viewpoint;     // The eye, or for an orthographic camera the direction towards it.
    simd_float3 probe_centre;  // Where the local reflections were taken.
    simd_float3 sun_direction; // Towards it.
    simd_float3 sun_color;
    simd_float3 sun_disc; // What the background shows of it.
    simd_float2 texel_size;
    simd_float2 jitter; // In pixels.
    float probe_radius; // How far they hold; 0 if there are none.
    float texture_bias; // TAA averages what a finer mip level leaves.
    float ambient_gain;
    float fog_density;
    float shadow_texel; // In world units.
    float shadow_turn;  // Of the filter's taps, for TAA to average.
    float perspective;  // 1, or 0 for an orthographic camera.
    uint32_t light_count;
    uint32_t has_panorama;
    uint32_t has_mirror;
    uint32_t is_transparent;
    uint32_t is_white; // Every surface, for the views that need no light.
};

struct instance_uniforms {
    simd_float4x4 world;
    simd_float4x4 previous_world;
    simd_float3x3 for_normals;
    float handedness;
};

// A map's u is the dot product of a row with both sets of UVs, plus an offset; v likewise.
struct map_uniforms {
    simd_float4 u_row, v_row;
    simd_float2 offset;
    uint32_t is_present;
};

struct material_uniforms {
    struct map_uniforms maps[BASE_MAP_COUNT];
    simd_float4 base_color;
    simd_float3 emissive;
    float metallic, roughness, normal_scale, occlusion_strength, alpha_cutoff;
    uint32_t is_unlit;
    uint32_t is_mirror;
};

// Only for a material that has features.
struct layer_uniforms {
    struct material_layers factors;
    struct map_uniforms maps[LAYER_MAP_COUNT]; // Those that it has, in the order of their kinds.
    simd_float3x3 to_mesh;                     // From directions in the world.
};

struct light_uniforms {
    simd_float3x3 shadow_axes; // From the world to the cube whose faces are its shadow maps.
    simd_float3 position;
    simd_float3 direction; // In which it shines.
    simd_float3 color;
    float inverse_range_squared;
    float cone_scale, cone_offset;
    float shadow_near;
    float shadow_texel;   // In world units, at a distance of 1.
    int32_t first_shadow; // Negative if it casts none.
    uint32_t last_face;
    uint32_t is_directional;
};

struct deform_uniforms {
    uint32_t vertex_count, target_count, skin_set_count;
};

// The values of `pw_renderer_view`.
enum view_kind {
    VIEW_OVERDRAW = 1,
    VIEW_QUADS,
    VIEW_DEPTH,
    VIEW_NORMALS,
    VIEW_OCCLUSION,
    VIEW_VELOCITY,
};

struct view_uniforms {
    simd_float4x4 projection;
    simd_float2 distance_range;
    uint32_t kind;
    uint32_t title[LEGEND_LENGTH];
    uint32_t ticks[LEGEND_LENGTH]; // Under the scale, which is as wide as this text.
};

#endif
