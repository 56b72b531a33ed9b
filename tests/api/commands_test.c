// Queues, events, lifetimes, and how arguments reach shaders.
#include "fixture.h"

#include <semaphore.h>
#include <string.h>

static const char append_digit[] = HEADER "kernel void compute(device uint &number, constant uint "
                                          "&digit) { number = number * 10 + digit; }";

static void encode_digit(pw_command_buffer *commands, pw_compute_pipeline *pipeline,
                         pw_buffer *number, uint32_t digit) {
    pw_compute_encoder *encoder = pw_compute_encoder_begin(commands, "digit");
    pw_compute_encoder_set_pipeline(encoder, pipeline);
    pw_compute_encoder_set_buffer(encoder, number, 0, 0);
    pw_compute_encoder_set_bytes(encoder, &digit, sizeof digit, 1);
    pw_compute_encoder_dispatch_threads(encoder, (pw_size){1}, (pw_size){1});
    pw_compute_encoder_end_encoding(encoder);
}

TEST(commit_returns_before_the_work_is_done) {
    pw_event *event = keep(pw_event_create(device, &error));
    pw_buffer *number = make_buffer(4, NULL);
    pw_command_buffer *commands = make_commands();
    pw_command_buffer_encode_signal_event(commands, event, 1);
    pw_command_buffer_encode_wait_for_event(commands, event, 2);
    encode_digit(commands, make_kernel(append_digit), number, 7);
    assert_true(pw_command_buffer_commit(commands, &error));
    assert_true(pw_event_wait(event, 1, 60));
    assert_int_equal(pw_command_buffer_get_status(commands), PW_COMMAND_BUFFER_STATUS_COMMITTED);
    assert_int_equal(word_of(number, 0), 0);
    pw_event_signal(event, 2);
    assert_true(pw_command_buffer_wait_until_completed(commands, &error));
    assert_int_equal(word_of(number, 0), 7);
    assert_false(pw_event_wait(event, 3, 0));
}

TEST(cancelling_a_command_buffer_spares_the_next) {
    pw_compute_pipeline *pipeline = make_kernel(append_digit);
    pw_buffer *number = make_buffer(4, NULL);
    pw_command_buffer *stuck = make_commands();
    pw_command_buffer_encode_wait_for_event(stuck, keep(pw_event_create(device, &error)), 1);
    encode_digit(stuck, pipeline, number, 1);
    assert_true(pw_command_buffer_commit(stuck, &error));
    pw_command_buffer_cancel(stuck);
    pw_command_buffer *next = make_commands();
    encode_digit(next, pipeline, number, 2);
    run(next);
    assert_false(pw_command_buffer_wait_until_completed(stuck, &error));
    assert_int_equal(error.status, PW_STATUS_CANCELLED);
    assert_int_equal(word_of(number, 0), 2);
}

TEST(enqueue_fixes_the_order) {
    pw_compute_pipeline *pipeline = make_kernel(append_digit);
    pw_buffer *number = make_buffer(4, NULL);
    pw_command_buffer *first = make_commands();
    pw_command_buffer *abandoned = pw_command_buffer_create(queue, NULL, &error);
    pw_command_buffer *second = make_commands();
    pw_command_buffer_enqueue(first);
    pw_command_buffer_enqueue(abandoned);
    encode_digit(second, pipeline, number, 2);
    assert_true(pw_command_buffer_commit(second, &error));
    encode_digit(first, pipeline, number, 1);
    run(first);
    pw_release(abandoned);
    assert_true(pw_command_buffer_wait_until_completed(second, &error));
    assert_int_equal(word_of(number, 0), 12);
}

