// What an instruction reads or writes: the type, count and size of the scalars that it moves.
#pragma once

#include "ir/ir.h"

// `at` is a load, a store or an atomic, or a check that describes one.
static inline struct ir_accessed ir_accessed_by(const struct ir_instruction *at) {
    if (at->opcode == IR_CHECK_BOUNDS || at->opcode == IR_CHECK_RACE ||
        at->opcode == IR_ALL_INSIDE) {
        return at->immediate.checked;
    }
    if (at->opcode == IR_STORE_SPAN) {
        return (struct ir_accessed){IR_STORE, 0, IR_I32, at->operand_count - 2};
    }
    return (struct ir_accessed){
        .opcode = at->opcode == IR_LOAD_SPAN ? IR_LOAD : at->opcode,
        .operation = at->opcode == IR_ATOMIC ? at->immediate.atomic : 0,
        .type = at->result_count ? at->results->type : at->operands[1]->type,
        .count = at->opcode == IR_STORE ? at->operand_count - 1 : MAXIMUM(at->result_count, 1),
    };
}

static inline enum ir_type ir_accessed_type(const struct ir_instruction *at) {
    return ir_accessed_by(at).type;
}

static inline uint32_t ir_accessed_count(const struct ir_instruction *at) {
    return ir_accessed_by(at).count;
}

// The bytes that the access touches in one thread.
static inline uint32_t ir_accessed_size(const struct ir_instruction *at) {
    return ir_accessed_count(at) * ir_type_size(ir_accessed_type(at));
}

// Whether the opcode takes the operands of `enum ir_texture_operand`.
static inline bool ir_takes_texture(enum ir_opcode opcode) {
    return opcode >= IR_TEXTURE_SAMPLE && opcode <= IR_TEXTURE_QUERY;
}

// Whether the opcode reads or writes texels, and does not only ask about a texture.
static inline bool ir_accesses_texels(enum ir_opcode opcode) {
    return opcode >= IR_TEXTURE_SAMPLE && opcode <= IR_TEXTURE_ATOMIC;
}
