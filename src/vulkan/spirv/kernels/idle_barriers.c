// Removes barriers of a SIMD-group that order nothing. Kernels put them between loads to guide the
// scheduler of Apple's compiler, and on other GPUs each is a fence.
#include "vulkan/spirv/kernels/passes.h"

#include "ir/passes/rewrite.h"

// Whether, going one way from `barrier`, one that orders as much comes before any effect.
static bool has_stand_in(const struct ir_instruction *barrier, bool looks_ahead) {
    const struct ir_instruction *at = barrier;
    do {
        at = looks_ahead ? at->next : at->previous;
    } while (at && !ir_opcode_is(at->opcode, IR_HAS_EFFECT | IR_CONSTRUCT) &&
             !(at->opcode == IR_LOAD && at->immediate.access.is_volatile));
    return at && at->opcode == IR_BARRIER &&
           !(barrier->immediate.barrier.memory & ~at->immediate.barrier.memory);
}

// The first and the last of a row of barriers have no stand-in on one side, so those stay.
static bool is_idle(const struct ir_instruction *at) {
    return at->opcode == IR_BARRIER && at->immediate.barrier.scope == IR_SCOPE_SIMDGROUP &&
           has_stand_in(at, false) && has_stand_in(at, true);
}

static void visit(struct ir_rewriter *rewriter, const struct ir_instruction *old) {
    if (!is_idle(old)) {
        ir_rewrite_copy(rewriter, old);
    }
}

void spirv_remove_idle_barriers(struct ir_shader *kernel) {
    ir_rewrite_if_any(&(struct ir_rewriter){.shader = kernel, .visit = visit}, is_idle);
}
