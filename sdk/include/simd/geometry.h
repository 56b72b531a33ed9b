// Lengths, products and directions. The `fast` forms are the precise ones.
#pragma once

#include <simd/common.h>

#define PW_SIMD_DEFINE(n, element, mask)                                                           \
    PW_SIMD_FUNCTION simd_##element##1 simd_dot(simd_##element##n x, simd_##element##n y) {        \
        return simd_reduce_add(x * y);                                                             \
    }                                                                                              \
    PW_SIMD_FUNCTION simd_##element##1 simd_length_squared(simd_##element##n x) {                  \
        return simd_dot(x, x);                                                                     \
    }                                                                                              \
    PW_SIMD_FUNCTION simd_##element##1 simd_length(simd_##element##n x) {                          \
        return __builtin_elementwise_sqrt(simd_length_squared(x));                                 \
    }                                                                                              \
    PW_SIMD_FUNCTION simd_##element##1 simd_distance_squared(simd_##element##n x,                  \
                                                             simd_##element##n y) {                \
        return simd_length_squared(x - y);                                                         \
    }                                                                                              \
    PW_SIMD_FUNCTION simd_##element##1 simd_distance(simd_##element##n x, simd_##element##n y) {   \
        return simd_length(x - y);                                                                 \
    }                                                                                              \
    PW_SIMD_FUNCTION simd_##element##1 simd_norm_one(simd_##element##n x) {                        \
        return simd_reduce_add(simd_abs(x));                                                       \
    }                                                                                              \
    PW_SIMD_FUNCTION simd_##element##1 simd_norm_inf(simd_##element##n x) {                        \
        return simd_reduce_max(simd_abs(x));                                                       \
    }                                                                                              \
    PW_SIMD_FUNCTION simd_##element##n simd_normalize(simd_##element##n x) {                       \
        return x / simd_length(x);                                                                 \
    }                                                                                              \
    PW_SIMD_FUNCTION simd_##element##n simd_project(simd_##element##n x, simd_##element##n onto) { \
        return simd_dot(x, onto) / simd_dot(onto, onto) * onto;                                    \
    }                                                                                              \
    PW_SIMD_FUNCTION simd_##element##n simd_reflect(simd_##element##n x,                           \
                                                    simd_##element##n normal) {                    \
        return x - 2 * simd_dot(x, normal) * normal;                                               \
    }                                                                                              \
    PW_SIMD_FUNCTION simd_##element##n simd_refract(simd_##element##n x, simd_##element##n normal, \
                                                    simd_##element##1 eta) {                       \
        simd_##element##1 cosine = simd_dot(x, normal);                                            \
        simd_##element##1 k = 1 - eta * eta * (1 - cosine * cosine);                               \
        return k < 0 ? (simd_##element##n)0                                                        \
                     : eta * x - (eta * cosine + __builtin_elementwise_sqrt(k)) * normal;          \
    }
PW_SIMD_REALS(PW_SIMD_DEFINE)
#undef PW_SIMD_DEFINE

#define PW_SIMD_DEFINE(element)                                                               \
    PW_SIMD_FUNCTION simd_##element##3 simd_cross(simd_##element##3 x, simd_##element##3 y) { \
        return x.yzx * y.zxy - x.zxy * y.yzx;                                                 \
    }                                                                                         \
    PW_SIMD_FUNCTION simd_##element##3 simd_cross(simd_##element##2 x, simd_##element##2 y) { \
        simd_##element##3 result = {0, 0, x.x * y.y - x.y * y.x};                             \
        return result;                                                                        \
    }
PW_SIMD_DEFINE(float)
PW_SIMD_DEFINE(double)
#undef PW_SIMD_DEFINE

#define vector_dot simd_dot
#define vector_project simd_project
#define vector_length simd_length
#define vector_length_squared simd_length_squared
#define vector_norm_one simd_norm_one
#define vector_norm_inf simd_norm_inf
#define vector_distance simd_distance
#define vector_distance_squared simd_distance_squared
#define vector_normalize simd_normalize
#define vector_cross simd_cross
#define vector_reflect simd_reflect
#define vector_refract simd_refract
#define simd_precise_project simd_project
#define simd_fast_project simd_project
#define vector_precise_project simd_project
#define vector_fast_project simd_project
#define simd_precise_length simd_length
#define simd_fast_length simd_length
#define vector_precise_length simd_length
#define vector_fast_length simd_length
#define simd_precise_distance simd_distance
#define simd_fast_distance simd_distance
#define vector_precise_distance simd_distance
#define vector_fast_distance simd_distance
#define simd_precise_normalize simd_normalize
#define simd_fast_normalize simd_normalize
#define vector_precise_normalize simd_normalize
#define vector_fast_normalize simd_normalize

#ifdef __cplusplus
extern "C++" {
namespace simd {
PW_SIMD_EXPORT(dot)
PW_SIMD_EXPORT(project)
PW_SIMD_EXPORT(length)
PW_SIMD_EXPORT(length_squared)
PW_SIMD_EXPORT(norm_one)
PW_SIMD_EXPORT(norm_inf)
PW_SIMD_EXPORT(distance)
PW_SIMD_EXPORT(distance_squared)
PW_SIMD_EXPORT(normalize)
PW_SIMD_EXPORT(cross)
PW_SIMD_EXPORT(reflect)
PW_SIMD_EXPORT(refract)
namespace precise {
using simd::distance;
using simd::length;
using simd::normalize;
using simd::project;
} // namespace precise
namespace fast {
using simd::distance;
using simd::length;
using simd::normalize;
using simd::project;
} // namespace fast
} // namespace simd
}
#endif
