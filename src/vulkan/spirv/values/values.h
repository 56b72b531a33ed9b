// Emits arithmetic and conversions.
#pragma once

#include "vulkan/spirv/emitter.h"

// ---- arithmetic.c and conversions.c

spirv_id spirv_emit_arithmetic(struct spirv_emitter *emitter,
                               const struct ir_instruction *instruction);
spirv_id spirv_emit_conversion(struct spirv_emitter *emitter,
                               const struct ir_instruction *instruction);
spirv_id spirv_multiply_add(struct spirv_emitter *emitter, spirv_id a, spirv_id b, spirv_id c);
spirv_id spirv_combine(struct spirv_emitter *emitter, enum ir_operation operation,
                       enum ir_type type, spirv_id a, spirv_id b);

// Between any types of up to 32 bits, and 32-bit integers that hold their bits. Also 64-bit ones,
// in two halves. The first returns how many words that takes.
uint32_t spirv_to_words(struct spirv_writer *writer, enum ir_type type, spirv_id value,
                        spirv_id *words);
spirv_id spirv_from_words(struct spirv_writer *writer, enum ir_type type, const spirv_id *words);

// Between a value and its bytes in memory, as integers of `part_size` bytes, lowest first.
void spirv_split(struct spirv_writer *writer, enum ir_type type, spirv_id value, uint32_t part_size,
                 spirv_id *parts);
spirv_id spirv_join(struct spirv_writer *writer, enum ir_type type, uint32_t part_size,
                    const spirv_id *parts);

// For an OR that makes a word of two halves: the same as a vector, which a GPU narrows and packs in
// one instruction. Zero for anything else.
spirv_id spirv_pack_halves(struct spirv_emitter *emitter, const struct ir_instruction *at);

// ---- rounding.c

// Within a unit in the last place, and exact if the quotient is a float.
spirv_id spirv_refined_quotient(struct spirv_emitter *emitter, spirv_id x, spirv_id y);
// These are correctly rounded, unless an operand or the result is subnormal.
spirv_id spirv_exact_quotient(struct spirv_emitter *emitter, spirv_id x, spirv_id y);
spirv_id spirv_exact_root(struct spirv_emitter *emitter, spirv_id x);
