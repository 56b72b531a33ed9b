// A stage's inputs, outputs and execution modes.
#include "vulkan/spirv/arguments.h"
#include "vulkan/spirv/stages/stages.h"
#include "vulkan/spirv/textures/texture_use.h"
#include "vulkan/spirv/values/values.h"
#include "vulkan/spirv/workarounds.h"

// The scalar type of an input or output variable, which for attributes and colours must have the
// signedness of the format.
enum numeric_kind {
    NUMERIC_FLOAT,
    NUMERIC_SIGNED,
    NUMERIC_UNSIGNED,
};

static enum numeric_kind numeric_kind_of(const struct spirv_emitter *emitter,
                                         const struct ir_stage_value *value) {
    if (value->semantic == IR_SEMANTIC_ATTRIBUTE && value->index < 32) {
        if (emitter->options->signed_attributes >> value->index & 1) {
            return NUMERIC_SIGNED;
        }
        if (emitter->options->unsigned_attributes >> value->index & 1) {
            return NUMERIC_UNSIGNED;
        }
    }
    if (value->type == IR_F32) {
        return NUMERIC_FLOAT;
    }
    return value->is_signed && value->semantic != IR_SEMANTIC_VARYING ? NUMERIC_SIGNED
                                                                      : NUMERIC_UNSIGNED;
}

static spirv_id scalar_type_of(struct spirv_emitter *emitter, const struct ir_stage_value *value) {
    enum numeric_kind kind = numeric_kind_of(emitter, value);
    return kind == NUMERIC_SIGNED
               ? spirv_signed_type(&emitter->writer)
               : spirv_type(&emitter->writer, kind == NUMERIC_FLOAT ? IR_F32 : IR_I32);
}

static uint32_t component_count_of(const struct ir_stage_value *value) {
    return value->semantic == IR_SEMANTIC_COLOR ? 4 : value->component_count;
}

static bool is_array(const struct ir_stage_value *value) {
    return value->semantic == IR_SEMANTIC_CLIP_DISTANCE ||
           value->semantic == IR_SEMANTIC_SAMPLE_MASK;
}

static spirv_id type_of(struct spirv_emitter *emitter, const struct ir_stage_value *value) {
    return (is_array(value) ? spirv_array_type : spirv_vector_type)(
        &emitter->writer, scalar_type_of(emitter, value), component_count_of(value));
}

// Returns -1 for a varying that is left out.
static int32_t location_of(const struct spirv_emitter *emitter, const struct ir_stage_value *values,
                           uint32_t index) {
    if (values[index].semantic != IR_SEMANTIC_VARYING) {
        return (int32_t)values[index].index;
    }
    if (emitter->options->varying_locations) {
        return emitter->options->varying_locations[index];
    }
    int32_t location = 0;
    for (uint32_t i = 0; i < index; i++) {
        location += values[i].semantic == IR_SEMANTIC_VARYING;
    }
    return location;
}

static void decorate_interpolation(struct spirv_writer *writer, spirv_id variable,
                                   const struct ir_stage_value *input) {
    if (input->interpolation == IR_INTERPOLATE_FLAT || input->type != IR_F32) {
        spirv_decorate(writer, variable, OPERANDS(SpvDecorationFlat));
        return;
    }
    if (input->interpolation == IR_INTERPOLATE_LINEAR) {
        spirv_decorate(writer, variable, OPERANDS(SpvDecorationNoPerspective));
    }
    if (input->location == IR_AT_CENTROID) {
        spirv_decorate(writer, variable, OPERANDS(SpvDecorationCentroid));
    } else if (input->location == IR_AT_SAMPLE) {
        spirv_capability(writer, SpvCapabilitySampleRateShading, NULL);
        spirv_decorate(writer, variable, OPERANDS(SpvDecorationSample));
    }
}

