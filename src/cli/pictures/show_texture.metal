// Draws a job's texture over the whole viewport, one texel to a block of pixels.
#include <metal_stdlib>
using namespace metal;

struct Corner {
    float4 position [[position]];
    float2 place;
};

vertex Corner cover(uint index [[vertex_id]]) {
    float2 place = float2(index & 1, index >> 1) * 2;
    return {float4(place.x * 2 - 1, 1 - place.y * 2, 0, 1), place};
}

// The drawable is not sRGB, so linear light is encoded here.
fragment float4 show(Corner corner [[stage_in]], texture2d<float> picture,
                     constant bool &is_linear [[buffer(0)]], constant bool &is_grey [[buffer(1)]]) {
    constexpr sampler nearest(min_filter::linear, mag_filter::nearest);
    float4 texel = saturate(picture.sample(nearest, corner.place, level(0)));
    float3 color = is_grey ? texel.rrr : texel.rgb;
    float3 encoded = select(1.055 * pow(color, 1 / 2.4) - 0.055, 12.92 * color, color < 0.0031308);
    return float4(is_linear ? encoded : color, 1);
}
