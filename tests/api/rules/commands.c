// Arguments, dispatches, blits, command buffers and indirect commands.
#include "rules.h"

TEST(argument_buffers_and_archives) {
    const pw_argument_descriptor arguments[] = {{0, PW_TYPE_KIND_TEXTURE, .array_length = 3},
                                                {2, PW_TYPE_KIND_SAMPLER}};
    assert_null(pw_argument_encoder_create(arguments, 2, &error));
    expect(RULE_ARGUMENT_LAYOUT, "index 2");
    assert_null(pw_argument_encoder_create_with_function(function("tinted"), 1, &error));
    expect(RULE_ARGUMENT_INDEX, "[[buffer(1)]]");
    assert_false(
        pw_residency_set_add(keep(pw_residency_set_create(device, NULL, &error)), queue, &error));
    expect(RULE_NOT_AN_ALLOCATION, "residency set");
    assert_null(pw_binary_archive_create(device, "rules.metal", &error));
    expect(RULE_ARCHIVE_FILE, "not a binary archive");
}

TEST(arguments) {
    static const char bytes[PW_MAX_INLINE_BYTES + 1];
    pw_render_encoder_set_vertex_bytes(begin_pass(NULL), bytes, sizeof bytes, 0);
    expect_at_commit(RULE_INLINE_BYTES, "4096");
    pw_render_encoder_set_fragment_sampler(begin_pass(NULL), NULL, 16);
    expect_at_commit(RULE_BINDING_INDEX, "sampler index 16");

    pw_render_pipeline_descriptor pipeline = describe("place", "tinted");
    pw_render_encoder *encoder = begin_pass(&pipeline);
    pw_render_encoder_set_vertex_bytes(encoder, bytes, 24, 2);
    pw_render_encoder_draw(encoder, &triangle);
    expect_at_commit(RULE_UNBOUND_ARGUMENT,
                     "'parameters' of fragment function 'tinted', at [[buffer(2)]]");
    encoder = begin_pass(&pipeline);
    pw_render_encoder_set_fragment_bytes(encoder, bytes, 20, 2);
    pw_render_encoder_draw(encoder, &triangle);
    expect_at_commit(RULE_BUFFER_TOO_SHORT, "needs 24 bytes, and has 20");
    encoder = begin_pass(&pipeline);
    pw_render_encoder_set_fragment_buffer(encoder, make_buffer(64, NULL), 4, 2);
    pw_render_encoder_draw(encoder, &triangle);
    expect_at_commit(RULE_OFFSET_ALIGNMENT, "multiple of 8");

    pipeline = describe("fetch", "white");
    pw_render_encoder_draw(begin_pass(&pipeline), &triangle);
    expect_at_commit(RULE_UNBOUND_ARGUMENT, "vertex buffer 5");
    encoder = begin_pass(&pipeline);
    pw_render_encoder_set_vertex_bytes(encoder, bytes, 16, 5);
    pw_render_encoder_draw(encoder, &triangle);
    expect_at_commit(RULE_BUFFER_TOO_SHORT, "'bones' of vertex function 'fetch' needs 20 bytes");
    pipeline = describe("place", "textured");
    encoder = begin_pass(&pipeline);
    pw_render_encoder_set_fragment_texture(
        encoder, make_texture((pw_texture_descriptor){.pixel_format = PW_PIXEL_FORMAT_R8_UINT}), 1);
    pw_render_encoder_draw(encoder, &triangle);
    expect_at_commit(RULE_TEXTURE_ARGUMENT, "r8Uint");
}

static pw_compute_encoder *begin_kernel(const char *name) {
    pw_compute_encoder *encoder = pw_compute_encoder_begin(commands, NULL);
    pw_compute_encoder_set_pipeline(encoder, keep(kernel(name)));
    return encoder;
}

TEST(dispatches) {
    pw_compute_encoder_dispatch_threads(begin_kernel("empty"), (pw_size){1}, (pw_size){32, 33});
    expect_at_commit(RULE_THREADGROUP_SIZE, "1024");
    pw_compute_encoder_dispatch_threadgroups(begin_kernel("empty"), (pw_size){1, 1U << 31},
                                             (pw_size){1, 2});
    expect_at_commit(RULE_GRID_SIZE, "along y");
    pw_compute_encoder_set_threadgroup_memory_length(begin_kernel("empty"), 20, 0);
    expect_at_commit(RULE_THREADGROUP_MEMORY_LENGTH, "multiple of 16");
    pw_compute_encoder *encoder = begin_kernel("shared");
    pw_compute_encoder_set_buffer(encoder, make_buffer(8, NULL), 0, 0);
    pw_compute_encoder_set_threadgroup_memory_length(encoder, 16400, 0);
    pw_compute_encoder_dispatch_threads(encoder, (pw_size){2}, (pw_size){2});
    expect_at_commit(RULE_THREADGROUP_MEMORY, "32768");
}

