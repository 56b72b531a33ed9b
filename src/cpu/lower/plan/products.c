// Chooses how products of SIMD-group matrices are carried out.
//
// Two products with the same left matrix go together, and share its broadcasts. With narrow
// registers a tile's sums live in memory anyway, and its products in line would be more code than
// the processor can keep decoded, so there they call a subroutine.
#include "cpu/lower/passes.h"

enum {
    FURTHEST_PARTNER = 64, // Instructions.
    MOST_IN_MEMORY = 1024, // Products. Their matrices take room on the stack.
};

static bool uses_results(const struct ir_instruction *user, const struct ir_instruction *at) {
    for (uint32_t i = 0; i < user->operand_count; i++) {
        if (user->operands[i] == &at->results[0] || user->operands[i] == &at->results[1]) {
            return true;
        }
    }
    return false;
}

// The next product, if it has the same left matrix and `at` can wait until then. Else NULL.
static const struct ir_instruction *find_partner(const struct ir_instruction *at) {
    const struct ir_instruction *next = at->next;
    for (int i = 0; i < FURTHEST_PARTNER && !uses_results(next, at); i++, next = next->next) {
        if (next->opcode == IR_MATRIX_MULTIPLY_ADD) {
            bool shares_left = next->operands[CPU_LEFT] == at->operands[CPU_LEFT] &&
                               next->operands[CPU_LEFT + 1] == at->operands[CPU_LEFT + 1];
            return shares_left ? next : NULL;
        }
        if (!ir_opcode_is(next->opcode, IR_PURE) && next->opcode != IR_LOAD &&
            !cpu_is_check(next->opcode) && next->opcode != IR_LOAD_SPAN &&
            next->opcode != IR_RESTORE) {
            return NULL;
        }
    }
    return NULL;
}

void cpu_plan_products(struct cpu_program *program) {
    program->products = ARENA_ARRAY(&program->arena, const struct cpu_products *,
                                    program->shader->code->instruction_count);
    uint32_t count = 0;
    CPU_FOR_EACH_INSTRUCTION(at, program) {
        if (at->opcode != IR_MATRIX_MULTIPLY_ADD || program->products[at->id]) {
            continue;
        }
        const struct ir_instruction *partner = find_partner(at);
        struct cpu_products products = {{at, partner}, partner ? 2 : 1};
        count += products.count;
        products.are_in_memory =
            program->options.target.vector_lanes <= CPU_MATRIX_SIDE && count <= MOST_IN_MEMORY;
        program->products[(partner ? partner : at)->id] =
            arena_copy(&program->arena, &products, sizeof products);
    }
}
