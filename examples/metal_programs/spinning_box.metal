// The shaders of spinning_box.m.
#include <metal_stdlib>
using namespace metal;

struct Vertex {
    float3 position [[attribute(0)]];
    float3 normal [[attribute(1)]];
};

struct Varyings {
    float4 position [[position]];
    float3 color;
};

vertex Varyings place(Vertex in [[stage_in]], constant float4x4 &transform [[buffer(1)]]) {
    return {transform * float4(in.position, 1), 0.5 + 0.4 * in.normal};
}

fragment float4 shade(Varyings in [[stage_in]]) {
    return float4(in.color, 1);
}
