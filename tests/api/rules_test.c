// Breaks every rule of the API, and checks that the error names it and what was wrong.
#include "rules/rules.h"

#include <string.h>

bool is_covered[API_RULE_COUNT];
pw_library *library;
pw_command_buffer *commands;

void expect(enum rule rule, const char *words) {
    if (!error.rule || strcmp(error.rule, rule_name(rule)) != 0 || !strstr(error.message, words)) {
        fail_msg("wanted %s with \"%s\", and got %s: %s", rule_name(rule), words,
                 error.rule ? error.rule : "success", error.message);
    }
    is_covered[rule] = true;
    error = (pw_error){0};
}

void expect_at_commit(enum rule rule, const char *words) {
    assert_false(pw_command_buffer_commit(commands, &error));
    expect(rule, words);
    commands = make_commands();
}

int set_up_with_library(void **state) {
    set_up(state);
    library = keep(pw_library_create_with_file("rules.metal", &error));
    commands = make_commands();
    return 0;
}

pw_function *function(const char *name) {
    return keep(pw_function_create(library, name, &error));
}

pw_compute_pipeline *kernel(const char *name) {
    return pw_compute_pipeline_create(
        device, &(pw_compute_pipeline_descriptor){.compute_function = function(name)}, &error);
}

pw_render_pipeline_descriptor describe(const char *vertex, const char *fragment) {
    return (pw_render_pipeline_descriptor){
        .vertex_function = function(vertex),
        .fragment_function = function(fragment),
        .vertex_descriptor = {{{PW_VERTEX_FORMAT_FLOAT4, 0, 5}, {PW_VERTEX_FORMAT_CHAR4, 16, 5}},
                              {[5] = {20}}},
        .color_attachments = {{PW_PIXEL_FORMAT_RGBA8_UNORM}},
    };
}

void try_pipeline(pw_render_pipeline_descriptor descriptor) {
    assert_null(pw_render_pipeline_create(device, &descriptor, &error));
}

pw_texture *target(uint32_t sample_count, pw_storage_mode storage_mode) {
    return make_texture((pw_texture_descriptor){
        .texture_type = sample_count > 1 ? PW_TEXTURE_TYPE_2D_MULTISAMPLE : PW_TEXTURE_TYPE_2D,
        .width = 8,
        .height = 8,
        .sample_count = sample_count,
        .storage_mode = storage_mode});
}

pw_render_encoder *begin_pass(const pw_render_pipeline_descriptor *pipeline) {
    pw_render_pass_descriptor pass = {.color_attachments = {{target(1, PW_STORAGE_MODE_SHARED)}}};
    pw_render_encoder *encoder = pw_render_encoder_begin(commands, &pass);
    if (pipeline) {
        pw_render_encoder_set_pipeline(encoder,
                                       keep(pw_render_pipeline_create(device, pipeline, &error)));
    }
    return encoder;
}

const pw_draw triangle = {.vertex_count = 3};

TEST(every_rule_was_broken) {
    is_covered[RULE_FORKED] = true; // By process_test.c, since it takes a second process.
    for (enum rule rule = 0; (int)rule < API_RULE_COUNT; rule++) {
        if (!is_covered[rule]) {
            fail_msg("no test breaks %s", rule_name(rule));
        }
    }
}

int main(void) {
    int failures = test_rules_of_resources() + test_rules_of_pipelines() + test_rules_of_render() +
                   test_rules_of_commands();
    const struct CMUnitTest last[] = {cmocka_unit_test(every_rule_was_broken)};
    return failures + cmocka_run_group_tests(last, NULL, NULL);
}
