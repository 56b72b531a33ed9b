// Matrices and quaternions. A matrix is its columns: simd_float4x3 has four, of three rows each.
#pragma once

#include <simd/vector_types.h>

#define PW_SIMD_DEFINE(c, r, element) \
    typedef struct {                  \
        simd_##element##r columns[c]; \
    } simd_##element##c##x##r;        \
    typedef simd_##element##c##x##r matrix_##element##c##x##r;
PW_SIMD_SHAPES(PW_SIMD_DEFINE, half)
PW_SIMD_SHAPES(PW_SIMD_DEFINE, float)
PW_SIMD_SHAPES(PW_SIMD_DEFINE, double)
#undef PW_SIMD_DEFINE

// The imaginary parts, and then the real one.
typedef struct {
    simd_float4 vector;
} simd_quatf;
typedef struct {
    simd_double4 vector;
} simd_quatd;

// A matrix's columns as parameters of that type, or with no type as arguments.
#define PW_SIMD_COLUMNS_2(type) type c0, type c1
#define PW_SIMD_COLUMNS_3(type) PW_SIMD_COLUMNS_2(type), type c2
#define PW_SIMD_COLUMNS_4(type) PW_SIMD_COLUMNS_3(type), type c3

#ifdef __cplusplus
extern "C++" {
namespace simd {
// A scalar or a vector gives the diagonal.
#define PW_SIMD_DEFINE(c, r, element)                                                  \
    struct element##c##x##r : ::simd_##element##c##x##r {                              \
        constexpr element##c##x##r() : ::simd_##element##c##x##r{} {                   \
        }                                                                              \
        constexpr element##c##x##r(::simd_##element##c##x##r matrix)                   \
            : ::simd_##element##c##x##r(matrix) {                                      \
        }                                                                              \
        constexpr element##c##x##r(PW_SIMD_COLUMNS_##c(simd_##element##r))             \
            : ::simd_##element##c##x##r{{PW_SIMD_COLUMNS_##c()}} {                     \
        }                                                                              \
        element##c##x##r(simd_##element##1 diagonal) : element##c##x##r() {            \
            PW_SIMD_FOR(i, c < r ? c : r) {                                            \
                columns[i][i] = diagonal;                                              \
            }                                                                          \
        }                                                                              \
        element##c##x##r(Vector_t<simd_##element##1, (c < r ? c : r)> diagonal)        \
            : element##c##x##r() {                                                     \
            PW_SIMD_FOR(i, c < r ? c : r) {                                            \
                columns[i][i] = diagonal[i];                                           \
            }                                                                          \
        }                                                                              \
        template <typename Rotation, typename = decltype(pw_simd_rotation(             \
                                         Rotation(), (::simd_##element##c##x##r *)0))> \
        element##c##x##r(Rotation rotation)                                            \
            : ::simd_##element##c##x                                                   \
              ##r(pw_simd_rotation(rotation, (::simd_##element##c##x##r *)0)) {        \
        }                                                                              \
    };
PW_SIMD_SHAPES(PW_SIMD_DEFINE, half)
PW_SIMD_SHAPES(PW_SIMD_DEFINE, float)
PW_SIMD_SHAPES(PW_SIMD_DEFINE, double)
#undef PW_SIMD_DEFINE
} // namespace simd
}
#endif
