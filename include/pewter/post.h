// The HDR post chain, to encode into your own command buffers. Part of the kits library.
//
// Each effect has a struct of parameters, in which zero asks for the default. An effect runs if
// `pw_post_effects` points at its struct, so any one can be used alone.
#ifndef PEWTER_POST_H
#define PEWTER_POST_H

#include <pewter/types.h>

// Darkens creases and contacts. Needs depth, normals and the projection.
typedef struct pw_ssao_parameters {
    float radius;          // How far an occluder counts, in view-space units. Default: 0.5.
    float power;           // Higher is darker. Default: 2.
    uint32_t sample_count; // More is smoother and slower. Default: 16; at most 64.
} pw_ssao_parameters;

// Mirrors what is in the picture in glossy surfaces. Needs depth, normals, reflectance and the
// projection. Where a ray meets nothing in the picture, the pixel stays as it is.
typedef struct pw_reflection_parameters {
    // How far behind a surface a ray still meets it, as a share of the surface's distance. More
    // closes gaps, and stretches outlines. Default: 0.02.
    float thickness;
    uint32_t step_count; // More finds thinner things, and is slower. Default: 64; at most 256.
} pw_reflection_parameters;

// Blurs what is out of focus, as a thin lens does. Needs depth and the projection.
typedef struct pw_depth_of_field_parameters {
    // In view-space units, along the view. Default: that of the picture's middle pixel.
    float focus_distance;
    // Of the disc that a point at infinity becomes, in pixels. A point at a distance d gets
    // |1 - focus_distance / d| times that, up to 32 pixels. Default: 8.
    float radius;
    uint32_t sample_count; // More is smoother and slower. Default: 64; at most 256.
} pw_depth_of_field_parameters;

// Spreads bright light into a glow.
typedef struct pw_bloom_parameters {
    float strength;  // The share of the extracted light that is added back. Default: 0.25.
    float threshold; // The brightness, after exposure, at which light glows. Default: 1.
    float knee;      // How far below it the glow fades in, as a share of it. Default: 0.5.
    uint32_t levels; // Each doubles the reach. Default: 6, down to 1/64; from 4 to 8.
} pw_bloom_parameters;

// Smears what moves along its path. Needs velocity, depth and the projection.
typedef struct pw_motion_blur_parameters {
    float shutter;         // The share of a frame for which it is open. Default: 0.5.
    uint32_t sample_count; // Of a long smear; a short one takes fewer. Default: 32; at most 64.
} pw_motion_blur_parameters;

typedef struct pw_gaussian_blur_parameters {
    float sigma; // In pixels. Default: 2; at most 32.
} pw_gaussian_blur_parameters;

// Finds the exposure from a histogram of the picture. Tone mapping applies it.
typedef struct pw_auto_exposure_parameters {
    float key;          // What the average brightness becomes. Default: 0.18, middle grey.
    float seconds;      // The time that it takes to make 63% of a change. Default: 0.5.
    float maximum_gain; // The most that it multiplies a dark picture by. Default: no limit.
} pw_auto_exposure_parameters;

typedef enum pw_tone_curve {
    PW_TONE_CURVE_ACES,     // Narkowicz's fit: contrast in the shadows, a soft shoulder.
    PW_TONE_CURVE_REINHARD, // x / (1 + x)
    PW_TONE_CURVE_AGX,      // Bright colours fade to white without changing hue.
    PW_TONE_CURVE_NEUTRAL,  // Khronos PBR Neutral: keeps base colours as they are.
    PW_TONE_CURVE_NONE,
} pw_tone_curve;

// A look-up table from a .cube file: 1D, 3D, or Resolve's 1D shaper followed by a 3D table.
typedef struct pw_color_table pw_color_table;

PW_API pw_color_table *pw_color_table_load(const char *path, pw_error *error);
PW_API void pw_color_table_destroy(pw_color_table *table); // NULL is fine.

// Exposure, grading, the curve and the table, in that order. Zero changes nothing.
typedef struct pw_tone_map_parameters {
    float exposure; // In stops; added to auto exposure.
    pw_tone_curve curve;
    float temperature;           // White balance, from -1 (cooler) to 1 (warmer).
    float tint;                  // From -1 (greener) to 1 (more magenta).
    float contrast;              // Around middle grey, from -1 (flat) to 1 (doubled).
    float saturation;            // From -1 (grey) to 1 (doubled).
    const pw_color_table *table; // Applied to the sRGB-encoded result of the curve.
} pw_tone_map_parameters;

