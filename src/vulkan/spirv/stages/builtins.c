// Values that the device supplies to a thread.
#include "vulkan/spirv/arguments.h"
#include "vulkan/spirv/matrices.h"
#include "vulkan/spirv/stages/stages.h"
#include "vulkan/spirv/values/values.h"

struct builtin_input {
    SpvBuiltIn builtin;
    enum ir_type type;
    uint32_t count;
    SpvCapability capability;
    const char *extension;
};

static const struct builtin_input builtin_inputs[] = {
    {SpvBuiltInVertexIndex, IR_I32, 1, SpvCapabilityShader},
    {SpvBuiltInInstanceIndex, IR_I32, 1, SpvCapabilityShader},
    {SpvBuiltInBaseVertex, IR_I32, 1, SpvCapabilityDrawParameters},
    {SpvBuiltInBaseInstance, IR_I32, 1, SpvCapabilityDrawParameters},
    {SpvBuiltInTessCoord, IR_F32, 3, SpvCapabilityTessellation},
    {SpvBuiltInFragCoord, IR_F32, 4, SpvCapabilityShader},
    {SpvBuiltInFrontFacing, IR_BOOL, 1, SpvCapabilityShader},
    {SpvBuiltInHelperInvocation, IR_BOOL, 1, SpvCapabilityShader},
    {SpvBuiltInPointCoord, IR_F32, 2, SpvCapabilityShader},
    {SpvBuiltInSampleId, IR_I32, 1, SpvCapabilitySampleRateShading},
    {SpvBuiltInSampleMask, IR_I32, 1, SpvCapabilityShader},
    {SpvBuiltInPrimitiveId, IR_I32, 1, SpvCapabilityGeometry},
    {SpvBuiltInLayer, IR_I32, 1, SpvCapabilityGeometry},
    {SpvBuiltInViewportIndex, IR_I32, 1, SpvCapabilityMultiViewport},
    {SpvBuiltInBaryCoordKHR, IR_F32, 3, SpvCapabilityFragmentBarycentricKHR,
     "SPV_KHR_fragment_shader_barycentric"},
    {SpvBuiltInBaryCoordNoPerspKHR, IR_F32, 3, SpvCapabilityFragmentBarycentricKHR,
     "SPV_KHR_fragment_shader_barycentric"},
    {SpvBuiltInLocalInvocationId, IR_I32, 3, SpvCapabilityShader},
    {SpvBuiltInLocalInvocationIndex, IR_I32, 1, SpvCapabilityShader},
    {SpvBuiltInWorkgroupId, IR_I32, 3, SpvCapabilityShader},
    {SpvBuiltInNumWorkgroups, IR_I32, 3, SpvCapabilityShader},
    {SpvBuiltInSubgroupId, IR_I32, 1, SpvCapabilityGroupNonUniform},
    {SpvBuiltInSubgroupLocalInvocationId, IR_I32, 1, SpvCapabilityGroupNonUniform},
};

static spirv_id declare_builtin(struct spirv_emitter *emitter, const struct builtin_input *input,
                                spirv_id type) {
    struct spirv_writer *writer = &emitter->writer;
    spirv_id variable = spirv_variable(writer, SpvStorageClassInput, type);
    spirv_capability(writer, input->capability, input->extension);
    spirv_decorate(writer, variable, OPERANDS(SpvDecorationBuiltIn, input->builtin));
    if (input->builtin == SpvBuiltInHelperInvocation) {
        spirv_decorate(writer, variable, OPERANDS(SpvDecorationVolatile));
    }
    if (input->type == IR_I32 && emitter->shader->stage == IR_STAGE_FRAGMENT) {
        spirv_decorate(writer, variable, OPERANDS(SpvDecorationFlat));
    }
    return variable;
}

