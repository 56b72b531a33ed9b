// Proves the alignment of addresses.
//
// The types of an access promise one, but real shaders cast pointers to types that are more aligned
// than their addresses. So this goes by the low bits that are certainly zero.
#include "vulkan/spirv/emitter.h"

#include "backend/commands.h"
#include <string.h>

uint32_t spirv_buffer_alignment(const struct ir_binding *binding) {
    return 1U << ir_trailing_zeros(MAXIMUM(binding->alignment, 1));
}

void spirv_plan_alignments(struct spirv_emitter *emitter) {
    emitter->zero_bits =
        ir_find_zero_bits(emitter->arena, emitter->shader, emitter->known_zero_bits);
}

uint32_t spirv_promised_alignment(const struct ir_instruction *access) {
    return 1U << ir_trailing_zeros(MAXIMUM(access->immediate.access.alignment, 1));
}

uint32_t spirv_proven_alignment(const struct spirv_emitter *emitter,
                                const struct ir_instruction *access) {
    uint32_t promised = spirv_promised_alignment(access);
    const bool *is_aligned = emitter->options->aligned_accesses;
    return is_aligned && is_aligned[access->id]
               ? promised
               : MINIMUM(1U << ir_zero_bits_of(emitter->zero_bits, access->operands[0]), promised);
}

// `known_zero_bits` may be NULL. Every instruction that is no access counts as aligned.
static bool *find_aligned(struct arena *arena, const struct ir_shader *shader,
                          uint8_t *known_zero_bits) {
    struct spirv_emitter emitter = {.arena = arena,
                                    .shader = shader,
                                    .options = &(struct spirv_options){0},
                                    .known_zero_bits = known_zero_bits};
    spirv_plan_alignments(&emitter);
    bool *is_aligned = ARENA_ARRAY(arena, bool, shader->code->instruction_count);
    memset(is_aligned, true, shader->code->instruction_count);
    for (const struct ir_instruction *at = shader->code->body->first; at;
         at = ir_next_in_program(at)) {
        if (at->opcode == IR_LOAD || at->opcode == IR_STORE) {
            is_aligned[at->id] =
                spirv_proven_alignment(&emitter, at) == spirv_promised_alignment(at);
        }
    }
    return is_aligned;
}

bool *spirv_find_aligned_accesses(struct arena *arena, const struct ir_shader *shader,
                                  const spirv_known_numbers *numbers, const uint8_t *zero_bits) {
    uint8_t *known = ARENA_ARRAY(arena, uint8_t, shader->code->value_count);
    for (uint32_t i = 0; i < numbers->count; i++) {
        known[numbers->items[i].value->id] = zero_bits[i];
    }
    return find_aligned(arena, shader, known);
}

// The slot of a BINDING that is one buffer, or else -1.
static int32_t slot_of(const struct ir_shader *shader, const struct ir_value *pointer) {
    const struct ir_instruction *binding = ir_defined_by(pointer, IR_BINDING);
    bool is_one_buffer =
        binding && binding->operand_count == 0 && spirv_is_buffer_pointer(pointer->type);
    return is_one_buffer ? (int32_t)backend_first_slot(shader, binding->immediate.slot.index) : -1;
}

static void add_loaded_numbers(struct arena *arena, const struct ir_shader *shader,
                               const struct ir_instruction *load, spirv_known_numbers *numbers) {
    const struct ir_value *pointer = load->operands[0];
    uint64_t offset = 0;
    for (; ir_defined_by(pointer, IR_OFFSET); pointer = pointer->definition->operands[0]) {
        offset += pointer->definition->immediate.offset;
    }
    int32_t slot = slot_of(shader, pointer);
    if (slot < 0 || pointer->type != IR_CONSTANT_POINTER || !ir_is_integer(load->results->type) ||
        offset > PW_MAX_INLINE_BYTES) {
        return;
    }
    uint32_t size = ir_type_size(load->results->type);
    for (uint32_t i = 0; i < load->result_count; i++) {
        ARRAY_PUSH(arena, numbers,
                   (struct spirv_known_number){&load->results[i], slot, offset + (uint64_t)i * size,
                                               size});
    }
}

spirv_known_numbers spirv_find_known_numbers(struct arena *arena, const struct ir_shader *shader) {
    spirv_known_numbers numbers = {0};
    if (!memchr(find_aligned(arena, shader, NULL), false, shader->code->instruction_count)) {
        return numbers;
    }
    for (const struct ir_instruction *at = shader->code->body->first; at;
         at = ir_next_in_program(at)) {
        if (at->opcode == IR_LOAD) {
            add_loaded_numbers(arena, shader, at, &numbers);
        } else if (at->opcode == IR_BINDING && slot_of(shader, at->results) >= 0) {
            ARRAY_PUSH(arena, &numbers,
                       (struct spirv_known_number){at->results, slot_of(shader, at->results)});
        }
    }
    return numbers;
}
