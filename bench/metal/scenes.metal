// The shaders of bench/scenes.py.
#include <metal_stdlib>
using namespace metal;

struct Textured { float4 position [[position]]; float2 uv; };

constexpr sampler bilinear(filter::linear);
constexpr sampler trilinear(filter::linear, mip_filter::linear, address::repeat);

// ---- One triangle that covers the screen

vertex Textured screen(uint id [[vertex_id]]) {
    float2 p = float2(id & 1, id >> 1) * 2;
    return {float4(p * 2 - 1, 0.5, 1), p};
}

fragment half4 half_lighting(Textured in [[stage_in]], texture2d<half> image) {
    half3 albedo = image.sample(trilinear, in.uv * 2).rgb, color = albedo * 0.05h;
    half3 n = normalize(half3(half2(in.uv) - 0.5h, 0.6h));
    for (int i = 0; i < 4; i++) {
        half3 l = normalize(half3(half2(i & 1, i >> 1) - half2(in.uv), 0.5h));
        half3 h = normalize(l + half3(0, 0, 1));
        color += albedo * saturate(dot(n, l)) * 0.25h + pow(saturate(dot(n, h)), 16.0h) * 0.1h;
    }
    return half4(color, 1);
}

fragment float4 volume(Textured in [[stage_in]], texture3d<float> density) {
    float3 p = float3(in.uv, 0), step = float3((in.uv - 0.5) * -0.3, 1) / 48;
    float4 sum = 0;
    for (int i = 0; i < 48 && sum.a < 0.95; i++, p += step) {
        float d = density.sample(bilinear, p, level(0)).r * 0.08;
        sum += float4(p * d, d) * (1 - sum.a);
    }
    return sum;
}

fragment float4 five_taps(Textured in [[stage_in]], texture2d<float> image) {
    float4 sum = 0;
    for (int i = -2; i <= 2; i++) sum += image.sample(bilinear, in.uv + float2(i * 1.4 / 960, 0)) * 0.2;
    return sum;
}

fragment float4 cube_map(Textured in [[stage_in]], texturecube<float> sky) {
    constexpr sampler clamped(filter::linear, mip_filter::linear);
    float3 n = normalize(float3(in.uv * 2 - 1, 0.6));
    return sky.sample(clamped, reflect(float3(0, 0, -1), n), level(in.uv.x * 3));
}

fragment float4 nine_comparisons(Textured in [[stage_in]], depth2d<float> shadows) {
    constexpr sampler compare(filter::linear, compare_func::less);
    float2 uv = float2(in.uv.x * 0.8 + in.uv.y * 0.15, in.uv.y * 0.7 + in.uv.x * 0.2);
    float lit = 0;
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++) lit += shadows.sample_compare(compare, uv + float2(x, y) / 1024, 0.5);
    return float4(float3(lit / 9), 1);
}

// ---- A floor

vertex Textured ground(constant float4x4 &camera, uint id [[vertex_id]]) {
    float2 p = (float2(id & 1, id >> 1) - 0.5) * 80;
    return {camera * float4(p.x, 0, p.y, 1), p * 0.25};
}

fragment float4 anisotropic(Textured in [[stage_in]], texture2d<float> image) {
    constexpr sampler sharp(filter::linear, mip_filter::linear, address::repeat, max_anisotropy(16));
    return image.sample(sharp, in.uv);
}

// ---- Points and lines

struct Colored { float4 position [[position]]; float4 color; };
struct Point { float4 position [[position]]; float4 color; float size [[point_size]]; };

vertex Point points(device const float4 *places, uint id [[vertex_id]]) {
    return {float4(places[id].xy * 2 - 1, 0.5, 1), places[id], 3};
}

vertex Colored lines(device const float4 *places, uint id [[vertex_id]]) {
    float4 place = places[id / 2];
    return {float4(place.xy * 2 - 1 + (id & 1) * (place.zw - 0.5) * 0.2, 0.5, 1), place};
}

fragment float4 colored(Colored in [[stage_in]]) { return in.color; }

// ---- Rotated quads

struct Tinted { float4 position [[position]]; float2 uv; float4 tint; };

vertex Tinted quads(device const float4 *places, constant float &size, uint id [[vertex_id]],
                    uint instance [[instance_id]]) {
    float4 place = places[instance];
    float2 uv = float2(id & 1, id >> 1), d = (uv - 0.5) * size;
    float c = cos(place.w * 6.28), s = sin(place.w * 6.28);
    float2 p = place.xy * 2 - 1 + float2(c * d.x - s * d.y, s * d.x + c * d.y) * float2(0.5625, 1);
    return {float4(p, place.z, 1), uv, float4(place.xyz, 0.8)};
}

fragment float4 sprite(Tinted in [[stage_in]], texture2d<float> image) {
    return image.sample(bilinear, in.uv) * in.tint;
}

fragment float4 foliage(Tinted in [[stage_in]], texture2d<float> image) {
    float4 leaf = image.sample(trilinear, in.uv);
    if (leaf.a < 0.5) discard_fragment();
    return leaf * in.tint;
}

// ---- Cubes

struct Corner { float3 position [[attribute(0)]], normal [[attribute(1)]]; float2 uv [[attribute(2)]]; };
struct Surface { float4 position [[position]]; float3 world, normal; float2 uv; };
struct GBuffer { float4 albedo [[color(0)]], normal [[color(1)]], world [[color(2)]], material [[color(3)]]; };

vertex Surface cubes(Corner in [[stage_in]], constant float4x4 &camera [[buffer(1)]],
                     device const float4 *places [[buffer(2)]], uint instance [[instance_id]]) {
    float3 world = in.position * places[instance].w + places[instance].xyz;
    return {camera * float4(world, 1), world, in.normal, in.uv};
}

fragment float4 diffuse(Surface in [[stage_in]]) {
    float light = 0.3 + 0.7 * saturate(dot(in.normal, float3(0.5, 0.7, 0.5)));
    return float4(fract(in.world * 0.05 + 0.5) * light, 1);
}

fragment GBuffer g_buffer(Surface in [[stage_in]], texture2d<float> image) {
    float4 albedo = image.sample(trilinear, in.uv);
    return {albedo, float4(normalize(in.normal) * 0.5 + 0.5, 1), float4(in.world, 1), float4(in.uv, albedo.ba)};
}
