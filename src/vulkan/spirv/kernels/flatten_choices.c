// Makes a small `if` in a loop, both of whose sides load from buffers, into selects. The loads then
// join those around them, where a branch would wait for each in turn. A load that the source would
// have skipped may leave its buffer, so this is only for kernels whose bounds are checked.
#include "vulkan/spirv/kernels/passes.h"

#include "ir/passes/rewrite.h"

enum {
    MOST_INSTRUCTIONS = 48, // On each side.
    MOST_LOADS = 6,
};

static bool is_plain_side(const struct ir_region *side) {
    uint32_t count = 0;
    uint32_t load_count = 0;
    for (const struct ir_instruction *at = side->first; at != side->last; at = at->next) {
        bool is_load = at->opcode == IR_LOAD && !at->immediate.access.is_volatile &&
                       (at->operands[0]->type == IR_DEVICE_POINTER ||
                        at->operands[0]->type == IR_CONSTANT_POINTER);
        // An element of an array of bindings, or a texture, may not be there.
        bool is_total = ir_opcode_is(at->opcode, IR_PURE) && at->opcode != IR_BINDING &&
                        at->opcode != IR_TEXTURE_QUERY;
        load_count += is_load;
        if (!(is_load || is_total) || ++count > MOST_INSTRUCTIONS) {
            return false;
        }
    }
    return load_count > 0 && load_count <= MOST_LOADS && side->last->opcode == IR_BREAK &&
           side->last->target == side->owner;
}

static bool is_choice_of_loads(const struct ir_instruction *at) {
    return at->opcode == IR_IF && is_plain_side(at->body) && is_plain_side(at->otherwise) &&
           ir_is_in_loop(at);
}

static void visit(struct ir_rewriter *rewriter, const struct ir_instruction *old) {
    if (!is_choice_of_loads(old)) {
        ir_rewrite_copy(rewriter, old);
        return;
    }
    ir_rewrite_until_terminator(rewriter, old->body->first);
    ir_rewrite_until_terminator(rewriter, old->otherwise->first);
    struct ir_value **if_true = ir_rewritten_operands(rewriter, old->body->last);
    struct ir_value **if_false = ir_rewritten_operands(rewriter, old->otherwise->last);
    for (uint32_t i = 0; i < old->result_count; i++) {
        rewriter->values[old->results[i].id] = ir_select(
            &rewriter->builder, ir_rewritten(rewriter, old->operands[0]), if_true[i], if_false[i]);
    }
}

void spirv_flatten_choices(struct ir_shader *kernel) {
    ir_rewrite_if_any(&(struct ir_rewriter){.shader = kernel, .visit = visit}, is_choice_of_loads);
}
