// Where LLVM's library cannot be opened, the interpreter does all the work.
#include "subject.h"

#include <dlfcn.h>
#include <stdlib.h>

// Pewter is linked into this program, so it calls this in place of the C library's.
void *dlopen(const char *file, int mode) {
    (void)file;
    return dlmopen(LM_ID_BASE, "/no/such/library.so", mode);
}

TEST(hot_work_stays_interpreted) {
    for (int waits = 0; waits < 2; waits++) {
        open_automatic_device(
            (pw_device_descriptor){.thread_count = 1, .waits_for_machine_code = waits});
        struct subject subject = make_subject(
            "uint x = words[i]; for (uint k = 0; k < 20000; k++) x = mix(x); words[i] = x;");
        run_subject(&subject, WORD_COUNT, 32);
        assert_int_equal(subject.words[WORD_COUNT - 1], mix_often(WORD_COUNT - 1, 20000));
        assert_int_equal(executable_of(&subject)->state, CPU_CODE_UNAVAILABLE);
        release_subject(&subject);
        close_test_device(NULL);
    }
}

TEST(asking_for_machine_code_says_what_is_missing) {
    setenv("PEWTER_TIER", "compile", true);
    open_test_device(NULL);
    pw_function *function = compile_function("kernel void empty() {}", "empty");
    assert_false(pw_function_check_codegen(function, test_device, &test_error));
    assert_string_equal(test_error.rule, "llvm-missing");
    pw_release(function);
    close_test_device(NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hot_work_stays_interpreted),
        cmocka_unit_test(asking_for_machine_code_says_what_is_missing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
