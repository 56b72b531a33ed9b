// What the passes ask about an access: which memory it may touch, and how its address is made.
#pragma once

#include "cpu/lower/lower.h"

// ---- aliasing.c

// Sets of alias classes. Each bit is a kind of memory that no other kind overlaps. All buffers are
// one kind, since the same buffer may be bound twice.
struct cpu_effects {
    uint64_t reads;
    uint64_t writes;
};

// The bits that stand for thread memory, which no other lane can see.
#define CPU_PRIVATE_MEMORY (UINT64_MAX << 32)

// The bits of the memory that an access may touch.
uint64_t cpu_memory_of(const struct cpu_program *program, const struct ir_instruction *at);

// By instruction id, in the shader's scratch arena. A construct has the effects of all it holds.
// Barriers, atomics and volatile accesses read and write everything that threads share.
struct cpu_effects *cpu_find_effects(const struct cpu_program *program);

// The variable that an access is known to touch, or NULL.
struct cpu_variable *cpu_accessed_variable(const struct cpu_program *program,
                                           const struct ir_instruction *at);

// Whether `at` is a LOAD or STORE that may be merged, or have its pointer made in another way.
bool cpu_is_plain_access(const struct cpu_program *program, const struct ir_instruction *at);

// ---- addresses.c

enum {
    CPU_MAX_ADDENDS = 8
};

// An integer as a constant plus multiples of other values, modulo its width.
struct cpu_linear_form {
    struct cpu_addend {
        const struct ir_value *value;
        uint64_t factor;
    } addends[CPU_MAX_ADDENDS];
    uint64_t count;
    uint64_t constant;
};

// The addends are in order of their ids, and unused ones are zero.
struct cpu_linear_form cpu_linear_form_of(const struct cpu_program *program,
                                          const struct ir_value *value);

// Whether a value is so far from both ends of its type that adding a little cannot wrap it.
bool cpu_is_small(const struct cpu_program *program, const struct ir_value *value, bool is_signed);

// Whether the ranges of its indices keep an access within the bytes that are sure to exist, or its
// pointer comes from an ASSUME_INSIDE.
bool cpu_is_always_inside(const struct cpu_program *program, const struct ir_instruction *at);

// By value id, in the shader's scratch arena: whether the value differs between lanes by amounts
// that were read from memory or rounded from a float.
const bool *cpu_find_data_dependent(const struct cpu_program *program);

// By value id too: whether the value may change from one threadgroup to the next along x.
const bool *cpu_find_grid_dependent(const struct cpu_program *program);

// By instruction id, in the same arena: whether it is a LOAD of a factor of a matrix product.
const bool *cpu_find_matrix_loads(const struct cpu_program *program);

// For a pointer with no lane pattern: how many bytes it probably moves from one lane to the next,
// or 0 if nothing suggests that neighbouring lanes touch neighbouring bytes.
uint64_t cpu_guess_lane_step(const struct cpu_program *program, const bool *is_data_dependent,
                             const struct ir_value *pointer);

// The least distance between two lanes of one class that differ, among the first `lane_count`.
// UINT64_MAX if there are none.
uint64_t cpu_least_lane_step(const struct ir_lane_pattern *pattern, uint32_t lane_count);

// Whether lanes with this pattern would load `length` bytes more cheaply as one span than apart.
// They would not if the span reaches the next lane's bytes, or if all lanes of a register have one
// address.
bool cpu_gains_from_spans(const struct cpu_program *program, const struct ir_lane_pattern *pattern,
                          uint64_t length);
