// Emits arithmetic on 64 lanes one register at a time.
#include "cpu/codegen/emitter.h"

enum {
    // The lanes of one register, and how many instructions it gets before the next has its turn.
    PART_LANES = 16,
    PART_COUNT = CPU_MOST_LANES / PART_LANES,
    LONGEST_STRETCH = 24,
};

static LLVMValueRef part_of(struct cpu_emitter *e, const struct ir_value *value, uint32_t part) {
    LLVMValueRef *parts = ir_is_constant(value) ? NULL : e->parts[value->id];
    if (parts) {
        return parts[part];
    }
    LLVMValueRef whole = cpu_value(e, value);
    return cpu_is_vector(whole) ? cpu_slice(e->b, whole, part * PART_LANES, PART_LANES) : whole;
}

static void emit_part(struct cpu_emitter *e, const struct ir_instruction *at, uint32_t part) {
    if (ir_is_uniform(&e->lanes, at->results)) {
        if (part == 0) {
            cpu_emit_instruction(e, at);
        }
        return;
    }
    LLVMValueRef operands[3] = {0};
    for (uint32_t i = 0; i < at->operand_count; i++) {
        operands[i] = part_of(e, at->operands[i], part);
    }
    if (part == 0) {
        e->parts[at->results->id] = ARENA_ARRAY(e->b->arena, LLVMValueRef, PART_COUNT);
    }
    LLVMValueRef *parts = e->parts[at->results->id];
    parts[part] = cpu_emit_arithmetic(e, at, operands);
    if (part == PART_COUNT - 1) {
        bool varies = cpu_is_vector(parts[0]);
        cpu_define(e, at->results, varies ? cpu_concatenate(e->b, parts, PART_COUNT) : parts[0]);
    }
}

// In step, all four registers would want the square root unit at once and then all leave it idle.
// One after another, they are at different points of the chain, and fewer values are live.
const struct ir_instruction *cpu_emit_staggered(struct cpu_emitter *e,
                                                const struct ir_instruction *first) {
    const struct ir_instruction *end = first;
    for (int count = 0; count < LONGEST_STRETCH && cpu_is_arithmetic(end->opcode); count++) {
        end = end->next;
    }
    for (uint32_t part = 0; part < PART_COUNT; part++) {
        for (const struct ir_instruction *at = first; at != end; at = at->next) {
            emit_part(e, at, part);
        }
    }
    return end;
}