// Softens the edges that it finds in one picture.
typedef struct pw_fxaa_parameters {
    float threshold; // The least contrast that is an edge, as a share of the brighter side.
                     // Default: 0.125.
} pw_fxaa_parameters;

// Averages frames whose projections are shifted by `pw_post_jitter`. Uses velocity if there is any,
// and depth with the projection to tell which of two moving surfaces an edge belongs to.
typedef struct pw_taa_parameters {
    float blend; // The least weight of a new frame. Lower is smoother, and slower to follow a
                 // change. Default: 0.1.
} pw_taa_parameters;

// In the order in which they run, but for the last two. NULL leaves an effect out.
typedef struct pw_post_effects {
    const pw_ssao_parameters *ssao;
    const pw_auto_exposure_parameters *auto_exposure;
    const pw_bloom_parameters *bloom;
    const pw_motion_blur_parameters *motion_blur;
    const pw_gaussian_blur_parameters *gaussian_blur;
    const pw_tone_map_parameters *tone_map;
    const pw_fxaa_parameters *fxaa;
    const pw_taa_parameters *taa;
    const pw_reflection_parameters *reflections;        // After SSAO.
    const pw_depth_of_field_parameters *depth_of_field; // Before bloom.
} pw_post_effects;

// All the textures are 2D, with one sample, and of one size.
typedef struct pw_post_frame {
    pw_texture *color; // Linear light.
    // Needs the shader-write or the render-target usage. An 8-bit format receives sRGB-encoded,
    // dithered values; any other receives linear ones.
    pw_texture *destination;
    pw_texture *depth; // What the depth attachment held.
    // xyz is the view-space normal, or zero where nothing was drawn. w is the share of the pixel's
    // light that occlusion may take away: 1 for all of it.
    pw_texture *normals;
    pw_texture *velocity; // How far the surface has moved since the last frame, in UV units.
    float projection[16]; // Column after column, from a view space that looks down -z.
    float seconds;        // Since the last frame, for auto exposure.
    bool resets_history;  // A cut: TAA and auto exposure forget the frames before.
    // The colour is premultiplied by alpha. An 8-bit destination then receives straight alpha.
    bool is_premultiplied;
    // Or alpha is coverage that the colour has not been multiplied by. Effects that mix pixels then
    // weigh colour by alpha, and any destination receives straight alpha. With neither of the two,
    // alpha is a channel like the others.
    bool has_straight_alpha;
    // The colour is sRGB-encoded, in a format that does not decode it. The chain then does, more
    // exactly than an sRGB format would: every byte comes back as it was.
    bool is_srgb_encoded;
    // rgb is the share of the light from the mirror direction that the surface reflects. w is the
    // share of the pixel's light that a reflection replaces, such as that of an environment map.
    pw_texture *reflectance;
} pw_post_frame;

// Holds pipelines, the heap of intermediate textures, and the history of one sequence of frames.
typedef struct pw_post pw_post;

// How an effect covers the picture. Those that use threadgroup memory are always kernels.
typedef enum pw_post_method {
    PW_POST_METHOD_AUTOMATIC, // For each effect, whichever is the faster on the CPU device.
    PW_POST_METHOD_KERNEL,
    PW_POST_METHOD_TRIANGLE,
} pw_post_method;

typedef struct pw_post_descriptor {
    // Gives every intermediate texture memory of its own, so that none is overwritten.
    bool disables_aliasing;
    pw_post_method method;
} pw_post_descriptor;

// The descriptor may be NULL. Shaders are compiled when an effect is first used.
PW_API pw_post *pw_post_create(pw_device *device, const pw_post_descriptor *descriptor,
                               pw_error *error);
PW_API void pw_post_destroy(pw_post *post); // NULL is fine, and so are frames still in flight.

// Call it between encoders. Frames must run in the order in which they were encoded.
PW_API bool pw_post_encode(pw_post *post, pw_command_buffer *commands,
                           const pw_post_effects *effects, const pw_post_frame *frame,
                           pw_error *error);

// Of the last frame's intermediate textures.
typedef struct pw_post_memory {
    uint64_t texture_bytes; // The memory that they would take without aliasing.
    uint64_t heap_bytes;    // The memory that they take in the shared heap.
} pw_post_memory;

PW_API pw_post_memory pw_post_get_memory(const pw_post *post);

// How far to shift a frame's projection for TAA: x and y, each within half a pixel.
PW_API void pw_post_jitter(uint32_t frame_index, float offset[2]);

#endif
