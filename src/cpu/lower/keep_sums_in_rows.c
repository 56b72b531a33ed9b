// Gives the addend and the result of every matrix product the layout in which it is worked out.
//
// The shader's layout scatters a row over the lanes. A sum that goes from product to product, and
// round a loop, would be shuffled there and back each time. Here it stays in the order of rows, and
// is shuffled only where something else uses it.
#include "cpu/lower/passes.h"

#include "ir/interface/matrix_layout.h"

struct keeper {
    struct ir_rewriter rewriter;
    const struct cpu_program *program;
    // By old value: both values of the matrix that it is part of, if that is kept in rows.
    const struct ir_value *(*pairs)[2];
};

// ---- Which values are kept in rows

static bool is_pair(const struct keeper *keeper, const struct ir_value *first,
                    const struct ir_value *second) {
    return keeper->pairs[first->id][0] == first && keeper->pairs[first->id][1] == second;
}

static void make_pair(struct keeper *keeper, const struct ir_value *first,
                      const struct ir_value *second) {
    keeper->pairs[first->id][0] = keeper->pairs[second->id][0] = first;
    keeper->pairs[first->id][1] = keeper->pairs[second->id][1] = second;
}

// The index of the operand at which a jump passes a value, or -1 unless it passes it exactly once.
static int only_place_of(const struct ir_instruction *jump, const struct ir_value *value) {
    int place = -1;
    for (uint32_t i = 0; i < jump->operand_count; i++) {
        if (jump->operands[i] == value) {
            place = place == -1 ? (int)i : -2;
        }
    }
    return MAXIMUM(place, -1);
}

// `jumps` is a loop's CONTINUE, or the newest of a construct's BREAKs.
static void pair_receivers(struct keeper *keeper, const struct ir_instruction *jumps,
                           const struct ir_value *receivers) {
    for (uint32_t i = 0; i < jumps->operand_count; i++) {
        const struct ir_value *const *pair = keeper->pairs[jumps->operands[i]->id];
        int other = pair[0] == jumps->operands[i] ? only_place_of(jumps, pair[1]) : -1;
        bool holds = other >= 0;
        for (const struct ir_instruction *jump = jumps; jump && holds; jump = jump->earlier_break) {
            holds = is_pair(keeper, jump->operands[i], jump->operands[other]) &&
                    only_place_of(jump, jump->operands[i]) >= 0 &&
                    only_place_of(jump, jump->operands[other]) >= 0;
        }
        if (holds) {
            make_pair(keeper, &receivers[i], &receivers[other]);
        }
    }
}

// In a divergent construct, lanes that went different ways would each keep their own elements, so
// its values keep the shader's layout.
static bool find_pairs(struct keeper *keeper, const struct ir_region *region) {
    bool has_products = false;
    IR_FOR_EACH(at, region) {
        if (at->opcode == IR_MATRIX_MULTIPLY_ADD) {
            make_pair(keeper, &at->results[0], &at->results[1]);
            has_products = true;
        }
        has_products |= at->body && find_pairs(keeper, at->body);
        has_products |= at->otherwise && find_pairs(keeper, at->otherwise);
        if (!at->body || keeper->program->lanes.constructs[at->id].is_divergent) {
            continue;
        }
        if (at->body->last->opcode == IR_CONTINUE) {
            pair_receivers(keeper, at->body->last, at->parameters);
        }
        if (at->earlier_break &&
            (at->opcode == IR_LOOP || at->opcode == IR_IF || at->opcode == IR_BLOCK)) {
            pair_receivers(keeper, at->earlier_break, at->results);
        }
    }
    return has_products;
}

// ---- Shuffling between the layouts

// Some bits of the lane's number, moved: `(lane & mask) << shift`, where a negative shift goes
// right.
static struct ir_value *lane_bits(struct ir_builder *builder, uint32_t mask, int shift) {
    struct ir_value *lane =
        ir_slot(builder, IR_BUILTIN, IR_I32, IR_BUILTIN_THREAD_INDEX_IN_SIMDGROUP, 0);
    return ir_binary(builder, shift < 0 ? IR_SHIFT_RIGHT_UNSIGNED : IR_SHIFT_LEFT,
                     ir_binary(builder, IR_AND, lane, ir_constant(builder, IR_I32, mask)),
                     ir_constant(builder, IR_I32, shift < 0 ? -shift : shift));
}

static struct ir_value *shuffle(struct ir_builder *builder, struct ir_value *value,
                                struct ir_value *source) {
    return ir_compute(builder, IR_SIMD_SHUFFLE, IR_F32,
                      (union ir_immediate){.bits = IR_SHUFFLE_OF_MATRIX},
                      (struct ir_value *[]){value, source}, 2);
}

static struct ir_value *shuffle_either(struct ir_builder *builder, struct ir_value *const pair[2],
                                       uint32_t choosing_bit, struct ir_value *source) {
    struct ir_value *takes_second =
        ir_binary(builder, IR_NOT_EQUAL, lane_bits(builder, choosing_bit, 0),
                  ir_constant(builder, IR_I32, 0));
    return ir_select(builder, takes_second, shuffle(builder, pair[1], source),
                     shuffle(builder, pair[0], source));
}

