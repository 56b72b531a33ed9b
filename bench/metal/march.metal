#include "fullscreen.metal"

// Distance to a floor that carries a grid of spheres in rings.
static float scene(float3 p) {
    float2 cell = p.xz - 4.0 * floor(p.xz * 0.25) - 2.0;
    float r2 = dot(cell, cell);
    float sphere = sqrt(r2 + p.y * p.y) - 0.8;
    float a = sqrt(r2) - 1.3, b = p.y + 0.5;
    return min(min(sphere, sqrt(a * a + b * b) - 0.2), p.y + 1.0);
}

fragment float4 fragment_main(Screen in [[stage_in]], constant Params &params [[buffer(1)]]) {
    float3 eye = params.color.xyz, ray = normalize(float3(in.ndc.x * 1.7778, -in.ndc.y - 0.5, 1.5));
    float t = 0.0;
    int steps;
    for (steps = 0; steps < 64; steps++) {
        float d = scene(eye + ray * t);
        if (d < 0.001 * t || t > 60.0) break;
        t += d;
    }
    float3 color = float3(0.4, 0.6, 0.9);
    if (t <= 60.0) {
        float3 p = eye + ray * t;
        float3 n = normalize(float3(scene(p + float3(0.01, 0, 0)), scene(p + float3(0, 0.01, 0)),
                                    scene(p + float3(0, 0, 0.01))) - scene(p));
        color = mix(float3(0.9, 0.7, 0.5) * (0.1 + 0.9 * max(dot(n, float3(0.48, 0.8, -0.36)), 0.0)), color,
                    t * (1.0 / 60.0));
    }
    return float4(color, float(steps) * (1.0 / 255.0));
}
