// Several threads compile, encode and run at once. Under ThreadSanitizer this also finds races.
#include "fixture.h"
#include "program.h"

#include <pthread.h>

enum {
    THREADS = 4,
    FRAMES = 25
};

struct worker {
    pthread_t thread;
    uint32_t index;
    struct program program;
    pw_error error;
};

// Half of the threads share a library and a queue, and half have their own.
static void *work(void *context) {
    struct worker *worker = context;
    pw_command_queue *own =
        worker->index % 2 ? pw_command_queue_create(device, &worker->error) : pw_retain(queue);
    bool is_sound = program_create(&worker->program, &worker->error);
    for (uint32_t frame = 0; frame < FRAMES && is_sound; frame++) {
        is_sound = program_run_frame(&worker->program, own, worker->index * FRAMES + frame,
                                     &worker->error);
    }
    program_destroy(&worker->program);
    pw_release(own);
    return NULL;
}

TEST(threads_compile_and_encode_together) {
    struct program first = {device};
    assert_true(program_create(&first, &error));
    struct worker workers[THREADS];
    for (uint32_t i = 0; i < THREADS; i++) {
        workers[i] = (struct worker){.index = i, .program = {device, i % 2 ? NULL : first.library}};
        assert_int_equal(pthread_create(&workers[i].thread, NULL, work, &workers[i]), 0);
    }
    for (uint32_t i = 0; i < THREADS; i++) {
        pthread_join(workers[i].thread, NULL);
    }
    program_destroy(&first);
    for (uint32_t i = 0; i < THREADS; i++) {
        assert_string_equal(workers[i].error.message, "");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {API_TEST(threads_compile_and_encode_together)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
