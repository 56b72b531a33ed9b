// Tells the race checker how the threads of a kernel synchronise, and adds the points at which they
// yield.
#include "cpu/lower/instrument/instrumenter.h"

// Whether a terminator ends the thread with nothing more to run, as `return` does in a function
// that the kernel calls last.
static bool is_early_return(const struct ir_instruction *at) {
    if (at->opcode == IR_RETURN) {
        return at->region->owner != NULL;
    }
    return at->opcode == IR_BREAK && at->target->opcode == IR_BLOCK &&
           at->region->owner != at->target && cpu_ends_thread(at);
}

void instrument_synchronization(struct instrumenter *in, const struct ir_instruction *old) {
    struct ir_builder *builder = &in->rewriter.builder;
    if (!ir_has_threadgroups(in->rewriter.shader)) {
        return;
    }
    if (old->opcode == IR_BARRIER) {
        instrument_emit_effect(builder, IR_CHECK_BARRIER, old->immediate, NULL, NULL);
    } else if (old->opcode == IR_FENCE) {
        union ir_immediate immediate = old->immediate;
        immediate.barrier.memory |= CPU_BARRIER_IS_FENCE;
        instrument_emit_effect(builder, IR_CHECK_BARRIER, immediate, NULL, NULL);
    } else if (ir_is_group_function(old->opcode)) {
        instrument_emit_effect(builder, IR_NOTE_LANES_MET, (union ir_immediate){0}, NULL, NULL);
    } else if (in->rewriter.shader->summary.has_threadgroup_barrier && is_early_return(old)) {
        instrument_emit_effect(builder, IR_NOTE_RETURN, (union ir_immediate){0}, NULL, NULL);
    }
}

// A yield is a kind of barrier, since both engines can already suspend a SIMD-group at one, though
// not inside a function.
void instrument_yields(struct instrumenter *in, const struct ir_instruction *old) {
    bool is_atomic = old->opcode == IR_ATOMIC || old->opcode == IR_TEXTURE_ATOMIC;
    bool yields = is_atomic ? in->program->options.shader.kernel.yields_at_atomics
                            : old->opcode == IR_CONTINUE && in->waits && in->waits[old->target->id];
    if (yields && !ir_function_of(old)) {
        union ir_immediate immediate = {.barrier = {IR_SCOPE_THREADGROUP, CPU_BARRIER_YIELDS}};
        instrument_emit_effect(&in->rewriter.builder, IR_CHECK_BARRIER, immediate, NULL, NULL);
        instrument_emit_effect(&in->rewriter.builder, IR_BARRIER, immediate, NULL, NULL);
    }
}