TEST(an_event_orders_two_queues) {
    pw_compute_pipeline *pipeline = make_kernel(append_digit);
    pw_buffer *number = make_buffer(4, NULL);
    pw_event *event = keep(pw_event_create(device, &error));
    pw_command_buffer *late =
        keep(pw_command_buffer_create(keep(pw_command_queue_create(device, &error)), NULL, &error));
    pw_command_buffer_encode_wait_for_event(late, event, 1);
    encode_digit(late, pipeline, number, 2);
    assert_true(pw_command_buffer_commit(late, &error));
    pw_command_buffer *early = make_commands();
    encode_digit(early, pipeline, number, 1);
    pw_command_buffer_encode_signal_event(early, event, 1);
    run(early);
    assert_true(pw_command_buffer_wait_until_completed(late, &error));
    assert_int_equal(word_of(number, 0), 12);
}

static void post(pw_command_buffer *commands, void *semaphore) {
    (void)commands;
    sem_post(semaphore);
}

TEST(three_frames_stay_in_flight_with_nothing_held) {
    pw_compute_pipeline *pipeline = make_kernel(append_digit);
    pw_buffer *number = make_buffer(4, NULL);
    sem_t free_frames;
    sem_init(&free_frames, 0, 3);
    for (uint32_t frame = 1; frame <= 9; frame++) {
        sem_wait(&free_frames);
        pw_command_buffer *commands = pw_command_buffer_create(queue, NULL, &error);
        encode_digit(commands, pipeline, number, frame);
        pw_command_buffer_add_completed_handler(commands, post, &free_frames);
        assert_true(pw_command_buffer_commit(commands, &error));
        pw_release(commands);
    }
    run(make_commands());
    assert_int_equal(word_of(number, 0), 123456789);
    int posts = 0;
    sem_getvalue(&free_frames, &posts);
    assert_int_equal(posts, 3);
    sem_destroy(&free_frames);
}

TEST(a_failed_encoding_runs_nothing_but_still_signals) {
    pw_buffer *number = make_buffer(4, NULL);
    pw_event *event = keep(pw_event_create(device, &error));
    pw_command_buffer *commands = make_commands();
    encode_digit(commands, make_kernel(append_digit), number, 1);
    pw_command_buffer_encode_signal_event(commands, event, 5);
    encode_digit(commands, NULL, number, 2);
    assert_false(pw_command_buffer_commit(commands, &error));
    assert_false(pw_command_buffer_wait_until_completed(commands, &error));
    assert_int_equal(pw_command_buffer_get_status(commands), PW_COMMAND_BUFFER_STATUS_ERROR);
    assert_int_equal(pw_event_signaled_value(event), 5);
    assert_int_equal(word_of(number, 0), 0);
}

TEST(inline_bytes_outgrow_a_block) {
    enum {
        DISPATCHES = 200,
        WORDS = PW_MAX_INLINE_BYTES / 4
    };
    pw_buffer *sum = make_buffer(4, NULL);
    pw_command_buffer *commands = make_commands();
    pw_compute_encoder *encoder = pw_compute_encoder_begin(commands, NULL);
    pw_compute_encoder_set_pipeline(
        encoder, make_kernel(HEADER "kernel void compute(device uint &sum, constant uint *words) { "
                                    "sum += words[0] + words[1023]; }"));
    pw_compute_encoder_set_buffer(encoder, sum, 0, 0);
    for (uint32_t i = 1; i <= DISPATCHES; i++) {
        uint32_t words[WORDS] = {[0] = i, [WORDS - 1] = i};
        pw_compute_encoder_set_bytes(encoder, words, sizeof words, 1);
        pw_compute_encoder_dispatch_threadgroups(encoder, (pw_size){1}, (pw_size){1});
    }
    pw_compute_encoder_end_encoding(encoder);
    run(commands);
    assert_int_equal(word_of(sum, 0), DISPATCHES * (DISPATCHES + 1));
}

TEST(no_inline_bytes_need_no_address) {
    pw_buffer *count = make_buffer(4, NULL);
    pw_command_buffer *commands = make_commands();
    pw_compute_encoder *encoder = pw_compute_encoder_begin(commands, NULL);
    pw_compute_encoder_set_pipeline(
        encoder, make_kernel(HEADER "kernel void compute(device uint &count) { count = 7; }"));
    pw_compute_encoder_set_buffer(encoder, count, 0, 0);
    pw_compute_encoder_set_bytes(encoder, NULL, 0, 1);
    pw_compute_encoder_dispatch_threads(encoder, (pw_size){1}, (pw_size){1});
    pw_compute_encoder_end_encoding(encoder);
    run(commands);
    assert_int_equal(word_of(count, 0), 7);
}

