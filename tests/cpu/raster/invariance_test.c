// Pictures that must have the same bits, however they were arrived at.
#include "canvas.h"
#include "unit.h"
#include <string.h>

enum {
    DRAWS = 60,
    VERTICES = 6000,
    STRIP_INDICES = 5000,
    LAYERS = 400,
    LEAF_VERTICES = 3000,
    DRAWN_WITH_TIES = 1500,
};

static struct canvas_vertex vertices[VERTICES];
static float first_picture[CANVAS_PIXELS][4];

// A random walk, so that strips and lists alike give triangles of many sizes. Some are clipped.
static void make_vertices(uint64_t seed) {
    double x = 0;
    double y = 0;
    double step = 0;
    for (int i = 0; i < VERTICES; i++) {
        if (i % 30 == 0) {
            x = random_between(&seed, 0, CANVAS_WIDTH);
            y = random_between(&seed, 0, CANVAS_HEIGHT);
            step = 1 << random_below(&seed, 7);
        }
        x += random_between(&seed, -step, step);
        y += random_between(&seed, -step, step);
        vertices[i] = canvas_vertex_at(x, y, random_between(&seed, -0.05, 1.05),
                                       i / 30 % 2 ? 1 : random_between(&seed, 1, 3));
        for (int c = 0; c < 4; c++) {
            vertices[i].color[c] = (float)random_between(&seed, 0, 1);
        }
    }
}

static pw_depth_stencil_descriptor random_tests(uint64_t *seed) {
    static const pw_compare_function functions[] = {
        PW_COMPARE_FUNCTION_LESS, PW_COMPARE_FUNCTION_LESS, PW_COMPARE_FUNCTION_LESS_EQUAL,
        PW_COMPARE_FUNCTION_GREATER, PW_COMPARE_FUNCTION_ALWAYS};
    pw_depth_stencil_descriptor tests = {.depth_compare_function =
                                             functions[random_below(seed, COUNT_OF(functions))]};
    tests.is_depth_write_enabled = random_below(seed, 4) != 0;
    if (random_below(seed, 4) == 0) {
        tests.front_face_stencil.stencil_compare_function =
            functions[random_below(seed, COUNT_OF(functions))];
        tests.front_face_stencil.depth_stencil_pass_operation = random_below(seed, 8);
        tests.back_face_stencil.depth_failure_operation = random_below(seed, 8);
    }
    return tests;
}

static struct canvas *draw_scene(struct canvas_options options, const char *smooth, uint64_t seed) {
    struct canvas *canvas = canvas_create(options);
    pw_render_pipeline *pipelines[] = {
        canvas_pipeline(canvas, smooth, CANVAS_REPLACE),
        canvas_pipeline(canvas, "detailed", CANVAS_REPLACE),
        canvas_pipeline(canvas, smooth, CANVAS_OVER),
        canvas_pipeline(canvas, "from_tile", CANVAS_REPLACE),
        canvas_pipeline(canvas, "perforated", CANVAS_REPLACE),
        canvas_pipeline(canvas, "pushed_back", CANVAS_REPLACE),
    };
    make_vertices(seed);
    pw_render_encoder *encoder = canvas_begin(canvas, vertices, VERTICES);
    for (int i = 0; i < DRAWS; i++) {
        uint32_t choices = i % 2 ? COUNT_OF(pipelines) : 2;
        pw_render_encoder_set_pipeline(encoder, pipelines[random_below(&seed, choices)]);
        pw_render_encoder_set_depth_stencil_state(encoder,
                                                  canvas_depth_state(canvas, random_tests(&seed)));
        pw_render_encoder_set_cull_mode(encoder, random_below(&seed, 3));
        pw_render_encoder_set_depth_bias(encoder, 0, i % 7 ? 0 : 1.5F, 0);
        pw_draw draw = {.primitive_type = random_below(&seed, i % 5 ? 2 : 5)};
        draw.vertex_start = 30 * random_below(&seed, VERTICES / 60);
        draw.vertex_count = random_below(&seed, i % 10 ? 150 : VERTICES / 2);
        pw_render_encoder_draw(encoder, &draw);
    }
    canvas_finish(canvas);
    return canvas;
}