static spirv_id declare_input(struct spirv_emitter *emitter, uint32_t index) {
    struct spirv_writer *writer = &emitter->writer;
    const struct ir_stage_value *input = &emitter->shader->inputs.items[index];
    int32_t location = location_of(emitter, emitter->shader->inputs.items, index);
    if (!input->is_used || input->semantic == IR_SEMANTIC_COLOR || location < 0) {
        return 0;
    }
    if (ir_has_threadgroups(emitter->shader)) {
        spirv_refuse(emitter, "[[stage_in]] in a kernel without a descriptor", NULL);
    }
    if (input->corner) {
        spirv_refuse(emitter, "a vertex_value", NULL);
    }
    spirv_id variable = spirv_variable(writer, SpvStorageClassInput, type_of(emitter, input));
    spirv_decorate(writer, variable, OPERANDS(SpvDecorationLocation, location));
    if (input->semantic == IR_SEMANTIC_VARYING) {
        decorate_interpolation(writer, variable, input);
    }
    if (emitter->options->per_primitive_inputs && emitter->options->per_primitive_inputs[index]) {
        spirv_capability(writer, SpvCapabilityMeshShadingEXT, "SPV_EXT_mesh_shader");
        spirv_decorate(writer, variable, OPERANDS(SpvDecorationPerPrimitiveEXT));
    }
    return variable;
}

static void store_component(struct spirv_emitter *emitter, uint32_t index, uint32_t component,
                            spirv_id value) {
    struct spirv_writer *writer = &emitter->writer;
    const struct ir_stage_value *output = &emitter->shader->outputs.items[index];
    spirv_id type = scalar_type_of(emitter, output);
    spirv_id pointer = emitter->outputs[index];
    if (numeric_kind_of(emitter, output) == NUMERIC_SIGNED) {
        value = spirv_instruction(writer, SpvOpBitcast, type, OPERANDS(value));
    }
    if (type != type_of(emitter, output)) {
        pointer = spirv_instruction(writer, SpvOpAccessChain,
                                    spirv_pointer_type(writer, SpvStorageClassOutput, type),
                                    OPERANDS(pointer, spirv_uint(writer, component)));
    }
    spirv_store(writer, pointer, value);
}

static void declare_depth_output(struct spirv_emitter *emitter) {
    spirv_mode(&emitter->writer, SpvExecutionModeDepthReplacing, NO_OPERANDS);
    if (emitter->shader->depth_promise != IR_DEPTH_ANY) {
        bool is_greater = emitter->shader->depth_promise == IR_DEPTH_GREATER;
        spirv_mode(&emitter->writer,
                   is_greater ? SpvExecutionModeDepthGreater : SpvExecutionModeDepthLess,
                   NO_OPERANDS);
    }
}

void spirv_decorate_builtin_output(struct spirv_emitter *emitter, spirv_id variable,
                                   enum ir_semantic semantic) {
    static const struct {
        SpvBuiltIn builtin;
        SpvCapability capability;
        enum spirv_feature feature;
        const char *extension;
    } builtins[] = {
        [IR_SEMANTIC_POSITION] = {SpvBuiltInPosition, SpvCapabilityShader},
        [IR_SEMANTIC_POINT_SIZE] = {SpvBuiltInPointSize, SpvCapabilityShader},
        [IR_SEMANTIC_CLIP_DISTANCE] = {SpvBuiltInClipDistance, SpvCapabilityClipDistance},
        [IR_SEMANTIC_RENDER_TARGET_ARRAY_INDEX] = {SpvBuiltInLayer, SpvCapabilityShaderLayer,
                                                   SPIRV_FEATURE_LAYER_OUTPUT},
        [IR_SEMANTIC_VIEWPORT_ARRAY_INDEX] = {SpvBuiltInViewportIndex,
                                              SpvCapabilityShaderViewportIndex,
                                              SPIRV_FEATURE_LAYER_OUTPUT},
        [IR_SEMANTIC_DEPTH] = {SpvBuiltInFragDepth, SpvCapabilityShader},
        [IR_SEMANTIC_STENCIL] = {SpvBuiltInFragStencilRefEXT, SpvCapabilityStencilExportEXT,
                                 SPIRV_FEATURE_STENCIL_EXPORT, "SPV_EXT_shader_stencil_export"},
        [IR_SEMANTIC_SAMPLE_MASK] = {SpvBuiltInSampleMask, SpvCapabilityShader},
    };
    struct spirv_writer *writer = &emitter->writer;
    spirv_require(emitter, builtins[semantic].feature);
    spirv_capability(writer, builtins[semantic].capability, builtins[semantic].extension);
    spirv_decorate(writer, variable, OPERANDS(SpvDecorationBuiltIn, builtins[semantic].builtin));
    if (semantic == IR_SEMANTIC_POSITION && emitter->shader->has_invariant_position) {
        spirv_decorate(writer, variable, OPERANDS(SpvDecorationInvariant));
    } else if (semantic == IR_SEMANTIC_DEPTH) {
        declare_depth_output(emitter);
    } else if (semantic == IR_SEMANTIC_STENCIL) {
        spirv_mode(writer, SpvExecutionModeStencilRefReplacingEXT, NO_OPERANDS);
    }
}

