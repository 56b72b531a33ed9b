// Lowers the texture intrinsics: puts named arguments where the IR wants them, in its types.
#include "msl/intrinsics.h"
#include "msl/library_types.h"
#include "msl/lower/intrinsics/intrinsics.h"

enum argument {
    ARGUMENT_FACE = IR_TEXTURE_OPERAND_COUNT,
    ARGUMENT_COMPONENT,
    ARGUMENT_ROUNDS_TO_EVEN,
    ARGUMENT_COUNT,
};

static const char *const argument_names[ARGUMENT_COUNT] = {
    [IR_OPERAND_SAMPLER] = "sampler",
    [IR_OPERAND_COORDINATE] = "coordinate",
    [IR_OPERAND_LAYER] = "layer",
    [IR_OPERAND_LEVEL] = "level",
    [IR_OPERAND_BIAS] = "bias",
    [IR_OPERAND_MINIMUM_LEVEL] = "minimum_level",
    [IR_OPERAND_SAMPLE_INDEX] = "sample",
    [IR_OPERAND_REFERENCE] = "reference",
    [IR_OPERAND_GRADIENT_X] = "gradient_x",
    [IR_OPERAND_GRADIENT_Y] = "gradient_y",
    [IR_OPERAND_OFFSET] = "offset",
    [IR_OPERAND_VALUE] = "value",
    [IR_OPERAND_VALUE + 1] = "expected",
    [ARGUMENT_FACE] = "face",
    [ARGUMENT_COMPONENT] = "component",
    [ARGUMENT_ROUNDS_TO_EVEN] = "to_even",
};

struct texture_call {
    enum ir_opcode opcode;
    union ir_immediate immediate;
    enum ir_type texel_type;
    struct ir_value *operands[ARGUMENT_COUNT];
};

static enum ir_type argument_type(const struct texture_call *call, uint32_t argument) {
    switch (argument) {
    case IR_OPERAND_SAMPLER:
        return IR_SAMPLER;
    case IR_OPERAND_COORDINATE:
    case IR_OPERAND_LEVEL:
        return ir_uses_sampler(call->opcode) ? IR_F32 : IR_I32;
    case IR_OPERAND_BIAS:
    case IR_OPERAND_MINIMUM_LEVEL:
    case IR_OPERAND_REFERENCE:
    case IR_OPERAND_GRADIENT_X:
    case IR_OPERAND_GRADIENT_Y:
        return IR_F32;
    case IR_OPERAND_VALUE:
        return call->texel_type;
    default:
        return IR_I32;
    }
}

static void add_argument(struct msl_walker *walker, struct texture_call *call,
                         const struct msl_expression *name, const struct msl_expression *argument) {
    uint32_t first = msl_walk_name(walker, name, argument_names, ARGUMENT_COUNT);
    enum ir_type type = argument_type(call, first);
    struct msl_value value = msl_walk_value(walker, argument);
    bool is_signed = msl_is_signed(argument->type);
    for (uint32_t i = 0; i < value.count && first + i < ARGUMENT_COUNT; i++) {
        call->operands[first + i] =
            type == IR_SAMPLER ? msl_reinterpret(walker, type, value.scalars[i])
                               : msl_convert(walker, value.scalars[i], is_signed, type, is_signed);
    }
}

static bool is_zero_or_absent(const struct ir_value *value) {
    return !value || (ir_is_constant(value) && value->bits == 0);
}

// Leaves out what has no effect, so that a back end sees the simplest form.
static void simplify(struct msl_walker *walker, struct texture_call *call) {
    struct ir_value **operands = call->operands;
    enum ir_texture_shape shape = call->immediate.texture.type.shape;
    struct ir_value **offset = &operands[IR_OPERAND_OFFSET];
    if (is_zero_or_absent(offset[0]) && is_zero_or_absent(offset[1]) &&
        is_zero_or_absent(offset[2])) {
        offset[0] = offset[1] = offset[2] = NULL;
    }
    bool has_one_level = shape <= IR_TEXTURE_1D_ARRAY || shape == IR_TEXTURE_2D_MULTISAMPLE ||
                         shape >= IR_TEXTURE_2D_MULTISAMPLE_ARRAY;
    if (has_one_level && !ir_uses_sampler(call->opcode)) {
        operands[IR_OPERAND_LEVEL] = NULL;
    }
    struct ir_value *face = operands[ARGUMENT_FACE];
    if (face && operands[IR_OPERAND_LAYER]) {
        struct ir_value *first_face = msl_binary(walker, IR_MULTIPLY, operands[IR_OPERAND_LAYER],
                                                 msl_constant(walker, IR_I32, 6));
        face = msl_binary(walker, IR_ADD, first_face, face);
    }
    if (face) {
        operands[IR_OPERAND_LAYER] = face;
    }
}

