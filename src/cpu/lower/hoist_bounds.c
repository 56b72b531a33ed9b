// Loop versioning: checks the accesses of a short counted loop once, before it.
//
// An address that moves by the same step in every iteration is inside its object throughout if it
// is in the first iteration and the last, and no index wraps between them. Where that test passes,
// a copy of the loop runs with no checks. The original loop stays behind it, to take the iterations
// that are left over, or all of them if the test fails.
//
// The copy is unrolled if a thread walks along its own row, so that its loads can be merged.
#include "cpu/lower/passes.h"

#include "cpu/lower/analysis/addresses.h"
#include "cpu/lower/analysis/counted_loops.h"
#include "ir/fold.h"

enum {
    LARGEST_UNROLLED = 256, // Instructions.
    TINY_BODY = 16,
    TINY_BODY_COPIES = 2,
    FEWEST_ITERATIONS = 8, // With fewer, the test costs more than it saves.
    ROW_BYTES = 64,        // How far a thread should get along its row in one unrolled iteration.
    MOST_COPIES = 16,
    SHORT_COPIES = 4,
};

// A value that moves by the same uniform amount in every iteration. These are values of the new
// code.
struct induction {
    struct ir_value *first;
    struct ir_value *step; // Of the value's own type, or IR_I64 for a pointer.
};

struct versioner {
    struct ir_rewriter rewriter;
    struct cpu_loop_analysis loops;
    bool takes_single_threads;    // Only loops that run one thread at a time.
    struct induction *inductions; // By value.

    // The loop being versioned.
    struct cpu_counted_loop counted;
    struct ir_value *last_iteration; // IR_I64, counted from 0.
    struct ir_value *is_safe;        // What the test has found so far.
};

// ---- The test

static struct ir_value *wide(struct versioner *v, int64_t number) {
    return ir_constant(&v->rewriter.builder, IR_I64, (uint64_t)number);
}

static struct ir_value *widen(struct versioner *v, struct ir_value *value, bool is_signed) {
    return ir_convert(&v->rewriter.builder, value, is_signed, IR_I64, is_signed);
}

static struct ir_value *apply(struct versioner *v, enum ir_opcode opcode, struct ir_value *a,
                              struct ir_value *b) {
    return ir_binary(&v->rewriter.builder, opcode, a, b);
}

static void require(struct versioner *v, struct ir_value *condition) {
    v->is_safe = apply(v, IR_AND, v->is_safe, cpu_emit_all_lanes(&v->rewriter.builder, condition));
}

static void require_31_bits(struct versioner *v, struct ir_value *number) {
    require(v, apply(v, IR_LESS_UNSIGNED, apply(v, IR_ADD, number, wide(v, INT32_MAX)),
                     wide(v, UINT32_MAX)));
}

// The step of an index once it is extended to 64 bits. It also adds to the test that the index does
// not wrap in the loop.
static struct ir_value *extended_step(struct versioner *v, struct induction index, bool is_signed) {
    struct ir_value *step = widen(v, index.step, true);
    if (index.first->type == IR_I32 && !(ir_is_constant(step) && step->bits == 0)) {
        struct ir_value *distance = apply(v, IR_MULTIPLY, step, v->last_iteration);
        require_31_bits(v, distance);
        struct ir_value *last = apply(
            v, IR_ADD, index.first, ir_convert(&v->rewriter.builder, distance, true, IR_I32, true));
        require(v, apply(v, IR_EQUAL,
                         apply(v, is_signed ? IR_LESS_SIGNED : IR_LESS_UNSIGNED, last, index.first),
                         apply(v, IR_LESS_SIGNED, distance, wide(v, 0))));
    }
    return step;
}

