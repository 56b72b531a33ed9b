// Declares a texture whose slot is known, and reads it, writes it or asks for its size.
#include "vulkan/spirv/textures/textures.h"
#include "ir/analysis/accesses.h"
#include "vulkan/spirv/arguments.h"
#include "vulkan/spirv/memory/memory.h"
#include "vulkan/spirv/textures/texture_use.h"
#include "vulkan/spirv/values/values.h"

static const struct shape shapes[] = {
    [IR_TEXTURE_1D] = {SpvDim1D, 1, false, false, SpvCapabilitySampled1D, SpvCapabilityImage1D},
    [IR_TEXTURE_1D_ARRAY] = {SpvDim1D, 1, true, false, SpvCapabilitySampled1D,
                             SpvCapabilityImage1D},
    [IR_TEXTURE_2D] = {SpvDim2D, 2},
    [IR_TEXTURE_2D_ARRAY] = {SpvDim2D, 2, true},
    [IR_TEXTURE_2D_MULTISAMPLE] = {SpvDim2D, 2, false, true},
    [IR_TEXTURE_CUBE] = {SpvDimCube, 3},
    [IR_TEXTURE_CUBE_ARRAY] = {SpvDimCube, 3, true, false, SpvCapabilitySampledCubeArray},
    [IR_TEXTURE_3D] = {SpvDim3D, 3},
    [IR_TEXTURE_2D_MULTISAMPLE_ARRAY] = {SpvDim2D, 2, true, true},
    [IR_TEXTURE_BUFFER] = {SpvDimBuffer, 1, false, false, SpvCapabilitySampledBuffer,
                           SpvCapabilityImageBuffer},
};

// Whether it names a level that may not be the first.
static bool chooses_level(const struct ir_instruction *instruction) {
    const struct ir_value *level = instruction->operands[IR_OPERAND_LEVEL];
    return level && !(ir_is_constant(level) && level->bits == 0);
}

static bool is_texel_buffer(const struct texture_use *use) {
    return use->shape->dimension == SpvDimBuffer;
}

static SpvImageFormat storage_format(const struct texture_use *use) {
    struct ir_texture_type type = use->instruction->immediate.texture.type;
    SpvImageFormat format = spirv_slot_options(use->emitter, use->slot).image_format;
    if (use->instruction->opcode == IR_TEXTURE_ATOMIC) {
        SpvImageFormat word =
            type.texel == IR_TEXEL_SIGNED ? SpvImageFormatR32i : SpvImageFormatR32ui;
        if (format && format != word) {
            spirv_refuse(use->emitter, "atomics on a texture of several channels", NULL);
        }
        format = word;
    }
    if (format) {
        spirv_capability(use->writer, SpvCapabilityStorageImageExtendedFormats, NULL);
    } else if (use->instruction->opcode == IR_TEXTURE_READ) {
        spirv_require(use->emitter, SPIRV_FEATURE_READ_WITHOUT_FORMAT);
        spirv_capability(use->writer, SpvCapabilityStorageImageReadWithoutFormat, NULL);
    } else {
        spirv_capability(use->writer, SpvCapabilityStorageImageWriteWithoutFormat, NULL);
    }
    return format;
}

