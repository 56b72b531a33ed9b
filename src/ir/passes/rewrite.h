// How passes work: each copies the code through the builder, and changes what it is about on the
// way. So every pass also folds and merges what its change exposes, none edits code in place, and
// none needs lists of uses.
//
// Copying tidies control flow too: it takes the known side of an `if`, dissolves a block that is
// left only at its end, and drops results and parameters that always hold the same value.
#pragma once

#include "ir/builder/emit.h"

// Numbers of variables that a construct changes and that outlive it.
typedef ARRAY(uint32_t) ir_variable_list;

struct ir_rewriter;
// Emits whatever should replace an old instruction: `ir_rewrite_copy`, if nothing is to change.
typedef void ir_visitor(struct ir_rewriter *rewriter, const struct ir_instruction *old);

// A pass with state of its own makes this the first member of its struct.
struct ir_rewriter {
    struct ir_shader *shader;
    ir_visitor *visit;
    bool has_changed; // What `ir_rewrite` returns.

    // Optional, by old value: results and parameters to drop are false.
    const bool *is_live;
    // Optional: SSA variables. The pass reads and sets `variables` as it goes, and copying threads
    // those in `changed`, which is by old construct, through control flow.
    struct ir_value **variables;
    const ir_variable_list *changed;

    struct ir_builder builder;
    struct ir_value **values;           // What each old value became.
    struct ir_instruction **constructs; // What each old construct became.
};

// Replaces the shader's code, and releases its scratch arena.
bool ir_rewrite(struct ir_rewriter *rewriter);

// The same, but leaves the code as it is unless `is_wanted` holds for some instruction.
bool ir_rewrite_if_any(struct ir_rewriter *rewriter,
                       bool (*is_wanted)(const struct ir_instruction *instruction));

void ir_rewrite_copy(struct ir_rewriter *rewriter, const struct ir_instruction *old);

// The same for a loop, with other first values for its parameters.
void ir_rewrite_copy_loop(struct ir_rewriter *rewriter, const struct ir_instruction *old,
                          struct ir_value *const *first_values);

// Whether copying an old loop keeps that parameter, which it does not if it is dead or never
// changes.
bool ir_rewrite_keeps_parameter(const struct ir_rewriter *rewriter,
                                const struct ir_instruction *loop, uint32_t index);

// Gives the instructions that follow the position and the `source_id` of `old`.
void ir_rewrite_take_origin(struct ir_rewriter *rewriter, const struct ir_instruction *old);
// Hands one instruction to the pass, unless the code there is unreachable.
void ir_rewrite_visit(struct ir_rewriter *rewriter, const struct ir_instruction *old);

// Visits from `first` up to the terminator of its region, which it leaves out.
void ir_rewrite_until_terminator(struct ir_rewriter *rewriter, const struct ir_instruction *first);

// What an old value became. NULL stays NULL.
struct ir_value *ir_rewritten(struct ir_rewriter *rewriter, const struct ir_value *old);
struct ir_value **ir_rewritten_operands(struct ir_rewriter *rewriter,
                                        const struct ir_instruction *old);

// The types of `count` consecutive values, in the scratch arena.
const enum ir_type *ir_types_of(struct ir_rewriter *rewriter, const struct ir_value *values,
                                uint32_t count);

// Copies one of an old construct's regions as a block that stands for the construct.
void ir_rewrite_as_block(struct ir_rewriter *rewriter, const struct ir_instruction *old,
                         const struct ir_region *region);

// Makes a block stand for an old construct, whose contents the pass then emits by itself.
void ir_rewrite_begin_block(struct ir_rewriter *rewriter, const struct ir_instruction *old);
void ir_rewrite_end(struct ir_rewriter *rewriter, const struct ir_instruction *old);

// Whether it is harmless to run `instruction` for threads that would not have reached it.
bool ir_can_speculate(const struct ir_instruction *instruction);

#define IR_TABLE_BY_VALUE(shader, type) \
    ARENA_ARRAY(&(shader)->scratch, type, (shader)->code->value_count)
#define IR_TABLE_BY_INSTRUCTION(shader, type) \
    ARENA_ARRAY(&(shader)->scratch, type, (shader)->code->instruction_count)
