// Where a shader's bindings lie in the slots of a recorded command.
#include "backend/commands.h"

#include "ir/ir.h"

uint32_t backend_first_slot(const struct ir_shader *shader, uint32_t binding) {
    uint32_t slot = 0;
    for (uint32_t i = 0; i < binding; i++) {
        slot += MAXIMUM(shader->bindings.items[i].array_length, 1U);
    }
    return slot;
}
