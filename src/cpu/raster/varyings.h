// Works out which scalars pass from a vertex or mesh function to a fragment function.
#pragma once

#include "cpu/raster/shaders/rows.h"
#include "ir/ir.h"

// The first output with that semantic, and with that name unless it is NULL. Returns NULL if there
// is none, or if `shader` is NULL.
const struct ir_stage_value *raster_find_output(const struct ir_shader *shader,
                                                enum ir_semantic semantic, const char *name);

// Lists the varyings that `fragment` reads. Either shader may be NULL. Fails if there are too many.
bool raster_link_varyings(struct raster_varyings *varyings, const struct ir_shader *vertex,
                          const struct ir_shader *fragment, uint32_t sample_count, pw_error *error);

// Lists every varying that a vertex function writes, for checking it without a fragment function.
bool raster_keep_all_varyings(struct raster_varyings *varyings, const struct ir_shader *vertex,
                              pw_error *error);
