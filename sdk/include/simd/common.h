// Functions that work on each element, and reductions. The `fast` forms are the precise ones.
#pragma once

#include <simd/logic.h>

// Of a number and a NaN, the minimum and the maximum are the number.
#define PW_SIMD_DEFINE(n, element, mask)                                                      \
    PW_SIMD_FUNCTION simd_##element##n simd_min(simd_##element##n x, simd_##element##n y) {   \
        return __builtin_elementwise_min(x, y);                                               \
    }                                                                                         \
    PW_SIMD_FUNCTION simd_##element##n simd_max(simd_##element##n x, simd_##element##n y) {   \
        return __builtin_elementwise_max(x, y);                                               \
    }                                                                                         \
    PW_SIMD_FUNCTION simd_##element##n simd_clamp(simd_##element##n x, simd_##element##n low, \
                                                  simd_##element##n high) {                   \
        return simd_min(simd_max(x, low), high);                                              \
    }
PW_SIMD_INTEGERS(PW_SIMD_DEFINE)
PW_SIMD_HALVES(PW_SIMD_DEFINE)
PW_SIMD_REALS_AND_SCALARS(PW_SIMD_DEFINE)
#undef PW_SIMD_DEFINE

#define PW_SIMD_DEFINE(n, element, mask)                               \
    PW_SIMD_FUNCTION simd_##element##n simd_abs(simd_##element##n x) { \
        return __builtin_elementwise_abs(x);                           \
    }
PW_SIMD_SIGNED(PW_SIMD_DEFINE)
PW_SIMD_HALVES(PW_SIMD_DEFINE)
PW_SIMD_REALS_AND_SCALARS(PW_SIMD_DEFINE)
#undef PW_SIMD_DEFINE

#define PW_SIMD_DEFINE(n, element, mask)                                      \
    PW_SIMD_FUNCTION simd_##element##1 simd_reduce_add(simd_##element##n x) { \
        simd_##element##1 sum = x[0];                                         \
        PW_SIMD_FOR(i, n - 1) {                                               \
            sum += x[i + 1];                                                  \
        }                                                                     \
        return sum;                                                           \
    }                                                                         \
    PW_SIMD_FUNCTION simd_##element##1 simd_reduce_min(simd_##element##n x) { \
        return __builtin_reduce_min(x);                                       \
    }                                                                         \
    PW_SIMD_FUNCTION simd_##element##1 simd_reduce_max(simd_##element##n x) { \
        return __builtin_reduce_max(x);                                       \
    }
PW_SIMD_VECTOR_TYPES(PW_SIMD_DEFINE)
#undef PW_SIMD_DEFINE

// The largest numbers below 1.
#define PW_SIMD_BELOW_ONE_float 0x1.fffffep-1f
#define PW_SIMD_BELOW_ONE_double 0x1.fffffffffffffp-1

#define PW_SIMD_DEFINE(element)                                                                 \
    PW_SIMD_FUNCTION simd_##element##1 simd_sign(simd_##element##1 x) {                         \
        return x > 0 ? 1 : x < 0 ? -1 : 0;                                                      \
    }                                                                                           \
    PW_SIMD_FUNCTION simd_##element##1 simd_step(simd_##element##1 edge, simd_##element##1 x) { \
        return x < edge ? 0 : 1;                                                                \
    }
PW_SIMD_DEFINE(float)
PW_SIMD_DEFINE(double)
#undef PW_SIMD_DEFINE

#define PW_SIMD_DEFINE(n, element, mask)                                                        \
    PW_SIMD_FUNCTION simd_##element##n simd_sign(simd_##element##n x) {                         \
        PW_SIMD_FOR(i, n) {                                                                     \
            x[i] = simd_sign(x[i]);                                                             \
        }                                                                                       \
        return x;                                                                               \
    }                                                                                           \
    PW_SIMD_FUNCTION simd_##element##n simd_step(simd_##element##n edge, simd_##element##n x) { \
        PW_SIMD_FOR(i, n) {                                                                     \
            x[i] = simd_step(edge[i], x[i]);                                                    \
        }                                                                                       \
        return x;                                                                               \
    }
