// Finds which buffers a kernel may write, and the loops in which it may wait for other threads.
#include "cpu/lower/analysis/sharing.h"

#include "cpu/lower/passes.h"

// ---- Waiting

// Whether the instruction reads what other threads may change, and need not change anything itself.
// An atomic increment does not poll, nor does a compare-and-exchange that is retried with the value
// that it found.
static bool polls(const struct ir_instruction *at, const struct ir_instruction *loop) {
    if (at->opcode == IR_LOAD) {
        return at->immediate.access.is_volatile && at->operands[0]->type != IR_THREAD_POINTER;
    }
    if ((at->opcode != IR_ATOMIC && at->opcode != IR_TEXTURE_ATOMIC) || !at->result_count) {
        return false;
    }
    bool is_texel = at->opcode == IR_TEXTURE_ATOMIC;
    struct ir_value *const *values = at->operands + (is_texel ? IR_OPERAND_VALUE : 1);
    switch (is_texel ? at->immediate.texture.atomic : at->immediate.atomic) {
    case IR_OPERATION_LOAD:
    case IR_OPERATION_EXCHANGE:
        return true;
    case IR_OPERATION_COMPARE_EXCHANGE:
        return !ir_is_made_inside(values[1], loop);
    case IR_OPERATION_ADD:
    case IR_OPERATION_SUBTRACT:
        return ir_is_constant(values[0]) && values[0]->bits == 0;
    default:
        return !ir_is_made_inside(values[0], loop);
    }
}

struct search {
    const struct ir_instruction *loop;
    uint32_t *marks; // By value: the loop's id plus 1, if it depends on a poll in that loop.
    bool has_grown;
    bool decides; // Such a value decides a branch of the loop itself, or goes to other threads.
};

static bool is_marked(const struct search *search, const struct ir_value *value) {
    return value && search->marks[value->id] == search->loop->id + 1;
}

static void mark(struct search *search, const struct ir_value *value) {
    search->has_grown |= !is_marked(search, value);
    search->marks[value->id] = search->loop->id + 1;
}

static bool is_in_inner_loop(const struct search *search, const struct ir_instruction *at) {
    while (at->opcode != IR_LOOP) {
        at = at->region->owner;
    }
    return at != search->loop;
}

static void follow(struct search *search, const struct ir_instruction *at) {
    const struct ir_value *receivers = cpu_receivers_of(at);
    bool depends = polls(at, search->loop);
    for (uint32_t i = 0; i < at->operand_count; i++) {
        if (is_marked(search, at->operands[i]) && receivers) {
            mark(search, &receivers[i]);
        }
        depends |= is_marked(search, at->operands[i]) && !receivers;
    }
    for (uint32_t i = 0; depends && i < at->result_count; i++) {
        mark(search, &at->results[i]);
    }
    if (depends && at->opcode == IR_IF) {
        search->decides |= !is_in_inner_loop(search, at);
        // The results of the constructs around it may depend on the way that it went.
        for (const struct ir_instruction *around = at; around != search->loop;
             around = around->region->owner) {
            for (uint32_t i = 0; i < around->result_count; i++) {
                mark(search, &around->results[i]);
            }
        }
    }
    search->decides |=
        depends && at->opcode == IR_STORE && at->operands[0]->type == IR_THREADGROUP_POINTER;
}

const bool *cpu_find_waiting_loops(struct arena *arena, const struct ir_shader *kernel) {
    const struct ir_code *code = kernel->code;
    bool *waits = NULL;
    uint32_t *marks = NULL;
    for (const struct ir_instruction *loop = ir_entry_of(code); loop;
         loop = ir_next_in_program(loop)) {
        if (loop->opcode != IR_LOOP) {
            continue;
        }
        marks = marks ? marks : ARENA_ARRAY(arena, uint32_t, code->value_count);
        struct search search = {loop, marks, .has_grown = true};
        while (search.has_grown && !search.decides) {
            search.has_grown = false;
            CPU_FOR_EACH_WITHIN(at, loop) {
                follow(&search, at);
            }
        }
        if (search.decides) {
            waits = waits ? waits : ARENA_ARRAY(arena, bool, code->instruction_count);
            waits[loop->id] = true;
        }
    }
    return waits;
}

// ---- The whole kernel

static uint32_t bit_of(const struct ir_shader *kernel, const struct ir_instruction *binding) {
    return 1U << kernel->bindings.items[binding->immediate.slot.index].index;
}

static bool is_used_atomic(const struct ir_value *value) {
    const struct ir_instruction *atomic = value ? ir_defined_by(value, IR_ATOMIC) : NULL;
    return atomic ? atomic->operands[0]->type == IR_DEVICE_POINTER
                  : value && ir_defined_by(value, IR_TEXTURE_ATOMIC);
}

struct cpu_sharing cpu_find_sharing(struct arena *arena, const struct ir_shader *kernel) {
    struct cpu_sharing sharing = {.may_wait = cpu_find_waiting_loops(arena, kernel) != NULL};
    struct ir_origins origins = ir_find_origins(arena, kernel);
    uint32_t escaping = 0;
    bool writes_through_any = false;
    for (const struct ir_instruction *at = kernel->code->body->first; at;
         at = ir_next_in_program(at)) {
        bool writes = at->opcode == IR_STORE ||
                      (at->opcode == IR_ATOMIC && at->immediate.atomic != IR_OPERATION_LOAD);
        if (writes && at->operands[0]->type == IR_DEVICE_POINTER) {
            const struct ir_instruction *origin = origins.of_value[at->operands[0]->id];
            sharing.written_buffers |= origin ? bit_of(kernel, origin) : 0;
            writes_through_any |= !origin;
        } else if (at->opcode == IR_TEXTURE_WRITE || at->opcode == IR_TEXTURE_ATOMIC) {
            sharing.writes_unknown |= !ir_defined_by(at->operands[IR_OPERAND_TEXTURE], IR_BINDING);
        } else if (at->opcode == IR_BINDING && at->results->type == IR_DEVICE_POINTER &&
                   origins.escapes[at->id]) {
            escaping |= bit_of(kernel, at);
        }
        sharing.may_hand_over |= at->opcode == IR_FENCE;
        for (uint32_t i = 0; i < at->operand_count; i++) {
            sharing.may_hand_over |= is_used_atomic(at->operands[i]);
        }
    }
    sharing.written_buffers |= writes_through_any ? escaping : 0;
    sharing.writes_unknown |= writes_through_any;
    return sharing;
}
