// Proves the alignment of addresses.
//
// The types of an access promise one, but real shaders cast pointers to types that are more aligned
// than their addresses. So this counts the low bits of each integer and pointer that are certainly
// zero. Every value starts with all of them, and loses them until nothing changes, which lets a
// pointer that a loop advances keep its alignment.
#include "vulkan/spirv/emitter.h"

#include <string.h>

enum {
    MOST_ZERO_BITS = 4 // No access needs more than 16 bytes' alignment.
};

static uint32_t trailing_zeros(uint64_t number) {
    return __builtin_ctzll(number | 1U << MOST_ZERO_BITS);
}

static uint32_t zero_bits(const struct spirv_emitter *emitter, const struct ir_value *value) {
    return ir_is_constant(value) ? trailing_zeros(value->bits) : emitter->zero_bits[value->id];
}

uint32_t spirv_buffer_alignment(const struct ir_binding *binding) {
    return 1U << trailing_zeros(MAXIMUM(binding->alignment, 1));
}

// The device checks the address of each buffer, and places threadgroup arguments itself.
static uint32_t binding_zero_bits(const struct ir_binding *binding) {
    if (binding->kind == IR_BINDING_BUFFER) {
        return trailing_zeros(spirv_buffer_alignment(binding));
    }
    return binding->kind == IR_BINDING_THREADGROUP ? MOST_ZERO_BITS : 0;
}

// A pointer to thread or threadgroup memory that is loaded is one that the shader stored. So there
// is one more count, after those of the values, for all such pointers together.
static uint32_t stored_pointers(const struct spirv_emitter *emitter) {
    return emitter->shader->code->value_count;
}

static uint32_t shift_count(const struct ir_value *count) {
    return ir_is_constant(count) ? count->bits % ir_types[count->type].bits : 0;
}

static uint32_t result_zero_bits(const struct spirv_emitter *emitter,
                                 const struct ir_instruction *at) {
    uint32_t of[3] = {0};
    for (uint32_t i = 0; i < MINIMUM(at->operand_count, COUNT_OF(of)); i++) {
        of[i] = at->operands[i] ? zero_bits(emitter, at->operands[i]) : 0;
    }
    switch (at->opcode) {
    case IR_LOCAL:
    case IR_GLOBAL:
        return trailing_zeros(MAXIMUM(at->immediate.variable->alignment, 1));
    case IR_BINDING:
        return binding_zero_bits(&emitter->shader->bindings.items[at->immediate.slot.index]);
    case IR_LOAD:
        return spirv_is_own_memory(at->results->type) ? emitter->zero_bits[stored_pointers(emitter)]
                                                      : 0;
    case IR_OFFSET:
        return MINIMUM(of[0], trailing_zeros(at->immediate.offset));
    case IR_INDEX:
        return MINIMUM(of[0], of[1] + trailing_zeros(at->immediate.index.stride));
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
    case IR_TRUNCATE:
    case IR_EXTEND_SIGNED:
    case IR_EXTEND_UNSIGNED:
    case IR_REINTERPRET:
        return of[0];
    case IR_SELECT:
        return MINIMUM(of[1], of[2]);
    default:
        return 0;
    }
}

// These return whether anything changed.

static bool limit(struct spirv_emitter *emitter, uint32_t id, uint32_t count) {
    bool is_lower = count < emitter->zero_bits[id];
    if (is_lower) {
        emitter->zero_bits[id] = count;
    }
    return is_lower;
}

static bool pass_operands(struct spirv_emitter *emitter, const struct ir_instruction *at,
                          const struct ir_value *receivers) {
    bool changed = false;
    for (uint32_t i = 0; i < at->operand_count; i++) {
        changed |= limit(emitter, receivers[i].id, zero_bits(emitter, at->operands[i]));
    }
    return changed;
}

// One that becomes an integer may come back through memory, changed.
static bool note_stored_pointers(struct spirv_emitter *emitter, const struct ir_instruction *at) {
    if (at->opcode == IR_REINTERPRET && spirv_is_own_memory(at->operands[0]->type)) {
        return limit(emitter, stored_pointers(emitter), 0);
    }
    bool changed = false;
    for (uint32_t i = 1; at->opcode == IR_STORE && i < at->operand_count; i++) {
        if (spirv_is_own_memory(at->operands[i]->type)) {
            changed |=
                limit(emitter, stored_pointers(emitter), zero_bits(emitter, at->operands[i]));
        }
    }
    return changed;
}

static bool visit(struct spirv_emitter *emitter, const struct ir_instruction *at) {
    if (at->opcode == IR_BREAK || at->opcode == IR_CONTINUE) {
        return pass_operands(emitter, at,
                             at->opcode == IR_BREAK ? at->target->results : at->target->parameters);
    }
    if (ir_opcode_is(at->opcode, IR_CONSTRUCT)) {
        return at->opcode == IR_LOOP && pass_operands(emitter, at, at->parameters);
    }
    bool changed = note_stored_pointers(emitter, at);
    for (uint32_t i = 0; i < at->result_count; i++) {
        changed |= limit(emitter, at->results[i].id, result_zero_bits(emitter, at));
    }
    return changed;
}

void spirv_plan_alignments(struct spirv_emitter *emitter) {
    const struct ir_code *code = emitter->shader->code;
    emitter->zero_bits = ARENA_ARRAY(emitter->arena, uint8_t, code->value_count + 1);
    memset(emitter->zero_bits, MOST_ZERO_BITS, code->value_count + 1);
    for (bool changed = true; changed;) {
        changed = false;
        for (const struct ir_instruction *at = code->body->first; at; at = ir_next_in_program(at)) {
            changed |= visit(emitter, at);
        }
    }
}

uint32_t spirv_promised_alignment(const struct ir_instruction *access) {
    return 1U << trailing_zeros(MAXIMUM(access->immediate.access.alignment, 1));
}

uint32_t spirv_proven_alignment(const struct spirv_emitter *emitter,
                                const struct ir_instruction *access) {
    return MINIMUM(1U << zero_bits(emitter, access->operands[0]), spirv_promised_alignment(access));
}
