// Gives a kernel a second version for SIMD-groups whose lanes all have one quotient.
//
// Kernels turn a thread's position into a row and a column by dividing it by a width that is known
// only at run time. Nothing is then known of either, so every access goes lane by lane. Yet nearly
// every SIMD-group lies within one row. Behind a test for that, the row is uniform and the column
// keeps the position's pattern. The original code follows, for the SIMD-groups that fail the test.
#include "cpu/lower/passes.h"

#include "cpu/lower/analysis/addresses.h"

enum {
    MOST_COPIED = 400, // Instructions, in the whole kernel.
    MOST_TESTS = 8,
    // With a smaller divisor, too many SIMD-groups would fail the test.
    LEAST_CONSTANT_DIVISOR = 128,
};

enum division_kind {
    NO_DIVISION,
    QUOTIENT,
    REMAINDER,
    SHIFT, // A quotient, by a power of two.
    MASK,  // `x & (n - 1)`, which is a remainder if n is a power of two.
};

struct division {
    enum division_kind kind;
    const struct ir_value *dividend;
    const struct ir_value *divisor; // Or the count of a shift, or the mask.
};

// What is known of a value in the second version, beyond what the analysis of lanes found.
enum shape {
    UNKNOWN,
    UNIFORM,
    POSITION, // The lanes lie at known distances.
};

struct specializer {
    struct ir_rewriter rewriter;
    struct cpu_program *program;
    const bool *is_grid_dependent;
    enum shape *shapes;   // By value.
    bool *starts_version; // By instruction.
};

// ---- Finding divisions

static enum shape shape_of(const struct specializer *s, const struct ir_value *value) {
    const struct ir_lane_pattern *pattern = s->program->lanes.patterns[value->id];
    if (ir_is_uniform(&s->program->lanes, value)) {
        return UNIFORM;
    }
    bool is_position = pattern && pattern->class_count == 1 && s->is_grid_dependent[value->id];
    return is_position ? POSITION : s->shapes[value->id];
}

static bool is_one_less(const struct ir_value *value) {
    const struct ir_instruction *difference = ir_defined_by(value, IR_SUBTRACT);
    return difference && ir_is_constant(difference->operands[1]) &&
           difference->operands[1]->bits == 1;
}

static enum division_kind kind_of(enum ir_opcode opcode, const struct ir_value *divisor) {
    bool is_constant = ir_is_constant(divisor);
    bool may_be_long = !is_constant || divisor->bits >= LEAST_CONSTANT_DIVISOR;
    switch (opcode) {
    case IR_DIVIDE_SIGNED:
    case IR_DIVIDE_UNSIGNED:
        return may_be_long ? QUOTIENT : NO_DIVISION;
    case IR_REMAINDER_SIGNED:
    case IR_REMAINDER_UNSIGNED:
        return may_be_long ? REMAINDER : NO_DIVISION;
    case IR_SHIFT_RIGHT_SIGNED:
    case IR_SHIFT_RIGHT_UNSIGNED:
        return is_constant ? NO_DIVISION : SHIFT;
    default:
        return opcode == IR_AND && is_one_less(divisor) ? MASK : NO_DIVISION;
    }
}

static struct division division_at(const struct specializer *s, const struct ir_instruction *at) {
    if (!cpu_is_arithmetic(at->opcode) || at->operand_count != 2 ||
        (at->results->type != IR_I32 && at->results->type != IR_I64) ||
        s->program->lanes.patterns[at->results->id]) {
        return (struct division){NO_DIVISION};
    }
    bool is_swapped = at->opcode == IR_AND && shape_of(s, at->operands[0]) == UNIFORM;
    struct division division = {NO_DIVISION, at->operands[is_swapped], at->operands[!is_swapped]};
    if (shape_of(s, division.dividend) == POSITION && shape_of(s, division.divisor) == UNIFORM) {
        division.kind = kind_of(at->opcode, division.divisor);
    }
    return division;
}

// How many instructions there are from `first` to the end of its region. A barrier cannot be
// copied, since the SIMD-groups of a threadgroup may take different versions.
static uint32_t cost_of_copying(const struct ir_instruction *first) {
    uint32_t count = first->region->last->id - first->id + 1;
    for (const struct ir_instruction *at = first; count <= MOST_COPIED && at != first->region->last;
         at = ir_next_in_program(at)) {
        if (at->opcode == IR_BARRIER) {
            return UINT32_MAX;
        }
    }
    return count;
}

// Returns how many instructions may still be copied.
static uint32_t choose_starts(struct specializer *s, const struct ir_region *region,
                              uint32_t budget) {
    IR_FOR_EACH(at, region) {
        if (division_at(s, at).kind && cost_of_copying(at) <= budget) {
            s->starts_version[at->id] = true;
            return budget - cost_of_copying(at);
        }
        // A construct with a barrier has to be left by the whole threadgroup in one way.
        if ((at->opcode == IR_IF || at->opcode == IR_BLOCK) &&
            !s->program->shader->summary.has_threadgroup_barrier) {
            budget = choose_starts(s, at->body, budget);
            budget = at->otherwise ? choose_starts(s, at->otherwise, budget) : budget;
        }
    }
    return budget;
}

// ---- The second version

static struct ir_value *divisor_of(struct specializer *s, struct division division) {
    struct ir_builder *builder = &s->rewriter.builder;
    struct ir_value *given = ir_rewritten(&s->rewriter, division.divisor);
    struct ir_value *one = ir_constant(builder, given->type, 1);
    if (division.kind == SHIFT) {
        return ir_binary(builder, IR_SHIFT_LEFT, one, given);
    }
    if (division.kind != MASK) {
        return given;
    }
    // A mask that is not one less than a power of two gives the divisor 0, which fails the test.
    struct ir_value *zero = ir_constant(builder, given->type, 0);
    struct ir_value *divisor = ir_binary(builder, IR_ADD, given, one);
    struct ir_value *shared_bits = ir_binary(builder, IR_AND, divisor, given);
    return ir_select(builder, ir_binary(builder, IR_EQUAL, shared_bits, zero), divisor, zero);
}

