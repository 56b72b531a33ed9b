// Tabulates how much of an even light the sheen lobe reflects: across by the cosine of the eye's
// angle, and down by roughness, each from 0 at the first texel to 1 at the last.
#include <metal_stdlib>

using namespace metal;

#include "sheen.msl"

kernel void integrate_sheen(texture2d<float, access::write> table [[texture(0)]],
                            uint2 at [[thread_position_in_grid]]) {
    const int count = 512;
    float2 place = float2(at) / float(table.get_width() - 1);
    float facing = max(place.x, 0.01);
    float3 to_eye = float3(sqrt(1.0 - facing * facing), 0.0, facing);
    float total = 0.0;
    for (int index = 0; index < count; index++) {
        float lit = (float(index) + 0.5) / float(count);
        float angle = float(index) * 2.39996323;
        float3 to_light = float3(float2(cos(angle), sin(angle)) * sqrt(1.0 - lit * lit), lit);
        total += sheen_lobe(max(place.y, least_sheen_roughness), lit, facing,
                            normalize(to_eye + to_light).z);
    }
    table.write(saturate(total * (2.0 * M_PI_F / float(count))), at);
}
