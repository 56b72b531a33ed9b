// The functions that the jobs of this folder misuse as their reports did.
#include <metal_stdlib>
using namespace metal;

struct Corner {
    float4 position [[attribute(0)]];
    float4 color [[attribute(1)]];
};

vertex float4 place(uint id [[vertex_id]]) { return id; }
vertex float4 fetch(Corner in [[stage_in]]) { return in.position + in.color; }
vertex float4 morph(constant float4 &weights [[buffer(3)]]) { return weights; }
fragment float4 white() { return 1; }

kernel void paint(texture2d<float, access::write> image) { image.write(1, uint2(0)); }
kernel void set_rows(device char *rows) { rows[0] = 1; }
kernel void empty() {}
kernel void share(threadgroup float *sums) { sums[0] = 1; }
