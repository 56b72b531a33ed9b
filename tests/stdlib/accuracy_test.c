// Sweeps the mathematical functions against the C library's double-precision ones, and holds them
// to the specification's tables of accuracy. PEWTER_SHOW_ERRORS=1 prints the worst of each.
#include "base/memory.h"
#include "base/numbers/floats.h"
#include "random.h"
#include "stdlib/evaluate.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    SWEEP_COUNT = 1 << 16, // Which is every half.
    MAXIMUM_FUNCTIONS = 48,
};

#define ROUNDED 0.5

struct function {
    const char *expression;
    double (*unary)(double x);
    double (*binary)(double x, double y);
    double ulps;
    float low, high;       // Where the bound holds. Everywhere, with NaN, if both are zero.
    double absolute;       // An error this small passes, whatever it is in ulps.
    double ulps_per_input; // The bound grows by this times |x|.
};

static double sin_pi(double x) {
    double turn = remainder(x, 2);
    return sin(M_PI * (fabs(turn) > 0.5 ? copysign(1, turn) - turn : turn));
}

static double cos_pi(double x) {
    return sin_pi(0.5 - fabs(remainder(x, 2)));
}

// The sign of the infinity at a pole is not fixed, so both sides take its size.
static double tan_pi_size(double x) {
    return fabs(sin_pi(x) / cos_pi(x));
}

static double inverse_root(double x) {
    return 1 / sqrt(x);
}

static double fraction(double x) {
    return x - floor(x);
}

static double fraction_with_sign(double x) {
    double whole;
    return modf(x, &whole);
}

static double mantissa(double x) {
    int exponent;
    return frexp(x, &exponent);
}

static double exponent_of(double x) {
    return isfinite(x) && x != 0 ? ilogb(x) : 0;
}

static double scaled(double x, double y) {
    return ldexp(x, (int)fmax(fmin(y, 400), -400));
}

static double next_float(double x, double y) {
    return nextafterf(x, y);
}

static double quotient(double x, double y) {
    return x / y;
}

static double difference(double x, double y) {
    return x <= y ? 0 : x - y;
}

// These are exact, or correctly rounded, for float and half alike.
static const struct function exact[] = {
    {"floor(x)", floor},
    {"ceil(x)", ceil},
    {"trunc(x)", trunc},
    {"rint(x)", rint},
    {"round(x)", round},
    {"fabs(x)", fabs},
    {"sqrt(x)", sqrt, .ulps = ROUNDED},
    {"fract(x)", fraction, .ulps = 1},
    {"modf(x, z)", fraction_with_sign},
    {"[&] { int e; return frexp(x, e); }()", mantissa},
    {"isfinite(x) && x != 0 ? ilogb(x) : 0", exponent_of},
    {"ldexp(x, int(fmax(fmin(y, T(400)), T(-400))))", NULL, scaled, ROUNDED},
    {"copysign(x, y)", NULL, copysign},
    {"fdim(x, y)", NULL, difference, ROUNDED},
    {"fmin(x, y)", NULL, fmin},
    {"fmax(x, y)", NULL, fmax},
};

static const struct function precise[] = {
    {"precise::acos(x)", acos, .ulps = 4},
    {"precise::acosh(x)", acosh, .ulps = 4},
    {"precise::asin(x)", asin, .ulps = 4},
    {"precise::asinh(x)", asinh, .ulps = 4},
    {"precise::atan(x)", atan, .ulps = 5},
    {"precise::atan2(x, y)", NULL, atan2, 6},
    {"precise::atanh(x)", atanh, .ulps = 5},
    {"precise::cos(x)", cos, .ulps = 4},
    {"precise::cosh(x)", cosh, .ulps = 4},
    {"precise::cospi(x)", cos_pi, .ulps = 4},
    {"precise::exp(x)", exp, .ulps = 4},
    {"precise::exp2(x)", exp2, .ulps = 4},
    {"precise::exp10(x)", exp10, .ulps = 4},
    {"precise::fmod(x, y)", NULL, fmod},
    {"precise::log(x)", log, .ulps = 4},
    {"precise::log2(x)", log2, .ulps = 4},
    {"precise::log10(x)", log10, .ulps = 4},
    {"nextafter(x, y)", NULL, next_float},
    {"precise::pow(x, y)", NULL, pow, 16},
    {"precise::powr(x, y)", NULL, pow, 16, 1.001F, 1e30F},
    {"precise::rsqrt(x)", inverse_root, .ulps = ROUNDED},
    {"precise::sin(x)", sin, .ulps = 4},
    {"precise::sinh(x)", sinh, .ulps = 4},
    {"precise::sinpi(x)", sin_pi, .ulps = 4},
    {"precise::tan(x)", tan, .ulps = 6},
    {"fabs(precise::tanpi(x))", tan_pi_size, .ulps = 6},
    {"precise::sqrt(x)", sqrt, .ulps = ROUNDED},
    {"precise::divide(x, y)", NULL, quotient, ROUNDED},
    {"precise::tanh(x)", tanh, .ulps = 5},
    {"(precise::sincos(x, z), z)", cos, .ulps = 4},
};

