// The small number formats, and texels, against values worked out from their definitions.
#include "base/formats/texel.h"
#include "base/numbers/floats.h"
#include "unit.h"
#include <math.h>

TEST(every_half_has_its_value_and_ties_round_to_even) {
    for (uint16_t bits = 0; bits < 0x7c00; bits++) {
        int exponent = bits >> 10;
        float step = ldexpf(1, MAXIMUM(exponent, 1) - 25);
        float value = (float)((bits & 0x3ff) + (exponent ? 1024 : 0)) * step;
        assert_int_equal(float_to_bits(half_to_float(bits)), float_to_bits(value));
        assert_int_equal(half_from_float(-value), bits | 0x8000);
        float tie = value + step / 2;
        assert_int_equal(half_from_float(nextafterf(tie, 0)), bits);
        assert_int_equal(half_from_float(tie), bits + (bits & 1));
        assert_int_equal(half_from_float(nextafterf(tie, INFINITY)), bits + 1);
    }
    assert_true(isnan(half_to_float(half_from_float(NAN))));
    assert_true(isinf(half_to_float(half_from_float(1e9F))));
}

TEST(bfloat_ties_round_to_even_and_nan_stays_nan) {
    assert_int_equal(bfloat_from_float(1 + 0x1p-8F), 0x3f80);
    assert_int_equal(bfloat_from_float(1 + 0x3p-8F), 0x3f82);
    assert_true(isnan(bfloat_to_float(bfloat_from_float(float_from_bits(0x7f800001)))));
}

TEST(texels_pack_as_their_formats_define) {
    static const struct {
        pw_pixel_format format;
        float values[4];
        uint32_t packed;
    } cases[] = {
        {PW_PIXEL_FORMAT_BGRA8_UNORM, {1, 0.2F, 0, 0.4F}, 0x66ff3300},
        {PW_PIXEL_FORMAT_RGBA8_UNORM_SRGB, {884 / 4095.0F, 0, 1, 0.2F}, 0x33ff0080},
        {PW_PIXEL_FORMAT_RGBA8_SNORM, {-1, 1, 0, 0}, 0x00007f81},
        {PW_PIXEL_FORMAT_RG11B10_FLOAT, {1, 2, 0.5F, 1}, 15 << 6 | 16 << 17 | 14U << 27},
        {PW_PIXEL_FORMAT_RGB9E5_FLOAT, {1, 0.5F, 0, 1}, 256 | 128 << 9 | 16U << 27},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct pixel_format *format = pixel_format_get(cases[i].format);
        uint32_t bits[4];
        uint32_t packed;
        memcpy(bits, cases[i].values, sizeof bits);
        texel_pack(format, bits, &packed);
        assert_int_equal(packed, cases[i].packed);
        texel_unpack(format, &cases[i].packed, bits);
        for (int channel = 0; channel < 4; channel++) {
            assert_float_equal(float_from_bits(bits[channel]), cases[i].values[channel], 1e-6);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_half_has_its_value_and_ties_round_to_even),
        cmocka_unit_test(bfloat_ties_round_to_even_and_nan_stays_nan),
        cmocka_unit_test(texels_pack_as_their_formats_define),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
