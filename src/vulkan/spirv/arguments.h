// Emits what reads a shader's arguments: words in push constants, constant data and descriptors.
#pragma once

#include "vulkan/spirv/emitter.h"

void spirv_plan_arguments(struct spirv_emitter *emitter);
void spirv_finish_arguments(struct spirv_emitter *emitter);
// NULL for a slot of the shader's own.
const struct spirv_bindless_texture *spirv_bindless_texture_in(const struct spirv_emitter *emitter,
                                                               uint32_t slot);
struct spirv_slot spirv_slot_options(const struct spirv_emitter *emitter, uint32_t slot);
spirv_id spirv_read_word(struct spirv_emitter *emitter, enum spirv_word_kind kind, uint32_t index);
spirv_id spirv_constant_address(struct spirv_emitter *emitter, const struct ir_variable *variable);

// A texture or sampler as a value: its real ID if handles pass through buffers, else the slot plus
// one.
spirv_id spirv_handle_value(struct spirv_emitter *emitter, uint32_t slot);
// The value of a BINDING instruction. `kind` says what is wanted if that is a buffer.
spirv_id spirv_binding_word(struct spirv_emitter *emitter, const struct ir_instruction *binding,
                            enum spirv_word_kind kind);

struct spirv_declared {
    spirv_id variable;
    spirv_id type;  // Of one descriptor.
    uint32_t index; // In the module's descriptors, or in its arrays.
    bool is_array;
    bool is_new; // This call made it.
};
struct spirv_declared spirv_declare_descriptor(struct spirv_emitter *emitter,
                                               struct spirv_descriptor descriptor, spirv_id type);
struct spirv_descriptor *spirv_descriptor_of(const struct spirv_emitter *emitter,
                                             struct spirv_declared declared);
// `element` is for an array, and may differ between threads.
spirv_id spirv_point_at_descriptor(struct spirv_writer *writer, struct spirv_declared declared,
                                   spirv_id element);
spirv_id spirv_load_descriptor(struct spirv_writer *writer, struct spirv_declared declared,
                               spirv_id element);
// Returns `id`, which names a descriptor. If there is an `element`, it is decorated as NonUniform.
spirv_id spirv_mark_if_indexed(struct spirv_writer *writer, spirv_id id, spirv_id element);
