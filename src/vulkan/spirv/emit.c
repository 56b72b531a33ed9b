// The emitter's entry point, and the choice of what emits each instruction.
#include "base/error.h"
#include "base/memory.h"
#include "ir/analysis/accesses.h"
#include "vulkan/spirv/arguments.h"
#include "vulkan/spirv/kernels/passes.h"
#include "vulkan/spirv/matrices.h"
#include "vulkan/spirv/memory/memory.h"
#include "vulkan/spirv/stages/stages.h"
#include "vulkan/spirv/textures/textures.h"
#include "vulkan/spirv/values/values.h"
#include "vulkan/spirv/workarounds.h"

// The most that every Vulkan device must accept.
enum {
    ID_LIMIT = 4194303
};

static const struct {
    enum spirv_feature feature;
    const char *what;
    const char *name;
    SpvCapability capability; // One that a module may declare only with the feature, or 0.
} features[] = {
    {SPIRV_FEATURE_INT8, "8-bit integers, or bool in memory", "shaderInt8"},
    {SPIRV_FEATURE_INT16, "16-bit types", "shaderInt16"},
    {SPIRV_FEATURE_FLOAT16, "half", "shaderFloat16"},
    {SPIRV_FEATURE_INT64_ATOMICS, "64-bit atomics", "shaderBufferInt64Atomics"},
    {SPIRV_FEATURE_SUBGROUPS, "SIMD-group functions", "subgroups of 32 threads in this stage"},
    {SPIRV_FEATURE_QUADS, "quad functions", "subgroup quad operations in this stage"},
    {SPIRV_FEATURE_READ_WITHOUT_FORMAT, "reads of a writable texture in this format",
     "shaderStorageImageReadWithoutFormat"},
    {SPIRV_FEATURE_STORED_HANDLES, "textures or samplers in a buffer", "argumentBufferTextures"},
    {SPIRV_FEATURE_MESHES, "mesh shading", "VK_EXT_mesh_shader"},
    {SPIRV_FEATURE_INTERLOCK, "raster order groups", "fragmentShaderPixelInterlock"},
    {SPIRV_FEATURE_BARYCENTRICS, "barycentric coordinates", "fragmentShaderBarycentric"},
    {SPIRV_FEATURE_STENCIL_EXPORT, "[[stencil]]", "VK_EXT_shader_stencil_export"},
    {SPIRV_FEATURE_POST_DEPTH_COVERAGE, "[[post_depth_coverage]]", "VK_EXT_post_depth_coverage"},
    {SPIRV_FEATURE_MINIMUM_LEVEL, "min_lod_clamp", "shaderResourceMinLod"},
    {SPIRV_FEATURE_LAYER_OUTPUT, "layers or viewports chosen by the vertex function",
     "shaderOutputLayer"},
    {SPIRV_FEATURE_PRESERVES_NAN, "precise maths", "shaderSignedZeroInfNanPreserveFloat32"},
    {SPIRV_FEATURE_RAY_QUERIES, "ray tracing", "VK_KHR_ray_query"},
    {SPIRV_FEATURE_GATHER_OFFSETS, "a gather with an offset", "shaderImageGatherExtended"},
    {SPIRV_FEATURE_GEOMETRY, "[[primitive_id]] or [[render_target_array_index]]", "geometryShader",
     SpvCapabilityGeometry},
    {SPIRV_FEATURE_VIEWPORT_INPUT, "[[viewport_array_index]]", "multiViewport",
     SpvCapabilityMultiViewport},
    {SPIRV_FEATURE_CLIP_DISTANCE, "[[clip_distance]]", "shaderClipDistance",
     SpvCapabilityClipDistance},
    {SPIRV_FEATURE_SAMPLE_SHADING, "shading of each sample", "sampleRateShading",
     SpvCapabilitySampleRateShading},
    {SPIRV_FEATURE_CUBE_ARRAYS, "an array of cubes", "imageCubeArray",
     SpvCapabilitySampledCubeArray},
    {SPIRV_FEATURE_DRAW_PARAMETERS, "[[base_vertex]] or [[base_instance]]", "shaderDrawParameters",
     SpvCapabilityDrawParameters},
    {SPIRV_FEATURE_WRITE_WITHOUT_FORMAT, "writes to a texture",
     "shaderStorageImageWriteWithoutFormat", SpvCapabilityStorageImageWriteWithoutFormat},
};

