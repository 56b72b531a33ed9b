// Each effect that mixes pixels, held to its purpose; and the chain as a whole.
#include "post/picture.h"
#include "random.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MIDDLE = SIDE / 2
};

static struct picture color, depth, normals, velocity, reflectance;
static const struct inputs all_inputs = {&color, &depth, &normals, &velocity,
                                         .reflectance = &reflectance};

static const struct picture *run(pw_post_effects effects) {
    return run_post(shared_post, &effects, all_inputs);
}

static void set_surface(int x, int y, float distance, float normal_y, float normal_z) {
    set_grey(&color, x, y, 1);
    set_grey(&depth, x, y, depth_of(distance));
    set_grey(&velocity, x, y, 0);
    memcpy(normals.at[y][x], (float[]){0, normal_y, normal_z, 1}, 4 * sizeof(float));
}

// How far down the ray of a row goes for each unit of distance.
static float slope_of(int y) {
    return (y + 0.5F - MIDDLE) / MIDDLE;
}

TEST(ssao_leaves_a_flat_wall_alone_at_any_slant) {
    for (int step = 0; step < 3; step++) {
        float angle = 0.36F * step;
        FOR_EACH_PIXEL(x, y) {
            set_surface(x, y, 3 / (cosf(angle) + slope_of(y) * sinf(angle)), sinf(angle),
                        cosf(angle));
        }
        const struct picture *result = run((pw_post_effects){&(pw_ssao_parameters){0}});
        FOR_EACH_PIXEL(x, y) {
            ASSERT_NEAR(result->at[y][x][0], 1, 0.005);
        }
    }
}

// A wall 3 away meets a floor 1 below the eye, a third of the way from the middle to the bottom.
// To the right of `width` there is only sky.
static const struct picture *occlude_corner(int width) {
    FOR_EACH_PIXEL(x, y) {
        bool is_floor = slope_of(y) > 1 / 3.0F;
        set_surface(x, y, is_floor ? 1 / slope_of(y) : 3, is_floor, !is_floor);
        if (x >= width) {
            set_surface(x, y, 50, 0, 0);
        }
    }
    return run((pw_post_effects){&(pw_ssao_parameters){0.9F}});
}

TEST(ssao_darkens_a_corner) {
    const struct picture *result = occlude_corner(SIDE);
    ASSERT_BETWEEN(result->at[MIDDLE + MIDDLE / 3][MIDDLE][0], 0.2, 0.8);
    ASSERT_NEAR(result->at[MIDDLE][MIDDLE][0], 1, 0.005);
    ASSERT_NEAR(result->at[SIDE - 2][MIDDLE][0], 1, 0.005);
}

TEST(ssao_reaches_the_last_pixel_before_the_sky) {
    const struct picture *result = occlude_corner(MIDDLE);
    const int row = MIDDLE + MIDDLE / 3;
    ASSERT_BETWEEN(result->at[row][MIDDLE - 2][0], 0.2, 0.9);
    ASSERT_NEAR(result->at[row][MIDDLE - 1][0], result->at[row][MIDDLE - 2][0], 0.01);
}

TEST(ssao_casts_no_halo_on_a_far_wall) {
    FOR_EACH_PIXEL(x, y) {
        set_surface(x, y, abs(x - MIDDLE) < 14 && abs(y - MIDDLE) < 14 ? 1.5F : 4, 0, 1);
    }
    const struct picture *result = run((pw_post_effects){&(pw_ssao_parameters){0}});
    FOR_EACH_PIXEL(x, y) {
        ASSERT_NEAR(result->at[y][x][0], 1, 0.005);
    }
}

