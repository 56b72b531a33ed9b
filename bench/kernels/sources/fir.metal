#include <metal_stdlib>
using namespace metal;

kernel void fir(device const short *samples,
                device const float *taps,
                device float *out,
                constant uint &count,
                uint gid [[thread_position_in_grid]]) {
    float sum = 0;
    for (uint k = 0; k < count; k++) {
        if (gid >= k) sum += taps[k] * samples[gid - k];
    }
    out[gid] = sum;
}
