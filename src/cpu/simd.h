// Vectors as wide as the instruction set of the *_simd.c file that includes this, and the few
// operations on them that C's operators lack. Each gives the same bits at every width.
#pragma once

#include "base/numbers/floats.h"
#include "cpu/isa.h"

// A file whose data comes in groups of eight defines SIMD_AT_MOST_8_LANES before it includes this.
#if defined(__AVX512F__) && !defined(SIMD_AT_MOST_8_LANES)
#define SIMD_WIDTH 16
#define SIMD_EACH(lane)                                                                       \
    lane(0), lane(1), lane(2), lane(3), lane(4), lane(5), lane(6), lane(7), lane(8), lane(9), \
        lane(10), lane(11), lane(12), lane(13), lane(14), lane(15)
#elif defined(__AVX2__)
#define SIMD_WIDTH 8
#define SIMD_EACH(lane) lane(0), lane(1), lane(2), lane(3), lane(4), lane(5), lane(6), lane(7)
#else
#define SIMD_WIDTH 4
#define SIMD_EACH(lane) lane(0), lane(1), lane(2), lane(3)
#endif
#if SIMD_WIDTH > 4
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

// Forced inlining is what specialises a routine. It also takes most of the build's time, so it is
// left out where speed is not the point.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) || \
    (defined(__x86_64__) && SIMD_WIDTH == 4)
#define SIMD_INLINE static inline
#else
#define SIMD_INLINE static inline __attribute__((always_inline))
#endif
#define SIMD_UNROLL _Pragma("GCC unroll 16")
#define SIMD_ALL_LANES ((1U << SIMD_WIDTH) - 1)

// A comparison gives a `simd_int` that is all ones where it holds: a mask.
typedef float simd_float __attribute__((vector_size(SIMD_WIDTH * 4)));
typedef int32_t simd_int __attribute__((vector_size(SIMD_WIDTH * 4)));
typedef uint32_t simd_uint __attribute__((vector_size(SIMD_WIDTH * 4)));

// Lane i of the result is lane `source(i)` of `a` followed by `b`. `source` is a macro.
#define SIMD_SHUFFLE(a, b, source) __builtin_shufflevector(a, b, SIMD_EACH(source))
#define SIMD_SAME_LANE(lane) (lane)
#define SIMD_LANE_NUMBERS ((simd_int){SIMD_EACH(SIMD_SAME_LANE)})

// An operation uses an intrinsic where the instruction set has one, and otherwise works lane by
// lane.
#if SIMD_WIDTH == 16
#define SIMD_INTRINSIC(name) _mm512_##name
typedef __m512i simd_register;
#elif SIMD_WIDTH == 8
#define SIMD_INTRINSIC(name) _mm256_##name
typedef __m256i simd_register;
#endif

SIMD_INLINE simd_int simd_splat(int32_t value) {
    return value + (simd_int){0};
}

SIMD_INLINE simd_float simd_splat_float(float value) {
    return value - (simd_float){0}; // Subtraction keeps a negative zero.
}

SIMD_INLINE simd_int simd_load(const void *from) {
    simd_int value;
    memcpy(&value, from, sizeof value);
    return value;
}

SIMD_INLINE void simd_store(void *to, simd_int value) {
    memcpy(to, &value, sizeof value);
}

SIMD_INLINE simd_int simd_select(simd_int mask, simd_int if_set, simd_int if_clear) {
#if SIMD_WIDTH == 16
    return (simd_int)_mm512_ternarylogic_epi32((simd_register)mask, (simd_register)if_set,
                                               (simd_register)if_clear, 0xca);
#else
    return (mask & if_set) | (~mask & if_clear);
#endif
}

SIMD_INLINE simd_float simd_select_float(simd_int mask, simd_float if_set, simd_float if_clear) {
    return (simd_float)simd_select(mask, (simd_int)if_set, (simd_int)if_clear);
}

// Packs the sign bit of each lane, with lane 0 in the lowest bit.
SIMD_INLINE uint32_t simd_mask_to_bits(simd_int mask) {
#if SIMD_WIDTH == 16
    return _mm512_movepi32_mask((simd_register)mask);
#elif SIMD_WIDTH == 8
    return (uint32_t)_mm256_movemask_ps((simd_float)mask);
#elif defined(__aarch64__)
    return (uint32_t)vaddvq_s32((mask >> 31) & (simd_int){1, 2, 4, 8});
#else
    simd_int bits = (mask >> 31) & (simd_int){1, 2, 4, 8};
    return (uint32_t)(bits[0] | bits[1] | bits[2] | bits[3]);
#endif
}

SIMD_INLINE simd_int simd_mask_from_bits(uint32_t bits) {
    return (simd_splat((int32_t)bits) & (simd_splat(1) << SIMD_LANE_NUMBERS)) != 0;
}

