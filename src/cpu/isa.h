// Which instruction set the CPU device uses, for generated code and for its own SIMD routines.
//
// A file named *_simd.c is compiled once for each set. It gives what it exports a name for that
// set, and ordinary code picks among them:
//
//     void CPU_SIMD_NAME(fill)(float *out) { ... }    // in fill_simd.c
//     CPU_SIMD_DECLARE(void, fill, (float *out));     // in a header
//     CPU_SIMD_SELECT(fill)(out);                     // anywhere
#pragma once

#include "base/error.h"

enum cpu_isa {
    CPU_ISA_BASELINE, // What every processor of the architecture has: SSE2, or NEON.
    CPU_ISA_AVX2,     // All of x86-64-v3: also FMA, F16C, BMI, BMI2, LZCNT and MOVBE.
    CPU_ISA_AVX512,   // All of x86-64-v4: F, BW, CD, DQ and VL.
};

#ifdef __x86_64__
struct cpu_features {
    uint32_t basic;       // ECX of CPUID leaf 1.
    uint32_t structured;  // EBX of leaf 7.
    uint32_t extended;    // ECX of leaf 0x80000001.
    uint32_t saved_state; // XCR0: the registers that the system keeps for each thread.
};

// The best set for a processor with those features.
enum cpu_isa cpu_isa_for(struct cpu_features features);
#endif

// The best that the processor and the build have, capped by what `cpu_isa_choose` last read.
enum cpu_isa cpu_isa_current(void);
const char *cpu_isa_name(enum cpu_isa isa);

// Reads PEWTER_ISA, and fails if it names no instruction set. Called when a device is created.
bool cpu_isa_choose(pw_error *error);

#ifndef CPU_SIMD_ISA
#define CPU_SIMD_ISA baseline
#endif
#define CPU_SIMD_JOIN(name, isa) name##_##isa
#define CPU_SIMD_EXPAND(name, isa) CPU_SIMD_JOIN(name, isa)
#define CPU_SIMD_NAME(name) CPU_SIMD_EXPAND(name, CPU_SIMD_ISA)

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are parts of declarations.
#define CPU_SIMD_DECLARE(type, name, parameters) \
    type name##_baseline parameters;             \
    type name##_avx2 parameters;                 \
    type name##_avx512 parameters
// NOLINTEND(bugprone-macro-parentheses)

// CMake's PEWTER_HIGHEST_ISA can leave the higher sets out of a build.
#if !defined(__x86_64__) || defined(CPU_WITHOUT_AVX2)
#define CPU_HIGHEST_BUILT_ISA CPU_ISA_BASELINE
#define CPU_SIMD_SELECT(name) name##_baseline
#elif defined(CPU_WITHOUT_AVX512)
#define CPU_HIGHEST_BUILT_ISA CPU_ISA_AVX2
#define CPU_SIMD_SELECT(name) (cpu_isa_current() == CPU_ISA_AVX2 ? name##_avx2 : name##_baseline)
#else
#define CPU_HIGHEST_BUILT_ISA CPU_ISA_AVX512
#define CPU_SIMD_SELECT(name)                            \
    (cpu_isa_current() == CPU_ISA_AVX512 ? name##_avx512 \
     : cpu_isa_current() == CPU_ISA_AVX2 ? name##_avx2   \
                                         : name##_baseline)
#endif
