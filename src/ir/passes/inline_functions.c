// Replaces calls by the code of their functions, within a budget.
//
// Inlining makes the fastest code: arguments keep their constants, their lane patterns and the
// variables that they point into. But the time to compile grows with the copies, which multiply at
// each level of calls. So in a kernel that would grow large, a function stays if it is called from
// several places and does enough work to pay for passing its arguments.
//
// Products are fused before this pass and never after, so its choices change no result.
#include "ir/passes/passes.h"

#include "ir/passes/rewrite.h"

enum {
    // Instructions, with everything inlined, up to which no function stays.
    BUDGET = 4000,
    // The same for one that takes or gives pointers, whose accesses have to look their objects up.
    POINTER_BUDGET = 40000,
    CALL_COST = 8, // In instructions, beside one for each argument and result.
    WORK_PER_CALL_COST = 4,
    ASSUMED_ITERATIONS = 4,
    // The watchdog is polled only in loops, so this limits the instructions that run between polls.
    LARGEST_CALL_TREE = 16 * IR_INSTRUCTION_LIMIT,
};

// Of a function, or of the entry point.
struct measure {
    uint64_t size;          // With the calls inlined that are going to be.
    uint64_t expanded_size; // With all calls inlined.
    uint64_t work;          // The same, counting loops several times.
    uint32_t depth;         // Of its constructs, with all calls inlined.
    bool needs_entry_point; // It does something that only the entry point's own code can.
    bool stays;
};

struct inliner {
    struct ir_rewriter rewriter;
    const uint32_t *call_counts;
    struct measure *measures;           // By FUNCTION.
    const struct ir_position *call;     // The one being inlined, or NULL.
    const struct ir_position *old_last; // The last position that was moved below `call`,
    const struct ir_position *new_last; // and what it became.
};

// ---- Choosing

static uint64_t add_saturating(uint64_t a, uint64_t b) {
    return MINIMUM(a + b, UINT32_MAX);
}

static void measure_code(const struct inliner *inliner, const struct ir_instruction *first,
                         uint32_t depth, uint64_t iterations, struct measure *measure) {
    measure->depth = MAXIMUM(measure->depth, depth);
    for (const struct ir_instruction *at = first; at; at = at->next) {
        // Validation must not change which functions stay, or it would check other code.
        uint64_t size = !ir_only_watches(at->opcode);
        struct measure part = {size, size, size, .needs_entry_point = !ir_may_be_in_function(at)};
        if (at->opcode == IR_CALL) {
            part = inliner->measures[at->callee->id];
            part.size = part.stays ? CALL_COST + at->operand_count + at->result_count : part.size;
        }
        measure->size = add_saturating(measure->size, part.size);
        measure->expanded_size = add_saturating(measure->expanded_size, part.expanded_size);
        measure->work = add_saturating(measure->work, part.work * iterations);
        measure->depth = MAXIMUM(measure->depth, depth + part.depth);
        measure->needs_entry_point |= part.needs_entry_point;
        if (at->body) {
            uint64_t inner_iterations = at->opcode == IR_LOOP ? ASSUMED_ITERATIONS : iterations;
            measure_code(inliner, at->body->first, depth + 1, inner_iterations, measure);
        }
        if (at->otherwise) {
            measure_code(inliner, at->otherwise->first, depth + 1, iterations, measure);
        }
    }
}

static bool has_pointers(const struct ir_value *values, uint32_t count) {
    bool has = false;
    for (uint32_t i = 0; i < count; i++) {
        has |= ir_is_pointer(values[i].type);
    }
    return has;
}