SIMD_INLINE bool simd_any(simd_int mask) {
    return simd_mask_to_bits(mask) != 0;
}

// These comparisons give one bit for each lane, which is how AVX-512 keeps masks anyway.
SIMD_INLINE uint32_t simd_less_bits(simd_float a, simd_float b) {
#if SIMD_WIDTH == 16
    return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ);
#else
    return simd_mask_to_bits(a < b);
#endif
}

SIMD_INLINE uint32_t simd_at_most_bits(simd_float a, simd_float b) {
#if SIMD_WIDTH == 16
    return _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ);
#else
    return simd_mask_to_bits(a <= b);
#endif
}

// On AVX-512 a comparison gives bits, and the compiler would turn them into a vector and back.
SIMD_INLINE bool simd_all_equal(simd_int a, simd_int b) {
#if SIMD_WIDTH == 16
    return _mm512_cmpneq_epi32_mask((simd_register)a, (simd_register)b) == 0;
#else
    return !simd_any(a != b);
#endif
}

// Compares the lanes as unsigned numbers.
SIMD_INLINE bool simd_all_below(simd_int values, simd_int limits) {
#if SIMD_WIDTH == 16
    return _mm512_cmpge_epu32_mask((simd_register)values, (simd_register)limits) == 0;
#else
    return !simd_any((simd_uint)values >= (simd_uint)limits);
#endif
}

SIMD_INLINE simd_float simd_to_float(simd_int value) {
    return __builtin_convertvector(value, simd_float);
}

// Rounds towards zero. The value must fit in an int32_t, since instruction sets disagree on what
// happens otherwise.
SIMD_INLINE simd_int simd_to_int(simd_float value) {
    return __builtin_convertvector(value, simd_int);
}

SIMD_INLINE simd_float simd_absolute(simd_float value) {
    return (simd_float)((simd_int)value & INT32_MAX);
}

SIMD_INLINE simd_int simd_is_nan(simd_float value) {
    return value != value; // NOLINT(misc-redundant-expression)
}

// The float versions give `b` if either is NaN.
#if SIMD_WIDTH > 4

SIMD_INLINE simd_float simd_minimum_float(simd_float a, simd_float b) {
    return SIMD_INTRINSIC(min_ps)(a, b);
}

SIMD_INLINE simd_float simd_maximum_float(simd_float a, simd_float b) {
    return SIMD_INTRINSIC(max_ps)(a, b);
}

SIMD_INLINE simd_int simd_minimum(simd_int a, simd_int b) {
    return (simd_int)SIMD_INTRINSIC(min_epi32)((simd_register)a, (simd_register)b);
}

SIMD_INLINE simd_int simd_maximum(simd_int a, simd_int b) {
    return (simd_int)SIMD_INTRINSIC(max_epi32)((simd_register)a, (simd_register)b);
}

SIMD_INLINE simd_float simd_multiply_add(simd_float a, simd_float b, simd_float c) {
    return SIMD_INTRINSIC(fmadd_ps)(a, b, c);
}

SIMD_INLINE simd_float simd_square_root(simd_float value) {
    return SIMD_INTRINSIC(sqrt_ps)(value);
}

SIMD_INLINE simd_float simd_floor(simd_float value) {
    return SIMD_INTRINSIC(floor_ps)(value);
}

// Rounds to nearest, ties to even. The value must fit in an int32_t.
SIMD_INLINE simd_int simd_round_to_int(simd_float value) {
    return (simd_int)SIMD_INTRINSIC(cvtps_epi32)(value);
}

// Each lane's two signed 16-bit halves in `a` times those in `b`, summed.
SIMD_INLINE simd_int simd_dot_halves(simd_int a, simd_int b) {
    return (simd_int)SIMD_INTRINSIC(madd_epi16)((simd_register)a, (simd_register)b);
}

#elif defined(__aarch64__)

#include "cpu/simd_neon.h"

#else

SIMD_INLINE simd_float simd_minimum_float(simd_float a, simd_float b) {
    return simd_select_float(a < b, a, b);
}

SIMD_INLINE simd_float simd_maximum_float(simd_float a, simd_float b) {
    return simd_select_float(a > b, a, b);
}

SIMD_INLINE simd_int simd_minimum(simd_int a, simd_int b) {
    return simd_select(a < b, a, b);
}

SIMD_INLINE simd_int simd_maximum(simd_int a, simd_int b) {
    return simd_select(a > b, a, b);
}

SIMD_INLINE simd_float simd_multiply_add(simd_float a, simd_float b, simd_float c) {
    for (int lane = 0; lane < SIMD_WIDTH; lane++) {
        a[lane] = __builtin_fmaf(a[lane], b[lane], c[lane]);
    }
    return a;
}

