// Finds the first write and the last read of each of a shader's resources.
#include "vulkan/pipelines/accesses.h"

#include "ir/analysis/origins.h"

static void merge(struct vulkan_access *all, struct vulkan_access added) {
    if (added.first_write && (!all->first_write || added.first_write < all->first_write)) {
        all->first_write = added.first_write;
    }
    all->last_read = MAXIMUM(all->last_read, added.last_read);
    all->is_sampled |= added.is_sampled;
}

static uint32_t earliest_place(const struct ir_instruction *instruction) {
    uint32_t id = instruction->id;
    for (const struct ir_instruction *at = instruction; at; at = at->region->owner) {
        id = at->opcode == IR_LOOP ? at->id : id;
    }
    return id + 1;
}

static struct vulkan_access describe(const struct ir_shader *shader,
                                     const struct ir_instruction *at) {
    enum ir_opcode opcode = at->opcode;
    bool only_writes = opcode == IR_STORE || opcode == IR_TEXTURE_WRITE;
    bool writes = only_writes || opcode == IR_ATOMIC || opcode == IR_TEXTURE_ATOMIC;
    // With raster order groups, a fragment sees what those before it wrote.
    uint32_t read = shader->has_raster_order_groups ? UINT32_MAX : at->id + 1;
    return (struct vulkan_access){
        .first_write = writes ? earliest_place(at) : 0,
        .last_read = only_writes || opcode == IR_TEXTURE_LEVEL_OF_DETAIL ? 0 : read,
        .is_sampled = ir_uses_sampler(opcode),
    };
}

// The record of what an instruction reads or writes, or NULL if that is no resource.
static struct vulkan_access *record_of(struct vulkan_accesses *accesses,
                                       const struct ir_origins *origins,
                                       const struct ir_instruction *at) {
    if (at->opcode >= IR_TEXTURE_SAMPLE && at->opcode < IR_TEXTURE_QUERY) {
        const struct ir_instruction *binding =
            ir_defined_by(at->operands[IR_OPERAND_TEXTURE], IR_BINDING);
        return binding ? &accesses->bindings[binding->immediate.slot.index]
                       : &accesses->unknown_texture;
    }
    if (!ir_accesses_memory(at->opcode) || at->operands[0]->type == IR_THREAD_POINTER ||
        at->operands[0]->type == IR_THREADGROUP_POINTER) {
        return NULL;
    }
    const struct ir_instruction *origin = origins->of_value[at->operands[0]->id];
    if (!origin) {
        return &accesses->unknown_buffer;
    }
    return origin->opcode == IR_BINDING ? &accesses->bindings[origin->immediate.slot.index] : NULL;
}

struct vulkan_accesses *vulkan_find_accesses(struct arena *arena, const struct ir_shader *shader) {
    struct vulkan_accesses *accesses = ARENA_NEW(arena, struct vulkan_accesses);
    accesses->bindings = ARENA_ARRAY(arena, struct vulkan_access, shader->bindings.count);
    struct ir_origins origins = ir_find_origins(arena, shader);
    for (const struct ir_instruction *at = shader->code->body->first; at;
         at = ir_next_in_program(at)) {
        struct vulkan_access *record = record_of(accesses, &origins, at);
        if (record) {
            merge(record, describe(shader, at));
        }
    }
    for (uint32_t i = 0; i < shader->bindings.count; i++) {
        const struct ir_binding *binding = &shader->bindings.items[i];
        struct vulkan_access unknown = binding->kind == IR_BINDING_TEXTURE
                                           ? accesses->unknown_texture
                                           : accesses->unknown_buffer;
        if (binding->kind == IR_BINDING_TEXTURE && binding->texture.access < IR_ACCESS_WRITE) {
            unknown.first_write = 0;
        }
        merge(&accesses->bindings[i], unknown);
    }
    return accesses;
}
