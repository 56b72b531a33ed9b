// Warns of an output that is infinite although all that it was computed from was finite.
//
// An infinity has no payload to say where it began, and testing every operation would double the
// arithmetic. So this watches what comes in instead. Each thread multiplies by zero, and adds up,
// the floats that enter the formulas of its outputs: one instruction each, whose sum stays zero
// until an infinity or a NaN arrives. A division by zero and a constant infinity count as arriving.
#include "cpu/lower/passes.h"

#include "cpu/validation/thread_rules.h"
#include "ir/analysis/accesses.h"
#include "ir/fold.h"
#include "ir/passes/passes.h"
#include <math.h>

enum {
    LONGEST_PARTIAL_SUM = 8
};

struct watcher {
    struct ir_rewriter rewriter;
    struct cpu_program *program;
    struct ir_value *sum; // The rewriter's one variable.
    // Floats first go into a short partial sum, which keeps the chain of dependent additions short.
    struct ir_value *partial_sum;
    uint32_t partial_count;
    // By old value.
    bool *may_overflow;
    bool *may_be_literal_infinity; // It may be a constant infinity, which has only been chosen or
                                   // passed on.
    bool *feeds_output;
    bool stores_overflow; // A value that may overflow is stored to thread memory.
    bool loads_feed_output;
    bool lanes_have_met; // Lanes have exchanged values since they last shared their sums.
};

// The index of the first operand that the instruction outputs, or its count of operands if there is
// none.
static uint32_t first_output(const struct ir_instruction *at) {
    return at->opcode == IR_OUTPUT          ? 0
           : at->opcode == IR_TEXTURE_WRITE ? IR_OPERAND_VALUE
           : at->opcode == IR_STORE && at->operands[0]->type == IR_DEVICE_POINTER
               ? 1
               : at->operand_count;
}

static bool uses_thread_memory(const struct ir_instruction *at, enum ir_opcode opcode) {
    return at->opcode == opcode && at->operands[0]->type == IR_THREAD_POINTER &&
           ir_is_float(ir_accessed_type(at));
}

// Recognises the round-to-odd step with which a multiply-add of halves rounds only once.
static bool rounds_to_odd(const struct ir_instruction *at) {
    const struct ir_instruction *odd = ir_defined_by(at->operands[0], IR_OR);
    return odd && odd->position == at->position && ir_is_constant(odd->operands[1]) &&
           odd->operands[1]->bits == 1;
}

// Whether the results are computed or copied from the operands. In the standard library that
// includes work on the bits of floats.
static bool is_formula(const struct ir_instruction *at) {
    if (at->opcode == IR_REINTERPRET || (at->result_count && ir_is_integer(at->results->type))) {
        return cpu_is_arithmetic(at->opcode) &&
               ((at->position && at->position->is_library) || rounds_to_odd(at));
    }
    return (cpu_is_arithmetic(at->opcode) && ir_is_float(at->results->type)) ||
           ir_is_group_function(at->opcode);
}

static bool only_chooses(const struct ir_instruction *at) {
    return at->opcode == IR_SELECT || at->opcode == IR_FLOAT_MINIMUM ||
           at->opcode == IR_FLOAT_MAXIMUM;
}

// ---- Analysis. These return whether anything changed.

static bool set_if(bool *flag, bool condition) {
    bool changes = condition && !*flag;
    *flag |= condition;
    return changes;
}

static bool may_be_literal_infinity(const struct watcher *watcher, const struct ir_value *value) {
    return ir_is_constant(value)
               ? ir_is_float(value->type) && isinf(ir_bits_to_float(value->type, value->bits))
               : watcher->may_be_literal_infinity[value->id];
}

static bool connect(struct watcher *watcher, const struct ir_value *from, const struct ir_value *to,
                    bool only_passes) {
    bool changed = set_if(&watcher->may_overflow[to->id], watcher->may_overflow[from->id]);
    changed |= set_if(&watcher->may_be_literal_infinity[to->id],
                      only_passes && may_be_literal_infinity(watcher, from));
    return changed | set_if(&watcher->feeds_output[from->id],
                            watcher->feeds_output[to->id] && from->type != IR_BOOL);
}

static bool analyze_result(struct watcher *watcher, const struct ir_instruction *at,
                           const struct ir_value *result) {
    if (uses_thread_memory(at, IR_LOAD)) {
        bool changed = set_if(&watcher->may_overflow[result->id], watcher->stores_overflow);
        return changed | set_if(&watcher->loads_feed_output, watcher->feeds_output[result->id]);
    }
    bool changed = set_if(&watcher->may_overflow[result->id], cpu_can_overflow_to_infinity(at));
    for (uint32_t i = 0; is_formula(at) && i < at->operand_count; i++) {
        changed |= connect(watcher, at->operands[i], result, only_chooses(at));
    }
    return changed;
}

