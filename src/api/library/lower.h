// Lowers a function to IR. That is done anew for each use, because the IR depends on the device.
// The caller owns each result.
#pragma once

#include "api/library/library.h"

// The stage of a tile pipeline, which takes a kernel or a fragment function.
#define API_FUNCTION_TYPE_TILE ((pw_function_type)0xff)

// Lowers the function for one stage of a pipeline.
struct ir_shader *api_lower_with_links(pw_function *function, struct api_entry_point entry_point,
                                       const struct msl_links *links, pw_device *device,
                                       pw_function_type stage, pw_error *error);

// Lowers a function outside any pipeline, and stops after `last_pass` unless that is NULL.
struct ir_shader *api_lower_until(pw_function *function, bool is_for_gpu, pw_device *device,
                                  const struct msl_links *links, const struct ir_pass *last_pass,
                                  pw_error *error);

// Lowers a function for code generation outside any pipeline. With no vertex descriptor, its
// attributes get an arbitrary layout.
struct ir_shader *api_lower_for_codegen(pw_function *function, bool is_for_gpu, pw_error *error);
