// Finds which texture and sampler an instruction means.
//
// A shader can choose, copy and store them like any other value, but a descriptor must be named in
// the code. Where the choice is made at run time, the instruction is emitted once for each texture
// and sampler that it could be, under a test. That needs no feature, even if threads differ. With
// descriptor indexing, a whole array of textures or of samplers is one such candidate.
#include "ir/interface/sampler.h"

#include "ir/analysis/accesses.h"
#include "vulkan/spirv/arguments.h"
#include "vulkan/spirv/textures/textures.h"
#include "vulkan/spirv/values/values.h"
#include "vulkan/spirv/workarounds.h"
#include <string.h>

enum {
    CANDIDATE_LIMIT = 4096, // Pairs of a texture and a sampler, for one instruction.
    ORIGIN_SEARCH_LIMIT = 64,
};

struct candidate {
    struct spirv_handle handle;
    uint32_t array_length; // Zero for a single one.
    spirv_id is_meant;     // Zero if that is certain.
};

typedef ARRAY(struct candidate) candidate_list;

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

// Notes the constant samplers that escape through an instruction, and so may turn up where their
// origin is unknown.
static void note_samplers(struct spirv_emitter *emitter, const struct ir_instruction *instruction) {
    bool only_uses = ir_takes_texture(instruction->opcode);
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

// Samplers with pixel coordinates or a bicubic filter each need code of their own.
static bool can_be_indexed(union ir_sampler sampler) {
    return !sampler.pixel_coordinates && !ir_sampler_is_bicubic(sampler);
}

void spirv_plan_handles(struct spirv_emitter *emitter) {
    emitter->stores_handles = spirv_stores_handles(emitter->shader);
    for (const struct ir_instruction *at = emitter->shader->code->body->first; at;
         at = ir_next_in_program(at)) {
        note_samplers(emitter, at);
    }
    if (!emitter->stores_handles) {
        return;
    }
    spirv_require(emitter, SPIRV_FEATURE_STORED_HANDLES);
    for (uint32_t i = 0; i < emitter->options->bindless_sampler_count; i++) {
        add_constant_sampler(emitter, emitter->options->bindless_samplers[i]);
    }
    ARRAY_FOR_EACH(bits, &emitter->constant_samplers) {
        if (emitter->options->indexes_samplers && can_be_indexed((union ir_sampler){*bits})) {
            ARRAY_PUSH(emitter->arena, &emitter->module->indexed_samplers, *bits);
        }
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

static spirv_id is_equal(struct spirv_emitter *emitter, const struct ir_value *handle,
                         spirv_id wanted) {
    return spirv_binary(&emitter->writer, SpvOpIEqual, IR_BOOL, spirv_value(emitter, handle),
                        wanted);
}

// `handle` is NULL if it is certain to be that slot's.
static void add_slot(struct spirv_emitter *emitter, candidate_list *list, uint32_t slot,
                     const struct ir_value *handle) {
    if (!spirv_slot_options(emitter, slot).is_null) {
        spirv_id is_meant =
            handle ? is_equal(emitter, handle, spirv_handle_value(emitter, slot)) : 0;
        ARRAY_PUSH(emitter->arena, list, (struct candidate){{slot}, .is_meant = is_meant});
    }
}

static void add_binding(struct spirv_emitter *emitter, candidate_list *list, uint32_t binding,
                        const struct ir_value *handle) {
    for (uint32_t slot = emitter->first_slots[binding]; slot < emitter->first_slots[binding + 1];
         slot++) {
        add_slot(emitter, list, slot, handle);
    }
}

static spirv_id look_up_texture(struct spirv_emitter *emitter, const struct ir_value *handle) {
    struct spirv_writer *writer = &emitter->writer;
    spirv_id id =
        spirv_combine(emitter, IR_OPERATION_MINIMUM_UNSIGNED, IR_I64, spirv_value(emitter, handle),
                      spirv_constant(writer, IR_I64, UINT32_MAX));
    id = spirv_resize(writer, IR_I32, IR_I64, id);
    spirv_id table = spirv_read_word(emitter, SPIRV_WORD_TEXTURE_TABLE_ADDRESS, 0);
    return spirv_load_entry(emitter, table, id,
                            spirv_read_word(emitter, SPIRV_WORD_LAST_TEXTURE, 0));
}

static void add_bindless_textures(struct spirv_emitter *emitter, candidate_list *list,
                                  const struct ir_value *handle, struct ir_texture_type type) {
    struct spirv_writer *writer = &emitter->writer;
    uint32_t first_slot = emitter->first_slots[emitter->shader->bindings.count];
    spirv_id entry = 0;
    for (uint32_t i = 0; i < emitter->options->bindless_texture_count; i++) {
        const struct spirv_bindless_texture *texture = &emitter->options->bindless_textures[i];
        bool allows_access =
            type.access >= IR_ACCESS_WRITE ? texture->is_writable : texture->is_readable;
        if (texture->shape != type.shape || texture->texel != type.texel || !allows_access) {
            continue;
        }
        if (texture->capacity_shift == 0) {
            add_slot(emitter, list, first_slot + i, handle);
            continue;
        }
        entry = entry ? entry : look_up_texture(emitter, handle);
        uint32_t length = 1U << texture->capacity_shift;
        spirv_id element = spirv_with_uint(writer, SpvOpBitwiseAnd, entry, length - 1);
        spirv_id group = spirv_binary(writer, SpvOpBitwiseXor, IR_I32, entry, element);
        spirv_id is_meant =
            spirv_with_uint(writer, SpvOpIEqual, group, spirv_texture_table_entry(i, 0));
        ARRAY_PUSH(emitter->arena, list,
                   (struct candidate){{first_slot + i, .element = element}, length, is_meant});
    }
}

// A sampler's value is its state, so its element is found by comparisons. The array is given the
// filters of all its samplers, so that it is refused wherever any of them would be.
static struct candidate index_samplers(struct spirv_emitter *emitter,
                                       const struct ir_value *handle) {
    struct spirv_writer *writer = &emitter->writer;
    union ir_sampler filters = {.is_state = 1};
    spirv_id element = spirv_uint(writer, 0);
    spirv_id is_any = spirv_constant(writer, IR_BOOL, false);
    uint32_t count = emitter->module->indexed_samplers.count;
    for (uint32_t i = 0; i < count; i++) {
        union ir_sampler sampler = {emitter->module->indexed_samplers.items[i]};
        filters.magnify |= sampler.magnify | sampler.minify;
        filters.mip_filter =
            sampler.mip_filter > filters.mip_filter ? sampler.mip_filter : filters.mip_filter;
        spirv_id is_meant = is_equal(emitter, handle, spirv_constant(writer, IR_I64, sampler.bits));
        element = spirv_select(writer, IR_I32, is_meant, spirv_uint(writer, i), element);
        is_any = spirv_binary(writer, SpvOpLogicalOr, IR_BOOL, is_any, is_meant);
    }
    return (struct candidate){{.sampler_bits = filters.bits, .element = element}, count, is_any};
}

static void add_constant_samplers(struct spirv_emitter *emitter, candidate_list *list,
                                  const struct ir_value *handle) {
    bool has_array = emitter->module->indexed_samplers.count > 1;
    if (has_array) {
        struct candidate array = index_samplers(emitter, handle);
        ARRAY_PUSH(emitter->arena, list, array);
    }
    ARRAY_FOR_EACH(bits, &emitter->constant_samplers) {
        if (!has_array || !can_be_indexed((union ir_sampler){*bits})) {
            spirv_id is_meant =
                is_equal(emitter, handle, spirv_constant(&emitter->writer, IR_I64, *bits));
            ARRAY_PUSH(emitter->arena, list,
                       (struct candidate){{.sampler_bits = *bits}, .is_meant = is_meant});
        }
    }
}

static void add_argument(struct spirv_emitter *emitter, candidate_list *list,
                         const struct ir_instruction *binding) {
    uint32_t index = binding->immediate.slot.index;
    const struct ir_value *element = binding->operand_count ? binding->operands[0] : NULL;
    if (!element || !ir_is_constant(element)) {
        add_binding(emitter, list, index, element ? binding->results : NULL);
    } else if (element->bits < emitter->first_slots[index + 1] - emitter->first_slots[index]) {
        add_slot(emitter, list, emitter->first_slots[index] + element->bits, NULL);
    }
}

// `handle` is NULL for the sampler of an instruction that has none.
static candidate_list find_candidates(struct spirv_emitter *emitter, const struct ir_value *handle,
                                      struct ir_texture_type type) {
    candidate_list list = {0};
    if (!handle || ir_is_constant(handle)) {
        if (!handle || handle->bits) {
            ARRAY_PUSH(emitter->arena, &list,
                       (struct candidate){{.sampler_bits = handle ? handle->bits : 0}});
        }
        return list;
    }
    const struct ir_instruction *binding = ir_defined_by(handle, IR_BINDING);
    if (binding) {
        add_argument(emitter, &list, binding);
        return list;
    }
    for (uint32_t i = 0; i < emitter->shader->bindings.count; i++) {
        if (could_be(&emitter->shader->bindings.items[i], handle, type)) {
            add_binding(emitter, &list, i, handle);
        }
    }
    if (handle->type == IR_SAMPLER) {
        add_constant_samplers(emitter, &list, handle);
    } else if (emitter->stores_handles) {
        add_bindless_textures(emitter, &list, handle, type);
    }
    return list;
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
        // The lanes that are still in a loop have all made the same number of iterations.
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

// `second` may be zero, for true.
static spirv_id both(struct spirv_writer *writer, spirv_id first, spirv_id second) {
    return second ? spirv_binary(writer, SpvOpLogicalAnd, IR_BOOL, first, second) : first;
}

static void emit_pair(struct spirv_emitter *emitter, struct choice *choice,
                      struct candidate texture, struct candidate sampler) {
    struct spirv_writer *writer = &emitter->writer;
    const struct ir_instruction *instruction = choice->instruction;
    enum ir_type type = instruction->result_count ? instruction->results->type : IR_VOID;
    spirv_id is_chosen =
        both(writer, both(writer, choice->is_open, texture.is_meant), sampler.is_meant);
    choice->is_open =
        spirv_binary(writer, SpvOpLogicalNotEqual, IR_BOOL, choice->is_open, is_chosen);

    struct spirv_guard guard =
        spirv_begin_guard(writer, choice->must_run_everywhere ? 0 : is_chosen);
    spirv_id found[4];
    spirv_emit_bound_texture(emitter, instruction, texture.handle, sampler.handle, found);
    spirv_end_guard(writer, guard, type, found, instruction->result_count);
    for (uint32_t i = 0; i < instruction->result_count; i++) {
        choice->results[i] = spirv_select(writer, type, is_chosen, found[i], choice->results[i]);
    }
}

// The element of an array that one thread of the quad means. If that thread is not running, it
// could be any number.
static struct candidate choice_of_thread(struct spirv_emitter *emitter, struct candidate candidate,
                                         uint32_t thread) {
    struct spirv_writer *writer = &emitter->writer;
    spirv_id own = candidate.handle.element;
    if (!own) {
        return candidate;
    }
    spirv_require(emitter, SPIRV_FEATURE_QUADS);
    spirv_capability(writer, SpvCapabilityGroupNonUniformQuad, NULL);
    spirv_id theirs = spirv_instruction(
        writer, SpvOpGroupNonUniformQuadBroadcast, spirv_type(writer, IR_I32),
        OPERANDS(spirv_uint(writer, SpvScopeSubgroup), own, spirv_uint(writer, thread)));
    candidate.handle.element = spirv_combine(emitter, IR_OPERATION_MINIMUM_UNSIGNED, IR_I32, theirs,
                                             spirv_uint(writer, candidate.array_length - 1));
    candidate.is_meant =
        both(writer, candidate.is_meant, spirv_binary(writer, SpvOpIEqual, IR_BOOL, own, theirs));
    return candidate;
}

// Some devices take derivatives only if a whole quad samples the same element of an array.
static void emit_candidates(struct spirv_emitter *emitter, struct choice *choice,
                            struct candidate texture, struct candidate sampler) {
    if (!texture.is_meant && !sampler.is_meant) {
        spirv_emit_bound_texture(emitter, choice->instruction, texture.handle, sampler.handle,
                                 choice->results);
    } else if (choice->must_run_everywhere && !emitter->options->quads_may_differ &&
               (texture.array_length || sampler.array_length)) {
        for (uint32_t thread = 0; thread < 4; thread++) {
            struct candidate their_texture = choice_of_thread(emitter, texture, thread);
            emit_pair(emitter, choice, their_texture, choice_of_thread(emitter, sampler, thread));
        }
    } else {
        emit_pair(emitter, choice, texture, sampler);
    }
}

static void emit_choice(struct spirv_emitter *emitter, struct choice *choice) {
    const struct ir_instruction *instruction = choice->instruction;
    struct ir_texture_type type = instruction->immediate.texture.type;
    candidate_list textures =
        find_candidates(emitter, instruction->operands[IR_OPERAND_TEXTURE], type);
    candidate_list samplers =
        find_candidates(emitter, instruction->operands[IR_OPERAND_SAMPLER], type);
    if ((uint64_t)textures.count * samplers.count > CANDIDATE_LIMIT) {
        spirv_refuse(emitter, "a choice among more than 4096 pairs of a texture and a sampler",
                     emitter->options->indexes_samplers
                         ? NULL
                         : "shaderSampledImageArrayNonUniformIndexing");
        return;
    }
    choice->must_run_everywhere = must_run_everywhere(emitter->shader, instruction);
    ARRAY_FOR_EACH(texture, &textures) {
        ARRAY_FOR_EACH(sampler, &samplers) {
            emit_candidates(emitter, choice, *texture, *sampler);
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