static struct ir_value *parameter_step(struct versioner *v, uint32_t index) {
    const struct ir_instruction *loop = v->counted.loop;
    const struct ir_instruction *advance = cpu_advance_of(&v->loops, loop, index);
    if (advance->opcode == IR_OFFSET) {
        return wide(v, advance->immediate.offset);
    }
    struct ir_value *amount =
        ir_rewritten(&v->rewriter, cpu_amount_of_advance(advance, &loop->parameters[index]));
    return advance->opcode == IR_ADD
               ? amount
               : apply(v, IR_MULTIPLY, widen(v, amount, advance->immediate.index.is_signed),
                       wide(v, advance->immediate.index.stride));
}

static struct ir_value *result_step(struct versioner *v, const struct ir_instruction *at,
                                    struct induction x, struct induction y) {
    switch (at->opcode) {
    case IR_ADD:
    case IR_SUBTRACT:
        return apply(v, at->opcode, x.step, y.step);
    case IR_MULTIPLY:
        return cpu_is_uniform_invariant(&v->loops, at->operands[1], v->counted.loop)
                   ? apply(v, IR_MULTIPLY, x.step, y.first)
                   : apply(v, IR_MULTIPLY, y.step, x.first);
    case IR_SHIFT_LEFT:
        return apply(v, IR_SHIFT_LEFT, x.step, y.first);
    case IR_TRUNCATE:
        return ir_convert(&v->rewriter.builder, x.step, true, at->results->type, true);
    case IR_OFFSET:
        return x.step;
    case IR_INDEX:
        return apply(v, IR_ADD, x.step,
                     apply(v, IR_MULTIPLY, extended_step(v, y, at->immediate.index.is_signed),
                           wide(v, at->immediate.index.stride)));
    default:
        return extended_step(v, x, at->opcode == IR_EXTEND_SIGNED);
    }
}

static struct induction induction_of(struct versioner *v, const struct ir_value *value) {
    struct ir_builder *builder = &v->rewriter.builder;
    const struct ir_instruction *loop = v->counted.loop;
    if (!ir_is_made_inside(value, loop)) {
        enum ir_type type = ir_is_pointer(value->type) ? IR_I64 : value->type;
        return (struct induction){ir_rewritten(&v->rewriter, value), ir_constant(builder, type, 0)};
    }
    struct induction *known = &v->inductions[value->id];
    if (!known->first && value->kind == IR_VALUE_PARAMETER) {
        uint32_t index = value - loop->parameters;
        known->first = ir_rewritten(&v->rewriter, loop->operands[index]);
        known->step = parameter_step(v, index);
    } else if (!known->first) {
        const struct ir_instruction *at = value->definition;
        struct induction x = induction_of(v, at->operands[0]);
        struct induction y = induction_of(v, at->operands[at->operand_count - 1]);
        known->first = ir_compute(builder, at->opcode, value->type, at->immediate,
                                  (struct ir_value *[]){x.first, y.first}, at->operand_count);
        known->step = result_step(v, at, x, y);
    }
    return *known;
}

static struct ir_value *pointer_in_iteration(struct versioner *v, struct induction pointer,
                                             struct ir_value *iteration) {
    return ir_index(&v->rewriter.builder, pointer.first,
                    apply(v, IR_MULTIPLY, iteration, pointer.step), true, 1);
}

// No index of the span's members may wrap, between them or from iteration to iteration.
static void require_whole_span(struct versioner *v, const struct cpu_span *span,
                               struct induction index) {
    struct ir_value *ends[2];
    for (int i = 0; i < 2; i++) {
        int64_t step = i ? span->greatest_index_step : span->least_index_step;
        ends[i] = apply(v, IR_ADD, index.first, ir_constant(&v->rewriter.builder, IR_I32, step));
        extended_step(v, (struct induction){ends[i], index.step}, span->is_index_signed);
    }
    require(v,
            apply(v, span->is_index_signed ? IR_LESS_SIGNED : IR_LESS_UNSIGNED, ends[0], ends[1]));
}

