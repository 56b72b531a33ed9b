// What the three files of the generator share.
#pragma once

#include "program.h"
#include "random.h"

// Each kernel has only some features, so that each is also tried without the others in its way.
struct features {
    bool sees_lanes; // Uses the built-ins that tell which threads share a SIMD-group.
    bool uses_groups;
    bool uses_floats;
    bool uses_idioms; // Has accesses that can be merged, or checked once for a whole loop.
    bool may_stray;
    bool keeps_wide_values; // Holds 64-bit values that all lanes share from start to end.
    bool is_long;           // Has so many accesses that the compiler trades speed for size.
};

struct generator {
    struct program *program;
    struct arena *arena;
    uint64_t random;
    struct features features;

    // In scope.
    ARRAY(const struct variable *) variables;
    ARRAY(const struct pointer *) pointers;
    const struct variable *counter; // Of the innermost loop.
    bool may_break;

    const struct variable *builtins[BUILTIN_COUNT];
    const struct variable *thread;    // A uint that numbers the threads of the grid.
    const struct variable *member;    // The same within the threadgroup.
    const struct variable *checksum;  // Of all the values that the thread has computed.
    const struct pointer *parameters; // Of `enum parameter`.
    const struct pointer *checksums;
    const struct pointer *factors, *products; // Of matrices. NULL in most kernels.
};

// Numbers that the compiler cannot know.
enum parameter {
    GRID_WIDTH,
    SMALL_NUMBER,
    OTHER_SMALL_NUMBER,
    NEGATIVE_NUMBER,
    // Just below where each type wraps around.
    NEAR_SHORT_LIMIT,
    NEAR_USHORT_LIMIT,
    NEAR_INT_LIMIT,
    PARAMETER_COUNT,
};

static inline uint32_t below(struct generator *g, uint32_t limit) {
    return random_below(&g->random, limit);
}

static inline bool chance(struct generator *g, uint32_t percent) {
    return below(g, 100) < percent;
}

#define ONE_OF(g, ...) \
    ((const int64_t[]){__VA_ARGS__})[below(g, COUNT_OF(((const int64_t[]){__VA_ARGS__})))]

// ---- generate_memory.c

// Chooses the grid, the buffers and the arrays.
void generate_resources(struct generator *g);
struct element random_element(struct generator *g);
struct pointer *new_pointer(struct generator *g, const char *prefix);

// ---- generate_expressions.c

typedef const struct expression *expression_ref;

expression_ref literal(struct generator *g, enum scalar type, int64_t number);
expression_ref value_of(struct generator *g, const struct variable *variable);
expression_ref builtin(struct generator *g, uint32_t index);
expression_ref cast(struct generator *g, enum scalar type, expression_ref value);
// Converts `b` to the type of `a`.
expression_ref binary(struct generator *g, enum operation operation, expression_ref a,
                      expression_ref b);
expression_ref with_number(struct generator *g, enum operation operation, expression_ref a,
                           int64_t b);
expression_ref load_of(struct generator *g, struct place place);
expression_ref parameter(struct generator *g, enum parameter which);
expression_ref digest_of(struct generator *g, expression_ref value); // A uint.

enum scalar random_type(struct generator *g, uint32_t types);
uint64_t random_number(struct generator *g, enum scalar type);
expression_ref random_value(struct generator *g, enum scalar type, int depth);
expression_ref random_uniform(struct generator *g);
expression_ref random_wide_uniform(struct generator *g);
expression_ref random_condition(struct generator *g, int depth);
const struct pointer *random_pointer(struct generator *g, bool is_written);
// If `is_written`, it tends to differ between threads.
struct place random_place(struct generator *g, const struct pointer *pointer, bool is_written,
                          int depth);
