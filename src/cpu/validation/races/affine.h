// Affine forms of a kernel's values, for footprints.c.
#pragma once

#include "cpu/validation/races/footprints.h"
#include "ir/analysis/origins.h"

// What is known at one place in the code.
struct affine_scope {
    struct cpu_interval variables[CPU_AFFINE_VARIABLES];
    const struct ir_instruction *loops[CPU_DEEPEST_COUNTED_LOOP];
    uint32_t depth;
};

struct affine_analysis {
    struct arena *arena;
    struct cpu_grid grid;
    const struct ir_shader *kernel;
    const struct cpu_command_hazards *hazards;
    struct ir_origins origins;
    struct cpu_footprints *found;
    struct cpu_split wanted_split; // The first that a value has needed.
    uint32_t steps_left;
    bool has_unknown_access;
};

// Returns false if the value is not known to be affine, or if `steps_left` runs out.
bool cpu_affine_evaluate(struct affine_analysis *analysis, const struct affine_scope *scope,
                         const struct ir_value *value, struct cpu_affine_form *form);

// NULL unless the pointer is known to come from a buffer argument.
const struct backend_binding *cpu_affine_slot_of(const struct affine_analysis *analysis,
                                                 const struct ir_value *pointer);

// Adds `form` times `factor` to `sum`, modulo the width of the type.
void cpu_affine_add_multiple(struct cpu_affine_form *sum, const struct cpu_affine_form *form,
                             uint64_t factor, enum ir_type type);

// Returns false if the terms are too large to sum safely.
bool cpu_affine_range(const struct affine_scope *scope, const struct cpu_affine_form *form,
                      struct cpu_interval *range);

// Turns a form that holds modulo its type's width into one that gives the value exactly. Returns
// false if the ranges cannot show that.
bool cpu_affine_unwrap(const struct affine_scope *scope, struct cpu_affine_form *form,
                       enum ir_type type, bool is_signed, struct cpu_interval *range);

struct cpu_interval cpu_limits_of_integer(enum ir_type type, bool is_signed);
