// The operations on a texture that go through a sampler.
#include "base/formats/pixel_format.h"
#include "ir/interface/sampler.h"
#include "vulkan/spirv/arguments.h"
#include "vulkan/spirv/textures/texture_use.h"
#include "vulkan/spirv/textures/textures.h"
#include "vulkan/spirv/values/values.h"

static void note_sampling(struct spirv_emitter *emitter, struct spirv_declared image,
                          struct spirv_declared sampler) {
    if ((*spirv_remember(&emitter->writer,
                         OPERANDS(SpvOpSampledImage, image.variable, sampler.variable)))++ == 0) {
        ARRAY_PUSH(emitter->arena, &emitter->module->samplings,
                   (struct spirv_sampling){*spirv_descriptor_of(emitter, image),
                                           *spirv_descriptor_of(emitter, sampler)});
    }
}

static spirv_id combine_with_sampler(const struct texture_use *use, struct spirv_handle sampler) {
    struct spirv_writer *writer = use->writer;
    struct spirv_descriptor descriptor = {
        .kind = sampler.sampler_bits ? SPIRV_DESCRIPTOR_CONSTANT_SAMPLER : SPIRV_DESCRIPTOR_SAMPLER,
        .slot = sampler.slot,
        .array_length = sampler.element ? use->emitter->module->indexed_samplers.count : 0,
        .sampler_bits = sampler.sampler_bits,
        .compares = use->instruction->operands[IR_OPERAND_REFERENCE] != NULL,
        .is_for_integers = use->instruction->immediate.texture.type.texel != IR_TEXEL_FLOAT,
        .gathers = use->instruction->opcode == IR_TEXTURE_GATHER,
    };
    spirv_id type = spirv_declare_type(writer, SpvOpTypeSampler, NO_OPERANDS);
    struct spirv_declared declared = spirv_declare_descriptor(use->emitter, descriptor, type);
    if (!descriptor.compares && !descriptor.is_for_integers && !descriptor.gathers) {
        note_sampling(use->emitter, use->image, declared);
    }
    spirv_id loaded = spirv_load_descriptor(writer, declared, sampler.element);
    spirv_id combined = spirv_instruction(
        writer, SpvOpSampledImage,
        spirv_declare_type(writer, SpvOpTypeSampledImage, OPERANDS(use->image_type)),
        OPERANDS(load_image(use), loaded));
    return spirv_mark_if_indexed(writer, combined, use->element ? use->element : sampler.element);
}

static bool has_pixel_coordinates(const struct texture_use *use, struct spirv_handle sampler) {
    if (use->shape->dimension == SpvDimCube) {
        return false;
    }
    return sampler.sampler_bits
               ? (union ir_sampler){.bits = sampler.sampler_bits}.pixel_coordinates
               : spirv_slot_options(use->emitter, sampler.slot).has_pixel_coordinates;
}

static spirv_id texels_to_normalized(const struct texture_use *use, spirv_id texels,
                                     uint32_t axis) {
    spirv_id size = spirv_unary(use->writer, SpvOpConvertUToF, IR_F32, spirv_query_size(use, axis));
    return spirv_binary(use->writer, SpvOpFDiv, IR_F32, texels, size);
}

// Dividing by the size rounds, which could push a coordinate on the edge between two texels to the
// wrong side. So where only the choice of texels matters, it moves to the middle of that choice.
static spirv_id center_in_footprint(const struct texture_use *use, struct spirv_handle sampler,
                                    spirv_id texels) {
    struct spirv_writer *writer = use->writer;
    bool gathers = use->instruction->opcode == IR_TEXTURE_GATHER;
    bool is_nearest =
        sampler.sampler_bits
            ? (union ir_sampler){.bits = sampler.sampler_bits}.magnify == IR_FILTER_NEAREST
            : spirv_slot_options(use->emitter, sampler.slot).is_nearest;
    if (!gathers && !is_nearest) {
        return texels;
    }
    if (gathers) {
        texels = spirv_binary(writer, SpvOpFAdd, IR_F32, texels, spirv_float(writer, 0.5F));
    }
    spirv_id corner =
        spirv_glsl(writer, GLSLstd450Floor, spirv_type(writer, IR_F32), OPERANDS(texels));
    return gathers ? corner
                   : spirv_binary(writer, SpvOpFAdd, IR_F32, corner, spirv_float(writer, 0.5F));
}

