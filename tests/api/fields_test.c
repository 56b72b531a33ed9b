// Values that <pewter/fields.h> packs, against the layout of the same struct in C.
#include "fixture.h"

#include <string.h>

static const char source[] = HEADER "enum Mode : short { plain, flip = -3 };\n"
                                    "struct Light { float3 color; half gain; };\n"
                                    "struct Scene {\n"
                                    "    Light lights[2]; float2x2 turn; ulong seed; Mode mode;\n"
                                    "    uchar low : 3; char high : 5; bool is_lit;\n"
                                    "};\n"
                                    "kernel void compute(constant Scene &scene) {}\n";

struct scene {
    struct {
        _Alignas(16) float color[4];
        uint16_t gain;
    } lights[2];
    float turn[4];
    uint64_t seed;
    int16_t mode;
    uint8_t bits;
    bool is_lit;
};

static pw_field reflect_scene(void) {
    const pw_function_reflection *function =
        pw_function_get_reflection(make_function(source, "compute"));
    assert_int_equal(function->bindings[0]->type->size, sizeof(struct scene));
    return (pw_field){function->bindings[0]->type};
}

TEST(values_go_where_the_shader_has_them) {
    struct scene packed = {0};
    pw_field scene = reflect_scene();
    pw_field light = pw_field_element(pw_field_member(scene, "lights"), 1);
    assert_true(pw_field_set(pw_field_member(light, "color"), "0.5", &packed, &error));
    // Just above the tie between 1 and the next half. By way of a float, it would become 1.
    assert_true(pw_field_set(pw_field_member(light, "gain"), "0x1.002000001p0", &packed, &error));
    const char *const values[][2] = {
        {"turn", "[[1, 2], [3, -4]]"},
        {"seed", "18446744073709551615"},
        {"mode", "flip"},
        {"low", "5"},
        {"high", "-2"},
        {"is_lit", "true"},
    };
    for (size_t i = 0; i < sizeof values / sizeof *values; i++) {
        assert_true(
            pw_field_set(pw_field_member(scene, values[i][0]), values[i][1], &packed, &error));
    }
    assert_memory_equal(packed.lights[0].color, ((float[4]){0}), sizeof(float[4]));
    assert_memory_equal(packed.lights[1].color, ((float[]){0.5F, 0.5F, 0.5F, 0}), sizeof(float[4]));
    assert_int_equal(packed.lights[1].gain, 0x3c01);
    assert_memory_equal(packed.turn, ((float[]){1, 2, 3, -4}), sizeof packed.turn);
    assert_true(packed.seed == UINT64_MAX);
    assert_int_equal(packed.mode, -3);
    assert_int_equal(packed.bits, 5 | 30 << 3);
    assert_true(packed.is_lit);
}

TEST(what_does_not_fit_is_refused) {
    struct scene packed = {0};
    pw_field scene = reflect_scene();
    const char *const mistakes[][3] = {
        {"low", "8", "bit-field of 3 bits"},
        {"high", "-17", "bit-field of 5 bits"},
        {"seed", "-1", "from 0 to 18446744073709551615"},
        {"mode", "1.5", "whole number"},
        {"mode", "flop", "'flop' is not a value"},
        {"turn", "1", "takes 4 values, not 1"},
        {"turn", "1, 2, 3, 1e39", "too large for float"},
        {"lights", "1, 2", "not made of numbers"},
        {"absent", "1", "the field's type"},
    };
    for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++) {
        assert_false(
            pw_field_set(pw_field_member(scene, mistakes[i][0]), mistakes[i][1], &packed, &error));
        assert_non_null(strstr(error.message, mistakes[i][2]));
    }
    assert_null(pw_field_element(pw_field_member(scene, "lights"), 2).type);
    assert_null(pw_field_member(pw_field_element(scene, 0), "color").type);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        API_TEST(values_go_where_the_shader_has_them),
        API_TEST(what_does_not_fit_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