// A wall 3 away stands on a floor 1 below the eye. Its red is its height, and its green is x.
static const struct picture *reflect_wall(float wall_height) {
    FOR_EACH_PIXEL(x, y) {
        bool is_floor = slope_of(y) > 1 / 3.0F;
        float height = 1 - 3 * slope_of(y);
        set_surface(x, y, is_floor ? 1 / slope_of(y) : 3, is_floor, !is_floor);
        if (height > wall_height) {
            set_surface(x, y, 99, 0, 0);
        } else if (!is_floor) {
            memcpy(color.at[y][x], (float[]){height, x, 0}, 3 * sizeof(float));
        }
        set_grey(&reflectance, x, y, is_floor ? 0.5F : 0);
        reflectance.at[y][x][3] = is_floor ? 0.75F : 0;
    }
    return run((pw_post_effects){.reflections = &(pw_reflection_parameters){0}});
}

TEST(a_floor_mirrors_a_wall_and_nothing_where_rays_pass_over_it) {
    const float wall_height = 1;
    const struct picture *result = reflect_wall(wall_height);
    FOR_EACH_PIXEL(x, y) {
        const float *pixel = result->at[y][x];
        float mirrored_height = 3 * slope_of(y) - 1;
        if (mirrored_height < 0 || mirrored_height > wall_height + 0.1F) {
            assert_memory_equal(pixel, color.at[y][x], sizeof color.at[y][x]);
        } else if (mirrored_height > 0.1F && mirrored_height < wall_height - 0.1F &&
                   abs(x - MIDDLE) < 40) {
            // A row of the wall is 1/16 high.
            ASSERT_NEAR(pixel[0], 0.25 + 0.5 * mirrored_height, 0.5 / 16 + 1e-3);
            ASSERT_NEAR(pixel[1], 0.25 + 0.5 * x, 0.5 + 1e-3);
            ASSERT_NEAR(pixel[2], 0.25, 1e-3);
        }
    }
}

// The left half is white and the right half black. The lens is focused at 4.
static const struct picture *defocus_edge(float left_distance, float right_distance) {
    FOR_EACH_PIXEL(x, y) {
        set_surface(x, y, x < MIDDLE ? left_distance : right_distance, 0, 1);
        set_grey(&color, x, y, x < MIDDLE);
    }
    return run((pw_post_effects){.depth_of_field = &(pw_depth_of_field_parameters){4, 12, 256}});
}

// Each column holds the share of a disc around it that lies left of the edge.
static void assert_edge_is_blurred_by(const struct picture *picture, double radius) {
    for (int x = 0; x < SIDE; x++) {
        double offset = CLAMP((x + 0.5 - MIDDLE) / fmax(radius, 1e-9), -1, 1);
        double share = (acos(offset) - offset * sqrt(1 - offset * offset)) / M_PI;
        ASSERT_NEAR(picture->at[MIDDLE][x][0], share, radius > 0 ? 0.03 : 1e-6);
    }
}

TEST(depth_of_field_follows_the_thin_lens) {
    static const float distances[] = {2, 3, 4, 8, 48};
    for (size_t index = 0; index < COUNT_OF(distances); index++) {
        float distance = distances[index];
        assert_edge_is_blurred_by(defocus_edge(distance, distance), 12 * fabsf(1 - 4 / distance));
    }
}

TEST(a_sharp_subject_has_no_halo_and_a_near_one_no_outline) {
    assert_edge_is_blurred_by(defocus_edge(4, 48), 0);
    assert_edge_is_blurred_by(defocus_edge(2, 4), 12);
}

TEST(the_middle_is_in_focus_by_default) {
    defocus_edge(20, 20);
    assert_edge_is_blurred_by(
        run((pw_post_effects){.depth_of_field = &(pw_depth_of_field_parameters){0}}), 0);
}

TEST(bloom_leaves_dim_light_alone_and_adds_its_share_of_bright) {
    pw_post_effects effects = {.bloom = &(pw_bloom_parameters){0.5F}};
    fill_grey(&color, 0.49F);
    ASSERT_NEAR(run(effects)->at[MIDDLE][MIDDLE][0], 0.49, 1e-6);
    fill_grey(&color, 1); // In the middle of the knee, an eighth is extracted.
    ASSERT_NEAR(run(effects)->at[0][0][0], 1 + 0.5 / 8, 0.001);
    fill_grey(&color, 5);
    ASSERT_NEAR(run(effects)->at[MIDDLE][0][0], 5 + 0.5 * 4, 0.01);
}