spirv_id spirv_read_builtin(struct spirv_emitter *emitter, SpvBuiltIn builtin, uint32_t component) {
    struct spirv_writer *writer = &emitter->writer;
    const struct builtin_input *input = builtin_inputs;
    while (input->builtin != builtin) {
        input++;
    }
    bool is_array = builtin == SpvBuiltInSampleMask;
    spirv_id scalar = spirv_type(writer, input->type);
    spirv_id type = is_array ? spirv_array_type(writer, scalar, 1)
                             : spirv_vector_type(writer, scalar, input->count);
    spirv_id *variable =
        spirv_remember(writer, OPERANDS(SpvOpDecorate, SpvDecorationBuiltIn, builtin));
    if (!*variable) {
        *variable = declare_builtin(emitter, input, type);
    }
    spirv_id value = spirv_load(writer, type, *variable);
    if (type != scalar) {
        value =
            spirv_instruction(writer, SpvOpCompositeExtract, scalar, OPERANDS(value, component));
    }
    bool counts_lanes = builtin == SpvBuiltInLocalInvocationIndex ||
                        builtin == SpvBuiltInSubgroupLocalInvocationId ||
                        (builtin == SpvBuiltInLocalInvocationId && component == 0);
    return counts_lanes ? spirv_metal_index(emitter, value) : value;
}

static uint32_t threadgroup_size(const struct spirv_emitter *emitter, uint32_t axis) {
    return MAXIMUM(emitter->options->threadgroup_size[axis], 1);
}

static spirv_id threadgroup_position(struct spirv_emitter *emitter, uint32_t axis) {
    spirv_id position = spirv_read_builtin(emitter, SpvBuiltInWorkgroupId, axis);
    return spirv_binary(&emitter->writer, SpvOpIAdd, IR_I32, position,
                        spirv_read_word(emitter, SPIRV_WORD_FIRST_THREADGROUP, axis));
}

static spirv_id first_thread(struct spirv_emitter *emitter, uint32_t axis) {
    return spirv_with_uint(&emitter->writer, SpvOpIMul, threadgroup_position(emitter, axis),
                           threadgroup_size(emitter, axis));
}

static spirv_id threadgroup_count(struct spirv_emitter *emitter, uint32_t axis) {
    return spirv_is_mesh_stage(emitter) ? spirv_read_builtin(emitter, SpvBuiltInNumWorkgroups, axis)
                                        : spirv_read_word(emitter, SPIRV_WORD_THREADGROUPS, axis);
}

static spirv_id grid_size(struct spirv_emitter *emitter, uint32_t axis) {
    if (spirv_is_mesh_stage(emitter)) {
        return spirv_with_uint(&emitter->writer, SpvOpIMul, threadgroup_count(emitter, axis),
                               threadgroup_size(emitter, axis));
    }
    return spirv_read_word(emitter, SPIRV_WORD_THREADS, axis);
}

static spirv_id own_threadgroup_size(struct spirv_emitter *emitter, uint32_t axis) {
    struct spirv_writer *writer = &emitter->writer;
    spirv_id size = spirv_uint(writer, MAXIMUM(emitter->options->local_size[axis], 1));
    if (!emitter->options->guards_grid) {
        return size;
    }
    spirv_id first = first_thread(emitter, axis);
    spirv_id rest = spirv_binary(writer, SpvOpISub, IR_I32, grid_size(emitter, axis), first);
    return spirv_combine(emitter, IR_OPERATION_MINIMUM_UNSIGNED, IR_I32, size, rest);
}

// Threads are numbered without gaps, in a partial threadgroup too.
static spirv_id thread_index(struct spirv_emitter *emitter) {
    struct spirv_writer *writer = &emitter->writer;
    if (!emitter->options->guards_grid) {
        return spirv_read_builtin(emitter, SpvBuiltInLocalInvocationIndex, 0);
    }
    spirv_id index = spirv_read_builtin(emitter, SpvBuiltInLocalInvocationId, 2);
    for (uint32_t axis = 2; axis-- > 0;) {
        index = spirv_binary(writer, SpvOpIMul, IR_I32, index, own_threadgroup_size(emitter, axis));
        index = spirv_binary(writer, SpvOpIAdd, IR_I32, index,
                             spirv_read_builtin(emitter, SpvBuiltInLocalInvocationId, axis));
    }
    return index;
}

