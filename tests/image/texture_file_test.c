// Damaged KTX, KTX2 and DDS files, made from the fuzzer's cases. tests/formats has the sound ones.
#include "base/memory.h"
#include "files/file.h"
#include "unit.h"
#include <pewter/image.h>
#include <pewter/texture_file.h>
#include <stdlib.h>
#include <string.h>

static const char *const names[] = {
    "etc2_cube.ktx", "rgb16_big_endian.ktx", "astc_zstandard.ktx2", "eac_zlib.ktx2",
    "astc.ktx2",     "bc1_levels.dds",       "bc6h_array.dds",      "bc7.dds",
    "grey.dds",
};

static uint8_t *read_case(const char *name, size_t *size) {
    char path[64];
    snprintf(path, sizeof path, "../fuzz/cases/texture_file/%s", name);
    uint8_t *bytes = (uint8_t *)file_read(path, 4096, size, NULL);
    assert_non_null(bytes);
    return bytes;
}

// Decodes a copy of exactly that size, so that a sanitizer sees a read past its end.
static bool decodes(const uint8_t *bytes, size_t size) {
    uint8_t *exact = memcpy(malloc(size + (size == 0)), bytes, size);
    pw_error error = {0};
    pw_texture_file file;
    bool is_decoded = pw_texture_file_decode(&file, exact, size, "case", &error);
    assert_true(is_decoded || error.status == PW_STATUS_INVALID ||
                error.status == PW_STATUS_UNSUPPORTED);
    assert_true(is_decoded == (file.levels[0] != NULL));
    pw_texture_file_release(&file);
    free(exact);
    return is_decoded;
}

TEST(every_truncation_is_refused) {
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        size_t size = 0;
        uint8_t *bytes = read_case(names[i], &size);
        for (size_t kept = 0; kept <= size; kept++) {
            assert_int_equal(decodes(bytes, kept), kept == size);
        }
        memory_free(bytes);
    }
}

// A false size must be refused as damage, and not allocated, which would fail as out of memory.
TEST(every_word_may_lie) {
    static const uint32_t lies[] = {0, 1, 6, 2048, 16384, 1U << 31, UINT32_MAX};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        size_t size = 0;
        uint8_t *bytes = read_case(names[i], &size);
        for (size_t at = 0; at + 4 <= size; at += 4) {
            uint32_t truth;
            memcpy(&truth, bytes + at, 4);
            for (size_t lie = 0; lie < COUNT_OF(lies); lie++) {
                memcpy(bytes + at, &lies[lie], 4);
                decodes(bytes, size);
            }
            memcpy(bytes + at, &truth, 4);
        }
        memory_free(bytes);
    }
}

TEST(metadata_is_read) {
    pw_texture_file file;
    assert_true(pw_texture_file_load(&file, "../fuzz/cases/texture_file/etc2_cube.ktx", NULL));
    assert_true(file.is_bottom_up);
    assert_int_equal(file.descriptor.texture_type, PW_TEXTURE_TYPE_CUBE);
    pw_texture_file_release(&file);
    assert_true(
        pw_texture_file_load(&file, "../fuzz/cases/texture_file/astc_zstandard.ktx2", NULL));
    assert_false(file.is_bottom_up);
    assert_int_equal(file.descriptor.pixel_format, PW_PIXEL_FORMAT_ASTC_5X4_HDR);
    assert_int_equal(file.descriptor.swizzle[0], PW_TEXTURE_SWIZZLE_BLUE);
    assert_int_equal(file.descriptor.swizzle[3], PW_TEXTURE_SWIZZLE_ONE);
    pw_texture_file_release(&file);
}

TEST(luminance_becomes_a_grey_image) {
    size_t size = 0;
    uint8_t *bytes = read_case("grey.dds", &size);
    const uint8_t *last = bytes + size - 2;
    pw_image image;
    assert_true(pw_image_decode(&image, bytes, size, NULL, NULL));
    assert_int_equal(pw_image_byte_size(&image), 3 * 2 * 4);
    assert_memory_equal((uint8_t *)image.pixels + 20,
                        ((uint8_t[]){last[0], last[0], last[0], last[1]}), 4);
    pw_image_release(&image);
    memory_free(bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_truncation_is_refused),
        cmocka_unit_test(every_word_may_lie),
        cmocka_unit_test(metadata_is_read),
        cmocka_unit_test(luminance_becomes_a_grey_image),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
