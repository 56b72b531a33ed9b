// What the device supplies for each command: words in push constants, constant data, descriptors.

#include "vulkan/spirv/arguments.h"
#include "backend/slots.h"
#include "vulkan/spirv/memory/memory.h"
#include "vulkan/spirv/workarounds.h"
#include <string.h>

enum {
    DEFAULT_PUSH_SIZE = 128,
    ADDRESS_SIZE = 8,
};

static void pack_constants(struct spirv_emitter *emitter) {
    struct spirv_module *module = emitter->module;
    ARRAY_FOR_EACH(global, &emitter->shader->summary.globals) {
        if ((*global)->pointer_type == IR_CONSTANT_POINTER) {
            uint32_t offset = align_up(module->constants_size, MAXIMUM((*global)->alignment, 1));
            map_set_pointer(emitter->arena, &emitter->constant_offsets, *global,
                            arena_copy(emitter->arena, &offset, sizeof offset));
            module->constants_size = offset + MAXIMUM((*global)->size, 1);
        }
    }
    uint8_t *bytes = ARENA_ARRAY(emitter->arena, uint8_t, module->constants_size);
    ARRAY_FOR_EACH(global, &emitter->shader->summary.globals) {
        const uint32_t *offset = map_get_pointer(&emitter->constant_offsets, *global);
        if (offset && (*global)->contents) {
            memcpy(bytes + *offset, (*global)->contents, (*global)->size);
        }
    }
    module->constants = module->constants_size ? bytes : NULL;
}

void spirv_plan_arguments(struct spirv_emitter *emitter) {
    const struct ir_shader *shader = emitter->shader;
    emitter->first_slots = ARENA_ARRAY(emitter->arena, uint32_t, shader->bindings.count + 1);
    for (uint32_t i = 0; i < shader->bindings.count; i++) {
        emitter->first_slots[i + 1] =
            emitter->first_slots[i] + backend_slots_of_binding(&shader->bindings.items[i]);
    }
    for (uint32_t slot = 0; slot < emitter->first_slots[shader->bindings.count]; slot++) {
        emitter->has_textures_in_place |= spirv_slot_options(emitter, slot).is_in_place;
    }
    pack_constants(emitter);
}

const struct spirv_bindless_texture *spirv_bindless_texture_in(const struct spirv_emitter *emitter,
                                                               uint32_t slot) {
    uint32_t own_count = emitter->first_slots[emitter->shader->bindings.count];
    return slot >= own_count ? &emitter->options->bindless_textures[slot - own_count] : NULL;
}

struct spirv_slot spirv_slot_options(const struct spirv_emitter *emitter, uint32_t slot) {
    const struct spirv_bindless_texture *texture = spirv_bindless_texture_in(emitter, slot);
    if (texture) {
        return (struct spirv_slot){.image_format = texture->image_format,
                                   .level_count = texture->level_count,
                                   .lacks_alpha = texture->lacks_alpha,
                                   .pixel_format = texture->pixel_format};
    }
    return emitter->options->slots ? emitter->options->slots[slot] : (struct spirv_slot){0};
}

static enum ir_type word_type(enum spirv_word_kind kind) {
    return ir_integer_of_size(spirv_word_size(kind));
}

static uint32_t slot_alignment(const struct spirv_emitter *emitter, uint32_t slot) {
    for (uint32_t i = 0; i < emitter->shader->bindings.count; i++) {
        const struct ir_binding *binding = &emitter->shader->bindings.items[i];
        if (slot < emitter->first_slots[i + 1]) {
            return binding->kind == IR_BINDING_BUFFER ? spirv_buffer_alignment(binding) : 1;
        }
    }
    return 1;
}

// The last 8 bytes of the push constants are kept for the address of the words that do not fit.
static struct spirv_word place_word(struct spirv_emitter *emitter, enum spirv_word_kind kind,
                                    uint32_t index) {
    ARRAY_FOR_EACH(word, &emitter->module->words) {
        if (word->kind == kind && word->index == index) {
            return *word;
        }
    }
    uint32_t room = emitter->options->push_size ? emitter->options->push_size : DEFAULT_PUSH_SIZE;
    uint32_t size = spirv_word_size(kind);
    struct spirv_word word = {kind, index, align_up(emitter->push_used, size)};
    word.alignment = kind == SPIRV_WORD_BUFFER_ADDRESS ? slot_alignment(emitter, index) : 1;
    if (kind == SPIRV_WORD_OVERFLOW_ADDRESS || word.offset + size + ADDRESS_SIZE <= room) {
        emitter->push_used = word.offset + size;
    } else {
        word.is_in_overflow = true;
        word.offset = align_up(emitter->module->overflow_size, size);
        emitter->module->overflow_size = word.offset + size;
    }
    ARRAY_PUSH(emitter->arena, &emitter->module->words, word);
    return word;
}

