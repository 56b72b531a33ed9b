// The beginnings and ends of passes: clears, late store actions, barriers, parallel encoders,
// names.
#include "fixture.h"

#include <pthread.h>
#include <string.h>

static const char source[] =
    HEADER "vertex float4 cover(uint id [[vertex_id]]) {\n"
           "    return float4(id & 1 ? 3 : -1, id & 2 ? 3 : -1, 0.5, 1);\n"
           "}\n"
           "fragment uint append(constant uint &digit, uint old [[color(0)]]) { return old * 10 + "
           "digit; }\n"
           "vertex float4 pass_on(uint id [[vertex_id]], device uint &sent) {\n"
           "    return float4(id & 1 ? 3 : -1, id & 2 ? 3 : -1, 0.5, sent == 7 ? 1 : -1);\n"
           "}\n"
           "fragment uint send(device uint &sent) { sent = 7; return 4; }";

static pw_render_pipeline *make_pipeline(const char *vertex, const char *fragment) {
    pw_render_pipeline_descriptor descriptor = {NULL, make_function(source, vertex),
                                                make_function(source, fragment),
                                                .color_attachments = {{PW_PIXEL_FORMAT_R32_UINT}}};
    return keep(pw_render_pipeline_create(device, &descriptor, &error));
}

static pw_render_pass_descriptor pass_over_a_number(void) {
    pw_texture *number =
        make_texture((pw_texture_descriptor){.pixel_format = PW_PIXEL_FORMAT_R32_UINT});
    return (pw_render_pass_descriptor){
        NULL, {{number, .load_action = PW_LOAD_ACTION_CLEAR, .clear_color = {9}}}};
}

static void draw_digit(pw_render_encoder *encoder, pw_render_pipeline *pipeline, uint32_t digit) {
    pw_render_encoder_set_pipeline(encoder, pipeline);
    pw_render_encoder_set_fragment_bytes(encoder, &digit, sizeof digit, 0);
    pw_render_encoder_draw(encoder, &(pw_draw){.vertex_count = 3});
}

static void run_empty_pass(const pw_render_pass_descriptor *pass) {
    pw_command_buffer *commands = make_commands();
    pw_render_encoder_end_encoding(pw_render_encoder_begin(commands, pass));
    run(commands);
}

TEST(the_clear_color_is_opaque_black_unless_given) {
    pw_texture *target = make_texture((pw_texture_descriptor){0});
    pw_render_pass_descriptor pass = {NULL, {{target, .load_action = PW_LOAD_ACTION_CLEAR}}};
    run_empty_pass(&pass);
    assert_int_equal(first_texel(target), 0xff000000);
    pass.color_attachments[0].clear_color[0] = 1;
    run_empty_pass(&pass);
    assert_int_equal(first_texel(target), 0x000000ff);
    pass.color_attachments[0].clear_color[0] = 0;
    pass.color_attachments[0].has_clear_color = true;
    run_empty_pass(&pass);
    assert_int_equal(first_texel(target), 0);
}

TEST(depth_and_stencil_are_cleared_by_default) {
    static const struct {
        pw_load_action action;
        double given;
        float depth;
        uint8_t stencil;
    } cases[] = {{PW_LOAD_ACTION_DEFAULT, 0.25, 0.25F, 7},
                 {PW_LOAD_ACTION_DEFAULT, 0, 1, 0},
                 {PW_LOAD_ACTION_CLEAR, 0, 0, 3}};
    pw_texture *both = make_texture(
        (pw_texture_descriptor){.pixel_format = PW_PIXEL_FORMAT_DEPTH32_FLOAT_STENCIL8});
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        pw_attachment attachment = {
            both, .load_action = cases[i].action, .store_action = PW_STORE_ACTION_STORE,
            .clear_depth = cases[i].given, .clear_stencil = cases[i].stencil};
        run_empty_pass(&(pw_render_pass_descriptor){.depth_attachment = attachment,
                                                    .stencil_attachment = attachment});
        struct {
            float depth;
            uint8_t stencil;
        } texel;
        assert_true(pw_texture_get_bytes(both, (pw_texture_region){0}, &texel, (pw_texel_layout){0},
                                         &error));
        assert_true(texel.depth == cases[i].depth);
        assert_int_equal(texel.stencil, cases[i].stencil);
    }
}