struct row {
    const struct ir_value *dividend; // These two are old values.
    const struct ir_value *divisor;
    bool is_plain;
    struct ir_value *quotient;
    struct ir_value *remainder;
    struct ir_instruction *test;
};

// Opens an `if` in which every lane is in the first lane's row, and nothing is negative.
static struct row enter_row(struct specializer *s, struct division division) {
    struct ir_builder *builder = &s->rewriter.builder;
    struct ir_value *dividend = ir_rewritten(&s->rewriter, division.dividend);
    struct ir_value *divisor = divisor_of(s, division);
    struct ir_value *first =
        ir_binary(builder, IR_SIMD_SHUFFLE, dividend, ir_constant(builder, IR_I32, 0));
    struct row row = {division.dividend, division.divisor, division.kind <= REMAINDER,
                      .quotient = ir_binary(builder, IR_DIVIDE_UNSIGNED, first, divisor)};
    struct ir_value *start = ir_binary(builder, IR_MULTIPLY, row.quotient, divisor);
    row.remainder = ir_binary(builder, IR_SUBTRACT, dividend, start);

    struct ir_value *is_in_row = ir_binary(builder, IR_LESS_UNSIGNED, row.remainder, divisor);
    struct ir_value *signs = ir_binary(builder, IR_OR, ir_binary(builder, IR_OR, start, divisor),
                                       ir_binary(builder, IR_ADD, start, divisor));
    struct ir_value *is_positive =
        ir_binary(builder, IR_LESS_EQUAL_SIGNED, ir_constant(builder, signs->type, 0), signs);
    row.test = ir_begin_if(
        builder, ir_binary(builder, IR_AND, is_positive, cpu_emit_all_lanes(builder, is_in_row)),
        NULL, 0);
    return row;
}

// A quotient and a remainder of the same numbers share a test.
static const struct row *find_row(const struct row *rows, uint32_t count,
                                  struct division division) {
    for (const struct row *row = rows; row < rows + count; row++) {
        if (row->is_plain && division.kind <= REMAINDER && row->dividend == division.dividend &&
            row->divisor == division.divisor) {
            return row;
        }
    }
    return NULL;
}

static enum shape shape_of_result(const struct specializer *s, const struct ir_instruction *at) {
    uint32_t counts[POSITION + 1] = {0};
    for (uint32_t i = 0; i < at->operand_count; i++) {
        counts[shape_of(s, at->operands[i])]++;
    }
    if (counts[UNIFORM] == at->operand_count) {
        return UNIFORM;
    }
    bool is_sum = at->opcode == IR_ADD || at->opcode == IR_SUBTRACT;
    return is_sum && counts[UNIFORM] && counts[POSITION] ? POSITION : UNKNOWN;
}

static void emit_version(struct specializer *s, const struct ir_instruction *first) {
    struct ir_rewriter *rewriter = &s->rewriter;
    struct row rows[MOST_TESTS];
    uint32_t count = 0;
    const struct ir_instruction *at = first;
    // If a test fails, the original code starts again at `first`, so nothing before the test may
    // have had an effect.
    for (; count < MOST_TESTS && (ir_opcode_is(at->opcode, IR_PURE) || at->opcode == IR_LOAD);
         at = at->next) {
        struct division division = division_at(s, at);
        if (!division.kind) {
            s->shapes[at->results->id] =
                cpu_is_arithmetic(at->opcode) ? shape_of_result(s, at) : UNKNOWN;
            ir_rewrite_visit(rewriter, at);
            continue;
        }
        ir_rewrite_take_origin(rewriter, at);
        const struct row *row = find_row(rows, count, division);
        if (!row) {
            rows[count] = enter_row(s, division);
            row = &rows[count++];
        }
        bool is_quotient = division.kind == QUOTIENT || division.kind == SHIFT;
        rewriter->values[at->results->id] = is_quotient ? row->quotient : row->remainder;
        s->shapes[at->results->id] = is_quotient ? UNIFORM : POSITION;
    }
    for (; at; at = at->next) {
        ir_rewrite_visit(rewriter, at);
    }
    while (count) {
        ir_end(&rewriter->builder, rows[--count].test);
    }
}

static void visit(struct ir_rewriter *rewriter, const struct ir_instruction *old) {
    struct specializer *s = (struct specializer *)rewriter;
    if (s->starts_version[old->id]) {
        emit_version(s, old);
        ir_rewrite_take_origin(rewriter, old);
    }
    ir_rewrite_copy(rewriter, old);
}

void cpu_specialize_divisions(struct cpu_program *program) {
    struct ir_shader *shader = program->shader;
    // Under validation the checks take far longer than any access, so there is nothing to gain.
    if (!ir_has_threadgroups(shader) || program->options.shader.validates) {
        return;
    }
    struct specializer s = {
        .rewriter = {.shader = shader, .visit = visit},
        .program = program,
        .is_grid_dependent = cpu_find_grid_dependent(program),
        .shapes = IR_TABLE_BY_VALUE(shader, enum shape),
        .starts_version = IR_TABLE_BY_INSTRUCTION(shader, bool),
    };
    if (choose_starts(&s, shader->code->body, MOST_COPIED) < MOST_COPIED) {
        cpu_rewrite(program, &s.rewriter);
    }
}