PW_SIMD_REALS(PW_SIMD_DEFINE)
#undef PW_SIMD_DEFINE

#define PW_SIMD_DEFINE(n, element, mask)                                                      \
    PW_SIMD_FUNCTION simd_##element##n simd_mix(simd_##element##n x, simd_##element##n y,     \
                                                simd_##element##n t) {                        \
        return x + t * (y - x);                                                               \
    }                                                                                         \
    PW_SIMD_FUNCTION simd_##element##n simd_muladd(simd_##element##n x, simd_##element##n y,  \
                                                   simd_##element##n z) {                     \
        return x * y + z;                                                                     \
    }                                                                                         \
    PW_SIMD_FUNCTION simd_##element##n simd_recip(simd_##element##n x) {                      \
        return 1 / x;                                                                         \
    }                                                                                         \
    PW_SIMD_FUNCTION simd_##element##n simd_rsqrt(simd_##element##n x) {                      \
        return 1 / __builtin_elementwise_sqrt(x);                                             \
    }                                                                                         \
    PW_SIMD_FUNCTION simd_##element##n simd_fract(simd_##element##n x) {                      \
        return simd_min(x - __builtin_elementwise_floor(x),                                   \
                        (simd_##element##n)PW_SIMD_BELOW_ONE_##element);                      \
    }                                                                                         \
    PW_SIMD_FUNCTION simd_##element##n simd_smoothstep(                                       \
        simd_##element##n low, simd_##element##n high, simd_##element##n x) {                 \
        simd_##element##n t =                                                                 \
            simd_clamp((x - low) / (high - low), (simd_##element##n)0, (simd_##element##n)1); \
        return t * t * (3 - 2 * t);                                                           \
    }
PW_SIMD_REALS_AND_SCALARS(PW_SIMD_DEFINE)
#undef PW_SIMD_DEFINE

#define simd_lerp simd_mix
#define vector_abs simd_abs
#define vector_min simd_min
#define vector_max simd_max
#define vector_clamp simd_clamp
#define vector_sign simd_sign
#define vector_mix simd_mix
#define vector_recip simd_recip
#define vector_rsqrt simd_rsqrt
#define vector_fract simd_fract
#define vector_step simd_step
#define vector_smoothstep simd_smoothstep
#define vector_reduce_add simd_reduce_add
#define vector_reduce_min simd_reduce_min
#define vector_reduce_max simd_reduce_max
#define simd_precise_recip simd_recip
#define simd_fast_recip simd_recip
#define vector_precise_recip simd_recip
#define vector_fast_recip simd_recip
#define simd_precise_rsqrt simd_rsqrt
#define simd_fast_rsqrt simd_rsqrt
#define vector_precise_rsqrt simd_rsqrt
#define vector_fast_rsqrt simd_rsqrt

#ifdef __cplusplus
extern "C++" {
namespace simd {
PW_SIMD_EXPORT(abs)
PW_SIMD_EXPORT(min)
PW_SIMD_EXPORT(max)
PW_SIMD_EXPORT(clamp)
PW_SIMD_EXPORT(sign)
PW_SIMD_EXPORT(mix)
PW_SIMD_EXPORT(recip)
PW_SIMD_EXPORT(rsqrt)
PW_SIMD_EXPORT(fract)
PW_SIMD_EXPORT(step)
PW_SIMD_EXPORT(smoothstep)
PW_SIMD_EXPORT(reduce_add)
PW_SIMD_EXPORT(reduce_min)
PW_SIMD_EXPORT(reduce_max)
PW_SIMD_EXPORT(muladd)
PW_SIMD_FORWARD(lerp, simd_mix)
namespace precise {
using simd::recip;
using simd::rsqrt;
} // namespace precise
namespace fast {
using simd::recip;
using simd::rsqrt;
} // namespace fast
} // namespace simd
}
#endif
