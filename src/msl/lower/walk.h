// The steps of the walk, which call one another as the tree nests.
#pragma once

#include "msl/lower/memory.h"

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
// `first_parameter` is 1 to leave out an idle object, and otherwise 0.
struct ir_instruction *msl_lower_function(struct msl_walker *walker,
                                          struct msl_definition definition,
                                          uint32_t first_parameter);
bool msl_becomes_ir_function(struct msl_walker *walker, struct msl_definition definition);
// `object` is the address of what a CONSTRUCT makes, and NULL for a CALL.
struct msl_value msl_call_ir_function(struct msl_walker *walker, struct msl_definition definition,
                                      const struct msl_expression *call, struct ir_value *object);

// usage.c

// An `enum msl_usage` for each slot of the function.
const uint8_t *msl_find_usage(struct msl_walker *walker, const struct msl_function *function);

// intrinsic.c, texture.c

struct msl_value msl_walk_intrinsic(struct msl_walker *walker, const struct msl_expression *call);
struct msl_value msl_walk_texture_call(struct msl_walker *walker,
                                       const struct msl_expression *expression);
bool msl_needs_fragment_stage(uint32_t intrinsic);
const char *msl_walk_string(struct msl_walker *walker, const struct msl_expression *expression);
// The position of the string in `names`.
uint32_t msl_walk_name(struct msl_walker *walker, const struct msl_expression *expression,
                       const char *const *names, size_t name_count);
enum ir_operation msl_walk_operation(struct msl_walker *walker,
                                     const struct msl_expression *expression, bool is_unsigned);

// rays.c

struct msl_value msl_walk_ray_operation(struct msl_walker *walker,
                                        const struct msl_expression *call);
// It must be the function of the walker's interface.
struct ir_instruction *msl_lower_intersection_function(struct msl_walker *walker,
                                                       struct msl_definition definition);
// A kernel that calls it, so that it can be checked alone.
void msl_lower_caller_of_intersection(struct msl_walker *walker);

// message.c

void msl_walk_log(struct msl_walker *walker, const struct msl_expression *call);
void msl_walk_fault(struct msl_walker *walker, const struct msl_expression *call);
// Whether a place is, or holds, the one whose address is being taken.
bool msl_is_only_addressed(const struct msl_walker *walker, const struct msl_expression *place);
// Has validation check the index of an INDEX expression, which lies in `whole`.
void msl_check_index(struct msl_walker *walker, const struct msl_expression *subscript,
                     struct msl_place whole, struct ir_value *index);
// The intrinsics of these names, in a shader that is validated.
void msl_check_assertion(struct msl_walker *walker, const struct msl_expression *call);
void msl_check_matrix_access(struct msl_walker *walker, const struct msl_expression *call);
// These do nothing unless the shader is traced.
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
bool msl_is_open_condition(const struct msl_expression *expression);

// arguments.c

// The value of a program-scope variable that the pipeline supplies, if it is one.
bool msl_read_bound_global(struct msl_walker *walker, const struct msl_variable *variable,
                           struct msl_value *value);
// The scalar built-in input that an attribute of this name asks for.
struct ir_value *msl_read_builtin(struct msl_walker *walker, const char *name);
// Declares the inputs and bindings of the interface in the shader.
void msl_declare_inputs(struct msl_walker *walker);
// The same, and gives them to the call.
void msl_read_arguments(struct msl_walker *walker, struct msl_frame *frame);
// A buffer from which a function that is checked alone takes its arguments.
struct ir_value *msl_declare_argument_buffer(struct msl_walker *walker);
void msl_write_results(struct msl_walker *walker, struct msl_value result);

// geometry.c: patches, meshes, and what a draw supplies.

bool msl_is_geometry_intrinsic(uint32_t intrinsic);
struct msl_value msl_walk_geometry_call(struct msl_walker *walker,
                                        const struct msl_expression *call);
struct ir_value *msl_read_draw_value(struct msl_walker *walker, enum ir_draw_value value);

// imageblocks.c

struct msl_port;

// `scalars` are those of the port.
void msl_read_imageblock(struct msl_walker *walker, const struct msl_port *port,
                         struct ir_value **scalars);
void msl_write_imageblock(struct msl_walker *walker, const struct msl_port *port,
                          struct ir_value *const *scalars);
struct msl_value msl_walk_imageblock_call(struct msl_walker *walker,
                                          const struct msl_expression *call);
struct ir_value *msl_pixel_position_in_tile(struct msl_walker *walker, uint32_t axis);
struct ir_value *msl_thread_index_in_tile(struct msl_walker *walker);

// unset.c: tells validation what the source has not set.

// Memory for a variable that is declared with no value.
struct msl_place msl_new_unset_local(struct msl_walker *walker,
                                     const struct msl_variable *variable);
// What a function gives if it reaches its end without a `return`.
struct msl_value msl_missing_result(struct msl_walker *walker, const struct msl_frame *frame);
// Zeroes the object of a CONSTRUCT so that what its constructor leaves out counts as unset. Returns
// false, and does nothing, if validation does not follow that object.
bool msl_fill_with_unset(struct msl_walker *walker, struct msl_place place,
                         const struct msl_function *constructor);
