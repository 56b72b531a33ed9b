// Finds which texture and sampler an instruction means.
//
// A shader can choose, copy and store them like any other value, but a descriptor must be named in
// the code. Where the choice is made at run time, the instruction is emitted once for each texture
// and sampler that it could be, under a test. That needs no feature, even if threads differ.
#include "ir/sampler.h"
#include "vulkan/spirv/emitter.h"

#include <string.h>

typedef ARRAY(struct spirv_handle) handle_list;

static void add_constant_sampler(struct spirv_emitter *emitter, uint64_t bits) {
    ARRAY_FOR_EACH(known, &emitter->constant_samplers) {
        if (*known == bits) {
            return;
        }
    }
    if ((union ir_sampler){.bits = bits}.is_state) {
        ARRAY_PUSH(emitter->arena, &emitter->constant_samplers, bits);
    }
}

static void note_loaded_handle(struct spirv_emitter *emitter, const struct ir_instruction *load) {
    const struct ir_instruction *global = ir_defined_by(ir_pointer_base(load->operands[0]), IR_GLOBAL);
    const struct ir_variable *table = global ? global->immediate.variable : NULL;
    if (table && table->contents && load->results->type == IR_SAMPLER) {
        for (uint32_t offset = 0; offset + sizeof(uint64_t) <= table->size; offset += sizeof(uint64_t)) {
            uint64_t bits;
            memcpy(&bits, table->contents + offset, sizeof bits);
            add_constant_sampler(emitter, bits);
        }
    } else if (load->operands[0]->type != IR_THREAD_POINTER) {
        spirv_refuse(emitter, "textures or samplers in a buffer (argumentBufferTextures)", NULL);
    }
}

static bool is_handle(enum ir_type type) {
    return type == IR_TEXTURE || type == IR_SAMPLER;
}

void spirv_plan_handles(struct spirv_emitter *emitter) {
    for (const struct ir_instruction *at = emitter->shader->code->body->first; at; at = ir_next_in_program(at)) {
        emitter->instruction = at;
        for (uint32_t i = 0; i < at->operand_count; i++) {
            const struct ir_value *operand = at->operands[i];
            if (operand && operand->type == IR_SAMPLER && ir_is_constant(operand)) {
                add_constant_sampler(emitter, operand->bits);
            } else if (operand && is_handle(operand->type) && at->opcode == IR_STORE && at->operands[0]->type != IR_THREAD_POINTER) {
                spirv_refuse(emitter, "textures or samplers in a buffer (argumentBufferTextures)", NULL);
            }
        }
        if (at->opcode == IR_LOAD && is_handle(at->results->type)) {
            note_loaded_handle(emitter, at);
        } else if (at->opcode == IR_REINTERPRET && is_handle(at->results->type)) {
            spirv_refuse(emitter, "textures or samplers made from run-time bits", NULL);
        }
    }
}

static bool could_be(const struct ir_binding *binding, const struct ir_value *handle, struct ir_texture_type type) {
    if (handle->type == IR_SAMPLER) {
        return binding->is_used && binding->kind == IR_BINDING_SAMPLER;
    }
    return binding->is_used && binding->kind == IR_BINDING_TEXTURE && binding->texture.shape == type.shape &&
           binding->texture.texel == type.texel && binding->texture.is_depth == type.is_depth &&
           binding->texture.access == type.access;
}

static void add_slots(struct spirv_emitter *emitter, handle_list *list, uint32_t binding, const struct ir_value *element) {
    for (uint32_t slot = emitter->first_slots[binding]; slot < emitter->first_slots[binding + 1]; slot++) {
        bool is_other = element && ir_is_constant(element) && element->bits != slot - emitter->first_slots[binding];
        if (!is_other && !spirv_slot_options(emitter, slot).is_null) {
            ARRAY_PUSH(emitter->arena, list, (struct spirv_handle){slot + 1});
        }
    }
}

