// Motion blur after McGuire and others, "A Reconstruction Filter for Plausible Motion Blur" (2012).
// Each pixel looks along the fastest motion near it, so a moving object smears past its own edge.
#include "effect.msl"

static float2 longer(float2 a, float2 b) {
    return length_squared(b) > length_squared(a) ? b : a;
}

// x and y are how far the pixel smears each way, and z is its view-space z.
static float4 motion_prepare(Pixel pixel, constant motion_uniforms &uniforms,
                             texture2d<float> velocities, texture2d<float> depths) {
    float2 smear = longer(0.0, velocities.read(uint2(pixel.at)).xy * uniforms.reach);
    smear *= min(1.0, float(MOTION_TILE_SIZE) / length(smear));
    return float4(smear, view_z(depths.read(uint2(pixel.at)).x, uniforms.projection), 0.0);
}
PIXEL_EFFECT(motion_prepare, motion_uniforms, uniforms, first, second)

// Every other texel is enough to find what moves.
static float4 motion_tiles(Pixel tile, texture2d<float> smears) {
    float2 longest = 0.0;
    for (int y = 0; y < MOTION_TILE_SIZE; y += 2) {
        for (int x = 0; x < MOTION_TILE_SIZE; x += 2) {
            longest =
                longer(longest, smears.read(uint2(tile.at * MOTION_TILE_SIZE + int2(x, y))).xy);
        }
    }
    return float4(longest, 0.0, 0.0);
}
PIXEL_EFFECT(motion_tiles, motion_uniforms, first)

static float4 motion_neighbours(Pixel tile, texture2d<float> tiles) {
    float2 longest = 0.0;
    for (int index = 0; index < 9; index++) {
        longest = longer(longest, read_clamped(tiles, tile.at + int2(index % 3, index / 3) - 1).xy);
    }
    return float4(longest, 0.0, 0.0);
}
PIXEL_EFFECT(motion_neighbours, motion_uniforms, first)

// A tap counts if it is in front and smears over this pixel, or behind and this pixel smears away
// from it. The weight that no tap takes stays with the pixel.
static float4 motion_gather(Pixel pixel, constant motion_uniforms &uniforms,
                            texture2d<float> source, texture2d<float> smears,
                            texture2d<float> neighbours) {
    float4 own_color = source.read(uint2(pixel.at));
    float2 path = neighbours.read(uint2(pixel.at) / uint(MOTION_TILE_SIZE)).xy;
    float path_length = length(path);
    if (path_length < 0.5) {
        return own_color;
    }
    float3 own = smears.read(uint2(pixel.at)).xyz;
    float4 total = 0.0;
    float total_weight = 0.0;
    float count = min(ceil(2.0 * path_length) + 2.0, float(uniforms.sample_count));
    // Noise hides the gaps between taps, so it is used only when there are gaps.
    float noise = mix(0.5, gradient_noise(pixel.at), saturate(2.0 * path_length / count - 1.0));
    for (float index = 0.0; index < count; index++) {
        float along = (index + noise) * (2.0 / count) - 1.0;
        int2 at = pixel.at + int2(rint(path * along));
        float3 tap = read_clamped(smears, at).xyz;
        float in_front = saturate(0.5 + (tap.z - own.z) / (0.02 * abs(own.z)));
        float reach = mix(length(own.xy), length(tap.xy), in_front);
        float weight = saturate(reach - abs(along) * path_length + 0.5) * saturate(2.0 * reach);
        float2 uv = pixel.uv + path * along / float2(size_of(source));
        total += finite(source.sample(bilinear, uv, level(0))) * weight;
        total_weight += weight;
    }
    return (total + finite(own_color) * (count - total_weight)) / count;
}
PIXEL_EFFECT(motion_gather, motion_uniforms, uniforms, first, second, third)