TEST(the_last_store_action_counts) {
    pw_texture *samples = make_texture(
        (pw_texture_descriptor){.texture_type = PW_TEXTURE_TYPE_2D_MULTISAMPLE, .sample_count = 4});
    pw_texture *resolved = make_texture((pw_texture_descriptor){0});
    pw_render_pass_descriptor pass = {
        NULL,
        {{samples, .load_action = PW_LOAD_ACTION_CLEAR, .store_action = PW_STORE_ACTION_UNKNOWN,
          .resolve_texture = resolved}}};
    const pw_store_action actions[] = {PW_STORE_ACTION_STORE, PW_STORE_ACTION_MULTISAMPLE_RESOLVE};
    for (int resolves = 0; resolves < 2; resolves++) {
        pw_command_buffer *commands = make_commands();
        pw_render_encoder *encoder = pw_render_encoder_begin(commands, &pass);
        pw_render_encoder_set_color_store_action(encoder, actions[!resolves], 0);
        pw_render_encoder_set_color_store_action(encoder, actions[resolves], 0);
        pw_render_encoder_end_encoding(encoder);
        run(commands);
        assert_int_equal(first_texel(resolved), resolves ? 0xff000000 : 0);
    }
}

TEST(after_a_barrier_vertices_see_what_fragments_wrote) {
    pw_render_pass_descriptor pass = pass_over_a_number();
    pw_buffer *sent = make_buffer(4, NULL);
    pw_command_buffer *commands = make_commands();
    pw_render_encoder *encoder = pw_render_encoder_begin(commands, &pass);
    pw_render_encoder_memory_barrier(encoder);
    pw_render_encoder_set_pipeline(encoder, make_pipeline("cover", "send"));
    pw_render_encoder_set_fragment_buffer(encoder, sent, 0, 0);
    pw_render_encoder_draw(encoder, &(pw_draw){.vertex_count = 3});
    pw_render_encoder_memory_barrier(encoder);
    pw_render_encoder_set_vertex_buffer(encoder, sent, 0, 0);
    draw_digit(encoder, make_pipeline("pass_on", "append"), 2);
    pw_render_encoder_memory_barrier(encoder);
    pw_render_encoder_end_encoding(encoder);
    run(commands);
    assert_int_equal(first_texel(pass.color_attachments[0].texture), 42);
}

struct part {
    pw_render_encoder *encoder;
    pw_render_pipeline *pipeline;
    uint32_t digit;
    pthread_t thread;
};

static void *record_part(void *context) {
    const struct part *part = context;
    draw_digit(part->encoder, part->pipeline, part->digit);
    if (part->digit == 2) {
        pw_render_encoder_memory_barrier(part->encoder);
    }
    draw_digit(part->encoder, part->pipeline, 0);
    pw_render_encoder_end_encoding(part->encoder);
    return NULL;
}

