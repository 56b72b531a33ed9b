// What a texture instruction asks of a texture's routines.
#include "cpu/runtime/routines.h"

static const enum cpu_texture_routine_index routine_of[IR_OPCODE_COUNT] = {
    [IR_TEXTURE_SAMPLE] = CPU_TEXTURE_SAMPLE,
    [IR_TEXTURE_GATHER] = CPU_TEXTURE_GATHER,
    [IR_TEXTURE_READ] = CPU_TEXTURE_READ,
    [IR_TEXTURE_WRITE] = CPU_TEXTURE_WRITE,
    [IR_TEXTURE_ATOMIC] = CPU_TEXTURE_ATOMIC,
    [IR_TEXTURE_LEVEL_OF_DETAIL] = CPU_TEXTURE_LEVEL_OF_DETAIL,
};

enum cpu_texture_routine_index cpu_texture_routine_for(const struct ir_instruction *at) {
    uint32_t flags = at->immediate.texture.flags;
    if (at->opcode == IR_TEXTURE_SAMPLE && (flags & (IR_TEXEL_SHOWS_NANS | IR_TEXEL_IS_HALF))) {
        return CPU_TEXTURE_SETTLED_SAMPLE;
    }
    if (flags & IR_TEXEL_SHOWS_NANS) {
        return at->opcode == IR_TEXTURE_READ ? CPU_TEXTURE_SETTLED_READ
                                             : CPU_TEXTURE_SETTLED_GATHER;
    }
    return routine_of[at->opcode];
}

// Most reads and writes name level 0, which the routines assume if they are given none.
static bool is_default_level(const struct ir_instruction *at, uint32_t operand) {
    const struct ir_value *value = at->operands[operand];
    return (at->opcode == IR_TEXTURE_READ || at->opcode == IR_TEXTURE_WRITE) &&
           operand == IR_OPERAND_LEVEL && ir_is_constant(value) && value->bits == 0;
}

union cpu_texture_operation cpu_texture_operation_for(const struct ir_instruction *at,
                                                      enum ir_stage stage, const bool *is_used) {
    union cpu_texture_operation operation = {0};
    operation.shape = at->immediate.texture.type.shape;
    operation.selector = at->opcode == IR_TEXTURE_ATOMIC ? at->immediate.texture.atomic
                                                         : at->immediate.texture.component;
    operation.flags = at->immediate.texture.flags;
    operation.is_in_quads = stage == IR_STAGE_FRAGMENT;
    for (uint32_t i = 0; i < at->operand_count; i++) {
        operation.present |= (at->operands[i] && !is_default_level(at, i) ? 1U : 0U) << i;
    }
    for (uint32_t i = 0; i < at->result_count; i++) {
        operation.wanted |= is_used[at->results[i].id] << i;
    }
    return operation;
}
