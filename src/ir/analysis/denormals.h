// Arithmetic flushes denormals, so `x * 1` is `x` only if `x` cannot be one.
#pragma once

#include "ir/ir.h"

// False only for a value that is certainly no denormal float or bfloat.
bool ir_may_be_denormal(const struct ir_value *value);
