// Aligns every threadgroup variable for the widest access, whatever the type of its elements.
#include "vulkan/spirv/kernels/passes.h"

#include "ir/passes/rewrite.h"

enum {
    ALIGNMENT = 1 << IR_MOST_ZERO_BITS
};

struct aligner {
    struct ir_rewriter rewriter;
    struct map copies; // By variable.
};

static bool is_less_aligned(const struct ir_instruction *at) {
    return at->opcode == IR_GLOBAL && at->results->type == IR_THREADGROUP_POINTER &&
           at->immediate.variable->alignment < ALIGNMENT;
}

static void visit(struct ir_rewriter *rewriter, const struct ir_instruction *old) {
    if (!is_less_aligned(old)) {
        ir_rewrite_copy(rewriter, old);
        return;
    }
    struct map *copies = &((struct aligner *)rewriter)->copies;
    struct ir_variable *copy = map_get_pointer(copies, old->immediate.variable);
    if (!copy) {
        copy = arena_copy(&rewriter->shader->arena, old->immediate.variable, sizeof *copy);
        copy->alignment = ALIGNMENT;
        map_set_pointer(&rewriter->shader->scratch, copies, old->immediate.variable, copy);
    }
    rewriter->values[old->results->id] = ir_address_of(&rewriter->builder, copy);
}

void spirv_align_variables(struct ir_shader *kernel, uint32_t dynamic_size) {
    const struct ir_summary *summary = &kernel->summary;
    uint32_t padded_size = summary->threadgroup_size + summary->globals.count * ALIGNMENT;
    if (padded_size + dynamic_size <= PW_MAX_THREADGROUP_MEMORY) {
        struct aligner aligner = {{.shader = kernel, .visit = visit}};
        ir_rewrite_if_any(&aligner.rewriter, is_less_aligned);
    }
}
