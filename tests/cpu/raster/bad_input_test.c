// Geometry and conditions that must not crash the rasteriser, or make it stray from its memory.
#include "base/memory.h"
#include "canvas.h"
#include "unit.h"
#include <float.h>
#include <math.h>

enum {
    VERTICES = 900
};

static const struct canvas_vertex screen[3] = {
    {{-1, -1, 0, 1}, {1}}, {{3, -1, 0, 1}, {1}}, {{-1, 3, 0, 1}, {1}}};

static void expect_everywhere(const struct canvas *canvas, float value) {
    for (int i = 0; i < CANVAS_PIXELS; i++) {
        assert_true(canvas->pixels[i][0] == value);
    }
}

static void fill_with_extremes(struct canvas_vertex *vertices, uint64_t seed) {
    static const float extremes[] = {0,        -0.0F,     1,       -1,       NAN,
                                     INFINITY, -INFINITY, FLT_MAX, -FLT_MAX, FLT_MIN,
                                     1e-42F,   1e-20F,    1e9F,    -1e20F};
    for (int i = 0; i < 4 * VERTICES; i++) {
        float value = (float)random_between(&seed, i % 4 < 2 ? -1 : 0, 1);
        vertices[i / 4].position[i % 4] =
            random_below(&seed, 3) ? value : extremes[random_below(&seed, COUNT_OF(extremes))];
        vertices[i / 4].color[i % 4] = extremes[random_below(&seed, COUNT_OF(extremes))];
    }
}

TEST(extreme_positions_and_viewports_stay_inside_the_scissor) {
    static struct canvas_vertex vertices[VERTICES];
    static const pw_viewport viewports[] = {{0, 0, CANVAS_WIDTH, CANVAS_HEIGHT, 0, 1},
                                            {-1e9, -1e9, 2e9, 2e9, 1, 0},
                                            {70, 70, 0, 0, 0, 1},
                                            {70.5, 70.5, 1e-30, 1e-30, 0, 0},
                                            {0, 0, 1e38, 1e38, 0, 1}};
    for (uint32_t sample_count = 1; sample_count <= 4; sample_count *= 4) {
        struct canvas *canvas =
            canvas_create((struct canvas_options){.sample_count = sample_count});
        fill_with_extremes(vertices, sample_count);
        pw_render_encoder *encoder = canvas_begin(canvas, vertices, VERTICES);
        pw_render_encoder_set_pipeline(encoder, canvas_pipeline(canvas, "smooth", CANVAS_REPLACE));
        pw_depth_stencil_descriptor tests = {NULL, PW_COMPARE_FUNCTION_LESS_EQUAL, true};
        pw_render_encoder_set_depth_stencil_state(encoder, canvas_depth_state(canvas, tests));
        pw_render_encoder_set_scissor_rect(encoder, (pw_scissor_rect){61, 61, 20, 20});
        for (uint32_t i = 0; i < 20 * COUNT_OF(viewports); i++) {
            pw_render_encoder_set_viewport(encoder, viewports[i / 20]);
            pw_render_encoder_set_depth_clip_mode(encoder, i / 10 % 2);
            pw_render_encoder_set_triangle_fill_mode(encoder, i / 5 % 2);
            pw_render_encoder_draw(encoder,
                                   &(pw_draw){.primitive_type = i % 5, .vertex_count = VERTICES});
        }
        canvas_finish(canvas);
        assert_true(canvas->counters[PW_COUNTER_FRAGMENT_INVOCATIONS] > 0);
        for (int i = 0; i < CANVAS_PIXELS; i++) {
            bool is_inside =
                (unsigned)(i % CANVAS_WIDTH - 61) < 20 && (unsigned)(i / CANVAS_WIDTH - 61) < 20;
            assert_true(is_inside || canvas->pixels[i][0] == 0);
        }
        canvas_destroy(canvas);
    }
}