// Each function has a sum of its own, so floats that come from another function are treated as
// loads are.
static bool analyze(struct watcher *watcher, const struct ir_instruction *at) {
    bool changed = false;
    const struct ir_value *receivers =
        at->target && at->target->opcode == IR_FUNCTION ? NULL : cpu_receivers_of(at);
    for (uint32_t i = 0; i < at->operand_count; i++) {
        const struct ir_value *value = at->operands[i];
        if (!value || !ir_is_float(value->type)) {
            continue;
        }
        if (receivers) {
            changed |= connect(watcher, value, &receivers[i], true);
        } else if (uses_thread_memory(at, IR_STORE)) {
            changed |= set_if(&watcher->stores_overflow, watcher->may_overflow[value->id]);
            changed |= set_if(&watcher->feeds_output[value->id], watcher->loads_feed_output);
        } else if (i >= first_output(at)) {
            changed |= set_if(&watcher->feeds_output[value->id], watcher->may_overflow[value->id]);
        }
    }
    for (uint32_t i = 0; i < at->result_count; i++) {
        changed |= analyze_result(watcher, at, &at->results[i]);
    }
    return changed;
}

// Returns whether any output can overflow.
static bool find_formulas(struct watcher *watcher) {
    struct ir_shader *shader = watcher->program->shader;
    const struct ir_instruction **all =
        IR_TABLE_BY_INSTRUCTION(shader, const struct ir_instruction *);
    uint32_t count = 0;
    CPU_FOR_EACH_INSTRUCTION(at, watcher->program) {
        all[count++] = at;
    }
    // `may_overflow` flows forwards and `feeds_output` backwards, so the sweeps alternate.
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = 0; i < 2 * count; i++) {
            changed |= analyze(watcher, all[i < count ? i : 2 * count - 1 - i]);
        }
    }
    bool has_any = false;
    for (uint32_t id = 0; id < shader->code->value_count; id++) {
        has_any |= watcher->feeds_output[id];
    }
    return has_any;
}

// ---- Rewriting

static struct ir_value *as_float(struct watcher *watcher, const struct ir_value *old) {
    return ir_convert(&watcher->rewriter.builder, ir_rewritten(&watcher->rewriter, old), true,
                      IR_F32, true);
}

static void end_partial_sum(struct watcher *watcher) {
    if (watcher->partial_count) {
        watcher->sum =
            ir_binary(&watcher->rewriter.builder, IR_FLOAT_ADD, watcher->sum, watcher->partial_sum);
    }
    watcher->partial_count = 0;
}

static void add_to_sum(struct watcher *watcher, const struct ir_value *old) {
    struct ir_builder *builder = &watcher->rewriter.builder;
    struct ir_value *operands[] = {as_float(watcher, old), ir_float(builder, IR_F32, 0),
                                   watcher->partial_sum};
    bool is_first = watcher->partial_count++ == 0;
    watcher->partial_sum = ir_compute(builder, is_first ? IR_FLOAT_MULTIPLY : IR_MULTIPLY_ADD,
                                      IR_F32, (union ir_immediate){0}, operands, is_first ? 2 : 3);
    if (watcher->partial_count == LONGEST_PARTIAL_SUM) {
        end_partial_sum(watcher);
    }
}

static void poison_sum_if(struct watcher *watcher, struct ir_value *condition) {
    struct ir_builder *builder = &watcher->rewriter.builder;
    watcher->sum = ir_select(builder, condition, ir_float(builder, IR_F32, NAN), watcher->sum);
}

static struct ir_value *is_poisoned(struct watcher *watcher) {
    end_partial_sum(watcher);
    return ir_binary(&watcher->rewriter.builder, IR_FLOAT_NOT_EQUAL, watcher->sum, watcher->sum);
}

// After a shuffle, an infinity that one lane has seen may be in any. Sharing the sums only when
// lanes can diverge serves many shuffles at once.
static void share_sums(struct watcher *watcher) {
    struct ir_builder *builder = &watcher->rewriter.builder;
    if (watcher->lanes_have_met) {
        poison_sum_if(watcher,
                      ir_convert(builder, ir_unary(builder, IR_SIMD_BALLOT, is_poisoned(watcher)),
                                 false, IR_BOOL, false));
    }
    watcher->lanes_have_met = false;
}

