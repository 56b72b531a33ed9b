// Vectors and matrices with the layouts that they have in shaders, so that one header can define
// a struct for both. A vector of three takes the room of four, and a matrix is its columns.
//
// With every compiler, a vector is written as `{1, 2, 3}` and has members x, y, z and w. Clang adds
// arithmetic and swizzles. Put `pewter/compat` on the include path to reach this file as
// <simd/simd.h>, which is also its name in shaders.
#ifndef PEWTER_SIMD_H
#define PEWTER_SIMD_H

#ifdef __METAL_VERSION__
#include <simd/simd.h>
#elif defined(__PEWTER_SDK__) // `pewter sdk` has the same types, and their functions too.
#include <simd/quaternion.h>
#include <simd/vector.h>
typedef simd_half1 pw_half;
#else

#include <stdbool.h>
#include <stdint.h>

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names being declared.
#ifdef __clang__
#define PW_SIMD_VECTOR(name, scalar, count, alignment, ...) \
    typedef scalar name __attribute__((ext_vector_type(count), aligned(alignment)))
#else
#define PW_SIMD_VECTOR(name, scalar, count, alignment, ...) \
    typedef struct __attribute__((aligned(alignment))) {    \
        scalar __VA_ARGS__;                                 \
    } name
#endif

#define PW_SIMD_VECTORS(name, scalar)                                             \
    typedef scalar simd_##name##1;                                                \
    PW_SIMD_VECTOR(simd_##name##2, scalar, 2, 2 * sizeof(scalar), x, y);          \
    PW_SIMD_VECTOR(simd_##name##3, scalar, 3, 4 * sizeof(scalar), x, y, z);       \
    PW_SIMD_VECTOR(simd_##name##4, scalar, 4, 4 * sizeof(scalar), x, y, z, w);    \
    PW_SIMD_VECTOR(simd_packed_##name##2, scalar, 2, sizeof(scalar), x, y);       \
    PW_SIMD_VECTOR(simd_packed_##name##4, scalar, 4, sizeof(scalar), x, y, z, w); \
    typedef simd_##name##2 vector_##name##2;                                      \
    typedef simd_##name##3 vector_##name##3;                                      \
    typedef simd_##name##4 vector_##name##4

#define PW_SIMD_MATRIX(name, column_count, row_count) \
    typedef struct {                                  \
        simd_##name##row_count columns[column_count]; \
    } simd_##name##column_count##x##row_count, matrix_##name##column_count##x##row_count

#define PW_SIMD_MATRICES(name, column_count) \
    PW_SIMD_MATRIX(name, column_count, 2);   \
    PW_SIMD_MATRIX(name, column_count, 3);   \
    PW_SIMD_MATRIX(name, column_count, 4)
// NOLINTEND(bugprone-macro-parentheses)

typedef bool simd_bool;
PW_SIMD_VECTORS(char, int8_t);
PW_SIMD_VECTORS(uchar, uint8_t);
PW_SIMD_VECTORS(short, int16_t);
PW_SIMD_VECTORS(ushort, uint16_t);
PW_SIMD_VECTORS(int, int32_t);
PW_SIMD_VECTORS(uint, uint32_t);
PW_SIMD_VECTORS(long, int64_t);
PW_SIMD_VECTORS(ulong, uint64_t);
PW_SIMD_VECTORS(float, float);
PW_SIMD_MATRICES(float, 2);
PW_SIMD_MATRICES(float, 3);
PW_SIMD_MATRICES(float, 4);

#ifdef __FLT16_MAX__
__extension__ typedef _Float16 pw_half;
PW_SIMD_VECTORS(half, pw_half);
PW_SIMD_MATRICES(half, 2);
PW_SIMD_MATRICES(half, 3);
PW_SIMD_MATRICES(half, 4);
#endif

static const simd_float3x3 matrix_identity_float3x3 = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
static const simd_float4x4 matrix_identity_float4x4 = {
    {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};

#ifdef __cplusplus
namespace simd {
using float2 = simd_float2;
using float3 = simd_float3;
using float4 = simd_float4;
using int2 = simd_int2;
using int3 = simd_int3;
using int4 = simd_int4;
using uint2 = simd_uint2;
using uint3 = simd_uint3;
using uint4 = simd_uint4;
using float2x2 = simd_float2x2;
using float3x3 = simd_float3x3;
using float4x4 = simd_float4x4;
} // namespace simd
#endif

#endif
#endif
