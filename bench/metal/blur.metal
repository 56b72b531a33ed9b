// One direction of a radius-8 blur, in threadgroups of 16x16.
#include <metal_stdlib>
using namespace metal;

static float4 load(texture2d<float, access::read> source, int2 at) {
    return source.read(uint2(clamp(at, int2(0), int2(1919, 1079))));
}

template <bool vertical>
kernel void blur(texture2d<float, access::read> source [[texture(0)]],
                 texture2d<float, access::write> target [[texture(1)]],
                 uint2 global [[thread_position_in_grid]], uint2 inGroup [[thread_position_in_threadgroup]]) {
    const int2 direction = vertical ? int2(0, 1) : int2(1, 0);
    const int stride = vertical ? 16 : 1;
    threadgroup float4 cache[512];

    int2 at = int2(global), local = int2(inGroup);
    int i = local.y * (vertical ? 16 : 32) + local.x;
    cache[i] = load(source, at - 8 * direction);
    cache[i + 16 * stride] = load(source, at + 8 * direction);
    threadgroup_barrier(mem_flags::mem_threadgroup);

    i += 8 * stride;
    float4 sum = cache[i] * 0.1032;
#define TAP(k, weight) sum += cache[i - k * stride] * weight; sum += cache[i + k * stride] * weight;
    TAP(1, 0.1000) TAP(2, 0.0910) TAP(3, 0.0779) TAP(4, 0.0626)
    TAP(5, 0.0472) TAP(6, 0.0335) TAP(7, 0.0223) TAP(8, 0.0139)
    if (at.y < 1080) target.write(sum, global);
}

template [[host_name("horizontal")]] kernel decltype(blur<false>) blur<false>;
template [[host_name("vertical")]] kernel decltype(blur<true>) blur<true>;
