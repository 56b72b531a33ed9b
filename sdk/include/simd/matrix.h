// Arithmetic on matrices of float and double.
#pragma once

#include <simd/geometry.h>
#include <simd/matrix_types.h>

#define PW_SIMD_DEFINE(element)                                                           \
    static const simd_##element##2x2 matrix_identity_##element##2x2 = {{{1, 0}, {0, 1}}}; \
    static const simd_##element##3x3 matrix_identity_##element##3x3 = {                   \
        {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};                                               \
    static const simd_##element##4x4 matrix_identity_##element##4x4 = {                   \
        {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};
PW_SIMD_DEFINE(half)
PW_SIMD_DEFINE(float)
PW_SIMD_DEFINE(double)
#undef PW_SIMD_DEFINE

// Programs define functions of their own named matrix_multiply and matrix_scale, so those two are
// overloads and not macros.
#define PW_SIMD_PRODUCT(result_type, left_type, right_type)                   \
    PW_SIMD_FUNCTION result_type matrix_multiply(left_type a, right_type b) { \
        return simd_mul(a, b);                                                \
    }

#define PW_SIMD_DEFINE(c, r, element)                                                              \
    PW_SIMD_FUNCTION simd_##element##c##x##r simd_matrix(PW_SIMD_COLUMNS_##c(simd_##element##r)) { \
        simd_##element##c##x##r result = {{PW_SIMD_COLUMNS_##c()}};                                \
        return result;                                                                             \
    }                                                                                              \
    PW_SIMD_FUNCTION simd_##element##r##x##c simd_transpose(simd_##element##c##x##r a) {           \
        simd_##element##r##x##c result = {{{0}}};                                                  \
        PW_SIMD_FOR(i, c) {                                                                        \
            PW_SIMD_FOR(j, r) {                                                                    \
                result.columns[j][i] = a.columns[i][j];                                            \
            }                                                                                      \
        }                                                                                          \
        return result;                                                                             \
    }                                                                                              \
    PW_SIMD_FUNCTION simd_##element##r##x##c simd_matrix_from_rows(                                \
        PW_SIMD_COLUMNS_##c(simd_##element##r)) {                                                  \
        return simd_transpose(simd_matrix(PW_SIMD_COLUMNS_##c()));                                 \
    }                                                                                              \
    PW_SIMD_FUNCTION simd_##element##c##x##r simd_linear_combination(                              \
        simd_##element##1 s, simd_##element##c##x##r a, simd_##element##1 t,                       \
        simd_##element##c##x##r b) {                                                               \
        PW_SIMD_FOR(i, c) {                                                                        \
            a.columns[i] = s * a.columns[i] + t * b.columns[i];                                    \
        }                                                                                          \
        return a;                                                                                  \
    }                                                                                              \
    PW_SIMD_FUNCTION simd_##element##c##x##r simd_add(simd_##element##c##x##r a,                   \
                                                      simd_##element##c##x##r b) {                 \
        return simd_linear_combination(1, a, 1, b);                                                \
    }                                                                                              \
    PW_SIMD_FUNCTION simd_##element##c##x##r simd_sub(simd_##element##c##x##r a,                   \
                                                      simd_##element##c##x##r b) {                 \
        return simd_linear_combination(1, a, -1, b);                                               \
    }                                                                                              \
    PW_SIMD_FUNCTION simd_##element##c##x##r simd_mul(simd_##element##1 s,                         \
                                                      simd_##element##c##x##r a) {                 \
        PW_SIMD_FOR(i, c) {                                                                        \
            a.columns[i] *= s;                                                                     \
        }                                                                                          \
        return a;                                                                                  \
    }                                                                                              \
    PW_SIMD_FUNCTION simd_##element##c##x##r matrix_scale(simd_##element##1 s,                     \
                                                          simd_##element##c##x##r a) {             \
        return simd_mul(s, a);                                                                     \
    }                                                                                              \
    PW_SIMD_FUNCTION simd_##element##r simd_mul(simd_##element##c##x##r a, simd_##element##c v) {  \
        simd_##element##r sum = a.columns[0] * v[0];                                               \
        PW_SIMD_FOR(i, c - 1) {                                                                    \
            sum += a.columns[i + 1] * v[i + 1];                                                    \
        }                                                                                          \
        return sum;                                                                                \
    }                                                                                              \
    PW_SIMD_FUNCTION simd_##element##c simd_mul(simd_##element##r v, simd_##element##c##x##r a) {  \
        simd_##element##c result = {0};                                                            \
        PW_SIMD_FOR(i, c) {                                                                        \
            result[i] = simd_dot(v, a.columns[i]);                                                 \
        }                                                                                          \
        return result;                                                                             \
    }                                                                                              \
    PW_SIMD_PRODUCT(simd_##element##r, simd_##element##c##x##r, simd_##element##c)                 \
    PW_SIMD_PRODUCT(simd_##element##c, simd_##element##r, simd_##element##c##x##r)                 \
    PW_SIMD_FUNCTION simd_bool simd_equal(simd_##element##c##x##r a, simd_##element##c##x##r b) {  \
        simd_bool holds = true;                                                                    \
        PW_SIMD_FOR(i, c) {                                                                        \
            holds &= simd_equal(a.columns[i], b.columns[i]);                                       \
        }                                                                                          \
        return holds;                                                                              \
    }                                                                                              \
    PW_SIMD_FUNCTION simd_bool simd_almost_equal_elements(                                         \
        simd_##element##c##x##r a, simd_##element##c##x##r b, simd_##element##1 tolerance) {       \
        simd_bool holds = true;                                                                    \
        PW_SIMD_FOR(i, c) {                                                                        \
            holds &= simd_all(simd_abs(a.columns[i] - b.columns[i]) <= tolerance);                 \
        }                                                                                          \
        return holds;                                                                              \
    }                                                                                              \
    PW_SIMD_FUNCTION simd_bool simd_almost_equal_elements_relative(                                \
        simd_##element##c##x##r a, simd_##element##c##x##r b, simd_##element##1 tolerance) {       \
        simd_bool holds = true;                                                                    \
        PW_SIMD_FOR(i, c) {                                                                        \
            holds &= simd_all(simd_abs(a.columns[i] - b.columns[i]) <=                             \
                              tolerance * simd_abs(a.columns[i]));                                 \
        }                                                                                          \
        return holds;                                                                              \
    }
PW_SIMD_SHAPES(PW_SIMD_DEFINE, float)
PW_SIMD_SHAPES(PW_SIMD_DEFINE, double)
#undef PW_SIMD_DEFINE

// Calls PW_SIMD_DEFINE for each matrix, of `n` columns, that this one can be multiplied by.
#define PW_SIMD_RIGHT_FACTORS(c, r, element) PW_SIMD_TO_4(PW_SIMD_DEFINE, c, r, element)
#define PW_SIMD_DEFINE(n, c, r, element)                                           \
    PW_SIMD_FUNCTION simd_##element##n##x##r simd_mul(simd_##element##c##x##r a,   \
                                                      simd_##element##n##x##c b) { \
        simd_##element##n##x##r result;                                            \
        PW_SIMD_FOR(i, n) {                                                        \
            result.columns[i] = simd_mul(a, b.columns[i]);                         \
        }                                                                          \
        return result;                                                             \
    }                                                                              \
    PW_SIMD_PRODUCT(simd_##element##n##x##r, simd_##element##c##x##r, simd_##element##n##x##c)
PW_SIMD_SHAPES(PW_SIMD_RIGHT_FACTORS, float)
PW_SIMD_SHAPES(PW_SIMD_RIGHT_FACTORS, double)
#undef PW_SIMD_DEFINE

// The cofactors of a matrix: each is the signed determinant of what is left without one element's
// column and row.
#define PW_SIMD_DEFINE(element)                                                                \
    PW_SIMD_FUNCTION simd_##element##2x2 pw_simd_cofactors(simd_##element##2x2 a) {            \
        simd_##element##2x2 result = {                                                         \
            {{a.columns[1].y, -a.columns[1].x}, {-a.columns[0].y, a.columns[0].x}}};           \
        return result;                                                                         \
    }                                                                                          \
    PW_SIMD_FUNCTION simd_##element##3x3 pw_simd_cofactors(simd_##element##3x3 a) {            \
        return simd_matrix(simd_cross(a.columns[1], a.columns[2]),                             \
                           simd_cross(a.columns[2], a.columns[0]),                             \
                           simd_cross(a.columns[0], a.columns[1]));                            \
    }                                                                                          \
    PW_SIMD_FUNCTION simd_##element##3 pw_simd_without_row(simd_##element##4 v, int row) {     \
        simd_##element##3 result = {v[row < 1], v[1 + (row < 2)], v[2 + (row < 3)]};           \
        return result;                                                                         \
    }                                                                                          \
    PW_SIMD_FUNCTION simd_##element##4x4 pw_simd_cofactors(simd_##element##4x4 a) {            \
        simd_##element##4x4 result = a;                                                        \
        PW_SIMD_FOR(i, 4) {                                                                    \
            PW_SIMD_FOR(j, 4) {                                                                \
                simd_##element##3 x = pw_simd_without_row(a.columns[i < 1], j);                \
                simd_##element##3 y = pw_simd_without_row(a.columns[1 + (i < 2)], j);          \
                simd_##element##3 z = pw_simd_without_row(a.columns[2 + (i < 3)], j);          \
                result.columns[i][j] = ((i + j) % 2 ? -1 : 1) * simd_dot(x, simd_cross(y, z)); \
            }                                                                                  \
        }                                                                                      \
        return result;                                                                         \
    }
