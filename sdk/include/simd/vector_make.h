// simd_make_float4 and its kin: a vector from its parts in order. From one part that is too short
// the rest is zero, and one that is too long is cut.
#pragma once

#include <simd/vector_types.h>

// A part's elements are copied as bytes, which treats a scalar and a vector alike.
#define PW_SIMD_PUT(part, at, count) \
    __builtin_memcpy((char *)&result + (at) * sizeof(result[0]), &part, (count) * sizeof(result[0]))

#define PW_SIMD_FROM_1(name, n, element, a)                            \
    PW_SIMD_FUNCTION simd_##element##n name(simd_##element##a first) { \
        simd_##element##n result = {0};                                \
        PW_SIMD_PUT(first, 0, a < n ? a : n);                          \
        return result;                                                 \
    }
#define PW_SIMD_FROM_2(name, n, element, a, b)                                                   \
    PW_SIMD_FUNCTION simd_##element##n name(simd_##element##a first, simd_##element##b second) { \
        simd_##element##n result = {0};                                                          \
        PW_SIMD_PUT(first, 0, a);                                                                \
        PW_SIMD_PUT(second, a, b);                                                               \
        return result;                                                                           \
    }
#define PW_SIMD_FROM_3(name, n, element, a, b, c)                                              \
    PW_SIMD_FUNCTION simd_##element##n name(simd_##element##a first, simd_##element##b second, \
                                            simd_##element##c third) {                         \
        simd_##element##n result = {0};                                                        \
        PW_SIMD_PUT(first, 0, a);                                                              \
        PW_SIMD_PUT(second, a, b);                                                             \
        PW_SIMD_PUT(third, a + b, c);                                                          \
        return result;                                                                         \
    }

#define PW_SIMD_PARTS_2(name, element) PW_SIMD_FROM_2(name, 2, element, 1, 1)
#define PW_SIMD_PARTS_3(name, element)        \
    PW_SIMD_FROM_3(name, 3, element, 1, 1, 1) \
    PW_SIMD_FROM_2(name, 3, element, 1, 2)    \
    PW_SIMD_FROM_2(name, 3, element, 2, 1)
#define PW_SIMD_PARTS_4(name, element)                                                  \
    PW_SIMD_FUNCTION simd_##element##4 name(simd_##element##1 x, simd_##element##1 y,   \
                                            simd_##element##1 z, simd_##element##1 w) { \
        simd_##element##4 result = {x, y, z, w};                                        \
        return result;                                                                  \
    }                                                                                   \
    PW_SIMD_FROM_3(name, 4, element, 1, 1, 2)                                           \
    PW_SIMD_FROM_3(name, 4, element, 1, 2, 1)                                           \
    PW_SIMD_FROM_3(name, 4, element, 2, 1, 1)                                           \
    PW_SIMD_FROM_2(name, 4, element, 1, 3)                                              \
    PW_SIMD_FROM_2(name, 4, element, 2, 2)                                              \
    PW_SIMD_FROM_2(name, 4, element, 3, 1)
#define PW_SIMD_PARTS_8(name, element) PW_SIMD_FROM_2(name, 8, element, 4, 4)
#define PW_SIMD_PARTS_16(name, element) PW_SIMD_FROM_2(name, 16, element, 8, 8)
#define PW_SIMD_PARTS_32(name, element) PW_SIMD_FROM_2(name, 32, element, 16, 16)
#define PW_SIMD_PARTS_64(name, element) PW_SIMD_FROM_2(name, 64, element, 32, 32)

#define PW_SIMD_RESIZE(name, n, element) \
    PW_SIMD_FROM_1(name, n, element, 1)  \
    PW_SIMD_FROM_1(name, n, element, 2)  \
    PW_SIMD_FROM_1(name, n, element, 3)  \
    PW_SIMD_FROM_1(name, n, element, 4)  \
    PW_SIMD_FROM_1(name, n, element, 8)

#define PW_SIMD_DEFINE(n, element, mask)               \
    PW_SIMD_PARTS_##n(simd_make_##element##n, element) \
        PW_SIMD_RESIZE(simd_make_##element##n, n, element)
PW_SIMD_VECTOR_TYPES(PW_SIMD_DEFINE)
#undef PW_SIMD_DEFINE

// The older `vector3(x, y, z)`, and the forms that may leave the rest undefined.
#define PW_SIMD_DEFINE(n, element, mask) \
    PW_SIMD_PARTS_##n(vector##n, element) PW_SIMD_RESIZE(simd_make_##element##n##_undef, n, element)
PW_SIMD_TO_4(PW_SIMD_DEFINE, int, int)
PW_SIMD_TO_4(PW_SIMD_DEFINE, uint, int)
PW_SIMD_REALS(PW_SIMD_DEFINE)
#undef PW_SIMD_DEFINE

#ifdef __cplusplus
extern "C++" {
namespace simd {
#define PW_SIMD_DEFINE(n, element, mask) PW_SIMD_EXPORT(make_##element##n)
PW_SIMD_VECTOR_TYPES(PW_SIMD_DEFINE)
#undef PW_SIMD_DEFINE
} // namespace simd
}
#endif
