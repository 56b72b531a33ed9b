// Brings a picture to the destination when no effect is left to write it there.
#include "effect.msl"

static float4 copy(Pixel pixel, texture2d<float> source) {
    return source.read(uint2(pixel.at));
}
PIXEL_EFFECT(copy, output_uniforms, first)
