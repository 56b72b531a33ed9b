// The state that the SPIR-V emitter's files share.
//
// A refusal only records the error. Emission goes on with whatever ids there are, and the module is
// thrown away, so no caller has to check.
#pragma once

#include "vulkan/spirv/spirv.h"
#include "vulkan/spirv/writer.h"

// Thread or threadgroup memory, as one array of integers.
struct spirv_storage {
    SpvStorageClass storage_class;
    uint32_t size;         // In bytes.
    uint32_t access_sizes; // The sizes in bytes of the scalars that are accessed, as bits.
    uint32_t element_size; // 1, 2 or 4.
    spirv_id variable;
    // Instead of `variable`, it has an array for each size of element, all over the same bytes.
    bool has_views;
};

// Where a variable or the dynamic threadgroup memory lies.
struct spirv_placement {
    struct spirv_storage *storage;
    uint32_t offset;
    uint32_t size;
    uint32_t alignment;
    uint32_t access_sizes;
    bool escapes; // A pointer to it is used where its origin cannot be traced.
};

// The buffer that a pointer came from, as two 64-bit values. A size of zero says that it is
// unknown.
struct spirv_bounds {
    spirv_id start;
    spirv_id size;
};

struct spirv_emitter {
    struct spirv_writer writer;
    struct arena *arena;
    const struct ir_shader *shader;
    const struct spirv_options *options;
    struct spirv_module *module;
    pw_error *error;
    bool has_failed;
    const struct ir_instruction *instruction; // The one being emitted, for messages.

    spirv_id *values;                    // By the id of an ir_value.
    struct spirv_construct **constructs; // By the id of an ir_instruction.
    uint32_t *first_slots;               // By binding.
    // If so, the lanes are in the order of `spirv_tile_lane`, and the module has Vulkan's memory
    // model.
    bool has_tile_products;
    bool has_loops; // So far.

    uint8_t *zero_bits;          // By the id of an ir_value: see ir/analysis/zero_bits.h.
    struct spirv_bounds *bounds; // By the id of an ir_value. NULL if nothing needs them.
    bool has_untraced_pointers;
    const bool *safe_accesses; // By the id of an ir_instruction. May be NULL.

    spirv_id push_variable;
    uint32_t push_used;
    struct map constant_offsets; // Of uint32_t, by variable.

    struct map placements;          // By LOCAL instruction, or by threadgroup variable.
    struct spirv_placement dynamic; // The threadgroup arguments, together.
    struct spirv_storage thread_pool;
    struct spirv_storage threadgroup_pool;
    bool needs_coherence;       // Device memory passes between threads while they run.
    bool stores_halves[2];      // To buffers, and to thread or threadgroup memory.
    bool has_textures_in_place; // They may be the same memory as any buffer.

    bool stores_handles;
    ARRAY(uint64_t) constant_samplers;
    spirv_id *inputs; // Variables, by index in the shader's interface. Zero for those left out.
    spirv_id *outputs;
    spirv_id sample_mask; // The output, once the shader or alpha to coverage has declared it.
};

// ---- emit.c

// `feature` is the Vulkan feature that is missing, or NULL if no device could run this.
void spirv_refuse(struct spirv_emitter *emitter, const char *what, const char *feature);
bool spirv_has(const struct spirv_emitter *emitter, enum spirv_feature feature);

// Refuses if the device lacks it.
void spirv_require(struct spirv_emitter *emitter, enum spirv_feature feature);
spirv_id spirv_value(struct spirv_emitter *emitter, const struct ir_value *value);
spirv_id spirv_operand(struct spirv_emitter *emitter, const struct ir_instruction *instruction,
                       uint32_t index);
void spirv_set_results(struct spirv_emitter *emitter, const struct ir_instruction *instruction,
                       const spirv_id *ids);
void spirv_emit_region(struct spirv_emitter *emitter, const struct ir_region *region);

// ---- control.c

void spirv_plan_control(struct spirv_emitter *emitter);
void spirv_emit_control(struct spirv_emitter *emitter, const struct ir_instruction *instruction);

// ---- subgroups.c

void spirv_emit_subgroup(struct spirv_emitter *emitter, const struct ir_instruction *instruction);

// ---- rays/operations.c

void spirv_emit_ray_operation(struct spirv_emitter *emitter,
                              const struct ir_instruction *instruction);