static void declare_output(struct spirv_emitter *emitter, uint32_t index) {
    struct spirv_writer *writer = &emitter->writer;
    const struct ir_stage_value *output = &emitter->shader->outputs.items[index];
    int32_t location = location_of(emitter, emitter->shader->outputs.items, index);
    bool is_color = output->semantic == IR_SEMANTIC_COLOR;
    bool is_idle = output->semantic == IR_SEMANTIC_POINT_SIZE && emitter->shader->patch.type;
    if (location < 0 || is_idle ||
        (is_color && (emitter->options->dropped_colors >> output->index & 1))) {
        return;
    }
    spirv_id variable = spirv_variable(writer, SpvStorageClassOutput, type_of(emitter, output));
    emitter->outputs[index] = variable;
    if (output->semantic > IR_SEMANTIC_COLOR) {
        spirv_decorate_builtin_output(emitter, variable, output->semantic);
        emitter->sample_mask =
            output->semantic == IR_SEMANTIC_SAMPLE_MASK ? variable : emitter->sample_mask;
        return;
    }
    spirv_decorate(writer, variable, OPERANDS(SpvDecorationLocation, location));
    if (is_color && output->blend_source) {
        spirv_decorate(writer, variable, OPERANDS(SpvDecorationIndex, output->blend_source));
    }
    for (uint32_t i = output->component_count; i < component_count_of(output); i++) {
        store_component(emitter, index, i,
                        output->type == IR_F32 ? spirv_float(writer, i == 3)
                                               : spirv_uint(writer, i == 3));
    }
}

// Does nothing if the shader has that output itself.
static void write_default(struct spirv_emitter *emitter, enum ir_semantic semantic,
                          enum ir_type type, spirv_id value) {
    struct spirv_writer *writer = &emitter->writer;
    ARRAY_FOR_EACH(output, &emitter->shader->outputs) {
        if (output->semantic == semantic) {
            return;
        }
    }
    spirv_id variable = spirv_variable(writer, SpvStorageClassOutput, spirv_type(writer, type));
    spirv_decorate_builtin_output(emitter, variable, semantic);
    spirv_store(writer, variable, value);
}

static void begin_vertex(struct spirv_emitter *emitter) {
    struct spirv_writer *writer = &emitter->writer;
    if (emitter->shader->patch.type) {
        spirv_begin_patch(emitter);
    }
    if (emitter->options->draws_points) {
        write_default(emitter, IR_SEMANTIC_POINT_SIZE, IR_F32, spirv_float(writer, 1));
    }
    if (emitter->options->layer_offset) {
        write_default(emitter, IR_SEMANTIC_RENDER_TARGET_ARRAY_INDEX, IR_I32,
                      spirv_uint(writer, emitter->options->layer_offset));
    }
}

// Attachments are always accessed in order, so only buffers and textures need a lock.
static bool uses_interlock(const struct spirv_emitter *emitter) {
    const struct ir_shader *shader = emitter->shader;
    return shader->stage == IR_STAGE_FRAGMENT && shader->has_raster_order_groups &&
           shader->summary.has_side_effects;
}

static spirv_id output_element(struct spirv_emitter *emitter, spirv_id variable, enum ir_type type,
                               uint32_t index) {
    struct spirv_writer *writer = &emitter->writer;
    spirv_id pointer_type =
        spirv_pointer_type(writer, SpvStorageClassOutput, spirv_type(writer, type));
    return spirv_instruction(writer, SpvOpAccessChain, pointer_type,
                             OPERANDS(variable, spirv_uint(writer, index)));
}

