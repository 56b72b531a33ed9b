// Image files: what is saved comes back, and damaged files are refused.
#include "base/memory.h"
#include "base/numbers/floats.h"
#include "files/file.h"
#include "image/npy.h"
#include "unit.h"
#include <math.h>
#include <pewter/image.h>
#include <string.h>

#define SCRATCH(name) TEST_SCRATCH_DIRECTORY "/" name

static pw_image noise(uint32_t width, uint32_t height, uint32_t channels, pw_image_type type) {
    pw_image image;
    assert_true(pw_image_create(&image, width, height, channels, type, NULL));
    uint32_t state = width * 31 + height;
    bool is_float = type == PW_IMAGE_TYPE_FLOAT32;
    for (size_t i = 0; i < pw_image_byte_size(&image) / (is_float ? sizeof(float) : 1); i++) {
        state = state * 1664525 + 1013904223;
        if (is_float) {
            ((float *)image.pixels)[i] = (float)(state >> 29) * 0.375f - 1;
        } else {
            ((uint8_t *)image.pixels)[i] = state >> 24;
        }
    }
    return image;
}

static void check_round_trip(pw_image image, const char *path) {
    pw_image loaded;
    assert_true(pw_image_save(&image, path, NULL));
    assert_true(pw_image_load(&loaded, path, NULL));
    assert_memory_equal(&loaded, &image, offsetof(pw_image, pixels));
    assert_memory_equal(loaded.pixels, image.pixels, pw_image_byte_size(&image));
    pw_image_release(&loaded);
    pw_image_release(&image);
}

// Among so many small sizes are some whose compressed EXR chunk is exactly as long as its pixels.
TEST(lossless_formats_keep_every_bit) {
    for (uint32_t channels = 1; channels <= 4; channels++) {
        for (uint32_t width = 1; width <= 24; width++) {
            check_round_trip(noise(width, 1 + width % 3 * 16, channels, PW_IMAGE_TYPE_FLOAT32),
                             SCRATCH("a.exr"));
        }
        for (pw_image_type type = PW_IMAGE_TYPE_UINT8; type <= PW_IMAGE_TYPE_FLOAT32; type++) {
            check_round_trip(noise(5, 3, channels, type), SCRATCH("a.npy"));
            if (channels != 2 && type != PW_IMAGE_TYPE_FLOAT32) {
                check_round_trip(noise(5, 3, channels, type), SCRATCH("a.PNG"));
            }
        }
    }
}

TEST(lossy_formats_keep_a_flat_colour) {
    float pixels[16 * 16][4];
    for (size_t i = 0; i < COUNT_OF(pixels); i++) {
        memcpy(pixels[i], (float[]){0.75f, 0.5f, 0.25f, 0}, sizeof pixels[i]);
    }
    const char *const paths[] = {SCRATCH("a.jpg"), SCRATCH("a.hdr")};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        pw_image loaded;
        pw_image floats;
        assert_true(
            pw_image_save(&(pw_image){16, 16, 4, PW_IMAGE_TYPE_FLOAT32, pixels}, paths[i], NULL));
        assert_true(pw_image_load(&loaded, paths[i], NULL));
        assert_true(pw_image_convert(&floats, &loaded, 4, PW_IMAGE_TYPE_FLOAT32,
                                     PW_IMAGE_TRANSFER_NONE, NULL));
        for (int channel = 0; channel < 4; channel++) {
            assert_float_equal(((float *)floats.pixels)[channel],
                               channel == 3 ? 1 : pixels[0][channel], 0.01);
        }
        pw_image_release(&loaded);
        pw_image_release(&floats);
    }
}

TEST(conversion_decodes_colour_and_not_alpha) {
    const pw_image encoded = {1, 1, 4, PW_IMAGE_TYPE_UINT8, (uint8_t[]){128, 0, 255, 128}};
    pw_image linear;
    assert_true(pw_image_convert(&linear, &encoded, 4, PW_IMAGE_TYPE_FLOAT32,
                                 PW_IMAGE_TRANSFER_DECODE_SRGB, NULL));
    assert_float_equal(((float *)linear.pixels)[0], 0.21586, 1e-5);
    assert_float_equal(((float *)linear.pixels)[3], 128 / 255.0f, 1e-7);
    pw_image_release(&linear);

    const pw_image wild = {1, 1, 4, PW_IMAGE_TYPE_FLOAT32, (float[]){NAN, 7, 0.21586f, -1}};
    pw_image bytes;
    assert_true(pw_image_convert(&bytes, &wild, 4, PW_IMAGE_TYPE_UINT8,
                                 PW_IMAGE_TRANSFER_ENCODE_SRGB, NULL));
    assert_memory_equal(bytes.pixels, ((uint8_t[]){0, 255, 128, 0}), 4);
    pw_image_release(&bytes);
}

