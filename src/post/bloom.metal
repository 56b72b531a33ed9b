// Bloom through a pyramid, after Jimenez, "Next Generation Post Processing in Call of Duty" (2014).
#include "effect.msl"

// The 13 taps make five overlapping boxes of four: the middle one, and one at each corner.
struct Boxes {
    float3 colors[5];
};

static float box_weight(int index) {
    return index == 0 ? 0.5 : 0.125;
}

static Boxes sample_boxes(texture2d<float> source, float2 uv, float spacing) {
    float2 step = spacing / float2(size_of(source));
    float3 outer[3][3];
    for (int y = 0; y < 3; y++) {
        for (int x = 0; x < 3; x++) {
            outer[y][x] =
                finite(source.sample(bilinear, uv + step * float2(2 * x - 2, 2 * y - 2), level(0)))
                    .rgb;
        }
    }
    Boxes boxes;
    boxes.colors[0] = 0.0;
    for (int corner = 0; corner < 4; corner++) {
        int x = corner & 1;
        int y = corner >> 1;
        boxes.colors[0] +=
            0.25 *
            finite(source.sample(bilinear, uv + step * float2(2 * x - 1, 2 * y - 1), level(0))).rgb;
        boxes.colors[corner + 1] =
            0.25 * (outer[y][x] + outer[y][x + 1] + outer[y + 1][x] + outer[y + 1][x + 1]);
    }
    return boxes;
}

static float3 average(Boxes boxes) {
    float3 total = 0.0;
    for (int index = 0; index < 5; index++) {
        total += boxes.colors[index] * box_weight(index);
    }
    return total;
}

// The share of a colour that is above the threshold, with a parabola to round the corner.
static float share_above(float brightness, constant bloom_uniforms &uniforms) {
    float into_knee =
        clamp(brightness - uniforms.threshold + uniforms.knee, 0.0, 2.0 * uniforms.knee);
    float excess =
        max(into_knee * into_knee / (4.0 * uniforms.knee), brightness - uniforms.threshold);
    return excess / max(brightness, 1e-6);
}

// Karis's average weighs a box down by its brightness, so that one hot pixel cannot fill a texel.
static float4 bloom_extract(Pixel pixel, constant bloom_uniforms &uniforms, texture2d<float> source,
                            texture2d<float> exposure) {
    float gain = uniforms.gain * exposure.read(uint2(0)).x;
    Boxes boxes = sample_boxes(source, pixel.uv, 1.0);
    float4 total = 0.0;
    for (int index = 0; index < 5; index++) {
        float3 color = boxes.colors[index];
        color *= share_above(gain * max3(color.r, color.g, color.b), uniforms);
        total += float4(color, 1.0) * (box_weight(index) / (1.0 + gain * luminance(color)));
    }
    return total / total.w;
}
PIXEL_EFFECT(bloom_extract, bloom_uniforms, uniforms, first, second)

static float4 bloom_down(Pixel pixel, texture2d<float> larger) {
    return float4(average(sample_boxes(larger, pixel.uv, 1.0)), 1.0);
}
PIXEL_EFFECT(bloom_down, bloom_uniforms, first)

static float4 bloom_up(Pixel pixel, texture2d<float> smaller, texture2d<float> same_size) {
    return finite(float4(
        same_size.read(uint2(pixel.at)).rgb + average(sample_boxes(smaller, pixel.uv, 0.6)), 1.0));
}
PIXEL_EFFECT(bloom_up, bloom_uniforms, first, second)

static float4 bloom_add(Pixel pixel, constant bloom_uniforms &uniforms, texture2d<float> source,
                        texture2d<float> glow) {
    float3 added = glow.sample(bilinear, pixel.uv, level(0)).rgb * uniforms.strength;
    return finite(source.read(uint2(pixel.at)) + float4(added, 0.0));
}
PIXEL_EFFECT(bloom_add, bloom_uniforms, uniforms, first, second)
