// Proves the alignment of addresses.
//
// The types of an access promise one, but real shaders cast pointers to types that are more aligned
// than their addresses. So this goes by the low bits that are certainly zero.
#include "vulkan/spirv/memory/memory.h"

uint32_t spirv_buffer_alignment(const struct ir_binding *binding) {
    return 1U << ir_trailing_zeros(MAXIMUM(binding->alignment, 1));
}

void spirv_plan_alignments(struct spirv_emitter *emitter) {
    emitter->zero_bits = ir_find_zero_bits(emitter->arena, emitter->shader, NULL);
}

uint32_t spirv_promised_alignment(const struct ir_instruction *access) {
    return 1U << ir_trailing_zeros(MAXIMUM(access->immediate.access.alignment, 1));
}

uint32_t spirv_proven_alignment(const struct spirv_emitter *emitter,
                                const struct ir_instruction *access) {
    return MINIMUM(1U << ir_zero_bits_of(emitter->zero_bits, access->operands[0]),
                   spirv_promised_alignment(access));
}
