// Proves the alignment of addresses.
//
// The types of an access promise one, but real shaders cast pointers to types that are more aligned
// than their addresses. So this counts the low bits of each integer and pointer that are certainly
// zero. Every value starts with all of them, and loses them until nothing changes, which lets a
// pointer that a loop advances keep its alignment.
#include "vulkan/spirv/emitter.h"

#include "backend/commands.h"
#include <string.h>

static uint32_t zero_bits(const struct spirv_emitter *emitter, const struct ir_value *value) {
    return ir_is_constant(value) ? spirv_trailing_zeros(value->bits)
                                 : emitter->zero_bits[value->id];
}

uint32_t spirv_buffer_alignment(const struct ir_binding *binding) {
    return 1U << spirv_trailing_zeros(MAXIMUM(binding->alignment, 1));
}

// The device checks the address of each buffer, and places threadgroup arguments itself.
static uint32_t binding_zero_bits(const struct ir_binding *binding) {
    if (binding->kind == IR_BINDING_BUFFER) {
        return spirv_trailing_zeros(spirv_buffer_alignment(binding));
    }
    return binding->kind == IR_BINDING_THREADGROUP ? SPIRV_MOST_ZERO_BITS : 0;
}

// A pointer to thread or threadgroup memory that is loaded is one that the shader stored. So there
// is one more count, after those of the values, for all such pointers together.
static uint32_t stored_pointers(const struct spirv_emitter *emitter) {
    return emitter->shader->code->value_count;
}

static uint32_t shift_count(const struct ir_value *count) {
    return ir_is_constant(count) ? count->bits % ir_types[count->type].bits : 0;
}

static uint32_t result_zero_bits(const struct spirv_emitter *emitter,
                                 const struct ir_instruction *at) {
    uint32_t of[3] = {0};
    for (uint32_t i = 0; i < MINIMUM(at->operand_count, COUNT_OF(of)); i++) {
        of[i] = at->operands[i] ? zero_bits(emitter, at->operands[i]) : 0;
    }
    switch (at->opcode) {
    case IR_LOCAL:
    case IR_GLOBAL:
        return spirv_trailing_zeros(MAXIMUM(at->immediate.variable->alignment, 1));
    case IR_BINDING:
        return binding_zero_bits(&emitter->shader->bindings.items[at->immediate.slot.index]);
    case IR_LOAD:
        return spirv_is_own_memory(at->results->type) ? emitter->zero_bits[stored_pointers(emitter)]
                                                      : 0;
    case IR_OFFSET:
        return MINIMUM(of[0], spirv_trailing_zeros(at->immediate.offset));
    case IR_INDEX:
        return MINIMUM(of[0], of[1] + spirv_trailing_zeros(at->immediate.index.stride));
    case IR_ADD:
    case IR_SUBTRACT:
    case IR_OR:
    case IR_XOR:
    case IR_MINIMUM_SIGNED:
    case IR_MINIMUM_UNSIGNED:
    case IR_MAXIMUM_SIGNED:
    case IR_MAXIMUM_UNSIGNED:
        return MINIMUM(of[0], of[1]);
    case IR_AND:
        return MAXIMUM(of[0], of[1]);
    case IR_MULTIPLY:
        return of[0] + of[1];
    case IR_SHIFT_LEFT:
        return of[0] + shift_count(at->operands[1]);
    case IR_TRUNCATE:
    case IR_EXTEND_SIGNED:
    case IR_EXTEND_UNSIGNED:
    case IR_REINTERPRET:
        return of[0];
    case IR_SELECT:
        return MINIMUM(of[1], of[2]);
    default:
        return 0;
    }
}

// These return whether anything changed.

static bool limit(struct spirv_emitter *emitter, uint32_t id, uint32_t count) {
    bool is_lower = count < emitter->zero_bits[id];
    if (is_lower) {
        emitter->zero_bits[id] = count;
    }
    return is_lower;
}

static bool pass_operands(struct spirv_emitter *emitter, const struct ir_instruction *at,
                          const struct ir_value *receivers) {
    bool changed = false;
    for (uint32_t i = 0; i < at->operand_count; i++) {
        changed |= limit(emitter, receivers[i].id, zero_bits(emitter, at->operands[i]));
    }
    return changed;
}

// One that becomes an integer may come back through memory, changed.
static bool note_stored_pointers(struct spirv_emitter *emitter, const struct ir_instruction *at) {
    if (at->opcode == IR_REINTERPRET && spirv_is_own_memory(at->operands[0]->type)) {
        return limit(emitter, stored_pointers(emitter), 0);
    }
    bool changed = false;
    for (uint32_t i = 1; at->opcode == IR_STORE && i < at->operand_count; i++) {
        if (spirv_is_own_memory(at->operands[i]->type)) {
            changed |=
                limit(emitter, stored_pointers(emitter), zero_bits(emitter, at->operands[i]));
        }
    }
    return changed;
}

static bool visit(struct spirv_emitter *emitter, const struct ir_instruction *at) {
    if (at->opcode == IR_BREAK || at->opcode == IR_CONTINUE) {
        return pass_operands(emitter, at,
                             at->opcode == IR_BREAK ? at->target->results : at->target->parameters);
    }
    if (ir_opcode_is(at->opcode, IR_CONSTRUCT)) {
        return at->opcode == IR_LOOP && pass_operands(emitter, at, at->parameters);
    }
    bool changed = note_stored_pointers(emitter, at);
    for (uint32_t i = 0; i < at->result_count; i++) {
        uint32_t id = at->results[i].id;
        uint32_t known = emitter->known_zero_bits ? emitter->known_zero_bits[id] : 0;
        changed |= limit(emitter, id, MAXIMUM(known, result_zero_bits(emitter, at)));
    }
    return changed;
}

void spirv_plan_alignments(struct spirv_emitter *emitter) {
    const struct ir_code *code = emitter->shader->code;
    emitter->zero_bits = ARENA_ARRAY(emitter->arena, uint8_t, code->value_count + 1);
    memset(emitter->zero_bits, SPIRV_MOST_ZERO_BITS, code->value_count + 1);
    for (bool changed = true; changed;) {
        changed = false;
        for (const struct ir_instruction *at = code->body->first; at; at = ir_next_in_program(at)) {
            changed |= visit(emitter, at);
        }
    }
}

uint32_t spirv_promised_alignment(const struct ir_instruction *access) {
    return 1U << spirv_trailing_zeros(MAXIMUM(access->immediate.access.alignment, 1));
}

uint32_t spirv_proven_alignment(const struct spirv_emitter *emitter,
                                const struct ir_instruction *access) {
    uint32_t promised = spirv_promised_alignment(access);
    const bool *is_aligned = emitter->options->aligned_accesses;
    return is_aligned && is_aligned[access->id]
               ? promised
               : MINIMUM(1U << zero_bits(emitter, access->operands[0]), promised);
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