static void begin_fragment(struct spirv_emitter *emitter) {
    struct spirv_writer *writer = &emitter->writer;
    const struct ir_shader *shader = emitter->shader;
    spirv_mode(writer, SpvExecutionModeOriginUpperLeft, NO_OPERANDS);
    if (shader->has_early_fragment_tests || shader->has_post_depth_coverage) {
        spirv_mode(writer, SpvExecutionModeEarlyFragmentTests, NO_OPERANDS);
    }
    if (shader->has_post_depth_coverage) {
        spirv_require(emitter, SPIRV_FEATURE_POST_DEPTH_COVERAGE);
        spirv_capability(writer, SpvCapabilitySampleMaskPostDepthCoverage,
                         "SPV_KHR_post_depth_coverage");
        spirv_mode(writer, SpvExecutionModePostDepthCoverage, NO_OPERANDS);
    }
    if (shader->runs_per_sample || spirv_runs_per_sample(emitter)) {
        spirv_read_builtin(emitter, SpvBuiltInSampleId, 0); // Using it turns sample shading on.
    }
    if (emitter->options->rewrites_depth) {
        spirv_id depth = spirv_variable(writer, SpvStorageClassOutput, spirv_type(writer, IR_F32));
        spirv_decorate_builtin_output(emitter, depth, IR_SEMANTIC_DEPTH);
        spirv_store(writer, depth, spirv_read_builtin(emitter, SpvBuiltInFragCoord, 2));
    }
    if (emitter->options->has_alpha_to_coverage && !emitter->sample_mask) {
        spirv_id type = spirv_array_type(writer, spirv_type(writer, IR_I32), 1);
        emitter->sample_mask = spirv_variable(writer, SpvStorageClassOutput, type);
        spirv_decorate_builtin_output(emitter, emitter->sample_mask, IR_SEMANTIC_SAMPLE_MASK);
        spirv_store(writer, output_element(emitter, emitter->sample_mask, IR_I32, 0),
                    spirv_uint(writer, UINT32_MAX));
    }
    if (uses_interlock(emitter)) {
        spirv_require(emitter, SPIRV_FEATURE_INTERLOCK);
        spirv_capability(writer, SpvCapabilityFragmentShaderPixelInterlockEXT,
                         "SPV_EXT_fragment_shader_interlock");
        spirv_mode(writer, SpvExecutionModePixelInterlockOrderedEXT, NO_OPERANDS);
        spirv_write(writer, SPIRV_BODY, SpvOpBeginInvocationInterlockEXT, NO_OPERANDS);
    }
}

static void begin_kernel(struct spirv_emitter *emitter) {
    struct spirv_writer *writer = &emitter->writer;
    const uint32_t *size = emitter->options->local_size;
    spirv_mode(writer, SpvExecutionModeLocalSize,
               OPERANDS(MAXIMUM(size[0], 1), MAXIMUM(size[1], 1), MAXIMUM(size[2], 1)));
    for (uint32_t axis = 0; axis < 3 && emitter->options->guards_grid; axis++) {
        if (size[axis] > 1) {
            spirv_id position =
                spirv_emit_builtin(emitter, IR_BUILTIN_THREAD_POSITION_IN_GRID, axis);
            spirv_id end = spirv_emit_builtin(emitter, IR_BUILTIN_THREADS_PER_GRID, axis);
            struct spirv_guard guard = spirv_begin_guard(
                writer, spirv_binary(writer, SpvOpUGreaterThanEqual, IR_BOOL, position, end));
            spirv_emit_return(emitter);
            spirv_label(writer, guard.merge);
        }
    }
}

void spirv_begin_stage(struct spirv_emitter *emitter) {
    const struct ir_shader *shader = emitter->shader;
    emitter->inputs = ARENA_ARRAY(emitter->arena, spirv_id, shader->inputs.count);
    emitter->outputs = ARENA_ARRAY(emitter->arena, spirv_id, shader->outputs.count);
    for (uint32_t i = 0; i < shader->inputs.count; i++) {
        emitter->inputs[i] = declare_input(emitter, i);
    }
    for (uint32_t i = 0; i < shader->outputs.count && shader->stage != IR_STAGE_MESH; i++) {
        declare_output(emitter, i);
    }
    if (ir_has_threadgroups(shader)) {
        begin_kernel(emitter);
    } else if (shader->stage == IR_STAGE_FRAGMENT) {
        begin_fragment(emitter);
    } else {
        begin_vertex(emitter);
    }
    if (spirv_is_mesh_stage(emitter)) {
        spirv_begin_mesh_stage(emitter);
    }
}