// A cut may fall in a trailer that holds no pixels, so only a wrong picture counts as a failure.
static void check_every_truncation(const char *path) {
    pw_image whole;
    size_t size = 0;
    char *bytes = file_read(path, 1 << 20, &size, NULL);
    assert_true(pw_image_decode(&whole, bytes, size, path, NULL));
    for (size_t length = 0; length < size; length++) {
        char *cut = memory_allocate(MAXIMUM(length, 1), 1);
        memcpy(cut, bytes, length);
        pw_image image;
        pw_error error = {0};
        if (pw_image_decode(&image, cut, length, "cut", &error)) {
            assert_memory_equal(image.pixels, whole.pixels, pw_image_byte_size(&whole));
        } else {
            assert_non_null(strstr(error.message, "'cut'"));
        }
        pw_image_release(&image);
        memory_free(cut);
    }
    pw_image_release(&whole);
    memory_free(bytes);
}

TEST(files_that_are_cut_short_are_refused) {
    const char *const paths[] = {SCRATCH("b.png"), SCRATCH("b.jpg"), SCRATCH("b.exr"),
                                 SCRATCH("b.hdr"), SCRATCH("b.npy")};
    pw_image image = noise(9, 4, 3, PW_IMAGE_TYPE_UINT8);
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        assert_true(pw_image_save(&image, paths[i], NULL));
        check_every_truncation(paths[i]);
    }
    pw_image_release(&image);
}

TEST(an_oversized_image_is_refused_from_its_header) {
    const char header[] = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 20000 +X 20000\n";
    pw_image image;
    pw_error error;
    assert_false(pw_image_decode(&image, header, strlen(header), "huge", &error));
    assert_string_equal(error.rule, "image-size");
}

TEST(npy_in_fortran_and_big_endian_order_is_rearranged) {
    const char file[] = "\x93NUMPY\x01\x00\x3a\x00"
                        "{'descr': '>u2', 'fortran_order': True, 'shape': (2, 3),}\n"
                        "\0\1\0\4\0\2\0\5\0\3\0\6";
    struct npy_array array;
    assert_true(npy_decode(&array, file, sizeof file - 1, "columns", NULL));
    assert_memory_equal(array.data, ((uint16_t[]){1, 2, 3, 4, 5, 6}), 12);
    memory_free(array.data);
}

TEST(an_unfinished_output_leaves_the_old_file) {
    const char *path = SCRATCH("kept.txt");
    struct file_output output;
    assert_true(file_write(path, "old", 3, NULL));
    assert_true(file_output_open(&output, path, NULL));
    fputs("new", output.stream);
    file_output_discard(&output);
    size_t size = 0;
    char *contents = file_read(path, 3, &size, NULL);
    assert_string_equal(contents, "old");
    memory_free(contents);

    pw_error error;
    assert_null(file_read(path, 2, &size, &error));
    assert_string_equal(error.rule, "file-too-large");
    assert_false(file_write("/dev/full", "new", 3, &error));
    assert_non_null(strstr(error.message, "No space"));
}

// The floats around each step between two codes, where a table could go wrong, and others between.
TEST(srgb_bytes_are_the_rounded_floats) {
    enum {
        AROUND = 128
    };
    pw_image linear, floats, direct, rounded;
    assert_true(pw_image_create(&linear, 2 * AROUND, 256, 1, PW_IMAGE_TYPE_FLOAT32, NULL));
    float *values = linear.pixels;
    for (int code = 0; code < 256; code++) {
        double step = (code + 0.5) / 255;
        float value = step <= 0.04045 ? step / 12.92 : pow((step + 0.055) / 1.055, 2.4);
        for (int i = -AROUND / 2; i < AROUND / 2; i++) {
            *values++ = float_from_bits(float_to_bits(value) + i);
            *values++ = value * (1 + i / 50.0f);
        }
    }
    values[-1] = NAN;
    const pw_image_transfer encode = PW_IMAGE_TRANSFER_ENCODE_SRGB;
    assert_true(pw_image_convert(&direct, &linear, 1, PW_IMAGE_TYPE_UINT8, encode, NULL));
    assert_true(pw_image_convert(&floats, &linear, 1, PW_IMAGE_TYPE_FLOAT32, encode, NULL));
    assert_true(
        pw_image_convert(&rounded, &floats, 1, PW_IMAGE_TYPE_UINT8, PW_IMAGE_TRANSFER_NONE, NULL));
    assert_memory_equal(direct.pixels, rounded.pixels, pw_image_byte_size(&direct));
    pw_image_release(&linear);
    pw_image_release(&floats);
    pw_image_release(&direct);
    pw_image_release(&rounded);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lossless_formats_keep_every_bit),
        cmocka_unit_test(lossy_formats_keep_a_flat_colour),
        cmocka_unit_test(conversion_decodes_colour_and_not_alpha),
        cmocka_unit_test(srgb_bytes_are_the_rounded_floats),
        cmocka_unit_test(files_that_are_cut_short_are_refused),
        cmocka_unit_test(an_oversized_image_is_refused_from_its_header),
        cmocka_unit_test(npy_in_fortran_and_big_endian_order_is_rearranged),
        cmocka_unit_test(an_unfinished_output_leaves_the_old_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
