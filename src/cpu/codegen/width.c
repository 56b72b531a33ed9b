// Runs some fragment functions on 64 lanes.
//
// A loop such as a ray march is one long chain of dependent operations. With AVX-512, 32 lanes are
// only two such chains, and the processor mostly waits. Four fill it. Everything that goes through
// scratch memory or across lanes is built for 32, so only plain arithmetic on uniform data widens.
#include "cpu/codegen/emitter.h"

enum {
    // LLVM takes twice as long over twice the lanes.
    MOST_INSTRUCTIONS = 1200,
    // The lanes of one register, and how many instructions it gets before the next has its turn.
    PART_LANES = 16,
    PART_COUNT = CPU_MOST_LANES / PART_LANES,
    LONGEST_STRETCH = 24,
};

// ---- Choosing

static bool divides_lane_by_lane(const struct ir_instruction *at) {
    bool divides = at->opcode == IR_DIVIDE_SIGNED || at->opcode == IR_DIVIDE_UNSIGNED ||
                   at->opcode == IR_REMAINDER_SIGNED || at->opcode == IR_REMAINDER_UNSIGNED;
    return divides && at->results->type == IR_I64;
}

// As in x - x. The scalar would be taken from lanes that have not all been emitted yet.
static bool is_uniform_by_chance(const struct ir_lanes *lanes, const struct ir_instruction *at) {
    bool has_varying_operand = false;
    for (uint32_t i = 0; i < at->operand_count; i++) {
        has_varying_operand |= !ir_is_uniform(lanes, at->operands[i]);
    }
    return has_varying_operand && ir_is_uniform(lanes, at->results);
}

static bool can_widen(const struct ir_lanes *lanes, const struct ir_instruction *at) {
    if (at->result_count && lanes->patterns[at->results->id] &&
        !ir_is_uniform(lanes, at->results)) {
        return false;
    }
    switch (at->opcode) {
    case IR_BUILTIN:
    case IR_INPUT:
    case IR_OUTPUT:
    case IR_DISCARD:
        return true;
    case IR_BINDING:
    case IR_GLOBAL:
    case IR_LOAD:
        return ir_is_uniform(lanes, at->results);
    default:
        return ir_opcode_is(at->opcode, IR_CONSTRUCT | IR_TERMINATOR) ||
               (cpu_is_arithmetic(at->opcode) && !divides_lane_by_lane(at) &&
                !is_uniform_by_chance(lanes, at));
    }
}

// Work that few lanes ask for is skipped less often when there are more of them.
static bool is_occasional_work(const struct ir_lanes *lanes, const struct ir_instruction *at) {
    return at->opcode == IR_IF && !ir_is_uniform(lanes, at->operands[0]) &&
           !lanes->constructs[at->id].is_escaped && ir_is_in_loop(at) &&
           !(cpu_region_is_cheap(at->body) && cpu_region_is_cheap(at->otherwise));
}

uint32_t cpu_lanes_for(const struct cpu_builder *b, const struct ir_shader *shader,
                       struct cpu_shader_options options) {
    if (b->isa != CPU_ISA_AVX512 || shader->stage != IR_STAGE_FRAGMENT || options.validates ||
        shader->code->instruction_count > MOST_INSTRUCTIONS) {
        return CPU_LANES;
    }
    struct ir_lanes lanes = ir_analyze_lanes(b->arena, shader, (struct ir_lane_layout){0});
    bool has_loops = false;
    for (const struct ir_instruction *at = shader->code->body->first; at;
         at = ir_next_in_program(at)) {
        if (!can_widen(&lanes, at) || is_occasional_work(&lanes, at)) {
            return CPU_LANES;
        }
        has_loops |= at->opcode == IR_LOOP;
    }
    return has_loops ? CPU_MOST_LANES : CPU_LANES;
}

// ---- Emitting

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