static void keep_picture(const struct canvas *canvas) {
    int drawn = 0;
    for (int i = 0; i < CANVAS_PIXELS; i++) {
        drawn += canvas->pixels[i][0] != 0;
    }
    assert_true(drawn > CANVAS_PIXELS / 4);
    memcpy(first_picture, canvas->pixels, sizeof first_picture);
}

static bool has_first_picture(const struct canvas *canvas) {
    return memcmp((const void *)first_picture, (const void *)canvas->pixels,
                  sizeof first_picture) == 0;
}

TEST(a_scene_is_the_same_for_any_threads_instruction_set_flushes_or_removal) {
    static const struct canvas_options variants[] = {
        {.thread_count = 2},
        {.thread_count = 7},
        {.hidden_surface_removal = "off"},
        {.bin_limit = "37"},
        {.instruction_set = "avx2"},
        {.instruction_set = "baseline", .thread_count = 3, .bin_limit = "500"},
    };
    for (uint32_t sample_count = 1; sample_count <= 4; sample_count *= 2) {
        struct canvas *canvas =
            draw_scene((struct canvas_options){1, sample_count}, "smooth", sample_count);
        assert_true(canvas->counters[PW_COUNTER_HIDDEN_SURFACE_REMOVED] > 0);
        keep_picture(canvas);
        canvas_destroy(canvas);
        for (size_t i = 0; i < COUNT_OF(variants); i++) {
            struct canvas_options options = variants[i];
            options.sample_count = sample_count;
            canvas = draw_scene(options, "smooth", sample_count);
            if (!has_first_picture(canvas)) {
                fail_msg("variant %zu differs with %u samples", i, sample_count);
            }
            assert_int_equal(canvas->counters[PW_COUNTER_HIDDEN_SURFACE_REMOVED] == 0,
                             options.hidden_surface_removal != NULL);
            assert_int_equal(canvas->counters[PW_COUNTER_BYTES_LOADED] > 0,
                             options.bin_limit != NULL);
            canvas_destroy(canvas);
        }
    }
}

// The depths of the middle draws need no clamping, which has loops of its own.
static void draw_depth_tests(struct canvas *canvas, pw_compare_function function) {
    make_vertices(function);
    for (int i = DRAWN_WITH_TIES; i < 2 * DRAWN_WITH_TIES; i++) {
        vertices[i].position[2] = vertices[i].position[3] * 0.125F * (float)(1 + i / 3 % 7);
    }
    canvas->pass.depth_attachment.clear_depth = 0.5;
    pw_render_encoder *encoder = canvas_begin(canvas, vertices, VERTICES);
    pw_render_encoder_set_pipeline(encoder, canvas_pipeline(canvas, "smooth", CANVAS_OVER));
    for (uint32_t i = 0; i < 3 * DRAWN_WITH_TIES / 150; i++) {
        pw_depth_stencil_descriptor tests = {.depth_compare_function = function,
                                             .is_depth_write_enabled = i % 4 != 3};
        pw_render_encoder_set_depth_stencil_state(encoder, canvas_depth_state(canvas, tests));
        pw_render_encoder_draw(
            encoder,
            &(pw_draw){.primitive_type = i % 5, .vertex_start = 150 * i, .vertex_count = 150});
    }
    canvas_finish(canvas);
}

TEST(a_pass_is_the_same_without_counters) {
    static const pw_compare_function functions[] = {
        PW_COMPARE_FUNCTION_LESS, PW_COMPARE_FUNCTION_LESS_EQUAL, PW_COMPARE_FUNCTION_GREATER,
        PW_COMPARE_FUNCTION_GREATER_EQUAL, PW_COMPARE_FUNCTION_NOT_EQUAL};
    for (uint32_t sample_count = 1; sample_count <= 4; sample_count *= 2) {
        struct canvas *counted = canvas_create((struct canvas_options){1, sample_count});
        struct canvas *plain =
            canvas_create((struct canvas_options){1, sample_count, .skips_counters = true});
        for (size_t i = 0; i < COUNT_OF(functions); i++) {
            draw_depth_tests(counted, functions[i]);
            keep_picture(counted);
            draw_depth_tests(plain, functions[i]);
            assert_true(has_first_picture(plain));
        }
        canvas_destroy(plain);
        canvas_destroy(counted);
    }
}

