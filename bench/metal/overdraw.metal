#include "fullscreen.metal"

fragment float4 fragment_main(Screen in [[stage_in]], constant Params &params [[buffer(1)]],
                              texture2d<float> albedoMap [[texture(0)]],
                              texture2d<float> normalMap [[texture(1)]],
                              texture2d<float> materialMap [[texture(2)]],
                              sampler trilinear [[sampler(0)]]) {
    float3 albedo = albedoMap.sample(trilinear, in.uv).rgb * params.color.rgb;
    float3 n = normalize(normalMap.sample(trilinear, in.uv).xyz * 2.0 - float3(1, 1, -0.5));
    float2 material = materialMap.sample(trilinear, in.uv).xy;
    float roughness = material.x * 0.8 + 0.2, metallic = material.y;

    float3 p = float3(in.ndc, 0);
    float3 v = normalize(float3(0, 0, 2) - p), l = normalize(float3(0.5, 0.4, 1) - p), h = normalize(v + l);
    float nl = max(dot(n, l), 0.0), nv = max(dot(n, v), 0.001), nh = max(dot(n, h), 0.0);

    float a2 = roughness * roughness * roughness * roughness, k = roughness * roughness * 0.5;
    float d = nh * nh * (a2 - 1.0) + 1.0;
    float specular = a2 / (12.566 * d * d * (nl * (1.0 - k) + k) * (nv * (1.0 - k) + k));
    float f = 1.0 - max(dot(v, h), 0.0), f2 = f * f;
    float3 f0 = mix(float3(0.04), albedo, metallic), fresnel = f0 + (1.0 - f0) * (f2 * f2 * f);
    return float4((albedo * (1.0 - metallic) * 0.318 + fresnel * specular) * nl * 3.0 + albedo * 0.03, 1);
}
