// Tessellation. A post-tessellation vertex function is Vulkan's evaluation stage, and a patch is
// one vertex to the two stages before it. The first of those fetches the factors, since only it
// knows the instance, and the second passes them on.
#include "vulkan/spirv/stages/stages.h"

enum {
    // Locations between the first two stages. Each has four components.
    OUTER_LOCATION,
    INNER_LOCATION,
    IDS_LOCATION,
    MOST_PATCH_VERTICES = 32,
};

// The components of a patch's IDs.
static const enum ir_builtin id_builtins[] = {IR_BUILTIN_PATCH_ID, IR_BUILTIN_INSTANCE_ID,
                                              IR_BUILTIN_BASE_INSTANCE};

static spirv_id four_of(struct spirv_writer *writer, enum ir_type type) {
    return spirv_vector_type(writer, spirv_type(writer, type), 4);
}

static spirv_id declare(struct spirv_writer *writer, SpvStorageClass storage, spirv_id type,
                        SpvDecoration decoration, uint32_t number) {
    spirv_id variable = spirv_variable(writer, storage, type);
    spirv_decorate(writer, variable, OPERANDS(decoration, number));
    return variable;
}

static spirv_id declare_per_patch(struct spirv_writer *writer, SpvStorageClass storage,
                                  spirv_id type, SpvDecoration decoration, uint32_t number) {
    spirv_id variable = declare(writer, storage, type, decoration, number);
    spirv_decorate(writer, variable, OPERANDS(SpvDecorationPatch));
    return variable;
}

static spirv_id member_of(struct spirv_writer *writer, SpvStorageClass storage, spirv_id type,
                          spirv_id variable, uint32_t index) {
    return spirv_instruction(writer, SpvOpAccessChain, spirv_pointer_type(writer, storage, type),
                             OPERANDS(variable, spirv_uint(writer, index)));
}

// ---- The first stage

struct patch_words {
    spirv_id factors, factors_length, instance_stride, patch_indices, patch_index_count, scale;
};

static struct patch_words read_words(struct spirv_writer *writer) {
#define WORD(member, type) \
    { offsetof(struct spirv_patch_words, member), type }
    static const struct {
        uint32_t offset;
        enum ir_type type;
    } members[] = {WORD(factors, IR_I64),           WORD(factors_length, IR_I64),
                   WORD(instance_stride, IR_I64),   WORD(patch_indices, IR_I64),
                   WORD(patch_index_count, IR_I32), WORD(scale, IR_F32)};
#undef WORD
    spirv_id ids[COUNT_OF(members)];
    for (uint32_t i = 0; i < COUNT_OF(members); i++) {
        ids[i] = spirv_type(writer, members[i].type);
    }
    spirv_id block =
        spirv_declare_type(writer, SpvOpTypeStruct, (struct spirv_operands){ids, COUNT_OF(ids)});
    spirv_decorate(writer, block, OPERANDS(SpvDecorationBlock));
    spirv_id variable = spirv_variable(writer, SpvStorageClassPushConstant, block);
    for (uint32_t i = 0; i < COUNT_OF(members); i++) {
        spirv_write(writer, SPIRV_DECORATIONS, SpvOpMemberDecorate,
                    OPERANDS(block, i, SpvDecorationOffset, members[i].offset));
        ids[i] = spirv_load(writer, ids[i],
                            member_of(writer, SpvStorageClassPushConstant, ids[i], variable, i));
    }
    return (struct patch_words){ids[0], ids[1], ids[2], ids[3], ids[4], ids[5]};
}

static spirv_id add_product(struct spirv_writer *writer, spirv_id sum, spirv_id index,
                            spirv_id stride) {
    spirv_id wide = spirv_resize(writer, IR_I64, IR_I32, index);
    return spirv_binary(writer, SpvOpIAdd, IR_I64, sum,
                        spirv_binary(writer, SpvOpIMul, IR_I64, wide, stride));
}

