// The rules that one thread or one SIMD-group can break by itself: what their findings hold, and
// their messages.
#pragma once

#include "cpu/validation/writer.h"

// The finding for a use of an unset value holds its origin, and either one of these or the channels
// that are unset.
enum {
    CPU_UNSET_IN_VALUE,
    CPU_UNSET_IN_ADDRESS,
    CPU_UNSET_RULE_SHIFT = 24,
};

// What left a value unset, and the rule that using it breaks.
static inline uint32_t cpu_unset_origin(enum cpu_rule rule, uint32_t source_id) {
    return (uint32_t)rule << CPU_UNSET_RULE_SHIFT | source_id;
}

// The finding for a texel outside its texture holds two values. The first is the operand that is
// too large. The second is this scale times its limit, plus the operand's distance from
// IR_OPERAND_COORDINATE.
enum {
    CPU_TEXTURE_LIMIT_SCALE = 8
};

// Whether finite operands can give an infinite result.
bool cpu_can_overflow_to_infinity(const struct ir_instruction *at);

void writer_describe_unset(struct writer *writer);
void writer_describe_feedback(struct writer *writer);
void writer_describe_point_size(struct writer *writer);
void writer_describe_misaligned(struct writer *writer);
void writer_describe_before_offset(struct writer *writer);
void writer_describe_texel(struct writer *writer);
void writer_describe_divergent_matrix(struct writer *writer);
void writer_describe_matrix_address(struct writer *writer);
void writer_describe_assertion(struct writer *writer);
void writer_describe_infinity(struct writer *writer);
void writer_describe_fast_math(struct writer *writer);
