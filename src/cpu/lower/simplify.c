// Simplifications that only lane IR allows. Validation's checks are instructions of their own by
// now, so any arithmetic and any load may run for lanes, or in iterations, that would not have
// reached it.
#include "cpu/lower/passes.h"

#include "cpu/lower/analysis/addresses.h"
#include "ir/analysis/accesses.h"
#include "ir/fold.h"

struct simplifier {
    struct ir_rewriter rewriter;
    struct cpu_program *program;
    const struct cpu_effects *effects;
    bool *is_hoisted; // By instruction.
};

// ---- Branches

static bool is_uniform_load(const struct cpu_program *program, const struct ir_instruction *at) {
    return cpu_is_plain_access(program, at) && at->opcode == IR_LOAD &&
           ir_is_uniform(&program->lanes, at->operands[0]);
}

static bool can_flatten(const struct cpu_program *program, const struct ir_region *region) {
    int length = 0;
    for (const struct ir_instruction *at = region->first; at->next; at = at->next) {
        if (!(cpu_is_arithmetic(at->opcode) || is_uniform_load(program, at)) ||
            ++length > CPU_LONGEST_UNGUARDED_REGION) {
            return false;
        }
    }
    return region->last->opcode == IR_BREAK && region->last->target == region->owner;
}

// Runs both sides, and selects. `a && b` is the usual case.
static void flatten(struct ir_rewriter *rewriter, const struct ir_instruction *old) {
    ir_rewrite_until_terminator(rewriter, old->body->first);
    ir_rewrite_until_terminator(rewriter, old->otherwise->first);
    for (uint32_t i = 0; i < old->result_count; i++) {
        rewriter->values[old->results[i].id] =
            ir_select(&rewriter->builder, ir_rewritten(rewriter, old->operands[0]),
                      ir_rewritten(rewriter, old->body->last->operands[i]),
                      ir_rewritten(rewriter, old->otherwise->last->operands[i]));
    }
}

// ---- Loops

static bool is_invariant(const struct simplifier *simplifier, const struct ir_instruction *at,
                         const struct ir_instruction *loop) {
    bool is_unchanged_load =
        cpu_is_plain_access(simplifier->program, at) && at->opcode == IR_LOAD &&
        !(simplifier->effects[at->id].reads & simplifier->effects[loop->id].writes);
    if (!cpu_is_arithmetic(at->opcode) && !is_unchanged_load) {
        return false;
    }
    for (uint32_t i = 0; i < at->operand_count; i++) {
        const struct ir_value *operand = at->operands[i];
        if (ir_is_made_inside(operand, loop) && !simplifier->is_hoisted[operand->definition->id]) {
            return false;
        }
    }
    return true;
}

// An instruction under an `if` is not hoisted, since it may never be needed.
static void hoist_from(struct simplifier *simplifier, const struct ir_region *region,
                       const struct ir_instruction *loop) {
    IR_FOR_EACH(old, region) {
        if (old->opcode == IR_BLOCK || old->opcode == IR_LOOP) {
            hoist_from(simplifier, old->body, loop);
        } else if (!simplifier->is_hoisted[old->id] && is_invariant(simplifier, old, loop)) {
            ir_rewrite_visit(&simplifier->rewriter, old);
            simplifier->is_hoisted[old->id] = true;
        }
    }
}

// ---- Single instructions

// Looks through a truncation and an extension that cannot change the value. Kernels keep small
// indices in `short`, which would hide how those were computed.
static const struct ir_value *before_harmless_truncation(const struct cpu_program *program,
                                                         const struct ir_instruction *at) {
    bool is_signed = at->opcode == IR_EXTEND_SIGNED;
    const struct ir_instruction *truncation = is_signed || at->opcode == IR_EXTEND_UNSIGNED
                                                  ? ir_defined_by(at->operands[0], IR_TRUNCATE)
                                                  : NULL;
    if (!truncation || truncation->operands[0]->type != at->results->type) {
        return NULL;
    }
    struct ir_range range = ir_range_of(&program->lanes, truncation->operands[0]);
    int64_t highest = (int64_t)(ir_type_mask(truncation->results->type) >> is_signed);
    bool fits = range.low >= (is_signed ? -highest - 1 : 0) && range.high <= highest;
    return fits ? truncation->operands[0] : NULL;
}

