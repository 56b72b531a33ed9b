// The order of the lowering passes, and a program's lifetime.
#include "cpu/lower/passes.h"

#include "base/memory.h"
#include "ir/rewrite.h"
#include <string.h>

static void analyze_lanes(struct cpu_program *program) {
    program->lanes = ir_analyze_lanes(&program->arena, program->shader, program->options.layout);
}

const struct cpu_pass cpu_passes[] = {
    {"instrument", "adds the checks of validation", cpu_instrument},
    {"place-variables", "gives each variable its address and its memory", cpu_place_variables},
    {"choose-planes", "stores threadgroup arrays of records member by member", cpu_choose_planes},
    {"analyze-lanes", "finds how values and branches differ between lanes", analyze_lanes},
    {"choose-width", "chooses how many lanes run at once", cpu_choose_width},
    {0},
};

void cpu_refuse(struct cpu_program *program, const char *rule, const char *format, ...) {
    if (program->has_failed) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    error_set_list(program->error, PW_STATUS_UNSUPPORTED, rule, format, arguments);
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

// Validating takes far less time than any pass, so it is not left to tests.
static bool run_pass(const struct cpu_pass *pass, struct cpu_program *program) {
    const struct ir_code *before = program->shader->code;
    if (!memory_guard(call_pass, &(struct pass_call){pass, program})) {
        return error_out_of_memory(program->error);
    }
    return !program->has_failed &&
           (program->shader->code == before || ir_validate(program->shader, program->error));
}

struct cpu_program *cpu_lower(const struct ir_shader *source, struct cpu_lowering_options options,
                              const char *last_pass, pw_error *error) {
    const struct cpu_pass *end = find_end(last_pass);
    if (!end) {
        error_set(error, PW_STATUS_INVALID, "unknown-pass", "there is no pass named '%s'",
                  last_pass);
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
        arena_release(&program->arena);
        memory_free(program);
    }
}
