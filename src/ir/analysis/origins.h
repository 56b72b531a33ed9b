// Which variable or binding each pointer came from, and which variables escape.
#pragma once

#include "ir/ir.h"

struct ir_origins {
    // By value id: the LOCAL, GLOBAL or BINDING that a pointer came from. NULL if it is not known.
    const struct ir_instruction **of_value;
    // By the id of such an instruction: a pointer of unknown origin may have come from it. Several
    // instructions can name one global or binding, and it escapes if any of them does.
    bool *escapes;
    // By the same ids: the variable escapes, or a pointer into it has an offset that is not
    // constant or is given to an atomic.
    bool *is_indexed;
};

// The result lives in `arena`.
struct ir_origins ir_find_origins(struct arena *arena, const struct ir_shader *shader);

// Whether operand 0 is a pointer that the instruction only follows or steps from. Every other use
// of a pointer lets it escape.
static inline bool ir_follows_pointer(enum ir_opcode opcode) {
    return ir_accesses_memory(opcode) || opcode == IR_OFFSET || opcode == IR_INDEX ||
           opcode == IR_CHECK_BOUNDS || opcode == IR_CHECK_RACE || opcode == IR_LOAD_SPAN ||
           opcode == IR_STORE_SPAN || opcode == IR_ALL_INSIDE || opcode == IR_ASSUME_INSIDE;
}
