// Draws into a pass that has begun.
#pragma once

#include "scene/renderer/renderer.h"

enum pass_kind {
    PASS_SHADOW,
    PASS_DEFERRED,
    PASS_FORWARD,
    PASS_MULTISAMPLED,
    PASS_OVERDRAW,
    PASS_QUADS,
};

struct pass {
    const struct frame *frame;
    enum pass_kind kind;
    pw_render_encoder *encoder;
    pw_render_pipeline_descriptor formats;
};

// The items of one alpha mode that are marked `is_drawn`.
bool draw_items(struct pass *pass, enum model_alpha_mode mode);

// One triangle over the whole picture, at the far plane.
bool draw_screen(struct pass *pass, const char *fragment, enum depth_test test);
