// The parts of the builder that only the IR's own files use.
#pragma once

#include "ir/builder/builder.h"

// Sets `*code` before it can fail, so that the owner can always destroy it.
void ir_code_create(struct ir_code **code);
void ir_code_destroy(struct ir_code *code);

// Adds an instruction with no results yet. It is left out of the code if that is unreachable.
struct ir_instruction *ir_append(struct ir_builder *builder, enum ir_opcode opcode,
                                 struct ir_value *const *operands, uint32_t operand_count);

// New values that `definition` makes. The caller sets their types.
struct ir_value *ir_new_values(struct ir_code *code, struct ir_instruction *definition,
                               enum ir_value_kind kind, uint32_t count);

// Begins a LOOP or a FUNCTION, with a parameter for each operand.
struct ir_instruction *ir_begin_with_parameters(struct ir_builder *builder, enum ir_opcode opcode,
                                                struct ir_value *const *operands,
                                                uint32_t operand_count,
                                                const enum ir_type *result_types,
                                                uint32_t result_count);

// Makes room for about this many instructions at once.
void ir_code_reserve(struct ir_code *code, uint32_t instruction_count);

// A BREAK or a CONTINUE with any number of values, for a target whose results are not yet settled.
void ir_jump(struct ir_builder *builder, enum ir_opcode opcode, struct ir_instruction *target,
             struct ir_value *const *values, uint32_t count);

// Ends a BLOCK that is left only at its very end, or never, by moving its instructions into the
// region around it. Returns false, and does nothing, for any other construct.
bool ir_dissolve_block(struct ir_builder *builder, struct ir_instruction *block);

// `ir_unary` for an opcode whose result type does not follow from its operand.
struct ir_value *ir_unary_of_type(struct ir_builder *builder, enum ir_opcode opcode,
                                  enum ir_type type, struct ir_value *value);

// An instruction with one result that has not been made yet.
struct ir_expression {
    enum ir_opcode opcode;
    enum ir_type type;
    union ir_immediate immediate;
    struct ir_value *operands[3];
};

// A simpler value that equals the expression, or NULL.
struct ir_value *ir_simplify_expression(struct ir_builder *builder,
                                        const struct ir_expression *expression);

// A pointer as another pointer plus a constant.
struct ir_displacement {
    struct ir_value *base;
    int64_t bytes;
};

static inline struct ir_displacement ir_split_offset(struct ir_value *pointer) {
    const struct ir_instruction *offset = ir_defined_by(pointer, IR_OFFSET);
    if (offset) {
        return (struct ir_displacement){offset->operands[0], offset->immediate.offset};
    }
    return (struct ir_displacement){pointer, 0};
}

// The variable of a LOCAL or GLOBAL (`opcode`), if `size` bytes at `place` are all inside it.
const struct ir_variable *ir_variable_holding(struct ir_displacement place, enum ir_opcode opcode,
                                              uint32_t size);