SIMD_INLINE simd_float simd_square_root(simd_float value) {
    for (int lane = 0; lane < SIMD_WIDTH; lane++) {
        value[lane] = __builtin_sqrtf(value[lane]);
    }
    return value;
}

SIMD_INLINE simd_float simd_floor(simd_float value) {
    for (int lane = 0; lane < SIMD_WIDTH; lane++) {
        value[lane] = __builtin_floorf(value[lane]);
    }
    return value;
}

SIMD_INLINE simd_int simd_round_to_int(simd_float value) {
    for (int lane = 0; lane < SIMD_WIDTH; lane++) {
        value[lane] = __builtin_rintf(value[lane]);
    }
    return simd_to_int(value);
}

SIMD_INLINE simd_int simd_dot_halves(simd_int a, simd_int b) {
    simd_int low_a = (simd_int)((simd_uint)a << 16) >> 16;
    simd_int low_b = (simd_int)((simd_uint)b << 16) >> 16;
    return low_a * low_b + (a >> 16) * (b >> 16);
}

#endif

// NaN gives `low`.
SIMD_INLINE simd_float simd_clamp_float(simd_float value, float low, float high) {
    simd_float raised = simd_maximum_float(value, simd_splat_float(low));
    return simd_minimum_float(raised, simd_splat_float(high));
}

// The value must fit in an int32_t.
SIMD_INLINE simd_int simd_floor_to_int(simd_float value) {
#if SIMD_WIDTH == 16
    return (simd_int)_mm512_cvt_roundps_epi32(value, _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC);
#elif defined(__aarch64__)
    return vcvtmq_s32_f32(value);
#else
    return simd_to_int(simd_floor(value));
#endif
}

SIMD_INLINE simd_int simd_clamp(simd_int value, simd_int low, simd_int high) {
    return simd_minimum(simd_maximum(value, low), high);
}

// Converts the 16-bit float in the low or the high half of each lane. Calls for both halves of a
// vector share one shuffle.
SIMD_INLINE simd_float simd_from_half(simd_int bits, bool is_high) {
#if SIMD_WIDTH == 16
#define HALF_SOURCES(lane) (((lane) % 8 * 4 + (lane) / 8) * 0x10001 + 0x20000)
    __m512i sorted = _mm512_permutexvar_epi16((simd_register)(simd_int){SIMD_EACH(HALF_SOURCES)},
                                              (simd_register)bits);
    return _mm512_cvtph_ps(is_high ? _mm512_extracti64x4_epi64(sorted, 1)
                                   : _mm512_castsi512_si256(sorted));
#elif SIMD_WIDTH == 8
    __m256i sources = _mm256_setr_epi64x(0x0d0c090805040100, 0x0f0e0b0a07060302, 0x0d0c090805040100,
                                         0x0f0e0b0a07060302);
    __m256i sorted = _mm256_permute4x64_epi64(_mm256_shuffle_epi8((__m256i)bits, sources), 0xd8);
    return _mm256_cvtph_ps(is_high ? _mm256_extracti128_si256(sorted, 1)
                                   : _mm256_castsi256_si128(sorted));
#elif defined(__aarch64__)
    return neon_from_halves(vmovn_u32((simd_uint)bits >> (is_high ? 16 : 0)));
#else
    simd_float value;
    for (int lane = 0; lane < SIMD_WIDTH; lane++) {
        value[lane] = half_to_float((uint16_t)(bits[lane] >> (is_high ? 16 : 0)));
    }
    return value;
#endif
}

SIMD_INLINE simd_int simd_to_half(simd_float value) {
#if SIMD_WIDTH > 4
    return (simd_int)SIMD_INTRINSIC(cvtepu16_epi32)(SIMD_INTRINSIC(cvtps_ph)(value, 0));
#elif defined(__aarch64__)
    return (simd_int)vmovl_u16(neon_to_halves(value));
#else
    simd_int bits;
    for (int lane = 0; lane < SIMD_WIDTH; lane++) {
        bits[lane] = half_from_float(value[lane]);
    }
    return bits;
#endif
}

// The 32-bit element `index` of `table`, for each lane.
SIMD_INLINE simd_int simd_gather(const void *table, simd_int index) {
#if SIMD_WIDTH == 16
    return (simd_int)_mm512_i32gather_epi32((simd_register)index, table, 4);
#elif SIMD_WIDTH == 8
    return (simd_int)_mm256_i32gather_epi32(table, (simd_register)index, 4);
#else
    int32_t elements[SIMD_WIDTH];
    for (int lane = 0; lane < SIMD_WIDTH; lane++) {
        memcpy(&elements[lane], (const char *)table + (ptrdiff_t)index[lane] * 4, 4);
    }
    return simd_load(elements);
#endif
}
