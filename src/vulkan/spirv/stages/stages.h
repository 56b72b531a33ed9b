// Emits what depends on the stage of a shader: its interface, built-in values and execution modes.
#pragma once

#include "vulkan/spirv/emitter.h"

// ---- meshes.c

static inline bool spirv_is_mesh_stage(const struct spirv_emitter *emitter) {
    return emitter->shader->stage == IR_STAGE_OBJECT || emitter->shader->stage == IR_STAGE_MESH;
}

void spirv_begin_mesh_stage(struct spirv_emitter *emitter);
// In the entry point that has called the shader's code. It ends the block.
void spirv_end_mesh_stage(struct spirv_emitter *emitter);

// ---- patches.c

void spirv_begin_patch(struct spirv_emitter *emitter);
// The patch's ID, its instance's, or the first instance's.
spirv_id spirv_read_patch_id(struct spirv_emitter *emitter, enum ir_builtin builtin);

// ---- builtins.c

spirv_id spirv_read_builtin(struct spirv_emitter *emitter, SpvBuiltIn builtin, uint32_t component);
spirv_id spirv_emit_builtin(struct spirv_emitter *emitter, enum ir_builtin builtin,
                            uint32_t component);
spirv_id spirv_emit_sample_position(struct spirv_emitter *emitter,
                                    const struct ir_instruction *instruction);

// ---- stage.c

void spirv_decorate_builtin_output(struct spirv_emitter *emitter, spirv_id variable,
                                   enum ir_semantic semantic);
// Declares the interface and the execution modes, and emits what comes before the shader's code.
void spirv_begin_stage(struct spirv_emitter *emitter);
bool spirv_runs_per_sample(const struct spirv_emitter *emitter);
// A bit for each sample of the pixel that this alpha covers.
spirv_id spirv_samples_covered_by(struct spirv_emitter *emitter, spirv_id alpha);
void spirv_emit_return(struct spirv_emitter *emitter);
spirv_id spirv_emit_input(struct spirv_emitter *emitter, const struct ir_instruction *input);
void spirv_emit_output(struct spirv_emitter *emitter, const struct ir_instruction *output);
