// Random geometry against the rules of rasterisation, worked out here one sample at a time.
#include "canvas.h"
#include "unit.h"
#include <math.h>
#include <string.h>

enum {
    TRIANGLES = 1500,
    SUBPIXELS = 256,
    GRID = 40,
};

static const char *const instruction_sets[] = {NULL, "avx2", "baseline"};

// Metal's standard sample positions, in eighths of a pixel, by sample count.
static const int sample_eighths[5][4][2] = {
    [1] = {{4, 4}},
    [2] = {{6, 6}, {2, 2}},
    [4] = {{3, 1}, {7, 3}, {1, 5}, {5, 7}},
};

struct triangle {
    int64_t corners[3][2]; // In subpixels.
    float depth;
};

// Moving the point a little right, and a great deal less down, is the top-left rule.
static bool covers(const struct triangle *triangle, int64_t x, int64_t y) {
    int signs = 0;
    for (int i = 0; i < 3; i++) {
        const int64_t *from = triangle->corners[i];
        const int64_t *to = triangle->corners[(i + 1) % 3];
        int64_t side = (to[0] - from[0]) * (y - from[1]) - (to[1] - from[1]) * (x - from[0]);
        side = side ? side : from[1] - to[1];
        side = side ? side : to[0] - from[0];
        signs += (side > 0) - (side < 0);
    }
    return signs == 3 || signs == -3;
}

// Sizes from a fraction of a pixel to many tiles. Most corners lie on eighths of a pixel, so that
// edges often pass exactly through samples.
static struct triangle random_triangle(uint64_t *seed) {
    static const uint32_t sizes[] = {1, 2, 2, 3, 3, 5, 5, 8, 8, 12, 20, 40, 70, 300};
    int64_t size = (int64_t)sizes[random_below(seed, COUNT_OF(sizes))] * SUBPIXELS;
    int64_t step = INT64_C(1) << (random_below(seed, 4) == 0 ? 0 : 5 + random_below(seed, 3));
    const int64_t centre[2] = {random_below(seed, CANVAS_WIDTH * SUBPIXELS),
                               random_below(seed, CANVAS_HEIGHT * SUBPIXELS)};
    struct triangle triangle = {.depth = (float)random_below(seed, 16) / 32 +
                                         (float)size / (700 * SUBPIXELS)};
    for (int i = 0; i < 6; i++) {
        triangle.corners[i / 2][i % 2] =
            (centre[i % 2] - size / 2 + random_below(seed, (uint32_t)size)) & -step;
    }
    return triangle;
}

struct reference {
    float depths[CANVAS_PIXELS][4];
    float nearest[CANVAS_PIXELS][4]; // The triangle's number + 1.
    float sums[CANVAS_PIXELS][4];
};

static void draw_reference(struct reference *reference, const struct triangle *triangle,
                           float value, uint32_t sample_count, pw_scissor_rect scissor) {
    int64_t low[2] = {scissor.x, scissor.y};
    int64_t end[2] = {scissor.x + scissor.width, scissor.y + scissor.height};
    for (int axis = 0; axis < 2; axis++) {
        int64_t a = triangle->corners[0][axis];
        int64_t b = triangle->corners[1][axis];
        int64_t c = triangle->corners[2][axis];
        low[axis] = MAXIMUM(low[axis], MINIMUM(a, MINIMUM(b, c)) / SUBPIXELS);
        end[axis] = MINIMUM(end[axis], MAXIMUM(a, MAXIMUM(b, c)) / SUBPIXELS + 1);
    }
    for (int64_t y = low[1]; y < end[1]; y++) {
        for (int64_t x = low[0]; x < end[0]; x++) {
            for (uint32_t sample = 0; sample < sample_count; sample++) {
                const int *eighths = sample_eighths[sample_count][sample];
                int64_t pixel = y * CANVAS_WIDTH + x;
                if (!covers(triangle, (8 * x + eighths[0]) * SUBPIXELS / 8,
                            (8 * y + eighths[1]) * SUBPIXELS / 8)) {
                    continue;
                }
                reference->sums[pixel][sample] += value;
                if (reference->nearest[pixel][sample] == 0 ||
                    triangle->depth < reference->depths[pixel][sample]) {
                    reference->depths[pixel][sample] = triangle->depth;
                    reference->nearest[pixel][sample] = value;
                }
            }
        }
    }
}

static void expect_samples(const struct canvas *canvas, float expected[CANVAS_PIXELS][4]) {
    for (int i = 0; i < CANVAS_PIXELS; i++) {
        float sum = expected[i][0] + expected[i][1] + expected[i][2] + expected[i][3];
        if (canvas->pixels[i][0] * (float)canvas->sample_count != sum) {
            fail_msg("pixel %d, %d with %u samples is %g, not %g", i % CANVAS_WIDTH,
                     i / CANVAS_WIDTH, canvas->sample_count, canvas->pixels[i][0],
                     sum / (float)canvas->sample_count);
        }
    }
}