PW_SIMD_DEFINE(float)
PW_SIMD_DEFINE(double)
#undef PW_SIMD_DEFINE

#define PW_SIMD_DEFINE(n, element)                                                              \
    PW_SIMD_FUNCTION simd_##element##n##x##n simd_diagonal_matrix(simd_##element##n diagonal) { \
        simd_##element##n##x##n result = {{{0}}};                                               \
        PW_SIMD_FOR(i, n) {                                                                     \
            result.columns[i][i] = diagonal[i];                                                 \
        }                                                                                       \
        return result;                                                                          \
    }                                                                                           \
    PW_SIMD_FUNCTION simd_##element##1 simd_trace(simd_##element##n##x##n a) {                  \
        simd_##element##1 sum = 0;                                                              \
        PW_SIMD_FOR(i, n) {                                                                     \
            sum += a.columns[i][i];                                                             \
        }                                                                                       \
        return sum;                                                                             \
    }                                                                                           \
    PW_SIMD_FUNCTION simd_##element##1 simd_determinant(simd_##element##n##x##n a) {            \
        return simd_dot(a.columns[0], pw_simd_cofactors(a).columns[0]);                         \
    }                                                                                           \
    PW_SIMD_FUNCTION simd_##element##n##x##n simd_inverse(simd_##element##n##x##n a) {          \
        simd_##element##n##x##n result = pw_simd_cofactors(a);                                  \
        simd_##element##1 determinant = simd_dot(a.columns[0], result.columns[0]);              \
        PW_SIMD_FOR(i, n) {                                                                     \
            result.columns[i] /= determinant;                                                   \
        }                                                                                       \
        return simd_transpose(result);                                                          \
    }
