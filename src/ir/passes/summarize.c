// Finds out what a pipeline needs to know about a shader's code.
#include "ir/passes/passes.h"

#include "ir/passes/rewrite.h"
#include <pewter/reflection.h>

// The binding that a pointer or a texture plainly comes from, or NULL.
static struct ir_binding *binding_of(struct ir_shader *shader, const struct ir_value *value) {
    const struct ir_instruction *binding = ir_defined_by(ir_pointer_base(value), IR_BINDING);
    return binding ? &shader->bindings.items[binding->immediate.slot.index] : NULL;
}

static void note_write(struct ir_shader *shader, const struct ir_value *target) {
    if (target->type == IR_THREADGROUP_POINTER && shader->stage == IR_STAGE_FRAGMENT) {
        shader->summary.has_side_effects = true;
    }
    if (target->type != IR_DEVICE_POINTER && target->type != IR_TEXTURE) {
        return;
    }
    shader->summary.has_side_effects = true;
    const struct ir_binding *known = binding_of(shader, target);
    ARRAY_FOR_EACH(binding, &shader->bindings) {
        bool is_possible = target->type == IR_TEXTURE ? binding->texture.access >= IR_ACCESS_WRITE
                                                      : binding->kind == IR_BINDING_BUFFER;
        binding->is_written |= known ? binding == known : is_possible;
    }
}

static void note_global(struct ir_shader *shader, const struct ir_variable *variable,
                        struct map *seen) {
    struct ir_summary *summary = &shader->summary;
    if (!map_add_pointer(&shader->scratch, seen, variable)) {
        return;
    }
    ARRAY_PUSH(&shader->arena, &summary->globals, variable);
    if (variable->pointer_type == IR_THREADGROUP_POINTER) {
        uint64_t end = align_up(summary->threadgroup_size, variable->alignment) + variable->size;
        summary->threadgroup_size = (uint32_t)MINIMUM(end, UINT32_MAX);
    }
}

static void note_null_test(struct ir_shader *shader, const struct ir_instruction *query) {
    const struct ir_binding *known = binding_of(shader, query->operands[IR_OPERAND_TEXTURE]);
    ARRAY_FOR_EACH(binding, &shader->bindings) {
        binding->is_null_tested |= known ? binding == known : binding->kind == IR_BINDING_TEXTURE;
    }
}

static bool is_resource(enum ir_type type) {
    return type == IR_DEVICE_POINTER || type == IR_CONSTANT_POINTER || type == IR_TEXTURE;
}

static void note_interface(struct ir_shader *shader, const struct ir_instruction *at) {
    struct ir_summary *summary = &shader->summary;
    uint32_t slot = at->immediate.slot.index;
    switch (at->opcode) {
    case IR_BINDING:
        shader->bindings.items[slot].is_used = true;
        break;
    case IR_INPUT:
    case IR_INPUT_AT:
        shader->inputs.items[slot].is_used = true;
        break;
    case IR_BUILTIN:
        summary->builtins |= UINT64_C(1) << slot;
        summary->uses_simdgroups |= slot == IR_BUILTIN_THREAD_INDEX_IN_SIMDGROUP ||
                                    slot == IR_BUILTIN_SIMDGROUP_INDEX_IN_THREADGROUP;
        break;
    case IR_TEXTURE_QUERY:
        if (at->immediate.texture.query == IR_QUERY_IS_NULL) {
            note_null_test(shader, at);
        }
        break;
    case IR_LOAD:
    case IR_REINTERPRET: {
        bool is_own_copy = at->opcode == IR_LOAD && at->operands[0]->type == IR_THREAD_POINTER;
        summary->uses_indirect_resources |= is_resource(at->results->type) && !is_own_copy;
        break;
    }
    default:
        break;
    }
}

static void note_effects(struct ir_shader *shader, const struct ir_instruction *at) {
    struct ir_summary *summary = &shader->summary;
    switch (at->opcode) {
    case IR_ATOMIC:
        if (at->immediate.atomic != IR_OPERATION_LOAD) {
            note_write(shader, at->operands[0]);
        }
        break;
    case IR_STORE:
    case IR_TEXTURE_WRITE:
    case IR_TEXTURE_ATOMIC:
        note_write(shader, at->operands[0]);
        break;
    case IR_LOG:
        summary->has_side_effects = true;
        break;
    case IR_DISCARD:
        summary->discards = true;
        break;
    default:
        break;
    }
}

