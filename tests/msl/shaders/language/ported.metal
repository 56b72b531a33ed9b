// Names from other languages, and from other scopes, draw Metal's spelling.
#include <metal_stdlib>
using namespace metal;

kernel void ported(device float *out) {
    vec3 color; // error: did you mean 'float3'?
    out[0] = lerp(0.0, 1.0, out[1]); // error: did you mean 'mix'?
    out[0] = mod(out[1], 2.0); // error: did you mean 'x - y * floor(x / y)'?
    threadgroup_barrier(mem_device); // error: did you mean 'mem_flags::mem_device'?
}
