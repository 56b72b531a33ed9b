// The cases in this folder. Their command is the last pass to run, and then any of these words:
// `validate`, `avx512` or `baseline` in place of AVX2, and `threads=X,Y,Z` for a threadgroup size.
#include "cpu/lower/lower.h"
#include "ir/text_cases.h"
#include "unit.h"
#include <stdlib.h>
#include <string.h>

static struct ir_lane_layout read_layout(const char *command) {
    char *at = strstr(command, "threads=");
    if (!at) {
        return (struct ir_lane_layout){0};
    }
    uint32_t size[3];
    at = strchr(at, '=');
    for (int axis = 0; axis < 3; axis++) {
        size[axis] = *at == '=' || *at == ',' ? strtoul(at + 1, &at, 10) : 1;
    }
    return ir_layout_of_threadgroups(size);
}

static const char *run(struct arena *arena, struct ir_shader *shader, const char *command,
                       pw_error *error) {
    enum cpu_isa isa = strstr(command, " avx512")     ? CPU_ISA_AVX512
                       : strstr(command, " baseline") ? CPU_ISA_BASELINE
                                                      : CPU_ISA_AVX2;
    struct cpu_lowering_options options = {
        .shader.validates = strstr(command, " validate") != NULL,
        .layout = read_layout(command),
        .target = cpu_target_for(isa),
    };
    const char *pass = arena_copy_string(arena, command, strcspn(command, " "));
    struct cpu_program *program = cpu_lower(shader, options, pass, error);
    const char *output = program ? cpu_print_program(arena, program) : NULL;
    cpu_program_destroy(program);
    return output;
}

TEST(passes_do_what_their_cases_say) {
    run_text_cases("*.ir", run);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(passes_do_what_their_cases_say)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