// Loads words if `condition` holds. Otherwise they are zeros.
static void load_words(struct spirv_writer *writer, spirv_id condition, spirv_id address,
                       spirv_id *words, uint32_t count) {
    spirv_id type = spirv_type(writer, IR_I32);
    spirv_id pointer_type = spirv_pointer_type(writer, SpvStorageClassPhysicalStorageBuffer, type);
    struct spirv_guard guard = spirv_begin_guard(writer, condition);
    for (uint32_t i = 0; i < count; i++) {
        spirv_id pointer = spirv_instruction(writer, SpvOpConvertUToPtr, pointer_type,
                                             OPERANDS(spirv_add_bytes(writer, address, 4 * i)));
        words[i] = spirv_instruction(writer, SpvOpLoad, type,
                                     OPERANDS(pointer, SpvMemoryAccessAlignedMask, 4));
    }
    spirv_end_guard(writer, guard, IR_I32, words, count);
}

// A driver may assume that there are no NaNs, so NaNs and negative halves are turned into zero as
// integers.
static spirv_id factor_in(struct spirv_writer *writer, spirv_id word, uint32_t half) {
    const uint32_t infinity = 0x7c00;
    spirv_id bits = half ? spirv_with_uint(writer, SpvOpShiftRightLogical, word, 16)
                         : spirv_with_uint(writer, SpvOpBitwiseAnd, word, UINT16_MAX);
    spirv_id is_number =
        spirv_binary(writer, SpvOpULessThanEqual, IR_BOOL, bits, spirv_uint(writer, infinity));
    spirv_id scalar = spirv_type(writer, IR_F32);
    spirv_id both =
        spirv_glsl(writer, GLSLstd450UnpackHalf2x16, spirv_vector_type(writer, scalar, 2),
                   OPERANDS(spirv_select(writer, IR_I32, is_number, bits, spirv_uint(writer, 0))));
    return spirv_extract(writer, scalar, both, 2, 0);
}

// Vulkan raises a level to its mode's lowest, but has no powers of two.
static spirv_id level_of(struct spirv_writer *writer, const pw_tessellation_descriptor *rules,
                         spirv_id factor) {
    spirv_id type = spirv_type(writer, IR_F32);
    bool is_odd = rules->partition_mode == PW_TESSELLATION_PARTITION_MODE_FRACTIONAL_ODD;
    uint32_t highest = is_odd ? (rules->max_factor - 1) | 1 : rules->max_factor;
    spirv_id level = spirv_glsl(writer, GLSLstd450FMin, type,
                                OPERANDS(factor, spirv_float(writer, (float)highest)));
    if (rules->partition_mode != PW_TESSELLATION_PARTITION_MODE_POW2) {
        return level;
    }
    const uint32_t fraction = (1U << 23) - 1;
    spirv_id bits = spirv_unary(writer, SpvOpBitcast, IR_I32, level);
    bits = spirv_with_uint(writer, SpvOpIAdd, bits, fraction);
    return spirv_unary(writer, SpvOpBitcast, IR_F32,
                       spirv_with_uint(writer, SpvOpBitwiseAnd, bits, ~fraction));
}

static void write_output(struct spirv_writer *writer, uint32_t location, enum ir_type type,
                         const spirv_id components[4]) {
    spirv_id variable = declare(writer, SpvStorageClassOutput, four_of(writer, type),
                                SpvDecorationLocation, location);
    spirv_store(writer, variable, spirv_compose(writer, spirv_type(writer, type), components, 4));
}

static spirv_id read_index(struct spirv_writer *writer, SpvBuiltIn builtin) {
    spirv_id type = spirv_type(writer, IR_I32);
    return spirv_load(writer, type,
                      declare(writer, SpvStorageClassInput, type, SpvDecorationBuiltIn, builtin));
}