// Returns true if the handle is certain to be in the list, which then has at most one.
static bool find_candidates(struct spirv_emitter *emitter, const struct ir_value *handle, struct ir_texture_type type, handle_list *list) {
    if (!handle || ir_is_constant(handle)) {
        if (!handle || handle->type == IR_SAMPLER) {
            ARRAY_PUSH(emitter->arena, list, (struct spirv_handle){handle ? handle->bits : 0, true});
        }
        return true;
    }
    const struct ir_instruction *binding = ir_defined_by(handle, IR_BINDING);
    if (binding) {
        const struct ir_value *element = binding->operand_count ? binding->operands[0] : NULL;
        add_slots(emitter, list, binding->immediate.slot.index, element);
        return !element || ir_is_constant(element);
    }
    for (uint32_t i = 0; i < emitter->shader->bindings.count; i++) {
        if (could_be(&emitter->shader->bindings.items[i], handle, type)) {
            add_slots(emitter, list, i, NULL);
        }
    }
    for (uint32_t i = 0; i < emitter->constant_samplers.count && handle->type == IR_SAMPLER; i++) {
        ARRAY_PUSH(emitter->arena, list, (struct spirv_handle){emitter->constant_samplers.items[i], true});
    }
    return false;
}

static spirv_id equals_handle(struct spirv_emitter *emitter, const struct ir_value *value, uint64_t handle) {
    struct spirv_writer *writer = &emitter->writer;
    if (!value) {
        return spirv_constant(writer, IR_BOOL, true);
    }
    return spirv_binary(writer, SpvOpIEqual, IR_BOOL, spirv_value(emitter, value), spirv_constant(writer, IR_I64, handle));
}

// Replaces `results` if the instruction's texture and sampler are these.
static void emit_candidate(struct spirv_emitter *emitter, const struct ir_instruction *instruction,
                           struct spirv_handle texture, struct spirv_handle sampler, spirv_id *results) {
    struct spirv_writer *writer = &emitter->writer;
    enum ir_type type = instruction->result_count ? instruction->results->type : IR_VOID;
    spirv_id is_texture = equals_handle(emitter, instruction->operands[IR_OPERAND_TEXTURE], texture.value);
    spirv_id is_sampler = equals_handle(emitter, instruction->operands[IR_OPERAND_SAMPLER], sampler.value);
    spirv_id is_chosen = spirv_binary(writer, SpvOpLogicalAnd, IR_BOOL, is_texture, is_sampler);

    // Derivatives need the whole quad, so what takes them runs everywhere and is then selected.
    bool needs_quad = emitter->shader->summary.uses_quads && ir_opcode_is(instruction->opcode, IR_CROSS_LANE);
    struct spirv_guard guard = needs_quad ? (struct spirv_guard){0} : spirv_begin_guard(writer, is_chosen);
    spirv_id found[4];
    spirv_emit_bound_texture(emitter, instruction, texture.value - 1, sampler, found);
    if (!needs_quad) {
        spirv_end_guard(writer, guard, type, found, instruction->result_count);
    }
    for (uint32_t i = 0; i < instruction->result_count; i++) {
        results[i] = spirv_select(writer, type, is_chosen, found[i], results[i]);
    }
}

void spirv_emit_texture(struct spirv_emitter *emitter, const struct ir_instruction *instruction) {
    struct spirv_writer *writer = &emitter->writer;
    const struct ir_value *texture = instruction->operands[IR_OPERAND_TEXTURE];
    spirv_id results[4];
    if (instruction->opcode == IR_TEXTURE_QUERY && instruction->immediate.texture.query == IR_QUERY_IS_NULL) {
        spirv_to_words(writer, IR_BOOL, equals_handle(emitter, texture, 0), results);
        spirv_set_results(emitter, instruction, results);
        return;
    }
    for (uint32_t i = 0; i < instruction->result_count; i++) {
        results[i] = spirv_constant(writer, instruction->results->type, 0);
    }
    handle_list textures = {0};
    handle_list samplers = {0};
    bool is_certain = find_candidates(emitter, texture, instruction->immediate.texture.type, &textures);
    is_certain &= find_candidates(emitter, instruction->operands[IR_OPERAND_SAMPLER], instruction->immediate.texture.type, &samplers);
    ARRAY_FOR_EACH(image, &textures) {
        ARRAY_FOR_EACH(sampler, &samplers) {
            if (is_certain) {
                spirv_emit_bound_texture(emitter, instruction, image->value - 1, *sampler, results);
            } else {
                emit_candidate(emitter, instruction, *image, *sampler, results);
            }
        }
    }
    spirv_set_results(emitter, instruction, results);
}