// The report has the number of the first operand that is infinite.
static void check_output(struct watcher *watcher, const struct ir_instruction *old) {
    struct ir_builder *builder = &watcher->rewriter.builder;
    struct ir_value *infinity = ir_float(builder, IR_F32, INFINITY);
    struct ir_value *is_any = ir_constant(builder, IR_BOOL, false);
    struct ir_value *which = NULL;
    for (uint32_t i = old->operand_count; i-- > first_output(old);) {
        const struct ir_value *value = old->operands[i];
        if (!value || !ir_is_float(value->type) || !watcher->may_overflow[value->id] ||
            may_be_literal_infinity(watcher, value)) {
            continue;
        }
        struct ir_value *is_infinite =
            ir_binary(builder, IR_FLOAT_EQUAL,
                      ir_unary(builder, IR_ABSOLUTE, as_float(watcher, value)), infinity);
        is_any = ir_binary(builder, IR_OR, is_any, is_infinite);
        which = which ? ir_select(builder, is_infinite, ir_constant(builder, IR_I32, i), which)
                      : ir_constant(builder, IR_I32, i);
    }
    if (which) {
        share_sums(watcher);
        struct ir_value *operands[] = {
            ir_binary(builder, IR_AND, is_any, ir_unary(builder, IR_NOT, is_poisoned(watcher))),
            which};
        ir_emit(builder, IR_REPORT, (union ir_immediate){CPU_RULE_INFINITE_OUTPUT}, operands,
                COUNT_OF(operands), IR_VOID, 0);
    }
}

static void watch_operands(struct watcher *watcher, const struct ir_instruction *old) {
    struct ir_builder *builder = &watcher->rewriter.builder;
    bool feeds_output = uses_thread_memory(old, IR_STORE) && watcher->loads_feed_output;
    for (uint32_t i = 0; is_formula(old) && i < old->result_count; i++) {
        feeds_output |= watcher->feeds_output[old->results[i].id];
    }
    for (uint32_t i = 0; feeds_output && i < old->operand_count; i++) {
        const struct ir_value *value = old->operands[i];
        bool is_parameter = value->kind == IR_VALUE_PARAMETER &&
                            value->definition->opcode == IR_FUNCTION && ir_is_float(value->type);
        if (is_parameter || (may_be_literal_infinity(watcher, value) && !only_chooses(old))) {
            add_to_sum(watcher, value);
        }
    }
    if (feeds_output && old->opcode == IR_FLOAT_DIVIDE) {
        poison_sum_if(watcher,
                      ir_binary(builder, IR_FLOAT_EQUAL, as_float(watcher, old->operands[1]),
                                ir_float(builder, IR_F32, 0)));
    }
    watcher->lanes_have_met |= feeds_output && ir_opcode_is(old->opcode, IR_CROSS_LANE);
}

static bool brings_floats_in(const struct ir_instruction *at) {
    return !is_formula(at) && !ir_opcode_is(at->opcode, IR_CONSTRUCT) &&
           !uses_thread_memory(at, IR_LOAD);
}

static void visit(struct ir_rewriter *rewriter, const struct ir_instruction *old) {
    struct watcher *watcher = (struct watcher *)rewriter;
    if (!watcher->sum || old->opcode == IR_FUNCTION) {
        watcher->sum = ir_float(&rewriter->builder, IR_F32, 0);
    }
    watch_operands(watcher, old);
    check_output(watcher, old);
    if (old->opcode == IR_IF || (old->opcode == IR_BREAK && old->region->owner->opcode == IR_IF)) {
        share_sums(watcher);
    }
    if (ir_opcode_is(old->opcode, IR_CONSTRUCT | IR_TERMINATOR)) {
        end_partial_sum(watcher);
    }
    ir_rewrite_copy(rewriter, old);
    for (uint32_t i = 0; i < old->result_count && brings_floats_in(old); i++) {
        if (ir_is_float(old->results[i].type) && watcher->feeds_output[old->results[i].id]) {
            add_to_sum(watcher, &old->results[i]);
        }
    }
    watcher->sum = old->opcode == IR_FUNCTION ? NULL : watcher->sum;
}

void cpu_check_infinities(struct cpu_program *program) {
    struct ir_shader *shader = program->shader;
    if (!program->options.shader.validates) {
        return;
    }
    struct watcher watcher = {
        {.shader = shader, .visit = visit, .variables = &watcher.sum},
        program,
        .may_overflow = IR_TABLE_BY_VALUE(shader, bool),
        .may_be_literal_infinity = IR_TABLE_BY_VALUE(shader, bool),
        .feeds_output = IR_TABLE_BY_VALUE(shader, bool),
    };
    if (!find_formulas(&watcher)) {
        return;
    }
    ir_variable_list *changed = IR_TABLE_BY_INSTRUCTION(shader, ir_variable_list);
    uint32_t sum = 0;
    CPU_FOR_EACH_INSTRUCTION(at, program) {
        changed[at->id] = (ir_variable_list){.items = &sum, .count = at->opcode != IR_FUNCTION};
    }
    watcher.rewriter.changed = changed;
    ir_rewrite(&watcher.rewriter);
    ir_remove_dead_code(shader);
}