// Both options look at the first colour, and do nothing unless it has an alpha.
static void apply_alpha_options(struct spirv_emitter *emitter, uint32_t index) {
    struct spirv_writer *writer = &emitter->writer;
    const struct ir_stage_value *output = &emitter->shader->outputs.items[index];
    if (output->semantic != IR_SEMANTIC_COLOR || output->index != 0 || output->blend_source != 0 ||
        output->type != IR_F32 || output->component_count < 4 || !emitter->outputs[index]) {
        return;
    }
    if (emitter->options->has_alpha_to_coverage) {
        spirv_id alpha = spirv_load(writer, spirv_type(writer, IR_F32),
                                    output_element(emitter, emitter->outputs[index], IR_F32, 3));
        spirv_id mask = output_element(emitter, emitter->sample_mask, IR_I32, 0);
        spirv_id written = spirv_load(writer, spirv_type(writer, IR_I32), mask);
        spirv_store(writer, mask,
                    spirv_binary(writer, SpvOpBitwiseAnd, IR_I32, written,
                                 spirv_samples_covered_by(emitter, alpha)));
    }
    if (emitter->options->has_alpha_to_one) {
        store_component(emitter, index, 3, spirv_float(writer, 1));
    }
}

static void round_unblended_color(struct spirv_emitter *emitter, uint32_t index) {
    struct spirv_writer *writer = &emitter->writer;
    const struct ir_stage_value *output = &emitter->shader->outputs.items[index];
    if (output->semantic != IR_SEMANTIC_COLOR || output->type != IR_F32 ||
        !emitter->outputs[index]) {
        return;
    }
    pw_pixel_format format = emitter->options->unblended_formats[output->index];
    for (uint32_t i = 0; format && i < output->component_count; i++) {
        spirv_id element = output_element(emitter, emitter->outputs[index], IR_F32, i);
        spirv_id value = spirv_load(writer, spirv_type(writer, IR_F32), element);
        spirv_store(writer, element, spirv_round_color(emitter, format, i, value));
    }
}

void spirv_emit_return(struct spirv_emitter *emitter) {
    for (uint32_t i = 0; i < emitter->shader->outputs.count; i++) {
        apply_alpha_options(emitter, i);
        round_unblended_color(emitter, i);
    }
    if (uses_interlock(emitter)) {
        spirv_write(&emitter->writer, SPIRV_BODY, SpvOpEndInvocationInterlockEXT, NO_OPERANDS);
    }
    spirv_write(&emitter->writer, SPIRV_BODY, SpvOpReturn, NO_OPERANDS);
}

static spirv_id read_attachment(struct spirv_emitter *emitter, const struct ir_stage_value *input) {
    struct spirv_writer *writer = &emitter->writer;
    bool is_multisampled = emitter->options->sample_count > 1;
    spirv_capability(writer, SpvCapabilityInputAttachment, NULL);
    spirv_id image_type =
        spirv_declare_type(writer, SpvOpTypeImage,
                           OPERANDS(scalar_type_of(emitter, input), SpvDimSubpassData, 0, 0,
                                    is_multisampled, 2, SpvImageFormatUnknown));
    struct spirv_descriptor descriptor = {.kind = SPIRV_DESCRIPTOR_INPUT_ATTACHMENT,
                                          .slot = input->index};
    struct spirv_declared declared = spirv_declare_descriptor(emitter, descriptor, image_type);
    spirv_id variable = declared.variable;
    if (declared.is_new) {
        spirv_decorate(writer, variable, OPERANDS(SpvDecorationInputAttachmentIndex, input->index));
    }
    spirv_id zero = spirv_uint(writer, 0);
    spirv_id here = spirv_declare_constant(writer, SpvOpConstantComposite,
                                           spirv_vector_type(writer, spirv_type(writer, IR_I32), 2),
                                           OPERANDS(zero, zero));
    uint32_t operands[] = {spirv_load(writer, image_type, variable), here,
                           SpvImageOperandsSampleMask, 0};
    if (is_multisampled) {
        operands[3] = spirv_read_builtin(emitter, SpvBuiltInSampleId, 0);
    }
    return spirv_instruction(writer, SpvOpImageRead, type_of(emitter, input),
                             (struct spirv_operands){operands, is_multisampled ? 4 : 2});
}

