// What the two files of the "plan-accesses" pass share. accesses.c chooses each access's method,
// and access_paths.c adds the fast paths in front of it.
#pragma once

#include "cpu/lower/analysis/addresses.h"
#include "cpu/lower/passes.h"

enum {
    WORD = 4,
    WIDEST_CLASS = 1 << 24, // The most bytes between two lanes of one class of a pattern.
    // With more accesses than this, a shader does without some code that is faster but longer,
    // which it would pay for in compile time.
    MANY_ACCESSES = 64,
};

struct planner {
    struct cpu_program *program;
    struct cpu_target target;
    const bool *is_data_dependent;
    bool *is_copied; // By instruction: a LOAD and a STORE that only copy its values.
    const bool *is_matrix;
    const bool *is_grid_dependent;
    uint32_t access_count;
    uint64_t thread_pointer_steps; // `step_of` all pointers into thread memory, ORed together.
};

// Where an access is in the code.
struct context {
    uint32_t lane_count;
    bool is_in_loop;
    bool is_in_branch;   // A branch that some lanes may not take.
    bool may_be_partial; // Some lanes may be off, for any reason.
};

struct access {
    const struct ir_instruction *at;
    struct context context;
    enum ir_type space;
    bool is_store;
    uint32_t size; // Of one element.
    uint32_t count;
    uint32_t length;
};

static inline bool is_threadgroup_branch(const struct access *access) {
    return access->space == IR_THREADGROUP_POINTER && access->context.is_in_branch;
}

// Sets the path's first and last lanes and its extent. Returns how far apart the lanes of a class
// can be.
uint64_t cpu_measure_classes(const struct access *access, struct cpu_access_path *path);

// Adds a path for lanes that lie in this pattern. Returns false if the pattern is of no use.
bool cpu_add_path(const struct planner *planner, const struct access *access,
                  struct cpu_access_plan *plan, struct ir_lane_pattern pattern);

// For a pointer with no known pattern: adds paths for the likely ones, each behind a test.
void cpu_add_guessed_paths(const struct planner *planner, const struct access *access,
                           struct cpu_access_plan *plan);

// Adds a path if the index is the lane's number XOR a uniform value, as in a sorting network.
void cpu_add_butterfly_path(const struct planner *planner, const struct access *access,
                            struct cpu_access_plan *plan);

// Decides whether a load prefetches for the next threadgroup.
void cpu_plan_history(const struct planner *planner, const struct access *access,
                      struct cpu_access_plan *plan);
