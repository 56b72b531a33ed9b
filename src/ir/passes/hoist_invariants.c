// Computes before a loop what is the same in every iteration. The builder then finds it again when
// the loop's own copy is emitted. What sits under an `if` stays, since it may never be needed.
#include "ir/passes/passes.h"

#include "ir/passes/rewrite.h"

struct hoister {
    struct ir_rewriter rewriter;
    bool *is_hoisted; // By instruction.
};

static bool is_invariant(const struct hoister *hoister, const struct ir_instruction *instruction,
                         const struct ir_instruction *loop) {
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        const struct ir_value *operand = instruction->operands[i];
        if (ir_is_made_inside(operand, loop) && !hoister->is_hoisted[operand->definition->id]) {
            return false;
        }
    }
    return true;
}

static void hoist_from(struct hoister *hoister, const struct ir_region *region,
                       const struct ir_instruction *loop) {
    IR_FOR_EACH(old, region) {
        if (old->opcode == IR_BLOCK || old->opcode == IR_LOOP) {
            hoist_from(hoister, old->body, loop);
        } else if (ir_can_speculate(old) && is_invariant(hoister, old, loop)) {
            hoister->rewriter.builder.position = old->position;
            ir_rewrite_copy(&hoister->rewriter, old);
            hoister->is_hoisted[old->id] = true;
            hoister->rewriter.has_changed = true;
        }
    }
}

// A quick test for skipping the pass: if anything can be hoisted from a loop, then some instruction
// in it has only operands from outside.
static bool can_leave_loop(const struct ir_instruction *instruction) {
    const struct ir_instruction *loop = instruction->region->owner;
    while (loop && loop->opcode == IR_BLOCK) {
        loop = loop->region->owner;
    }
    bool can_leave = loop && loop->opcode == IR_LOOP && ir_can_speculate(instruction);
    for (uint32_t i = 0; can_leave && i < instruction->operand_count; i++) {
        can_leave = !ir_is_made_inside(instruction->operands[i], loop);
    }
    return can_leave;
}

static void visit(struct ir_rewriter *rewriter, const struct ir_instruction *old) {
    if (old->opcode == IR_LOOP) {
        hoist_from((struct hoister *)rewriter, old->body, old);
        rewriter->builder.position = old->position;
    }
    ir_rewrite_copy(rewriter, old);
}

bool ir_hoist_invariants(struct ir_shader *shader) {
    struct hoister hoister = {
        .rewriter = {.shader = shader, .visit = visit},
        .is_hoisted = IR_TABLE_BY_INSTRUCTION(shader, bool),
    };
    return ir_rewrite_if_any(&hoister.rewriter, can_leave_loop);
}
