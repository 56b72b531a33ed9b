// The cases in passes/. Their command is one pass of the optimiser, "optimize" for all, or "none".
#include "ir/passes/passes.h"
#include "ir/text_cases.h"
#include "unit.h"
#include <string.h>

static const char *run(struct arena *arena, struct ir_shader *shader, const char *command,
                       pw_error *error) {
    const struct ir_pass *pass = ir_find_pass(command);
    if (pass) {
        pass->run(shader);
    } else if (strcmp(command, "optimize") == 0) {
        ir_optimize(shader);
    } else {
        assert_string_equal(command, "none");
    }
    return ir_validate(shader, error) ? ir_print(arena, shader) : NULL;
}

TEST(passes_do_what_their_cases_say) {
    run_text_cases("passes/*.ir", run);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(passes_do_what_their_cases_say)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
