// The order of the lowering passes, and a program's lifetime.
#include "cpu/lower/passes.h"

#include "base/memory.h"
#include "ir/passes/passes.h"
#include <string.h>

static void analyze_lanes(struct cpu_program *program) {
    struct arena *arena = &program->analysis_arena;
    arena_release(arena);
    program->origins = ir_find_origins(arena, program->shader);
    program->lanes = ir_analyze_lanes(arena, program->shader, program->options.layout);
}

void cpu_rewrite(struct cpu_program *program, struct ir_rewriter *rewriter) {
    ir_rewrite(rewriter);
    analyze_lanes(program);
}

static void remove_dead_code(struct cpu_program *program) {
    ir_remove_dead_code(program->shader);
    analyze_lanes(program);
}

const struct cpu_pass cpu_passes[] = {
    {"count-accesses", "counts the accesses to memory, for --counts", cpu_count_accesses},
    {"instrument", "adds the checks of validation", cpu_instrument},
    {"track-unset", "follows the values that were never set", cpu_track_unset_values},
    {"check-infinities", "finds the outputs that overflow to infinity", cpu_check_infinities},
    {"place-variables", "gives each variable its address and its memory", cpu_place_variables},
    {"choose-planes", "stores threadgroup arrays of records member by member", cpu_choose_planes},
    {"analyze-lanes", "finds how values and branches differ between lanes", analyze_lanes},
    {"simplify", "flattens short branches, and moves loads out of loops", cpu_simplify},
    {"specialize-divisions", "adds code for SIMD-groups within one row", cpu_specialize_divisions},
    {"keep-sums-in-rows", "lays out the sums of matrix products by rows", cpu_keep_sums_in_rows},
    {"merge-accesses", "joins a thread's neighbouring loads and stores", cpu_merge_accesses},
    {"hoist-bounds", "checks a counted loop's accesses once, and unrolls it", cpu_hoist_bounds},
    {"merge-unrolled", "joins the accesses of unrolled iterations", cpu_merge_accesses},
    {"remove-dead-code", "drops what the last passes left unused", remove_dead_code},
    {"split-at-barriers", "loops over the SIMD-groups between barriers", cpu_split_at_barriers},
    {"choose-widths", "chooses how many lanes run at once", cpu_choose_widths},
    {"hoist-thread-bounds", "checks one thread's counted loop once", cpu_hoist_bounds_of_threads},
    {"plan-accesses", "chooses how each access reaches memory", cpu_plan_accesses},
    {"thin-race-checks", "makes reads of threadgroup memory cheap to log", cpu_thin_race_checks},
    {"plan-branches", "finds the guards that scalars can test", cpu_plan_branches},
    {"plan-products", "pairs the products of matrices", cpu_plan_products},
    {"lay-out-frame", "places what a SIMD-group keeps across barriers", cpu_lay_out_frame},
    {0},
};

void cpu_refuse(struct cpu_program *program, enum rule rule, const char *format, ...) {
    if (program->has_failed) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    error_set_list(program->error, rule, format, arguments);
    va_end(arguments);
    program->has_failed = true;
}

static const struct cpu_pass *find_end(const char *last_pass) {
    const struct cpu_pass *pass = cpu_passes;
    for (; pass->name; pass++) {
        if (last_pass && strcmp(pass->name, last_pass) == 0) {
            return pass + 1;
        }
    }
    return last_pass ? NULL : pass;
}

struct pass_call {
    const struct cpu_pass *pass;
    struct cpu_program *program;
};

static void call_pass(void *context) {
    const struct pass_call *call = context;
    call->pass->run(call->program);
}

// The IR is validated after each pass in every build, since that takes far less time than any pass.
static bool run_pass(const struct cpu_pass *pass, struct cpu_program *program) {
    const struct ir_code *before = program->shader->code;
    if (!memory_guard(call_pass, &(struct pass_call){pass, program})) {
        return error_out_of_memory(program->error);
    }
    arena_release(&program->shader->scratch);
    return !program->has_failed &&
           (program->shader->code == before || ir_validate(program->shader, program->error));
}

struct cpu_program *cpu_lower(const struct ir_shader *source, struct cpu_lowering_options options,
                              const char *last_pass, pw_error *error) {
    const struct cpu_pass *end = find_end(last_pass);
    if (!end) {
        error_set(error, RULE_UNKNOWN_PASS, "there is no pass named '%s'", last_pass);
        return NULL;
    }
    struct cpu_program *program = memory_allocate(1, sizeof *program);
    if (program) {
        *program = (struct cpu_program){ir_shader_fork(source), options, .error = error};
    }
    bool succeeded = (program && program->shader) || error_out_of_memory(error);
    for (const struct cpu_pass *pass = cpu_passes; succeeded && pass < end; pass++) {
        succeeded = run_pass(pass, program);
    }
    if (!succeeded) {
        cpu_program_destroy(program);
        return NULL;
    }
    program->error = NULL;
    return program;
}

void cpu_program_destroy(struct cpu_program *program) {
    if (program) {
        ir_shader_destroy(program->shader);
        arena_release(&program->analysis_arena);
        arena_release(&program->arena);
        memory_free(program);
    }
}
