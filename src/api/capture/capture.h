// With PEWTER_CAPTURE set to a folder, all that the process submits is written there as a job.
//
// A failure never reaches the program: the capture says why on standard error, and ends at the last
// command buffer that it has in full.
#pragma once

#include "api/commands/command_buffer.h"

bool api_is_capturing(void);

// Pipelines keep neither their functions nor their whole descriptors, so the capture records both
// when a pipeline is created.
void api_capture_render_pipeline(pw_render_pipeline *pipeline,
                                 const pw_render_pipeline_descriptor *descriptor);
void api_capture_compute_pipeline(pw_compute_pipeline *pipeline,
                                  const pw_compute_pipeline_descriptor *descriptor);

// Runs the commands from `first` to before `end` through `execute`, and returns what that does.
bool api_capture_commands(pw_command_buffer *commands, uint32_t first, uint32_t end,
                          api_executor *execute);