static void declare_image(struct texture_use *use, uint32_t level) {
    static const enum spirv_descriptor_kind kinds[2][2] = {
        {SPIRV_DESCRIPTOR_SAMPLED_IMAGE, SPIRV_DESCRIPTOR_STORAGE_IMAGE},
        {SPIRV_DESCRIPTOR_UNIFORM_TEXELS, SPIRV_DESCRIPTOR_STORAGE_TEXELS},
    };
    struct spirv_writer *writer = use->writer;
    const struct shape *shape = use->shape;
    SpvCapability capability =
        use->is_storage ? shape->storage_capability : shape->sampled_capability;
    if (capability) {
        spirv_capability(writer, capability, NULL);
    }
    SpvImageFormat format = use->is_storage ? storage_format(use) : SpvImageFormatUnknown;
    use->image_type =
        spirv_declare_type(writer, SpvOpTypeImage,
                           OPERANDS(use->texel_type, shape->dimension, 0, shape->is_array,
                                    shape->is_multisampled, use->is_storage ? 2 : 1, format));
    struct spirv_descriptor descriptor = {.kind = kinds[is_texel_buffer(use)][use->is_storage],
                                          .slot = use->slot,
                                          .level = level,
                                          .views_cube_as_array = use->views_cube_as_array};
    if (use->element) {
        descriptor.array_length =
            1U << spirv_bindless_texture_in(use->emitter, use->slot)->capacity_shift;
    }
    use->image = spirv_declare_descriptor(use->emitter, descriptor, use->image_type);
    if (use->is_storage && !format) {
        struct spirv_descriptor *declared = spirv_descriptor_of(use->emitter, use->image);
        declared->is_read_without_format |= use->instruction->opcode == IR_TEXTURE_READ;
        declared->is_written_without_format |= use->instruction->opcode == IR_TEXTURE_WRITE;
    }
    if (use->image.is_new && use->is_storage) {
        bool is_read = use->instruction->immediate.texture.type.access == IR_ACCESS_READ_WRITE ||
                       spirv_slot_options(use->emitter, use->slot).is_in_place;
        if (is_read) {
            spirv_decorate(writer, use->image.variable, OPERANDS(SpvDecorationCoherent));
        }
        if (!is_read || (!format && !spirv_has(use->emitter, SPIRV_FEATURE_READ_WITHOUT_FORMAT))) {
            spirv_decorate(writer, use->image.variable, OPERANDS(SpvDecorationNonReadable));
        }
    }
}

// Between the IR's unsigned integers and the texel's type, in either direction.
static spirv_id cast_texel(const struct texture_use *use, spirv_id type, spirv_id value) {
    bool is_signed = use->instruction->immediate.texture.type.texel == IR_TEXEL_SIGNED;
    return is_signed ? spirv_instruction(use->writer, SpvOpBitcast, type, OPERANDS(value)) : value;
}

void spirv_emit_texel_instruction(const struct texture_use *use, SpvOp opcode,
                                  const struct image_operands *operands, uint32_t component_count,
                                  spirv_id *results) {
    struct spirv_writer *writer = use->writer;
    spirv_id texel = spirv_instruction(writer, opcode,
                                       spirv_vector_type(writer, use->texel_type, component_count),
                                       (struct spirv_operands){operands->words, operands->count});
    for (uint32_t i = 0; i < 4; i++) {
        spirv_id component = i < component_count
                                 ? spirv_extract(writer, use->texel_type, texel, component_count, i)
                                 : spirv_float(writer, i == 3);
        results[i] = cast_texel(use, spirv_type(writer, IR_I32), component);
    }
}

static uint32_t size_count(const struct shape *shape) {
    return (shape->dimension == SpvDimCube ? 2 : shape->coordinate_count) + shape->is_array;
}

spirv_id spirv_query_size(const struct texture_use *use, uint32_t axis) {
    struct spirv_writer *writer = use->writer;
    if (is_texel_buffer(use)) {
        return spirv_read_word(use->emitter, SPIRV_WORD_TEXTURE_WIDTH + axis, use->slot);
    }
    spirv_capability(writer, SpvCapabilityImageQuery, NULL);
    uint32_t count = size_count(use->shape);
    spirv_id scalar = spirv_type(writer, IR_I32);
    const uint32_t operands[] = {load_image(use), spirv_uint(writer, 0)};
    spirv_id sizes =
        spirv_instruction(writer, use->has_levels ? SpvOpImageQuerySizeLod : SpvOpImageQuerySize,
                          spirv_vector_type(writer, scalar, count),
                          (struct spirv_operands){operands, use->has_levels ? 2 : 1});
    return spirv_extract(writer, scalar, sizes, count, axis);
}

// `level` may be zero for the first.
static spirv_id size_at_level(const struct texture_use *use, uint32_t axis, spirv_id level) {
    struct spirv_writer *writer = use->writer;
    spirv_id size = spirv_query_size(use, axis);
    if (!level) {
        return size;
    }
    level = spirv_combine(use->emitter, IR_OPERATION_MINIMUM_UNSIGNED, IR_I32, level,
                          spirv_uint(writer, 31));
    size = spirv_binary(writer, SpvOpShiftRightLogical, IR_I32, size, level);
    return spirv_combine(use->emitter, IR_OPERATION_MAXIMUM_UNSIGNED, IR_I32, size,
                         spirv_uint(writer, 1));
}