// A kernel that calls no SIMD-group or quad function gets Metal's numbering on any device.
static spirv_id index_in_group(struct spirv_emitter *emitter, enum spirv_feature feature,
                               uint32_t width) {
    if (ir_has_threadgroups(emitter->shader) && !spirv_has(emitter, feature)) {
        return spirv_with_uint(&emitter->writer, SpvOpBitwiseAnd, thread_index(emitter), width - 1);
    }
    spirv_require(emitter, feature);
    spirv_id lane = spirv_read_builtin(emitter, SpvBuiltInSubgroupLocalInvocationId, 0);
    return spirv_with_uint(&emitter->writer, SpvOpBitwiseAnd, lane, width - 1);
}

static spirv_id emit_grid_builtin(struct spirv_emitter *emitter, enum ir_builtin builtin,
                                  uint32_t axis) {
    struct spirv_writer *writer = &emitter->writer;
    switch (builtin) {
    case IR_BUILTIN_THREAD_POSITION_IN_GRID: {
        spirv_id first = first_thread(emitter, axis);
        return spirv_binary(writer, SpvOpIAdd, IR_I32, first,
                            spirv_read_builtin(emitter, SpvBuiltInLocalInvocationId, axis));
    }
    case IR_BUILTIN_THREAD_POSITION_IN_THREADGROUP:
        return spirv_read_builtin(emitter, SpvBuiltInLocalInvocationId, axis);
    case IR_BUILTIN_THREADGROUP_POSITION_IN_GRID:
        return threadgroup_position(emitter, axis);
    case IR_BUILTIN_THREADS_PER_THREADGROUP:
        return own_threadgroup_size(emitter, axis);
    case IR_BUILTIN_DISPATCH_THREADS_PER_THREADGROUP:
        return spirv_uint(writer, threadgroup_size(emitter, axis));
    case IR_BUILTIN_THREADGROUPS_PER_GRID:
        return threadgroup_count(emitter, axis);
    case IR_BUILTIN_GRID_ORIGIN:
        return spirv_uint(writer, 0);
    case IR_BUILTIN_THREAD_INDEX_IN_THREADGROUP:
        return thread_index(emitter);
    case IR_BUILTIN_SIMDGROUP_INDEX_IN_THREADGROUP:
        return spirv_has(emitter, SPIRV_FEATURE_SUBGROUPS)
                   ? spirv_read_builtin(emitter, SpvBuiltInSubgroupId, 0)
                   : spirv_with_uint(writer, SpvOpUDiv, thread_index(emitter), IR_LANE_COUNT);
    case IR_BUILTIN_THREAD_INDEX_IN_SIMDGROUP:
        return index_in_group(emitter, SPIRV_FEATURE_SUBGROUPS, IR_LANE_COUNT);
    case IR_BUILTIN_THREAD_INDEX_IN_QUADGROUP:
        return index_in_group(emitter, SPIRV_FEATURE_QUADS, 4);
    default:
        return grid_size(emitter, axis);
    }
}