static void require_inside(struct versioner *v, const struct ir_instruction *access) {
    struct induction pointer = induction_of(v, access->operands[0]);
    const struct cpu_span *span = cpu_span_of(v->loops.program, access);
    if (span && span->index_stride) {
        require_whole_span(v, span, induction_of(v, access->operands[access->operand_count - 1]));
    }
    require_31_bits(v, pointer.step);
    pointer.first = ir_offset(&v->rewriter.builder, pointer.first, span ? span->displacement : 0);
    struct ir_value *ends[] = {pointer.first, pointer_in_iteration(v, pointer, v->last_iteration)};
    union ir_immediate immediate = {
        .checked = {IR_LOAD, 0, IR_I8, cpu_length_of(v->loops.program, access)}};
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        struct ir_instruction *test =
            ir_emit(&v->rewriter.builder, IR_ALL_INSIDE, immediate, &ends[i], 1, IR_BOOL, 1);
        v->is_safe = apply(v, IR_AND, v->is_safe, test->results);
    }
}

// ---- The copy

// How far the access moves in an iteration, if that keeps to bytes which no neighbouring lane
// touches.
static uint64_t step_along_row(const struct versioner *v, const struct ir_instruction *access) {
    const struct ir_value *step = v->inductions[access->operands[0]->id].step;
    const struct ir_lane_pattern *pattern =
        v->loops.program->lanes.patterns[access->operands[0]->id];
    if (!step || !ir_is_constant(step) || cpu_span_of(v->loops.program, access) ||
        step->bits == 0 || step->bits > ROW_BYTES / 4) {
        return 0;
    }
    return !pattern || cpu_gains_from_spans(v->loops.program, pattern, 2 * step->bits) ? step->bits
                                                                                       : 0;
}

static uint32_t choose_copy_count(const struct versioner *v) {
    const struct ir_instruction *loop = v->counted.loop;
    uint32_t count = v->counted.size <= TINY_BODY ? TINY_BODY_COPIES : 1;
    IR_FOR_EACH(at, loop->body) {
        uint64_t step = !cpu_is_check(at->opcode) && cpu_moves_evenly(&v->loops, at, loop)
                            ? step_along_row(v, at)
                            : 0;
        while (step && count < MOST_COPIES && 2 * step * count <= ROW_BYTES &&
               2 * count * v->counted.size <= LARGEST_UNROLLED) {
            count *= 2;
        }
    }
    return count;
}

static void copy_iteration(struct versioner *v, struct ir_value *const *trusted,
                           struct ir_value *iteration) {
    struct ir_rewriter *rewriter = &v->rewriter;
    const struct ir_instruction *loop = v->counted.loop;
    for (const struct ir_instruction *at = loop->body->first; at->next; at = at->next) {
        if (cpu_moves_evenly(&v->loops, at, loop)) {
            struct ir_value **pointer = &rewriter->values[at->operands[0]->id];
            struct ir_value *own = *pointer;
            struct induction moving = {*trusted++, induction_of(v, at->operands[0]).step};
            *pointer = pointer_in_iteration(v, moving, iteration);
            if (at->opcode != IR_CHECK_BOUNDS) {
                ir_rewrite_visit(rewriter, at);
            }
            *pointer = own;
        } else if (at != v->counted.exit) {
            ir_rewrite_visit(rewriter, at);
        }
    }
}

static void set_parameters(struct versioner *v, struct ir_value *const *values) {
    for (uint32_t i = 0; i < v->counted.loop->operand_count; i++) {
        v->rewriter.values[v->counted.loop->parameters[i].id] = values[i];
    }
}

static enum ir_type *types_of(struct versioner *v, struct ir_value *const *values, uint32_t count) {
    enum ir_type *types = ARENA_ARRAY(&v->rewriter.shader->scratch, enum ir_type, count);
    for (uint32_t i = 0; i < count; i++) {
        types[i] = values[i]->type;
    }
    return types;
}