void spirv_refuse(struct spirv_emitter *emitter, const char *what, const char *feature) {
    if (emitter->has_failed) {
        return;
    }
    emitter->has_failed = true;
    const struct ir_position *position =
        emitter->instruction ? emitter->instruction->position : NULL;
    position = position ? ir_user_position(position) : NULL;
    const char *place = position ? arena_format(emitter->arena, "%s:%u:%u: ", position->file,
                                                position->line, position->column)
                                 : "";
    error_set(emitter->error, RULE_MISSING_FEATURE, "%s'%s' uses %s, %s%s", place,
              emitter->shader->name, what,
              feature ? "but this Vulkan device lacks "
                      : "which the Vulkan device does not support",
              feature ? feature : "");
}

bool spirv_has(const struct spirv_emitter *emitter, enum spirv_feature feature) {
    return emitter->options->features & feature;
}

void spirv_require(struct spirv_emitter *emitter, enum spirv_feature feature) {
    for (size_t i = 0; i < COUNT_OF(features) && !spirv_has(emitter, feature); i++) {
        if (features[i].feature == feature) {
            spirv_refuse(emitter, features[i].what, features[i].name);
        }
    }
}

spirv_id spirv_value(struct spirv_emitter *emitter, const struct ir_value *value) {
    spirv_id *id = &emitter->values[value->id];
    if (!*id && ir_is_constant(value)) {
        *id = spirv_constant(&emitter->writer, value->type, value->bits);
    }
    return *id;
}

spirv_id spirv_operand(struct spirv_emitter *emitter, const struct ir_instruction *instruction,
                       uint32_t index) {
    const struct ir_value *value =
        index < instruction->operand_count ? instruction->operands[index] : NULL;
    return value ? spirv_value(emitter, value) : 0;
}

void spirv_set_results(struct spirv_emitter *emitter, const struct ir_instruction *instruction,
                       const spirv_id *ids) {
    for (uint32_t i = 0; i < instruction->result_count; i++) {
        emitter->values[instruction->results[i].id] = ids[i];
    }
}

// A value that the driver cannot fold, for code that is only to be checked.
static spirv_id emit_unknown(struct spirv_writer *writer, enum ir_type type) {
    spirv_id word_type = spirv_type(writer, IR_I32);
    spirv_id word = spirv_new_id(writer);
    spirv_write(writer, SPIRV_DECLARATIONS, SpvOpSpecConstant, OPERANDS(word_type, word, 0));
    return spirv_from_words(writer, type, (spirv_id[]){word, word});
}

static spirv_id emit_derivative(struct spirv_emitter *emitter,
                                const struct ir_instruction *instruction) {
    SpvOp opcode = instruction->opcode == IR_DERIVATIVE_X ? SpvOpDPdxFine : SpvOpDPdyFine;
    if (emitter->shader->stage != IR_STAGE_FRAGMENT) {
        spirv_refuse(emitter, "derivatives outside a fragment function", NULL);
    }
    spirv_capability(&emitter->writer, SpvCapabilityDerivativeControl, NULL);
    return spirv_unary(&emitter->writer, opcode, IR_F32, spirv_operand(emitter, instruction, 0));
}

