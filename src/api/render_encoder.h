// A render encoder: the current state, and the snapshots of it that draws share.
#pragma once

#include "api/arguments.h"

struct pw_render_encoder {
    struct api_encoder base;
    struct backend_render_pass *pass;
    const pw_render_pipeline *pipeline;
    struct backend_render_state state;
    struct api_arguments vertex;
    struct api_arguments fragment;

    // Each is NULL when it is out of date.
    const struct backend_render_state *state_snapshot;
    const struct backend_binding *vertex_buffers;
    const struct backend_binding *indices;
};
