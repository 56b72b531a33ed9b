// Prepares image-based light from a panorama: the split sum of Karis, "Real Shading in Unreal
// Engine 4" (2013), sampled from mipmaps as Krivanek and Colbert describe.
#include "sky.msl"

kernel void paint_sky(constant sky_uniforms &sky [[buffer(0)]],
                      texture2d<float, access::write> panorama [[texture(0)]],
                      uint2 at [[thread_position_in_grid]]) {
    float2 uv = (float2(at) + 0.5) / float2(panorama.get_width(), panorama.get_height());
    panorama.write(float4(sky_color(panorama_direction(uv), sky), 1.0), at);
}

// Fills the part of a panorama that one view of the scene covers.
kernel void add_to_panorama(constant frame_uniforms &frame [[buffer(0)]],
                            texture2d<float, access::write> panorama [[texture(0)]],
                            texture2d<float> view [[texture(1)]],
                            uint2 at [[thread_position_in_grid]]) {
    float2 uv = (float2(at) + 0.5) / float2(panorama.get_width(), panorama.get_height());
    float4 clip = frame.steady_view_projection * float4(panorama_direction(uv), 0.0);
    if (all(abs(clip.xy) < 0.995 * clip.w)) {
        float2 seen = clip.xy / clip.w * float2(0.5, -0.5) + 0.5;
        // A glint would come out of the filter as a speckle.
        panorama.write(min(view.sample(panorama_sampler, seen, level(0)), 12.0), at);
    }
}

static float3 cube_direction(uint3 at, uint size) {
    float2 p = (float2(at.xy) + 0.5) / float(size) * 2.0 - 1.0;
    float side = at.z % 2 == 0 ? 1.0 : -1.0;
    return normalize(at.z < 2   ? float3(side, -p.y, -side * p.x)
                     : at.z < 4 ? float3(p.x, side, side * p.y)
                                : float3(side * p.x, -p.y, side));
}

// Averages the light in the GGX lobe of `roughness`. The lobe of roughness 1 is a cosine, so the
// same kernel gives irradiance.
kernel void filter_environment(constant float &roughness [[buffer(0)]],
                               texture2d<float> panorama [[texture(1)]],
                               texture2d_array<float, access::write> faces [[texture(0)]],
                               uint3 at [[thread_position_in_grid]]) {
    uint size = faces.get_width();
    float3 normal = cube_direction(at, size);
    float3 tangent =
        normalize(cross(abs(normal.y) < 0.999 ? float3(0, 1, 0) : float3(1, 0, 0), normal));
    float3x3 frame = float3x3(tangent, cross(normal, tangent), normal);
    float alpha_squared = max(powr(roughness, 4.0), 1e-8);
    uint count = roughness == 0.0 ? 1 : clamp(2048 / size, 24u, 256u);
    float texel_angle = 2.0 * M_PI_F / float(panorama.get_width());

    float4 total = 0.0;
    for (uint index = 0; index < count; index++) {
        float share = (float(index) + 0.5) / float(count);
        float cosine_squared = (1.0 - share) / (1.0 + (alpha_squared - 1.0) * share);
        float angle = float(index) * 2.39996323;
        float3 half_way =
            float3(float2(cos(angle), sin(angle)) * sqrt(max(1.0 - cosine_squared, 0.0)),
                   sqrt(cosine_squared));
        float3 light = 2.0 * half_way.z * half_way - float3(0, 0, 1);
        float spread = cosine_squared * (alpha_squared - 1.0) + 1.0;
        float sample_angle = sqrt(4.0 * M_PI_F * spread * spread / (alpha_squared * float(count)));
        float lod = log2(max(sample_angle, 1.5 / float(size)) / texel_angle);
        float3 color =
            panorama.sample(panorama_sampler, panorama_uv(frame * light), level(lod)).rgb;
        total += float4(color, 1.0) * max(light.z, 0.0);
    }
    faces.write(total / total.w, at.xy, at.z);
}
