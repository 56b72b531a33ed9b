// One operation on a texture whose slot is known, as textures.c and sampling.c see it.
#pragma once

#include "vulkan/spirv/arguments.h"
#include "vulkan/spirv/textures/textures.h"

struct shape {
    SpvDim dimension;
    uint32_t coordinate_count; // For sampling, without the layer.
    bool is_array;
    bool is_multisampled;
    SpvCapability sampled_capability;
    SpvCapability storage_capability;
};

struct texture_use {
    struct spirv_emitter *emitter;
    struct spirv_writer *writer;
    const struct ir_instruction *instruction;
    const struct shape *shape; // As declared to Vulkan.
    bool views_cube_as_array;
    bool is_storage;
    bool has_levels;      // To Vulkan, which shows a writable texture one level at a time.
    uint32_t level_count; // As the options have it.
    spirv_id texel_type;  // The scalar.
    spirv_id image_type;
    uint32_t slot;
    spirv_id element; // If that is a group.
    struct spirv_declared image;
};

// The operands of an image instruction. Optional ones must be added in the order of their bits.
struct image_operands {
    uint32_t words[12];
    uint32_t count;
    uint32_t mask_index; // Zero until there is an optional one.
};

static inline void add_operand(struct image_operands *operands, spirv_id id) {
    operands->words[operands->count++] = id;
}

static inline void add_optional(struct image_operands *operands, SpvImageOperandsMask bit,
                                spirv_id id) {
    if (!operands->mask_index) {
        operands->mask_index = operands->count;
        add_operand(operands, 0);
    }
    operands->words[operands->mask_index] |= bit;
    add_operand(operands, id);
}

static inline spirv_id operand(const struct texture_use *use, uint32_t place) {
    return spirv_operand(use->emitter, use->instruction, place);
}

static inline spirv_id operand_or_zero(const struct texture_use *use, uint32_t place,
                                       enum ir_type type) {
    spirv_id id = operand(use, place);
    return id ? id : spirv_constant(use->writer, type, 0);
}

static inline spirv_id load_image(const struct texture_use *use) {
    return spirv_load_descriptor(use->writer, use->image, use->element);
}

// ---- textures.c

// Emits an instruction that gives a texel, and fills that to four results from (0, 0, 0, 1).
void spirv_emit_texel_instruction(const struct texture_use *use, SpvOp opcode,
                                  const struct image_operands *operands, uint32_t component_count,
                                  spirv_id *results);
spirv_id spirv_query_size(const struct texture_use *use, uint32_t axis);

// ---- stored_values.c

// The nearest value that a normalised, linear channel holds. In any other channel, `value`.
spirv_id spirv_round_color(struct spirv_emitter *emitter, pw_pixel_format pixel_format,
                           uint32_t channel, spirv_id value);

// The float that this channel of the texture is to hold when `value` is written.
spirv_id spirv_round_for_storage(const struct texture_use *use, uint32_t channel, spirv_id value);

// ---- sampling.c

// Whether it has an offset that is not a constant of the range that every device has.
bool spirv_has_variable_offset(const struct ir_instruction *instruction);
// For a gather too.
void spirv_emit_sample(const struct texture_use *use, struct spirv_handle sampler,
                       spirv_id *results);
void spirv_emit_level_of_detail(const struct texture_use *use, struct spirv_handle sampler,
                                spirv_id *results);