// Whether a float is known to hold a half exactly, as the minimum of two halves does. It then needs
// no rounding.
static bool is_exact_half(const struct ir_value *value, int depth) {
    if (ir_is_constant(value)) {
        float number = ir_bits_to_float(IR_F32, value->bits);
        return ir_bits_to_float(IR_F16, ir_bits_from_float(IR_F16, number)) == number;
    }
    const struct ir_instruction *at = value->definition;
    if (value->kind != IR_VALUE_RESULT || depth == 0) {
        return false;
    }
    switch (at->opcode) {
    case IR_FLOAT_CONVERT:
        return at->operands[0]->type == IR_F16;
    case IR_FLOAT_MINIMUM:
    case IR_FLOAT_MAXIMUM:
    case IR_NEGATE:
    case IR_ABSOLUTE:
    case IR_FLOOR:
    case IR_CEILING:
    case IR_ROUND_TO_ZERO:
    case IR_ROUND_TO_EVEN:
        return is_exact_half(at->operands[0], depth - 1) &&
               is_exact_half(at->operands[at->operand_count - 1], depth - 1);
    default:
        return false;
    }
}

static const struct ir_value *before_harmless_rounding(const struct ir_instruction *at) {
    const struct ir_instruction *rounding =
        at->opcode == IR_FLOAT_CONVERT && at->operands[0]->type == IR_F16
            ? ir_defined_by(at->operands[0], IR_FLOAT_CONVERT)
            : NULL;
    return rounding && is_exact_half(rounding->operands[0], 2) ? rounding->operands[0] : NULL;
}

// A misaligned atomic is dropped, so a plain access can stand only for an aligned one.
static bool is_aligned(const struct cpu_program *program, const struct ir_instruction *at) {
    const struct cpu_variable *variable = cpu_accessed_variable(program, at);
    const struct ir_value *pointer = at->operands[0];
    const struct ir_value *base = ir_pointer_base(pointer);
    if (!variable || base->kind != IR_VALUE_RESULT || !cpu_names_variable(base->definition)) {
        return false;
    }
    uint64_t steps = variable->start | (uint64_t)cpu_constant_offset(pointer);
    for (; pointer != base; pointer = pointer->definition->operands[0]) {
        const struct ir_instruction *index = ir_defined_by(pointer, IR_INDEX);
        steps |= index ? index->immediate.index.stride : 0;
    }
    return steps % ir_type_size(ir_accessed_type(at)) == 0;
}

// One worker runs a whole threadgroup, so in its memory every load and store is atomic.
static bool is_plain_atomic(const struct cpu_program *program, const struct ir_instruction *at) {
    return at->opcode == IR_ATOMIC && at->operands[0]->type == IR_THREADGROUP_POINTER &&
           (at->immediate.atomic == IR_OPERATION_LOAD ||
            at->immediate.atomic == IR_OPERATION_STORE) &&
           is_aligned(program, at);
}

static void copy_as_plain_access(struct ir_rewriter *rewriter, const struct ir_instruction *old) {
    struct ir_value **operands = ir_rewritten_operands(rewriter, old);
    enum ir_type type = ir_accessed_type(old);
    struct ir_access access = {ir_type_size(type), .is_volatile = true};
    if (old->result_count) {
        ir_load(&rewriter->builder, operands[0], access, type, 1,
                &rewriter->values[old->results->id]);
    } else {
        ir_store(&rewriter->builder, operands[0], access, operands + 1, 1);
    }
}

static void visit(struct ir_rewriter *rewriter, const struct ir_instruction *old) {
    struct simplifier *simplifier = (struct simplifier *)rewriter;
    const struct cpu_program *program = simplifier->program;
    // A check that cannot fail would hide the shape of a loop whose limit is in a buffer.
    if (simplifier->is_hoisted[old->id] ||
        (old->opcode == IR_CHECK_BOUNDS && cpu_is_always_inside(program, old))) {
        return;
    }
    const struct ir_value *whole = before_harmless_truncation(program, old);
    whole = whole ? whole : before_harmless_rounding(old);
    if (whole) {
        rewriter->values[old->results->id] = ir_rewritten(rewriter, whole);
    } else if (is_plain_atomic(program, old)) {
        copy_as_plain_access(rewriter, old);
    } else if (old->opcode == IR_IF && !ir_is_uniform(&program->lanes, old->operands[0]) &&
               can_flatten(program, old->body) && can_flatten(program, old->otherwise)) {
        flatten(rewriter, old);
    } else {
        if (old->opcode == IR_LOOP) {
            hoist_from(simplifier, old->body, old);
            ir_rewrite_take_origin(rewriter, old);
        }
        ir_rewrite_copy(rewriter, old);
    }
}

void cpu_simplify(struct cpu_program *program) {
    struct simplifier simplifier = {
        .rewriter = {.shader = program->shader, .visit = visit},
        .program = program,
        .effects = cpu_find_effects(program),
        .is_hoisted = IR_TABLE_BY_INSTRUCTION(program->shader, bool),
    };
    cpu_rewrite(program, &simplifier.rewriter);
}