TEST(late_tests_give_the_picture_that_early_ones_do) {
    for (uint32_t sample_count = 1; sample_count <= 4; sample_count *= 4) {
        struct canvas_options options = {.sample_count = sample_count};
        struct canvas *canvas = draw_scene(options, "smooth", 9);
        keep_picture(canvas);
        canvas_destroy(canvas);
        canvas = draw_scene(options, "smooth_but_late", 9);
        assert_true(has_first_picture(canvas));
        canvas_destroy(canvas);
    }
}

// Most triangles lie at one of three depths, so the order of drawing decides many samples.
static void draw_leaves(struct canvas *canvas, const char *shader, pw_compare_function function) {
    uint64_t seed = function;
    make_vertices(seed);
    for (int i = 0; i < LEAF_VERTICES; i++) {
        float *position = vertices[i].position;
        if (position[3] == 1 || i % 3 > 0) {
            position[2] = position[3] * 0.25F * (float)(1 + i / 3 % 3);
        }
    }
    canvas->pass.depth_attachment.clear_depth = 0.5;
    pw_render_encoder *encoder = canvas_begin(canvas, vertices, LEAF_VERTICES);
    pw_depth_stencil_descriptor tests = {.depth_compare_function = function,
                                         .is_depth_write_enabled = true};
    pw_render_encoder_set_depth_stencil_state(encoder, canvas_depth_state(canvas, tests));
    pw_render_encoder_set_pipeline(encoder, canvas_pipeline(canvas, shader, CANVAS_REPLACE));
    for (uint32_t start = 0; start < LEAF_VERTICES; start += LEAF_VERTICES / 2) {
        pw_render_encoder_draw(
            encoder, &(pw_draw){.vertex_start = start, .vertex_count = LEAF_VERTICES / 2});
    }
    canvas_finish(canvas);
}

TEST(rejecting_and_sorting_what_may_discard_changes_only_the_work) {
    for (uint32_t sample_count = 1; sample_count <= 4; sample_count *= 4) {
        struct canvas *canvas = canvas_create((struct canvas_options){1, sample_count});
        struct canvas *unsorted = canvas_create(
            (struct canvas_options){1, sample_count, .hidden_surface_removal = "off"});
        for (pw_compare_function function = PW_COMPARE_FUNCTION_LESS;
             function <= PW_COMPARE_FUNCTION_GREATER_EQUAL; function++) {
            draw_leaves(canvas, "perforated_in_order", function);
            assert_int_equal(canvas->counters[PW_COUNTER_EARLY_DEPTH_REJECTED], 0);
            uint64_t all = canvas->counters[PW_COUNTER_FRAGMENT_INVOCATIONS];
            memcpy(first_picture, canvas->pixels, sizeof first_picture);
            draw_leaves(canvas, "perforated", function);
            draw_leaves(unsorted, "perforated", function);
            assert_true(has_first_picture(canvas) && has_first_picture(unsorted));
            uint64_t shaded = canvas->counters[PW_COUNTER_FRAGMENT_INVOCATIONS];
            uint64_t shaded_unsorted = unsorted->counters[PW_COUNTER_FRAGMENT_INVOCATIONS];
            bool has_direction =
                function != PW_COMPARE_FUNCTION_EQUAL && function != PW_COMPARE_FUNCTION_NOT_EQUAL;
            assert_in_range(shaded_unsorted, 1, all - 1);
            assert_true(has_direction ? shaded < shaded_unsorted : shaded == shaded_unsorted);
            assert_int_equal(shaded + canvas->counters[PW_COUNTER_EARLY_DEPTH_REJECTED], all);
        }
        canvas_destroy(unsorted);
        canvas_destroy(canvas);
    }
}

static void draw_culled(struct canvas *canvas, const char *shader,
                        const struct canvas_vertex *source, size_t count, pw_draw draw) {
    pw_render_encoder *encoder = canvas_begin(canvas, source, count);
    pw_render_encoder_set_pipeline(encoder, canvas_pipeline(canvas, shader, CANVAS_ADD));
    pw_render_encoder_set_cull_mode(encoder, PW_CULL_MODE_BACK);
    pw_render_encoder_draw(encoder, &draw);
    canvas_finish(canvas);
}

