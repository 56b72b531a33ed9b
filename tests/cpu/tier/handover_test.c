// In the automatic tier, small work is only interpreted, and machine code takes over large work
// without losing or repeating any of it. Nothing here depends on how long a compilation takes.
#include "subject.h"

#include "cpu/raster/pipeline.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define MIX_OFTEN(count) "for (uint k = 0; k < " #count "; k++) words[i] = mix(words[i]);"

static void assert_all_mixed(const struct subject *subject, uint32_t threads, uint32_t count) {
    for (uint32_t i = 0; i < WORD_COUNT; i++) {
        assert_int_equal(subject->words[i], mix_often(i, i < threads ? count : 0));
    }
}

// Returns the number of dispatches. Each one alone is far too small to be worth a compilation.
static uint32_t run_until_compilation_begins(struct subject *subject) {
    uint32_t count = 0;
    do {
        run_subject(subject, 64, 32);
        count++;
    } while (!executable_of(subject)->compiled_in);
    return count;
}

TEST(small_work_is_never_compiled) {
    open_automatic_device((pw_device_descriptor){0});
    struct subject subject = make_subject(MIX_OFTEN(100));
    run_subject(&subject, 1000, 64);
    assert_all_mixed(&subject, 1000, 100);
    assert_null(cpu_executable_code(executable_of(&subject)));
    assert_int_equal(executable_of(&subject)->compiled_in, 0);
    release_subject(&subject);
}

TEST(a_long_dispatch_changes_engines_between_threadgroups) {
    for (uint32_t threads = 1; threads <= 3; threads += 2) {
        open_automatic_device((pw_device_descriptor){.thread_count = threads});
        struct subject subject = make_subject(
            "uint x = words[i]; for (uint k = 0; k < 50000; k++) x = mix(x); words[i] = x;");
        run_subject(&subject, WORD_COUNT, 32);
        for (uint32_t i = 0; i < WORD_COUNT; i += 31) {
            assert_int_equal(subject.words[i], mix_often(i, 50000));
        }
        assert_non_null(cpu_executable_code(executable_of(&subject)));
        assert_in_range(executable_of(&subject)->steps_run, 1, WORD_COUNT / 32 * 50000);
        release_subject(&subject);
        close_test_device(NULL);
    }
}

TEST(many_small_dispatches_earn_machine_code) {
    open_automatic_device((pw_device_descriptor){0});
    struct subject subject = make_subject(MIX_OFTEN(2000));
    uint32_t count = run_until_compilation_begins(&subject);
    assert_true(count > 10);
    for (int with_code = 0; with_code < 2; count++) {
        with_code += cpu_executable_code(executable_of(&subject)) != NULL;
        run_subject(&subject, 64, 32);
        usleep(1000);
    }
    assert_all_mixed(&subject, 64, 2000 * count);
    release_subject(&subject);
}

// ---- Undoing

// The interpreter waits for machine code once the undo log is half full. That is after 1.7 million
// stores of four bytes, so at about half of these loops, however long the compilation takes.
enum {
    TURNS_WITH_ONE_STORE = 3200000,
    TURNS_WITH_TWO_STORES = 1600000,
    BRIEF_TURNS = 6400,
};

// `body` sees `turns` as TURNS.
static struct subject run_loop(const char *body, uint32_t turns, uint32_t threads) {
    char text[1024];
    snprintf(text, sizeof text, "constexpr uint TURNS = %u; %s", turns, body);
    struct subject subject = make_subject(text);
    run_subject(&subject, threads, 1);
    return subject;
}

// Fails unless the interpreter gave up within three quarters of the first of the body's long loops.
// A brief run, which is never compiled, tells how many steps a turn takes.
static struct subject run_and_hand_over(const char *body, uint32_t turns, uint32_t threads,
                                        uint32_t long_loop_count) {
    struct subject brief = run_loop(body, BRIEF_TURNS, threads);
    assert_int_equal(executable_of(&brief)->compiled_in, 0);
    uint64_t steps_of_loop =
        executable_of(&brief)->steps_run * turns / BRIEF_TURNS / long_loop_count;
    release_subject(&brief);
    struct subject subject = run_loop(body, turns, threads);
    assert_in_range(executable_of(&subject)->steps_run, 1, steps_of_loop * 3 / 4);
    return subject;
}

