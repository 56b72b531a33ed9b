// One frame's passes and the images between them. They are listed before any is encoded, so that
// images whose lifetimes do not overlap can be given the same memory.
#pragma once

#include "post/shader_set.h"
#include "post/uniforms.h"
#include <pewter/post.h>

// Every effect at once, with the deepest bloom, needs fewer than these.
enum {
    GRAPH_MAXIMUM_PASSES = 40,
    GRAPH_MAXIMUM_IMAGES = 56,
    GRAPH_INPUT_COUNT = RESULT_TEXTURE,
};

struct graph_image {
    pw_texture *texture; // A temporary image has none until the graph is encoded.
    pw_pixel_format format;
    uint32_t width, height;
    bool is_temporary;
    uint32_t first_pass, last_pass;
    uint64_t offset, size; // In the heap.
};

union graph_uniforms {
    struct ssao_uniforms ssao;
    struct reflection_uniforms reflection;
    struct focus_uniforms focus;
    struct bloom_uniforms bloom;
    struct motion_uniforms motion;
    struct blur_uniforms blur;
    struct exposure_uniforms exposure;
    struct tone_uniforms tone;
    struct fxaa_uniforms fxaa;
    struct taa_uniforms taa;
};

struct graph_pass {
    const char *file;
    const char *function; // A PIXEL_EFFECT of effect.msl, unless `threadgroups` is set.
    struct graph_image *inputs[GRAPH_INPUT_COUNT];
    struct graph_image *output;
    union graph_uniforms uniforms;
    pw_size threadgroups;
    uint32_t threads_per_threadgroup;
    bool is_faster_drawn;
};

struct graph {
    struct graph_pass passes[GRAPH_MAXIMUM_PASSES];
    struct graph_image images[GRAPH_MAXIMUM_IMAGES];
    uint32_t pass_count;
    uint32_t image_count;
    struct graph_image *destination;
    bool is_premultiplied;   // The last effect's result is premultiplied.
    bool has_straight_alpha; // The destination wants straight alpha, whatever its format.
};

// What lasts from one frame to the next. Ready for use once `shaders` and `options` are set.
struct graph_resources {
    struct shader_set shaders;
    pw_post_descriptor options;
    pw_heap *heap;
    pw_texture *textures[GRAPH_MAXIMUM_IMAGES];
    pw_post_memory memory;
};

// Gives NULL for a NULL texture.
struct graph_image *graph_import(struct graph *graph, pw_texture *texture);
struct graph_image *graph_temporary(struct graph *graph, pw_pixel_format format, uint32_t width,
                                    uint32_t height);

// A temporary rgba16Float image of the same size.
struct graph_image *graph_color_like(struct graph *graph, const struct graph_image *image);

// Returns the pass's output.
struct graph_image *graph_add(struct graph *graph, const struct graph_pass *pass);

// Sends `result` to the graph's destination, and encodes every pass.
bool graph_encode(struct graph *graph, struct graph_image *result,
                  struct graph_resources *resources, pw_command_buffer *commands, pw_error *error);

void graph_resources_release(struct graph_resources *resources);
