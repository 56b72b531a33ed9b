// What an atomic operation on integers leaves in memory, for buffers and textures alike.
#pragma once

#include "ir/ir.h"

// The caller sign-extends 32-bit values, which keeps their unsigned order too.
static inline int64_t cpu_combine_integers(enum ir_operation operation, int64_t old,
                                           int64_t operand, int64_t expected) {
    switch (operation) {
    case IR_OPERATION_ADD:
        return (int64_t)((uint64_t)old + operand);
    case IR_OPERATION_SUBTRACT:
        return (int64_t)((uint64_t)old - operand);
    case IR_OPERATION_MINIMUM_SIGNED:
        return MINIMUM(old, operand);
    case IR_OPERATION_MAXIMUM_SIGNED:
        return MAXIMUM(old, operand);
    case IR_OPERATION_MINIMUM_UNSIGNED:
        return (uint64_t)old < (uint64_t)operand ? old : operand;
    case IR_OPERATION_MAXIMUM_UNSIGNED:
        return (uint64_t)old > (uint64_t)operand ? old : operand;
    case IR_OPERATION_AND:
        return old & operand;
    case IR_OPERATION_OR:
        return old | operand;
    case IR_OPERATION_XOR:
        return old ^ operand;
    case IR_OPERATION_LOAD:
        return old;
    case IR_OPERATION_COMPARE_EXCHANGE:
        return old == expected ? operand : old;
    default:
        return operand;
    }
}