TEST(one_long_threadgroup_is_undone_and_run_again) {
    const uint32_t turns = TURNS_WITH_TWO_STORES;
    // Validation makes these loops very slow under a sanitizer, where the next test has it anyway.
    for (int validates = 0; validates <= !IS_SANITIZED; validates++) {
        open_automatic_device((pw_device_descriptor){.shader_validation = validates});
        struct subject subject =
            run_and_hand_over("words[100] = 1 / words[0];"
                              "for (uint k = 0; k < TURNS; k++) {"
                              "    words[1 + k % 64] = mix(words[1 + k % 64]);"
                              "    atomic_fetch_add_explicit(counters, 1, memory_order_relaxed);"
                              "}",
                              turns, 1, 1);
        assert_int_equal(subject.words[0], turns);
        assert_int_equal(subject.reported_count, validates); // The division by zero.
        for (uint32_t i = 1; i <= 64; i++) {
            assert_int_equal(subject.words[i], mix_often(i, turns / 64));
        }
        release_subject(&subject);
        close_test_device(NULL);
    }
}

// All threadgroups add to one counter, so putting back what one saw of another would lose counts.
// Most are short, and each has a report.
TEST(a_late_threadgroup_with_shared_atomics_is_handed_over) {
    const uint32_t turns = TURNS_WITH_TWO_STORES;
    for (int validates = 0; validates < 2; validates++) {
        open_automatic_device(
            (pw_device_descriptor){.thread_count = 2, .shader_validation = validates});
        struct subject subject =
            run_and_hand_over("words[1000 + i] = 1 / (words[1] - 1);"
                              "for (uint k = 0; k < (i == 10 || i == 199 ? TURNS : 1); k++) {"
                              "    words[2 + i] = mix(words[2 + i]);"
                              "    atomic_fetch_add_explicit(counters, 1, memory_order_relaxed);"
                              "}",
                              turns, 200, 2);
        assert_int_equal(subject.words[0], 2 * turns + 198);
        assert_int_equal(subject.words[12], mix_often(12, turns));
        assert_int_equal(subject.reported_count, 200 * validates);
        release_subject(&subject);
        close_test_device(NULL);
    }
}

TEST(a_threadgroup_that_waits_for_a_later_one_makes_way) {
    open_automatic_device((pw_device_descriptor){.thread_count = 2});
    struct subject subject =
        make_subject("atomic_fetch_add_explicit(counters, 1, memory_order_relaxed);"
                     "while (atomic_load_explicit(counters, memory_order_relaxed) < 2) {}");
    run_subject(&subject, 2, 1);
    assert_int_equal(subject.words[0], 2);
    release_subject(&subject);
}

TEST(texels_are_undone) {
    open_automatic_device((pw_device_descriptor){0});
#ifdef __SANITIZE_THREAD__
    skip(); // It would take half a minute, and its threads meet only as in the tests above.
#endif
    struct subject subject = run_and_hand_over("for (uint k = 0; k < TURNS; k++) {"
                                               "    uint2 place = uint2(k % 4, k / 4 % 4);"
                                               "    image.write(mix(image.read(place).x), place);"
                                               "    image.fence();"
                                               "}"
                                               "words[0] = image.read(uint2(3, 2)).x;",
                                               TURNS_WITH_ONE_STORE, 1, 1);
    assert_int_equal(subject.words[0], mix_often(0, TURNS_WITH_ONE_STORE / 16));
    release_subject(&subject);
}

// ---- The compilation's thread

TEST(a_release_lets_the_compilation_fill_the_cache) {
    open_automatic_device((pw_device_descriptor){0});
    struct subject subject = make_subject(MIX_OFTEN(2000));
    run_until_compilation_begins(&subject);
    release_subject(&subject);

    subject = make_subject("\n\n // On other lines.\n" MIX_OFTEN(2000));
    run_subject(&subject, 64, 32);
    assert_all_mixed(&subject, 64, 2000);
    assert_null(executable_of(&subject)->bytecode);
    release_subject(&subject);
}

TEST(a_fork_and_an_exit_may_meet_a_compilation) {
    open_automatic_device((pw_device_descriptor){0});
#if IS_SANITIZED
    skip(); // The child exits with objects alive, and ThreadSanitizer allows it no threads.
#endif
    struct subject subject = make_subject(MIX_OFTEN(2000));
    uint32_t count = run_until_compilation_begins(&subject);
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        setenv("CMOCKA_TEST_ABORT", "1", true);
        while (!cpu_executable_code(executable_of(&subject))) {
            run_subject(&subject, 64, 32);
            count++;
        }
        assert_all_mixed(&subject, 64, 2000 * count);
        static struct subject left_compiling;
        left_compiling = make_subject(MIX_OFTEN(3000));
        run_until_compilation_begins(&left_compiling);
        exit(0);
    }
    int status = -1;
    waitpid(child, &status, 0);
    assert_int_equal(status, 0);
    release_subject(&subject);
}

// ---- Drawing

enum {
    SIDE = 64
};

