// A device that relaxes the rules of Metal's debug layer warns once, and goes on within bounds.
#include "fixture.h"

#include <stdio.h>
#include <string.h>

static char warnings[512];

static void on_warning(const pw_error *warning, void *context) {
    size_t length = strlen(context);
    snprintf((char *)context + length, sizeof warnings - length, "%s ", warning->rule);
}

static void relax(void) {
    warnings[0] = '\0';
    use_device((pw_device_descriptor){.thread_count = 2,
                                      .relaxes_debug_rules = true,
                                      .warning_handler = on_warning,
                                      .warning_context = warnings});
}

TEST(what_is_missing_reads_as_zero_and_takes_no_writes) {
    relax();
    pw_compute_pipeline *pipeline = make_kernel(
        HEADER
        "struct Large { uint first; uint rest[100000]; };\n"
        "kernel void compute(device uint *out, device Large &missing, texture2d<float> image,\n"
        "                    sampler any, texture2d<float, access::write> canvas) {\n"
        "    missing.first = missing.rest[99999] = missing.rest[out[1]] = 5;\n"
        "    canvas.write(float4(1), uint2(0));\n"
        "    out[0] += 1 + missing.rest[out[2]] + uint(image.sample(any, float2(0)).r);\n"
        "}");
    pw_buffer *out = make_buffer(12, (uint32_t[]){0, 7, 50000});
    pw_command_buffer *commands = make_commands();
    end_with_one_thread(begin_compute(commands, pipeline, out));
    end_with_one_thread(begin_compute(commands, pipeline, out));
    run(commands);
    assert_int_equal(word_of(out, 0), 2);
    assert_string_equal(warnings, "unbound-argument ");
}

TEST(a_short_buffer_serves_as_far_as_it_goes) {
    relax();
    pw_compute_pipeline *pipeline = make_kernel(
        "struct Padded { float4 first; uint second; uint third[4000]; };\n"
        "kernel void compute(device Padded &out, constant Padded &in, constant uint &past) {\n"
        "    out.second = in.second + in.third[0] + in.third[3999] + past, out.third[3999] = 9;\n"
        "}");
    const uint32_t in[] = {0, 0, 0, 0, 6, 100};
    pw_buffer *out = make_buffer(20, NULL);
    pw_command_buffer *commands = make_commands();
    pw_compute_encoder *encoder = begin_compute(commands, pipeline, out);
    pw_compute_encoder_set_bytes(encoder, in, 20, 1);
    pw_compute_encoder_set_buffer(encoder, make_buffer(sizeof in, in), 4096, 2);
    end_with_one_thread(encoder);
    run(commands);
    assert_int_equal(word_of(out, 4), 6);
    assert_string_equal(warnings, "buffer-range buffer-too-short ");
}

TEST(an_unaligned_buffer_is_read_as_each_dispatch_finds_it) {
    relax();
    pw_compute_pipeline *pipeline = make_kernel("kernel void compute(device uint *out, device "
                                                "const uint4 *in) { out[4] += in->x + in->w; }");
    pw_buffer *words = make_buffer(20, (uint32_t[]){0, 1, 0, 0, 10});
    pw_command_buffer *commands = make_commands();
    pw_compute_encoder *encoder = begin_compute(commands, pipeline, words);
    pw_compute_encoder_set_buffer(encoder, words, 4, 1);
    pw_compute_encoder_dispatch_threads(encoder, (pw_size){1}, (pw_size){1});
    end_with_one_thread(encoder);
    run(commands);
    assert_int_equal(word_of(words, 4), 43);
    assert_string_equal(warnings, "offset-alignment ");
}

TEST(long_bytes_odd_lengths_and_empty_dispatches) {
    relax();
    pw_compute_pipeline *pipeline =
        make_kernel("kernel void compute(device uint *out, constant uint *in, threadgroup uint *a, "
                    "threadgroup uint4 *b) {\n"
                    "    a[4] = in[49999], b[0] = 1, out[0] += a[4 + out[1]] + b[out[1]].x;\n"
                    "}");
    static const uint32_t in[50000] = {[49999] = 70};
    pw_buffer *out = make_buffer(8, NULL);
    pw_command_buffer *commands = make_commands();
    pw_compute_encoder *encoder = begin_compute(commands, pipeline, out);
    pw_compute_encoder_set_bytes(encoder, in, sizeof in, 1);
    pw_compute_encoder_set_threadgroup_memory_length(encoder, 20, 0);
    pw_compute_encoder_set_threadgroup_memory_length(encoder, 16, 1);
    pw_compute_encoder_dispatch_threads(encoder, (pw_size){1}, (pw_size){0});
    end_with_one_thread(encoder);
    run(commands);
    assert_int_equal(word_of(out, 0), 71);
    assert_string_equal(warnings, "inline-bytes threadgroup-memory-length threadgroup-size ");
}