// Emits the unchecked loop, unrolled `copy_count` times. `values` are the loop's parameters and
// then the number of the iteration. They are advanced to iteration `end`, which is a multiple of
// `copy_count` further.
static void emit_copy(struct versioner *v, struct ir_value *const *trusted, struct ir_value *end,
                      uint32_t copy_count, struct ir_value **values) {
    struct ir_builder *builder = &v->rewriter.builder;
    const struct ir_instruction *old = v->counted.loop;
    uint32_t count = old->operand_count;
    struct ir_instruction *loop =
        ir_begin_loop(builder, values, count + 1, types_of(v, values, count + 1), count + 1);
    for (uint32_t i = 0; i <= count; i++) {
        values[i] = &loop->parameters[i];
    }
    struct ir_value *iteration = values[count];
    struct ir_instruction *exit = ir_begin_if(builder, apply(v, IR_EQUAL, iteration, end), NULL, 0);
    ir_break(builder, loop, values);
    ir_end(builder, exit);
    for (uint32_t copy = 0; copy < copy_count; copy++) {
        set_parameters(v, values);
        copy_iteration(v, trusted, apply(v, IR_ADD, iteration, wide(v, copy)));
        for (uint32_t i = 0; i < count; i++) {
            values[i] = ir_rewritten(&v->rewriter, old->body->last->operands[i]);
        }
    }
    ir_rewrite_take_origin(&v->rewriter, old);
    values[count] = apply(v, IR_ADD, iteration, wide(v, copy_count));
    ir_continue(builder, loop, values);
    ir_end(builder, loop);
    for (uint32_t i = 0; i <= count; i++) {
        values[i] = &loop->results[i];
    }
}

// Emits unchecked loops that run most of `iterations`, and breaks out of `around` with the
// parameters. A loop that is unrolled many times is followed by one unrolled less, for short rows
// and for the ends of long ones.
static void emit_copies(struct versioner *v, struct ir_value *iterations,
                        struct ir_instruction *around) {
    struct ir_builder *builder = &v->rewriter.builder;
    struct arena *scratch = &v->rewriter.shader->scratch;
    const struct ir_instruction *old = v->counted.loop;
    ARRAY(struct ir_value *) trusted = {0};
    IR_FOR_EACH(at, old->body) {
        if (cpu_moves_evenly(&v->loops, at, old)) {
            ARRAY_PUSH(scratch, &trusted,
                       ir_unary(builder, IR_ASSUME_INSIDE, induction_of(v, at->operands[0]).first));
        }
    }
    struct ir_value **values = ARENA_ARRAY(scratch, struct ir_value *, old->operand_count + 1);
    for (uint32_t i = 0; i <= old->operand_count; i++) {
        values[i] =
            i < old->operand_count ? ir_rewritten(&v->rewriter, old->operands[i]) : wide(v, 0);
    }
    uint32_t count = v->takes_single_threads ? 1 : choose_copy_count(v);
    emit_copy(v, trusted.items, apply(v, IR_AND, iterations, wide(v, -(int64_t)count)), count,
              values);
    if (count >= FEWEST_ITERATIONS &&
        !(ir_is_constant(iterations) && iterations->bits % count < SHORT_COPIES)) {
        emit_copy(v, trusted.items, apply(v, IR_AND, iterations, wide(v, -SHORT_COPIES)),
                  SHORT_COPIES, values);
    }
    ir_break(builder, around, values);
}

// The trip count, without a last iteration that would take only part of a step.
static struct ir_value *count_iterations(struct versioner *v) {
    const struct cpu_counted_loop *counted = &v->counted;
    struct ir_rewriter *rewriter = &v->rewriter;
    struct ir_value *first = ir_rewritten(rewriter, counted->loop->operands[counted->counter]);
    struct ir_value *end =
        apply(v, IR_ADD, widen(v, ir_rewritten(rewriter, counted->limit), counted->is_signed),
              wide(v, counted->reaches_limit));
    struct ir_value *distance = apply(v, IR_SUBTRACT, end, widen(v, first, counted->is_signed));
    struct ir_value *step = widen(v, ir_rewritten(rewriter, counted->step), true);
    // If the step is not positive, this divides by zero, which gives 0.
    return apply(v, IR_DIVIDE_UNSIGNED, apply(v, IR_MAXIMUM_SIGNED, distance, wide(v, 0)),
                 apply(v, IR_MAXIMUM_SIGNED, step, wide(v, 0)));
}

