#include "params.metal"

struct Vertex {
    float3 position [[attribute(0)]];
    float3 color [[attribute(1)]];
};

struct Surface {
    float4 position [[position]];
    float3 color;
    float3 flatColor [[flat]];
    float2 uv;
};

vertex Surface vertex_main(Vertex in [[stage_in]], constant Params &params [[buffer(1)]]) {
    return {flipped(params.transform * float4(in.position, 1)), in.color, in.color.brg,
            in.position.xy * params.uvFromPixel.xy};
}

fragment float4 fragment_main(Surface in [[stage_in]], bool isFront [[front_facing]],
                              constant Params &params [[buffer(1)]],
                              texture2d<float> image [[texture(0)]], sampler trilinear [[sampler(0)]]) {
    float3 texel = image.sample(trilinear, in.uv, level(params.uvFromPixel.z)).rgb;
    float side = isFront ? 0.15 : 0.0;
    return float4(0.35 * in.color + 0.2 * in.flatColor + 0.2 * texel + 0.1 * in.position.z + side, params.color.a);
}
