// <simd/simd.h> against arithmetic. It is compiled as C, C++ and Objective-C.
#include <simd/simd.h>
#include <stdio.h>

static int failures;

#define CHECK(...) \
    ((__VA_ARGS__) ? (void)0 : (void)(failures++, printf("line %d: %s\n", __LINE__, #__VA_ARGS__)))
#define LAYOUT(type, size, alignment) CHECK(sizeof(type) == size && __alignof__(type) == alignment)
#define F2 simd_make_float2
#define F3 simd_make_float3
#define F4 simd_make_float4
#define I4 simd_make_int4
#define NEAR(a, b) (simd_distance(a, b) < 1e-5f)
#define SAME_TURN(p, q) (simd_abs(simd_dot(p, q)) > 1 - 1e-6f)

static float random_number(void) {
    static uint32_t state = 1;
    state = state * 1664525 + 1013904223;
    return (float)(state >> 8) / (1 << 23) - 1;
}

static simd_float4 random_vector(void) {
    return F4(random_number(), random_number(), random_number(), random_number());
}

// The sizes up to 16 bytes are those of the Metal specification's tables.
static void check_layouts(void) {
    LAYOUT(simd_char3, 4, 4);
    LAYOUT(simd_half3, 8, 8);
    LAYOUT(vector_float2, 8, 8);
    LAYOUT(simd_float3, 16, 16);
    LAYOUT(simd_packed_float4, 16, 4);
    LAYOUT(packed_short2, 4, 2);
    LAYOUT(simd_double3, 32, 16);
    LAYOUT(simd_uchar64, 64, 16);
    LAYOUT(simd_float3x2, 24, 8);
    LAYOUT(matrix_float3x3, 48, 16);
    LAYOUT(simd_half4x3, 32, 8);
    LAYOUT(simd_quatf, 16, 16);
}

static void check_making(void) {
    simd_float4 all = {1, 2, 3, 4};
    CHECK(simd_equal(F4(1, F2(2, 3), 4), all) && simd_equal(F4(F3(1, 2, 3), 4.0), all));
    CHECK(simd_equal(F4(1, F3(F2(2, 3), 4)), all) && simd_equal(vector4(all.xy, all.zw), all));
    CHECK(simd_equal(F4(F3(all)), F4(1, 2, 3, 0)) && simd_equal(F3(7), F3(7, 0, 0)));
    CHECK(simd_make_float8(all, -all)[6] == -3 && !simd_equal(all, F4(1, 2, 3, 5)));
    CHECK(simd_equal(simd_int(F4(1.9f, -1.9f, 0, 3)), I4(1, -1, 0, 3)));
    CHECK(simd_equal(simd_int_rte(F4(0.5f, 1.5f, -2.5f, 2.6f)), I4(0, 2, -2, 3)));
    CHECK(simd_equal(simd_int_sat(F4(3e9f, -3e9f, NAN, 5)), I4(INT32_MAX, INT32_MIN, 0, 5)));
    CHECK(simd_equal(simd_int(simd_uchar_sat(I4(-1, 256, 255, 7))), I4(0, 255, 255, 7)));
    CHECK(simd_long_sat(simd_make_ulong2(UINT64_MAX, 1)).x == INT64_MAX);
    CHECK(simd_float(simd_half(F2(2049, 0.5f))).x == 2048);
}

static void check_elements(void) {
    simd_float4 v = {-1.25f, 0, 0.5f, 3};
    CHECK(simd_equal(simd_clamp(v, -1, 1), F4(-1, 0, 0.5f, 1)) && simd_clamp(v.w, 0, 1) == 1);
    CHECK(simd_equal(simd_sign(v), F4(-1, 0, 1, 1)) &&
          simd_equal(simd_step(0.5f, v), F4(0, 0, 1, 1)));
    CHECK(simd_equal(simd_fract(v), F4(0.75f, 0, 0.5f, 0)) && simd_fract(-1e-20f) < 1);
    CHECK(simd_equal(simd_smoothstep(0, 2, v), F4(0, 0, 0.15625f, 1)));
    CHECK(simd_equal(simd_mix(v, -v, 0.25f), v / 2) && simd_min(F2(NAN, 1), F2(2, NAN)).x == 2);
    CHECK(simd_reduce_add(v) == 2.25f && simd_reduce_min(v.yzw) == 0 &&
          simd_reduce_max(v.xyz) == 0.5f);
    CHECK(simd_fast_rsqrt(F2(4, 16)).y == 0.25f && simd_precise_recip(4.0) == 0.25);
    CHECK(simd_any(v > 2) && !simd_all(v > 0) && !simd_any(v.xyz > 2) && !simd_any(I4(1, 1, 1, 1)));
    CHECK(simd_equal(simd_select(v, -v, I4(-5, 1, 1, INT32_MIN)), F4(1.25f, 0, 0.5f, -3)));
    CHECK(simd_bitselect(I4(0xF0), I4(0x0F), I4(0x3C)).x == 0xCC && simd_abs(I4(-3)).x == 3);
#ifdef __cplusplus
    using namespace simd;
#endif
    CHECK(simd_equal(floor(v), F4(-2, 0, 0, 3)) && simd_equal(pow(v, F4(2, 2, 2, 2)), v * v));
    CHECK(sin(v).w == sinf(3) && atan2(v, -v).z == atan2f(1, -1) && sqrt(4) == 2);
    CHECK(fma(v, v, v).w == 12 && sizeof(sin(1.0f)) == sizeof(float));
}

static void check_geometry(void) {
    simd_float3 v = {2, -3, 6};
    simd_float3 up = {0, 1, 0};
    CHECK(simd_length(v) == 7 && simd_norm_one(v) == 11 && simd_norm_inf(-v) == 6);
    CHECK(simd_distance_squared(v, up) == 56 && NEAR(vector_normalize(v), v / 7));
    CHECK(simd_equal(simd_cross(F3(1, 0, 0), up), F3(0, 0, 1)));
    CHECK(simd_equal(simd_cross(F2(1, 2), F2(3, 4)), F3(0, 0, -2)));
    CHECK(simd_equal(simd_project(v, 2 * up), -3 * up) && simd_reflect(v, up).y == 3);
    // Snell's law takes a sine of 0.8 to 0.6, or past 1 to nothing.
    CHECK(NEAR(simd_refract(F3(0.8f, -0.6f, 0), up, 0.75f), F3(0.6f, -0.8f, 0)));
    CHECK(simd_equal(simd_refract(F3(0.8f, -0.6f, 0), up, 1.5f), F3(0, 0, 0)));
}

static void check_matrices(void) {
    simd_float3x2 wide = simd_matrix_from_rows(F3(1, 2, 3), F3(4, 5, 6));
    simd_float2x2 square = simd_mul(wide, simd_transpose(wide));
    CHECK(simd_equal(wide.columns[2], F2(3, 6)) &&
          simd_equal(square, simd_matrix(F2(14, 32), F2(32, 77))));
    CHECK(simd_equal(matrix_multiply(wide, F3(1, 0, -1)), F2(-2, -2)));
    CHECK(simd_equal(simd_mul(F2(1, 10), wide), F3(41, 52, 63)));
    CHECK(simd_determinant(square) == 54 && simd_trace(square) == 91);
    CHECK(simd_equal(simd_sub(matrix_scale(3, wide), wide), simd_add(wide, wide)));
    CHECK(simd_determinant(simd_diagonal_matrix(F4(1, 2, 3, 4))) == 24);
    CHECK(simd_almost_equal_elements_relative(wide, simd_mul(1.05f, wide), 0.1f));
    CHECK(!simd_almost_equal_elements(wide, simd_mul(1.05f, wide), 0.1f));
    for (int i = 0; i < 100; i++) {
        simd_float4x4 a = simd_add(
            simd_mul(4, matrix_identity_float4x4),
            simd_matrix(random_vector(), random_vector(), random_vector(), random_vector()));
        simd_float3x3 b = simd_matrix(a.columns[0].xyz, a.columns[1].xyz, a.columns[2].xyz);
        simd_double2x2 c = simd_matrix(simd_double(a.columns[0].xy), simd_double(a.columns[1].xy));
        CHECK(simd_almost_equal_elements(simd_mul(a, matrix_invert(a)), matrix_identity_float4x4,
                                         1e-5f));
        CHECK(simd_almost_equal_elements(simd_mul(b, simd_inverse(b)), matrix_identity_float3x3,
                                         1e-5f));
        CHECK(simd_almost_equal_elements(simd_mul(c, simd_inverse(c)), matrix_identity_double2x2,
                                         1e-14));
    }
}

static void check_quaternions(void) {
    simd_float3 z = {0, 0, 1};
    simd_quatf turn = simd_quaternion(M_PI / 2, z);
    simd_quatf none = simd_quaternion(0.0f, z);
    CHECK(NEAR(simd_act(turn, F3(1, 0, 0)), F3(0, 1, 0)) && NEAR(simd_axis(turn), z));
    CHECK(simd_mul(simd_quaternion(F4(1, 0, 0, 0)), simd_quaternion(F4(0, 1, 0, 0))).vector.z == 1);
    CHECK(SAME_TURN(simd_slerp(none, simd_negate(turn), 1 / 3.0f), simd_quaternion(M_PI / 6, z)));
    CHECK(SAME_TURN(simd_slerp_longest(none, turn, 1 / 3.0f), simd_quaternion(-M_PI / 2, z)));
    CHECK(SAME_TURN(simd_slerp(turn, turn, 0.3f), turn) && SAME_TURN(simd_quaternion(z, z), none));
    // About one axis, the curves are the cubic curves of the angles 0, 0.5, 1.5 and 2.
    simd_quatf keys[] = {none, simd_quaternion(0.5f, z), simd_quaternion(1.5f, z),
                         simd_quaternion(2, z)};
    CHECK(fabsf(simd_angle(simd_bezier(keys[0], keys[1], keys[2], keys[3], 0.25f)) - 0.453125f) <
          1e-5f);
    CHECK(fabsf(simd_angle(simd_spline(keys[0], keys[1], keys[2], keys[3], 0.25f)) - 0.7265625f) <
          1e-5f);
    for (int i = 0; i < 200; i++) {
        simd_quatf p = simd_normalize(simd_quaternion(random_vector()));
        simd_quatf q = simd_normalize(simd_quaternion(random_vector()));
        simd_float3 v = simd_normalize(random_vector().xyz);
        simd_float3 w = simd_act(p, v);
        CHECK(NEAR(simd_act(simd_mul(q, p), v), simd_act(q, w)) &&
              NEAR(simd_act(simd_inverse(p), w), v));
        CHECK(NEAR(simd_mul(simd_matrix4x4(p), F4(v, 1)), F4(w, 1)));
        CHECK(SAME_TURN(simd_quaternion(simd_matrix4x4(p)), p));
        CHECK(SAME_TURN(simd_quaternion(simd_angle(p), simd_axis(p)), p));
        CHECK(NEAR(simd_act(simd_quaternion(v, w), v), w) &&
              NEAR(simd_act(simd_quaternion(v, -v), v), -v));
#ifdef __cplusplus
        using namespace simd;
#endif
        CHECK(NEAR(exp(log(simd_mul(2, p))).vector, 2 * p.vector));
    }
}

#ifdef __cplusplus
static void check_classes() {
    using namespace simd;
    float4x4 move = simd_matrix_from_rows((float4){1, 0, 0, 5}, (float4){0, 1, 0, 0},
                                          (float4){0, 0, 1, 0}, (float4){0, 0, 0, 1});
    float4x4 scale(make_float4(2, 2, 2, 1));
    float4 point = {1, 1, 1, 1};
    CHECK(equal(move * scale * point, F4(7, 2, 2, 1)) && equal(point * move, F4(1, 1, 1, 6)));
    CHECK(inverse(move) * move == float4x4(1) && move * matrix_identity_float4x4 == move);
    CHECK(transpose(move) != move && 2 * move - move == move && float3x3() == float3x3(0.0f));
    move *= scale;
    CHECK(determinant(move) == 8 && float2x3(F3(1, 2, 3), F3(4, 5, 6)).columns[1].y == 5);
    quatf turn(M_PI / 2, float3{0, 0, 1});
    CHECK(NEAR(turn(F3(1, 0, 0)), float3x3(turn) * F3(1, 0, 0)) &&
          SAME_TURN(quatf(float4x4(turn)), turn));
    CHECK(NEAR(quatf(turn * turn / turn).imag(), normalize(2 * turn).imag()));
    CHECK(length(F2(3, 4)) == 5 && fast::length(F2(3, 4)) == 5 && simd::max(point, 3).x == 3);
    CHECK(convert<int>(F2(1.5f, 2)).x == 1 && simd::sin(0.0f) == 0 && abs(-2) == 2);
    LAYOUT(float3x3, 48, 16);
    LAYOUT(packed::float4, 16, 4);
}
#endif

int main(void) {
    check_layouts();
    check_making();
    check_elements();
    check_geometry();
    check_matrices();
    check_quaternions();
#ifdef __cplusplus
    check_classes();
#endif
    return failures != 0;
}
