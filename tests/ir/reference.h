// Runs a kernel's IR for one thread, in the plainest way, so that tests can see what passes
// preserve.
#pragma once

#include "ir/ir.h"

// Every binding points at `memory`.
void reference_run(const struct ir_shader *shader, void *memory);

uint32_t count_instructions(const struct ir_shader *shader, enum ir_opcode opcode);
