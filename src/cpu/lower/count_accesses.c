// Puts a COUNTER before each access to a buffer, threadgroup memory or a texture. The front end has
// marked the statements and the branches.
#include "cpu/lower/passes.h"

#include "ir/analysis/accesses.h"
#include <pewter/inspection.h>

// Accesses to a table that the compiler made of a local array, or to one of the standard library,
// are not counted.
static bool reaches_shared_memory(const struct ir_instruction *at) {
    if (!ir_accesses_memory(at->opcode)) {
        return false;
    }
    const struct ir_value *pointer = at->operands[0];
    return pointer->type == IR_CONSTANT_POINTER
               ? !ir_defined_by(ir_pointer_base(pointer), IR_GLOBAL)
               : pointer->type != IR_THREAD_POINTER;
}

static void visit(struct ir_rewriter *rewriter, const struct ir_instruction *old) {
    struct ir_builder *builder = &rewriter->builder;
    bool is_memory = reaches_shared_memory(old);
    if (is_memory || ir_accesses_texels(old->opcode)) {
        struct ir_value *address =
            is_memory ? ir_reinterpret(builder, IR_I64, ir_rewritten(rewriter, old->operands[0]))
                      : NULL;
        ir_emit(builder, IR_COUNTER, (union ir_immediate){.site.kind = PW_CODE_KIND_ACCESS},
                &address, is_memory, IR_VOID, 0);
    }
    ir_rewrite_copy(rewriter, old);
}

void cpu_count_accesses(struct cpu_program *program) {
    if (program->options.shader.counts_lines) {
        ir_rewrite(&(struct ir_rewriter){.shader = program->shader, .visit = visit});
    }
}