// For instructions with one result.
static spirv_id emit_value(struct spirv_emitter *emitter,
                           const struct ir_instruction *instruction) {
    switch (instruction->opcode) {
    case IR_LOCAL:
    case IR_GLOBAL:
    case IR_OFFSET:
    case IR_INDEX:
        return spirv_emit_address(emitter, instruction);
    case IR_ALL_INSIDE:
        return spirv_surely_lies_in_buffer(emitter, instruction->operands[0],
                                           instruction->immediate.checked.count);
    case IR_ASSUME_INSIDE:
        return spirv_operand(emitter, instruction, 0);
    case IR_BINDING:
        return spirv_binding_word(emitter, instruction, SPIRV_WORD_BUFFER_ADDRESS);
    case IR_BUILTIN:
        return spirv_emit_builtin(emitter, instruction->immediate.slot.index,
                                  instruction->immediate.slot.component);
    case IR_INPUT:
    case IR_INPUT_AT:
        return spirv_emit_input(emitter, instruction);
    case IR_FUNCTION_CONSTANT:
    case IR_FUNCTION_CONSTANT_DEFINED:
        return emit_unknown(&emitter->writer, instruction->results->type);
    case IR_SAMPLE_POSITION:
        return spirv_emit_sample_position(emitter, instruction);
    case IR_IS_HELPER:
        if (emitter->shader->stage != IR_STAGE_FRAGMENT) {
            return spirv_constant(&emitter->writer, IR_BOOL, false);
        }
        return spirv_read_builtin(emitter, SpvBuiltInHelperInvocation, 0);
    case IR_DERIVATIVE_X:
    case IR_DERIVATIVE_Y:
        return emit_derivative(emitter, instruction);
    default:
        if (ir_opcodes[instruction->opcode].signature == IR_SIGNATURE_CONVERT) {
            return spirv_emit_conversion(emitter, instruction);
        }
        spirv_id packed = spirv_pack_halves(emitter, instruction);
        return packed ? packed : spirv_emit_arithmetic(emitter, instruction);
    }
}

static void emit_instruction(struct spirv_emitter *emitter,
                             const struct ir_instruction *instruction) {
    enum ir_opcode opcode = instruction->opcode;
    if (ir_opcode_is(opcode, IR_CONSTRUCT | IR_TERMINATOR)) {
        spirv_emit_control(emitter, instruction);
        return;
    }
    if (opcode == IR_LOAD || opcode == IR_STORE) {
        spirv_emit_access(emitter, instruction);
    } else if (opcode == IR_ATOMIC) {
        spirv_emit_atomic(emitter, instruction);
    } else if (opcode == IR_BARRIER || opcode == IR_FENCE) {
        spirv_emit_barrier(emitter, instruction);
    } else if (opcode == IR_OUTPUT) {
        spirv_emit_output(emitter, instruction);
    } else if (opcode == IR_DISCARD) {
        spirv_capability(&emitter->writer, SpvCapabilityDemoteToHelperInvocation, NULL);
        spirv_write(&emitter->writer, SPIRV_BODY, SpvOpDemoteToHelperInvocation, NO_OPERANDS);
    } else if (ir_is_group_function(opcode)) {
        spirv_emit_subgroup(emitter, instruction);
    } else if (ir_takes_texture(opcode)) {
        spirv_emit_texture(emitter, instruction);
    } else if (opcode == IR_RAY_OPERATION) {
        spirv_emit_ray_operation(emitter, instruction);
    } else if (opcode == IR_LOG || opcode == IR_TRACE) {
        spirv_refuse(emitter, "logging (shaderLog)", NULL);
    } else if (opcode == IR_FAULT) {
        spirv_emit_fault(emitter, instruction);
    } else {
        emitter->values[instruction->results->id] = emit_value(emitter, instruction);
    }
    spirv_pass_on_bounds(emitter, instruction);
}

void spirv_emit_region(struct spirv_emitter *emitter, const struct ir_region *region) {
    IR_FOR_EACH(instruction, region) {
        emitter->instruction = instruction;
        emit_instruction(emitter, instruction);
    }
}

