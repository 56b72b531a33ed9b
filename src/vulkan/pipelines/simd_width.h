// Which shaders `allows_any_simd_width` applies to.
#pragma once

#include "ir/ir.h"

// Whether the shader is to take the device's subgroups as its SIMD-groups, whatever their width. If
// not, it is treated as it is without the option: it runs with Metal's numbering, or is refused.
bool vulkan_takes_any_simd_width(const struct ir_shader *shader);
