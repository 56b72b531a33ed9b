// The check that an address is as aligned as its type promises. Most are proved to be.
#include "cpu/lower/instrument/instrumenter.h"

#include "ir/analysis/accesses.h"
#include "ir/analysis/zero_bits.h"

static struct ir_value *low_word(struct instrumenter *in, const struct ir_value *old) {
    struct ir_builder *builder = &in->rewriter.builder;
    struct ir_value *value = ir_rewritten(&in->rewriter, old);
    value = ir_is_pointer(value->type) ? ir_reinterpret(builder, IR_I64, value) : value;
    return ir_convert(builder, value, false, IR_I32, false);
}

struct ir_value *instrument_low_address(struct instrumenter *in, const struct ir_value *pointer,
                                        uint32_t zero_bits) {
    struct ir_builder *builder = &in->rewriter.builder;
    const struct ir_instruction *at = pointer->kind == IR_VALUE_RESULT ? pointer->definition : NULL;
    if (ir_zero_bits_of(in->zero_bits, pointer) >= zero_bits || (at && cpu_names_variable(at))) {
        return ir_constant(builder, IR_I32, 0);
    }
    if (!at || (at->opcode != IR_OFFSET && at->opcode != IR_INDEX)) {
        return low_word(in, pointer);
    }
    struct ir_value *rest = instrument_low_address(in, at->operands[0], zero_bits);
    if (at->opcode == IR_OFFSET) {
        return ir_trailing_zeros(at->immediate.bits) >= zero_bits
                   ? rest
                   : ir_with_constant(builder, IR_ADD, rest, at->immediate.bits);
    }
    uint32_t stride = at->immediate.index.stride;
    uint32_t known = ir_zero_bits_of(in->zero_bits, at->operands[1]) + ir_trailing_zeros(stride);
    return MINIMUM(known, IR_MOST_ZERO_BITS) >= zero_bits
               ? rest
               : ir_binary(
                     builder, IR_ADD, rest,
                     ir_with_constant(builder, IR_MULTIPLY, low_word(in, at->operands[1]), stride));
}

// A struct's members can promise more alignment than any of them needs, so the promise is capped by
// the size of the access.
static uint32_t needed_alignment(const struct ir_instruction *at) {
    if (at->opcode == IR_CHECK_ALIGNMENT) {
        return at->immediate.access.alignment;
    }
    uint32_t element_size = ir_type_size(ir_accessed_type(at));
    uint32_t promised = at->opcode == IR_ATOMIC ? element_size : at->immediate.access.alignment;
    uint32_t alignment = 1U << ir_trailing_zeros(MAXIMUM(promised, 1));
    while (alignment >= 2 * ir_accessed_size(at)) {
        alignment /= 2;
    }
    return alignment;
}

void instrument_alignment(struct instrumenter *in, const struct ir_instruction *old) {
    if (!ir_accesses_memory(old->opcode) && old->opcode != IR_CHECK_ALIGNMENT) {
        return;
    }
    uint32_t alignment = needed_alignment(old);
    struct ir_builder *builder = &in->rewriter.builder;
    struct ir_value *excess = ir_with_constant(
        builder, IR_AND, instrument_low_address(in, old->operands[0], ir_trailing_zeros(alignment)),
        alignment - 1);
    struct ir_value *is_misaligned = ir_with_constant(builder, IR_NOT_EQUAL, excess, 0);
    // All the accesses through one cast pointer have the same condition, so only the first is
    // checked.
    const struct ir_region *tested_in = map_get_pointer(&in->alignment_tests, is_misaligned);
    if (ir_is_constant(is_misaligned) || !tested_in || tested_in->is_closed) {
        map_set_pointer(&in->rewriter.shader->scratch, &in->alignment_tests, is_misaligned,
                        builder->region);
        instrument_report_if(builder, CPU_RULE_MISALIGNED, is_misaligned, excess,
                             ir_constant(builder, IR_I32, alignment));
    }
}
