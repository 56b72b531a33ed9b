// Runs a kernel one thread at a time, straight from the rules in ir/opcodes.h. It has no lanes,
// masks or patterns, so it shares no mistake with the code generator. Threads must not communicate.
#pragma once

#include "rig.h"

void reference_dispatch(const struct ir_shader *kernel, struct rig_buffer *buffers,
                        struct rig_grid grid);
