// What lowering emits for logging, validation, tracing and coverage.
#pragma once

#include "msl/lower/walk.h"

// log.c

void msl_walk_log(struct msl_walker *walker, const struct msl_expression *call);
void msl_walk_fault(struct msl_walker *walker, const struct msl_expression *call);

// checks.c

// Whether a place is, or holds, the one whose address is being taken.
bool msl_is_only_addressed(const struct msl_walker *walker, const struct msl_expression *place);
// Has validation check the index of an INDEX expression, which lies in `whole`.
void msl_check_index(struct msl_walker *walker, const struct msl_expression *subscript,
                     struct msl_place whole, struct ir_value *index);
// The intrinsics of these names, in a shader that is validated.
void msl_check_assertion(struct msl_walker *walker, const struct msl_expression *call);
void msl_check_matrix_access(struct msl_walker *walker, const struct msl_expression *call);

// trace.c. These do nothing unless the shader is traced.

void msl_trace_line(struct msl_walker *walker);
void msl_trace_variable(struct msl_walker *walker, const struct msl_variable *variable,
                        struct msl_place place);
void msl_trace_assignment(struct msl_walker *walker, const struct msl_expression *target,
                          struct msl_value value);
void msl_trace_result(struct msl_walker *walker, struct msl_value value);
// After a call into the standard library: what it may have written through its arguments.
void msl_trace_written_arguments(struct msl_walker *walker, const struct msl_expression *call,
                                 const struct msl_frame *callee);

// counters.c

// These do nothing unless lines are counted.
void msl_count_function(struct msl_walker *walker);
void msl_count_statement(struct msl_walker *walker, const struct msl_statement *statement);
void msl_count_branch(struct msl_walker *walker, source_location location,
                      struct ir_value *condition);
// Walks the condition of the branch at `location`, and counts it.
struct ir_value *msl_walk_condition(struct msl_walker *walker, source_location location,
                                    const struct msl_expression *expression);
uint32_t msl_discriminator(const struct source_set *sources, source_location location);
bool msl_statement_has_code(const struct msl_statement *statement);
// False for a literal, as in `while (true)`, which makes no branch.
bool msl_is_nonconstant_condition(const struct msl_expression *expression);

// unset.c: tells validation what the source has not set.

// Memory for a variable that is declared with no value.
struct msl_place msl_new_unset_local(struct msl_walker *walker,
                                     const struct msl_variable *variable);
// What a function gives if it reaches its end without a `return`.
struct msl_value msl_missing_result(struct msl_walker *walker, const struct msl_frame *frame);
// Zeroes the object of a CONSTRUCT so that what its constructor leaves out counts as unset. Returns
// false, and does nothing, if validation does not track that object.
bool msl_fill_with_unset(struct msl_walker *walker, struct msl_place place,
                         const struct msl_function *constructor);
