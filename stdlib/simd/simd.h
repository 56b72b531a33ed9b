// The names by which a header that is shared with host code refers to vectors and matrices.
// <pewter/simd.h> gives host code the same names, with the same layouts.
#pragma once

#include <metal_stdlib>

#define __PEWTER_SHARED_VECTORS(scalar)                 \
    typedef scalar simd_##scalar##1;                    \
    typedef scalar##2 simd_##scalar##2;                 \
    typedef scalar##3 simd_##scalar##3;                 \
    typedef scalar##4 simd_##scalar##4;                 \
    typedef packed_##scalar##2 simd_packed_##scalar##2; \
    typedef packed_##scalar##4 simd_packed_##scalar##4
__PEWTER_SHARED_VECTORS(char);
__PEWTER_SHARED_VECTORS(uchar);
__PEWTER_SHARED_VECTORS(short);
__PEWTER_SHARED_VECTORS(ushort);
__PEWTER_SHARED_VECTORS(int);
__PEWTER_SHARED_VECTORS(uint);
__PEWTER_SHARED_VECTORS(long);
__PEWTER_SHARED_VECTORS(ulong);
__PEWTER_SHARED_VECTORS(half);
__PEWTER_SHARED_VECTORS(float);
typedef bool simd_bool;

#define __PEWTER_SHARED_MATRICES(columns)                                \
    typedef metal::columns##x2 simd_##columns##x2, matrix_##columns##x2; \
    typedef metal::columns##x3 simd_##columns##x3, matrix_##columns##x3; \
    typedef metal::columns##x4 simd_##columns##x4, matrix_##columns##x4
__PEWTER_SHARED_MATRICES(half2);
__PEWTER_SHARED_MATRICES(half3);
__PEWTER_SHARED_MATRICES(half4);
__PEWTER_SHARED_MATRICES(float2);
__PEWTER_SHARED_MATRICES(float3);
__PEWTER_SHARED_MATRICES(float4);

namespace simd {
using namespace metal;
}
