#include <metal_stdlib>
using namespace metal;

// Adds up 64 numbers. The bug is deliberate: the loop lacks a barrier.
kernel void sum(device const int *numbers, device int &total,
                uint i [[thread_index_in_threadgroup]]) {
    threadgroup int partial[64];
    partial[i] = numbers[i];
    for (uint step = 32; step > 0; step /= 2) {
        if (i < step) {
            partial[i] += partial[i + step];
        }
    }
    if (i == 0) {
        total = partial[0];
    }
}
