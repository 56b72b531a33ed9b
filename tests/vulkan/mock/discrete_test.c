// What only a GPU with memory of its own gets: paged buffers, and render passes in parts.
//
// Where the process may not use userfaultfd nothing is paged, and the same results must hold.
#include "kit/kit.h"
#include "vulkan/resources/buffer.h"
#include <linux/io_uring.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    LENGTH = (19 << 20) + 1234, // More than is staged at once, and not whole pages.
    SHORT_LENGTH = 200000,
};

static const char source[] =
    "#include <metal_stdlib>\n"
    "using namespace metal;\n"
    "kernel void increment(device uchar *bytes, uint i [[thread_position_in_grid]]) {\n"
    "    bytes[i]++;\n"
    "}\n"
    "struct Holder { device uchar *from, *to; };\n"
    "kernel void follow(constant Holder &holder) { *holder.to = *holder.from + 1; }\n"
    "struct Point { float4 at [[position]]; float size [[point_size]]; };\n"
    "vertex Point place(constant float &depth) { return {float4(0, 0, depth, 1), 4}; }\n"
    "fragment float4 one() { return 1; }\n";

static pw_library *library;
static pw_compute_pipeline *increment_pipeline;

static pw_compute_pipeline *make_pipeline(const char *name) {
    pw_function *function = pw_function_create(library, name, &test_error);
    pw_compute_pipeline *pipeline = pw_compute_pipeline_create(
        test_device, &(pw_compute_pipeline_descriptor){.compute_function = function}, &test_error);
    ASSERT_SUCCEEDS(pipeline);
    pw_release(function);
    return pipeline;
}

static pw_buffer *make_buffer(pw_buffer_descriptor descriptor) {
    pw_buffer *buffer = pw_buffer_create(test_device, &descriptor, &test_error);
    ASSERT_SUCCEEDS(buffer);
    return buffer;
}

static bool has_pager(void) {
    return ((const struct vulkan_device *)test_device->native)->pager != NULL;
}

static pw_buffer *make_paged(uint64_t length, const void *bytes) {
    pw_buffer *buffer = make_buffer((pw_buffer_descriptor){.length = length, .bytes = bytes});
    assert_int_equal(((const struct vulkan_buffer *)buffer->native)->pages != NULL, has_pager());
    return buffer;
}

static pw_command_buffer *encode_increment(pw_buffer *buffer, uint64_t offset, uint32_t count) {
    pw_command_buffer *commands = begin_commands();
    pw_compute_encoder *encoder = pw_compute_encoder_begin(commands, NULL);
    pw_compute_encoder_set_pipeline(encoder, increment_pipeline);
    pw_compute_encoder_set_buffer(encoder, buffer, offset, 0);
    pw_compute_encoder_dispatch_threads(encoder, (pw_size){count}, (pw_size){64});
    pw_compute_encoder_end_encoding(encoder);
    return commands;
}

static void increment(pw_buffer *buffer, uint64_t offset, uint32_t count) {
    finish_commands(encode_increment(buffer, offset, count));
}

static void copy(pw_buffer *from, pw_buffer *to, uint64_t offset, uint64_t length) {
    pw_command_buffer *commands = begin_commands();
    pw_blit_encoder *encoder = pw_blit_encoder_begin(commands, NULL);
    pw_blit_encoder_copy_buffer(encoder, from, offset, to, offset, length);
    pw_blit_encoder_end_encoding(encoder);
    finish_commands(commands);
}

static uint32_t random_below(uint32_t limit) {
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (state >> 33) % limit;
}