// Interpolates the picture at polar coordinates around the pixel (centre, centre).
static double glow_at(const struct picture *picture, int centre, double radius, double angle) {
    double x = centre + radius * cos(angle);
    double y = centre + radius * sin(angle);
    double total = 0;
    for (int corner = 0; corner < 4; corner++) {
        int column = (int)x + corner % 2;
        int row = (int)y + corner / 2;
        total += picture->at[row][column][0] * (1 - fabs(x - column)) * (1 - fabs(y - row));
    }
    return total;
}

static double glow_around(const struct picture *picture, double radius, double angle) {
    double total = 0;
    for (int quarter = 0; quarter < 4; quarter++) {
        total += glow_at(picture, MIDDLE, radius, angle + quarter * M_PI_2);
    }
    return total;
}

TEST(a_lone_bright_pixel_leaves_no_square) {
    fill_grey(&color, 0);
    set_grey(&color, MIDDLE, MIDDLE, 10000);
    const struct picture *result = run((pw_post_effects){.bloom = &(pw_bloom_parameters){1}});
    double added = -10000;
    FOR_EACH_PIXEL(x, y) {
        added += result->at[y][x][0];
    }
    ASSERT_BETWEEN(added, 1, 8); // A plain average would spread all 10,000.
    // A line of equal brightness lies as far out on the diagonals as on the axes, within 7%. The
    // corners of a square lie 41% further.
    for (int radius = 6; radius <= 24; radius += 3) {
        double on_axes = glow_around(result, radius, 0);
        assert_true(glow_around(result, radius * 1.07, M_PI_4) < on_axes);
        assert_true(glow_around(result, radius / 1.07, M_PI_4) > on_axes);
    }
}

TEST(an_infinite_pixel_glows_no_more_than_a_bright_one) {
    fill_grey(&color, 0.25F);
    set_grey(&color, MIDDLE, MIDDLE, INFINITY);
    const struct picture *result = run((pw_post_effects){.bloom = &(pw_bloom_parameters){1}});
    FOR_EACH_PIXEL(x, y) {
        ASSERT_NEAR(result->at[y][x][0], x == MIDDLE && y == MIDDLE ? 65504 : 0.25, 0.1);
    }
}

TEST(motion_blur_smears_along_the_path_only) {
    // A white square moves 32 pixels a frame over black, so half a shutter reaches 8 each way.
    FOR_EACH_PIXEL(x, y) {
        bool is_square = x >= 32 && x < 64 && y >= 32 && y < 64;
        set_surface(x, y, is_square ? 2 : 4, 0, 1);
        set_grey(&color, x, y, is_square);
        velocity.at[y][x][0] = is_square ? 32.0F / SIDE : 0;
    }
    const struct picture *result =
        run((pw_post_effects){.motion_blur = &(pw_motion_blur_parameters){.sample_count = 64}});
    for (int x = 0; x < SIDE; x++) {
        double covered = (fmin(x + 8.5, 64) - fmax(x - 7.5, 32)) / 16;
        ASSERT_NEAR(result->at[MIDDLE][x][0], fmax(covered, 0), 0.05);
        ASSERT_NEAR(result->at[31][x][0], 0, 0);
    }
}

TEST(gaussian_blur_matches_the_formula_and_keeps_its_edges) {
    const double sigma = 3;
    fill_grey(&color, 1);
    set_grey(&color, MIDDLE, MIDDLE, 101);
    const struct picture *result =
        run((pw_post_effects){.gaussian_blur = &(pw_gaussian_blur_parameters){sigma}});
    FOR_EACH_PIXEL(x, y) {
        double squared = (x - MIDDLE) * (x - MIDDLE) + (y - MIDDLE) * (y - MIDDLE);
        ASSERT_NEAR(result->at[y][x][0],
                    1 + 100 * exp(-squared / (2 * sigma * sigma)) / (2 * M_PI * sigma * sigma),
                    0.01);
    }
}