spirv_id spirv_read_word(struct spirv_emitter *emitter, enum spirv_word_kind kind, uint32_t index) {
    struct spirv_writer *writer = &emitter->writer;
    struct spirv_word word = place_word(emitter, kind, index);
    spirv_id type = spirv_type(writer, word_type(kind));
    if (word.is_in_overflow) {
        spirv_id value = spirv_load_supplied(
            emitter, word_type(kind), spirv_read_word(emitter, SPIRV_WORD_OVERFLOW_ADDRESS, 0),
            word.offset);
        return spirv_loads_for_helpers(emitter) ? spirv_spread(writer, word_type(kind), value)
                                                : value;
    }
    uint32_t member = 0;
    ARRAY_FOR_EACH(earlier, &emitter->module->words) {
        member += !earlier->is_in_overflow && earlier->offset < word.offset;
    }
    if (!emitter->push_variable) {
        emitter->push_variable = spirv_new_id(writer);
    }
    spirv_id pointer_type = spirv_pointer_type(writer, SpvStorageClassPushConstant, type);
    spirv_id pointer =
        spirv_instruction(writer, SpvOpAccessChain, pointer_type,
                          OPERANDS(emitter->push_variable, spirv_uint(writer, member)));
    return spirv_load(writer, type, pointer);
}

// The block of push constants can be declared only when all of its members are known.
void spirv_finish_arguments(struct spirv_emitter *emitter) {
    struct spirv_writer *writer = &emitter->writer;
    if (!emitter->push_variable) {
        return;
    }
    spirv_id block = spirv_new_id(writer);
    spirv_words operands = {0};
    ARRAY_PUSH(emitter->arena, &operands, block);
    ARRAY_FOR_EACH(word, &emitter->module->words) {
        if (!word->is_in_overflow) {
            spirv_write(writer, SPIRV_DECORATIONS, SpvOpMemberDecorate,
                        OPERANDS(block, operands.count - 1, SpvDecorationOffset,
                                 emitter->options->push_offset + word->offset));
            ARRAY_PUSH(emitter->arena, &operands, spirv_type(writer, word_type(word->kind)));
        }
    }
    spirv_write(writer, SPIRV_DECLARATIONS, SpvOpTypeStruct,
                (struct spirv_operands){operands.items, operands.count});
    spirv_decorate(writer, block, OPERANDS(SpvDecorationBlock));
    spirv_id pointer_type = spirv_pointer_type(writer, SpvStorageClassPushConstant, block);
    spirv_write(writer, SPIRV_DECLARATIONS, SpvOpVariable,
                OPERANDS(pointer_type, emitter->push_variable, SpvStorageClassPushConstant));
    ARRAY_PUSH(emitter->arena, &writer->globals, emitter->push_variable);
}

spirv_id spirv_constant_address(struct spirv_emitter *emitter, const struct ir_variable *variable) {
    const uint32_t *offset = map_get_pointer(&emitter->constant_offsets, variable);
    return spirv_add_bytes(&emitter->writer,
                           spirv_read_word(emitter, SPIRV_WORD_CONSTANTS_ADDRESS, 0), *offset);
}

spirv_id spirv_handle_value(struct spirv_emitter *emitter, uint32_t slot) {
    if (emitter->stores_handles) {
        return spirv_read_word(emitter, SPIRV_WORD_BUFFER_ADDRESS, slot);
    }
    return spirv_constant(&emitter->writer, IR_I64, slot + 1);
}

// `word` says what is wanted of a buffer.
static spirv_id slot_value(struct spirv_emitter *emitter, enum ir_binding_kind kind, uint32_t slot,
                           enum spirv_word_kind word) {
    struct spirv_slot options = spirv_slot_options(emitter, slot);
    if (kind == IR_BINDING_BUFFER) {
        return spirv_read_word(emitter, word, slot);
    }
    if (kind == IR_BINDING_THREADGROUP) {
        return spirv_uint(&emitter->writer, SPIRV_POINTER_BIAS + emitter->dynamic.offset +
                                                options.threadgroup_offset);
    }
    return options.is_null ? spirv_constant(&emitter->writer, IR_I64, 0)
                           : spirv_handle_value(emitter, slot);
}

