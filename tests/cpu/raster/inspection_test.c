// An inspection of random scenes, against what ordinary passes of the same draws give.
#include "base/memory.h"
#include "canvas.h"
#include "unit.h"
#include <string.h>

enum {
    DRAWS = 24,
    VERTICES = 90 * DRAWS,
    PIPELINES = 6,
};

struct scene {
    struct canvas *canvas;
    pw_buffer *vertices;
    struct {
        pw_render_pipeline *pipeline;
        pw_depth_stencil_state *tests;
        pw_cull_mode cull_mode;
        pw_scissor_rect scissor;
        pw_draw call;
    } draws[DRAWS];
};

// What the handlers have heard.
static struct {
    uint32_t last_draw; // Later patches are left out.
    float picture[CANVAS_PIXELS][4];
    uint64_t fragment_counts[3];
    uint64_t counters[PW_MAX_COUNTERS];
    uint32_t draws[DRAWS], draw_count;
    uint64_t primitives[PW_OUTCOME_DRAWN + 1];
    uint64_t passed_samples[DRAWS];
    uint32_t explained_draws, outcomes; // As bits.
    double color[4];
    bool is_out_of_order;
} heard;

static void on_patch(const pw_attachment_patch *patch, void *context) {
    (void)context;
    bool is_wanted = patch->draw == PW_NO_DRAW || patch->draw <= heard.last_draw;
    size_t row_size = patch->width * sizeof *heard.picture;
    for (uint32_t y = 0; patch->attachment == 0 && is_wanted && y < patch->height; y++) {
        memcpy(heard.picture[(patch->y + y) * CANVAS_WIDTH + patch->x],
               (const char *)patch->texels + y * row_size, row_size);
    }
    const uint16_t(*counts)[4] = patch->texels;
    for (uint32_t i = 0;
         patch->attachment == PW_PATCH_FRAGMENT_COUNTS && i < patch->width * patch->height; i++) {
        for (size_t kind = 0; kind < COUNT_OF(heard.fragment_counts); kind++) {
            heard.fragment_counts[kind] += counts[i][kind];
        }
    }
}

static void on_draw(const pw_draw_statistics *draw, void *context) {
    (void)context;
    heard.draws[heard.draw_count++ % DRAWS] = draw->draw;
    for (int i = 0; i < PW_MAX_COUNTERS; i++) {
        heard.counters[i] += draw->counters[i];
    }
}

static void on_primitive(const pw_primitive *primitive, void *context) {
    (void)context;
    heard.primitives[primitive->outcome]++;
}

static void on_event(const pw_pixel_event *event, void *context) {
    (void)context;
    heard.is_out_of_order |= heard.explained_draws >> event->draw > 1;
    heard.explained_draws |= 1U << event->draw;
    heard.outcomes |= 1U << event->outcome;
    heard.passed_samples[event->draw] += (uint32_t)__builtin_popcount(event->passed_samples);
    if (event->after.count > 0) {
        memcpy(heard.color, event->after.items[0].components, sizeof heard.color);
    }
}

static pw_buffer *make_vertices(struct canvas *canvas, uint64_t *seed) {
    static struct canvas_vertex vertices[VERTICES];
    for (int i = 0; i < VERTICES; i++) {
        double reach = i / 90 % 2 ? 150 : 25;
        double x = random_between(seed, -reach, reach) + (i % 90 < 9 ? -200 : 64);
        vertices[i] = canvas_vertex_at(x, 64 + random_between(seed, -reach, reach),
                                       random_between(seed, -0.2, 1.2), random_between(seed, 1, 2));
        for (int c = 0; c < 4; c++) {
            vertices[i].color[c] = (float)random_between(seed, 0, 1);
        }
    }
    return canvas_buffer(canvas, vertices, sizeof vertices);
}

