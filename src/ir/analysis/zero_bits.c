// Every value starts with all its low bits zero, and loses them until nothing changes, which lets a
// pointer that a loop advances keep its alignment.
#include "ir/analysis/zero_bits.h"

#include <string.h>

struct analysis {
    const struct ir_shader *shader;
    uint8_t *zero_bits;
    const uint8_t *known_zero_bits;
};

static bool is_own_memory(enum ir_type type) {
    return type == IR_THREAD_POINTER || type == IR_THREADGROUP_POINTER;
}

static uint32_t zero_bits(const struct analysis *analysis, const struct ir_value *value) {
    return ir_zero_bits_of(analysis->zero_bits, value);
}

// The device checks the address of each buffer, and places threadgroup arguments itself.
static uint32_t binding_zero_bits(const struct ir_binding *binding) {
    if (binding->kind == IR_BINDING_BUFFER) {
        return ir_trailing_zeros(MAXIMUM(binding->alignment, 1));
    }
    bool is_placed =
        binding->kind == IR_BINDING_THREADGROUP || binding->kind == IR_BINDING_IMAGEBLOCK_DATA;
    return is_placed ? IR_MOST_ZERO_BITS : 0;
}

// A pointer to thread or threadgroup memory that is loaded is one that the shader stored. So there
// is one more count, after those of the values, for all such pointers together.
static uint32_t stored_pointers(const struct analysis *analysis) {
    return analysis->shader->code->value_count;
}

static uint32_t shift_count(const struct ir_value *count) {
    return ir_is_constant(count) ? count->bits % ir_types[count->type].bits : 0;
}

static uint32_t result_zero_bits(const struct analysis *analysis, const struct ir_instruction *at) {
    uint32_t of[3] = {0};
    for (uint32_t i = 0; i < MINIMUM(at->operand_count, COUNT_OF(of)); i++) {
        of[i] = at->operands[i] ? zero_bits(analysis, at->operands[i]) : 0;
    }
    switch (at->opcode) {
    case IR_LOCAL:
    case IR_GLOBAL:
        return ir_trailing_zeros(MAXIMUM(at->immediate.variable->alignment, 1));
    case IR_BINDING:
        return binding_zero_bits(&analysis->shader->bindings.items[at->immediate.slot.index]);
    case IR_LOAD:
        return is_own_memory(at->results->type) ? analysis->zero_bits[stored_pointers(analysis)]
                                                : 0;
    case IR_OFFSET:
        return MINIMUM(of[0], ir_trailing_zeros(at->immediate.offset));
    case IR_INDEX:
        return MINIMUM(of[0], of[1] + ir_trailing_zeros(at->immediate.index.stride));
    case IR_ADD:
    case IR_SUBTRACT:
    case IR_OR:
    case IR_XOR:
    case IR_MINIMUM_SIGNED:
    case IR_MINIMUM_UNSIGNED:
    case IR_MAXIMUM_SIGNED:
    case IR_MAXIMUM_UNSIGNED:
        return MINIMUM(of[0], of[1]);
    case IR_AND:
        return MAXIMUM(of[0], of[1]);
    case IR_MULTIPLY:
        return of[0] + of[1];
    case IR_SHIFT_LEFT:
        return of[0] + shift_count(at->operands[1]);
    case IR_SHIFT_RIGHT_SIGNED:
    case IR_SHIFT_RIGHT_UNSIGNED:
        return ir_is_constant(at->operands[1])
                   ? of[0] - MINIMUM(of[0], shift_count(at->operands[1]))
                   : 0;
    case IR_TRUNCATE:
    case IR_EXTEND_SIGNED:
    case IR_EXTEND_UNSIGNED:
    case IR_REINTERPRET:
    case IR_ASSUME_INSIDE:
        return of[0];
    case IR_SELECT:
        return MINIMUM(of[1], of[2]);
    default:
        return 0;
    }
}

// This function and the next three return whether any count changed.

static bool limit(struct analysis *analysis, uint32_t id, uint32_t count) {
    bool is_lower = count < analysis->zero_bits[id];
    if (is_lower) {
        analysis->zero_bits[id] = count;
    }
    return is_lower;
}

static bool pass_operands(struct analysis *analysis, const struct ir_instruction *at,
                          const struct ir_value *receivers) {
    bool changed = false;
    for (uint32_t i = 0; i < at->operand_count; i++) {
        changed |= limit(analysis, receivers[i].id, zero_bits(analysis, at->operands[i]));
    }
    return changed;
}

// A pointer that is reinterpreted as an integer may be changed, stored and loaded as a pointer
// again.
static bool note_stored_pointers(struct analysis *analysis, const struct ir_instruction *at) {
    if (at->opcode == IR_REINTERPRET && is_own_memory(at->operands[0]->type)) {
        return limit(analysis, stored_pointers(analysis), 0);
    }
    bool changed = false;
    for (uint32_t i = 1; at->opcode == IR_STORE && i < at->operand_count; i++) {
        if (is_own_memory(at->operands[i]->type)) {
            changed |=
                limit(analysis, stored_pointers(analysis), zero_bits(analysis, at->operands[i]));
        }
    }
    return changed;
}

static bool visit(struct analysis *analysis, const struct ir_instruction *at) {
    if (at->opcode == IR_BREAK || at->opcode == IR_CONTINUE) {
        return pass_operands(analysis, at,
                             at->opcode == IR_BREAK ? at->target->results : at->target->parameters);
    }
    if (ir_opcode_is(at->opcode, IR_CONSTRUCT)) {
        return at->opcode == IR_LOOP && pass_operands(analysis, at, at->parameters);
    }
    bool changed = note_stored_pointers(analysis, at);
    if (at->opcode == IR_CALL) {
        changed |= pass_operands(analysis, at, at->callee->parameters);
    }
    for (uint32_t i = 0; i < at->result_count; i++) {
        uint32_t id = at->results[i].id;
        uint32_t known = analysis->known_zero_bits ? analysis->known_zero_bits[id] : 0;
        changed |= limit(analysis, id, MAXIMUM(known, result_zero_bits(analysis, at)));
    }
    return changed;
}

uint8_t *ir_find_zero_bits(struct arena *arena, const struct ir_shader *shader,
                           const uint8_t *known) {
    const struct ir_code *code = shader->code;
    struct analysis analysis = {shader, ARENA_ARRAY(arena, uint8_t, code->value_count + 1), known};
    memset(analysis.zero_bits, IR_MOST_ZERO_BITS, code->value_count + 1);
    for (bool changed = true; changed;) {
        changed = false;
        for (const struct ir_instruction *at = code->body->first; at; at = ir_next_in_program(at)) {
            changed |= visit(&analysis, at);
        }
    }
    return analysis.zero_bits;
}