spirv_id spirv_binding_word(struct spirv_emitter *emitter, const struct ir_instruction *binding,
                            enum spirv_word_kind kind) {
    struct spirv_writer *writer = &emitter->writer;
    const struct ir_binding *declared =
        &emitter->shader->bindings.items[binding->immediate.slot.index];
    uint32_t first = emitter->first_slots[binding->immediate.slot.index];
    if (binding->operand_count == 0) {
        return slot_value(emitter, declared->kind, first, kind);
    }
    const struct ir_value *element = binding->operands[0];
    spirv_id result = spirv_constant(writer, binding->results->type, 0);
    if (ir_is_constant(element)) {
        return element->bits < declared->array_length
                   ? slot_value(emitter, declared->kind, first + element->bits, kind)
                   : result;
    }
    for (uint32_t i = 0; i < declared->array_length; i++) {
        spirv_id is_chosen = spirv_with_uint(writer, SpvOpIEqual, spirv_value(emitter, element), i);
        result = spirv_select(writer, binding->results->type, is_chosen,
                              slot_value(emitter, declared->kind, first + i, kind), result);
    }
    return result;
}

struct spirv_declared spirv_declare_descriptor(struct spirv_emitter *emitter,
                                               struct spirv_descriptor descriptor, spirv_id type) {
    struct spirv_writer *writer = &emitter->writer;
    spirv_id whole = type;
    if (descriptor.array_length > 0) {
        whole = spirv_array_type(writer, type, descriptor.array_length);
        spirv_capability(writer,
                         descriptor.kind == SPIRV_DESCRIPTOR_STORAGE_IMAGE
                             ? SpvCapabilityStorageImageArrayNonUniformIndexing
                             : SpvCapabilitySampledImageArrayNonUniformIndexing,
                         NULL);
    }
    spirv_id *variable = spirv_remember(
        writer,
        OPERANDS(SpvOpVariable, descriptor.kind, descriptor.slot, descriptor.level, whole,
                 (uint32_t)descriptor.sampler_bits, (uint32_t)(descriptor.sampler_bits >> 32),
                 descriptor.compares, descriptor.is_for_integers, descriptor.gathers));
    struct spirv_declared declared = {*variable, type, .is_array = descriptor.array_length > 0,
                                      .is_new = !*variable};
    if (declared.is_new) {
        declared.variable = *variable =
            spirv_variable(writer, SpvStorageClassUniformConstant, whole);
    }
    uint32_t *index =
        spirv_remember(writer, OPERANDS(SpvOpDecorate, SpvDecorationBinding, declared.variable));
    if (declared.is_new) {
        const struct spirv_options *options = emitter->options;
        spirv_descriptor_list *list =
            declared.is_array ? &emitter->module->arrays : &emitter->module->descriptors;
        *index = list->count;
        spirv_decorate(writer, declared.variable,
                       OPERANDS(SpvDecorationDescriptorSet,
                                declared.is_array ? options->array_set : options->descriptor_set));
        spirv_decorate(writer, declared.variable, OPERANDS(SpvDecorationBinding, *index));
        ARRAY_PUSH(emitter->arena, list, descriptor);
    }
    declared.index = *index;
    return declared;
}

struct spirv_descriptor *spirv_descriptor_of(const struct spirv_emitter *emitter,
                                             struct spirv_declared declared) {
    struct spirv_module *module = emitter->module;
    return &(declared.is_array ? module->arrays : module->descriptors).items[declared.index];
}

spirv_id spirv_mark_if_indexed(struct spirv_writer *writer, spirv_id id, spirv_id element) {
    if (element) {
        spirv_capability(writer, SpvCapabilityShaderNonUniform, NULL);
        spirv_decorate(writer, id, OPERANDS(SpvDecorationNonUniform));
    }
    return id;
}

spirv_id spirv_point_at_descriptor(struct spirv_writer *writer, struct spirv_declared declared,
                                   spirv_id element) {
    if (!element) {
        return declared.variable;
    }
    // Some drivers look for the NonUniform decoration on the index, which is copied so that it gets
    // only one.
    spirv_id index = spirv_mark_if_indexed(
        writer, spirv_unary(writer, SpvOpCopyObject, IR_I32, element), element);
    spirv_id type = spirv_pointer_type(writer, SpvStorageClassUniformConstant, declared.type);
    return spirv_mark_if_indexed(
        writer,
        spirv_instruction(writer, SpvOpAccessChain, type, OPERANDS(declared.variable, index)),
        element);
}

spirv_id spirv_load_descriptor(struct spirv_writer *writer, struct spirv_declared declared,
                               spirv_id element) {
    spirv_id pointer = spirv_point_at_descriptor(writer, declared, element);
    return spirv_mark_if_indexed(writer, spirv_load(writer, declared.type, pointer), element);
}