// The test is nested in an `if`, so that no later pass can separate it from the copy that it
// guards.
static void emit_versions(struct versioner *v, const struct ir_instruction *old) {
    struct ir_rewriter *rewriter = &v->rewriter;
    struct ir_builder *builder = &rewriter->builder;
    struct ir_value **initial = ir_rewritten_operands(rewriter, old);
    enum ir_type *types = types_of(v, initial, old->operand_count);
    struct ir_value *iterations = count_iterations(v);
    struct ir_instruction *versions = ir_begin_block(builder, types, old->operand_count);
    struct ir_value *fewest = wide(v, v->takes_single_threads ? 1 : FEWEST_ITERATIONS);
    struct ir_instruction *is_long =
        ir_begin_if(builder, apply(v, IR_LESS_EQUAL_UNSIGNED, fewest, iterations), NULL, 0);
    v->last_iteration = apply(v, IR_SUBTRACT, iterations, wide(v, 1));
    v->is_safe = ir_constant(builder, IR_BOOL, true);
    IR_FOR_EACH(at, old->body) {
        if (cpu_moves_evenly(&v->loops, at, old)) {
            require_inside(v, at);
        }
    }
    struct ir_instruction *is_safe = ir_begin_if(builder, v->is_safe, NULL, 0);
    emit_copies(v, iterations, versions);
    ir_end(builder, is_safe);
    ir_end(builder, is_long);
    ir_break(builder, versions, initial);
    ir_end(builder, versions);

    for (uint32_t i = 0; i < old->operand_count; i++) {
        initial[i] = &versions->results[i];
    }
    ir_rewrite_copy_loop(rewriter, old, initial);
}

static bool runs_single_threads(const struct ir_instruction *at) {
    while (at && at->opcode != IR_EACH_SLICE) {
        at = at->region->owner;
    }
    return at && at->immediate.slices.lane_count == 1;
}

static bool should_version(struct versioner *v, const struct ir_instruction *at) {
    return at->opcode == IR_LOOP && runs_single_threads(at) == v->takes_single_threads &&
           cpu_recognize_counted_loop(&v->loops, at, &v->counted) &&
           cpu_find_inductions(&v->loops, at);
}

static void visit(struct ir_rewriter *rewriter, const struct ir_instruction *old) {
    struct versioner *v = (struct versioner *)rewriter;
    if (should_version(v, old)) {
        emit_versions(v, old);
    } else {
        ir_rewrite_copy(rewriter, old);
    }
}

static void version_loops(struct cpu_program *program, bool takes_single_threads) {
    struct versioner v = {
        .rewriter = {.shader = program->shader, .visit = visit},
        .loops = {program, IR_TABLE_BY_VALUE(program->shader, bool)},
        .takes_single_threads = takes_single_threads,
        .inductions = IR_TABLE_BY_VALUE(program->shader, struct induction),
    };
    bool has_work = false;
    CPU_FOR_EACH_INSTRUCTION(at, program) {
        has_work |= should_version(&v, at);
    }
    if (has_work) {
        cpu_rewrite(program, &v.rewriter);
    }
}

void cpu_hoist_bounds(struct cpu_program *program) {
    version_loops(program, false);
}

// These loops diverged until they were sliced. Each thread takes its own number of iterations, so a
// test for short loops, or a loop for the iterations left over, would be one more mispredicted
// branch.
void cpu_hoist_bounds_of_threads(struct cpu_program *program) {
    version_loops(program, true);
}
