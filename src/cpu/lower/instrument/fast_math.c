// Finds what a GPU's compiler may fold away under fast maths, and reports it when that would change
// a result: a test that meets a NaN or an infinity, and a compensation term that is not zero.
#include "cpu/lower/instrument/instrumenter.h"

#include "ir/fold.h"
#include <math.h>

// Arithmetic on half is done in float, between conversions.
static const struct ir_value *before_conversions(const struct ir_value *value) {
    while (ir_defined_by(value, IR_FLOAT_CONVERT)) {
        value = value->definition->operands[0];
    }
    return value;
}

// A GPU's compiler would also merge two loads from one address.
static bool are_same(const struct ir_value *a, const struct ir_value *b) {
    a = before_conversions(a);
    b = before_conversions(b);
    const struct ir_instruction *first = ir_defined_by(a, IR_LOAD);
    const struct ir_instruction *second = ir_defined_by(b, IR_LOAD);
    if (!first || !second || first->operands[0] != second->operands[0] || a->type != b->type ||
        a - first->results != b - second->results) {
        return a == b;
    }
    const struct ir_instruction *at = first->id < second->id ? first : second;
    for (; at->id < MAXIMUM(first->id, second->id); at = ir_next_in_program(at)) {
        if (at->opcode == IR_STORE && at->operands[0] == first->operands[0]) {
            return false;
        }
    }
    return true;
}

static bool is_infinity(const struct ir_value *value) {
    return ir_is_constant(value) && isinf(ir_bits_to_float(value->type, value->bits));
}

static void report(struct instrumenter *in, struct ir_value *condition, struct ir_value *value) {
    struct ir_builder *builder = &in->rewriter.builder;
    instrument_report_if(builder, CPU_RULE_FAST_MATH, condition,
                         ir_reinterpret(builder, IR_I32, value), NULL);
}

static void check_test(struct instrumenter *in, const struct ir_instruction *old) {
    struct ir_builder *builder = &in->rewriter.builder;
    bool is_first_infinite = is_infinity(old->operands[0]);
    struct ir_value *tested = operand(in, old, is_first_infinite);
    struct ir_value *other = operand(in, old, !is_first_infinite);
    if (old->opcode != IR_FLOAT_LESS && !is_infinity(other) &&
        are_same(old->operands[0], old->operands[1])) {
        report(in, ir_binary(builder, IR_FLOAT_NOT_EQUAL, tested, tested), tested);
    } else if (is_infinity(other)) {
        // Folding matters only where the answer differs from the one that every finite number gets.
        struct ir_value *zero = ir_float(builder, IR_F32, 0);
        struct ir_value *assumed = ir_binary(builder, old->opcode, is_first_infinite ? other : zero,
                                             is_first_infinite ? zero : other);
        struct ir_value *answer = ir_compute(builder, old->opcode, IR_BOOL, old->immediate,
                                             ir_rewritten_operands(&in->rewriter, old), 2);
        report(in, ir_binary(builder, IR_XOR, answer, assumed), tested);
    }
}

// Whether `difference` is (a + term) - a, or its negative, which algebra makes `term` itself.
static bool gives_back(const struct ir_value *difference, const struct ir_value *term,
                       bool is_negated) {
    const struct ir_instruction *at =
        ir_defined_by(before_conversions(difference), IR_FLOAT_SUBTRACT);
    const struct ir_instruction *sum =
        at ? ir_defined_by(before_conversions(at->operands[is_negated]), IR_FLOAT_ADD) : NULL;
    if (!sum || !sum->immediate.arithmetic.may_fuse || !at->immediate.arithmetic.may_fuse) {
        return false;
    }
    const struct ir_value *taken = at->operands[!is_negated];
    return (are_same(sum->operands[0], taken) && are_same(sum->operands[1], term)) ||
           (are_same(sum->operands[1], taken) && are_same(sum->operands[0], term));
}

static void check_compensation(struct instrumenter *in, const struct ir_instruction *old) {
    bool adds = old->opcode == IR_FLOAT_ADD;
    if (!gives_back(old->operands[0], old->operands[1], adds) &&
        !gives_back(old->operands[1], old->operands[0], adds)) {
        return;
    }
    struct ir_builder *builder = &in->rewriter.builder;
    struct ir_value *error = ir_compute(builder, old->opcode, IR_F32, old->immediate,
                                        ir_rewritten_operands(&in->rewriter, old), 2);
    report(in,
           ir_binary(builder, IR_FLOAT_LESS, ir_float(builder, IR_F32, 0),
                     ir_unary(builder, IR_ABSOLUTE, error)),
           error);
}

void instrument_fast_math(struct instrumenter *in, const struct ir_instruction *old) {
    bool compares = ir_opcodes[old->opcode].signature == IR_SIGNATURE_COMPARE_FLOAT;
    bool sums = old->opcode == IR_FLOAT_ADD || old->opcode == IR_FLOAT_SUBTRACT;
    if ((compares || sums) && old->immediate.arithmetic.may_fuse) {
        (compares ? check_test : check_compensation)(in, old);
    }
}
