// Calls: expanded in place, made to a function of the IR, or made through a pointer.
#pragma once

#include "msl/lower/walk.h"

// call.c

// Prepares a call of a function that has been checked. The caller fills in the parameters' slots.
struct msl_frame *msl_new_frame(struct msl_walker *walker, struct msl_checker *checker,
                                const struct msl_function *function);
struct msl_value msl_run_frame(struct msl_walker *walker, struct msl_frame *frame);
// A CALL or a CONSTRUCT. With a `target`, which a CONSTRUCT needs, the result is built there.
struct msl_value msl_walk_call(struct msl_walker *walker, const struct msl_expression *call,
                               const struct msl_place *target);

void msl_report_undefined(struct msl_walker *walker, struct msl_definition definition);

// linkage.c. The calls take a `target` as `msl_walk_call` does.

struct ir_value *msl_walk_function_address(struct msl_walker *walker,
                                           const struct msl_expression *expression);
struct msl_value msl_walk_indirect_call(struct msl_walker *walker,
                                        const struct msl_expression *call,
                                        const struct msl_place *target);
// The address of the linked function that stands for an undefined one, or 0.
uint64_t msl_imported_address(struct msl_walker *walker, struct msl_definition definition);
// These make a CALL or a CONSTRUCT go through a pointer.
struct msl_value msl_call_address(struct msl_walker *walker, uint64_t address,
                                  const struct msl_expression *call,
                                  const struct msl_place *target);
struct msl_value msl_call_recursive(struct msl_walker *walker, struct msl_definition definition,
                                    const struct msl_expression *call,
                                    const struct msl_place *target);
// Gives a function the address of the linked function of that name.
void msl_export_function(struct msl_walker *walker, struct msl_definition definition,
                         const char *name);
// Makes a function of the IR for each one that has an address.
void msl_lower_callees(struct msl_walker *walker);

// function.c

// Where the walk goes on once it has lowered a function of the IR, which shares no values with it.
struct msl_caller {
    struct msl_frame *frame;
    struct ir_builder builder;
    struct map computed;
};

struct msl_caller msl_enter_ir_function(struct msl_walker *walker,
                                        struct msl_definition definition);
void msl_leave_ir_function(struct msl_walker *walker, struct msl_caller caller);
// `first_parameter` is 1 to leave out an unused `this` (see `msl_has_unused_this`), and otherwise
// 0.
struct ir_instruction *msl_lower_function(struct msl_walker *walker,
                                          struct msl_definition definition,
                                          uint32_t first_parameter);
bool msl_becomes_ir_function(struct msl_walker *walker, struct msl_definition definition);
// `object` is the address of what a CONSTRUCT makes, and NULL for a CALL.
struct msl_value msl_call_ir_function(struct msl_walker *walker, struct msl_definition definition,
                                      const struct msl_expression *call, struct ir_value *object);