bool spirv_has_variable_offset(const struct ir_instruction *instruction) {
    for (uint32_t i = 0; i < 3; i++) {
        const struct ir_value *value = instruction->operands[IR_OPERAND_OFFSET + i];
        if (value &&
            (!ir_is_constant(value) || (int32_t)value->bits < -8 || (int32_t)value->bits > 7)) {
            return true;
        }
    }
    return false;
}

static spirv_id constant_offset(const struct texture_use *use) {
    spirv_id components[3];
    for (uint32_t i = 0; i < use->shape->coordinate_count; i++) {
        const struct ir_value *value = use->instruction->operands[IR_OPERAND_OFFSET + i];
        components[i] =
            spirv_declare_constant(use->writer, SpvOpConstant, spirv_signed_type(use->writer),
                                   OPERANDS((uint32_t)value->bits));
    }
    uint32_t count = use->shape->coordinate_count;
    return count == 1 ? components[0]
                      : spirv_declare_constant(
                            use->writer, SpvOpConstantComposite,
                            spirv_vector_type(use->writer, spirv_signed_type(use->writer), count),
                            (struct spirv_operands){components, count});
}

// Vulkan samples only with constant offsets, so others move the coordinates. That is exact on one
// level, so it is refused where a sampler could blend two.
static void apply_variable_offset(const struct texture_use *use, struct spirv_handle sampler,
                                  spirv_id *coordinates) {
    struct spirv_writer *writer = use->writer;
    const struct ir_value *level = use->instruction->operands[IR_OPERAND_LEVEL];
    bool has_first_level =
        use->level_count == 1 || use->instruction->opcode == IR_TEXTURE_GATHER ||
        (sampler.sampler_bits &&
         (union ir_sampler){.bits = sampler.sampler_bits}.mip_filter == IR_MIP_NONE) ||
        (level ? ir_is_constant(level) && level->bits == 0
               : use->emitter->shader->stage != IR_STAGE_FRAGMENT &&
                     !operand(use, IR_OPERAND_GRADIENT_X));
    if (!has_first_level) {
        spirv_refuse(use->emitter, "a run-time texel offset with mipmapping", NULL);
    }
    for (uint32_t i = 0; i < use->shape->coordinate_count; i++) {
        spirv_id texels = spirv_unary(writer, SpvOpConvertSToF, IR_F32,
                                      operand_or_zero(use, IR_OPERAND_OFFSET + i, IR_I32));
        coordinates[i] = spirv_binary(writer, SpvOpFAdd, IR_F32, coordinates[i],
                                      texels_to_normalized(use, texels, i));
    }
}

static void find_coordinates(const struct texture_use *use, struct spirv_handle sampler,
                             spirv_id coordinates[4]) {
    for (uint32_t i = 0; i < use->shape->coordinate_count; i++) {
        coordinates[i] = operand(use, IR_OPERAND_COORDINATE + i);
        if (has_pixel_coordinates(use, sampler)) {
            coordinates[i] =
                texels_to_normalized(use, center_in_footprint(use, sampler, coordinates[i]), i);
        }
    }
    if (spirv_has_variable_offset(use->instruction)) {
        apply_variable_offset(use, sampler, coordinates);
    }
}