static void require_small_types(struct spirv_emitter *emitter) {
    static const struct {
        enum ir_type type;
        enum spirv_feature feature;
        SpvCapability arithmetic;
        SpvCapability storage;
    } small_types[] = {
        {IR_I8, SPIRV_FEATURE_INT8, SpvCapabilityInt8, SpvCapabilityStorageBuffer8BitAccess},
        {IR_I16, SPIRV_FEATURE_INT16, SpvCapabilityInt16, SpvCapabilityStorageBuffer16BitAccess},
        {IR_F16, SPIRV_FEATURE_FLOAT16, SpvCapabilityFloat16,
         SpvCapabilityStorageBuffer16BitAccess},
    };
    for (size_t i = 0; i < COUNT_OF(small_types); i++) {
        if (emitter->writer.scalar_types[small_types[i].type]) {
            spirv_require(emitter, small_types[i].feature);
            spirv_capability(&emitter->writer, small_types[i].arithmetic, NULL);
            spirv_capability(&emitter->writer, small_types[i].storage, NULL);
        }
    }
}

static void require_capabilities(struct spirv_emitter *emitter) {
    for (size_t i = 0; i < COUNT_OF(features); i++) {
        if (features[i].capability &&
            spirv_has_capability(&emitter->writer, features[i].capability)) {
            spirv_require(emitter, features[i].feature);
        }
    }
}

// Vulkan counts a writable texture as written, even if the shader only reads it or asks for its
// size.
static void require_stores(struct spirv_emitter *emitter) {
    bool stores = emitter->shader->summary.has_side_effects;
    ARRAY_FOR_EACH(descriptor, &emitter->module->descriptors) {
        stores |= descriptor->kind == SPIRV_DESCRIPTOR_STORAGE_IMAGE ||
                  descriptor->kind == SPIRV_DESCRIPTOR_STORAGE_TEXELS;
    }
    ARRAY_FOR_EACH(array, &emitter->module->arrays) {
        stores |= array->kind == SPIRV_DESCRIPTOR_STORAGE_IMAGE;
    }
    if (stores && !spirv_has(emitter, SPIRV_FEATURE_STORES)) {
        spirv_refuse(emitter, "writable buffers or textures",
                     emitter->shader->stage < IR_STAGE_FRAGMENT ? "vertexPipelineStoresAndAtomics"
                                                                : "fragmentStoresAndAtomics");
    }
}

// Even fast-maths shaders use infinities, and test for NaN.
static void preserve_special_values(struct spirv_emitter *emitter) {
    struct spirv_writer *writer = &emitter->writer;
    if (!emitter->shader->is_fast_math && writer->scalar_types[IR_F32]) {
        spirv_require(emitter, SPIRV_FEATURE_PRESERVES_NAN);
    }
    if (!spirv_has(emitter, SPIRV_FEATURE_PRESERVES_NAN)) {
        return;
    }
    spirv_capability(writer, SpvCapabilitySignedZeroInfNanPreserve, NULL);
    spirv_mode(writer, SpvExecutionModeSignedZeroInfNanPreserve, OPERANDS(32));
    if (writer->scalar_types[IR_F16]) {
        spirv_mode(writer, SpvExecutionModeSignedZeroInfNanPreserve, OPERANDS(16));
    }
}

static void choose_denormal_modes(struct spirv_emitter *emitter) {
    struct spirv_writer *writer = &emitter->writer;
    if (writer->scalar_types[IR_F32] && spirv_has(emitter, SPIRV_FEATURE_FLUSHES_FLOATS)) {
        spirv_capability(writer, SpvCapabilityDenormFlushToZero, NULL);
        spirv_mode(writer, SpvExecutionModeDenormFlushToZero, OPERANDS(32));
    }
    if (writer->scalar_types[IR_F16] && spirv_has(emitter, SPIRV_FEATURE_KEEPS_HALF_DENORMALS) &&
        !emitter->options->flushes_arithmetic) {
        spirv_capability(writer, SpvCapabilityDenormPreserve, NULL);
        spirv_mode(writer, SpvExecutionModeDenormPreserve, OPERANDS(16));
    }
}