PW_SIMD_TO_4(PW_SIMD_DEFINE, float)
PW_SIMD_TO_4(PW_SIMD_DEFINE, double)
#undef PW_SIMD_DEFINE

#define matrix_from_columns simd_matrix
#define matrix_from_rows simd_matrix_from_rows
#define matrix_from_diagonal simd_diagonal_matrix
#define matrix_invert simd_inverse
#define matrix_linear_combination simd_linear_combination
#define matrix_add simd_add
#define matrix_sub simd_sub
#define matrix_transpose simd_transpose
#define matrix_trace simd_trace
#define matrix_determinant simd_determinant
#define matrix_equal simd_equal
#define matrix_almost_equal_elements simd_almost_equal_elements
#define matrix_almost_equal_elements_relative simd_almost_equal_elements_relative

#ifdef __cplusplus
extern "C++" {
namespace simd {
// These are not templates, so that they take the C structs too.
#define PW_SIMD_DEFINE(c, r, element)                                               \
    inline element##c##x##r operator+(element##c##x##r a, element##c##x##r b) {     \
        return ::simd_add(a, b);                                                    \
    }                                                                               \
    inline element##c##x##r operator-(element##c##x##r a, element##c##x##r b) {     \
        return ::simd_sub(a, b);                                                    \
    }                                                                               \
    inline element##c##x##r operator*(simd_##element##1 s, element##c##x##r a) {    \
        return ::simd_mul(s, a);                                                    \
    }                                                                               \
    inline element##c##x##r operator*(element##c##x##r a, simd_##element##1 s) {    \
        return ::simd_mul(s, a);                                                    \
    }                                                                               \
    inline simd_##element##r operator*(element##c##x##r a, simd_##element##c v) {   \
        return ::simd_mul(a, v);                                                    \
    }                                                                               \
    inline simd_##element##c operator*(simd_##element##r v, element##c##x##r a) {   \
        return ::simd_mul(v, a);                                                    \
    }                                                                               \
    inline bool operator==(element##c##x##r a, element##c##x##r b) {                \
        return ::simd_equal(a, b);                                                  \
    }                                                                               \
    inline bool operator!=(element##c##x##r a, element##c##x##r b) {                \
        return !(a == b);                                                           \
    }                                                                               \
    inline element##c##x##r &operator+=(element##c##x##r &a, element##c##x##r b) {  \
        return a = a + b;                                                           \
    }                                                                               \
    inline element##c##x##r &operator-=(element##c##x##r &a, element##c##x##r b) {  \
        return a = a - b;                                                           \
    }                                                                               \
    inline element##c##x##r &operator*=(element##c##x##r &a, simd_##element##1 s) { \
        return a = a * s;                                                           \
    }                                                                               \
    inline element##c##x##r &operator*=(element##c##x##r &a, element##c##x##c b) {  \
        return a = ::simd_mul(a, b);                                                \
    }                                                                               \
    inline element##r##x##c transpose(element##c##x##r a) {                         \
        return ::simd_transpose(a);                                                 \
    }