// The strip is long enough to be cut into pieces, and jumps about enough to need the hash table.
TEST(an_indexed_strip_with_restarts_is_the_list_of_its_triangles) {
    static uint16_t strip[STRIP_INDICES];
    static struct canvas_vertex list[3 * STRIP_INDICES];
    uint64_t seed = 5;
    make_vertices(seed);
    uint32_t count = 0;
    uint32_t length = 0;
    for (uint32_t i = 0; i < STRIP_INDICES; i++) {
        bool restarts = random_below(&seed, i < STRIP_INDICES / 2 ? 6 : 700) == 0;
        uint32_t index = i < STRIP_INDICES / 4 ? i / 8 * 1237 % (VERTICES - 8) + i % 8
                                               : i + random_below(&seed, 4);
        strip[i] = restarts ? UINT16_MAX : (uint16_t)index;
        length = restarts ? 0 : length + 1;
        if (length >= 3) {
            list[count++] = vertices[strip[i - 2]];
            list[count++] = vertices[strip[i - length % 2]];
            list[count++] = vertices[strip[i - 1 + length % 2]];
        }
    }
    struct canvas *canvas = canvas_create((struct canvas_options){0});
    static const char *const shaders[] = {"flat_value", "primitive"};
    for (size_t i = 0; i < COUNT_OF(shaders); i++) {
        draw_culled(canvas, shaders[i], list, count, (pw_draw){.vertex_count = count});
        keep_picture(canvas);
        draw_culled(canvas, shaders[i], vertices, VERTICES,
                    (pw_draw){.primitive_type = PW_PRIMITIVE_TYPE_TRIANGLE_STRIP,
                              .index_buffer = canvas_buffer(canvas, strip, sizeof strip),
                              .index_count = STRIP_INDICES});
        assert_true(has_first_picture(canvas));
    }
    canvas_destroy(canvas);
}

// Instances of a small mesh share batches, and draws that repeat a mesh share its attributes. With
// one primitive to a flush, nothing is shared.
static struct canvas *draw_repeats(const char *bin_limit) {
    struct canvas *canvas = canvas_create((struct canvas_options){1, .bin_limit = bin_limit});
    uint64_t seed = 3;
    make_vertices(seed);
    pw_render_encoder *encoder = canvas_begin(canvas, vertices, VERTICES);
    pw_render_encoder_set_pipeline(encoder, canvas_pipeline(canvas, "smooth", CANVAS_OVER));
    pw_buffer *buffer = canvas_buffer(canvas, vertices, sizeof vertices);
    pw_draw draw = {.base_instance = 1};
    for (int i = 0; i < 120; i++) {
        uint32_t change = i == 0 ? 0 : random_below(&seed, 4);
        if (change == 0) {
            draw.vertex_start = 30 * random_below(&seed, 4);
            draw.vertex_count = 3 + random_below(&seed, 12);
        } else if (change == 1) {
            uint64_t offset = sizeof *vertices * random_below(&seed, VERTICES / 2);
            pw_render_encoder_set_vertex_buffer(encoder, buffer, offset, 0);
        } else if (change == 2) {
            draw.primitive_type = random_below(&seed, 5);
        }
        draw.instance_count = i % 30 == 7 ? 70 : 1 + random_below(&seed, 3);
        pw_render_encoder_draw(encoder, &draw);
    }
    canvas_finish(canvas);
    return canvas;
}

TEST(repeated_meshes_look_as_they_do_one_primitive_at_a_time) {
    struct canvas *shared = draw_repeats(NULL);
    struct canvas *apart = draw_repeats("1");
    keep_picture(apart);
    assert_true(has_first_picture(shared));
    canvas_destroy(shared);
    canvas_destroy(apart);
}