TEST(any_mix_of_host_and_device_agrees_with_a_model) {
    uint8_t *models[] = {malloc(LENGTH), calloc(LENGTH, 1)};
    for (size_t i = 0; i < LENGTH; i++) {
        models[0][i] = i % 251;
    }
    pw_buffer *buffers[] = {make_paged(LENGTH, models[0]), make_paged(LENGTH, NULL)};
    for (int step = 0; step < 300; step++) {
        uint32_t side = random_below(2);
        uint8_t *model = models[side];
        uint8_t *contents = pw_buffer_contents(buffers[side]);
        uint32_t length = 1 + random_below(LENGTH >> random_below(20));
        uint32_t offset = step % 16 == 0 ? LENGTH - length : random_below(LENGTH - length + 1);
        switch (random_below(5)) {
        case 0:
            memset(contents + offset, step, length);
            memset(model + offset, step, length);
            break;
        case 1:
            for (uint32_t i = length; i-- > 0; i -= MINIMUM(i, 999U)) {
                contents[offset + i] = ++model[offset + i];
            }
            break;
        case 2:
            length = MINIMUM(length, 70000U);
            increment(buffers[side], offset, length);
            for (uint32_t i = 0; i < length; i++) {
                model[offset + i]++;
            }
            break;
        case 3:
            copy(buffers[!side], buffers[side], offset, length);
            memcpy(model + offset, models[!side] + offset, length);
            break;
        default:
            assert_int_equal(memcmp(contents + offset, model + offset, length), 0);
        }
    }
    for (int side = 0; side < 2; side++) {
        assert_int_equal(memcmp(pw_buffer_contents(buffers[side]), models[side], LENGTH), 0);
        pw_release(buffers[side]);
        free(models[side]);
    }
}

// The buffers are long enough for the pager to fetch chunks ahead of the reads.
TEST(a_long_buffer_is_written_and_read_from_end_to_end) {
    const uint32_t length = 80 << 20;
    const uint32_t stride = 4093;
    pw_buffer *buffers[] = {make_paged(length, NULL), make_paged(length, NULL)};
    volatile uint8_t *from = pw_buffer_contents(buffers[0]);
    volatile uint8_t *to = pw_buffer_contents(buffers[1]);
    for (uint32_t i = 0; i < length; i += stride) {
        from[i] = 1 + i % 251;
    }
    copy(buffers[0], buffers[1], 0, length);
    for (uint32_t i = 0; i < length; i += stride) {
        assert_int_equal(to[i], 1 + i % 251);
    }
    pw_release(buffers[0]);
    pw_release(buffers[1]);
}

TEST(system_calls_reach_the_contents) {
    pw_buffer *buffer = make_paged(SHORT_LENGTH, NULL);
    char *across_chunks = (char *)pw_buffer_contents(buffer) + (64 << 10) - 2;
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    for (int round = 0; round < 2; round++) { // Into hidden pages, and then into readable ones.
        assert_int_equal(write(ends[1], "HAL0", 4), 4);
        assert_int_equal(read(ends[0], across_chunks, 4), 4);
        increment(buffer, (64 << 10) - 2, 4);
        char result[4];
        assert_int_equal(write(ends[1], across_chunks, 4), 4);
        assert_int_equal(read(ends[0], result, 4), 4);
        assert_memory_equal(result, "IBM1", 4);
    }
    close(ends[0]);
    close(ends[1]);
    pw_release(buffer);
}

static volatile uint8_t *neighbours;
static atomic_uint signal_count;
static atomic_bool is_done;

static void count_in_handler(int number) {
    (void)number;
    neighbours[1]++;
    signal_count++;
}

static void *count_in_thread(void *count) {
    for (; !is_done; ++*(uint32_t *)count) {
        neighbours[2]++;
        usleep(50);
    }
    return NULL;
}

TEST(a_kernel_a_signal_handler_and_a_thread_write_neighbouring_bytes) {
    const int rounds = 200;
    pw_buffer *buffer = make_paged(SHORT_LENGTH, NULL);
    neighbours = pw_buffer_contents(buffer);
    uint32_t count = 0;
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, count_in_thread, &count), 0);
    signal(SIGUSR1, count_in_handler);
    timer_t timer;
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGUSR1};
    event._sigev_un._tid = gettid();
    assert_int_equal(timer_create(CLOCK_MONOTONIC, &event, &timer), 0);
    for (int i = 0; i < rounds; i++) {
        timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = 1 + 2000L * i}, NULL);
        increment(buffer, 0, 1);
    }
    timer_delete(timer);
    is_done = true;
    pthread_join(thread, NULL);
    assert_true(signal_count > 0 && count > 0);
    assert_int_equal(neighbours[0], rounds);
    assert_int_equal(neighbours[1], signal_count % 256);
    assert_int_equal(neighbours[2], count % 256);
    pw_release(buffer);
}