static bool should_stay(const struct inliner *inliner, const struct ir_instruction *function,
                        uint64_t shader_size) {
    const struct measure *measure = &inliner->measures[function->id];
    if (measure->needs_entry_point || !inliner->rewriter.shader->may_keep_functions) {
        return false;
    }
    bool passes_pointers = has_pointers(function->parameters, function->operand_count) ||
                           has_pointers(function->results, function->result_count);
    uint64_t cost = CALL_COST + function->operand_count + function->result_count;
    return function->immediate.function.is_noinline ||
           (shader_size > (passes_pointers ? POINTER_BUDGET : BUDGET) &&
            inliner->call_counts[function->id] > 1 && measure->work >= WORK_PER_CALL_COST * cost &&
            measure->size > cost);
}

// Callees come first, so each function is measured knowing which of its callees are inlined.
// Returns the measure of the entry point, with the functions that stay added to its size.
static struct measure choose(struct inliner *inliner, uint64_t shader_size) {
    struct measure entry_point = {0};
    const struct ir_instruction *at = inliner->rewriter.shader->code->body->first;
    for (; at->opcode == IR_FUNCTION; at = at->next) {
        struct measure *measure = &inliner->measures[at->id];
        *measure = (struct measure){0};
        measure_code(inliner, at->body->first, 1, 1, measure);
        measure->stays = inliner->call_counts[at->id] && should_stay(inliner, at, shader_size);
        entry_point.size += measure->stays ? measure->size : 0;
    }
    measure_code(inliner, at, 0, 1, &entry_point);
    return entry_point;
}

// ---- Inlining

static const struct ir_position *below_call(struct inliner *inliner,
                                            const struct ir_position *position) {
    if (!position) {
        return inliner->call;
    }
    struct ir_position moved = *position;
    moved.caller = below_call(inliner, position->caller);
    return arena_copy(&inliner->rewriter.shader->arena, &moved, sizeof moved);
}

static void inline_call(struct inliner *inliner, const struct ir_instruction *call) {
    struct ir_rewriter *rewriter = &inliner->rewriter;
    const struct ir_instruction *function = call->callee;
    for (uint32_t i = 0; i < call->operand_count; i++) {
        rewriter->values[function->parameters[i].id] = ir_rewritten(rewriter, call->operands[i]);
    }
    const struct ir_position *outer = inliner->call;
    inliner->call = rewriter->builder.position;
    inliner->old_last = NULL;
    ir_rewrite_as_block(rewriter, function, function->body);
    inliner->call = outer;
    inliner->old_last = NULL;
    for (uint32_t i = 0; i < call->result_count; i++) {
        rewriter->values[call->results[i].id] = rewriter->values[function->results[i].id];
    }
}

static void visit(struct ir_rewriter *rewriter, const struct ir_instruction *old) {
    struct inliner *inliner = (struct inliner *)rewriter;
    if (inliner->call && old->position) {
        if (old->position != inliner->old_last) {
            inliner->old_last = old->position;
            inliner->new_last = below_call(inliner, old->position);
        }
        rewriter->builder.position = inliner->new_last;
    }
    if (old->opcode == IR_CALL && !inliner->measures[old->callee->id].stays) {
        inline_call(inliner, old);
        rewriter->has_changed = true;
    } else if (old->opcode != IR_FUNCTION || inliner->measures[old->id].stays) {
        ir_rewrite_copy(rewriter, old);
    }
}

bool ir_inline_functions(struct ir_shader *shader) {
    if (!ir_has_functions(shader->code)) {
        return false;
    }
    struct inliner inliner = {
        .rewriter = {.shader = shader, .visit = visit},
        .call_counts = ir_count_calls(&shader->scratch, shader->code),
        .measures = IR_TABLE_BY_INSTRUCTION(shader, struct measure),
    };
    struct measure whole = choose(&inliner, choose(&inliner, 0).expanded_size);
    shader->is_too_large |= whole.size > IR_INSTRUCTION_LIMIT ||
                            whole.expanded_size > LARGEST_CALL_TREE ||
                            whole.depth > IR_NESTING_LIMIT;
    if (shader->is_too_large) {
        arena_release(&shader->scratch);
        return false;
    }
    return ir_rewrite(&inliner.rewriter);
}
