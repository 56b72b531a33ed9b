// The names by which a header that is shared with host code refers to matrices; those of
// vectors are in <metal_extended_vector>.
// <pewter/simd.h> gives host code the same names, with the same layouts.
#pragma once

#include <metal_stdlib>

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
