// The lowering passes, one in each file. lower.c gives their order.
#pragma once

#include "cpu/lower/lower.h"

void cpu_instrument(struct cpu_program *program);
void cpu_place_variables(struct cpu_program *program);
void cpu_choose_planes(struct cpu_program *program);
void cpu_choose_width(struct cpu_program *program);

// Refuses the shader as unsupported. Only the first refusal is kept; the pass may go on.
void cpu_refuse(struct cpu_program *program, const char *rule, const char *format, ...)
    PRINTF_LIKE(3, 4);
