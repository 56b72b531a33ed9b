// Pictures in host memory, and a way to put them through the post chain.
#pragma once

#include "base/common.h"
#include "kit/kit.h"
#include <pewter/post.h>

enum {
    SIDE = 96 // Of every test picture.
};

struct picture {
    float at[SIDE][SIDE][4];
};

#define FOR_EACH_PIXEL(x, y)                                                    \
    for (int y = 0; y < SIDE; y++)     /* NOLINT(bugprone-macro-parentheses) */ \
        for (int x = 0; x < SIDE; x++) /* NOLINT(bugprone-macro-parentheses) */

// All but `color` may be NULL.
struct inputs {
    const struct picture *color, *depth, *normals, *velocity;
    float seconds;
    bool continues; // From the frame before.
    const struct picture *reflectance;
    bool has_straight_alpha;
};

// The chain that tests share, so that each shader is compiled once.
extern pw_post *shared_post;
int open_post(void **state);
int close_post(void **state);

void set_grey(struct picture *picture, int x, int y, float value);
void fill_grey(struct picture *picture, float value);

// The view has a field of 90 degrees. This is what its depth buffer holds for a distance.
float depth_of(float distance);

// The result is overwritten by the next call.
const struct picture *run_post(pw_post *post, const pw_post_effects *effects, struct inputs inputs);

// Runs the chain into a texture of any format, and copies its contents to `texels`.
void run_post_into(pw_post *post, const pw_post_effects *effects, struct inputs inputs,
                   pw_pixel_format format, void *texels);
