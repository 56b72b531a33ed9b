// Appends instructions to a shader. It folds constants, simplifies, and reuses an equal pure
// instruction that is in scope, so a caller can emit naively. Use it under a `memory_guard`.
#pragma once

#include "ir/ir.h"

struct ir_builder {
    struct ir_code *code;
    struct ir_region *region;
    const struct ir_position *position; // Given to each new instruction; the caller sets it.
    uint32_t source_id;                 // Likewise given to each new instruction.
    struct ir_instruction *function;    // The FUNCTION being built, or NULL.
};

// Starts at the end of the outermost region. Finish with `ir_return`, then `ir_optimize`.
struct ir_builder ir_builder_begin(struct ir_shader *shader);

// False after a terminator. What is emitted then has usable results, and is thrown away.
bool ir_is_reachable(const struct ir_builder *builder);

// Whether the builder is still inside the region that made a constant or a result.
static inline bool ir_is_in_scope(const struct ir_value *value) {
    return ir_is_constant(value) || !value->definition->region->is_closed;
}

// `bits` is cut to the width of the type. Pointers and textures can only be null.
struct ir_value *ir_constant(struct ir_builder *builder, enum ir_type type, uint64_t bits);
struct ir_value *ir_float(struct ir_builder *builder, enum ir_type type, float value);

// Any instruction with one result, simplified if it can be.
struct ir_value *ir_compute(struct ir_builder *builder, enum ir_opcode opcode, enum ir_type type,
                            union ir_immediate immediate, struct ir_value *const *operands,
                            uint32_t operand_count);

// Any instruction but a construct or a terminator, as it stands, with results of one type.
struct ir_instruction *ir_emit(struct ir_builder *builder, enum ir_opcode opcode,
                               union ir_immediate immediate, struct ir_value *const *operands,
                               uint32_t operand_count, enum ir_type type, uint32_t result_count);

// For opcodes whose result type follows from the operands, with no immediate.
struct ir_value *ir_unary(struct ir_builder *builder, enum ir_opcode opcode, struct ir_value *a);
struct ir_value *ir_binary(struct ir_builder *builder, enum ir_opcode opcode, struct ir_value *a,
                           struct ir_value *b);
// The same, where the second operand is an integer constant of the first one's type.
struct ir_value *ir_with_constant(struct ir_builder *builder, enum ir_opcode opcode,
                                  struct ir_value *value, uint64_t constant);
struct ir_value *ir_select(struct ir_builder *builder, struct ir_value *condition,
                           struct ir_value *if_true, struct ir_value *if_false);
struct ir_value *ir_reinterpret(struct ir_builder *builder, enum ir_type type,
                                struct ir_value *value);

// Converts between any two of bool, the integers and the floats, as C does.
struct ir_value *ir_convert(struct ir_builder *builder, struct ir_value *value, bool from_signed,
                            enum ir_type type, bool to_signed);

// A BINDING, BUILTIN, INPUT or FUNCTION_CONSTANT with no operands.
struct ir_value *ir_slot(struct ir_builder *builder, enum ir_opcode opcode, enum ir_type type,
                         uint32_t index, uint32_t component);

// A LOCAL or a GLOBAL, by the variable's space. `variable` must live in the shader's arena. Declare
// a local in the innermost region that uses it: loops then do not carry it between iterations.
struct ir_value *ir_address_of(struct ir_builder *builder, const struct ir_variable *variable);
struct ir_value *ir_offset(struct ir_builder *builder, struct ir_value *pointer, int64_t bytes);
// `index` is any integer or bool.
struct ir_value *ir_index(struct ir_builder *builder, struct ir_value *pointer,
                          struct ir_value *index, bool is_signed, uint32_t stride);
// Does nothing for a constant that is in range. `subscript` must live in the shader's arena.
void ir_check_index(struct ir_builder *builder, struct ir_value *index,
                    const struct ir_subscript *subscript);

struct ir_access {
    uint32_t alignment;
    bool is_volatile;
};

// Any number of consecutive values of one type. These also take IR_BOOL, as a byte.
void ir_load(struct ir_builder *builder, struct ir_value *pointer, struct ir_access access,
             enum ir_type type, uint32_t count, struct ir_value **values);
void ir_store(struct ir_builder *builder, struct ir_value *pointer, struct ir_access access,
              struct ir_value *const *values, uint32_t count);

// Each begins a construct and moves into its body. Its results are for use after `ir_end`.
struct ir_instruction *ir_begin_if(struct ir_builder *builder, struct ir_value *condition,
                                   const enum ir_type *result_types, uint32_t result_count);
struct ir_instruction *ir_begin_block(struct ir_builder *builder, const enum ir_type *result_types,
                                      uint32_t result_count);
struct ir_instruction *ir_begin_loop(struct ir_builder *builder, struct ir_value *const *initial,
                                     uint32_t parameter_count, const enum ir_type *result_types,
                                     uint32_t result_count);

// `ir_begin_else` is optional. A region left without a terminator gets one: a loop continues with
// its parameters as they are, and another construct is left with zeros for its results.
void ir_begin_else(struct ir_builder *builder, struct ir_instruction *construct);
void ir_end(struct ir_builder *builder, struct ir_instruction *construct);

// `values` has one for each of the target's results, or each of the loop's parameters.
void ir_break(struct ir_builder *builder, struct ir_instruction *target,
              struct ir_value *const *values);
void ir_continue(struct ir_builder *builder, struct ir_instruction *loop,
                 struct ir_value *const *values);
void ir_return(struct ir_builder *builder);

// Moves into the body of a new function, from wherever the builder is. `ir_break` returns from it.
// After `ir_end_function`, go on with a copy of the builder from before.
struct ir_instruction *ir_begin_function(struct ir_builder *builder,
                                         const enum ir_type *parameter_types,
                                         uint32_t parameter_count, const enum ir_type *result_types,
                                         uint32_t result_count);
void ir_end_function(struct ir_builder *builder);
struct ir_instruction *ir_call(struct ir_builder *builder, struct ir_instruction *function,
                               struct ir_value *const *arguments);

struct ir_instruction *ir_call_indirect(struct ir_builder *builder, const struct ir_message *type,
                                        struct ir_value *const *operands, uint32_t operand_count,
                                        const enum ir_type *result_types, uint32_t result_count);
// Copies the text to the shader's arena. `number` is an IR_I32, or NULL if the text has no %u.
void ir_fault(struct ir_builder *builder, struct ir_shader *shader, enum ir_fault fault,
              const char *text, struct ir_value *number);

// Puts the ids of finished code back in program order, after functions were begun amid other code.
void ir_renumber(struct ir_code *code);