TEST(a_texture_is_used_beyond_its_usage) {
    relax();
    pw_texture *texture =
        make_texture((pw_texture_descriptor){.usage = PW_TEXTURE_USAGE_SHADER_READ});
    assert_int_equal(pw_texture_get_descriptor(texture)->usage, PW_TEXTURE_USAGE_SHADER_READ);
    pw_compute_pipeline *pipeline = make_kernel(
        HEADER
        "kernel void compute(texture2d<float, access::write> t) { t.write(float4(1), uint2(0)); }");
    pw_command_buffer *commands = make_commands();
    pw_compute_encoder *encoder = begin_compute(commands, pipeline, NULL);
    pw_compute_encoder_set_texture(encoder, texture, 0);
    end_with_one_thread(encoder);
    pw_blit_encoder *blit = pw_blit_encoder_begin(commands, NULL);
    pw_blit_encoder_generate_mipmaps(blit, texture);
    pw_blit_encoder_end_encoding(blit);
    run(commands);
    assert_int_equal(first_texel(texture), UINT32_MAX);
    assert_string_equal(warnings, "texture-usage mipmap-generation ");
}

TEST(a_careless_pass_still_draws) {
    relax();
    const char *source =
        "struct In { float4 shift [[attribute(0)]]; };\n"
        "vertex float4 cover(In in [[stage_in]], uint id [[vertex_id]]) {\n"
        "    return float4(id & 1 ? 3 : -1, (id & 2 ? 3 : -1) + in.shift.x, 0.5, 1);\n"
        "}\n"
        "fragment float4 white() { return 1; }";
    pw_render_pipeline_descriptor pipeline = {NULL,
                                              make_function(source, "cover"),
                                              make_function(source, "white"),
                                              {{{PW_VERTEX_FORMAT_FLOAT4}}, {{16}}},
                                              {{PW_PIXEL_FORMAT_RGBA8_UNORM}}};
    pw_depth_stencil_descriptor tests = {.depth_compare_function = PW_COMPARE_FUNCTION_NEVER};
    pw_texture *target =
        make_texture((pw_texture_descriptor){.usage = PW_TEXTURE_USAGE_SHADER_READ});
    pw_command_buffer *commands = make_commands();
    pw_render_encoder *encoder = pw_render_encoder_begin(
        commands, &(pw_render_pass_descriptor){NULL, {{target, .resolve_texture = target}}});
    pw_render_encoder_set_pipeline(encoder,
                                   keep(pw_render_pipeline_create(device, &pipeline, &error)));
    pw_render_encoder_set_depth_stencil_state(
        encoder, keep(pw_depth_stencil_state_create(device, &tests, &error)));
    pw_render_encoder_set_scissor_rect(encoder, (pw_scissor_rect){0, 0, UINT32_MAX, 900});
    pw_render_encoder_draw(encoder, &(pw_draw){.vertex_count = 3});
    pw_render_encoder_end_encoding(encoder);
    run(commands);
    assert_int_equal(first_texel(target), UINT32_MAX);
    assert_string_equal(warnings,
                        "texture-usage resolve scissor attachment-missing unbound-argument ");
}

TEST(other_rules_still_fail) {
    relax();
    pw_command_buffer *commands = make_commands();
    pw_compute_encoder_dispatch_threads(
        begin_compute(commands, make_kernel("kernel void compute() {}"), NULL), (pw_size){1},
        (pw_size){2048});
    expect_refusal(commands, "threadgroup-size");
    assert_string_equal(warnings, "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        API_TEST(what_is_missing_reads_as_zero_and_takes_no_writes),
        API_TEST(a_short_buffer_serves_as_far_as_it_goes),
        API_TEST(an_unaligned_buffer_is_read_as_each_dispatch_finds_it),
        API_TEST(long_bytes_odd_lengths_and_empty_dispatches),
        API_TEST(a_texture_is_used_beyond_its_usage),
        API_TEST(a_careless_pass_still_draws),
        API_TEST(other_rules_still_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
