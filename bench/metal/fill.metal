#include "fullscreen.metal"

fragment float4 fragment_main(Screen in [[stage_in]], constant Params &params [[buffer(1)]],
                              texture2d<float> image [[texture(0)]], sampler trilinear [[sampler(0)]]) {
    return image.sample(trilinear, in.uv) * params.color;
}