static void dispatch_numbered(pw_size threads) {
    pw_compute_encoder *encoder = begin_kernel("numbered");
    pw_compute_encoder_set_buffer(encoder, make_buffer(4, NULL), 0, 0);
    pw_compute_encoder_dispatch_threads(encoder, threads, (pw_size){8, 8});
    pw_compute_encoder_end_encoding(encoder);
}

TEST(arguments_of_kernels) {
    dispatch_numbered((pw_size){65536});
    assert_true(pw_command_buffer_check(commands, &error));
    dispatch_numbered((pw_size){65537});
    expect_at_commit(RULE_GRID_ARGUMENT, "65537 along x");
    dispatch_numbered((pw_size){1, 2});
    expect_at_commit(RULE_GRID_ARGUMENT, "2 along y");

    pw_compute_encoder *encoder = begin_kernel("numbered");
    pw_compute_encoder_set_bytes(encoder, "word", 4, 0);
    end_with_one_thread(encoder);
    expect_at_commit(RULE_INLINE_BYTES_WRITABLE, "'out'");
    encoder = begin_kernel("bytewise");
    pw_compute_encoder_set_buffer(encoder, make_buffer(4, NULL), 2, 0);
    end_with_one_thread(encoder);
    expect_at_commit(RULE_OFFSET_ALIGNMENT, "multiple of 4");
    encoder = begin_kernel("brighten");
    pw_compute_encoder_set_texture(
        encoder, make_texture((pw_texture_descriptor){.pixel_format = PW_PIXEL_FORMAT_RG32_FLOAT}),
        0);
    end_with_one_thread(encoder);
    expect_at_commit(RULE_FORMAT_CAPABILITY, "rg32Float, is not in read-write tier 2");
}

TEST(blits) {
    pw_buffer *buffer = make_buffer(64, NULL);
    pw_texture *color = make_texture((pw_texture_descriptor){0});
    pw_texture *both = make_texture(
        (pw_texture_descriptor){.pixel_format = PW_PIXEL_FORMAT_DEPTH32_FLOAT_STENCIL8});
    pw_blit_encoder_copy_buffer(pw_blit_encoder_begin(commands, NULL), buffer, 0, buffer, 16, 0);
    expect_at_commit(RULE_EMPTY_RANGE, "no bytes");
    pw_blit_encoder_copy_texture(pw_blit_encoder_begin(commands, NULL), color, both);
    expect_at_commit(RULE_COPY_MISMATCH, "depth32Float_stencil8");
    pw_blit_encoder_copy_texture_to_buffer(pw_blit_encoder_begin(commands, NULL),
                                           &(pw_buffer_texture_copy){buffer, .texture = both});
    expect_at_commit(RULE_BLIT_OPTION, "none");
    pw_blit_encoder_generate_mipmaps(pw_blit_encoder_begin(commands, NULL), color);
    expect_at_commit(RULE_MIPMAP_GENERATION, "of 1");
}

static void wait_for_other(pw_command_buffer *finished, void *other) {
    (void)finished;
    pw_command_buffer_commit(other, NULL);
    pw_command_buffer_wait_until_completed(other, &error);
}

TEST(command_buffers) {
    assert_false(pw_command_buffer_wait_until_completed(commands, &error));
    expect(RULE_NOT_COMMITTED, "waited");
    pw_blit_encoder_begin(commands, NULL);
    expect_at_commit(RULE_ENCODER_OPEN, "pass 0");
    pw_blit_encoder *ended = pw_blit_encoder_begin(commands, NULL);
    pw_blit_encoder_end_encoding(ended);
    pw_blit_encoder_begin(commands, "the next, which the old handle must not become");
    pw_blit_encoder_fill_buffer(ended, make_buffer(4, NULL), 0, 4, 0);
    expect_at_commit(RULE_ENCODER_ENDED, "ended");

    pw_command_buffer_add_completed_handler(commands, wait_for_other, make_commands());
    assert_true(pw_command_buffer_commit(commands, NULL) &&
                pw_command_buffer_wait_until_completed(commands, NULL));
    expect(RULE_WAIT_IN_HANDLER, "own queue");
    assert_false(pw_command_buffer_commit(commands, &error));
    expect(RULE_ALREADY_COMMITTED, "twice");
    assert_null(pw_blit_encoder_begin(commands, NULL));
    assert_false(pw_command_buffer_check(commands, &error));
    expect(RULE_ALREADY_COMMITTED, "after its commit");
}

