#include <metal_stdlib>
using namespace metal;

kernel void argmax(device const float *x,
                   device uint *out,
                   constant uint &n,
                   uint lid [[thread_position_in_threadgroup]],
                   uint group [[threadgroup_position_in_grid]]) {
    threadgroup float values[64];
    threadgroup uint places[64];
    float best = -1e30f;
    uint place = 0;
    for (uint i = lid; i < n; i += 64) {
        float value = x[group * n + i];
        if (value > best) {
            best = value;
            place = i;
        }
    }
    values[lid] = best;
    places[lid] = place;
    for (uint step = 32; step > 0; step /= 2) {
        threadgroup_barrier(mem_flags::mem_threadgroup);
        if (lid < step && values[lid + step] > values[lid]) {
            values[lid] = values[lid + step];
            places[lid] = places[lid + step];
        }
    }
    if (lid == 0) out[group] = places[0];
}