// Adds the layer.
static spirv_id compose_coordinates(const struct texture_use *use, spirv_id coordinates[4]) {
    struct spirv_writer *writer = use->writer;
    uint32_t count = use->shape->coordinate_count;
    if (use->shape->is_array && use->instruction->opcode != IR_TEXTURE_LEVEL_OF_DETAIL) {
        coordinates[count++] = spirv_unary(writer, SpvOpConvertUToF, IR_F32,
                                           operand_or_zero(use, IR_OPERAND_LAYER, IR_I32));
    }
    return spirv_compose(writer, spirv_type(writer, IR_F32), coordinates, count);
}

static spirv_id gradient(const struct texture_use *use, uint32_t first) {
    spirv_id components[3];
    for (uint32_t i = 0; i < use->shape->coordinate_count; i++) {
        components[i] = operand(use, first + i);
    }
    return spirv_compose(use->writer, spirv_type(use->writer, IR_F32), components,
                         use->shape->coordinate_count);
}

// Adds what chooses the level, and returns whether the level is explicit. `*minimum` is the clamp
// that is left for the device to apply, or zero.
static bool add_level(const struct texture_use *use, struct spirv_handle sampler,
                      struct image_operands *operands, spirv_id *minimum) {
    *minimum = operand(use, IR_OPERAND_MINIMUM_LEVEL);
    spirv_id level = operand(use, IR_OPERAND_LEVEL);
    if (has_pixel_coordinates(use, sampler)) {
        level = spirv_float(use->writer, 0);
    } else if (!level && operand(use, IR_OPERAND_GRADIENT_X)) {
        add_optional(operands, SpvImageOperandsGradMask, gradient(use, IR_OPERAND_GRADIENT_X));
        add_operand(operands, gradient(use, IR_OPERAND_GRADIENT_Y));
        return true;
    } else if (!level && use->emitter->shader->stage == IR_STAGE_FRAGMENT) {
        if (operand(use, IR_OPERAND_BIAS)) {
            add_optional(operands, SpvImageOperandsBiasMask, operand(use, IR_OPERAND_BIAS));
        }
        return false;
    }
    level = level ? level : operand_or_zero(use, IR_OPERAND_BIAS, IR_F32);
    if (*minimum) {
        level = spirv_combine(use->emitter, IR_OPERATION_MAXIMUM_SIGNED, IR_F32, level, *minimum);
        *minimum = 0;
    }
    add_optional(operands, SpvImageOperandsLodMask, level);
    return true;
}

static void sample_at(const struct texture_use *use, struct spirv_handle sampler,
                      spirv_id coordinates[4], spirv_id *results) {
    static const SpvOp opcodes[2][2] = {
        {SpvOpImageSampleImplicitLod, SpvOpImageSampleExplicitLod},
        {SpvOpImageSampleDrefImplicitLod, SpvOpImageSampleDrefExplicitLod},
    };
    spirv_id reference = operand(use, IR_OPERAND_REFERENCE);
    bool gathers = use->instruction->opcode == IR_TEXTURE_GATHER;
    struct image_operands operands = {0};
    add_operand(&operands, combine_with_sampler(use, sampler));
    add_operand(&operands, compose_coordinates(use, coordinates));
    if (reference || gathers) {
        add_operand(&operands,
                    reference
                        ? reference
                        : spirv_uint(use->writer, use->instruction->immediate.texture.component));
    }
    spirv_id minimum = 0;
    SpvOp opcode = reference ? SpvOpImageDrefGather : SpvOpImageGather;
    if (!gathers) {
        opcode = opcodes[reference != 0][add_level(use, sampler, &operands, &minimum)];
    }
    if (operand(use, IR_OPERAND_OFFSET) && !spirv_has_variable_offset(use->instruction)) {
        if (gathers) {
            spirv_require(use->emitter, SPIRV_FEATURE_GATHER_OFFSETS);
        }
        add_optional(&operands, SpvImageOperandsConstOffsetMask, constant_offset(use));
    }
    if (minimum) {
        spirv_require(use->emitter, SPIRV_FEATURE_MINIMUM_LEVEL);
        spirv_capability(use->writer, SpvCapabilityMinLod, NULL);
        add_optional(&operands, SpvImageOperandsMinLodMask, minimum);
    }
    spirv_emit_texel_instruction(use, opcode, &operands, reference && !gathers ? 1 : 4, results);
}