static uint32_t read_through_pointer(pw_buffer *target, pw_heap *heap, bool declares_it) {
    pw_buffer *result = make_buffer(4, NULL);
    uint64_t address = pw_buffer_gpu_address(target) + 4;
    pw_command_buffer *commands = make_commands();
    pw_compute_encoder *encoder = pw_compute_encoder_begin(commands, NULL);
    pw_compute_encoder_set_pipeline(
        encoder, make_kernel(HEADER "struct Table { device uint *words; };\n"
                                    "kernel void compute(device uint &result, constant Table "
                                    "&table) { result = table.words[1]; }"));
    pw_compute_encoder_set_buffer(encoder, result, 0, 0);
    pw_compute_encoder_set_bytes(encoder, &address, sizeof address, 1);
    if (heap) {
        pw_compute_encoder_use_heap(encoder, heap);
    } else if (declares_it) {
        pw_compute_encoder_use_resource(encoder, target, PW_RESOURCE_USAGE_READ);
    }
    pw_compute_encoder_dispatch_threads(encoder, (pw_size){1}, (pw_size){1});
    pw_compute_encoder_end_encoding(encoder);
    run(commands);
    return word_of(result, 0);
}

TEST(a_pointer_reaches_what_was_declared) {
    const uint32_t words[] = {10, 20, 30};
    pw_buffer *plain = make_buffer(sizeof words, words);
    assert_int_equal(read_through_pointer(plain, NULL, true), 30);
    pw_heap *heap = keep(pw_heap_create(device, &(pw_heap_descriptor){.size = 4096}, &error));
    pw_buffer_descriptor placed = {.length = sizeof words, .bytes = words, .heap = heap};
    assert_int_equal(
        read_through_pointer(keep(pw_buffer_create(device, &placed, &error)), heap, true), 30);
    if (tested_kind() == PW_DEVICE_KIND_CPU) {
        assert_int_equal(read_through_pointer(plain, NULL, false), 0);
    }
}

TEST(an_offset_alone_moves_a_bound_buffer) {
    const char *source =
        HEADER "struct Dot { float4 place [[position]]; float size [[point_size]]; };"
               "vertex Dot place(constant float &x) { return {float4(x, 0, 0, 1), 1}; }"
               "fragment float paint(constant float &value) { return value; }";
    pw_buffer *numbers = make_buffer(16, (float[]){-0.5F, 0.5F, 3, 4});
    pw_texture *row = make_texture(
        (pw_texture_descriptor){.pixel_format = PW_PIXEL_FORMAT_R32_FLOAT, .width = 2});
    const pw_render_pipeline_descriptor pipeline = {
        .vertex_function = make_function(source, "place"),
        .fragment_function = make_function(source, "paint"),
        .color_attachments[0].pixel_format = PW_PIXEL_FORMAT_R32_FLOAT,
    };
    pw_command_buffer *commands = make_commands();
    pw_render_encoder *encoder = pw_render_encoder_begin(
        commands, &(pw_render_pass_descriptor){.color_attachments[0].texture = row});
    pw_render_encoder_set_pipeline(encoder,
                                   keep(pw_render_pipeline_create(device, &pipeline, &error)));
    pw_render_encoder_set_vertex_buffer(encoder, numbers, 0, 0);
    pw_render_encoder_set_fragment_buffer(encoder, numbers, 0, 0);
    for (uint64_t offset = 0; offset < 8; offset += 4) {
        pw_render_encoder_set_vertex_buffer_offset(encoder, offset, 0);
        pw_render_encoder_set_fragment_buffer_offset(encoder, 8 + offset, 0);
        pw_render_encoder_draw(
            encoder, &(pw_draw){.primitive_type = PW_PRIMITIVE_TYPE_POINT, .vertex_count = 1});
    }
    pw_render_encoder_end_encoding(encoder);
    run(commands);
    float texels[2] = {0};
    assert_true(
        pw_texture_get_bytes(row, (pw_texture_region){0}, texels, (pw_texel_layout){0}, &error));
    assert_memory_equal(texels, ((float[]){3, 4}), sizeof texels);
}

