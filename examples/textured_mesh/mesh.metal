#include "shared.h"
#include <metal_stdlib>
using namespace metal;

// The vertex descriptor says where these come from. A float3 in memory fills a float4 with w = 1.
struct Vertex {
    float4 position [[attribute(POSITION_ATTRIBUTE)]];
    float3 normal [[attribute(NORMAL_ATTRIBUTE)]];
    float2 uv [[attribute(UV_ATTRIBUTE)]];
};

struct Surface {
    float4 position [[position]];
    float3 normal;
    float2 uv;
};

vertex Surface place(Vertex in [[stage_in]], constant Uniforms &uniforms [[buffer(UNIFORM_BUFFER)]]) {
    return {uniforms.model_to_clip * in.position, in.normal, in.uv};
}

fragment float4 shade(Surface in [[stage_in]], constant Uniforms &uniforms [[buffer(UNIFORM_BUFFER)]],
                      texture2d<float> albedo [[texture(0)]]) {
    constexpr sampler tiled(min_filter::linear, mip_filter::linear, address::repeat);
    // Interpolation shortens a normal, so it is normalised again.
    float light = saturate(dot(normalize(in.normal), uniforms.to_light)) + uniforms.ambient;
    return float4(albedo.sample(tiled, in.uv * 2).rgb * light, 1);
}
