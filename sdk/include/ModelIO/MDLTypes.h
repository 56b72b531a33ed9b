// The vectors of Model I/O's methods.
#pragma once

#if defined(__OBJC__) || defined(__PEWTER_SDK__)
#include <simd/simd.h>
#else
// For building the SDK itself. These are passed in the same registers as Clang's vectors.
typedef float vector_float2 __attribute__((vector_size(8)));
typedef float vector_float4 __attribute__((vector_size(16)));
typedef int vector_int2 __attribute__((vector_size(8)));
typedef unsigned vector_uint2 __attribute__((vector_size(8)));
typedef unsigned vector_uint3 __attribute__((vector_size(16)));
typedef vector_float4 vector_float3;
#endif