// A pixel has a visible fragment for each triangle that is the nearest at one of its samples.
static uint64_t count_visible_fragments(const struct reference *reference) {
    uint64_t count = 0;
    for (int i = 0; i < CANVAS_PIXELS; i++) {
        for (int sample = 0; sample < 4; sample++) {
            bool is_new = reference->nearest[i][sample] != 0;
            for (int earlier = 0; earlier < sample; earlier++) {
                is_new &= reference->nearest[i][earlier] != reference->nearest[i][sample];
            }
            count += is_new;
        }
    }
    return count;
}

static struct canvas_vertex vertex_at(const int64_t subpixels[2], float depth) {
    return canvas_vertex_at((double)subpixels[0] / SUBPIXELS, (double)subpixels[1] / SUBPIXELS,
                            depth, 1);
}

static void check_random_triangles(struct canvas_options options, uint64_t seed) {
    static struct reference reference;
    static struct canvas_vertex vertices[3 * TRIANGLES];
    memset(&reference, 0, sizeof reference);
    pw_scissor_rect scissor = {random_below(&seed, 9), random_below(&seed, 9), CANVAS_WIDTH - 9,
                               CANVAS_HEIGHT - 9};
    for (int i = 0; i < TRIANGLES; i++) {
        struct triangle triangle = random_triangle(&seed);
        draw_reference(&reference, &triangle, (float)(i + 1), options.sample_count, scissor);
        for (int corner = 0; corner < 3; corner++) {
            vertices[3 * i + corner] = vertex_at(triangle.corners[corner], triangle.depth);
            vertices[3 * i + corner].color[0] = corner == 0 ? (float)(i + 1) : -1;
        }
    }
    struct canvas *canvas = canvas_create(options);
    for (enum canvas_blend blend = CANVAS_REPLACE; blend <= CANVAS_ADD; blend++) {
        pw_render_encoder *encoder = canvas_begin(canvas, vertices, COUNT_OF(vertices));
        pw_render_encoder_set_pipeline(encoder, canvas_pipeline(canvas, "flat_value", blend));
        pw_render_encoder_set_scissor_rect(encoder, scissor);
        if (blend == CANVAS_REPLACE) {
            pw_depth_stencil_descriptor nearest = {NULL, PW_COMPARE_FUNCTION_LESS, true};
            pw_render_encoder_set_depth_stencil_state(encoder, canvas_depth_state(canvas, nearest));
        }
        pw_render_encoder_draw(encoder, &(pw_draw){.vertex_count = COUNT_OF(vertices)});
        canvas_finish(canvas);
        expect_samples(canvas, blend == CANVAS_ADD ? reference.sums : reference.nearest);
        if (blend == CANVAS_REPLACE) {
            assert_int_equal(canvas->counters[PW_COUNTER_FRAGMENT_INVOCATIONS],
                             count_visible_fragments(&reference));
        }
    }
    canvas_destroy(canvas);
}

TEST(triangles_cover_what_the_top_left_rule_says_and_only_the_nearest_are_shaded) {
    for (uint32_t i = 0; i < 3 * COUNT_OF(instruction_sets); i++) {
        struct canvas_options options = {.sample_count = 1U << i % 3,
                                         .instruction_set = instruction_sets[i / 3]};
        check_random_triangles(options, i);
    }
}

// The shader makes a point 1 + 9 * alpha pixels wide. The reference draws it as two triangles.
static struct canvas_vertex random_point(struct reference *reference, float value,
                                         uint32_t sample_count, uint64_t *seed) {
    float alpha = (float)random_below(seed, random_below(seed, 40) ? 8 : 80) / 16;
    int64_t radius = (int64_t)((1 + 9 * alpha) * SUBPIXELS / 2);
    struct triangle place = random_triangle(seed);
    const int64_t centre[2] = {CLAMP(place.corners[0][0], 0, (int64_t)CANVAS_WIDTH * SUBPIXELS),
                               CLAMP(place.corners[0][1], 0, (int64_t)CANVAS_HEIGHT * SUBPIXELS)};
    for (int64_t side = -radius; side <= radius; side += 2 * radius) {
        struct triangle half = {{{centre[0] + side, centre[1] + side},
                                 {centre[0] + side, centre[1] - side},
                                 {centre[0] - side, centre[1] + side}},
                                place.depth};
        draw_reference(reference, &half, value, sample_count,
                       (pw_scissor_rect){0, 0, CANVAS_WIDTH, CANVAS_HEIGHT});
    }
    struct canvas_vertex vertex = vertex_at(centre, place.depth);
    vertex.color[0] = value;
    vertex.color[3] = alpha;
    return vertex;
}