// Where the specification gives a formula, the bound is what its parts allow on a tame range.
static const struct function fast[] = {
    {"fast::acos(x)", acos, NULL, 5, -1, 1},
    {"fast::asin(x)", asin, NULL, 5, -1, 1},
    {"fast::atan(x)", atan, NULL, 5},
    {"fast::sin(x)", sin, NULL, 0, -M_PI, M_PI, 0x1p-13},
    {"fast::cos(x)", cos, NULL, 0, -M_PI, M_PI, 0x1p-13},
    {"fast::sinpi(x)", sin_pi, NULL, 0, -1, 1, 0x1p-13},
    {"fast::cospi(x)", cos_pi, NULL, 0, -1, 1, 0x1p-13},
    {"fast::exp(x)", exp, NULL, 3, -87, 88, 0, 2},
    {"fast::exp2(x)", exp2, NULL, 3, -126, 127.9F, 0, 2},
    {"fast::log(x)", log, NULL, 0, 0.5F, 2, 0x1p-21},
    {"fast::log(x)", log, NULL, 3, 2, FLT_MAX},
    {"fast::log(x)", log, NULL, 3, FLT_MIN, 0.5F},
    {"fast::log2(x)", log2, NULL, 0, 0.5F, 2, 0x1p-22},
    {"fast::log2(x)", log2, NULL, 2, 2, FLT_MAX},
    {"fast::log2(x)", log2, NULL, 2, FLT_MIN, 0.5F},
    {"fast::rsqrt(x)", inverse_root, NULL, 2, FLT_MIN, FLT_MAX},
    {"fast::exp10(x)", exp10, NULL, 3, -30, 30, 0, 7},
    {"fast::log10(x)", log10, NULL, 4, 2, FLT_MAX},
    {"fast::tan(x)", tan, NULL, 0, -1, 1, 0x1p-11},
    {"fast::tanh(x)", tanh, NULL, 0, -40, 40, 0x1p-21},
    {"fast::cosh(x)", cosh, NULL, 4, -80, 80, 0, 2},
    {"fast::sinh(x)", sinh, NULL, 4, -80, 80, 0x1p-21, 2},
    {"fast::asinh(x)", asinh, NULL, 4, 0, 1e18F, 0x1p-20},
    {"fast::acosh(x)", acosh, NULL, 4, 1, 1e18F, 0x1p-20},
    {"fast::atanh(x)", atanh, NULL, 4, -0.99F, 0.99F, 0x1p-20},
    {"fast::pow(x, y)", NULL, pow, 64, 0.1F, 4},
    {"fast::atan2(x, y)", NULL, atan2, 6, -100, 100},
};

static const struct function of_half[] = {
    {"acos(x)", acos, .ulps = 1},    {"acosh(x)", acosh, .ulps = 1},
    {"asin(x)", asin, .ulps = 1},    {"asinh(x)", asinh, .ulps = 1},
    {"atan(x)", atan, .ulps = 1},    {"atanh(x)", atanh, .ulps = 1},
    {"atan2(x, y)", NULL, atan2, 1}, {"cos(x)", cos, .ulps = 1},
    {"cosh(x)", cosh, .ulps = 1},    {"cospi(x)", cos_pi, .ulps = 1},
    {"exp(x)", exp, .ulps = 1},      {"exp2(x)", exp2, .ulps = 1},
    {"exp10(x)", exp10, .ulps = 1},  {"fmod(x, y)", NULL, fmod},
    {"log(x)", log, .ulps = 1},      {"log2(x)", log2, .ulps = 1},
    {"log10(x)", log10, .ulps = 1},  {"rsqrt(x)", inverse_root, .ulps = ROUNDED},
    {"sin(x)", sin, .ulps = 1},      {"sinh(x)", sinh, .ulps = 1},
    {"sinpi(x)", sin_pi, .ulps = 1}, {"tan(x)", tan, .ulps = 1},
    {"tanh(x)", tanh, .ulps = 1},    {"fabs(tanpi(x))", tan_pi_size, .ulps = 1},
};

static const float specials[] = {0, -0.0F, 1,       -1,      2,        -2,        0.5F, -0.5F,
                                 3, -3,    FLT_MIN, FLT_MAX, INFINITY, -INFINITY, NAN};

// Half of the numbers are uniform over bit patterns, and half over the range that is usual in
// shaders.
static float random_float(uint64_t *seed, float low, float high) {
    bool is_anywhere = low == high;
    float by_bits = float_from_bits((uint32_t)random_next(seed));
    if (random_below(seed, 2) && isnormal(by_bits) &&
        (is_anywhere || (by_bits >= low && by_bits <= high))) {
        return by_bits;
    }
    return is_anywhere ? random_between(seed, -12, 12)
                       : random_between(seed, low, fminf(high, 200));
}

