#include <metal_stdlib>
using namespace metal;

// As an output, this fills the G-buffer. As an input, it is what this pixel holds so far.
struct Surface {
    half4 albedo [[color(1)]];
    half4 normal [[color(2)]];
};

struct Light {
    float3 direction;
    float3 colour;
};

struct Corner {
    float4 position [[position]];
    float2 place;
};

vertex Corner cover(uint id [[vertex_id]]) {
    float2 place = float2(id == 1 ? 3 : -1, id == 2 ? 3 : -1);
    return {float4(place, 0, 1), place};
}

// The geometry is a ball, cut out of a triangle that covers the target.
fragment Surface ball(Corner in [[stage_in]]) {
    float height_squared = 1 - length_squared(in.place);
    if (height_squared < 0) {
        discard_fragment();
    }
    return {half4(0.5, 0.5, 0.5, 1), half4(half2(in.place), sqrt(max(height_squared, 0.0)), 0)};
}

fragment half4 illuminate(Surface surface, constant Light &light) {
    float facing = saturate(dot(float3(surface.normal.xyz), normalize(light.direction)));
    return half4(surface.albedo.rgb * half3(light.colour * facing), 0);
}
