// Removes what no effect depends on.
//
// Deleting unused values one by one would keep a loop parameter that only feeds itself. So this
// starts from the effects and marks what they need, through breaks and back edges. A loop always
// stays, since one that never ends is a bug that the watchdog should show.
#include "ir/passes/passes.h"

#include "ir/passes/rewrite.h"

struct liveness {
    struct ir_rewriter rewriter;
    bool *values;
    bool *instructions;
    ARRAY(const struct ir_value *) pending;
};

static void mark_value(struct liveness *liveness, const struct ir_value *value) {
    if (value && !ir_is_constant(value) && !liveness->values[value->id]) {
        liveness->values[value->id] = true;
        ARRAY_PUSH(&liveness->rewriter.shader->scratch, &liveness->pending, value);
    }
}

// Also marks the constructs around it.
static void mark_instruction(struct liveness *liveness, const struct ir_instruction *instruction) {
    for (; instruction && !liveness->instructions[instruction->id];
         instruction = instruction->region->owner) {
        liveness->instructions[instruction->id] = true;
        bool only_passes_on = instruction->opcode == IR_LOOP || instruction->target;
        for (uint32_t i = 0; !only_passes_on && i < instruction->operand_count; i++) {
            mark_value(liveness, instruction->operands[i]);
        }
    }
}

static void mark_sources(struct liveness *liveness, const struct ir_value *value) {
    const struct ir_instruction *definition = value->definition;
    mark_instruction(liveness, definition);
    if (value->kind == IR_VALUE_PARAMETER) {
        ptrdiff_t index = value - definition->parameters;
        mark_value(liveness, definition->operands[index]);
        if (definition->body->last->opcode == IR_CONTINUE) {
            mark_value(liveness, definition->body->last->operands[index]);
        }
        return;
    }
    for (const struct ir_instruction *exit = definition->earlier_break; exit;
         exit = exit->earlier_break) {
        mark_value(liveness, exit->operands[value - definition->results]);
        mark_instruction(liveness, exit);
    }
}

static bool is_root(const struct ir_instruction *instruction) {
    if (instruction->opcode == IR_BREAK) {
        return instruction->target != instruction->region->owner;
    }
    return instruction->opcode == IR_LOOP || instruction->opcode == IR_RETURN ||
           instruction->opcode == IR_FUNCTION || ir_opcode_is(instruction->opcode, IR_HAS_EFFECT);
}

static void mark_roots(struct liveness *liveness) {
    struct ir_shader *shader = liveness->rewriter.shader;
    const uint32_t *call_counts =
        ir_has_functions(shader->code) ? ir_count_calls(&shader->scratch, shader->code) : NULL;
    for (const struct ir_instruction *at = shader->code->body->first; at;) {
        if (call_counts && at->opcode == IR_FUNCTION && call_counts[at->id] == 0) {
            at = at->next;
            continue;
        }
        if (is_root(at)) {
            mark_instruction(liveness, at);
        }
        for (uint32_t i = 0; at->opcode == IR_FUNCTION && i < at->result_count; i++) {
            mark_value(liveness, &at->results[i]);
        }
        at = ir_next_in_program(at);
    }
}

static void visit(struct ir_rewriter *rewriter, const struct ir_instruction *old) {
    const struct liveness *liveness = (struct liveness *)rewriter;
    if (liveness->instructions[old->id] || ir_opcode_is(old->opcode, IR_TERMINATOR)) {
        ir_rewrite_copy(rewriter, old);
    } else {
        rewriter->has_changed = true;
    }
}

// Whether copying would drop the instruction, or some part of it.
static bool has_dead_part(const struct liveness *liveness, const struct ir_instruction *at) {
    if (ir_opcode_is(at->opcode, IR_TERMINATOR)) {
        return false;
    }
    bool has_dead =
        !liveness->instructions[at->id] || (at->opcode == IR_IF && ir_is_constant(at->operands[0]));
    for (uint32_t i = 0; at->body && i < at->result_count; i++) {
        has_dead |= !liveness->values[at->results[i].id];
    }
    if (at->opcode != IR_LOOP) {
        return has_dead;
    }
    has_dead |= at->body->last->opcode != IR_CONTINUE;
    for (uint32_t i = 0; i < at->operand_count; i++) {
        has_dead |= !ir_rewrite_keeps_parameter(&liveness->rewriter, at, i);
    }
    return has_dead;
}

bool ir_remove_dead_code(struct ir_shader *shader) {
    struct liveness liveness = {
        .rewriter = {.shader = shader, .visit = visit},
        .values = IR_TABLE_BY_VALUE(shader, bool),
        .instructions = IR_TABLE_BY_INSTRUCTION(shader, bool),
    };
    mark_roots(&liveness);
    while (liveness.pending.count > 0) {
        mark_sources(&liveness, liveness.pending.items[--liveness.pending.count]);
    }
    liveness.rewriter.is_live = liveness.values;
    for (const struct ir_instruction *at = shader->code->body->first; at;
         at = ir_next_in_program(at)) {
        if (has_dead_part(&liveness, at)) {
            return ir_rewrite(&liveness.rewriter);
        }
    }
    arena_release(&shader->scratch);
    return false;
}