static struct msl_value emit(struct msl_walker *walker, const struct texture_call *call) {
    enum ir_type type = call->texel_type;
    uint32_t count = 4;
    if (call->opcode == IR_TEXTURE_WRITE) {
        count = 0;
    } else if (call->opcode == IR_TEXTURE_ATOMIC) {
        count = call->immediate.texture.atomic != IR_OPERATION_STORE;
    } else if (call->opcode == IR_TEXTURE_LEVEL_OF_DETAIL) {
        type = IR_F32;
        count = 2;
    } else if (call->opcode == IR_TEXTURE_QUERY) {
        return msl_single_value(walker,
                                ir_compute(&walker->builder, call->opcode, IR_I32, call->immediate,
                                           call->operands, IR_TEXTURE_OPERAND_COUNT));
    }
    return msl_results_of(walker, ir_emit(&walker->builder, call->opcode, call->immediate,
                                          call->operands, IR_TEXTURE_OPERAND_COUNT, type, count));
}

// The component is part of the instruction, so one that is not constant yet chooses among four.
static struct msl_value emit_gather(struct msl_walker *walker, struct texture_call *call) {
    struct ir_value *component = call->operands[ARGUMENT_COMPONENT];
    if (!component || ir_is_constant(component)) {
        call->immediate.texture.component = component ? component->bits % 4 : 0;
        return emit(walker, call);
    }
    struct msl_value result = emit(walker, call);
    for (uint8_t other = 1; other < 4; other++) {
        call->immediate.texture.component = other;
        struct msl_value texels = emit(walker, call);
        struct ir_value *matches =
            msl_binary(walker, IR_EQUAL, component, msl_constant(walker, IR_I32, other));
        for (uint32_t i = 0; i < result.count; i++) {
            result.scalars[i] = msl_select(walker, matches, texels.scalars[i], result.scalars[i]);
        }
    }
    return result;
}

static struct texture_call begin_call(struct msl_walker *walker,
                                      const struct msl_expression *expression) {
    static const enum ir_opcode opcodes[MSL_INTRINSIC_COUNT] = {
        [MSL_INTRINSIC_TEXTURE_SAMPLE] = IR_TEXTURE_SAMPLE,
        [MSL_INTRINSIC_TEXTURE_GATHER] = IR_TEXTURE_GATHER,
        [MSL_INTRINSIC_TEXTURE_READ] = IR_TEXTURE_READ,
        [MSL_INTRINSIC_TEXTURE_WRITE] = IR_TEXTURE_WRITE,
        [MSL_INTRINSIC_TEXTURE_ATOMIC] = IR_TEXTURE_ATOMIC,
        [MSL_INTRINSIC_TEXTURE_LEVEL_OF_DETAIL] = IR_TEXTURE_LEVEL_OF_DETAIL,
        [MSL_INTRINSIC_TEXTURE_QUERY] = IR_TEXTURE_QUERY,
    };
    static const char *const queries[] = {"width",       "height",       "depth",  "array_size",
                                          "level_count", "sample_count", "is_null"};
    const struct msl_expression *texture = expression->operands[0];
    struct ir_texture_type type = msl_texture_type(texture->type);
    if (msl_size_of(msl_component_type(texture->type)) > 4) {
        msl_fail(walker, MSL_FAULT_UNSUPPORTED, "textures of 64-bit integers");
    }
    struct texture_call call = {
        .opcode = opcodes[expression->intrinsic],
        .immediate.texture.type = type,
        .texel_type = type.texel == IR_TEXEL_FLOAT ? IR_F32 : IR_I32,
        .operands[IR_OPERAND_TEXTURE] = msl_walk_scalar(walker, texture),
    };
    if (type.texel == IR_TEXEL_FLOAT && msl_size_of(msl_component_type(texture->type)) == 2) {
        call.immediate.texture.flags = IR_TEXEL_IS_HALF;
    }
    if (call.opcode == IR_TEXTURE_ATOMIC) {
        call.immediate.texture.atomic = (uint8_t)msl_walk_operation(
            walker, expression->operands[1], type.texel == IR_TEXEL_UNSIGNED);
    } else if (call.opcode == IR_TEXTURE_QUERY) {
        call.immediate.texture.query =
            (uint8_t)msl_walk_name(walker, expression->operands[1], queries, COUNT_OF(queries));
    }
    return call;
}

struct msl_value msl_walk_texture_call(struct msl_walker *walker,
                                       const struct msl_expression *expression) {
    struct texture_call call = begin_call(walker, expression);
    bool is_named = call.opcode == IR_TEXTURE_ATOMIC || call.opcode == IR_TEXTURE_QUERY;
    for (uint32_t i = is_named ? 2 : 1; i + 1 < expression->operand_count; i += 2) {
        add_argument(walker, &call, expression->operands[i], expression->operands[i + 1]);
    }
    if (!is_zero_or_absent(call.operands[ARGUMENT_ROUNDS_TO_EVEN])) {
        call.immediate.texture.flags |= IR_TEXEL_ROUNDS_TO_EVEN;
    }
    simplify(walker, &call);
    struct msl_value texels =
        call.opcode == IR_TEXTURE_GATHER ? emit_gather(walker, &call) : emit(walker, &call);
    struct msl_value result = msl_zero_value(walker, expression->type);
    bool is_signed = msl_is_signed(expression->type);
    for (uint32_t i = 0; i < texels.count; i++) {
        result.scalars[i] =
            msl_convert(walker, texels.scalars[i], is_signed, result.scalars[i]->type, is_signed);
    }
    return result;
}
