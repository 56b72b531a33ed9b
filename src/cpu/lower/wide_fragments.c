// Finds the fragment functions that run faster on 64 lanes.
//
// A loop such as a ray march is one long chain of dependent operations. With AVX-512, 32 lanes are
// only two such chains, and the processor mostly waits. Four fill it. Everything that goes through
// scratch memory or across lanes is built for 32, so only plain arithmetic on uniform data widens.
#include "cpu/lower/passes.h"

enum {
    // LLVM takes twice as long over twice the lanes.
    MOST_INSTRUCTIONS = 1200,
};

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

bool cpu_gains_from_64_lanes(const struct cpu_program *program) {
    const struct ir_shader *shader = program->shader;
    if (program->options.target.vector_lanes < 16 || shader->stage != IR_STAGE_FRAGMENT ||
        program->options.shader.validates || shader->code->instruction_count > MOST_INSTRUCTIONS) {
        return false;
    }
    bool has_loops = false;
    for (const struct ir_instruction *at = shader->code->body->first; at;
         at = ir_next_in_program(at)) {
        if (!can_widen(&program->lanes, at) || is_occasional_work(&program->lanes, at)) {
            return false;
        }
        has_loops |= at->opcode == IR_LOOP;
    }
    return has_loops;
}
