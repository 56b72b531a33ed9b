// Finds the variable or binding that each pointer came from, through loops and branches too.
#include "ir/lanes.h"

struct search {
    const struct ir_instruction **origins;
    bool *is_seen; // By value id. A value not seen yet takes the first origin that reaches it.
    bool changed;
};

bool ir_is_same_origin(const struct ir_instruction *a, const struct ir_instruction *b) {
    return a == b || (a && b && a->opcode == b->opcode && a->opcode != IR_LOCAL &&
                      a->immediate.bits == b->immediate.bits);
}

static void offer(struct search *search, const struct ir_value *value,
                  const struct ir_instruction *origin) {
    const struct ir_instruction **known = &search->origins[value->id];
    if (!search->is_seen[value->id]) {
        search->is_seen[value->id] = true;
        *known = origin;
    } else if (*known && !ir_is_same_origin(*known, origin)) {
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
        pass_on(search, at->results, at->operands, 1);
        break;
    case IR_SELECT:
        pass_on(search, at->results, at->operands + 1, 1);
        pass_on(search, at->results, at->operands + 2, 1);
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

void ir_find_origins(struct arena *arena, const struct ir_shader *shader, struct ir_lanes *lanes) {
    uint32_t count = shader->code->value_count;
    lanes->origins = ARENA_ARRAY(arena, const struct ir_instruction *, count);
    struct search search = {lanes->origins, ARENA_ARRAY(arena, bool, count), true};
    while (search.changed) {
        search.changed = false;
        for (const struct ir_instruction *at = shader->code->body->first; at;
             at = ir_next_in_program(at)) {
            visit(&search, at);
        }
    }
}
