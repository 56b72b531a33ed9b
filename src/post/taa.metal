// Temporal anti-aliasing: each jittered frame is blended into the history, which is first moved by
// the velocity and clamped to the colours that are now around the pixel.
#include "effect.msl"

// A Catmull-Rom filter in five bilinear taps. A plain bilinear one would blur a little more with
// every frame of motion.
static float4 sample_sharply(texture2d<float> history, float2 uv) {
    float2 size = float2(size_of(history));
    float2 centre = floor(uv * size - 0.5) + 0.5;
    float2 f = uv * size - centre;
    float2 before = f * (f * (1.0 - 0.5 * f) - 0.5);
    float2 after = f * f * (0.5 * f - 0.5);
    float2 inner = 1.0 - before - after;
    float2 middle = (centre + f * (0.5 + f * (2.0 - 1.5 * f)) / inner) / size;
    float2 low = (centre - 1.0) / size;
    float2 high = (centre + 2.0) / size;

    float4 arms =
        float4(before.x * inner.y, after.x * inner.y, before.y * inner.x, after.y * inner.x);
    float4 total = history.sample(bilinear, middle, level(0)) * (inner.x * inner.y) +
                   history.sample(bilinear, float2(low.x, middle.y), level(0)) * arms.x +
                   history.sample(bilinear, float2(high.x, middle.y), level(0)) * arms.y +
                   history.sample(bilinear, float2(middle.x, low.y), level(0)) * arms.z +
                   history.sample(bilinear, float2(middle.x, high.y), level(0)) * arms.w;
    return total / (inner.x * inner.y + dot(arms, float4(1.0)));
}

// Without depth, what moves fastest is taken to be in front.
static float nearness(int2 at, constant taa_uniforms &uniforms, texture2d<float> velocities,
                      texture2d<float> depths) {
    if (uniforms.depth_to_nearness == 0.0) {
        return length_squared(read_clamped(velocities, at).xy);
    }
    return read_clamped(depths, at).x * sign(uniforms.depth_to_nearness);
}

// That of the nearest surface around a pixel, so that an object's soft edge moves with the object.
static float2 front_velocity(int2 at, constant taa_uniforms &uniforms, texture2d<float> velocities,
                             texture2d<float> depths) {
    int2 front = at;
    float nearest = nearness(at, uniforms, velocities, depths);
    for (int corner = 0; corner < 4; corner++) {
        int2 place = at + int2(corner & 1, corner >> 1) * 2 - 1;
        float found = nearness(place, uniforms, velocities, depths);
        front = found > nearest ? place : front;
        nearest = max(found, nearest);
    }
    return read_clamped(velocities, front).xy;
}

static float4 taa(Pixel pixel, constant taa_uniforms &uniforms, texture2d<float> source,
                  texture2d<float> history, texture2d<float> velocities, texture2d<float> depths) {
    float4 color = finite(source.read(uint2(pixel.at)));
    float2 velocity = front_velocity(pixel.at, uniforms, velocities, depths);
    float2 uv = pixel.uv - velocity;
    if (uniforms.blend >= 1.0 || any(uv != saturate(uv))) {
        return color;
    }
    float4 darkest = color;
    float4 brightest = color;
    for (int index = 0; index < 9; index++) {
        float4 neighbour = read_clamped(source, pixel.at + int2(index % 3, index / 3) - 1);
        darkest = min(darkest, neighbour);
        brightest = max(brightest, neighbour);
    }
    float4 past = history.read(uint2(pixel.at));
    if (any(velocity != 0.0)) {
        past = sample_sharply(history, uv);
    }
    return mix(finite(clamp(past, darkest, brightest)), color, uniforms.blend);
}
PIXEL_EFFECT(taa, taa_uniforms, uniforms, first, second, third, fourth)
