// Hoists a loop's limit, and whatever else it first reads from one place in constant memory, out of
// the loop. Every iteration would otherwise wait for that load before it could begin its others.
#include "vulkan/spirv/kernels/passes.h"

#include "ir/passes/rewrite.h"

// Whether `at` loads the same in every iteration, and before anything can end the first.
static bool is_fixed_load(const struct ir_instruction *at) {
    const struct ir_instruction *loop = at->region->owner;
    if (at->opcode != IR_LOAD || at->operands[0]->type != IR_CONSTANT_POINTER ||
        at->immediate.access.is_volatile || !loop || loop->opcode != IR_LOOP ||
        ir_is_made_inside(at->operands[0], loop)) {
        return false;
    }
    while (at && !ir_opcode_is(at->opcode, IR_CONSTRUCT)) {
        at = at->previous;
    }
    return at == NULL;
}

static void visit(struct ir_rewriter *rewriter, const struct ir_instruction *old) {
    if (old->opcode == IR_LOOP) {
        IR_FOR_EACH(at, old->body) {
            if (is_fixed_load(at)) {
                ir_rewrite_copy(rewriter, at);
            }
        }
    }
    if (!is_fixed_load(old)) {
        ir_rewrite_copy(rewriter, old);
    }
}

void spirv_hoist_constants(struct ir_shader *kernel) {
    ir_rewrite_if_any(&(struct ir_rewriter){.shader = kernel, .visit = visit}, is_fixed_load);
}
