// Where a shader's bindings lie among the slots of a recorded command, and how to visit them.
#pragma once

#include "backend/commands.h"
#include "ir/ir.h"

// An array of textures or samplers takes a slot for each element.
static inline uint32_t backend_slots_of_binding(const struct ir_binding *binding) {
    return MAXIMUM(binding->array_length, 1U);
}

static inline uint32_t backend_slots_of_shader(const struct ir_shader *shader) {
    return backend_first_slot(shader, shader->bindings.count);
}

// Declares `binding` and `slot`, for each of the shader's `slots`. It is three nested loops, so do
// not `break` out of it.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names being declared.
#define BACKEND_FOR_EACH_SLOT(binding, slot, shader, slots)                            \
    for (const struct backend_binding *slot = (slots), *slot##_end = slot; slot##_end; \
         slot##_end = NULL)                                                            \
        ARRAY_FOR_EACH(binding, &(shader)->bindings)                                   \
            for (slot##_end += backend_slots_of_binding(binding); slot < slot##_end; slot++)
// NOLINTEND(bugprone-macro-parentheses)
