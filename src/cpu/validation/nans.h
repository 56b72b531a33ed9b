// How validation knows where a NaN began: it writes a line's number into the NaN's payload, which
// processors carry through arithmetic, shuffles and memory at no cost.
#pragma once

#include "base/containers/map.h"
#include "ir/ir.h"

// The lines of a shader that can make a NaN, numbered from 1 in program order.
struct cpu_nan_lines {
    ARRAY(const struct ir_position *) positions;
    uint32_t *number_of; // By value id: the line to mark it with, or 0.
};

struct cpu_nan_lines cpu_find_nan_lines(struct arena *arena, const struct ir_shader *shader);

// The bits of the quiet NaN that carries a line's number.
uint32_t cpu_nan_with_line(uint32_t number);

// The line that made a NaN, or NULL if it came from outside the shader.
const struct ir_position *cpu_line_of_nan(const struct cpu_nan_lines *lines, uint32_t bits);
