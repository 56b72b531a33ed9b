// Tone curves, grading, colour tables, exposure and the encoding of the output.
#include "post/color_table.h"
#include "post/picture.h"
#include "random.h"

#include <math.h>
#include <string.h>

static struct picture input;

static double encode_srgb(double x) {
    return x <= 0.0031308 ? 12.92 * x : 1.055 * pow(x, 1 / 2.4) - 0.055;
}

static double decode_srgb(double x) {
    return x <= 0.04045 ? x / 12.92 : pow((x + 0.055) / 1.055, 2.4);
}

static void aces(double color[3]) {
    for (int channel = 0; channel < 3; channel++) {
        double x = color[channel];
        color[channel] = fmin(x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14), 1);
    }
}

static void reinhard(double color[3]) {
    for (int channel = 0; channel < 3; channel++) {
        color[channel] /= 1 + color[channel];
    }
}

static void neutral(double color[3]) {
    double least = fmin(color[0], fmin(color[1], color[2]));
    double offset = least <= 0.08 ? least - least * least / 0.16 : 0.04;
    double peak = fmax(color[0], fmax(color[1], color[2])) - offset;
    double compressed = peak <= 0.76 ? peak : 1 - 0.24 * 0.24 / (peak + 1 - 2 * 0.76);
    double kept = 1 / (0.15 * (peak - compressed) + 1);
    for (int channel = 0; channel < 3; channel++) {
        color[channel] = (color[channel] - offset) * (peak > 0 ? compressed / peak : 1) * kept +
                         compressed * (1 - kept);
    }
}

static void agx(double color[3]) {
    static const double inset[3][3] = {{0.842479, 0.078434, 0.079224},
                                       {0.042328, 0.878469, 0.079166},
                                       {0.042376, 0.078434, 0.879143}};
    static const double outset[3][3] = {{1.196879, -0.098021, -0.099030},
                                        {-0.052897, 1.151903, -0.098961},
                                        {-0.052972, -0.098043, 1.151074}};
    double curved[3];
    for (int row = 0; row < 3; row++) {
        double x = CLAMP(
            (log2(inset[row][0] * color[0] + inset[row][1] * color[1] + inset[row][2] * color[2]) +
             12.47393) /
                16.5,
            0, 1);
        curved[row] = 15.5 * pow(x, 6) - 40.14 * pow(x, 5) + 31.96 * pow(x, 4) - 6.868 * pow(x, 3) +
                      0.4298 * x * x + 0.1191 * x - 0.00232;
    }
    for (int row = 0; row < 3; row++) {
        color[row] = pow(CLAMP(outset[row][0] * curved[0] + outset[row][1] * curved[1] +
                                   outset[row][2] * curved[2],
                               0, 1),
                         2.2);
    }
}

// Greys in the top rows, and random colours below, from 2^-12 up to 2^stops.
static void fill_with_colors(float stops) {
    uint64_t seed = 1;
    FOR_EACH_PIXEL(x, y) {
        set_grey(&input, x, y, x + y == 0 ? 0 : exp2f(random_between(&seed, -12, stops)));
        for (int channel = 0; y > 8 && channel < 3; channel++) {
            input.at[y][x][channel] *= exp2f(random_between(&seed, -4, 0));
        }
    }
}

static const struct picture *tone_map(pw_tone_map_parameters parameters) {
    return run_post(shared_post, &(pw_post_effects){.tone_map = &parameters},
                    (struct inputs){&input});
}

TEST(curves_match_their_formulas) {
    void (*const formulas[])(double[3]) = {aces, reinhard, agx, neutral};
    fill_with_colors(8);
    for (pw_tone_curve curve = 0; curve < COUNT_OF(formulas); curve++) {
        const struct picture *result = tone_map((pw_tone_map_parameters){-0.5F, curve});
        FOR_EACH_PIXEL(x, y) {
            double color[3] = {input.at[y][x][0] * M_SQRT1_2, input.at[y][x][1] * M_SQRT1_2,
                               input.at[y][x][2] * M_SQRT1_2};
            formulas[curve](color);
            for (int channel = 0; channel < 3; channel++) {
                ASSERT_NEAR(result->at[y][x][channel], color[channel], 0.01);
                ASSERT_NEAR(encode_srgb(result->at[y][x][channel]), encode_srgb(color[channel]),
                            0.01);
            }
        }
    }
}

TEST(no_curve_is_exact) {
    fill_with_colors(14);
    const struct picture *result = tone_map((pw_tone_map_parameters){1, PW_TONE_CURVE_NONE});
    FOR_EACH_PIXEL(x, y) {
        assert_true(result->at[y][x][1] == 2 * input.at[y][x][1]);
    }
}

TEST(grading_does_what_it_says) {
    fill_grey(&input, 0.18F);
    set_grey(&input, 1, 0, 0.36F);
    memcpy(input.at[0][2], (float[]){0.5F, 0.25F, 0.1F}, 3 * sizeof(float));
    const struct picture *result =
        tone_map((pw_tone_map_parameters){0, PW_TONE_CURVE_NONE, .contrast = 1});
    ASSERT_NEAR(result->at[0][0][0], 0.18, 0.004);
    ASSERT_NEAR(result->at[0][1][0], 0.72, 0.015);
    result = tone_map((pw_tone_map_parameters){0, PW_TONE_CURVE_NONE, .saturation = -1});
    ASSERT_NEAR(result->at[0][2][2], 0.2126 * 0.5 + 0.7152 * 0.25 + 0.0722 * 0.1, 0.003);
    const float *warm =
        tone_map((pw_tone_map_parameters){0, PW_TONE_CURVE_NONE, .temperature = 1})->at[0][0];
    ASSERT_NEAR(warm[0] / warm[2], 2, 0.02);
    ASSERT_NEAR(0.2126 * warm[0] + 0.7152 * warm[1] + 0.0722 * warm[2], 0.18, 0.003);
}

