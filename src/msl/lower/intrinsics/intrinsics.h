// Lowers calls of the `__pewter_*` functions that msl/intrinsics.h lists.
#pragma once

#include "msl/lower/walk.h"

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
