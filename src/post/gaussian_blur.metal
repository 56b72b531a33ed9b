// One direction of a separable Gaussian blur. A threadgroup loads its run of pixels, and the halo
// at both ends, into threadgroup memory once; every thread then sums from there.
#include "effect.msl"

// Whole threadgroups are dispatched and reads are clamped, so the edges stay bright and every
// entry of the cache is written.
kernel void gaussian_blur(constant blur_uniforms &uniforms [[buffer(0)]],
                          texture2d<float> source [[texture(0)]],
                          texture2d<float, access::write> result [[texture(RESULT_TEXTURE)]],
                          uint2 position [[thread_position_in_grid]],
                          uint lane [[thread_index_in_threadgroup]]) {
    // A channel at a time, so that neighbouring threads read neighbouring words.
    threadgroup float cache[4][BLUR_GROUP_SIZE + 2 * BLUR_MAXIMUM_RADIUS];
    int radius = uniforms.radius;
    int2 at = uniforms.axis * int(position.x) + uniforms.axis.yx * int(position.y);

    for (int step = 0; int(lane) + step < BLUR_GROUP_SIZE + 2 * radius; step += BLUR_GROUP_SIZE) {
        float4 color = finite(read_clamped(source, at + uniforms.axis * (step - radius)));
        for (int channel = 0; channel < 4; channel++) {
            cache[channel][lane + step] = color[channel];
        }
    }
    threadgroup_barrier(mem_flags::mem_threadgroup);

    float4 total = 0.0;
    for (int offset = -radius; offset <= radius; offset++) {
        uint entry = lane + uint(radius + offset);
        total += float4(cache[0][entry], cache[1][entry], cache[2][entry], cache[3][entry]) *
                 uniforms.weights[abs(offset)];
    }
    result.write(total, uint2(at));
}
