#include <metal_stdlib>
using namespace metal;

kernel void resize(device const float4 *image,
                   device float4 *out,
                   constant uint &from,
                   constant uint &to,
                   uint2 position [[thread_position_in_grid]]) {
    float u = position.x * (from - 1.0f) / to, v = position.y * (from - 1.0f) / to;
    uint i = uint(v) * from + uint(u);
    float4 upper = mix(image[i], image[i + 1], u - floor(u));
    float4 lower = mix(image[i + from], image[i + from + 1], u - floor(u));
    out[position.y * to + position.x] = mix(upper, lower, v - floor(v));
}