static spirv_id query_count(const struct texture_use *use, SpvOp opcode) {
    spirv_capability(use->writer, SpvCapabilityImageQuery, NULL);
    return spirv_unary(use->writer, opcode, IR_I32, load_image(use));
}

static spirv_id emit_query(const struct texture_use *use) {
    const struct shape *shape = use->shape;
    enum ir_texture_query query = use->instruction->immediate.texture.query;
    uint32_t axis_count = is_texel_buffer(use) ? 2 : size_count(shape) - shape->is_array;
    if (query <= IR_QUERY_DEPTH && query < axis_count) {
        return size_at_level(use, query, operand(use, IR_OPERAND_LEVEL));
    }
    if (query == IR_QUERY_ARRAY_SIZE && shape->is_array) {
        return spirv_with_uint(use->writer, SpvOpUDiv, spirv_query_size(use, size_count(shape) - 1),
                               use->views_cube_as_array ? 6 : 1);
    }
    if (query == IR_QUERY_LEVEL_COUNT) {
        return use->has_levels ? query_count(use, SpvOpImageQueryLevels)
                               : spirv_uint(use->writer, use->level_count);
    }
    if (query == IR_QUERY_SAMPLE_COUNT && shape->is_multisampled) {
        return query_count(use, SpvOpImageQuerySamples);
    }
    return spirv_uint(use->writer, 1);
}

static spirv_id index_in_texel_buffer(const struct texture_use *use) {
    struct spirv_writer *writer = use->writer;
    spirv_id index = spirv_binary(writer, SpvOpIAdd, IR_I32, operand(use, IR_OPERAND_COORDINATE),
                                  spirv_read_word(use->emitter, SPIRV_WORD_FIRST_TEXEL, use->slot));
    spirv_id row = operand(use, IR_OPERAND_COORDINATE + 1);
    if (!row) {
        return index;
    }
    spirv_id above =
        spirv_binary(writer, SpvOpIMul, IR_I32, row,
                     spirv_read_word(use->emitter, SPIRV_WORD_TEXTURE_ROW_LENGTH, use->slot));
    return spirv_binary(writer, SpvOpIAdd, IR_I32, index, above);
}

// Whether the texel of an access to a texel buffer exists, or zero if there is nothing to check.
// The bytes around a texture in its buffer are not its own.
static spirv_id lies_in_texel_buffer(const struct texture_use *use) {
    if (!is_texel_buffer(use) || use->instruction->opcode == IR_TEXTURE_QUERY) {
        return 0;
    }
    spirv_id is_inside = spirv_constant(use->writer, IR_BOOL, true);
    for (uint32_t axis = 0; axis < 2 && operand(use, IR_OPERAND_COORDINATE + axis); axis++) {
        spirv_id is_below =
            spirv_binary(use->writer, SpvOpULessThan, IR_BOOL,
                         operand(use, IR_OPERAND_COORDINATE + axis), spirv_query_size(use, axis));
        is_inside = spirv_binary(use->writer, SpvOpLogicalAnd, IR_BOOL, is_inside, is_below);
    }
    return is_inside;
}

static spirv_id texel_coordinates(const struct texture_use *use) {
    if (is_texel_buffer(use)) {
        return index_in_texel_buffer(use);
    }
    spirv_id coordinates[4];
    uint32_t count = use->shape->coordinate_count;
    for (uint32_t i = 0; i < count; i++) {
        coordinates[i] = operand(use, IR_OPERAND_COORDINATE + i);
    }
    if (use->shape->is_array) {
        coordinates[count++] = operand_or_zero(use, IR_OPERAND_LAYER, IR_I32);
    }
    return spirv_compose(use->writer, spirv_type(use->writer, IR_I32), coordinates, count);
}