TEST(a_no_copy_buffer_is_the_users_memory) {
    if (!(pw_device_get_info(device)->features & PW_FEATURE_NO_COPY_BUFFERS)) {
        skip();
    }
    uint32_t own = 4;
    pw_command_buffer *commands = make_commands();
    encode_digit(commands, make_kernel(append_digit),
                 keep(pw_buffer_create(
                     device, &(pw_buffer_descriptor){.length = 4, .bytes_no_copy = &own}, &error)),
                 2);
    run(commands);
    assert_int_equal(own, 42);
}

TEST(each_pass_has_its_statistics) {
    pw_compute_pipeline *pipeline = make_kernel(append_digit);
    pw_command_buffer *commands = keep(pw_command_buffer_create(
        queue, &(pw_command_buffer_descriptor){.collects_statistics = true}, &error));
    pw_blit_encoder_end_encoding(pw_blit_encoder_begin(commands, "empty"));
    encode_digit(commands, pipeline, make_buffer(4, NULL), 1);
    assert_null(pw_command_buffer_pass_statistics(commands, 0));
    run(commands);
    assert_int_equal(pw_command_buffer_pass_count(commands), 2);
    const pw_pass_statistics *pass = pw_command_buffer_pass_statistics(commands, 1);
    assert_string_equal(pass->label, "digit");
    assert_true(pass->gpu_seconds > 0);
    assert_true(pass->gpu_seconds <= pw_command_buffer_gpu_end_time(commands) -
                                         pw_command_buffer_gpu_start_time(commands));
    bool is_counted = pw_device_get_info(device)->counters >> PW_COUNTER_KERNEL_INVOCATIONS & 1;
    assert_int_equal(pass->counters[PW_COUNTER_KERNEL_INVOCATIONS], is_counted);
}

TEST(a_timeout_names_the_loop_and_spares_the_device) {
    if (tested_kind() != PW_DEVICE_KIND_CPU) {
        skip(); // A GPU cannot be interrupted.
    }
    device = keep(pw_device_create(&(pw_device_descriptor){.timeout_seconds = 0.5}, &error));
    queue = keep(pw_command_queue_create(device, &error));
    pw_compute_pipeline *pipeline =
        make_kernel(HEADER "kernel void compute(device uint &number, constant uint &limit) {\n"
                           "    while (number != limit) { number += 2; }\n}");
    pw_command_buffer *endless = make_commands();
    encode_digit(endless, pipeline, make_buffer(4, NULL), 1);
    assert_true(pw_command_buffer_commit(endless, &error));
    assert_false(pw_command_buffer_wait_until_completed(endless, &error));
    assert_int_equal(error.status, PW_STATUS_TIMEOUT);
    assert_non_null(strstr(error.message, "<source>:4"));

    pw_command_buffer *finite = make_commands();
    encode_digit(finite, pipeline, make_buffer(4, NULL), 10);
    run(finite);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        API_TEST(commit_returns_before_the_work_is_done),
        API_TEST(cancelling_a_command_buffer_spares_the_next),
        API_TEST(enqueue_fixes_the_order),
        API_TEST(an_event_orders_two_queues),
        API_TEST(three_frames_stay_in_flight_with_nothing_held),
        API_TEST(a_failed_encoding_runs_nothing_but_still_signals),
        API_TEST(inline_bytes_outgrow_a_block),
        API_TEST(no_inline_bytes_need_no_address),
        API_TEST(a_pointer_reaches_what_was_declared),
        API_TEST(an_offset_alone_moves_a_bound_buffer),
        API_TEST(a_no_copy_buffer_is_the_users_memory),
        API_TEST(each_pass_has_its_statistics),
        API_TEST(a_timeout_names_the_loop_and_spares_the_device),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
