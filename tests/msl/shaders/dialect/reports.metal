// What public reports show Apple's compiler rejecting. docs/apple.md has their addresses.
#include <metal_stdlib>
using namespace metal;

struct complex { float re, im; }; // error: which Metal reserves
void reserved(device bfloat16 *p); // error: reserved name
float mix(float a, float b, float t);
float mixed(float x) { return mix(x, x, x); } // error: is ambiguous
struct array { int n; };
void own_array() { array a; } // error: reference to 'array' is ambiguous

int smallest() { return min(1, -2147483648); } // error: is ambiguous
float halves(half h, float f) { return min(h, f); } // error: is ambiguous
float clamped(float x) { return clamp(x, -1, 1); } // error: is ambiguous
float bits(int x) { return as_type<float>(x & -2147483648); } // error: as_type
long shuffled(long x) { return simd_shuffle(x, 1); } // error: simd_shuffle
bfloat narrowed(float x) { return x; } // error: bfloat
bfloat zero() { bfloat x = 0.0; return x; } // error: bfloat
float3x3 cut(float4x4 m) { return float3x3(m); } // error: float3x3
float3 turned(float3x3 m, packed_float3 p) { return m * p; } // error: invalid operands

float4 signed_texel(texture2d<float> t) { return t.read(int2(0)); } // error: no matching function
void layered(texture2d<float, access::write> t) { t.write(0, uint2(0), 0, 0); } // error: no matching function
uint width(depth2d_ms<float> t) { return t.get_width(0); } // error: get_width

void offset(device float *p) { float *q = p + 1; } // error: explicit address space
void element(device packed_uint3 *p) { device uint *q = &p[0][0]; } // error: address of a vector component
void change(thread float2 &v);
void swizzled(float4 v) { change(v.xy); } // error: no matching function
void recast() { const device int *a[1]; reinterpret_cast<device float *thread(&)[1]>(a); } // error: casts away const
void state() { static constexpr sampler s(filter::linear); } // error: cannot be static
void table() { constant float weights[] = {1, 2}; } // error: cannot be in the constant address space

constexpr int size = 4; // error: must be in the constant address space
struct Sizes { static constexpr int size = 4; }; // error: static member 'size' must be in the constant address space
struct Open { uint count; float items[]; }; // error: no flexible array members
struct Empty { uint count; float items[0]; }; // error: must be positive
kernel void variadic(device int *p, ...) {} // error: cannot be variadic

struct Base { int x; };
struct Derived : Base {}; // error: derived classes are not supported in Metal
#pragma METAL internals : enable
struct Allowed : Base {};
#pragma METAL internals : disable
struct Again : Base {}; // error: derived classes are not supported in Metal