// A disc, whose edge has every slope.
static float disc_at(float x, float y) {
    return hypotf(x - MIDDLE, y - MIDDLE) < 37.3F;
}

static void draw_disc(float shift_x, float shift_y) {
    FOR_EACH_PIXEL(x, y) {
        set_grey(&color, x, y, disc_at(x + 0.5F - shift_x, y + 0.5F - shift_y));
    }
}

static double error_against_supersampling(const struct picture *picture) {
    double total = 0;
    FOR_EACH_PIXEL(x, y) {
        double coverage = 0;
        for (int row = 0; row < 16; row++) {
            for (int column = 0; column < 16; column++) {
                coverage += disc_at(x + (column + 0.5F) / 16, y + (row + 0.5F) / 16) / 256;
            }
        }
        total += pow(picture->at[y][x][0] - coverage, 2);
    }
    return sqrt(total);
}

TEST(fxaa_comes_nearer_to_a_supersampled_edge) {
    draw_disc(0, 0);
    double aliased = error_against_supersampling(&color);
    ASSERT_BETWEEN(
        error_against_supersampling(run((pw_post_effects){.fxaa = &(pw_fxaa_parameters){0}})) /
            aliased,
        0, 0.7);
}

// The disc ends in the middle, having moved `speed` pixels a frame before a wall that moves faster
// the other way. `mean` becomes the plain average of the frames.
static const struct picture *run_taa(uint32_t frame_count, int speed, struct picture *mean) {
    const struct picture *result = NULL;
    fill_grey(mean, 0);
    for (uint32_t frame = 0; frame < frame_count; frame++) {
        float jitter[2];
        pw_post_jitter(frame, jitter);
        draw_disc(jitter[0] - speed * (float)(frame_count - 1 - frame), jitter[1]);
        FOR_EACH_PIXEL(x, y) {
            bool is_disc = color.at[y][x][0] > 0;
            set_grey(&depth, x, y, depth_of(is_disc ? 2 : 4));
            set_grey(&velocity, x, y, 0);
            velocity.at[y][x][0] = (is_disc ? 1.0F : -3.0F) * speed / SIDE;
            mean->at[y][x][0] += color.at[y][x][0] / frame_count;
        }
        result = run_post(shared_post, &(pw_post_effects){.taa = &(pw_taa_parameters){0.01F}},
                          (struct inputs){&color, &depth, NULL, &velocity, .continues = frame > 0});
    }
    return result;
}

TEST(taa_converges_on_a_supersampled_picture) {
    static struct picture mean;
    draw_disc(0, 0);
    double aliased = error_against_supersampling(&color);
    const struct picture *result = run_taa(64, 0, &mean);
    FOR_EACH_PIXEL(x, y) {
        ASSERT_NEAR(result->at[y][x][0], mean.at[y][x][0], 0.01);
    }
    ASSERT_BETWEEN(error_against_supersampling(result) / aliased, 0, 0.1);
}

TEST(taa_smooths_a_moving_edge_as_well_as_a_still_one) {
    static struct picture mean;
    double still = error_against_supersampling(run_taa(8, 0, &mean));
    ASSERT_NEAR(error_against_supersampling(run_taa(8, 1, &mean)) / still, 1, 0.1);
}

TEST(taa_leaves_no_ghost) {
    pw_post_effects effects = {.taa = &(pw_taa_parameters){0}};
    fill_grey(&color, 1);
    run_post(shared_post, &effects, (struct inputs){&color});
    fill_grey(&color, 0.25F);
    ASSERT_NEAR(run_post(shared_post, &effects, (struct inputs){&color, .continues = true})
                    ->at[MIDDLE][MIDDLE][0],
                0.25, 0);
}