TEST(parallel_encoders_draw_in_the_order_of_their_beginning) {
    pw_render_pass_descriptor pass = pass_over_a_number();
    pass.color_attachments[0].store_action = PW_STORE_ACTION_UNKNOWN;
    pw_render_pipeline *pipeline = make_pipeline("cover", "append");
    pw_command_buffer *commands = make_commands();
    pw_parallel_render_encoder *whole = pw_parallel_render_encoder_begin(commands, &pass);
    struct part parts[3];
    for (uint32_t i = 0; i < 3; i++) {
        parts[i] =
            (struct part){pw_parallel_render_encoder_begin_render_encoder(whole), pipeline, i + 1};
    }
    for (int i = 2; i >= 0; i--) {
        assert_int_equal(pthread_create(&parts[i].thread, NULL, record_part, &parts[i]), 0);
    }
    for (int i = 0; i < 3; i++) {
        pthread_join(parts[i].thread, NULL);
    }
    pw_parallel_render_encoder_set_color_store_action(whole, PW_STORE_ACTION_STORE, 0);
    pw_parallel_render_encoder_end_encoding(whole);

    pass.color_attachments[0] =
        (pw_attachment){pass.color_attachments[0].texture, .load_action = PW_LOAD_ACTION_LOAD};
    pw_render_encoder *next = pw_render_encoder_begin(commands, &pass);
    draw_digit(next, pipeline, 4);
    pw_render_encoder_end_encoding(next);
    run(commands);
    assert_int_equal(first_texel(pass.color_attachments[0].texture), 91020304);
}

TEST(a_fault_in_a_part_fails_the_whole) {
    const char *const rules[] = {"encoder-open", "no-pipeline", "encoder-ended"};
    pw_render_pass_descriptor pass = pass_over_a_number();
    for (int fault = 0; fault < 3; fault++) {
        pw_command_buffer *commands = make_commands();
        pw_parallel_render_encoder *whole = pw_parallel_render_encoder_begin(commands, &pass);
        pw_render_encoder *part = pw_parallel_render_encoder_begin_render_encoder(whole);
        pw_render_encoder_draw(fault == 1 ? part : NULL, &(pw_draw){.vertex_count = 3});
        pw_render_encoder_end_encoding(fault == 0 ? NULL : part);
        pw_parallel_render_encoder_end_encoding(whole);
        pw_render_encoder_set_cull_mode(part, PW_CULL_MODE_BACK);
        expect_refusal(commands, rules[fault]);
        assert_false(pw_command_buffer_wait_until_completed(commands, NULL));
        // A call that comes too late must do no harm.
        pw_render_encoder_set_scissor_rect(part, (pw_scissor_rect){0});
    }
}

TEST(labels_name_passes_and_debug_groups_locate_failures) {
    pw_command_buffer *commands = keep(pw_command_buffer_create(
        queue, &(pw_command_buffer_descriptor){.collects_statistics = true}, &error));
    pw_compute_encoder *encoder =
        pw_compute_encoder_begin_with_dispatch_type(commands, "first", PW_DISPATCH_TYPE_CONCURRENT);
    assert_int_equal(pw_compute_encoder_dispatch_type(encoder), PW_DISPATCH_TYPE_CONCURRENT);
    pw_compute_encoder_memory_barrier(encoder);
    pw_encoder_set_label(encoder, "second");
    pw_compute_encoder_end_encoding(encoder);
    run(commands);
    assert_string_equal(pw_encoder_label(encoder), "second");
    assert_string_equal(pw_command_buffer_pass_statistics(commands, 0)->label, "second");

    commands = make_commands();
    pw_command_buffer_push_debug_group(commands, "frame");
    encoder = pw_compute_encoder_begin(commands, NULL);
    pw_encoder_push_debug_group(encoder, "sort");
    pw_encoder_pop_debug_group(encoder);
    pw_encoder_pop_debug_group(encoder);
    pw_encoder_push_debug_group(encoder, "scan");
    end_with_one_thread(encoder);
    pw_command_buffer_pop_debug_group(commands);
    expect_refusal(commands, "no-pipeline");
    assert_string_equal(strchr(error.message, '\n'),
                        "\n  in debug group 'scan'\n  in debug group 'frame'");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        API_TEST(the_clear_color_is_opaque_black_unless_given),
        API_TEST(depth_and_stencil_are_cleared_by_default),
        API_TEST(the_last_store_action_counts),
        API_TEST(after_a_barrier_vertices_see_what_fragments_wrote),
        API_TEST(parallel_encoders_draw_in_the_order_of_their_beginning),
        API_TEST(a_fault_in_a_part_fails_the_whole),
        API_TEST(labels_name_passes_and_debug_groups_locate_failures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