static void choose_arguments(const struct function *function, bool is_half, uint64_t *seed,
                             float *x, float *y) {
    const size_t special_count = COUNT_OF(specials);
    for (size_t index = 0; index < SWEEP_COUNT; index++) {
        bool is_special = function->low == function->high && index < special_count * special_count;
        x[index] = is_special ? specials[index % special_count]
                              : random_float(seed, function->low, function->high);
        y[index] = is_special                        ? specials[index / special_count]
                   : function->low == function->high ? random_float(seed, 0, 0)
                                                     : random_between(seed, -8, 8);
        if (is_half) {
            x[index] = half_to_float(index);
            y[index] = half_to_float(half_from_float(y[index]));
        }
    }
}

static double error_in_ulps(double result, double expected, bool is_half) {
    double largest = is_half ? 65504 : FLT_MAX;
    if (isnan(result) || isnan(expected)) {
        return isnan(result) && isnan(expected) ? 0 : INFINITY;
    }
    // Whatever is past the largest number counts as one step past it.
    double beyond = ldexp(1, ilogb(largest) + 1);
    expected = CLAMP(expected, -beyond, beyond);
    int exponent =
        CLAMP(expected == 0 ? -999 : ilogb(expected), is_half ? -14 : -126, ilogb(largest));
    return fabs(CLAMP(result, -beyond, beyond) - expected) /
           ldexp(1, exponent - (is_half ? 10 : 23));
}

static void check_function(const struct function *function, bool is_half, const float *x,
                           const float *y, const float *results) {
    double worst = 0;
    for (size_t index = 0; index < SWEEP_COUNT; index++) {
        double expected =
            function->unary ? function->unary(x[index]) : function->binary(x[index], y[index]);
        bool is_flushed = !is_half && results[index] == 0 && fabs(expected) < FLT_MIN;
        double error = is_flushed || fabs(results[index] - expected) <= function->absolute
                           ? 0
                           : error_in_ulps(results[index], expected, is_half);
        double allowed =
            function->ulps +
            (function->ulps_per_input ? floor(function->ulps_per_input * fabsf(x[index])) : 0);
        if (error > allowed) {
            fail_msg("%s at x = %a, y = %a is %a, not %a: %g ulps", function->expression, x[index],
                     y[index], results[index], expected, error);
        }
        worst = fmax(worst, error);
    }
    if (getenv("PEWTER_SHOW_ERRORS")) {
        printf("%-28s %.2f ulps\n", function->expression, worst);
    }
}

static void sweep(const struct function *functions, size_t count, bool is_half) {
    uint64_t seed = 1;
    const char *expressions[MAXIMUM_FUNCTIONS];
    float(*arguments)[3][SWEEP_COUNT] = memory_allocate(count, sizeof *arguments);
    uint16_t *halves = memory_allocate(count * 3 * SWEEP_COUNT, sizeof *halves);
    for (size_t index = 0; index < count; index++) {
        expressions[index] = functions[index].expression;
        choose_arguments(&functions[index], is_half, &seed, arguments[index][0],
                         arguments[index][1]);
    }
    for (size_t index = 0; is_half && index < count * 3 * SWEEP_COUNT; index++) {
        halves[index] = half_from_float(((const float *)arguments)[index]);
    }
    pw_buffer *buffer =
        evaluate(&(struct evaluation){is_half ? "half" : "float", is_half ? 2 : 4, expressions,
                                      count, is_half ? (void *)halves : arguments, SWEEP_COUNT});
    const void *results = pw_buffer_contents(buffer);
    for (size_t index = 0; index < count; index++) {
        for (size_t at = 0, from = index * SWEEP_COUNT; at < SWEEP_COUNT; at++, from++) {
            arguments[index][2][at] = is_half ? half_to_float(((const uint16_t *)results)[from])
                                              : ((const float *)results)[from];
        }
        check_function(&functions[index], is_half, arguments[index][0], arguments[index][1],
                       arguments[index][2]);
    }
    pw_release(buffer);
    memory_free(halves);
    memory_free(arguments);
}

TEST(exact_functions_of_float) {
    sweep(exact, COUNT_OF(exact), false);
}

TEST(exact_functions_of_half) {
    sweep(exact, COUNT_OF(exact), true);
}

TEST(precise_functions) {
    sweep(precise, COUNT_OF(precise), false);
}

TEST(fast_functions) {
    sweep(fast, COUNT_OF(fast), false);
}

TEST(functions_of_half) {
    sweep(of_half, COUNT_OF(of_half), true);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exact_functions_of_float), cmocka_unit_test(exact_functions_of_half),
        cmocka_unit_test(precise_functions),        cmocka_unit_test(fast_functions),
        cmocka_unit_test(functions_of_half),
    };
    return cmocka_run_group_tests(tests, open_test_device, close_test_device);
}