TEST(the_colour_of_clear_pixels_shows_in_no_effect) {
    const pw_post_effects mixers[] = {
        {.gaussian_blur = &(pw_gaussian_blur_parameters){4}},
        {.fxaa = &(pw_fxaa_parameters){0}},
        {.bloom = &(pw_bloom_parameters){1}},
        {.motion_blur = &(pw_motion_blur_parameters){0}},
        {.depth_of_field = &(pw_depth_of_field_parameters){1}},
    };
    FOR_EACH_PIXEL(x, y) {
        set_surface(x, y, 3, 0, 1);
        set_grey(&velocity, x, y, 0.2F);
        color.at[y][x][3] = disc_at(x, y);
        color.at[y][x][0] = disc_at(x, y) ? 0.25F : 50;
        color.at[y][x][1] = disc_at(x, y) ? 0.25F : 0;
        color.at[y][x][2] = 0;
    }
    struct inputs inputs = all_inputs;
    inputs.has_straight_alpha = true;
    for (size_t index = 0; index < COUNT_OF(mixers); index++) {
        const struct picture *result = run_post(shared_post, &mixers[index], inputs);
        int soft_count = 0;
        FOR_EACH_PIXEL(x, y) {
            const float *pixel = result->at[y][x];
            soft_count += pixel[3] > 0.01F && pixel[3] < 0.99F;
            if (pixel[3] > 0.01F) {
                ASSERT_NEAR(pixel[0], 0.25, 0.002);
                ASSERT_NEAR(pixel[1], 0.25, 0.002);
            }
        }
        assert_true(soft_count > 50 || mixers[index].bloom);
    }
}

static const pw_post_effects every_effect = {&(pw_ssao_parameters){0},
                                             &(pw_auto_exposure_parameters){0},
                                             &(pw_bloom_parameters){.levels = 8},
                                             &(pw_motion_blur_parameters){0},
                                             &(pw_gaussian_blur_parameters){1},
                                             &(pw_tone_map_parameters){0},
                                             &(pw_fxaa_parameters){0},
                                             &(pw_taa_parameters){0},
                                             &(pw_reflection_parameters){0},
                                             &(pw_depth_of_field_parameters){2.5F, 4}};

static void draw_noise(void) {
    uint64_t seed = 1;
    FOR_EACH_PIXEL(x, y) {
        set_surface(x, y, random_between(&seed, 2, 3), 0, 1);
        set_grey(&color, x, y, exp2f(random_between(&seed, -4, 4)));
        set_grey(&velocity, x, y, 0.1F);
        set_grey(&reflectance, x, y, 0.1F);
    }
}

TEST(aliasing_saves_memory_and_changes_no_pixel) {
    draw_noise();
    static struct picture aliased;
    aliased = *run(every_effect);
    pw_post *apart =
        pw_post_create(test_device, &(pw_post_descriptor){.disables_aliasing = true}, &test_error);
    assert_memory_equal(run_post(apart, &every_effect, all_inputs), &aliased, sizeof aliased);
    assert_int_equal(pw_post_get_memory(apart).heap_bytes,
                     pw_post_get_memory(shared_post).texture_bytes);
    ASSERT_BETWEEN((double)pw_post_get_memory(shared_post).heap_bytes /
                       pw_post_get_memory(apart).heap_bytes,
                   0.1, 0.6);
    pw_post_destroy(apart);
}

TEST(triangles_draw_what_kernels_do) {
    draw_noise();
    pw_post_effects effects = {.bloom = every_effect.bloom, .tone_map = every_effect.tone_map};
    static struct picture dispatched;
    dispatched = *run(effects);
    pw_post *drawing = pw_post_create(
        test_device, &(pw_post_descriptor){.method = PW_POST_METHOD_TRIANGLE}, &test_error);
    const struct picture *drawn = run_post(drawing, &effects, all_inputs);
    FOR_EACH_PIXEL(x, y) {
        ASSERT_NEAR(drawn->at[y][x][0], dispatched.at[y][x][0], 0.002);
    }
    pw_post_destroy(drawing);
}