static spirv_id multiply_add(struct spirv_writer *writer, spirv_id a, spirv_id b, spirv_id c) {
    return spirv_binary(writer, SpvOpFAdd, IR_F32, spirv_binary(writer, SpvOpFMul, IR_F32, a, b),
                        c);
}

// Along one axis, the centres of the four texels around a coordinate, and their weights.
struct spline {
    spirv_id centers[4];
    spirv_id weights[4];
};

static struct spline catmull_rom(const struct texture_use *use, spirv_id coordinate,
                                 uint32_t axis) {
    static const float polynomials[4][4] = {
        {-0.5F, 1, -0.5F, 0}, {1.5F, -2.5F, 0, 1}, {-1.5F, 2, 0.5F, 0}, {0.5F, -0.5F, 0, 0}};
    struct spirv_writer *writer = use->writer;
    spirv_id size = spirv_unary(writer, SpvOpConvertUToF, IR_F32, spirv_query_size(use, axis));
    spirv_id position = multiply_add(writer, coordinate, size, spirv_float(writer, -0.5F));
    spirv_id whole =
        spirv_glsl(writer, GLSLstd450Floor, spirv_type(writer, IR_F32), OPERANDS(position));
    spirv_id fraction = spirv_binary(writer, SpvOpFSub, IR_F32, position, whole);
    struct spline spline;
    for (int i = 0; i < 4; i++) {
        spirv_id center =
            spirv_binary(writer, SpvOpFAdd, IR_F32, whole, spirv_float(writer, (float)i - 0.5F));
        spline.centers[i] = spirv_binary(writer, SpvOpFDiv, IR_F32, center, size);
        spline.weights[i] = spirv_float(writer, polynomials[i][0]);
        for (int term = 1; term < 4; term++) {
            spline.weights[i] = multiply_add(writer, spline.weights[i], fraction,
                                             spirv_float(writer, polynomials[i][term]));
        }
    }
    return spline;
}

// The same sampler with another filter, for the first level alone.
static struct spirv_handle with_filter(struct spirv_handle sampler, enum ir_filter filter) {
    union ir_sampler state = {sampler.sampler_bits};
    state.magnify = state.minify = filter;
    state.mip_filter = IR_MIP_NONE;
    state.anisotropy_minus_one = 0;
    return (struct spirv_handle){.sampler_bits = state.bits};
}

static void sum_sixteen_texels(const struct texture_use *use, struct spirv_handle sampler,
                               const spirv_id *coordinates, spirv_id sums[4]) {
    struct spirv_writer *writer = use->writer;
    struct spline across = catmull_rom(use, coordinates[0], 0);
    struct spline down = catmull_rom(use, coordinates[1], 1);
    sums[0] = sums[1] = sums[2] = sums[3] = spirv_float(writer, 0);
    for (int tap = 0; tap < 16; tap++) {
        spirv_id texel[4];
        sample_at(use, with_filter(sampler, IR_FILTER_NEAREST),
                  (spirv_id[4]){across.centers[tap % 4], down.centers[tap / 4]}, texel);
        spirv_id weight =
            spirv_binary(writer, SpvOpFMul, IR_F32, across.weights[tap % 4], down.weights[tap / 4]);
        for (int i = 0; i < 4; i++) {
            sums[i] = multiply_add(writer, texel[i], weight, sums[i]);
        }
    }
}

