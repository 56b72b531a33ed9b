// The addresses that a dispatch's threads touch in buffers, as affine functions of their positions.
//
// The grid and the kernel's uniform arguments are known by now, so `y * width + x` is affine too.
#pragma once

#include "cpu/validation/races/hazards.h"

enum {
    CPU_DEEPEST_COUNTED_LOOP = 4,
    // The variables of an affine form. The first three kinds have one for each axis.
    CPU_POSITION_IN_GRID = 0,
    CPU_POSITION_IN_THREADGROUP = 3,
    CPU_THREADGROUP_POSITION = 6,
    CPU_QUOTIENT = 9, // Of the `struct cpu_split`.
    CPU_REMAINDER = 10,
    CPU_LOOP_ITERATION = 11, // One for each depth of loops, counted from 0.
    CPU_AFFINE_VARIABLES = CPU_LOOP_ITERATION + CPU_DEEPEST_COUNTED_LOOP,
};

struct cpu_affine_form {
    int64_t constant;
    int64_t factors[CPU_AFFINE_VARIABLES];
};

// A closed interval.
struct cpu_interval {
    int64_t low;
    int64_t high;
};

// One load, store or atomic.
struct cpu_footprint {
    uint32_t buffer; // The index of its argument.
    uint32_t length;
    bool is_write;
    bool is_affine;                // If not, any thread may touch any byte of `range`.
    struct cpu_memory_range range; // It touches nothing outside.
    // The host's address. It has not wrapped, and is far from doing so.
    struct cpu_affine_form address;
    // Their ranges in the threads that reach the access.
    struct cpu_interval variables[CPU_AFFINE_VARIABLES];
};

// Many kernels divide one position along x by a constant: into a row and a column, or a SIMD-group
// and a lane.
struct cpu_split {
    uint32_t variable;
    int64_t divisor; // 0 if this kernel does not.
};

struct cpu_footprints {
    ARRAY(struct cpu_footprint) list;
    struct cpu_split split;
};

// A direct dispatch, or an indirect one whose counts have been read.
struct cpu_grid {
    const struct backend_dispatch *dispatch;
    const uint32_t *threads;
    const uint32_t *threadgroups;
};

// ---- footprints.c

// Lists the accesses to the watched buffers, in `arena`. Returns false if some access may be to any
// buffer. Needs a memory guard.
bool cpu_find_footprints(struct arena *arena, struct cpu_grid grid,
                         const struct cpu_command_hazards *hazards, struct cpu_footprints *found);

// ---- ownership.c

// Stops watching the buffers in which it can prove that no written byte is touched by two threads.
// It reads the arguments as they are now, so earlier commands must have ended.
void cpu_unwatch_owned_buffers(struct cpu_grid grid, struct cpu_command_hazards *hazards);
