// Finds the instructions that all lanes of a SIMD-group are certain to run together.
#include "cpu/lower/passes.h"

// Adds a stretch of instruction ids to a table of differences. A NULL `last` is the shader's end.
static void add_stretch(int32_t *steps, const struct ir_instruction *first,
                        const struct ir_instruction *last) {
    const struct ir_instruction *after = last ? ir_next_outside(last) : NULL;
    steps[first->id]++;
    if (after) {
        steps[after->id]--;
    }
}

// Lanes that break or continue without the others are missing until the target ends, in later
// iterations of loops too.
static void add_departure(int32_t *steps, const struct ir_lanes *lanes,
                          const struct ir_instruction *at) {
    const struct ir_instruction *first = at;
    bool others_stay = false;
    for (const struct ir_instruction *around = at->region->owner; around;
         around = around->region->owner) {
        first = around->opcode == IR_LOOP ? around : first;
        if (around == at->target) {
            break;
        }
        others_stay |= lanes->constructs[around->id].is_divergent;
    }
    if (others_stay) {
        add_stretch(steps, first, at->target);
    }
}

const bool *cpu_find_converged(struct cpu_program *program, const struct ir_lanes *lanes) {
    struct ir_shader *shader = program->shader;
    int32_t *steps = IR_TABLE_BY_INSTRUCTION(shader, int32_t);
    CPU_FOR_EACH_INSTRUCTION(at, program) {
        if (at->opcode == IR_FUNCTION ||
            (at->opcode == IR_IF && lanes->constructs[at->id].is_divergent)) {
            add_stretch(steps, at, at);
        } else if (at->opcode == IR_BREAK || at->opcode == IR_RETURN) {
            add_departure(steps, lanes, at);
        }
    }
    bool *is_converged = IR_TABLE_BY_INSTRUCTION(shader, bool);
    int32_t depth = !program->options.layout.is_full;
    for (uint32_t id = 0; id < shader->code->instruction_count; id++) {
        depth += steps[id];
        is_converged[id] = depth == 0;
    }
    return is_converged;
}
