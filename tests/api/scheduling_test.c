// Scheduled handlers, waits, a queue's limit, events' listeners, and creation in the background.
#include "fixture.h"

#include <pthread.h>
#include <semaphore.h>
#include <string.h>

static char history[16];

static void note(const char *letter) {
    history[strlen(history)] = *letter;
}

static void note_commands(pw_command_buffer *commands, void *letter) {
    (void)commands;
    note(letter);
}

static void wait_for_gate(pw_command_buffer *commands, void *gate) {
    (void)commands;
    pw_event_wait(gate, 1, 600);
}

// Commits a command buffer whose handler keeps the queue's thread until the event reaches 1.
static pw_event *block_the_queue(void) {
    pw_event *gate = keep(pw_event_create(device, &error));
    pw_command_buffer *blocked = make_commands();
    pw_command_buffer_add_completed_handler(blocked, wait_for_gate, gate);
    pw_command_buffer_commit(blocked, NULL);
    return gate;
}

TEST(scheduling_comes_first_and_does_not_wait_for_earlier_work) {
    for (int is_blocked = 0; is_blocked < 2; is_blocked++) {
        memset(history, 0, sizeof history);
        pw_event *gate = is_blocked ? block_the_queue() : NULL;
        pw_command_buffer *commands = make_commands();
        pw_command_buffer_add_completed_handler(commands, note_commands, "c");
        pw_command_buffer_add_scheduled_handler(commands, note_commands, "s");
        assert_false(pw_command_buffer_wait_until_scheduled(commands, NULL));
        pw_command_buffer_commit(commands, NULL);
        if (gate) {
            assert_true(pw_command_buffer_wait_until_scheduled(commands, &error));
            assert_int_equal(pw_command_buffer_get_status(commands),
                             PW_COMMAND_BUFFER_STATUS_SCHEDULED);
            assert_false(pw_command_buffer_wait(commands, 0.01));
            assert_string_equal(history, "s");
            pw_event_signal(gate, 1);
        }
        assert_true(pw_command_buffer_wait(commands, 600));
        assert_string_equal(history, "sc");
    }
}

static void *open_later(void *gate) {
    pw_event_wait(gate, 1, 0.02);
    pw_event_signal(gate, 1);
    return NULL;
}

static void create_commands(pw_device *unused) {
    (void)unused;
    make_commands();
}

TEST(an_idle_wait_and_a_full_queue_outlast_what_was_committed) {
    void (*const waits[])(pw_device *) = {pw_device_wait_until_idle, create_commands};
    for (uint32_t i = 0; i < 2; i++) {
        pw_command_queue_set_max_command_buffer_count(queue, i);
        pw_event *gate = block_the_queue();
        pthread_t opener;
        assert_int_equal(pthread_create(&opener, NULL, open_later, gate), 0);
        waits[i](device);
        assert_int_equal(pw_event_signaled_value(gate), 1);
        pthread_join(opener, NULL);
    }
}

static void note_event(pw_event *event, uint64_t value, void *letter) {
    note(event ? letter : "-");
    note((char[]){(char)('0' + value), '\0'});
}

TEST(listeners_are_called_once_in_order_of_value) {
    memset(history, 0, sizeof history);
    pw_event *event = pw_event_create(device, &error);
    assert_true(pw_event_notify(event, 5, note_event, "a", &error) &&
                pw_event_notify(event, 2, note_event, "b", &error) &&
                pw_event_notify(event, 0, note_event, "c", &error) &&
                pw_event_notify(event, 9, note_event, "d", &error));
    pw_event_signal(event, 6);
    pw_event_signal(event, 1);
    assert_int_equal(pw_event_signaled_value(event), 6);
    pw_event_set_value(event, 1);
    assert_true(pw_event_notify(event, 3, note_event, "e", &error));
    pw_command_buffer *commands = make_commands();
    pw_command_buffer_encode_signal_event(commands, event, 4);
    run(commands);
    pw_release(event);
    assert_string_equal(history, "c0b6a6e4-4");
}

TEST(a_wait_ends_though_the_value_is_lowered_at_once) {
    pw_event *gate = block_the_queue();
    pw_command_buffer *commands = make_commands();
    pw_command_buffer_commit(commands, NULL);
    int pulses = 0;
    for (; pulses < 6000 && !pw_command_buffer_wait(commands, 0.01); pulses++) {
        pw_event_set_value(gate, 1);
        pw_event_set_value(gate, 0);
    }
    assert_true(pulses < 6000);
}

struct creation {
    sem_t is_done;
    pthread_t thread;
    void *object;
    pw_error error;
};

static void on_creation(void *object, const pw_error *failure, void *context) {
    struct creation *creation = context;
    creation->thread = pthread_self();
    creation->object = object;
    creation->error = failure ? *failure : (pw_error){0};
    sem_post(&creation->is_done);
}

static void *await(struct creation *creation) {
    sem_wait(&creation->is_done);
    assert_false(pthread_equal(creation->thread, pthread_self()));
    error = creation->error;
    return creation->object;
}

TEST(creation_in_the_background_needs_nothing_of_the_callers) {
    enum {
        COUNT = 20
    };
    static struct creation creations[COUNT];
    for (int i = 0; i < COUNT; i++) {
        sem_init(&creations[i].is_done, 0, 0);
    }
    char text[] = "kernel void compute(device uint &x) { x += STEP; }\nvertex void place() {}";
    char definition[] = "STEP=3";
    const char *definitions[] = {definition};
    pw_library_descriptor descriptor = {
        NULL, &(pw_source){.text = text}, 1, {.definitions = definitions, .definition_count = 1}};
    assert_true(pw_library_create_async(&descriptor, on_creation, creations, &error));
    text[0] = definition[0] = '?';
    pw_library *library = keep(await(creations));

    pw_function *function = pw_function_create(library, "compute", &error);
    assert_true(pw_render_pipeline_create_async(
        device, &(pw_render_pipeline_descriptor){.vertex_function = function}, on_creation,
        creations, &error));
    assert_null(await(creations));
    assert_string_equal(error.rule, "function-stage");
    pw_render_pipeline_descriptor render = {"drawn",
                                            keep(pw_function_create(library, "place", &error)),
                                            .is_rasterization_disabled = true};
    assert_true(pw_render_pipeline_create_async(device, &render, on_creation, creations, &error));
    assert_string_equal(pw_label(keep(await(creations))), "drawn");

    for (int i = 0; i < COUNT; i++) {
        assert_true(pw_compute_pipeline_create_async(
            device, &(pw_compute_pipeline_descriptor){.compute_function = function}, on_creation,
            &creations[i], &error));
    }
    pw_release(function);
    pw_buffer *sum = make_buffer(4, NULL);
    pw_command_buffer *commands = make_commands();
    for (int i = 0; i < COUNT; i++) {
        end_with_one_thread(begin_compute(commands, keep(await(&creations[i])), sum));
    }
    run(commands);
    assert_int_equal(word_of(sum, 0), 3 * COUNT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        API_TEST(scheduling_comes_first_and_does_not_wait_for_earlier_work),
        API_TEST(an_idle_wait_and_a_full_queue_outlast_what_was_committed),
        API_TEST(listeners_are_called_once_in_order_of_value),
        API_TEST(a_wait_ends_though_the_value_is_lowered_at_once),
        API_TEST(creation_in_the_background_needs_nothing_of_the_callers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
