// Entry points that public reports show Apple's compiler rejecting.
#include <metal_stdlib>
using namespace metal;

struct Placed { float4 position [[position]]; };
struct Private { thread float *value; };

kernel void pointers(array<device int *, 2> buffers) {} // error: is an array of pointers
kernel void hidden(device Private *p) {} // error: cannot hold a pointer into thread or threadgroup memory
fragment float4 twice(Placed in [[stage_in]], float4 again [[position]]) { return 0; } // error: both have [[position]]
fragment half4 fetched(float4 old [[color(0)]]) { return 0; } // error: the types must match

struct Unplaced { float3 position [[user(locn0)]]; };
vertex Unplaced unplaced() { return {}; } // error: [[position]]
vertex float4 bare(float2 position [[stage_in]]) { return 0; } // error: is a struct
kernel void shared(device int *a [[buffer(8)]], device int *b [[buffer(8)]]) {} // error: both have [[buffer(8)]]
kernel void wrapped(device int *a [[buffer(4294967293)]]) {} // error: [[buffer
kernel void late(sampler s [[sampler(16)]]) {} // error: [[sampler
kernel void many(array<texture2d<float>, 16536> t [[texture(0)]]) {} // error: texture
