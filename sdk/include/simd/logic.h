// Functions of the masks that comparisons give. An element counts as true if its top bit is set.
#pragma once

#include <simd/vector_types.h>

#define PW_SIMD_DEFINE(n, element, mask)                       \
    PW_SIMD_FUNCTION simd_bool simd_any(simd_##element##n x) { \
        return (simd_##mask##1)__builtin_reduce_or(x) < 0;     \
    }                                                          \
    PW_SIMD_FUNCTION simd_bool simd_all(simd_##element##n x) { \
        return (simd_##mask##1)__builtin_reduce_and(x) < 0;    \
    }
PW_SIMD_INTEGERS(PW_SIMD_DEFINE)
#undef PW_SIMD_DEFINE

// The selections take from `y` where the mask is set.
#define PW_SIMD_DEFINE(n, element, mask)                                                        \
    PW_SIMD_FUNCTION simd_##element##n simd_bitselect(simd_##element##n x, simd_##element##n y, \
                                                      simd_##mask##n bits) {                    \
        return (simd_##element##n)(((simd_##mask##n)x & ~bits) | ((simd_##mask##n)y & bits));   \
    }                                                                                           \
    PW_SIMD_FUNCTION simd_##element##n simd_select(simd_##element##n x, simd_##element##n y,    \
                                                   simd_##mask##n tops) {                       \
        return simd_bitselect(x, y, tops >> (8 * sizeof(tops[0]) - 1));                         \
    }                                                                                           \
    PW_SIMD_FUNCTION simd_bool simd_equal(simd_##element##n x, simd_##element##n y) {           \
        return simd_all((simd_##mask##n)(x == y));                                              \
    }
PW_SIMD_VECTOR_TYPES(PW_SIMD_DEFINE)
#undef PW_SIMD_DEFINE

#define vector_any simd_any
#define vector_all simd_all
#define vector_select simd_select
#define vector_bitselect simd_bitselect

#ifdef __cplusplus
extern "C++" {
namespace simd {
PW_SIMD_EXPORT(any)
PW_SIMD_EXPORT(all)
PW_SIMD_EXPORT(select)
PW_SIMD_EXPORT(bitselect)
PW_SIMD_EXPORT(equal)
} // namespace simd
}
#endif
