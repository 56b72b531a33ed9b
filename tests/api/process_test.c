// Forks and exits while Pewter has objects alive and threads at work.
#include "fixture.h"
#include "program.h"

#include "base/common.h"
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

// A sanitizer's allocator does not survive a fork at any moment, and takes the child's copies of
// other threads' memory for leaks.
#if IS_SANITIZED
#define SKIP_IF_SANITIZED() skip()
#else
#define SKIP_IF_SANITIZED() ((void)0)
#endif

static const char spin[] = "kernel void compute(volatile device uint *flags) {\n"
                           "    while (flags[0] == 0) flags[1] = 1;\n"
                           "}";
static struct program program;

// The alarm ends a child that hangs.
static void in_child(bool (*work)(void)) {
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        signal(SIGSEGV, SIG_DFL);
        alarm(300);
        exit(work() ? 0 : 1);
    }
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

static bool use_old_and_new_objects(void) {
    struct program fresh = {pw_device_create(NULL, &error), program.library};
    bool is_sound =
        program_run_frame(&program, queue, 200, &error) && program_create(&fresh, &error) &&
        program_run_frame(&fresh, pw_command_queue_create(fresh.device, &error), 9, &error);
    program_destroy(&program);
    tear_down(NULL);
    return is_sound;
}

static bool only_release(void) {
    program_destroy(&program);
    return tear_down(NULL) == 0;
}

TEST(a_child_uses_and_releases_what_its_parent_made) {
    SKIP_IF_SANITIZED();
    program = (struct program){device};
    assert_true(program_create(&program, &error) && program_run_frame(&program, queue, 1, &error));
    in_child(use_old_and_new_objects);
    in_child(only_release);
    assert_true(program_run_frame(&program, queue, 2, &error));
    program_destroy(&program);
}

static pw_command_buffer *running, *waiting;
static pw_event *done;

static pw_buffer *start_spinning(void) {
    pw_buffer *flags = make_buffer(8, NULL);
    running = make_commands();
    end_with_one_thread(begin_compute(running, make_kernel(spin), flags));
    pw_command_buffer_commit(running, NULL);
    while (((volatile uint32_t *)pw_buffer_contents(flags))[1] == 0) {
        usleep(1000);
    }
    return flags;
}

static bool find_the_work_abandoned(void) {
    return !pw_command_buffer_wait_until_completed(running, &error) &&
           strcmp(error.rule, "forked") == 0 &&
           pw_command_buffer_get_status(waiting) == PW_COMMAND_BUFFER_STATUS_ERROR &&
           pw_event_wait(done, 1, 0) && use_old_and_new_objects();
}

TEST(a_fork_does_not_wait_for_a_shader) {
    SKIP_IF_SANITIZED();
    program = (struct program){device};
    assert_true(program_create(&program, &error));
    pw_buffer *flags = start_spinning();
    done = keep(pw_event_create(device, &error));
    waiting = make_commands();
    pw_command_buffer_encode_signal_event(waiting, done, 1);
    pw_command_buffer_commit(waiting, NULL);
    in_child(find_the_work_abandoned);
    *(volatile uint32_t *)pw_buffer_contents(flags) = 1;
    assert_true(pw_command_buffer_wait_until_completed(running, &error) &&
                pw_command_buffer_wait_until_completed(waiting, &error));
    program_destroy(&program);
}

static atomic_bool should_stop;

static void *compile_and_draw(void *failure) {
    while (!should_stop) {
        struct program own = {device, program.library};
        bool is_sound = program_create(&own, failure);
        for (int frame = 0; frame < 20 && is_sound; frame++) {
            is_sound = program_run_frame(&own, queue, frame, failure);
        }
        program_destroy(&own);
    }
    return NULL;
}

TEST(forks_while_other_threads_compile_and_draw) {
    SKIP_IF_SANITIZED();
    program = (struct program){device};
    assert_true(program_create(&program, &error));
    pthread_t threads[2];
    pw_error failures[COUNT_OF(threads)] = {0};
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        assert_int_equal(pthread_create(&threads[i], NULL, compile_and_draw, &failures[i]), 0);
    }
    for (int i = 0; i < 40; i++) {
        in_child(use_old_and_new_objects);
    }
    should_stop = true;
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        pthread_join(threads[i], NULL);
        assert_string_equal(failures[i].message, "");
    }
    program_destroy(&program);
}

static bool leave_a_shader_running(void) {
    return start_spinning() != NULL;
}

static void release_late(void) {
    pw_command_buffer_wait_until_completed(running, NULL);
    tear_down(NULL);
}

// The number makes the kernel one that no cache has, so the queue's thread has to generate code.
static bool leave_code_being_generated(void) {
    atexit(release_late);
    char source[256];
    snprintf(source, sizeof source,
             HEADER
             "kernel void compute(device float *x) { x[0] = precise::pow(tan(x[0]), %d.%ld); }",
             getpid(), (long)time(NULL));
    running = make_commands();
    end_with_one_thread(begin_compute(running, make_kernel(source), make_buffer(4, NULL)));
    pw_command_buffer_commit(running, NULL);
    usleep(getpid() % 16 * 5000);
    return true;
}

TEST(exits_with_work_in_flight) {
    SKIP_IF_SANITIZED();
    in_child(leave_a_shader_running);
    for (int i = 0; i < 8; i++) {
        in_child(leave_code_being_generated);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        API_TEST(a_child_uses_and_releases_what_its_parent_made),
        API_TEST(a_fork_does_not_wait_for_a_shader),
        API_TEST(forks_while_other_threads_compile_and_draw),
        API_TEST(exits_with_work_in_flight),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
