// The process may have another LLVM in its global scope, as it does once PoCL is loaded.
#include "subject.h"

// This program exports a table that such an LLVM would. Pewter's LLVM crashes if it binds to it.
__attribute__((visibility("default"))) const char other_function __asm__("LLVMContextCreate");
__attribute__((visibility("default"))) void *const
    other_table[16] __asm__("_ZTVN4llvm6legacy11PassManagerE");

TEST(hot_work_runs_beside_another_llvm) {
    open_automatic_device((pw_device_descriptor){.waits_for_machine_code = true});
    struct subject subject = make_subject("words[i] = mix(words[i]);");
    run_subject(&subject, WORD_COUNT, 32);
    assert_int_equal(subject.words[WORD_COUNT - 1], mix_often(WORD_COUNT - 1, 1));
#if IS_SANITIZED
    // A sanitizer replaces malloc, which makes it unsafe to bind Pewter's LLVM to itself.
    assert_int_equal(executable_of(&subject)->state, CPU_CODE_UNAVAILABLE);
#else
    assert_int_equal(executable_of(&subject)->state, CPU_CODE_READY);
#endif
    release_subject(&subject);
    close_test_device(NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(hot_work_runs_beside_another_llvm)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
