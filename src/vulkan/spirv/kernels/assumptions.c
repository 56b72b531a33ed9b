// Alignments that follow from a dispatch's own addresses and inline bytes.
//
// A variant is compiled for the fewest zero bits of those numbers that give the same useful
// alignments, so that sizes which only differ from one dispatch to the next do not make variants.
#include "vulkan/spirv/kernels/passes.h"

#include "backend/commands.h"
#include "ir/passes/rewrite.h"
#include <string.h>

// The slot of a BINDING that is one buffer, or else -1.
static int32_t slot_of(const struct ir_shader *shader, const struct ir_value *pointer) {
    const struct ir_instruction *binding = ir_defined_by(pointer, IR_BINDING);
    bool is_one_buffer =
        binding && binding->operand_count == 0 &&
        (pointer->type == IR_DEVICE_POINTER || pointer->type == IR_CONSTANT_POINTER);
    return is_one_buffer ? (int32_t)backend_first_slot(shader, binding->immediate.slot.index) : -1;
}

static void add_loaded_numbers(struct arena *arena, const struct ir_shader *shader,
                               const struct ir_instruction *load, spirv_known_numbers *numbers) {
    struct ir_displacement place = ir_split_offset(load->operands[0]);
    int32_t slot = slot_of(shader, place.base);
    if (slot < 0 || place.base->type != IR_CONSTANT_POINTER ||
        !ir_is_integer(load->results->type) || (uint64_t)place.bytes > PW_MAX_INLINE_BYTES) {
        return;
    }
    uint32_t size = ir_type_size(load->results->type);
    for (uint32_t i = 0; i < load->result_count; i++) {
        ARRAY_PUSH(arena, numbers,
                   (struct spirv_known_number){&load->results[i], slot,
                                               place.bytes + (int64_t)i * size, size});
    }
}

// An access needs the alignment that it promises. In a loop more is useful, since accesses can then
// be merged, and the pointer that the last offset and index start from counts too.
static uint8_t useful_zero_bits(const uint8_t *counts, const struct ir_instruction *access) {
    const struct ir_value *pointer = access->operands[0];
    uint32_t own = ir_zero_bits_of(counts, pointer);
    if (pointer->type != IR_DEVICE_POINTER || !ir_is_in_loop(access)) {
        return MINIMUM(own, ir_trailing_zeros(MAXIMUM(access->immediate.access.alignment, 1)));
    }
    const struct ir_value *base = ir_split_offset(access->operands[0]).base;
    const struct ir_instruction *index = ir_defined_by(base, IR_INDEX);
    return own + ir_zero_bits_of(counts, base) +
           (index ? ir_zero_bits_of(counts, index->operands[0]) : 0);
}

// The zero bits of addresses only grow with those of the numbers. So if one set of assumptions
// includes another and both give the same sum, they give the same alignments.
uint32_t spirv_sum_alignments(const struct ir_shader *shader,
                              const struct spirv_assumptions *assumptions, struct arena *scratch) {
    uint8_t *known = ARENA_ARRAY(scratch, uint8_t, shader->code->value_count);
    for (uint32_t i = 0; i < assumptions->numbers->count; i++) {
        known[assumptions->numbers->items[i].value->id] = assumptions->zero_bits[i];
    }
    const uint8_t *counts = ir_find_zero_bits(scratch, shader, known);
    uint32_t sum = 0;
    for (const struct ir_instruction *at = shader->code->body->first; at;
         at = ir_next_in_program(at)) {
        sum += at->opcode == IR_LOAD || at->opcode == IR_STORE ? useful_zero_bits(counts, at) : 0;
    }
    return sum;
}

void spirv_weaken_assumptions(const struct ir_shader *shader, struct spirv_assumptions *assumptions,
                              struct arena *scratch) {
    uint32_t wanted = spirv_sum_alignments(shader, assumptions, scratch);
    for (uint32_t i = 0; i < assumptions->numbers->count; i++) {
        uint8_t *count = &assumptions->zero_bits[i];
        uint8_t most = *count;
        *count = 0;
        while (*count < most && spirv_sum_alignments(shader, assumptions, scratch) < wanted) {
            ++*count;
        }
    }
}

static bool are_of_use(struct arena *arena, const struct ir_shader *shader,
                       const spirv_known_numbers *numbers) {
    uint8_t *zero_bits = ARENA_ARRAY(arena, uint8_t, numbers->count);
    struct spirv_assumptions assumptions = {numbers, zero_bits};
    uint32_t least = spirv_sum_alignments(shader, &assumptions, arena);
    memset(zero_bits, IR_MOST_ZERO_BITS, numbers->count);
    return spirv_sum_alignments(shader, &assumptions, arena) > least;
}

spirv_known_numbers spirv_find_known_numbers(struct arena *arena, const struct ir_shader *shader) {
    spirv_known_numbers numbers = {0};
    for (const struct ir_instruction *at = shader->code->body->first; at;
         at = ir_next_in_program(at)) {
        if (at->opcode == IR_LOAD) {
            add_loaded_numbers(arena, shader, at, &numbers);
        } else if (at->opcode == IR_BINDING && slot_of(shader, at->results) >= 0) {
            ARRAY_PUSH(arena, &numbers,
                       (struct spirv_known_number){at->results, slot_of(shader, at->results)});
        }
    }
    if (numbers.count > 0 && !are_of_use(arena, shader, &numbers)) {
        numbers.count = 0;
    }
    return numbers;
}

struct masker {
    struct ir_rewriter rewriter;
    uint8_t *zero_bits; // By value.
};

// Masks the loaded numbers. Clearing bits that are zero changes no value, but lets the analysis
// prove them.
static void visit(struct ir_rewriter *rewriter, const struct ir_instruction *old) {
    ir_rewrite_copy(rewriter, old);
    for (uint32_t i = 0; old->opcode == IR_LOAD && i < old->result_count; i++) {
        uint32_t count = ((struct masker *)rewriter)->zero_bits[old->results[i].id];
        struct ir_value **value = &rewriter->values[old->results[i].id];
        if (count > 0) {
            *value =
                ir_binary(&rewriter->builder, IR_AND, *value,
                          ir_constant(&rewriter->builder, (*value)->type, UINT64_MAX << count));
        }
    }
}

void spirv_apply_assumptions(struct ir_shader *kernel,
                             const struct spirv_assumptions *assumptions) {
    struct masker masker = {{.shader = kernel, .visit = visit}, IR_TABLE_BY_VALUE(kernel, uint8_t)};
    kernel->bindings.items = arena_copy(&kernel->arena, kernel->bindings.items,
                                        kernel->bindings.count * sizeof *kernel->bindings.items);
    for (uint32_t i = 0; i < assumptions->numbers->count; i++) {
        const struct ir_value *value = assumptions->numbers->items[i].value;
        masker.zero_bits[value->id] = assumptions->zero_bits[i];
        if (ir_defined_by(value, IR_BINDING)) {
            struct ir_binding *binding =
                &kernel->bindings.items[value->definition->immediate.slot.index];
            binding->alignment = MAXIMUM(binding->alignment, 1U << assumptions->zero_bits[i]);
        }
    }
    ir_rewrite(&masker.rewriter);
}
