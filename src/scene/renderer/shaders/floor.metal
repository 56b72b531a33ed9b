// How much light reaches each point of the studio's floor: x of the sky's, and y of the sun's.
#include "uniforms.h"

using namespace metal;

constexpr sampler nearest(address::clamp_to_edge);

constant int tap_count = 96;

// A golden-angle spiral out to a radius of 1, with its points evenly spaced in radius.
static float2 spiral(int tap, int count, float turn) {
    float angle = float(tap) * 2.39996323 + turn;
    return float2(cos(angle), sin(angle)) * ((float(tap) + 0.5) / float(count));
}

// A patch at height h and r to one side hides h^2 / (pi (h^2 + r^2)^2) of the sky for each unit of
// its area. Lengths here are in the floor's reach.
static float open_sky(depth2d<float> underside, float2 uv) {
    const float furthest = 0.6;
    float hidden = 0.0;
    for (int tap = 0; tap < tap_count; tap++) {
        float2 offset = spiral(tap, tap_count, 0.0) * furthest;
        float height = underside.sample(nearest, uv + 0.5 * offset);
        float ring = 2.0 * length(offset) * furthest / float(tap_count);
        float blurred = height + 0.04; // Lower than this, the taps would miss the peak.
        float spread = blurred * blurred + length_squared(offset);
        hidden += height < 1.0 ? ring * blurred * blurred / (spread * spread) : 0.0;
    }
    return saturate(1.0 - hidden);
}

// The sun is a broad lamp: a tap is hidden by what is far enough above it to reach into its cone.
static float open_sun(depth2d<float> shadows, float3 position, constant frame_uniforms &frame) {
    const float cone_slope = 0.16;
    float4x4 rows = transpose(frame.shadow_matrix);
    float3 place = (frame.shadow_matrix * float4(position, 1.0)).xyz;
    float widest = cone_slope * frame.floor.reach * 0.8;
    float hidden = 0.0;
    for (int tap = 0; tap < tap_count; tap++) {
        float2 offset = spiral(tap, tap_count, 1.0) * widest;
        float2 clip = place.xy + offset * length(rows[0].xyz);
        float depth = shadows.sample(nearest, clip * float2(0.5, -0.5) + 0.5);
        float cone = cone_slope * (place.z - depth) / length(rows[2].xyz) + 0.04 * widest;
        float ring = 2.0 * length(offset) * widest / float(tap_count);
        float inside = saturate(1.0 - length_squared(offset) / (cone * cone));
        hidden += depth < 1.0 && depth < place.z ? 2.0 * inside * ring / (cone * cone) : 0.0;
    }
    return saturate(1.0 - hidden);
}

kernel void shade_floor(constant frame_uniforms &frame [[buffer(0)]],
                        texture2d<float, access::write> result [[texture(0)]],
                        depth2d<float> underside [[texture(1)]],
                        depth2d<float> shadows [[texture(2)]],
                        uint2 at [[thread_position_in_grid]]) {
    float2 uv = (float2(at) + 0.5) / float(result.get_width());
    float2 offset = 2.0 * uv - 1.0;
    float3 position = frame.floor.centre + float3(offset.x, 0.0, offset.y) * frame.floor.reach;
    float2 light = float2(open_sky(underside, uv), open_sun(shadows, position, frame));
    result.write(float4(mix(light, 1.0, smoothstep(0.6, 0.98, length(offset))), 0.0, 0.0), at);
}
