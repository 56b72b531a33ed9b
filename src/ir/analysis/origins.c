// Finds the variable or binding that each pointer came from, through loops and branches too.
#include "ir/analysis/origins.h"

struct search {
    const struct ir_instruction **origins;
    bool *is_seen; // By value id. A value not seen yet takes the first origin that reaches it.
    bool changed;
};

static bool is_same_origin(const struct ir_instruction *a, const struct ir_instruction *b) {
    return a == b || (a && b && a->opcode == b->opcode && a->opcode != IR_LOCAL &&
                      a->immediate.bits == b->immediate.bits);
}

static void offer(struct search *search, const struct ir_value *value,
                  const struct ir_instruction *origin) {
    const struct ir_instruction **known = &search->origins[value->id];
    if (!search->is_seen[value->id]) {
        search->is_seen[value->id] = true;
        *known = origin;
    } else if (*known && !is_same_origin(*known, origin)) {
        *known = NULL;
        search->changed = true;
    }
}

static void pass_on(struct search *search, const struct ir_value *to, struct ir_value *const *from,
                    uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (ir_is_pointer(to[i].type)) {
            offer(search, &to[i], search->origins[from[i]->id]);
        }
    }
}

static void visit(struct search *search, const struct ir_instruction *at) {
    switch (at->opcode) {
    case IR_LOCAL:
    case IR_GLOBAL:
    case IR_BINDING:
        offer(search, at->results, at->operand_count ? NULL : at);
        break;
    case IR_OFFSET:
    case IR_INDEX:
    case IR_ASSUME_INSIDE:
    case IR_RESTORE:
    case IR_SLICE:
        pass_on(search, at->results, at->operands, 1);
        break;
    case IR_SELECT:
        pass_on(search, at->results, at->operands + 1, 1);
        pass_on(search, at->results, at->operands + 2, 1);
        break;
    case IR_SAVE:
        pass_on(search, at->operands[0], at->operands + 1, 1);
        break;
    case IR_LOOP:
        pass_on(search, at->parameters, at->operands, at->operand_count);
        break;
    case IR_CONTINUE:
        pass_on(search, at->target->parameters, at->operands, at->operand_count);
        break;
    case IR_BREAK:
        pass_on(search, at->target->results, at->operands, at->operand_count);
        break;
    default:
        break;
    }
}

static void note_escapes(struct ir_origins origins, const struct ir_instruction *at) {
    bool keeps_offset = at->opcode == IR_LOAD || at->opcode == IR_STORE || at->opcode == IR_OFFSET;
    for (uint32_t i = keeps_offset; i < at->operand_count; i++) {
        const struct ir_instruction *origin =
            at->operands[i] ? origins.of_value[at->operands[i]->id] : NULL;
        if (origin) {
            origins.escapes[origin->id] |= i > 0 || !ir_follows_pointer(at->opcode);
            origins.is_indexed[origin->id] = true;
        }
    }
}

struct ir_origins ir_find_origins(struct arena *arena, const struct ir_shader *shader) {
    const struct ir_code *code = shader->code;
    struct ir_origins origins = {
        ARENA_ARRAY(arena, const struct ir_instruction *, code->value_count),
        ARENA_ARRAY(arena, bool, code->instruction_count),
        ARENA_ARRAY(arena, bool, code->instruction_count),
    };
    struct search search = {origins.of_value, ARENA_ARRAY(arena, bool, code->value_count), true};
    while (search.changed) {
        search.changed = false;
        for (const struct ir_instruction *at = code->body->first; at; at = ir_next_in_program(at)) {
            visit(&search, at);
        }
    }
    for (const struct ir_instruction *at = code->body->first; at; at = ir_next_in_program(at)) {
        note_escapes(origins, at);
    }
    return origins;
}
