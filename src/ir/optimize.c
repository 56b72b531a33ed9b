// The order of the passes.
#include "ir/passes.h"

// Each round uncovers one more level of nested loops or references; real shaders need up to six.
enum {
    MOST_ROUNDS = 12
};

void ir_optimize(struct ir_shader *shader) {
    bool has_changed = true;
    for (int round = 0; has_changed && round < MOST_ROUNDS; round++) {
        has_changed = ir_promote_locals(shader);
        has_changed |= ir_remove_dead_code(shader);
        has_changed |= ir_simplify_control_flow(shader);
        has_changed |= ir_unroll_loops(shader);
    }
    ir_fuse_multiply_add(shader);
    ir_widen_small_floats(shader);
    ir_hoist_invariants(shader);
    ir_remove_dead_code(shader);
    ir_summarize(shader);
}