TEST(the_host_may_write_until_an_event_lets_commands_go_on) {
    pw_buffer *buffer = make_paged(SHORT_LENGTH, NULL);
    uint8_t *contents = pw_buffer_contents(buffer);
    pw_event *event = pw_event_create(test_device, &test_error);
    pw_command_buffer *first = encode_increment(buffer, 0, 2);
    pw_command_buffer_encode_signal_event(first, event, 1);
    pw_command_buffer_encode_wait_for_event(first, event, 2);
    pw_command_buffer *second = encode_increment(buffer, 0, 2);
    ASSERT_SUCCEEDS(pw_command_buffer_commit(first, &test_error));
    ASSERT_SUCCEEDS(pw_command_buffer_commit(second, &test_error));
    assert_true(pw_event_wait(event, 1, 60));
    contents[1] += 10;
    pw_event_signal(event, 2);
    ASSERT_SUCCEEDS(pw_command_buffer_wait_until_completed(second, &test_error));
    assert_memory_equal(contents, ((uint8_t[]){2, 12, 0}), 3);
    pw_release(first);
    pw_release(second);
    pw_release(event);
    pw_release(buffer);
}

TEST(a_buffer_is_reached_through_a_pointer_that_was_not_declared) {
    pw_buffer *from = make_paged(SHORT_LENGTH, NULL);
    pw_buffer *to = make_paged(SHORT_LENGTH, NULL);
    pw_compute_pipeline *follow = make_pipeline("follow");
    const uint64_t holder[] = {pw_buffer_gpu_address(from), pw_buffer_gpu_address(to)};
    for (int value = 1; value < 4; value++) {
        *(uint8_t *)pw_buffer_contents(from) = value;
        pw_command_buffer *commands = begin_commands();
        pw_compute_encoder *encoder = pw_compute_encoder_begin(commands, NULL);
        pw_compute_encoder_set_pipeline(encoder, follow);
        pw_compute_encoder_set_bytes(encoder, holder, sizeof holder, 0);
        pw_compute_encoder_dispatch_threads(encoder, (pw_size){1}, (pw_size){1});
        pw_compute_encoder_end_encoding(encoder);
        finish_commands(commands);
        assert_int_equal(*(uint8_t *)pw_buffer_contents(to), value + 1);
    }
    pw_release(follow);
    pw_release(from);
    pw_release(to);
}

TEST(a_buffer_or_a_texture_may_lie_over_the_contents) {
    const int start = 128 << 10;
    pw_buffer *buffer = make_paged(SHORT_LENGTH, NULL);
    uint8_t *contents = pw_buffer_contents(buffer);
    pw_buffer *inner =
        make_buffer((pw_buffer_descriptor){.length = 3, .bytes_no_copy = contents + 1});
    contents[2] = 5;
    increment(inner, 1, 2);
    increment(buffer, 0, 3);
    pw_texture *texture = pw_texture_create(
        test_device,
        &(pw_texture_descriptor){
            .width = 1, .buffer = buffer, .buffer_offset = start, .bytes_per_row = 256},
        &test_error);
    ASSERT_SUCCEEDS(texture);
    assert_int_equal(contents[start], 0);
    ASSERT_SUCCEEDS(pw_texture_replace_region(texture, (pw_texture_region){0}, contents,
                                              (pw_texel_layout){0}, &test_error));
    assert_memory_equal(contents + start, ((uint8_t[]){1, 1, 7, 1}), 4);
    pw_release(texture);
    pw_release(buffer);
    pw_release(inner);
}

