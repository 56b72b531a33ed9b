// Emits the code that works around faults and limits of particular drivers.
#pragma once

#include "vulkan/spirv/emitter.h"

// `fault` is the offset of a member of `struct spirv_faults`.
void spirv_report_if(struct spirv_emitter *emitter, spirv_id condition, size_t fault);
void spirv_emit_fault(struct spirv_emitter *emitter, const struct ir_instruction *fault);
// For `needs_loop_workarounds`: emits a test, after all of the shader's code, for loops that the
// driver cut short.
void spirv_emit_loop_check(struct spirv_emitter *emitter);
// Whether this lane's work can matter, which the driver cannot tell when it compiles.
spirv_id spirv_is_lane_needed(struct spirv_emitter *emitter);

// For `largest_point`.
void spirv_check_point_size(struct spirv_emitter *emitter, const struct ir_value *size);

// Whether helper lanes cannot load, and what they compute matters.
static inline bool spirv_loads_for_helpers(const struct spirv_emitter *emitter) {
    return emitter->options->helpers_cannot_load && emitter->shader->summary.uses_quads;
}
// Entry `index` of a table of 32-bit words, or its last if that is beyond, in helper lanes too.
spirv_id spirv_load_entry(struct spirv_emitter *emitter, spirv_id table, spirv_id index,
                          spirv_id last);
// Spreads over a quad a value that its live lanes share, and that is zero in the others.
spirv_id spirv_spread(struct spirv_writer *writer, enum ir_type type, spirv_id value);
// For `helpers_cannot_load`: completes the `values` of a load from a buffer.
void spirv_load_for_helpers(struct spirv_emitter *emitter, const struct ir_instruction *load,
                            spirv_id *values);
