// Between values of up to 32 bits and the IR_I32 words that hold them.
#pragma once

#include "ir/analysis/accesses.h"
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

static inline uint32_t spirv_scalar_size(const struct ir_instruction *access) {
    return ir_type_size(ir_accessed_type(access));
}
