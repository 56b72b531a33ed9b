#include "params.metal"

struct Vertex {
    float3 position [[attribute(0)]];
    float3 normal [[attribute(1)]];
};

struct Surface {
    float4 position [[position]];
    float3 normal;
};

vertex Surface vertex_main(Vertex in [[stage_in]], constant Params &params [[buffer(1)]]) {
    return {flipped(params.transform * float4(in.position, 1)), in.normal};
}

fragment float4 fragment_main(Surface in [[stage_in]], constant Params &params [[buffer(1)]]) {
    float light = max(dot(normalize(in.normal), float3(0.48, 0.36, 0.8)), 0.0);
    return float4(params.color.rgb * (0.1 + 0.9 * light), 1);
}
