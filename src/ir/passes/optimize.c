// The order of the optimiser's passes.
#include "ir/passes/passes.h"

#include <string.h>

// Each round uncovers one more level of nested loops or references; real shaders need up to six.
enum {
    MOST_ROUNDS = 12
};

static bool keep_as_lowered(struct ir_shader *shader) {
    (void)shader;
    return false;
}

static bool link_and_simplify(struct ir_shader *shader);
static bool inline_and_simplify(struct ir_shader *shader);

const struct ir_pass ir_passes[] = {
    {"front-end", keep_as_lowered, .repeats = true},
    {"promote-locals", ir_promote_locals, .repeats = true},
    {"remove-dead-code", ir_remove_dead_code, .repeats = true},
    {"simplify-control-flow", ir_simplify_control_flow, .repeats = true},
    {"unroll-loops", ir_unroll_loops, .repeats = true},
    {"fuse-multiply-add", ir_fuse_multiply_add},
    {"link-functions", link_and_simplify},
    {"inline-functions", inline_and_simplify},
    {"widen-small-floats", ir_widen_small_floats},
    {"settle-nans", ir_settle_nans},
    {"hoist-invariants", ir_hoist_invariants},
    {"clean-up", ir_remove_dead_code},
    {0},
};

const struct ir_pass *ir_find_pass(const char *name) {
    const struct ir_pass *pass = ir_passes;
    while (pass->name && strcmp(pass->name, name) != 0) {
        pass++;
    }
    return pass->name ? pass : NULL;
}

static void simplify(struct ir_shader *shader) {
    bool has_changed = true;
    for (int round = 0; has_changed && round < MOST_ROUNDS; round++) {
        has_changed = false;
        for (const struct ir_pass *pass = ir_passes; pass->repeats; pass++) {
            has_changed |= pass->run(shader);
        }
    }
}

static bool link_and_simplify(struct ir_shader *shader) {
    bool has_linked = ir_link_functions(shader);
    if (has_linked) {
        simplify(shader);
    }
    return has_linked;
}

static bool inline_and_simplify(struct ir_shader *shader) {
    bool has_inlined = ir_inline_functions(shader);
    if (has_inlined) {
        simplify(shader);
    }
    return has_inlined;
}

void ir_optimize_until(struct ir_shader *shader, const struct ir_pass *last) {
    const struct ir_pass *pass = ir_passes;
    if (!last || !last->repeats) {
        simplify(shader);
        while (pass->repeats) {
            pass++;
        }
    }
    for (; pass->name && (!last || pass <= last); pass++) {
        pass->run(shader);
    }
    ir_summarize(shader);
}

void ir_optimize(struct ir_shader *shader) {
    ir_optimize_until(shader, NULL);
}
