// Memory stays flat in a long run, and any allocation may fail without a crash. Under
// LeakSanitizer, such a failure must also leak nothing.
#include "fixture.h"
#include "program.h"

#include "base/memory.h"
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

struct usage {
    long heap_bytes;
    long mapping_bytes; // Generated code and large buffers are not on the heap.
};

static struct usage measure(void) {
    char line[128] = "";
    FILE *file = fopen("/proc/self/statm", "r");
    assert_non_null(file);
    assert_non_null(fgets(line, sizeof line, file));
    fclose(file);
    return (struct usage){(long)mallinfo2().uordblks, strtol(line, NULL, 10) * getpagesize()};
}

// The margins are less than the smallest allocation, or a page, for each repeat.
static void assert_flat(struct usage before) {
    struct usage after = measure();
    assert_in_range(MAXIMUM(after.heap_bytes - before.heap_bytes, 0), 0, 24 << 10);
    assert_in_range(MAXIMUM(after.mapping_bytes - before.mapping_bytes, 0), 0, 2 << 20);
}

// A worker gets its working memory when it first takes part, so a second one could look like
// growth.
static int set_up_one_worker(void **state) {
    set_up(state);
    use_device((pw_device_descriptor){.thread_count = 1});
    return 0;
}

TEST(ten_thousand_frames_leave_memory_flat) {
    if (IS_SANITIZED) {
        skip(); // A sanitizer holds freed memory back.
    }
    struct program program = {device};
    assert_true(program_create(&program, &error));
    struct usage before = {0};
    for (int frame = -100; frame < 10000; frame++) {
        before = frame == 0 ? measure() : before;
        assert_true(program_run_frame(&program, queue, frame & 255, &error));
    }
    assert_flat(before);
    program_destroy(&program);
}

TEST(a_thousand_pipelines_leave_memory_flat) {
    if (IS_SANITIZED) {
        skip();
    }
    struct program first = {device};
    assert_true(program_create(&first, &error));
    struct usage before = {0};
    for (int pair = -20; pair < 500; pair++) {
        before = pair == 0 ? measure() : before;
        struct program program = {device, first.library};
        assert_true(program_create(&program, &error) &&
                    program_run_frame(&program, queue, 1, &error));
        program_destroy(&program);
    }
    assert_flat(before);
    program_destroy(&first);
}

static bool run_whole_program(void) {
    pw_device_descriptor options = {tested_kind(), .thread_count = 2, .shader_validation = true};
    struct program program = {pw_device_create(&options, &error)};
    pw_command_queue *own = program.device ? pw_command_queue_create(program.device, &error) : NULL;
    bool succeeded =
        own && program_create(&program, &error) && program_run_frame(&program, own, 77, &error);
    program_destroy(&program);
    pw_release(own);
    pw_release(program.device);
    return succeeded;
}

TEST(each_allocation_can_fail) {
    assert_true(run_whole_program()); // Fills the disk cache, so that the rest are quick.
    long failures = 0;
    for (long count = 0;; count++) {
        error = (pw_error){0};
        memory_fail_after(count);
        bool succeeded = run_whole_program();
        if (memory_fail_after(-1) >= 0) {
            assert_true(succeeded);
            break;
        }
        // The program may survive a failed allocation, such as one made while reading the cache.
        if (!succeeded && error.status != PW_STATUS_OUT_OF_MEMORY) {
            fail_msg("allocation %ld: %s", count, error.message);
        }
        failures += !succeeded;
    }
    assert_true(failures > 50);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(ten_thousand_frames_leave_memory_flat, set_up_one_worker,
                                        tear_down),
        cmocka_unit_test_setup_teardown(a_thousand_pipelines_leave_memory_flat, set_up_one_worker,
                                        tear_down),
        cmocka_unit_test(each_allocation_can_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
