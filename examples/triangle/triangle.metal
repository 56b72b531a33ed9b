#include <metal_stdlib>
using namespace metal;

struct Corner {
    float4 position [[position]];
    float3 colour; // Interpolated across the triangle.
};

vertex Corner place(constant float2 *positions [[buffer(0)]], uint id [[vertex_id]]) {
    return {float4(positions[id], 0, 1), float3(id == 0, id == 1, id == 2)};
}

fragment float4 shade(Corner in [[stage_in]]) {
    return float4(in.colour, 1);
}
