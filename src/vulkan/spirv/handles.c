// Finds which texture and sampler an instruction means.
//
// A shader can choose, copy and store them like any other value, but a descriptor must be named in
// the code. Where the choice is made at run time, the instruction is emitted once for each texture
// and sampler that it could be, under a test. That needs no feature, even if threads differ.
#include "ir/sampler.h"
#include "vulkan/spirv/emitter.h"

#include <string.h>

enum {
    CANDIDATE_LIMIT = 4096, // Pairs of a texture and a sampler, for one instruction.
    ORIGIN_SEARCH_LIMIT = 64,
};

typedef ARRAY(struct spirv_handle) handle_list;

// The state of a search through the candidates of one instruction.
struct choice {
    const struct ir_instruction *instruction;
    bool must_run_everywhere;
    spirv_id is_open; // No candidate has matched yet. One texture may be in several slots.
    spirv_id results[4];
};

static bool is_handle(enum ir_type type) {
    return type == IR_TEXTURE || type == IR_SAMPLER;
}

// The constant variable that a load reads, or NULL.
static const struct ir_variable *table_of(const struct ir_instruction *load) {
    const struct ir_instruction *global =
        ir_defined_by(ir_pointer_base(load->operands[0]), IR_GLOBAL);
    return global && global->immediate.variable->contents ? global->immediate.variable : NULL;
}

static bool exposes_handle(const struct ir_instruction *instruction) {
    switch (instruction->opcode) {
    case IR_LOAD:
        return is_handle(instruction->results->type) &&
               instruction->operands[0]->type != IR_THREAD_POINTER && !table_of(instruction);
    case IR_STORE:
        return is_handle(instruction->operands[1]->type) &&
               instruction->operands[0]->type != IR_THREAD_POINTER;
    case IR_REINTERPRET:
        return is_handle(instruction->results->type);
    default:
        return false;
    }
}

bool spirv_stores_handles(const struct ir_shader *shader) {
    for (const struct ir_instruction *at = shader->code->body->first; at;
         at = ir_next_in_program(at)) {
        if (exposes_handle(at)) {
            return true;
        }
    }
    return false;
}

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

// The samplers that an instruction lets loose, to turn up where their origin is lost.
static void note_samplers(struct spirv_emitter *emitter, const struct ir_instruction *instruction) {
    bool only_uses =
        instruction->opcode >= IR_TEXTURE_SAMPLE && instruction->opcode <= IR_TEXTURE_QUERY;
    for (uint32_t i = 0; i < instruction->operand_count && !only_uses; i++) {
        const struct ir_value *operand = instruction->operands[i];
        if (operand->type == IR_SAMPLER && ir_is_constant(operand)) {
            add_constant_sampler(emitter, operand->bits);
        }
    }
    bool loads_sampler = instruction->opcode == IR_LOAD && instruction->results->type == IR_SAMPLER;
    const struct ir_variable *table = loads_sampler ? table_of(instruction) : NULL;
    for (size_t offset = 0; table && offset + sizeof(uint64_t) <= table->size;
         offset += sizeof(uint64_t)) {
        uint64_t bits;
        memcpy(&bits, table->contents + offset, sizeof bits);
        add_constant_sampler(emitter, bits);
    }
}

void spirv_plan_handles(struct spirv_emitter *emitter) {
    emitter->stores_handles = spirv_stores_handles(emitter->shader);
    if (emitter->stores_handles) {
        spirv_require(emitter, SPIRV_FEATURE_STORED_HANDLES);
    }
    for (const struct ir_instruction *at = emitter->shader->code->body->first; at;
         at = ir_next_in_program(at)) {
        note_samplers(emitter, at);
    }
    for (uint32_t i = 0; i < emitter->options->reachable_sampler_count; i++) {
        add_constant_sampler(emitter, emitter->options->reachable_samplers[i]);
    }
}

static bool could_be(const struct ir_binding *binding, const struct ir_value *handle,
                     struct ir_texture_type type) {
    if (handle->type == IR_SAMPLER) {
        return binding->is_used && binding->kind == IR_BINDING_SAMPLER;
    }
    return binding->is_used && binding->kind == IR_BINDING_TEXTURE &&
           binding->texture.shape == type.shape && binding->texture.texel == type.texel &&
           binding->texture.is_depth == type.is_depth && binding->texture.access == type.access;
}

