// Shows what the lowering passes make of a shader: `pass_name` and `print_shader` of the back end.
#pragma once

#include "backend/backend.h"
#include "base/error.h"

const char *cpu_pass_name(uint32_t number);
const char *cpu_print_shader(pw_device *device, const struct ir_shader *shader,
                             const char *last_pass, const uint32_t threadgroup_size[3],
                             struct arena *arena, pw_error *error);
