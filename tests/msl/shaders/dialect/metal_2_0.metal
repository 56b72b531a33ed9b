// flags: -std=macos-metal2.0
#include <metal_stdlib>
using namespace metal;

static_assert(__METAL_VERSION__ == 200, "");
#if defined(__HAVE_BFLOAT__) || !defined(__HAVE_SIMDGROUP__) || !defined(__METAL_MACOS__)
#error The macros contradict the version.
#endif

float shuffled(float x) { return simd_shuffle(x, 1); }
float summed(float x) { return simd_sum(x); } // error: 'simd_sum' needs Metal 2.1 or later, but the language version is 2.0
float first(packed_float3 p) { return p[0] + p.x; } // error: a component of a packed vector needs Metal 2.1
void matrices() { simdgroup_float8x8 m; } // error: needs Metal 2.3
void floats(device atomic_float *a); // error: needs Metal 3.0

// What a later library has is free for the shader's own use.
float max3(float a, float b, float c) { return max(a, max(b, c)); }
float greatest(float3 v) { return max3(v.x, v.y, v.z); }

[[host_name("other")]] kernel void renamed() {} // error: [[host_name]] needs Metal 2.2
