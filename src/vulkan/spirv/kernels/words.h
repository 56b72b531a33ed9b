// Between values of up to 32 bits and the IR_I32 words that hold them.
#pragma once

#include "ir/builder/builder.h"

static inline struct ir_value *spirv_bits_of(struct ir_builder *builder, struct ir_value *value) {
    value = ir_reinterpret(builder, ir_integer_of_size(ir_type_size(value->type)), value);
    return ir_convert(builder, value, false, IR_I32, false);
}

static inline struct ir_value *spirv_from_bits(struct ir_builder *builder, enum ir_type type,
                                               struct ir_value *word) {
    word = ir_convert(builder, word, false, ir_integer_of_size(ir_type_size(type)), false);
    return ir_reinterpret(builder, type, word);
}

// An operation on an IR_I32 and a constant.
static inline struct ir_value *spirv_with_constant(struct ir_builder *builder,
                                                   enum ir_opcode opcode, struct ir_value *value,
                                                   uint32_t constant) {
    return ir_binary(builder, opcode, value, ir_constant(builder, IR_I32, constant));
}

// How many scalars a LOAD or a STORE moves, and how many bytes each has.
static inline uint32_t spirv_scalar_count(const struct ir_instruction *access) {
    return access->opcode == IR_LOAD ? access->result_count : access->operand_count - 1;
}

static inline uint32_t spirv_scalar_size(const struct ir_instruction *access) {
    return ir_type_size(access->result_count ? access->results->type : access->operands[1]->type);
}
