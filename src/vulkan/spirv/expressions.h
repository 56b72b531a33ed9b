// Short names for common SPIR-V expressions, for the files that emit long formulas.
#pragma once

#include "vulkan/spirv/emitter.h"

static inline spirv_id both(struct spirv_writer *writer, spirv_id a, spirv_id b) {
    return spirv_binary(writer, SpvOpLogicalAnd, IR_BOOL, a, b);
}

static inline spirv_id either(struct spirv_writer *writer, spirv_id a, spirv_id b) {
    return spirv_binary(writer, SpvOpLogicalOr, IR_BOOL, a, b);
}

static inline spirv_id negate(struct spirv_writer *writer, spirv_id a) {
    return spirv_unary(writer, SpvOpLogicalNot, IR_BOOL, a);
}

static inline spirv_id compare(struct spirv_writer *writer, SpvOp opcode, spirv_id a, spirv_id b) {
    return spirv_binary(writer, opcode, IR_BOOL, a, b);
}

static inline spirv_id has_bits(struct spirv_writer *writer, spirv_id word, uint32_t bits) {
    return spirv_with_uint(writer, SpvOpINotEqual,
                           spirv_with_uint(writer, SpvOpBitwiseAnd, word, bits), 0);
}

static inline spirv_id choose(struct spirv_writer *writer, spirv_id condition, uint32_t if_true,
                              uint32_t if_false) {
    return spirv_select(writer, IR_I32, condition, spirv_uint(writer, if_true),
                        spirv_uint(writer, if_false));
}

static inline spirv_id as_float(struct spirv_writer *writer, spirv_id word) {
    return spirv_resize(writer, IR_F32, IR_I32, word);
}

static inline spirv_id as_word(struct spirv_writer *writer, spirv_id value) {
    return spirv_resize(writer, IR_I32, IR_F32, value);
}

static inline spirv_id calculate(struct spirv_writer *writer, SpvOp opcode, spirv_id a,
                                 spirv_id b) {
    return spirv_binary(writer, opcode, IR_F32, a, b);
}

static inline spirv_id least(struct spirv_writer *writer, spirv_id a, spirv_id b) {
    return spirv_glsl(writer, GLSLstd450FMin, spirv_type(writer, IR_F32), OPERANDS(a, b));
}

static inline spirv_id greatest(struct spirv_writer *writer, spirv_id a, spirv_id b) {
    return spirv_glsl(writer, GLSLstd450FMax, spirv_type(writer, IR_F32), OPERANDS(a, b));
}

static inline spirv_id magnitude(struct spirv_writer *writer, spirv_id a) {
    return spirv_glsl(writer, GLSLstd450FAbs, spirv_type(writer, IR_F32), OPERANDS(a));
}