// Returns how many pixels, away from the NaN, it moves by more than `tolerance`.
static int count_changed_by_a_nan(pw_post_effects effects, float tolerance) {
    draw_noise();
    static struct picture clean;
    clean = *run(effects);
    struct picture *const pictures[] = {&color, &depth, &normals, &velocity, &reflectance};
    for (size_t index = 0; index < COUNT_OF(pictures); index++) {
        set_grey(pictures[index], MIDDLE, MIDDLE, NAN);
    }
    const struct picture *result = run(effects);
    int changed = 0;
    FOR_EACH_PIXEL(x, y) {
        ASSERT_BETWEEN(result->at[y][x][0], 0, 1);
        bool is_beside = abs(x - MIDDLE) < 8 && abs(y - MIDDLE) < 8;
        changed += !is_beside && fabsf(result->at[y][x][0] - clean.at[y][x][0]) > tolerance;
    }
    return changed;
}

TEST(one_nan_does_not_spread) {
    // The exposure moves a little, which tips a few of FXAA's decisions.
    ASSERT_BETWEEN(count_changed_by_a_nan(every_effect, 0.01F), 0, 0.003 * SIDE * SIDE);
    pw_post_effects without_fxaa = every_effect;
    without_fxaa.fxaa = NULL;
    assert_int_equal(count_changed_by_a_nan(without_fxaa, 0.01F), 0);
}

TEST(a_frame_that_lacks_an_input_is_refused) {
    pw_texture *first = pw_texture_create(test_device, &(pw_texture_descriptor){0}, &test_error);
    pw_texture *wider =
        pw_texture_create(test_device, &(pw_texture_descriptor){.width = 2}, &test_error);
    const struct {
        pw_post_frame frame;
        const char *rule;
    } cases[] = {
        {{first, wider}, "post-projection-missing"},
        {{first, NULL, .projection = {1}}, "post-texture-missing"},
        {{first, wider, .projection = {1}}, "post-texture-size"},
        {{first, first, .projection = {1}}, "post-in-place"},
    };
    pw_command_buffer *commands = begin_commands();
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        assert_false(
            pw_post_encode(shared_post, commands, &every_effect, &cases[index].frame, &test_error));
        assert_string_equal(test_error.rule, cases[index].rule);
    }
    finish_commands(commands);
    pw_release(first);
    pw_release(wider);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ssao_leaves_a_flat_wall_alone_at_any_slant),
        cmocka_unit_test(ssao_darkens_a_corner),
        cmocka_unit_test(ssao_reaches_the_last_pixel_before_the_sky),
        cmocka_unit_test(ssao_casts_no_halo_on_a_far_wall),
        cmocka_unit_test(a_floor_mirrors_a_wall_and_nothing_where_rays_pass_over_it),
        cmocka_unit_test(depth_of_field_follows_the_thin_lens),
        cmocka_unit_test(a_sharp_subject_has_no_halo_and_a_near_one_no_outline),
        cmocka_unit_test(the_middle_is_in_focus_by_default),
        cmocka_unit_test(the_colour_of_clear_pixels_shows_in_no_effect),
        cmocka_unit_test(bloom_leaves_dim_light_alone_and_adds_its_share_of_bright),
        cmocka_unit_test(a_lone_bright_pixel_leaves_no_square),
        cmocka_unit_test(an_infinite_pixel_glows_no_more_than_a_bright_one),
        cmocka_unit_test(motion_blur_smears_along_the_path_only),
        cmocka_unit_test(gaussian_blur_matches_the_formula_and_keeps_its_edges),
        cmocka_unit_test(fxaa_comes_nearer_to_a_supersampled_edge),
        cmocka_unit_test(taa_converges_on_a_supersampled_picture),
        cmocka_unit_test(taa_smooths_a_moving_edge_as_well_as_a_still_one),
        cmocka_unit_test(taa_leaves_no_ghost),
        cmocka_unit_test(aliasing_saves_memory_and_changes_no_pixel),
        cmocka_unit_test(triangles_draw_what_kernels_do),
        cmocka_unit_test(one_nan_does_not_spread),
        cmocka_unit_test(a_frame_that_lacks_an_input_is_refused),
    };
    return cmocka_run_group_tests(tests, open_post, close_post);
}