static void commit_endless_wait(double timeout_seconds) {
    device = keep(pw_device_create(
        &(pw_device_descriptor){.thread_count = 1, .timeout_seconds = timeout_seconds}, &error));
    queue = keep(pw_command_queue_create(device, &error));
    commands = make_commands();
    pw_command_buffer_encode_wait_for_event(commands, keep(pw_event_create(device, &error)), 1);
    assert_true(pw_command_buffer_commit(commands, &error));
}

TEST(stopping) {
    commit_endless_wait(0.01);
    assert_false(pw_command_buffer_wait_until_completed(commands, &error));
    expect(RULE_TIMEOUT, "a wait for an event");
    commit_endless_wait(0);
    pw_device_cancel(device);
    assert_false(pw_command_buffer_wait_until_completed(commands, &error));
    expect(RULE_CANCELLED, "cancelled");
}

static void execute_indirectly(pw_indirect_command_buffer *indirect) {
    commands = make_commands();
    pw_compute_encoder *encoder = pw_compute_encoder_begin(commands, NULL);
    pw_compute_encoder_execute_commands(encoder, indirect, &(pw_indirect_command_range){0, 1});
    pw_compute_encoder_end_encoding(encoder);
    assert_true(pw_command_buffer_commit(commands, &error));
    assert_false(pw_command_buffer_wait_until_completed(commands, &error));
}

TEST(indirect_commands) {
    pw_indirect_command_buffer *indirect = keep(pw_indirect_command_buffer_create(
        device,
        &(pw_indirect_command_buffer_descriptor){"list",
                                                 PW_INDIRECT_COMMAND_TYPE_CONCURRENT_DISPATCH, 1,
                                                 .max_kernel_buffer_bind_count = 1},
        &error));
    assert_false(pw_indirect_command_draw(indirect, 0, &(pw_draw){.vertex_count = 3}, &error));
    expect(RULE_INDIRECT_COMMAND, "'list' was not made for the command type draw");
    pw_compute_pipeline_descriptor descriptor = {
        .compute_function =
            make_function("kernel void two(device int &a, device int &b) { b = a; }", "two")};
    assert_false(pw_indirect_command_set_pipeline(
        indirect, 0, keep(pw_compute_pipeline_create(device, &descriptor, &error)), &error));
    expect(RULE_INDIRECT_PIPELINE, "'two' is not a compute pipeline that supports");

    descriptor.supports_indirect_commands = true;
    pw_indirect_command_set_pipeline(
        indirect, 0, keep(pw_compute_pipeline_create(device, &descriptor, &error)), &error);
    pw_indirect_command_dispatch_threadgroups(indirect, 0, (pw_size){1}, (pw_size){1}, &error);
    pw_indirect_command_set_buffer(indirect, 0, PW_FUNCTION_TYPE_KERNEL, make_buffer(4, NULL), 0, 1,
                                   &error);
    execute_indirectly(indirect);
    expect(RULE_INDIRECT_BIND_COUNT, "sets kernel buffer 1, and 'list' was made for 1");
    pw_indirect_command_set_buffer(indirect, 0, PW_FUNCTION_TYPE_KERNEL, make_buffer(4, NULL), 0, 0,
                                   &error);
    execute_indirectly(indirect);
    expect(RULE_NOT_RESIDENT, "command 0 of 'list'");

    commands = make_commands();
    pw_compute_encoder *encoder =
        begin_compute(commands, make_kernel("kernel void compute(device int &a) { a = 1; }"), NULL);
    pw_compute_encoder_set_resource(encoder, indirect, 0);
    end_with_one_thread(encoder);
    expect_at_commit(RULE_RESOURCE_KIND,
                     "needs a buffer, and 'list' is an indirect command buffer");
}

int test_rules_of_commands(void) {
    const struct CMUnitTest tests[] = {
        RULE_TEST(argument_buffers_and_archives),
        RULE_TEST(arguments),
        RULE_TEST(dispatches),
        RULE_TEST(arguments_of_kernels),
        RULE_TEST(blits),
        RULE_TEST(command_buffers),
        RULE_TEST(stopping),
        RULE_TEST(indirect_commands),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
