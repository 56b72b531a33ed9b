// Translates a shader to SPIR-V for no device in particular.
#pragma once

#include "ir/ir.h"

// Returns the module, in `arena`, and its size in bytes; or NULL. Needs a memory guard.
const void *vulkan_translate(struct arena *arena, struct ir_shader *shader, size_t *size,
                             pw_error *error);