// The table takes (r, g, b) to (g, b, 1 - r), after a shaper that scales by `scale`.
static void check_table(const char *text, pw_tone_curve curve, double scale) {
    pw_color_table *table = color_table_parse(text, "test.cube", &test_error);
    ASSERT_SUCCEEDS(table);
    fill_with_colors(2);
    const struct picture *result = tone_map((pw_tone_map_parameters){0, curve, .table = table});
    FOR_EACH_PIXEL(x, y) {
        double color[3] = {input.at[y][x][0], input.at[y][x][1], input.at[y][x][2]};
        if (curve == PW_TONE_CURVE_ACES) {
            aces(color);
        }
        ASSERT_NEAR(encode_srgb(result->at[y][x][0]), scale * encode_srgb(fmin(color[1], 1)), 0.01);
        ASSERT_NEAR(encode_srgb(result->at[y][x][2]), 1 - scale * encode_srgb(fmin(color[0], 1)),
                    0.01);
    }
    pw_color_table_destroy(table);
}

#define ROWS(end) \
    "0 0 1" end "0 0 0" end "1 0 1" end "1 0 0" end "0 1 1" end "0 1 0" end "1 1 1" end "1 1 0"

TEST(tables_apply_to_encoded_values) {
    check_table("LUT_3D_SIZE 2\n" ROWS("\n") "\n", PW_TONE_CURVE_NONE, 1);
    check_table(
        "\xef\xbb\xbf# Saved on Windows\r\nTITLE \"a # b\"\r\n\r\n\tLUT_3D_SIZE\t2\r\n" ROWS(
            " # note\r\n"),
        PW_TONE_CURVE_ACES, 1);
    check_table("LUT_1D_SIZE 2\nLUT_3D_SIZE 2\nLUT_3D_INPUT_RANGE 0 4\n0 0 0\n2 2 2\n" ROWS("\n"),
                PW_TONE_CURVE_NONE, 0.5);
}

TEST(broken_tables_name_their_line) {
    static const char *const cases[][2] = {
        {"", "no table"},
        {"0 0 0\n", ":1: LUT_3D_SIZE"},
        {"LUT_3D_SIZE 1000\n", ":1: a size"},
        {"LUT_3D_SIZE 256\n0 0 0\n", "1 rows, but its size gives 16777216"},
        {"LUT_1D_SIZE 2\r\n0 0 0\r\n1 1\r\n", ":3: expected three"},
        {"LUT_1D_SIZE 2\n0 0 0\n1 1e99 1\n", ":3: expected three"},
        {"LUT_1D_SIZE 2\n0 0 0\n1 1 1\n1 1 1\n", ":4: the table has more"},
        {"LUT_1D_SIZE 2\nDOMAIN_MAX 0 1 1\n0 0 0\n", "domain"},
        {"LUT_4D_SIZE 2\n", ":1: this is no keyword"},
    };
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        assert_null(color_table_parse(cases[index][0], "test.cube", &test_error));
        ASSERT_SUCCEEDS(strstr(test_error.message, cases[index][1]));
    }
}

TEST(auto_exposure_finds_the_key_and_adapts_over_time) {
    pw_post_effects effects = {.auto_exposure = &(pw_auto_exposure_parameters){0}};
    fill_grey(&input, 40);
    set_grey(&input, 5, 5, 60000);
    set_grey(&input, 6, 6, NAN);
    ASSERT_NEAR(run_post(shared_post, &effects, (struct inputs){&input})->at[0][0][0], 0.18, 0.003);
    // Four stops darker. After one time constant, 1/e of them are still to make up.
    fill_grey(&input, 2.5F);
    ASSERT_NEAR(
        run_post(shared_post, &effects, (struct inputs){&input, .seconds = 0.5F, .continues = true})
            ->at[0][0][0],
        0.18 * exp2(-4 / M_E), 0.002);
}

TEST(dither_keeps_exact_values_and_the_mean_of_others) {
    static const pw_pixel_format formats[] = {PW_PIXEL_FORMAT_RGBA8_UNORM,
                                              PW_PIXEL_FORMAT_RGBA8_UNORM_SRGB};
    static uint8_t bytes[SIDE][SIDE][4];
    FOR_EACH_PIXEL(x, y) {
        set_grey(&input, x, y,
                 decode_srgb(y < SIDE / 2 ? (x + y * SIDE) % 256 / 255.0 : 100.4 / 255));
    }
    for (size_t index = 0; index < COUNT_OF(formats); index++) {
        run_post_into(shared_post, &(pw_post_effects){0}, (struct inputs){&input}, formats[index],
                      bytes);
        double total = 0;
        FOR_EACH_PIXEL(x, y) {
            assert_true(y >= SIDE / 2 || bytes[y][x][0] == (x + y * SIDE) % 256);
            total += y >= SIDE / 2 ? bytes[y][x][0] : 0;
        }
        ASSERT_NEAR(2 * total / (SIDE * SIDE), 100.4, 0.05);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(curves_match_their_formulas),
        cmocka_unit_test(no_curve_is_exact),
        cmocka_unit_test(grading_does_what_it_says),
        cmocka_unit_test(tables_apply_to_encoded_values),
        cmocka_unit_test(broken_tables_name_their_line),
        cmocka_unit_test(auto_exposure_finds_the_key_and_adapts_over_time),
        cmocka_unit_test(dither_keeps_exact_values_and_the_mean_of_others),
    };
    return cmocka_run_group_tests(tests, open_post, close_post);
}
