// A header for both C and shaders, with members that tempt the two to disagree.
#include <simd/simd.h>
#ifndef __METAL_VERSION__
#include <stdbool.h>
#endif

typedef struct {
    float first;
    simd_float3 direction;
    float after_three;
    vector_float2 pair;
    simd_uchar3 bytes;
    simd_short4 shorts;
    simd_packed_float4 packed;
    matrix_float3x3 rotation;
    bool flag;
    simd_float3x2 wide;
    simd_long2 longs;
} Shared;
