// The quirks of particular drivers, which cannot be queried.
#pragma once

#include "vulkan/device.h"
#include "vulkan/spirv/spirv.h"

// See `spirv_options.helpers_cannot_load`.
bool vulkan_helpers_cannot_load(const struct vulkan_device *device);

// How many points the tessellator may make for one instance of a draw.
uint64_t vulkan_most_tessellated_points(const struct vulkan_device *device);

// The pixels to add to the y of a viewport that lines are drawn through.
float vulkan_line_shift(const struct vulkan_device *device);

void vulkan_adapt_shader(const struct vulkan_device *device, struct spirv_options *options);

// Works around what the driver would get wrong in a fragment function, or else refuses it.
bool vulkan_adapt_fragment(const pw_render_pipeline *pipeline, struct spirv_options *options,
                           pw_error *error);
// For a pipeline that is to draw lines or wireframe.
bool vulkan_check_lines(const pw_render_pipeline *pipeline, pw_error *error);

// How many steps of a 16-bit depth the driver moves for a constant bias of 1.
float vulkan_unorm_bias_unit(const struct vulkan_device *device);

// Refuses a draw that reads colours in a layered pass, if it would get those of the wrong layer.
bool vulkan_check_layered_reads(const struct backend_draw *draw, pw_error *error);

// Refuses an attachment's resolve if the driver would get it wrong.
bool vulkan_check_resolve(const pw_attachment *attachment, pw_error *error);
