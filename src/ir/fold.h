// The arithmetic of the IR, on constants. It is the reference that back ends are tested against.
#pragma once

#include "ir/opcodes.h"
#include "ir/types.h"

// Computes any opcode whose signature is not special, apart from derivatives. Operands and the
// result are bits, extended with zeros. Returns false for other opcodes.
bool ir_fold(enum ir_opcode opcode, enum ir_type result_type, enum ir_type operand_type,
             const uint64_t *operands, uint64_t *result);

// Converts between any two of bool, the integers and the floats, as `ir_convert` does.
uint64_t ir_fold_convert(uint64_t bits, enum ir_type from, bool from_signed, enum ir_type to,
                         bool to_signed);

int64_t ir_bits_to_signed(enum ir_type type, uint64_t bits);
float ir_bits_to_float(enum ir_type type, uint64_t bits);
uint64_t ir_bits_from_float(enum ir_type type, float value);