static void add_slots(struct spirv_emitter *emitter, handle_list *list, uint32_t binding,
                      const struct ir_value *element) {
    for (uint32_t slot = emitter->first_slots[binding]; slot < emitter->first_slots[binding + 1];
         slot++) {
        bool is_other = element && ir_is_constant(element) &&
                        element->bits != slot - emitter->first_slots[binding];
        if (!is_other && !spirv_slot_options(emitter, slot).is_null) {
            ARRAY_PUSH(emitter->arena, list, (struct spirv_handle){.slot = slot});
        }
    }
}

static void add_reachable_textures(struct spirv_emitter *emitter, handle_list *list,
                                   struct ir_texture_type type) {
    uint32_t first_slot = emitter->first_slots[emitter->shader->bindings.count];
    for (uint32_t i = 0; i < emitter->options->reachable_texture_count; i++) {
        const struct spirv_reachable *texture = &emitter->options->reachable_textures[i];
        bool allows_access =
            type.access >= IR_ACCESS_WRITE ? texture->is_writable : texture->is_readable;
        if (texture->shape == type.shape && texture->texel == type.texel && allows_access) {
            ARRAY_PUSH(emitter->arena, list, (struct spirv_handle){.slot = first_slot + i});
        }
    }
}

// Returns true if the handle is certain to be in the list, which then has at most one. `handle` is
// NULL for the sampler of an instruction that has none.
static bool find_candidates(struct spirv_emitter *emitter, const struct ir_value *handle,
                            struct ir_texture_type type, handle_list *list) {
    if (!handle || ir_is_constant(handle)) {
        if (!handle || handle->bits) {
            ARRAY_PUSH(emitter->arena, list,
                       (struct spirv_handle){.sampler_bits = handle ? handle->bits : 0});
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
    if (handle->type == IR_TEXTURE) {
        add_reachable_textures(emitter, list, type);
        return false;
    }
    ARRAY_FOR_EACH(bits, &emitter->constant_samplers) {
        ARRAY_PUSH(emitter->arena, list, (struct spirv_handle){.sampler_bits = *bits});
    }
    return false;
}

// `assumed` is a loop's parameter whose next value is being examined, or NULL.
static bool is_flat(const struct ir_shader *shader, const struct ir_value *value,
                    const struct ir_value *assumed, int *budget) {
    if (!value || ir_is_constant(value) || value == assumed) {
        return true;
    }
    const struct ir_instruction *definition = value->definition;
    if (--*budget < 0) {
        return false;
    }
    if (value->kind == IR_VALUE_PARAMETER) {
        // The lanes that are still in a loop have all made the same number of turns.
        ptrdiff_t index = value - definition->parameters;
        const struct ir_instruction *last = definition->body->last;
        return is_flat(shader, definition->operands[index], assumed, budget) &&
               (last->opcode != IR_CONTINUE ||
                is_flat(shader, last->operands[index], value, budget));
    }
    if (definition->opcode == IR_INPUT || definition->opcode == IR_INPUT_AT) {
        const struct ir_stage_value *input =
            &shader->inputs.items[definition->immediate.slot.index];
        return input->semantic == IR_SEMANTIC_VARYING &&
               input->interpolation == IR_INTERPOLATE_FLAT;
    }
    bool is_shared_load =
        definition->opcode == IR_LOAD && definition->operands[0]->type != IR_THREAD_POINTER;
    bool result = is_shared_load ||
                  (ir_opcode_is(definition->opcode, IR_PURE) && definition->opcode != IR_BUILTIN);
    for (uint32_t i = 0; i < definition->operand_count && result; i++) {
        result = is_flat(shader, definition->operands[i], assumed, budget);
    }
    return result;
}

bool spirv_is_flat(const struct ir_shader *shader, const struct ir_value *value) {
    int budget = ORIGIN_SEARCH_LIMIT;
    return is_flat(shader, value, NULL, &budget);
}

// Derivatives need the whole quad. If its threads may choose differently, an instruction that takes
// derivatives runs for every candidate, and the right result is selected.
static bool must_run_everywhere(const struct ir_shader *shader,
                                const struct ir_instruction *instruction) {
    struct ir_value *const *operands = instruction->operands;
    return shader->stage == IR_STAGE_FRAGMENT && ir_opcode_is(instruction->opcode, IR_CROSS_LANE) &&
           !operands[IR_OPERAND_LEVEL] && !operands[IR_OPERAND_GRADIENT_X] &&
           !(spirv_is_flat(shader, operands[IR_OPERAND_TEXTURE]) &&
             spirv_is_flat(shader, operands[IR_OPERAND_SAMPLER]));
}

static spirv_id and_is_handle(struct spirv_emitter *emitter, spirv_id condition,
                              const struct ir_value *value, struct spirv_handle handle) {
    struct spirv_writer *writer = &emitter->writer;
    if (!value) {
        return condition;
    }
    spirv_id wanted = handle.sampler_bits ? spirv_constant(writer, IR_I64, handle.sampler_bits)
                                          : spirv_handle_value(emitter, handle.slot);
    spirv_id is_equal =
        spirv_binary(writer, SpvOpIEqual, IR_BOOL, spirv_value(emitter, value), wanted);
    return spirv_binary(writer, SpvOpLogicalAnd, IR_BOOL, condition, is_equal);
}

static void emit_candidate(struct spirv_emitter *emitter, struct choice *choice,
                           struct spirv_handle texture, struct spirv_handle sampler) {
    struct spirv_writer *writer = &emitter->writer;
    const struct ir_instruction *instruction = choice->instruction;
    enum ir_type type = instruction->result_count ? instruction->results->type : IR_VOID;
    spirv_id is_chosen =
        and_is_handle(emitter, choice->is_open, instruction->operands[IR_OPERAND_TEXTURE], texture);
    is_chosen =
        and_is_handle(emitter, is_chosen, instruction->operands[IR_OPERAND_SAMPLER], sampler);
    choice->is_open =
        spirv_binary(writer, SpvOpLogicalNotEqual, IR_BOOL, choice->is_open, is_chosen);

    struct spirv_guard guard =
        spirv_begin_guard(writer, choice->must_run_everywhere ? 0 : is_chosen);
    spirv_id found[4];
    spirv_emit_bound_texture(emitter, instruction, texture.slot, sampler, found);
    spirv_end_guard(writer, guard, type, found, instruction->result_count);
    for (uint32_t i = 0; i < instruction->result_count; i++) {
        choice->results[i] = spirv_select(writer, type, is_chosen, found[i], choice->results[i]);
    }
}

static void emit_choice(struct spirv_emitter *emitter, struct choice *choice) {
    const struct ir_instruction *instruction = choice->instruction;
    struct ir_texture_type type = instruction->immediate.texture.type;
    handle_list textures = {0};
    handle_list samplers = {0};
    bool is_certain =
        find_candidates(emitter, instruction->operands[IR_OPERAND_TEXTURE], type, &textures);
    is_certain &=
        find_candidates(emitter, instruction->operands[IR_OPERAND_SAMPLER], type, &samplers);
    if ((uint64_t)textures.count * samplers.count > CANDIDATE_LIMIT) {
        spirv_refuse(emitter, "a choice among more than 4096 pairs of a texture and a sampler",
                     NULL);
        return;
    }
    choice->must_run_everywhere = !is_certain && must_run_everywhere(emitter->shader, instruction);
    ARRAY_FOR_EACH(texture, &textures) {
        ARRAY_FOR_EACH(sampler, &samplers) {
            if (is_certain) {
                spirv_emit_bound_texture(emitter, instruction, texture->slot, *sampler,
                                         choice->results);
            } else {
                emit_candidate(emitter, choice, *texture, *sampler);
            }
        }
    }
}

void spirv_emit_texture(struct spirv_emitter *emitter, const struct ir_instruction *instruction) {
    struct spirv_writer *writer = &emitter->writer;
    struct choice choice = {instruction, .is_open = spirv_constant(writer, IR_BOOL, true)};
    for (uint32_t i = 0; i < instruction->result_count; i++) {
        choice.results[i] = spirv_constant(writer, instruction->results->type, 0);
    }
    if (instruction->opcode == IR_TEXTURE_QUERY &&
        instruction->immediate.texture.query == IR_QUERY_IS_NULL) {
        spirv_id texture = spirv_operand(emitter, instruction, IR_OPERAND_TEXTURE);
        spirv_id is_null =
            spirv_binary(writer, SpvOpIEqual, IR_BOOL, texture, spirv_constant(writer, IR_I64, 0));
        spirv_to_words(writer, IR_BOOL, is_null, choice.results);
    } else {
        emit_choice(emitter, &choice);
    }
    spirv_set_results(emitter, instruction, choice.results);
}