static struct scene make_scene(struct canvas_options options, uint64_t seed) {
    struct canvas *canvas = canvas_create(options);
    struct scene scene = {canvas, make_vertices(canvas, &seed)};
    pw_render_pipeline *pipelines[PIPELINES] = {
        canvas_pipeline(canvas, "smooth", CANVAS_REPLACE),
        canvas_pipeline(canvas, "detailed", CANVAS_REPLACE),
        canvas_pipeline(canvas, "smooth", CANVAS_OVER),
        canvas_pipeline(canvas, "from_tile", CANVAS_REPLACE),
        canvas_pipeline(canvas, "perforated", CANVAS_REPLACE),
        canvas_pipeline(canvas, "pushed_back", CANVAS_REPLACE),
    };
    for (uint32_t i = 0; i < DRAWS; i++) {
        pw_depth_stencil_descriptor tests = {.is_depth_write_enabled = i % 3 != 0};
        tests.depth_compare_function =
            i % 2 ? PW_COMPARE_FUNCTION_LESS : 2 + random_below(&seed, 7);
        tests.front_face_stencil.stencil_compare_function = i % 4 ? 0 : 2 + random_below(&seed, 7);
        tests.back_face_stencil.depth_failure_operation = i % 5 ? 0 : random_below(&seed, 8);
        scene.draws[i].pipeline = pipelines[random_below(&seed, i < DRAWS / 2 ? PIPELINES : 3)];
        scene.draws[i].tests = canvas_depth_state(canvas, tests);
        scene.draws[i].cull_mode = random_below(&seed, 3);
        scene.draws[i].scissor =
            (pw_scissor_rect){0, 0, i % 8 == 1 ? 50 : CANVAS_WIDTH, CANVAS_HEIGHT};
        scene.draws[i].call = (pw_draw){.primitive_type = random_below(&seed, i % 4 ? 2 : 5),
                                        .vertex_start = 90 * i,
                                        .vertex_count = 90};
    }
    return scene;
}

static void encode_draw(const struct scene *scene, pw_render_encoder *encoder, uint32_t i) {
    pw_render_encoder_set_vertex_buffer(encoder, scene->vertices, 0, 0);
    pw_render_encoder_set_pipeline(encoder, scene->draws[i].pipeline);
    pw_render_encoder_set_depth_stencil_state(encoder, scene->draws[i].tests);
    pw_render_encoder_set_cull_mode(encoder, scene->draws[i].cull_mode);
    pw_render_encoder_set_scissor_rect(encoder, scene->draws[i].scissor);
    pw_render_encoder_draw(encoder, &scene->draws[i].call);
}

static void begin(const struct scene *scene, const pw_inspection *inspection) {
    memset(&heard, 0, sizeof heard);
    heard.last_draw = DRAWS;
    struct canvas *canvas = scene->canvas;
    pw_command_buffer_descriptor descriptor = {.collects_statistics = true};
    canvas->commands = pw_command_buffer_create(canvas->queue, &descriptor, NULL);
    assert_true(!inspection || pw_command_buffer_inspect(canvas->commands, inspection, NULL));
}

static void encode(const struct scene *scene, uint32_t count, const pw_inspection *inspection) {
    begin(scene, inspection);
    struct canvas *canvas = scene->canvas;
    canvas->encoder = pw_render_encoder_begin(canvas->commands, &canvas->pass);
    for (uint32_t i = 0; i < count; i++) {
        if (canvas->pass.visibility_result_buffer) {
            pw_render_encoder_set_visibility_result_mode(
                canvas->encoder, PW_VISIBILITY_RESULT_MODE_COUNTING, 8ULL * i);
        }
        encode_draw(scene, canvas->encoder, i);
    }
}

static void run(const struct scene *scene, uint32_t count, const pw_inspection *inspection) {
    encode(scene, count, inspection);
    canvas_finish(scene->canvas);
}

