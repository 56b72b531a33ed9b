// Recognizes short counted loops, and their induction values: those that move by the same uniform
// amount in every iteration.
#pragma once

#include "cpu/lower/lower.h"

// `for (counter = ...; counter < limit; counter += step)`, where all lanes go round together.
struct cpu_counted_loop {
    const struct ir_instruction *loop;
    const struct ir_instruction *exit; // The `if` that leaves it.
    uint32_t counter;                  // The index of the loop's parameter.
    const struct ir_value *limit;
    const struct ir_value *step;
    bool is_signed;
    bool reaches_limit; // The test is `<=`.
    uint32_t size;
};

struct cpu_loop_analysis {
    struct cpu_program *program;
    bool *is_induction; // By value, for those made in a loop that has been examined.
};

// Returns false unless the loop is counted and short, and holds no loop or threadgroup barrier.
bool cpu_recognize_counted_loop(const struct cpu_loop_analysis *analysis,
                                const struct ir_instruction *loop,
                                struct cpu_counted_loop *counted);

// Marks the loop's induction values. Returns whether hoisting would spare any access its check.
bool cpu_find_inductions(struct cpu_loop_analysis *analysis, const struct ir_instruction *loop);

// After that: whether this is an access, or the check of one, whose address is an induction value.
bool cpu_moves_evenly(const struct cpu_loop_analysis *analysis, const struct ir_instruction *at,
                      const struct ir_instruction *loop);

bool cpu_is_uniform_invariant(const struct cpu_loop_analysis *analysis,
                              const struct ir_value *value, const struct ir_instruction *loop);

// The instruction that moves a parameter on by an invariant amount, or NULL.
const struct ir_instruction *cpu_advance_of(const struct cpu_loop_analysis *analysis,
                                            const struct ir_instruction *loop, uint32_t index);
const struct ir_value *cpu_amount_of_advance(const struct ir_instruction *advance,
                                             const struct ir_value *parameter);