TEST(pinned_contents_are_refused_until_they_are_let_go) {
    pw_buffer *buffer = make_paged(SHORT_LENGTH, NULL);
    uint8_t *contents = pw_buffer_contents(buffer);
    int ring = (int)syscall(SYS_io_uring_setup, 1, &(struct io_uring_params){0});
    bool is_pinned = has_pager() && ring >= 0 &&
                     syscall(SYS_io_uring_register, ring, IORING_REGISTER_BUFFERS,
                             &(struct iovec){contents, 4096}, 1) == 0;
    if (is_pinned) {
        pw_command_buffer *commands = encode_increment(buffer, 0, 1);
        pw_command_buffer_commit(commands, NULL);
        assert_false(pw_command_buffer_wait_until_completed(commands, &test_error));
        assert_int_equal(test_error.status, PW_STATUS_UNSUPPORTED);
        pw_release(commands);
        assert_int_equal(syscall(SYS_io_uring_register, ring, IORING_UNREGISTER_BUFFERS, NULL, 0),
                         0);
        increment(buffer, 0, 1);
        assert_int_equal(contents[0], 1);
    }
    close(ring);
    pw_release(buffer);
    if (!is_pinned) {
        skip();
    }
}

TEST(another_device_may_not_use_paged_contents) {
    if (!has_pager()) {
        skip();
    }
    pw_buffer *buffer = make_paged(SHORT_LENGTH, NULL);
    pw_device *other = pw_device_create(&(pw_device_descriptor){PW_DEVICE_KIND_VULKAN}, NULL);
    assert_null(pw_buffer_create(
        other, &(pw_buffer_descriptor){.length = 4, .bytes_no_copy = pw_buffer_contents(buffer)},
        &test_error));
    assert_int_equal(test_error.status, PW_STATUS_UNSUPPORTED);
    pw_release(other);
    pw_release(buffer);
}

TEST(the_child_of_a_fork_has_no_stale_contents) {
    if (!has_pager()) {
        skip();
    }
    pw_buffer *buffer = make_paged(SHORT_LENGTH, NULL);
    increment(buffer, 0, 1);
    pid_t child = fork();
    if (child == 0) {
        _exit(msync(pw_buffer_contents(buffer), 1, MS_ASYNC) == 0);
    }
    int status = -1;
    waitpid(child, &status, 0);
    assert_int_equal(status, 0);
    assert_int_equal(*(uint8_t *)pw_buffer_contents(buffer), 1);
    pw_release(buffer);
}

static pw_texture *make_target(pw_pixel_format format, uint32_t sample_count) {
    pw_texture_descriptor descriptor = {
        .texture_type = sample_count > 1 ? PW_TEXTURE_TYPE_2D_MULTISAMPLE : PW_TEXTURE_TYPE_2D,
        .pixel_format = format,
        .width = 1,
        .sample_count = sample_count,
        .storage_mode = sample_count > 1 ? PW_STORAGE_MODE_MEMORYLESS : PW_STORAGE_MODE_SHARED,
        .usage = PW_TEXTURE_USAGE_RENDER_TARGET,
    };
    pw_texture *texture = pw_texture_create(test_device, &descriptor, &test_error);
    ASSERT_SUCCEEDS(texture);
    return texture;
}

static pw_render_pipeline *make_adding_pipeline(void) {
    pw_render_pipeline_descriptor descriptor = {
        .vertex_function = pw_function_create(library, "place", NULL),
        .fragment_function = pw_function_create(library, "one", NULL),
        .color_attachments = {{PW_PIXEL_FORMAT_R16_FLOAT, .is_blending_enabled = true,
                               .destination_rgb_blend_factor = PW_BLEND_FACTOR_ONE}},
        .depth_attachment_pixel_format = PW_PIXEL_FORMAT_DEPTH32_FLOAT,
        .raster_sample_count = 4,
    };
    pw_render_pipeline *pipeline = pw_render_pipeline_create(test_device, &descriptor, &test_error);
    ASSERT_SUCCEEDS(pipeline);
    pw_release(descriptor.vertex_function);
    pw_release(descriptor.fragment_function);
    return pipeline;
}