static const pw_inspection everything = {
    NULL, on_draw, on_event, {63, 64}, on_primitive, UINT32_MAX, on_patch,
};
static const struct canvas_options variants[] = {
    {.thread_count = 1},
    {.thread_count = 3, .sample_count = 4},
    {.thread_count = 2, .bin_limit = "50", .instruction_set = "baseline"},
};

static void check_totals(const uint64_t *counters) {
    for (int i = 0; i < PW_MAX_COUNTERS; i++) {
        bool is_bytes = i == PW_COUNTER_BYTES_LOADED || i == PW_COUNTER_BYTES_STORED;
        assert_int_equal(heard.counters[i], is_bytes ? 0 : counters[i]);
    }
    uint64_t shaded = counters[PW_COUNTER_FRAGMENT_INVOCATIONS];
    assert_int_equal(heard.fragment_counts[1], shaded);
    // The canvas's sides are odd, so some helper lanes are past its edges and in no picture.
    uint64_t helpers = counters[PW_COUNTER_HELPER_INVOCATIONS];
    assert_in_range(heard.fragment_counts[2], helpers - helpers / 8, helpers);
    assert_true(heard.fragment_counts[0] >= shaded + counters[PW_COUNTER_HIDDEN_SURFACE_REMOVED]);
    assert_int_equal(heard.primitives[PW_OUTCOME_CULLED], counters[PW_COUNTER_CULLED_PRIMITIVES]);
    assert_int_equal(heard.primitives[PW_OUTCOME_CLIPPED], counters[PW_COUNTER_CLIPPED_PRIMITIVES]);
    assert_true(heard.primitives[PW_OUTCOME_CULLED] && heard.primitives[PW_OUTCOME_CLIPPED] &&
                counters[PW_COUNTER_HIDDEN_SURFACE_REMOVED]);
}

TEST(it_changes_no_pixel_and_no_counter_and_the_draws_add_up) {
    static struct canvas plain;
    for (size_t i = 0; i < COUNT_OF(variants); i++) {
        struct scene scene = make_scene(variants[i], i);
        run(&scene, DRAWS, NULL);
        plain = *scene.canvas;
        run(&scene, DRAWS, &everything);
        assert_memory_equal(scene.canvas->pixels, plain.pixels, sizeof plain.pixels);
        assert_memory_equal(scene.canvas->counters, plain.counters, sizeof plain.counters);
        check_totals(plain.counters);
        canvas_destroy(scene.canvas);
    }
}

TEST(the_patches_up_to_a_draw_are_the_pass_that_ends_with_it) {
    static float patched[CANVAS_PIXELS][4];
    for (size_t i = 0; i < COUNT_OF(variants); i += 2) {
        struct scene scene = make_scene(variants[i], 10 + i);
        for (uint32_t last = i; last < DRAWS; last += 5) {
            encode(&scene, DRAWS, &(pw_inspection){.patch_handler = on_patch});
            heard.last_draw = last;
            canvas_finish(scene.canvas);
            memcpy(patched, heard.picture, sizeof patched);
            run(&scene, last + 1, NULL);
            assert_memory_equal(patched, scene.canvas->pixels, sizeof patched);
        }
        canvas_destroy(scene.canvas);
    }
}

// With the scissor on one pixel, visibility results count the samples that pass there.
static void check_passed_samples(struct scene scene, pw_origin pixel) {
    uint64_t told[DRAWS];
    memcpy(told, heard.passed_samples, sizeof told);
    for (uint32_t i = 0; i < DRAWS; i++) {
        bool is_inside = pixel.x < scene.draws[i].scissor.width;
        scene.draws[i].scissor = (pw_scissor_rect){is_inside ? pixel.x : 0, pixel.y, 1, 1};
        scene.draws[i].call.vertex_count *= is_inside;
    }
    pw_buffer *results = canvas_buffer(scene.canvas, (uint64_t[DRAWS]){0}, sizeof told);
    scene.canvas->pass.visibility_result_buffer = results;
    run(&scene, DRAWS, NULL);
    scene.canvas->pass.visibility_result_buffer = NULL;
    assert_memory_equal(pw_buffer_contents(results), told, sizeof told);
}