spirv_id spirv_emit_builtin(struct spirv_emitter *emitter, enum ir_builtin builtin,
                            uint32_t component) {
    static const SpvBuiltIn equivalents[] = {
        [IR_BUILTIN_VERTEX_ID] = SpvBuiltInVertexIndex,
        [IR_BUILTIN_INSTANCE_ID] = SpvBuiltInInstanceIndex,
        [IR_BUILTIN_BASE_VERTEX] = SpvBuiltInBaseVertex,
        [IR_BUILTIN_BASE_INSTANCE] = SpvBuiltInBaseInstance,
        [IR_BUILTIN_POSITION_IN_PATCH] = SpvBuiltInTessCoord,
        [IR_BUILTIN_POSITION] = SpvBuiltInFragCoord,
        [IR_BUILTIN_FRONT_FACING] = SpvBuiltInFrontFacing,
        [IR_BUILTIN_POINT_COORD] = SpvBuiltInPointCoord,
        [IR_BUILTIN_SAMPLE_ID] = SpvBuiltInSampleId,
        [IR_BUILTIN_SAMPLE_MASK] = SpvBuiltInSampleMask,
        [IR_BUILTIN_PRIMITIVE_ID] = SpvBuiltInPrimitiveId,
        [IR_BUILTIN_BARYCENTRIC] = SpvBuiltInBaryCoordKHR,
        [IR_BUILTIN_BARYCENTRIC_NO_PERSPECTIVE] = SpvBuiltInBaryCoordNoPerspKHR,
        [IR_BUILTIN_RENDER_TARGET_ARRAY_INDEX] = SpvBuiltInLayer,
        [IR_BUILTIN_VIEWPORT_ARRAY_INDEX] = SpvBuiltInViewportIndex,
    };
    if (builtin >= COUNT_OF(equivalents)) {
        return emit_grid_builtin(emitter, builtin, component);
    }
    if (emitter->shader->patch.type && builtin <= IR_BUILTIN_PATCH_ID) {
        return spirv_read_patch_id(emitter, builtin);
    }
    if (builtin == IR_BUILTIN_SAMPLE_COUNT) {
        return spirv_uint(&emitter->writer, MAXIMUM(emitter->options->sample_count, 1));
    }
    if (builtin == IR_BUILTIN_BARYCENTRIC || builtin == IR_BUILTIN_BARYCENTRIC_NO_PERSPECTIVE) {
        spirv_require(emitter, SPIRV_FEATURE_BARYCENTRICS);
    }
    spirv_id value = spirv_read_builtin(emitter, equivalents[builtin], component);
    // The shader adds the view's offset itself.
    if (builtin == IR_BUILTIN_RENDER_TARGET_ARRAY_INDEX && emitter->options->layer_offset) {
        return spirv_with_uint(&emitter->writer, SpvOpISub, value, emitter->options->layer_offset);
    }
    // When Vulkan shades each sample, it gives the sample's position. Metal gives the pixel's.
    if (builtin == IR_BUILTIN_POSITION && component < 2 && emitter->options->sample_count > 1) {
        struct spirv_writer *writer = &emitter->writer;
        spirv_id corner =
            spirv_glsl(writer, GLSLstd450Floor, spirv_type(writer, IR_F32), OPERANDS(value));
        return spirv_binary(writer, SpvOpFAdd, IR_F32, corner, spirv_float(writer, 0.5F));
    }
    return value;
}

spirv_id spirv_emit_sample_position(struct spirv_emitter *emitter,
                                    const struct ir_instruction *instruction) {
    // The standard positions in sixteenths of a pixel, for x and for y: a hexadecimal digit for
    // each sample, the first lowest.
    static const uint32_t positions[][2] = {
        {0x8, 0x8}, {0x4c, 0x4c}, {0xa2e6, 0xea62}, {0xfb135d79, 0x1f7d39b5}};
    struct spirv_writer *writer = &emitter->writer;
    uint32_t count = CLAMP(emitter->options->sample_count, 1, 8);
    spirv_id digits =
        spirv_uint(writer, positions[__builtin_ctz(count)][instruction->immediate.slot.component]);
    spirv_id sample =
        spirv_with_uint(writer, SpvOpBitwiseAnd, spirv_operand(emitter, instruction, 0), count - 1);
    spirv_id shifted = spirv_binary(writer, SpvOpShiftRightLogical, IR_I32, digits,
                                    spirv_with_uint(writer, SpvOpIMul, sample, 4));
    spirv_id sixteenths = spirv_unary(writer, SpvOpConvertUToF, IR_F32,
                                      spirv_with_uint(writer, SpvOpBitwiseAnd, shifted, 15));
    return spirv_binary(writer, SpvOpFMul, IR_F32, sixteenths, spirv_float(writer, 1.0F / 16));
}
