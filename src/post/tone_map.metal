// Grading, the tone curve and the user's table are baked into one 3D table whenever they change.
// Each pixel then costs an exposure and one look-up.
#include "effect.msl"

// The four corners of the cell's tetrahedron around a place. Unlike trilinear filtering, this keeps
// greys grey and follows the creases of a curve that takes the largest channel.
struct Tetrahedron {
    uint3 corners[4];
    float4 weights;
};

static Tetrahedron find_tetrahedron(float3 unit, uint size) {
    float3 place = saturate(unit) * float(size - 1);
    float3 cell = min(floor(place), float(size - 2));
    float3 f = place - cell;
    bool3 leads = f >= f.yzx;
    leads.z = f.z > f.x; // One strict test, so that a tie still has a first and a last.
    uint3 first = uint3(leads && !leads.zxy);
    uint3 last = uint3(!leads && leads.zxy);
    float3 sorted = float3(max3(f.x, f.y, f.z), median3(f.x, f.y, f.z), min3(f.x, f.y, f.z));
    uint3 base = uint3(cell);
    return {{base, base + first, base + 1u - last, base + 1u},
            float4(1.0, sorted) - float4(sorted, 0.0)};
}

static float3 grade(float3 color, constant bake_uniforms &uniforms) {
    float3 balance =
        exp2(float3(0.5 * uniforms.temperature, -0.4 * uniforms.tint, -0.5 * uniforms.temperature));
    color *= balance / luminance(balance);
    color = 0.18 * powr(max(color, 1e-10) / 0.18, 1.0 + uniforms.contrast);
    return max(mix(float3(luminance(color)), color, 1.0 + uniforms.saturation), 0.0);
}

static float3 aces(float3 x) {
    return saturate(x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14));
}

// Sobotka's AgX, with Wrensch's polynomial for its sigmoid.
static float3 agx(float3 color) {
    const float3x3 inset = float3x3(float3(0.842479062, 0.042328242, 0.042375655),
                                    float3(0.078433600, 0.878468636, 0.078433600),
                                    float3(0.079223745, 0.079166127, 0.879142974));
    const float3x3 outset = float3x3(float3(1.196879005, -0.052896852, -0.052971636),
                                     float3(-0.098020881, 1.151903130, -0.098043450),
                                     float3(-0.099029744, -0.098961177, 1.151073673));
    float3 x = saturate((log2(inset * color) + 12.47393) / 16.5);
    float3 curve =
        (((((15.5 * x - 40.14) * x + 31.96) * x - 6.868) * x + 0.4298) * x + 0.1191) * x - 0.00232;
    return powr(saturate(outset * curve), 2.2);
}

// From the Khronos PBR Neutral specification.
static float3 neutral(float3 color) {
    const float shoulder = 0.76;
    const float headroom = 1.0 - shoulder;
    float darkest = min3(color.r, color.g, color.b);
    color -= darkest < 0.08 ? darkest - 6.25 * darkest * darkest : 0.04;
    float peak = max3(color.r, color.g, color.b);
    if (peak < shoulder) {
        return color;
    }
    float new_peak = 1.0 - headroom * headroom / (peak + headroom - shoulder);
    return mix(float3(new_peak), color * (new_peak / peak), 1.0 / (0.15 * (peak - new_peak) + 1.0));
}

static float3 apply_curve(float3 color, uint curve) {
    switch (curve) {
    case CURVE_ACES:
        return aces(color);
    case CURVE_REINHARD:
        return color / (1.0 + color);
    case CURVE_AGX:
        return agx(color);
    case CURVE_NEUTRAL:
        return neutral(color);
    default:
        return color;
    }
}

static float3 within(float3 color, constant table_part &part) {
    return saturate((color - part.minimum) / (part.maximum - part.minimum));
}

static float3 look_up_curves(float3 color, constant table_part &part, const device float *entries) {
    float3 place = within(color, part) * float(part.size - 1);
    uint3 cell = min(uint3(place), part.size - 2);
    uint3 index = cell * 3u + uint3(0, 1, 2);
    return mix(float3(entries[index.r], entries[index.g], entries[index.b]),
               float3(entries[index.r + 3], entries[index.g + 3], entries[index.b + 3]),
               place - float3(cell));
}

static float3 look_up_cube(float3 color, constant table_part &part, const device float *entries) {
    Tetrahedron around = find_tetrahedron(within(color, part), part.size);
    float3 total = 0.0;
    for (int corner = 0; corner < 4; corner++) {
        uint3 at = around.corners[corner];
        uint index = ((at.b * part.size + at.g) * part.size + at.r) * 3u;
        total +=
            float3(entries[index], entries[index + 1], entries[index + 2]) * around.weights[corner];
    }
    return total;
}

// What a user's table gives is stored as it is, encoded and perhaps below zero. Decoding would add
// a crease at black that the baked table is too coarse to follow.
kernel void bake_tone_table(constant bake_uniforms &uniforms [[buffer(0)]],
                            const device float *entries [[buffer(1)]],
                            texture3d<float, access::write> table [[texture(0)]],
                            uint3 at [[thread_position_in_grid]]) {
    float3 stops = float3(at) * (uniforms.shaper.stops / float(table.get_width() - 1));
    float3 color = (exp2(stops) - 1.0) / uniforms.shaper.scale;
    color = apply_curve(grade(color, uniforms), uniforms.curve);
    if (uniforms.curves.size + uniforms.cube.size > 0) {
        color = encode_srgb(color);
    }
    if (uniforms.curves.size > 0) {
        color = look_up_curves(color, uniforms.curves, entries);
    }
    if (uniforms.cube.size > 0) {
        color = look_up_cube(color, uniforms.cube, entries + uniforms.curves.size * 3u);
    }
    table.write(float4(precise::clamp(color, -65504.0, 65504.0), 1.0), at);
}

static float4 tone_map(Pixel pixel, constant tone_uniforms &uniforms, texture2d<float> source,
                       texture2d<float> exposure, texture3d<float> table) {
    float4 input = finite(source.read(uint2(pixel.at)));
    float coverage = uniforms.is_premultiplied ? max(input.a, 1e-4) : 1.0;
    float3 color = input.rgb * (uniforms.gain * exposure.read(uint2(0)).x / coverage);
    if (uniforms.uses_table) {
        float3 unit = log2(1.0 + uniforms.shaper.scale * color) * (1.0 / uniforms.shaper.stops);
        Tetrahedron around = find_tetrahedron(unit, table.get_width());
        color = 0.0;
        for (int corner = 0; corner < 4; corner++) {
            color += table.read(around.corners[corner]).rgb * around.weights[corner];
        }
    }
    if (uniforms.is_table_encoded) {
        color = decode_srgb(max(color, 0.0));
    }
    return float4(color * coverage, input.a);
}
PIXEL_EFFECT(tone_map, tone_uniforms, uniforms, first, second, volume)