// Each run of 1,000 draws is nearer than the last, so its first passes the test and adds one.
TEST(a_long_pass_keeps_its_memoryless_attachments_from_part_to_part) {
    pw_render_pass_descriptor pass = {
        .color_attachments = {{make_target(PW_PIXEL_FORMAT_R16_FLOAT, 4),
                               .load_action = PW_LOAD_ACTION_CLEAR,
                               .store_action = PW_STORE_ACTION_MULTISAMPLE_RESOLVE,
                               .clear_color = {3},
                               .resolve_texture = make_target(PW_PIXEL_FORMAT_R16_FLOAT, 1)}},
        .depth_attachment.texture = make_target(PW_PIXEL_FORMAT_DEPTH32_FLOAT, 4),
    };
    pw_render_pipeline *pipeline = make_adding_pipeline();
    pw_depth_stencil_state *nearer = pw_depth_stencil_state_create(
        test_device,
        &(pw_depth_stencil_descriptor){.depth_compare_function = PW_COMPARE_FUNCTION_LESS,
                                       .is_depth_write_enabled = true},
        NULL);
    pw_command_buffer *commands = begin_commands();
    pw_render_encoder *encoder = pw_render_encoder_begin(commands, &pass);
    pw_render_encoder_set_pipeline(encoder, pipeline);
    pw_render_encoder_set_depth_stencil_state(encoder, nearer);
    for (int run = 1; run <= 5; run++) {
        pw_render_encoder_set_vertex_bytes(encoder, &(float){1 - (float)run / 8}, sizeof(float), 0);
        for (int i = 0; i < 1000; i++) {
            pw_render_encoder_draw(
                encoder, &(pw_draw){.primitive_type = PW_PRIMITIVE_TYPE_POINT, .vertex_count = 1});
        }
    }
    pw_render_encoder_end_encoding(encoder);
    finish_commands(commands);
    const uint16_t half_of_8 = 0x4800;
    uint16_t sum = 0;
    ASSERT_SUCCEEDS(pw_texture_get_bytes(pass.color_attachments[0].resolve_texture,
                                         (pw_texture_region){0}, &sum, (pw_texel_layout){0},
                                         &test_error));
    assert_int_equal(sum, half_of_8);
    pw_release(nearer);
    pw_release(pipeline);
    pw_release(pass.color_attachments[0].texture);
    pw_release(pass.color_attachments[0].resolve_texture);
    pw_release(pass.depth_attachment.texture);
}

// This test must come last, since it leaves the device lost.
TEST(what_a_lost_device_held_does_not_read_as_it_was_before) {
    if (!has_pager()) {
        skip();
    }
    pw_buffer *buffer = make_paged(SHORT_LENGTH, NULL);
    increment(buffer, 0, 1);
    struct vulkan_device *device = test_device->native;
    vkDeviceWaitIdle(device->handle);
    device->is_lost = true;
    assert_int_equal(*(uint8_t *)pw_buffer_contents(buffer), UINT8_MAX);
    pw_release(buffer);
}

static int set_up(void **state) {
    open_test_device(state);
    assert_false(pw_device_get_info(test_device)->has_unified_memory);
    print_message("Buffers are %s.\n", has_pager() ? "paged" : "not paged");
    ASSERT_SUCCEEDS(library = pw_library_create_with_source(source, &test_error));
    increment_pipeline = make_pipeline("increment");
    return 0;
}

static int tear_down(void **state) {
    pw_release(increment_pipeline);
    pw_release(library);
    return close_test_device(state);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_mix_of_host_and_device_agrees_with_a_model),
        cmocka_unit_test(a_long_buffer_is_written_and_read_from_end_to_end),
        cmocka_unit_test(system_calls_reach_the_contents),
        cmocka_unit_test(a_kernel_a_signal_handler_and_a_thread_write_neighbouring_bytes),
        cmocka_unit_test(the_host_may_write_until_an_event_lets_commands_go_on),
        cmocka_unit_test(a_buffer_is_reached_through_a_pointer_that_was_not_declared),
        cmocka_unit_test(a_buffer_or_a_texture_may_lie_over_the_contents),
        cmocka_unit_test(pinned_contents_are_refused_until_they_are_let_go),
        cmocka_unit_test(another_device_may_not_use_paged_contents),
        cmocka_unit_test(the_child_of_a_fork_has_no_stale_contents),
        cmocka_unit_test(a_long_pass_keeps_its_memoryless_attachments_from_part_to_part),
        cmocka_unit_test(what_a_lost_device_held_does_not_read_as_it_was_before),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
