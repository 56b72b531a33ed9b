// Counts the low bits of each integer and pointer that are certainly zero.
#pragma once

#include "ir/ir.h"

enum {
    IR_MOST_ZERO_BITS = 4 // No access needs more than 16 bytes' alignment.
};

static inline uint32_t ir_trailing_zeros(uint64_t number) {
    return __builtin_ctzll(number | 1U << IR_MOST_ZERO_BITS);
}

// The counts by value id, in `arena`. `known` has counts that the caller vouches for, or is NULL.
uint8_t *ir_find_zero_bits(struct arena *arena, const struct ir_shader *shader,
                           const uint8_t *known);

static inline uint32_t ir_zero_bits_of(const uint8_t *counts, const struct ir_value *value) {
    return ir_is_constant(value) ? ir_trailing_zeros(value->bits) : counts[value->id];
}
