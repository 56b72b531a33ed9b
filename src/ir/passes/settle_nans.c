// Gives a NaN the bits that it has on Apple's GPUs, where a half meets a float.
//
// There, widening a half makes every NaN the same one, while a half goes to and from a texture of
// halves with its bits as they are. Doing that at every conversion would slow all arithmetic on
// halves. So it is done only for a value that is at once stored, written or reinterpreted.
#include "ir/passes/passes.h"

#include "base/numbers/floats.h"
#include "ir/passes/rewrite.h"
#include <math.h>

static bool shows_bits(const struct ir_instruction *at) {
    return at->opcode == IR_STORE || at->opcode == IR_REINTERPRET || at->opcode == IR_TEXTURE_WRITE;
}

static uint32_t first_shown_operand(const struct ir_instruction *at) {
    return at->opcode == IR_TEXTURE_WRITE ? IR_OPERAND_VALUE : 0;
}

// What `value` was converted from, if that has this type.
static struct ir_value *converted_from(const struct ir_value *value, enum ir_type type) {
    const struct ir_instruction *conversion = value ? ir_defined_by(value, IR_FLOAT_CONVERT) : NULL;
    return conversion && conversion->operands[0]->type == type ? conversion->operands[0] : NULL;
}

static bool is_texel(const struct ir_value *value) {
    return value && value->type == IR_F32 &&
           (ir_defined_by(value, IR_TEXTURE_READ) || ir_defined_by(value, IR_TEXTURE_SAMPLE) ||
            ir_defined_by(value, IR_TEXTURE_GATHER));
}

static bool has_half_texels(const struct ir_instruction *at) {
    return at->immediate.texture.flags & IR_TEXEL_IS_HALF;
}

// The result of a texture instruction that the half `value` is, or NULL.
static struct ir_value *half_texel_of(const struct ir_value *value) {
    struct ir_value *texel = converted_from(value, IR_F32);
    return is_texel(texel) && value->type == IR_F16 && has_half_texels(texel->definition) ? texel
                                                                                          : NULL;
}

static struct ir_value *is_nan(struct ir_builder *builder, struct ir_value *number) {
    return ir_binary(builder, IR_FLOAT_NOT_EQUAL, number, number);
}

// A conversion would make a signalling NaN quiet, so this function and the next shift its bits.

static struct ir_value *narrow_nan(struct ir_builder *builder, struct ir_value *wide) {
    struct ir_value *bits = ir_reinterpret(builder, IR_I32, wide);
    struct ir_value *sign = ir_with_constant(
        builder, IR_AND, ir_with_constant(builder, IR_SHIFT_RIGHT_UNSIGNED, bits, 16), 0x8000);
    struct ir_value *rest = ir_with_constant(
        builder, IR_AND, ir_with_constant(builder, IR_SHIFT_RIGHT_UNSIGNED, bits, 13), 0x7fff);
    bits = ir_convert(builder, ir_binary(builder, IR_OR, sign, rest), false, IR_I16, false);
    return ir_reinterpret(builder, IR_F16, bits);
}

static struct ir_value *widen_nan(struct ir_builder *builder, struct ir_value *narrow) {
    struct ir_value *bits =
        ir_convert(builder, ir_reinterpret(builder, IR_I16, narrow), true, IR_I32, true);
    bits = ir_with_constant(builder, IR_OR, ir_with_constant(builder, IR_SHIFT_LEFT, bits, 13),
                            float_to_bits(INFINITY));
    return ir_reinterpret(builder, IR_F32, bits);
}

static struct ir_value *settle(struct ir_rewriter *rewriter, const struct ir_instruction *user,
                               const struct ir_value *old) {
    struct ir_builder *builder = &rewriter->builder;
    struct ir_value *value = ir_rewritten(rewriter, old);
    if (half_texel_of(old)) {
        struct ir_value *texel = ir_rewritten(rewriter, half_texel_of(old));
        return ir_select(builder, is_nan(builder, texel), narrow_nan(builder, texel), value);
    }
    const struct ir_value *half = converted_from(old, IR_F16);
    if (!half) {
        return value;
    }
    if (user->opcode != IR_TEXTURE_WRITE || !has_half_texels(user)) {
        return ir_select(builder, is_nan(builder, value), ir_float(builder, IR_F32, NAN), value);
    }
    if (converted_from(half, IR_F32) && !half_texel_of(half)) {
        return value; // Arithmetic leaves no signalling NaN.
    }
    return ir_select(builder, is_nan(builder, value),
                     widen_nan(builder, settle(rewriter, user, half)), value);
}

static bool shows_conversion(const struct ir_instruction *at) {
    for (uint32_t i = first_shown_operand(at); shows_bits(at) && i < at->operand_count; i++) {
        if (half_texel_of(at->operands[i]) || converted_from(at->operands[i], IR_F16)) {
            return true;
        }
    }
    return false;
}

static void visit(struct ir_rewriter *rewriter, const struct ir_instruction *old) {
    if (!shows_conversion(old)) {
        ir_rewrite_copy(rewriter, old);
        return;
    }
    struct ir_value **operands = ir_rewritten_operands(rewriter, old);
    for (uint32_t i = first_shown_operand(old); i < old->operand_count; i++) {
        operands[i] = settle(rewriter, old, old->operands[i]);
    }
    if (old->opcode == IR_REINTERPRET) {
        rewriter->values[old->results->id] =
            ir_reinterpret(&rewriter->builder, old->results->type, operands[0]);
    } else {
        ir_emit(&rewriter->builder, old->opcode, old->immediate, operands, old->operand_count,
                IR_VOID, 0);
    }
    rewriter->has_changed = true;
}

// Only the device knows a texture's format, on which a texel's NaN depends.
static void mark_shown_texel(const struct ir_value *shown) {
    const struct ir_value *half = converted_from(shown, IR_F16);
    const struct ir_value *texel = is_texel(shown) ? shown : half_texel_of(half ? half : shown);
    if (texel) {
        texel->definition->immediate.texture.flags |= IR_TEXEL_SHOWS_NANS;
    }
}

bool ir_settle_nans(struct ir_shader *shader) {
    for (const struct ir_instruction *at = shader->code->body->first; at;
         at = ir_next_in_program(at)) {
        for (uint32_t i = first_shown_operand(at); shows_bits(at) && i < at->operand_count; i++) {
            mark_shown_texel(at->operands[i]);
        }
    }
    return ir_rewrite_if_any(&(struct ir_rewriter){.shader = shader, .visit = visit},
                             shows_conversion);
}