// Lane l of value `half` wants row 4 * half + l / 8 and column l % 8. See
// ir/interface/matrix_layout.h.
static struct ir_value *to_rows(struct ir_builder *builder, struct ir_value *const pair[2],
                                uint32_t half) {
    if (pair[0] == pair[1] && ir_is_constant(pair[0])) {
        return pair[0];
    }
    struct ir_value *source =
        ir_binary(builder, IR_OR, lane_bits(builder, 0x18, -2), lane_bits(builder, 4, 1));
    source = ir_binary(builder, IR_OR, source, lane_bits(builder, 2, -1));
    source = ir_binary(builder, IR_OR, source, ir_constant(builder, IR_I32, half ? 16 : 0));
    return shuffle_either(builder, pair, 1, source);
}

static struct ir_value *from_rows(struct ir_builder *builder, struct ir_value *const rows[2],
                                  uint32_t half) {
    struct ir_value *source =
        ir_binary(builder, IR_OR, lane_bits(builder, 6, 2), lane_bits(builder, 8, -1));
    source = ir_binary(builder, IR_OR, source, lane_bits(builder, 1, 1));
    source = ir_binary(builder, IR_OR, source, ir_constant(builder, IR_I32, half));
    return shuffle_either(builder, rows, 16, source);
}

// ---- Rewriting

static struct ir_value *in_shader_layout(struct keeper *keeper, const struct ir_value *value) {
    struct ir_rewriter *rewriter = &keeper->rewriter;
    if (!value || !keeper->pairs[value->id][0]) {
        return ir_rewritten(rewriter, value);
    }
    const struct ir_value *const *pair = keeper->pairs[value->id];
    struct ir_value *rows[] = {ir_rewritten(rewriter, pair[0]), ir_rewritten(rewriter, pair[1])};
    return from_rows(&rewriter->builder, rows, value == pair[1]);
}

static struct ir_value *in_rows(struct keeper *keeper, const struct ir_value *first,
                                const struct ir_value *second, uint32_t half) {
    if (is_pair(keeper, first, second)) {
        return ir_rewritten(&keeper->rewriter, half ? second : first);
    }
    struct ir_value *pair[] = {in_shader_layout(keeper, first), in_shader_layout(keeper, second)};
    return to_rows(&keeper->rewriter.builder, pair, half);
}

static struct ir_value *operand_for(struct keeper *keeper, const struct ir_instruction *old,
                                    uint32_t index) {
    if (old->opcode == IR_MATRIX_MULTIPLY_ADD && index >= CPU_ADDEND) {
        return in_rows(keeper, old->operands[CPU_ADDEND], old->operands[CPU_ADDEND + 1], index % 2);
    }
    const struct ir_value *receivers = cpu_receivers_of(old);
    const struct ir_value *const *pair = receivers ? keeper->pairs[receivers[index].id] : NULL;
    if (pair && pair[0]) {
        return in_rows(keeper, old->operands[pair[0] - receivers],
                       old->operands[pair[1] - receivers], pair[1] == &receivers[index]);
    }
    return in_shader_layout(keeper, old->operands[index]);
}

static void visit(struct ir_rewriter *rewriter, const struct ir_instruction *old) {
    struct keeper *keeper = (struct keeper *)rewriter;
    struct ir_value **own = ir_rewritten_operands(rewriter, old);
    struct ir_value **operands = ir_rewritten_operands(rewriter, old);
    for (uint32_t i = 0; i < old->operand_count; i++) {
        operands[i] = operand_for(keeper, old, i);
    }
    if (old->opcode == IR_LOOP) {
        ir_rewrite_copy_loop(rewriter, old, operands);
    } else if (old->opcode == IR_MATRIX_MULTIPLY_ADD) {
        struct ir_instruction *product = ir_emit(&rewriter->builder, old->opcode, old->immediate,
                                                 operands, old->operand_count, IR_F32, 2);
        rewriter->values[old->results[0].id] = &product->results[0];
        rewriter->values[old->results[1].id] = &product->results[1];
    } else {
        // Copying an instruction looks its operands up in the rewriter, so they are mapped to their
        // shuffled forms for the copy, and then mapped back.
        for (int is_done = 0; is_done < 2; is_done++) {
            for (uint32_t i = 0; i < old->operand_count; i++) {
                if (old->operands[i]) {
                    rewriter->values[old->operands[i]->id] = is_done ? own[i] : operands[i];
                }
            }
            if (!is_done) {
                ir_rewrite_copy(rewriter, old);
            }
        }
    }
}

void cpu_keep_sums_in_rows(struct cpu_program *program) {
    struct ir_shader *shader = program->shader;
    struct keeper keeper = {
        .rewriter = {.shader = shader, .visit = visit},
        .program = program,
        .pairs = arena_allocate(&shader->scratch, shader->code->value_count, sizeof *keeper.pairs),
    };
    if (find_pairs(&keeper, shader->code->body)) {
        cpu_rewrite(program, &keeper.rewriter);
    }
}
