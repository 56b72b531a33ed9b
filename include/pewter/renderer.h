// Draws a model with shadows, image-based light and the post chain. Part of the kits library.
#ifndef PEWTER_RENDERER_H
#define PEWTER_RENDERER_H

#include <pewter/image.h>
#include <pewter/model.h>
#include <pewter/post.h>

// A camera, in the model's own space.
typedef struct pw_camera {
    float position[3];
    float target[3];
    float field_of_view; // Vertical, in degrees.
    float up[3];         // Towards the top of the picture. Default: the camera stays upright.
    // If not 0, the projection is orthographic and the view has this height.
    float orthographic_height;
    float near_plane, far_plane; // Distances between which it sees. Default: fitted to the model.
} pw_camera;

// Where a camera stands, from the model's usual view. Zero changes nothing.
typedef struct pw_framing {
    float aspect_ratio;  // Width over height. Default: 1.
    float yaw;           // Degrees around the model, to the right.
    float pitch;         // Degrees upwards.
    float zoom;          // 2 is half as far away. Default: 1.
    float field_of_view; // Vertical, in degrees.
    bool fits_every_yaw; // Keeps one distance all the way round, for a turntable.
} pw_framing;

// What a frame shows. All but the first come with a legend.
typedef enum pw_renderer_view {
    PW_RENDERER_VIEW_PICTURE,
    PW_RENDERER_VIEW_OVERDRAW, // How many surfaces cover each pixel.
    PW_RENDERER_VIEW_QUADS,    // How many lanes of the pixel's 2x2 quad are helpers.
    PW_RENDERER_VIEW_DEPTH,
    PW_RENDERER_VIEW_NORMALS,
    PW_RENDERER_VIEW_OCCLUSION,
    PW_RENDERER_VIEW_VELOCITY,
} pw_renderer_view;

typedef struct pw_renderer pw_renderer;

typedef struct pw_renderer_descriptor {
    const pw_model *model;       // Must outlive the renderer.
    const pw_image *environment; // An equirectangular panorama. Default: a built-in sky.
    uint32_t animation;          // Which of the model's to play, if it has any.
    bool transparent_background;
    bool is_z_up; // For a loaded model, as from CAD. Default: +y is up.
    // Scales the model's own lights, whatever their strength, to suit an exposure of 0. Bright ones
    // take its emissive materials down with them. With an environment, they are only dimmed to
    // suit it. Default: a candela per square metre is 1.
    bool meters_lights;
} pw_renderer_descriptor;

typedef struct pw_renderer_frame {
    pw_texture *destination; // As for the post chain.
    pw_camera camera;
    float seconds; // Into the animation, which loops. Motion is measured from the frame before.
    // The renderer supplies their inputs. It fits SSAO's default radius to the model, and bloom's
    // default levels to the picture. The focus distance is in the model's own units, and by default
    // that of the camera's target.
    const pw_post_effects *effects;
    pw_renderer_view view;
    bool uses_msaa;      // Four samples, shaded forward.
    bool resets_history; // A cut: nothing has moved, and the frames before are forgotten.
} pw_renderer_frame;

PW_API pw_renderer *pw_renderer_create(pw_device *device, const pw_renderer_descriptor *descriptor,
                                       pw_error *error);
PW_API void pw_renderer_destroy(pw_renderer *renderer); // NULL is fine.

// A camera that sees all of the model, throughout its animation.
PW_API pw_camera pw_renderer_camera(const pw_renderer *renderer, const pw_framing *framing);

// One of the model's own cameras, at a moment of the animation. Returns false past the last.
PW_API bool pw_renderer_model_camera(pw_renderer *renderer, size_t index, float seconds,
                                     pw_camera *camera);

// Call it between encoders. A frame builds on those before it, so each must be run, in order.
PW_API bool pw_renderer_encode(pw_renderer *renderer, pw_command_buffer *commands,
                               const pw_renderer_frame *frame, pw_error *error);

PW_API pw_post_memory pw_renderer_get_post_memory(const pw_renderer *renderer);

#endif
