// Emits texture instructions.
#pragma once

#include "vulkan/spirv/emitter.h"

// Whether a value is plainly the same all over a primitive.
bool spirv_is_flat(const struct ir_shader *shader, const struct ir_value *value);

// A texture or a sampler, or an array of them, that is known when the module is made.
struct spirv_handle {
    uint32_t slot;
    uint64_t sampler_bits; // Not zero for a constant sampler, which has no slot.
    spirv_id element;      // For an array: which of it, as an index that is inside. Otherwise zero.
};

void spirv_plan_handles(struct spirv_emitter *emitter);
void spirv_emit_texture(struct spirv_emitter *emitter, const struct ir_instruction *instruction);
void spirv_emit_bound_texture(struct spirv_emitter *emitter,
                              const struct ir_instruction *instruction, struct spirv_handle texture,
                              struct spirv_handle sampler, spirv_id *results);
