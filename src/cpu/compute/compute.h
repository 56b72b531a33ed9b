// Compute pipelines and dispatch on the CPU device, as the back-end table sees them.
#pragma once

#include "cpu/device/device.h"
#include "cpu/lower/analysis/sharing.h"

// Sets `pipeline->native`. The kernel is made ready at the first dispatch of each shape of
// threadgroup.
bool cpu_compute_pipeline_create(struct cpu_device *device, pw_compute_pipeline *pipeline,
                                 pw_error *error);
void cpu_compute_pipeline_destroy(pw_compute_pipeline *pipeline);

const struct cpu_sharing *cpu_kernel_sharing(const pw_compute_pipeline *pipeline);

// Generates code for a kernel, and throws it away.
bool cpu_compute_check_shader(struct cpu_device *device, struct ir_shader *shader, pw_error *error);

// Makes the kernel ready for the dispatch. Safe to call while the device executes other commands.
bool cpu_dispatch_prepare(struct cpu_execution *execution, const struct backend_dispatch *dispatch,
                          pw_error *error);
bool cpu_dispatch_execute(struct cpu_execution *execution, const struct backend_dispatch *dispatch,
                          pw_error *error);
