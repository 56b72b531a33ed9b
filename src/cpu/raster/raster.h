// The render pipeline of the CPU device, as the back-end table sees it.
//
// A pass runs in two parallel stages, which docs/rendering.md explains:
//
//     geometry, for each piece of a draw:  indices, vertices, triangles (or primitives), bins
//     tiles, for each tile:                coverage and depth, visibility, interpolation, the
//                                          fragment function, merging, store actions
#pragma once

#include "cpu/device/device.h"

// Working memory (bins, vertices, tiles) that is kept from pass to pass, so that a frame does not
// pay for fresh pages. It holds no results. Creating it reads PEWTER_HSR and PEWTER_BIN_LIMIT.
struct cpu_rasterizer *cpu_rasterizer_create(void);
void cpu_rasterizer_destroy(struct cpu_rasterizer *rasterizer);

// Sets `pipeline->native`. Destroy it whether or not this succeeds.
bool cpu_render_pipeline_create(struct cpu_device *device, pw_render_pipeline *pipeline,
                                pw_error *error);
void cpu_render_pipeline_destroy(pw_render_pipeline *pipeline);

// Generates code for a vertex or fragment function, and throws it away.
bool cpu_render_check_shader(struct cpu_device *device, struct ir_shader *shader, pw_error *error);

// Makes the pass's shaders ready. Safe to call while the device executes other commands.
bool cpu_render_pass_prepare(struct cpu_execution *execution,
                             const struct backend_render_pass *source, pw_error *error);

// Runs a whole pass, load and store actions included, on the device's workers.
bool cpu_render_pass_execute(struct cpu_execution *execution,
                             const struct backend_render_pass *source, pw_error *error);
