// An instruction set is used only if the processor has every feature that its code may use.
#include "cpu/isa.h"
#include "unit.h"

#ifdef __x86_64__
// The bits are those of the x86-64-v3 and x86-64-v4 levels.
static void check_each_is_needed(size_t member, const int *bits, size_t count, enum cpu_isa left) {
    for (size_t i = 0; i < count; i++) {
        struct cpu_features features = {UINT32_MAX, UINT32_MAX, UINT32_MAX, UINT32_MAX};
        assert_int_equal(cpu_isa_for(features), CPU_ISA_AVX512);
        *(uint32_t *)((char *)&features + member) &= ~(1U << bits[i]);
        assert_int_equal(cpu_isa_for(features), left);
    }
}

#define CHECK_EACH_IS_NEEDED(member, left, ...)                                             \
    check_each_is_needed(offsetof(struct cpu_features, member), (const int[]){__VA_ARGS__}, \
                         COUNT_OF(((const int[]){__VA_ARGS__})), left)

TEST(one_missing_feature_rules_a_set_out) {
    // SSE3, SSSE3, FMA, CMPXCHG16B, SSE4.1, SSE4.2, MOVBE, POPCNT, OSXSAVE, AVX, F16C
    CHECK_EACH_IS_NEEDED(basic, CPU_ISA_BASELINE, 0, 9, 12, 13, 19, 20, 22, 23, 27, 28, 29);
    CHECK_EACH_IS_NEEDED(structured, CPU_ISA_BASELINE, 3, 5, 8); // BMI1, AVX2, BMI2
    CHECK_EACH_IS_NEEDED(extended, CPU_ISA_BASELINE, 0, 5);      // LAHF, LZCNT
    CHECK_EACH_IS_NEEDED(saved_state, CPU_ISA_BASELINE, 1, 2);
    CHECK_EACH_IS_NEEDED(structured, CPU_ISA_AVX2, 16, 17, 28, 30, 31); // F, DQ, CD, BW, VL
    CHECK_EACH_IS_NEEDED(saved_state, CPU_ISA_AVX2, 5, 6, 7);
}
#else
TEST(one_missing_feature_rules_a_set_out) {
    skip();
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(one_missing_feature_rules_a_set_out)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
