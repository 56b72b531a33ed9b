// The steps of the walk, which call one another as the tree nests.
#pragma once

#include "msl/lower/values/memory.h"

// expression.c

struct msl_value msl_walk_value(struct msl_walker *walker, const struct msl_expression *expression);
struct ir_value *msl_walk_scalar(struct msl_walker *walker,
                                 const struct msl_expression *expression);
void msl_discard(struct msl_walker *walker, const struct msl_expression *expression);

// place.c

// With `needs_memory`, the result has a pointer, in the address space of the expression.
struct msl_place msl_walk_place(struct msl_walker *walker, const struct msl_expression *expression,
                                bool needs_memory);
struct ir_value *msl_walk_address(struct msl_walker *walker, const struct msl_expression *place);
// Returns the place that an UPDATE wrote, and gives the value that it had.
struct msl_place msl_walk_update(struct msl_walker *walker, const struct msl_expression *update,
                                 struct msl_value *old);
// Whether a value is too large to move about, may point into itself, or has a destructor.
bool msl_is_built_in_place(const struct msl_type *type);
// Gives new memory its first value.
void msl_initialize(struct msl_walker *walker, struct msl_place place,
                    const struct msl_expression *value);

// global.c: variables that live outside the current call.

struct msl_place msl_outer_variable_place(struct msl_walker *walker, struct msl_variable *variable,
                                          bool needs_memory);
struct msl_place msl_threadgroup_place(struct msl_walker *walker,
                                       const struct msl_variable *variable);
struct ir_value *msl_is_constant_defined(struct msl_walker *walker,
                                         const struct msl_variable *variable);

// statement.c

// How a statement ended, for the jumps that are followed at once instead of being emitted.
enum msl_flow {
    MSL_FLOW_NEXT,
    MSL_FLOW_BREAK,
    MSL_FLOW_CONTINUE,
    MSL_FLOW_RETURN,
};

enum msl_flow msl_walk_statement(struct msl_walker *walker, const struct msl_statement *statement);
// Where a local variable or a parameter of `frame` lives, given its first value.
struct msl_place msl_bind_value(struct msl_walker *walker, const struct msl_frame *frame,
                                const struct msl_variable *variable, struct msl_value value);
struct msl_place msl_bind_expression(struct msl_walker *walker, const struct msl_frame *frame,
                                     const struct msl_variable *variable,
                                     const struct msl_expression *initializer);

// usage.c

// An `enum msl_usage` for each slot of the function.
const uint8_t *msl_find_usage(struct msl_walker *walker, const struct msl_function *function);
