#include "cpu/isa.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#ifdef __x86_64__
#include <cpuid.h>
#endif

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

#ifdef __x86_64__
// What each set needs beyond the one before it. Generated code is built for the x86-64-v3 and
// x86-64-v4 levels of the System V ABI, and a virtual machine can hide any one of their features.
static const struct cpu_features needs[] = {
    [CPU_ISA_AVX2] =
        {
            .basic = bit_SSE3 | bit_SSSE3 | bit_FMA | bit_CMPXCHG16B | bit_SSE4_1 | bit_SSE4_2 |
                     bit_MOVBE | bit_POPCNT | bit_XSAVE | bit_OSXSAVE | bit_AVX | bit_F16C,
            .structured = bit_BMI | bit_AVX2 | bit_BMI2,
            .extended = bit_LAHF_LM | bit_LZCNT,
            .saved_state = 0x06, // XMM and YMM.
        },
    [CPU_ISA_AVX512] =
        {
            .structured = bit_AVX512F | bit_AVX512DQ | bit_AVX512CD | bit_AVX512BW | bit_AVX512VL,
            .saved_state = 0xe0, // The mask registers, and both parts of ZMM.
        },
};

static bool has_all(struct cpu_features present, struct cpu_features needed) {
    return !((needed.basic & ~present.basic) | (needed.structured & ~present.structured) |
             (needed.extended & ~present.extended) | (needed.saved_state & ~present.saved_state));
}

enum cpu_isa cpu_isa_for(struct cpu_features features) {
    if (!has_all(features, needs[CPU_ISA_AVX2])) {
        return CPU_ISA_BASELINE;
    }
    return has_all(features, needs[CPU_ISA_AVX512]) ? CPU_ISA_AVX512 : CPU_ISA_AVX2;
}

static enum cpu_isa best_of_processor(void) {
    struct cpu_features features = {0};
    uint32_t unused = 0;
    __get_cpuid(1, &unused, &unused, &features.basic, &unused);
    __get_cpuid_count(7, 0, &unused, &features.structured, &unused, &unused);
    __get_cpuid(0x80000001, &unused, &unused, &features.extended, &unused);
    if (features.basic & bit_OSXSAVE) {
        __asm__ volatile("xgetbv" : "=a"(features.saved_state), "=d"(unused) : "c"(0));
    }
    return cpu_isa_for(features);
}
#else
static enum cpu_isa best_of_processor(void) {
    return CPU_ISA_BASELINE;
}
#endif

enum cpu_isa cpu_isa_current(void) {
    // In a virtual machine CPUID takes microseconds, so its answer is kept.
    static atomic_int known = -1;
    int best = atomic_load_explicit(&known, memory_order_relaxed);
    if (best < 0) {
        best = (int)best_of_processor();
        best = MINIMUM(best, (int)CPU_HIGHEST_BUILT_ISA);
        atomic_store_explicit(&known, best, memory_order_relaxed);
    }
    enum cpu_isa highest = atomic_load_explicit(&cap, memory_order_relaxed);
    return MINIMUM((enum cpu_isa)best, highest);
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
    return error_set(error, RULE_UNKNOWN_INSTRUCTION_SET,
                     "PEWTER_ISA is '%s'; set it to avx512, avx2, neon or baseline", wanted);
}
