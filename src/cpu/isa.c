#include "cpu/isa.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    enum cpu_isa isa;
} names[] = {
    {"baseline", CPU_ISA_BASELINE},
    {"avx2", CPU_ISA_AVX2},
    {"avx512", CPU_ISA_AVX512},
    {"neon", CPU_ISA_BASELINE},
};

static _Atomic enum cpu_isa cap = CPU_ISA_AVX512;

static enum cpu_isa best_of_processor(void) {
#ifdef __x86_64__
    // Every processor with AVX2 and FMA also has F16C and BMI.
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
        !__builtin_cpu_supports("bmi2")) {
        return CPU_ISA_BASELINE;
    }
    bool has_avx512 = __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
                      __builtin_cpu_supports("avx512vl");
    return has_avx512 ? CPU_ISA_AVX512 : CPU_ISA_AVX2;
#else
    return CPU_ISA_BASELINE;
#endif
}

enum cpu_isa cpu_isa_current(void) {
    enum cpu_isa best = best_of_processor();
    enum cpu_isa highest = atomic_load_explicit(&cap, memory_order_relaxed);
    return MINIMUM(best, highest);
}

const char *cpu_isa_name(enum cpu_isa isa) {
    return names[isa].name;
}

bool cpu_isa_choose(pw_error *error) {
    const char *wanted = getenv("PEWTER_ISA");
    if (!wanted || !*wanted) {
        cap = CPU_ISA_AVX512;
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (strcmp(wanted, names[i].name) == 0) {
            cap = names[i].isa;
            return true;
        }
    }
    return error_set(error, PW_STATUS_INVALID, "unknown-instruction-set",
                     "PEWTER_ISA is '%s'; set it to avx512, avx2, neon or baseline", wanted);
}