static const char drawing[] =
    "vertex float4 corner(uint i [[vertex_id]]) { return float4(i == 1 ? 3 : -1, i == 2 ? 3 : -1, "
    "0, 1); }\n"
    "fragment uint shade(float4 p [[position]]) {\n"
    "    uint x = uint(p.y) * 64 + uint(p.x);\n"
    "    for (uint k = 0; k < 1000; k++) x = (x ^ x >> 13) * 1664525 + 1;\n"
    "    return x;\n"
    "}\n";

static void draw_and_check(pw_render_pipeline *pipeline, pw_texture *target) {
    pw_command_buffer *commands = begin_commands();
    pw_render_encoder *encoder = pw_render_encoder_begin(
        commands, &(pw_render_pass_descriptor){.color_attachments[0].texture = target});
    pw_render_encoder_set_pipeline(encoder, pipeline);
    pw_render_encoder_draw(encoder, &(pw_draw){.vertex_count = 3});
    pw_render_encoder_end_encoding(encoder);
    finish_commands(commands);
    static uint32_t texels[SIDE * SIDE];
    ASSERT_SUCCEEDS(pw_texture_get_bytes(target, (pw_texture_region){0}, texels,
                                         (pw_texel_layout){0}, &test_error));
    for (uint32_t i = 0; i < SIDE * SIDE; i += 7) {
        assert_int_equal(texels[i], mix_often(i, 1000));
    }
}

TEST(only_the_hot_stage_of_a_draw_is_compiled) {
    open_automatic_device((pw_device_descriptor){0});
    pw_render_pipeline_descriptor descriptor = {
        .vertex_function = compile_function(drawing, "corner"),
        .fragment_function = compile_function(drawing, "shade"),
        .color_attachments[0].pixel_format = PW_PIXEL_FORMAT_R32_UINT,
    };
    pw_render_pipeline *pipeline = pw_render_pipeline_create(test_device, &descriptor, &test_error);
    pw_texture_descriptor described = {.pixel_format = PW_PIXEL_FORMAT_R32_UINT,
                                       .width = SIDE,
                                       .height = SIDE,
                                       .usage = PW_TEXTURE_USAGE_RENDER_TARGET};
    pw_texture *target = pw_texture_create(test_device, &described, &test_error);
    ASSERT_SUCCEEDS(pipeline && target);
    const struct raster_pipeline *native = pipeline->native;
    for (int with_code = 0; with_code < 2;) {
        with_code += cpu_executable_code(native->shaders[IR_STAGE_FRAGMENT].executables[0]) != NULL;
        draw_and_check(pipeline, target);
    }
    assert_true(native->shaders[IR_STAGE_FRAGMENT].executables[0]->steps_run > 0);
    assert_int_equal(native->shaders[IR_STAGE_VERTEX].executables[0]->compiled_in, 0);
    pw_release(target);
    pw_release(pipeline);
    pw_release(descriptor.vertex_function);
    pw_release(descriptor.fragment_function);
}

// ---- Choosing

TEST(timing_waits_for_machine_code) {
    open_automatic_device((pw_device_descriptor){.waits_for_machine_code = true});
    struct subject subject = make_subject(MIX_OFTEN(100));
    run_subject(&subject, 1, 1);
    assert_null(executable_of(&subject)->bytecode);
    release_subject(&subject);
}

TEST(an_unknown_tier_is_refused) {
    setenv("PEWTER_TIER", "fast", true);
    assert_null(pw_device_create(&(pw_device_descriptor){0}, &test_error));
    assert_string_equal(test_error.rule, "unknown-tier");
}

#define ON_OWN_DEVICE(name) cmocka_unit_test_teardown(name, close_test_device)

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_OWN_DEVICE(small_work_is_never_compiled),
        cmocka_unit_test(a_long_dispatch_changes_engines_between_threadgroups),
        ON_OWN_DEVICE(many_small_dispatches_earn_machine_code),
        cmocka_unit_test(one_long_threadgroup_is_undone_and_run_again),
        cmocka_unit_test(a_late_threadgroup_with_shared_atomics_is_handed_over),
        ON_OWN_DEVICE(a_threadgroup_that_waits_for_a_later_one_makes_way),
        ON_OWN_DEVICE(texels_are_undone),
        ON_OWN_DEVICE(a_release_lets_the_compilation_fill_the_cache),
        ON_OWN_DEVICE(a_fork_and_an_exit_may_meet_a_compilation),
        ON_OWN_DEVICE(only_the_hot_stage_of_a_draw_is_compiled),
        ON_OWN_DEVICE(timing_waits_for_machine_code),
        cmocka_unit_test(an_unknown_tier_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
