// What jobs cannot ask for: traces, the watchdog, thread counts and running out of memory.
#include "base/memory.h"
#include "unit.h"
#include <pewter/pewter.h>
#include <stdio.h>
#include <string.h>

static const char source[] =
    "#include <metal_stdlib>\n"
    "using namespace metal;\n"
    "kernel void climb(device int *out, uint at [[thread_position_in_grid]]) {\n"
    "    int total = 0;\n"
    "    for (uint i = 0; i < at % 3; i++) {\n"
    "        total += 5;\n"
    "    }\n"
    "    if (total == 0) {\n"
    "        total = -1;\n"
    "    }\n"
    "    out[at] = total;\n"
    "}\n"
    "kernel void spin(device uint *out, uint at [[thread_position_in_grid]]) {\n"
    "    while (out[0] != 7) {\n"
    "        for (uint i = 0; i < out[1] + 50; i++) {\n"
    "            out[2 + at % 8] += i;\n"
    "        }\n"
    "        threadgroup_barrier(mem_flags::mem_device);\n"
    "    }\n"
    "}\n"
    "kernel void stray(device int *out, uint at [[thread_position_in_grid]]) {\n"
    "    threadgroup int last;\n"
    "    last = at;\n"
    "    out[at] = last / (at % 700);\n"
    "    if (at % 500 == 0) {\n"
    "        os_log_default.log(\"at %u\", at);\n"
    "    }\n"
    "}\n";

struct session {
    pw_device *device;
    pw_command_queue *queue;
    pw_compute_pipeline *pipeline;
    pw_buffer *buffer;
    pw_error error;
};

static struct session open_session(const char *kernel, pw_device_descriptor options) {
    struct session session = {.device = pw_device_create(&options, NULL)};
    pw_library *library = pw_library_create_with_source(source, NULL);
    pw_function *function = pw_function_create(library, kernel, NULL);
    session.pipeline = pw_compute_pipeline_create(
        session.device, &(pw_compute_pipeline_descriptor){.compute_function = function}, NULL);
    assert_non_null(session.pipeline);
    session.queue = pw_command_queue_create(session.device, NULL);
    session.buffer =
        pw_buffer_create(session.device, &(pw_buffer_descriptor){.length = 4000}, NULL);
    pw_release(function);
    pw_release(library);
    return session;
}

static void close_session(struct session *session) {
    pw_release(session->buffer);
    pw_release(session->queue);
    pw_release(session->pipeline);
    pw_release(session->device);
}

static pw_command_buffer *encode(struct session *session, uint32_t threads) {
    pw_command_buffer *commands = pw_command_buffer_create(session->queue, NULL, NULL);
    pw_compute_encoder *encoder = pw_compute_encoder_begin(commands, NULL);
    pw_compute_encoder_set_pipeline(encoder, session->pipeline);
    pw_compute_encoder_set_buffer(encoder, session->buffer, 0, 0);
    pw_compute_encoder_dispatch_threads(encoder, (pw_size){threads, 1, 1}, (pw_size){64, 1, 1});
    pw_compute_encoder_end_encoding(encoder);
    return commands;
}

static pw_status finish(struct session *session, pw_command_buffer *commands) {
    bool succeeded = pw_command_buffer_commit(commands, &session->error) &&
                     pw_command_buffer_wait_until_completed(commands, &session->error);
    return succeeded ? PW_STATUS_OK : session->error.status;
}

TEST(a_trace_has_only_what_its_thread_did) {
    struct session session =
        open_session("climb", (pw_device_descriptor){.traces = true, .trace_position = {101}});
    pw_command_buffer *commands = encode(&session, 200);
    assert_int_equal(finish(&session, commands), PW_STATUS_OK);
    const char *trace = pw_command_buffer_trace(commands);
    static const char *const in_order[] = {":3: at = 101\n", ":4: total = 0\n", ":6: total = 5\n",
                                           ":6: total = 10\n", ":11: out[at] = 10\n"};
    const char *rest = trace;
    for (size_t i = 0; i < COUNT_OF(in_order); i++) {
        rest = strstr(rest, in_order[i]);
        assert_non_null(rest);
    }
    assert_null(strstr(trace, ":9"));
    assert_null(strstr(trace, "at = 100"));
    pw_release(commands);
    close_session(&session);
}

TEST(the_watchdog_names_the_endless_loop_and_not_the_one_inside_it) {
    struct session session = open_session("spin", (pw_device_descriptor){.timeout_seconds = 0.2});
    // The first run also compiles the kernel, which on a busy machine can use up the whole timeout.
    for (int run = 0; run < 2; run++) {
        pw_command_buffer *commands = encode(&session, 64);
        assert_int_equal(finish(&session, commands), PW_STATUS_TIMEOUT);
        pw_release(commands);
    }
    assert_non_null(strstr(session.error.message, ":14 in 'spin'"));
    close_session(&session);
}

static void summarize(uint32_t thread_count, char *summary, size_t size) {
    struct session session = open_session(
        "stray", (pw_device_descriptor){.shader_validation = true, .thread_count = thread_count});
    pw_command_buffer *commands = encode(&session, 3000);
    assert_int_equal(finish(&session, commands), PW_STATUS_EXECUTION);
    assert_string_equal(pw_command_buffer_log(commands),
                        "at 0\nat 500\nat 1000\nat 1500\nat 2000\nat 2500\n");
    size_t length = 0;
    for (uint32_t i = 0; i < pw_command_buffer_report_count(commands); i++) {
        const pw_shader_report *report = pw_command_buffer_report(commands, i);
        length += snprintf(summary + length, size - length, "%s %ju %s\n", report->rule,
                           (uintmax_t)report->count, report->message);
    }
    pw_release(commands);
    close_session(&session);
}

TEST(reports_and_logs_do_not_depend_on_the_number_of_threads) {
    char alone[4096];
    char together[4096];
    summarize(1, alone, sizeof alone);
    summarize(7, together, sizeof together);
    assert_string_equal(alone, together);
    assert_non_null(strstr(alone, "buffer-out-of-bounds 2000 "));
    assert_non_null(strstr(alone, "division-by-zero 5 "));
}

TEST(any_allocation_of_a_dispatch_can_fail) {
    struct session session =
        open_session("stray", (pw_device_descriptor){.shader_validation = true, .thread_count = 1});
    bool has_failed = true;
    long count = 0;
    for (; has_failed; count++) {
        pw_command_buffer *commands = encode(&session, 1100);
        memory_fail_after(count);
        pw_status status = finish(&session, commands);
        has_failed = memory_fail_after(-1) < 0;
        assert_true(status == PW_STATUS_EXECUTION ||
                    (has_failed && status == PW_STATUS_OUT_OF_MEMORY));
        pw_release(commands);
    }
    assert_true(count > 8);
    close_session(&session);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_allocation_of_a_dispatch_can_fail),
        cmocka_unit_test(a_trace_has_only_what_its_thread_did),
        cmocka_unit_test(the_watchdog_names_the_endless_loop_and_not_the_one_inside_it),
        cmocka_unit_test(reports_and_logs_do_not_depend_on_the_number_of_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