static spirv_id interpolate(struct spirv_emitter *emitter, const struct ir_instruction *instruction,
                            spirv_id type) {
    struct spirv_writer *writer = &emitter->writer;
    spirv_id variable = emitter->inputs[instruction->immediate.slot.index];
    enum ir_location location =
        instruction->opcode == IR_INPUT_AT ? instruction->immediate.slot.location : IR_AT_CENTER;
    spirv_require(emitter, SPIRV_FEATURE_SAMPLE_SHADING);
    spirv_capability(writer, SpvCapabilityInterpolationFunction, NULL);
    if (location == IR_AT_CENTROID) {
        return spirv_glsl(writer, GLSLstd450InterpolateAtCentroid, type, OPERANDS(variable));
    }
    if (location == IR_AT_SAMPLE) {
        return spirv_glsl(writer, GLSLstd450InterpolateAtSample, type,
                          OPERANDS(variable, spirv_operand(emitter, instruction, 0)));
    }
    // Vulkan measures from the pixel's centre.
    spirv_id offset[2];
    for (uint32_t i = 0; i < 2; i++) {
        offset[i] = location == IR_AT_CENTER ? spirv_float(writer, 0)
                                             : spirv_binary(writer, SpvOpFSub, IR_F32,
                                                            spirv_operand(emitter, instruction, i),
                                                            spirv_float(writer, 0.5F));
    }
    return spirv_glsl(
        writer, GLSLstd450InterpolateAtOffset, type,
        OPERANDS(variable, spirv_compose(writer, spirv_type(writer, IR_F32), offset, 2)));
}

// When a shader runs for each sample, Vulkan may interpolate everything there. Metal does not.
// Nothing varies over a point, and lavapipe gives NaN if it is asked to interpolate there.
static bool needs_interpolation(const struct spirv_emitter *emitter,
                                const struct ir_instruction *instruction,
                                const struct ir_stage_value *input) {
    if (input->semantic != IR_SEMANTIC_VARYING || input->interpolation == IR_INTERPOLATE_FLAT ||
        input->type != IR_F32 || emitter->options->draws_points) {
        return false;
    }
    return instruction->opcode == IR_INPUT_AT ||
           (spirv_runs_per_sample(emitter) && input->location == IR_AT_CENTER);
}

spirv_id spirv_emit_input(struct spirv_emitter *emitter, const struct ir_instruction *input) {
    struct spirv_writer *writer = &emitter->writer;
    const struct ir_stage_value *declared =
        &emitter->shader->inputs.items[input->immediate.slot.index];
    spirv_id variable = emitter->inputs[input->immediate.slot.index];
    spirv_id vector;
    if (declared->semantic == IR_SEMANTIC_COLOR) {
        vector = read_attachment(emitter, declared);
    } else if (!variable) {
        return spirv_constant(writer, declared->type, 0);
    } else if (needs_interpolation(emitter, input, declared)) {
        vector = interpolate(emitter, input, type_of(emitter, declared));
    } else {
        vector = spirv_load(writer, type_of(emitter, declared), variable);
    }
    spirv_id value = spirv_extract(writer, scalar_type_of(emitter, declared), vector,
                                   component_count_of(declared), input->immediate.slot.component);
    enum numeric_kind kind = numeric_kind_of(emitter, declared);
    if (declared->type == IR_F32 && kind != NUMERIC_FLOAT) {
        return spirv_unary(writer, kind == NUMERIC_SIGNED ? SpvOpConvertSToF : SpvOpConvertUToF,
                           IR_F32, value);
    }
    return kind == NUMERIC_SIGNED ? spirv_unary(writer, SpvOpBitcast, IR_I32, value) : value;
}

void spirv_emit_output(struct spirv_emitter *emitter, const struct ir_instruction *output) {
    uint32_t index = output->immediate.slot.index;
    spirv_id value = spirv_operand(emitter, output, 0);
    if (emitter->options->draws_points &&
        emitter->shader->outputs.items[index].semantic == IR_SEMANTIC_POINT_SIZE) {
        spirv_check_point_size(emitter, output->operands[0]);
        value = spirv_combine(emitter, IR_OPERATION_MINIMUM_SIGNED, IR_F32, value,
                              spirv_float(&emitter->writer, SPIRV_LARGEST_POINT));
    }
    if (emitter->options->layer_offset &&
        emitter->shader->outputs.items[index].semantic == IR_SEMANTIC_RENDER_TARGET_ARRAY_INDEX) {
        value = spirv_with_uint(&emitter->writer, SpvOpIAdd, value, emitter->options->layer_offset);
    }
    if (emitter->outputs[index]) {
        store_component(emitter, index, output->immediate.slot.component, value);
    }
}
