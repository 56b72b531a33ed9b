// Runs a stitchable function over a picture, as SwiftUI or Core Image would: a fragment function is
// written that gathers its arguments and calls it, and the two are linked.
#pragma once

#include "base/containers/array.h"
#include "cli/cli.h"
#include "cli/pictures/picture.h"
#include <pewter/encoders.h>

struct stitchable_settings {
    struct picture *source; // If it is NULL, the source is `image`, or else a test card.
    const char *image;
    float scale; // Pixels to a point; 0 if not given.
    bool is_fill;
    bool keeps_alpha; // Otherwise the result is laid over black.
};

struct stitchable {
    struct stitchable_settings settings;
    pw_function *callee; // For the pipeline to link. NULL if there is no effect.
    // By their indices in the caller. The first texture is the source image, and the last buffer
    // holds all the plain values.
    ARRAY(pw_texture *) textures;
    ARRAY(pw_buffer *) buffers;
    uint32_t source_size[2];
};

// Returns the fragment function, or NULL. The effect needs releasing either way.
pw_function *stitchable_open(struct stitchable *effect, pw_device *device, pw_library *library,
                             const pw_function_reflection *function,
                             const struct cli_list *assignments, pw_error *error);
void stitchable_release(struct stitchable *effect);

// The source image covers a picture of `size` pixels, and keeps its shape.
void stitchable_bind(const struct stitchable *effect, pw_render_encoder *encoder,
                     const uint32_t size[2], float time);