static void note_cooperation(struct ir_shader *shader, const struct ir_instruction *at) {
    struct ir_summary *summary = &shader->summary;
    switch (at->opcode) {
    case IR_BARRIER:
        summary->has_threadgroup_barrier |= at->immediate.barrier.scope == IR_SCOPE_THREADGROUP;
        summary->uses_simdgroups |= at->immediate.barrier.scope == IR_SCOPE_SIMDGROUP;
        break;
    case IR_TEXTURE_SAMPLE:
        summary->uses_quads |= shader->stage == IR_STAGE_FRAGMENT &&
                               !at->operands[IR_OPERAND_LEVEL] &&
                               !at->operands[IR_OPERAND_GRADIENT_X];
        break;
    case IR_TEXTURE_LEVEL_OF_DETAIL:
    case IR_DERIVATIVE_X:
    case IR_DERIVATIVE_Y:
    case IR_QUAD_SHUFFLE:
        summary->uses_quads = true;
        break;
    case IR_SIMD_REDUCE:
    case IR_SIMD_SCAN_INCLUSIVE:
    case IR_SIMD_SCAN_EXCLUSIVE:
        summary->uses_quads |= at->immediate.group.width == 4;
        summary->uses_simdgroups |= at->immediate.group.width != 4;
        break;
    case IR_SIMD_SHUFFLE:
    case IR_SIMD_BALLOT:
    case IR_MATRIX_MULTIPLY_ADD:
        summary->uses_simdgroups = true;
        break;
    default:
        break;
    }
}

enum own_access {
    STORES_NUMBER = 1,
    LOADS_RESOURCE = 2,
    REINTERPRETS = STORES_NUMBER | LOADS_RESOURCE,
};

static uint8_t own_access_of(const struct ir_instruction *at) {
    if ((at->opcode != IR_LOAD && at->opcode != IR_STORE) ||
        at->operands[0]->type != IR_THREAD_POINTER) {
        return 0;
    }
    if (at->opcode == IR_LOAD) {
        return is_resource(at->results->type) ? LOADS_RESOURCE : 0;
    }
    return is_resource(at->operands[1]->type) ? 0 : STORES_NUMBER;
}

// Through a union or a cast, a local can take in a number and give it out as any resource at all.
static bool may_reinterpret_locals(struct ir_shader *shader) {
    uint8_t *of_locals = IR_TABLE_BY_INSTRUCTION(shader, uint8_t);
    uint8_t of_unknown = 0;
    uint8_t of_all = 0;
    for (const struct ir_instruction *at = shader->code->body->first; at;
         at = ir_next_in_program(at)) {
        uint8_t access = own_access_of(at);
        if (!access) {
            continue;
        }
        const struct ir_instruction *local =
            ir_defined_by(ir_pointer_base(at->operands[0]), IR_LOCAL);
        uint8_t *own = local ? &of_locals[local->id] : &of_unknown;
        *own |= access;
        of_all |= access;
        if ((local ? *own | of_unknown : of_all) == REINTERPRETS) {
            return true;
        }
    }
    return false;
}

void ir_summarize(struct ir_shader *shader) {
    shader->summary = (struct ir_summary){0};
    ARRAY_FOR_EACH(binding, &shader->bindings) {
        binding->is_used = false;
        binding->is_written = false;
        // Every use of such a table tests it.
        binding->is_null_tested = binding->opaque_kind == PW_TYPE_KIND_VISIBLE_FUNCTION_TABLE;
    }
    ARRAY_FOR_EACH(input, &shader->inputs) {
        input->is_used = false;
    }
    struct map seen = {0};
    for (const struct ir_instruction *at = shader->code->body->first; at;
         at = ir_next_in_program(at)) {
        if (at->opcode == IR_GLOBAL) {
            note_global(shader, at->immediate.variable, &seen);
        }
        note_interface(shader, at);
        note_effects(shader, at);
        note_cooperation(shader, at);
    }
    shader->summary.uses_indirect_resources |= may_reinterpret_locals(shader);
    arena_release(&shader->scratch);
}