// The device's robustness covers coordinates that are out of range, but not levels.
static void emit_read(const struct texture_use *use, spirv_id *results) {
    struct spirv_writer *writer = use->writer;
    struct spirv_guard guard = {0};
    if (use->has_levels && chooses_level(use->instruction)) {
        spirv_id level_count = query_count(use, SpvOpImageQueryLevels);
        guard =
            spirv_begin_guard(writer, spirv_binary(writer, SpvOpULessThan, IR_BOOL,
                                                   operand(use, IR_OPERAND_LEVEL), level_count));
    }
    struct image_operands operands = {0};
    add_operand(&operands, load_image(use));
    add_operand(&operands, texel_coordinates(use));
    if (use->has_levels) {
        add_optional(&operands, SpvImageOperandsLodMask,
                     operand_or_zero(use, IR_OPERAND_LEVEL, IR_I32));
    } else if (use->shape->is_multisampled) {
        add_optional(&operands, SpvImageOperandsSampleMask,
                     operand_or_zero(use, IR_OPERAND_SAMPLE_INDEX, IR_I32));
    }
    spirv_emit_texel_instruction(use, use->is_storage ? SpvOpImageRead : SpvOpImageFetch, &operands,
                                 4, results);
    spirv_end_guard(writer, guard, use->instruction->results->type, results, 4);
}

static void emit_write(const struct texture_use *use) {
    enum ir_type type = use->instruction->operands[IR_OPERAND_VALUE]->type;
    spirv_id components[4];
    for (uint32_t i = 0; i < 4; i++) {
        spirv_id value = operand_or_zero(use, IR_OPERAND_VALUE + i, type);
        components[i] = type == IR_F32 ? spirv_round_for_storage(use, i, value)
                                       : cast_texel(use, use->texel_type, value);
    }
    spirv_id texel = spirv_compose(use->writer, use->texel_type, components, 4);
    spirv_id coordinates = texel_coordinates(use);
    spirv_write(use->writer, SPIRV_BODY, SpvOpImageWrite,
                OPERANDS(load_image(use), coordinates, texel));
}

static spirv_id emit_atomic(const struct texture_use *use) {
    struct spirv_writer *writer = use->writer;
    spirv_id coordinates = texel_coordinates(use);
    spirv_id image = spirv_point_at_descriptor(writer, use->image, use->element);
    spirv_id pointer =
        spirv_instruction(writer, SpvOpImageTexelPointer,
                          spirv_pointer_type(writer, SpvStorageClassImage, use->texel_type),
                          OPERANDS(image, coordinates, spirv_uint(writer, 0)));
    spirv_mark_if_indexed(writer, pointer, use->element);
    spirv_id value =
        cast_texel(use, use->texel_type, operand_or_zero(use, IR_OPERAND_VALUE, IR_I32));
    spirv_id expected =
        cast_texel(use, use->texel_type, operand_or_zero(use, IR_OPERAND_VALUE + 1, IR_I32));
    spirv_id old = spirv_integer_atomic(writer, use->instruction->immediate.texture.atomic,
                                        use->texel_type, pointer, SpvScopeDevice, value, expected);
    return cast_texel(use, spirv_type(writer, IR_I32), old);
}

static void emit_operation(const struct texture_use *use, struct spirv_handle sampler,
                           spirv_id *results) {
    const struct ir_instruction *instruction = use->instruction;
    spirv_id is_inside = lies_in_texel_buffer(use);
    struct spirv_guard guard = spirv_begin_guard(use->writer, is_inside);
    switch (instruction->opcode) {
    case IR_TEXTURE_READ:
        emit_read(use, results);
        break;
    case IR_TEXTURE_WRITE:
        emit_write(use);
        break;
    case IR_TEXTURE_ATOMIC:
        results[0] = emit_atomic(use);
        break;
    case IR_TEXTURE_LEVEL_OF_DETAIL:
        spirv_emit_level_of_detail(use, sampler, results);
        break;
    case IR_TEXTURE_QUERY:
        results[0] = emit_query(use);
        break;
    default:
        spirv_emit_sample(use, sampler, results);
    }
    spirv_end_guard(use->writer, guard,
                    instruction->result_count ? instruction->results->type : IR_VOID, results,
                    instruction->result_count);
    if (is_inside && instruction->opcode == IR_TEXTURE_READ &&
        spirv_slot_options(use->emitter, use->slot).lacks_alpha) {
        results[3] = instruction->results->type == IR_F32 ? spirv_float(use->writer, 1)
                                                          : spirv_uint(use->writer, 1);
    }
}