TEST(a_pixels_events_agree_with_its_colour_and_with_visibility_results) {
    uint32_t outcomes = 0;
    for (uint64_t i = 0; i < COUNT_OF(variants); i++) {
        uint64_t seed = 20 + i;
        struct scene scene = make_scene(variants[i], seed);
        for (int turn = 0; turn < 6; turn++) {
            pw_origin pixel = {40 + random_below(&seed, 48), 40 + random_below(&seed, 48)};
            run(&scene, DRAWS, &(pw_inspection){.pixel_handler = on_event, .pixel = pixel});
            assert_false(heard.is_out_of_order);
            assert_int_equal(heard.explained_draws, (1U << DRAWS) - 1);
            for (int c = 0; c < 4 && scene.canvas->sample_count == 1; c++) {
                assert_true(heard.color[c] ==
                            scene.canvas->pixels[pixel.y * CANVAS_WIDTH + pixel.x][c]);
            }
            outcomes |= heard.outcomes;
            check_passed_samples(scene, pixel);
        }
        canvas_destroy(scene.canvas);
    }
    assert_int_equal(outcomes, (2U << PW_OUTCOME_DRAWN) - 1);
}

TEST(draws_are_numbered_across_parallel_encoders_with_the_empty_ones) {
    struct scene scene = make_scene(variants[0], 30);
    struct canvas *canvas = scene.canvas;
    scene.draws[1].call.vertex_count = scene.draws[2].call.vertex_count = 0;
    begin(&scene, &(pw_inspection){.draw_handler = on_draw});
    pw_parallel_render_encoder *whole =
        pw_parallel_render_encoder_begin(canvas->commands, &canvas->pass);
    for (uint32_t first = 0; first < 6; first += 2) {
        pw_render_encoder *part = pw_parallel_render_encoder_begin_render_encoder(whole);
        encode_draw(&scene, part, first);
        encode_draw(&scene, part, first + 1);
        pw_render_encoder_end_encoding(part);
    }
    pw_parallel_render_encoder_end_encoding(whole);
    assert_true(pw_command_buffer_commit(canvas->commands, NULL));
    pw_error error;
    assert_false(pw_command_buffer_inspect(canvas->commands, &everything, &error));
    assert_string_equal(error.rule, "already-committed");
    assert_true(pw_command_buffer_wait_until_completed(canvas->commands, NULL));
    assert_int_equal(heard.draw_count, 4);
    assert_memory_equal(heard.draws, ((uint32_t[]){0, 3, 4, 5}), 4 * sizeof(uint32_t));
    pw_release(canvas->commands);
    canvas_destroy(canvas);
}

TEST(any_allocation_of_an_inspection_can_fail) {
    struct scene scene = make_scene(variants[0], 40);
    run(&scene, 2, &everything);
    long count = 0;
    for (bool has_failed = true; has_failed; count++) {
        encode(&scene, 2, &everything);
        pw_error error = {0};
        memory_fail_after(count);
        bool succeeded = canvas_try_to_finish(scene.canvas, &error);
        has_failed = memory_fail_after(-1) < 0;
        assert_true(succeeded ? heard.explained_draws == 3
                              : error.status == PW_STATUS_OUT_OF_MEMORY);
    }
    assert_true(count > 4);
    canvas_destroy(scene.canvas);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_changes_no_pixel_and_no_counter_and_the_draws_add_up),
        cmocka_unit_test(the_patches_up_to_a_draw_are_the_pass_that_ends_with_it),
        cmocka_unit_test(a_pixels_events_agree_with_its_colour_and_with_visibility_results),
        cmocka_unit_test(draws_are_numbered_across_parallel_encoders_with_the_empty_ones),
        cmocka_unit_test(any_allocation_of_an_inspection_can_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