PW_SIMD_SHAPES(PW_SIMD_DEFINE, float)
PW_SIMD_SHAPES(PW_SIMD_DEFINE, double)
#undef PW_SIMD_DEFINE

#define PW_SIMD_DEFINE(n, c, r, element)                                        \
    inline element##n##x##r operator*(element##c##x##r a, element##n##x##c b) { \
        return ::simd_mul(a, b);                                                \
    }
PW_SIMD_SHAPES(PW_SIMD_RIGHT_FACTORS, float)
PW_SIMD_SHAPES(PW_SIMD_RIGHT_FACTORS, double)
#undef PW_SIMD_DEFINE

#define PW_SIMD_DEFINE(n, element)                                                   \
    inline simd_##element##n &operator*=(simd_##element##n &v, element##n##x##n a) { \
        return v = v * a;                                                            \
    }                                                                                \
    inline element##n##x##n inverse(element##n##x##n a) {                            \
        return ::simd_inverse(a);                                                    \
    }
PW_SIMD_TO_4(PW_SIMD_DEFINE, float)
PW_SIMD_TO_4(PW_SIMD_DEFINE, double)
#undef PW_SIMD_DEFINE

PW_SIMD_EXPORT(trace)
PW_SIMD_EXPORT(determinant)
PW_SIMD_EXPORT(almost_equal_elements)
PW_SIMD_EXPORT(almost_equal_elements_relative)
} // namespace simd
}
#endif
