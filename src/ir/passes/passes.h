// Passes over a finished shader. Run them under a `memory_guard`.
#pragma once

#include "ir/ir.h"
#include <pewter/pipelines.h>

// Runs the passes below until they find nothing more, and sets the summary. Afterwards a local
// variable remains only if it is indexed by a run-time value, and constants decide no branch.
void ir_optimize(struct ir_shader *shader);

struct ir_pass {
    const char *name;
    bool (*run)(struct ir_shader *shader);
    bool repeats; // These come first, and take turns until none of them finds anything.
};

// In the order in which they run. The list ends with an entry of zeros.
extern const struct ir_pass ir_passes[];

// NULL if there is none of that name.
const struct ir_pass *ir_find_pass(const char *name);

// Stops after the first run of `last`, unless that is NULL. The code is then only fit to print.
void ir_optimize_until(struct ir_shader *shader, const struct ir_pass *last);

// Each of these replaces `shader->code`, and returns whether it found anything to do.
bool ir_promote_locals(struct ir_shader *shader);
bool ir_simplify_control_flow(struct ir_shader *shader);
bool ir_unroll_loops(struct ir_shader *shader);
bool ir_remove_dead_code(struct ir_shader *shader);
bool ir_hoist_invariants(struct ir_shader *shader);
bool ir_fuse_multiply_add(struct ir_shader *shader);
bool ir_settle_nans(struct ir_shader *shader);
bool ir_link_functions(struct ir_shader *shader);   // May set `shader->is_too_large`.
bool ir_inline_functions(struct ir_shader *shader); // May set `shader->is_too_large`.

// Does all arithmetic and comparison on half and bfloat in IR_F32, rounding after each step, which
// gives the same results. Those types are then only converted, reinterpreted, selected, shuffled,
// loaded, stored, logged and passed through constructs. `ir_optimize` ends with this.
bool ir_widen_small_floats(struct ir_shader *shader);

// Makes a kernel or a post-tessellation vertex function load its inputs from new buffer bindings,
// so that no device has to. The descriptor must be valid for them, with its defaults filled in.
// `index_size` is that of the indices of control points, or 0 if there are none.
void ir_fetch_attributes(struct ir_shader *shader, const pw_vertex_descriptor *descriptor,
                         uint32_t index_size);

// Sets `shader->summary` and the `is_used` and `is_written` flags of the interface.
void ir_summarize(struct ir_shader *shader);
