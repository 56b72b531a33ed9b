// The C library's functions on each element: sin(v) in C, through <tgmath.h>, and simd::sin(v).
#pragma once

#include <simd/vector_types.h>

#ifdef __cplusplus
extern "C++" {
#include <cmath>
}
#else
#include <tgmath.h>

// <tgmath.h> asks this for the type in which to work, and then calls __tg_NAME.
#define PW_SIMD_DEFINE(n, element, mask) \
    static simd_##element##n SIMD_OVERLOAD __tg_promote(simd_##element##n);
PW_SIMD_REALS(PW_SIMD_DEFINE)
#undef PW_SIMD_DEFINE
#endif

// clang-format off
#define PW_SIMD_UNARY(X, ...) \
    X(acos, __VA_ARGS__) X(asin, __VA_ARGS__) X(atan, __VA_ARGS__) X(cos, __VA_ARGS__) \
    X(sin, __VA_ARGS__) X(tan, __VA_ARGS__) X(acosh, __VA_ARGS__) X(asinh, __VA_ARGS__) \
    X(atanh, __VA_ARGS__) X(cosh, __VA_ARGS__) X(sinh, __VA_ARGS__) X(tanh, __VA_ARGS__) \
    X(exp, __VA_ARGS__) X(exp2, __VA_ARGS__) X(expm1, __VA_ARGS__) X(log, __VA_ARGS__) \
    X(log2, __VA_ARGS__) X(log10, __VA_ARGS__) X(log1p, __VA_ARGS__) X(fabs, __VA_ARGS__) \
    X(cbrt, __VA_ARGS__) X(sqrt, __VA_ARGS__) X(erf, __VA_ARGS__) X(erfc, __VA_ARGS__) \
    X(tgamma, __VA_ARGS__) X(lgamma, __VA_ARGS__) X(ceil, __VA_ARGS__) X(floor, __VA_ARGS__) \
    X(rint, __VA_ARGS__) X(round, __VA_ARGS__) X(trunc, __VA_ARGS__)
#define PW_SIMD_BINARY(X, ...) \
    X(atan2, __VA_ARGS__) X(hypot, __VA_ARGS__) X(pow, __VA_ARGS__) \
    X(fmod, __VA_ARGS__) X(remainder, __VA_ARGS__) X(copysign, __VA_ARGS__) \
    X(nextafter, __VA_ARGS__) X(fdim, __VA_ARGS__) X(fmax, __VA_ARGS__) \
    X(fmin, __VA_ARGS__)
// clang-format on

#define PW_SIMD_SCALAR_float(name) __builtin_##name##f
#define PW_SIMD_SCALAR_double(name) __builtin_##name

#ifdef __cplusplus
#define PW_SIMD_MATH(name) name
extern "C++" {
namespace simd {
#define PW_SIMD_DEFINE(name, unused) using std::name;
PW_SIMD_UNARY(PW_SIMD_DEFINE, )
PW_SIMD_BINARY(PW_SIMD_DEFINE, )
PW_SIMD_DEFINE(fma, )
#undef PW_SIMD_DEFINE
#else
#define PW_SIMD_MATH(name) __tg_##name
#endif

#define PW_SIMD_DEFINE_UNARY(name, n, element)                                   \
    PW_SIMD_FUNCTION simd_##element##n PW_SIMD_MATH(name)(simd_##element##n x) { \
        PW_SIMD_FOR(i, n) {                                                      \
            x[i] = PW_SIMD_SCALAR_##element(name)(x[i]);                         \
        }                                                                        \
        return x;                                                                \
    }
#define PW_SIMD_DEFINE_BINARY(name, n, element)                                  \
    PW_SIMD_FUNCTION simd_##element##n PW_SIMD_MATH(name)(simd_##element##n x,   \
                                                          simd_##element##n y) { \
        PW_SIMD_FOR(i, n) {                                                      \
            x[i] = PW_SIMD_SCALAR_##element(name)(x[i], y[i]);                   \
        }                                                                        \
        return x;                                                                \
    }
#define PW_SIMD_DEFINE(n, element, mask)                                                           \
    PW_SIMD_UNARY(PW_SIMD_DEFINE_UNARY, n, element)                                                \
    PW_SIMD_BINARY(PW_SIMD_DEFINE_BINARY, n, element)                                              \
    PW_SIMD_FUNCTION simd_##element##n PW_SIMD_MATH(fma)(simd_##element##n x, simd_##element##n y, \
                                                         simd_##element##n z) {                    \
        return __builtin_elementwise_fma(x, y, z);                                                 \
    }
PW_SIMD_REALS(PW_SIMD_DEFINE)
#undef PW_SIMD_DEFINE

#ifdef __cplusplus
} // namespace simd
}
#endif
