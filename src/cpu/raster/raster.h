// The render pipeline of the CPU device, as the back-end table sees it.
#pragma once

#include "base/common.h"
#include <pewter/error.h>

struct backend_render_pass;
struct backend_render_pipeline_descriptor;
struct cpu_device;
struct cpu_execution;

// Compiled code and fixed-function state. Immutable, so any number of passes may share one.
struct cpu_render_pipeline;

// Working memory (bins, vertices, tiles) that is kept from pass to pass, so that a frame does not
// pay for fresh pages. It holds no results. One pass at a time may use it.
struct cpu_rasterizer;

struct cpu_rasterizer *cpu_rasterizer_create(void);
void cpu_rasterizer_destroy(struct cpu_rasterizer *rasterizer);

struct cpu_render_pipeline *
cpu_render_pipeline_create(struct cpu_device *device,
                           const struct backend_render_pipeline_descriptor *descriptor,
                           pw_error *error);
void cpu_render_pipeline_destroy(struct cpu_render_pipeline *pipeline);

// Runs a whole pass, load and store actions included, on the device's workers.
bool cpu_render_pass_execute(struct cpu_rasterizer *rasterizer, struct cpu_execution *execution,
                             const struct backend_render_pass *pass, pw_error *error);
