// The [[attribute(n)]] inputs of vertex functions and kernels.
#pragma once

#include "ir/ir.h"
#include <pewter/pipelines.h>

// Checks the descriptor against the shader's inputs, and fills in the defaults of its layouts.
bool api_resolve_attributes(pw_vertex_descriptor *vertices, const struct ir_shader *shader,
                            pw_error *error);

// Rewrites a kernel to load its inputs from buffer bindings, so that no device has to. Without a
// descriptor, each is four 32-bit components of buffer 0: that is only for checking the code.
bool api_fetch_kernel_inputs(struct ir_shader *kernel, const pw_vertex_descriptor *descriptor,
                             pw_error *error);
