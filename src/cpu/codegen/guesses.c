// Guesses how the lanes' addresses lie where that cannot be proved.
//
// An index that is computed from the thread's position nearly always moves by one element from lane
// to lane, or not at all, even if it was clamped, or divided by a width known only at run time.
// Testing for that costs far less than a gather. An index that was read from memory is left alone.
#include "cpu/codegen/address.h"

static bool mark(bool *is_data, const struct ir_value *value, const struct ir_value *source) {
    bool is_new = source && !ir_is_constant(source) && is_data[source->id] && !is_data[value->id];
    is_data[value->id] |= is_new;
    return is_new;
}

// Returns whether anything more was found to depend on data.
static bool spread(struct cpu_emitter *e, const struct ir_instruction *at) {
    bool has_grown = false;
    for (uint32_t i = 0; i < at->operand_count; i++) {
        const struct ir_value *receiver = cpu_is_arithmetic(at->opcode) ? at->results
                                          : at->opcode == IR_BREAK      ? &at->target->results[i]
                                          : at->opcode == IR_CONTINUE   ? &at->target->parameters[i]
                                          : at->opcode == IR_LOOP       ? &at->parameters[i]
                                                                        : NULL;
        has_grown |= receiver && mark(e->is_data, receiver, at->operands[i]);
    }
    return has_grown;
}

static void find_data(struct cpu_emitter *e) {
    const struct ir_code *code = e->shader->code;
    e->is_data = ARENA_ARRAY(e->b->arena, bool, code->value_count);
    for (const struct ir_instruction *at = code->body->first; at; at = ir_next_in_program(at)) {
        bool is_computed = ir_opcode_is(at->opcode, IR_PURE | IR_CONSTRUCT);
        for (uint32_t i = 0; i < at->result_count && !is_computed; i++) {
            e->is_data[at->results[i].id] = !e->lanes.patterns[at->results[i].id];
        }
    }
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (const struct ir_instruction *at = code->body->first; at; at = ir_next_in_program(at)) {
            has_grown |= spread(e, at);
        }
    }
}

// Each row of threads starts anywhere, and goes on in steps of `step` bytes.
static struct ir_lane_pattern rows_of(uint32_t row_length, uint32_t step) {
    struct ir_lane_pattern pattern = {
        .class_count = IR_LANE_COUNT / row_length,
        .wrapping = IR_LANES_MAY_WRAP_UNEQUALLY, // So that every lane is checked.
    };
    for (uint32_t lane = 0; lane < IR_LANE_COUNT; lane++) {
        pattern.class_of[lane] = lane / row_length;
        pattern.offset[lane] = (int64_t)(lane % row_length) * step;
    }
    return pattern;
}

uint32_t cpu_guess_patterns(struct cpu_emitter *e, const struct cpu_address *address,
                            struct ir_lane_pattern guesses[CPU_MAX_GUESSES]) {
    uint32_t row_length = e->program->options.layout.row_length;
    if (row_length < IR_LANE_COUNT / CPU_MAX_RUNS || address->pattern ||
        address->terms.count == 0 || address->space == IR_THREAD_POINTER ||
        e->access_count > CPU_MANY_ACCESSES) {
        return 0;
    }
    if (!e->is_data) {
        find_data(e);
    }
    uint32_t step = UINT32_MAX;
    ARRAY_FOR_EACH(term, &address->terms) {
        if (e->is_data[term->index->id]) {
            return 0;
        }
        step = MINIMUM(step, MAXIMUM(term->stride, address->length));
    }
    guesses[0] = rows_of(row_length, step);
    guesses[1] = rows_of(row_length, 0);
    return address->instruction->opcode == IR_LOAD ? 2 : 1;
}
