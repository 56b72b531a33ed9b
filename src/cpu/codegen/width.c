// Emits the arithmetic of a long chain one register at a time.
#include "cpu/codegen/emitter.h"

enum {
    LONGEST_STRETCH = 96,
    LAG = 8, // How many instructions each register runs behind the one before.
};

static uint32_t count_parts(const struct cpu_builder *b) {
    return b->lanes / b->target.vector_lanes;
}

static LLVMValueRef part_of(struct cpu_emitter *e, const struct ir_value *value, uint32_t part) {
    LLVMValueRef *parts = ir_is_constant(value) ? NULL : e->parts[value->id];
    if (parts) {
        return parts[part];
    }
    LLVMValueRef whole = cpu_value(e, value);
    uint32_t width = e->b->target.vector_lanes;
    return cpu_is_vector(whole) ? cpu_slice(e->b, whole, part * width, width) : whole;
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
        e->parts[at->results->id] = ARENA_ARRAY(e->b->arena, LLVMValueRef, count_parts(e->b));
    }
    LLVMValueRef *parts = e->parts[at->results->id];
    parts[part] = cpu_emit_arithmetic(e, at, operands);
    if (part == count_parts(e->b) - 1) {
        bool varies = cpu_is_vector(parts[0]);
        cpu_define(e, at->results,
                   varies ? cpu_concatenate(e->b, parts, count_parts(e->b)) : parts[0]);
    }
}

// If the registers ran in step, they would all want the square root unit at once and then all leave
// it idle. If they ran one after another, each would fill the processor's queue with dependent
// instructions. So each runs a little behind the one before.
const struct ir_instruction *cpu_emit_staggered(struct cpu_emitter *e,
                                                const struct ir_instruction *first) {
    const struct ir_instruction *stretch[LONGEST_STRETCH];
    uint32_t count = 0;
    for (; count < LONGEST_STRETCH && cpu_is_arithmetic(first->opcode); first = first->next) {
        stretch[count++] = first;
    }
    uint32_t part_count = count_parts(e->b);
    for (uint32_t step = 0; step < count + LAG * part_count; step++) {
        for (uint32_t part = 0; part < part_count && LAG * part <= step; part++) {
            if (step - LAG * part < count) {
                emit_part(e, stretch[step - LAG * part], part);
            }
        }
    }
    return first;
}
