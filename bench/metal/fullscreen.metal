#include "params.metal"

struct Screen {
    float4 position [[position]];
    float2 uv;
    float2 ndc;
};

vertex Screen vertex_main(uint index [[vertex_id]], constant Params &params [[buffer(1)]]) {
    float2 corner = float2((index << 1) & 2, index & 2);
    float2 pixel = corner * float2(1920, 1080);
    Screen out;
    out.ndc = corner * 2.0 - 1.0;
    out.uv = float2(dot(params.uvFromPixel.xy, pixel), dot(params.uvFromPixel.zw, pixel)) +
             params.uvOffsetAndDepth.xy;
    out.position = flipped(float4(out.ndc, params.uvOffsetAndDepth.z, 1));
    return out;
}
