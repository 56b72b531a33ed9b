// Connects an entry point to its stage of the pipeline: inputs, bindings and outputs.
#pragma once

#include "msl/lower/walk.h"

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

// intersection.c

// It must be the function of the walker's interface.
struct ir_instruction *msl_lower_intersection_function(struct msl_walker *walker,
                                                       struct msl_definition definition);
// A kernel that calls it, so that it can be checked alone.
void msl_lower_caller_of_intersection(struct msl_walker *walker);