// Emits what follows every return of the shader's code.
static void add_ending(struct spirv_emitter *emitter) {
    bool checks_loops = emitter->options->needs_loop_workarounds && emitter->has_loops;
    if (!checks_loops && !spirv_is_mesh_stage(emitter)) {
        return;
    }
    spirv_continue_after_call(&emitter->writer);
    if (checks_loops) {
        spirv_emit_loop_check(emitter);
    }
    if (spirv_is_mesh_stage(emitter)) {
        spirv_end_mesh_stage(emitter);
    } else {
        spirv_write(&emitter->writer, SPIRV_BODY, SpvOpReturn, NO_OPERANDS);
    }
}

static bool emit_module(struct arena *arena, const struct ir_shader *shader,
                        const bool *safe_accesses, const struct spirv_options *options,
                        struct spirv_module *module, pw_error *error) {
    static const SpvExecutionModel models[] = {
        [IR_STAGE_VERTEX] = SpvExecutionModelVertex,
        [IR_STAGE_OBJECT] = SpvExecutionModelTaskEXT,
        [IR_STAGE_MESH] = SpvExecutionModelMeshEXT,
        [IR_STAGE_FRAGMENT] = SpvExecutionModelFragment,
        [IR_STAGE_KERNEL] = SpvExecutionModelGLCompute,
    };
    *module = (struct spirv_module){0};
    struct spirv_emitter emitter = {.arena = arena,
                                    .shader = shader,
                                    .options = options,
                                    .module = module,
                                    .error = error,
                                    .safe_accesses = safe_accesses};
    emitter.values = ARENA_ARRAY(arena, spirv_id, shader->code->value_count);
    spirv_begin_module(&emitter.writer, arena);
    spirv_plan_matrices(&emitter);
    spirv_plan_arguments(&emitter);
    spirv_plan_handles(&emitter);
    spirv_plan_alignments(&emitter);
    spirv_plan_bounds(&emitter);
    spirv_plan_storage(&emitter);
    spirv_plan_control(&emitter);

    emitter.instruction = NULL;
    spirv_begin_stage(&emitter);
    spirv_check_tile_layout(&emitter);
    spirv_emit_region(&emitter, shader->code->body);
    emitter.instruction = NULL;
    add_ending(&emitter);

    spirv_finish_arguments(&emitter);
    require_small_types(&emitter);
    require_capabilities(&emitter);
    require_stores(&emitter);
    preserve_special_values(&emitter);
    choose_denormal_modes(&emitter);
    if (emitter.writer.last_id >= ID_LIMIT) {
        spirv_refuse(&emitter, "over four million values", NULL);
    }
    spirv_words words = spirv_end_module(
        &emitter.writer,
        shader->patch.type ? SpvExecutionModelTessellationEvaluation : models[shader->stage]);
    module->code = words.items;
    module->size = words.count * sizeof *words.items;
    return !emitter.has_failed;
}

struct fitted_kernel {
    struct arena *arena;
    struct ir_shader *fork;
    const struct spirv_options *options;
    struct spirv_module *module;
    pw_error *error;
    bool succeeded;
};

static void fit_and_emit(void *context) {
    struct fitted_kernel *kernel = context;
    spirv_fit_kernel(kernel->fork, kernel->options);
    const bool *safe_accesses = kernel->options->checks_bounds
                                    ? spirv_find_safe_accesses(kernel->fork, kernel->options)
                                    : NULL;
    kernel->succeeded = emit_module(kernel->arena, kernel->fork, safe_accesses, kernel->options,
                                    kernel->module, kernel->error);
}

bool spirv_emit(struct arena *arena, const struct ir_shader *shader,
                const struct spirv_options *options, struct spirv_module *module, pw_error *error) {
    if (shader->stage != IR_STAGE_KERNEL) {
        return emit_module(arena, shader, NULL, options, module, error);
    }
    struct fitted_kernel kernel = {arena, ir_shader_fork(shader), options, module, error};
    bool has_finished = kernel.fork && memory_guard(fit_and_emit, &kernel);
    ir_shader_destroy(kernel.fork);
    if (!has_finished) {
        memory_exhausted();
    }
    return kernel.succeeded;
}