// Returns whether the patch has an ID.
static spirv_id write_ids(struct spirv_writer *writer, const struct patch_words *words,
                          spirv_id patch, spirv_id instance) {
    spirv_id is_listed =
        spirv_binary(writer, SpvOpULessThan, IR_BOOL, patch, words->patch_index_count);
    spirv_id is_own = spirv_binary(writer, SpvOpIEqual, IR_BOOL, words->patch_indices,
                                   spirv_constant(writer, IR_I64, 0));
    spirv_id listed;
    load_words(writer, is_listed,
               add_product(writer, words->patch_indices, patch, spirv_constant(writer, IR_I64, 4)),
               &listed, 1);
    spirv_capability(writer, SpvCapabilityDrawParameters, NULL);
    const spirv_id ids[4] = {spirv_select(writer, IR_I32, is_own, patch, listed), instance,
                             read_index(writer, SpvBuiltInBaseInstance), spirv_uint(writer, 0)};
    write_output(writer, IDS_LOCATION, IR_I32, ids);
    return spirv_binary(writer, SpvOpLogicalOr, IR_BOOL, is_own, is_listed);
}

static void fetch_factors(struct spirv_writer *writer, const pw_tessellation_descriptor *rules,
                          pw_patch_type type) {
    uint32_t side_count = type == PW_PATCH_TYPE_QUAD ? 4 : 3;
    uint32_t word_count = side_count - 1;
    struct patch_words words = read_words(writer);
    spirv_id patch = read_index(writer, SpvBuiltInVertexIndex);
    spirv_id instance = read_index(writer, SpvBuiltInInstanceIndex);
    spirv_id has_id = write_ids(writer, &words, patch, instance);

    bool steps = rules->factor_step_function & PW_TESSELLATION_FACTOR_STEP_FUNCTION_PER_PATCH;
    spirv_id offset =
        add_product(writer, spirv_constant(writer, IR_I64, 0), instance, words.instance_stride);
    offset = add_product(writer, offset, patch,
                         spirv_constant(writer, IR_I64, steps ? 4 * word_count : 0));
    spirv_id fits =
        spirv_binary(writer, SpvOpULessThanEqual, IR_BOOL,
                     spirv_add_bytes(writer, offset, 4 * word_count), words.factors_length);
    spirv_id loaded[3];
    load_words(writer, spirv_binary(writer, SpvOpLogicalAnd, IR_BOOL, fits, has_id),
               spirv_binary(writer, SpvOpIAdd, IR_I64, words.factors, offset), loaded, word_count);

    spirv_id levels[8];
    for (uint32_t i = 0; i < COUNT_OF(levels); i++) {
        levels[i] = spirv_float(writer, 1);
    }
    for (uint32_t i = 0; i < 2 * word_count; i++) {
        spirv_id factor = spirv_binary(writer, SpvOpFMul, IR_F32,
                                       factor_in(writer, loaded[i / 2], i % 2), words.scale);
        levels[i < side_count ? i : 4 + i - side_count] = level_of(writer, rules, factor);
    }
    write_output(writer, OUTER_LOCATION, IR_F32, levels);
    write_output(writer, INNER_LOCATION, IR_F32, levels + 4);
}

// ---- The second stage

static spirv_id read_first_vertex(struct spirv_writer *writer, uint32_t location,
                                  enum ir_type scalar) {
    spirv_id type = four_of(writer, scalar);
    spirv_id variable =
        declare(writer, SpvStorageClassInput, spirv_array_type(writer, type, MOST_PATCH_VERTICES),
                SpvDecorationLocation, location);
    return spirv_load(writer, type, member_of(writer, SpvStorageClassInput, type, variable, 0));
}

static void pass_levels(struct spirv_writer *writer, uint32_t location, SpvBuiltIn builtin,
                        uint32_t count) {
    spirv_id scalar = spirv_type(writer, IR_F32);
    spirv_id levels = read_first_vertex(writer, location, IR_F32);
    spirv_id variable =
        declare_per_patch(writer, SpvStorageClassOutput, spirv_array_type(writer, scalar, count),
                          SpvDecorationBuiltIn, builtin);
    for (uint32_t i = 0; i < count; i++) {
        spirv_store(writer, member_of(writer, SpvStorageClassOutput, scalar, variable, i),
                    spirv_extract(writer, scalar, levels, 4, i));
    }
}