// Few devices have a cubic filter, so the shader weights the texels itself. It uses the linear
// filter in the same cases as the CPU device.
static void sample_bicubic(const struct texture_use *use, struct spirv_handle sampler,
                           spirv_id *results) {
    struct spirv_writer *writer = use->writer;
    const struct pixel_format *format =
        pixel_format_get(spirv_slot_options(use->emitter, use->slot).pixel_format);
    format = format->decoded ? format->decoded : format;
    struct spirv_handle linear = with_filter(sampler, IR_FILTER_LINEAR);
    spirv_id coordinates[4] = {0};
    find_coordinates(use, linear, coordinates);
    sample_at(use, linear, coordinates, results);
    if (use->instruction->opcode == IR_TEXTURE_GATHER || use->shape->dimension != SpvDim2D ||
        use->instruction->immediate.texture.type.texel != IR_TEXEL_FLOAT ||
        format->channels[0].bits >= 32) {
        return;
    }
    spirv_id sums[4];
    sum_sixteen_texels(use, sampler, coordinates, sums);
    spirv_id shorter = spirv_combine(use->emitter, IR_OPERATION_MINIMUM_UNSIGNED, IR_I32,
                                     spirv_query_size(use, 0), spirv_query_size(use, 1));
    spirv_id applies =
        spirv_binary(writer, SpvOpUGreaterThanEqual, IR_BOOL, shorter, spirv_uint(writer, 4));
    for (int i = 0; i < 4; i++) {
        if (format->encoding == CHANNEL_UNORM || format->encoding == CHANNEL_SNORM) {
            spirv_id lowest = spirv_float(writer, format->encoding == CHANNEL_SNORM ? -1 : 0);
            sums[i] = spirv_glsl(writer, GLSLstd450FClamp, spirv_type(writer, IR_F32),
                                 OPERANDS(sums[i], lowest, spirv_float(writer, 1)));
        }
        results[i] = spirv_select(writer, IR_F32, applies, sums[i], results[i]);
    }
}

void spirv_emit_sample(const struct texture_use *use, struct spirv_handle sampler,
                       spirv_id *results) {
    if (ir_sampler_is_bicubic((union ir_sampler){sampler.sampler_bits})) {
        sample_bicubic(use, sampler, results);
        return;
    }
    spirv_id coordinates[4];
    find_coordinates(use, sampler, coordinates);
    sample_at(use, sampler, coordinates, results);
}

// Only a constant sampler can be bicubic, but any sampler that is not an argument may turn out to
// be one.
bool spirv_needs_formats(const struct ir_shader *shader) {
    for (const struct ir_instruction *at = shader->code->body->first; at;
         at = ir_next_in_program(at)) {
        if (at->opcode != IR_TEXTURE_SAMPLE) {
            continue;
        }
        const struct ir_value *sampler = at->operands[IR_OPERAND_SAMPLER];
        if (ir_is_constant(sampler) ? ir_sampler_is_bicubic((union ir_sampler){sampler->bits})
                                    : !ir_defined_by(sampler, IR_BINDING)) {
            return true;
        }
    }
    return false;
}

void spirv_emit_level_of_detail(const struct texture_use *use, struct spirv_handle sampler,
                                spirv_id *results) {
    struct spirv_writer *writer = use->writer;
    if (use->emitter->shader->stage != IR_STAGE_FRAGMENT) {
        spirv_refuse(use->emitter, "a level of detail outside a fragment function", NULL);
    }
    spirv_capability(writer, SpvCapabilityImageQuery, NULL);
    spirv_id scalar = spirv_type(writer, IR_F32);
    spirv_id components[4];
    find_coordinates(use, sampler, components);
    spirv_id coordinates = compose_coordinates(use, components);
    spirv_id levels =
        spirv_instruction(writer, SpvOpImageQueryLod, spirv_vector_type(writer, scalar, 2),
                          OPERANDS(combine_with_sampler(use, sampler), coordinates));
    for (uint32_t i = 0; i < 2; i++) {
        results[i] = spirv_extract(writer, scalar, levels, 2, i);
    }
}
