// What gives a half or a bfloat is rounded once: in running code, in constants and in literals.
// The cases lie at and beside ties, where going through a float would round twice.
#include "stdlib/evaluate.h"

#include "base/containers/text.h"
#include "base/numbers/floats.h"
#include "ir/fold.h"
#include "random.h"
#include <fenv.h>
#include <inttypes.h>
#include <math.h>

enum {
    CASE_COUNT = 1 << 14,
    CONSTANT_COUNT = 200, // The first cases are also written into the source.
    SIGN = 0x8000,
};

struct format {
    const char *name;
    float (*to_float)(uint16_t bits);
    uint16_t (*from_float)(float value);
    uint16_t infinity;
};

static const struct format half = {"half", half_to_float, half_from_float, 0x7c00};
static const struct format bfloat = {"bfloat", bfloat_to_float, bfloat_from_float, 0x7f80};

// Returns the value halfway between the number with these bits and the next one.
static long double tie_above(const struct format *format, uint16_t bits) {
    long double value = format->to_float(bits);
    bool is_last = bits + 1 == format->infinity;
    return value + fabsl(format->to_float(is_last ? bits - 1 : bits + 1) - value) / 2;
}

// With `is_beyond`, the exact number is a little further from zero than `value`.
static uint16_t nearest(const struct format *format, long double value, bool is_beyond) {
    uint16_t low = 0;
    uint16_t high = format->infinity;
    while (low < high) {
        uint16_t middle = (low + high) / 2;
        long double tie = tie_above(format, middle);
        if (fabsl(value) > tie || (fabsl(value) == tie && (is_beyond || middle % 2))) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low | (signbit(value) ? SIGN : 0);
}

static pw_buffer *evaluate_constants(const char *type, size_t size, const char *const *expressions,
                                     size_t count) {
    static const uint64_t zeros[3 * CONSTANT_COUNT];
    return evaluate(&(struct evaluation){type, size, expressions, count, zeros, 1});
}

// ---- Multiply-adds

static uint16_t exact_multiply_add(const struct format *format, const float operands[3]) {
    volatile double a = operands[0];
    fesetround(FE_TOWARDZERO);
    feclearexcept(FE_INEXACT);
    volatile double sum = fma(a, operands[1], operands[2]);
    bool is_inexact = fetestexcept(FE_INEXACT);
    fesetround(FE_TONEAREST);
    return nearest(format, sum, is_inexact);
}

// Whether the operands and the product are far from denormal floats, which shaders treat as zero.
static bool stays_normal(const float operands[3]) {
    double product = fabs((double)operands[0] * operands[1]);
    return isnormal(operands[0]) && isnormal(operands[1]) && fabsf(operands[2]) > 0x1p-90F &&
           product > 0x1p-90 && product < 0x1p127;
}

// Returns the exact result. If `is_hard`, rounding twice gives another.
static uint16_t choose_operands(const struct format *format, uint64_t *seed, bool is_hard,
                                float operands[3]) {
    for (;;) {
        for (int i = 0; i < 3; i++) {
            uint32_t bits = random_below(seed, format->infinity) | random_below(seed, 2) * SIGN;
            operands[i] = format->to_float(bits & UINT32_MAX << random_below(seed, 7));
        }
        float rounded = fmaf(operands[0], operands[1], operands[2]);
        bool may_be_tie = (float_to_bits(rounded) & 0xfff) == 0;
        if ((may_be_tie || !is_hard) && stays_normal(operands)) {
            uint16_t exact = exact_multiply_add(format, operands);
            if (!is_hard || exact != format->from_float(rounded)) {
                return exact;
            }
        }
    }
}

static uint64_t fold_multiply_add(const struct format *format, const float operands[3]) {
    enum ir_type type = format == &half ? IR_F16 : IR_BF16;
    uint64_t bits[3];
    for (int i = 0; i < 3; i++) {
        bits[i] = format->from_float(operands[i]);
    }
    uint64_t result = 0;
    assert_true(ir_fold(IR_MULTIPLY_ADD, type, type, bits, &result));
    return result;
}

static void check_multiply_adds(const struct format *format, const char *expression) {
    static uint16_t arguments[3][CASE_COUNT];
    static uint16_t expected[CASE_COUNT];
    const char *constants[CONSTANT_COUNT];
    struct arena arena = {0};
    uint64_t seed = 1;
    for (size_t i = 0; i < CASE_COUNT; i++) {
        float operands[3];
        expected[i] = choose_operands(format, &seed, i % 2, operands);
        for (int k = 0; k < 3; k++) {
            arguments[k][i] = format->from_float(operands[k]);
        }
        assert_int_equal(fold_multiply_add(format, operands), expected[i]);
        if (i < CONSTANT_COUNT) {
            constants[i] = arena_format(&arena, "__pewter_fma(T(%af), T(%af), T(%af))", operands[0],
                                        operands[1], operands[2]);
        }
    }
    pw_buffer *results =
        evaluate(&(struct evaluation){format->name, 2, &expression, 1, arguments, CASE_COUNT});
    pw_buffer *folded = evaluate_constants(format->name, 2, constants, CONSTANT_COUNT);
    assert_memory_equal(pw_buffer_contents(results), expected, sizeof expected);
    assert_memory_equal(pw_buffer_contents(folded), expected, CONSTANT_COUNT * sizeof *expected);
    pw_release(results);
    pw_release(folded);
    arena_release(&arena);
}

TEST(fma_of_halves_rounds_once) {
    check_multiply_adds(&half, "fma(x, y, z)");
}

TEST(fused_products_round_once) {
    check_multiply_adds(&half, "x * y + z");
    check_multiply_adds(&bfloat, "x * y + z");
}

// ---- Integers

// Returns an integer at or beside a tie when it is rounded to 8, 11 or 24 significant bits.
static uint64_t integer_near_tie(uint64_t *seed) {
    int digits = (int[]){8, 8, 11, 24}[random_below(seed, 4)];
    uint64_t tie = (random_next(seed) | UINT64_C(1) << 63) >> (63 - digits) | 1;
    int shift = (int)random_below(seed, random_below(seed, 2) ? 64 - digits : 32 - digits);
    uint64_t near = (tie << shift) +
                    ((uint64_t)((int)random_below(seed, 3) - 1) << random_below(seed, shift + 1));
    return random_below(seed, 2) ? near : -near;
}

// Packs the conversions of `x` to bfloat, half and float.
static const char *conversions_of(struct arena *arena, const char *type, const char *x) {
    return arena_format(
        arena,
        "T(as_type<ushort>(bfloat(%s(%s)))) | T(as_type<ushort>(half(%s(%s)))) << 16 | "
        "T(as_type<uint>(float(%s(%s)))) << 32",
        type, x, type, x, type, x);
}

TEST(integers_round_once) {
    static const char *const types[] = {"int", "uint", "long", "ulong"};
    static uint64_t arguments[3][CASE_COUNT] = {
        {0, 1, UINT64_MAX, INT64_MAX, (uint64_t)INT64_MIN, INT32_MAX, (uint64_t)INT32_MIN}};
    static uint64_t expected[CASE_COUNT];
    uint64_t seed = 2;
    for (size_t i = 7; i < CASE_COUNT; i++) {
        arguments[0][i] = integer_near_tie(&seed);
    }
    for (size_t type = 0; type < COUNT_OF(types); type++) {
        struct arena arena = {0};
        const char *constants[CONSTANT_COUNT];
        for (size_t i = 0; i < CASE_COUNT; i++) {
            uint64_t x = arguments[0][i];
            long double exact = (long double[]){(int32_t)x, (uint32_t)x, (int64_t)x, x}[type];
            expected[i] = nearest(&bfloat, exact, false) |
                          (uint64_t)nearest(&half, exact, false) << 16 |
                          (uint64_t)float_to_bits((float)exact) << 32;
            if (i < CONSTANT_COUNT) {
                // Every other one is evaluated by the front end, and not by the optimiser.
                const char *packed =
                    conversions_of(&arena, types[type], arena_format(&arena, "%" PRIu64 "ul", x));
                constants[i] =
                    i % 2 ? packed
                          : arena_format(&arena, "integral_constant<T, (%s)>::value", packed);
            }
        }
        const char *expression = conversions_of(&arena, types[type], "x");
        pw_buffer *results =
            evaluate(&(struct evaluation){"ulong", 8, &expression, 1, arguments, CASE_COUNT});
        pw_buffer *folded = evaluate_constants("ulong", 8, constants, CONSTANT_COUNT);
        assert_memory_equal(pw_buffer_contents(results), expected, sizeof expected);
        assert_memory_equal(pw_buffer_contents(folded), expected,
                            CONSTANT_COUNT * sizeof *expected);
        pw_release(results);
        pw_release(folded);
        arena_release(&arena);
    }
}

// ---- Literals

TEST(literals_round_once) {
    // 1 + 2^-11 and 1 + 3 * 2^-11 are ties for a half, and 1 + 2^-8 is one for a bfloat.
    static const char *const literals[] = {
        "as_type<ushort>(1.00048828125h)", "as_type<ushort>(1.000488281250000000000000001h)",
        "as_type<ushort>(1.00146484375h)", "as_type<ushort>(1.001464843749999999999999999h)",
        "as_type<ushort>(1.00390625bf)",   "as_type<ushort>(1.003906250000000000000000001bf)",
    };
    static const uint16_t expected[] = {0x3c00, 0x3c01, 0x3c02, 0x3c01, 0x3f80, 0x3f81};
    pw_buffer *results = evaluate_constants("ushort", 2, literals, COUNT_OF(literals));
    assert_memory_equal(pw_buffer_contents(results), expected, sizeof expected);
    pw_release(results);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fma_of_halves_rounds_once),
        cmocka_unit_test(fused_products_round_once),
        cmocka_unit_test(integers_round_once),
        cmocka_unit_test(literals_round_once),
    };
    return cmocka_run_group_tests(tests, open_test_device, close_test_device);
}
