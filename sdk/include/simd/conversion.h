// simd_float(v) and its kin convert each element as a cast does. The `_sat` forms clamp it to the
// range of the result first, and give 0 for a NaN.
#pragma once

#include <simd/vector_types.h>

// X(length, from, to), for each type that has that length.
#define PW_SIMD_FROM_NARROW(n, X, to) \
    X(n, char, to)                    \
    X(n, uchar, to)                   \
    X(n, short, to) X(n, ushort, to) X(n, int, to) X(n, uint, to) X(n, half, to) X(n, float, to)
#define PW_SIMD_FROM_ANY(n, X, to) \
    PW_SIMD_FROM_NARROW(n, X, to) X(n, long, to) X(n, ulong, to) X(n, double, to)
#define PW_SIMD_TO_WIDE(X, to) PW_SIMD_TO_8(PW_SIMD_FROM_ANY, X, to)
#define PW_SIMD_TO_NARROW(X, to) PW_SIMD_TO_WIDE(X, to) PW_SIMD_FROM_NARROW(16, X, to)
#define PW_SIMD_TO_INTEGERS(X)   \
    PW_SIMD_TO_NARROW(X, char)   \
    PW_SIMD_TO_NARROW(X, uchar)  \
    PW_SIMD_TO_NARROW(X, short)  \
    PW_SIMD_TO_NARROW(X, ushort) \
    PW_SIMD_TO_NARROW(X, int)    \
    PW_SIMD_TO_NARROW(X, uint)   \
    PW_SIMD_TO_WIDE(X, long)     \
    PW_SIMD_TO_WIDE(X, ulong)

#define PW_SIMD_DEFINE(n, element, to)                             \
    PW_SIMD_FUNCTION simd_##to##n simd_##to(simd_##element##n x) { \
        return __builtin_convertvector(x, simd_##to##n);           \
    }
PW_SIMD_TO_INTEGERS(PW_SIMD_DEFINE)
PW_SIMD_TO_NARROW(PW_SIMD_DEFINE, half)
PW_SIMD_TO_NARROW(PW_SIMD_DEFINE, float)
PW_SIMD_TO_WIDE(PW_SIMD_DEFINE, double)
#undef PW_SIMD_DEFINE

// A long double holds every value of every element exactly.
#define PW_SIMD_DEFINE(element, low, high)                                                  \
    PW_SIMD_FUNCTION simd_##element##1 pw_simd_saturate_##element(long double x) {          \
        return x != x ? 0 : x < (low) ? (low) : x > (high) ? (high) : (simd_##element##1)x; \
    }
PW_SIMD_DEFINE(char, INT8_MIN, INT8_MAX)
PW_SIMD_DEFINE(uchar, 0, UINT8_MAX)
PW_SIMD_DEFINE(short, INT16_MIN, INT16_MAX)
PW_SIMD_DEFINE(ushort, 0, UINT16_MAX)
PW_SIMD_DEFINE(int, INT32_MIN, INT32_MAX)
PW_SIMD_DEFINE(uint, 0, UINT32_MAX)
PW_SIMD_DEFINE(long, INT64_MIN, INT64_MAX)
PW_SIMD_DEFINE(ulong, 0, UINT64_MAX)
#undef PW_SIMD_DEFINE

#define PW_SIMD_DEFINE(n, element, to)                                   \
    PW_SIMD_FUNCTION simd_##to##n simd_##to##_sat(simd_##element##n x) { \
        simd_##to##n result = {0};                                       \
        PW_SIMD_FOR(i, n) {                                              \
            result[i] = pw_simd_saturate_##to(x[i]);                     \
        }                                                                \
        return result;                                                   \
    }
PW_SIMD_TO_INTEGERS(PW_SIMD_DEFINE)
#undef PW_SIMD_DEFINE

// These round to the nearest, and a tie to even.
#define PW_SIMD_DEFINE(n, element, mask)                                     \
    PW_SIMD_FUNCTION simd_##mask##n simd_##mask##_rte(simd_##element##n x) { \
        return simd_##mask(__builtin_elementwise_roundeven(x));              \
    }
PW_SIMD_REALS(PW_SIMD_DEFINE)
#undef PW_SIMD_DEFINE

#define vector_char simd_char
#define vector_uchar simd_uchar
#define vector_short simd_short
#define vector_ushort simd_ushort
#define vector_int simd_int
#define vector_uint simd_uint
#define vector_long simd_long
#define vector_ulong simd_ulong
#define vector_float simd_float
#define vector_double simd_double
#define vector_char_sat simd_char_sat
#define vector_uchar_sat simd_uchar_sat
#define vector_short_sat simd_short_sat
#define vector_ushort_sat simd_ushort_sat
#define vector_int_sat simd_int_sat
#define vector_uint_sat simd_uint_sat
#define vector_long_sat simd_long_sat
#define vector_ulong_sat simd_ulong_sat

#ifdef __cplusplus
extern "C++" {
namespace simd {
template <typename Scalar, typename From>
inline Vector_t<Scalar, traits<From>::count> convert(From x) {
    return __builtin_convertvector(x, Vector_t<Scalar, traits<From>::count>);
}
} // namespace simd
}
#endif