// Large sloping triangles, deep enough for whole blocks to be hidden. A draw that always passes, or
// that passes the other way, moves depths away again. With one primitive to a flush, no tile draws
// enough to measure its blocks.
static struct canvas *draw_deep_scene(struct canvas_options options) {
    static const pw_compare_function functions[] = {
        PW_COMPARE_FUNCTION_LESS,          PW_COMPARE_FUNCTION_ALWAYS,
        PW_COMPARE_FUNCTION_LESS,          PW_COMPARE_FUNCTION_GREATER,
        PW_COMPARE_FUNCTION_GREATER_EQUAL, PW_COMPARE_FUNCTION_LESS_EQUAL};
    struct canvas *canvas = canvas_create(options);
    uint64_t seed = 4;
    for (uint32_t i = 0; i < 180 * COUNT_OF(functions); i++) {
        double depth =
            (double)(i / 3 * 7 % 10) / 9 + (i % 9 < 3 ? 0 : random_between(&seed, 0, 0.2));
        double x = random_between(&seed, -60, CANVAS_WIDTH + 60);
        vertices[i] = canvas_vertex_at(x, random_between(&seed, -60, CANVAS_HEIGHT + 60), depth, 1);
        vertices[i].color[0] = (float)(i + 1);
    }
    pw_render_encoder *encoder = canvas_begin(canvas, vertices, VERTICES);
    pw_render_encoder_set_pipeline(encoder, canvas_pipeline(canvas, "flat_value", CANVAS_ADD));
    pw_render_encoder_set_depth_clip_mode(encoder, PW_DEPTH_CLIP_MODE_CLAMP);
    for (uint32_t i = 0; i < COUNT_OF(functions); i++) {
        pw_depth_stencil_descriptor tests = {NULL, functions[i], true};
        pw_render_encoder_set_depth_stencil_state(encoder, canvas_depth_state(canvas, tests));
        pw_render_encoder_draw(
            encoder, &(pw_draw){.vertex_start = 180 * i, .vertex_count = i == 1 ? 9 : 180});
    }
    canvas_finish(canvas);
    return canvas;
}

TEST(leaving_out_hidden_blocks_changes_neither_picture_nor_counters) {
    static const char *const instruction_sets[] = {NULL, "avx2", "baseline"};
    for (uint32_t i = 0; i < COUNT_OF(instruction_sets); i++) {
        struct canvas *whole =
            draw_deep_scene((struct canvas_options){1, 1U << i, .bin_limit = "1"});
        struct canvas *cut =
            draw_deep_scene((struct canvas_options){1, 1U << i, instruction_sets[i]});
        keep_picture(whole);
        assert_true(has_first_picture(cut));
        assert_int_equal(cut->counters[PW_COUNTER_EARLY_DEPTH_REJECTED],
                         whole->counters[PW_COUNTER_EARLY_DEPTH_REJECTED]);
        canvas_destroy(whole);
        canvas_destroy(cut);
    }
}

TEST(hundreds_of_layers_add_up_or_are_shaded_once) {
    const struct canvas_vertex screen[3] = {
        {{-1, -1, 0, 1}, {1}}, {{3, -1, 0, 1}, {1}}, {{-1, 3, 0, 1}, {1}}};
    struct canvas *canvas = canvas_create((struct canvas_options){0});
    for (enum canvas_blend blend = CANVAS_REPLACE; blend <= CANVAS_ADD; blend++) {
        pw_render_encoder *encoder = canvas_begin(canvas, screen, 3);
        pw_render_encoder_set_pipeline(encoder, canvas_pipeline(canvas, "flat_value", blend));
        pw_render_encoder_draw(encoder, &(pw_draw){.vertex_count = 3, .instance_count = LAYERS});
        canvas_finish(canvas);
        uint64_t shaded = blend == CANVAS_ADD ? LAYERS : 1;
        for (int i = 0; i < CANVAS_PIXELS; i++) {
            assert_int_equal(canvas->pixels[i][0], shaded);
        }
        assert_int_equal(canvas->counters[PW_COUNTER_FRAGMENT_INVOCATIONS], shaded * CANVAS_PIXELS);
        assert_int_equal(canvas->counters[PW_COUNTER_HIDDEN_SURFACE_REMOVED],
                         (LAYERS - shaded) * CANVAS_PIXELS);
    }
    canvas_destroy(canvas);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scene_is_the_same_for_any_threads_instruction_set_flushes_or_removal),
        cmocka_unit_test(a_pass_is_the_same_without_counters),
        cmocka_unit_test(late_tests_give_the_picture_that_early_ones_do),
        cmocka_unit_test(rejecting_and_sorting_what_may_discard_changes_only_the_work),
        cmocka_unit_test(an_indexed_strip_with_restarts_is_the_list_of_its_triangles),
        cmocka_unit_test(repeated_meshes_look_as_they_do_one_primitive_at_a_time),
        cmocka_unit_test(leaving_out_hidden_blocks_changes_neither_picture_nor_counters),
        cmocka_unit_test(hundreds_of_layers_add_up_or_are_shaded_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
