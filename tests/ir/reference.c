#include "reference.h"

#include "ir/fold.h"
#include "unit.h"
#include <string.h>

struct machine {
    struct arena arena;
    uint64_t *values;
    void *memory;
};

static uint64_t value_of(const struct machine *machine, const struct ir_value *value) {
    return ir_is_constant(value) ? value->bits : machine->values[value->id];
}

// Reads all the operands before it writes any, since a loop may swap its parameters.
static void pass_values(struct machine *machine, const struct ir_instruction *from,
                        const struct ir_value *to) {
    uint64_t *passed = ARENA_ARRAY(&machine->arena, uint64_t, from->operand_count);
    for (uint32_t i = 0; i < from->operand_count; i++) {
        passed[i] = value_of(machine, from->operands[i]);
    }
    for (uint32_t i = 0; i < from->operand_count; i++) {
        machine->values[to[i].id] = passed[i];
    }
}

static void access_memory(struct machine *machine, const struct ir_instruction *at) {
    char *address = (char *)(uintptr_t)value_of(machine, at->operands[0]);
    for (size_t i = 0; i < at->result_count; i++) {
        uint64_t bits = 0;
        size_t size = ir_type_size(at->results->type);
        memcpy(&bits, address + i * size, size);
        machine->values[at->results[i].id] = bits;
    }
    for (size_t i = 1; i < at->operand_count; i++) {
        uint64_t bits = value_of(machine, at->operands[i]);
        size_t size = ir_type_size(at->operands[i]->type);
        memcpy(address + (i - 1) * size, &bits, size);
    }
}

static uint64_t compute(struct machine *machine, const struct ir_instruction *at) {
    uint64_t bits[3] = {0};
    for (uint32_t i = 0; i < at->operand_count; i++) {
        bits[i] = value_of(machine, at->operands[i]);
    }
    switch (at->opcode) {
    case IR_BINDING:
        return (uintptr_t)machine->memory;
    case IR_LOCAL:
        return (uintptr_t)arena_allocate(&machine->arena, 1, at->immediate.variable->size);
    case IR_OFFSET:
        return bits[0] + at->immediate.offset;
    case IR_INDEX:
        return bits[0] + bits[1] * at->immediate.index.stride;
    case IR_SELECT:
        return bits[0] ? bits[1] : bits[2];
    default:
        assert_true(ir_fold(at->opcode, at->results->type, at->operands[0]->type, bits, bits));
        return bits[0];
    }
}

void reference_run(const struct ir_shader *shader, void *memory) {
    struct machine machine = {.memory = memory};
    machine.values = ARENA_ARRAY(&machine.arena, uint64_t, shader->code->value_count);
    const struct ir_instruction *at = shader->code->body->first;
    while (at->opcode != IR_RETURN) {
        const struct ir_instruction *next = at->body ? at->body->first : at->next;
        if (at->opcode == IR_IF) {
            next = value_of(&machine, at->operands[0]) ? next : at->otherwise->first;
        } else if (at->opcode == IR_LOOP) {
            pass_values(&machine, at, at->parameters);
        } else if (at->target) {
            bool leaves = at->opcode == IR_BREAK;
            pass_values(&machine, at, leaves ? at->target->results : at->target->parameters);
            next = leaves ? at->target->next : at->target->body->first;
        } else if (at->opcode == IR_LOAD || at->opcode == IR_STORE) {
            access_memory(&machine, at);
        } else if (at->opcode != IR_BLOCK) {
            assert_int_not_equal(at->opcode, IR_UNREACHABLE);
            machine.values[at->results->id] = compute(&machine, at);
        }
        at = next;
    }
    arena_release(&machine.arena);
}

uint32_t count_instructions(const struct ir_shader *shader, enum ir_opcode opcode) {
    uint32_t count = 0;
    for (const struct ir_instruction *at = shader->code->body->first; at;
         at = ir_next_in_program(at)) {
        count += at->opcode == opcode;
    }
    return count;
}