// Clipping such long edges loses all precision, so a corner could land on the wrong side of the
// target.
TEST(huge_triangles_cover_each_pixel_once) {
    static const float scales[] = {1e4F, 1e12F, 1e22F, 1e30F, 1e37F};
    static const float corners[3][2] = {{-1, -1.3F}, {3.1F, -0.7F}, {-0.9F, 2.9F}};
    struct canvas_vertex vertices[3 * COUNT_OF(scales)];
    for (size_t i = 0; i < COUNT_OF(vertices); i++) {
        float scale = scales[i / 3];
        const float *corner = corners[i % 3];
        vertices[i] = (struct canvas_vertex){{corner[0] * scale, corner[1] * scale, 0, 1}, {1}};
    }
    struct canvas *canvas = canvas_create((struct canvas_options){0});
    pw_render_encoder *encoder = canvas_begin(canvas, vertices, COUNT_OF(vertices));
    pw_render_encoder_set_pipeline(encoder, canvas_pipeline(canvas, "flat_value", CANVAS_ADD));
    pw_render_encoder_draw(encoder, &(pw_draw){.vertex_count = COUNT_OF(vertices)});
    canvas_finish(canvas);
    expect_everywhere(canvas, 5);
    canvas_destroy(canvas);
}

// Attributes outside the buffer are zero, and a triangle with w = 0 throughout draws nothing.
TEST(indices_and_counts_past_their_buffers_draw_nothing_more) {
    struct canvas *canvas = canvas_create((struct canvas_options){0});
    const uint32_t indices[] = {0,          1,          2, 3, 4, 5, 0x7fffffff,
                                0x80000000, 0xffffffff, 1, 1, 2, 0, 1};
    const pw_draw_indexed_indirect_arguments arguments[] = {{UINT32_MAX, 1, 0, 0, 0},
                                                            {3, 1, UINT32_MAX, 0, 0},
                                                            {3, 1, 0, INT32_MIN, 0},
                                                            {0, UINT32_MAX, 0, 0, 0},
                                                            {3, 0, 0, 0, 0}};
    pw_render_encoder *encoder = canvas_begin(canvas, screen, 3);
    pw_render_encoder_set_pipeline(encoder, canvas_pipeline(canvas, "flat_value", CANVAS_ADD));
    pw_draw draw = {
        .index_buffer = canvas_buffer(canvas, indices, sizeof indices),
        .index_type = PW_INDEX_TYPE_UINT32,
        .indirect_buffer = canvas_buffer(canvas, arguments, sizeof arguments),
    };
    for (size_t i = 0; i < COUNT_OF(arguments); i++) {
        draw.indirect_buffer_offset = i * sizeof *arguments;
        pw_render_encoder_draw(encoder, &draw);
    }
    canvas_finish(canvas);
    expect_everywhere(canvas, 1);
    canvas_destroy(canvas);
}

static void encode_layers(struct canvas *canvas, pw_render_pipeline *pipeline) {
    pw_render_encoder *encoder = canvas_begin(canvas, screen, 3);
    pw_render_encoder_set_pipeline(encoder, pipeline);
    pw_render_encoder_draw(encoder, &(pw_draw){.vertex_count = 3, .instance_count = 3});
}

// Each round has a new device, which has none of its working memory yet.
TEST(running_out_of_memory_fails_the_pass_and_leaves_the_device_usable) {
    int failures = 0;
    for (bool has_failed = true; has_failed; failures += has_failed) {
        struct canvas *canvas =
            canvas_create((struct canvas_options){.thread_count = 1, .bin_limit = "2"});
        pw_render_pipeline *pipeline = canvas_pipeline(canvas, "flat_value", CANVAS_ADD);
        encode_layers(canvas, pipeline);
        pw_error error;
        memory_fail_after(failures);
        bool succeeded = canvas_try_to_finish(canvas, &error);
        has_failed = memory_fail_after(-1) < 0;
        assert_int_equal(succeeded, !has_failed);
        if (has_failed) {
            assert_int_equal(error.status, PW_STATUS_OUT_OF_MEMORY);
            encode_layers(canvas, pipeline);
            canvas_finish(canvas);
        }
        expect_everywhere(canvas, 3);
        canvas_destroy(canvas);
    }
    assert_true(failures >= 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(extreme_positions_and_viewports_stay_inside_the_scissor),
        cmocka_unit_test(huge_triangles_cover_each_pixel_once),
        cmocka_unit_test(indices_and_counts_past_their_buffers_draw_nothing_more),
        cmocka_unit_test(running_out_of_memory_fails_the_pass_and_leaves_the_device_usable),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
