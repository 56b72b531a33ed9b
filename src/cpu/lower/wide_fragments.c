// Finds the fragment functions that are limited by latency, not by throughput.
//
// A loop such as a ray march is one long chain of dependent operations, and so is a formula in
// halves, which rounds after each. The registers of such a function are staggered. With AVX-512, 32
// lanes are only two chains, so it also runs on 64. Whatever goes through scratch memory or across
// a SIMD-group is built for 32 lanes, so only arithmetic, uniform data and textures qualify.
#include "cpu/lower/passes.h"

enum {
    // LLVM takes twice as long over twice the lanes.
    MOST_INSTRUCTIONS = 1200,
    MANY_ROUNDINGS = 24,
};

static bool divides_lane_by_lane(const struct ir_instruction *at) {
    bool divides = at->opcode == IR_DIVIDE_SIGNED || at->opcode == IR_DIVIDE_UNSIGNED ||
                   at->opcode == IR_REMAINDER_SIGNED || at->opcode == IR_REMAINDER_UNSIGNED;
    return divides && at->results->type == IR_I64;
}

// A uniform result of varying operands, as in x - x. Its scalar would be taken from lanes that have
// not all been emitted yet.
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
    case IR_DERIVATIVE_X:
    case IR_DERIVATIVE_Y:
        return true;
    case IR_TEXTURE_SAMPLE:
    case IR_TEXTURE_GATHER:
    case IR_TEXTURE_READ:
    case IR_TEXTURE_QUERY:
    case IR_TEXTURE_LEVEL_OF_DETAIL:
        return ir_is_uniform(lanes, at->operands[IR_OPERAND_TEXTURE]) &&
               (!at->operands[IR_OPERAND_SAMPLER] ||
                ir_is_uniform(lanes, at->operands[IR_OPERAND_SAMPLER]));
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

// A branch that few lanes take is skipped less often when there are more lanes.
static bool is_occasional_work(const struct ir_lanes *lanes, const struct ir_instruction *at) {
    return at->opcode == IR_IF && !ir_is_uniform(lanes, at->operands[0]) &&
           !lanes->constructs[at->id].is_escaped && ir_is_in_loop(at) &&
           !(cpu_region_is_cheap(at->body) && cpu_region_is_cheap(at->otherwise));
}

static bool is_long_chain(const struct cpu_program *program) {
    const struct ir_shader *shader = program->shader;
    if (program->options.target.vector_lanes < 8 || shader->stage != IR_STAGE_FRAGMENT ||
        program->options.shader.validates || shader->code->instruction_count > MOST_INSTRUCTIONS) {
        return false;
    }
    bool has_loops = false;
    uint32_t roundings = 0;
    for (const struct ir_instruction *at = shader->code->body->first; at;
         at = ir_next_in_program(at)) {
        if (!can_widen(&program->lanes, at) || is_occasional_work(&program->lanes, at)) {
            return false;
        }
        has_loops |= at->opcode == IR_LOOP;
        roundings += at->opcode == IR_FLOAT_CONVERT && at->results->type == IR_F16;
    }
    return has_loops || roundings >= MANY_ROUNDINGS;
}

void cpu_choose_lane_count(struct cpu_program *program) {
    program->is_staggered = is_long_chain(program);
    bool is_wide = program->is_staggered && program->options.target.vector_lanes >= 16;
    program->lane_count = is_wide ? 2 * IR_LANE_COUNT : IR_LANE_COUNT;
}