static void pass_on(struct spirv_writer *writer) {
    spirv_capability(writer, SpvCapabilityTessellation, NULL);
    spirv_mode(writer, SpvExecutionModeOutputVertices, OPERANDS(1));
    pass_levels(writer, OUTER_LOCATION, SpvBuiltInTessLevelOuter, 4);
    pass_levels(writer, INNER_LOCATION, SpvBuiltInTessLevelInner, 2);
    spirv_id ids = declare_per_patch(writer, SpvStorageClassOutput, four_of(writer, IR_I32),
                                     SpvDecorationLocation, 0);
    spirv_store(writer, ids, read_first_vertex(writer, IDS_LOCATION, IR_I32));
}

struct spirv_module spirv_emit_patch_stage(struct arena *arena, uint32_t stage,
                                           const pw_tessellation_descriptor *rules,
                                           pw_patch_type type) {
    struct spirv_writer writer;
    spirv_begin_module(&writer, arena);
    if (stage == 0) {
        fetch_factors(&writer, rules, type);
    } else {
        pass_on(&writer);
    }
    spirv_write(&writer, SPIRV_BODY, SpvOpReturn, NO_OPERANDS);
    spirv_words words = spirv_end_module(
        &writer, stage == 0 ? SpvExecutionModelVertex : SpvExecutionModelTessellationControl);
    return (struct spirv_module){words.items, words.count * sizeof *words.items};
}

// ---- The shader's own stage

// Vulkan's domain has its origin at the top, so its windings are the other way round.
void spirv_begin_patch(struct spirv_emitter *emitter) {
    static const SpvExecutionMode spacings[] = {
        [PW_TESSELLATION_PARTITION_MODE_POW2] = SpvExecutionModeSpacingEqual,
        [PW_TESSELLATION_PARTITION_MODE_INTEGER] = SpvExecutionModeSpacingEqual,
        [PW_TESSELLATION_PARTITION_MODE_FRACTIONAL_ODD] = SpvExecutionModeSpacingFractionalOdd,
        [PW_TESSELLATION_PARTITION_MODE_FRACTIONAL_EVEN] = SpvExecutionModeSpacingFractionalEven,
    };
    struct spirv_writer *writer = &emitter->writer;
    const struct ir_shader *shader = emitter->shader;
    const pw_tessellation_descriptor *rules = &emitter->options->tessellation;
    if (shader->summary.uses_simdgroups || shader->summary.uses_quads) {
        spirv_refuse(emitter, "SIMD-group or quad functions after tessellation", NULL);
    }
    spirv_capability(writer, SpvCapabilityTessellation, NULL);
    spirv_mode(writer,
               shader->patch.type == PW_PATCH_TYPE_QUAD ? SpvExecutionModeQuads
                                                        : SpvExecutionModeTriangles,
               NO_OPERANDS);
    spirv_mode(writer, spacings[rules->partition_mode], NO_OPERANDS);
    spirv_mode(writer,
               rules->output_winding_order == PW_WINDING_CLOCKWISE ? SpvExecutionModeVertexOrderCcw
                                                                   : SpvExecutionModeVertexOrderCw,
               NO_OPERANDS);
}

spirv_id spirv_read_patch_id(struct spirv_emitter *emitter, enum ir_builtin builtin) {
    struct spirv_writer *writer = &emitter->writer;
    spirv_id type = four_of(writer, IR_I32);
    spirv_id *variable = spirv_remember(writer, OPERANDS(SpvOpDecorate, SpvDecorationPatch));
    if (!*variable) {
        *variable = declare_per_patch(writer, SpvStorageClassInput, type, SpvDecorationLocation, 0);
    }
    uint32_t component = 0;
    while (component < COUNT_OF(id_builtins) && id_builtins[component] != builtin) {
        component++;
    }
    return spirv_extract(writer, spirv_type(writer, IR_I32), spirv_load(writer, type, *variable), 4,
                         component);
}
