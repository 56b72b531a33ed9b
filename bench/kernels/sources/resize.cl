kernel void resize(global const float4 *image,
                   global float4 *out,
                   uint from,
                   uint to) {
    uint2 position = (uint2)(get_global_id(0), get_global_id(1));
    float u = position.x * (from - 1.0f) / to, v = position.y * (from - 1.0f) / to;
    uint i = (uint)(v) * from + (uint)(u);
    float4 upper = mix(image[i], image[i + 1], u - floor(u));
    float4 lower = mix(image[i + from], image[i + from + 1], u - floor(u));
    out[position.y * to + position.x] = mix(upper, lower, v - floor(v));
}