// Each level of a writable texture has a descriptor of its own. One that is not there gives zeros.
static void emit_for_each_level(struct texture_use *use, spirv_id *results) {
    struct spirv_writer *writer = use->writer;
    const struct ir_instruction *instruction = use->instruction;
    const struct ir_value *wanted = instruction->operands[IR_OPERAND_LEVEL];
    enum ir_type type = instruction->result_count ? instruction->results->type : IR_VOID;
    for (uint32_t i = 0; i < instruction->result_count; i++) {
        results[i] = spirv_constant(writer, type, 0);
    }
    for (uint32_t level = 0; level < use->level_count; level++) {
        if (ir_is_constant(wanted) && wanted->bits != level) {
            continue;
        }
        declare_image(use, level);
        spirv_id is_chosen =
            spirv_with_uint(writer, SpvOpIEqual, operand(use, IR_OPERAND_LEVEL), level);
        struct spirv_guard guard = spirv_begin_guard(writer, is_chosen);
        spirv_id found[4];
        emit_operation(use, (struct spirv_handle){0}, found);
        spirv_end_guard(writer, guard, type, found, instruction->result_count);
        for (uint32_t i = 0; i < instruction->result_count; i++) {
            results[i] = spirv_select(writer, type, is_chosen, found[i], results[i]);
        }
    }
}

void spirv_emit_bound_texture(struct spirv_emitter *emitter,
                              const struct ir_instruction *instruction, struct spirv_handle texture,
                              struct spirv_handle sampler, spirv_id *results) {
    uint32_t slot = texture.slot;
    struct ir_texture_type type = instruction->immediate.texture.type;
    bool is_in_place = spirv_slot_options(emitter, slot).is_in_place;
    struct texture_use use = {emitter,      &emitter->writer,
                              instruction,  &shapes[is_in_place ? IR_TEXTURE_BUFFER : type.shape],
                              .slot = slot, .element = texture.element};
    // Only storage can be coherent with what the shader writes through the buffer.
    use.is_storage = type.access >= IR_ACCESS_WRITE || is_in_place;
    use.views_cube_as_array = use.shape->dimension == SpvDimCube &&
                              (use.is_storage || instruction->opcode == IR_TEXTURE_READ);
    use.shape = use.views_cube_as_array ? &shapes[IR_TEXTURE_2D_ARRAY] : use.shape;
    use.has_levels = !use.is_storage && !use.shape->is_multisampled && !is_texel_buffer(&use);
    use.texel_type = type.texel == IR_TEXEL_SIGNED
                         ? spirv_signed_type(use.writer)
                         : spirv_type(use.writer, type.texel == IR_TEXEL_FLOAT ? IR_F32 : IR_I32);
    use.level_count = MAXIMUM(spirv_slot_options(emitter, slot).level_count, 1);
    if (use.is_storage && instruction->opcode != IR_TEXTURE_QUERY && chooses_level(instruction)) {
        emit_for_each_level(&use, results);
    } else {
        declare_image(&use, 0);
        emit_operation(&use, sampler, results);
    }
}

bool spirv_has_storage_textures(const struct ir_shader *shader) {
    for (const struct ir_instruction *at = shader->code->body->first; at;
         at = ir_next_in_program(at)) {
        if (ir_takes_texture(at->opcode) && at->immediate.texture.type.access >= IR_ACCESS_WRITE) {
            return true;
        }
    }
    return false;
}

bool spirv_needs_level_counts(const struct ir_shader *shader) {
    for (const struct ir_instruction *at = shader->code->body->first; at;
         at = ir_next_in_program(at)) {
        if (at->opcode < IR_TEXTURE_SAMPLE || at->opcode > IR_TEXTURE_QUERY) {
            continue;
        }
        bool is_storage = at->immediate.texture.type.access >= IR_ACCESS_WRITE;
        bool counts_levels =
            at->opcode == IR_TEXTURE_QUERY && at->immediate.texture.query == IR_QUERY_LEVEL_COUNT;
        if (spirv_has_variable_offset(at) || (is_storage && (counts_levels || chooses_level(at)))) {
            return true;
        }
    }
    return false;
}
