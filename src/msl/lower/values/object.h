// Memory while evaluating. A pointer is a constant: the number of an object, and an offset in it.
#pragma once

#include "msl/lower/values/value.h"

// A pointer to the start of `object`.
struct ir_value *msl_add_object(struct msl_walker *walker, enum ir_type pointer_type,
                                struct msl_object object);
// The same, for new memory that is zero.
struct ir_value *msl_new_object(struct msl_walker *walker, enum ir_type pointer_type,
                                uint64_t size);

// A pointer to a variable that is not constant. A method such as `size` may not need its value.
struct ir_value *msl_unknown_object(struct msl_walker *walker, const struct msl_variable *variable);

// These fail if the result is not within the object.
struct ir_value *msl_object_offset(struct msl_walker *walker, const struct ir_value *pointer,
                                   int64_t bytes);
uint8_t *msl_object_bytes(struct msl_walker *walker, const struct ir_value *pointer, uint64_t size,
                          bool writes);