// Each point is a draw, so that workers also start while most of the pass is still being planned.
TEST(points_cover_their_squares_in_the_order_of_their_draws) {
    static struct reference reference;
    static struct canvas_vertex vertices[TRIANGLES];
    for (uint64_t i = 0; i < 2 * COUNT_OF(instruction_sets); i++) {
        uint64_t seed = i;
        uint32_t sample_count = i % 2 ? 4 : 1;
        memset(&reference, 0, sizeof reference);
        for (int point = 0; point < TRIANGLES; point++) {
            vertices[point] = random_point(&reference, (float)(point + 1), sample_count, &seed);
        }
        struct canvas *canvas =
            canvas_create((struct canvas_options){5, sample_count, instruction_sets[i / 2]});
        pw_render_encoder *encoder = canvas_begin(canvas, vertices, COUNT_OF(vertices));
        pw_render_encoder_set_pipeline(encoder,
                                       canvas_pipeline(canvas, "flat_value", CANVAS_REPLACE));
        pw_depth_stencil_descriptor nearest = {NULL, PW_COMPARE_FUNCTION_LESS, true};
        pw_render_encoder_set_depth_stencil_state(encoder, canvas_depth_state(canvas, nearest));
        for (pw_draw draw = {.primitive_type = PW_PRIMITIVE_TYPE_POINT, .vertex_count = 1};
             draw.vertex_start < TRIANGLES; draw.vertex_start++) {
            pw_render_encoder_draw(encoder, &draw);
        }
        canvas_finish(canvas);
        expect_samples(canvas, reference.nearest);
        canvas_destroy(canvas);
    }
}

// A jittered grid that reaches past the target. With a large `scale`, its outer vertices are far
// outside the guard band.
static void make_sheet(struct canvas_vertex *vertices, uint32_t *indices, double scale,
                       uint64_t seed) {
    for (uint32_t i = 0; i < (GRID + 1) * (GRID + 1); i++) {
        const uint32_t cell[2] = {i % (GRID + 1), i / (GRID + 1)};
        double at[2];
        for (int axis = 0; axis < 2; axis++) {
            at[axis] = (cell[axis] + random_between(&seed, -0.2, 0.2)) / GRID * 2.4 - 1.2;
            at[axis] *= cell[axis] % GRID == 0 ? scale : 1;
        }
        vertices[i] =
            canvas_vertex_at((at[0] + 1) * CANVAS_WIDTH / 2, (at[1] + 1) * CANVAS_HEIGHT / 2,
                             random_between(&seed, 0.1, 0.9), random_between(&seed, 0.5, 20));
        vertices[i].color[0] = 1;
    }
    for (uint32_t i = 0; i < GRID * GRID; i++) {
        uint32_t corner = i / GRID * (GRID + 1) + i % GRID;
        const uint32_t around[4] = {corner, corner + 1, corner + GRID + 2, corner + GRID + 1};
        uint32_t first = random_below(&seed, 4);
        for (uint32_t j = 0; j < 6; j++) {
            indices[6 * i + j] = around[(first + j - j / 3) % 4];
        }
    }
}

// A closed surface around the eye, so that it crosses every clip plane and passes behind.
static void make_enclosure(struct canvas_vertex *vertices, uint64_t seed) {
    double turn = random_between(&seed, 0, 6);
    for (uint32_t i = 0; i < (GRID + 1) * (GRID + 1); i++) {
        uint32_t column = i % (GRID + 1);
        uint32_t row = i / (GRID + 1);
        if (column == GRID || (row % GRID == 0 && column > 0)) {
            vertices[i] = vertices[i - column];
            continue;
        }
        double radius = random_between(&seed, 1, 30);
        double ring = radius * sin(M_PI * row / GRID);
        double height = radius * cos(M_PI * row / GRID);
        double across = ring * sin(2 * M_PI * column / GRID);
        double w = height * cos(turn) + across * sin(turn);
        double y = across * cos(turn) - height * sin(turn);
        double x = ring * cos(2 * M_PI * column / GRID);
        vertices[i] = (struct canvas_vertex){
            {(float)(x * 0.04), (float)(y * 0.04), (float)(w - 0.001), (float)w}, {1}};
    }
}

static void check_watertight(struct canvas *canvas, pw_render_pipeline *pipeline, uint64_t seed) {
    static struct canvas_vertex vertices[(GRID + 1) * (GRID + 1)];
    static uint32_t indices[6 * GRID * GRID];
    make_sheet(vertices, indices, seed % 3 == 0 ? 1 : 3000, seed);
    if (seed % 3 == 2) {
        make_enclosure(vertices, seed);
    }
    pw_render_encoder *encoder = canvas_begin(canvas, vertices, COUNT_OF(vertices));
    pw_render_encoder_set_pipeline(encoder, pipeline);
    pw_render_encoder_draw(
        encoder, &(pw_draw){.index_buffer = canvas_buffer(canvas, indices, sizeof indices),
                            .index_type = PW_INDEX_TYPE_UINT32,
                            .index_count = COUNT_OF(indices)});
    canvas_finish(canvas);
    for (int i = 0; i < CANVAS_PIXELS; i++) {
        if (canvas->pixels[i][0] != 1) {
            fail_msg("seed %d: pixel %d, %d is covered %g times", (int)seed, i % CANVAS_WIDTH,
                     i / CANVAS_WIDTH, canvas->pixels[i][0]);
        }
    }
}

