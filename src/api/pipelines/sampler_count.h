// The limit on one function's samplers, which those in its source count towards.
#pragma once

#include "ir/ir.h"
#include <pewter/error.h>

bool api_check_sampler_count(const struct ir_shader *shader, pw_error *error);
