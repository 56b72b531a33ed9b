// Arithmetic whose results were recorded.
#include <metal_stdlib>
using namespace metal;

template <typename T, typename Bits>
kernel void split(device uint4 *out, device const T *in, uint i [[thread_position_in_grid]]) {
    int exponent;
    T mantissa = frexp(in[i], exponent);
    out[i] = uint4(as_type<Bits>(mantissa), exponent, ilogb(in[i]), precise::ilogb(float(in[i])));
}
template [[host_name("split_float")]] kernel decltype(split<float, uint>) split<float, uint>;
template [[host_name("split_half")]] kernel decltype(split<half, ushort>) split<half, ushort>;

template <typename T>
void convert(T value, device long *out) {
    out[0] = char(value), out[1] = uchar(value), out[2] = short(value), out[3] = ushort(value);
    out[4] = int(value), out[5] = uint(value), out[6] = long(value), out[7] = ulong(value);
}
kernel void to_integers(device long (*out)[2][8], device const float *floats,
                        device const half *halves, uint i [[thread_position_in_grid]]) {
    convert(floats[i], out[i][0]);
    convert(halves[i], out[i][1]);
}

constant ushort3 first [[function_constant(0)]];
constant ushort3 second [[function_constant(1)]];
kernel void add_constants(device float4 *out, uint i [[thread_position_in_grid]]) {
    half a = as_type<half3>(first)[i % 3], b = as_type<half3>(second)[i % 3];
    out[i] = float4(a, b, a + b, i);
}

// Only the lockstep of a SIMD-group orders the accesses in these loops.
kernel void lockstep_counted(device uint *out, device const uint *counts,
                             uint i [[thread_position_in_grid]]) {
    threadgroup uint words[64];
    words[i] = i;
    threadgroup_barrier(mem_flags::mem_threadgroup);
    for (uint turn = 0; turn < counts[i]; turn++) {
        words[i] = words[i ^ 16] * 3 + turn + 1;
    }
    threadgroup_barrier(mem_flags::mem_threadgroup);
    out[i] = words[i];
}

kernel void lockstep_until(device uint *out, device const uint *limits,
                           uint i [[thread_position_in_grid]]) {
    threadgroup uint words[64];
    words[i] = i + 1;
    threadgroup_barrier(mem_flags::mem_threadgroup);
    uint turns = 0;
    for (; words[i] < limits[i] && turns < 8; turns++) {
        words[i] += words[(i + 8) % 32 + i / 32 * 32];
    }
    threadgroup_barrier(mem_flags::mem_threadgroup);
    out[i] = words[i];
    out[64 + i] = turns;
}