TEST(meshes_are_watertight) {
    for (uint32_t sample_count = 1; sample_count <= 4; sample_count *= 2) {
        struct canvas *canvas =
            canvas_create((struct canvas_options){.sample_count = sample_count});
        pw_render_pipeline *pipeline = canvas_pipeline(canvas, "flat_value", CANVAS_ADD);
        for (uint64_t seed = 0; seed < 18; seed++) {
            check_watertight(canvas, pipeline, UINT64_C(30) * sample_count + seed);
        }
        canvas_destroy(canvas);
    }
}

static double determinant(const double a[3], const double b[3], const double c[3]) {
    return a[0] * (b[1] * c[2] - b[2] * c[1]) - a[1] * (b[0] * c[2] - b[2] * c[0]) +
           a[2] * (b[0] * c[1] - b[1] * c[0]);
}

// What the shader `weights` gives where the ray through a pixel meets the triangle's plane. Returns
// a margin that is positive if the pixel is covered.
static double trace_ray(const struct canvas_vertex corners[3], int pixel, double values[4]) {
    int row = pixel / CANVAS_WIDTH;
    const double ray[3] = {(pixel % CANVAS_WIDTH + 0.5) * 2 / CANVAS_WIDTH - 1,
                           1 - (row + 0.5) * 2 / CANVAS_HEIGHT, 1};
    double points[3][3];
    for (int i = 0; i < 9; i++) {
        points[i / 3][i % 3] = corners[i / 3].position[i % 3 == 2 ? 3 : i % 3];
    }
    double margin = 1;
    memset(values, 0, 4 * sizeof *values);
    for (int i = 0; i < 3; i++) {
        double weight = determinant(ray, points[(i + 1) % 3], points[(i + 2) % 3]) /
                        determinant(points[0], points[1], points[2]);
        values[0] += weight * corners[i].color[0];
        values[1] += weight * points[i][2] * corners[i].color[1];
        values[2] += weight * corners[i].position[2];
        values[3] += weight;
        margin = fmin(margin, weight);
    }
    values[0] /= values[3];
    return fmin(margin, fmin(values[2], 1 - values[2]));
}

// The tolerance allows for corners that snap by 1/512 of a pixel.
TEST(clipped_triangles_interpolate_as_rays_through_them_do) {
    struct canvas *canvas = canvas_create((struct canvas_options){0});
    pw_render_pipeline *pipeline = canvas_pipeline(canvas, "weights", CANVAS_REPLACE);
    uint64_t seed = 1;
    int checked = 0;
    for (int round = 0; round < 40; round++) {
        struct canvas_vertex corners[3];
        for (int i = 0; i < 3; i++) {
            double angle = 2.1 * i + round + random_between(&seed, -0.5, 0.5);
            double w = random_between(&seed, i == round % 3 ? -1 : 1, 3);
            corners[i] = (struct canvas_vertex){
                {(float)(2 * cos(angle)), (float)(2 * sin(angle)), (float)(1.2 * w - 0.5),
                 (float)w},
                {(float)random_between(&seed, 0, 1), (float)random_between(&seed, 0, 1)}};
        }
        pw_render_encoder *encoder = canvas_begin(canvas, corners, 3);
        pw_render_encoder_set_pipeline(encoder, pipeline);
        pw_render_encoder_draw(encoder, &(pw_draw){.vertex_count = 3});
        canvas_finish(canvas);
        for (int pixel = 0; pixel < CANVAS_PIXELS; pixel += 3) {
            double values[4];
            double margin = trace_ray(corners, pixel, values);
            for (int i = 0; fabs(margin) > 1e-3 && i < 4; i++) {
                assert_float_equal(canvas->pixels[pixel][i], margin > 0 ? (float)values[i] : 0,
                                   1e-3F);
            }
            checked += margin > 1e-3;
        }
    }
    assert_true(checked > 50000);
    canvas_destroy(canvas);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            triangles_cover_what_the_top_left_rule_says_and_only_the_nearest_are_shaded),
        cmocka_unit_test(points_cover_their_squares_in_the_order_of_their_draws),
        cmocka_unit_test(meshes_are_watertight),
        cmocka_unit_test(clipped_triangles_interpolate_as_rays_through_them_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
