// Models, colour tables, the renderer and the post chain give the same bits in any floating-point
// mode of the host's, and set off none of its traps.
#include "files/file.h"
#include "kit/kit.h"
#include <fenv.h>
#include <locale.h>
#include <pewter/renderer.h>
#include <string.h>

#define MODEL_PATH TEST_SCRATCH_DIRECTORY "/host_mode.obj"
#define TABLE_PATH TEST_SCRATCH_DIRECTORY "/host_mode.cube"

enum {
    SIZE = 16
};

struct picture {
    pw_camera camera;
    float jitter[2];
    float texels[SIZE][SIZE][4];
};

static void write_inputs(void) {
    // The second triangle has no area, so its normal is a division by zero.
    const char *model = "v 0.1 0 0\nv 2.3 0.1 0\nv 0.7 1.9 0.3\nf 1 2 3\nf 1 1 2\n";
    const char *table = "LUT_1D_SIZE 2\n0.1 0.2 0.3\n0.7 0.9 0.8\n";
    ASSERT_SUCCEEDS(file_write(MODEL_PATH, model, strlen(model), &test_error) &&
                    file_write(TABLE_PATH, table, strlen(table), &test_error));
}

static void draw(struct picture *picture) {
    pw_model *model = pw_model_load(MODEL_PATH, &test_error);
    pw_color_table *table = pw_color_table_load(TABLE_PATH, &test_error);
    const pw_texture_descriptor descriptor = {.pixel_format = PW_PIXEL_FORMAT_RGBA32_FLOAT,
                                              .width = SIZE,
                                              .height = SIZE,
                                              .usage = PW_TEXTURE_USAGE_UNKNOWN};
    pw_texture *target = pw_texture_create(test_device, &descriptor, &test_error);
    ASSERT_SUCCEEDS(model && table && target);
    pw_renderer *renderer =
        pw_renderer_create(test_device, &(pw_renderer_descriptor){model}, &test_error);
    ASSERT_SUCCEEDS(renderer);
    picture->camera = pw_renderer_camera(renderer, &(pw_framing){.yaw = 10});
    pw_post_jitter(5, picture->jitter);
    const pw_post_effects effects = {
        .gaussian_blur = &(pw_gaussian_blur_parameters){.sigma = 1},
        .tone_map = &(pw_tone_map_parameters){.exposure = 0.5F, .table = table}};
    const pw_renderer_frame frame = {target, picture->camera, .effects = &effects};
    pw_command_buffer *commands = begin_commands();
    ASSERT_SUCCEEDS(pw_renderer_encode(renderer, commands, &frame, &test_error));
    finish_commands(commands);
    ASSERT_SUCCEEDS(pw_texture_get_bytes(target, (pw_texture_region){0}, picture->texels,
                                         (pw_texel_layout){0}, &test_error));
    pw_renderer_destroy(renderer);
    pw_release(target);
    pw_color_table_destroy(table);
    pw_model_destroy(model);
}

TEST(a_picture_does_not_depend_on_the_mode) {
    static struct picture odd;
    static struct picture usual;
    write_inputs();
    setlocale(LC_ALL, ""); // Whatever the environment names, which may have a decimal comma.
    fesetround(FE_UPWARD);
    feclearexcept(FE_ALL_EXCEPT);
    feenableexcept(FE_ALL_EXCEPT);
    draw(&odd);
    bool has_own_mode = fegetround() == FE_UPWARD && fetestexcept(FE_ALL_EXCEPT) == 0;
    fesetenv(FE_DFL_ENV);
    setlocale(LC_ALL, "C");
    draw(&usual);

    assert_true(has_own_mode);
    assert_true(usual.texels[SIZE / 2][SIZE / 2][0] != usual.texels[0][0][0]);
    assert_memory_equal(&odd, &usual, sizeof odd);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_picture_does_not_depend_on_the_mode)};
    return cmocka_run_group_tests(tests, open_test_device, close_test_device);
}
